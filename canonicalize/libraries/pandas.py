"""pandas: `.plot` and its kinds, `.hist` and `.boxplot`. The receiver is bound as `data`."""

from collections.abc import Iterator

from codecorpora.canonicalize import drawings as forms
from codecorpora.canonicalize.calls import NO_FORM, Call, Draw, Rule, by_option
from codecorpora.canonicalize.drawings import Drawing, Form, each
from codecorpora.canonicalize.facts.values import VAGUE_KINDS, Kind
from codecorpora.canonicalize.libraries.strokes import stroke, trace
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term


def _column(table: Term, label: Term) -> Term:
    if label.code.endswith(".index") and label.spelling() == table.index().spelling():
        return label
    # A number is a position or a label, depending on the frame; a series is an error.
    if label.kind not in (Kind.TEXT, *VAGUE_KINDS) and not label.value.items:
        raise Undrawable(Drop.UNCLEAR_DATA)
    if label.kind is Kind.SEQUENCE and label.value.items[0].kind is not Kind.TEXT:
        raise Undrawable(Drop.UNCLEAR_DATA)
    return table.item(label)


def _x(call: Call) -> Term | None:
    table, label = call.data("data"), call.get("x")
    if not label or table.kind is Kind.SERIES:
        return None
    if len(labels := label.labels()) != 1:
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    return _column(table, labels[0])


def _ys(call: Call) -> list[Term]:
    """The series drawn. A frame stands for its columns where the call does not list them."""
    table, x = call.data("data"), call.get("x")
    if table.kind is Kind.SERIES:
        # A series ignores `y`, but under columns of two levels `df['a']` is a frame.
        if (
            (y := call.get("y"))
            and table.is_labelled()
            and y.spelling().text not in table.spelling().text
        ):
            raise Undrawable(Drop.UNCLEAR_DATA)
        return [table]
    if chosen := call.get("y", "column"):
        return [_column(table, label) for label in chosen.labels()]
    if not x:
        return table.columns()
    if table.value.exact and x.value.constant in table.value.columns:
        others = (name for name in table.value.columns if name != x.value.constant)
        return [table.item(table.text(name)) for name in others]
    raise Undrawable(Drop.UNKNOWN_COLUMNS)


def _single_ys(call: Call) -> Iterator[Term]:
    """For pictures that pyplot draws one series at a time."""
    for y in _ys(call):
        if y.kind is Kind.FRAME and y.value.exact:
            yield from (y.item(y.text(name)) for name in y.value.columns)
        elif (
            y.kind is Kind.SERIES or y.is_labelled() or (call.has("y") and y.kind is not Kind.FRAME)
        ):
            yield y
        else:
            raise Undrawable(Drop.UNKNOWN_COLUMNS)


def _flat_index(call: Call) -> None:
    if call.data("data").value.nested_index and not call.has("x"):
        raise Undrawable(Drop.NO_CANONICAL_FORM)


def _line(call: Call) -> Iterator[Drawing]:
    _flat_index(call)
    if call.has("yerr", "xerr"):
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    style = call.get("style")
    styles = style.labels() if style else []
    form = stroke(call, styles[0] if styles else None)
    if any(stroke(call, other) is not form for other in styles[1:]):
        raise Undrawable(Drop.UNKNOWN_OPTION)
    x, by_index = _x(call), call.option("use_index", default=True)
    for y in _ys(call) if form is forms.LINE else _single_ys(call):
        yield from trace(form, x or (None if by_index else y.positions()), y)


def _bars(form: Form) -> Draw:
    def draw(call: Call) -> Iterator[Drawing]:
        _flat_index(call)
        return (form(_x(call) or y.index(), y) for y in _single_ys(call))

    return draw


def _area(call: Call) -> Iterator[Drawing]:
    _flat_index(call)
    layers = list(_single_ys(call))
    yield forms.AREA(_x(call) or layers[0].index(), *layers)


def _distribution(form: Form) -> Draw:
    def draw(call: Call) -> Iterator[Drawing]:
        call.refuse_if_given("weights")
        for y in _ys(call):
            yield from each(call.running(form), y)

    return draw


def _box(call: Call) -> Iterator[Drawing]:
    if not (by := call.get("by")):
        yield from _distribution(forms.BOX)(call)
        return
    table = call.data("data")
    if len(labels := by.labels()) != 1:
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    groups = by if by.kind is Kind.SERIES else _column(table, labels[0])
    for y in _ys(call) if call.has("column", "y") else _single_ys(call):
        if y.spelling() != groups.spelling():
            yield forms.GROUPED_BOX(x=groups, y=y)


def _pair(form: Form) -> Draw:
    def draw(call: Call) -> Iterator[Drawing]:
        x, ys = _x(call), _ys(call)
        if not x or not call.has("y") or len(ys) != 1:
            raise Undrawable(Drop.UNCLEAR_DATA)
        yield form(x, *ys)

    return draw


def _pie(call: Call) -> Iterator[Drawing]:
    # Without `y` or `subplots`, pandas draws a pie of a series only.
    ys = _single_ys(call) if call.has("subplots") else _ys(call)
    return (forms.PIE(y) for y in ys)


KINDS = frozendict(
    line=Rule("x y", _line),
    bar=Rule("x y", _bars(forms.BAR)),
    barh=Rule("x y", _bars(forms.BARH)),
    area=Rule("x y", _area),
    hist=Rule("by bins", _distribution(forms.HIST)),
    kde=Rule("bw_method ind weights", _distribution(forms.KDE)),
    density=Rule("bw_method ind weights", _distribution(forms.KDE)),
    box=Rule("by", _box),
    pie=Rule("y", _pie),
    scatter=Rule("x y s c", _pair(forms.SCATTER)),
    hexbin=Rule("x y C", _pair(forms.HEXBIN)),
)
_PLOT = by_option("kind", "line", **{kind: rule.draw for kind, rule in KINDS.items()})

FRAME_METHODS = frozendict(
    plot=Rule("x y kind", _PLOT),
    hist=Rule("column by", KINDS["hist"].draw),
    boxplot=Rule("column by", _box),
)
SERIES_METHODS = frozendict(plot=Rule("kind", _PLOT), hist=Rule("by", KINDS["hist"].draw))

FUNCTIONS = frozendict(
    scatter_matrix=Rule("frame", lambda call: [forms.PAIRS(call.data("frame"))]),
    boxplot=Rule("data column by", _box),
) | dict.fromkeys(
    """andrews_curves autocorrelation_plot bootstrap_plot lag_plot parallel_coordinates
    radviz""".split(),
    NO_FORM,
)
