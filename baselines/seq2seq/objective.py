"""What the training loop minimises: cross-entropy on the snippet's tokens."""

import random
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from codecorpora.baselines.seq2seq.batches import (
    Batch,
    cut_epoch,
    encoder_inputs,
    padded,
    passes,
)
from codecorpora.baselines.seq2seq.recipes import Recipe
from codecorpora.baselines.seq2seq.shortlist import narrowed, target_tokens
from codecorpora.baselines.training.loop import Task

IGNORED = -100
# Source tokens in one forward pass: a CPU is fastest while activations fit its cache.
PASS_TOKENS = frozendict(cpu=2048, cuda=16384)
# Random tokens join each step's shortlist, so the saved model also works with its full layer.
RANDOM_TOKENS = 1024


def make_task(
    model: Any, train: Batch, validation: Batch, recipe: Recipe, seed: int
) -> Task[Batch]:
    shortlist = target_tokens(train) if recipe.shortlist else None

    def batches(epoch: int) -> list[Batch]:
        rng = random.Random(f"{seed}/{epoch}")
        return cut_epoch(train, recipe.schedule.batch_size, rng, by_length=recipe.group_by_length)

    def losses(batch: Batch) -> Iterator[Tensor]:
        return _losses(model, batch, shortlist, recipe.label_smoothing)

    def validation_loss() -> float:
        return sum(loss.item() for loss in _losses(model, validation, None, 0.0))

    return Task(batches, losses, validation_loss if recipe.keep_lowest_validation_loss else None)


def _losses(
    model: Any, batch: Batch, shortlist: Tensor | None, smoothing: float
) -> Iterator[Tensor]:
    """Parts that add up to the mean loss of the batch's target tokens."""
    count = sum(len(example.target) for example in batch)
    for part in passes(batch, PASS_TOKENS[model.device.type]):
        labels = padded([example.target for example in part], IGNORED, model.device)
        inputs = encoder_inputs(part, model.config.pad_token_id, model.device)
        inputs["decoder_input_ids"] = model.prepare_decoder_input_ids_from_labels(labels=labels)
        real = labels != IGNORED
        if shortlist is None:
            logits, wanted = model(**inputs, use_cache=False).logits, labels[real]
        else:
            drawn = torch.randint(model.get_output_embeddings().out_features, [RANDOM_TOKENS])
            known = torch.cat([shortlist, drawn]).to(model.device)
            tokens = torch.unique(torch.cat([known, inputs["input_ids"].flatten()]))
            with narrowed(model, tokens):
                logits = model(**inputs, use_cache=False).logits
            wanted = torch.searchsorted(tokens, labels[real])
        yield (
            cross_entropy(logits[real], wanted, reduction="sum", label_smoothing=smoothing) / count
        )
