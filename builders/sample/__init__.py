"""A small made-up sample of both corpora."""

from dataclasses import replace
from importlib import resources
from pathlib import Path

from codecorpora.builders.options import BuildOptions, BuildResult
from codecorpora.builders.plots.build import PlotOptions, build
from codecorpora.builders.sample.conala import build_conala_sample


def build_sample(folder: Path, options: BuildOptions) -> list[BuildResult]:
    """Build `conala_bodies` and `juice_plots` in `folder`."""
    # Starting workers would take longer than the work.
    options = replace(options, sample=True, workers=options.workers or 1)
    notebooks = Path(str(resources.files(__name__) / "notebooks"))
    return [
        build_conala_sample(replace(options, out=folder / "conala_bodies")),
        build(PlotOptions([notebooks]), replace(options, out=folder / "juice_plots")),
    ]
