"""Tell which library's function a call is, and what it draws."""

import ast
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import libcst as cst

from codecorpora.canonicalize.calls import Call, Rule
from codecorpora.canonicalize.cells import Code
from codecorpora.canonicalize.drawings import Drawing
from codecorpora.canonicalize.facts.frames import words
from codecorpora.canonicalize.facts.imports import PYPLOT, result_of
from codecorpora.canonicalize.facts.infer import infer
from codecorpora.canonicalize.facts.nodes import collect
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import GROUP_KINDS, PANDAS_KINDS, VAGUE_KINDS, Kind
from codecorpora.canonicalize.libraries import pandas, plotly, pyplot, seaborn
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term

# Past about twice these, LibCST exhausts the stack, and far past them it kills the process.
MAX_CALL_CHARACTERS = 10_000
MAX_CALL_DEPTH = 60

MODULES: frozendict[str, frozendict[str, Rule]] = frozendict(
    {
        PYPLOT: pyplot.FUNCTIONS,
        "seaborn": seaborn.FUNCTIONS,
        "pandas": frozendict(scatter_matrix=pandas.FUNCTIONS["scatter_matrix"]),
        "pandas.plotting": pandas.FUNCTIONS,
        "plotly.express": plotly.EXPRESS,
        "plotly.graph_objects": plotly.TRACES,
    }
)
_GRID_METHODS = words(
    "map map_dataframe map_diag map_lower map_offdiag map_upper plot plot_joint plot_marginals"
)
_FUNCTIONS = frozenset({*table for table in MODULES.values()} | pandas.KINDS.keys())
_TELLING = words("bar barh boxplot contour contourf hist imshow pie plot scatter") | {
    name for name in _FUNCTIONS if name.endswith("plot")
}
_OTHER_PLOTTER = re.compile(r"(?:\w+_)?(?:i|qq|prob)?plot(?:_\w+)?|dendrogram|candlestick\w*")
# A string's `strip()` is far commoner than plotly's.
_CALLED = re.compile(r"\b(?!strip\([)'\"])(\w++)\s*\(")
_MAPPED = re.compile(r"\.map(?:_dataframe)?\(\s*\w+\.")
_CANVASES = (Kind.AXES, Kind.SPECIAL_AXES, Kind.GRID)


def mentions_plots(source: str) -> bool:
    """False only for code in which no call can be a plot, under its own name."""
    return not _FUNCTIONS.isdisjoint(_CALLED.findall(source)) or (
        ".map" in source and bool(_MAPPED.search(source))
    )


@lru_cache(maxsize=8192)
def _is_telling(name: str) -> bool:
    """Whether the name means a plot wherever it is from, which `fill` and `step` do not."""
    return name in _TELLING or bool(_OTHER_PLOTTER.fullmatch(name))


def may_plot(call: ast.Call, scope: Scope) -> bool:
    """The cheap test that keeps all other calls away from LibCST."""
    function = call.func
    if type(function) is ast.Attribute:
        name, owner = function.attr, function.value
        if _is_telling(name):
            return True
        if name not in _FUNCTIONS and name not in _GRID_METHODS:
            return False
        is_kind = isinstance(owner, ast.Attribute) and owner.attr == "plot"
        value = infer(owner, scope)
        return is_kind or value.kind in _CANVASES or value.name in MODULES
    if type(function) is ast.Name and (value := scope[function.id]).kind is not Kind.UNKNOWN:
        module, _, name = value.name.rpartition(".")
        is_known = module in MODULES and name in MODULES[module]
        return is_known or value.kind is Kind.PLOTTING_FUNCTION or _is_telling(name)
    return False


def drawings_of(call: ast.Call, code: Code, scope: Scope) -> list[Drawing]:
    """Nothing if the call is no plot after all. Raises `Undrawable` if it has no sure form."""
    text = code.segment(call)
    if len(text) > MAX_CALL_CHARACTERS:
        raise Undrawable(Drop.TOO_LARGE)
    if len(text) > MAX_CALL_DEPTH and collect([call]).depth > MAX_CALL_DEPTH:
        raise Undrawable(Drop.TOO_DEEP)

    def term(node: ast.expr) -> Term:
        written = code.segment(node)
        return Term(f"({written})" if isinstance(node, ast.NamedExpr) else written, scope, node)

    drawings = _draw(term(call.func), partial(Call.of, call, term))
    return [drawing for drawing in drawings if not drawing.is_empty()]


