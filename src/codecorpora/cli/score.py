"""Score predictions against a corpus or a file of references."""

import argparse
from pathlib import Path

from codecorpora.cli import score_conala, score_plots
from codecorpora.command import add_json_option
from codecorpora.errors import InputError

TASKS = frozendict(conala=score_conala, plots=score_plots)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(dest="task", required=True, metavar="{conala,plots}")
    for name, module in TASKS.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        task = tasks.add_parser(name, help=summary, description=summary)
        task.add_argument(
            "predictions",
            type=Path,
            metavar="PREDICTIONS",
            help="a JSON array of strings in row order, or JSON Lines of {id, prediction}",
        )
        task.add_argument(
            "other", type=Path, nargs="?", metavar="OTHER", help="more, for a paired test"
        )
        source = task.add_mutually_exclusive_group(required=True)
        source.add_argument("--data", type=Path, metavar="DIR", help="a built corpus")
        source.add_argument("--references", type=Path, metavar="FILE", help="a file of references")
        task.add_argument("--config", help="with --data (default: the corpus's first)")
        task.add_argument("--split", help="with --data (default: test)")
        add_json_option(task)
        module.add_arguments(task)


def run(args: argparse.Namespace) -> None:
    if args.references and (args.config or args.split):
        raise InputError("--config and --split choose rows of --data, not of --references.")
    args.split = args.split or "test"
    TASKS[args.task].run(args)
