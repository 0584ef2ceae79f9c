import json

import pytest
from toy_builder import build, contents

from codecorpora.builders.options import BuildOptions
from codecorpora.builders.session import start_build
from codecorpora.errors import InputError

OTHER_WORDS = ("other0", "other1")


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def test_a_rebuild_removes_the_old_shards_and_nothing_else(out, expected):
    old_shard = next(iter(build(out, OTHER_WORDS).manifest.shards))
    names = ["notes.txt", "data/mine.parquet", "README.md.partial", f"{old_shard}.partial"]
    mine = dict.fromkeys(names, b"mine")
    write(out, mine)
    write(out.with_name("out.work"), {"log.txt": b"mine"})
    build(out)
    assert contents(out) == expected | mine
    assert contents(out.with_name("out.work")) == {"log.txt": b"mine"}


def test_every_edited_card_is_kept(out, expected, caplog):
    build(out)
    for text in (b"first", b"second"):
        write(out, {"README.md": text})
        build(out)
    kept = {"README.edited-1.md": b"first", "README.edited-2.md": b"second"}
    assert contents(out) == expected | kept
    assert "README.edited-2.md" in caplog.text


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out/README.md", "not empty"),
        ("out/data/train.parquet", "not empty"),
        ("out/manifest.json", "not from codecorpora"),
        ("out.work/scratch/thesis.tex", "in the way"),
        ("out.work/shards/mine", "in the way"),
    ],
)
def test_a_folder_of_the_users_is_refused_untouched(tmp_path, out, name, message):
    write(tmp_path, {name: b"{}"})
    with pytest.raises(InputError, match=message):
        build(out)
    assert contents(tmp_path) == {name: b"{}"}


@pytest.mark.parametrize("name", ["../mine.parquet", "data/../../mine.parquet", "notes.txt"])
def test_a_manifest_cannot_make_a_rebuild_remove_other_files(tmp_path, out, name):
    manifest = json.loads((build(out).folder / "manifest.json").read_text())
    manifest["shards"][name] = next(iter(manifest["shards"].values()))
    write(out, {"manifest.json": json.dumps(manifest).encode(), name: b"mine"})
    with pytest.raises(InputError, match="not a shard"):
        build(out)
    assert (out / name).read_bytes() == b"mine"


def test_the_sample_never_replaces_a_real_build(out, expected):
    build(out, OTHER_WORDS, sample=True)
    build(out)
    with pytest.raises(InputError, match="holds a real build"):
        build(out, OTHER_WORDS, sample=True)
    assert contents(out) == expected


def test_one_corpus_does_not_replace_the_other(out):
    build(out)
    with pytest.raises(InputError, match="holds juice_plots"):
        start_build("conala_bodies", BuildOptions(out=out)).__enter__()


def test_a_build_that_keeps_no_rows_says_why_and_leaves_the_old_corpus(out, expected):
    build(out)
    with start_build("juice_plots", BuildOptions(out=out, workers=1)) as session:
        session.ledger.read("files", 1)
        session.ledger.drop("files", "empty_file", "caf\udce9.ipynb")
        with pytest.raises(InputError, match="Of 1 files: 1 empty_file"):
            session.finish({"all": {"train": []}}, {}, [])
    assert contents(out) == expected


def test_a_linked_folder_stays_a_link(tmp_path, out, expected):
    (tmp_path / "elsewhere").mkdir()
    out.symlink_to("elsewhere")
    build(out)
    assert out.is_symlink()
    assert contents(tmp_path / "elsewhere") == expected
