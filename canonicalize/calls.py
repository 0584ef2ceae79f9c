"""A call's arguments, bound to a library function's parameters."""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from codecorpora.canonicalize.drawings import Drawing, Form
from codecorpora.canonicalize.facts.values import VECTOR_KINDS, Kind, Value
from codecorpora.canonicalize.outcomes import Drop, Undrawable
from codecorpora.canonicalize.terms import Term

type Draw = Callable[[Call], Iterable[Drawing]]


@dataclass(frozen=True, slots=True)
class Rule:
    """One function of a library: the parameters that can be given by position, and its picture."""

    parameters: str
    draw: Draw

    def __call__(self, call: Call) -> list[Drawing]:
        return list(self.draw(call.bound(self.parameters)))


def refuse(reason: Drop) -> Draw:
    def draw(_call: Call) -> Iterable[Drawing]:
        raise Undrawable(reason)

    return draw


NO_FORM = Rule("", refuse(Drop.NO_CANONICAL_FORM))


@dataclass(frozen=True, slots=True)
class Call:
    positional: Sequence[Term]
    """After `bound`, those that no parameter took."""
    named: dict[str, Term]
    unpacked: dict[str, Value] = field(default_factory=dict)
    """Options from `**options`, where that dict is known."""
    has_hidden_options: bool = False

    @classmethod
    def of(cls, call: ast.Call, term: Callable[[ast.expr], Term]) -> Self:
        if any(isinstance(argument, ast.Starred) for argument in call.args):
            raise Undrawable(Drop.UNCLEAR_DATA)
        named, unpacked, hidden = {}, dict[str, Value](), False
        for keyword in call.keywords:
            argument = term(keyword.value)
            if keyword.arg:
                named[keyword.arg] = argument
            elif argument.kind is Kind.DICT and argument.value.exact:
                unpacked |= zip(argument.value.columns, argument.value.items, strict=True)
            else:
                hidden = True
        if unpacked.keys() & {"x", "y", "data", "column"}:
            raise Undrawable(Drop.UNCLEAR_DATA)
        return cls(list(map(term, call.args)), named, unpacked, hidden)

    def bound(self, parameters: str) -> Call:
        names = parameters.split()
        taken = dict(zip(names, self.positional, strict=False))
        if taken.keys() & self.named.keys():
            raise Undrawable(Drop.UNCLEAR_DATA)
        return replace(self, positional=self.positional[len(names) :], named=taken | self.named)

    def given(self, **terms: Term) -> Call:
        return replace(self, named=self.named | terms)

    def get(self, *names: str) -> Term | None:
        """The argument under any of these names; `None` counts as left out."""
        for name in names:
            term = self.named.get(name)
            if term and term.code != "None":
                return term
        return None

    def has(self, *names: str) -> bool:
        return bool(self.get(*names)) or any(name in self.unpacked for name in names)

    def option(self, *names: str, default: object = None) -> object:
        """The value of an option that decides the picture."""
        term = self.get(*names)
        value = term.value if term else next(filter(None, map(self.unpacked.get, names)), None)
        if value is None and not self.has_hidden_options:
            return default
        if value is not None and value.kind is Kind.NONE:
            return default
        if value is None or value.constant is None:
            raise Undrawable(Drop.UNKNOWN_OPTION)
        return value.constant

    def refuse_if_given(self, *names: str) -> None:
        if self.has(*names):
            raise Undrawable(Drop.NO_CANONICAL_FORM)

    def running(self, form: Form) -> Form:
        """A running total, or its complement, is another picture of the same distribution."""
        for name in ("cumulative", "complementary"):
            if self.has(name) and self.option(name):
                option = ", ".join(filter(None, (form.option, f"{name}=True")))
                return replace(form, option=option)
        return form

    def maybe(self, *names: str) -> Term | None:
        """Data, with a column's label looked up in `data=`."""
        term = self.get(*names)
        return self.looked_up(term) if term else None

    def data(self, *names: str) -> Term:
        if term := self.maybe(*names):
            return term
        raise Undrawable(Drop.UNCLEAR_DATA)

    def looked_up(self, term: Term) -> Term:
        table = self.get("data")
        if table is None or term is table or term.kind in VECTOR_KINDS:
            return term
        if term.kind in (Kind.TEXT, Kind.ITEM):
            return table.item(term)
        if not term.code.isidentifier() and term.spelling().names & table.spelling().names:
            return term
        raise Undrawable(Drop.UNCLEAR_DATA)


def by_option(name: str, default: str, **choices: Draw) -> Draw:
    """The rule that an option such as `kind=` picks."""

    def draw(call: Call) -> Iterable[Drawing]:
        return choices.get(str(call.option(name, default=default)), NO_FORM.draw)(call)

    return draw
