"""A notebook's cells in, an example for each plot out: its target and all of its inputs."""

import ast
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypedDict

from codecorpora.canonicalize.cells import MAX_CELL_CHARACTERS, Code, parse_cell
from codecorpora.canonicalize.comments import prose_comments
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import Kind
from codecorpora.canonicalize.lexer import Mention, mentions, without_comments
from codecorpora.canonicalize.marks import Marker
from codecorpora.canonicalize.outcomes import Drop, Plot
from codecorpora.canonicalize.recognise import mentions_plots
from codecorpora.canonicalize.walk import CellWalk
from codecorpora.sketch import cut_at_marks
lazy from codecorpora.spans import Span

DESCRIPTION_REACH = 3
# A row holds the latest of each, so that its size does not grow with its notebook's.
MAX_DISTANT_STATEMENTS = 40
MAX_DISTANT_CHARACTERS = 2000
MAX_SCHEMAS = 50
MAX_IMPORTS = 100

_EMBEDDED_FILE = re.compile(r"data:[\w.+/-]+;base64,[\w+/=]*")
_RENAMED = re.compile(r"from (?:matplotlib\.|pylab|seaborn|pandas|plotly)\S* import .* as ")
_UNREAD = (Drop.SYNTAX_ERROR, Drop.OTHER_LANGUAGE, Drop.TOO_LARGE, Drop.TOO_DEEP)
_TEMPLATE_LINE = re.compile(
    r"[\w.]+\((?:(?:\w+=)?(?:VAR|DF|DF\[(?:STR|VAR)\]|(?<==)(?:True|False|\d+))(?:, |(?=\))))+\)"
)


class Cell(NamedTuple):
    """`kind` is `code`, `markdown` or anything else, which is passed over."""

    position: int
    kind: str
    source: str


class MarkedCode(TypedDict):
    source: str
    spans: list[Span]


class Schema(TypedDict):
    name: str
    columns: tuple[str, ...]


class Inputs(TypedDict):
    description: str
    comments: str
    local_context: list[MarkedCode]
    distant_context: list[MarkedCode]
    prefix: MarkedCode
    imports: list[str]
    schemas: list[Schema]
    names: str


@dataclass(frozen=True)
class Example:
    plot: Plot
    description: str
    comments: str
    _gather: Callable[[str, str], Inputs]

    @property
    def is_described(self) -> bool:
        return bool(self.description or self.comments)

    @cached_property
    def inputs(self) -> Inputs:
        """Marked only when asked for, as many examples are dropped first."""
        return self._gather(self.description, self.comments)

    @property
    def is_template(self) -> bool:
        return _is_template(self.plot, self.inputs)


@dataclass(frozen=True)
class _Snippet:
    source: str

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions(self.source)

    def marked(self, marker: Marker) -> MarkedCode:
        return {"source": self.source, "spans": list(marker.spans(self.mentions))}


