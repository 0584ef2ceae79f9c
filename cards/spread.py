"""How a count is spread over rows, as the papers' tables give it."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np


class Spread(TypedDict):
    mean: float
    std: float
    """Of the population, as in the paper."""
    median: float


def spread(values: Sequence[int]) -> Spread | None:
    if not values:
        return None
    array = np.array(values)
    return Spread(
        mean=round(float(array.mean()), 2),
        std=round(float(array.std()), 2),
        median=float(np.median(array)),
    )
