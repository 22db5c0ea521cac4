"""Exceptions, warnings and notes. None of them ever holds the contents of a cell."""

import logging
import sys
import warnings
from pathlib import Path
from types import FrameType


class Error(Exception):
    """The base of every exception that twofold raises."""

    __module__ = "twofold"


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

    def warn(self, message: str) -> None:
        warn(message)

    def note(self, message: str) -> None:
        self.notes.append(message)
        logging.getLogger("twofold").info("%s", message)
