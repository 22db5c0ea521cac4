"""Releases on Apache Spark. The package must be installed on the driver and on every worker."""

import inspect
import json
import os
import re
import secrets
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.accumulators import AccumulatorParam
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from twofold import _messages, _workers
from twofold._call import Columns, Method, Path, QuestionColumns, Rest, SchemaLike, Trust, call, run
from twofold._frames import types_of
from twofold._messages import InputError, SystemFailure, UsageError, WrongType
from twofold._report_folder import Contents, ReportFolder
from twofold._results import Result

__all__ = ["release"]

# Small enough for an executor with the default 1 GB of memory.
_BATCHES_IN_A_FILE = 4
_ROWS_IN_A_PARTITION = 500_000
# Small enough for the driver.
_IDS_LOOKED_AT = 1 << 18
_ROWS_OF_AN_ID = 50


def release(
    frame: DataFrame,
    *,
    schema: SchemaLike | None = None,
    reports_path: Path,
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
    shuffle: bool = True,
    rows_are_people: bool = False,
    reuse_reports: bool = False,
) -> Result:
    """Publishes a Spark frame under differential privacy.

    The frame is read during this call: once whole, and before that any column that is named like
    an id. The result's `table` is a lazy frame over the reports, and gives the same rows on every
    action for as long as they stay in `reports_path`.

    Args:
        frame: The people, one in each row.
        schema: A declared schema. Value lists are never read from the data here.
        reports_path: A new folder for the reports, which the driver and every worker can reach.
            Its files follow the frame's partitions and order, so keep it private.
        shuffle: Put the table's rows in random order. Turn it off only if neither the order nor
            the partitions of `frame` depend on a protected column.
        reuse_reports: If `reports_path` holds this plan's finished reports, restore those, which
            reads no row of `frame` and spends nothing. Without this they are an error.

    The other arguments, the exceptions and the warnings are those of `twofold.release`.
    """
    arguments = dict(locals())
    if arguments["reports_path"] is None:
        raise UsageError("`reports_path` is required.")
    if not isinstance(frame, DataFrame):
        raise WrongType(f"expected a Spark frame, not {type(frame).__name__}")
    if not hasattr(frame, "_jdf"):
        raise UsageError("Spark Connect is not supported.\nSubmit the job with spark-submit.")
    for name in ("shuffle", "rows_are_people", "reuse_reports"):
        if not isinstance(arguments.pop(name), bool):
            raise UsageError(f"`{name}` takes True or False.")
    del arguments["frame"], arguments["reports_path"]
    path = os.fspath(reports_path)
    folder = ReportFolder(frame.sparkSession, path)
    plan = run("plan", arguments).file("plan")
    # Columns that do not fit the schema are refused here, before any job starts.
    no_rows = _arrow_schema(frame).empty_table()
    step = {"plan": plan, "curated": True}
    trial = call("randomize", step | {"data": no_rows})

    reused = folder.is_finished(plan)
    if reused and not reuse_reports:
        raise UsageError(
            f"{path} already holds this plan's reports.\nPass `reuse_reports=True` to restore "
            "them at no cost. Another `reports_path` draws new reports, and spends ε again."
        )
    recorded = folder.recall() if reused else None
    zone = recorded.time_zone if recorded else "UTC" if reused else _session_zone(frame)
    try:
        if reused:
            tally = folder.read("_tally.json") if trust == "curator" else _tally(folder, plan)
            if recorded:
                _require_everybody(recorded.people, json.loads(tally)["rows"], "counted", path)
            else:
                _messages.warn(
                    f"{path} has no list of its parts, as before version 2.0, so one that is "
                    "missing cannot be noticed.\nCompare the receipt's `rows` with the frame's."
                )
        else:
            if not rows_are_people:
                _refuse_repeated_ids(frame, plan, no_rows)
            file_rows = _BATCHES_IN_A_FILE * trial.facts["batch_rows"]
            counts = _randomize(frame, plan, folder, zone, file_rows, shuffle, rows_are_people)
            people = sum(counts.people.values())
            tally = _tally(folder, plan)
            _require_everybody(people, json.loads(tally)["rows"], "counted", path)
            if trust == "curator":
                tally = _with_noisy_tables(plan, tally, counts)
                folder.save("_tally.json", tally)
            folder.record(Contents(people, zone))
            folder.save("_plan.json", plan)
    except Exception as failure:
        raise _translated(failure) from None
    counted = call("tally", step | {"reports": [tally], "disjoint": True})
    rows, sample_rows = counted.facts["rows"], counted.facts["sample_rows"]
    if rows == 0:
        raise InputError(f"the frame has no rows.\nDelete {path} before you use it again.")

    sample = folder.lines().sample(min(1.0, sample_rows / rows)).toArrow()["value"].to_pylist()
    # A balanced draw needs its people in random order.
    secrets.SystemRandom().shuffle(sample)
    sampled = {"tally": tally, "reports": ["\n".join(sample).encode()]}
    model = call("fit", step | sampled).file("model")
    whole = call("receipt", sampled | {"model": model, "shuffle": shuffle})

    order = {name: place for place, name in enumerate(frame.columns)}
    types = types_of(_workers.in_zone(no_rows, zone).schema, trial.facts["kept"])
    restorer = _workers.Restorer(model, types, order, secrets.token_hex(), shuffle)
    partitions = max(
        frame.sparkSession.sparkContext.defaultParallelism, rows // _ROWS_IN_A_PARTITION
    )
    table = _restore(folder, restorer, partitions if shuffle else None)
    note = f"{'reused the' if reused else 'wrote new'} reports in {path}."
    restored, cells_hash = _rows_and_hash(folder, restorer)
    _require_everybody(rows, restored, "restored", path)
    receipt = whole.receipt | {"cells_hash": cells_hash}
    return Result(table, receipt, whole.summary, (note,))


