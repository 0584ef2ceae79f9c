"""seaborn, with today's keywords and the positional order that it had before 0.12."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from codecorpora.canonicalize import drawings as forms
from codecorpora.canonicalize.calls import NO_FORM, Call, Draw, Rule, by_option
from codecorpora.canonicalize.drawings import Drawing, Form, Look, each, seaborn
from codecorpora.canonicalize.facts.values import PANDAS_KINDS, VECTOR_KINDS, Kind
from codecorpora.canonicalize.libraries.pyplot import takes
from codecorpora.canonicalize.libraries.strokes import stroke, trace
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term

_MEAN_LINE = seaborn("lineplot", Look.LINE)
_RUG = seaborn("rugplot", Look.ACCESSORY)


def either_order(old: str, draw: Draw) -> Rule:
    """Today only `data` can be given by position, where `x` once stood."""

    def bind(call: Call) -> Iterable[Drawing]:
        if len(call.positional) != 1 or call.has("data"):
            return draw(call.bound(old))
        first, y = call.positional[0], call.get("y")
        is_old_x = (
            y and not call.has("x") and y.kind is not Kind.TEXT and first.kind is not Kind.FRAME
        )
        return draw(call.bound(old if is_old_x else "data"))

    return Rule("", bind)


def _xy(call: Call) -> tuple[Term | None, Term | None]:
    x, y = call.maybe("x"), call.maybe("y")
    return x and x.alone(), y and y.alone()


def _pair(form: Form) -> Draw:
    def draw(call: Call) -> Iterator[Drawing]:
        x, y = call.data("x").alone(), call.data("y").alone()
        yield form(x, y) if form.function.startswith("plt.") else form(x=x, y=y)

    return draw


def _one_or_two(one: Form, two: Form | None = None) -> Draw:
    """`one` for a single variable or a wide table, `two` for a variable against another."""

    def draw(call: Call) -> Iterable[Drawing]:
        call.refuse_if_given("weights")
        x, y = _xy(call)
        if x and y:
            return _pair(two or one)(call)
        return each(call.running(one), x or y or call.data("data"), is_one=bool(x or y))

    return draw


def _plain_mean(draw: Draw) -> Draw:
    def checked(call: Call) -> Iterable[Drawing]:
        estimator = call.get("estimator")
        if estimator and "mean" not in estimator.code:
            raise Undrawable(Drop.NO_CANONICAL_FORM)
        return draw(call)

    return checked


def _scatter(call: Call) -> Iterable[Drawing]:
    if call.has("x", "y"):
        return _pair(forms.SCATTER)(call)
    return trace(forms.SCATTER, None, call.data("data"))


def _line(call: Call) -> Iterable[Drawing]:
    if not call.has("x", "y"):
        if (table := call.data("data")).kind not in PANDAS_KINDS | VECTOR_KINDS:
            raise Undrawable(Drop.UNCLEAR_DATA)
        return trace(forms.LINE, None, table)
    if stroke(call, None) is forms.SCATTER:
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    # It sorts by x and averages repeats, unless it is told to do neither.
    if "estimator" in call.named and not call.get("estimator"):
        if call.option("sort", default=True):
            raise Undrawable(Drop.NO_CANONICAL_FORM)
        return _pair(forms.LINE)(call)
    return _plain_mean(_pair(_MEAN_LINE))(call)


def _regression(call: Call) -> Iterable[Drawing]:
    if not call.option("fit_reg", default=True):
        return _pair(forms.SCATTER)(call)
    # Each of these fits another curve.
    options = [
        f"{name}=True" for name in ("logistic", "lowess", "logx", "robust") if call.option(name)
    ]
    if (order := call.get("order")) and order.code != "1":
        if not order.code.isdecimal():
            raise Undrawable(Drop.UNKNOWN_OPTION)
        options.append(f"order={order.code}")
    if not call.option("scatter", default=True):
        options.append("scatter=False")
    return _pair(replace(forms.REGRESSION, option=", ".join(options)))(call)


def _count(call: Call) -> Iterable[Drawing]:
    x, y = _xy(call)
    if bool(x and y) or (not (x or y) and call.data("data").kind is Kind.FRAME):
        raise Undrawable(Drop.UNCLEAR_DATA)
    return [seaborn("countplot", Look.BARS)(x=x or (None if y else call.data("data")), y=y)]


def _bars(call: Call) -> Iterable[Drawing]:
    if not (call.has("x") and call.has("y")):
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    return _pair(seaborn("barplot", Look.BARS))(call)


def _histogram(call: Call) -> Iterable[Drawing]:
    form = forms.HIST_WITH_KDE if call.option("kde", default=False) else forms.HIST
    return _one_or_two(form, forms.HIST2D)(call)


def _distplot(call: Call) -> Iterable[Drawing]:
    bars, curve = call.option("hist", default=True), call.option("kde", default=True)
    if not (bars or curve):
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    form = forms.HIST_WITH_KDE if bars and curve else forms.HIST if bars else forms.KDE
    return each(form, call.data("a", "x"), is_one=True)


def _kde(call: Call) -> Iterable[Drawing]:
    if second := call.get("data2"):
        first = call.data("x", "data")
        call = replace(call, named={"x": first, "y": second})
    return _one_or_two(forms.KDE)(call)


def _pairs(call: Call) -> Iterable[Drawing]:
    table = call.data("data")
    xs, ys = call.get("x_vars"), call.get("y_vars")
    if not (xs or ys):
        chosen = call.get("vars")
        return [forms.PAIRS(table.item(chosen) if chosen else table)]
    if not (xs and ys) or any(part.kind is not Kind.TEXT for part in xs.labels() + ys.labels()):
        raise Undrawable(Drop.UNKNOWN_COLUMNS)
    if set(xs.value.labels()) & set(ys.value.labels()):
        raise Undrawable(Drop.NO_CANONICAL_FORM)
    cell = by_option("kind", "scatter", scatter=_scatter, reg=_regression)
    return [*cell(call.given(x=x, y=y)) for y in ys.labels() for x in xs.labels()]


_ECDF = _one_or_two(forms.ECDF)
_RESIDUALS = _pair(seaborn("residplot"))
_CATEGORICAL: frozendict[str, Draw] = frozendict(
    strip=_one_or_two(forms.STRIP),
    swarm=_one_or_two(seaborn("swarmplot")),
    box=_one_or_two(forms.BOX, forms.GROUPED_BOX),
    violin=_one_or_two(forms.VIOLIN, forms.GROUPED_VIOLIN),
    boxen=_one_or_two(seaborn("boxenplot")),
    point=_plain_mean(_one_or_two(seaborn("pointplot"))),
    bar=_plain_mean(_bars),
    count=_count,
)
_JOINT = by_option(
    "kind",
    "scatter",
    scatter=_pair(forms.SCATTER),
    reg=_regression,
    kde=_pair(forms.KDE),
    hex=_pair(forms.HEXBIN),
    hist=_pair(forms.HIST2D),
    resid=_RESIDUALS,
)

FUNCTIONS = (
    frozendict(
        scatterplot=either_order("x y hue style size data", _scatter),
        lineplot=either_order("x y hue size style data", _line),
        relplot=either_order(
            "x y hue size style data", by_option("kind", "scatter", scatter=_scatter, line=_line)
        ),
        regplot=either_order("x y data", _regression),
        lmplot=either_order("x y data hue", _regression),
        residplot=either_order("x y data", _RESIDUALS),
        jointplot=either_order("x y data kind", _JOINT),
        histplot=Rule("data", _histogram),
        kdeplot=either_order("x y", _kde),
        ecdfplot=Rule("data", _ECDF),
        displot=Rule("data", by_option("kind", "hist", hist=_histogram, kde=_kde, ecdf=_ECDF)),
        distplot=Rule("a bins hist kde", _distplot),
        rugplot=either_order("x", _one_or_two(_RUG)),
        catplot=either_order("x y hue data", by_option("kind", "strip", **_CATEGORICAL)),
        factorplot=either_order("x y hue data", by_option("kind", "point", **_CATEGORICAL)),
        lvplot=either_order("x y hue data", _CATEGORICAL["boxen"]),
        heatmap=Rule("data", takes(forms.HEATMAP, "data")),
        clustermap=Rule("data", takes(forms.CLUSTERMAP, "data")),
        pairplot=Rule("data hue", _pairs),
    )
    | {f"{kind}plot": either_order("x y hue data", draw) for kind, draw in _CATEGORICAL.items()}
    | dict.fromkeys(("coefplot", "corrplot", "interactplot", "tsplot"), NO_FORM)
)
