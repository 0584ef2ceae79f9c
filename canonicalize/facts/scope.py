"""The names in force at one point of a notebook."""

import re
from collections.abc import Iterator
from typing import Self

import msgspec

from codecorpora.canonicalize.facts.imports import from_star, imported
from codecorpora.canonicalize.facts.values import (
    AXES,
    FIGURE,
    FRAME,
    TABLE_KINDS,
    UNKNOWN,
    Value,
)

# Every row carries the scope, so it forgets the names unused for longest beyond this many.
MAX_NAMES = 400

_CONVENTIONS = frozendict(
    plt=imported("matplotlib.pyplot"),
    pylab=imported("pylab"),
    sns=imported("seaborn"),
    pd=imported("pandas"),
    np=imported("numpy"),
    px=imported("plotly.express"),
    go=imported("plotly.graph_objects"),
    fig=FIGURE,
)
_AXES_NAME = re.compile(r"ax(?:\d*|s|es)")
_FRAME_NAME = re.compile(r"df(?:\d*|_\w+)|\w+_df")


class Scope(msgspec.Struct, omit_defaults=True):
    names: dict[str, Value] = {}
    """The most recently used last."""
    stars: list[str] = []

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def decode(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)

    def copy(self) -> Scope:
        return Scope(self.names.copy(), self.stars)

    def __getitem__(self, name: str) -> Value:
        value = self.names.get(name)
        if value is None:
            for module in reversed(self.stars):
                if value := from_star(module, name):
                    return value
            value = _CONVENTIONS.get(name, AXES if _AXES_NAME.fullmatch(name) else UNKNOWN)
        if "df" in name and value == UNKNOWN and _FRAME_NAME.fullmatch(name):
            return FRAME
        return value

    def bind(self, name: str, value: Value) -> None:
        self.names.pop(name, None)
        self.names[name] = value
        if len(self.names) > MAX_NAMES:
            del self.names[next(iter(self.names))]

    def touch(self, name: str) -> None:
        if value := self.names.pop(name, None):
            self.names[name] = value

    def import_star(self, module: str) -> None:
        self.stars = [*(star for star in self.stars if star != module), module][-MAX_NAMES:]
        for name in [name for name in self.names if from_star(module, name)]:
            del self.names[name]

    def tables(self) -> Iterator[tuple[str, Value]]:
        return ((name, value) for name, value in self.names.items() if value.kind in TABLE_KINDS)
