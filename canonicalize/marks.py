"""VAR, DF and STR: which stretches of code name a variable, a table or a column."""

import builtins
from collections.abc import Iterable, Iterator
from functools import cached_property

from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import CODE_KINDS, TABLE_KINDS
from codecorpora.canonicalize.lexer import Mention, mentions
lazy from codecorpora.spans import Span

_BUILTINS = frozenset(dir(builtins))


class Marker:
    """Marks by what the scope knows now, so a name has one mark throughout a row."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._names: dict[str, str | None] = {}

    @cached_property
    def _columns(self) -> set[str]:
        return {*value.columns for _, value in self.scope.tables()}

    def of_name(self, name: str) -> str | None:
        if name not in self._names:
            kind = self.scope[name].kind
            if kind in CODE_KINDS or (name in _BUILTINS and name not in self.scope.names):
                self._names[name] = None
            else:
                self._names[name] = "DF" if kind in TABLE_KINDS else "VAR"
        return self._names[name]

    def spans(self, found: Iterable[Mention]) -> Iterator[Span]:
        for start, end, role, text, owner in found:
            if role == "name":
                mark = self.of_name(text)
            elif role == "string":
                is_key = owner and self.of_name(owner) == "DF"
                mark = "STR" if is_key or text in self._columns else None
            else:
                mark = "STR" if text in self.scope[owner].columns else None
            if mark:
                yield {"start": start, "end": end, "kind": mark}

    def sketch(self, code: str) -> str:
        parts: list[str] = []
        position = 0
        for span in self.spans(found for found in mentions(code) if found.role != "attribute"):
            parts += code[position : span["start"]], span["kind"]
            position = span["end"]
        return "".join(parts) + code[position:]
