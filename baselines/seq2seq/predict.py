"""Write a snippet for each row."""

import dataclasses
from collections.abc import Sequence
from itertools import batched
from typing import Any

import torch

from codecorpora.baselines.seq2seq.batches import Batch, encoder_inputs
from codecorpora.baselines.seq2seq.beams import Hypothesis, search
from codecorpora.baselines.seq2seq.consensus import choose
from codecorpora.baselines.seq2seq.model import encode, slots_of
from codecorpora.baselines.seq2seq.recipes import Recipe
from codecorpora.baselines.seq2seq.shortlist import copyable_tokens
from codecorpora.baselines.training.hardware import Hardware
from codecorpora.corpus import Row
from codecorpora.metrics.validity import is_valid
from codecorpora.progress import progress

ROWS_AT_ONCE = 16


def predict(
    model: Any,
    tokenizer: Any,
    rows: Sequence[Row],
    *,
    inputs: str,
    recipe: Recipe,
    hardware: Hardware,
) -> list[str]:
    """In row order. Only the intent and the body are read.

    The recipe gives the decoding. Slots and a shortlist are used if the model learnt with them.
    """
    recipe = dataclasses.replace(recipe, slots=getattr(model.config, "intent_slots", False))
    examples = encode(tokenizer, [row | {"snippet": ""} for row in rows], inputs, recipe)
    by_length = sorted(range(len(rows)), key=lambda place: len(examples[place].source))
    predictions = [""] * len(rows)
    model.to(hardware.device).eval()
    with torch.no_grad(), hardware.autocast(), progress("predict", len(rows), "rows") as advance:
        for places in batched(by_length, ROWS_AT_ONCE, strict=False):
            batch = [examples[place] for place in places]
            tensors = encoder_inputs(batch, model.config.pad_token_id, hardware.device)
            if recipe.consensus_beams:
                allowed = _allowed(model, tokenizer, batch)
                width = recipe.consensus_beams
                found = search(model, tensors, width, recipe.target_tokens, allowed)
            else:
                found = [[Hypothesis(best, 0)] for best in model.generate(**tensors).tolist()]
            for place, hypotheses in zip(places, found, strict=True):
                predictions[place] = _best(hypotheses, tokenizer, rows[place], recipe)
            advance(len(places))
    return predictions


def _allowed(model: Any, tokenizer: Any, batch: Batch) -> list[set[int]] | None:
    """A model that learnt with a shortlist is only well calibrated within it."""
    if not (known := getattr(model.config, "snippet_tokens", None)):
        return None
    return [copyable_tokens(tokenizer, example.source).union(known) for example in batch]


def _best(hypotheses: list[Hypothesis], tokenizer: Any, row: Row, recipe: Recipe) -> str:
    slots = slots_of(row, recipe)
    texts = tokenizer.batch_decode(
        [hypothesis.tokens for hypothesis in hypotheses],
        skip_special_tokens=True,
        clean_up_tokenization_spaces=False,
    )
    snippets = [slots.fill(text).strip() for text in texts]
    usable = [is_valid(snippet) and not slots.has_stray_label(snippet) for snippet in snippets]
    return choose(snippets, [hypothesis.score for hypothesis in hypotheses], usable)
