"""twofold.spark on two local cores."""

import datetime
import decimal
import json
import statistics
import sys
from unittest import mock

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

import twofold
import twofold.spark

NUMBERED = {
    "columns": [{"name": "id", "role": "keep"}, {"name": "half", "values": ["low", "high"]}]
}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.chdir(tmp_path_factory.mktemp("spark"))
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
        }
        # Two cores, and two attempts at each task.
        session = SparkSession.builder.master("local[2,2]").config(map=settings).getOrCreate()
        yield session
        session.stop()


def numbered(spark, rows):
    """People in two partitions, each of which holds one value of the protected column."""
    half = f"if(id < {rows // 2}, 'low', 'high') AS half"
    return spark.range(rows, numPartitions=2).selectExpr("id", half)


def rows_of(frame):
    return frame.toArrow().to_pylist()


def test_a_retried_task_and_a_second_action_publish_no_second_draw(spark, tmp_path, monkeypatch):
    def fail_once(batches):
        from pyspark import TaskContext

        yield from batches
        if (TaskContext.get().partitionId(), TaskContext.get().attemptNumber()) == (1, 0):
            raise RuntimeError("the first attempt fails after its last row")

    monkeypatch.setattr(twofold.spark, "_BATCHES_IN_A_FILE", 1)
    rows, folder = 80_000, tmp_path / "reports"
    people = numbered(spark, rows)
    result = twofold.spark.release(
        people.mapInArrow(fail_once, people.schema),
        epsilon=1,
        schema=NUMBERED,
        reports_path=folder,
        rows_are_people=True,
    )
    tracker = spark.sparkContext.statusTracker()
    stages = [s for job in tracker.getJobIdsForGroup() for s in tracker.getJobInfo(job).stageIds]
    assert sum(tracker.getStageInfo(stage).numFailedTasks for stage in stages) == 1

    plan = folder / "_plan.json"
    model = twofold.fit(folder, plan)
    again = twofold.restore(folder, model, shuffle=True)
    assert sorted(again.table["id"].cast(pa.int64()).to_pylist()) == list(range(rows))
    assert again.receipt | {"cells_hash": mock.ANY} == result.receipt
    assert len(list(folder.glob("part-00001-*"))) > 1
    assert not (folder / "_temporary").exists()

    first = result.table.toArrow()
    assert sorted(first["id"].to_pylist()) == list(range(rows))
    spark.conf.set("spark.sql.files.maxPartitionBytes", "1m")
    assert result.table.select("*").toArrow().equals(first)
    spark.conf.unset("spark.sql.files.maxPartitionBytes")
    assert len(twofold.replicate(first, result.receipt, count=1)) == 1
    with pytest.raises(twofold.InputError, match="its cells differ"):
        twofold.replicate(people.toArrow(), result.receipt)

    # The optimizer would drop a plain sort here, and the rows would be in the input's order again.
    # In a random order the share of rises has a standard deviation of 1 / sqrt(12 · rows) = 0.001.
    ids = result.table.repartition(1).toArrow()["id"].to_numpy()
    assert abs((ids[1:] > ids[:-1]).mean() - 0.5) < 0.01


@pytest.mark.filterwarnings("error::twofold.PrivacyWarning")
def test_finished_reports_are_reused_only_when_asked(spark, tmp_path):
    folder = tmp_path / "re[p]orts"
    options = {"epsilon": 2, "schema": NUMBERED, "reports_path": folder, "shuffle": False}
    first = twofold.spark.release(numbered(spark, 1000), **options)
    files = {path: path.read_bytes() for path in folder.iterdir()}
    unreadable = numbered(spark, 1000).selectExpr("id", "string(raise_error('read')) AS half")
    with pytest.raises(twofold.UsageError, match="`reuse_reports=True`"):
        twofold.spark.release(unreadable, **options)
    with pytest.raises(twofold.UsageError, match="another plan"):
        twofold.spark.release(unreadable, reuse_reports=True, **options | {"epsilon": 3})
    second = twofold.spark.release(unreadable, reuse_reports=True, **options)
    assert second.receipt | {"cells_hash": mock.ANY} == first.receipt
    assert second.table.count() == 1000
    assert files == {path: path.read_bytes() for path in folder.iterdir()}
    (folder / "_plan.json").unlink()
    with pytest.raises(twofold.UsageError, match="no finished reports"):
        twofold.spark.release(unreadable, reuse_reports=True, **options)


