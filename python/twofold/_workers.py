"""What Spark's workers run. Each function maps the Arrow batches of one partition.

A file of reports is the unit of work after the privacy boundary. It is read whole, and restored
with a key of its own, so the rows do not depend on how Spark divides or repeats the work.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyspark import TaskContext

from twofold._call import call
from twofold._entry import Outcome
from twofold._messages import Error, Listener, Message

# Wide rows end a chunk, and long reports a file, before it has its number of rows.
_CHUNK_BYTES = 64 << 20

# Begins the line of a traceback that holds the place and the options of its error.
DETAILS = "twofold details: "

Batches = Iterable[pa.RecordBatch]


class _Collector(Listener):
    """Hears of some rows of a partition, and keeps the warnings for the driver."""

    def __init__(self, rows: str, shuffle: bool) -> None:
        super().__init__()
        self._rows = rows
        self._shuffle = shuffle
        self.warnings: set[str] = set()

    def warn(self, message: Message) -> None:
        if self._shuffle and "shuffle" in message.options:
            advice = "The table is shuffled, but the reports are not: keep `reports_path` private."
            message = replace(message, remedies=(advice,))
        self.warnings.add(str(message))

    def error(self, message: Message) -> Error:
        """Its row is counted among these rows, so its place must name them."""
        if "row" in message.place:
            within = message.where.removeprefix(message.place["file"])
            place = {**message.place, "file": self._rows}
            message = replace(message, where=self._rows + within, place=place)
        error = super().error(message)
        # Spark brings an exception to the driver as text.
        error.add_note(DETAILS + json.dumps([error.place, error.options]))
        return error


def _run(verb: str, listener: Listener | None = None, **keywords: Any) -> Outcome:
    # Spark already gives each core a task.
    return call(verb, {"threads": 1, "curated": True, **keywords}, listener)


def in_zone(table: pa.Table, zone: str) -> pa.Table:
    """Gives the timestamps that Spark shows in the session's zone the usual name of that zone."""

    def zoned(field: pa.Field) -> pa.Field:
        kind = field.type
        if pa.types.is_timestamp(kind) and kind.tz:
            kind = pa.timestamp(kind.unit, zone)
        elif pa.types.is_struct(kind):
            kind = pa.struct(map(zoned, kind))
        elif pa.types.is_map(kind):
            kind = pa.map_(zoned(kind.key_field), zoned(kind.item_field))
        elif pa.types.is_list(kind):
            kind = pa.list_(zoned(kind.value_field))
        return field.with_type(kind)

    schema = pa.schema(map(zoned, table.schema))
    return table if schema == table.schema else table.cast(schema)


def _chunks(batches: Batches, rows: int) -> Iterator[pa.Table]:
    """Tables of at most `rows` rows."""
    held: list[pa.RecordBatch] = []
    held_rows = held_bytes = 0
    for batch in batches:
        while batch.num_rows > 0:
            held.append(batch.slice(0, rows - held_rows))
            batch = batch.slice(held[-1].num_rows)
            held_rows += held[-1].num_rows
            held_bytes += held[-1].nbytes
            if held_rows == rows or held_bytes >= _CHUNK_BYTES:
                yield pa.Table.from_batches(held)
                held, held_rows, held_bytes = [], 0, 0
    if held:
        yield pa.Table.from_batches(held)


def _files(lines: Iterable[bytes], rows: int) -> Iterator[bytes]:
    """Joins reports into files, whose ends do not show how long the raw cells were."""
    held: list[bytes] = []
    held_bytes = 0
    for line in lines:
        held.append(line)
        held_bytes += len(line)
        if len(held) == rows or held_bytes >= _CHUNK_BYTES:
            # Spark ends the last line.
            yield b"\n".join(held)
            held, held_bytes = [], 0
    if held:
        yield b"\n".join(held)


