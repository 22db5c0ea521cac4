"""Gives a pandas replicate the levels that a model sees in its table.

A model takes a column's first level for its baseline, which must be the same in both.
"""

import sys
from collections.abc import Mapping
from typing import Any

from twofold._frames import is_a


def with_levels_of(table: Any, copy: Any) -> Any:
    """`table` and `copy` are frames, or dicts of linked ones."""
    if isinstance(table, Mapping):
        frames = {str(name).casefold(): frame for name, frame in table.items()}
        return {name: with_levels_of(frames.get(name.casefold()), t) for name, t in copy.items()}
    if is_a(table, "pandas", "DataFrame"):
        for name, column in table.items():
            if name in copy:
                copy[name] = _leveled_like(sys.modules["pandas"], column, copy[name])
    return copy


def _leveled_like(pd: Any, column: Any, cells: Any) -> Any:
    if pd.api.types.is_numeric_dtype(cells.dtype):
        cells = _spelled_like(pd, column, cells)
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        return cells
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return cells.astype(column.dtype) if pd.api.types.is_string_dtype(column.dtype) else cells
    if not column.cat.categories.isin(cells.cat.categories).all():
        return cells
    levels = column.cat.categories.append(cells.cat.categories).unique()
    return cells.cat.set_categories(levels, ordered=column.cat.ordered)


def _spelled_like(pd: Any, column: Any, cells: Any) -> Any:
    """Numbers or Booleans as a category of text, if `column` was read as text."""
    known = [] if pd.api.types.is_numeric_dtype(column.dtype) else list(column.dropna().unique())
    if not known or not all(isinstance(text, str) for text in known):
        return cells
    spellings = {text.lower().removesuffix(".0"): text for text in known}
    plain = {cell: str(cell).lower().removesuffix(".0") for cell in cells.dropna().unique()}
    texts = {cell: spellings.get(text, text) for cell, text in plain.items()}
    levels = pd.CategoricalDtype(sorted({*known, *texts.values()}))
    return cells.astype(object).map(texts).astype(levels)
