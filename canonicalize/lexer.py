"""Strings, comments and names in code that need not parse. Far cheaper than `tokenize`."""

import keyword
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

# A string that is never closed runs to the end, so that no stretch is scanned twice.
_QUOTED = r"""
    '''(?:[^'\\]|\\[\s\S]|'(?!''))*+(?:''')? | \"\"\"(?:[^"\\]|\\[\s\S]|"(?!""))*+(?:\"\"\")?
  | '(?:[^'\\\n]|\\[\s\S])*+'? | "(?:[^"\\\n]|\\[\s\S])*+"? """
# A formatted string may hold its own kind of quote between braces.
_FORMATTED = r"""
    (?:[fFtT][rR]?|[rR][fFtT]) (?P<quote>['"]) (?!(?P=quote){2})
    (?: \{\{ | \{[^{}\n]*+\} | \\[\s\S] | (?!(?P=quote))[^\\\n] )*+ (?P=quote) """
_STRING = rf"(?: \b{_FORMATTED} | (?:\b[rRbBuUfFtT]{{1,2}})? (?:{_QUOTED}) )"

_COMMENT = re.compile(rf"{_STRING} | (?P<comment>\#.*)", re.VERBOSE)
_PROSE = re.compile(
    rf"\A\s*%%(?!time|capture)[\s\S]* | ^[ \t]*(?:[\w, ]+=[ ]*)?[%!].* | {_STRING} | \#.*",
    re.VERBOSE | re.MULTILINE,
)
_LINE_PART = re.compile(rf"{_STRING} | \#.* | \\\n | (?P<mark>[(\[{{)\]}}\n])", re.VERBOSE)
_TOKEN = re.compile(
    rf"""[^\w'"\#.()\[\]{{}}]*+
      (?: (?:from\s+[\w.]+\s+)? import\b (?:\s*\([^)]*\)|(?:\\\n|[^\n;])*)
        | (?P<dot>\.\s*)? (?P<name>[^\W\d]\w*+) (?!['"]) (?=\s*(?P<next>\(|=(?!=))|)
        | (?P<open>[(\[{{]) | (?P<close>[)\]}}]) | (?P<string>{_STRING}) | \#.* | \w[\w.]* | . )""",
    re.VERBOSE,
)
_KEYWORDS = frozenset(keyword.kwlist)


class Mention(NamedTuple):
    """A variable, an attribute or a plain string. `owner` is the name before `.` or `[`."""

    start: int
    end: int
    role: Literal["name", "attribute", "string"]
    text: str
    owner: str = ""


def mentions(source: str) -> list[Mention]:
    """Without imports, without what is called, and without the names of keyword arguments."""
    found = []
    depth, name, name_end = 0, "", -2
    for token in _TOKEN.finditer(source):
        match token.lastgroup:
            case "open":
                depth += 1
            case "close":
                depth -= 1
            case "string":
                text, start = token["string"].lstrip("uUrR"), token.start("string")
                if text[0] in "'\"" and "\\" not in text and not text.startswith(text[0] * 3):
                    is_key = start == name_end + 1 and source[name_end] == "["
                    owner = name if is_key else ""
                    found.append(Mention(start, token.end(), "string", text[1:-1], owner))
            case "name" | "next":
                dot, text, following = token.group("dot", "name", "next")
                if following == "(" or (following and depth) or text in _KEYWORDS:
                    continue
                start, end = token.span("name")
                if not dot:
                    name, name_end = text, end
                    found.append(Mention(start, end, "name", text))
                elif token.start("dot") == name_end:
                    found.append(Mention(start, end, "attribute", text, name))
    return found


def comments(source: str) -> list[str]:
    if "#" not in source:
        return []
    return [token[0] for token in _COMMENT.finditer(source) if token["comment"]]


def without_comments(source: str) -> str:
    """Lines that hold nothing else go with their comments."""
    if "#" not in source:
        return source
    marked = _COMMENT.sub(lambda token: "\0" if token["comment"] else token[0], source)
    lines = (line for line in marked.split("\n") if line.strip() != "\0")
    return "\n".join(line[:-1].rstrip() if line.endswith("\0") else line for line in lines)


def rewrite_prose(source: str, rewrite: Callable[[re.Match[str]], str]) -> str:
    """Apply `rewrite` to each string, comment, magic and shell line."""
    return _PROSE.sub(rewrite, source)


def logical_lines(source: str, alone: re.Pattern[str] | None = None) -> Iterator[str]:
    """Lines joined across open brackets and strings. One that matches `alone` is not lexed."""
    start = 0
    while start < len(source):
        end = source.find("\n", start) % (len(source) + 1)
        if alone and alone.match(source[start:end].lstrip()):
            while source[end - 1] == "\\" and end < len(source):
                end = source.find("\n", end + 1) % (len(source) + 1)
        else:
            end = _logical_end(source, start)
        yield source[start:end]
        start = end + 1


def _logical_end(source: str, start: int) -> int:
    depth = 0
    for token in _LINE_PART.finditer(source, start):
        mark = token["mark"]
        if mark == "\n" and depth <= 0:
            return token.start()
        if mark:
            depth += (mark in "([{") - (mark in ")]}")
    return len(source)
