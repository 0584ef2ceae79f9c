"""The columns of both corpora."""

import pyarrow as pa

from codecorpora.spans import SPANS_TYPE

CONALA_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "question_id": pa.int64(),
        "origin": pa.string(),
        "intent": pa.string(),
        "original_intent": pa.string(),
        "snippet": pa.string(),
        "prob": pa.float64(),
        "title": pa.string(),
        "body": pa.string(),
        "spans": SPANS_TYPE,
        "tags": pa.list_(pa.string()),
        "score": pa.int32(),
        "has_accepted_answer": pa.bool_(),
        "link": pa.string(),
        "answer_id": pa.int64(),
        "author": pa.string(),
        "license": pa.string(),
    }
)

_MARKED_CODE = pa.struct({"source": pa.string(), "spans": SPANS_TYPE})

PLOTS_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "description": pa.string(),
        "comments": pa.string(),
        "local_context": pa.list_(_MARKED_CODE),
        "distant_context": pa.list_(_MARKED_CODE),
        "prefix": _MARKED_CODE,
        "imports": pa.list_(pa.string()),
        "schemas": pa.list_(pa.struct({"name": pa.string(), "columns": pa.list_(pa.string())})),
        "names": pa.string(),
        "program": pa.string(),
        "sketch": pa.string(),
        "plot_type": pa.string(),
        "data": pa.list_(pa.string()),
        "source": pa.string(),
        "repository": pa.string(),
        "path": pa.string(),
        "cell_index": pa.int32(),
        "license": pa.string(),
        "url": pa.string(),
    }
)

SCHEMAS = frozendict(conala_bodies=CONALA_SCHEMA, juice_plots=PLOTS_SCHEMA)
