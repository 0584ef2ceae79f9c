import json

import pytest

from codecorpora.cli import main
from codecorpora.corpus import Corpus
from codecorpora.prompts import PLOTS_COLUMNS, plots_prompt, subset


def prompts(capsys, *arguments):
    capsys.readouterr()
    main(["prompts", *map(str, arguments)])
    return [json.loads(line) for line in capsys.readouterr().out.split("\n")[:-1]]


def test_a_prompt_has_the_inputs_and_not_the_answer(rows):
    prompt = plots_prompt({name: rows[3][name] for name in PLOTS_COLUMNS})
    shown = ("import seaborn", "read_csv", "people: [", "sns.kdeplot", "Daily sales", "fit = days")
    places = [prompt.index(text) for text in shown]
    assert places == sorted(places)
    assert "plt.plot" not in prompt


@pytest.mark.parametrize(
    ("inputs", "kept"),
    [
        ("all", {"Shares", "one slice", "read_csv", "boxplot"}),
        ("no-description", {"read_csv", "boxplot"}),
        ("no-distant-context", {"Shares", "one slice", "boxplot"}),
        ("no-code", {"Shares", "one slice"}),
    ],
)
def test_input_settings(rows, inputs, kept):
    prompt = plots_prompt(rows[-1], inputs)
    assert {
        text for text in ("Shares", "one slice", "read_csv", "boxplot") if text in prompt
    } == kept


def test_a_description_cannot_close_its_fence(rows):
    assert "````markdown\n```\nstop\n````" in plots_prompt(rows[0] | {"description": "```\nstop"})


def test_a_limit_gives_the_same_rows_to_prompts_and_score(juice, tmp_path, capsys):
    options = ["--split", "train", "--limit", "3"]
    sources = {row["id"]: row["source"] for row in Corpus.open(juice).rows(None, "train")}
    path = tmp_path / "answers.json"
    path.write_text(json.dumps([sources[line["id"]] for line in prompts(capsys, juice, *options)]))
    main(["score", "plots", str(path), "--data", str(juice), "--json", *options])
    scores = json.loads(capsys.readouterr().out)
    assert (scores["rows"], scores["exact_match"]) == (3, 100)


def test_a_sample_is_spread_and_grows_by_adding():
    ids = [f"{number:04}" for number in range(1000)]
    assert subset(ids, 10) == subset(ids[::-1], 10) < subset(ids, 100)
    assert len({row_id[:2] for row_id in subset(ids, 100)}) == 10


def test_conala_prompts(sample, capsys):
    folder = sample / "conala_bodies"
    rows = list(Corpus.open(folder).rows(None, "test"))
    whole, bare = prompts(capsys, folder), prompts(capsys, folder, "--inputs", "intent")
    assert [line["id"] for line in whole] == [row["id"] for row in rows]
    for row, with_body, without in zip(rows, whole, bare, strict=True):
        assert row["intent"] in without["prompt"]
        assert with_body["prompt"].endswith(without["prompt"])
        if row["body"]:
            assert row["body"].strip() in with_body["prompt"]
            assert row["body"].strip() not in without["prompt"]


def test_another_corpus_setting_is_refused(juice, capsys):
    with pytest.raises(SystemExit, match="not an input setting: all, "):
        prompts(capsys, juice, "--inputs", "body")
