"""Build juice_plots from notebooks, folders of them, or JuICe's files."""

import argparse
from pathlib import Path

from codecorpora.builders.options import add_build_options, options_from, print_result
from codecorpora.command import run_command
from codecorpora.startup import tune_for_building
lazy from codecorpora.builders.plots.build import PlotOptions, build


def _licenses(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    parser.add_argument(
        "--local-cells",
        type=int,
        default=2,
        metavar="N",
        help="code cells in the local context (default: 2)",
    )
    parser.add_argument(
        "--licenses",
        type=_licenses,
        metavar="MIT,Apache-2.0",
        help="keep only repositories with one of these SPDX identifiers",
    )
    add_build_options(parser, out_help="default: ./juice_plots")


def run(args: argparse.Namespace) -> None:
    tune_for_building()
    plots = PlotOptions(tuple(args.paths), args.local_cells, args.licenses)
    print_result(build(plots, options_from(args)), args)


if __name__ == "__main__":
    run_command(add_arguments, run, description=__doc__)
