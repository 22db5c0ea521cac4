"""What the functions return, and how it shows in a terminal or a notebook."""

import html
import io
import json
import os
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

import pyarrow as pa


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A release.

    Attributes:
        table: The released rows, as the kind of frame that came in, or a dict of them for linked
            tables. None if they went to a file.
        receipt: What was spent and how accurate the table is. Publish it with the table.
        summary: A few lines on the receipt, leading with ε per person.
        notes: What was detected or decided on your behalf. They are not to be published.
    """

    __module__ = "twofold"

    table: Any
    receipt: dict[str, Any]
    summary: str
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return "\n".join([self.summary.rstrip(), *(f"note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        rows = [("Column", "Role", "ε alone", "Expected error of its shares", "Grade")] + [
            (
                column["name"],
                column["role"],
                _figure(column.get("epsilon_alone")),
                _figure(column.get("expected_error")),
                column.get("grade", ""),
            )
            for column in self.receipt.get("columns", [])
        ]
        cells = [[html.escape(cell) for cell in row] for row in rows]
        head = "".join(f"<th>{cell}</th>" for cell in cells[0])
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in cells[1:])
        lines = "<br>".join(html.escape(line) for line in repr(self).splitlines())
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f"<p>{lines}</p>{table if body else ''}"


def _figure(number: float | None) -> str:
    return "" if number is None else f"{number:.3g}"


@dataclass(frozen=True, repr=False)
class Schema:
    """The text of a schema, in TOML. It is checked when it is used."""

    __module__ = "twofold"

    toml: str

    def __repr__(self) -> str:
        return self.toml


@dataclass(frozen=True, eq=False, repr=False)
class Reports:
    """One randomized report for each person. Iterating gives them as dicts.

    Attributes:
        lines: The reports as JSON Lines, as the program reads and writes them.
    """

    __module__ = "twofold"

    lines: bytes
    # For `restore`: the kind of frame that was randomized, and the types of its kept columns.
    _blank: Any = field(default=None, kw_only=True)
    _types: Any = field(default=None, kw_only=True)

    def __len__(self) -> int:
        return sum(1 for _ in self._each_line())

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self._each_line())

    def __repr__(self) -> str:
        return f"<{len(self):,} reports>"

    def _each_line(self) -> Iterator[bytes]:
        with self._open() as lines:
            yield from filter(bytes.strip, lines)

    def _open(self) -> IO[bytes]:
        return io.BytesIO(self.lines)


class ReportsInFile(Reports):
    """Reports that are read when needed. Their file is held open, so its name may go to another."""

    def __init__(self, path: str | os.PathLike[str], **origin: Any) -> None:
        descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor)
        compression = {".gz": "gzip", ".zst": "zstd"}.get(os.path.splitext(path)[1].lower())
        stream = partial(pa.input_stream, f"/proc/self/fd/{descriptor}", compression)
        vars(self).update(origin, _stream=stream)

    @property
    def lines(self) -> bytes:
        with self._open() as lines:
            return lines.read()

    def _open(self) -> IO[bytes]:
        return io.BufferedReader(vars(self)["_stream"]())

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Reports, _blank=self._blank, _types=self._types), (self.lines,)


class Document(dict[str, Any]):
    """A dict, as the program writes it in JSON, that displays as text for people."""

    __module__ = "twofold"

    def __init__(self, content: Mapping[str, Any], text: str) -> None:
        super().__init__(content)
        self._text = text.rstrip()

    def __repr__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._text)
