"""Read the description and the code, and link each code token to its word in the description."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from codecorpora.baselines.pointer.batches import Inputs
from codecorpora.baselines.pointer.design import Design
from codecorpora.baselines.pointer.features import NAME_FEATURES


@dataclass(frozen=True, slots=True)
class Memory:
    words: Tensor
    """[row, word, width]"""
    word_mask: Tensor
    code: Tensor
    """[row, token, width]"""
    code_mask: Tensor
    last_state: Tensor
    """[row, width]"""
    names: Tensor
    """[row, name, width]"""
    summary: Tensor | None
    """[row, width]: what the features say of the row as a whole."""


def pick(vectors: Tensor, places: Tensor) -> Tensor:
    """From [row, place, width], the vectors at [row, any] places."""
    return vectors.gather(1, places[..., None].expand(-1, -1, vectors.shape[-1]))


def with_none(vectors: Tensor) -> Tensor:
    """Put zeros first, for places that count from 1."""
    return nn.functional.pad(vectors, (0, 0, 1, 0))


class BidirectionalLstm(nn.Module):
    """Reverses each row within its length. Packed sequences would lose the fast CPU kernel."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        sizes = [design.embedding] + [2 * design.hidden] * (design.layers - 1)
        self.ahead, self.back = (
            nn.ModuleList(nn.LSTM(size, design.hidden, batch_first=True) for size in sizes)
            for _ in range(2)
        )
        self.dropout = nn.Dropout(design.dropout)

    def forward(self, vectors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's state, and the state in which the two directions end."""
        last = mask.sum(dim=1, keepdim=True) - 1
        reverse = (last - torch.arange(mask.shape[1], device=mask.device)) % mask.shape[1]
        for ahead, back in zip(self.ahead, self.back, strict=True):
            # One mask for all of a row's tokens, which is far cheaper to draw.
            vectors = vectors * self.dropout(torch.ones_like(vectors[:, :1]))
            forward, backward = ahead(vectors)[0], back(pick(vectors, reverse))[0]
            vectors = torch.cat([forward, pick(backward, reverse)], dim=-1)
        return vectors, torch.cat([pick(forward, last), pick(backward, last)], dim=-1)[:, 0]


class Encoder(nn.Module):
    def __init__(self, design: Design, vocabulary: int) -> None:
        super().__init__()
        self.design, width = design, 2 * design.hidden
        self.word_embedding = embedding(vocabulary, design.embedding)
        self.code_embedding = embedding(vocabulary, design.embedding)
        self.word_lstm = BidirectionalLstm(design)
        self.code_lstm = BidirectionalLstm(design)
        self.dropout = nn.Dropout(design.dropout)
        if design.linking:
            self.link = nn.Linear(2 * width, width)
        if design.features:
            self.describe = nn.Sequential(
                nn.Linear(NAME_FEATURES + 2 * design.embedding, 2 * width),
                nn.ReLU(),
                self.dropout,
                nn.Linear(2 * width, width),
            )
            self.to_token = nn.Linear(width, design.embedding, bias=False)
            self.summarize = nn.Linear(width + 2 * design.embedding, width)

    def forward(self, inputs: Inputs) -> Memory:
        word_mask, code_mask = inputs.words[..., 0] > 0, inputs.code[..., 0] > 0
        words, code = (
            _sum(self.word_embedding, inputs.words),
            _sum(self.code_embedding, inputs.code),
        )
        described = summary = None
        if self.design.features:
            described, summary = self._features(inputs, words, code)
            code = code + pick(with_none(self.to_token(described)), inputs.owners)
        words, _ = self.word_lstm(words, word_mask)
        code, last_state = self.code_lstm(code, code_mask)
        if self.design.linking:
            code = self.link(torch.cat([code, pick(words, inputs.links)], dim=-1))
        names = pick(code, inputs.latest)
        names = names if described is None else names + described
        return Memory(words, word_mask, code, code_mask, last_state, names, summary)

    def _features(self, inputs: Inputs, words: Tensor, code: Tensor) -> tuple[Tensor, Tensor]:
        assert inputs.features is not None
        assert inputs.definitions is not None
        assert inputs.last_plot is not None
        spelling = pick(code, inputs.latest)
        definitions = _sum(self.code_embedding, inputs.definitions) / 2
        cues = self.dropout(torch.cat([spelling, definitions], dim=-1))
        names = self.describe(torch.cat([inputs.features, cues], dim=-1))
        whole = [
            names.masked_fill(inputs.marks[..., None] == 0, -torch.inf).amax(dim=1),
            words.masked_fill(inputs.words[..., :1] == 0, -torch.inf).amax(dim=1),
            _sum(self.code_embedding, inputs.last_plot),
        ]
        return names, self.summarize(self.dropout(torch.cat(whole, dim=-1)))


def embedding(count: int, size: int) -> nn.Embedding:
    table = nn.Embedding(count, size, padding_idx=0)
    nn.init.uniform_(table.weight[1:], -0.1, 0.1)
    return table


def _sum(table: nn.Embedding, parts: Tensor) -> Tensor:
    """The embeddings along the last axis, added up."""
    bags = parts.flatten(end_dim=-2)
    summed = nn.functional.embedding_bag(bags, table.weight, mode="sum", padding_idx=0)
    return torch.unflatten(summed, 0, parts.shape[:-1])
