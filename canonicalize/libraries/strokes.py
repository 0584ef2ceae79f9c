"""Whether matplotlib's line options draw a line, steps or points alone."""

import re

from codecorpora.canonicalize.calls import Call
from codecorpora.canonicalize.drawings import LINE, SCATTER, STEP, Drawing, Form
from codecorpora.canonicalize.facts.values import PANDAS_KINDS, Kind
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term

_FORMAT_PART = re.compile(
    r"(?P<line>--|-\.|-|:) | (?P<color>C\d+|[bgrcmykw]) | (?P<marker>[.,ov^<>1-48spP*hH+xXDd|_])"
    r" | (?P<blank>[ ])",
    re.VERBOSE,
)
_NOTHING = ("", " ", "none", "None")


def format_parts(text: str) -> set[str] | None:
    """Which of `line`, `marker` and `color` a format string sets; None if it is not one."""
    found = list(_FORMAT_PART.finditer(text))
    parts = [str(part.lastgroup) for part in found]
    if sum(len(part[0]) for part in found) == len(text) and len(set(parts)) == len(parts):
        return set(parts)
    return None


def stroke(call: Call, format_string: Term | None) -> Form:
    parts: set[str] = set()
    if format_string:
        if not isinstance(text := format_string.value.constant, str):
            raise Undrawable(Drop.UNKNOWN_OPTION)
        # What is not a format is a colour's name.
        parts = format_parts(text) or set()
    has_line = "line" in parts or not parts & {"marker", "blank"}
    marker = call.get("marker")
    has_marker = "marker" in parts or (
        call.has("marker") and not (marker and marker.value.constant in _NOTHING)
    )
    if has_marker or call.has_hidden_options:
        # A dash pattern is a tuple, and a line.
        style = call.get("linestyle", "ls")
        if style and style.kind is Kind.SEQUENCE:
            has_line = True
        elif (chosen := call.option("linestyle", "ls")) is not None:
            has_line = chosen not in _NOTHING
        width = call.get("linewidth", "lw")
        if not has_line or (width and width.value.constant == 0):
            return SCATTER
    steps = call.get("drawstyle", "ds")
    return STEP if steps and steps.value.constant != "default" else LINE


def trace(form: Form, x: Term | None, y: Term) -> list[Drawing]:
    """Without `x`, the positions are pandas' index or else 0, 1, 2 and so on."""
    drawings = []
    for series in y.columns():
        if form is not LINE and series.kind is Kind.FRAME and not x:
            raise Undrawable(Drop.UNKNOWN_COLUMNS)
        if x:
            drawings.append(form(x.alone(), series))
        elif form is LINE:
            drawings.append(form(series))
        else:
            is_indexed = series.kind in PANDAS_KINDS
            drawings.append(form(series.index() if is_indexed else series.positions(), series))
    return drawings
