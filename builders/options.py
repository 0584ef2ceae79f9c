"""The options and the closing summary that both builders share."""

import argparse
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from codecorpora.command import positive, print_json
lazy from codecorpora.manifest import Manifest, Protocol


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildOptions:
    out: Path | None = None
    protocol: Protocol = "clean"
    exclude: Path | None = None
    seed: int = 0
    workers: int | None = None
    scheduler: str | None = None
    sample: bool = False


@dataclass(frozen=True, slots=True)
class BuildResult:
    folder: Path
    manifest: Manifest
    reused_shards: int

    def figures(self) -> dict[str, Any]:
        manifest = self.manifest
        return {
            "out": str(self.folder),
            "rows": {
                config: {split: manifest.rows(config, split) for split in splits}
                for config, splits in manifest.configs.items()
            },
            "ledger": manifest.ledger,
            "notes": manifest.notes,
            "reused_shards": self.reused_shards,
        }


def add_build_options(parser: argparse.ArgumentParser, out_help: str) -> None:
    # Without defaults here, an option counts whether it stands before or after the corpus's name.
    group = parser.add_argument_group("build options", argument_default=argparse.SUPPRESS)
    add = group.add_argument
    add("--out", type=Path, metavar="DIR", help=out_help)
    add("--protocol", choices=("clean", "paper"), help="`paper` repeats the paper's choices")
    add("--exclude", type=Path, metavar="F", help="question ids or repositories, one a line")
    add("--seed", type=int, metavar="N", help="decides the splits (default: 0)")
    add("--workers", type=positive, metavar="N", help="processes (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--json", action="store_true", help="print the summary as JSON")


def options_from(args: argparse.Namespace) -> BuildOptions:
    given = {field.name for field in fields(BuildOptions)} & vars(args).keys()
    return BuildOptions(**{name: getattr(args, name) for name in given})


def print_result(result: BuildResult, args: argparse.Namespace) -> None:
    figures = result.figures()
    if "json" in args:
        print_json(figures)
        return
    for name, step in result.manifest.ledger.items():
        print(f"{name}: read {step.read:,}, kept {step.kept:,}")
        for reason, count in step.dropped.items():
            print(f"{count:>11,}  {reason}")
    for note in result.manifest.notes:
        print(f"note: {note}")
    reused = f", reusing {result.reused_shards:,} finished shards" if result.reused_shards else ""
    print(f"Built {result.folder}{reused}")
    for config, splits in figures["rows"].items():
        print(f"  {config}: " + ", ".join(f"{split} {rows:,}" for split, rows in splits.items()))
