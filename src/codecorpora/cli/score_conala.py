"""Score snippets: official BLEU, the paper's BLEU, exact match, validity and cheating."""

import argparse

from codecorpora.command import print_json
from codecorpora.errors import InputError
lazy from codecorpora.baselines.scoring.conala import Reference, compare, read_references, score
lazy from codecorpora.baselines.scoring.conala_table import format_scores
lazy from codecorpora.baselines.scoring.predictions import read_predictions
lazy from codecorpora.corpus import Corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A prediction may be a list of beams, best first, which adds oracle scores."


def run(args: argparse.Namespace) -> None:
    references = read_references(args.references) if args.references else _corpus_rows(args)
    ids = [str(row.id) for row in references]
    beams = read_predictions(args.predictions, ids)
    if args.other:
        scores = compare(beams, read_predictions(args.other, ids), references)
    else:
        scores = score(beams, references)
    if args.json:
        print_json(scores)
    else:
        print(format_scores(scores))


def _corpus_rows(args: argparse.Namespace) -> list[Reference]:
    corpus = Corpus.open(args.data)
    if corpus.manifest.corpus != "conala_bodies":
        raise InputError(f"{args.data} holds {corpus.manifest.corpus}. Use `score plots` for it.")
    rows = corpus.rows(args.config, args.split, Reference.__struct_fields__)
    return [Reference(**row) for row in rows]
