"""What the sources say of each wanted question: present, deleted or not fetched."""

from collections.abc import Callable, Collection, Iterator
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from codecorpora.builders.conala.modalities import MAX_BODY_CHARACTERS
from codecorpora.builders.conala.options import ConalaOptions, Dump
from codecorpora.builders.conala.question import Deleted, Question
from codecorpora.builders.conala.sources import read_questions
from codecorpora.builders.conala.sources.paper import read_paper_bodies
from codecorpora.builders.conala.sources.posts_xml import read_dump
from codecorpora.errors import InputError
from codecorpora.files import STDIN, open_source
from codecorpora.manifest import Source

type Reader = Callable[[Any, Path, Collection[int]], Iterator[Question | Deleted]]


class Role(StrEnum):
    QUESTIONS = auto()
    DUMP = auto()
    PAPER_BODIES = auto()
    FETCHED = auto()


READERS: frozendict[Role, Reader] = frozendict(
    {
        Role.QUESTIONS: read_questions,
        Role.DUMP: read_dump,
        Role.PAPER_BODIES: read_paper_bodies,
        Role.FETCHED: read_questions,
    }
)


def local_sources(conala: ConalaOptions) -> list[tuple[Role, Path]]:
    """In order of precedence."""
    named = [
        (Role.DUMP, source.path) if isinstance(source, Dump) else (Role.QUESTIONS, source)
        for source in conala.questions
    ]
    if conala.paper_bodies:
        named.append((Role.PAPER_BODIES, conala.paper_bodies))
    # A mistyped name should not wait for an hour's reading of the dump before it.
    for _, path in named:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file.")
    return named


class Catalogue:
    def __init__(self, wanted: set[int]) -> None:
        self.wanted = wanted
        self.deleted: set[int] = set()
        self.from_paper: set[int] = set()
        self.crashed: set[int] = set()
        """Present, but splitting the body killed a worker."""
        self._found: set[int] = set()

    @property
    def not_fetched(self) -> set[int]:
        return self.wanted - self._found - self.deleted

    def read(self, role: Role, path: Path, inputs: list[Source]) -> Iterator[Question]:
        """The questions that no earlier source gave. A later one may still say `deleted`."""
        with open_source(path, role, inputs) as file:
            for record in READERS[role](file, path, self.wanted):
                if isinstance(record, Deleted):
                    self.deleted.add(record.question_id)
                elif record.question_id not in self._found:
                    if len(record.markup) > MAX_BODY_CHARACTERS:
                        raise InputError(
                            f"{path}: question {record.question_id} has a body of "
                            f"{len(record.markup):,} characters, and the limit is "
                            f"{MAX_BODY_CHARACTERS:,}. Mend it, or leave it out with --exclude."
                        )
                    self._found.add(record.question_id)
                    if record.from_paper:
                        self.from_paper.add(record.question_id)
                    yield record
