"""The paper's Equation 2: how much closer to the body a prediction is than its reference."""

from collections.abc import Sequence

import numpy as np

from codecorpora.metrics.bleu import bleu_counts, paper_tokens, precisions
from codecorpora.metrics.bootstrap import Floats
from codecorpora.metrics.rouge import rouge_2, rouge_l, rouge_words

MEASURES = ("precision_2", "precision_3", "rouge_2", "rouge_l")


def cheating(prediction: str, reference: str, body: str) -> Floats:
    """m(prediction, body) - m(reference, body) for each of `MEASURES`, from -1 to 1."""
    ours, theirs = _closeness([prediction, reference], body)
    gap: Floats = ours - theirs
    return gap


def _closeness(snippets: Sequence[str], body: str) -> Floats:
    body_tokens = paper_tokens(body)
    body_words = rouge_words(body_tokens)
    tokens = [paper_tokens(snippet) for snippet in snippets]
    by_order = precisions(bleu_counts(tokens, [body_tokens] * len(tokens)), smooth=True) / 100
    words = map(rouge_words, tokens)
    rouges = [[rouge_2(own, body_words), rouge_l(own, body_words)] for own in words]
    return np.column_stack([by_order[:, 1:3], rouges])
