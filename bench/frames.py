"""Measures a release from pandas, polars, pyarrow and Spark.

Usage: ./dev run python bench/frames.py [ROWS]

The rows are drawn from examples/people.csv. Times are CPU seconds of this process and all its
descendants, so they include Spark's JVM and its Python workers.
"""

import os
import random
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

import twofold
import twofold.spark

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
OPTIONS: dict[str, Any] = {"epsilon": 4, "schema": EXAMPLES / "people.toml"}


def cpu_seconds() -> float:
    parents, ticks = {}, {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = stat.read_text().rpartition(")")[2].split()
            parents[int(stat.parent.name)] = int(fields[1])
            ticks[int(stat.parent.name)] = sum(map(int, fields[11:15]))
    family = [os.getpid()]
    for process in family:
        family.extend(child for child, parent in parents.items() if parent == process)
    return sum(ticks[process] for process in family) / os.sysconf("SC_CLK_TCK")


def measure(name: str, work: Callable[[], Any]) -> Any:
    before = cpu_seconds()
    result = work()
    print(f"{name:<24}{cpu_seconds() - before:7.1f} CPU s", flush=True)
    return result


def on_spark(people: Path, folder: Path) -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    quiet: dict[str, Any] = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    spark = SparkSession.builder.master("local[2]").config(map=quiet).getOrCreate()
    frame = spark.read.parquet(str(people))

    def release(table: Any, **options: Any) -> Any:
        return twofold.spark.release(table, **OPTIONS, **options)

    release(frame.limit(200_000), reports_path=folder / "warm-up").table.count()

    reports = folder / "reports"
    table = measure("Spark: release", partial(release, frame, reports_path=reports)).table
    measure("Spark: write, shuffled", partial(table.write.parquet, str(folder / "shuffled")))
    table = release(frame, reports_path=reports, reuse_reports=True, shuffle=False).table
    measure("Spark: write, in order", partial(table.write.parquet, str(folder / "ordered")))
    files = list(reports.glob("part-*"))
    print(f"{sum(file.stat().st_size for file in files):,} bytes of reports in {len(files)} files")
    spark.stop()


def main(rows: int) -> None:
    warnings.simplefilter("ignore", twofold.PrivacyWarning)
    people = pl.read_csv(EXAMPLES / "people.csv")
    people = people[random.Random(1).choices(range(len(people)), k=rows)]
    frames = {"pandas": people.to_pandas(), "polars": people, "pyarrow": people.to_arrow()}
    for name, frame in frames.items():
        measure(name, partial(twofold.release, frame, **OPTIONS))
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(frames["pyarrow"], Path(folder, "people.parquet"))
        on_spark(Path(folder, "people.parquet"), Path(folder))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
