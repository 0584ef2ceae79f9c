"""The plots of one notebook or script, without building a corpus."""

import re
from pathlib import Path
from typing import Any

from codecorpora.builders.plots.notebooks import MAX_NOTEBOOK_BYTES, Unreadable, read_notebook
from codecorpora.canonicalize.examples import Cell, read_plots
from codecorpora.canonicalize.outcomes import EXPLANATIONS, Drop
from codecorpora.errors import InputError
from codecorpora.files import content_suffix, open_bytes

# An editor's or nbconvert's cell mark, or the end of a figure.
_SCRIPT_CUT = re.compile(r"^(?=# ?%%|# In\[)|(?<=^plt\.show\(\)\n)", re.MULTILINE)


def _cells(path: Path) -> list[Cell]:
    with open_bytes(path) as file:
        data = file.read(MAX_NOTEBOOK_BYTES + 1)
        if content_suffix(path) != ".ipynb" and not data.lstrip().startswith(b"{"):
            parts = _SCRIPT_CUT.split(data.decode("utf-8-sig").replace("\r\n", "\n"))
            return [Cell(place, "code", part) for place, part in enumerate(filter(None, parts))]
    notebook = read_notebook(data)
    if isinstance(notebook, Unreadable):
        raise InputError(f"{path} cannot be read as a notebook: {notebook.replace('_', ' ')}.")
    if not notebook.is_python():
        raise InputError(f"{path} is not a Python notebook.")
    return notebook.cells


def preview(path: Path) -> list[dict[str, Any]]:
    """For each cell that plots or tries to: its program and marks, or why it has none."""
    found: list[dict[str, Any]] = []
    for cell, outcome in read_plots(_cells(path)):
        entry = {"cell_index": cell.position, "source": cell.source.strip("\n")}
        if not isinstance(outcome, Drop):
            plot = outcome.plot
            target = {"program": plot.program, "sketch": plot.sketch, "data": plot.data}
            config = "templates" if outcome.is_template else "all"
            kept = {"config": config} if outcome.is_described else _dropped(Drop.NO_DESCRIPTION)
            found.append(entry | target | {"plot_type": plot.plot_type} | kept)
        elif outcome is not Drop.NO_PLOT:
            found.append(entry | _dropped(outcome))
    return found


def _dropped(reason: Drop) -> dict[str, str]:
    return {"dropped": reason.value, "why": EXPLANATIONS[reason]}
