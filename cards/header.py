"""The card's YAML header, from which `datasets` and the Hub learn what the folder holds."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import pyarrow as pa
from huggingface_hub import DatasetCardData

from codecorpora.manifest import Manifest
from codecorpora.schemas import SCHEMAS

# The Hub refuses a card that names a licence outside its list.
_HUB_LICENSES = re.compile(
    r"agpl-3\.0|apache-2\.0|bsd-[23]-clause|cc-by(-nc)?(-sa)?-[34]\.0|cc0-1\.0|gpl-[23]\.0|isc"
    r"|lgpl-(2\.1|3\.0)|mit|mpl-2\.0|unlicense|unknown"
)
_SIZES = ("1K", "10K", "100K", "1M", "10M", "100M", "1B")


def _features(fields: Iterable[pa.Field]) -> list[dict[str, Any]]:
    """As `datasets` writes them. Importing it for this would add seconds to every build."""
    features = []
    for field in fields:
        is_list = pa.types.is_list(field.type)
        kind = field.type.value_type if is_list else field.type
        if pa.types.is_struct(kind):
            features.append({"name": field.name, "list" if is_list else "struct": _features(kind)})
        else:
            dtype = "float64" if kind == pa.float64() else str(kind)
            features.append({"name": field.name, "list" if is_list else "dtype": dtype})
    return features


def _config_info(manifest: Manifest, config: str) -> dict[str, Any]:
    splits = {
        split: [manifest.shards[name] for name in names]
        for split, names in manifest.configs[config].items()
    }
    shards = [*shards for shards in splits.values()]
    return {
        "config_name": config,
        "features": _features(SCHEMAS[manifest.corpus]),
        "splits": [
            {
                "name": split,
                "num_bytes": sum(shard.arrow_bytes for shard in splits[split]),
                "num_examples": manifest.rows(config, split),
            }
            for split in splits
        ],
        "download_size": sum(shard.bytes for shard in shards),
        "dataset_size": sum(shard.arrow_bytes for shard in shards),
    }


def size_category(rows: int) -> str:
    digits = len(str(rows))
    return "n<1K" if digits <= 3 else f"{_SIZES[digits - 4]}<n<{_SIZES[digits - 3]}"


def _hub_licenses(manifest: Manifest, licenses: Collection[str | None]) -> list[str]:
    if manifest.sample:
        return ["apache-2.0"]
    if manifest.corpus == "conala_bodies":
        # Every version of CC BY-SA lets an adaptation be shared under a later one.
        return ["cc-by-sa-4.0"]
    names = {name.lower().removesuffix("-only") if name else "unknown" for name in licenses}
    return sorted({name if _HUB_LICENSES.fullmatch(name) else "other" for name in names})


def card_data(
    manifest: Manifest, title: str, rows: int, licenses: Collection[str | None]
) -> DatasetCardData:
    is_conala = manifest.corpus == "conala_bodies"
    # Shards are named one by one: behind a glob, `datasets` would serve a stale cache.
    configs: list[dict[str, Any]] = [
        {
            "config_name": config,
            "data_files": [{"split": split, "path": [*names]} for split, names in splits.items()],
        }
        for config, splits in manifest.configs.items()
    ]
    configs[0]["default"] = True
    return DatasetCardData(
        pretty_name=title,
        license=_hub_licenses(manifest, licenses),
        language=["en", "code"] if is_conala else ["en", "multilingual", "code"],
        task_categories=["text-generation"],
        size_categories=[size_category(rows)],
        tags=["code", "code-generation", "python", "stack-overflow" if is_conala else "jupyter"],
        configs=configs,
        dataset_info=[_config_info(manifest, config) for config in manifest.configs],
    )
