"""Plot scores as text for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from codecorpora.baselines.scoring.table import score_lines, systems

_BY_TYPE = frozendict(type="plot_type_accuracy", data="data_accuracy", program="program_accuracy")


def format_scores(scores: Mapping[str, Any]) -> str:
    lines = score_lines(scores)
    for label, system in systems(scores).items():
        reasons = ", ".join(f"{reason} {count}" for reason, count in system["not_plots"].items())
        lines += ["", *_by_type(label, system), f"{label}not plots: {reasons or 'none'}"]
    size = f"rows: {scores['rows']:,}, repositories: {scores['repositories']:,}"
    return "\n".join([*lines, "", size, scores["signature"]])


def _by_type(label: str, scores: Mapping[str, Any]) -> Iterator[str]:
    """A line for each type of reference: its accuracies, then the types that were predicted."""
    widths = {name: max(len(name), 4) + 2 for name in next(iter(scores["confusion"].values()))}
    yield f"{label:22}{'accuracy':22}predicted as"
    yield (
        f"{'reference':12}{'rows':>6}"
        + "".join(f"{name:>8}" for name in _BY_TYPE)
        + "".join(f"{name:>{width}}" for name, width in widths.items())
    )
    for plot_type, own in scores["by_type"].items():
        yield (
            f"{plot_type:12}{own['rows']:6}"
            + "".join(f"{own[metric]:8.1f}" for metric in _BY_TYPE.values())
            + "".join(f"{n:{widths[name]}}" for name, n in scores["confusion"][plot_type].items())
        )
