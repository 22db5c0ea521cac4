"""Copies of kept columns that hold their values and nothing else.

A column's buffers can hold more than its cells: the rest of a slice, bytes under nulls, unused
entries of a dictionary, and the text of other columns. Any of that may be a protected value, and
the order of its categories may follow one.
Each function gives None for a column that it cannot copy, which then has its released type.
"""

import contextlib
import sys
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_WITHOUT_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def copy_arrow(column: pa.Array | pa.ChunkedArray) -> pa.Array | None:
    """Dictionaries, at any depth, are replaced by their values."""
    try:
        return _copy(column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return None


def _copy(array: pa.Array) -> pa.Array:
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        return pa.ExtensionArray.from_storage(kind, _copy(array.storage))
    if pa.types.is_dictionary(kind):
        entries = array.dictionary.cast(_WITHOUT_VIEWS.get(kind.value_type, kind.value_type))
        return _copy(entries.take(array.indices))
    if pa.types.is_struct(kind):
        fields = [_copy(field) for field in array.flatten()]
        return pa.StructArray.from_arrays(fields, [f.name for f in kind], mask=array.is_null())
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        ends = pc.cumulative_sum(array.value_lengths().fill_null(0))
        offsets = pa.concat_arrays([pa.array([0], ends.type), ends])
        return type(array).from_arrays(offsets, _copy(array.flatten()), mask=array.is_null())
    if pa.types.is_fixed_size_list(kind):
        lists = _copy(array.cast(pa.large_list(kind.value_type)))
        return lists.cast(pa.list_(lists.type.value_type, kind.list_size))
    if pa.types.is_nested(kind):
        return pa.array(array.to_pylist(), kind)
    # Taking a null place writes zeros, whatever lies under the null.
    places = pc.if_else(array.is_valid(), pc.indices_nonzero(pa.repeat(True, len(array))), None)
    return array.cast(_WITHOUT_VIEWS.get(kind, kind)).take(places).cast(kind)


def copy_pandas(array: Any) -> Any:
    """Takes and gives the `array` of a Series. Categories still need `as_pandas_category`."""
    pd = sys.modules["pandas"]
    if isinstance(array, pd.Categorical):
        used = array.remove_unused_categories()
        values = copy_pandas(used.categories.array)
        if values is None:
            return None
        categories = pd.Index(values, dtype=used.categories.dtype)
        return pd.Categorical.from_codes(used.codes.copy(), categories)
    masked = pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray
    if not isinstance(array, masked | pd.arrays.ArrowExtensionArray):
        return array.copy()
    copy = copy_arrow(pa.array(array))
    if copy is not None and isinstance(array.dtype, pd.ArrowDtype):
        return pd.arrays.ArrowExtensionArray(copy)
    return None if copy is None else array.dtype.__from_arrow__(pa.chunked_array([copy]))


def copy_polars(column: Any) -> Any:
    """Categories are replaced by their values."""
    pl = sys.modules["polars"]
    copy = copy_arrow(column.to_arrow())
    return None if copy is None else pl.Series(column.name, copy)


def as_pandas_category(cells: Any, declared: Sequence[str], ordered: bool) -> Any:
    """A Series as a category. Text stays `ordered` only in an order that the schema has given."""
    category = cells.astype("category")
    found = category.cat.categories
    levels = found.take(_public_order(list(found), declared))
    meaningful = bool(declared) or not any(isinstance(level, str) for level in levels)
    return category.cat.reorder_categories(levels, ordered=ordered and meaningful)


def as_polars_enum(cells: Any, declared: Sequence[str]) -> Any:
    found = cells.drop_nulls().unique().to_list()
    return cells.cast(
        sys.modules["polars"].Enum([found[i] for i in _public_order(found, declared)])
    )


def _public_order(levels: list[Any], declared: Sequence[str]) -> list[int]:
    """The places of `levels`, in the order of the schema's values, and otherwise sorted."""

    def loose(level: object) -> str:
        return str(level).strip().casefold().removesuffix(".0")

    ranks = {loose(value): rank for rank, value in enumerate(declared)}
    ranks |= {value: rank for rank, value in enumerate(declared)}
    places = sorted(range(len(levels)), key=lambda i: (type(levels[i]).__name__, repr(levels[i])))
    with contextlib.suppress(TypeError):
        places = sorted(places, key=levels.__getitem__)
    last = len(declared)
    return sorted(
        places, key=lambda i: ranks.get(str(levels[i]), ranks.get(loose(levels[i]), last))
    )
