import io

import pytest
import toy_builder
from datasets import load_dataset
from hub_stand_in import Repository
from toy_builder import plot_row

from codecorpora import hub as hub_module
from codecorpora.cli import main
from codecorpora.corpus import Corpus
from codecorpora.errors import InputError

NAME = "user/corpus"


def push(folder, *options):
    main(["push", str(folder), NAME, *options])


def published(folder):
    names = [*Corpus.open(folder).manifest.shards, "README.md", "manifest.json"]
    return {".gitattributes": b""} | {name: (folder / name).read_bytes() for name in names}


@pytest.fixture
def folder(write_corpus):
    return write_corpus(train=[plot_row("a"), plot_row("b", license=None)], test=[plot_row("c")])


@pytest.fixture
def quick(monkeypatch):
    """Leave out the verifying, which has tests of its own."""
    monkeypatch.setattr(hub_module, "verify", lambda _folder: None)


def test_the_tests_notice_a_connection_that_they_did_not_allow(hub, reachable, folder, quick):
    reachable.clear()
    with pytest.raises(pytest.fail.Exception, match="tried to reach"):
        push(folder)


def test_push_load_rebuild_push_and_load_again(hub, build_conala, tmp_path):
    def functions(**options):
        data = load_dataset(NAME, "mined10k", cache_dir=tmp_path / "cache", **options)
        return [row["snippet"].partition("(")[0] for split in data.values() for row in split]

    folder = build_conala("first")
    (folder / "notes.txt").write_text("private")
    push(folder)
    repository = hub.repositories[NAME]
    assert repository.private
    assert repository.files == published(folder)
    assert functions() == functions(streaming=True) == ["first"] * 36

    push(build_conala("second"))
    assert repository.files == published(folder)
    assert functions() == functions(streaming=True) == ["second"] * 36
    assert hub.writes == ["create", "commit", "commit"]
    assert list(repository.tags.values()) == list(repository.commits)[1:]
    assert functions(revision=next(iter(repository.tags))) == ["first"] * 36


@pytest.mark.usefixtures("quick")
def test_shards_that_the_repository_ignores_are_not_left_out_in_silence(hub, folder):
    repository = hub.repositories[NAME] = Repository(private=True)
    repository.commit({".gitignore": b"data/\n"})
    with pytest.raises(SystemExit, match=r"\.gitignore in user/corpus shuts out data/"):
        push(folder)
    assert hub.writes == []
    repository.commit({".gitattributes": b"", ".gitignore": b"notes/\n"})
    push(folder)
    assert repository.files == published(folder) | {".gitignore": b"notes/\n"}


def test_a_damaged_folder_is_not_pushed(hub, folder):
    next(folder.glob("data/*")).unlink()
    with pytest.raises(SystemExit, match="is missing"):
        push(folder)
    assert hub.writes == []


