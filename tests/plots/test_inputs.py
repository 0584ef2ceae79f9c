import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plots_spellings import OLD, RUNNABLE, flat
from plots_support import IMPORTS, SETUP, md, outcomes

from codecorpora.canonicalize import Drop, Plot, canonicalize, canonicalize_in_row
from codecorpora.canonicalize.comments import prose_comments
from codecorpora.canonicalize.examples import Example


def marks(code):
    return [(code["source"][span["start"] : span["end"]], span["kind"]) for span in code["spans"]]


def schemas(example):
    return {schema["name"]: list(schema["columns"]) for schema in example.inputs["schemas"]}


def test_figure_1_of_plotcoder():
    example = outcomes(
        IMPORTS + "\nfrom scipy.stats import linregress",
        "df['Weight_kg'].describe()",
        "df.groupby('Color')['Attack'].mean()",
        "fit = linregress(df['Catch_Rate'], df['Speed'])",
        "x = np.arange(256)\ny = fit.slope * x + fit.intercept",
        md("Create a scatter plot of the observations and add the line."),
        "df.plot(kind='scatter', x='Catch_Rate', y='Speed')\nplt.plot(x, y, 'r')",
    )[-1]
    assert example.plot.program == "plt.scatter(df['Catch_Rate'], df['Speed'])\nplt.plot(x, y)"
    assert example.plot.plot_type == "scatter_line"
    assert example.is_template
    found = {*marks(code) for code in example.inputs["local_context"]}
    assert found >= {("df", "DF"), ("'Speed'", "STR"), ("x", "VAR"), ("y", "VAR")}
    assert schemas(example) == {"df": ["Weight_kg", "Attack", "Color", "Catch_Rate", "Speed"]}
    assert [code["source"] for code in example.inputs["distant_context"]] == [
        "df['Weight_kg'].describe()",
        "df.groupby('Color')['Attack'].mean()",
    ]


def test_marks_are_in_code_points_and_on_names_alone():
    code = (
        "é = '😀'; df.age.sum(axis=é)  # df\nprint(f\"{df[\"a\"]}\", np.pi, df['größe'], 'other')"
    )
    code = f"import numpy as n\nfrom a.b import (c,\n d); {code}"
    example = outcomes(IMPORTS, code, "plt.plot(x)")[-1]
    assert marks(example.inputs["local_context"][-1]) == [
        ("é", "VAR"),
        ("df", "DF"),
        ("age", "STR"),
        ("é", "VAR"),
        ("df", "DF"),
        ("'größe'", "STR"),
    ]


@pytest.mark.parametrize(
    ("cell", "prefix"),
    [
        ("# why\nv = df.age  # what\nplt.figure()\nplt.hist(v)\nv = 1", "v = df.age\nplt.figure()"),
        ("for c in df:\n    # each\n    plt.hist(df[c])", "for c in df:"),
        ("é = '#'; plt.hist(x)", "é = '#'"),
        ("%matplotlib inline\nplt.hist(x)", ""),
    ],
)
def test_prefix(cell, prefix):
    assert outcomes(SETUP, cell)[-1].inputs["prefix"]["source"] == prefix


@pytest.mark.parametrize(("between", "description"), [(0, "Near"), (2, "Near"), (3, "")])
def test_description_is_at_most_three_cells_up(between, description):
    example = outcomes(md("Far"), md("Near"), *["a = 1"] * between, "plt.plot(a)")[-1]
    assert example.inputs["description"] == description


def test_comments_without_code():
    prose = [
        "Histogram (age)",
        "x = the age of people",
        "use plt.hist() for the ages",
        "年齢の分布",
    ]
    code = ["plt.plot(x, y,", "color='red')", "for n in x:", "print x[0]", "%time f()", "df.age"]
    other = [
        "import numpy as np",
        "fig, ax = plt.subplots()",
        "YOUR CODE HERE",
        "or: ax.plot(x, y)",
        "-----",
        "'a', 1],",
    ]
    cell = "\n".join(f"# {line}" for line in code + prose + other) + "\ns = '# text'"
    assert prose_comments(cell).split("\n") == prose