class _Union(AccumulatorParam[set[str]]):
    def zero(self, value: set[str]) -> set[str]:
        return set()

    def addInPlace(self, value1: set[str], value2: set[str]) -> set[str]:
        return value1 | value2


class _Sum(AccumulatorParam[_workers.Counts]):
    def zero(self, value: _workers.Counts) -> _workers.Counts:
        return _workers.Counts()

    def addInPlace(self, value1: _workers.Counts, value2: _workers.Counts) -> _workers.Counts:
        value1 += value2
        return value1


def _arrow_schema(frame: DataFrame) -> pa.Schema:
    # Spark 4.2 must be told the zone of timestamps, and earlier versions cannot be.
    takes_zone = "timezone" in inspect.signature(to_arrow_schema).parameters
    options: dict[str, Any] = {"timezone": "UTC"} if takes_zone else {}
    return to_arrow_schema(frame.schema, **options)


def _session_zone(frame: DataFrame) -> str:
    """A name or an offset, also where the session has a Java form such as "PST" or "GMT+8"."""
    session: Any = frame.sparkSession
    utilities = session._jvm.org.apache.spark.sql.catalyst.util.DateTimeUtils
    zone = utilities.getZoneId(session.conf.get("spark.sql.session.timeZone"))
    name: str = zone.normalized().getId()
    return "UTC" if name == "Z" else name


def _numbered(count: int) -> list[str]:
    """Names for columns in transit, since Spark reads a dot in a name as a path."""
    return [f"c{place}" for place in range(count)]


def _refuse_repeated_ids(frame: DataFrame, plan: bytes, no_rows: pa.Table) -> None:
    """A worker sees its own partition only, and a person's rows may lie in several."""
    numbered = frame.toDF(*_numbered(len(frame.columns)))
    for name in call("ids", {"plan": plan, "data": no_rows}).figures:
        column = numbered.columns[frame.columns.index(name)]
        counted = numbered.groupBy(column).count()
        some = counted.orderBy(sql.xxhash64(column)).limit(_IDS_LOOKED_AT).toArrow()
        rows = np.minimum(some["count"].to_numpy(), _ROWS_OF_AN_ID)
        ids = some[column].take(np.repeat(np.arange(len(rows)), rows))
        call("ids", {"plan": plan, "data": pa.table({name: ids})})


