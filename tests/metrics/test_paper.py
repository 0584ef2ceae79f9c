"""The published scores of the paper's released predictions."""

import csv
import json
import lzma
import statistics

import pytest

from codecorpora.baselines.scoring.conala import Reference, read_references, score


def unpack(shared, name):
    return json.loads(lzma.decompress((shared / f"data/conala/paper/{name}.json.xz").read_bytes()))


def score_runs(released, references):
    return {
        run: score([beams[:1] for beams in rows], references)
        for run, rows in released["seeds"].items()
    }


@pytest.mark.parametrize(
    ("ablation", "means"),
    [
        ("baseline", {"bleu": 24.86, "bleu_paper": 25.94}),
        ("baseline-mined", {}),
        ("body", {}),
        ("body-mined", {"bleu": 34.00, "bleu_paper": 34.77}),
        ("body-without-code", {}),
        ("body-without-text", {}),
    ],
)
def test_against_conala_the_scores_are_the_official_scripts(shared, ablation, means):
    references = read_references(shared / "data/conala/conala-test.json")
    runs = score_runs(unpack(shared, f"predictions/{ablation}"), references)
    with (shared / "cases/bleu.tsv").open() as file:
        cases = [
            case for case in csv.DictReader(file, delimiter="\t") if case["ablation"] == ablation
        ]
    assert len(cases) == 5
    for case in cases:
        for name in ("bleu", "exact_match"):
            assert runs[case["run"]][name] == pytest.approx(float(case[name]), abs=0.001)
    for name, mean in means.items():
        assert statistics.mean(run[name] for run in runs.values()) == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize(
    ("ablation", "mean"),
    [("baseline", 26.24), ("baseline-mined", 30.55), ("body", 34.35), ("body-mined", 35.32)],
)
def test_against_its_own_references_the_scores_are_the_papers(shared, ablation, mean):
    released = unpack(shared, f"predictions/{ablation}")
    runs = score_runs(released, list(map(Reference, released["references"])))
    for run, scores in runs.items():
        recorded = released["recorded"][run]
        assert scores["bleu_paper"] == pytest.approx(recorded["BLEU"])
        for order, word in enumerate(("Unigram", "Bigram", "Trigram"), 1):
            expected = recorded[f"BLEU-{word}-Precision"]
            assert scores[f"precision_{order}_paper"] == pytest.approx(expected)
        # The paper's ROUGE is the median of an unseeded bootstrap, ours the mean itself.
        assert scores["rouge_2"] == pytest.approx(recorded["ROUGE-2"], abs=0.2)
        assert scores["rouge_l"] == pytest.approx(recorded["ROUGE-L"], abs=0.2)
    found = statistics.mean(scores["bleu_paper"] for scores in runs.values())
    assert found == pytest.approx(mean, abs=0.01)


def test_cheating(shared):
    released = unpack(shared, "cheating")
    rows = released["rows"]
    references = [Reference(row["reference"], body=row["body"]) for row in rows]
    scores = score([[row["prediction"]] for row in rows], references)
    assert scores["cheating_precision_2"] == pytest.approx(10.22, abs=0.005)
    assert scores["cheating_precision_3"] == pytest.approx(12.59, abs=0.005)
    # The records cover two more rows than were released.
    for ours, theirs in (("cheating_rouge_2", "ROUGE-2"), ("cheating_rouge_l", "ROUGE-L")):
        assert scores[ours] == pytest.approx(
            released["recorded_cheating"][theirs]["mean"], abs=0.03
        )
