"""Beam search for each row's likeliest program. One beam is greedy decoding."""

from collections.abc import Sequence
from itertools import batched

import torch
from torch import Tensor

from codecorpora.baselines.pointer.batches import Inputs, Steps, collate
from codecorpora.baselines.pointer.drafts import Draft, step_arrays
from codecorpora.baselines.pointer.examples import Coder
from codecorpora.baselines.pointer.model import NEVER, PlotCoder
from codecorpora.corpus import Row
from codecorpora.progress import progress

BATCH_ROWS = 32


@torch.inference_mode()
def predict(model: PlotCoder, coder: Coder, rows: Sequence[Row]) -> list[str]:
    programs = []
    with progress("predicting", len(rows), "rows") as advance:
        for batch in batched(rows, BATCH_ROWS, strict=False):
            programs += _search(model, [Draft(coder.grammar, coder.encode(row)) for row in batch])
            advance(len(batch))
    return programs


def _search(model: PlotCoder, starts: Sequence[Draft]) -> list[str]:
    """A row's beams take the place of its steps, so they share its memory."""
    width, device = model.design.beams, model.sketch.weight.device
    inputs = collate(Inputs, [start.example.arrays for start in starts], device)
    memory = model.encoder(inputs)
    state = tuple(part.repeat_interleave(width, dim=1) for part in model.first_state(memory))
    beams = [[start] * width for start in starts]
    scores = torch.full((len(starts), width), NEVER, device=device)
    scores[:, 0] = 0
    best: list[tuple[float, Draft | None]] = [(NEVER / 2, None)] * len(starts)
    first_beams = width * torch.arange(len(starts), device=device)[:, None]
    for _ in range(model.design.max_steps):
        steps = collate(Steps, list(map(step_arrays, beams)), device)
        outputs, state = model.lstm(model.step_vectors(memory, steps).flatten(0, 1)[:, None], state)
        outputs = outputs.unflatten(0, scores.shape)[:, :, 0]
        totals = scores[..., None] + model.log_probabilities(outputs, inputs, memory, steps)
        scores, chosen = totals.flatten(1).topk(width)
        parents, actions = chosen // totals.shape[-1], chosen % totals.shape[-1]
        state = tuple(part[:, (first_beams + parents).flatten()] for part in state)
        if not _advance(beams, best, scores, parents, actions):
            break
    return [(done or drafts[0]).program for (_, done), drafts in zip(best, beams, strict=True)]


def _advance(
    beams: list[list[Draft]],
    best: list[tuple[float, Draft | None]],
    scores: Tensor,
    parents: Tensor,
    actions: Tensor,
) -> bool:
    """Extend the beams in place, and close those that cannot win. True while any is open."""
    is_open = []
    for row, choices in enumerate(
        zip(scores.tolist(), parents.tolist(), actions.tolist(), strict=True)
    ):
        drafts = list(beams[row])
        for beam, (score, parent, action) in enumerate(zip(*choices, strict=True)):
            # Scores only fall, so a beam that is behind a finished program stays behind.
            if score > best[row][0]:
                beams[row][beam] = drafts[parent].then(action)
                if beams[row][beam].is_finished:
                    best[row] = score, beams[row][beam]
            is_open.append(score > best[row][0])
    scores.masked_fill_(~scores.new_tensor(is_open, dtype=torch.bool).view_as(scores), NEVER)
    return any(is_open)
