"""How `build plots` grows: with ten times the notebooks, and ten times the cells in one.

python benchmarks/plots_scale.py [--notebooks 7000]

The notebooks are made up. Every tenth is a near copy, and all share their first cells.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measure import Usage, measure_command

COURSE = ["import pandas as pd\nimport matplotlib.pyplot as plt", "%matplotlib inline"]


def notebook(topic: int, plots: int, extra: str = "") -> str:
    cells = [("code", source) for source in (*COURSE, extra)]
    for n in range(plots):
        frame = f"df_{topic}_{n}"
        cells += [
            ("code", f"{frame} = pd.read_csv('{n}.csv').dropna(subset=['age', 'income'])"),
            ("code", f"{frame}.groupby('team')['income'].mean().sort_values()"),
            ("markdown", f"Income against age in table {n} of topic {topic}."),
            ("code", f"{frame}.plot(kind='scatter', x='age', y='income')\nplt.show()"),
        ]
    document = [{"cell_type": kind, "source": source} for kind, source in cells]
    return json.dumps({"nbformat": 4, "cells": document})


def measure(notebooks: int, plots: int) -> Usage:
    with tempfile.TemporaryDirectory() as scratch:
        for n in range(notebooks):
            path = Path(scratch, f"in/repository{n // 100}/{n}.ipynb")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(notebook(n - 1, plots, "a = 1") if n % 10 == 9 else notebook(n, plots))
        out = Path(scratch, "out")
        return measure_command(
            "build", "plots", Path(scratch, "in"), "--out", out, "--workers", "1"
        )


def compare(label: str, small: Usage, large: Usage) -> None:
    print(
        f"{label}: {small.processor:.1f} s to {large.processor:.1f} s "
        f"({large.processor / small.processor:.1f} times), "
        f"{small.megabytes} MB to {large.megabytes} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notebooks", type=int, default=7000)
    count = parser.parse_args().notebooks
    compare("2,000 to 20,000 cells in one notebook", measure(1, 500), measure(1, 5000))
    compare(f"{count:,} to {10 * count:,} notebooks", measure(count, 2), measure(10 * count, 2))


if __name__ == "__main__":
    main()