def _randomize(
    frame: DataFrame,
    plan: bytes,
    folder: ReportFolder,
    zone: str,
    file_rows: int,
    shuffle: bool,
    rows_are_people: bool,
) -> _workers.Counts:
    context = frame.sparkSession.sparkContext
    warnings = context.accumulator(set[str](), _Union())
    # Spark adds the counts of the one attempt that succeeded, and that attempt's files are kept.
    counts = context.accumulator(_workers.Counts(), _Sum())
    randomizer = _workers.Randomizer(
        plan, frame.columns, zone, file_rows, shuffle, rows_are_people, warnings, counts
    )
    numbered = frame.toDF(*_numbered(len(frame.columns)))
    # No shuffle may come between these two: Spark would rerun some tasks and mix their draws.
    folder.write(numbered.mapInArrow(randomizer, "lines string"))
    for text in sorted(warnings.value):
        _messages.warn(text)
    # Spark holds an accumulator for as long as the session lasts.
    total, counts.value = counts.value, _workers.Counts()
    return total


def _with_noisy_tables(plan: bytes, tally: bytes, counts: _workers.Counts) -> bytes:
    """Adds a curator's noise, once, on the driver."""
    if len(set(counts.partitions)) < len(counts.partitions):
        raise SystemFailure("Spark counted a partition twice, so nothing was released.")
    if json.loads(tally)["rows"] == 0:
        return tally
    step = {"plan": plan, "curated": True, "reports": [tally], "disjoint": True}
    return call("tally", step | {"counts": counts.pack()}).file("tally")


def _tally(folder: ReportFolder, plan: bytes) -> bytes:
    tallies = folder.files().mapInArrow(partial(_workers.count, plan), "tally binary")
    merge = partial(_workers.merge, plan)
    return tallies.rdd.map(lambda row: bytes(row.tally)).treeAggregate(merge(), merge, merge)


def _rows_and_hash(folder: ReportFolder, restorer: _workers.Restorer) -> tuple[int, str]:
    """The table's rows, and the receipt's hash of it. Each is the sum of those of its parts."""
    parts = folder.files().mapInArrow(restorer.hashes, "rows long, hash string").collect()
    cells_hash = sum(int(part.hash, 16) for part in parts) % 2**64
    return sum(part.rows for part in parts), f"{cells_hash:016x}"


def _require_everybody(people: int, found: int, step: str, path: str) -> None:
    """Spark reports no error if a worker writes to a folder that only it can see."""
    if found != people:
        raise SystemFailure(
            f"{people:,} people were randomized, but {found:,} were {step} from {path}, so nothing "
            "was released.\nGive a `reports_path` that the driver and every worker share, and that "
            "nothing else writes to. Delete the reports on each machine without publishing any."
        )


def _restore(
    folder: ReportFolder, restorer: _workers.Restorer, partitions: int | None
) -> DataFrame:
    """The lazy table, shuffled into `partitions` if that is given."""
    described = restorer.table("", b"").schema
    names = _numbered(len(described))
    fields = [field.with_name(name) for field, name in zip(described, names, strict=True)]
    types: Any = from_arrow_schema(pa.schema(fields), prefer_timestamp_ntz=True)
    table = folder.files().mapInArrow(restorer, types)
    if partitions is None:
        table = table.drop(names[-1])
    else:
        table = table.repartition(partitions, names[-1]).sortWithinPartitions(names[-1])
        # The optimizer removes a sort that a later step seems not to need. It cannot see past this.
        table = table.mapInArrow(_workers.without_places, types[:-1])
    return table.toDF(*described.names[:-1])


def _translated(failure: Exception) -> Exception:
    """The twofold error that a worker raised, which reaches the driver as text, or `failure`."""
    kinds = "InputError|UsageError|SystemFailure"
    found = re.search(rf"twofold\.({kinds}): (.+(?:\n\S.*)*)", str(failure))
    if found is None:
        return failure
    text, _, details = found[2].partition(f"\n{_workers.DETAILS}")
    error: _messages.Error = getattr(_messages, found[1])(text)
    if details:
        place, options = json.loads(details.splitlines()[0])
        error.place, error.options = place, tuple(options)
    return error
