"""A dump's `Posts.xml`, streamed in constant memory."""

from collections.abc import Collection, Container, Generator, Iterator
from pathlib import Path
from typing import IO

from lxml import etree

from codecorpora.builders.conala.question import Deleted, Question
from codecorpora.builders.conala.sources.post_row import QUESTION_TYPE, question_from_row
from codecorpora.errors import InputError

# Recent dumps end with these two made-up posts.
_PLANTED = frozenset({1000000001, 1000000010})
MOST_ABSENT_SHARE = 0.1


def _rows(file: IO[bytes], path: Path) -> Iterator[etree._Element]:
    events = etree.iterparse(file, ("start",), resolve_entities=False, remove_comments=True)
    try:
        _, root = next(events)
        # Entities can only be declared there, and lxml expands those that stand in attributes.
        if root.getroottree().docinfo.doctype:
            raise InputError(f"{path} has a DOCTYPE, which no dump has. Entities are not expanded.")
        if root.tag != "posts":
            raise InputError(f"{path} holds <{root.tag}>, not the <posts> of a dump's Posts.xml.")
        for _, row in events:
            if row.tag != "row" or row.getparent() is not root:
                raise InputError(f"{path}, line {row.sourceline}: expected a <row> of <posts>.")
            yield row
            if row.getprevious() is not None:
                del root[0]
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not a whole Posts.xml ({error.msg})."
        ) from error


def read_posts(
    file: IO[bytes], path: Path, wanted: Container[int]
) -> Generator[Question | Deleted, None, int]:
    """Yield the wanted questions, and return the highest id of any post."""
    reach = 0
    for row in _rows(file, path):
        try:
            if (post_id := int(row.attrib["Id"])) in _PLANTED:
                continue
            reach = max(reach, post_id)
            if post_id in wanted and row.attrib["PostTypeId"] == QUESTION_TYPE:
                fields = {name: value for name, value in row.items() if value}
                if "DeletionDate" not in fields:
                    fields["Body"] = row.attrib["Body"]
                yield question_from_row(fields, knows_answers=True)
        except KeyError as error:
            raise InputError(f"{path}, line {row.sourceline}: the row has no {error}.") from error
        except ValueError as error:
            raise InputError(f"{path}, line {row.sourceline}: {error}.") from error
    return reach


def read_dump(file: IO[bytes], path: Path, wanted: Collection[int]) -> Iterator[Question | Deleted]:
    """Also yield as deleted each wanted id that the dump reaches and has no question for."""
    posts, unmet = read_posts(file, path, wanted), set(wanted)
    try:
        while True:
            record = next(posts)
            unmet.discard(record.question_id)
            yield record
    except StopIteration as end:
        reach = end.value
    absent = sorted(post_id for post_id in unmet if post_id <= reach)
    reached = sum(post_id <= reach for post_id in wanted)
    if len(absent) > MOST_ABSENT_SHARE * reached:
        raise InputError(
            f"{path} lacks {len(absent):,} of the {reached:,} wanted questions up to its last "
            "post, so it is not all of Stack Overflow. To read a part of a dump, name it after "
            "--questions, where absence does not mean deleted."
        )
    yield from map(Deleted, absent)
