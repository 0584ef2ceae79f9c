"""The paper's own marked-up bodies."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO

import msgspec

from codecorpora.builders.conala.question import PostId, Question, Score
from codecorpora.errors import InputError
from codecorpora.files import decode_records


class _MarkedUp(msgspec.Struct):
    question_id: PostId
    body: str
    tags: list[str] | None = None
    score: Score | None = None


def read_paper_bodies(file: IO[bytes], path: Path, wanted: Container[int]) -> Iterator[Question]:
    for number, item in enumerate(decode_records(file, path, _MarkedUp), 1):
        if number == 1 and looks_like_html(item.body):
            raise InputError(f"{path} has HTML bodies, not markers. Name it after --questions.")
        if item.question_id in wanted:
            yield Question(
                item.question_id, item.body, tags=item.tags, score=item.score, from_paper=True
            )


def looks_like_html(body: str) -> bool:
    return body.startswith("<") and not body.partition(">")[2].startswith(" ")
