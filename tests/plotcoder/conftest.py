import json

import pytest

from codecorpora.cli import main
from codecorpora.corpus import Corpus

SETUP = """\
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
import seaborn as sns
people = pd.read_csv('people.csv')
people['ratio'] = people["age"] / people['income']
print(people['owner\\'s team'])"""
LOCAL = ("days = np.arange(9)", "sales = days ** 2\nscores = {'loss': [3, 2, 1]}")
PLOTS = (
    ("Scatter income against age.", "people.plot.scatter('age', 'income', s=4)"),
    ("A histogram of the sales.", "plt.hist(sales, bins=20)"),
    ("The density of the ratio.", "sns.kdeplot(people.ratio)"),
    (
        "Daily sales, with a fitted line.",
        "fit = days * 3\nplt.scatter(days, sales)\nplt.plot(days, fit)",
    ),
    ("How the loss fell.", "plt.plot(scores['loss'])"),
    ("Count each team.", 'sns.countplot(x="owner\'s team", data=people)'),
    ("Every column's spread.", "for column in ['age', 'income']:\n    plt.boxplot(people[column])"),
    ("Shares, as a pie.", "# one slice a day\nplt.pie(people['income'])"),
)


@pytest.fixture(scope="session")
def rows(tmp_path_factory):
    """A real build's rows for `PLOTS`, in that order."""
    folder = tmp_path_factory.mktemp("plots")
    cells = [("code", source) for source in (SETUP, *LOCAL)]
    cells += [*(("markdown", text), ("code", source)) for text, source in PLOTS]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {},
        "cells": [{"cell_type": kind, "source": source, "metadata": {}} for kind, source in cells],
    }
    path, out = folder / "sales.ipynb", folder / "corpus"
    path.write_text(json.dumps(notebook))
    main(["build", "plots", str(path), "--out", str(out), "--workers", "1"])
    corpus = Corpus.open(out)
    found = [*corpus.rows("all", split) for split in corpus.manifest.configs["all"]]
    assert len(found) == len(PLOTS)
    return sorted(found, key=lambda row: row["cell_index"])


@pytest.fixture(scope="session")
def juice(sample):
    return sample / "juice_plots"
