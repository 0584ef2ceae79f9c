"""Build conala_bodies: CoNaLa's pairs with the bodies of their Stack Overflow questions."""

import argparse
from dataclasses import replace
from pathlib import Path

from codecorpora.builders.conala.options import FETCHED_NAME, MISSING_CHOICES, ConalaOptions, Dump
from codecorpora.builders.options import add_build_options, options_from, print_result
from codecorpora.command import positive, run_command
from codecorpora.startup import tune_for_building
lazy from codecorpora.builders.conala.build import build


def add_pair_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("pairs (default: CoNaLa, downloaded from the Hub)").add_argument
    add("--train", type=Path, metavar="F", help="curated training pairs, as JSON or JSON Lines")
    add("--test", type=Path, metavar="F", help="curated test pairs")
    add("--mined", type=Path, metavar="F", help="mined pairs")
    add(
        "--top",
        type=positive,
        action="append",
        default=[],
        metavar="N",
        help="add a config of the N likeliest mined pairs, such as mined100k",
    )
    add("--all-mined", action="store_true", help="add the config `mined`, with every mined pair")


def _dump(text: str) -> Dump:
    return Dump(Path(text))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    add = parser.add_argument_group(
        "questions (default: fetched from the API, as `codecorpora fetch` does)",
        "The first source named gives the body. `-` is standard input.",
    ).add_argument
    add(
        "--questions",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="F",
        help="fetched questions, API replies, CSV exports or a part of a Posts.xml",
    )
    add(
        "--dump",
        type=_dump,
        action="append",
        dest="questions",
        metavar="Posts.xml",
        help="all of Stack Overflow: a question that it lacks was deleted",
    )
    add("--paper-bodies", type=Path, metavar="F", help="the paper's lossy bodies, used last")
    add(
        "--fetched",
        type=Path,
        metavar="F",
        help=f"where to keep questions from the API (default: {FETCHED_NAME} beside DIR)",
    )
    add(
        "--missing",
        choices=MISSING_CHOICES,
        default="fail",
        help="for a question that no source has: stop (default), give a null body, or drop",
    )
    add_build_options(parser, out_help="default: ./conala_bodies")


def pair_options(args: argparse.Namespace) -> ConalaOptions:
    return ConalaOptions(
        train=args.train,
        test=args.test,
        mined=args.mined,
        top=tuple(args.top),
        all_mined=args.all_mined,
    )


def run(args: argparse.Namespace) -> None:
    tune_for_building()
    conala = replace(
        pair_options(args),
        questions=tuple(args.questions),
        paper_bodies=args.paper_bodies,
        fetched=args.fetched,
        missing=args.missing,
    )
    print_result(build(conala, options_from(args)), args)


if __name__ == "__main__":
    run_command(add_arguments, run, description=__doc__)
