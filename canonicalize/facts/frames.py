"""What pandas' attributes, indexers and methods return."""

from collections.abc import Mapping, Sequence

import msgspec

from codecorpora.canonicalize.facts.values import (
    AXES,
    FRAME,
    FRAME_OR_SERIES,
    GROUP_KINDS,
    SCALAR,
    SEQUENCE,
    SERIES,
    TEXT,
    UNKNOWN,
    Kind,
    Value,
    sequence_of,
    tuple_of,
)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Any other attribute of a frame is a column. A test holds this against the installed pandas.
FRAME_ATTRIBUTES = words(
    """
    T abs add add_prefix add_suffix agg aggregate align all any apply as_matrix asfreq asof assign
    astype at at_time attrs axes between_time bfill boxplot clip columns combine combine_first
    compare convert_dtypes copy corr corrwith count cov cummax cummin cumprod cumsum describe
    diff div divide dot drop drop_duplicates droplevel dropna dtypes duplicated empty eq equals
    eval ewm expanding explode ffill fillna filter first_valid_index flags floordiv from_arrow
    from_dict from_records ge get groupby gt head hist iat idxmax idxmin iloc index
    infer_objects info insert interpolate isetitem isin isna isnull items iterrows itertuples ix
    join keys kurt kurtosis last_valid_index le loc lt map mask max mean median melt
    memory_usage merge min mod mode mul multiply ndim ne nlargest notna notnull nsmallest
    nunique pct_change pipe pivot pivot_table plot pop pow prod product quantile query radd rank
    rdiv reindex reindex_like rename rename_axis reorder_levels replace resample reset_index
    rfloordiv rmod rmul rolling round rpow rsub rtruediv sample select select_dtypes sem
    set_axis set_flags set_index shape shift size skew sort_index sort_values sparse squeeze
    stack std style sub subtract sum swaplevel tail take to_clipboard to_csv to_dict to_excel
    to_feather to_hdf to_html to_iceberg to_json to_latex to_markdown to_numpy to_orc to_parquet
    to_period to_pickle to_records to_sql to_stata to_string to_timestamp to_xarray to_xml
    transform transpose truediv truncate tz_convert tz_localize unstack update value_counts
    values var where xs
    """
)
INDEXERS = words("loc iloc ix")

_SAME_COLUMNS = words(
    """abs asfreq astype bfill clip copy cummax cummin cumprod cumsum diff drop_duplicates dropna
    ffill fillna head interpolate isna isnull mask nlargest notna notnull nsmallest pct_change query
    rank replace round sample shift sort sort_index sort_values tail truncate tz_convert tz_localize
    where"""
)
_SAME_KIND = words(
    """add append assign between combine_first describe div divide drop explode filter isin join map
    merge mode mul multiply order pow reindex rename rename_axis select_dtypes set_axis set_index
    sub subtract to_period to_timestamp transform"""
)
_REDUCTIONS = words(
    """all any count first idxmax idxmin kurt last max mean median min nunique prod quantile sem
    skew std sum var"""
)
_GROUPINGS = words("groupby resample rolling expanding ewm")
_TO_FRAME = words("melt pivot pivot_table to_frame")
_TO_SEQUENCE = words("as_matrix ravel to_list to_numpy tolist unique")
# Calling one of these on a name of unknown kind shows what it is.
FRAME_EVIDENCE = words("columns info iterrows itertuples pivot pivot_table select_dtypes set_index")
PANDAS_EVIDENCE = words(
    """describe dropna fillna groupby head iloc isna isnull ix loc pct_change resample rolling
    sort_index sort_values tail value_counts"""
)

type Keywords = Mapping[str, Value]


def is_column(name: str) -> bool:
    return name not in FRAME_ATTRIBUTES and not name.startswith("_")


def _as(kind: Kind, value: Value) -> Value:
    return Value(kind, nested_index=value.nested_index, group_keys=value.group_keys)


