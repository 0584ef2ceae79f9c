"""Beam search that returns every hypothesis that finished, and is cheap on a CPU.

`generate` keeps computing finished rows until the batch's longest is done, and copies the
encoder's keys and values for every beam at every step. This does neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from codecorpora.baselines.seq2seq.shortlist import narrowed


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: list[int]
    score: float
    """The mean log-probability of its tokens."""


def search(
    model: Any,
    inputs: dict[str, Tensor],
    width: int,
    max_tokens: int,
    allowed: Sequence[set[int]] | None = None,
) -> list[list[Hypothesis]]:
    """For each row of `inputs`, its hypotheses in no order, made of its `allowed` tokens."""
    device = inputs["input_ids"].device
    if allowed is None:
        tokens = torch.arange(model.get_output_embeddings().out_features, device=device)
        banned = tokens.new_zeros(len(inputs["input_ids"]), len(tokens), dtype=torch.bool)
    else:
        tokens = torch.tensor(sorted({*own for own in allowed}), device=device)
        banned = torch.stack([~torch.isin(tokens, tokens.new_tensor(list(own))) for own in allowed])
    with narrowed(model, tokens):
        return _search(model, inputs, width, max_tokens, tokens, banned)


def _search(
    model: Any,
    inputs: dict[str, Tensor],
    width: int,
    max_tokens: int,
    tokens: Tensor,
    banned: Tensor,
) -> list[list[Hypothesis]]:
    """The model's logits, and each row of `banned`, have a column for each of `tokens`."""
    settings, mask = model.generation_config, inputs["attention_mask"]
    end = tokens.tolist().index(model.config.eos_token_id)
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
        logits = output.logits[:, -1].float().view(len(rows), per_row, -1)
        logits.masked_fill_(banned[rows, None], -torch.inf)
        extended = logits.log_softmax(-1).add_(totals[..., None])
        ended = extended[..., end].clone()
        extended[..., end] = -torch.inf
        totals, best = extended.view(len(rows), -1).topk(width)

        for place, beam in ((ended > totals[:, -1:]) | (length == max_tokens)).nonzero().tolist():
            written = beams[place * per_row + beam].tolist()
            finished[rows[place]].append(Hypothesis(written, ended[place, beam].item() / length))
        leaders = (totals[:, 0] / length).tolist()
        going = [n for n, row in enumerate(rows) if leaders[n] > _to_beat(finished[row], width)]
        if not going:
            break

        firsts = torch.arange(len(rows), device=mask.device)[:, None] * per_row
        parents = (firsts + best // len(tokens))[going].flatten()
        if per_row == width and len(going) == len(rows):
            cache.self_attention_cache.reorder_cache(parents)
        else:
            cache.reorder_cache(parents)
            mask = mask[parents]
        beams = torch.cat([beams[parents], tokens[best[going] % len(tokens)].view(-1, 1)], dim=1)
        rows, totals = [rows[place] for place in going], totals[going]
    return finished


def _to_beat(finished: list[Hypothesis], width: int) -> float:
    scores = sorted(hypothesis.score for hypothesis in finished)
    return scores[-width] if len(scores) >= width else -torch.inf
