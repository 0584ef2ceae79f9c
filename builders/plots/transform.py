"""One shard of notebooks into three tables: the notebooks, their plotting cells, and rows."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import xxhash

from codecorpora.builders.plots.juice import Part, read_entry
from codecorpora.builders.plots.notebooks import (
    MAX_NOTEBOOK_BYTES,
    Notebook,
    Unreadable,
    read_notebook,
)
from codecorpora.builders.plots.redaction import redact_code, redact_text
from codecorpora.builders.plots.sources import Item, JuiceLine, NotebookFile, name_of
from codecorpora.canonicalize.examples import Cell, Example, read_plots
from codecorpora.canonicalize.outcomes import Drop
from codecorpora.errors import InputError
from codecorpora.files import open_bytes
from codecorpora.ledger import EXAMPLE_CHARACTERS
from codecorpora.runner import Tables
from codecorpora.schemas import PLOTS_SCHEMA

NOTEBOOKS_SCHEMA = pa.schema(
    {
        "origin": pa.string(),
        "repository": pa.string(),
        "path": pa.string(),
        "license": pa.string(),
        "part": pa.string(),
        "sha256": pa.binary(),
        "bytes": pa.int64(),
        "unreadable": pa.string(),
        "is_python": pa.bool_(),
        "is_record": pa.bool_(),
        "content": pa.uint64(),
        "code_cells": pa.list_(pa.uint64()),
    }
)
# One entry for each cell that plots or tries to. Those without a reason are the rows, in order.
CELLS_SCHEMA = pa.schema(
    {
        "notebook": pa.int32(),
        "position": pa.int32(),
        "reason": pa.string(),
        "text": pa.string(),
        "copy_key": pa.binary(),
        "is_template": pa.bool_(),
        "uses_pyplot": pa.bool_(),
    }
)
_PYPLOT = re.compile(r"^[^#\n]*\bplt\.", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Opened:
    notebook: Notebook | str
    repository: str = ""
    path: str = ""
    license: str | None = None
    url: str | None = None
    part: Part = Part.NONE
    sha256: bytes = b""
    is_record: bool = False


def transform(items: Sequence[Item], *, local_cells: int) -> Tables:
    notebooks = []
    cells: list[dict[str, Any]] = []
    rows: list[dict[str, Any]] = []
    for number, item in enumerate(items):
        opened = _open_line(item) if isinstance(item, JuiceLine) else _open_file(item)
        origin = _origin(opened)
        entry = origin | {
            "origin": redact_text(name_of(item)),
            "part": opened.part.value,
            "sha256": opened.sha256,
            "bytes": item.size,
            "is_record": opened.is_record,
        }
        notebook = opened.notebook
        if isinstance(notebook, str):
            notebooks.append(entry | {"unreadable": str(notebook)})
            continue
        try:
            outcomes = list(_outcomes(notebook, opened.is_record, local_cells))
            entries = [_entries(opened, cell, outcome) for cell, outcome in outcomes]
        except ImportError, MemoryError, OSError:
            raise
        except Exception:
            # A fault of ours must not cost hours of a large build. The ledger names the notebook.
            notebooks.append(entry | {"unreadable": "canonicalizer_fault"})
            continue
        entry["is_python"] = notebook.is_python()
        notebooks.append(entry | _fingerprints(notebook, opened.is_record) if outcomes else entry)
        cells += (summary | {"notebook": number} for summary, _ in entries)
        rows += (row | origin for _, row in entries if row)
    return {
        "notebooks": pa.Table.from_pylist(notebooks, NOTEBOOKS_SCHEMA),
        "cells": pa.Table.from_pylist(cells, CELLS_SCHEMA),
        "rows": pa.Table.from_pylist(rows, PLOTS_SCHEMA),
    }


def _origin(opened: _Opened) -> dict[str, Any]:
    path = redact_text(opened.path)
    return {
        "repository": redact_text(opened.repository),
        "path": path,
        "license": opened.license,
        "url": opened.url if path == opened.path else None,
    }


def _entries(
    opened: _Opened, cell: Cell, outcome: Example | Drop
) -> tuple[dict[str, Any], dict[str, Any] | None]:
    """A cell's summary, and its row unless it is dropped."""
    summary = {"position": cell.position, "text": cell.source[:EXAMPLE_CHARACTERS]}
    if isinstance(outcome, Drop):
        return summary | {"reason": outcome.value}, None
    row = _row(opened, cell, outcome)
    return summary | _for_selection(row, outcome), row


def _for_selection(row: dict[str, Any], example: Example) -> dict[str, Any]:
    texts = (" ".join(row[name].split()) for name in ("description", "comments", "program"))
    return {
        "copy_key": _digest(*texts),
        "is_template": example.is_template,
        "uses_pyplot": bool(_PYPLOT.search(row["source"])),
    }


def _open_file(item: NotebookFile) -> _Opened:
    notebook: Notebook | str
    data = b""
    if item.passed_over:
        notebook = item.passed_over
    elif item.size > MAX_NOTEBOOK_BYTES:
        notebook = Unreadable.FILE_TOO_LARGE
    else:
        try:
            with open_bytes(Path(os.fsdecode(item.location))) as file:
                is_plain = item.location.lower().endswith(b".ipynb")
                data = file.read() if is_plain else file.read(MAX_NOTEBOOK_BYTES + 1)
        except OSError, InputError:
            notebook = Unreadable.CANNOT_OPEN
        else:
            notebook = read_notebook(data)
    url = item.url if item.url and item.blob == _blob_id(data) else None
    # Of the cells alone, as outputs are nine tenths of a file and decide nothing.
    read = data if isinstance(notebook, str) else msgspec.json.encode(notebook.cells)
    sha256 = hashlib.sha256(read).digest()
    return _Opened(notebook, item.repository, item.path, item.license, url, sha256=sha256)


def _blob_id(data: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def _open_line(item: JuiceLine) -> _Opened:
    entry = read_entry(item.data)
    if isinstance(entry, Unreadable):
        return _Opened(entry)
    return _Opened(
        entry.notebook, entry.repository, entry.path, part=item.part, is_record=entry.is_record
    )


def _outcomes(
    notebook: Notebook, is_record: bool, local_cells: int
) -> Iterator[tuple[Cell, Example | Drop]]:
    if not notebook.is_python():
        return
    for cell, outcome in read_plots(notebook.cells, local_cells, redact_code, only_last=is_record):
        if isinstance(outcome, Example) and not outcome.is_described:
            yield cell, Drop.NO_DESCRIPTION
        elif outcome is not Drop.NO_PLOT:
            yield cell, outcome


def _digest(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).digest()


def _fingerprints(notebook: Notebook, is_record: bool) -> dict[str, Any]:
    bare = [(cell.kind, "".join(cell.source.split())) for cell in notebook.cells]
    code = [text for kind, text in bare if kind == "code" and text]
    return {
        "content": _hash("\0".join([text for _, text in bare if text])),
        "code_cells": list(map(_hash, code[-1:] if is_record else code)),
    }


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())


def _row(opened: _Opened, cell: Cell, example: Example) -> dict[str, Any]:
    plot = example.plot
    # Records of one notebook may have no cell index to tell them apart.
    identity = (
        opened.repository,
        opened.path,
        str(cell.position),
        cell.source if opened.is_record else "",
    )
    return {
        **example.inputs,
        "id": _digest(*identity).hex(),
        "description": redact_text(example.inputs["description"]),
        "program": plot.program,
        "sketch": plot.sketch,
        "plot_type": plot.plot_type,
        "data": plot.data,
        "source": cell.source,
        "cell_index": cell.position,
    }
