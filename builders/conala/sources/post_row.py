"""A row of Stack Exchange's Posts table, which dumps, Data Explorer and Kaggle all export."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

import msgspec

from codecorpora.builders.conala.question import (
    Deleted,
    PostId,
    Question,
    Score,
    author_of,
    license_of,
)

QUESTION_TYPE = "1"
# Tags are `<a><b>` or `|a|b|`, by the age of the export.
_TAG = re.compile(r"[^<>|,;\s]+")


class _Post(msgspec.Struct, rename="pascal"):
    id: PostId
    body: str = ""
    title: str | None = None
    tags: str | None = None
    score: Score | None = None
    accepted_answer_id: int | None = None
    owner_user_id: int | None = None
    owner_display_name: str | None = None
    content_license: str | None = None
    creation_date: str | None = None
    deletion_date: str | None = None


COLUMNS = tuple(field.encode_name for field in msgspec.structs.fields(_Post))


def _unix_time(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(
            f"the CreationDate {text!r}, which decides the licence, is not like 2011-04-08 15:30:00"
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def question_from_row(row: Mapping[str, str], *, knows_answers: bool) -> Question | Deleted:
    """`row` leaves out what is empty. A bad value raises ValueError."""
    post = msgspec.convert(row, _Post, strict=False)
    if post.deletion_date:
        return Deleted(post.id)
    dated = post.creation_date if not post.content_license else None
    return Question(
        post.id,
        post.body,
        title=post.title,
        tags=None if post.tags is None else _TAG.findall(post.tags),
        score=post.score,
        has_accepted_answer=bool(post.accepted_answer_id) if knows_answers else None,
        author=author_of(post.owner_display_name, post.owner_user_id),
        license=license_of(post.content_license, _unix_time(dated) if dated else None),
    )
