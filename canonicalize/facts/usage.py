"""What the use of a name shows: that it is a frame, and which columns it has."""

import ast

from codecorpora.canonicalize.facts import frames
from codecorpora.canonicalize.facts.infer import infer
from codecorpora.canonicalize.facts.nodes import Nodes
from codecorpora.canonicalize.facts.scope import Scope
from codecorpora.canonicalize.facts.values import TABLE_KINDS, VAGUE_KINDS, Kind, Value

_COLUMN_KEYWORDS = frames.words("by col column hue on row subset x y")
_COLUMNS_FIRST = frames.words("boxplot get groupby hist plot set_index sort sort_values")
_PIVOT_KEYWORDS = frames.words("columns index values")
_SAME_COLUMNS = frames.words("copy dropna fillna groupby head query sample sort_values tail")
_LABEL_NODES = (ast.Constant, ast.List)


def learn(nodes: Nodes, scope: Scope) -> None:
    for name in nodes.names:
        scope.touch(name)
    called = {call.func for call in nodes.calls}
    # Innermost first, which is the order in which they are read.
    for node in sorted(nodes.accesses, key=lambda node: (node.end_lineno, node.end_col_offset)):
        if isinstance(node, ast.Subscript):
            _learn_key(node, nodes, scope)
        elif isinstance(node.value, ast.Name) and node.value.id not in nodes.local_names:
            _learn_attribute(node.value.id, node.attr, scope, is_called=node in called)
    for call in nodes.calls:
        if isinstance(call.func, ast.Attribute):
            _learn_arguments(call, call.func, scope)


def _add_columns(name: str, columns: tuple[str, ...], scope: Scope) -> None:
    value = scope[name]
    if not columns:
        return
    if value.kind in (Kind.UNKNOWN, Kind.ITEM):
        value = Value(Kind.KEYED)
    elif value.kind is Kind.FRAME_OR_SERIES:
        value = Value(Kind.FRAME)
    if value.kind in TABLE_KINDS and not all(column in value.columns for column in columns):
        scope.bind(name, value.with_columns(value.columns + columns))


def _table_name(node: ast.expr) -> str | None:
    """`df` in `df`, `df.groupby('a')` or `df[df.a > 1]`: all have its columns."""
    match node:
        case ast.Name():
            return node.id
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _SAME_COLUMNS:
            return _table_name(owner)
        case ast.Subscript(slice=ast.Compare() | ast.BinOp() | ast.UnaryOp() | ast.Slice()):
            is_located = isinstance(node.value, ast.Attribute) and node.value.attr == "loc"
            return _table_name(node.value.value if is_located else node.value)  # type: ignore[attr-defined]
    return None


def _learn_key(node: ast.Subscript, nodes: Nodes, scope: Scope) -> None:
    owner, key = node.value, node.slice
    if isinstance(owner, ast.Attribute) and owner.attr in frames.INDEXERS:
        if not isinstance(key, ast.Tuple) or len(key.elts) != 2:
            return
        owner, key = owner.value, key.elts[1]
    if isinstance(key, (*_LABEL_NODES, ast.Name)):
        name = _table_name(owner)
        if name and name not in nodes.local_names:
            _add_columns(name, infer(key, scope).labels(), scope)


def _learn_attribute(name: str, attribute: str, scope: Scope, *, is_called: bool) -> None:
    value = scope[name]
    if value.kind is Kind.FRAME:
        if frames.is_column(attribute) and not is_called:
            _add_columns(name, (attribute,), scope)
    elif value.kind in VAGUE_KINDS or value.kind is Kind.FRAME_OR_SERIES:
        is_pandas = attribute in frames.PANDAS_EVIDENCE
        if attribute in frames.FRAME_EVIDENCE or (is_pandas and value.kind is Kind.KEYED):
            scope.bind(name, Value(Kind.FRAME, columns=value.columns))
        elif is_pandas:
            scope.bind(name, Value(Kind.FRAME_OR_SERIES))


def _learn_arguments(call: ast.Call, function: ast.Attribute, scope: Scope) -> None:
    """Columns named as strings: `df.groupby('a')`, `sns.boxplot(x='a', data=df)`."""
    owner, method = function.value, function.attr
    if isinstance(owner, ast.Attribute) and owner.attr == "plot":
        owner, method = owner.value, "plot"
    if not (name := _table_name(owner)):
        return
    keywords = _COLUMN_KEYWORDS | _PIVOT_KEYWORDS if "pivot" in method else _COLUMN_KEYWORDS
    value = scope[name]
    if value.kind is Kind.FRAME:
        labels = call.args[: 2 if method == "plot" else 1] if method in _COLUMNS_FIRST else []
    elif value.kind is Kind.IMPORTED and value.name.startswith(("seaborn", "plotly.express")):
        data = [word.value for word in call.keywords if word.arg in ("data", "data_frame")]
        data += [part for part in call.args[:3] if infer(part, scope).kind is Kind.FRAME]
        if not data or not (name := _table_name(data[0])):
            return
        labels = call.args[:3]
    else:
        return
    for node in [*labels, *(word.value for word in call.keywords if word.arg in keywords)]:
        if isinstance(node, _LABEL_NODES):
            _add_columns(name, infer(node, scope).labels(), scope)
