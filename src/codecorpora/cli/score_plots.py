"""Score plotting code: plot type, plotted data, both together, and exact match."""

import argparse

from codecorpora.command import positive, print_json
from codecorpora.errors import InputError
lazy from codecorpora.baselines.scoring.plot_references import Reference, read_references
lazy from codecorpora.baselines.scoring.plots import compare, score
lazy from codecorpora.baselines.scoring.plots_table import format_scores
lazy from codecorpora.baselines.scoring.predictions import read_predictions
lazy from codecorpora.corpus import Corpus
lazy from codecorpora.prompts import subset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=positive, metavar="N", help="only the rows that `prompts --limit N` gave"
    )


def run(args: argparse.Namespace) -> None:
    references = read_references(args.references) if args.references else _corpus_rows(args)
    chosen = subset([row.id for row in references], args.limit)
    references = [row for row in references if row.id in chosen]
    ids = [row.id for row in references]
    first = [beams[0] for beams in read_predictions(args.predictions, ids)]
    if args.other:
        second = [beams[0] for beams in read_predictions(args.other, ids)]
        scores = compare(first, second, references)
    else:
        scores = score(first, references)
    if args.json:
        print_json(scores)
    else:
        print(format_scores(scores))


def _corpus_rows(args: argparse.Namespace) -> list[Reference]:
    corpus = Corpus.open(args.data)
    if corpus.manifest.corpus != "juice_plots":
        raise InputError(f"{args.data} holds {corpus.manifest.corpus}. Use `score conala` for it.")
    return [Reference.of_row(row) for row in corpus.rows(args.config, args.split)]
