"""JuICe's own files: the data set's records, and both shapes of its notebook archive."""

import re
from enum import StrEnum, auto
from pathlib import Path

import msgspec

from codecorpora.builders.plots.notebooks import (
    Metadata,
    Notebook,
    Unreadable,
    decode,
    read_notebook,
    well_formed,
)
from codecorpora.canonicalize.examples import Cell
from codecorpora.files import open_bytes

_SNIFFED_LINES = 5
_SNIFFED_LINE_BYTES = 64 << 20


class Part(StrEnum):
    """Which of JuICe's parts a file is."""

    NONE = auto()
    TRAIN = auto()
    DEV = auto()
    TEST = auto()
    GOLD = auto()
    """The archive's graded and exercise notebooks, from which dev and test were drawn."""


class _ContextCell(msgspec.Struct):
    distance_target: int
    cell_type: str = "code"
    code: str | None = None
    nl_original: str | None = None
    nl: list[str] | None = None

    def text(self) -> str:
        return self.code or self.nl_original or " ".join(self.nl or ())


class _Line(msgspec.Struct):
    metadata: Metadata | None = None
    code: str | None = None
    context: list[_ContextCell] | None = None
    repo: str | None = None
    path: str | None = None
    contents: str | None = None


class Entry(msgspec.Struct):
    notebook: Notebook
    repository: str
    path: str
    is_record: bool
    """A record's last cell is its one target; the others are only context."""


def read_entry(line: bytes) -> Entry | Unreadable:
    found = decode(line, _Line)
    if isinstance(found, Unreadable):
        return found
    metadata = found.metadata or Metadata()
    repository, path = found.repo or metadata.repo, found.path or metadata.path
    if not (repository and path):
        return Unreadable.NOT_A_NOTEBOOK
    is_record = found.code is not None and found.context is not None
    if is_record:
        notebook: Notebook | Unreadable = Notebook(_record_cells(found, metadata), metadata)
    else:
        notebook = read_notebook(
            found.contents.encode(errors="replace") if found.contents else line
        )
    if isinstance(notebook, Unreadable):
        return notebook
    # Exercise records give the path in the authors' own store, under a numbered folder.
    path = re.sub(r"^/?(?:repo_\d+/)?", "", well_formed(str(path)))
    return Entry(notebook, well_formed(str(repository)), path, is_record)


def _record_cells(record: _Line, metadata: Metadata) -> list[Cell]:
    context = sorted(record.context or (), key=lambda cell: -cell.distance_target)
    index = metadata.cell_index
    if not isinstance(index, int):
        index = context[0].distance_target if context else 0
    cells = [(index - cell.distance_target, cell.cell_type, cell.text()) for cell in context]
    cells.append((index, "code", record.code or ""))
    return [Cell(place, kind, well_formed(text)) for place, kind, text in cells]


def part_of(path: Path) -> Part | None:
    """None for JSON Lines that are not JuICe's, judged by the first few."""
    with open_bytes(path) as file:
        first_lines = [file.readline(_SNIFFED_LINE_BYTES) for _ in range(_SNIFFED_LINES)]
    for line in (decode(data, _Line) for data in first_lines):
        if isinstance(line, _Line) and (line.contents or (line.metadata and line.metadata.repo)):
            return _part(line, path)
    return None


def _part(line: _Line, path: Path) -> Part:
    if line.context is None:
        folders = {"train": Part.TRAIN, "nbgrader": Part.GOLD, "exercise": Part.GOLD}
        return folders.get(path.absolute().parent.name, Part.NONE)
    name = re.match(r"dev|test", path.name.lower())
    return Part(name[0]) if name else Part.TRAIN


def is_course_work(path: str) -> bool:
    """PlotCoder's test for the notebooks that it takes out of train as its hard splits."""
    return "solution" in path.lower() or "assignment" in path.lower()
