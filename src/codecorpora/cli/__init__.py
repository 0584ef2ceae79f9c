"""The `codecorpora` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import importlib
import sys
from collections.abc import Sequence
lazy from importlib.metadata import version

from codecorpora.command import Parser, run_command

COMMANDS = frozendict(
    build="build a corpus: `conala`, `plots` or `--sample`",
    fetch="fetch Stack Overflow questions into a resumable file",
    canonicalize="show a notebook's or script's plots in canonical form",
    stats="print a corpus's statistics and leak audit",
    dropped="list what a build dropped, and why",
    verify="check a built folder",
    report="write a corpus's report as one HTML page",
    push="publish a corpus on the Hugging Face Hub",
    prompts="write a split's inputs as prompts for any model",
    score="score predictions: `conala` or `plots`",
)


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    parser = Parser(
        "codecorpora",
        description="Build, check and publish conala_bodies and juice_plots.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    # Only the chosen command's module is imported, which keeps start-up short.
    chosen = parser.parse_args(argv[:1])
    if chosen.version:
        print(version("codecorpora"))
    elif chosen.command is None:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    else:
        module = importlib.import_module(f"{__name__}.{chosen.command}")
        run_command(
            module.add_arguments,
            module.run,
            description=module.__doc__,
            prog=f"codecorpora {chosen.command}",
            argv=argv[1:],
        )
