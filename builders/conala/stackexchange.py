"""A client for the Stack Exchange API that gives a whole answer about a batch of ids, or none."""

import json
import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from time import monotonic, sleep
from typing import Any, Self
from urllib.parse import quote_plus

import msgspec
lazy import requests

from codecorpora.builders.conala.sources.api_json import Entry

API_URL = "https://api.stackexchange.com/2.3"
API_URL_VARIABLE = "STACKEXCHANGE_API_URL"
KEY_VARIABLE = "STACKEXCHANGE_KEY"
BATCH_IDS = 100
# Over 30 requests a second gets an address banned.
SECONDS_BETWEEN_REQUESTS = 0.05
RETRY_SECONDS = (1, 2, 4, 8)
LONGEST_THROTTLE_SECONDS = 120
TIMEOUT_SECONDS = 60

type Item = dict[str, Any]


class Stopped(Exception):
    """Nothing more can be fetched for now. The message says why, and never holds the key."""


class _Failed(Exception):
    """A request that is worth another try."""


class _Reply(msgspec.Struct):
    items: list[Entry] | None = None
    has_more: bool | None = None
    backoff: float = 0
    quota_remaining: int | None = None
    error_id: int | None = None
    error_name: str = ""
    error_message: str = ""


class Client:
    def __init__(self) -> None:
        self._url = (os.environ.get(API_URL_VARIABLE) or API_URL).rstrip("/")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._session = requests.Session()
        self._ready_at = 0.0
        self._quota_spent = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def questions(self, ids: Sequence[int]) -> dict[int, Item]:
        """The items of the questions that exist. Those left out were deleted."""
        found: dict[int, Item] = {}
        for page in range(1, len(ids) + 2):
            items, has_more = self._page(ids, page)
            repeats = found.keys() & items.keys()
            found |= items
            # Pages that overlap have shifted, and may have skipped a question too.
            if len(found) == len(ids) or not (has_more or repeats):
                return found
            if repeats or not items:
                break
        raise Stopped("the API's pages do not add up to one answer. Try again later")

    def _page(self, ids: Sequence[int], page: int) -> tuple[dict[int, Item], bool]:
        for pause in (*RETRY_SECONDS, 0):
            if self._quota_spent:
                raise Stopped(f"the day's quota is spent. Go on within 24 hours{self._key_hint}")
            sleep(max(0, self._ready_at - monotonic()))
            try:
                return self._request(ids, page)
            except _Failed as failure:
                cause = failure
                self._wait(pause)
        raise Stopped(
            f"{len(RETRY_SECONDS) + 1} requests in a row failed ({cause}). Try again later"
        )

    def _wait(self, seconds: float) -> None:
        self._ready_at = max(self._ready_at, monotonic() + seconds)

    @property
    def _key_hint(self) -> str:
        return "" if self._key else f", or set {KEY_VARIABLE} for 10,000 requests a day"

    def _request(self, ids: Sequence[int], page: int) -> tuple[dict[int, Item], bool]:
        query = {
            "site": "stackoverflow",
            "filter": "withbody",
            "pagesize": str(BATCH_IDS),
            "page": str(page),
            # The default order, by activity, can change between two pages.
            "sort": "creation",
            "order": "asc",
        }
        try:
            response = self._session.get(
                f"{self._url}/questions/{';'.join(map(str, ids))}",
                params=query | ({"key": self._key} if self._key else {}),
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            # Its text has the address, and so the key.
            raise _Failed(f"{type(error).__name__} at {self._url}") from None
        self._wait(SECONDS_BETWEEN_REQUESTS)
        try:
            document = json.loads(response.content)
            reply = msgspec.convert(document, _Reply)
        except ValueError, RecursionError:
            raise _Failed(f"HTTP {response.status_code}, not the API's JSON") from None
        self._wait(reply.backoff)
        self._quota_spent = reply.quota_remaining is not None and reply.quota_remaining <= 0
        if reply.error_id is not None:
            raise self._refusal(reply)
        if response.status_code != 200 or reply.items is None or reply.has_more is None:
            raise _Failed(f"HTTP {response.status_code}, not a whole reply")
        if any(item.body is None for item in reply.items):
            raise Stopped("the API sent questions without bodies, in spite of filter=withbody")
        if any(item.question_id not in ids for item in reply.items):
            raise _Failed("a reply about other questions")
        return {item["question_id"]: item for item in document["items"]}, reply.has_more

    def _refusal(self, reply: _Reply) -> Exception:
        cause = f"the API answered {reply.error_name}: {reply.error_message}"
        if self._key:
            cause = cause.replace(self._key, "KEY").replace(quote_plus(self._key), "KEY")
        if throttle := re.search(r"available in (\d{1,9}) seconds", reply.error_message):
            if (seconds := int(throttle[1])) > LONGEST_THROTTLE_SECONDS:
                until = datetime.now(UTC) + timedelta(seconds=seconds + 60)
                return Stopped(f"{cause}. Go on after {until:%Y-%m-%d %H:%M} UTC{self._key_hint}")
            self._wait(seconds)
        # From 500 up the fault is the server's, or a throttle that passes.
        return _Failed(cause) if (reply.error_id or 0) >= 500 else Stopped(cause)
