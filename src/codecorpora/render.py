"""A conala_bodies row as a model's input, in each of the paper's settings."""

from collections.abc import Mapping
from typing import Any

from codecorpora.errors import InputError

# Each setting's name, and the modalities of the body that it keeps.
CONALA_INPUTS: frozendict[str, frozenset[str]] = frozendict(
    {
        "intent": frozenset(),
        "body": frozenset({"text", "inline_code", "code_block"}),
        "body-without-text": frozenset({"inline_code", "code_block"}),
        "body-without-code": frozenset({"text"}),
        "body-without-blocks": frozenset({"text", "inline_code"}),
        "body-without-inline": frozenset({"text", "code_block"}),
    }
)


def render_conala(row: Mapping[str, Any], inputs: str = "body") -> str:
    """The intent, then on a new line the chosen modalities. Without a body, the intent alone."""
    if inputs not in CONALA_INPUTS:
        raise InputError(f"{inputs!r} is not an input setting: {', '.join(CONALA_INPUTS)}.")
    intent: str = row["intent"]
    kinds = CONALA_INPUTS[inputs]
    if not kinds or not row["body"]:
        return intent
    pieces: list[str] = []
    end = 0
    for span in row["spans"]:
        if span["kind"] not in kinds:
            continue
        piece = row["body"][span["start"] : span["end"]]
        # What stood on either side of a removed span must not run together.
        if pieces and span["start"] > end and not pieces[-1].endswith("\n"):
            if span["kind"] != "text":
                pieces.append("\n")
            elif not (pieces[-1][-1].isspace() or piece[0].isspace()):
                pieces.append(" ")
        pieces.append(piece)
        end = span["end"]
    body = "".join(pieces).lstrip("\n").rstrip()
    return f"{intent}\n{body}" if body else intent
