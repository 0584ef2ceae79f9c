"""A row's inputs as a prompt for any model. No target is ever read."""

import hashlib
import heapq
import re
from collections.abc import Mapping, Sequence
from typing import Any

from codecorpora.errors import InputError
from codecorpora.render import render_conala

# Each setting's name, and the columns that it leaves out.
PLOTS_INPUTS: frozendict[str, frozenset[str]] = frozendict(
    {
        "all": frozenset(),
        "no-description": frozenset({"description", "comments"}),
        "no-distant-context": frozenset({"distant_context", "schemas"}),
        "no-code": frozenset({"imports", "distant_context", "schemas", "local_context", "prefix"}),
    }
)
PLOTS_COLUMNS = ("description", "comments", *sorted(PLOTS_INPUTS["no-code"]))
CONALA_COLUMNS = ("intent", "body", "spans")


def conala_prompt(row: Mapping[str, Any], inputs: str = "body") -> str:
    body = render_conala(row, inputs).removeprefix(row["intent"]).removeprefix("\n")
    parts = [f"A question from Stack Overflow:\n{_fenced(body, 'text')}"] if body else []
    task = f"Write a short Python snippet for this task: {row['intent']}"
    return "\n\n".join([*parts, task, "Answer with one block of Python code and nothing else."])


def plots_prompt(row: Mapping[str, Any], inputs: str = "all") -> str:
    """What is nearest to the target comes last, so a prompt can be cut from its start."""
    if inputs not in PLOTS_INPUTS:
        raise InputError(f"{inputs!r} is not an input setting: {', '.join(PLOTS_INPUTS)}.")
    schemas = (f"{frame['name']}: {frame['columns']!r}" for frame in row["schemas"])
    sections = {
        "imports": ("The imports of a Jupyter notebook", "\n".join(row["imports"]), "python"),
        "distant_context": ("Earlier statements", _code(row["distant_context"], "\n"), "python"),
        "schemas": ("Data frames and their known columns", "\n".join(schemas), "text"),
        "local_context": ("The last code cells", _code(row["local_context"], "\n\n"), "python"),
        "description": ("The text above the next cell", row["description"], "markdown"),
        "comments": ("The next cell's comments", row["comments"], "text"),
        "prefix": ("The next cell starts with", row["prefix"]["source"], "python"),
    }
    parts = [
        f"{title}:\n{_fenced(text, language)}"
        for column, (title, text, language) in sections.items()
        if text.strip() and column not in PLOTS_INPUTS[inputs]
    ]
    task = (
        "Write the code that draws the next cell's plot with matplotlib, pandas or seaborn. "
        "Use the variables that exist, and do not define or load any data. "
        "Answer with one block of Python code that holds only the plotting calls."
    )
    return "\n\n".join([*parts, task])


def subset(ids: Sequence[str], limit: int | None) -> set[str]:
    """A fixed sample, by digest: the first rows of a split are all from one repository."""
    digests = ((hashlib.sha256(row_id.encode()).digest(), row_id) for row_id in ids)
    return {row_id for _, row_id in heapq.nsmallest(limit, digests)} if limit else set(ids)


def _code(cells: Sequence[Mapping[str, Any]], separator: str) -> str:
    return separator.join(cell["source"].strip("\n") for cell in cells)


def _fenced(text: str, language: str) -> str:
    """The fence is longer than any run of backticks in the text, which so cannot close it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip().lstrip('\n')}\n{fence}"
