import json

import pytest
from plots_spellings import OLD, RUNNABLE, flat
from plots_support import SETUP

from codecorpora.canonicalize import Drop, canonicalize


@pytest.mark.parametrize(("cell", "plot_type", "program"), flat(RUNNABLE) + flat(OLD))
def test_spelling_gives_the_program_and_the_program_gives_itself(cell, plot_type, program):
    plot = canonicalize(cell, [SETUP])
    assert not isinstance(plot, Drop), plot
    assert (plot.plot_type, plot.program) == (plot_type, program)
    assert canonicalize(program, [SETUP]) == plot


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("plt.axhline(3)\nplt.vlines(2, 0, 1)\nplt.plot()", Drop.NO_PLOT),
        ("name.strip().step()\ngrid.fill(0)", Drop.NO_PLOT),
        ("from pylab import *\ndef hist(v): return v\nhist(x)", Drop.NO_PLOT),
        ("plot(x, y)", Drop.NO_PLOT),
        ("%%R\nplot(x, y)", Drop.OTHER_LANGUAGE),
        ("%%writefile a.py\nplt.plot(x)", Drop.OTHER_LANGUAGE),
        ("rate =\nplt.plot(x)", Drop.SYNTAX_ERROR),
        ("plt.plot(x)\0", Drop.SYNTAX_ERROR),
        ("plt.plot('\ud800', x)", Drop.SYNTAX_ERROR),
        ("def show(v):\n    plt.plot(v)", Drop.PLOT_IN_FUNCTION),
        ("def show(v):\n    plt.plot(v)\nplt.scatter(x, y)\nshow(z)", Drop.PLOT_IN_FUNCTION),
        ("model.plot()\nplt.scatter(x, y)", Drop.UNKNOWN_RECEIVER),
        ("ax = make_robot()\nax.plot(x, y)", Drop.UNKNOWN_RECEIVER),
        ("class Robot: ...\ndf = Robot()\ndf.plot()", Drop.OTHER_LIBRARY),
        ("plt = None\nplt.plot(x, y)", Drop.UNKNOWN_RECEIVER),
        ("import plotly.plotly as plt\nplt.plot(x)", Drop.OTHER_LIBRARY),
        (
            "from datascience import *\ndf = Table.read_table('a')\ndf.hist('age')",
            Drop.OTHER_LIBRARY,
        ),
        ("import geopandas\ndf = geopandas.read_file('a')\ndf.plot()", Drop.OTHER_LIBRARY),
        ("import matplotlib as plt\ndf.age.hist()", Drop.LIBRARY_SHADOWED),
        ("ax = plt.axes(projection='3d')\nax.scatter(x, y, z)", Drop.NO_CANONICAL_FORM),
        ("_, ax = plt.subplots(subplot_kw={'polar': True})\nax.plot(x, y)", Drop.NO_CANONICAL_FORM),
        ("plt.hist(x, weights=y)", Drop.NO_CANONICAL_FORM),
        ("sns.barplot(df, x='team', y='age', estimator=sum)", Drop.NO_CANONICAL_FORM),
        ("df.groupby(['team', 'age']).size().plot.bar()", Drop.NO_CANONICAL_FORM),
        ("for style in ['o', '-']:\n    plt.plot(x, y, style)", Drop.UNKNOWN_OPTION),
        ("kind = 'bar'\nif z: kind = 'pie'\ntotals.plot(kind=kind)", Drop.UNKNOWN_OPTION),
        ("plt.plot(x, y, **look)", Drop.UNKNOWN_OPTION),
        ("pd.crosstab(df.team, df.age).plot.bar()", Drop.UNKNOWN_COLUMNS),
        ("df['age'][['min', 'max']].plot.bar()", Drop.UNKNOWN_COLUMNS),
        ("plt.plot(plt.hist(x)[0])", Drop.UNCLEAR_DATA),
        ("df['loss'].plot.line(x='epoch', y='error')", Drop.UNCLEAR_DATA),
        ("plt.scatter(*grid)", Drop.UNCLEAR_DATA),
        ("plt.scatter(___, ...)", Drop.UNCLEAR_DATA),
        ("plt.scatter('age', 'income')", Drop.UNCLEAR_DATA),
        ("df.plot.scatter(0, 1)", Drop.UNCLEAR_DATA),
        ("sns.histplot(df, x=unknown)", Drop.UNCLEAR_DATA),
        ("plt.boxplot([x, [y, z]])", Drop.UNCLEAR_DATA),
        ("px.bar(nums, x=nums.index, y=nums.columns)", Drop.UNKNOWN_COLUMNS),
        ("df.ix[:3, 'age'].hist()", Drop.REMOVED_FUNCTION),
        ("plt.imshow(nums.as_matrix())", Drop.REMOVED_FUNCTION),
        ("plt.plot(pd.rolling_mean(df.age, 3))", Drop.REMOVED_FUNCTION),
        ("plt.plot(xrange(6), y.astype(np.float))", Drop.REMOVED_FUNCTION),
        ("if z:\n    plt.hist(x)\nelse:\n    plt.hist(y)", Drop.CONDITIONAL_PLOT),
        ("plt.plot(x)\ny += 1\nplt.plot(y)", Drop.DATA_CHANGED),
        ("plt.plot(x)\ndf['age'] = 1\nplt.plot(df.age)", Drop.DATA_CHANGED),
        ("plt.plot(x)\ndf.dropna(inplace=True)\nplt.plot(df.age)", Drop.DATA_CHANGED),
        ("plt.plot(x)\nnp.random.shuffle(y)\nplt.plot(y)", Drop.DATA_CHANGED),
        ("plt.plot(x)\nprint(y := 3)\nplt.plot(y)", Drop.DATA_CHANGED),
        ("plt.plot(x)\nfor row in grid:\n    plt.plot(row)", Drop.DATA_CHANGED),
        ("for n in x:\n    plt.plot(y)\n    y = y * 2", Drop.DATA_CHANGED),
        ("[plt.plot(row) for row in grid]", Drop.DATA_CHANGED),
    ],
)
def test_a_drop_is_better_than_a_wrong_target(cell, reason):
    assert canonicalize(cell, [SETUP]) is reason


