"""Print a split's inputs as JSON Lines of {id, prompt}, for any model.

Answer each with {id, prediction}, and give those lines to `codecorpora score`.
"""

import argparse
import sys
from pathlib import Path

lazy import msgspec

from codecorpora import prompts
from codecorpora.command import positive
from codecorpora.errors import InputError
from codecorpora.render import CONALA_INPUTS
lazy from codecorpora.corpus import Corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--config", help="default: the corpus's first")
    parser.add_argument("--split", default="test", help="default: test")
    parser.add_argument(
        "--inputs",
        metavar="SETTING",
        help=f"for conala_bodies: {', '.join(CONALA_INPUTS)} (default: body). "
        f"For juice_plots: {', '.join(prompts.PLOTS_INPUTS)} (default: all)",
    )
    parser.add_argument(
        "--limit",
        type=positive,
        metavar="N",
        help="a fixed sample of N rows of juice_plots, for `score plots --limit N`",
    )


def run(args: argparse.Namespace) -> None:
    corpus = Corpus.open(args.folder)
    is_plots = corpus.manifest.corpus == "juice_plots"
    if args.limit and not is_plots:
        raise InputError("--limit is for juice_plots. CoNaLa is scored on whole splits.")
    render = prompts.plots_prompt if is_plots else prompts.conala_prompt
    columns = prompts.PLOTS_COLUMNS if is_plots else prompts.CONALA_COLUMNS
    ids = [row["id"] for row in corpus.rows(args.config, args.split, ["id"])]
    chosen = prompts.subset(ids, args.limit)
    for row in corpus.rows(args.config, args.split, ["id", *columns]):
        if row["id"] in chosen:
            prompt = render(row, args.inputs) if args.inputs else render(row)
            line = msgspec.json.encode({"id": row["id"], "prompt": prompt})
            sys.stdout.buffer.write(line + b"\n")
