"""The folder that a build fills. It loses neither the last corpus nor a file of the user's."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from codecorpora.errors import InputError
from codecorpora.manifest import CARD, DROPPED, MANIFEST, Manifest, file_sha256, read_manifest

LOCK = "codecorpora.lock"
# What a build keeps in `DIR.work/`, and all that it removes from there.
_SHARDS, _STAGE, _SCRATCH, _JOURNAL = "shards", "stage", "scratch", "journal"


@dataclass(frozen=True, slots=True)
class Destination:
    folder: Path
    work: Path

    @property
    def shards(self) -> Path:
        """Finished shards, which outlast a failed build."""
        return self.work / _SHARDS

    @property
    def stage(self) -> Path:
        """The new corpus, until it is whole."""
        return self.work / _STAGE

    @property
    def scratch(self) -> Path:
        """A builder's temporary files."""
        return self.work / _SCRATCH

    def _journalled(self) -> set[str]:
        """Files that an interrupted `install` may have left in the folder."""
        journal = self.work / _JOURNAL
        return set(journal.read_text().splitlines()) if journal.exists() else set()

    def _old_manifest(self) -> Manifest | None:
        return read_manifest(self.folder) if (self.folder / MANIFEST).exists() else None

    def check(self, *, sample: bool) -> None:
        if old := self._old_manifest():
            if sample and not old.sample:
                raise InputError(
                    f"{self.folder} holds a real build, which --sample does not replace. "
                    "Choose another folder with --out."
                )
        elif self.folder.exists():
            ours = {Path(name).parts[0] for name in self._journalled()}
            if any(entry.name not in ours for entry in self.folder.iterdir()):
                raise InputError(
                    f"{self.folder} is not empty and has no {MANIFEST}, so it is not a built "
                    "corpus. Choose an empty or new folder with --out."
                )

    def install(self, manifest: Manifest) -> None:
        """Move the staged corpus in: shards first, then what names them, then clear the old."""
        old = self._old_manifest()
        journalled = self._journalled()
        previous = journalled | set(old.shards if old else ())
        names = [*manifest.shards, DROPPED, CARD, MANIFEST]
        card = self.folder / CARD
        if old and card.exists() and CARD not in journalled:
            digest = file_sha256(card)
            if digest != old.card_sha256:
                shutil.copy(card, self.folder / f"README.edited-{digest[:8]}.md")
        with (self.work / _JOURNAL).open("a") as journal:
            journal.writelines(f"{name}\n{name}.partial\n" for name in sorted({*previous, *names}))
        (self.folder / "data").mkdir(parents=True, exist_ok=True)
        for name in names:
            # The folder may be on another device, where a move is a copy and not atomic.
            with (self.stage / name).move(self.folder / f"{name}.partial").open("rb+") as file:
                os.fsync(file.fileno())
        for name in names:
            (self.folder / f"{name}.partial").replace(self.folder / name)
        for name in previous - set(names):
            (self.folder / name).unlink(missing_ok=True)
        (self.work / _JOURNAL).unlink()
        shutil.rmtree(self.shards, ignore_errors=True)


@contextmanager
def claim(out: Path, *, sample: bool) -> Iterator[Destination]:
    """Hold `out` against other builds."""
    folder = out.resolve()
    work = folder.parent / f"{folder.name}.work"
    destination = Destination(folder, work)
    destination.check(sample=sample)
    mark = work / "CACHEDIR.TAG"
    if work.exists() and {path.name for path in work.iterdir()} - {LOCK} and not mark.exists():
        raise InputError(f"{work} is in the way and was not made by a build. Move it.")
    work.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(work / LOCK, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise InputError(f"Another build is writing {out}. Wait for it to end.") from error
    try:
        mark.write_text("Signature: 8a477f597d28d172789f06886806bc55\n")
        destination.check(sample=sample)
        for temporary in (destination.stage, destination.scratch):
            shutil.rmtree(temporary, ignore_errors=True)
            temporary.mkdir()
        yield destination
    finally:
        for temporary in (destination.stage, destination.scratch):
            shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            destination.shards.rmdir()
        if not destination.shards.exists() and not (work / _JOURNAL).exists():
            mark.unlink(missing_ok=True)
            with suppress(OSError):
                (work / LOCK).unlink()
        lock.release()
        with suppress(OSError):
            work.rmdir()
