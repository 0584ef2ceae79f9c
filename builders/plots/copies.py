"""Near copies of notebooks, by the Jaccard similarity of their sets of code cells."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

SIMILARITY = 0.7
MIN_CODE_CELLS = 5
# A cell that whole classes share says little, and would make the search quadratic.
MAX_NOTEBOOKS_PER_CELL = 32

type Cells = NDArray[np.uint64]


def near_copies(notebooks: Sequence[Cells]) -> Iterator[int]:
    """The places of those that are near copies of an earlier one that was kept.

    Two sets this alike must share one of their rarest few cells, so only those are indexed.
    """
    if not notebooks:
        return
    known, counts = np.unique(np.concatenate(notebooks), return_counts=True)
    kept_with: defaultdict[int, list[int]] = defaultdict(list)
    for place, written in enumerate(notebooks):
        if len(written) < MIN_CODE_CELLS:
            continue
        cells = np.unique(written)
        frequencies = counts[np.searchsorted(known, cells)]
        few = len(cells) - math.ceil(SIMILARITY * len(cells) - 1e-9) + 1
        rarest = np.argsort(frequencies, kind="stable")[:few]
        shared = cells[rarest[frequencies[rarest] > 1]].tolist()
        candidates = {*kept_with.get(cell, ()) for cell in shared}
        own = set(cells.tolist())
        if any(_are_alike(own, set(notebooks[other].tolist())) for other in candidates):
            yield place
            continue
        for cell in shared:
            if len(kept_with[cell]) < MAX_NOTEBOOKS_PER_CELL:
                kept_with[cell].append(place)


def _are_alike(one: set[int], other: set[int]) -> bool:
    common = len(one & other)
    return common / (len(one) + len(other) - common) >= SIMILARITY
