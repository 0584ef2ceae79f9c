"""Split a post's HTML into plain text and the spans of its three modalities."""

import re
from typing import NamedTuple

from lxml import etree

TEXT, INLINE_CODE, CODE_BLOCK = "text", "inline_code", "code_block"
# Stack Overflow allows 30,000 characters of Markdown.
MAX_BODY_CHARACTERS = 1_000_000
MAX_NESTING = 200

# fmt: off
_LINE_BREAKING = frozenset({
    "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div",
    "dl", "dt", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hr", "li", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
})
# fmt: on
# libxml2 throws away what follows a closing </html>.
_DOCUMENT_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)


class Body(NamedTuple):
    """Span `i` ends at `ends[i]`, in code points, and starts where the one before it ends."""

    text: str
    ends: list[int]
    kinds: list[str]


class TooDeep(ValueError):
    pass


class BodyWriter:
    """Collects text into spans that tile it."""

    __slots__ = ("_ends", "_kinds", "_length", "_pieces", "line_ended", "open_kind")

    def __init__(self) -> None:
        self.line_ended = False
        """Whether the next text belongs on a new line."""
        self.open_kind: str | None = None
        """Text of this kind goes on with the last span. None starts a new one."""
        self._pieces: list[str] = []
        self._ends: list[int] = []
        self._kinds: list[str] = []
        self._length = 0

    def add(self, text: str, kind: str) -> None:
        if self.line_ended:
            self.line_ended = False
            if text[0] != "\n" and self._length and self._pieces[-1][-1] != "\n":
                self.add("\n", kind if kind == self.open_kind else TEXT)
        self._pieces.append(text)
        self._length += len(text)
        if kind == self.open_kind or (kind == TEXT and self._kinds[-1:] == [TEXT]):
            self._ends[-1] = self._length
        else:
            self._ends.append(self._length)
            self._kinds.append(kind)
        self.open_kind = kind

    def body(self) -> Body:
        return Body("".join(self._pieces), self._ends, self._kinds)


def _walk(parent: etree._Element, around: str, depth: int, writer: BodyWriter) -> None:
    if depth > MAX_NESTING:
        raise TooDeep
    for element in parent:
        tag, kind = element.tag, around
        if tag == "pre":
            kind = CODE_BLOCK
        elif tag == "code" and around == TEXT:
            kind = INLINE_CODE
        if kind != around:
            writer.open_kind = None
        if breaks_line := tag in _LINE_BREAKING:
            if tag == "br" and kind == CODE_BLOCK:
                writer.add("\n", kind)
            writer.line_ended = True
        if text := element.text:
            writer.add(text, kind)
        if len(element):
            _walk(element, kind, depth + 1, writer)
        if breaks_line:
            writer.line_ended = True
        if tail := element.tail:
            writer.add(tail, around)


def html_parser() -> etree.HTMLParser:
    """Worth keeping for many posts, but not safe to share between threads."""
    return etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False
    )


def split_html(html: str, parser: etree.HTMLParser | None = None) -> Body:
    """Every character of the post, and a newline wherever only a tag ended a line."""
    document = f"<body><div>{_DOCUMENT_END.sub('', html)}".encode()
    writer = BodyWriter()
    _walk(etree.fromstring(document, parser or html_parser()), TEXT, -2, writer)
    return writer.body()
