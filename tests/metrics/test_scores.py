import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from codecorpora.baselines.scoring.conala import Reference, compare, score
from codecorpora.metrics.bleu import (
    bleu,
    bleu_counts,
    official_tokens,
    pairwise_counts,
    paper_tokens,
)
from codecorpora.metrics.bootstrap import Measure, intervals, paired_test
from codecorpora.metrics.cheating import cheating
from codecorpora.metrics.rouge import rouge_2, rouge_l
from codecorpora.metrics.validity import Fault, syntax_fault


@pytest.mark.parametrize(
    ("code", "official", "paper"),
    [
        ("myList.pop()", "my|List|.|pop|(|)", "my|List|.|pop|(|)|"),
        ("""['a', "b"]""", "[|`|a|`|,|`|b|`|]", "|[|`|a|`|,|`|b|`|]|"),
        (" if a_b:\n\tHTTPError ", "if|a_b|:|HTTPError", "if|a_b|:|HTTPError"),
        ("café", "caf|é", "caf|é|"),
    ],
)
def test_tokens(code, official, paper):
    assert official_tokens(code) == official.split("|")
    assert paper_tokens(code) == paper.split("|")


def test_bleu_by_hand():
    counts = bleu_counts([list("abcdx")], [list("abcdef")]).sum(axis=0)
    assert bleu(counts) == pytest.approx(100 * np.exp(-1 / 5) * (4 / 5 * 3 / 4 * 2 / 3 / 2) ** 0.25)


@pytest.mark.parametrize("prediction", ["", "f(", "g(x)"])
def test_bleu_is_not_smoothed(prediction):
    assert score([[prediction]], [Reference("f(x)")])["bleu"] == 0


@given(st.lists(st.text("ab", max_size=8), min_size=1, max_size=4))
def test_pairwise_counts_are_those_of_each_pair(snippets):
    expected = [bleu_counts([snippet] * len(snippets), snippets) for snippet in snippets]
    np.testing.assert_array_equal(pairwise_counts(snippets), expected)


def test_rouge_2_by_hand():
    assert rouge_2(list("abc"), list("abdbc")) == pytest.approx(2 * 2 / (2 + 4))


@given(st.text("abc", max_size=12), st.text("abc", min_size=1, max_size=12))
def test_rouge_l_agrees_with_the_plain_table(first, second):
    table = np.zeros((len(first) + 1, len(second) + 1))
    for i, j in np.ndindex(len(first), len(second)):
        same = first[i] == second[j]
        table[i + 1, j + 1] = table[i, j] + 1 if same else max(table[i, j + 1], table[i + 1, j])
    assert rouge_l(first, second) == pytest.approx(2 * table[-1, -1] / len(first + second))


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("re.sub('\\d', '', s)", None),
        ("return x", None),
        ("f(x", Fault.BRACKETS),
        ("f(x))", Fault.BRACKETS),
        ("f(x]", Fault.BRACKETS),
        ("s = 'a", Fault.QUOTES),
        ("print x", Fault.PRINT_STATEMENT),
        ("if x:\npass", Fault.INDENTATION),
        (" \n", Fault.EMPTY),
        ("x = = 1", Fault.OTHER),
        ("x\0", Fault.OTHER),
        pytest.param("'\ud800'", Fault.OTHER, id="surrogate"),
        pytest.param("(" * 3000 + ")" * 3000, Fault.OTHER, id="nested"),
        pytest.param("-" * 150_000 + "1", Fault.OTHER, id="deep"),
    ],
)
def test_syntax_fault(code, fault):
    assert syntax_fault(code) == fault


def test_cheating_is_signed():
    copied, own, body = "foo.bar(baz)", "len(x)", "I tried foo.bar(baz) and it failed"
    assert all(cheating(copied, own, body) > 0)
    assert cheating(own, copied, body) == pytest.approx(-cheating(copied, own, body))


def test_rows_without_a_body_count_in_no_body_score():
    with_body = Reference("print(x)", body="I tried y.z(1)")
    alone = score([["y.z(1)"]], [with_body])
    mixed = score([["y.z(1)"], ["print y"]], [with_body, Reference("print(y)")])
    assert mixed["cheating_rouge_l"] == alone["cheating_rouge_l"] > 0
    assert (mixed["valid"], mixed["valid_print_in_snippet"]) == (50, 100)
    assert "valid_print_in_body" not in mixed


def test_validity_by_print():
    rows = [("x", "blueprint"), ("print(x)", "b"), ("x", "print it"), ("print(x)", "print x")]
    references = [Reference(snippet, body=body) for snippet, body in rows]
    cases = ["no_print", "print_in_snippet", "print_in_body", "print_in_both"]
    for broken in range(4):
        scores = score([["(" if row == broken else "x"] for row in range(4)], references)
        assert [scores[f"valid_{case}"] for case in cases] == [
            100 * (n != broken) for n in range(4)
        ]


def test_oracles_take_the_best_beam():
    scores = score([["f(", "g(x, y)", "f(x, y)"]], [Reference("f(x, y)")])
    assert (scores["bleu"], scores["valid"]) == (0, 0)
    assert scores["oracle_bleu"] == pytest.approx(100)
    assert scores["oracle_valid"] == 100


def test_the_signature_follows_the_references_alone():
    def signed(prediction, reference):
        return score([[prediction]], [Reference(reference)])["signature"]

    assert signed("a", "x") == signed("b", "x") != signed("a", "y")


def test_interval_of_a_share_is_the_binomial_one():
    measure = {"share": Measure.share([1] * 120 + [0] * 280)}
    margin = 196 * (0.3 * 0.7 / 400) ** 0.5
    expected = (30 - margin, 30 + margin)
    assert intervals(measure, range(400))["share"] == pytest.approx(expected, abs=0.6)


def test_copies_within_a_group_do_not_narrow_the_interval():
    values = [1, 0, 0, 1, 0] * 8
    copied = intervals({"x": Measure.share(np.repeat(values, 5))}, np.repeat(range(40), 5).tolist())
    assert copied == intervals({"x": Measure.share(values)}, range(40))


def test_p_value_of_three_wins_is_the_sign_tests():
    first, second = ({"x": Measure.share([wins] * 3 + [0] * 97)} for wins in (1, 0))
    test = paired_test(first, second, range(100))["x"]
    assert test.difference == 3
    assert test.p_value == pytest.approx(0.25, abs=0.04)


def test_paired_test_tells_better_from_same():
    rng = random.Random(0)
    references = [Reference(f"f{n}(x, y[{n}])") for n in range(60)]
    good = [[row.snippet] for row in references]
    poor = [[row.snippet if rng.random() < 0.5 else "g(x, y)"] for row in references]
    better = compare(good, poor, references)["paired"]["bleu"]
    assert better.p_value < 0.01
    assert 0 < better.interval[0] < better.difference < better.interval[1]
    assert compare(poor, poor, references)["paired"]["bleu"].p_value == 1
