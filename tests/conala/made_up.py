"""Made-up pairs and questions, and builds of them."""

import json
import os

from codecorpora.builders.conala.bodies import question_columns
from codecorpora.builders.conala.build import ConalaOptions, build
from codecorpora.builders.options import BuildOptions
from codecorpora.corpus import Corpus


def pair(question_id, snippet="f(x)", **more):
    return {"question_id": question_id, "intent": f"do {question_id}", "snippet": snippet, **more}


def question(question_id, body=None, **more):
    return {"question_id": question_id, "body": body or f"<p>post {question_id}</p>", **more}


def deletion(question_id):
    return {"question_id": question_id, "deleted": True}


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def posts_xml(ids, body="post"):
    rows = (f'<row Id="{n}" PostTypeId="1" Body="{body} {n}" />\n' for n in ids)
    return f"<posts>\n{''.join(rows)}</posts>"


def dies_on_question_2(questions):
    if any(question.question_id == 2 for question in questions):
        os._exit(1)
    return question_columns(questions)


def build_corpus(folder, *, train=(), test=(), mined=None, questions=None, **settings):
    """`questions` are records, or a tuple of sources. By default all are present."""
    folder.mkdir(exist_ok=True)
    if questions is None:
        questions = [
            question(n) for n in {p["question_id"] for p in [*train, *test, *(mined or ())]}
        ]
    if isinstance(questions, list):
        questions = (write_lines(folder / "questions.jsonl", questions),)
    shared = {name: settings.pop(name) for name in BuildOptions.__slots__ if name in settings}
    conala = ConalaOptions(
        train=write_lines(folder / "train.jsonl", train),
        test=write_lines(folder / "test.jsonl", test),
        mined=mined and write_lines(folder / "mined.jsonl", mined),
        questions=questions,
        **settings,
    )
    options = BuildOptions(**{"out": folder / "out", "workers": 1, **shared})
    return Corpus.open(build(conala, options).folder)


def column(corpus, name, config, *splits):
    splits = splits or corpus.manifest.configs[config]
    return [row[name] for split in splits for row in corpus.rows(config, split, [name])]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}
