"""Speaks to the C entry point, whose JSON include/twofold/c_api.h describes."""

import enum
import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from twofold import _arrow, _core
from twofold._messages import Listener, Message

_core.use_for_parquet(_arrow.read_parquet, _arrow.ParquetBytes)


class _Event(enum.IntEnum):
    STREAM = 3
    RESULT = 4
    MESSAGE = 6


@dataclass(frozen=True, repr=False)
class Outcome:
    """What a verb made."""

    result: dict[str, Any] = field(default_factory=dict)
    streams: list[pa.ChunkedArray] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return str(self.result.get("summary", ""))

    @property
    def text(self) -> str:
        return str(self.result["text"])

    @property
    def figures(self) -> Any:
        return self.result["figures"]

    @property
    def facts(self) -> Any:
        return self.result["facts"]

    @functools.cached_property
    def receipt(self) -> dict[str, Any]:
        return dict(json.loads(self.file("receipt")))

    def file(self, kind: str) -> bytes:
        """The contents of a file such as "plan", which are empty if the verb held none."""
        match self.result.get(kind):
            case {"json": str(text)} | {"toml": str(text)}:
                return text.encode()
            case {"bytes": int(place)}:
                return bytes(self.streams[place].chunk(0).buffers()[1])
        return b""

    @property
    def table(self) -> Any:
        """A pyarrow table with its `Kept` columns, a dict of such pairs, or None."""
        return self._table(self.result["table"]) if "table" in self.result else None

    @property
    def copies(self) -> list[Any]:
        return [self._table(copy) for copy in self.result.get("copies", [])]

    def _table(self, made: Mapping[str, Any]) -> Any:
        if "tables" in made:
            return {name: self._table(table) for name, table in made["tables"].items()}
        levels = {column["name"]: column.get("levels", []) for column in made["columns"]}
        kept = {name: levels.get(name, []) for name in made["unprotected"]}
        batches = map(pa.RecordBatch.from_struct_array, self.streams[made["stream"]].chunks)
        return pa.Table.from_batches(batches), kept


def send(
    verb: str, options: Mapping[str, Any], streams: Sequence[Any] = (), to: Listener | None = None
) -> Outcome:
    """Runs a verb. `options` are plain JSON, and refer to `streams` by their place."""
    listener = to or Listener()
    outcome = Outcome()
    failures: list[Message] = []

    def hear(event: int, payload: Any) -> None:
        if event == _Event.STREAM:
            outcome.streams.append(_arrow.import_stream(payload))
        elif event == _Event.RESULT:
            outcome.result.update(json.loads(payload))
        elif event == _Event.MESSAGE:
            message = Message.of(json.loads(payload))
            heard = {"note": listener.note, "warning": listener.warn}
            heard.get(message.kind, failures.append)(message)

    request = json.dumps({"verb": verb, "options": options, "on": "=True", "off": "=False"})
    if _core.run(request, [stream.__arrow_c_stream__() for stream in streams], hear) == 0:
        return outcome
    if _arrow.interrupted.is_set() or failures[0].kind == "interrupted":
        _arrow.interrupted.clear()
        raise KeyboardInterrupt
    raise listener.error(failures[0])


@functools.cache
def kinds_of(verb: str) -> dict[str, str]:
    """The keywords of a verb, each with the kind of value that it takes."""
    return dict(send("options", {"of": verb}).figures)