class NotebookReader:
    """Reads cells in order, each once."""

    def __init__(self, local_cells: int = 2) -> None:
        self._scope = Scope()
        self._imports: dict[str, None] = {}
        self._markdown: Cell | None = None
        self._local_cells = local_cells
        self._local: deque[tuple[_Snippet, list[_Snippet]]] = deque()
        self._distant: deque[_Snippet] = deque(maxlen=MAX_DISTANT_STATEMENTS)

    def read_other(self, cell: Cell) -> None:
        if cell.kind == "markdown" and cell.source.strip():
            self._markdown = cell

    def read_code(self, cell: Cell, *, is_target: bool) -> Example | Drop:
        code = parse_cell(cell.source)
        if isinstance(code, Drop):
            return code
        names_before = self._scope.copy()
        taken: list[Callable[[str, str], Inputs]] = []

        def take_inputs(walk: CellWalk, first_plot: ast.stmt, marker: Marker) -> None:
            self._add_imports(walk.imports)
            taken.append(self._inputs(code, first_plot, marker, names_before))

        walk = CellWalk(code, self._scope, is_target, take_inputs)
        plot = walk.run()
        self._remember(walk)
        if isinstance(plot, Drop):
            return plot
        return Example(plot, self._description(cell), prose_comments(code.source), taken[0])

    def _add_imports(self, statements: list[ast.stmt]) -> None:
        self._imports |= dict.fromkeys(map(ast.unparse, statements))
        for oldest in list(islice(self._imports, max(0, len(self._imports) - MAX_IMPORTS))):
            del self._imports[oldest]

    def _remember(self, walk: CellWalk) -> None:
        code, scope = walk.code, self._scope
        self._add_imports(walk.imports)
        if not code.tree.body:
            return
        touching_frames = []
        for number, names in walk.names.items():
            if any(scope[name].kind in (Kind.FRAME, Kind.KEYED) for name in names):
                source = code.segment(code.tree.body[number])
                if len(source) <= MAX_DISTANT_CHARACTERS:
                    touching_frames.append(_Snippet(source))
        self._local.append((_Snippet(code.source.strip("\n")), touching_frames))
        if len(self._local) > self._local_cells:
            self._distant += self._local.popleft()[1]

    def _inputs(
        self, code: Code, first_plot: ast.stmt, marker: Marker, names: Scope
    ) -> Callable[[str, str], Inputs]:
        """Holds on to what is known now, before the reader goes on."""
        imports = list(self._imports)
        local, distant = [snippet for snippet, _ in self._local], list(self._distant)

        def gather(description: str, comments: str) -> Inputs:
            tables = list(marker.scope.tables())[-MAX_SCHEMAS:]
            prefix = without_comments(code.before(first_plot)).rstrip("; \t\n").lstrip("\n")
            return {
                "description": description,
                "comments": comments,
                "local_context": [snippet.marked(marker) for snippet in local],
                "distant_context": [snippet.marked(marker) for snippet in distant],
                "prefix": _Snippet(prefix).marked(marker),
                "imports": imports,
                "schemas": [{"name": name, "columns": value.columns} for name, value in tables],
                "names": names.encode(),
            }

        return gather

    def _description(self, cell: Cell) -> str:
        markdown = self._markdown
        if not markdown or cell.position - markdown.position > DESCRIPTION_REACH:
            return ""
        return _EMBEDDED_FILE.sub("", markdown.source).strip()[:MAX_CELL_CHARACTERS]


def _is_template(plot: Plot, inputs: Inputs) -> bool:
    if not all(map(_TEMPLATE_LINE.fullmatch, plot.sketch.split("\n"))):
        return False
    # In such a program, the sketch's marks stand for its mentions one for one.
    marks = cut_at_marks(plot.sketch)[1::2]
    used = [found.text for found in mentions(plot.program) if found.text not in ("plt", "sns")]
    if len(marks) != len(used):
        return False
    missing = set(zip(marks, used, strict=True))
    for schema in inputs["schemas"]:
        missing -= {("DF", schema["name"]), *(("STR", column) for column in schema["columns"])}
    for code in (inputs["prefix"], *inputs["local_context"], *inputs["distant_context"]):
        if missing:
            source = code["source"]
            missing -= {
                (span["kind"], source[span["start"] : span["end"]].strip("'\""))
                for span in code["spans"]
            }
    return not missing


def read_plots(
    cells: Sequence[Cell],
    local_cells: int = 2,
    prepare: Callable[[str], str] = str,
    *,
    only_last: bool = False,
) -> Iterator[tuple[Cell, Example | Drop]]:
    """The outcome of each code cell up to the last that could plot; the rest are not parsed.

    `prepare` rewrites a code cell before it is read. With `only_last`, the others are context.
    """
    code = [cell for cell in cells if cell.kind == "code"]
    targets = code[-1:] if only_last else code
    last = next((cell for cell in reversed(targets) if mentions_plots(cell.source)), None)
    # After `from pylab import scatter as dots`, any cell may plot.
    if any(" as " in cell.source and _RENAMED.search(cell.source) for cell in code):
        last = code[-1]
    if last is None:
        return
    reader = NotebookReader(local_cells)
    for written in cells:
        if written.kind != "code":
            reader.read_other(written)
            continue
        cell = written._replace(source=prepare(written.source[: MAX_CELL_CHARACTERS + 1]))
        is_target = not only_last or written is last
        outcome = (
            reader.read_code(cell, is_target=is_target)
            if len(written.source) <= MAX_CELL_CHARACTERS
            else Drop.TOO_LARGE
        )
        if is_target:
            is_idle = outcome in _UNREAD and not mentions_plots(written.source)
            yield cell, Drop.NO_PLOT if is_idle else outcome
        if written is last:
            return
