"""Score free plotting code: canonicalize it in its row's context, then compare. Nothing is run."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from codecorpora.baselines.scoring.plot_references import Reference
from codecorpora.canonicalize import PLOT_TYPES, Drop, Plot
from codecorpora.metrics.bootstrap import Measure, intervals, paired_test
from codecorpora.metrics.signature import signature
from codecorpora.progress import progress

type Outcomes = Sequence[Plot | Drop]

METRICS = (
    "plot_type_accuracy",
    "data_accuracy",
    "data_accuracy_unordered",
    "program_accuracy",
    "exact_match",
    "valid",
)
NO_PLOT = "none"


def score(predictions: Sequence[str], references: Sequence[Reference]) -> dict[str, Any]:
    """Scores from 0 to 100 at the top level, then what explains them."""
    return _scores(read_plots(predictions, references), references)


def compare(
    first: Sequence[str], second: Sequence[str], references: Sequence[Reference]
) -> dict[str, Any]:
    """The first's scores, with the second's under `other` and the paired test under `paired`."""
    ours, theirs = read_plots(first, references), read_plots(second, references)
    return _scores(ours, references) | {
        "other": _scores(theirs, references),
        "paired": paired_test(
            measures(ours, references), measures(theirs, references), groups(references)
        ),
    }


def read_plots(predictions: Sequence[str], references: Sequence[Reference]) -> Outcomes:
    outcomes = []
    with progress("scoring", len(references), "rows") as advance:
        for code, reference in zip(predictions, references, strict=True):
            outcomes.append(reference.canonicalize(code))
            advance(1)
    return outcomes


def measures(outcomes: Outcomes, references: Sequence[Reference]) -> dict[str, Measure]:
    rows = [_judge(found, row.plot) for found, row in zip(outcomes, references, strict=True)]
    return {name: Measure.share([row[name] for row in rows]) for name in METRICS}


def groups(references: Sequence[Reference]) -> list[str | int]:
    """A row whose repository is unknown is a group of its own."""
    return [row.repository or index for index, row in enumerate(references)]


def _judge(found: Plot | Drop, wanted: Plot) -> dict[str, bool]:
    if isinstance(found, Drop):
        return dict.fromkeys(METRICS, False)
    same_type, same_data = found.plot_type == wanted.plot_type, found.data == wanted.data
    return {
        "plot_type_accuracy": same_type,
        "data_accuracy": same_data,
        "data_accuracy_unordered": set(found.data) == set(wanted.data),
        "program_accuracy": same_type and same_data,
        "exact_match": found.program == wanted.program,
        "valid": True,
    }


def _scores(outcomes: Outcomes, references: Sequence[Reference]) -> dict[str, Any]:
    overall = measures(outcomes, references)
    repositories = groups(references)
    by_type, confusion = {}, {}
    for plot_type in PLOT_TYPES:
        chosen = [index for index, row in enumerate(references) if row.plot.plot_type == plot_type]
        if not chosen:
            continue
        found = [outcomes[index] for index in chosen]
        own = measures(found, [references[index] for index in chosen])
        by_type[plot_type] = {"rows": len(chosen)} | {name: own[name].value for name in METRICS}
        counts = Counter(plot.plot_type if isinstance(plot, Plot) else NO_PLOT for plot in found)
        confusion[plot_type] = {name: counts[name] for name in (*PLOT_TYPES, NO_PLOT)}
    reasons = Counter(outcome.value for outcome in outcomes if isinstance(outcome, Drop))
    return {name: measure.value for name, measure in overall.items()} | {
        "intervals": intervals(overall, repositories),
        "by_type": by_type,
        "confusion": confusion,
        "not_plots": dict(reasons.most_common()),
        "rows": len(references),
        "repositories": len(set(repositories)),
        "signature": signature(
            "plots", [row.plot.program for row in references], groups=len(set(repositories))
        ),
    }
