"""What a build of conala_bodies reads and keeps."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from codecorpora.errors import InputError

type Missing = Literal["fail", "keep", "drop"]

MISSING_CHOICES = ("fail", "keep", "drop")
PAPER_TOP = 10_000
FETCHED_NAME = "conala_questions.jsonl"


@dataclass(frozen=True, slots=True)
class Dump:
    """A `Posts.xml` that is all of Stack Overflow, so that what it lacks was deleted."""

    path: Path


@dataclass(frozen=True, slots=True, kw_only=True)
class ConalaOptions:
    train: Path | None = None
    test: Path | None = None
    mined: Path | None = None
    questions: tuple[Path | Dump, ...] = ()
    """The first that has a question gives its body."""
    paper_bodies: Path | None = None
    fetched: Path | None = None
    """Where questions from the API are kept. By default, beside the corpus folder."""
    top: tuple[int, ...] = ()
    """Sizes of mined configs to build besides `mined10k`."""
    all_mined: bool = False
    missing: Missing = "fail"

    def __post_init__(self) -> None:
        if (self.train is None) != (self.test is None):
            raise InputError("Give both --train and --test, or neither to download them.")
        if self.train and not self.mined and (self.top or self.all_mined):
            raise InputError("--top and --all-mined need mined pairs: add --mined FILE.")
        if self.missing not in MISSING_CHOICES:
            raise InputError(f"--missing is `fail`, `keep` or `drop`, not {self.missing!r}.")
        if any(size < 1 for size in self.top):
            raise InputError("--top takes a whole number above 0.")
        if self.fetched and not self.calls_api:
            raise InputError(
                "With local questions the API is not called, so --fetched has no use. "
                "Name that file after --questions."
            )

    @property
    def calls_api(self) -> bool:
        return not (self.questions or self.paper_bodies)

    @property
    def mined_configs(self) -> dict[str, int]:
        """Each ranked config's name and size, `mined10k` first."""
        sizes = [PAPER_TOP, *sorted(self.top)]
        return {f"mined{n}" if n % 1000 else f"mined{n // 1000}k": n for n in sizes}
