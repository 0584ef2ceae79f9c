"""The leak audit of conala_bodies: what of the test split a model could have seen."""

from typing import TypedDict

import pyarrow as pa
import pyarrow.compute as pc

from codecorpora.corpus import Corpus

_COLUMNS = ("question_id", "snippet")


class ConfigLeaks(TypedDict):
    """A config's training data, which is its train and validation splits, against the test split.

    Snippets are compared as written, less the whitespace around them.
    """

    test_questions: int
    test_questions_in_training: int
    test_snippets: int
    """One for each test row."""
    test_snippets_in_training: int
    validation_questions: int
    validation_questions_in_train: int


def _pairs(corpus: Corpus, config: str, split: str) -> pa.Table:
    schema = pa.schema({"question_id": pa.int64(), "snippet": pa.string()})
    has_split = split in corpus.manifest.configs.get(config, ())
    batches = corpus.batches(config, split, _COLUMNS) if has_split else []
    table = pa.Table.from_batches(batches, schema)
    return table.set_column(1, "snippet", pc.utf8_trim_whitespace(table["snippet"]))


def _count_in(values: pa.ChunkedArray, others: pa.ChunkedArray) -> int:
    # The hash table is made of the small side.
    shared = others.filter(pc.is_in(others, values))
    return len(values.filter(pc.is_in(values, pc.unique(shared))))


def audit_leaks(corpus: Corpus) -> dict[str, ConfigLeaks]:
    test = _pairs(corpus, "curated", "test")
    test_questions = pc.unique(test["question_id"])
    audit = {}
    for config in corpus.manifest.configs:
        train, validation = (_pairs(corpus, config, split) for split in ("train", "validation"))
        training = pa.concat_tables([train, validation])
        validation_questions = pc.unique(validation["question_id"])
        audit[config] = ConfigLeaks(
            test_questions=len(test_questions),
            test_questions_in_training=_count_in(test_questions, training["question_id"]),
            test_snippets=len(test),
            test_snippets_in_training=_count_in(test["snippet"], training["snippet"]),
            validation_questions=len(validation_questions),
            validation_questions_in_train=_count_in(validation_questions, train["question_id"]),
        )
    return audit
