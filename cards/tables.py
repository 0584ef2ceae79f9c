"""A corpus's figures as tables, for the card, the report and `stats`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from codecorpora.cards.conala_stats import ConalaStats, conala_stats
from codecorpora.cards.plots_stats import PlotsStats, plots_stats
from codecorpora.cards.tokenizer import WORDS, Tokenizer
from codecorpora.corpus import Corpus
from codecorpora.manifest import Manifest

type Stats = ConalaStats | PlotsStats
type Figures = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Table:
    """The first column names the row, and the others hold figures."""

    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def statistics(
    corpus: Corpus, sample_rows: int | None = None, tokenizer: Tokenizer = WORDS
) -> Stats:
    compute = conala_stats if corpus.manifest.corpus == "conala_bodies" else plots_stats
    return compute(corpus, sample_rows, tokenizer)


def _cell(value: object) -> str:
    match value:
        case None:
            return "-"
        case {"mean": float(mean), "std": float(std), "median": float(median)}:
            return f"{mean:,.1f} ± {std:,.1f} ({median:,g})"
        case float():
            return f"{value:.1f}%"
        case _:
            return f"{value:,}"


def _table(title: str, note: str, rows: Mapping[str, Figures], **columns: str) -> Table:
    """`columns` maps a figure's key to its heading."""
    cells = [[name, *(_cell(row.get(key, 0)) for key in columns)] for name, row in rows.items()]
    return Table(title, note, ["", *columns.values()], cells)


def _by_split(configs: Mapping[str, Mapping[str, Figures]]) -> dict[str, Figures]:
    return {
        f"{config}/{split}": figures
        for config, splits in configs.items()
        for split, figures in splits.items()
    }


def _token_note(stats: Stats) -> str:
    note = f"Mean ± standard deviation (median). Tokens are counted as {stats['tokenizer']}"
    if any(figures["sampled"] for figures in _by_split(stats["splits"]).values()):
        note += (
            f", in a seeded sample of {stats['sample_rows']:,} rows of each larger split; "
            "`codecorpora stats` counts them all"
        )
    return f"{note}."


def _conala_tables(stats: ConalaStats) -> list[Table]:
    splits = _by_split(stats["splits"])
    return [
        _table(
            "Size and length",
            _token_note(stats),
            splits,
            examples="Examples",
            questions="Questions",
            examples_per_question="Examples a question",
            intent_tokens="Intent tokens",
            snippet_tokens="Snippet tokens",
            body_tokens="Body tokens",
        ),
        _table(
            "Bodies",
            "Each question counts once.",
            splits,
            questions_with_body="Bodies",
            accepted_answer_percent="Accepted answer",
            has_code_percent="Has code",
            inline_code="Inline code",
            code_blocks="Code blocks",
            code_tokens="Code tokens",
            text_tokens="Text tokens",
        ),
        _table(
            "Leak audit: splits",
            "Training is a config's train and validation splits; test is the curated test split.",
            stats["leaks"],
            test_questions="Test questions",
            test_questions_in_training="Also in training",
            test_snippets="Test snippets",
            test_snippets_in_training="Also in training",
            validation_questions="Validation questions",
            validation_questions_in_train="Also in train",
        ),
        _table(
            "Leak audit: answers in the input",
            "Examples whose snippet stands word for word in their own question's body.",
            splits,
            examples_with_body="Examples with a body",
            snippets_in_own_body="Snippet in the body",
            snippet_in_own_body_percent="Share",
        ),
    ]


def _plots_tables(stats: PlotsStats) -> list[Table]:
    splits = _by_split(stats["splits"])
    plot_types = {name: figures["plot_types"] for name, figures in splits.items()}
    return [
        _table(
            "Size and length",
            f"{_token_note(stats)} The description includes comments, the context the prefix.",
            splits,
            examples="Examples",
            repositories="Repositories",
            notebooks="Notebooks",
            without_license="No known licence",
            description_tokens="Description tokens",
            context_tokens="Context tokens",
            program_tokens="Program tokens",
        ),
        _table(
            "Plot types",
            "The histogram type takes in bar and count plots, as in the paper's code.",
            plot_types,
            **{name: name for name in sorted({*counts for counts in plot_types.values()})},
        ),
        _table(
            "Leak audit",
            "Held-out examples that share each thing with a training example. A copy has the same "
            "description, comments and program. Short programs such as `plt.plot(x, y)` recur "
            "in unrelated notebooks.",
            _by_split(stats["leaks"]),
            examples="Examples",
            repository="Same repository",
            notebook="Same notebook",
            copy="Copies",
            source="Same cell",
            program="Same program",
        ),
    ]


def statistics_tables(manifest: Manifest, stats: Stats) -> list[Table]:
    tabulate = _conala_tables if manifest.corpus == "conala_bodies" else _plots_tables
    return [
        table for table in cast("Callable[[Stats], list[Table]]", tabulate)(stats) if table.rows
    ]


def ledger_table(manifest: Manifest) -> Table:
    rows = []
    for name, step in manifest.ledger.items():
        rows.append([name, f"{step.read:,}", f"{step.kept:,}", f"{step.read - step.kept:,}"])
        rows += [[f"{name}: {why}", "", "", f"{count:,}"] for why, count in step.dropped.items()]
    note = "What each step of the build read, and why it dropped what it did."
    return Table("Ledger", note, ["", "Read", "Kept", "Dropped"], rows)