@pytest.mark.usefixtures("quick")
class TestAfterVerifying:
    def test_a_second_push_changes_nothing(self, hub, folder, capsys):
        push(folder)
        tags = dict(hub.repositories[NAME].tags)
        push(folder)
        assert hub.writes == ["create", "commit"]
        assert hub.repositories[NAME].tags == tags
        assert "Nothing to change" in capsys.readouterr().out

    def test_an_edited_card_is_pushed_under_a_new_tag(self, hub, folder):
        push(folder)
        with (folder / "README.md").open("a") as card:
            card.write("Write to us.\n")
        push(folder)
        assert hub.repositories[NAME].files == published(folder)
        assert len(hub.repositories[NAME].tags) == 2

    def test_only_the_old_builds_shards_are_removed(self, hub, folder, write_corpus):
        push(folder)
        repository, theirs = hub.repositories[NAME], {"data/extra.parquet": b"theirs"}
        repository.commit(repository.files | theirs)
        push(write_corpus(train=[plot_row("new")]))
        assert repository.files == published(folder) | theirs

    def test_a_dry_run_lists_the_changes_and_makes_none(self, hub, folder, write_corpus, capsys):
        push(folder, "--dry-run", "--public")
        assert hub.writes == []
        push(folder)
        old = Corpus.open(folder).manifest.shards
        capsys.readouterr()
        push(write_corpus(train=[plot_row("new")]), "--dry-run")
        assert [line.split() for line in capsys.readouterr().out.splitlines()[:-1]] == [
            *(["add", name] for name in Corpus.open(folder).manifest.shards),
            ["replace", "README.md"],
            ["replace", "manifest.json"],
            *(["remove", name] for name in sorted(old)),
        ]
        assert hub.writes == ["create", "commit"]

    def test_a_public_repository_is_refused_without_the_flag(self, hub, folder):
        hub.repositories[NAME] = Repository(private=False)
        with pytest.raises(SystemExit, match="is public"):
            push(folder, "--yes")
        assert hub.writes == []

    @pytest.mark.parametrize("answer", ["", "\n", "no\n"])
    def test_a_public_push_asks_first(self, hub, folder, answer, monkeypatch, capsys):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        with pytest.raises(SystemExit, match="Nothing was pushed"):
            push(folder, "--public")
        assert "1 of 3 rows have no known licence" in capsys.readouterr().err
        assert hub.writes == []

    def test_a_public_push_goes_ahead_on_yes(self, hub, folder, monkeypatch):
        monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
        push(folder, "--public")
        assert not hub.repositories[NAME].private
        assert hub.repositories[NAME].files == published(folder)

    def test_turning_public_warns_of_the_history(self, hub, folder, capsys):
        push(folder)
        with pytest.raises(InputError, match="Nothing was pushed"):
            hub_module.push(folder, NAME, public=True)
        push(folder, "--public", "--yes")
        assert "earlier commits become public" in capsys.readouterr().err
        assert not hub.repositories[NAME].private

    @pytest.mark.parametrize(
        ("files", "message"),
        [
            ({"README.md": b"Mine", "train.csv": b"a,b"}, "another data set"),
            ({"manifest.json": b"{}"}, "not from codecorpora"),
        ],
    )
    def test_another_data_set_is_left_alone(self, hub, folder, files, message):
        hub.repositories[NAME] = Repository(private=True)
        hub.repositories[NAME].commit(files)
        with pytest.raises(SystemExit, match=message):
            push(folder)
        assert hub.writes == []

    def test_the_sample_does_not_replace_a_real_build(self, hub, folder, tmp_path):
        push(folder)
        with pytest.raises(SystemExit, match="holds a real build"):
            push(toy_builder.build(tmp_path / "sample", sample=True).folder)

    def test_a_commit_made_meanwhile_is_not_overwritten(self, hub, folder):
        repository = hub.repositories[NAME] = Repository(private=False)

        def commit_meanwhile(_plan):
            repository.commit({"README.md": b"Theirs"})
            return True

        with pytest.raises(InputError, match="Someone else changed"):
            hub_module.push(folder, NAME, public=True, confirm=commit_meanwhile)
        assert repository.files == {"README.md": b"Theirs"}

    @pytest.mark.parametrize(
        ("action", "fault", "message"),
        [
            ("info", "drop", "connection to the Hub failed"),
            ("create", 403, r"refused the push \(403: Not today\). Log in"),
            ("create", "drop the answer", "connection to the Hub failed"),
            ("commit", 401, "Log in with a token"),
            ("commit", 500, "same command again"),
            ("commit", "drop", "same command again"),
            ("commit", "drop the answer", "same command again"),
            ("tag", "drop", "same command again"),
        ],
    )
    def test_a_failure_gets_one_line_and_a_rerun_finishes(
        self, hub, folder, action, fault, message
    ):
        hub.faults[action] = fault
        with pytest.raises(SystemExit, match=message) as failure:
            push(folder)
        assert "\n" not in failure.value.code
        push(folder)
        repository = hub.repositories[NAME]
        assert repository.files == published(folder)
        assert hub.writes == ["create", "commit"]
        assert list(repository.tags.values()) == [repository.head]

    def test_a_missing_token_says_how_to_log_in(self, hub, folder, monkeypatch):
        monkeypatch.delenv("HF_TOKEN")
        with pytest.raises(SystemExit, match="hf auth login"):
            push(folder)

    @pytest.mark.parametrize("name", ["corpus", "datasets/user/corpus", "user/a--b"])
    def test_a_bad_name_gets_a_message(self, hub, folder, name):
        with pytest.raises(SystemExit, match=name):
            main(["push", str(folder), name])
