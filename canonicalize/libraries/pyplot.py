"""matplotlib: pyplot's functions, which are also the methods of an Axes."""

import re
from collections.abc import Iterable, Iterator

from codecorpora.canonicalize import drawings as forms
from codecorpora.canonicalize.calls import NO_FORM, Call, Draw, Rule
from codecorpora.canonicalize.drawings import Drawing, Form, Look, each, pyplot
from codecorpora.canonicalize.facts.values import VECTOR_KINDS, Kind
from codecorpora.canonicalize.libraries.strokes import format_parts, stroke, trace
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term

_SLICED = re.compile(r":[^][]*\]$")
_ERRORBAR = pyplot("errorbar")
_MATRICES = (forms.IMAGE, forms.HEATMAP, forms.CLUSTERMAP)


def takes(form: Form, required: str, optional: str = "", *, unless: str = "") -> Draw:
    """The form with these arguments as its data; `unless` names options that draw other data."""

    def draw(call: Call) -> Iterator[Drawing]:
        call.refuse_if_given(*unless.split())
        data = [call.data(*name.split("|")) for name in required.split()]
        data += filter(None, map(call.maybe, optional.split()))
        yield form(*(data if form in _MATRICES else (term.alone() for term in data)))

    return draw


def distribution(form: Form, name: str) -> Draw:
    def draw(call: Call) -> Iterator[Drawing]:
        call.refuse_if_given("weights")
        return each(call.running(form), call.data(name))

    return draw


def _groups(call: Call) -> Iterator[tuple[Term | None, Term, Term | None]]:
    """`plot([x], y, [format], [x2], y2, [format2], ...)`, cut as matplotlib cuts it."""
    terms = list(call.positional)
    if call.has("x", "y"):
        raise Undrawable(Drop.UNCLEAR_DATA)
    if terms and (table := call.get("data")):
        text = terms[-1].value.constant
        is_format = isinstance(text, str) and text not in table.value.columns and format_parts(text)
        style = terms.pop() if len(terms) == 3 or (len(terms) == 2 and is_format) else None
        *x, y = map(call.looked_up, terms)
        yield x[0] if x else None, y, style
        return
    while terms:
        group, terms = terms[:2], terms[2:]
        if terms and terms[0].kind is Kind.TEXT:
            group.append(terms.pop(0))
        elif len(terms) == 1 and terms[0].kind not in VECTOR_KINDS:
            # A last, lone argument of unknown kind is more likely a format than a series.
            raise Undrawable(Drop.UNKNOWN_OPTION)
        style = group.pop() if len(group) > 1 and group[-1].kind is Kind.TEXT else None
        yield group[0] if len(group) == 2 else None, group[-1], style


def _lines(call: Call) -> Iterator[Drawing]:
    for x, y, style in _groups(call):
        yield from trace(stroke(call, style), x, y)


def _steps(call: Call) -> Iterator[Drawing]:
    for x, y, _ in _groups(call):
        yield from trace(forms.STEP, x, y)


def _dates(call: Call) -> list[Drawing]:
    x = call.data("x")
    return trace(stroke(call, call.get("fmt") or x.text("o")), x, call.data("y"))


def _errorbar(call: Call) -> list[Drawing]:
    x, y = call.data("x"), call.data("y")
    if call.has("yerr", "xerr"):
        return [_ERRORBAR(x, y, yerr=call.maybe("yerr"), xerr=call.maybe("xerr"))]
    return trace(stroke(call, call.get("fmt")), x, y)


def _leading(form: Form, *counts: int) -> Draw:
    """`contour([X, Y,] Z, [levels])`: the data is the longest of `counts` that was given."""

    def draw(call: Call) -> Iterator[Drawing]:
        terms = [term for term in call.positional if call.has("data") or term.kind is not Kind.TEXT]
        if not (fitting := [count for count in counts if count <= len(terms)]):
            raise Undrawable(Drop.UNCLEAR_DATA)
        yield form(*map(call.looked_up, terms[: max(fitting)]))

    return draw


def _stack(call: Call) -> Iterator[Drawing]:
    layers = [*forms.series_of(call.looked_up(term)) for term in call.positional]
    yield forms.AREA(call.data("x"), *layers)


def _rules(form: Form, parameters: str) -> Rule:
    """Lines at many places show data. A single one is a guide, like `axhline`."""

    def draw(call: Call) -> Iterable[Drawing]:
        terms = map(call.data, parameters.split())
        is_data = any(
            term.kind in VECTOR_KINDS or _SLICED.search(term.spelling().text) for term in terms
        )
        return takes(form, parameters)(call) if is_data else ()

    return Rule(parameters, draw)


FUNCTIONS = frozendict(
    plot=Rule("", _lines),
    loglog=Rule("", _lines),
    semilogx=Rule("", _lines),
    semilogy=Rule("", _lines),
    step=Rule("", _steps),
    plot_date=Rule("x y fmt", _dates),
    errorbar=Rule("x y yerr xerr fmt", _errorbar),
    scatter=Rule("x y s c", takes(forms.SCATTER, "x y")),
    hist=Rule("x bins", distribution(forms.HIST, "x")),
    bar=Rule("x height width bottom", takes(forms.BAR, "x|left height")),
    barh=Rule("y width height left", takes(forms.BARH, "y|bottom width")),
    pie=Rule("x", takes(forms.PIE, "x")),
    boxplot=Rule("x", distribution(forms.BOX, "x")),
    violinplot=Rule("dataset positions", distribution(forms.VIOLIN, "dataset")),
    ecdf=Rule("x weights", distribution(forms.ECDF, "x")),
    stackplot=Rule("x", _stack),
    stem=Rule("", _leading(pyplot("stem"), 1, 2)),
    stairs=Rule("values edges", takes(pyplot("stairs"), "values", "edges")),
    fill=Rule("", _leading(pyplot("fill", Look.ACCESSORY), 2)),
    fill_between=Rule("x y1 y2", takes(pyplot("fill_between", Look.ACCESSORY), "x y1", "y2")),
    fill_betweenx=Rule("y x1 x2", takes(pyplot("fill_betweenx", Look.ACCESSORY), "y x1", "x2")),
    vlines=_rules(pyplot("vlines", Look.ACCESSORY), "x ymin ymax"),
    hlines=_rules(pyplot("hlines", Look.ACCESSORY), "y xmin xmax"),
    hexbin=Rule("x y C", takes(forms.HEXBIN, "x y")),
    hist2d=Rule("x y bins", takes(forms.HIST2D, "x y", unless="weights")),
    imshow=Rule("X cmap", takes(forms.IMAGE, "X")),
    matshow=Rule("A", takes(forms.IMAGE, "A|Z")),
    contour=Rule("", _leading(pyplot("contour"), 1, 3)),
    contourf=Rule("", _leading(pyplot("contourf"), 1, 3)),
    pcolor=Rule("", _leading(pyplot("pcolormesh"), 1, 3)),
    pcolormesh=Rule("", _leading(pyplot("pcolormesh"), 1, 3)),
    acorr=Rule("x", takes(pyplot("acorr"), "x")),
) | dict.fromkeys(
    """bar3d broken_barh contour3D eventplot plot3D plot_surface plot_trisurf plot_wireframe polar
    psd quiver scatter3D specgram spy streamplot tricontour tricontourf tripcolor triplot
    xcorr""".split(),
    NO_FORM,
)
