"""One walk of a statement's expressions, sorted into what the other modules look at."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

_NO_EXPRESSIONS = frozenset({"ctx", "op", "ops", "id", "attr", "arg", "type_comment"})
_CHILD_FIELDS: dict[type, tuple[str, ...]] = {}


@dataclass(slots=True)
class Nodes:
    names: list[str] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)
    accesses: list[ast.Attribute | ast.Subscript] = field(default_factory=list)
    local_names: set[str] = field(default_factory=set)
    """Bound by a comprehension, a lambda or `:=`."""
    walruses: list[ast.NamedExpr] = field(default_factory=list)
    depth: int = 0


def collect(roots: Iterable[ast.AST]) -> Nodes:
    """Level by level, so that no nesting is too deep for it."""
    found = Nodes()
    level: list[object] = list(roots)
    while level:
        found.depth += 1
        below: list[object] = []
        for node in level:
            if type(node) is ast.Name:
                found.names.append(node.id)
            elif type(node) is ast.Attribute:
                found.accesses.append(node)
                below.append(node.value)
            elif type(node) is ast.Call:
                found.calls.append(node)
                below += (node.func, *node.args, *(word.value for word in node.keywords))
            elif type(node) is ast.Subscript:
                found.accesses.append(node)
                below += (node.value, node.slice)
            elif type(node) is not ast.Constant and isinstance(node, ast.AST):
                _descend(node, found, below)
        level = below
    return found


def _descend(node: ast.AST, found: Nodes, below: list[object]) -> None:
    if isinstance(node, ast.comprehension | ast.NamedExpr):
        found.local_names.update(collect([node.target]).names)
        if isinstance(node, ast.NamedExpr):
            found.walruses.append(node)
    elif isinstance(node, ast.arg):
        found.local_names.add(node.arg)
    fields = _CHILD_FIELDS.get(type(node))
    if fields is None:
        fields = tuple(name for name in node._fields if name not in _NO_EXPRESSIONS)
        _CHILD_FIELDS[type(node)] = fields
    for name in fields:
        child = getattr(node, name)
        if type(child) is list:
            below += child
        else:
            below.append(child)


def root_name(node: ast.expr) -> str | None:
    """`df` in `df.loc[0].age`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
