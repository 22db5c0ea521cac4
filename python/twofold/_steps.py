"""The steps of a release, run apart. Only `randomize` sees protected values."""

import json
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias, Unpack

from twofold._call import (
    Columns,
    Method,
    Path,
    QuestionColumns,
    Reading,
    Rest,
    SchemaLike,
    Stored,
    Trust,
    Writing,
    call,
    is_path,
    keywords_of,
    run,
    to_json,
)
from twofold._frames import blank, types_of
from twofold._messages import UsageError, WrongType
from twofold._results import Document, Reports, ReportsInFile, Result
from twofold._tables import release_with

ReportsLike: TypeAlias = Reports | Stored | Iterable[Reports | Stored]

# A smaller file of reports is read at once, so that many of them do not each hold a descriptor.
_LARGE_FILE_BYTES = 1 << 20


def keygen(output: Path, *, force: bool = False) -> None:
    """Writes a new key file, which only its owner may read. It is as secret as the raw data."""
    run("keygen", locals())


def plan(
    schema: SchemaLike,
    *,
    epsilon: float | None = None,
    column_epsilon: float | None = None,
    trust: Trust = "nobody",
    delta: float | None = None,
    method: Method = "joint",
    split: float | None = None,
    question_columns: QuestionColumns = None,
    keep: Columns = None,
    drop: Columns = None,
    protect: Columns = None,
    rest: Rest | None = None,
    tables: Any = None,
    output: Path | None = None,
    force: bool = False,
) -> Document:
    """Decides what people are asked. The plan is public, and never depends on data.

    With a linked schema, `tables` is the path or the dict of frames that holds its public tables.
    `output` also writes the plan to a file. The other arguments are those of `release`.
    """
    content = json.loads(run("plan", locals()).file("plan"))
    spent = f"ε = {content['epsilon_per_person']:g} per person"
    if trust == "curator":
        spent += f" with δ = {content['budget']['delta']:g} and a curator"
    return Document(content, f"Plan {content['id']}: {spent}.")


def forecast(plan: Stored, rows: int) -> Document:
    """The errors and grades to expect of columns and pairs when `rows` people answer."""
    outcome = run("forecast", locals())
    return Document(outcome.figures, outcome.text)


def randomize(
    data: Any,
    plan: Stored,
    *,
    max_epsilon: float | None = None,
    shuffle: bool = True,
    rows_are_people: bool = False,
    key: Path | None = None,
    id: Hashable = None,
    output: Path | None = None,
    ledger: Path | None = None,
    cap: float | None = None,
    force: bool = False,
    threads: int | None = None,
    **options: Unpack[Reading],
) -> Reports:
    """Makes one report for each row. This is the step that spends the budget, on every call.

    The plan's ε is recomputed from its thresholds, and refused if it is above `max_epsilon`.
    `output` streams the reports to a file, from which the result reads them when they are needed.
    The other arguments are those of `release`.
    """
    keywords = keywords_of("randomize", locals(), Reading)
    outcome = call("randomize", keywords)
    origin = {}
    if not is_path(data):
        origin = {
            "_blank": blank(data),
            "_types": types_of(keywords["data"].schema, outcome.facts["kept"]),
        }
    lines = outcome.file("reports")
    if output is None or lines or outcome.facts["rows"] == 0:
        return Reports(lines, **origin)
    stored = ReportsInFile(output, **origin)
    return (
        Reports(stored.lines, **origin) if os.path.getsize(output) < _LARGE_FILE_BYTES else stored
    )


def tally(
    reports: ReportsLike,
    plan: Stored,
    *,
    skip_invalid: bool = False,
    output: Path | None = None,
    force: bool = False,
    threads: int | None = None,
) -> Document:
    """Counts reports, and adds up tallies.

    Args:
        reports: `Reports`, a report as a dict, a tally, a file, a folder, or a list of these.
        plan: The plan that they answer, or its file.
        skip_invalid: Skip malformed reports with a warning, instead of failing.
        output: Also write the tally to this file.
        force: Replace an existing file.
        threads: All cores by default.
    """
    outcome = run("tally", locals() | {"reports": _sources(_parts(reports))})
    counted = json.loads(outcome.file("tally"))
    return Document(counted, f"A tally of {outcome.facts['rows']:,} reports.")


def estimate(tally: Stored, by: Columns) -> Document:
    """The shares of one column or a pair, with 95% intervals.

    Returns:
        `{"cells": [{"values": ["Female"], "share": 0.33, "low": 0.32, "high": 0.34}, ...]}`
    """
    outcome = run("estimate", locals())
    return Document(outcome.figures, outcome.text)


def fit(
    reports: ReportsLike,
    plan: Stored,
    *,
    tally: Stored | None = None,
    skip_invalid: bool = False,
    output: Path | None = None,
    force: bool = False,
    threads: int | None = None,
) -> Document:
    """Fits the model that `restore` needs.

    Given the `tally` of all reports, `reports` need only be a random sample of them. The other
    arguments are those of the function `tally`.
    """
    outcome = run("fit", locals() | {"reports": _sources(_parts(reports))})
    model = json.loads(outcome.file("model"))
    return Document(model, f"A model for plan {model['plan']['id']}.")


def restore(
    reports: ReportsLike,
    model: Stored,
    *,
    shuffle: bool = True,
    key: Path | None = None,
    skip_invalid: bool = False,
    output: Path | None = None,
    receipt: Path | None = None,
    html: Path | None = None,
    sentences: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    **options: Unpack[Writing],
) -> Result:
    """Draws one released row for each report. It spends no budget.

    The table is the kind of frame that `randomize` was given; for other reports it is a pyarrow
    table, whose kept columns are text. With a `key`, the same rows are drawn again. The other
    arguments are those of `tally` and `release`.
    """
    keywords = keywords_of("restore", locals(), Writing)
    parts = _parts(reports)
    keywords["reports"] = _sources(parts)
    origins = [part if isinstance(part, Reports) else Reports(b"") for part in parts]
    types = origins[0]._types
    if types and all(origin._types == types for origin in origins):
        keywords["types"] = types.empty_table()
    return release_with("restore", keywords, origins[0]._blank)


def _parts(reports: Any) -> list[Any]:
    single = is_path(reports) or isinstance(reports, Reports | Mapping)
    parts = [reports] if single else list(reports)
    if not parts:
        raise UsageError("`reports` is empty.")
    return parts


def _sources(parts: list[Any]) -> list[Any]:
    """Paths, and the bytes of tallies and of report lines."""
    sources: list[Any] = []
    lines = []
    seen = set()
    for part in parts:
        if is_path(part):
            sources.append(part)
            continue
        if not isinstance(part, Reports | Mapping):
            raise WrongType(f"expected reports, a tally or a path, not {type(part).__name__}")
        if id(part) in seen:
            raise UsageError("`reports` holds one object twice, whose people would count twice.")
        seen.add(id(part))
        if isinstance(part, Reports):
            sources.append(part.lines)
        elif "kind" in part:
            sources.append(to_json(part, "reports").encode())
        else:
            lines.append(to_json(part, "reports") + "\n")
    return [*sources, "".join(lines).encode()] if lines else sources
