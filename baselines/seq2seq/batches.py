"""Put tokenized examples into batches that need little padding."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from codecorpora.baselines.training.batching import grouped_batches


@dataclass(frozen=True, slots=True)
class Example:
    source: list[int]
    target: list[int]


type Batch = Sequence[Example]


def cut_epoch(examples: Batch, size: int, rng: random.Random, *, by_length: bool) -> list[Batch]:
    if by_length:
        return grouped_batches(
            examples, size, rng, lambda e: len(e.source), lambda e: len(e.target)
        )
    return list(batched(rng.sample(examples, len(examples)), size, strict=False))


def passes(batch: Batch, max_tokens: int) -> Iterator[Batch]:
    """Cut a batch, by source length, into parts of at most `max_tokens` with their padding."""
    rest = sorted(batch, key=lambda example: -len(example.source))
    while rest:
        rows = max(1, max_tokens // len(rest[0].source))
        yield rest[:rows]
        rest = rest[rows:]


def padded(rows: Sequence[list[int]], value: int, device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, value).to(device)


def encoder_inputs(batch: Batch, pad: int, device: torch.device) -> dict[str, Tensor]:
    return {
        "input_ids": padded([example.source for example in batch], pad, device),
        "attention_mask": padded([[1] * len(example.source) for example in batch], 0, device),
    }
