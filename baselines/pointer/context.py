"""A row's inputs as words, and as statements of tokens among which the names are marked."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from codecorpora.baselines.pointer.design import Design
from codecorpora.baselines.pointer.sketches import Name
from codecorpora.corpus import Row

type Token = str | Name

# Dots, quotes and closing brackets say little, and would be two tokens in five.
_CODE_TOKEN = re.compile(r"#.*|\w+|[=!<>]=|[=,(\[{)\]}\n]")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|[`\n]")
_SUBWORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]")
_MAX_WORDS = 512


class Section(IntEnum):
    SCHEMA = 0
    DISTANT = 1
    EARLIER_CELL = 2
    LAST_CELL = 3
    PREFIX = 4


class Statement(NamedTuple):
    section: Section
    tokens: tuple[Token, ...]


@dataclass(frozen=True, slots=True)
class Context:
    description: list[str]
    comments: list[str]
    statements: list[Statement]
    """Oldest first. A schema is a statement too: its frame, then its columns."""

    @classmethod
    def of_row(cls, row: Row, design: Design | None = None) -> Self:
        """Without what `design` switches off."""
        texts = (
            ("", "") if design and not design.description else (row["description"], row["comments"])
        )
        description, comments = (words(text)[-_MAX_WORDS:] for text in texts)
        statements = [] if design and not design.code else list(_statements(row))
        if design and not design.distant_context:
            statements = [item for item in statements if item.section > Section.DISTANT]
        return cls(description, comments, statements)

    @property
    def last_line(self) -> list[str]:
        """Of the description. In a long one, it is what leads to the plot."""
        return " ".join(self.description).rpartition("\n")[2].split()

    def names(self) -> list[Name]:
        """Each name once, the most recently used first."""
        tokens = [*statement.tokens for statement in self.statements]
        return [token for token in dict.fromkeys(reversed(tokens)) if isinstance(token, Name)]


def words(text: str) -> list[str]:
    return _WORD.findall(text.strip().lower())


@lru_cache(maxsize=1 << 16)
def word_of(token: Token) -> str:
    """As a description would spell it."""
    return (token.text.strip("'\"") if isinstance(token, Name) else token).lower()


@lru_cache(maxsize=1 << 16)
def subwords(token: Token) -> tuple[str, ...]:
    """`sepal`, `length` and `2` for `sepalLength_2`."""
    text = token.text if isinstance(token, Name) else token
    return tuple(part.lower() for part in _SUBWORD.findall(text))


def _statements(row: Row) -> Iterator[Statement]:
    for frame in row["schemas"]:
        columns = (Name("STR", repr(column)) for column in frame["columns"])
        yield Statement(Section.SCHEMA, (Name("DF", frame["name"]), *columns))
    for section, cells in (
        (Section.DISTANT, row["distant_context"]),
        (Section.EARLIER_CELL, row["local_context"][:-1]),
        (Section.LAST_CELL, row["local_context"][-1:]),
        (Section.PREFIX, [row["prefix"]]),
    ):
        for cell in cells:
            for tokens in _lines(cell["source"], _spans(cell)):
                yield Statement(section, tokens)


def _spans(cell: Mapping[str, Any]) -> tuple[tuple[int, int, str], ...]:
    return tuple((span["start"], span["end"], span["kind"]) for span in cell["spans"])


# The rows of a notebook share most of their context.
@lru_cache(maxsize=1024)
def _lines(source: str, spans: tuple[tuple[int, int, str], ...]) -> list[tuple[Token, ...]]:
    """Logical lines: a newline inside brackets ends none."""
    lines: list[list[Token]] = [[]]
    depth = 0
    for token in _tokens(source, spans):
        if token in (")", "]", "}"):
            depth = max(0, depth - 1)
        elif token != "\n":
            depth += token in ("(", "[", "{")
            lines[-1].append(token)
        elif not depth:
            lines.append([])
    return [tuple(line) for line in lines if line]


def _tokens(source: str, spans: tuple[tuple[int, int, str], ...]) -> Iterator[Token]:
    done = 0
    for start, end, mark in [*sorted(spans), (len(source), len(source), "")]:
        yield from (text for text in _CODE_TOKEN.findall(source, done, start) if text[0] != "#")
        if mark:
            text = source[start:end]
            yield Name(mark, _as_string(text) if mark == "STR" else text)
        done = end


def _as_string(text: str) -> str:
    """A string literal, or the attribute in `df.age`, as a program spells it."""
    if text.isidentifier():
        return repr(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return repr(ast.literal_eval(f"({text})"))
    except SyntaxError, ValueError:
        return repr(text)
