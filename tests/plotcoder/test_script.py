import json

import pytest

from codecorpora.baselines import plotcoder
from codecorpora.baselines.pointer.storage import WEIGHTS
from codecorpora.baselines.training import loop
from codecorpora.cli import main
from codecorpora.command import run_command


@pytest.fixture
def script(juice, capsys):
    def run(*arguments):
        capsys.readouterr()
        argv = list(map(str, ["--data", juice, "--device", "cpu", *arguments]))
        run_command(plotcoder.add_arguments, plotcoder.run, description=None, argv=argv)
        return capsys.readouterr().out

    return run


def test_a_run_its_scores_and_its_model_agree(script, juice, tmp_path, capsys):
    first, second = tmp_path / "first", tmp_path / "second"
    scores = json.loads(script("--max-steps", 3, "--out", first, "--json"))
    assert scores == json.loads((first / "scores.json").read_text())
    assert (scores["training"]["steps"], scores["valid"]) == (3, 100)
    main(["score", "plots", str(first / "predictions.json"), "--data", str(juice), "--json"])
    assert json.loads(capsys.readouterr().out).items() <= scores.items()
    script("--model", first / "model", "--out", second)
    assert (second / "predictions.json").read_text() == (first / "predictions.json").read_text()


def test_an_interrupted_run_ends_with_the_same_weights(script, tmp_path, monkeypatch):
    options = ["--max-steps", 4, "--batch-size", 4, "--checkpoint-seconds", 1e-9, "--out"]
    script(*options, tmp_path / "whole")
    take_step, steps = loop.take_step, []

    def interrupt_the_third(*arguments):
        steps.append(1)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return take_step(*arguments)

    monkeypatch.setattr(loop, "take_step", interrupt_the_third)
    with pytest.raises(SystemExit):
        script(*options, tmp_path / "cut")
    script(*options, tmp_path / "cut")
    assert len(steps) == 5
    whole, cut = ((tmp_path / name / "model" / WEIGHTS).read_bytes() for name in ("whole", "cut"))
    assert whole == cut


def test_the_table_gives_the_mean_of_its_runs(script, tmp_path):
    options = ["--ablations", "--seeds", 2, "--max-steps", 1, "--out", tmp_path]
    table = json.loads(script(*options, "--json"))
    assert len(table) == 6
    for line in table:
        figures = line["plot_type_accuracy"]
        assert len(figures["runs"]) == (2 if "paired" in line else 1)
        assert figures["mean"] == pytest.approx(sum(figures["runs"]) / len(figures["runs"]))
    assert "faithful-no-linking less faithful: " in script(*options)


@pytest.mark.parametrize(
    "options",
    [["--config", "all"], ["--no-code", "--no-description"], ["--faithful", "--precision", "bf16"]],
)
def test_other_settings_write_plots(script, tmp_path, options):
    assert json.loads(script(*options, "--max-steps", 2, "--out", tmp_path, "--json"))["valid"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--floor", "commonest-shape", "--no-linking"], "do not go with"),
        (["--seeds", 2], "use --seed"),
        (["--split", "dev"], "no split 'dev'"),
        (["--model", "nowhere"], "has no plotcoder.json"),
    ],
)
def test_mistakes_get_one_line(script, options, message):
    with pytest.raises(SystemExit, match=message):
        script(*options)