def _draw(function: Term, call: Callable[[], Call]) -> list[Drawing]:
    match function.node:
        case cst.Attribute(
            value=cst.Attribute(value=owner, attr=cst.Name(value="plot")), attr=cst.Name(value=kind)
        ) if kind in pandas.KINDS and function.kind is not Kind.IMPORTED:
            return pandas.KINDS[kind](call().given(data=_pandas_receiver(function.beside(owner))))
        case cst.Attribute(value=owner, attr=cst.Name(value=name)):
            receiver = function.beside(owner)
            if receiver.kind is not Kind.IMPORTED:
                return _method(receiver, name, call)
    if function.kind is Kind.PLOTTING_FUNCTION:
        raise Undrawable(Drop.PLOT_IN_FUNCTION)
    rule = _rule_of(function)
    return rule(call()) if rule else []


def _rule_of(function: Term) -> Rule | None:
    module, _, name = function.value.name.rpartition(".")
    if module in MODULES:
        return MODULES[module].get(name)
    is_inert = result_of(function.value.name).kind is Kind.INERT
    if not is_inert and _is_telling(name):
        raise Undrawable(Drop.OTHER_LIBRARY)
    return None


def _method(receiver: Term, name: str, arguments: Callable[[], Call]) -> list[Drawing]:
    kind = receiver.kind
    if kind is Kind.AXES:
        rule = pyplot.FUNCTIONS.get(name)
        return rule(arguments()) if rule else []
    if kind is Kind.SPECIAL_AXES and name in pyplot.FUNCTIONS:
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    if kind is Kind.GRID and name in _GRID_METHODS:
        return _facets(receiver, name, arguments())
    if name in pandas.FRAME_METHODS and kind is not Kind.INERT:
        call = arguments()
        if kind in PANDAS_KINDS or kind in GROUP_KINDS or _reads_like_pandas(receiver, name, call):
            methods = pandas.SERIES_METHODS if kind is Kind.SERIES else pandas.FRAME_METHODS
            # Only geopandas' frames take `column=` for a map.
            is_map = name == "plot" and call.has("column") and not call.has("kind")
            if name in methods and not is_map:
                return methods[name](call.given(data=_pandas_receiver(receiver)))
    if kind is not Kind.INERT and _is_telling(name):
        raise Undrawable(Drop.OTHER_LIBRARY if kind is Kind.FOREIGN else Drop.UNKNOWN_RECEIVER)
    return []


def _reads_like_pandas(receiver: Term, name: str, call: Call) -> bool:
    """Of unknown origin, but called in a way that only pandas is."""
    if receiver.kind not in VAGUE_KINDS:
        return False
    if call.has("kind") or (name != "plot" and call.has("column")):
        return True
    if receiver.is_labelled():
        return not call.positional
    return name == "plot" and all(
        (label := call.get(axis)) and label.kind is Kind.TEXT for axis in "xy"
    )


def _pandas_receiver(receiver: Term) -> Term:
    if receiver.kind in GROUP_KINDS:
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    if receiver.kind is Kind.FOREIGN:
        raise Undrawable(Drop.OTHER_LIBRARY)
    if receiver.kind not in PANDAS_KINDS | VAGUE_KINDS:
        raise Undrawable(Drop.UNKNOWN_RECEIVER)
    return receiver


def _facets(grid: Term, method: str, call: Call) -> list[Drawing]:
    """`FacetGrid(df, col='team').map(plt.hist, 'age')`: panels are layout, as subplots are."""
    if not call.positional or call.positional[0].value.name.rpartition(".")[0] not in MODULES:
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    function, *labels = call.positional
    if not (rule := _rule_of(function)):
        return []
    if not grid.value.name or method not in ("map", "map_dataframe"):
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    table = grid.beside(grid.value.name)
    columns = [table.item(label) for label in labels]
    if function.value.name.startswith("seaborn.") and not function.value.name.endswith("distplot"):
        call = replace(call, positional=[]).given(**dict(zip("xy", columns, strict=False)))
        return rule(call.given(data=table))
    return rule(replace(call, positional=columns))
