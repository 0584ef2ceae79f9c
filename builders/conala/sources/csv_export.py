"""CSV from Stack Exchange's Data Explorer or Kaggle, also after a spreadsheet has saved it."""

import csv
import io
import re
from collections.abc import Container, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import msgspec

from codecorpora.builders.conala.question import Deleted, PostId, Question
from codecorpora.builders.conala.sources.post_row import COLUMNS, QUESTION_TYPE, question_from_row
from codecorpora.errors import InputError

HEADER_WITHIN_LINES = 20
# Bounds the memory that an unclosed quote can take.
MAX_FIELD_CHARACTERS = 16_000_000
_COLUMN_NAMED = frozendict(
    {name.lower(): name for name in (*COLUMNS, "PostTypeId", "ParentId")} | {"questionid": "Id"}
)
_TEXT_COLUMNS = ("Body", "Title", "OwnerDisplayName")
_NULLS = ("", "na", "n/a", "null", "nan")
_GROUPED_DIGITS = re.compile(r"-?[1-9]\d{0,2}([,\s]\d{3})+")


class _Id(msgspec.Struct, rename="pascal"):
    id: PostId


def _find_header(lines: Iterator[str], path: Path) -> tuple[int, str, list[str | None]]:
    """The header's line number, its separator, and each column's name where we use it."""
    for number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), 1):
        for separator in ",;\t|":
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                continue
            names = [_COLUMN_NAMED.get(re.sub(r"[\W_]", "", cell).lower()) for cell in cells]
            if "Id" in names and "Body" in names:
                for name in filter(None, names):
                    if names.count(name) > 1:
                        raise InputError(f"{path}, line {number}: two columns are {name}.")
                return number, separator, names
    raise InputError(
        f"{path} is not API JSON, a Posts.xml, or CSV with the columns Id and Body in its first "
        f"{HEADER_WITHIN_LINES} lines."
    )


def read_csv(file: IO[bytes], path: Path, wanted: Container[int]) -> Iterator[Question | Deleted]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_CHARACTERS))
    with io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        yield from _questions(iter(partial(text.readline, MAX_FIELD_CHARACTERS), ""), path, wanted)


def _questions(
    lines: Iterator[str], path: Path, wanted: Container[int]
) -> Iterator[Question | Deleted]:
    header_line, separator, names = _find_header(lines, path)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    knows_answers = "AcceptedAnswerId" in names
    line = header_line + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                row = _named(cells, names)
                is_question = row.get("PostTypeId", QUESTION_TYPE) == QUESTION_TYPE
                post_id = msgspec.convert(row, _Id, strict=False).id
                if post_id in wanted and is_question and "ParentId" not in row:
                    yield question_from_row(row, knows_answers=knows_answers)
            line = header_line + reader.line_num + 1
    except UnicodeDecodeError:
        raise
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path}, line {line}: {error}.") from error


def _named(cells: list[str], names: list[str | None]) -> dict[str, str]:
    if any(cells[len(names) :]) or any(names[len(cells) :]):
        raise ValueError(f"the row has {len(cells)} fields, and the header {len(names)}")
    row = {}
    for name, cell in zip(names, cells, strict=False):
        if name in _TEXT_COLUMNS:
            if cell:
                row[name] = cell
        elif name and (value := cell.strip()).lower() not in _NULLS:
            row[name] = re.sub(r"[,\s]", "", value) if _GROUPED_DIGITS.fullmatch(value) else value
    return row
