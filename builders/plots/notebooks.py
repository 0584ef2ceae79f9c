"""A notebook's bytes as cells, or the reason that they cannot be read."""

import codecs
import json
import re
from enum import StrEnum, auto
from typing import Any

import msgspec
lazy import nbformat
lazy from nbformat.v4.convert import upgrade_cell

from codecorpora.canonicalize.examples import Cell

MAX_NOTEBOOK_BYTES = 512 << 20

_HTML = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Unreadable(StrEnum):
    EMPTY_FILE = auto()
    MERGE_CONFLICT = auto()
    LFS_POINTER = auto()
    HTML_PAGE = auto()
    NOT_UTF8 = auto()
    INVALID_JSON = auto()
    NOT_A_NOTEBOOK = auto()
    FILE_TOO_LARGE = auto()
    CANNOT_OPEN = auto()


class _Cell(msgspec.Struct):
    """Outputs are nine tenths of a notebook; left out here, they are never decoded."""

    cell_type: str | None = None
    source: str | list[str] | None = None
    input: str | list[str] | None = None
    level: int | None = None


class _Worksheet(msgspec.Struct):
    cells: list[_Cell] = []


class Metadata(msgspec.Struct):
    kernelspec: Any = None
    language_info: Any = None
    language: Any = None
    # JuICe's additions.
    repo: Any = None
    path: Any = None
    cell_index: Any = None


class Document(msgspec.Struct):
    nbformat: Any = None
    metadata: Metadata | list[Any] | None = None
    cells: list[_Cell] | None = None
    worksheets: list[_Worksheet] | None = None


class Notebook(msgspec.Struct):
    cells: list[Cell]
    metadata: Metadata

    def is_python(self) -> bool:
        """A notebook that names no language is taken for Python."""
        metadata = self.metadata
        for section, key in ((metadata.language_info, "name"), (metadata.kernelspec, "language")):
            if isinstance(section, dict) and (name := section.get(key)) not in (
                None,
                "",
                "plaintext",
            ):
                return "python" in str(name).lower()
        return "python" in str(metadata.language or "python").lower()


def well_formed(text: str) -> str:
    """Without lone surrogates, which Parquet cannot hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def decode[T](data: bytes, kind: type[T]) -> T | Unreadable:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        try:
            return msgspec.json.decode(data, type=kind)
        except msgspec.DecodeError:
            # Jupyter writes NaN and lone surrogates, which only `json` takes.
            return msgspec.convert(json.loads(data.decode()), kind)
    except msgspec.ValidationError:
        return Unreadable.NOT_A_NOTEBOOK
    except UnicodeDecodeError:
        return Unreadable.NOT_UTF8
    except ValueError, RecursionError:
        return _diagnose(data)


def _diagnose(data: bytes) -> Unreadable:
    if not data.strip():
        return Unreadable.EMPTY_FILE
    if data.startswith(b"version https://git-lfs"):
        return Unreadable.LFS_POINTER
    if _HTML.match(data):
        return Unreadable.HTML_PAGE
    has_conflict = data.startswith(b"<<<<<<<") or b"\n<<<<<<<" in data
    return Unreadable.MERGE_CONFLICT if has_conflict else Unreadable.INVALID_JSON


def read_notebook(data: bytes) -> Notebook | Unreadable:
    if len(data) > MAX_NOTEBOOK_BYTES:
        return Unreadable.FILE_TOO_LARGE
    document = decode(data, Document)
    if isinstance(document, Unreadable):
        return document
    if document.cells is not None:
        cells = [
            (cell.cell_type, "".join(cell.source or cell.input or "")) for cell in document.cells
        ]
    elif document.worksheets is not None:
        cells = _upgraded(document.worksheets, 2 if document.nbformat == 2 else 3)
    else:
        return Unreadable.NOT_A_NOTEBOOK
    return Notebook(
        [
            Cell(place, kind or "", well_formed(source))
            for place, (kind, source) in enumerate(cells)
        ],
        document.metadata if isinstance(document.metadata, Metadata) else Metadata(),
    )


def _upgraded(worksheets: list[_Worksheet], version: int) -> list[tuple[str | None, str]]:
    """nbformat knows how old formats join their lines and what became of their kinds of cell."""
    cells = [
        {
            "cell_type": cell.cell_type,
            "input": cell.input or cell.source or "",
            "source": cell.source or "",
            "level": min(cell.level or 1, 6),
            "outputs": [],
        }
        for sheet in worksheets
        for cell in sheet.cells
    ]
    old = nbformat.versions[version].to_notebook_json(
        {"metadata": {}, "worksheets": [{"cells": cells}]}
    )
    new = map(upgrade_cell, old.worksheets[0].cells)
    return [(cell.cell_type, cell.source) for cell in new]
