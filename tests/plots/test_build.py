import gzip
import json
import random
import re
import subprocess
from collections import Counter

import numpy as np
import pytest
from plots_support import (
    all_rows,
    build_plots,
    dies_on_deadly_paths,
    md,
    notebook,
    one_plot,
    write_notebook,
)

from codecorpora.builders.plots import notebooks
from codecorpora.builders.plots.copies import near_copies
from codecorpora.builders.plots.splits import SHARES, deal
from codecorpora.cli import main
from codecorpora.errors import InputError

MIT = "MIT License\n\nPermission is hereby granted, free of charge, to deal without restriction"


def dropped(corpus, step):
    return corpus.manifest.ledger[step].dropped


def test_broken_files_cost_only_themselves_and_are_listed(tmp_path, capsys):
    folder = tmp_path / "in/répertoire 1"
    good = write_notebook(folder / "good.ipynb", *one_plot("ages")).read_bytes()
    broken = {
        "empty_file": b"\n",
        "merge_conflict": b"{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}",
        "lfs_pointer": b"version https://git-lfs.github.com/spec/v1\n",
        "html_page": b"\n<!DOCTYPE html><html>",
        "not_utf8": b"\x89PNG\r\n",
        "invalid_json": good[:-9],
        "not_a_notebook": b'{"cells": 3}',
    }
    for reason, data in broken.items():
        (folder / f"{reason}.ipynb").write_bytes(data)
    write_notebook(folder / ".ipynb_checkpoints/good.ipynb", *one_plot("old"))
    write_notebook(folder / "r.ipynb", *one_plot("r"), kernelspec={"language": "R"})
    outside = write_notebook(tmp_path / "outside/private.ipynb", *one_plot("private"))
    (folder / "link.ipynb").symlink_to(outside)
    (folder / "out").symlink_to(outside.parent)
    (folder / "circle").symlink_to(folder)
    (folder / "data.jsonl").write_text('{"a": 1}\n')
    (folder / "cut.jsonl.gz").write_bytes(b"\x1f\x8b")
    corpus = build_plots(tmp_path / "out", tmp_path / "in", folder / "good.ipynb")
    assert [(row["repository"], row["path"]) for row in all_rows(corpus)] == [
        ("répertoire 1", "good.ipynb")
    ]
    assert dropped(corpus, "files") == dict.fromkeys(
        [*broken, "checkpoint", "link_or_special_file"], 1
    )
    assert dropped(corpus, "notebooks") == {"not_python": 1}
    main(["dropped", str(tmp_path / "out"), "--reason", "lfs_pointer"])
    assert capsys.readouterr().out == "files\tlfs_pointer\trépertoire 1/lfs_pointer.ipynb\n"


def old_format(version, lines):
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Ages"]},
        {"cell_type": "code", "input": lines, "outputs": [{"output_type": "pyout"}]},
    ]
    return json.dumps({"nbformat": version, "worksheets": [{"cells": cells}]}).encode()


PLAIN = json.dumps(notebook(md("## Ages"), "a = 1\nplt.hist(a)"), indent=1).encode()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ipynb", b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n")),
        ("a.IPYNB", PLAIN.replace(b'"metadata": {}', b'"outputs": [NaN], "metadata": []')),
        ("a.ipynb", PLAIN.replace(b"plt.hist(a)", b"plt.hist(a, label='\\ud83d')")),
        ("a.ipynb.gz", gzip.compress(PLAIN)),
        ("a.ipynb", old_format(3, ["a = 1\n", "plt.hist(a)"])),
        ("a.ipynb", old_format(2, ["a = 1", "plt.hist(a)"])),
    ],
    ids=["bom-crlf", "nan", "surrogate", "gzip", "format-3", "format-2"],
)
def test_notebooks_as_people_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (row,) = all_rows(build_plots(tmp_path / "out", tmp_path / name))
    assert (row["description"], row["prefix"]["source"], row["program"]) == (
        "## Ages",
        "a = 1",
        "plt.hist(a)",
    )


def test_the_formats_own_notebooks_are_read(shared):
    for path in (shared / "data/notebooks/nbformat-tests").glob("*.ipynb"):
        is_read = isinstance(notebooks.read_notebook(path.read_bytes()), notebooks.Notebook)
        assert is_read == (path.name != "test3_no_worksheets.ipynb"), path.name


