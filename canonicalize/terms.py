"""An expression of a plot call: its LibCST node, what is known of it, and its canonical text."""

import ast
from dataclasses import dataclass
from functools import cached_property, lru_cache

import libcst as cst

from codecorpora.canonicalize.facts.frames import is_column
from codecorpora.canonicalize.facts.infer import infer
from codecorpora.canonicalize.facts.nodes import collect
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import Kind, Value

_code_of = cst.Module(body=()).code_for_node
_ATOMS = (cst.Name, cst.Attribute, cst.Subscript, cst.Call, cst.Dict, cst.List)
_LISTING_METHODS = frozenset({"as_matrix", "to_list", "to_numpy", "tolist"})
_LISTING_FUNCTIONS = frozenset({"numpy.array", "numpy.asarray"})


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str
    names: frozenset[str]


@lru_cache(maxsize=8192)
def _tree(code: str) -> ast.expr:
    return ast.parse(f"({code}\n)", mode="eval").body


@lru_cache(maxsize=8192)
def _spelling(code: str) -> Spelling:
    tree = _tree(code)
    if "u'" in code or 'u"' in code:
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                node.kind = None
    nodes = collect([tree])
    return Spelling(ast.unparse(tree), frozenset(nodes.names) - frozenset(nodes.local_names))


def _subscript(owner: cst.BaseExpression, key: cst.BaseExpression) -> cst.Subscript:
    return cst.Subscript(_atom(owner), [cst.SubscriptElement(cst.Index(key))])


def _atom(node: cst.BaseExpression) -> cst.BaseExpression:
    if isinstance(node, _ATOMS) or node.lpar:
        return node
    return node.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


@dataclass(frozen=True)
class Term:
    node: cst.BaseExpression
    scope: Scope

    @cached_property
    def code(self) -> str:
        return self.node.value if isinstance(self.node, cst.Name) else _code_of(self.node)

    @cached_property
    def value(self) -> Value:
        if isinstance(self.node, cst.Name) and self.node.value not in ("True", "False", "None"):
            return self.scope[self.node.value]
        return infer(_tree(self.code), self.scope)

    @property
    def kind(self) -> Kind:
        return self.value.kind

    def beside(self, node: cst.BaseExpression) -> Term:
        return Term(node, self.scope)

    def text(self, string: str) -> Term:
        return self.beside(cst.SimpleString(repr(string)))

    def item(self, key: Term) -> Term:
        """A column of `df[['a', 'b']]` is a column of `df`."""
        return self.beside(_subscript((self._selected_from() or self).node, key.node))

    def positions(self) -> Term:
        length = cst.Call(cst.Name("len"), [cst.Arg(self.node)])
        return self.beside(cst.Call(cst.Name("range"), [cst.Arg(length)]))

    def index(self) -> Term:
        column = self._whole_column()
        owner = self.beside(column.value) if column else self._selected_from() or self
        return self.beside(cst.Attribute(_atom(owner.node), cst.Name("index")))

    def elements(self) -> list[Term] | None:
        """The parts of a list or tuple that is written out."""
        node = self.node
        if isinstance(node, cst.List | cst.Tuple) and all(
            isinstance(part, cst.Element) for part in node.elements
        ):
            return [self.beside(part.value) for part in node.elements]
        return None

    def labels(self) -> list[Term]:
        """One column label, or each of a list of them."""
        if (written := self.elements()) is not None:
            return written
        if self.value.is_label_list():
            return [self.text(label) for label in self.value.labels()]
        return [self]

    def columns(self) -> list[Term]:
        """Each column of `df[['a', 'b']]`; anything else alone."""
        if (frame := self._selected_from()) and (key := self._key()):
            return [frame.item(label) for label in key.labels()]
        return [self]

    def alone(self) -> Term:
        """`df[['a']]` as `df['a']`, where one series is wanted."""
        columns = self.columns()
        return columns[0] if len(columns) == 1 else self

    def spelling(self) -> Spelling:
        """Every way of naming a frame's whole column becomes `df['age']`."""
        if isinstance(self.node, cst.Name):
            return Spelling(self.code, frozenset({self.code}))
        if "." not in self.code and "(" not in self.code:
            return _spelling(self.code)
        node = self._whole_column() or self.node
        return _spelling(_code_of(_respelled(node, self.scope)))

    def _key(self) -> Term | None:
        match self.node:
            case cst.Subscript(slice=[cst.SubscriptElement(slice=cst.Index(value=key))]):
                return self.beside(key)
        return None

    def _selected_from(self) -> Term | None:
        match self.node:
            case cst.Subscript(
                value=owner, slice=[cst.SubscriptElement(slice=cst.Index(value=cst.List()))]
            ) if (key := self._key()) and key.value.is_label_list():
                is_indexer = isinstance(owner, cst.Attribute) and not is_column(owner.attr.value)
                return None if is_indexer else self.beside(owner)
        return None

    def _whole_column(self) -> cst.Subscript | None:
        match self.node:
            case cst.Attribute(value=inner, attr=cst.Name(value="values")):
                return self.beside(inner)._whole_column()
            case cst.Call(func=cst.Attribute(value=inner, attr=cst.Name(value=name)), args=[]) if (
                name in _LISTING_METHODS
            ):
                return self.beside(inner)._whole_column()
            case cst.Call(func=function, args=[cst.Arg(value=inner, keyword=None, star="")]) if (
                self.beside(function)._is_listing_function()
            ):
                return self.beside(inner)._whole_column()
        match _as_column(self.node, self.scope):
            case cst.Subscript(value=owner) as column if _has_columns(self.beside(owner)):
                key = self.beside(column)._key()
                return column if key and key.kind in (Kind.TEXT, Kind.ITEM) else None
        return None

    def _is_listing_function(self) -> bool:
        return self.value.name in _LISTING_FUNCTIONS or (
            self.code == "list" and "list" not in self.scope.names
        )


