"""Train PlotCoder on juice_plots, predict the test split and score it.

    python baselines/plotcoder.py                  with our features: sized for a CPU
    python baselines/plotcoder.py --max-steps 5    a quick trial
    python baselines/plotcoder.py --faithful --size paper     as the paper has it
    python baselines/plotcoder.py --ablations      floors, models and ablations in one table

After a kill or Ctrl-C, the same command resumes.
"""

import argparse
import dataclasses
import sys
from pathlib import Path
from typing import Any

from codecorpora.baselines.pointer.design import FAITHFUL, SIZES
from codecorpora.baselines.training.options import add_training_options, schedule_from, seed_count
from codecorpora.command import positive, print_json, run_command
from codecorpora.errors import InputError
from codecorpora.startup import tune_for_training
lazy from codecorpora.baselines.pointer.ablations import format_table, run_ablations
lazy from codecorpora.baselines.pointer.experiment import (
    Experiment,
    Machine,
    Training,
    load_corpus,
    run_experiment,
)
lazy from codecorpora.baselines.scoring.plots_table import format_scores

SWITCHES = frozendict(
    linking="do not link code tokens to the description",
    hierarchy="a plain copy decoder, with no sketch and no marks",
    description="read neither the description nor the comments",
    distant_context="read neither schemas nor distant statements",
    code="read no code: only the sketch is predicted",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", choices=SIZES, default="small", help="default: small")
    add("--faithful", action="store_true", help="the paper's model: no features, greedy decoding")
    for name, summary in SWITCHES.items():
        add(f"--no-{name.replace('_', '-')}", dest=name, action="store_false", help=summary)
    add_training_options(parser, data="juice_plots", config="templates")
    # At these widths bf16 is slower.
    parser.set_defaults(precision="fp32")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--floor", choices=["commonest-shape", "nearest-description"], help="score a simple rule")
    add("--model", type=Path, metavar="DIR", help="score a run's model, without training")
    add("--ablations", action="store_true", help="run the whole table of results")
    parser.add_argument("--seeds", type=positive, metavar="N", help="for --ablations (default: 3)")


def run(args: argparse.Namespace) -> None:
    tune_for_training(is_small=args.size == "small")
    changes: dict[str, Any] = {name: False for name in SWITCHES if not getattr(args, name)}
    changes |= FAITHFUL if args.faithful else {}
    if changes and (args.floor or args.model or args.ablations):
        raise InputError("--faithful and --no-... do not go with --floor, --model or --ablations.")
    seeds = seed_count(args, 3)
    design, schedule = SIZES[args.size]
    design, schedule = dataclasses.replace(design, **changes), schedule_from(args, schedule)
    system = args.floor or args.model or Training(design, schedule, args.seed)
    experiment = Experiment(system=system, config=args.config, split=args.split)
    splits = load_corpus(args.data, args.config, args.split)
    machine = Machine(args.device, args.precision, args.checkpoint_seconds)

    if args.ablations:
        folder = args.out or Path("runs", f"plotcoder-ablations-{args.size}")
        table = run_ablations(experiment, splits, seeds, folder, machine)
        print_json(table) if args.json else print(format_table(table))
        return
    result, scores = run_experiment(experiment, splits, args.out, machine)
    print_json(scores) if args.json else print(format_scores(scores))
    print(f"the results are in {result.folder}", file=sys.stderr)


if __name__ == "__main__":
    run_command(add_arguments, run, description=__doc__)
