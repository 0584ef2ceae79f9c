"""What a model reads, its size and its parts. Importing this does not load torch."""

from dataclasses import dataclass

from codecorpora.baselines.training.schedule import Schedule


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    embedding: int
    hidden: int
    """Of each direction of an encoder. The decoder has twice as much."""
    layers: int
    dropout: float
    max_words: int
    max_code_tokens: int
    max_names: int
    max_steps: int
    linking: bool = True
    hierarchy: bool = True
    description: bool = True
    distant_context: bool = True
    code: bool = True
    features: bool = True
    """Sub-words, `features.py` and `hints.py`, none of which the paper has."""
    beams: int = 5


# The model as the paper has it.
FAITHFUL = frozendict(features=False, beams=1)

SIZES = frozendict(
    small=(
        Design(
            embedding=48,
            hidden=32,
            layers=1,
            dropout=0.2,
            max_words=48,
            max_code_tokens=96,
            max_names=96,
            max_steps=40,
        ),
        Schedule(
            epochs=6, batch_size=32, learning_rate=1e-2, weight_decay=0.1, max_gradient_norm=5
        ),
    ),
    paper=(
        Design(
            embedding=512,
            hidden=512,
            layers=2,
            dropout=0.2,
            max_words=512,
            max_code_tokens=512,
            max_names=256,
            max_steps=200,
        ),
        Schedule(epochs=50, batch_size=32, learning_rate=1e-3, weight_decay=0, max_gradient_norm=5),
    ),
)
