"""Narrow the output layer to the tokens that code uses.

CoNaLa's snippets use about 3,000 of BART's 50,265 tokens, and on short rows the full layer is
more than a quarter of all the arithmetic.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from codecorpora.baselines.seq2seq.batches import Batch


def target_tokens(examples: Batch) -> Tensor:
    return torch.tensor(sorted({*example.target for example in examples}))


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