def test_a_file_past_the_limit_is_not_opened(tmp_path):
    write_notebook(tmp_path / "in/a.ipynb", *one_plot("ages"), "plt.plot(x)" + " " * 200_000)
    with (tmp_path / "in/huge.ipynb").open("wb") as file:
        file.truncate(notebooks.MAX_NOTEBOOK_BYTES + 1)
    corpus = build_plots(tmp_path / "out", tmp_path / "in")
    assert dropped(corpus, "files") == {"file_too_large": 1}
    assert dropped(corpus, "cells")["too_large"] == 1


def test_a_build_without_rows_says_why(tmp_path):
    write_notebook(tmp_path / "in/a.ipynb", "plt.plot(x)")
    with pytest.raises(InputError, match="1 no_description"):
        build_plots(tmp_path / "out", tmp_path / "in")
    assert not (tmp_path / "out").exists()


def test_copies_go_and_repositories_stay_apart(tmp_path):
    course = [f"step{n} = {n}" for n in range(12)]
    for n in range(30):
        write_notebook(tmp_path / f"in/r{n:02}/own.ipynb", *one_plot("shared"), *one_plot(f"v{n}"))
    write_notebook(tmp_path / "in/r00/blank.ipynb", *course, *one_plot("a"))
    write_notebook(tmp_path / "in/r01/solved.ipynb", *course, *one_plot("a"), *one_plot("b"))
    write_notebook(tmp_path / "in/r02/same.ipynb", *course, *one_plot("a"), *one_plot("b"))
    corpus = build_plots(tmp_path / "out", tmp_path / "in")
    rows = all_rows(corpus)
    assert dropped(corpus, "notebooks") == {"exact_copy": 1, "near_copy": 1}
    assert dropped(corpus, "examples") == {"copy": 29}
    assert {row["path"] for row in rows} == {"own.ipynb", "solved.ipynb"}
    assert len({(row["repository"], row["split"]) for row in rows}) == 30
    assert Counter(row["split"] for row in rows) == {"train": 27, "validation": 3, "test": 3}
    assert len({row["id"] for row in rows}) == 33
    assert len(all_rows(build_plots(tmp_path / "out", tmp_path / "in", protocol="paper"))) == 65


def test_near_copies_agree_with_comparing_every_pair():
    rng = random.Random(0)
    books = [set(rng.sample(range(12), 9)) | {rng.randrange(400)} for _ in range(40)]
    books = [{cell + 2000 * (n % 5) for cell in book} for n, book in enumerate(books)]
    kept, copies = [], []
    for place, book in enumerate(books):
        if any(len(book & other) / len(book | other) >= 0.7 for other in kept):
            copies.append(place)
        else:
            kept.append(book)
    assert copies
    assert list(near_copies([np.array(sorted(book), np.uint64) for book in books])) == copies