def attribute(value: Value, name: str) -> Value:
    if name == "columns":
        return sequence_of(TEXT)
    if name in ("index", "values"):
        return SEQUENCE
    if name == "T":
        return _as(value.kind, UNKNOWN)
    if value.kind in (Kind.FRAME, Kind.FRAME_GROUPS):
        return item(value, TEXT) if is_column(name) else SERIES if name == "dtypes" else UNKNOWN
    if value.kind is Kind.FRAME_OR_SERIES and is_column(name) and name not in ("name", "dtype"):
        return SERIES if name in ("dt", "str", "cat") else FRAME_OR_SERIES
    # `.dt.year` and `.str.len()` are series too.
    return SERIES if value.kind is Kind.SERIES and is_column(name) and name != "name" else UNKNOWN


def item(value: Value, key: Value) -> Value:
    """`value[key]`. A slice is given as a sequence."""
    one = key.kind in (Kind.TEXT, Kind.ITEM, Kind.SCALAR)
    if value.kind in (Kind.SERIES, Kind.SERIES_GROUPS):
        return UNKNOWN if one or key.kind is Kind.UNKNOWN else value
    if value.kind is Kind.FRAME_GROUPS:
        if key.is_label_list():
            return value.with_columns(key.labels(), exact=True)
        return _as(Kind.SERIES_GROUPS, value) if one and not value.name else _as(value.kind, value)
    if key.is_label_list():
        return _as(Kind.FRAME, value).with_columns(key.labels(), exact=True)
    if one:
        return _as(Kind.SERIES, value)
    if key.kind is Kind.UNKNOWN:
        return FRAME_OR_SERIES
    # A list may pick columns; a mask or a slice keeps them.
    return value.loosened() if key.kind is Kind.SEQUENCE and key.items else value


def located(value: Value, rows: Value, columns: Value | None) -> Value:
    """`value.loc[rows, columns]` or `.iloc`."""
    one_row = rows.kind in (Kind.TEXT, Kind.ITEM, Kind.SCALAR)
    if value.kind is not Kind.FRAME:
        return UNKNOWN if one_row else value
    if columns is None:
        # A date or an outer level as the label picks many rows.
        if rows.kind is Kind.SCALAR:
            return SERIES
        return FRAME_OR_SERIES if one_row or rows.kind is Kind.UNKNOWN else value
    picked = item(value.loosened(), columns)
    if one_row:
        return UNKNOWN if picked.kind is Kind.SERIES else FRAME_OR_SERIES
    return picked


