"""A program part way written, and what the decoder is told about it at each step.

An action is a number: a piece of the grammar, or past those, one of the row's names. Training and
search both go through `Draft`, so they cannot disagree about a step's inputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from codecorpora.baselines.pointer.examples import Arrays, Coder, Example
from codecorpora.baselines.pointer.features import RELATIONS
from codecorpora.baselines.pointer.hints import ECHOES
from codecorpora.baselines.pointer.sketches import (
    END,
    Grammar,
    Line,
    Name,
    program_pieces,
    sketch_token,
    spell,
)
from codecorpora.corpus import Row

# To the last name, the one before it and the one above in the last line; then a byte for reuse.
STEP_RELATIONS = 3 * RELATIONS + 8


@dataclass(frozen=True, slots=True)
class Draft:
    grammar: Grammar
    example: Example
    actions: tuple[int, ...] = ()
    begun: Line = ()
    """The sketch of the unfinished line."""
    names: tuple[int, ...] = ()
    line: tuple[int, ...] = ()
    """The names in the unfinished line, and below, those in the line before it."""
    above: tuple[int, ...] = ()

    def then(self, action: int) -> Self:
        piece, actions = self._piece(action), (*self.actions, action)
        if isinstance(piece, Name):
            name = action - len(self.grammar.pieces)
            names, line = (*self.names, name), (*self.line, name)
            begun = (*self.begun, piece.mark)
            return replace(self, actions=actions, begun=begun, names=names, line=line)
        if piece.endswith("\n"):
            return replace(self, actions=actions, begun=(), line=(), above=self.line)
        return replace(self, actions=actions, begun=(*self.begun, piece))

    @property
    def is_finished(self) -> bool:
        return self.actions[-1:] == (self.grammar.numbers[END],)

    @property
    def program(self) -> str:
        return spell(map(self._piece, self.actions))

    def valid(self) -> list[int]:
        return self.grammar.valid(self.begun, self.example.marks, is_first=not self.actions)

    def last(self) -> tuple[int, int]:
        """The last sketch token (END at the start), and the name that it stood for, from 1."""
        piece = self._piece(self.actions[-1]) if self.actions else END
        if isinstance(piece, Name):
            return self.grammar.numbers[piece.mark], self.names[-1] + 1
        return self.grammar.numbers[piece], 0

    def anchors(self) -> tuple[int, int, int]:
        """The earlier names to which the next is related. -1 is none."""
        before_last, last = (-1, -1, *self.names)[-2:]
        place = len(self.line)
        return last, before_last, self.above[place] if place < len(self.above) else -1

    def echoed(self) -> list[int]:
        """From 1, the piece that comes next in each plot above whose sketch this has so far."""
        numbers = self.grammar.numbers
        sketch = tuple(numbers[sketch_token(self._piece(action))] for action in self.actions)
        found = [
            echo.sketch[len(sketch)] + 1 if echo.sketch[:-1][: len(sketch)] == sketch else 0
            for echo in self.example.echoes
        ]
        return found + [0] * (ECHOES - len(found))

    def reusable(self) -> list[Sequence[int]]:
        """Eight groups of names at most, which have been drawn in this program or above it."""
        groups: list[Sequence[int]] = [self.names, self.line, self.above]
        for echo in self.example.echoes:
            groups += echo.names, echo.names[len(self.names) :][:1]
        return groups

    def _piece(self, action: int) -> str | Name:
        pieces = self.grammar.pieces
        return pieces[action] if action < len(pieces) else self.example.names[action - len(pieces)]


def step_arrays(drafts: Sequence[Draft]) -> Arrays:
    """The decoder's inputs for the next step of each draft, all of one row. See `Steps`."""
    grammar, example = drafts[0].grammar, drafts[0].example
    valid = np.zeros((len(drafts), len(grammar.pieces)), np.bool_)
    for step, draft in enumerate(drafts):
        valid[step, draft.valid()] = True
    last = np.array([draft.last() for draft in drafts])
    arrays: Arrays = {"last_piece": last[:, 0], "last_name": last[:, 1], "valid": valid}
    if example.relations is not None:
        # One more place than there are names, for -1.
        bits = [[0] * (len(example.names) + 1) for _ in drafts]
        for own, draft in zip(bits, drafts, strict=True):
            for bit, names in enumerate(draft.reusable()):
                for name in names:
                    own[name] |= 1 << bit
        reuse = np.array(bits, np.uint8)[:, :-1, None]
        arrays["echoed"] = np.array([draft.echoed() for draft in drafts])
        anchors = np.array([draft.anchors() for draft in drafts])
        arrays["relations"] = np.concatenate([*example.relations[anchors.T], reuse], axis=-1)
    return arrays


def lesson(coder: Coder, row: Row) -> Arrays | None:
    """A row's inputs with each step of its program, or None if the model cannot write that."""
    grammar, example = coder.grammar, coder.encode(row)
    # Without code there are no names, and the sketch is all that can be learnt.
    pieces = program_pieces(row["program" if coder.design.code else "sketch"], row["sketch"])
    if pieces is None:
        return None
    actions = {piece: action for action, piece in enumerate([*grammar.pieces, *example.names])}
    drafts = [Draft(grammar, example)]
    for piece in [*pieces, END][: coder.design.max_steps]:
        if piece not in actions or actions[sketch_token(piece)] not in drafts[-1].valid():
            return None
        drafts.append(drafts[-1].then(actions[piece]))
    # From 1, since padding is 0.
    targets: Arrays = {"targets": np.array(drafts[-1].actions) + 1}
    return example.arrays | step_arrays(drafts[:-1]) | targets
