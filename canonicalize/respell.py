"""The canonical text of plotted data: LibCST rewrites its columns, `ast` its quotes and spacing."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import libcst as cst

from codecorpora.canonicalize.cells import parse
from codecorpora.canonicalize.facts.frames import is_column
from codecorpora.canonicalize.facts.infer import infer
from codecorpora.canonicalize.facts.nodes import collect
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import Kind, Value
from codecorpora.canonicalize.outcomes import Drop, Undrawable

_MODULE = cst.Module(body=())
_LISTING_METHODS = frozenset({"as_matrix", "to_list", "to_numpy", "tolist"})
_LISTING_FUNCTIONS = frozenset({"numpy.array", "numpy.asarray"})
_GROUP_ATTRIBUTES = frozenset({"groups", "indices", "keys", "ngroups", "nth", "obj"})
_WITH_COLUMNS = (Kind.FRAME, Kind.FRAME_OR_SERIES, Kind.KEYED)


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str
    names: frozenset[str]


@lru_cache(maxsize=8192)
def node_of(code: str) -> cst.BaseExpression:
    if code.isidentifier():
        return cst.Name(code)
    try:
        # Inside a call's brackets, an expression may run over several lines.
        return cst.parse_expression(f"({code})" if "\n" in code else code)
    except (cst.ParserSyntaxError, cst.CSTValidationError) as error:
        raise Undrawable(Drop.SYNTAX_ERROR) from error


@lru_cache(maxsize=8192)
def code_of(node: cst.CSTNode) -> str:
    return node.value if isinstance(node, cst.Name) else _MODULE.code_for_node(node)


@lru_cache(maxsize=8192)
def tree_of(code: str) -> ast.expr:
    return cast("ast.Expr", parse(f"({code})").body[0]).value


def spell(code: str, scope: Scope) -> Spelling:
    """Every way of naming a frame's whole column becomes `df['age']`."""
    if code.isidentifier() and code.isascii():
        return Spelling(code, frozenset({code}))
    if "." in code or code.startswith(("list", "array", "asarray")):
        node = node_of(code)
        respelled = _respelled(whole_column(node, scope) or node, scope)
        code = code if respelled is node else _MODULE.code_for_node(respelled)
    return _normalised(code)


@lru_cache(maxsize=8192)
def _normalised(code: str) -> Spelling:
    tree = tree_of(code)
    if "u'" in code or 'u"' in code:
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                node.kind = None
    nodes = collect([tree])
    return Spelling(ast.unparse(tree), frozenset(nodes.names) - nodes.local_names)


def _value(node: cst.BaseExpression, scope: Scope) -> Value:
    return infer(tree_of(code_of(node)), scope)


def whole_column(node: cst.BaseExpression, scope: Scope) -> cst.Subscript | None:
    """`df['age']`, if `node` is that column or just its values."""
    match node:
        case cst.Attribute(value=inner, attr=cst.Name(value="values" | "array")):
            return whole_column(inner, scope)
        case cst.Call(func=cst.Attribute(value=inner, attr=cst.Name(value=name)), args=[]):
            return whole_column(inner, scope) if name in _LISTING_METHODS else None
        case cst.Call(func=function, args=[cst.Arg(value=inner, keyword=None, star="")]) if (
            code_of(function) == "list" or _value(function, scope).name in _LISTING_FUNCTIONS
        ):
            return whole_column(inner, scope)
    match as_column(node, scope):
        case (
            cst.Subscript(
                value=owner, slice=[cst.SubscriptElement(slice=cst.Index(value=key))]
            ) as column
        ) if _value(owner, scope).kind in _WITH_COLUMNS:
            return column if _value(key, scope).kind in (Kind.TEXT, Kind.ITEM) else None
    return None


def as_column(node: cst.BaseExpression, scope: Scope) -> cst.BaseExpression:
    """`df.age`, `df.loc[:, 'age']` and `df.get('age')` as `df['age']`; anything else as it is."""
    key: cst.BaseExpression
    match node:
        case cst.Attribute(value=owner, attr=cst.Name(value=name)) if is_column(name):
            value = _value(owner, scope)
            is_known = value.kind is Kind.KEYED and name in value.columns
            is_grouped = value.kind is Kind.FRAME_GROUPS and name not in _GROUP_ATTRIBUTES
            if value.kind is not Kind.FRAME and not (is_known or is_grouped):
                return node
            key = node_of(repr(name))
        case cst.Subscript(
            value=cst.Attribute(value=owner, attr=cst.Name(value="loc" | "ix" as indexer)),
            slice=[
                cst.SubscriptElement(slice=cst.Slice(lower=None, upper=None, step=None)),
                cst.SubscriptElement(slice=cst.Index(value=key)),
            ],
        ):
            label = _value(key, scope)
            is_label = label.kind is Kind.TEXT or label.is_label_list()
            if not is_label and not (label.kind is Kind.ITEM and indexer == "loc"):
                return node
        case cst.Call(
            func=cst.Attribute(value=owner, attr=cst.Name(value="get")),
            args=[cst.Arg(value=key, keyword=None, star="")],
        ) if _value(owner, scope).kind is Kind.FRAME:
            pass
        case _:
            return node
    return cst.Subscript(owner, [cst.SubscriptElement(cst.Index(key))])


def _respelled(node: cst.BaseExpression, scope: Scope) -> cst.BaseExpression:
    """Columns respelled throughout. The usual shapes are followed directly, as a visit is slow."""
    node = as_column(node, scope)
    match node:
        case cst.Name() | cst.SimpleString():
            return node
        case (
            cst.Attribute()
            | cst.Subscript(slice=[cst.SubscriptElement(slice=cst.Index(cst.SimpleString()))])
        ):
            owner = _respelled(node.value, scope)
            return node if owner is node.value else node.with_changes(value=owner)
        case cst.Call(func=cst.Attribute() as method, args=[]):
            owner = _respelled(method.value, scope)
            is_same = owner is method.value
            return node if is_same else node.with_changes(func=method.with_changes(value=owner))
    if not _may_name_columns(tree_of(code_of(node)), scope):
        return node
    return cast("cst.BaseExpression", node.visit(_ColumnSpeller(scope)))


def _may_name_columns(tree: ast.expr, scope: Scope) -> bool:
    return any(
        isinstance(node, ast.Attribute)
        and (is_column(node.attr) or node.attr in ("loc", "ix", "get"))
        and infer(node.value, scope).kind is not Kind.IMPORTED
        for node in collect([tree]).accesses
    )


class _ColumnSpeller(cst.CSTTransformer):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._methods: set[cst.CSTNode] = set()

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.Call):
            self._methods.add(node.func)
        # In a lambda, the names are its own.
        return not isinstance(node, cst.Name | cst.SimpleString | cst.Lambda)

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        if isinstance(updated_node, cst.BaseExpression) and original_node not in self._methods:
            return as_column(updated_node, self._scope)  # type: ignore[return-value]
        return updated_node
