"""Turns the arguments of a public function into a request to the core, and runs it."""

import datetime
import decimal
import json
import math
import numbers
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

import pyarrow as pa

from twofold._arrow import as_stream
from twofold._entry import Outcome, kinds_of, send
from twofold._frames import to_arrow
from twofold._messages import InputError, Listener, UsageError
from twofold._results import Schema

Path: TypeAlias = str | os.PathLike[str]
SchemaLike: TypeAlias = Path | Schema | Mapping[str, Any]
Stored: TypeAlias = Path | Mapping[str, Any]
Columns: TypeAlias = Hashable | Iterable[Hashable]
Method: TypeAlias = Literal["joint", "secondary", "invariant", "uniform"]
Trust: TypeAlias = Literal["nobody", "curator"]
QuestionColumns: TypeAlias = int | Literal["auto"] | None
Rest: TypeAlias = Literal["keep", "drop"]


class Reading(TypedDict, total=False):
    """Overrides what is detected in an input file."""

    delimiter: str
    encoding: str
    header: bool
    skip_rows: int
    sheet: str
    decimal: Literal[".", ","]
    date_order: Literal["ymd", "dmy", "mdy"]


class Writing(TypedDict, total=False):
    """How a CSV output is written."""

    output_delimiter: str
    excel: bool
    raw_text: bool


class ReadingAndWriting(Reading, Writing, total=False):
    pass


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def keywords_of(
    verb: str, arguments: Mapping[str, Any], extra: type | None = None
) -> dict[str, Any]:
    """`arguments` are a function's locals. The TypedDict `extra` types its `**options`."""
    given = dict(arguments)
    for name, value in given.pop("options", {}).items():
        if name not in extra.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        given[name] = value
    kinds = kinds_of(verb)
    keywords = {
        name: _tables(value) if kinds[name] == "table" else value
        for name, value in given.items()
        if value is not None or (kinds[name] == "table" and name != "tables")
    }
    tables = [value for name, value in keywords.items() if kinds[name] == "table"]
    for name, value in keywords.items():
        # The library would quote the cells, as names that no column has.
        if kinds[name] in {"name", "names"} and _are_cells(value, tables):
            raise UsageError(
                f"`{name}` was given the cells of a column.\nGive its name, in quotes."
            )
    return keywords


def _are_cells(value: Any, tables: Iterable[Any]) -> bool:
    """Whether `value` is an array with an item for each row of a table, and names no column."""
    if not hasattr(value, "__array__") or getattr(value, "ndim", 1) == 0:
        return False
    return any(
        _are_cells(value, table.values())
        if isinstance(table, dict)
        else isinstance(table, pa.Table)
        and len(value) == table.num_rows > 1
        and set(table.column_names).isdisjoint(map(str, value))
        for table in tables
    )


def _tables(data: Any) -> Any:
    if isinstance(data, Mapping):
        if not data:
            raise InputError("the dict holds no frame.")
        return {str(name): to_arrow(frame) for name, frame in data.items()}
    return data if is_path(data) else to_arrow(data)


def to_json(value: object, name: str) -> str:
    def plain(other: Any) -> object:
        if isinstance(other, datetime.date):
            return other.isoformat()
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, range):
            return list(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        raise UsageError(f"`{name}` holds a {type(other).__name__}, which has no JSON form.")

    return json.dumps(value, default=plain)


def _described(kind: str, name: str, value: Any, streams: list[Any]) -> Any:
    """A value as the request has it. A wrong one stays wrong, for the library to refuse."""

    def place_of(stream: Any) -> int:
        streams.append(stream)
        return len(streams) - 1

    match kind, value:
        case "name", _:
            return str(value)
        case "names", Iterable() if not isinstance(value, str | bytes):
            return [str(column) for column in value]
        case "names", _:
            return [str(value)]
        case "reports", list():
            return [_described("stored", name, part, streams) for part in value]
        case "table", dict():
            return {"tables": {n: _described(kind, name, t, streams) for n, t in value.items()}}
        case "table", pa.Table():
            return {"stream": place_of(value)}
        case "schema", Schema():
            return {"toml": value.toml}
        case "schema", Mapping():
            return {"json": to_json({"format": 1, **value}, name)}
        case "stored", Mapping():
            return {"json": to_json(value, name)}
        case "stored", bytes():
            return {"bytes": place_of(as_stream(value))}
        case "table" | "schema" | "stored" | "path", str() | bytes() | os.PathLike():
            return {"path": list(os.fsencode(value))}
    return _scalar(value)


def _scalar(value: Any) -> Any:
    """An empty list stands for a value that no option takes."""
    if getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, bool | int | str):
        return value
    if not isinstance(value, numbers.Real | decimal.Decimal):
        return []
    return float(value) if math.isfinite(value) else repr(float(value))


def call(verb: str, keywords: Mapping[str, Any], listener: Listener | None = None) -> Outcome:
    kinds = kinds_of(verb)
    streams: list[Any] = []
    options = {name: _described(kinds[name], name, v, streams) for name, v in keywords.items()}
    return send(verb, options, streams, listener)


def run(verb: str, arguments: Mapping[str, Any], extra: type | None = None) -> Outcome:
    return call(verb, keywords_of(verb, arguments, extra))
