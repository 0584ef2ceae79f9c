"""Notebooks and corpora for the tests of juice_plots."""

import json
import os

from codecorpora.builders.options import BuildOptions
from codecorpora.builders.plots.build import PlotOptions, build
from codecorpora.builders.plots.transform import transform
from codecorpora.canonicalize.examples import Cell, read_plots
from codecorpora.corpus import Corpus

IMPORTS = """\
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
import seaborn as sns
import plotly.express as px
import plotly.graph_objects as go"""

# Runnable, so that the drawing oracle can use it too.
SETUP = f"""{IMPORTS}
df = pd.DataFrame({{
    'age': [31, 22, 58, 45, 39, 27], 'income': [3.5, 1.0, 6.5, 4.0, 5.5, 2.0],
    'height': [170, 182, 165, 158, 191, 176], 'team': ['a', 'b', 'a', 'c', 'b', 'a'],
}})
nums = df.drop(columns='team')
totals = df.groupby('team')['income'].sum()
x = np.arange(1, 7)
y = x ** 2
z = x ** 3
grid = np.outer(x, y)
column = 'age'"""


def md(text):
    return ("markdown", text)


def _kinds(cells):
    return [("code", cell) if isinstance(cell, str) else cell for cell in cells]


def outcomes(*cells, **options):
    numbered = [Cell(place, *cell) for place, cell in enumerate(_kinds(cells))]
    return [outcome for _, outcome in read_plots(numbered, **options)]


def notebook(*cells, **metadata):
    return {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": metadata,
        "cells": [
            {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}
            for kind, source in _kinds(cells)
        ],
    }


def write_notebook(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook(*cells, **metadata), indent=1))
    return path


def one_plot(topic):
    return [f"{topic} = [1, 2]", md(f"A histogram of {topic}."), f"plt.hist({topic})"]


def dies_on_deadly_paths(items, **options):
    if any("deadly" in item.path for item in items):
        os._exit(1)
    return transform(items, **options)


def build_plots(out, *paths, licenses=None, **options):
    build(PlotOptions(paths, licenses=licenses), BuildOptions(out=out, **{"workers": 1} | options))
    return Corpus.open(out)


def all_rows(corpus, config="all"):
    splits = corpus.manifest.configs[config]
    return [row | {"split": split} for split in splits for row in corpus.rows(config, split)]
