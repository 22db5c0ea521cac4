"""Turns the arguments of a public function into the keywords that the extension module reads."""

import datetime
import json
import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from twofold._arrow import interrupted
from twofold._frames import to_arrow
from twofold._messages import InputError, Listener, UsageError
from twofold._results import Schema

Path: TypeAlias = str | os.PathLike[str]
SchemaLike: TypeAlias = Path | Schema | Mapping[str, Any]
Columns: TypeAlias = Hashable | Iterable[Hashable]
Method: TypeAlias = Literal["joint", "secondary", "invariant", "uniform"]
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


_COLUMN_LISTS = {"by", "drop", "keep", "per_person", "protect", "quasi"}
_COLUMNS = {"id", "person", "sensitive", "unit"}
_TABLES = {"data", "original", "released"}
_STORED = {"model", "plan", "tally"}
_OUTPUTS = {"html", "output", "receipt"}


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def keywords_of(
    arguments: Mapping[str, Any], extra: type | None = None, required: Iterable[str] = ()
) -> dict[str, Any]:
    """`arguments` are a function's locals. The TypedDict `extra` types its `**options`."""
    given = dict(arguments)
    for name, value in given.pop("options", {}).items():
        if name not in extra.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        given[name] = value
    keywords = {name: value for name, value in given.items() if value is not None}
    for name in required:
        if name not in keywords:
            raise UsageError(f"`{name}` is required.")
    for name in _STORED & keywords.keys():
        if isinstance(keywords[name], Mapping):
            keywords[name] = to_json(keywords[name], name).encode()
    for name in _TABLES & given.keys():
        keywords[name] = _tables(given[name])
    for name in _COLUMN_LISTS & keywords.keys():
        keywords[name] = _names(keywords[name])
    for name in _COLUMNS & keywords.keys():
        keywords[name] = str(keywords[name])
    if isinstance(keywords.get("schema"), Schema):
        keywords["schema_toml"] = keywords.pop("schema").toml
    elif isinstance(keywords.get("schema"), Mapping):
        keywords["schema_json"] = to_json({"format": 1, **keywords.pop("schema")}, "schema")
    writes = _OUTPUTS & keywords.keys() or {"data", "tally"} <= keywords.keys()
    if keywords.get("force") and not writes:
        raise UsageError("`force=True` has no effect without a file to write.")
    return keywords


def _tables(data: Any) -> Any:
    if isinstance(data, Mapping):
        if not data:
            raise InputError("the dict holds no frame.")
        return {str(name): to_arrow(frame) for name, frame in data.items()}
    return data if is_path(data) else to_arrow(data)


def _names(columns: Any) -> list[str]:
    several = isinstance(columns, Iterable) and not isinstance(columns, str | bytes)
    return [str(name) for name in (columns if several else [columns])]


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


def call(
    function: Callable[[dict[str, Any], Listener], Any],
    keywords: dict[str, Any],
    listener: Listener | None = None,
) -> Any:
    try:
        return function(keywords, listener or Listener())
    except InputError:
        if not interrupted.is_set():
            raise
    interrupted.clear()
    raise KeyboardInterrupt
