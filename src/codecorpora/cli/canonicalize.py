"""Show each plot of a notebook or script: as written, in canonical form and as marks."""

import argparse
import textwrap
from pathlib import Path

from codecorpora.command import add_json_option, print_json
lazy from codecorpora.builders.plots.preview import preview


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="`-` is standard input")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    plots = preview(args.file)
    if args.json:
        print_json(plots)
        return
    for plot in plots:
        print(f"cell {plot['cell_index']}")
        for label in ("source", "program", "sketch", "plot_type", "config"):
            if label in plot:
                print(f"  {label:<11}{textwrap.indent(plot[label], ' ' * 13).lstrip()}")
        if "dropped" in plot:
            print(f"  {'dropped':<11}{plot['dropped']}: {plot['why']}")
    if not plots:
        print(f"{args.file} draws no plots.")
