"""What speaks for each piece of a sketch: a function that is named, and the plots just above.

Every function shares the weights of these hints, so a rare one is learnt as fast as a common one.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from codecorpora.baselines.pointer.context import Context, Section, Token
from codecorpora.baselines.pointer.sketches import END, Name, program_pieces
from codecorpora.canonicalize import Plot, canonicalize_in_row
from codecorpora.corpus import Row

HINTS = 8
ECHOES = 2

_FUNCTION = re.compile(r"\w+\.(\w+)\(")


def mentions(
    context: Context, last_plot: Sequence[Token], pieces: Sequence[str]
) -> NDArray[np.uint8]:
    """[piece, 1], in packed bits: where the function that a piece calls is named."""
    local = [*tokens for section, tokens in context.statements if section > Section.DISTANT]
    texts = [
        _spaced(text)
        for text in (context.description, context.last_line, context.comments, last_plot, local)
    ]
    found = np.zeros((len(pieces), HINTS), np.bool_)
    for number, function in _functions(tuple(pieces)):
        stem = function.removesuffix("plot") or function
        found[number] = [
            *(f" {stem}" in text for text in texts),
            *(f" {stem} " in text or f" {function} " in text for text in texts[:3]),
        ]
    return np.packbits(found, axis=-1)


def echoes(row: Row) -> list[list[str | Name]]:
    """The programs of the nearest cells, the nearest first. A plot often repeats the last one."""
    without_prefix = row | {"prefix": {"source": ""}}
    found: list[list[str | Name]] = []
    for cell in row["local_context"][: -ECHOES - 1 : -1]:
        plot = canonicalize_in_row(cell["source"], without_prefix)
        if isinstance(plot, Plot) and (pieces := program_pieces(plot.program, plot.sketch)):
            found.append([*pieces, END])
    return found


@lru_cache(maxsize=4)
def _functions(pieces: tuple[str, ...]) -> list[tuple[int, str]]:
    matches = map(_FUNCTION.match, pieces)
    return [(number, match[1]) for number, match in enumerate(matches) if match]


def _spaced(tokens: Iterable[Token]) -> str:
    return f" {' '.join(token for token in tokens if isinstance(token, str))} "
