"""A curator on Spark, with two executors that are processes of their own."""

import json
import os
import sys
from pathlib import Path
from unittest.mock import ANY

import pyspark
import pytest
from pyspark.sql import SparkSession

import twofold
import twofold.spark

SCHEMA = {
    "columns": [
        {"name": "third", "role": "keep", "values": ["0", "1", "2"]},
        {"name": "half", "values": ["low", "high"]},
    ]
}
ROWS = 6000


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    # The workers of a local cluster keep their files in Spark's home, so it gets one of its own.
    (folder / "home").mkdir()
    for part in Path(pyspark.__file__).parent.iterdir():
        (folder / "home" / part.name).symlink_to(part)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_HOME": str(folder / "home"),
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
        }.items():
            patch.setenv(name, value)
        patch.chdir(folder)
        # The Java process of an earlier session would have another environment.
        patch.setattr(pyspark.SparkContext, "_gateway", None)
        patch.setattr(pyspark.SparkContext, "_jvm", None)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.executorEnv.PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        }
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config(map=settings)
            .getOrCreate()
        )
        yield session
        session.stop()


def test_workers_count_and_the_noise_is_added_once(spark, tmp_path):
    def fail_once(batches):
        from pyspark import TaskContext

        yield from batches
        if (TaskContext.get().partitionId(), TaskContext.get().attemptNumber()) == (1, 0):
            raise RuntimeError("the first attempt fails after its last row")

    people = spark.range(ROWS, numPartitions=4).selectExpr(
        "string(id % 3) AS third", "if(id % 3 = 0, 'low', 'high') AS half"
    )
    flaky = people.mapInArrow(fail_once, people.schema)
    options = {"trust": "curator", "schema": SCHEMA, "reports_path": tmp_path / "exact"}
    with pytest.warns(twofold.PrivacyWarning, match="third"):
        result = twofold.spark.release(flaky, epsilon=1000, **options)
    tracker = spark.sparkContext.statusTracker()
    stages = [s for job in tracker.getJobIdsForGroup() for s in tracker.getJobInfo(job).stageIds]
    assert sum(tracker.getStageInfo(stage).numFailedTasks for stage in stages) == 1
    # At this budget a cell has noise with a chance below 1e-7.
    tables = json.loads((tmp_path / "exact/_tally.json").read_text())["noisy_tables"]
    assert sorted(tables, key=len)[0] == [2000, 4000]
    # The pair is centred: six times each count, less the means of its row and its column.
    assert sorted(tables, key=len)[1:] == [[8000, -8000, -4000, 4000, -4000, 4000]]
    assert (result.receipt["trust"], result.receipt["rows"]) == ("curator", ROWS)
    rows = result.table.toArrow().to_pylist()
    assert sum((row["third"] == "0") == (row["half"] == "low") for row in rows) > 0.98 * ROWS

    options |= {"epsilon": 0.1, "reports_path": tmp_path / "noisy"}
    with pytest.warns(twofold.PrivacyWarning, match="third"):
        first = twofold.spark.release(people, **options)
    noisy = json.loads((tmp_path / "noisy/_tally.json").read_text())["noisy_tables"]
    assert noisy != tables
    again = twofold.spark.release(flaky, reuse_reports=True, **options)
    # The grades are of the released rows, which are drawn anew from the same noisy tables.
    assert json.loads((tmp_path / "noisy/_tally.json").read_text())["noisy_tables"] == noisy
    assert again.receipt | {"cells_hash": ANY, "pairs": ANY, "columns": ANY} == first.receipt
    for part in (tmp_path / "noisy").glob("part-*"):
        assert all(json.loads(line)["answers"] == [] for line in part.read_text().splitlines())


@pytest.mark.parametrize("trust", ["nobody", "curator"])
def test_a_folder_that_the_workers_do_not_share_releases_nothing(spark, trust):
    people = spark.range(ROWS, numPartitions=2).selectExpr("string(id % 3) third", "'low' half")
    # Each process has a working folder of its own, as each machine has a disk.
    options = {"schema": SCHEMA, "reports_path": f"file:///proc/self/cwd/{trust}", "trust": trust}
    with pytest.raises(twofold.SystemFailure, match="6,000 people were randomized, but 0 were"):
        twofold.spark.release(people, epsilon=1, **options)
    with pytest.raises(twofold.UsageError, match="no finished reports"):
        twofold.spark.release(people, epsilon=1, reuse_reports=True, **options)
