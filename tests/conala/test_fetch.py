import hashlib
import json
import os
import subprocess
import sys

import pytest
from conala.made_up import build_corpus, column, deletion, pair, question, write_lines

from codecorpora.builders.conala.download import FILES
from codecorpora.builders.conala.fetched import open_fetched
from codecorpora.cli import main
from codecorpora.corpus import Corpus
from codecorpora.errors import InputError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fetched.jsonl"


def fetch(path, ids):
    with open_fetched(path) as fetched:
        fetched.fetch(lambda _: set(ids))
    return [json.loads(line) for line in path.read_text().splitlines()]


def error(error_id, message):
    reply = {"error_id": error_id, "error_name": "refused", "error_message": message}
    return lambda handler, _: handler.reply(reply, 400)


def changed(**fields):
    return lambda handler, reply: handler.reply(reply | fields)


def test_batches_pages_and_deletions(services, path):
    services.deleted, services.page_size = {2, 150}, 60
    lines = fetch(path, range(1, 151))
    assert lines == [deletion(n) if n in (2, 150) else question(n) for n in range(1, 151)]
    assert [len(ids) for ids in services.asked] == [100, 100, 50]
    assert fetch(path, range(1, 151)) == lines
    assert len(services.asked) == 3


FAULTS = {
    "html": lambda handler, _: handler.reply(b"<html>Too many requests</html>"),
    "empty": lambda handler, _: handler.reply(b""),
    "other-json": lambda handler, _: handler.reply({}),
    "no-has-more": lambda handler, _: handler.reply({"items": []}),
    "status-503": lambda handler, reply: handler.reply(reply | {"items": []}, 503),
    "cut": lambda handler, _: handler.reply(b'{"items": [', headers={"Content-Length": "99"}),
    "hang-up": lambda handler, _: None,
    "redirect": lambda handler, _: handler.reply(b"", 302, {"Location": "/login"}),
    "throttle": error(502, "Violation of backoff parameter"),
    "other-questions": changed(items=[question(99)]),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_retried_and_is_never_a_deletion(services, path, fault):
    services.page_size = 1
    services.faults = dict.fromkeys([2, 3, 4, 5, 6, 8], fault)
    with pytest.raises(InputError, match=r"2 of 2 questions left.*5 requests in a row"):
        fetch(path, [1, 2])
    assert not path.exists()
    assert fetch(path, [1, 2]) == [question(1), question(2)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (error(502, "more requests available in 17524 seconds"), r"Go on after 20.* UTC"),
        (error(404, "no method found"), "no method found"),
        (changed(items=[{"question_id": 101}]), "filter=withbody"),
        (changed(items=[], has_more=True), "pages do not add up"),
    ],
)
def test_a_stop_says_what_is_left_and_keeps_the_rest(services, path, fault, message):
    services.faults = {2: fault}
    with pytest.raises(
        InputError, match=rf"150 of 250 questions left \(about 2 requests.*{message}"
    ):
        fetch(path, range(1, 251))
    assert len(services.asked) == 2
    assert fetch(path, range(1, 251)) == [question(n) for n in range(1, 251)]
    assert [ids[0] for ids in services.asked] == [1, 101, 101, 201]


def test_the_last_request_of_the_quota_is_kept(services, path):
    services.faults = {1: changed(quota_remaining=0)}
    with pytest.raises(InputError, match=r"1 of 101 .*quota is spent.*STACKEXCHANGE_KEY"):
        fetch(path, range(1, 102))
    assert len(services.asked) == 1


def test_backoff_is_obeyed(services, path, pauses):
    services.faults = {1: changed(backoff=10)}
    fetch(path, range(1, 202))
    assert pauses == pytest.approx([0, 10, 0.05])


@pytest.mark.parametrize("fault", [error(400, "bad key s3cr(t"), FAULTS["hang-up"]])
def test_the_key_is_sent_and_never_shown_or_stored(services, path, monkeypatch, fault):
    monkeypatch.setenv("STACKEXCHANGE_KEY", "s3cr(t")
    services.faults = dict.fromkeys(range(2, 9), fault)
    with pytest.raises(InputError) as stop:
        fetch(path, range(1, 102))
    assert services.queries[0]["key"] == "s3cr(t"
    assert "s3cr" not in str(stop.value) + path.read_text()


