"""pandas columns to Arrow arrays, with each cell read by itself.

pyarrow gives a column of objects the one type that suits all of its cells, so one cell could decide
how the others are read. Here it only ever sees cells of one kind together.
"""

import datetime
import decimal
import itertools
import sys
from collections import defaultdict
from typing import Any

import pyarrow as pa

from twofold._entry import send
from twofold._messages import InputError

_SCALARS = (str, int, float, bytes, bytearray, datetime.date, datetime.time, datetime.timedelta)


def from_series(column: Any) -> pa.Array:
    try:
        return _from_series(column)
    except MemoryError:
        raise
    except Exception:  # An object's own methods may raise anything.
        pass
    # Such errors quote the cell that they stopped at, so none is passed on or chained.
    raise InputError(f'column "{column.name}" holds a value that cannot be written as text.')


def _from_series(column: Any) -> pa.Array:
    pd = sys.modules["pandas"]
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        values = _from_series(pd.Series(column.cat.categories, dtype=column.cat.categories.dtype))
        if isinstance(values, pa.ChunkedArray):
            values = values.combine_chunks()
        return pa.DictionaryArray.from_arrays(
            codes, values, mask=codes < 0, ordered=column.cat.ordered
        )
    uniform = column.dtype != object or pd.api.types.infer_dtype(column) == "string"
    if uniform and (array := _typed(column)) is not None:
        return array
    cells = column.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = None
    kinds = {_kind(cell) for cell in cells if cell is not None}
    if len(kinds) <= 1 and not kinds & {list, dict, object}:
        array = _typed(cells)
        if array is not None:
            return array
    return pa.array(_spelled(list(cells)), pa.large_string())


def _typed(cells: Any) -> pa.Array | None:
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return None
    return None if isinstance(array.type, pa.BaseExtensionType) else array


def _kind(cell: Any) -> object:
    """Cells of one kind are spelled together as each is alone. `object` is for those that print."""
    if isinstance(cell, datetime.datetime):
        return type(cell), str(cell.tzinfo)
    if isinstance(cell, decimal.Decimal):
        return type(cell), cell.as_tuple().exponent
    if isinstance(cell, _SCALARS):
        return type(cell)
    np = sys.modules["numpy"]
    if isinstance(cell, np.generic):
        return type(cell), str(cell.dtype)
    if isinstance(cell, list | tuple | set | np.ndarray):
        return list
    return dict if isinstance(cell, dict) else object


def _spelled(cells: list[Any]) -> list[str]:
    places = defaultdict(list)
    for place, cell in enumerate(cells):
        if cell is not None:
            places[_kind(cell)].append(place)
    texts = [""] * len(cells)
    for kind, alike in places.items():
        for place, text in zip(alike, _alike(kind, [cells[p] for p in alike]), strict=True):
            texts[place] = text
    return texts


def _alike(kind: object, cells: list[Any]) -> list[str]:
    """Spells cells of one kind."""
    if kind is list:
        items = iter(_spelled([item for cell in cells for item in cell]))
        return [f"[{', '.join(itertools.islice(items, len(cell)))}]" for cell in cells]
    if kind is dict:
        items = iter(_spelled([item for cell in cells for item in cell.values()]))
        return ["{" + ", ".join(f"{name}: {next(items)}" for name in cell) + "}" for cell in cells]
    if kind is object:
        return [str(cell) for cell in cells]
    if (array := _typed(cells)) is not None:
        return list(send("spell", {"data": {"stream": 0}}, [pa.table({"cells": array})]).figures)
    if len(cells) == 1:
        return [str(cells[0])]
    # A cell that Arrow cannot hold, such as a huge integer, must not change the others.
    half = len(cells) // 2
    return _alike(kind, cells[:half]) + _alike(kind, cells[half:])
