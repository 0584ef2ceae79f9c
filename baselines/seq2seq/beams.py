"""Beam search that returns every hypothesis that finished, and is cheap on a CPU.

`generate` keeps computing finished rows until the batch's longest is done, and copies the
encoder's keys and values for every beam at every step. This does neither.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: list[int]
    score: float
    """The mean log-probability of its tokens."""


def search(
    model: Any, inputs: dict[str, Tensor], width: int, max_tokens: int
) -> list[list[Hypothesis]]:
    """For each row of `inputs`, `width` or more hypotheses, in no order."""
    settings, mask = model.generation_config, inputs["attention_mask"]
    end = model.config.eos_token_id
    opening = [settings.decoder_start_token_id, settings.forced_bos_token_id]
    states = model.get_encoder()(**inputs).last_hidden_state
    finished: list[list[Hypothesis]] = [[] for _ in mask]
    rows = list(range(len(mask)))  # those still searching
    beams = mask.new_tensor([[token for token in opening if token is not None]] * len(rows))
    totals, cache = torch.zeros(len(rows), 1, device=mask.device), None

    for length in range(1, max_tokens + 1):
        output = model(
            # After the first step they are read from the cache, and only their shape counts.
            encoder_outputs=(states if cache is None else states[:1].expand(len(beams), -1, -1),),
            attention_mask=mask,
            decoder_input_ids=beams if cache is None else beams[:, -1:],
            cache=cache,
            use_cache=True,
        )
        cache, per_row = output.cache, totals.shape[1]
        extended = output.logits[:, -1].float().log_softmax(-1).add_(totals.view(-1, 1))
        ended = extended[:, end].view(len(rows), per_row).clone()
        extended[:, end] = -torch.inf
        totals, best = extended.view(len(rows), -1).topk(width)

        for place, beam in ((ended > totals[:, -1:]) | (length == max_tokens)).nonzero().tolist():
            tokens = beams[place * per_row + beam].tolist()
            finished[rows[place]].append(Hypothesis(tokens, ended[place, beam].item() / length))
        leaders = (totals[:, 0] / length).tolist()
        going = [n for n, row in enumerate(rows) if leaders[n] > _to_beat(finished[row], width)]
        if not going:
            break

        vocabulary = extended.shape[1]
        firsts = torch.arange(len(rows), device=mask.device)[:, None] * per_row
        parents = (firsts + best // vocabulary)[going].flatten()
        if per_row == width and len(going) == len(rows):
            cache.self_attention_cache.reorder_cache(parents)
        else:
            cache.reorder_cache(parents)
            mask = mask[parents]
        beams = torch.cat([beams[parents], (best[going] % vocabulary).view(-1, 1)], dim=1)
        rows, totals = [rows[place] for place in going], totals[going]
    return finished


def _to_beat(finished: list[Hypothesis], width: int) -> float:
    scores = sorted(hypothesis.score for hypothesis in finished)
    return scores[-width] if len(scores) >= width else -torch.inf
