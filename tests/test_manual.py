"""The manual's examples, run as written."""

import re
import shlex
from pathlib import Path

import datasets
import pytest

from codecorpora import api
from codecorpora.cli import main
from codecorpora.corpus import Corpus

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.mark.usefixtures("elsewhere")
@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_example_prints_what_the_page_shows(page, capsys):
    if page == "README.md":
        main(shlex.split(blocks(page, "sh")[0].splitlines()[0], comments=True)[3:])
        capsys.readouterr()
    exec(blocks(page, "python")[0], {})
    assert capsys.readouterr().out == blocks(page, "text")[0]


def test_the_table_of_canonical_forms():
    page = (ROOT / "docs/canonical-form.md").read_text()
    rows = re.findall(r"^\| `(.+?)` \| `(.+?)` \| `(\w+)` \|$", page, re.M)
    assert len(rows) > 10
    for written, program, plot_type in rows:
        plot = api.canonicalize(written)
        assert (plot.program, plot.plot_type) == (program, plot_type)
    assert all(f"`{reason}`" in page for reason in api.Drop)


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_api_builds_and_scores_conala(tmp_path):
    sample = ROOT / "builders/sample/conala"
    files = {name: str(sample / f"{name}.jsonl") for name in ("train", "test", "questions")}
    result = api.build_conala(**files, out=str(tmp_path / "out"), seed=3)
    assert (list(result.manifest.configs), result.manifest.settings["seed"]) == (["curated"], 3)
    rows = list(Corpus.open(result.folder).rows("curated", "test"))
    assert rows[0]["intent"] in api.render(rows[0], "intent")
    answers = [f"Here:\n```python\n{row['snippet']}\n```" for row in rows]
    assert api.score(answers, result.folder)["exact_match"] == 100
    with pytest.raises(api.InputError, match="predictions for"):
        api.score(answers[1:], result.folder)


def test_the_api_builds_plots(tmp_path):
    notebooks = str(ROOT / "builders/sample/notebooks")
    result = api.build_plots(notebooks, local_cells=1, out=tmp_path / "out")
    rows = Corpus.open(result.folder).rows("all", "train")
    assert {len(row["local_context"]) for row in rows} == {1}
    with pytest.raises(api.InputError, match="other_license"):
        api.build_plots(notebooks, licenses="MIT", out=tmp_path / "licensed")