@pytest.mark.parametrize(
    ("cell", "is_template"),
    [
        ("plt.plot(df[column], df.age)", True),
        ("sns.distplot(x)", True),
        ("plt.plot(df.never_seen)", False),
        ("plt.plot(never_seen)", False),
        ("plt.plot(df.age.dropna())", False),
        ("plt.plot(grid[:, 0])", False),
    ],
)
def test_templates(cell, is_template):
    assert outcomes(SETUP, cell)[-1].is_template is is_template


def test_schemas_follow_frames_through_changes():
    example = outcomes(
        IMPORTS,
        "a = pd.read_csv('f', names=['k', 'v'])\nb = a.rename(columns={'v': 'w'}).assign(n=1)",
        "a.drop('k', axis=1, inplace=True)\nc = b[['w']]\nd = {'key': 1}\ngone = a\ngone = 3",
        "plt.plot(a.late)",
    )[-1]
    assert schemas(example) == {"a": ["v"], "b": ["k", "w", "n"], "c": ["w"], "d": ["key"]}


PREFIXES = ["", "df = df.dropna()\nv = df.age\n", "import os\nt = load()\nt['k']\n"]
PLOTS = [cell for cell, *_ in flat(RUNNABLE) if not {"\n", "#"} & set(cell)]
SUFFIXES = ["", "\nimport sys", "\ndf['new'] = 1\nt.iloc[0]", "\nv = pd.DataFrame()", "\nx = df"]
ENDINGS = st.tuples(st.sampled_from([*PLOTS, "t['fresh'].hist()"]), st.sampled_from(SUFFIXES))


@given(st.sampled_from(PREFIXES), ENDINGS, ENDINGS)
def test_inputs_do_not_depend_on_the_plot_or_what_follows(prefix, one, other):
    first, second = (
        outcomes(SETUP, md("Plot it"), prefix + plot + suffix, suffix)[1]
        for plot, suffix in (one, other)
    )
    assert first.inputs == second.inputs


@pytest.mark.parametrize("prefix", ["", "df = df[df.age > 0]\n", "for column in df:\n"])
def test_a_row_scores_its_own_source_and_program(prefix):
    for spelling, *_ in flat(RUNNABLE) + flat(OLD):
        indented = spelling.replace("\n", "\n ") if prefix.endswith(":\n") else spelling
        cell = prefix + (" " if prefix.endswith(":\n") else "") + indented
        for example in outcomes(SETUP, cell, "plt.plot(x)")[1:2]:
            if isinstance(example, Example):
                assert canonicalize_in_row(cell, example.inputs) == example.plot
                assert canonicalize_in_row(example.plot.program, example.inputs) == example.plot


def test_rows_stop_growing_with_their_notebook():
    cells = [f"import m{n}\nt{n} = pd.read_csv('f')\nplt.hist(t{n}.a)" for n in range(1000, 1600)]
    examples = outcomes(*cells)
    assert len(repr(examples[-1].inputs)) == len(repr(examples[-100].inputs))


PIECES = st.sampled_from(
    [
        *"()[]{},.:=*'\"#%!?\\\n\t \0é",
        *("    ", "'''", "plt.plot(", "df.plot(", "sns.boxplot(", "df", "x", "y=", "kind=", "None"),
        *("data=", "'age'", ".age", "for x in df:", "print ", "%%time\n"),
    ]
)


@settings(max_examples=300)
@given(st.lists(PIECES, max_size=14).map("".join))
def test_any_text_is_a_fixed_point_or_a_drop(cell):
    plot = canonicalize(cell, [SETUP])
    assert isinstance(plot, Drop | Plot)
    if isinstance(plot, Plot) and "\n" not in cell:
        assert canonicalize(plot.program, [SETUP]).program == plot.program
