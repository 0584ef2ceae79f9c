import json
import re

import pyarrow as pa
import pytest
from toy_builder import plot_row

from codecorpora.cli import main
from codecorpora.errors import InputError
from codecorpora.schemas import PLOTS_SCHEMA
from codecorpora.verify import verify


@pytest.fixture
def folder(write_corpus):
    return write_corpus(train=[plot_row("a"), plot_row("b")], test=[plot_row("c")])


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def spans(*items):
    return [dict(zip(("start", "end", "kind"), item, strict=True)) for item in items]


def pair(number, **changes):
    return {"id": str(number), "question_id": number, "intent": "i", "snippet": "s"} | changes


@pytest.mark.parametrize("corpus", ["conala_bodies", "juice_plots"])
def test_the_sample_is_sound(sample, corpus, capsys):
    main(["verify", str(sample / corpus), "--json"])
    found = json.loads(capsys.readouterr().out)
    assert found["configs"][0] in ("curated", "templates")
    assert not found["card_edited"]


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (flip_a_byte, "bytes changed"),
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(b"PAR1"), "cut short"),
    ],
)
def test_a_damaged_shard_is_named(folder, damage, cause):
    damage(shard := next(folder.glob("data/test-*")))
    with pytest.raises(SystemExit, match=f"{re.escape(str(shard))}.*{cause}"):
        main(["verify", str(folder)])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", '"rows": 2', '"rows": 3', "parquet has 2 rows"),
        (
            "manifest.json",
            '"ledger": {',
            '"ledger": {"x": {"read": 2, "kept": 1, "dropped": {}}',
            "manifest.json: ledger step 'x' read 2",
        ),
        ("README.md", "data/test-", "data/best-", "README.md lists other"),
        ("README.md", "configs:", "configs: [", "README.md has a header that cannot be read"),
        (
            "README.md",
            "num_examples: 2",
            "num_examples: 5",
            "README.md: config 'all' does not load",
        ),
    ],
)
def test_a_manifest_or_card_that_is_wrong_is_named(folder, name, old, new, message):
    edit(folder / name, old, new)
    with pytest.raises(InputError, match=message):
        verify(folder)


def test_a_path_that_datasets_cannot_load_is_blamed_and_others_load(folder):
    folder = folder.rename(folder.with_name("my plots é"))
    assert verify(folder).rows == 3
    with pytest.raises(InputError, match="Move the folder"):
        verify(folder.rename(folder.with_name("plots [old]")))


def test_a_card_may_be_added_to(folder):
    edit(folder / "README.md", "## Limits", "Write to us.\n\n## Limits")
    assert verify(folder).card_edited


def test_a_wrong_column_type_is_named(write_corpus, monkeypatch):
    wide = PLOTS_SCHEMA.set(
        PLOTS_SCHEMA.get_field_index("cell_index"), pa.field("cell_index", "i8")
    )

    def widen(session):
        write = session.write
        monkeypatch.setattr(
            session, "write", lambda stem, tables: write(stem, [tables[0].cast(wide)])
        )

    with pytest.raises(InputError, match="wrong schema, in cell_index"):
        verify(write_corpus(train=[plot_row("a")], prepare=widen))


@pytest.mark.parametrize(
    "bad",
    [
        pytest.param([(0, 1, "text"), (2, 3, "text")], id="gap"),
        pytest.param([(0, 2, "text"), (1, 2, "text")], id="overlap"),
        pytest.param([(0, 2, "text")], id="short"),
        pytest.param([(0, 6, "text")], id="in-bytes"),
        pytest.param([(0, 3, "bold")], id="unknown-kind"),
        pytest.param([], id="none"),
    ],
)
def test_spans_must_tile_the_body(write_corpus, bad):
    rows = [
        pair(1, body="a😀c", spans=spans((0, 2, "text"), (2, 3, "inline_code"))),
        pair(2),
        pair(3, body="a😀c", spans=spans(*bad)),
    ]
    with pytest.raises(InputError, match=r"train-.*row 3 do not tile"):
        verify(write_corpus("conala_bodies", train=rows))


@pytest.mark.parametrize("column", ["prefix", "local_context", "distant_context"])
def test_marks_must_lie_in_their_code(write_corpus, column):
    good, bad = ({"source": "df", "spans": spans((0, end, "DF"))} for end in (2, 3))
    row = plot_row("b", **{column: bad if column == "prefix" else [good, good, bad]})
    with pytest.raises(InputError, match=f"row b do not fit its {column}"):
        verify(write_corpus(train=[plot_row("a"), row]))


def test_ids_must_not_repeat(write_corpus):
    with pytest.raises(InputError, match="id a repeats in all/train"):
        verify(write_corpus(train=[plot_row("a"), plot_row("a")]))


def test_a_question_may_be_in_two_splits_only_under_paper(write_corpus):
    splits = {"train": [pair(1)], "test": [pair(2, question_id=1)]}
    with pytest.raises(InputError, match="test row 2 shares its question_id with the train"):
        verify(write_corpus("conala_bodies", **splits))
    assert verify(write_corpus("conala_bodies", protocol="paper", **splits)).rows == 2


@pytest.mark.parametrize(
    ("shared", "refused_by", "allowed_by"),
    [
        ({"repository": "repository-a", "path": "other.ipynb"}, "repository", "given"),
        ({"description": "Draw a", "program": "plt.hist(a)"}, "given", None),
    ],
)
def test_plot_splits_are_apart_as_the_manifest_says(write_corpus, shared, refused_by, allowed_by):
    splits = {"train": [plot_row("a")], "test": [plot_row("b", **shared)]}
    with pytest.raises(InputError, match="test row b shares"):
        verify(write_corpus(split_by=refused_by, **splits))
    if allowed_by:
        assert verify(write_corpus(split_by=allowed_by, **splits)).rows == 2
