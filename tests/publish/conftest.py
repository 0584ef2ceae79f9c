import json
import socket
import threading

import pyarrow as pa
import pytest
from hub_stand_in import Hub

from codecorpora.builders.options import BuildOptions
from codecorpora.builders.session import start_build
from codecorpora.cli import main
from codecorpora.schemas import SCHEMAS


@pytest.fixture(autouse=True)
def reachable(monkeypatch):
    """The only addresses that a test may connect to."""
    addresses, connect = set(), socket.socket.connect

    def guarded(client, address):
        if address not in addresses:
            pytest.fail(f"tried to reach {address}")
        return connect(client, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)
    return addresses


@pytest.fixture
def hub(monkeypatch, reachable):
    import datasets
    from huggingface_hub import constants

    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        reachable.add(server.server_address)
        for module, names in (
            (constants, ["HUGGINGFACE_CO_URL_TEMPLATE", "ENDPOINT"]),
            (datasets.config, ["HUB_DATASETS_URL", "HF_ENDPOINT"]),
        ):
            endpoint = getattr(module, names[-1])
            for name in names:
                monkeypatch.setattr(
                    module, name, getattr(module, name).replace(endpoint, server.url)
                )
        monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)
        yield server
        server.shutdown()


@pytest.fixture
def build_conala(tmp_path):
    """Run the real builder on made-up pairs whose snippets all call `function`."""

    def build(function="first", body="<p>Why <code>x</code>?</p><pre>x = 1</pre>"):
        pairs = [
            {"question_id": number, "intent": f"do {number}", "snippet": f"{function}({number})"}
            for number in range(1, 61)
        ]
        files = {
            "train": pairs[:20],
            "test": pairs[20:24],
            "mined": [pair | {"prob": 0.5} for pair in pairs[24:]],
            "questions": [{"question_id": pair["question_id"], "body": body} for pair in pairs],
        }
        words = ["build", "conala", "--out", str(tmp_path / "conala_bodies"), "--workers", "1"]
        for role, records in files.items():
            (tmp_path / f"{role}.jsonl").write_text("\n".join(map(json.dumps, records)))
            words += [f"--{role}", str(tmp_path / f"{role}.jsonl")]
        main(words)
        return tmp_path / "conala_bodies"

    return build


@pytest.fixture
def write_corpus(tmp_path):
    """Write any rows, sound or not, as the config `all` of a corpus."""

    def write(
        corpus="juice_plots", *, split_by="repository", protocol="clean", prepare=None, **splits
    ):
        options = BuildOptions(out=tmp_path / corpus, workers=1, protocol=protocol)
        with start_build(corpus, options) as session:
            if prepare:
                prepare(session)
            shards = {
                split: session.write(split, [pa.Table.from_pylist(rows, SCHEMAS[corpus])])
                for split, rows in splits.items()
            }
            return session.finish({"all": shards}, {"split_by": split_by}, ["plots"]).folder

    return write
