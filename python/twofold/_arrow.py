"""What the extension module asks of pyarrow: taking its batches, and Parquet files."""

import io
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

# A row group is held in memory until it is complete.
_ROW_GROUP_BYTES = 32 << 20

# An Arrow stream reports any exception as a number, so Ctrl-C would pass for a damaged file.
interrupted = threading.Event()


@dataclass
class _Exported:
    """Capsules from C++, in the form that pyarrow's constructors accept."""

    schema: object
    array: object = None

    def __arrow_c_schema__(self) -> object:
        return self.schema

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.schema, self.array


def import_schema(capsule: object) -> pa.Schema:
    return pa.schema(_Exported(capsule))


def import_batch(schema: pa.Schema, capsule: object) -> pa.RecordBatch:
    return pa.record_batch(_Exported(schema.__arrow_c_schema__(), capsule))


def join_batches(batches: list[pa.RecordBatch]) -> pa.Table:
    return pa.Table.from_batches(batches)


def data_columns(schema: pa.Schema) -> list[int]:
    """The columns other than those in which pandas has stored an unnamed index."""
    return [c for c, name in enumerate(schema.names) if not name.startswith("__index_level_")]


def read_parquet(path: bytes, threaded: bool) -> tuple[pa.RecordBatchReader, int] | None:
    """A stream of the file's rows and their number, or None if it cannot be opened."""
    import pyarrow.parquet as pq

    try:
        # A file object, because pyarrow would take some paths for addresses on a network.
        file = pq.ParquetFile(
            pa.OSFile(os.fsdecode(path)),
            pre_buffer=False,
            buffer_size=1 << 16,
            # In nanoseconds, the timestamps of Spark would wrap around outside 1677 to 2262.
            coerce_int96_timestamp_unit="us",
        )
        columns = data_columns(file.schema_arrow)
    except (pa.ArrowException, OSError, ValueError):
        return None

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            for batch in file.iter_batches(8192, use_threads=threaded):
                batch.validate(full=True)
                yield batch.select(columns)
        except KeyboardInterrupt:
            interrupted.set()
            raise

    schema = pa.schema([file.schema_arrow.field(c) for c in columns])
    return pa.RecordBatchReader.from_batches(schema, batches()), file.metadata.num_rows


class ParquetBytes:
    """Encodes batches as Parquet. Each call returns the next bytes of the file."""

    def __init__(self, schema: pa.Schema) -> None:
        import pyarrow.parquet as pq

        self.schema = schema
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0
        self._encoded = io.BytesIO()
        self._writer = pq.ParquetWriter(self._encoded, schema)

    def append(self, batch: pa.RecordBatch) -> bytes:
        self._waiting.append(batch)
        self._waiting_bytes += batch.nbytes
        if self._waiting_bytes >= _ROW_GROUP_BYTES:
            self._write_row_group()
        return self._drain()

    def finish(self) -> bytes:
        self._write_row_group()
        self._writer.close()
        return self._drain()

    def _write_row_group(self) -> None:
        if self._waiting:
            self._writer.write_table(join_batches(self._waiting))
        self._waiting, self._waiting_bytes = [], 0

    def _drain(self) -> bytes:
        encoded = self._encoded.getvalue()
        self._encoded.seek(0)
        self._encoded.truncate()
        return encoded
