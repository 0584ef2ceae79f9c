"""The record that every source of questions yields."""

from datetime import UTC, datetime
from typing import Annotated

import msgspec

type PostId = Annotated[int, msgspec.Meta(ge=1, lt=2**53)]
type Score = Annotated[int, msgspec.Meta(gt=-(2**31), lt=2**31)]

SITE = "https://stackoverflow.com"
_LICENSES_SINCE = (
    (datetime(2018, 5, 2, tzinfo=UTC).timestamp(), "CC BY-SA 4.0"),
    (datetime(2011, 4, 8, tzinfo=UTC).timestamp(), "CC BY-SA 3.0"),
)


class Question(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A post as its source gives it. Unknown is None."""

    question_id: int
    markup: str
    title: str | None = None
    tags: list[str] | None = None
    score: int | None = None
    has_accepted_answer: bool | None = None
    link: str | None = None
    author: str | None = None
    license: str | None = None
    from_paper: bool = False
    """The markup is the paper's markers, and not HTML."""


class Deleted(msgspec.Struct, frozen=True):
    question_id: int


def license_of(stated: str | None, created: float | None) -> str | None:
    """The stated licence, which knows of edits, else the one in force at the Unix time."""
    if stated or created is None:
        return stated or None
    return next((name for since, name in _LICENSES_SINCE if created >= since), "CC BY-SA 2.5")


def author_of(display_name: str | None, user_id: int | None) -> str | None:
    """The name, else the address of the profile."""
    return display_name or (f"{SITE}/users/{user_id}" if user_id else None)
