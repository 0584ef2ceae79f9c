"""The data set card."""

from huggingface_hub import DatasetCardData

from codecorpora.corpus import Corpus


def render_card(corpus: Corpus) -> str:
    configs = [
        {
            "config_name": config,
            "data_files": [{"split": split, "path": paths} for split, paths in splits.items()],
            "default": config == corpus.default_config,
        }
        for config, splits in corpus.manifest.configs.items()
    ]
    return f"---\n{DatasetCardData(configs=configs).to_yaml()}\n---\n# {corpus.manifest.corpus}\n"
