"""What the shared loop needs to train PlotCoder: batches, a loss and a validation figure."""

import random
from collections.abc import Iterator, Sequence
from itertools import batched

from torch import Tensor

from codecorpora.baselines.pointer.batches import Inputs, Steps, collate, padded
from codecorpora.baselines.pointer.drafts import lesson
from codecorpora.baselines.pointer.examples import Arrays, Coder
from codecorpora.baselines.pointer.model import PlotCoder
from codecorpora.baselines.training.batching import grouped_batches
from codecorpora.baselines.training.loop import Task
from codecorpora.corpus import Row
from codecorpora.progress import progress

type Batch = Sequence[Arrays]


def lessons(coder: Coder, rows: Sequence[Row]) -> list[Arrays]:
    """Of the rows whose programs the model can write."""
    found = []
    with progress("encoding", len(rows), "rows") as advance:
        for row in rows:
            if arrays := lesson(coder, row):
                found.append(arrays)
            advance(1)
    return found


def make_task(
    model: PlotCoder, train: Batch, validation: Batch, batch_size: int, seed: int
) -> Task[Batch]:
    def batches(epoch: int) -> list[Batch]:
        rng = random.Random(f"{seed} {epoch}")
        return grouped_batches(
            train, batch_size, rng, lambda row: len(row["code"]), lambda row: len(row["targets"])
        )

    def losses(batch: Batch) -> Iterator[Tensor]:
        yield row_losses(model, batch).sum() / batch_size

    def validate() -> float:
        ordered = sorted(validation, key=lambda row: len(row["targets"]))
        parts = (row_losses(model, batch) for batch in batched(ordered, batch_size, strict=False))
        return sum(part.sum().item() for part in parts) / len(validation)

    return Task(batches, losses, validate if validation else None)


def row_losses(model: PlotCoder, batch: Batch) -> Tensor:
    """Each row's negative log-likelihood, for each step of its program."""
    device = model.sketch.weight.device
    targets = padded(batch, "targets", device) - 1
    scores: Tensor = model(collate(Inputs, batch, device), collate(Steps, batch, device))
    chosen = scores.gather(2, targets.clamp_min(0)[..., None])[..., 0]
    return -chosen.masked_fill(targets < 0, 0).sum(dim=1) / (targets >= 0).sum(dim=1)