@pytest.mark.parametrize("seed", range(5))
def test_splits_come_near_their_shares(seed):
    sizes = {f"r{n}": 3000 // (n + 1) for n in range(60)}
    rows = Counter()
    for name, split in deal(sizes, SHARES, seed).items():
        rows[split] += sizes[name]
    assert {split: count / rows.total() for split, count in rows.items()} == pytest.approx(
        dict(SHARES), abs=0.01
    )


def test_few_repositories_fill_train_then_test():
    assert deal({"a": 5}, SHARES, 0) == {"a": "train"}
    assert deal({"a": 5, "b": 9}, SHARES, 0) == {"a": "test", "b": "train"}
    assert deal({"a": 5, "b": 9, "c": 6}, SHARES, 0) == {
        "a": "test",
        "b": "train",
        "c": "validation",
    }


@pytest.fixture
def clones(tmp_path):
    root = tmp_path / "in/owner/clone"
    for name in ("a b", "edited"):
        write_notebook(root / f"sub/{name}.ipynb", *one_plot(name[0]))
    (root / "LICENSE.txt").write_text(MIT)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    remote = ["remote", "add", "origin", "https://me:secret@github.com/Owner/Name.git"]
    for command in (["init"], remote, ["add", "."], [*identity, "commit", "-m", "a"]):
        subprocess.run(["git", "-C", root, *command], check=True, capture_output=True)
    write_notebook(root / "sub/edited.ipynb", *one_plot("changed"))
    write_notebook(tmp_path / "in/other+plain/a.ipynb", *one_plot("plain"))
    return tmp_path / "in"


def test_origin(clones, tmp_path):
    commit = subprocess.check_output(
        ["git", "-C", clones / "owner/clone", "rev-parse", "HEAD"], text=True
    )
    rows = all_rows(build_plots(tmp_path / "out", clones))
    assert {(row["repository"], row["path"], row["license"], row["url"]) for row in rows} == {
        (
            "owner/clone",
            "sub/a b.ipynb",
            "MIT",
            f"https://github.com/Owner/Name/blob/{commit.strip()}/sub/a%20b.ipynb",
        ),
        ("owner/clone", "sub/edited.ipynb", "MIT", None),
        ("other+plain", "a.ipynb", None, None),
    }
    licensed = all_rows(build_plots(tmp_path / "out", clones, licenses=["mit"]))
    assert {row["repository"] for row in licensed} == {"owner/clone"}


@pytest.mark.parametrize(
    "entry",
    [
        "owner/clone",
        "owner/name",
        "https://github.com/Owner/Name.git",
        "git@github.com:owner/name",
        "www.github.com/owner/name/",
        "https://github.com/owner/name/blob/0a1b/a%20b.ipynb#L3",
        "https://github.com/owner/name?tab=readme",
    ],
)
def test_an_excluded_repository_leaves_no_trace(clones, tmp_path, entry):
    (tmp_path / "takedowns.txt").write_bytes(f"\ufeff{entry}\r\n\r\n".encode())
    corpus = build_plots(tmp_path / "out", clones, exclude=tmp_path / "takedowns.txt")
    assert {row["repository"] for row in all_rows(corpus)} == {"other+plain"}
    for name in ("README.md", "manifest.json", "dropped.jsonl"):
        assert "owner/" not in (tmp_path / "out" / name).read_text().lower()


@pytest.mark.parametrize("folder", ["secret", "secret-main"])
def test_an_excluded_folder_of_unknown_owner_leaves_no_trace(tmp_path, folder, caplog):
    paths = [tmp_path / "kept", tmp_path / folder]
    for number, path in enumerate(paths):
        write_notebook(path / "a.ipynb", *one_plot(f"v{number}"))
    (tmp_path / "takedowns.txt").write_text("owner/secret\nowner/mistyped\n")
    corpus = build_plots(tmp_path / "out", *paths, exclude=tmp_path / "takedowns.txt")
    assert [row["repository"] for row in all_rows(corpus)] == ["kept"]
    assert caplog.messages == ["No input is from owner/mistyped."]
    assert not re.search("secret|mistyped", corpus.manifest.encode().decode())


def test_a_notebook_that_kills_workers_is_still_excluded_and_redacted(tmp_path, monkeypatch):
    for name in ("kept/a", "kept/deadly of ann@mail.org 1", "secret/deadly"):
        write_notebook(tmp_path / f"in/{name}.ipynb", *one_plot("v"))
    (tmp_path / "takedowns.txt").write_text("secret\n")
    monkeypatch.setattr("codecorpora.builders.plots.build.transform", dies_on_deadly_paths)
    corpus = build_plots(
        tmp_path / "out", tmp_path / "in", exclude=tmp_path / "takedowns.txt", workers=2
    )
    assert corpus.manifest.ledger["files"].dropped == {"crashed_worker": 1, "excluded": 1}
    listed = (tmp_path / "out/dropped.jsonl").read_text()
    assert "deadly of user@example.com" in listed
    assert "secret" not in listed


def test_workers_give_the_same_bytes(tmp_path):
    for n in range(150):
        write_notebook(tmp_path / f"in/r{n % 20}/{n}.ipynb", *one_plot(f"v{n}"))
    one, two = (build_plots(tmp_path / f"out{n}", tmp_path / "in", workers=n) for n in (1, 2))
    assert one.manifest == two.manifest
