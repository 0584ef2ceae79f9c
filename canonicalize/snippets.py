"""Canonicalize one piece of code, after earlier cells or in a corpus row's context."""

from collections.abc import Iterable, Mapping
from typing import Any

from codecorpora.canonicalize.cells import Code, parse_cell, parse_prefix
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.lexer import without_comments
from codecorpora.canonicalize.outcomes import Drop, Plot
from codecorpora.canonicalize.walk import CellWalk


def canonicalize(cell: str, context: Iterable[str] = ()) -> Plot | Drop:
    """The cell's plot in canonical form, or why it has none. `context` is the cells above it."""
    scope = Scope()
    for earlier in [context] if isinstance(context, str) else context:
        _learn(earlier, scope)
    return _run(parse_cell(cell), scope)


def canonicalize_in_row(code: str, row: Mapping[str, Any]) -> Plot | Drop:
    """`code` is what follows the row's prefix, or the whole cell with that prefix."""
    scope, prefix, cell = Scope.decode(row["names"]), row["prefix"]["source"], parse_cell(code)
    if isinstance(cell, Code) and not _bare(cell.source).startswith(_bare(prefix)):
        _learn(prefix, scope)
    return _run(cell, scope)


def _bare(source: str) -> str:
    return "".join(without_comments(source).split())


def _learn(source: str, scope: Scope) -> None:
    if isinstance(code := parse_prefix(source), Code):
        CellWalk(code, scope, is_target=False).run()


def _run(code: Code | Drop, scope: Scope) -> Plot | Drop:
    return code if isinstance(code, Drop) else CellWalk(code, scope).run()
