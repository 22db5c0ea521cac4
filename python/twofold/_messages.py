"""Exceptions, warnings and notes. None of them ever holds the contents of a cell."""

import logging
import sys
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FrameType, MappingProxyType
from typing import Any, Self


def _worded(phrase: Sequence[Any]) -> str:
    def keyword(part: Mapping[str, Any]) -> str:
        return f"`{part['option']}={part['on']}`" if "on" in part else f"`{part['option']}`"

    return "".join(part if isinstance(part, str) else keyword(part) for part in phrase)


@dataclass(frozen=True)
class Message:
    """A note, a warning or an error of the library, with its options worded as keywords."""

    kind: str
    place: Mapping[str, Any]
    where: str
    cause: str
    remedies: tuple[str, ...]
    options: tuple[str, ...]

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        cause, *remedies = map(_worded, [data["cause"], *data["remedies"]])
        options = tuple(data["options"])
        return cls(data["kind"], data["place"], data["where"], cause, tuple(remedies), options)

    def __str__(self) -> str:
        first = f"{self.where}: {self.cause}" if self.where else self.cause
        return "\n".join([first, *self.remedies])


class Error(Exception):
    """The base of every exception that twofold raises.

    Attributes:
        place: Those of "file", "table", "line", "row" and "column" that the error is about.
        options: The keywords that it names, as its cause or as a remedy.
    """

    __module__ = "twofold"

    place: Mapping[str, Any] = MappingProxyType({})
    options: tuple[str, ...] = ()


class UsageError(Error, ValueError):
    """The options are wrong. The program exits with status 2."""

    __module__ = "twofold"


class WrongType(UsageError, TypeError):
    """An argument is not the kind of object that the function takes."""


class InputError(Error, ValueError):
    """A table, schema or stored file is wrong. The program exits with status 3."""

    __module__ = "twofold"


class SystemFailure(Error, OSError):
    """The machine failed, as when a disk is full. The program exits with status 1."""

    __module__ = "twofold"


class PrivacyWarning(UserWarning):
    """Something weakens the release or its guarantee. Computed from the original, so private."""

    __module__ = "twofold"


def warn(message: str) -> None:
    """Warns, pointing at the line that called into the package."""
    package = Path(__file__).parent
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and Path(frame.f_code.co_filename).parent == package:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, PrivacyWarning, stacklevel=level)


class Listener:
    """Hears the core during one call."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def warn(self, message: Message) -> None:
        warn(str(message))

    def note(self, message: Message) -> None:
        self.notes.append(str(message))
        logging.getLogger("twofold").info("%s", self.notes[-1])

    def error(self, message: Message) -> Error:
        """The exception to raise, once the library has stopped."""
        kinds = {"usage": UsageError, "input": InputError, "system": SystemFailure}
        error: Error = kinds[message.kind](str(message))
        error.place, error.options = message.place, message.options
        return error
