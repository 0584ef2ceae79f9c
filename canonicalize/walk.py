"""One cell, statement by statement: the scope learns from it, and its plots are gathered."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from codecorpora.canonicalize.cells import Code
from codecorpora.canonicalize.drawings import Drawing, plot_type
from codecorpora.canonicalize.facts.bindings import bind, changed_names
from codecorpora.canonicalize.facts.imports import PYPLOT
from codecorpora.canonicalize.facts.nodes import Nodes, collect
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.usage import learn
from codecorpora.canonicalize.facts.values import Kind, Value
from codecorpora.canonicalize.marks import Marker
from codecorpora.canonicalize.outcomes import Drop, Plot, Undrawable
from codecorpora.canonicalize.recognise import drawings_of, may_plot, mentions_plots

MAX_STATEMENT_DEPTH = 150
MAX_SERIES = 50

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LIBRARIES = frozendict(plt=PYPLOT, sns="seaborn")


@dataclass(frozen=True, slots=True)
class Place:
    """The blocks that a statement stands in."""

    loops: tuple[ast.stmt, ...] = ()
    branches: tuple[int, ...] = ()


def _statements(body: Sequence[ast.stmt], place: Place) -> Iterator[tuple[ast.stmt, Place]]:
    """A block's heading, then what it holds. The bodies of definitions do not run."""
    for statement in body:
        yield statement, place
        match statement:
            case ast.For() | ast.AsyncFor() | ast.While():
                yield from _statements(
                    statement.body, Place((*place.loops, statement), place.branches)
                )
                yield from _statements(statement.orelse, place)
            case ast.With() | ast.AsyncWith():
                yield from _statements(statement.body, place)
            case ast.If():
                yield from _branches([statement.body, statement.orelse], place)
            case ast.Match():
                yield from _branches([case.body for case in statement.cases], place)
            case ast.Try() | ast.TryStar():
                yield from _statements(statement.body + statement.orelse, place)
                yield from _branches([handler.body for handler in statement.handlers], place)
                yield from _statements(statement.finalbody, place)


def _branches(bodies: list[list[ast.stmt]], place: Place) -> Iterator[tuple[ast.stmt, Place]]:
    for body in bodies:
        yield from _statements(body, Place(place.loops, (*place.branches, id(body))))


def _own_parts(statement: ast.stmt) -> Sequence[ast.AST]:
    match statement:
        case ast.Expr():
            return [statement.value]
        case ast.Assign():
            return [statement.value, *statement.targets]
        case ast.For() | ast.AsyncFor():
            return [statement.iter]
        case ast.If() | ast.While():
            return [statement.test]
        case ast.With() | ast.AsyncWith():
            return statement.items
        case ast.Match():
            return [statement.subject]
        case ast.Try() | ast.TryStar() | ast.Import() | ast.ImportFrom():
            return []
    return [statement]


@dataclass(slots=True)
class CellWalk:
    """`before_first_plot` gets a marker of the scope as the prefix leaves it."""

    code: Code
    scope: Scope
    is_target: bool = True
    """Context is only learnt from."""
    before_first_plot: Callable[[CellWalk, ast.stmt, Marker], None] | None = None
    imports: list[ast.stmt] = field(default_factory=list)
    names: dict[int, list[str]] = field(default_factory=dict)
    """For each top-level statement, by its place in the cell, the names that it uses."""
    _drawings: list[Drawing] = field(default_factory=list)
    _first: Place | None = None
    _marker: Marker | None = None
    _drop: Drop | None = None
    _defines_plots: bool = False
    _changed: set[str] = field(default_factory=set)
    _plotted_in_loop: dict[str, set[ast.stmt]] = field(default_factory=dict)

    def run(self) -> Plot | Drop:
        try:
            for number, top in enumerate(self.code.tree.body):
                for statement, place in _statements([top], Place()):
                    nodes = self._read(statement, place)
                    if not isinstance(statement, _DEFINITIONS):
                        self.names.setdefault(number, []).extend(nodes.names)
        except RecursionError:
            return Drop.TOO_DEEP
        return self._outcome()

    def _read(self, statement: ast.stmt, place: Place) -> Nodes:
        scope, nodes = self.scope, collect(_own_parts(statement))
        calls = [call for call in nodes.calls if may_plot(call, scope)]
        if nodes.depth > MAX_STATEMENT_DEPTH:
            if calls:
                self._drop = self._drop or Drop.TOO_DEEP
            nodes = Nodes()
        elif isinstance(statement, _DEFINITIONS):
            self._defines_plots |= bool(calls)
            kind = Kind.PLOTTING_FUNCTION if calls else Kind.FUNCTION
            scope.bind(
                statement.name, Value(Kind.CLASS if isinstance(statement, ast.ClassDef) else kind)
            )
            nodes = Nodes()
        elif calls and self.is_target and not self._drop:
            self._draw(statement, calls, nodes, place)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self.imports.append(statement)
        if self._first:
            self._note_changes(changed_names(statement, nodes, scope), place)
        learn(nodes, scope)
        bind(statement, nodes, scope, is_certain=not (place.loops or place.branches))
        return nodes

    def _draw(self, statement: ast.stmt, calls: list[ast.Call], nodes: Nodes, place: Place) -> None:
        calls.sort(key=lambda call: (call.end_lineno, call.end_col_offset))
        # What a statement shows of its own names holds for all its series, as it will for each
        # line of the program. The scope itself must stay as the prefix left it.
        learn(nodes, informed := self.scope.copy())
        try:
            drawn = [found for call in calls if (found := drawings_of(call, self.code, informed))]
        except Undrawable as undrawable:
            self._drop = undrawable.reason
            return
        drawings = [*found for found in drawn]
        if not drawings:
            return
        if not self._first:
            self._first, self._marker = place, Marker(self.scope.copy())
            if self.before_first_plot:
                self.before_first_plot(self, statement, self._marker)
        self._drawings += drawings
        data = [part for drawing in drawings for _, part in drawing.arguments]
        names = {*part.names for part in data}
        libraries = {drawing.form.function.partition(".")[0] for drawing in drawings}
        if names & self._changed or names & nodes.local_names:
            self._drop = Drop.DATA_CHANGED
        elif self._first.branches[: len(place.branches)] != place.branches:
            self._drop = Drop.CONDITIONAL_PLOT
        elif any(self.scope[name].name != _LIBRARIES[name] for name in libraries):
            self._drop = Drop.LIBRARY_SHADOWED
        elif len(drawn) > 1 and any(mentions_plots(part.text) for part in data):
            # `plt.plot(plt.hist(x)[0])`: the program would draw the histogram twice.
            self._drop = Drop.UNCLEAR_DATA
        elif len(self._drawings) > MAX_SERIES:
            self._drop = Drop.TOO_LARGE
        for name in names:
            self._plotted_in_loop.setdefault(name, set()).update(place.loops)

    def _note_changes(self, names: Iterator[str], place: Place) -> None:
        for name in names:
            self._changed.add(name)
            # The loop's next round would plot what this one changed.
            if self._plotted_in_loop.get(name, set()).intersection(place.loops):
                self._drop = self._drop or Drop.DATA_CHANGED

    def _outcome(self) -> Plot | Drop:
        if self._drop:
            return self._drop
        if not self._marker:
            return Drop.PLOT_IN_FUNCTION if self._defines_plots else Drop.NO_PLOT
        drawings = self._drawings
        program = "\n".join(drawing.line() for drawing in drawings)
        data = dict.fromkeys(part.text for drawing in drawings for _, part in drawing.arguments)
        return Plot(program, self._marker.sketch(program), plot_type(drawings), list(data))
