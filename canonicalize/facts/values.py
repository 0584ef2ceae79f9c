"""What is known about a value without running anything."""

from enum import StrEnum, auto

import msgspec

MAX_COLUMNS = 200
MAX_ITEMS = 32


class Kind(StrEnum):
    UNKNOWN = auto()
    IMPORTED = auto()
    CLASS = auto()
    FUNCTION = auto()
    PLOTTING_FUNCTION = auto()
    FRAME = auto()
    SERIES = auto()
    FRAME_OR_SERIES = auto()
    FRAME_GROUPS = auto()
    SERIES_GROUPS = auto()
    DICT = auto()
    KEYED = auto()
    """Indexed by strings, so a frame or a dict."""
    SEQUENCE = auto()
    TEXT = auto()
    SCALAR = auto()
    NONE = auto()
    ITEM = auto()
    """A loop's variable, of which no more is known."""
    FIGURE = auto()
    AXES = auto()
    """One Axes or an array of them."""
    SPECIAL_AXES = auto()
    """3D, polar and map projections, where the same calls draw other pictures."""
    GRID = auto()
    FOREIGN = auto()
    """Its methods may look like plots: a map, a table that is not pandas', a class of its own."""
    INERT = auto()
    """From a library that draws nothing, whatever its methods are called."""


class Value(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    kind: Kind = Kind.UNKNOWN
    name: str = ""
    """An import's full name, or the name of a grid's frame."""
    constant: str | bool | float | None = None
    columns: tuple[str, ...] = ()
    """Columns or keys seen so far."""
    exact: bool = False
    """Whether `columns`, or a sequence's `items`, are all that there are."""
    items: tuple[Value, ...] = ()
    """A dict's values, a sequence's elements or, when not exact, one that stands for all."""
    nested_index: bool = False
    group_keys: tuple[str, ...] = ()
    """The columns by which its rows were grouped."""

    def with_columns(self, columns: tuple[str, ...], *, exact: bool = False) -> Value:
        unique = tuple(dict.fromkeys(columns))
        return Value(
            self.kind,
            columns=unique[-MAX_COLUMNS:],
            exact=exact and len(unique) <= MAX_COLUMNS,
            nested_index=self.nested_index,
            group_keys=self.group_keys,
        )

    def labels(self) -> tuple[str, ...]:
        """The strings that this is, or that it lists."""
        values = self.items if self.kind is Kind.SEQUENCE and self.exact else (self,)
        return tuple(value.constant for value in values if isinstance(value.constant, str))

    def is_label_list(self) -> bool:
        return self.kind is Kind.SEQUENCE and 0 < len(self.labels()) == len(self.items)

    def loosened(self) -> Value:
        """What still holds after a change that is not followed in detail."""
        if self.kind is Kind.SEQUENCE:
            return sequence_of(common(self.items))
        if self.constant is not None or self.exact:
            return self.with_columns(self.columns)
        return UNKNOWN if self.kind is Kind.NONE else self


UNKNOWN = Value()
FRAME = Value(Kind.FRAME)
SERIES = Value(Kind.SERIES)
FRAME_OR_SERIES = Value(Kind.FRAME_OR_SERIES)
SEQUENCE = Value(Kind.SEQUENCE)
TEXT = Value(Kind.TEXT)
SCALAR = Value(Kind.SCALAR)
FIGURE = Value(Kind.FIGURE)
AXES = Value(Kind.AXES)

PANDAS_KINDS = frozenset({Kind.FRAME, Kind.SERIES, Kind.FRAME_OR_SERIES})
GROUP_KINDS = frozenset({Kind.FRAME_GROUPS, Kind.SERIES_GROUPS})
TABLE_KINDS = frozenset({Kind.FRAME, Kind.DICT, Kind.KEYED})
VECTOR_KINDS = frozenset({Kind.SERIES, Kind.SEQUENCE, Kind.FRAME_OR_SERIES})
VAGUE_KINDS = frozenset({Kind.UNKNOWN, Kind.ITEM, Kind.KEYED})
CODE_KINDS = frozenset({Kind.IMPORTED, Kind.CLASS, Kind.FUNCTION, Kind.PLOTTING_FUNCTION})


def sequence_of(element: Value) -> Value:
    return SEQUENCE if element == UNKNOWN else Value(Kind.SEQUENCE, items=(element,))


def tuple_of(*items: Value) -> Value:
    if len(items) > MAX_ITEMS:
        return sequence_of(common(items))
    # Nested constants are of no use, and `a = [a, a]` would otherwise double without end.
    shallow = (item.loosened() if item.kind is Kind.SEQUENCE else item for item in items)
    flat = (SEQUENCE if any(inner.items for inner in item.items) else item for item in shallow)
    return Value(Kind.SEQUENCE, exact=True, items=tuple(flat))


def common(values: tuple[Value, ...]) -> Value:
    """What holds whichever of `values` it is."""
    if not values or any(value.kind is not values[0].kind for value in values):
        return UNKNOWN
    if all(value == values[0] for value in values):
        return values[0]
    if values[0].kind in CODE_KINDS:
        return UNKNOWN
    if values[0].kind is Kind.SEQUENCE:
        if all(value.exact and len(value.items) == len(values[0].items) for value in values):
            return tuple_of(*map(common, zip(*(value.items for value in values), strict=True)))
        return SEQUENCE
    return values[0].with_columns(tuple(*value.columns for value in values))
