"""Read a built folder with pyarrow alone, which starts much faster than `datasets`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from codecorpora.errors import InputError
from codecorpora.manifest import Manifest, read_manifest

type Row = dict[str, Any]

BATCH_ROWS = 2048


@dataclass(frozen=True, slots=True)
class Corpus:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path | str) -> Self:
        return cls(Path(folder), read_manifest(Path(folder)))

    @property
    def default_config(self) -> str:
        return next(iter(self.manifest.configs))

    def shard_paths(self, config: str | None, split: str) -> list[Path]:
        configs = self.manifest.configs
        config = config or self.default_config
        if config not in configs:
            raise InputError(f"{self.folder} has no config {config!r}, only {', '.join(configs)}.")
        if split not in configs[config]:
            raise InputError(
                f"Config {config!r} of {self.folder} has no split {split!r}, "
                f"only {', '.join(configs[config])}."
            )
        return [self.folder / name for name in configs[config][split]]

    def batches(
        self, config: str | None, split: str, columns: Sequence[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        for path in self.shard_paths(config, split):
            try:
                with pq.ParquetFile(path) as file:
                    yield from file.iter_batches(BATCH_ROWS, columns=columns, use_threads=False)
            except (OSError, pa.ArrowInvalid) as error:
                raise InputError(f"{path} cannot be read ({error}). Build it again.") from error

    def rows(
        self, config: str | None, split: str, columns: Sequence[str] | None = None
    ) -> Iterator[Row]:
        for batch in self.batches(config, split, columns):
            yield from batch.to_pylist()
