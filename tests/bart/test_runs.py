import json
import shutil
import signal
import subprocess
import sys
import threading
import time

import hub_stand_in
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from codecorpora.baselines import bart
from codecorpora.baselines.seq2seq import ablations
from codecorpora.baselines.seq2seq.slots import Slots
from codecorpora.errors import InputError


def read(path):
    return json.loads(path.read_text())


def test_a_tiny_model_memorises_its_rows(memorised, pairs):
    assert read(memorised / "predictions.json") == [snippet for _, snippet in pairs]
    scores = read(memorised / "scores.json")
    assert [scores[name] for name in ablations.SCORES] == pytest.approx([100] * 4)
    assert not (memorised / "checkpoint.pt").exists()


def test_the_saved_model_generates_with_transformers_alone(memorised, pairs, tiny_bart):
    model = AutoModelForSeq2SeqLM.from_pretrained(memorised / "model")
    tokenizer = AutoTokenizer.from_pretrained(memorised / "model")
    for intent, snippet in (pairs[2], pairs[-1]):
        slots = Slots.find(intent)
        inputs = tokenizer(f"{slots.intent}\nIs it f?\nf(x)", return_tensors="pt")
        text = tokenizer.decode(model.generate(**inputs)[0], skip_special_tokens=True)
        assert slots.fill(text) == snippet
    assert str(tiny_bart) not in (memorised / "model/codecorpora.json").read_text()


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_predict_only_reads_the_model_as_it_was_trained(run_bart, memorised, tmp_path, recipe):
    model = memorised / "model"
    run_bart("--model", model, "--predict-only", "--recipe", recipe, "--out", tmp_path)
    assert read(tmp_path / "predictions.json")[2] == "', '.join(words)"
    assert read(tmp_path / "scores.json")["training"] is None


def test_the_papers_recipe_learns_but_cannot_repeat_a_trigram(memorise, run_bart, tmp_path, pairs):
    run_bart(*memorise, "--recipe", "paper", "--out", tmp_path)
    predictions = read(tmp_path / "predictions.json")
    assert predictions[3] == pairs[3][1]
    assert predictions[5].startswith("[0, 0")
    assert predictions[5] != pairs[5][1]
    assert "validation" in read(tmp_path / "scores.json")["training"]["epochs"][0]


def test_a_killed_run_resumes_to_the_same_weights(
    memorise, options, run_bart, memorised, tmp_path, capsys
):
    more = [*memorise, "--out", str(tmp_path)]
    command = [sys.executable, bart.__file__, *options, *more, "--checkpoint-seconds", "0.01"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "checkpoint.pt").exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    step = torch.load(tmp_path / "checkpoint.pt")["step"]
    run_bart(*more)
    assert f"resuming at step {step} of" in capsys.readouterr().err
    resumed, whole = (load_file(out / "model/model.safetensors") for out in (tmp_path, memorised))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_a_finished_run_is_only_read(memorise, run_bart, memorised, capsys):
    run_bart(*memorise, "--out", memorised, "--json")
    printed = capsys.readouterr()
    assert json.loads(printed.out) == read(memorised / "scores.json")
    assert "epoch" not in printed.err


def test_a_run_of_other_rows_is_refused(memorise, run_bart, memorised, monkeypatch):
    load_corpus = bart.load_corpus

    def with_one_change(*names):
        splits = load_corpus(*names)
        splits["train"][-1]["snippet"] += " "
        return splits

    monkeypatch.setattr(bart, "load_corpus", with_one_change)
    with pytest.raises(SystemExit, match=r"\(data was"):
        run_bart(*memorise, "--out", memorised)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--data", "nowhere"], "codecorpora build conala"),
        (["--config", "mined10k"], "no split 'test'"),
        (["--config", "absent"], "Config 'absent'"),
        (["--model", "."], "--model . is no sequence-to-sequence model"),
        (["--learning-rate", "1e30"], "lower --learning-rate"),
        (["--push", "nameless"], "USER/NAME"),
        (["--ablations", "--inputs", "body"], "leave out"),
    ],
)
def test_mistakes_get_one_line(run_bart, tmp_path, monkeypatch, more, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=message):
        run_bart(*more)


def test_a_mistyped_model_does_not_spoil_its_folder(run_bart, tmp_path):
    with pytest.raises(SystemExit, match="--model"):
        run_bart("--model", tmp_path, "--out", tmp_path / "run")
    run_bart("--max-steps", 1, "--recipe", "paper", "--out", tmp_path / "run")
    assert read(tmp_path / "run/scores.json")["training"]["steps"] == 1


def test_ablations_skip_finished_runs(run_bart, memorised, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(ablations, "CONALA_INPUTS", ["intent", "body"])
    more = ["--ablations", "--seeds", 2, "--max-steps", 1, "--out", tmp_path]
    more += ["--model", memorised / "model"]
    run_bart(*more, "--json")
    table = json.loads(capsys.readouterr().out)
    runs = [read(tmp_path / f"combined-intent-seed{n}/scores.json")["bleu"] for n in (0, 1)]
    assert (len(table), table[1]["bleu"]["runs"]) == (4, runs)
    assert len({read(path)["settings"]["data"] for path in tmp_path.glob("*/run.json")}) == 4

    assert not list(tmp_path.glob("*/model"))

    shutil.rmtree(tmp_path / "curated-body-seed1")
    run_bart(*more)
    printed = capsys.readouterr()
    assert printed.err.count("training rows") == 1
    assert f"{sum(runs) / 2:.2f} ± {abs(runs[0] - runs[1]) / 2:.2f}" in printed.out.splitlines()[2]


@pytest.fixture
def model_hub(monkeypatch):
    from huggingface_hub import constants

    for action, route in hub_stand_in.ROUTES.items():
        monkeypatch.setitem(hub_stand_in.ROUTES, action, route.replace("/datasets/", "/models/"))
    with hub_stand_in.Hub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        yield server
        server.shutdown()


def test_push_uploads_the_model_privately(memorise, run_bart, memorised, model_hub):
    for _ in range(2):
        run_bart(*memorise, "--out", memorised, "--push", "user/model")
    repository = model_hub.repositories["user/model"]
    assert repository.private
    saved = {path.name: path.read_bytes() for path in (memorised / "model").iterdir()}
    assert repository.files == saved | {".gitattributes": b""}


@pytest.mark.parametrize(("private", "message"), [(False, "is public"), (True, "another model")])
def test_push_leaves_other_repositories_alone(memorised, model_hub, private, message):
    model_hub.repositories["user/model"] = repository = hub_stand_in.Repository(private)
    repository.commit({"config.json": b"{}"})
    with pytest.raises(InputError, match=message):
        bart.upload(memorised / "model", "user/model")
    assert model_hub.writes == []
