"""Fine-tune BART on conala_bodies, predict the test split and score it.

    python baselines/bart.py                     intents and bodies, with our recipe
    python baselines/bart.py --inputs intent     intents alone: sized for a CPU
    python baselines/bart.py --max-steps 5       a quick trial
    python baselines/bart.py --recipe paper --ablations     the paper's Table 4

After a kill or Ctrl-C, the same command resumes.
"""

import argparse
import dataclasses
import sys
from pathlib import Path

from codecorpora.baselines.seq2seq.recipes import RECIPES
from codecorpora.baselines.training.options import add_training_options, schedule_from, seed_count
from codecorpora.command import positive, print_json, run_command
from codecorpora.errors import InputError
from codecorpora.render import CONALA_INPUTS
from codecorpora.startup import tune_for_training
lazy from codecorpora.baselines.scoring.conala_table import format_scores
lazy from codecorpora.baselines.seq2seq.ablations import format_table, run_ablations
lazy from codecorpora.baselines.seq2seq.experiment import Experiment, load_corpus, run_experiment
lazy from codecorpora.baselines.seq2seq.upload import upload
lazy from codecorpora.baselines.training.hardware import Hardware
lazy from codecorpora.hub import check_destination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default="facebook/bart-base", help="a name or a folder (default: %(default)s)")
    add("--recipe", choices=RECIPES, default="default")
    add("--inputs", choices=CONALA_INPUTS, help="what the model reads (default: body)")
    add_training_options(parser, data="conala_bodies", config="curated")
    add("--predict-only", action="store_true", help="score --model as it is, without training")
    add("--push", metavar="USER/NAME", help="upload the model to a private Hub repository")
    add("--ablations", action="store_true", help="run every input, with and without mined pairs")
    add("--seeds", type=positive, metavar="N", help="runs of each ablation (default: 5)")


def run(args: argparse.Namespace) -> None:
    tune_for_training()
    if args.ablations and (args.inputs or args.push or args.config != "curated"):
        raise InputError("--ablations makes many runs: leave out --inputs, --config and --push.")
    seeds = seed_count(args, 5)
    if args.predict_only and (args.push or args.ablations):
        raise InputError("--predict-only trains no model: leave out --push and --ablations.")
    if args.push:
        check_destination(args.push)
    configs = ("curated", "combined") if args.ablations else (args.config,)
    corpus = {config: load_corpus(args.data, config, args.split) for config in configs}
    recipe = RECIPES[args.recipe]
    experiment = Experiment(
        model=args.model,
        recipe=dataclasses.replace(recipe, schedule=schedule_from(args, recipe.schedule)),
        config=args.config,
        inputs=args.inputs or "body",
        split=args.split,
        seed=args.seed,
        trains=not args.predict_only,
        # The 60 models of the ablations would fill 33 GB.
        saves_model=not (args.predict_only or args.ablations),
    )
    hardware = Hardware.choose(args.device, args.precision)

    if args.ablations:
        folder = args.out or Path("runs", f"bart-ablations-{args.recipe}")
        table = run_ablations(experiment, corpus, seeds, folder, hardware, args.checkpoint_seconds)
        print_json(table) if args.json else print(format_table(table))
        return
    result, scores = run_experiment(
        experiment, corpus[args.config], args.out, hardware, args.checkpoint_seconds
    )
    print_json(scores) if args.json else print(format_scores(scores))
    print(f"the results are in {result.folder}", file=sys.stderr)
    if args.push:
        print(f"uploaded to {upload(result.model, args.push)}", file=sys.stderr)


if __name__ == "__main__":
    run_command(add_arguments, run, description=__doc__)
