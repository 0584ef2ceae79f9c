"""Join chosen pairs to their questions, one batch at a time."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from codecorpora.builders.conala.bodies import question_columns
from codecorpora.builders.conala.pairs import Numbers, Pairs
from codecorpora.builders.conala.question import SITE
from codecorpora.schemas import CONALA_SCHEMA

BATCH_ROWS = 8192
BATCH_BYTES = 16 << 20
CHUNK_BYTES = 192 << 20


def _in_few_chunks(tables: Iterable[pa.Table]) -> pa.Table:
    """Rows are quicker to take from one chunk, but making a chunk needs its size twice over."""
    chunks: list[pa.Table] = []
    waiting: list[pa.Table] = []
    size = 0
    for table in tables:
        if size >= CHUNK_BYTES:
            chunks.append(pa.concat_tables(waiting).combine_chunks())
            waiting, size = [], 0
        waiting.append(table)
        size += table.nbytes
    return pa.concat_tables([*chunks, pa.concat_tables(waiting).combine_chunks()])


def _take(table: pa.Table, places: Numbers) -> pa.Table:
    """`Table.take`, which would first copy the whole table into one chunk on every call."""
    if len(batches := table.to_batches()) == 1:
        return table.take(places)
    order = np.argsort(places, kind="stable")
    ascending, start, pieces = places[order], 0, []
    for batch in batches:
        low, high = np.searchsorted(ascending, [start, start + len(batch)])
        if high > low:
            pieces.append(batch.take(ascending[low:high] - start))
        start += len(batch)
    return pa.Table.from_batches(pieces).take(np.argsort(order))


class Rows:
    def __init__(
        self, pairs: Pairs, shards: Iterable[pa.Table], deleted: Collection[int], *, linked: bool
    ) -> None:
        """`shards` hold each question once. With `linked`, an id is enough to make a link."""
        self._pairs = pairs
        self._linked = linked
        schema = question_columns([])["questions"].schema
        # Pairs without a question join this row of nulls, which comes first.
        self._questions = _in_few_chunks(chain([pa.Table.from_pylist([{}], schema)], shards))
        known = self._questions["question_id"].combine_chunks()
        found = pc.index_in(pairs.table["question_id"], known).fill_null(0).to_numpy()
        is_deleted = np.isin(pairs.question_ids, np.fromiter(deleted, np.int64))
        self._question_places = np.where(is_deleted, 0, found)
        self._body_bytes = pc.binary_length(self._questions["body"]).fill_null(0).to_numpy()

    def tables(self, places: Numbers) -> Iterator[pa.Table]:
        questions = self._question_places[places]
        shares = np.cumsum(self._body_bytes[questions] + BATCH_BYTES // BATCH_ROWS) // BATCH_BYTES
        for batch in np.split(np.arange(len(places)), np.flatnonzero(np.diff(shares)) + 1):
            if len(batch):
                yield self._join(places[batch], questions[batch])

    def _join(self, places: Numbers, question_places: Numbers) -> pa.Table:
        columns = {
            name: table[name]
            for table in (_take(self._questions, question_places), _take(self._pairs.table, places))
            for name in table.column_names
        }
        columns["id"] = self._pairs.ids(places)
        columns["origin"] = self._pairs.origins(places)
        if self._linked:
            ids = columns["question_id"].cast(pa.string())
            links = pc.binary_join_element_wise(f"{SITE}/q", ids, "/")
            columns["link"] = pc.coalesce(columns["link"], links)
        return pa.table(columns, schema=CONALA_SCHEMA)
