"""Verify a built folder, then publish it on the Hugging Face Hub in one tagged commit."""

import argparse
import sys
from pathlib import Path

from codecorpora.command import add_json_option, print_json
lazy from codecorpora.hub import Push, push


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("repository", metavar="USER/NAME")
    parser.add_argument(
        "--public", action="store_true", help="let anyone see it (default: private)"
    )
    parser.add_argument("--yes", action="store_true", help="do not ask before a public push")
    parser.add_argument("--dry-run", action="store_true", help="list the changes and make none")
    add_json_option(parser)


def _exposure(plan: Push) -> str:
    text = f"{plan.rows_without_license:,} of {plan.rows:,} rows have no known licence."
    if plan.reveals_history:
        text += f" {plan.repository} is private now; all its earlier commits become public too."
    return text


def run(args: argparse.Namespace) -> None:
    def confirm(plan: Push) -> bool:
        print(_exposure(plan), file=sys.stderr)
        if args.yes:
            return True
        print(
            f"Publish {plan.repository} for anyone to see? [y/N] ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    plan = push(
        args.folder, args.repository, public=args.public, dry_run=args.dry_run, confirm=confirm
    )
    if args.json:
        print_json(plan)
        return
    for verb, names in (("add", plan.add), ("replace", plan.replace), ("remove", plan.remove)):
        for name in names:
            print(f"{verb:<8}{name}")
    place = f"{plan.url} ({'public' if plan.public else 'private'}), tag {plan.tag}"
    if not (plan.changes_files or plan.reveals_history):
        print(f"Nothing to change: this build is at {place}")
    elif args.dry_run:
        print(f"Would {'create' if plan.creates_repository else 'update'} {place}")
        if plan.public:
            print(_exposure(plan))
    else:
        print(f"Pushed to {place}")
