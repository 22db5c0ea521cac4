"""Takes the capsules of the library, and reads and writes its Parquet files, with pyarrow."""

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


@dataclass
class _ExportedStream:
    stream: object

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.stream


def import_stream(capsule: object) -> pa.ChunkedArray:
    """A table comes as an array of structs."""
    return pa.chunked_array(_ExportedStream(capsule))


def as_stream(contents: bytes) -> pa.ChunkedArray:
    """The bytes as an array of uint8, which shares their memory."""
    buffers = [None, pa.py_buffer(contents)]
    return pa.chunked_array([pa.Array.from_buffers(pa.uint8(), len(contents), buffers)])


def data_columns(schema: pa.Schema) -> list[int]:
    """The columns other than those in which pandas has stored an unnamed index."""
    return [c for c, name in enumerate(schema.names) if not name.startswith("__index_level_")]


def read_parquet(path: bytes, threaded: bool) -> tuple[object, int] | None:
    """A stream of the rows, as a capsule, and their number. None if the file cannot be opened."""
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
    stream = pa.RecordBatchReader.from_batches(schema, batches())
    return stream.__arrow_c_stream__(), file.metadata.num_rows


class ParquetBytes:
    """Encodes the capsules of batches as Parquet. Each call returns the next bytes of the file."""

    def __init__(self, schema: object) -> None:
        import pyarrow.parquet as pq

        self._schema = pa.schema(_Exported(schema))
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0
        self._encoded = io.BytesIO()
        self._writer = pq.ParquetWriter(self._encoded, self._schema)

    def append(self, capsule: object) -> bytes:
        batch = pa.record_batch(_Exported(self._schema.__arrow_c_schema__(), capsule))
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
            self._writer.write_table(pa.Table.from_batches(self._waiting))
        self._waiting, self._waiting_bytes = [], 0

    def _drain(self) -> bytes:
        encoded = self._encoded.getvalue()
        self._encoded.seek(0)
        self._encoded.truncate()
        return encoded
