"""Progress bars, shown on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm


@contextmanager
def progress(label: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar."""
    if not sys.stderr.isatty():
        yield lambda _count: None
        return
    with tqdm(desc=label, total=total, unit=f" {unit}", unit_scale=True, leave=False) as bar:
        yield bar.update
