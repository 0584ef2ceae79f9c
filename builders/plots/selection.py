"""From the shards' summaries, decide which rows stay and in which split. Rows are not read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from codecorpora.builders.plots.copies import Cells, near_copies
from codecorpora.builders.plots.juice import Part, is_course_work
from codecorpora.builders.plots.splits import SHARES, deal
from codecorpora.canonicalize.outcomes import Drop
from codecorpora.ledger import EXAMPLES_PER_REASON, Ledger
from codecorpora.runner import FinishedShard

# Of copies, the one in the split named last is kept.
JUICE_SPLITS = ("train", "dev_hard", "test_hard", "dev_gold", "test_gold")


@dataclass(slots=True, eq=False)
class Notebook:
    shard: int
    origin: str
    repository: str
    path: str
    license: str | None
    part: str
    sha256: bytes
    bytes: int
    unreadable: str | None
    is_python: bool
    is_record: bool
    content: int | None
    code_cells: Cells
    cells: list[PlotCell] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class PlotCell:
    notebook: Notebook
    entry: int
    """Its place in the shard's table of cells."""
    row: int
    position: int
    reason: str | None
    copy_key: bytes
    is_template: bool
    uses_pyplot: bool
    split: str = ""

    @property
    def origin(self) -> str:
        return f"{self.notebook.origin}, cell {self.position}"


def read_summaries(shards: Sequence[FinishedShard]) -> Iterator[Notebook]:
    for number, shard in enumerate(shards):
        table = shard.table("notebooks")
        hashes = table["code_cells"].combine_chunks()
        values, ends = hashes.values.to_numpy().copy(), hashes.offsets.to_pylist()
        notebooks = [
            Notebook(number, code_cells=values[ends[place] : ends[place + 1]], **fields)
            for place, fields in enumerate(table.drop_columns("code_cells").to_pylist())
        ]
        row = 0
        for entry, fields in enumerate(shard.table("cells").drop_columns("text").to_pylist()):
            notebook = notebooks[fields.pop("notebook")]
            notebook.cells.append(PlotCell(notebook, entry, row, **fields))
            row += fields["reason"] is None
        yield from notebooks


class Selection:
    def __init__(
        self, ledger: Ledger, text_of: Callable[[PlotCell], str], *, is_clean: bool, seed: int
    ) -> None:
        self._ledger = ledger
        self._text_of = text_of
        self._is_clean = is_clean
        self._seed = seed
        self._shown: Counter[str] = Counter()
        self.split_by = "repository"

    def rows(self, notebooks: Sequence[Notebook]) -> list[PlotCell]:
        """`notebooks` were all read. The result is in their order, each with its split."""
        examples = self._examples(self._distinct(notebooks))
        self._ledger.read("examples", len(examples))
        if any(cell.notebook.part != Part.NONE for cell in examples):
            self.split_by = "given"
            self._deal_as_juice(examples)
            examples = self._without_copies(self._outside_held_out(examples))
        else:
            examples = self._without_copies(examples)
            self._deal(examples, SHARES)
        self._ledger.keep("examples", len(examples))
        return examples

    def _drop(self, step: str, reason: str, cell: PlotCell) -> None:
        self._shown[reason] += 1
        text = self._text_of(cell) if self._shown[reason] <= EXAMPLES_PER_REASON else None
        self._ledger.drop(step, reason, cell.origin, text)

    def _distinct(self, notebooks: Sequence[Notebook]) -> list[Notebook]:
        ledger = self._ledger
        ledger.read("notebooks", len(notebooks))
        plotting = []
        for notebook in notebooks:
            if notebook.cells:
                plotting.append(notebook)
            elif notebook.is_python:
                ledger.drop_unlisted("notebooks", "no_plots", 1)
            else:
                ledger.drop("notebooks", "not_python", notebook.origin)
        copies = dict(self._copied_notebooks(plotting)) if self._is_clean else {}
        for notebook, reason in copies.items():
            ledger.drop("notebooks", reason, notebook.origin)
        ledger.keep("notebooks", len(plotting) - len(copies))
        return [notebook for notebook in plotting if notebook not in copies]

    def _copied_notebooks(self, notebooks: list[Notebook]) -> Iterator[tuple[Notebook, str]]:
        """Of copies, the one with the most examples stays: a solution rather than its blank."""
        whole = [notebook for notebook in notebooks if not notebook.is_record]
        whole.sort(
            key=lambda book: (book.part != Part.GOLD, -sum(not cell.reason for cell in book.cells))
        )
        firsts: dict[int | None, Notebook] = {}
        for notebook in whole:
            if firsts.setdefault(notebook.content, notebook) is not notebook:
                yield notebook, "exact_copy"
        distinct = list(firsts.values())
        for place in near_copies([notebook.code_cells for notebook in distinct]):
            yield distinct[place], "near_copy"

    def _examples(self, notebooks: Iterable[Notebook]) -> list[PlotCell]:
        examples = []
        for notebook in notebooks:
            code_cells = len(notebook.code_cells)
            self._ledger.read("cells", code_cells)
            self._ledger.drop_unlisted("cells", Drop.NO_PLOT, code_cells - len(notebook.cells))
            for cell in notebook.cells:
                if cell.reason or not (self._is_clean or cell.uses_pyplot):
                    self._drop("cells", cell.reason or "without_pyplot", cell)
                else:
                    examples.append(cell)
        self._ledger.keep("cells", len(examples))
        return examples

    def _without_copies(self, examples: list[PlotCell]) -> list[PlotCell]:
        """Each example stays once in the whole corpus, so no copy can cross splits."""
        if not self._is_clean:
            return examples

        def worth(cell: PlotCell) -> tuple[int, bool]:
            return JUICE_SPLITS.index(cell.split) if cell.split else 0, cell.is_template

        best: dict[bytes, PlotCell] = {}
        for cell in sorted(examples, key=worth, reverse=True):
            if best.setdefault(cell.copy_key, cell) is not cell:
                self._drop("examples", "copy", cell)
        return [cell for cell in examples if best[cell.copy_key] is cell]

    def _deal(self, cells: list[PlotCell], shares: Mapping[str, float]) -> None:
        splits = deal(Counter(cell.notebook.repository for cell in cells), shares, self._seed)
        for cell in cells:
            cell.split = splits[cell.notebook.repository]

    def _deal_as_juice(self, examples: list[PlotCell]) -> None:
        hard, gold = [], []
        for cell in examples:
            part = cell.notebook.part
            cell.split = f"{part}_gold" if part in (Part.DEV, Part.TEST) else "train"
            if part == Part.GOLD:
                gold.append(cell)
            elif part == Part.TRAIN and is_course_work(cell.notebook.path):
                hard.append(cell)
        self._deal(gold, {"test_gold": 0.5, "dev_gold": 0.5})
        if self._is_clean:
            self._deal(hard, {"test_hard": 0.5, "dev_hard": 0.5})
        else:
            for place, cell in enumerate(hard):
                cell.split = "dev_hard" if place < len(hard) // 2 else "test_hard"

    def _outside_held_out(self, examples: list[PlotCell]) -> list[PlotCell]:
        """Train loses the rows of every repository that is tested on."""
        held_out = {cell.notebook.repository for cell in examples if cell.split != "train"}
        kept = []
        for cell in examples:
            if self._is_clean and cell.split == "train" and cell.notebook.repository in held_out:
                self._drop("examples", "held_out_repository", cell)
            else:
                kept.append(cell)
        return kept
