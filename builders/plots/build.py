"""Build juice_plots: find, transform, select, write."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

from codecorpora.builders.options import BuildOptions, BuildResult
from codecorpora.builders.plots.exclusions import Exclusions
from codecorpora.builders.plots.redaction import redact_text
from codecorpora.builders.plots.selection import (
    JUICE_SPLITS,
    Notebook,
    PlotCell,
    Selection,
    read_summaries,
)
from codecorpora.builders.plots.sources import Sources, find_sources, name_of
from codecorpora.builders.plots.splits import SHARES
from codecorpora.builders.plots.transform import transform
from codecorpora.builders.session import Build, start_build
from codecorpora.errors import InputError
from codecorpora.manifest import Source
from codecorpora.runner import FinishedShard, Job


@dataclass(frozen=True, slots=True)
class PlotOptions:
    paths: Sequence[Path]
    local_cells: int = 2
    licenses: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.local_cells < 0:
            raise InputError("--local-cells takes a whole number, 0 or more.")
        if self.licenses is not None and not self.licenses:
            raise InputError("--licenses needs at least one identifier, such as MIT.")


def build(plots: PlotOptions, options: BuildOptions) -> BuildResult:
    sources = find_sources(plots.paths)
    with start_build("juice_plots", options) as session:
        exclusions = Exclusions(options.exclude, session.inputs)
        job = Job(
            "notebooks",
            partial(transform, local_cells=plots.local_cells),
            name_of,
            plots.local_cells,
        )
        total = None if sources.juice_files else len(sources.notebooks)
        shards = session.runner.run(job, sources.shards(), total)
        notebooks = _admit(session, shards, sources, exclusions, plots.licenses)

        def text_of(cell: PlotCell) -> str:
            return str(shards[cell.notebook.shard].table("cells")["text"][cell.entry].as_py())

        is_clean = options.protocol == "clean"
        selection = Selection(session.ledger, text_of, is_clean=is_clean, seed=options.seed)
        rows = selection.rows(notebooks)
        splits = JUICE_SPLITS if selection.split_by == "given" else tuple(SHARES)
        configs = {
            config: {
                split: session.write(
                    f"{config}-{split}",
                    _tables(shards, (row for row in chosen if row.split == split)),
                )
                for split in splits
            }
            for config, chosen in (
                ("templates", [row for row in rows if row.is_template]),
                ("all", rows),
            )
        }
        if selection.split_by == "repository" and len({row.split for row in rows}) < len(SHARES):
            session.notes.append(
                "Splits hold whole repositories, and there are too few to fill all three."
            )
        arguments = ["plots", *_named_paths(plots.paths, sources, exclusions)]
        arguments += ["--local-cells", str(plots.local_cells)]
        arguments += ["--licenses", ",".join(plots.licenses)] if plots.licenses else []
        settings = {
            "local_cells": plots.local_cells,
            "licenses": plots.licenses and list(plots.licenses),
            "split_by": selection.split_by,
        }
        return session.finish(configs, settings, arguments)


def _named_paths(paths: Sequence[Path], sources: Sources, exclusions: Exclusions) -> list[str]:
    """The first paths by name, less those in a repository that must not be named."""
    hidden = {
        root
        for root, repository in sources.repositories.items()
        if exclusions.covers(repository.name, repository.remote_name)
    }
    places = (path.resolve() for path in paths[:20])
    return [
        place.name for place in places if (place if place.is_dir() else place.parent) not in hidden
    ]


def _admit(
    session: Build,
    shards: Sequence[FinishedShard],
    sources: Sources,
    exclusions: Exclusions,
    licenses: Sequence[str] | None,
) -> list[Notebook]:
    """The step `files`: the notebooks that were read and that may be published."""
    ledger = session.ledger
    remotes = {
        repository.name: repository.remote_name for repository in sources.repositories.values()
    }

    def is_excluded(repository: str) -> bool:
        return exclusions.covers(repository, remotes.get(repository))

    allowed = {name.strip().lower() for name in licenses or ()}
    admitted = []
    by_repository: defaultdict[str, list[Notebook]] = defaultdict(list)
    for notebook in read_summaries(shards):
        ledger.read("files", 1)
        if is_excluded(notebook.repository):
            ledger.drop_unlisted("files", "excluded", 1)
            continue
        if notebook.sha256:
            by_repository[notebook.repository].append(notebook)
        if notebook.unreadable:
            ledger.drop("files", notebook.unreadable, notebook.origin)
        elif allowed and not set((notebook.license or "").lower().split(" and ")) <= allowed:
            ledger.drop("files", "other_license", notebook.origin)
        else:
            admitted.append(notebook)
    if crashed := [*shard.crashed() for shard in shards]:
        ledger.read("files", len(crashed))
        owners = {name_of(file): file.repository for file in sources.notebooks}
        for origin in crashed:
            if origin in owners and is_excluded(owners[origin]):
                ledger.drop_unlisted("files", "excluded", 1)
            else:
                ledger.drop("files", "crashed_worker", redact_text(origin))
    ledger.keep("files", len(admitted))
    if unmatched := sorted(exclusions.unmatched):
        # The card repeats the notes, so only the terminal gets the names.
        logging.getLogger(__name__).warning("No input is from %s.", ", ".join(unmatched[:20]))
        session.notes.append(f"{len(unmatched):,} of the excluded names matched no repository.")
    session.inputs += [_digest(name, notebooks) for name, notebooks in by_repository.items()]
    session.inputs += sources.juice_digests
    return admitted


def _digest(repository: str, notebooks: Sequence[Notebook]) -> Source:
    digest = hashlib.sha256()
    for notebook in notebooks:
        digest.update(f"{notebook.sha256.hex()}  {notebook.path}\n".encode())
    return Source(
        "notebooks", repository, digest.hexdigest(), sum(book.bytes for book in notebooks)
    )


def _tables(shards: Sequence[FinishedShard], rows: Iterable[PlotCell]) -> Iterator[pa.Table]:
    places = defaultdict(list)
    for row in rows:
        places[row.notebook.shard].append(row.row)
    return (shards[number].table("rows").take(chosen) for number, chosen in places.items())
