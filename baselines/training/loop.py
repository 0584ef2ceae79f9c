"""The training loop. A run that is killed and resumed ends with the same weights."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from codecorpora.baselines.training.hardware import Hardware
from codecorpora.baselines.training.schedule import Schedule
from codecorpora.errors import InputError
from codecorpora.progress import progress


@dataclass(frozen=True, slots=True)
class Task[Batch]:
    batches: Callable[[int], Sequence[Batch]]
    """An epoch's batches. They depend on its number alone, and every epoch has as many."""
    losses: Callable[[Batch], Iterable[Tensor]]
    """A batch's loss, in parts that add up. Each is back-propagated before the next is made."""
    validate: Callable[[], float] | None = None
    """Lower is better. Training ends with the best epoch's weights, or without this, the last."""


def train[Batch](
    model: nn.Module,
    task: Task[Batch],
    schedule: Schedule,
    hardware: Hardware,
    *,
    seed: int,
    checkpoint: Path,
    checkpoint_seconds: float,
) -> dict[str, Any]:
    """Train `model` in place, from `checkpoint` if it exists. Return the steps and a log."""
    optimizer = make_optimizer(model.to(hardware.device), schedule)
    per_epoch = len(task.batches(0))
    total = min(per_epoch * schedule.epochs, schedule.max_steps or sys.maxsize)
    state: dict[str, Any] = {"step": 0, "losses": [], "epochs": [], "best": None}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(state.pop("model"))
        if saved := state.pop("optimizer", None):
            optimizer.load_state_dict(saved)
        print(f"resuming at step {state['step']} of {total}", file=sys.stderr)

    saved_at = time.monotonic()
    while state["step"] < total:
        epoch, done = divmod(state["step"], per_epoch)
        batches = task.batches(epoch)[done : total - epoch * per_epoch]
        model.train()
        with progress(f"epoch {epoch + 1}", len(batches), "steps") as advance:
            for batch in batches:
                if time.monotonic() - saved_at >= checkpoint_seconds:
                    _save(checkpoint, state, model, optimizer=optimizer.state_dict())
                    saved_at = time.monotonic()
                # Seeding each step keeps dropout the same after a resume.
                torch.manual_seed(seed * 1_000_003 + state["step"])
                for group in optimizer.param_groups:
                    group["lr"] = schedule.rate(state["step"], total)
                loss = take_step(task.losses(batch), optimizer, schedule, hardware)
                if not math.isfinite(loss):
                    raise InputError(
                        f"The loss is {loss} at step {state['step'] + 1}. "
                        "Start a new run with a lower --learning-rate."
                    )
                state["losses"].append(loss)
                state["step"] += 1
                advance(1)
        _end_epoch(model, task, hardware, state)
        figures = ", ".join(f"{name} {value:.4f}" for name, value in state["epochs"][-1].items())
        print(f"epoch {epoch + 1}, step {state['step']} of {total}: {figures}", file=sys.stderr)
        if state["step"] == total:
            if state["best"]:
                model.load_state_dict(state["best"])
            _save(checkpoint, state | {"best": None}, model)
    model.eval()
    return {"steps": total, "epochs": state["epochs"]}


def make_optimizer(model: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    """Fused AdamW. Biases and norms, the tensors of one dimension, do not decay."""
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [
        {"params": [w for w in trained if w.ndim > 1], "weight_decay": schedule.weight_decay},
        {"params": [w for w in trained if w.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, schedule.learning_rate, fused=True)


def take_step(
    losses: Iterable[Tensor],
    optimizer: torch.optim.Optimizer,
    schedule: Schedule,
    hardware: Hardware,
) -> float:
    """One update. `losses` is a generator, so that its forward passes run under autocast."""
    total = 0.0
    with hardware.autocast():
        for loss in losses:
            with torch.autocast(hardware.device.type, enabled=False):
                torch.autograd.backward(loss)
            total += loss.item()
    weights = [*group["params"] for group in optimizer.param_groups]
    nn.utils.clip_grad_norm_(weights, schedule.max_gradient_norm)
    optimizer.step()
    optimizer.zero_grad()
    return total


def _end_epoch[Batch](
    model: nn.Module, task: Task[Batch], hardware: Hardware, state: dict[str, Any]
) -> None:
    log = {"loss": sum(state["losses"]) / len(state["losses"])}
    if task.validate:
        model.eval()
        with torch.no_grad(), hardware.autocast():
            log["validation"] = task.validate()
        if all(log["validation"] < earlier["validation"] for earlier in state["epochs"]):
            state["best"] = {name: w.to("cpu", copy=True) for name, w in model.state_dict().items()}
    state["epochs"].append(log)
    state["losses"] = []


def _save(path: Path, state: dict[str, Any], model: nn.Module, **more: object) -> None:
    partial = path.with_suffix(".partial")
    try:
        with partial.open("wb") as file:
            torch.save(state | more | {"model": model.state_dict()}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except (OSError, RuntimeError) as error:  # torch reports a failed write as either
        raise InputError(
            f"{path} could not be written ({error.__context__ or error}). "
            "Check the disk's free space, then run the same command to resume."
        ) from error
    finally:
        partial.unlink(missing_ok=True)
