"""How long and how fast to train."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    warmup: float = 0.05
    """The share of all steps over which the rate rises. It then falls in a line to zero."""
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    max_steps: int | None = None

    def rate(self, step: int, total: int) -> float:
        rising = max(1, round(self.warmup * total))
        return self.learning_rate * min((step + 1) / rising, (total - step) / (total - rising + 1))
