"""Split a body in the paper's marked-up form, undoing the markers as far as that can be done.

The paper wrote each HTML text node as `<tag> text`, put a space before a marker that had none,
and replaced console prompts. Accents, the spelling of prompts and some spaces are lost.
"""

import re

from codecorpora.builders.conala.modalities import CODE_BLOCK, INLINE_CODE, TEXT, Body, BodyWriter

_KINDS = frozendict(code=INLINE_CODE, code_block=CODE_BLOCK, pre=CODE_BLOCK)
# Only tags that hold text in a post. `<td>` and `<body>` are far more often typed in code.
_NODE = re.compile(
    r"(?<!\S)<(p|a|b|i|s|em|strong|strike|del|sub|sup|kbd|li|dd|dt|h[1-6]|blockquote"
    r"|pre|code|code_block)> "
)
# An output marker after a finished input line was added. Any other stands for `...`.
_ADDED_OUTPUT = re.compile(r"^(?=.*<console_in>)(.*+(?<![:,\\])\n)<console_out> ", re.MULTILINE)
_TAKES_NO_SPACE_BEFORE = re.compile(r"[\s.,;:!?)\]/]")
_TAKES_NO_SPACE_AFTER = ("( ", "[ ", "/ ")


def is_marked_up(body: str) -> bool:
    """Markers look like tags, but are never closed."""
    node = _NODE.search(body)
    return node is not None and f"</{node[1]}>" not in body


def _without_prompts(node: str) -> str:
    node = _ADDED_OUTPUT.sub(r"\1", node)
    return node.replace("<console_in>", ">>>").replace("<console_out>", "...")


def _space_was_added(text: str, kind: str, after: str, kind_after: str) -> bool:
    """Whether the space that ends a node is the paper's, as far as its neighbours tell."""
    if kind != TEXT or text.endswith(_TAKES_NO_SPACE_AFTER):
        return True
    return kind_after == TEXT and bool(_TAKES_NO_SPACE_BEFORE.match(after))


def split_marked_up(markup: str) -> Body:
    parts = ["p", *_NODE.split(markup.replace("\r\n", "\n"))]
    kinds = [_KINDS.get(tag, TEXT) for tag in parts[::2]]
    texts = [_without_prompts(node) for node in parts[1::2]]
    writer = BodyWriter()
    for place, (kind, text) in enumerate(zip(kinds, texts, strict=True), 1):
        if place < len(texts) and _space_was_added(text, kind, texts[place], kinds[place]):
            text = text.removesuffix(" ")
        # Newlines after code stood between two tags, but for the one that ends a block's last line.
        content = text if kind == TEXT else text.rstrip("\n")
        if kind == CODE_BLOCK and content != text:
            content += "\n"
        if kind == CODE_BLOCK:
            writer.end_line()
        writer.cut(TEXT)
        if content:
            writer.pieces.append(content)
        writer.cut(kind)
        if kind == CODE_BLOCK:
            writer.end_line()
        if rest := text[len(content) :]:
            writer.pieces.append(rest)
    return writer.finish()
