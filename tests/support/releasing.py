"""Releases small tables under a schema of format 2."""

import csv
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.keys import write_key

Rows = list[dict[str, str]]
# At this budget a release equals its input, but for the numbers inside bins.
EXACT = ("--column-epsilon", 40)
# The flags of `release` that `schema` takes too.
DRAFT_FLAGS = {
    *("--keep", "--drop", "--protect", "--rest", "--unit", "--person", "--max-rows", "--sheet"),
    *("--delimiter", "--encoding", "--header", "--no-header", "--skip-rows", "--decimal"),
    "--date-order",
}
BUDGETS = {
    "local": ("--epsilon", 2),
    "curator": ("--epsilon", 1, "--trust", "curator"),
    "by-column": ("--column-epsilon", 1, "--method", "secondary"),
}


def read_rows(path: str | Path) -> Rows:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: str | Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def write_schema(columns: Sequence[str], rest: str = "", version: int = 2) -> None:
    """Each of `columns` is what stands between the braces of an inline table."""
    listed = "".join(f"  {{ {column} }},\n" for column in columns)
    Path("s.toml").write_text(f"format = {version}\ncolumns = [\n{listed}]\n{rest}\n", "utf-8")


def declare(path: str | Path) -> str | Path:
    """Declares a draft unread, as most are."""
    draft = Path(path).read_text("utf-8")
    Path(path).write_text(draft.replace('= "read-from-data"', '= "declared"'), "utf-8")
    return path


def drafted(twofold: Callable[..., Any], table: object, *flags: object) -> list[object]:
    """The arguments that release `table` under a declared draft, which `flags` shape."""
    twofold("schema", table, "-o", "draft.toml", "--force", *flags)
    return [table, "--schema", declare("draft.toml")]


def release_drafted(
    twofold: Callable[..., Any], table: object, *flags: object, status: Any = 0, **options: Any
) -> Any:
    """Releases `table`. Unless `flags` have a schema, it is first drafted with every value, and
    declared. `status` is that of the last step that ran, and stderr that of both."""
    if "--schema" in flags:
        return twofold("release", table, *flags, status=status, **options)
    shaping = []
    for place, flag in enumerate(flags):
        if flag in DRAFT_FLAGS:
            shaping += flags[place : place + (1 if str(flag).endswith("header") else 2)]
    with tempfile.TemporaryDirectory() as folder:
        schema = Path(folder, "draft.toml")
        draft = twofold("schema", table, "-o", schema, "--min-count", 1, *shaping, status=None)
        if draft.returncode != 0:
            assert status in (None, draft.returncode), draft.stderr
            return draft
        done = twofold(
            "release", table, "--schema", declare(schema), *flags, status=status, **options
        )
    done.stderr = draft.stderr + done.stderr
    return done


@dataclass
class Releaser:
    """Works on s.toml and in.csv in the test's folder."""

    twofold: Callable[..., Any]

    def run(self, *flags: object, output: str = "out.csv", status: int = 0) -> str:
        fixed = ["in.csv", "-o", output, "--force", "--schema", "s.toml"]
        return self.twofold("release", *fixed, *flags, status=status).stderr

    def rows(self, *flags: object) -> Rows:
        """The released rows, in the order of the input unless `flags` say otherwise."""
        order = [] if "--shuffle" in flags else ["--no-shuffle"]
        self.run(*(flags or EXACT), "--key", write_key("key.json"), *order)
        return read_rows("out.csv")

    def refusal(self, *flags: object, status: int = 3) -> str:
        """What `plan` says of the schema."""
        fixed = ["--schema", "s.toml", "--epsilon", 1, "--rows", 1000]
        return self.twofold("plan", *fixed, *flags, status=status).stderr