@pytest.mark.parametrize(
    "expression",
    [
        "(" * 3000 + "x" + ")" * 3000,
        "[" * 150 + "x" + "]" * 150,
        "+".join("x" * 10_000),
        "+".join("x" * 1000),
        "x" + ".f()" * 400,
        "df.a or " * 1200 + "x",
        "f(df.a, " + "'a' " * 2400 + ")",
        "-" * 5000 + "x",
    ],
    ids=lambda expression: expression[:12],
)
def test_an_extreme_cell_costs_only_itself(expression):
    assert canonicalize(f"plt.plot({expression})", [SETUP]) in (Drop.TOO_DEEP, Drop.TOO_LARGE)
    assert canonicalize("plt.plot(y)", [SETUP, f"x = {expression}"]).program == "plt.plot(y)"


@pytest.mark.parametrize(
    "summary",
    [
        "df.groupby('team')['income'].mean().reset_index()",
        "df.groupby(['team', 'age'], as_index=False)[['income']].sum().sort_values('income')",
        "pd.merge(df.groupby('team').mean().reset_index(), df)",
    ],
)
@pytest.mark.parametrize(
    ("arguments", "program"),
    [
        ("x='income', y='team'", "plt.barh(t['team'], t['income'])"),
        ("x='team', y='income'", "plt.bar(t['team'], t['income'])"),
        ("x='income', y='team', orientation='v'", "plt.bar(t['income'], t['team'])"),
    ],
)
def test_express_bars_lie_sideways_when_y_names_the_groups(summary, arguments, program):
    assert canonicalize(f"px.bar(t, {arguments})", [SETUP, f"t = {summary}"]).program == program


def test_sketch_and_data():
    plot = canonicalize("plt.plot(x, df[column], x, np.log(df.age))", [SETUP])
    assert plot.sketch == "plt.plot(VAR, DF[VAR])\nplt.plot(VAR, np.log(DF[STR]))"
    assert plot.data == ["x", "df[column]", "np.log(df['age'])"]


def test_conventions_fill_in_for_missing_imports():
    cell = "px.line(df, x='a', y='b').add_trace(go.Scatter(x=df.a, y=df.c))"
    assert canonicalize(cell).program == "plt.plot(df['a'], df['b'])\nplt.plot(df['a'], df['c'])"


def test_context_may_end_inside_blocks():
    prefix = "try:\n    for name, part in df.groupby('team'):"
    assert canonicalize("part.age.hist()", [SETUP, prefix]).program == "plt.hist(part['age'])"


def test_shared_cases(shared):
    for line in (shared / "cases/canonical.jsonl").read_text().splitlines():
        case = json.loads(line)
        plot = canonicalize(case["cell"], case["context"])
        if case["plot_type"] is None:
            assert isinstance(plot, Drop), case["cell"]
        else:
            assert (plot.plot_type, plot.data) == (case["plot_type"], case["data"]), case["cell"]
            assert plot.program == case.get("program", plot.program)
