from html.parser import HTMLParser

import pytest
from conala.made_up import column

from codecorpora.builders.conala.catalogue import Catalogue, Role
from codecorpora.builders.conala.fetched import open_fetched
from codecorpora.builders.conala.modalities import html_parser, split_html
from codecorpora.cli import main
from codecorpora.corpus import Corpus
from codecorpora.errors import InputError
from codecorpora.files import read_records


@pytest.fixture
def data(shared):
    return shared / "data/conala"


def read_all(path):
    return list(Catalogue(range(10**9)).read(Role.QUESTIONS, path, []))


@pytest.mark.parametrize(("paper_bodies", "bodies"), [(False, 67), (True, 500)])
def test_the_curated_pairs(data, tmp_path, paper_bodies, bodies):
    files = {
        "train": "conala-train.json",
        "test": "conala-test.json",
        "mined": "mined-standin.jsonl",
        "questions": "questions.jsonl",
    } | ({"paper-bodies": "paper/test-bodies.jsonl"} if paper_bodies else {})
    options = [f"--{option}={data / name}" for option, name in files.items()]
    main(
        ["build", "conala", *options, "--missing=keep", "--workers=1", f"--out={tmp_path / 'out'}"]
    )
    corpus = Corpus.open(tmp_path / "out")
    snippets = [pair["snippet"] for pair in read_records(data / "conala-test.json", dict)]
    assert column(corpus, "snippet", "curated", "test") == snippets
    assert 500 - column(corpus, "body", "curated", "test").count(None) == bodies
    assert len(column(corpus, "id", "curated", "train", "validation")) == 2367


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("api-questions-with-bodies.json", 8),
        ("sede-QueryResults.csv", 153),
        ("kaggle-Questions.csv", 96),
    ],
)
def test_formats(data, name, count):
    assert sum(bool(q.markup and q.title) for q in read_all(data / "formats" / name)) == count


@pytest.mark.parametrize("name", ["Posts-coffee.xml", "Posts-beer.xml"])
def test_dumps(data, name):
    path = data / "formats" / name
    assert len(read_all(path)) == path.read_text().count('PostTypeId="1"') > 0


def test_the_default_filter_is_named(data):
    with pytest.raises(InputError, match="filter=withbody"):
        read_all(data / "formats/api-questions-default-filter.json")


def test_replayed_replies(data, services, tmp_path):
    reply = data / "formats/api-questions-with-bodies.json"
    backoff, quota, no_method = (data / "formats/api-errors.jsonl").read_bytes().splitlines()
    replies = [(backoff, 400), (quota, 400), (no_method, 400), (reply.read_bytes(), 200)]
    services.faults = {
        number: lambda handler, _, reply=reply: handler.reply(*reply)
        for number, reply in enumerate(replies, 1)
    }
    questions = sorted(read_all(reply), key=lambda question: question.question_id)
    ids = {question.question_id for question in questions}
    with open_fetched(tmp_path / "q.jsonl") as fetched:
        for message in ("Go on after", "no_method"):
            with pytest.raises(InputError, match=message):
                fetched.fetch(lambda _: ids)
        fetched.fetch(lambda _: ids)
    assert read_all(fetched.path) == questions


class Reference(HTMLParser):
    """The text and the code of a post, by another parser than the product's."""

    def __init__(self, html):
        super().__init__()
        self.text = self.code = ""
        self.depth, self.in_block = 0, False
        self.feed(html.replace("\r\n", "\n"))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.depth += tag in ("pre", "code")
        self.in_block |= tag == "pre"
        if tag == "br" and self.in_block:
            self.handle_data("\n")

    def handle_endtag(self, tag):
        self.depth -= tag in ("pre", "code")
        self.in_block &= tag != "pre"

    def handle_data(self, data):
        self.text += data
        self.code += data if self.depth else ""


def test_twenty_thousand_posts_agree_with_another_parser(data):
    parser, questions, differing = html_parser(), read_all(data / "more-questions.jsonl.xz"), []
    for question in questions:
        text, ends, kinds = split_html(question.markup, parser)
        spans = zip([0, *ends], ends, kinds, strict=False)
        code = "".join(text[start:end] for start, end, kind in spans if kind != "text")
        reference = Reference(question.markup)
        if text.replace("\n", "") != reference.text.replace("\n", "") or code != reference.code:
            differing.append(question.question_id)
    assert (len(questions), differing) == (20_000, [])
