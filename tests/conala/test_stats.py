import json
import re

import pytest
from conala.made_up import build_corpus, pair, question
from hypothesis import given
from hypothesis import strategies as st

from codecorpora.cards.conala_stats import conala_stats
from codecorpora.cards.tokenizer import WORDS, load_tokenizer


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return build_corpus(
        tmp_path_factory.mktemp("stats"),
        test=[pair(1, "f(x)"), pair(1, "g"), pair(1, "h"), pair(2, "y"), pair(3, "z")],
        train=[pair(4, " g\n")],
        mined=[pair(1, str(n)) for n in range(30)],
        questions=[
            question(1, "<p>Use <code>a</code>:</p><pre>f(x)</pre>", accepted_answer_id=9),
            question(2, "<p>No code</p>", is_answered=True),
        ],
        protocol="paper",
        missing="keep",
    )


def test_tables_count_each_body_once(corpus):
    stats = json.loads(json.dumps(conala_stats(corpus)))
    assert stats["tokenizer"] == "words and symbols"
    assert stats["splits"]["curated"]["test"] == {
        "examples": 5,
        "questions": 3,
        "examples_per_question": {"mean": 1.67, "std": 0.94, "median": 1},
        "intent_tokens": {"mean": 2, "std": 0, "median": 2},
        "snippet_tokens": {"mean": 1.6, "std": 1.2, "median": 1},
        "body_tokens": {"mean": 4.5, "std": 2.5, "median": 4.5},
        "questions_with_body": 2,
        "accepted_answer_percent": 50,
        "has_code_percent": 50,
        "inline_code": {"mean": 0.5, "std": 0.5, "median": 0.5},
        "code_blocks": {"mean": 0.5, "std": 0.5, "median": 0.5},
        "code_tokens": {"mean": 2.5, "std": 2.5, "median": 2.5},
        "text_tokens": {"mean": 2, "std": 0, "median": 2},
        "examples_with_body": 4,
        "snippets_in_own_body": 1,
        "snippet_in_own_body_percent": 25,
        "sampled": False,
    }
    assert stats["splits"]["curated"]["train"]["body_tokens"] is None


def test_leaks(corpus):
    names = (
        "test_questions_in_training",
        "test_snippets_in_training",
        "validation_questions_in_train",
    )
    leaks = conala_stats(corpus)["leaks"]
    assert {config: [leaks[config][name] for name in names] for config in leaks} == {
        "curated": [0, 1, 0],
        "mined10k": [1, 0, 1],
        "combined": [1, 1, 1],
    }


def test_a_sample_is_seeded_and_marked(corpus):
    stats = conala_stats(corpus, sample_rows=5)
    assert stats == conala_stats(corpus, sample_rows=5)
    train, _, test = stats["splits"]["combined"].values()
    assert (train["sampled"], train["examples"], test["sampled"]) == (True, 28, False)


@given(st.lists(st.text("aé_1 \n.(")))
def test_words_and_symbols(texts):
    assert WORDS.count(texts) == [len(re.findall(r"\w+|\S", text)) for text in texts]


def test_a_tokenizer_from_a_folder(corpus, tmp_path):
    tokenizers = pytest.importorskip("tokenizers")
    tokenizers.Tokenizer(tokenizers.models.BPE({"?": 0}, [], unk_token="?")).save(
        str(tmp_path / "tokenizer.json")
    )
    stats = conala_stats(corpus, tokenizer=load_tokenizer(str(tmp_path)))
    assert stats["splits"]["curated"]["test"]["intent_tokens"]["mean"] == len("do 1")
