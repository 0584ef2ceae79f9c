"""The made-up sample of conala_bodies. Its ids belong to no real post."""

from dataclasses import replace
from importlib import resources

from codecorpora.builders.conala.build import ConalaOptions, build
from codecorpora.builders.options import BuildOptions, BuildResult


def build_conala_sample(options: BuildOptions) -> BuildResult:
    with resources.as_file(resources.files(__name__)) as folder:
        conala = ConalaOptions(
            train=folder / "train.jsonl",
            test=folder / "test.jsonl",
            mined=folder / "mined.jsonl",
            questions=(folder / "questions.jsonl",),
        )
        return build(conala, replace(options, sample=True))
