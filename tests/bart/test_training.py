"""The parts that both baselines share."""

import json
from pathlib import Path

import pytest
import torch

from codecorpora.baselines.training.hardware import Hardware
from codecorpora.baselines.training.loop import Task, train
from codecorpora.baselines.training.runs import open_run
from codecorpora.baselines.training.schedule import Schedule
from codecorpora.errors import InputError

SCHEDULE = Schedule(epochs=3, batch_size=1, learning_rate=0.1)


def fit(checkpoint, *, stop_at=None):
    """Validation says that the second epoch is best. Return the weights then, and at the end."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))
    at_epoch, last = {}, [None]

    def losses(batch):
        if batch == stop_at:
            raise KeyboardInterrupt
        last[0] = batch
        yield model(torch.ones(8)).sum()

    def validate():
        at_epoch[last[0][0]] = model[1].weight.clone()
        return [3.0, 1.0, 2.0][last[0][0]]

    task = Task(lambda epoch: [(epoch, step) for step in range(4)], losses, validate)
    hardware = Hardware(torch.device("cpu"), bf16=False)
    log = train(
        model, task, SCHEDULE, hardware, seed=1, checkpoint=checkpoint, checkpoint_seconds=0
    )
    return log, at_epoch, model[1].weight


def test_training_ends_with_the_best_epoch(tmp_path):
    log, at_epoch, final = fit(tmp_path / "checkpoint.pt")
    assert log["steps"] == 12
    assert final.equal(at_epoch[1])
    assert not final.equal(at_epoch[2])


@pytest.mark.parametrize("stop_at", [(0, 2), (1, 0), (2, 3), None])
def test_resuming_changes_nothing(tmp_path, stop_at):
    log, _, whole = fit(tmp_path / "whole.pt")
    if stop_at:
        with pytest.raises(KeyboardInterrupt):
            fit(tmp_path / "cut.pt", stop_at=stop_at)
    else:
        fit(tmp_path / "cut.pt")
    # Step (0, 0) is behind it, so a run that began again would stop there.
    resumed_log, _, resumed = fit(tmp_path / "cut.pt", stop_at=(0, 0))
    assert resumed.equal(whole)
    assert resumed_log == log


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_keeps_the_last_checkpoint(tmp_path):
    checkpoint = tmp_path / "checkpoint.pt"
    with pytest.raises(KeyboardInterrupt):
        fit(checkpoint, stop_at=(1, 1))
    last = checkpoint.read_bytes()
    checkpoint.with_suffix(".partial").symlink_to("/dev/full")
    with pytest.raises(InputError, match="No space left"):
        fit(checkpoint)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [last]


def test_the_rate_rises_then_falls_in_a_line():
    rates = [SCHEDULE.rate(step, 100) for step in range(100)]
    assert rates[:5] == pytest.approx([0.02, 0.04, 0.06, 0.08, 0.1])
    assert rates[4:] == pytest.approx([0.1 * left / 96 for left in range(96, 0, -1)])


@pytest.mark.parametrize("name", ["notes.txt", "scores.json", "run.json"])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="not from a run"), open_run(tmp_path, {}):
        pass
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "{}"}


def test_other_settings_are_named_and_refused(tmp_path):
    with open_run(tmp_path, {"schedule": SCHEDULE}) as run:
        run.checkpoint.touch()
    other = {"schedule": Schedule(epochs=4, batch_size=1, learning_rate=0.1)}
    with pytest.raises(InputError, match=r"\(epochs was 3, is now 4\)"), open_run(tmp_path, other):
        pass


def test_one_process_has_a_run_at_a_time(tmp_path):
    with (
        open_run(tmp_path, {}),
        pytest.raises(InputError, match="Another process"),
        open_run(tmp_path, {}),
    ):
        pass


def test_a_run_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"codecorpora_run": 2, "settings": {}}))
    with pytest.raises(InputError, match="upgrade"), open_run(tmp_path, {}):
        pass
