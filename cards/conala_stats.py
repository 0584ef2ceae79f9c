"""Tables 1 and 2 of Orlanski and Gittens (2021) for a built corpus, and its leak audit."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from codecorpora.cards.conala_leaks import ConfigLeaks, audit_leaks
from codecorpora.cards.tokenizer import WORDS, Tokenizer
from codecorpora.corpus import Corpus

_COLUMNS = ("intent", "snippet", "body", "spans", "has_accepted_answer")

type Values = dict[str, list[int]]


class Spread(TypedDict):
    mean: float
    std: float
    """Of the population, as in the paper."""
    median: float


class SplitStats(TypedDict):
    """Percentages are from 0 to 100. None means that no row has what the figure needs.

    As in the paper, what describes a body counts each question once.
    """

    # Table 1
    examples: int
    questions: int
    examples_per_question: Spread | None
    intent_tokens: Spread | None
    snippet_tokens: Spread | None
    body_tokens: Spread | None
    # Table 2
    questions_with_body: int
    accepted_answer_percent: float | None
    """Of the questions for which the source says."""
    has_code_percent: float | None
    inline_code: Spread | None
    code_blocks: Spread | None
    code_tokens: Spread | None
    text_tokens: Spread | None
    # The split's part of the leak audit
    examples_with_body: int
    snippets_in_own_body: int
    snippet_in_own_body_percent: float | None
    """Of the examples with a body."""
    sampled: bool
    """Whether the token counts come from a sample. All other figures are exact."""


class ConalaStats(TypedDict):
    tokenizer: str
    sample_rows: int | None
    splits: dict[str, dict[str, SplitStats]]
    """By config, then split."""
    leaks: dict[str, ConfigLeaks]
    """By config."""


def _spread(values: Sequence[int]) -> Spread | None:
    if not values:
        return None
    array = np.array(values)
    return Spread(
        mean=round(float(array.mean()), 2),
        std=round(float(array.std()), 2),
        median=float(np.median(array)),
    )


def _percent(flags: Sequence[int]) -> float | None:
    return round(100 * sum(flags) / len(flags), 2) if flags else None


def _sample(mask: NDArray[np.bool], size: int | None) -> NDArray[np.bool]:
    places = np.flatnonzero(mask)
    if size is None or len(places) <= size:
        return mask
    chosen = np.zeros_like(mask)
    chosen[places[random.Random(0).sample(range(len(places)), size)]] = True
    return chosen


def _count_modalities(questions: pa.RecordBatch, values: Values) -> None:
    values["accepted"] += questions["has_accepted_answer"].drop_null().to_pylist()
    spans = questions["spans"]
    owners = pc.list_parent_indices(spans)
    kinds = pc.list_flatten(spans).field("kind")
    inline, blocks = (
        np.bincount(owners.filter(pc.equal(kinds, kind)).to_numpy(), minlength=len(spans))
        for kind in ("inline_code", "code_block")
    )
    values["inline"] += inline.tolist()
    values["blocks"] += blocks.tolist()
    values["has_code"] += (inline + blocks > 0).tolist()


def _count_body_tokens(questions: pa.RecordBatch, tokenizer: Tokenizer, values: Values) -> None:
    bodies = questions["body"].to_pylist()
    code = [
        [body[span["start"] : span["end"]] for span in spans if span["kind"] != "text"]
        for body, spans in zip(bodies, questions["spans"].to_pylist(), strict=True)
    ]
    counts = iter(tokenizer.count([*pieces for pieces in code]))
    for whole, pieces in zip(tokenizer.count(bodies), code, strict=True):
        code_tokens = sum(next(counts) for _ in pieces)
        values["body"].append(whole)
        values["code"].append(code_tokens)
        # The paper's definition. Tokens that straddle the edge of a span could make it negative.
        values["text"].append(max(0, whole - code_tokens))


def _split_stats(
    corpus: Corpus, config: str, split: str, tokenizer: Tokenizer, sample_rows: int | None
) -> SplitStats:
    keys = pa.Table.from_batches(
        corpus.batches(config, split, ["question_id", "spans.list.element.end"])
    )
    _, firsts, sizes = np.unique(
        keys["question_id"].to_numpy(), return_index=True, return_counts=True
    )
    is_question = np.zeros(len(keys), np.bool)
    is_question[firsts] = True
    is_question &= keys["spans"].is_valid().to_numpy()
    counted_rows = _sample(np.ones_like(is_question), sample_rows)
    counted_questions = _sample(is_question, sample_rows)

    values: Values = defaultdict(list)
    start = 0
    for batch in corpus.batches(config, split, _COLUMNS):
        here = slice(start, start := start + len(batch))
        _count_modalities(
            batch.select(["spans", "has_accepted_answer"]).filter(is_question[here]), values
        )
        _count_body_tokens(batch.filter(counted_questions[here]), tokenizer, values)
        for name in ("intent", "snippet"):
            values[name] += tokenizer.count(batch[name].filter(counted_rows[here]).to_pylist())
        values["verbatim"] += [
            snippet.strip() in body
            for snippet, body in zip(
                batch["snippet"].to_pylist(), batch["body"].to_pylist(), strict=True
            )
            if body is not None
        ]
    return SplitStats(
        examples=len(keys),
        questions=len(firsts),
        examples_per_question=_spread(sizes.tolist()),
        intent_tokens=_spread(values["intent"]),
        snippet_tokens=_spread(values["snippet"]),
        body_tokens=_spread(values["body"]),
        questions_with_body=int(is_question.sum()),
        accepted_answer_percent=_percent(values["accepted"]),
        has_code_percent=_percent(values["has_code"]),
        inline_code=_spread(values["inline"]),
        code_blocks=_spread(values["blocks"]),
        code_tokens=_spread(values["code"]),
        text_tokens=_spread(values["text"]),
        examples_with_body=len(values["verbatim"]),
        snippets_in_own_body=sum(values["verbatim"]),
        snippet_in_own_body_percent=_percent(values["verbatim"]),
        sampled=not counted_rows.all(),
    )


def conala_stats(
    corpus: Corpus, sample_rows: int | None = None, tokenizer: Tokenizer = WORDS
) -> ConalaStats:
    """With `sample_rows`, tokens are counted in at most that many rows and bodies of a split."""
    return ConalaStats(
        tokenizer=tokenizer.name,
        sample_rows=sample_rows,
        splits={
            config: {
                split: _split_stats(corpus, config, split, tokenizer, sample_rows)
                for split in splits
            }
            for config, splits in corpus.manifest.configs.items()
        },
        leaks=audit_leaks(corpus),
    )
