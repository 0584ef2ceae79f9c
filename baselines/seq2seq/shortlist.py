"""Narrow the output layer to the tokens that code uses.

CoNaLa's snippets use under 2,000 of BART's 50,265 tokens, and on short rows the full layer is
more than a quarter of all the arithmetic.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from codecorpora.baselines.seq2seq.batches import Batch


def target_tokens(examples: Batch) -> Tensor:
    return torch.tensor(sorted({*example.target for example in examples}))


def copyable_tokens(tokenizer: Any, source: list[int]) -> set[int]:
    """The input's tokens, and its words as code may spell them: `Flatten` as in `.flatten`."""
    words = set(re.findall(r"\w+", tokenizer.decode(source)))
    spellings = [*(word, f" {word}", word.lower()) for word in words]
    return {*source, *[*ids for ids in tokenizer(["", *spellings]).input_ids]}


@contextmanager
def narrowed(model: Any, tokens: Tensor) -> Iterator[None]:
    """Inside, column `i` of the model's logits is for `tokens[i]`. The layer does not learn."""
    full = model.get_output_embeddings()
    narrow = nn.Linear(full.in_features, len(tokens), bias=False, device="meta")
    for name, weight in full.named_parameters():
        setattr(narrow, name, nn.Parameter(weight[tokens], requires_grad=False))
    # BART and its relatives keep the layer's bias outside it.
    bias = getattr(model, "final_logits_bias", None)
    model.set_output_embeddings(narrow)
    if bias is not None:
        model.final_logits_bias = bias[:, tokens]
    try:
        yield
    finally:
        model.set_output_embeddings(full)
        if bias is not None:
            model.final_logits_bias = bias