def test_errors_and_warnings_reach_the_driver(spark, tmp_path):
    options = {"epsilon": 4, "schema": NUMBERED, "reports_path": tmp_path / "reports"}
    people = numbered(spark, 1000)
    with pytest.raises(twofold.UsageError, match="there is no schema"):
        twofold.spark.release(people, **options | {"schema": None})
    with pytest.raises(twofold.UsageError, match="not declared"):
        twofold.spark.release(
            people, **options | {"schema": NUMBERED | {"domains": "read-from-data"}}
        )
    with pytest.raises(twofold.InputError, match='"extra"'):
        twofold.spark.release(people.selectExpr("*", "1 AS extra"), **options)
    with pytest.raises(TypeError, match=r"twofold\.spark"):
        twofold.release(people, epsilon=4)
    bad = people.selectExpr("id", "if(id = 700, 'SECRET', half) AS half")
    with pytest.raises(twofold.InputError, match='partition 1, row 201, column "half"') as caught:
        twofold.spark.release(bad, **options)
    assert "SECRET" not in str(caught.value)
    assert len(str(caught.value).splitlines()) == 2
    assert caught.value.place == {"file": "partition 1", "row": 201, "column": "half"}
    # The failure left nothing behind, so the same folder serves.
    with pytest.warns(twofold.PrivacyWarning, match="the frame is sorted.*\n.*`reports_path`"):
        twofold.spark.release(people.coalesce(1), drop="id", **options)


def test_an_id_that_repeats_across_partitions_is_refused(spark, tmp_path):
    options = {"epsilon": 4, "schema": NUMBERED, "reports_path": tmp_path / "reports"}
    waves = numbered(spark, 1000).selectExpr("id % 500 AS id", "half")
    with pytest.raises(twofold.InputError, match=r'"id".*\n.*`rows_are_people=True`'):
        twofold.spark.release(waves, **options)
    assert not (tmp_path / "reports").exists()
    assert twofold.spark.release(waves, rows_are_people=True, **options).receipt["rows"] == 1000


def test_types_come_from_the_schema_and_kept_columns_keep_theirs(spark, tmp_path):
    day, moment = datetime.date(2020, 1, 1), datetime.datetime(2020, 1, 1, 12, 30)
    rows = [("a", 7, day, 1, decimal.Decimal("1.50"), moment, moment), (*[None] * 7,)]
    types = "`a.b` string, n tinyint, day date, i int, d decimal(5,2), t timestamp, z timestamp_ntz"
    columns = [
        *({"name": name, "role": "keep"} for name in "idtz"),
        {"name": "a.b", "values": ["a", "b"], "nullable": True},
        {"name": "n", "type": "integer", "bins": [7, 8], "nullable": True},
        {"name": "day", "type": "date", "bins": [day, "2020-01-02"], "nullable": True},
    ]
    frame = spark.createDataFrame(rows * 9, types)
    table = twofold.spark.release(
        frame, column_epsilon=40, schema={"columns": columns}, reports_path=tmp_path / "reports"
    ).table
    assert table.dtypes == [(n, "bigint" if n == "n" else kind) for n, kind in frame.dtypes]
    assert sorted(table.collect(), key=str) == sorted(frame.collect(), key=str)


@pytest.mark.filterwarnings("ignore:this release is mostly noise")
@pytest.mark.parametrize(("shuffle", "balanced"), [(True, False), (False, True)])
def test_rows_are_balanced_only_where_their_order_is_public(
    spark, tmp_path, monkeypatch, shuffle, balanced
):
    restorers = []
    monkeypatch.setattr(twofold.spark, "_restore", lambda _, made, __: restorers.append(made))
    rows, folder = 2000, tmp_path / "reports"
    people = spark.range(rows, numPartitions=1).selectExpr("if(id % 2 = 0, 'low', 'high') AS half")
    schema = {"columns": NUMBERED["columns"][1:]}
    twofold.spark.release(people, epsilon=0.1, schema=schema, reports_path=folder, shuffle=shuffle)
    lines = next(folder.glob("part-*")).read_bytes()
    tables = [restorers[0].table(str(name), lines) for name in range(400)]
    counts = [table["half"].to_pylist().count("low") for table in tables]
    # The reports say next to nothing, so independent draws are binomial. Balancing leaves far less
    # than half of that variance, and an estimate from 400 counts strays by 7%.
    share = statistics.mean(counts) / rows
    assert (statistics.variance(counts) < 0.5 * rows * share * (1 - share)) == balanced


