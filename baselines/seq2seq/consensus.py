"""Choose among beams by minimum Bayes risk: the valid one that best agrees with the rest."""

from collections.abc import Sequence

import numpy as np

from codecorpora.metrics.bleu import bleu, official_tokens, pairwise_counts

# How much more a likely beam's opinion counts. Lower values choose longer snippets.
SHARPNESS = 20.0


def choose(snippets: Sequence[str], scores: Sequence[float], usable: Sequence[bool]) -> str:
    """`scores` are mean log-probabilities. Only if no snippet is usable is another chosen."""
    agreement = bleu(pairwise_counts(list(map(official_tokens, snippets))), smooth=True)
    gains = agreement @ np.exp(SHARPNESS * (np.array(scores) - max(scores)))
    return snippets[max(range(len(snippets)), key=lambda place: (usable[place], gains[place]))]
