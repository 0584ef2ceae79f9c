"""Training examples a second, beside a stock Seq2SeqTrainer with the paper's settings.

    OMP_NUM_THREADS=1 python benchmarks/bart_training.py --data conala_bodies

Every trainer warms up, then makes one pass over the same rows, all of which have a body.
A CPU is timed in processor seconds, a GPU by the clock.
"""

import argparse
import contextlib
import dataclasses
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
import transformers

from codecorpora.baselines.seq2seq.experiment import load_corpus
from codecorpora.baselines.seq2seq.model import encode, load_pretrained
from codecorpora.baselines.seq2seq.objective import make_task
from codecorpora.baselines.seq2seq.recipes import RECIPES
from codecorpora.baselines.training.hardware import Hardware, has_native_bf16
from codecorpora.baselines.training.loop import train
from codecorpora.command import positive, run_command
from codecorpora.corpus import Row

type Trainer = Callable[[list[Row], Path], object]

WARM_UP_ROWS = 16
TARGET = 2


def stock(name: str, *, bf16: bool) -> Trainer:
    paper = RECIPES["paper"]
    model, tokenizer = load_pretrained(name, paper)

    def one_pass(rows: list[Row], folder: Path) -> None:
        settings = transformers.Seq2SeqTrainingArguments(
            str(folder),
            num_train_epochs=1,
            per_device_train_batch_size=paper.schedule.batch_size,
            learning_rate=paper.schedule.learning_rate,
            warmup_steps=paper.schedule.warmup,
            bf16=bf16,
            use_cpu=not torch.cuda.is_available(),
            save_strategy="no",
            disable_tqdm=True,
        )
        examples = encode(tokenizer, rows, "body", paper)
        transformers.Seq2SeqTrainer(
            model,
            settings,
            data_collator=transformers.DataCollatorForSeq2Seq(tokenizer, model),
            train_dataset=[{"input_ids": e.source, "labels": e.target} for e in examples],
        ).train()

    return one_pass


def ours(name: str, recipe_name: str) -> Trainer:
    recipe = dataclasses.replace(RECIPES[recipe_name], keep_lowest_validation_loss=False)
    schedule = dataclasses.replace(recipe.schedule, epochs=1)
    model, tokenizer = load_pretrained(name, recipe)
    hardware = Hardware.choose()

    def one_pass(rows: list[Row], folder: Path) -> None:
        task = make_task(model, encode(tokenizer, rows, "body", recipe), [], recipe, 0)
        saved = folder / "checkpoint.pt"
        train(model, task, schedule, hardware, seed=0, checkpoint=saved, checkpoint_seconds=120)

    return one_pass


def rate(trainer: Trainer, rows: list[Row]) -> float:
    clock = time.perf_counter if torch.cuda.is_available() else time.process_time
    for part in (rows[:WARM_UP_ROWS], rows):
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
            start = clock()
            trainer(part, Path(folder))
            seconds = clock() - start
    return len(rows) / seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", default="conala_bodies", metavar="DIR")
    parser.add_argument("--model", default="facebook/bart-base")
    parser.add_argument("--rows", type=positive, default=64)


def run(args: argparse.Namespace) -> None:
    rows = [row for row in load_corpus(args.data, "curated", "train")["train"] if row["body"]]
    rows = random.Random(0).sample(rows, min(args.rows, len(rows)))
    # The stock trainers go first, since ours changes the process's memory allocator.
    trainers: dict[str, Callable[[], Trainer]] = {
        "stock": lambda: stock(args.model, bf16=False),
        "stock with bf16": lambda: stock(args.model, bf16=True),
        "--recipe paper": lambda: ours(args.model, "paper"),
        "--recipe default": lambda: ours(args.model, "default"),
    }
    if not has_native_bf16("cuda" if torch.cuda.is_available() else "cpu"):
        del trainers["stock with bf16"]  # Emulated, it is many times slower than fp32.
    print(f"{len(rows)} rows with bodies, torch threads: {torch.get_num_threads()}")
    rates = {}
    for name, make in trainers.items():
        rates[name] = rate(make(), rows)
        ratio = rates[name] / rates["stock"]
        print(f"{name:18}{rates[name]:8.2f} examples/s {ratio:6.1f}x", flush=True)
    if rates["--recipe default"] < TARGET * rates["stock"]:
        sys.exit(f"The default recipe is under its target of {TARGET}x.")


if __name__ == "__main__":
    run_command(add_arguments, run, description=__doc__)
