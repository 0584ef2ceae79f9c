"""Made-up CoNaLa files of any size, and the measured command, for the two benchmarks."""

import json
import random
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path

from measure import Usage, measure_command


def sample_bodies() -> list[str]:
    """The sample's posts, five at a time, which is about as long as a real one."""
    lines = resources.read_text("codecorpora.builders.sample.conala", "questions.jsonl")
    posts = [json.loads(line).get("body", "") for line in lines.splitlines()]
    rng = random.Random(0)
    return ["\n".join(rng.sample(posts, 5)) for _ in range(20_000)]


def write_lines(path: Path, records: Iterable[object]) -> Path:
    with path.open("w") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    return path


def write_pairs(folder: Path, question_ids: Sequence[int], mined_rows: int) -> list[str | Path]:
    """Write pairs about these questions, and return the build's arguments that name them."""
    rng = random.Random(0)

    def pair(question_id: int) -> dict[str, object]:
        return {
            "question_id": question_id,
            "intent": f"How do I sort the records of table {question_id} by two keys?",
            "snippet": f"rows = sorted(table_{rng.getrandbits(32)}, key=lambda r: (r[0], -r[1]))",
        }

    others = question_ids[500:]
    mined = (
        pair(others[row % len(others)]) | {"prob": rng.random(), "parent_answer_post_id": row + 1}
        for row in range(mined_rows)
    )
    return [
        *("--test", write_lines(folder / "test.jsonl", map(pair, question_ids[:500]))),
        *("--train", write_lines(folder / "train.jsonl", map(pair, others[:2379]))),
        *("--mined", write_lines(folder / "mined.jsonl", mined)),
    ]


def measure_build(arguments: Sequence[str | Path], stdin: Iterable[bytes] = ()) -> Usage:
    return measure_command("build", "conala", "--workers", "1", *arguments, stdin=stdin)
