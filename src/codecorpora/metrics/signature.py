"""One line that says how a score was made. Scores with the same signature can be compared."""

import hashlib
import json
from collections.abc import Sequence

from codecorpora.metrics.bootstrap import RESAMPLES, SEED


def signature(task: str, references: Sequence[str], **settings: object) -> str:
    fields = {
        "rows": len(references),
        "references": short_digest(references),
        **settings,
        "resamples": RESAMPLES,
        "seed": SEED,
    }
    return "|".join([task, *(f"{name}:{value}" for name, value in fields.items())])


def short_digest(texts: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(list(texts)).encode()).hexdigest()[:12]
