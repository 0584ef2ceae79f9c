"""A loopback stand-in for the Stack Exchange API and for the Hub's downloads."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from codecorpora.builders.conala import download, stackexchange


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path.startswith("/2.3/questions/"):
            ids = [int(number) for number in url.path.rpartition("/")[2].split(";")]
            self.server.answer_api(self, ids, dict(parse_qsl(url.query)))
        elif (data := self.server.files.get(url.path.partition(download.REVISION)[2][1:])) is None:
            self.reply(b"", 404, {"X-Error-Code": "EntryNotFound"})
        else:
            etag = hashlib.sha1(data).hexdigest()
            self.reply(data, headers={"ETag": f'"{etag}"', "X-Repo-Commit": download.REVISION})

    do_HEAD = do_GET

    def reply(self, content, status=200, headers=frozendict()):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(data)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.deleted = set()
        self.page_size = 100
        self.asked = []
        self.queries = []
        # Request number, from 1, to a function of the handler and the right reply.
        self.faults = {}

    def answer_api(self, handler, ids, query):
        self.asked.append(ids)
        self.queries.append(query)
        items = [{"question_id": n} for n in ids if n not in self.deleted]
        if query.get("filter") == "withbody":
            items = [item | {"body": f"<p>post {item['question_id']}</p>"} for item in items]
        size = min(self.page_size, int(query.get("pagesize", 30)))
        end = size * int(query.get("page", 1))
        reply = {"items": items[end - size : end], "has_more": end < len(items)}
        self.faults.get(len(self.asked), Handler.reply)(handler, reply | {"quota_remaining": 99})


@pytest.fixture
def services(monkeypatch):
    with Services() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("STACKEXCHANGE_API_URL", f"{server.url}/2.3")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("STACKEXCHANGE_KEY", raising=False)
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The client's waits, which take no time. No test here can reach the real API."""
    monkeypatch.setattr(stackexchange, "API_URL", "unset:")
    waits = []
    monkeypatch.setattr(stackexchange, "sleep", waits.append)
    monkeypatch.setattr(stackexchange, "monotonic", lambda: sum(waits))
    return waits
