"""Slots: the intent's quoted values get labels, and the model writes a label to copy one.

    sort list `xs` by 'age'    ->  sort list slot0 `xs` by slot1 'age'
    xs.sort(key=get('age'))    ->  slot0.sort(key=get('slot1'))

The values stay in the intent, so the model can still read them, or spell one differently.
"""

import re
from dataclasses import dataclass
from itertools import count
from typing import Self

_QUOTED = re.compile(r"""`([^`]+)`|(?<!\w)'([^']+)'(?!\w)|(?<!\w)"([^"]+)"(?!\w)""")
_LITERAL = re.compile(r"""(['"])([^'"]+)\1""")
_LABEL = re.compile(r"(?<!\w)slot\d+(?!\w)")


@dataclass(frozen=True, slots=True)
class Slots:
    intent: str
    """With a label before each quoted value."""
    values: dict[str, str]
    """By label."""

    @classmethod
    def find(cls, intent: str) -> Self:
        unused = (label for number in count() if (label := f"slot{number}") not in intent)
        labels: dict[str, str] = {}

        def add_label(quoted: re.Match[str]) -> str:
            value = quoted[quoted.lastindex or 0]
            value = value.strip() if quoted[1] and value.strip() else value
            if literal := _LITERAL.fullmatch(value):
                value = literal[2]
            if value not in labels:
                labels[value] = next(unused)
            return f"{labels[value]} {quoted[0]}"

        labelled = _QUOTED.sub(add_label, intent)
        return cls(labelled, {label: value for value, label in labels.items()})

    def hide(self, snippet: str) -> str:
        """Put labels in place of the values, the longest value first."""
        if not self.values:
            return snippet
        longest_first = sorted(self.values.items(), key=lambda item: -len(item[1]))
        pattern = "|".join(f"(?P<{label}>{_pattern(value)})" for label, value in longest_first)
        return re.sub(pattern, lambda match: match.lastgroup or "", snippet)

    def fill(self, code: str) -> str:
        return _LABEL.sub(lambda label: self.values.get(label[0], label[0]), code)

    def has_stray_label(self, filled: str) -> bool:
        """Whether filled code still has a label, which the intent did not give."""
        return any(label not in self.intent for label in _LABEL.findall(filled))


def _pattern(value: str) -> str:
    whole_string = rf"""(?<=['"]){re.escape(value)}(?=['"])"""
    if not re.search(r"\w", value):
        # Punctuation such as `,` is all over the code; only a string of it is the value.
        return whole_string
    # CoNaLa's snippets were reformatted, so `[1,2]` in an intent is `[1, 2]` in the code.
    spaced = " *".join(re.escape(piece) for piece in re.findall(r"\w+|\S", value))
    # Attributes and calls keep their spelling: `path` in `os.path`, `list` in `list(x)`.
    return rf"{whole_string}|(?<![\w\\.]){spaced}(?![\w(])"
