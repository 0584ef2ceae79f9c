"""Build conala_bodies: read the pairs, find their questions, select, join and write."""

from itertools import chain

import numpy as np

from codecorpora.builders.conala import account
from codecorpora.builders.conala.bodies import BODIES, in_shards
from codecorpora.builders.conala.catalogue import Catalogue, local_sources
from codecorpora.builders.conala.download import download
from codecorpora.builders.conala.ids import read_question_ids
from codecorpora.builders.conala.options import ConalaOptions, Dump
from codecorpora.builders.conala.pairs import Pairs, read_pairs
from codecorpora.builders.conala.rows import Rows
from codecorpora.builders.conala.selection import select
from codecorpora.builders.options import BuildOptions, BuildResult
from codecorpora.builders.session import start_build
from codecorpora.errors import InputError
from codecorpora.manifest import Source

__all__ = ["ConalaOptions", "Dump", "build"]


def load_pairs(conala: ConalaOptions, inputs: list[Source]) -> Pairs:
    train, test = conala.train or download("train"), conala.test or download("test")
    return read_pairs(
        train, test, conala.mined or (None if conala.train else download("mined")), inputs
    )


def build(conala: ConalaOptions, options: BuildOptions) -> BuildResult:
    excluded = read_question_ids(options.exclude) if options.exclude else set()
    sources = local_sources(conala)
    with start_build("conala_bodies", options) as session:
        pairs = load_pairs(conala, session.inputs)
        catalogue = Catalogue(set(np.unique(pairs.question_ids).tolist()) - excluded)
        questions = chain.from_iterable(
            catalogue.read(*source, session.inputs) for source in sources
        )
        shards = session.runner.run(BODIES, in_shards(questions))
        selection = select(
            pairs,
            conala,
            options,
            excluded=excluded,
            deleted=catalogue.deleted,
            not_fetched=catalogue.not_fetched if conala.missing == "drop" else (),
        )
        if conala.missing == "fail" and catalogue.not_fetched & set(
            pairs.question_ids[selection.kept].tolist()
        ):
            raise InputError("Some questions were not fetched. Use --missing keep.")
        account.count_pairs(session.ledger, pairs, selection)
        session.notes += account.notes(pairs, selection, catalogue)
        rows = Rows(
            pairs, [shard.table("questions") for shard in shards], linked=not options.sample
        )
        deleted = np.fromiter(catalogue.deleted, np.int64)
        configs = {
            config: {
                split: session.write(f"{config}-{split}", rows.tables(places, deleted))
                for split, places in splits.items()
            }
            for config, splits in selection.configs.items()
        }
        curated, mined = configs.pop("curated"), configs.pop("mined10k")
        combined = (
            {split: curated[split] + mined.get(split, []) for split in curated}
            if any(mined.values())
            else {}
        )
        configs = {"curated": curated, "mined10k": mined, "combined": combined, **configs}
        settings = {
            "top": sorted(conala.mined_configs.values()),
            "all_mined": conala.all_mined,
            "missing": conala.missing,
        }
        return session.finish(configs, settings, account.command_words(conala, session.inputs))
