"""CoNaLa scores as text for a terminal."""

from collections.abc import Mapping
from typing import Any


def format_scores(scores: Mapping[str, Any]) -> str:
    other = scores.get("other")
    lines = _paired_lines(scores, other) if other else _single_lines(scores)
    lines.append("")
    for label, system in (("first: ", scores), ("second: ", other)) if other else (("", scores),):
        errors = [f"{kind} {count}" for kind, count in system["syntax_errors"].items() if count]
        lines.append(f"{label}syntax errors: {', '.join(errors) or 'none'}")
    lines.append(f"{scores['rows']:,} rows, {scores['rows_with_body']:,} with a body")
    return "\n".join([*lines, scores["signature"]])


def _single_lines(scores: Mapping[str, Any]) -> list[str]:
    return [f"{'':24}{'score':>7}  {'95% interval':>16}"] + [
        f"{name:24}{scores[name]:7.2f}  {_range(interval)}"
        for name, interval in scores["intervals"].items()
    ]


def _paired_lines(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    return [f"{'':24}{'first':>7}{'second':>8}{'difference':>12}  {'95% interval':>16}{'p':>7}"] + [
        f"{name:24}{first[name]:7.2f}{second[name]:8.2f}{test.difference:+12.2f}  "
        f"{_range(test.interval)}{test.p_value:7.3f}"
        for name, test in first["paired"].items()
    ]


def _range(interval: tuple[float, float]) -> str:
    return f"{interval[0]:6.2f} to {interval[1]:6.2f}"
