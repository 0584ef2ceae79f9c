"""CoNaLa scores as text for a terminal."""

from collections.abc import Mapping
from typing import Any

from codecorpora.baselines.scoring.table import score_lines, systems


def format_scores(scores: Mapping[str, Any]) -> str:
    lines = [*score_lines(scores), ""]
    for label, system in systems(scores).items():
        errors = [f"{kind} {count}" for kind, count in system["syntax_errors"].items() if count]
        lines.append(f"{label}syntax errors: {', '.join(errors) or 'none'}")
    lines.append(f"{scores['rows']:,} rows, {scores['rows_with_body']:,} with a body")
    return "\n".join([*lines, scores["signature"]])
