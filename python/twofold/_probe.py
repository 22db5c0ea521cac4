"""Finds the relations that a statistic rests on, by shuffling one column at a time."""

import random
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias

import pyarrow as pa

Pair: TypeAlias = tuple[str, str]


def unmeasured_pairs(
    receipt: Mapping[str, Any], table: Any, changes: Callable[[Any], bool]
) -> tuple[Pair, ...]:
    """The pairs that are not measured, and whose columns each `changes` a statistic if shuffled."""

    @cache
    def matters(name: str) -> bool:
        try:
            return changes(_with_shuffled(receipt, table, name))
        except Exception:
            # It could be computed before, so the shuffle made a difference.
            return True

    pairs = (pair["columns"] for pair in receipt["pairs"] if pair["grade"] == "not measured")
    return tuple((a, b) for a, b in pairs if matters(a) and matters(b))


def _with_shuffled(receipt: Mapping[str, Any], table: Any, name: str) -> Any:
    """`name` is a column of the receipt. A number of rows is shuffled through their links."""
    columns = receipt["columns"]
    names = [name, *(c["name"] for c in columns if c.get("from") == name)]
    if "tables" not in receipt:
        counts_rows = "unit" in receipt and name == "count(rows)"
        return _shuffled(table, [receipt["unit"]] if counts_rows else names)
    moved: dict[str, list[str]] = {}
    entries = {entry["name"]: entry for entry in receipt["recipe"]["schema"]["tables"]}
    for owner, entry in entries.items():
        own = [c["name"] for c in entry.get("columns", []) if f"{owner}.{c['name']}" in names]
        if name == f"count({owner})":
            # Parents get other numbers of rows, and rows get other siblings.
            parent = entry["parent"]["table"]
            moved[parent.casefold()] = entries[parent]["key"]
            own = entry["parent"]["columns"]
        if own:
            moved[owner.casefold()] = own
    return {
        key: _shuffled(frame, own) if (own := moved.get(str(key).casefold(), [])) else frame
        for key, frame in table.items()
    }


def _shuffled(frame: Any, names: list[str]) -> Any:
    """A copy of `frame` in which these columns have moved together."""
    if hasattr(frame, "collect"):
        return _shuffled(frame.collect(), names).lazy()
    order = list(range(len(frame)))
    random.Random(names[0]).shuffle(order)
    if isinstance(frame, pa.Table | pa.RecordBatch):
        for place, name in enumerate(frame.column_names):
            if name in names:
                frame = frame.set_column(place, name, frame[name].take(order))
        return frame
    if hasattr(frame, "with_columns"):
        return frame.with_columns(frame[n].gather(order) for n in frame.columns if n in names)
    copy = frame.copy(deep=False)
    for label in frame.columns:
        if str(label) in names:
            copy[label] = frame[label].array.take(order)
    return copy
