"""The tokenizers that statistics count with."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

lazy import httpx2
lazy import huggingface_hub
lazy import tokenizers

from codecorpora.errors import InputError

PAPER_TOKENIZER = "facebook/bart-base"
_WORD_OR_SYMBOL = re.compile(r"\w+|\S")


@dataclass(frozen=True, slots=True)
class Tokenizer:
    name: str
    count: Callable[[Sequence[str]], list[int]]
    """The number of tokens in each text."""


# Needs no download, so a card is the same on every machine.
WORDS = Tokenizer(
    "words and symbols", lambda texts: [len(_WORD_OR_SYMBOL.findall(text)) for text in texts]
)


def load_tokenizer(name: str) -> Tokenizer:
    """The `tokenizer.json` of a model on the Hub or in a folder."""
    path = Path(name) / "tokenizer.json"
    try:
        if not path.is_file():
            path = Path(huggingface_hub.hf_hub_download(name, path.name))
    except (OSError, ValueError, httpx2.HTTPError) as error:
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
