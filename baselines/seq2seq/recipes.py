"""The two recipes: ours, chosen on validation, and the paper's."""

from dataclasses import dataclass

from codecorpora.baselines.training.schedule import Schedule


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    schedule: Schedule
    source_tokens: int = 512
    target_tokens: int = 128
    group_by_length: bool
    slots: bool
    shortlist: bool
    """Freeze the token embeddings, and score only the tokens of snippets and of the input."""
    inner_dropout: bool
    """Keep dropout on attention weights and activations, which rules out fused CPU attention."""
    label_smoothing: float
    keep_lowest_validation_loss: bool
    generation: frozendict[str, int | float | bool]
    """For `generate`, and saved with the model."""
    consensus_beams: int | None
    """Search this many beams and choose the one that the rest agree with, instead of `generate`."""


RECIPES = frozendict(
    default=Recipe(
        schedule=Schedule(epochs=10, batch_size=32, learning_rate=1.5e-4),
        group_by_length=True,
        slots=True,
        shortlist=True,
        inner_dropout=False,
        label_smoothing=0.1,
        keep_lowest_validation_loss=False,
        generation=frozendict(
            num_beams=8, early_stopping=False, length_penalty=1.0, no_repeat_ngram_size=0
        ),
        consensus_beams=12,
    ),
    paper=Recipe(
        schedule=Schedule(epochs=10, batch_size=16, learning_rate=5e-5),
        group_by_length=False,
        slots=False,
        shortlist=False,
        inner_dropout=True,
        label_smoothing=0.0,
        keep_lowest_validation_loss=True,
        # The paper's code sets the least length, and inherits the trigram ban from bart-base.
        generation=frozendict(
            num_beams=4,
            early_stopping=True,
            length_penalty=0.9,
            no_repeat_ngram_size=3,
            min_length=10,
        ),
        consensus_beams=None,
    ),
)
