"""A folder of reports on any file system that Spark can reach."""

import json
import re
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from twofold._messages import InputError, UsageError


@dataclass(frozen=True)
class Contents:
    """How many people the reports are of, and the zone in which their timestamps were read."""

    people: int
    time_zone: str


class ReportFolder:
    """Holds files of JSON Lines, their list in `_parts.json`, and a curator's `_tally.json`.

    It gets `_plan.json` last.
    """

    def __init__(self, spark: SparkSession, path: str) -> None:
        self._spark = spark
        self._path = path
        context: Any = spark.sparkContext
        self._hadoop_path = context._jvm.org.apache.hadoop.fs.Path
        self._folder = self._hadoop_path(path)
        self._files = self._folder.getFileSystem(context._jsc.hadoopConfiguration())
        self._listed: dict[bool, DataFrame] = {}

    def _has(self, name: str) -> bool:
        return bool(self._files.exists(self._hadoop_path(self._folder, name)))

    def _holds(self, plan: bytes) -> bool:
        return self._has("_plan.json") and json.loads(plan)["id"].encode() in self.read(
            "_plan.json"
        )

    def is_finished(self, plan: bytes) -> bool:
        """Whether all the reports of `plan` are here. False if nothing is; otherwise an error."""
        if not self._files.exists(self._folder):
            return False
        if not self._has("_plan.json"):
            if not self._files.listStatusIterator(self._folder).hasNext():
                return False
            raise UsageError(
                f"{self._path} exists, and holds no finished reports.\nChoose another "
                "`reports_path`. If a run broke off there, delete its files without publishing any."
            )
        if not self._holds(plan):
            raise UsageError(
                f"{self._path} holds the reports of another plan.\nRepeat its schema, budget and "
                "`question_columns` to reuse them; version 1.0 had 2. Another `reports_path` draws "
                "new reports, and spends ε again."
            )
        return True

    def _parts(self) -> dict[str, int]:
        """The size of each file that Spark reads, by its name."""
        found = self._files.listStatus(self._folder)
        sizes = {status.getPath().getName(): status.getLen() for status in found}
        return {name: size for name, size in sorted(sizes.items()) if name[0] not in "._"}

    def record(self, contents: Contents) -> None:
        parts = [{"name": name, "bytes": size} for name, size in self._parts().items()]
        stored = {"format": 1, "kind": "parts", **asdict(contents), "parts": parts}
        self.save("_parts.json", json.dumps(stored, indent=1).encode())

    def recall(self) -> Contents | None:
        """What `record` was told, if the parts are as they were. None before version 2.0."""
        if not self._has("_parts.json"):
            return None
        try:
            stored = json.loads(self.read("_parts.json"))
            contents = Contents(int(stored["people"]), str(stored["time_zone"]))
            listed = {(str(part["name"]), int(part["bytes"])) for part in stored["parts"]}
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._path}: _parts.json is damaged.") from None
        if changed := listed ^ self._parts().items():
            raise InputError(
                f"{self._path}: the part {min(changed)[0]} is missing, changed or new, so these "
                f"are not the reports of the {contents.people:,} people who were randomized.\n"
                "Restore the folder. Another `reports_path` draws new reports, and spends ε again."
            )
        return contents

    def write(self, files: DataFrame) -> None:
        """Writes each cell of `files` as a file."""
        if self._files.exists(self._folder):
            self._files.delete(self._folder, False)
        # Version 1 of the commit protocol shows one attempt of each task, once all have succeeded.
        options = {"mapreduce.fileoutputcommitter.algorithm.version": "1", "maxRecordsPerFile": "1"}
        files.write.mode("errorifexists").options(**options).text(self._path)

    def save(self, name: str, content: bytes) -> None:
        with closing(self._files.create(self._hadoop_path(self._folder, name), False)) as stream:
            stream.write(bytearray(content))

    def read(self, name: str) -> bytes:
        with closing(self._files.open(self._hadoop_path(self._folder, name))) as stream:
            return bytes(stream.readAllBytes())

    def lines(self, *, whole_files: bool = False) -> DataFrame:
        """Spark lists the files once, so every step and every action reads the same ones."""
        if whole_files not in self._listed:
            self._listed[whole_files] = self._text(whole_files)
        return self._listed[whole_files]

    def _text(self, whole_files: bool) -> DataFrame:
        literal = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", self._path)
        # A file that went missing must stop the job, whatever the session allows.
        reader = self._spark.read.options(ignoreMissingFiles=False, ignoreCorruptFiles=False)
        return reader.text(literal, wholetext=whole_files)

    def files(self) -> DataFrame:
        """The `name` and the `lines` of each file."""
        return self.lines(whole_files=True).select(
            sql.col("_metadata.file_name").alias("name"),
            sql.col("value").cast("binary").alias("lines"),
        )
