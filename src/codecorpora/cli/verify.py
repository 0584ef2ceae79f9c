"""Check a built folder: digests, schemas, spans, ledger, splits, and that every config loads."""

import argparse
from pathlib import Path

from codecorpora.command import add_json_option, print_json
lazy from codecorpora.verify import verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    found = verify(args.folder)
    if args.json:
        print_json(found)
        return
    print(
        f"{args.folder} is sound: {found.rows:,} rows in {found.shards:,} shards, "
        f"which load as {', '.join(found.configs)}."
    )
    if found.card_edited:
        print("Its README.md was edited after the build, and still lists the right shards.")
