"""Data frames to Arrow tables and back.

Only names and cells go in. What comes back is built afresh from the released table and the kept
columns, so no index, attribute, category or type of a protected column can pass through.
"""

import contextlib
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

import pyarrow as pa

from twofold._arrow import data_columns
from twofold._kept import as_pandas_category, as_polars_enum, copy_arrow, copy_pandas, copy_polars
from twofold._messages import Error, InputError, WrongType
from twofold._objects import from_series

# The names of the kept columns, each with the values that the schema lists for it, if any.
Kept: TypeAlias = Mapping[str, Sequence[str]]


def is_a(value: object, module: str, name: str) -> bool:
    """isinstance, without importing a library that the caller does not use."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def to_arrow(frame: Any) -> pa.Table:
    if type(frame).__module__.startswith("pyspark."):
        raise WrongType("use twofold.spark.release for a Spark frame")
    try:
        return _to_arrow(frame)
    except (Error, MemoryError):
        raise
    except Exception as error:
        cause = type(error).__name__
    # Such errors may quote a cell, so none is passed on or chained.
    raise InputError(f"this {type(frame).__name__} cannot be read as a table ({cause}).")


def _to_arrow(frame: Any) -> pa.Table:
    if is_a(frame, "pandas", "DataFrame"):
        columns = [from_series(column) for _, column in frame.items()]
        return pa.Table.from_arrays(columns, names=[str(name) for name in frame.columns])
    if is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if is_a(frame, "polars", "DataFrame"):
        return pa.table({column.name: _from_polars(column) for column in frame})
    if not hasattr(frame, "__arrow_c_stream__"):
        raise WrongType(f"expected a data frame or a path, not {type(frame).__name__}")
    table = pa.table(frame)
    return table.select(data_columns(table.schema))


def _from_polars(column: Any) -> pa.ChunkedArray:
    objects = column.dtype == sys.modules["polars"].Object
    if not objects:
        with contextlib.suppress(pa.ArrowException):
            return column.to_frame().to_arrow().column(0)
    what = "Python objects" if objects else "a type that Arrow lacks"
    raise InputError(f'column "{column.name}" holds {what}.\nCast it, or remove it.')


def blank(frame: Any) -> Any:
    """What `like` needs of a frame's kind, without a cell or a type."""
    if is_a(frame, "pandas", "DataFrame"):
        return sys.modules["pandas"].DataFrame(columns=list(frame.columns))
    if is_a(frame, "polars", "DataFrame") or is_a(frame, "polars", "LazyFrame"):
        return type(frame)()
    return None


def types_of(schema: pa.Schema, names: Collection[str]) -> pa.Schema:
    """The types of some columns, without their metadata."""
    return pa.schema([(field.name, field.type) for field in schema if field.name in names])


def like(original: Any, table: pa.Table, kept: Kept, *, same_rows: bool = False) -> Any:
    """`table` as the kind of frame that `original` is.

    If both have the `same_rows` in the same order, the columns named in `kept` are copied by
    value from `original`, so that types which Arrow lacks survive.
    """
    copied = kept if same_rows else ()
    if is_a(original, "pandas", "DataFrame"):
        return _to_pandas(original, table, kept, copied)
    if is_a(original, "polars", "LazyFrame"):
        # Its query is not run a second time for the kept columns: the rows could differ.
        return _to_polars(sys.modules["polars"].DataFrame(), table, kept, ()).lazy()
    if is_a(original, "polars", "DataFrame"):
        return _to_polars(original, table, kept, copied)
    if isinstance(original, pa.Table | pa.RecordBatch):
        for name in set(copied) & set(original.column_names):
            if (copy := copy_arrow(original[name])) is not None:
                table = table.set_column(table.column_names.index(name), name, copy)
    if isinstance(original, pa.RecordBatch):
        return pa.record_batch([c.combine_chunks() for c in table.columns], schema=table.schema)
    return table


def _to_pandas(original: Any, table: pa.Table, kept: Kept, copied: Collection[str]) -> Any:
    pd = sys.modules["pandas"]
    places = {str(name): place for place, name in enumerate(original.columns)}
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    dtypes = list(original.dtypes)
    names, columns = [], []
    for field, column in zip(table.schema, table.columns, strict=True):
        place = places.get(field.name)
        names.append(field.name if place is None else original.columns[place])
        source = original.iloc[:, place] if place is not None and field.name in copied else None
        if source is not None and (copy := copy_pandas(source.array)) is not None:
            columns.append(pd.Series(copy, dtype=object if source.dtype == object else None))
        else:
            holes = column.null_count > 0 if field.name in kept else field.nullable
            mapper = nullable.get if holes else None
            columns.append(column.to_pandas(date_as_object=False, types_mapper=mapper))
        kind = dtypes[place] if place is not None and field.name in kept else None
        if isinstance(kind, pd.CategoricalDtype):
            columns[-1] = as_pandas_category(columns[-1], kept[field.name], bool(kind.ordered))
    frame = pd.DataFrame(dict(enumerate(columns)))
    frame.columns = pd.Index(names)
    return frame


def _to_polars(original: Any, table: pa.Table, kept: Kept, copied: Collection[str]) -> Any:
    pl = sys.modules["polars"]
    dtypes = original.schema
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        known = name in copied and name in dtypes
        if known and (copy := copy_polars(original[name])) is not None:
            columns.append(copy)
        elif pa.types.is_dictionary(column.type):
            values = column.chunk(0).dictionary.to_pylist()
            codes = pa.chunked_array([chunk.indices for chunk in column.chunks])
            columns.append(pl.Series(name, values, pl.Enum(values)).gather(pl.Series(codes)))
        else:
            columns.append(pl.Series(name, column))
        if name in kept and dtypes.get(name) == pl.Enum:
            columns[-1] = as_polars_enum(columns[-1], kept[name])
    return pl.DataFrame(columns)
