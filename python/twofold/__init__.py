"""Publish tables of people under differential privacy.

    result = twofold.release(frame, epsilon=4, schema="people.toml")
    result.table    # the kind of frame that came in
    result.receipt  # publish it with the table

For Apache Spark, import `twofold.spark`.
"""

from twofold._core import version as __version__
from twofold._intervals import Interval, interval, replicate
from twofold._messages import Error, InputError, PrivacyWarning, SystemFailure, UsageError
from twofold._results import Document, Reports, Result, Schema
from twofold._steps import estimate, fit, forecast, keygen, plan, randomize, restore, tally
from twofold._tables import evaluate, ledger, release, schema

__all__ = [
    "Document",
    "Error",
    "InputError",
    "Interval",
    "PrivacyWarning",
    "Reports",
    "Result",
    "Schema",
    "SystemFailure",
    "UsageError",
    "__version__",
    "estimate",
    "evaluate",
    "fit",
    "forecast",
    "interval",
    "keygen",
    "ledger",
    "plan",
    "randomize",
    "release",
    "replicate",
    "restore",
    "schema",
    "tally",
]