def method(value: Value, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if name in ("plot", "hist", "boxplot"):
        return AXES
    if value.kind in GROUP_KINDS:
        return _group_method(value, name, arguments)
    if name in _SAME_COLUMNS:
        return value
    if name in _GROUPINGS:
        return _grouped(value, name, keywords.get("by", next(iter(arguments), UNKNOWN)), keywords)
    if name in _SAME_KIND:
        return _reshaped(value, name, arguments, keywords) if value.kind is Kind.FRAME else value
    if name in _REDUCTIONS:
        if name == "quantile" and arguments and arguments[0].kind is not Kind.SCALAR:
            return FRAME_OR_SERIES
        return {Kind.FRAME: SERIES, Kind.SERIES: SCALAR}.get(value.kind, UNKNOWN)
    if name in _TO_FRAME or (
        name == "unstack" and (value.nested_index or value.kind is Kind.SERIES)
    ):
        return FRAME
    if name in _TO_SEQUENCE:
        return SEQUENCE
    match name:
        case "reset_index":
            if keywords.get("drop", UNKNOWN).constant:
                return msgspec.structs.replace(value, nested_index=False)
            return Value(Kind.FRAME, group_keys=value.group_keys).with_columns(value.columns)
        case "value_counts":
            return Value(Kind.SERIES, nested_index=value.kind is Kind.FRAME)
        case "corr" | "cov" | "transpose" if value.kind is Kind.FRAME:
            return FRAME
        case "apply" if value.kind is Kind.SERIES:
            return value
        case "apply" | "agg" | "aggregate" | "applymap" | "unstack" | "stack" | "xs" | "dot":
            return FRAME_OR_SERIES
        case "get" | "pop" if value.kind is Kind.FRAME:
            return SERIES
        case "iterrows":
            return sequence_of(tuple_of(UNKNOWN, SERIES))
        case "items" | "iteritems" if value.kind is Kind.FRAME:
            return sequence_of(tuple_of(TEXT, SERIES))
    return UNKNOWN


def _grouped(value: Value, name: str, by: Value, keywords: Keywords) -> Value:
    if value.kind is Kind.FRAME_OR_SERIES:
        return value
    return Value(
        Kind.FRAME_GROUPS if value.kind is Kind.FRAME else Kind.SERIES_GROUPS,
        # With the keys kept as columns, even one selected column sums up to a frame.
        name="as_columns" if keywords.get("as_index", UNKNOWN).constant is False else "",
        columns=value.columns,
        nested_index=name == "groupby" and by.exact and len(by.items) > 1,
        group_keys=by.labels() if name == "groupby" else (),
    )


def _group_method(value: Value, name: str, arguments: Sequence[Value]) -> Value:
    kind = Kind.FRAME if value.kind is Kind.FRAME_GROUPS else Kind.SERIES
    if name in ("agg", "aggregate") and kind is Kind.SERIES:
        listed = not arguments or arguments[0].kind in (Kind.SEQUENCE, Kind.DICT)
        return _as(Kind.FRAME if listed else kind, value)
    if name in ("size", "cumcount") and not value.name:
        return _as(Kind.SERIES, value)
    if name == "value_counts":
        return Value(Kind.SERIES, nested_index=True)
    if name == "describe":
        return FRAME
    if name in _REDUCTIONS or name in _SAME_COLUMNS or name in ("transform", "get_group"):
        return _as(kind, value).with_columns(value.columns, exact=value.exact)
    return _as(Kind.FRAME if name in ("agg", "aggregate") else Kind.FRAME_OR_SERIES, value)


def _reshaped(frame: Value, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    first = arguments[0] if arguments else UNKNOWN
    columns = frame.columns
    match name:
        case "assign":
            columns += tuple(keywords)
        case "merge" | "join" | "append":
            columns += first.columns
        case "drop" | "set_index":
            gone = keywords.get("columns", keywords.get("labels", first)).labels()
            kept = tuple(column for column in columns if column not in gone)
            exact = frame.exact and bool(gone) and "drop" not in keywords
            result = frame.with_columns(kept, exact=exact)
            if name == "set_index":
                return msgspec.structs.replace(result, nested_index=len(gone) > 1)
            return result
        case "rename" if (renames := keywords.get("columns", UNKNOWN)).items:
            new = dict(zip(renames.columns, renames.items, strict=False))
            columns = tuple(column for column in columns if column not in new)
            columns += tuple(*value.labels() for value in new.values())
    return frame.with_columns(columns)


def constructed(function: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """A frame from one of pandas' constructors or readers, with the columns that the call names."""
    for keyword in ("columns", "names", "usecols"):
        if (named := keywords.get(keyword, UNKNOWN)).is_label_list() and "pivot" not in function:
            exact = keyword == "columns" and function == "pandas.DataFrame"
            return FRAME.with_columns(named.labels(), exact=exact)
    data = keywords.get("data", arguments[0] if arguments else UNKNOWN)
    if function == "pandas.merge":
        merged = Value(Kind.FRAME, group_keys=data.group_keys)
        return merged.with_columns(tuple(*argument.columns for argument in arguments[:2]))
    if function.startswith("pandas.DataFrame") and "orient" not in keywords:
        return FRAME.with_columns(data.columns, exact=data.exact and bool(data.columns))
    return FRAME


def concatenated(parts: Value, keywords: Keywords) -> Value:
    kinds = {part.kind for part in parts.items}
    if Kind.FRAME in kinds or keywords.get("axis", UNKNOWN).constant in (1, "columns"):
        return FRAME.with_columns(tuple(*part.columns for part in parts.items))
    return SERIES if kinds == {Kind.SERIES} else FRAME_OR_SERIES
