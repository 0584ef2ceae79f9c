"""The data set card. Every figure comes from the build, so equal builds have equal cards."""

import re
from collections import Counter

import jinja2

from codecorpora.cards.header import card_data
from codecorpora.cards.sampling import SAMPLE_ROWS
from codecorpora.cards.tables import Table, ledger_table, statistics, statistics_tables
from codecorpora.corpus import Corpus
from codecorpora.manifest import Manifest

TITLES = frozendict(
    conala_bodies="CoNaLa with question bodies", juice_plots="Notebook plots in canonical form"
)
# A large corpus has many large splits, and full samples of them all would slow its build.
# The smaller sample still holds the whole of CoNaLa's curated splits.
LARGE_CORPUS_ROWS, LARGE_CORPUS_SAMPLE_ROWS = 50_000, 2_500
# A build can have a million repositories; the manifest lists the rest.
MOST_SOURCES = 100
# An underscore inside a word is no emphasis, and a dot or @ inside one could start a link.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def title_of(manifest: Manifest) -> str:
    return TITLES[manifest.corpus] + (" (made-up sample)" if manifest.sample else "")


def markdown_text(text: str) -> str:
    """One line that reads as `text` wherever it stands."""
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(text.split()))


def _markdown_prose(text: str) -> str:
    """Likewise, but for our own sentences, whose `code` is meant."""
    parts = re.split(r"(\s*`[^`<\n]+`\s*)", text)
    return "".join(part if place % 2 else markdown_text(part) for place, part in enumerate(parts))


def _license_table(licenses: Counter[str | None]) -> Table:
    rows = [[name or "not known", f"{count:,}"] for name, count in licenses.most_common()]
    return Table("Rows by licence", "", ["Licence", "Rows"], rows)


def render_card(corpus: Corpus) -> str:
    manifest, licenses = corpus.manifest, corpus.licenses()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("codecorpora.cards", "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": markdown_text, "prose": _markdown_prose}
    title = title_of(manifest)
    sample_rows = SAMPLE_ROWS if licenses.total() < LARGE_CORPUS_ROWS else LARGE_CORPUS_SAMPLE_ROWS
    return environment.get_template(f"{manifest.corpus}.md").render(
        header=card_data(manifest, title, licenses.total(), licenses).to_yaml(line_break="\n"),
        title=title,
        manifest=manifest,
        default_config=corpus.default_config,
        tables=[
            *statistics_tables(manifest, statistics(corpus, sample_rows)),
            ledger_table(manifest),
        ],
        licenses=_license_table(licenses),
        most_sources=MOST_SOURCES,
    )
