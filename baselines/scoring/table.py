"""Scores and their intervals as lines for a terminal, alone or beside another system's."""

from collections.abc import Mapping
from typing import Any


def score_lines(scores: Mapping[str, Any]) -> list[str]:
    if other := scores.get("other"):
        head = f"{'':24}{'first':>7}{'second':>8}{'difference':>12}  {'95% interval':>16}{'p':>7}"
        return [head] + [
            f"{name:24}{scores[name]:7.2f}{other[name]:8.2f}{test.difference:+12.2f}  "
            f"{_range(test.interval)}{test.p_value:7.3f}"
            for name, test in scores["paired"].items()
        ]
    return [f"{'':24}{'score':>7}  {'95% interval':>16}"] + [
        f"{name:24}{scores[name]:7.2f}  {_range(interval)}"
        for name, interval in scores["intervals"].items()
    ]


def systems(scores: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """Each system's scores, under the label that starts its lines."""
    return {"first: ": scores, "second: ": scores["other"]} if "other" in scores else {"": scores}


def _range(interval: tuple[float, float]) -> str:
    return f"{interval[0]:6.2f} to {interval[1]:6.2f}"
