"""Releasing a table, comparing a release with its original, and drafting a schema."""

from collections.abc import Hashable, Mapping
from typing import Any, Unpack

from twofold._call import (
    Columns,
    Method,
    Path,
    QuestionColumns,
    Reading,
    ReadingAndWriting,
    Rest,
    SchemaLike,
    Stored,
    Trust,
    call,
    keywords_of,
    run,
)
from twofold._frames import like
from twofold._messages import Listener
from twofold._results import Document, Result, Schema


def release(
    data: Any,
    *,
    epsilon: float | None = None,
    column_epsilon: float | None = None,
    trust: Trust = "nobody",
    delta: float | None = None,
    method: Method = "joint",
    split: float | None = None,
    question_columns: QuestionColumns = None,
    schema: SchemaLike | None = None,
    keep: Columns = None,
    drop: Columns = None,
    protect: Columns = None,
    rest: Rest | None = None,
    unit: Hashable = None,
    person: Columns = None,
    max_rows: int | None = None,
    per_person: Columns = None,
    shuffle: bool = True,
    rows_are_people: bool = False,
    key: Path | None = None,
    id: Hashable = None,
    output: Path | None = None,
    receipt: Path | None = None,
    schema_out: Path | None = None,
    tally: Path | None = None,
    html: Path | None = None,
    sentences: Path | None = None,
    ledger: Path | None = None,
    cap: float | None = None,
    force: bool = False,
    threads: int | None = None,
    **options: Unpack[ReadingAndWriting],
) -> Result:
    """Publishes a table under differential privacy. Each call spends the budget again.

    Args:
        data: A pandas, polars or pyarrow table, any object with an Arrow stream, or a path.
            Linked tables are a dict of frames by name. The input is never changed.
        epsilon: The budget of a whole person, from 0.01 to 1000.
        column_epsilon: Instead of `epsilon`, the budget of each protected column.
        trust: With "nobody" each person is randomized alone, which is local privacy. A "curator"
            adds noise to counts instead, which is central privacy and far more accurate.
        delta: The δ that goes with a curator; 1e-9 by default.
        method: How values are perturbed. Only "joint" keeps the relations between columns.
        split: The share of the budget that gives the model; the rest buys each row's report. It
            is 0.4 by default in "secondary", and 1 in a curator's "joint".
        question_columns: The most columns in one question. It is "auto" by default.
        schema: A TOML file, a `Schema`, or a dict with the same keys. It must be declared: value
            lists that were read from the data are refused. A curator needs none, and finds
            privately what a schema leaves open.
        keep: Columns to publish as they are. All others are protected by default.
        drop: Columns to leave out.
        protect: Columns to protect. It needs `rest`.
        rest: What to do with the columns that `protect` does not name.
        unit: For linked tables, the one that holds the people.
        person: For one table with several rows for a person, the columns that identify people.
        max_rows: With `person`, the most rows that a person has in the release.
        per_person: With `person`, the columns that are the same in all of a person's rows.
        shuffle: Put the rows in random order. Without this, their order is published.
        rows_are_people: No person has two rows, although an id repeats.
        key: A file from `keygen`, which makes the run repeatable. It is as secret as the data.
        id: With `key`, the column that identifies people across waves.
        output: Write the table to this file instead of returning it, with its receipt beside it.
        receipt: Write the receipt to this file.
        schema_out: Write the schema that a curator found to this file. It is public.
        tally: Write the noisy counts to this file, for `estimate`.
        html: Write a page to publish with the table to this file.
        sentences: A file with your own wording or translation of that page.
        ledger: Add what this spends to the account in this file.
        cap: Refuse to take the ledger past this ε. The ledger remembers it.
        force: Replace existing files.
        threads: All cores by default.
        **options: The program's reading and writing flags, for files. A frame takes `header=True`,
            which says that its names are no person's cells.

    Raises:
        UsageError: The options are wrong.
        InputError: The table or the schema is wrong.
        SystemFailure: A file could not be written.

    Warns:
        PrivacyWarning: Something weakens the release or its guarantee.
    """
    return release_with("release", keywords_of("release", locals(), ReadingAndWriting), data)


def release_with(verb: str, keywords: dict[str, Any], original: Any) -> Result:
    """Runs a verb that releases rows, and returns them as the kind of frame of `original`."""
    listener = Listener()
    outcome = call(verb, keywords, listener)
    receipt = outcome.receipt
    same_rows = "data" in keywords and not receipt["shuffled"]
    table = frames_like(original, outcome.table, same_rows=same_rows)
    return Result(table, receipt, outcome.summary, tuple(listener.notes))


def frames_like(original: Any, table: Any, *, same_rows: bool) -> Any:
    """The table or tables of an outcome, as the kind of frame of `original`."""
    if not isinstance(table, dict):
        return None if table is None else like(original, *table, same_rows=same_rows)
    frames = {str(n): f for n, f in original.items()} if isinstance(original, Mapping) else {}
    # A schema may spell a table's name in another letter case.
    first = next(iter(frames.values()), None)
    return {name: like(frames.get(name, first), *made) for name, made in table.items()}


def ledger(ledger: Path) -> Document:
    """The releases in a ledger, with their "epsilon_total" and "delta_total"."""
    outcome = run("ledger", locals())
    return Document(outcome.figures, outcome.text)


def evaluate(
    original: Any,
    released: Any,
    *,
    schema: SchemaLike | None = None,
    keep: Columns = None,
    drop: Columns = None,
    protect: Columns = None,
    rest: Rest | None = None,
    unit: Hashable = None,
    person: Columns = None,
    max_rows: int | None = None,
    per_person: Columns = None,
    quasi: Columns = None,
    sensitive: Hashable = None,
    receipt: Stored | None = None,
    html: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    **options: Unpack[Reading],
) -> Document:
    """Compares a release with its original. The result is computed from raw data, so it is private.

    Args:
        original: A frame or a path.
        released: Its release, as any kind of frame or a path.
        schema: As given to `release`; so are the arguments from `keep` to `per_person`.
        quasi: The columns that an attacker may know. With them, disclosure risk is measured.
        sensitive: The column that the attacker wants to learn.
        receipt: The release's receipt, from which the report names the budget.
        html: Also write a report to this file.
        force: Replace an existing report.
        threads: All cores by default.
        **options: The program's reading flags, for the original's file.

    Returns:
        The figures of `twofold evaluate --json`, such as "kl", "tvd1", "tvd2" and "tvd3".
    """
    outcome = run("evaluate", locals(), Reading)
    return Document(outcome.figures, outcome.text)


def schema(
    data: Any,
    *,
    keep: Columns = None,
    drop: Columns = None,
    protect: Columns = None,
    rest: Rest | None = None,
    unit: Hashable = None,
    missing: Columns = None,
    min_count: int | None = None,
    person: Columns = None,
    max_rows: int | None = None,
    output: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    **options: Unpack[Reading],
) -> Schema:
    """Drafts a schema from a frame or a file. It shows which values exist: review it before use.

    `missing` gives the cells that mean missing, such as "N" or [-9, -8]. The draft lists nothing
    that fewer than `min_count` people have, which is 10 by default. `output` also writes the
    draft to a file. The other arguments are those of `release`.
    """
    return Schema(run("schema", locals(), Reading).file("schema").decode())
