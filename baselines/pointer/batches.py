"""Padded batches of rows, as the model takes them. Padding is 0 throughout."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor

from codecorpora.baselines.pointer.examples import Arrays


@dataclass(frozen=True, slots=True)
class Inputs:
    words: Tensor
    """[row, word, part]: the description, the comments and an end token."""
    code: Tensor
    """[row, token, part]"""
    links: Tensor
    """[row, token]: the place of the same word in `words`, or of the end token."""
    owners: Tensor
    """[row, token]: which name the token is, from 1."""
    marks: Tensor
    """[row, name]: from 1."""
    latest: Tensor
    """[row, name]: the place of its last token."""
    features: Tensor | None = None
    """[row, name, feature]"""
    definitions: Tensor | None = None
    """[row, name, token]"""
    last_plot: Tensor | None = None
    """[row, token]"""
    hints: Tensor | None = None
    """[row, piece, hint]"""


@dataclass(frozen=True, slots=True)
class Steps:
    last_piece: Tensor
    """[row, step]"""
    last_name: Tensor
    """[row, step]: from 1."""
    valid: Tensor
    """[row, step, piece]"""
    relations: Tensor | None = None
    """[row, step, name, relation]"""
    echoed: Tensor | None = None
    """[row, step, plot above]: a piece, from 1."""


def collate[T: (Inputs, Steps)](kind: type[T], rows: Sequence[Arrays], device: torch.device) -> T:
    names = (field.name for field in fields(kind) if field.name in rows[0])
    return kind(**{name: padded(rows, name, device) for name in names})


def padded(rows: Sequence[Arrays], name: str, device: torch.device) -> Tensor:
    """Bytes are packed bits, and are unpacked."""
    arrays = [row[name] for row in rows]
    shape = np.max([array.shape for array in arrays], axis=0)
    batch = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for target, array in zip(batch, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    if batch.dtype == np.uint8:
        batch = np.unpackbits(batch.view(np.uint8)).reshape(*batch.shape[:-1], -1)
    return torch.from_numpy(batch).to(device)