def test_a_file_cut_at_any_byte_is_resumed(services, path):
    services.deleted = {2}
    lines = fetch(path, [1, 2])
    whole = path.read_bytes()
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        assert fetch(path, [1, 2]) == lines


@pytest.mark.parametrize("text", ["my notes", json.dumps(pair(1)), json.dumps([question(1)])])
def test_another_file_is_left_alone(services, path, text):
    path.write_text(text)
    with pytest.raises(InputError, match="line 1: this is not a fetched question"):
        fetch(path, [2])
    assert path.read_text() == text


def test_two_fetches_do_not_share_a_file(path):
    with open_fetched(path), pytest.raises(InputError, match="Another command"):
        fetch(path, [])


def test_the_command(services, path, tmp_path, capsys):
    services.deleted = {2}
    (tmp_path / "ids.txt").write_text("1\n2\n3\n")
    main(["fetch", "--ids", str(tmp_path / "ids.txt"), "--out", str(path), "--json"])
    figures = json.loads(capsys.readouterr().out)
    assert figures == {"out": str(path), "present": 2, "deleted": 1, "fetched_now": 3}


@pytest.mark.parametrize(("protocol", "last"), [("clean", 202), ("paper", 200)])
def test_a_build_fetches_just_what_it_needs(services, tmp_path, protocol, last):
    services.deleted = {7, 201}
    mined = [pair(n, str(k), prob=1 / n) for n in range(1, 301) for k in range(50)]
    corpus = build_corpus(tmp_path, test=[pair(999)], mined=mined, questions=(), protocol=protocol)
    assert sorted([*ids for ids in services.asked]) == [*range(1, last + 1), 999]
    assert None not in column(corpus, "body", "combined")
    assert (tmp_path / "conala_questions.jsonl").is_file()


def test_fetched_questions_stay_out_of_the_corpus(tmp_path):
    with pytest.raises(InputError, match="inside the build's own folders"):
        build_corpus(tmp_path, test=[pair(1)], questions=(), fetched=tmp_path / "out/q.jsonl")


BARE_BUILD = """
import json, sys
from codecorpora.builders.conala import download
from codecorpora.cli import main
download.DIGESTS = json.loads(sys.argv[1])
main(["build", "conala", "--workers", "1"])
"""


def test_a_bare_build_checks_digests_and_survives_a_kill(services, tmp_path):
    ranges = {"test": range(1, 11), "train": range(11, 101), "mined": range(101, 351)}
    digests = {}
    for role, ids in ranges.items():
        data = write_lines(tmp_path / role, map(pair, ids)).read_bytes()
        services.files[FILES[role]], digests[role] = data, hashlib.sha256(data).hexdigest()

    def start(digests):
        return subprocess.Popen(
            [sys.executable, "-c", BARE_BUILD, json.dumps(digests)],
            cwd=tmp_path,
            env=os.environ | {"HF_ENDPOINT": services.url, "HF_HOME": str(tmp_path / "hub")},
            stderr=subprocess.PIPE,
            text=True,
        )

    assert (
        "conala-mined.json from neulab/conala has sha256"
        in start(digests | {"mined": "0" * 64}).communicate()[1]
    )
    services.faults = {3: lambda *_: killed.kill()}
    killed = start(digests)
    killed.communicate()
    assert killed.returncode != 0
    resumed = start(digests)
    errors = resumed.communicate()[1]
    assert resumed.returncode == 0, errors
    assert [ids[0] for ids in services.asked] == [1, 101, 201, 201, 301]
    corpus = Corpus.open(tmp_path / "conala_bodies")
    assert set(column(corpus, "body", "combined")) == {f"post {n}" for n in range(1, 351)}
    assert corpus.manifest.command.startswith("codecorpora build conala --missing fail")
