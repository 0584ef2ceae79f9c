"""Run our own spellings and their programs on the real libraries, and compare the artists."""

import itertools
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.patches import Rectangle, Wedge
from plots_spellings import BOX, GROUPED_BOX, KDE, RUNNABLE, flat
from plots_support import SETUP

from codecorpora.canonicalize import canonicalize

NOTHING = ("None", "none", "", " ", None)


def rounded(values):
    return np.round(np.asarray(values, dtype=float), 6).tolist()


def artists(axes):
    for line in axes.lines:
        is_line = line.get_linestyle() not in NOTHING and line.get_linewidth() > 0
        if len(points := line.get_xydata()):
            yield "line" if is_line else "points", rounded(points)
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            yield "points", rounded(collection.get_offsets())
        elif isinstance(collection, QuadMesh):
            yield "image", rounded(collection.get_array())
    for bars in axes.containers:
        if all(isinstance(bar, Rectangle) for bar in bars):
            yield from ((f"{bars.orientation} bar", value) for value in rounded(bars.datavalues))
    for patch in axes.patches:
        if isinstance(patch, Wedge):
            yield "wedge", round(patch.theta2 - patch.theta1, 3)
    for image in axes.images:
        yield "image", rounded(image.get_array())


def drawn(code):
    names = {}
    with warnings.catch_warnings(action="ignore"):
        exec(f"{SETUP}\n{code}", names)
    figures = [plt.figure(number) for number in plt.get_fignums()]
    axes = [*figure.axes for figure in figures]
    found = [*artists(one) for one in axes if one.get_label() != "<colorbar>"]
    plt.close("all")
    return sorted(found, key=lambda artist: artist[0])


def whisker_ends(found):
    """Libraries place boxes differently; the values that they reach are the same."""
    return {*(y for _, y in points if y > 10) for kind, points in found if kind == "line"}


def same_curve(one, other):
    """Each library picks its own grid for a density."""
    (_, ours), (_, theirs) = (*one, *other)
    ours, theirs = np.array(ours), np.array(theirs)
    inside = np.linspace(22, 58, 20)
    return np.allclose(np.interp(inside, *ours.T), np.interp(inside, *theirs.T), rtol=0.01)


@pytest.mark.parametrize(("cell", "plot_type", "program"), flat(RUNNABLE))
def test_the_program_draws_what_the_cell_draws(cell, plot_type, program):
    original, canonical = drawn(cell), drawn(canonicalize(cell, [SETUP]).program)
    assert original
    if (plot_type, program) in (BOX, GROUPED_BOX):
        assert whisker_ends(original) >= {22, 58} <= whisker_ends(canonical)
        assert whisker_ends(original) & {35, 31} == whisker_ends(canonical) & {35, 31}
    elif (plot_type, program) == KDE:
        assert same_curve(original, canonical)
    elif "barplot" in program:
        assert [a for a in original if "bar" in a[0]] == [a for a in canonical if "bar" in a[0]]
    else:
        assert original == canonical


def test_every_combination_of_line_options():
    formats = ["", ", 'r'", ", 'o'", ", 'g--'", ", 's:'", ", '.k'", ", 'blue'", ", '1'", ", 'C2d'"]
    options = ["", ", ls=''", ", linestyle='-.'", ", marker='x', ls='none'", ", marker='x', lw=0"]
    for format_string, option in itertools.product(formats, options):
        cell = f"plt.plot(x, y{format_string}{option})"
        has_marker = "marker" in option or any(mark in format_string for mark in "os.1d")
        if has_marker or "ls=''" not in option:
            assert drawn(cell) == drawn(canonicalize(cell, [SETUP]).program), cell


def test_the_oracle_tells_pictures_apart():
    cells = [
        "plt.plot(x, y)",
        "plt.plot(y, x)",
        "plt.scatter(x, y)",
        "plt.bar(x, y)",
        "plt.hist(y)",
    ]
    assert len({repr(drawn(cell)) for cell in cells}) == len(cells)
