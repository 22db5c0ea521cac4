"""Turns the arguments of a public function into a request to the core, and runs it."""

import datetime
import json
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from twofold import _core
from twofold._arrow import interrupted
from twofold._frames import to_arrow
from twofold._messages import InputError, Listener, UsageError
from twofold._results import Outcome, Schema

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
    kinds = _core.keywords(verb)
    keywords = {
        name: _converted(kinds[name], name, value)
        for name, value in given.items()
        if value is not None or (kinds[name] == "table" and name != "tables")
    }
    writes = any(kinds[name] == "output" for name in keywords)
    if keywords.get("force") and not writes:
        raise UsageError("`force=True` has no effect without a file to write.")
    return keywords


def _converted(kind: str, name: str, value: Any) -> Any:
    if name == "question_columns":
        return str(value)
    match kind:
        case "name":
            return str(value)
        case "names":
            several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
            return [str(column) for column in (value if several else [value])]
        case "table":
            return _tables(value)
        case "schema" if isinstance(value, Mapping):
            return to_json({"format": 1, **value}, name).encode()
        case "stored" if isinstance(value, Mapping):
            return to_json(value, name).encode()
    return value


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


def call(verb: str, keywords: dict[str, Any], listener: Listener | None = None) -> Outcome:
    try:
        return _core.run(verb, keywords, listener or Listener())
    except InputError:
        if not interrupted.is_set():
            raise
    interrupted.clear()
    raise KeyboardInterrupt


def run(verb: str, arguments: Mapping[str, Any], extra: type | None = None) -> Outcome:
    return call(verb, keywords_of(verb, arguments, extra))
