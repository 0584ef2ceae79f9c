"""Tables 1 and 2 of Orlanski and Gittens (2021) for a built corpus, and its leak audit."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from codecorpora.cards.conala_leaks import ConfigLeaks, audit_leaks
from codecorpora.cards.sampling import sample_mask
from codecorpora.cards.spread import Spread, spread
from codecorpora.cards.tokenizer import WORDS, Tokenizer
from codecorpora.corpus import Corpus

_COLUMNS = ("intent", "snippet", "body", "spans", "has_accepted_answer")

type Values = dict[str, list[int]]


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


def _percent(flags: Sequence[int]) -> float | None:
    return round(100 * sum(flags) / len(flags), 2) if flags else None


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


def _count_body_tokens(
    bodies: list[str], spans: pa.ListArray, tokenizer: Tokenizer, values: Values
) -> None:
    flat = pc.list_flatten(spans)
    is_code = pc.not_equal(flat.field("kind"), "text")
    owners, starts, ends = (
        column.filter(is_code).to_numpy().tolist()
        for column in (pc.list_parent_indices(spans), flat.field("start"), flat.field("end"))
    )
    pieces = [
        bodies[owner][start:end] for owner, start, end in zip(owners, starts, ends, strict=True)
    ]
    code = [0] * len(bodies)
    for owner, count in zip(owners, tokenizer.count(pieces), strict=True):
        code[owner] += count
    whole = tokenizer.count(bodies)
    values["body"] += whole
    values["code"] += code
    # The paper's definition. Tokens that straddle the edge of a span could make it negative.
    values["text"] += np.subtract(whole, code).clip(0).tolist()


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
    counted_rows = sample_mask(np.ones_like(is_question), sample_rows)
    counted_questions = sample_mask(is_question, sample_rows)

    values: Values = defaultdict(list)
    start = 0
    for batch in corpus.batches(config, split, _COLUMNS):
        here = slice(start, start := start + len(batch))
        _count_modalities(
            batch.select(["spans", "has_accepted_answer"]).filter(is_question[here]), values
        )
        counted = batch.select(["body", "spans"]).filter(counted_questions[here])
        _count_body_tokens(counted["body"].to_pylist(), counted["spans"], tokenizer, values)
        for name in ("intent", "snippet"):
            values[name] += tokenizer.count(batch[name].filter(counted_rows[here]).to_pylist())
        # As bytes, which need no decoding.
        snippets = pc.utf8_trim_whitespace(batch["snippet"]).cast(pa.binary()).to_pylist()
        bodies = batch["body"].cast(pa.binary()).to_pylist()
        values["verbatim"] += [
            snippet in body
            for snippet, body in zip(snippets, bodies, strict=True)
            if body is not None
        ]
    return SplitStats(
        examples=len(keys),
        questions=len(firsts),
        examples_per_question=spread(sizes.tolist()),
        intent_tokens=spread(values["intent"]),
        snippet_tokens=spread(values["snippet"]),
        body_tokens=spread(values["body"]),
        questions_with_body=int(is_question.sum()),
        accepted_answer_percent=_percent(values["accepted"]),
        has_code_percent=_percent(values["has_code"]),
        inline_code=spread(values["inline"]),
        code_blocks=spread(values["blocks"]),
        code_tokens=spread(values["code"]),
        text_tokens=spread(values["text"]),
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
