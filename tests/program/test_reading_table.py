"""The `[reading]` table of a schema."""

import json
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from support.releasing import declare

COLUMNS = """
[[columns]]
name = "town"
role = "keep"
[[columns]]
name = "sex"
values = ["F", "M"]
"""
READING = '[reading]\nencoding = "macintosh"\ndelimiter = ":"\nskip_rows = 1\n'
CLEAN = "town,sex\n" + "Sète,F\nNîmes,M\n" * 10
SAVED = ('"Towns\n' + CLEAN.replace(",", ":")).encode("mac_roman")
EXACT = ["--schema", "s.toml", "--column-epsilon", 40, "--force", "--no-shuffle"]


@pytest.fixture(autouse=True)
def files(twofold):
    Path("s.toml").write_text("format = 1\n" + READING + COLUMNS)
    Path("in.csv").write_bytes(SAVED)


def test_it_reads_the_original_and_not_the_release(twofold):
    twofold("release", "in.csv", "-o", "out.csv", *EXACT)
    assert Path("out.csv").read_text("utf-8") == CLEAN
    done = twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml", "--json")
    assert json.loads(done.stdout)["tvd1"] == 0


def test_flags_come_first(twofold):
    Path("in.csv").write_text(CLEAN, "utf-8")
    flags = ["--encoding", "utf-8", "--delimiter", ",", "--skip-rows", 0]
    twofold("release", "in.csv", "-o", "out.csv", *EXACT, *flags)
    assert Path("out.csv").read_text("utf-8") == CLEAN


def test_a_code_page_is_not_applied_to_a_file_in_utf8(twofold):
    Path("in.csv").write_text(SAVED.decode("mac_roman"), "utf-8")
    done = twofold("release", "in.csv", "-o", "out.csv", *EXACT, status=3)
    assert "--encoding utf-8" in done.stderr


def test_a_format_takes_the_keys_that_it_has_a_use_for(twofold):
    Path("s.toml").write_text(READING + 'sheet = "b"\n' + COLUMNS)
    with closing(sqlite3.connect("in.db")) as database:
        database.executescript(
            "create table a(x); create table b(town, sex); insert into b values ('Sète', 'F');"
        )
    twofold("release", "in.db", "-o", "out.csv", *EXACT)
    assert Path("out.csv").read_text("utf-8") == "town,sex\nSète,F\n"
    twofold("release", "in.csv", "-o", "out.csv", *EXACT)
    assert Path("out.csv").read_text("utf-8") == CLEAN


def test_it_changes_no_plan(twofold):
    Path("plain.toml").write_text(COLUMNS)
    for name in ("s", "plain"):
        twofold("plan", "--schema", f"{name}.toml", "--epsilon", 2, "-o", f"{name}.json")
    assert Path("s.json").read_bytes() == Path("plain.json").read_bytes()


def test_a_draft_has_what_was_given_and_what_was_detected(twofold):
    rows = "".join(f"Sète;{day}/01/2020;{day},5\n" for day in range(1, 30))
    Path("in.csv").write_bytes(("x\ntown;day;dose\n" + rows).encode("cp1252"))
    assert tomllib.loads(twofold("schema", "in.csv", "--skip-rows", 1).stdout)["reading"] == {
        "encoding": "WINDOWS-1252",
        "delimiter": ";",
        "decimal": ",",
        "date_order": "dmy",
        "skip_rows": 1,
    }
    Path("in.csv").write_text(CLEAN, "utf-8")
    assert "reading" not in tomllib.loads(twofold("schema", "in.csv").stdout)


def test_linked_tables_share_it_with_the_public_ones(twofold):
    tables = {
        "people": "person_id,sex\n" + "".join(f"{i},{'FM'[i % 2]}\n" for i in range(30)),
        "visits": "person_id,ward\n" + "".join(f"{i // 2},{'àé'[i % 2]}\n" for i in range(60)),
        "towns": "town,size\nSète,1\nNîmes,2\n",
    }
    Path("in").mkdir()
    for name, text in tables.items():
        Path(f"in/{name}.csv").write_bytes(text.replace(",", ":").encode("mac_roman"))
    flags = ["--unit", "people", "--delimiter", ":", "--encoding", "macintosh"]
    draft = twofold("schema", "in", *flags).stdout
    Path("s.toml").write_text(draft.replace("# public", "public"), "utf-8")
    twofold("release", "in", "-o", "out", "--schema", declare("s.toml"), "--epsilon", 200)
    assert Path("out/towns.csv").read_text("utf-8") == tables["towns"]
    assert "é" in Path("out/visits.csv").read_text("utf-8")
    done = twofold("evaluate", "in", "out", "--schema", "s.toml", "--json")
    assert json.loads(done.stdout)["tables"][1]["released_rows"] == 60


@pytest.mark.parametrize(
    "line", ['delimiter = ";;"', 'decimal = ";"', "skip_rows = -1", "head = 1"]
)
def test_a_wrong_key_is_refused_by_its_line(twofold, line):
    Path("s.toml").write_text(f"[reading]\n{line}\n{COLUMNS}")
    assert (
        "s.toml, line 2" in twofold("release", "in.csv", "-o", "out.csv", *EXACT, status=3).stderr
    )
