import json

import pytest
from plots_support import all_rows, build_plots, notebook, one_plot


def record(topic, repo, path="a.ipynb", code=None):
    context = [
        {
            "cell_type": "markdown",
            "distance_target": 1,
            "nl": ["Plot"],
            "nl_original": f"Plot {topic}",
        },
        {"cell_type": "code", "distance_target": 3, "code": f"{topic} = [1]\nplt.plot(old)"},
        {"cell_type": "raw", "distance_target": 4, "code": "not code", "code_tokens": None},
    ]
    code = code or f"plt.hist({topic})"
    return {"code": code, "context": context, "metadata": {"repo": repo, "path": path}}


def write_lines(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def splits(corpus):
    return {(row["split"], *row["data"]) for row in all_rows(corpus)}


@pytest.fixture
def data_set(tmp_path):
    write_lines(
        tmp_path / "in/train.jsonl",
        record("a", "o/a"),
        record("b", "o/b", "hw/Solution.ipynb"),
        record("c", "o/c", "assignment1.ipynb"),
        record("leaks", "o/b"),
        record("e", "o/a"),
        record("f", "o/a", code="sns.kdeplot(f)"),
    )
    write_lines(tmp_path / "in/dev.jsonl", record("d", "o/d"))
    write_lines(tmp_path / "in/test.jsonl", record("e", "o/e"), "a broken line")
    return tmp_path / "in"


def test_clean_keeps_copies_and_tested_repositories_out_of_train(data_set, tmp_path):
    corpus = build_plots(tmp_path / "out", data_set)
    found = splits(corpus)
    assert {pair for pair in found if "hard" not in pair[0]} == {
        ("train", "a"),
        ("train", "f"),
        ("dev_gold", "d"),
        ("test_gold", "e"),
    }
    assert sorted(name for name, _ in found if "hard" in name) == ["dev_hard", "test_hard"]
    assert corpus.manifest.ledger["files"].dropped == {"not_a_notebook": 1}


def test_paper_keeps_plotcoders_choices(data_set, tmp_path):
    assert splits(build_plots(tmp_path / "out", data_set, protocol="paper")) == {
        *(("train", name) for name in ("a", "leaks", "e")),
        *(("dev_hard", "b"), ("test_hard", "c"), ("dev_gold", "d"), ("test_gold", "e")),
    }


def test_both_shapes_of_the_archive(tmp_path):
    odd = notebook(*one_plot("a"), repo="o/a", path="a.ipynb")
    odd["cells"][:0] = [{"cell_type": "code"}, {"source": "text", "metadata": []}]
    write_lines(tmp_path / "in/train/0.jsonl", odd)
    write_lines(tmp_path / "in/nbgrader/0.jsonl", notebook(*one_plot("b"), repo="o/b", path="b"))
    contents = json.dumps(notebook(*one_plot("c")))
    write_lines(
        tmp_path / "in/exercise/0.jsonl", {"repo": "o/c", "path": "c", "contents": contents}
    )
    found = {name: split for split, name in splits(build_plots(tmp_path / "out", tmp_path / "in"))}
    assert (found["a"], {found["b"], found["c"]}) == ("train", {"dev_gold", "test_gold"})


def test_a_real_record(shared, tmp_path):
    (row,) = all_rows(build_plots(tmp_path / "out", shared / "data/notebooks/juice-sample.jsonl"))
    assert row["program"] == "plt.plot(fpr, tpr)"
    assert row["description"] == "Plot the ROC curve for the 'best' model."
    assert row["local_context"][-1]["source"] == "metrics.confusion_matrix(y, model2.predict(X))"
    assert row["repository"] == "estimand/ga-data-science"
