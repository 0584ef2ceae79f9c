"""What a statement binds or changes."""

import ast
from collections.abc import Iterator

from codecorpora.canonicalize.facts import frames
from codecorpora.canonicalize.facts.imports import imported
from codecorpora.canonicalize.facts.infer import combined, element, infer
from codecorpora.canonicalize.facts.nodes import Nodes, collect, root_name
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import (
    CODE_KINDS,
    FRAME,
    UNKNOWN,
    Kind,
    Value,
    common,
    sequence_of,
)

_MUTATORS = frames.words(
    """add append clear extend fill fit fit_predict fit_transform insert partial_fit pop popitem put
    remove resize reverse set_params setdefault sort update"""
)
_FRAME_MUTATORS = frames.words("insert pop update")


def changed_names(statement: ast.stmt, nodes: Nodes, scope: Scope) -> Iterator[str]:
    """The names that a simple statement, or a block's heading, binds or may change."""
    match statement:
        case ast.Import() | ast.ImportFrom():
            for alias in statement.names:
                name = alias.asname or alias.name.partition(".")[0]
                if scope[name].kind is not Kind.IMPORTED:
                    yield name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield statement.name
    for target in [*_targets(statement), *(walrus.target for walrus in nodes.walruses)]:
        yield from _target_names(target)
    yield from filter(None, (_mutated(call, scope) for call in nodes.calls))


def bind(statement: ast.stmt, nodes: Nodes, scope: Scope, *, is_certain: bool) -> None:
    """`is_certain` is false in a branch or a loop, where the old value may still stand."""
    for call in nodes.calls:
        if name := _mutated(call, scope):
            scope.bind(name, _after_mutation(name, call, scope))
    for walrus in nodes.walruses:
        _assign(walrus.target, infer(walrus.value, scope), scope, is_certain)
    match statement:
        case ast.Assign(value=source) | ast.AnnAssign(value=ast.expr() as source):
            value = infer(source, scope)
            for target in _targets(statement):
                _assign(target, value, scope, is_certain)
        case ast.AugAssign():
            value = combined(infer(statement.target, scope), infer(statement.value, scope))
            _assign(statement.target, value, scope, is_certain)
        case ast.For() | ast.AsyncFor():
            _assign(statement.target, element(infer(statement.iter, scope)), scope, True)
        case ast.With() | ast.AsyncWith() | ast.Delete():
            for target in _targets(statement):
                _assign(target, UNKNOWN, scope, True)
        case ast.Import():
            for alias in statement.names:
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                scope.bind(alias.asname or module, imported(module))
        case ast.ImportFrom():
            module = "." * statement.level + (statement.module or "")
            for alias in statement.names:
                if alias.name == "*":
                    scope.import_star(imported(module).name)
                else:
                    scope.bind(alias.asname or alias.name, imported(f"{module}.{alias.name}"))


def _targets(statement: ast.stmt) -> list[ast.expr]:
    match statement:
        case ast.Assign() | ast.Delete():
            return statement.targets
        case ast.AugAssign() | ast.AnnAssign() | ast.For() | ast.AsyncFor():
            return [statement.target]
        case ast.With() | ast.AsyncWith():
            return [item.optional_vars for item in statement.items if item.optional_vars]
    return []


def _target_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [*_target_names(part) for part in target.elts]
    return [name] if (name := root_name(target)) else []


def _mutated(call: ast.Call, scope: Scope) -> str | None:
    if not isinstance(call.func, ast.Attribute):
        return None
    method = call.func.attr
    if method == "shuffle" and call.args:
        return root_name(call.args[0])
    in_place = any(word.arg == "inplace" for word in call.keywords)
    if not (in_place or method in _MUTATORS) or not (name := root_name(call.func.value)):
        return None
    kind = scope[name].kind
    if kind in CODE_KINDS or kind in (Kind.AXES, Kind.FIGURE, Kind.GRID):
        return None
    return name if in_place or kind is not Kind.FRAME or method in _FRAME_MUTATORS else None


def _after_mutation(name: str, call: ast.Call, scope: Scope) -> Value:
    value = scope[name]
    match call:
        case ast.Call(func=ast.Attribute(value=ast.Name(), attr="append"), args=[added]) if (
            value.kind is Kind.SEQUENCE and (value.exact or value.items)
        ):
            return sequence_of(common((*value.items, Value(infer(added, scope).kind))))
        case ast.Call(func=ast.Attribute(value=ast.Name())) if value.kind is Kind.FRAME:
            # With `inplace`, the frame becomes what the call would otherwise return.
            result = infer(call, scope)
            return result.loosened() if result.kind is Kind.FRAME else value.loosened()
    return value.loosened()


def _assign(target: ast.expr, value: Value, scope: Scope, is_certain: bool) -> None:
    match target:
        case ast.Name():
            old = scope.names.get(target.id)
            if not is_certain and old and old != value:
                value = value.loosened()
            scope.bind(target.id, value)
        case ast.Tuple() | ast.List():
            fits = (
                value.exact and value.kind is Kind.SEQUENCE and len(value.items) == len(target.elts)
            )
            rest = element(value) if value.kind not in (Kind.UNKNOWN, Kind.FRAME) else UNKNOWN
            for place, part in enumerate(target.elts):
                _assign(part, value.items[place] if fits else rest, scope, is_certain)
        case ast.Attribute(value=ast.Name(id=name), attr="columns"):
            scope.bind(name, FRAME.with_columns(value.labels(), exact=value.is_label_list()))
        case ast.Starred():
            for name in collect([target]).names:
                scope.bind(name, sequence_of(value))
        case _:
            if (root := root_name(target)) and root in scope.names:
                scope.bind(root, _after_store(scope[root], target, value))


def _after_store(owner: Value, target: ast.expr, value: Value) -> Value:
    """`owner[key] = value`: a list no longer holds what it did, and a frame may gain a column."""
    if owner.kind is Kind.SEQUENCE:
        return sequence_of(common((*owner.items, value)).loosened())
    match target:
        case ast.Attribute(attr="index") if owner.kind is Kind.FRAME:
            return owner
    return owner.loosened()