def _has_columns(term: Term) -> bool:
    return term.kind in (Kind.FRAME, Kind.FRAME_OR_SERIES, Kind.KEYED)


def _as_column(node: cst.BaseExpression, scope: Scope) -> cst.BaseExpression:
    """`df.age`, `df.loc[:, 'age']` and `df.get('age')` as `df['age']`; anything else as it is."""
    match node:
        case cst.Attribute(value=owner, attr=cst.Name(value=name)) if is_column(name):
            value = Term(owner, scope).value
            is_known_key = value.kind is Kind.KEYED and name in value.columns
            if value.kind is Kind.FRAME or is_known_key:
                return _subscript(owner, cst.SimpleString(repr(name)))
        case cst.Subscript(
            value=cst.Attribute(value=owner, attr=cst.Name(value="loc" | "ix" as indexer)),
            slice=[
                cst.SubscriptElement(slice=cst.Slice(lower=None, upper=None, step=None)),
                cst.SubscriptElement(slice=cst.Index(value=key)),
            ],
        ):
            kind = Term(key, scope).kind
            if kind is Kind.TEXT or (kind is Kind.ITEM and indexer == "loc"):
                return _subscript(owner, key)
        case cst.Call(
            func=cst.Attribute(value=owner, attr=cst.Name(value="get")),
            args=[cst.Arg(value=key, keyword=None, star="")],
        ) if Term(owner, scope).kind is Kind.FRAME:
            return _subscript(owner, key)
    return node


def _respelled(node: cst.BaseExpression, scope: Scope) -> cst.BaseExpression:
    """Columns respelled throughout. The usual shapes are followed directly, as a visit is slow."""
    node = _as_column(node, scope)
    match node:
        case cst.Name() | cst.SimpleString() | cst.Integer() | cst.Float():
            return node
        case (
            cst.Attribute()
            | cst.Subscript(slice=[cst.SubscriptElement(slice=cst.Index(value=cst.SimpleString()))])
        ):
            return node.with_changes(value=_respelled(node.value, scope))
        case cst.Call(func=cst.Attribute() as method, args=[]):
            return node.with_changes(
                func=method.with_changes(value=_respelled(method.value, scope))
            )
    if "." not in _code_of(node):
        return node
    return cst.ensure_type(node.visit(_ColumnSpeller(scope)), cst.BaseExpression)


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
            return _as_column(updated_node, self._scope)  # type: ignore[return-value]
        return updated_node

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        pass
