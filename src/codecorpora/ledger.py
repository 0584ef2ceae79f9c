"""The account of what each step of a build kept and dropped."""

from collections import Counter
from collections.abc import Iterator

import msgspec

# Enough to see what a reason means; the rest are listed by origin alone.
EXAMPLES_PER_REASON = 5
EXAMPLE_CHARACTERS = 2000


class Step(msgspec.Struct, frozen=True):
    read: int
    kept: int
    dropped: dict[str, int]


class Dropped(msgspec.Struct, frozen=True, omit_defaults=True):
    """One dropped item: a line of `dropped.jsonl`."""

    step: str
    reason: str
    origin: str
    text: str | None = None


def _encodable(text: str) -> str:
    """File names and notebooks can hold lone surrogates, which JSON in UTF-8 cannot."""
    return text.encode(errors="replace").decode()


class Ledger:
    """Counts by step, in the order in which the steps first report."""

    def __init__(self) -> None:
        self._read: dict[str, int] = {}
        self._kept: Counter[str] = Counter()
        self._dropped: Counter[tuple[str, str]] = Counter()
        self._listed: list[Dropped] = []

    def read(self, step: str, count: int) -> None:
        """Count a step's input where it enters, so that `steps` can tell when a row goes astray."""
        self._read[step] = self._read.get(step, 0) + count

    def keep(self, step: str, count: int = 1) -> None:
        self._kept[step] += count

    def drop(self, step: str, reason: str, origin: str, text: str | None = None) -> None:
        """Count one item and list it. `text` must be fit to show."""
        self._dropped[step, reason] += 1
        is_example = text and self._dropped[step, reason] <= EXAMPLES_PER_REASON
        example = _encodable(text[:EXAMPLE_CHARACTERS]) if text and is_example else None
        self._listed.append(Dropped(step, str(reason), _encodable(origin), example))

    def drop_unlisted(self, step: str, reason: str, count: int) -> None:
        """Count items that are too many or too plain to list, or that must not be named."""
        if count:
            self._dropped[step, reason] += count

    def listed(self) -> Iterator[Dropped]:
        return iter(self._listed)

    def steps(self) -> dict[str, Step]:
        steps = {}
        by_count = sorted(self._dropped.items(), key=lambda item: (-item[1], item[0]))
        counted = [*self._read, *self._kept, *(step for step, _ in self._dropped)]
        for name in dict.fromkeys(counted):
            read = self._read.get(name, 0)
            dropped = {str(reason): count for (step, reason), count in by_count if step == name}
            steps[name] = Step(read, self._kept[name], dropped)
            if read != self._kept[name] + sum(dropped.values()):
                raise AssertionError(f"step {name!r} does not balance: {steps[name]}")
        return steps
