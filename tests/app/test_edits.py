"""A schema passes through the workbench's edits, and loses nothing."""

import copy
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from support.workbench import SCHEMA, Workbench

WRITTEN = '''\
# Written by hand.
title = """A "#1"
[survey]""" # after the title
'missing' = ['N\\A', "#"]
reading.decimal = ","
columns = [
  # before the first
  { name = "job", values = ["Clerk", "Nurse"], merge.Nurse = ["Aide"] }, # after the first
  { name = "a.b = c", type = "integer", bins = [
    0, # inside a list
    1_000,
  ] },
  {name="z",role="drop"}
]

[ unit ] # after a header
id = ["home"]

# between
[unit.first]
"job" = ["Clerk"]

[[forbid]]
job = ["Nurse"]
[forbid."a.b = c"]
from = 5

[[forbid]]
job = [{ in = ["Clerk"], of = "first" }]
# the end'''


def paths_in(part: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """Of every key and table, and of a new one in each table and in each list of tables."""
    if isinstance(part, dict):
        yield (*path, "new key")
        for key, inner in part.items():
            yield (*path, key)
            yield from paths_in(inner, (*path, key))
    elif isinstance(part, list) and part and isinstance(part[0], dict):
        yield (*path, len(part))
        for place, inner in enumerate(part):
            yield (*path, place)
            yield from paths_in(inner, (*path, place))


def pruned(part: Any) -> Any:
    """TOML has no way to leave an empty table of dotted keys, or an empty list of headers."""
    if isinstance(part, dict):
        return {key: kept for key, inner in part.items() if (kept := pruned(inner)) not in ({}, [])}
    return [pruned(inner) for inner in part] if isinstance(part, list) else part


@pytest.mark.parametrize("style", ["written", "windows", "hospital"])
def test_any_key_is_set_or_removed_and_all_else_stays(
    app: Workbench, root: Path, style: str
) -> None:
    text = (root / "examples/hospital.toml").read_text() if style == "hospital" else WRITTEN
    document = tomllib.loads(text)
    comments = re.findall(r"# .*", text)
    if style == "windows":
        text = "\ufeff" + text.replace("\n", "\r\n")
    assert app.edit(text)["toml"] == text
    for path in paths_in(document):
        if (
            path[-1] in ("name", "role", "id")
            or path in [("columns",), ("tables",)]
            or path[2:] == ("columns",)
        ):
            continue
        for value in [None, {"name": 'a"\n', "list": [1.5, True]}]:
            expected = parent = copy.deepcopy(document)
            for step in path[:-1]:
                parent = parent[step]
            if path[-1] in ("new key", len(parent)):
                if value is None:
                    continue
                parent.update({path[-1]: 0}) if isinstance(parent, dict) else parent.append(0)
            parent[path[-1]] = value
            if value is None:
                del parent[path[-1]]
            edited = app.edit(text, {"edit": "set", "path": path, "value": value})["toml"]
            assert pruned(tomllib.loads(edited.lstrip("\ufeff"))) == pruned(expected), path
            assert [comment for comment in comments if comment not in edited] == [], path
            assert ("\n" in edited.replace("\r\n", "")) == (style != "windows")


def test_an_edit_changes_only_its_own_lines(app: Workbench, root: Path) -> None:
    text = (root / "examples/labour.toml").read_text()
    edge = {"edit": "edge", "path": ["columns", 1], "from": "25", "to": "40"}
    assert app.edit(text, edge)["toml"] == text.replace("16, 25, 35, 50", "16, 35, 40, 50")
    edits = {"json": json.dumps([{**edge, "to": "old"}])}
    assert (
        app.run("edit", schema={"toml": text}, edits=edits)["problem"]["place"]["column"] == "age"
    )


def test_a_merge_carries_rules_maps_and_totals_along(app: Workbench, root: Path) -> None:
    text = (root / "examples/labour.toml").read_text()
    care = {"edit": "merge", "path": ["columns", 3], "values": ["Nurse", "Health aide"]}
    rest = {"edit": "merge", "path": ["columns", 0], "values": ["North", "West"], "into": "West"}
    edited = app.edit(text, {**care, "into": "Care"}, rest)
    job, sector = edited["document"]["columns"][3:5]
    assert job["merge"] == {"Care": ["Nurse", "Health aide", "Orderly", "Carer"]}
    assert sector["map"] == {"No job": "", "Care": "Health"}
    assert edited["document"]["totals"]["region"]["West"] == 105_000
    app.figures("check", schema={"toml": edited["toml"]})
    # Nurses and clerks are in different sectors, and nobody may guess which is meant.
    mixed = app.edit(text, {**care, "values": ["Nurse", "Clerk"], "into": "Mixed"})["toml"]
    assert app.run("check", schema={"toml": mixed})["problem"]["place"]["column"] == "sector"


def test_codes_stay_with_their_values(app: Workbench) -> None:
    text = '[[columns]]\nname = "t"\nvalues = ["A", "B", "C"]\ncodes = [1, 2, 9]\nother = "B"\n'
    edits = [
        {"edit": "move", "value": "C", "by": -1},
        {"edit": "merge", "values": ["A", "B"], "into": "AB"},
        {"edit": "add", "value": "B"},
    ]
    [column] = app.edit(text, *({**e, "path": ["columns", 0]} for e in edits))["document"][
        "columns"
    ]
    assert dict(zip(column["values"], column["codes"], strict=True)) == {"AB": 1, "C": 9, "B": 2}
    assert (column["other"], column["merge"]) == ("AB", {"AB": ["A"]})


@pytest.mark.parametrize(
    ("data", "kinds"),
    [("labour.csv", ["applies_if", "applies_if", "weight"]), ("households.csv", ["unit"])],
)
def test_a_drafts_suggestions_can_all_be_accepted(
    app: Workbench, root: Path, data: str, kinds: list[str]
) -> None:
    (app.folder / data).write_bytes((root / "examples" / data).read_bytes())
    draft = app.edit(app.figures("draft", data=data)["toml"])
    assert [suggestion["kind"] for suggestion in draft["suggestions"]] == kinds
    for answer in ["accept", "reject"]:
        edited = app.edit(draft["toml"], *({"edit": answer, **s} for s in draft["suggestions"]))
        assert edited["suggestions"] == [] and "# Read from the data:" not in edited["toml"]
        assert (f"'{kinds[0]}'" in str(edited["document"])) == (answer == "accept")
        app.figures("check", schema={"toml": edited["toml"]})


def test_a_histogram_counts_as_the_release_would(app: Workbench) -> None:
    (app.folder / "few.csv").write_text("job,age\nclerk,3\nClerk,16\nPilot,120\n,39\n")
    schema = {"toml": SCHEMA}
    job, age = (
        app.figures(
            "histogram",
            schema=schema,
            column={"json": json.dumps(["columns", place])},
            cells={"json": json.dumps(cells)},
        )
        for place, cells in enumerate(
            app.figures("cells", data="few.csv", schema=schema)["columns"]
        )
    )
    assert [code["rows"] for code in job["codes"]] == [2, 0, 0, 0]
    assert (job["unlisted"], job["missing"]) == ([{"name": "Pilot", "rows": 1, "rare": True}], 1)
    assert ([code["rows"] for code in age["codes"]], age["outside"]) == ([1, 2, 1], 1)
    assert sum(stop["rows"] for stop in age["chart"]["stops"]) == 4


def test_what_is_taken_from_the_data_needs_a_new_review(app: Workbench) -> None:
    cells = app.figures("cells", data="staff.csv", schema={"toml": SCHEMA})["columns"][1]
    draft = app.figures("draft", data="staff.csv")["toml"]
    for edit in [
        {"edit": "retype", "type": "category", "cells": cells},
        {"edit": "retype", "type": "decimal", "cells": cells},
        {"edit": "adopt", "draft": draft},
    ]:
        edited = app.edit(SCHEMA, {**edit, "path": ["columns", 1]})
        assert edited["document"]["domains"] == "read-from-data"
        app.figures("check", schema={"toml": edited["toml"]})
        listed = set(edited["document"]["columns"][1].get("values", []))
        assert not listed & {cell for cell, rows in cells["cells"] if rows < 10}
    reviewed = app.edit(draft, {"edit": "set", "path": ["domains"], "value": "declared"})
    job = {"path": ["columns", 0]}
    leave = {**job, "edit": "treat", "treatment": "drop"}
    for edits, domains in [
        ([{**job, "edit": "list", "value": "Pilot"}], "read-from-data"),
        ([{"edit": "accept", **reviewed["suggestions"][0]}], "read-from-data"),
        ([leave, {**leave, "treatment": "protect"}], "read-from-data"),
        ([{**job, "edit": "add", "value": "Pilot"}, leave], "declared"),
    ]:
        assert app.edit(reviewed["toml"], *edits)["document"]["domains"] == domains


def test_a_unit_with_an_id_of_two_columns_can_be_accepted(app: Workbench) -> None:
    rows = [f"{s},{p},{week},{p % 2}\n" for s in range(12) for p in range(10) for week in range(4)]
    (app.folder / "trial.csv").write_text("site,subject,week,ill\n" + "".join(rows))
    draft = app.edit(app.figures("draft", data="trial.csv")["toml"])
    edited = app.edit(draft["toml"], {"edit": "accept", **draft["suggestions"][0]})
    unit = edited["document"]["unit"]
    assert (unit["id"], unit["shared"]) == (["site", "subject"], ["ill"])
    app.figures("check", schema={"toml": edited["toml"]})


@pytest.mark.parametrize("kind", ["integer", "decimal", "date", "month", "time", "duration"])
def test_too_few_cells_give_one_bin_to_go_on_from(app: Workbench, kind: str) -> None:
    cells = app.figures("cells", data="staff.csv", schema={"toml": SCHEMA})["columns"][0]
    edit = {"edit": "retype", "path": ["columns", 0], "type": kind, "cells": cells}
    edited = app.edit(SCHEMA, edit)
    assert len(edited["document"]["columns"][0]["bins"]) == 2
    app.figures("check", schema={"toml": edited["toml"]})


def test_a_malformed_schema_is_refused_with_its_line(app: Workbench) -> None:
    (app.folder / "bad.toml").write_text(SCHEMA.replace('name = "age"\n', ""))
    problem = app.run("edit", schema="bad.toml")["problem"]
    assert problem["place"]["line"] == 6 and "name" in str(problem["cause"])
