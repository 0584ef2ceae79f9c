"""The tokenizers that statistics count with."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
lazy import huggingface_hub
lazy import tokenizers
lazy from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from codecorpora.errors import InputError

_SYMBOLS = string.punctuation.replace("_", "").encode()
_GAPS = _SYMBOLS + string.whitespace.encode()
_IS_SYMBOL = np.isin(np.arange(256), list(_SYMBOLS)).tobytes()
_IS_IN_WORD = np.isin(np.arange(256), list(_GAPS), invert=True).tobytes()


@dataclass(frozen=True, slots=True)
class Tokenizer:
    name: str
    count: Callable[[Sequence[str]], list[int]]
    """The number of tokens in each text."""


def _count_words(texts: Sequence[str]) -> list[int]:
    """Each ASCII punctuation mark but `_` is a token, and so is each word between marks and spaces.

    Counted on bytes, which is many times faster than a regular expression.
    """
    if not texts:
        return []
    encoded = [text.encode() for text in texts]
    data = b" ".join([b"", *encoded])
    in_word = np.frombuffer(data.translate(_IS_IN_WORD), np.bool)
    starts_token = np.frombuffer(data.translate(_IS_SYMBOL), np.bool).copy()
    starts_token[1:] |= in_word[1:] > in_word[:-1]
    text_starts = np.cumsum([0, *(len(text) + 1 for text in encoded[:-1])])
    counts: list[int] = np.add.reduceat(starts_token, text_starts, dtype=np.int32).tolist()
    return counts


# Needs no download, so a card is the same on every machine.
WORDS = Tokenizer("words and symbols", _count_words)


def load_tokenizer(name: str) -> Tokenizer:
    """The `tokenizer.json` of a model on the Hub or in a folder."""
    path = Path(name) / "tokenizer.json"
    try:
        if not path.is_file():
            path = Path(huggingface_hub.hf_hub_download(name, path.name))
    except (OSError, ValueError, httpx.HTTPError) as error:
        raise InputError(
            f"{name} is neither a folder with a tokenizer.json nor a model that could be "
            f"downloaded ({str(error).strip().partition('\n')[0]})."
        ) from error
    model = tokenizers.Tokenizer.from_file(str(path))
    model.no_truncation()
    model.no_padding()
    model.encode_special_tokens = True

    def count(texts: Sequence[str]) -> list[int]:
        return [len(ids) for ids in model.encode_batch_fast(list(texts), add_special_tokens=False)]

    return Tokenizer(name, count)
