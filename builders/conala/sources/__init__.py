"""Readers of questions. Each yields the same records, from one format."""

import codecs
import io
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from codecorpora.builders.conala.question import Deleted, Question
from codecorpora.builders.conala.sources.api_json import read_api_json
from codecorpora.builders.conala.sources.csv_export import read_csv
from codecorpora.builders.conala.sources.posts_xml import read_posts


def read_questions(
    file: io.BufferedReader[Any], path: Path, wanted: Container[int]
) -> Iterator[Question | Deleted]:
    """The wanted questions of a file with HTML bodies, whose first character tells its format."""
    match file.peek().removeprefix(codecs.BOM_UTF8).lstrip()[:1]:
        case b"<":
            return read_posts(file, path, wanted)
        case b"{" | b"[" | b"":
            return read_api_json(file, path, wanted)
        case _:
            return read_csv(file, path, wanted)