@dataclass(repr=False)
class Counts:
    """The people in some partitions, and a curator's exact counts, which are secret."""

    cells: Any = 0
    partitions: list[int] = field(default_factory=list)
    # By partition, so that one which Spark has run twice counts once.
    people: dict[int, int] = field(default_factory=dict)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return cls(np.frombuffer(packed, np.uint64))

    def pack(self) -> bytes:
        return np.asarray(self.cells, np.uint64).tobytes()

    def __iadd__(self, other: Self) -> Self:
        self.cells = self.cells + other.cells
        self.partitions += other.partitions
        self.people |= other.people
        return self


@dataclass
class Randomizer:
    """Gives one cell for each file of reports, and adds to the accumulators."""

    plan: bytes
    names: list[str]
    time_zone: str
    file_rows: int
    shuffle: bool
    rows_are_people: bool
    warnings: Any
    counts: Any

    def __call__(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for file in _files(self._lines(batches), self.file_rows):
            yield pa.record_batch({"lines": pa.array([file], pa.string())})

    def _lines(self, batches: Batches) -> Iterator[bytes]:
        task = TaskContext.get()
        assert task is not None
        before = 0
        counts = Counts()
        for chunk in _chunks(batches, self.file_rows):
            source = f"partition {task.partitionId()}" + (f" past row {before}" if before else "")
            heard = _Collector(source, self.shuffle)
            data = in_zone(chunk.rename_columns(self.names), self.time_zone)
            # The table is shuffled as a whole, once it is restored.
            options = {"shuffle": False, "rows_are_people": self.rows_are_people}
            part = _run("randomize", heard, data=data, plan=self.plan, **options)
            counts += Counts.unpack(part.file("counts"))
            self.warnings.add(heard.warnings)
            before += chunk.num_rows
            yield from part.file("reports").splitlines()
        counts.partitions, counts.people = [task.partitionId()], {task.partitionId(): before}
        self.counts.add(counts)


def merge(plan: bytes, *parts: bytes) -> bytes:
    """The tally of reports and tallies."""
    return _run("tally", plan=plan, reports=list(parts), disjoint=True).file("tally")


def count(plan: bytes, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Gives the tally of a partition's files."""
    total = merge(plan)
    for batch in batches:
        total = merge(plan, total, *batch["lines"].to_pylist())
    yield pa.record_batch({"tally": [total]})


@dataclass
class Restorer:
    """Gives the rows of each file, with a last column of random numbers to shuffle them by."""

    model: bytes
    types: pa.Schema
    order: dict[str, int]
    secret: str
    shuffle: bool

    def _restored(self, secret: str, lines: bytes) -> Outcome:
        keywords: dict[str, Any] = {"types": self.types.empty_table()} if self.types else {}
        # Rows whose order is to be a secret must not be balanced against the rows before them.
        keywords |= {"shuffle": self.shuffle, "disjoint": True}
        return _run("restore", model=self.model, reports=[lines], part_secret=secret, **keywords)

    def hashes(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        """Gives the number of each file's rows, and the hash of their cells."""
        for batch in batches:
            for name, lines in zip(batch["name"], batch["lines"], strict=True):
                part = self._restored(f"{self.secret}/{name.as_py()}", lines.as_py())
                rows = part.table[0].num_rows
                yield pa.record_batch({"rows": [rows], "hash": [part.receipt["cells_hash"]]})

    def table(self, name: str, lines: bytes) -> pa.Table:
        secret = f"{self.secret}/{name}"
        table, _ = self._restored(secret, lines).table
        names = sorted(table.column_names, key=lambda name: self.order.get(name, len(self.order)))
        columns = [
            column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column
            for column in table.select(names).columns
        ]
        bits = pa.py_buffer(hashlib.shake_256(secret.encode()).digest(8 * table.num_rows))
        places = pa.Array.from_buffers(pa.int64(), table.num_rows, [None, bits])
        return pa.Table.from_arrays([*columns, places], names=[*names, ""])

    def __call__(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for name, lines in zip(batch["name"], batch["lines"], strict=True):
                yield from self.table(name.as_py(), lines.as_py()).to_batches()


def without_places(batches: Batches) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield batch.remove_column(batch.num_columns - 1)
