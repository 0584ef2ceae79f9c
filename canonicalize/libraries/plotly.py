"""plotly: the functions of plotly express, and the traces of `graph_objects`."""

from collections.abc import Iterable, Iterator

from codecorpora.canonicalize import drawings as forms
from codecorpora.canonicalize.calls import NO_FORM, Call, Draw, Rule
from codecorpora.canonicalize.drawings import Drawing, Form, each
from codecorpora.canonicalize.facts.values import Kind
from codecorpora.canonicalize.libraries.pyplot import takes
from codecorpora.canonicalize.libraries.strokes import trace
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term


def _express(parameters: str, draw: Draw) -> Rule:
    def with_data(call: Call) -> Iterable[Drawing]:
        frame = call.get("data_frame")
        return draw(call.given(data=frame) if frame else call)

    return Rule(f"data_frame {parameters}", with_data)


def _series(call: Call, name: str) -> list[Term]:
    """A list of labels is a series for each."""
    term = call.get(name)
    if term and call.has("data") and term.kind is Kind.SEQUENCE:
        if term.value.is_label_list():
            return [call.looked_up(label) for label in term.labels()]
        if any(item.kind is Kind.TEXT for item in term.value.items):
            raise Undrawable(Drop.UNKNOWN_COLUMNS)
    return [call.data(name)]


def _against_x(form: Form) -> Draw:
    def draw(call: Call) -> Iterator[Drawing]:
        if not call.has("x", "y"):
            yield from trace(form, None, call.data("data"))
            return
        for y in _series(call, "y"):
            yield from trace(form, call.maybe("x"), y)

    return draw


def _scatter(call: Call) -> Iterable[Drawing]:
    if call.has("trendline"):
        return [forms.REGRESSION(x=call.data("x"), y=call.data("y"))]
    return _against_x(forms.SCATTER)(call)


def _marks_or_lines(call: Call) -> Iterable[Drawing]:
    mode = str(call.option("mode", default="lines"))
    return _against_x(forms.LINE if "line" in mode else forms.SCATTER)(call)


def _default_orientation(call: Call) -> str:
    """Express lays bars on their side where `y` names the groups and `x` holds their numbers."""
    frame, x, y = call.get("data"), call.get("x"), call.get("y")
    if not (frame and x and y):
        return "v"
    keys = frame.value.group_keys
    is_measure = x.value.labels() and not set(x.value.labels()) & set(keys)
    return "h" if is_measure and y.value.constant in keys else "v"


def _bar(call: Call) -> Iterable[Drawing]:
    if call.option("orientation", default=_default_orientation(call)) == "h":
        return [forms.BARH(call.data("y"), x) for x in _series(call, "x")]
    if not call.has("x", "y") and call.data("data").kind is not Kind.SERIES:
        raise Undrawable(Drop.UNKNOWN_COLUMNS)
    return _against_x(forms.BAR)(call)


def _distribution(one: Form, grouped: Form | None = None) -> Draw:
    def draw(call: Call) -> Iterable[Drawing]:
        if call.has("x") and call.has("y"):
            if not grouped:
                raise Undrawable(Drop.NO_CANONICAL_FORM)
            return [grouped(x=call.data("x"), y=call.data("y"))]
        name = next(filter(call.has, ("x", "y")), "data")
        return [*each(call.running(one), series) for series in _series(call, name)]

    return draw


_HISTOGRAM = _distribution(forms.HIST)
_BOX = _distribution(forms.BOX, forms.GROUPED_BOX)
_VIOLIN = _distribution(forms.VIOLIN, forms.GROUPED_VIOLIN)

EXPRESS = frozendict(
    scatter=_express("x y color", _scatter),
    line=_express("x y", _against_x(forms.LINE)),
    area=_express("x y", lambda call: [forms.AREA(call.data("x"), *_series(call, "y"))]),
    bar=_express("x y color", _bar),
    histogram=_express("x y color", _HISTOGRAM),
    ecdf=_express("x y color", _distribution(forms.ECDF)),
    box=_express("x y color", _BOX),
    violin=_express("x y color", _VIOLIN),
    strip=_express("x y color", _distribution(forms.STRIP, forms.STRIP)),
    pie=_express("names values", takes(forms.PIE, "values")),
    density_heatmap=_express("x y z", takes(forms.HIST2D, "x y", unless="z")),
    imshow=Rule("img", takes(forms.IMAGE, "img")),
) | dict.fromkeys(
    """choropleth choropleth_mapbox density_contour density_mapbox funnel line_3d line_polar
    parallel_categories parallel_coordinates scatter_3d scatter_geo scatter_mapbox scatter_matrix
    scatter_polar sunburst timeline treemap""".split(),
    NO_FORM,
)

TRACES = frozendict(
    Scatter=Rule("", _marks_or_lines),
    Scattergl=Rule("", _marks_or_lines),
    Bar=Rule("", _bar),
    Histogram=Rule("", _HISTOGRAM),
    Box=Rule("", _BOX),
    Violin=Rule("", _VIOLIN),
    Pie=Rule("", takes(forms.PIE, "values")),
) | dict.fromkeys(
    """Candlestick Choropleth Contour Heatmap Mesh3d Ohlc Scatter3d Scattergeo Scattermapbox
    Scatterpolar Surface""".split(),
    NO_FORM,
)
