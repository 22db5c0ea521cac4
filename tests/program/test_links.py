"""The links that a draft finds, and rows whose link is empty."""

import tomllib
from pathlib import Path

from support.releasing import declare, read_rows, write_rows


def write_clinic():
    Path("db").mkdir()
    ids = range(700, 1300, 3)
    stays = [(who, stay) for who in ids for stay in range(1, 1 + who % 4)]
    tests = [(who, stay if i % 5 else "") for i, (who, stay) in enumerate(stays * 2)]
    tables = {
        "patients": ("row_id,subject_id,sex", [(who, "FM"[who % 2]) for who in ids]),
        "stays": ("row_id,subject_id,stay_no,ward", [(*stay, "AB"[stay[1] % 2]) for stay in stays]),
        "tests": ("row_id,subject_id,stay_no,result", [(*test, "low") for test in tests]),
    }
    for name, (header, rows) in tables.items():
        write_rows(f"db/{name}.csv", header, [(i, *row) for i, row in enumerate(rows, 1)])
    write_rows("db/details.csv", "subject_id,smoker", [(who, "yn"[who % 2]) for who in ids])
    return sum(stay == "" for _, stay in tests)


def test_one_to_one_tables_and_keys_of_two_columns_are_found_and_released(twofold):
    empty = write_clinic()
    twofold("schema", "db", "--unit", "patients", "-o", "s.toml")
    tables = {table["name"]: table for table in tomllib.loads(Path("s.toml").read_text())["tables"]}
    parents = {name: table.get("parent", {}) for name, table in tables.items()}
    assert {name: (p.get("table"), p.get("columns")) for name, p in parents.items()} == {
        "patients": (None, None),
        "details": ("patients", ["subject_id"]),
        "stays": ("patients", ["subject_id"]),
        "tests": ("stays", ["subject_id", "stay_no"]),
    }
    assert parents["details"]["max_rows"] == 1

    done = twofold("release", "db", "-o", "out", "--schema", declare("s.toml"), "--epsilon", 200)
    assert f"left out {empty} rows" in done.stderr
    assert "left out" not in Path("out.receipt.json").read_text()
    stays = {(row["subject_id"], row["stay_no"]) for row in read_rows("out/stays.csv")}
    assert {(row["subject_id"], row["stay_no"]) for row in read_rows("out/tests.csv")} <= stays
    assert len(read_rows("out/details.csv")) == 200
    twofold("evaluate", "db", "out", "--schema", "s.toml")


def test_the_descendants_of_a_row_without_a_parent_are_left_out_too(twofold):
    Path("db").mkdir()
    write_rows("db/people.csv", "person_id,sex", [(i, "FM"[i % 2]) for i in range(40)])
    write_rows("db/visits.csv", "visit_id,person_id", [(i, i if i else "") for i in range(40)])
    write_rows("db/drugs.csv", "visit_id,drug", [(i // 2, "x") for i in range(80)])
    twofold("schema", "db", "--unit", "people", "-o", "s.toml")
    done = twofold("release", "db", "-o", "out", "--schema", declare("s.toml"), "--epsilon", 200)
    assert "visits.csv: left out 1 row " in done.stderr
    assert "drugs.csv: left out 2 rows" in done.stderr
