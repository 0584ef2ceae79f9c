"""List what a build dropped: step, reason and origin, separated by tabs."""

import argparse
from pathlib import Path

lazy import msgspec

from codecorpora.command import add_json_option
from codecorpora.errors import InputError
lazy from codecorpora.files import read_records
lazy from codecorpora.ledger import Dropped
lazy from codecorpora.manifest import DROPPED, read_manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--step", help="only this step of the ledger")
    parser.add_argument("--reason", help="only this reason")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    ledger = read_manifest(args.folder).ledger
    reasons = {*step.dropped for step in ledger.values()}
    for option, known in (("step", ledger.keys()), ("reason", reasons)):
        if (wanted := getattr(args, option)) and wanted not in known:
            raise InputError(f"The ledger has no {option} {wanted!r}: {', '.join(sorted(known))}.")
    if not (args.folder / DROPPED).exists():
        raise InputError(f"{args.folder} has no {DROPPED}, which stays where a corpus was built.")
    for item in read_records(args.folder / DROPPED, Dropped):
        if args.step in (None, item.step) and args.reason in (None, item.reason):
            line = f"{item.step}\t{item.reason}\t{item.origin}"
            print(msgspec.json.encode(item).decode() if args.json else line)
