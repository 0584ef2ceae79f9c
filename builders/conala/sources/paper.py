"""The paper's own marked-up bodies."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO

import msgspec

from codecorpora.builders.conala.marked_up import is_marked_up
from codecorpora.builders.conala.question import PostId, Question, Score
from codecorpora.errors import InputError
from codecorpora.files import decode_records


class _MarkedUp(msgspec.Struct):
    question_id: PostId
    body: str
    tags: list[str] | None = None
    score: Score | None = None


def read_paper_bodies(file: IO[bytes], path: Path, wanted: Container[int]) -> Iterator[Question]:
    has_markers = []
    for item in decode_records(file, path, _MarkedUp):
        has_markers.append(is_marked_up(item.body))
        if item.question_id in wanted:
            yield Question(
                item.question_id, item.body, tags=item.tags, score=item.score, from_paper=True
            )
    if 2 * sum(has_markers) < len(has_markers):
        raise InputError(f"{path} lacks the paper's markers. HTML bodies go after --questions.")
