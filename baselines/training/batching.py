"""Put examples into batches that need little padding."""

import random
from collections.abc import Callable, Sequence
from itertools import batched

BATCHES_PER_BAND = 8


def grouped_batches[T](
    examples: Sequence[T],
    size: int,
    rng: random.Random,
    source_length: Callable[[T], int],
    target_length: Callable[[T], int],
) -> list[Sequence[T]]:
    """Bands of like source length, each cut by target length. Noise varies them by epoch."""
    by_source = sorted(examples, key=lambda example: source_length(example) * rng.uniform(0.9, 1.1))
    batches: list[Sequence[T]] = []
    for band in batched(by_source, size * BATCHES_PER_BAND, strict=False):
        by_target = sorted(band, key=lambda example: target_length(example) * rng.uniform(0.9, 1.1))
        batches += batched(by_target, size, strict=False)
    rng.shuffle(batches)
    return batches
