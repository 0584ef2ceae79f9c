"""Questions as the Stack Exchange API gives them: whole replies, or their items one a line."""

from collections.abc import Container, Iterator
from html import unescape
from pathlib import Path
from typing import IO

import msgspec

from codecorpora.builders.conala.marked_up import is_marked_up
from codecorpora.builders.conala.question import (
    Deleted,
    PostId,
    Question,
    Score,
    author_of,
    license_of,
)
from codecorpora.errors import InputError
from codecorpora.files import decode_records

# pandas saves times in milliseconds. As seconds, this is past the year 5000.
_MILLISECONDS_FROM = 1e11


class _Owner(msgspec.Struct):
    display_name: str = ""
    user_id: int | None = None


class Entry(msgspec.Struct, gc=False):
    """A question, a deletion, a reply with `items`, or an error."""

    question_id: PostId | None = None
    deleted: bool | None = None
    body: str | None = None
    title: str | None = None
    tags: list[str] | None = None
    score: Score | None = None
    accepted_answer_id: int | None = None
    is_answered: bool | None = None
    answer_id: int | None = None
    link: str | None = None
    owner: _Owner | None = None
    content_license: str | None = None
    creation_date: float | None = None
    items: list[Entry] | None = None
    error_name: str | None = None


def _question(question_id: int, body: str, item: Entry) -> Question:
    # The API leaves the accepted answer out where there is none; other writers just do not know.
    knows_answers = item.accepted_answer_id is not None or item.is_answered is not None
    created = item.creation_date
    if created and created > _MILLISECONDS_FROM:
        created /= 1000
    return Question(
        question_id,
        body,
        title=item.title and unescape(item.title),
        tags=item.tags,
        score=item.score,
        has_accepted_answer=bool(item.accepted_answer_id) if knows_answers else None,
        link=item.link,
        author=author_of(unescape(item.owner.display_name), item.owner.user_id)
        if item.owner
        else None,
        license=license_of(item.content_license, created),
    )


def read_api_json(
    file: IO[bytes], path: Path, wanted: Container[int]
) -> Iterator[Question | Deleted]:
    for number, entry in enumerate(decode_records(file, path, Entry), 1):
        for item in (entry,) if entry.items is None else entry.items:
            if item.error_name:
                raise InputError(
                    f"{path}, record {number}: this is the API's error {item.error_name}, and "
                    "holds no questions. Remove it, and fetch those questions again."
                )
            if item.question_id is None:
                raise InputError(f"{path}, record {number}: `question_id` is missing.")
            if item.deleted:
                if item.question_id in wanted:
                    yield Deleted(item.question_id)
            elif item.body is None:
                raise InputError(
                    f"{path}, record {number}: question {item.question_id} has no `body`. The "
                    "API's default filter leaves it out: ask with filter=withbody, as "
                    "`codecorpora fetch` does."
                )
            elif number == 1 and is_marked_up(item.body):
                raise InputError(f"{path} has the paper's markers. Name it after --paper-bodies.")
            # An answer carries its question's id too, beside its own body.
            elif item.question_id in wanted and item.answer_id is None:
                yield _question(item.question_id, item.body, item)
