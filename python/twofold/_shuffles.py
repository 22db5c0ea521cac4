"""Shuffles columns, so that `interval` can see which relations a statistic rests on."""

import random
from typing import Any

import pyarrow as pa


def shuffled(table: Any, moves: list[dict[str, Any]], seed: int) -> Any:
    """A frame or a dict of frames, after some `moves` of the verb "shuffles"."""
    moved = {move["table"].casefold(): move["columns"] for move in moves}
    if "" in moved:
        return _shuffled(table, moved[""], seed)
    return {
        key: _shuffled(frame, own, seed) if (own := moved.get(str(key).casefold(), [])) else frame
        for key, frame in table.items()
    }


def _shuffled(frame: Any, names: list[str], seed: int) -> Any:
    """A copy of `frame` in which these columns have moved together."""
    if hasattr(frame, "collect"):
        return _shuffled(frame.collect(), names, seed).lazy()
    order = list(range(len(frame)))
    random.Random(f"{names[0]} {seed}").shuffle(order)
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
