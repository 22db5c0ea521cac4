"""Files as SPSS and SAS really write them, and as twofold writes them on any machine."""

import os
import struct
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from support import sas
from support.keys import write_key
from support.releasing import read_rows, write_rows, write_schema

HIGHEST = struct.pack("<d", sys.float_info.max)
# The two spellings of LO: up to SPSS 20, and from SPSS 21 on.
LOWEST = {"old": bytes.fromhex("feffffffffffefff"), "new": bytes.fromhex("ffffffffffffefff")}
HOURS = 'name = "x", type = "integer", bins = [7, 8], nullable = true'


@pytest.fixture
def release(twofold):
    def run(source, output, *flags, **options):
        fixed = ("--schema", "s.toml", "--force", "--column-epsilon", 40)
        return twofold("release", source, "-o", output, *fixed, *flags, **options).stderr

    return run


def write_lowest_thru(version):
    """Declares LO THRU -1."""
    frame = pd.DataFrame({"x": [7, -9, -1, 7] * 10, "y": 1})
    pyreadstat.write_sav(frame, "in.sav", missing_ranges={"x": [{"lo": -12345, "hi": -1}]})
    content = Path("in.sav").read_bytes()
    Path("in.sav").write_bytes(content.replace(struct.pack("<d", -12345), LOWEST[version]))


@pytest.mark.parametrize("version", LOWEST)
def test_codes_in_a_range_from_lowest_are_missing(twofold, release, version):
    write_lowest_thru(version)
    write_schema([HOURS, 'name = "y", values = [1, 2]'])
    release("in.sav", "out.csv")
    assert Counter(row["x"] for row in read_rows("out.csv")) == {"7": 20, "": 20}
    assert "missing_codes = [{ to = -1 }]" in twofold("schema", "in.sav").stdout

    release("in.sav", "out.sav", "--keep", "x")
    assert LOWEST["old"] + struct.pack("<d", -1) in Path("out.sav").read_bytes()
    kept = pyreadstat.read_sav("out.sav", user_missing=True)[0].x
    assert Counter(kept) == {7: 20, -9: 10, -1: 10}
    assert pyreadstat.read_sav("out.sav")[0].x.isna().sum() == 20


def test_an_older_key_is_refused_where_that_range_is_now_read(release, root):
    Path("key").write_bytes((root / "tests/formats-1/key.json").read_bytes())
    write_schema([HOURS, 'name = "y", values = [1, 2]'])
    write_lowest_thru("old")
    release("in.sav", "out.csv", "--key", "key")
    write_lowest_thru("new")
    assert "keygen" in release("in.sav", "out.csv", "--key", "key", status=2)


def test_a_range_to_highest_is_written_without_an_infinity(release):
    write_rows("in.csv", "x", [[7]] * 40)
    write_schema([HOURS + ", special = [99], missing_codes = [{ from = 90 }]"])
    release("in.csv", "out.sav")
    assert struct.pack("<d", 90) + HIGHEST in Path("out.sav").read_bytes()


def write_texts(name, raw):
    """A file whose texts are `raw`, with a second column to protect."""
    table = {"TOWN": ["#" * len(raw)] * 20, "X": [7] * 20}
    if name.endswith((".sav", ".dta")):
        getattr(pyreadstat, f"write_{name[-3:]}")(pd.DataFrame(table), name)
    else:
        sas.write_data_set(name, table, kind="xport" if name.endswith("xpt") else "sas7bdat")
    Path(name).write_bytes(Path(name).read_bytes().replace(b"#" * len(raw), raw))
    write_schema(['name = "TOWN", role = "keep"', HOURS])


@pytest.mark.parametrize("name", ["in.sas7bdat", "in.xpt", "in.sav", "in.dta"])
@pytest.mark.parametrize(("text", "cut"), [("北京", 1), ("北京", 2), ("Malmö", 1), ("Go 😀", 1)])
def test_a_text_that_was_cut_inside_a_character_loses_that_character(release, name, text, cut):
    write_texts(name, text.encode()[:-cut])
    release(name, "out.csv")
    assert {row["TOWN"] for row in read_rows("out.csv")} == {text[:-1]}


def test_a_last_letter_in_latin_1_is_not_taken_for_a_cut(release):
    write_texts("in.xpt", "Santa Fé".encode("latin-1"))
    assert "--encoding" in release("in.xpt", "out.csv", status=3)
    release("in.xpt", "out.csv", "--encoding", "latin1")
    assert read_rows("out.csv")[0]["TOWN"] == "Santa Fé"


@pytest.mark.parametrize("kind", ["dta", "sav", "zsav", "xlsx", "sqlite", "csv.gz"])
def test_a_keyed_file_is_the_same_in_every_time_zone(release, kind):
    write_rows("in.csv", "x", [[7]] * 40)
    write_schema([HOURS])
    files = set()
    for zone in ("UTC0", "NZST-13", "HST10"):
        release("in.csv", f"out.{kind}", "--key", write_key(), env=os.environ | {"TZ": zone})
        files.add(Path(f"out.{kind}").read_bytes())
    assert len(files) == 1
