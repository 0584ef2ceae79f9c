"""Load a corpus as any user would, through `load_dataset`."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
lazy import datasets

from codecorpora.corpus import Row
from codecorpora.errors import InputError


def load_splits(
    data: str, config: str, columns: Sequence[str], *, build_command: str
) -> dict[str, list[Row]]:
    """Every split of a built folder, or of the Hub data set `hf:USER/NAME`."""
    if data.startswith("hf:"):
        source = data.removeprefix("hf:")
    elif Path(data, "README.md").is_file():
        # An absolute path, so that `datasets` never takes it for a name on the Hub.
        source = str(Path(data).resolve())
    else:
        raise InputError(
            f"There is no corpus at {data}. Build one with `{build_command}`, or a small made-up "
            "one with `codecorpora build --sample`, or name one with --data."
        )
    datasets.disable_progress_bars()
    try:
        splits = datasets.load_dataset(source, config)
        return {str(name): rows.select_columns(columns).to_list() for name, rows in splits.items()}
    except (ValueError, OSError, datasets.exceptions.DatasetsError) as error:
        raise InputError(f"Config {config!r} of {data} cannot be loaded: {error}") from error


def require_splits(splits: Mapping[str, list[Row]], *names: str) -> None:
    for name in names:
        if name not in splits:
            raise InputError(
                f"The config has no split {name!r}, only {', '.join(splits)}. "
                "Choose another --config or --split."
            )


def digest(splits: Mapping[str, list[Row]]) -> str:
    """Of the rows themselves, so that a corpus can be moved or rebuilt under a run."""
    sha256 = hashlib.sha256()
    for name in sorted(splits):
        for part in (name, *splits[name]):
            sha256.update(msgspec.json.encode(part))
    return sha256.hexdigest()
