"""Choose among beams by minimum Bayes risk: the valid one that best agrees with the rest."""

from collections.abc import Sequence

import numpy as np

from codecorpora.metrics.bleu import bleu, bleu_counts, official_tokens

# Both were chosen on validation.
SHARPNESS = 5.0
LENGTH_REWARD = 0.5


def choose(snippets: Sequence[str], scores: Sequence[float], usable: Sequence[bool]) -> str:
    """`scores` are mean log-probabilities. Only if no snippet is usable is another chosen."""
    tokens = list(map(official_tokens, snippets))
    weights = np.exp(SHARPNESS * (np.array(scores) - max(scores)))

    def gain(place: int) -> float:
        agreement = bleu(bleu_counts([tokens[place]] * len(tokens), tokens), smooth=True)
        # Beams run short, and corpus BLEU punishes that.
        return float(agreement @ weights * len(tokens[place]) ** LENGTH_REWARD)

    places = range(len(snippets))
    return snippets[max([place for place in places if usable[place]] or places, key=gain)]
