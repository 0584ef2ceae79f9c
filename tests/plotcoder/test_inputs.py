from dataclasses import replace

import numpy as np
import pytest

from codecorpora.baselines.pointer.context import Context, subwords
from codecorpora.baselines.pointer.design import SIZES
from codecorpora.baselines.pointer.drafts import lesson
from codecorpora.baselines.pointer.examples import Coder
from codecorpora.baselines.pointer.floors import commonest_shape, nearest_description
from codecorpora.baselines.pointer.sketches import Name, program_pieces, spell

SMALL = SIZES["small"][0]


def test_programs_come_apart_and_together(rows):
    for row in rows:
        assert spell(program_pieces(row["program"], row["sketch"])) == row["program"]
    assert program_pieces("plt.hist(VAR['DF], \\''])", "plt.hist(DF[STR])") == [
        "plt.hist(",
        Name("DF", "VAR"),
        "[",
        Name("STR", "'DF], \\''"),
        "])\n",
    ]
    assert program_pieces("plt.hist(f('a b'))", "plt.hist(VAR)") is None


def test_a_column_has_one_spelling(rows):
    columns = {name.text for name in Context.of_row(rows[3]).names() if name.mark == "STR"}
    assert columns == {"'age'", "'income'", "'ratio'", "'loss'", '"owner\'s team"'}


@pytest.mark.parametrize(
    ("text", "parts"),
    [("sepalLength_2", "sepal length 2"), ("GDPPerHead", "gdp per head"), ("年龄", "年 龄")],
)
def test_subwords(text, parts):
    assert subwords(text) == tuple(parts.split())


def test_a_code_token_links_to_its_word_or_to_the_end(rows):
    coder = Coder.fit(rows, SMALL)
    example = coder.encode(rows[0])
    links = dict(zip(example.names, example.arrays["links"][example.arrays["latest"]], strict=True))
    assert links[Name("STR", "'income'")] == 1
    assert links[Name("STR", "'age'")] == 3
    assert links[Name("VAR", "days")] == 4 == len(example.arrays["words"]) - 1


def test_names_outside_the_window_can_still_be_chosen(rows):
    example = Coder.fit(rows, replace(SMALL, max_code_tokens=3)).encode(rows[-1])
    assert example.names == Context.of_row(rows[-1]).names()
    assert set(example.arrays["owners"]) == set(range(len(example.names) + 1))


def test_the_commonest_shape_takes_the_latest_names(rows):
    train = [rows[0], rows[1], {"sketch": "plt.plot(VAR, VAR)"}, {"sketch": "plt.plot(VAR, VAR)"}]
    assert commonest_shape(train, [rows[3]]) == ["plt.plot(fit, days)"]
    assert commonest_shape(rows[:1], [rows[1]]) == ["plt.scatter(people['age'], people['income'])"]


def test_retrieval_keeps_the_names_that_exist(rows):
    assert nearest_description(rows, rows) == [row["program"] for row in rows]
    asked = rows[0] | {"description": "Daily sales"}
    assert nearest_description(rows, [asked]) == ["plt.scatter(days, sales)\nplt.plot(days, days)"]


def test_a_function_that_the_description_names_is_hinted(rows):
    coder = Coder.fit(rows, SMALL)
    hints = np.unpackbits(coder.encode(rows[1]).arrays["hints"], axis=-1)
    in_description, in_last_plot = (np.array(coder.grammar.pieces)[hints[:, n] > 0] for n in (0, 3))
    assert in_description.tolist() == ["plt.hist("]
    assert set(in_last_plot) == {"plt.plot(", "plt.scatter("}


def test_the_plot_above_is_echoed_while_the_sketch_follows_it(rows):
    coder = Coder.fit(rows, SMALL)
    echoed = lesson(coder, rows[3])["echoed"][:, 0]
    assert coder.grammar.pieces[echoed[0] - 1] == "sns.kdeplot(x="
    assert not echoed[1:].any()
    repeat = lesson(coder, rows[3] | {name: rows[2][name] for name in ("program", "sketch")})
    pieces = [coder.grammar.pieces[number - 1] for number in repeat["echoed"][:, 0]]
    assert "".join(pieces) == "sns.kdeplot(x=DF[STR])\n"
