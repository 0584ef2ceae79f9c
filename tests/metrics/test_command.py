import json
import subprocess
import sys

import pytest

from codecorpora.cli import main
from codecorpora.corpus import Corpus


@pytest.fixture
def write(tmp_path):
    def write(name, value):
        (tmp_path / name).write_text(json.dumps(value))
        return str(tmp_path / name)

    return write


def test_a_corpus_scores_its_own_snippets_in_full(sample, write, capsys):
    folder = sample / "conala_bodies"
    rows = list(Corpus.open(folder).rows("combined", "validation"))
    answers = [{"id": r["id"], "prediction": f"So:\n```python\n{r['snippet']}\n```"} for r in rows]
    options = ["--data", str(folder), "--config", "combined", "--split", "validation", "--json"]
    main(["score", "conala", write("answers.json", answers[::-1]), *options])
    scores = json.loads(capsys.readouterr().out)
    for name in ("bleu", "bleu_paper", "exact_match", "valid"):
        assert [scores[name], *scores["intervals"][name]] == pytest.approx([100] * 3)
    assert (scores["rows"], scores["cheating_rouge_l"]) == (len(rows), 0)


def test_two_files_get_a_paired_table(write, capsys):
    references = write("references.json", [{"snippet": "f(x)"}, {"snippet": "g(y)"}])
    files = write("a.json", ["f(x)", "g(y)"]), write("b.json", ["f(x)", "g(y"])
    main(["score", "conala", *files, "--references", references])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "exact_match 100.00 50.00 +50.00 0.00 to 100.00 1.000" in lines
    assert "second: syntax errors: brackets 1" in lines


@pytest.mark.parametrize(
    ("references", "more", "message"),
    [
        ([], [], "holds no references"),
        ([{"id": 1, "snippet": "x"}] * 2, [], "the id '1' 2 times"),
        ([{"intent": "x"}], [], "missing required field `snippet`"),
        (["x"], ["--split", "test"], "not of --references"),
    ],
)
def test_bad_references_are_refused(write, references, more, message):
    files = write("p.json", ["x"]), "--references", write("r.json", references)
    with pytest.raises(SystemExit, match=message):
        main(["score", "conala", *files, *more])


def test_the_other_corpus_is_refused(sample, write):
    with pytest.raises(SystemExit, match="score plots"):
        main(["score", "conala", write("p.json", ["x"]), "--data", str(sample / "juice_plots")])


def test_scoring_needs_no_torch_and_runs_no_prediction(write, tmp_path):
    code = write("p.json", ["open('ran', 'w')"])
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None, datasets=None);"
        "from codecorpora.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "score", "conala", code, "--references", code]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[1].split()[:2] == ["bleu", "100.00"]
    assert not (tmp_path / "ran").exists()