def test_files_of_reports_do_not_show_the_lengths_of_protected_cells(monkeypatch):
    workers = twofold.spark._workers
    monkeypatch.setattr(workers, "_CHUNK_BYTES", 20_000)
    monkeypatch.setattr(workers.TaskContext, "get", lambda: mock.Mock())
    schema = {"columns": [{"name": "job", "values": ["a", "b"], "other": "b"}]}
    plan = json.dumps(twofold.plan(schema, epsilon=1)).encode()
    for first in ("a", "b" * 30_000):
        batches = [pa.record_batch({"job": [job] * 10}) for job in (first, "a", "a")]
        accumulators = mock.Mock(), mock.Mock()
        files = workers.Randomizer(plan, ["job"], "UTC", 25, True, False, *accumulators)(batches)
        assert [len(file["lines"][0].as_py().splitlines()) for file in files] == [25, 5]


def test_adult_meets_its_target(spark, data, tmp_path):
    original = data / "adult/adult9.csv"
    frame = spark.read.csv(str(original), header=True)
    errors = []
    for run in range(2):
        result = twofold.spark.release(
            frame, epsilon=4, schema=data / "adult/adult9.toml", reports_path=tmp_path / str(run)
        )
        errors.append(twofold.evaluate(original, result.table.toArrow())["tvd2"])
    # Spark takes no key. The mean of two runs is about 0.060, with a deviation of 0.002.
    assert sum(errors) / 2 <= 0.072


@pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")
def test_reports_with_a_part_missing_are_refused(spark, tmp_path):
    folder, people = tmp_path / "reports", numbered(spark, 2000)
    options = {"epsilon": 1, "schema": NUMBERED, "reports_path": folder, "reuse_reports": True}
    twofold.spark.release(people, **options)
    assert json.loads((folder / "_parts.json").read_text())["people"] == 2000
    part = max(folder.glob("part-*"))
    part.rename(tmp_path / "aside")
    with pytest.raises(twofold.InputError, match=part.name):
        twofold.spark.release(people, **options)
    with pytest.raises(twofold.InputError, match=part.name):
        twofold.tally(folder, folder / "_plan.json")

    # A folder from before version 2.0 has no list, and still opens.
    (tmp_path / "aside").rename(part)
    (folder / "_parts.json").unlink()
    with pytest.warns(twofold.PrivacyWarning, match="no list of its parts"):
        assert twofold.spark.release(people, **options).receipt["rows"] == 2000


@pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")
@pytest.mark.parametrize("zone", ["Europe/Berlin", "GMT+8"])
def test_a_timestamp_has_the_day_of_the_sessions_zone(spark, tmp_path, zone):
    day = {"name": "day", "type": "date", "bins": ["2024-02-29", "2024-03-01", "2024-03-02"]}
    schema = {"columns": [day, {"name": "kept", "role": "keep"}, {"name": "all", "role": "drop"}]}
    options = {"column_epsilon": 40, "schema": schema, "reports_path": tmp_path / "reports"}
    before = spark.conf.get("spark.sql.session.timeZone")
    try:
        spark.conf.set("spark.sql.session.timeZone", zone)
        people = spark.range(20).selectExpr("timestamp '2024-03-01 00:00:00' AS day")
        people = people.selectExpr("day", "day AS kept", "array(day) AS all")
        expected = rows_of(people.selectExpr("date '2024-03-01' AS day", "kept"))
        assert rows_of(twofold.spark.release(people, **options).table) == expected
    finally:
        spark.conf.set("spark.sql.session.timeZone", before)
    assert rows_of(twofold.spark.release(people, reuse_reports=True, **options).table) == expected
