"""A value is read and written as it is, or the run stops and names the cause."""

import datetime
import gzip
import sqlite3
import struct
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from support.releasing import release_drafted

SEX = ["--protect", "sex", "--rest", "keep"]


@pytest.fixture
def release(twofold):
    def run(source, output, *options, **keywords):
        exact = ["--column-epsilon", 40, "--method", "uniform", "--no-shuffle"]
        return release_drafted(
            twofold, source, "-o", output, "--force", *exact, *options, **keywords
        )

    return run


def texts(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("list")


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def make_database(script, path="in.db"):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def make_workbook(rows, shown=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, 1).number_format = shown or "General"
    book.save("in.xlsx")


def test_parquet_timestamps_of_spark_keep_far_years(release):
    days = [datetime.datetime(9999, 12, 31), datetime.datetime(1600, 1, 2, 3, 4, 5, 678_901)]
    table = pa.table({"until": days, "sex": ["F", "M"]})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    release("in.parquet", "out.csv", *SEX)
    assert texts("out.csv")["until"] == ["9999-12-31", "1600-01-02 03:04:05.678901"]


@pytest.mark.parametrize("kind", ["dta", "sav", "sqlite", "xlsx"])
def test_wide_numbers_of_parquet_keep_every_digit(release, kind):
    table = {
        "id": pa.array([Decimal(10**21 + n) for n in (1, 2)], pa.decimal128(38, 0)),
        "fine": pa.array([Decimal(f"0.{10**18 + n}") for n in (1, 2)], pa.decimal128(38, 19)),
        "hash": pa.array([2**64 - 1, 2**64 - 2], pa.uint64()),
        "pay": pa.array([Decimal("12.50"), Decimal("0.10")], pa.decimal128(38, 18)),
    }
    pq.write_table(pa.table(table | {"sex": ["F", "M"]}), "in.parquet")
    release("in.parquet", f"out.{kind}", *SEX)
    if kind == "sqlite":
        rows = query("out.sqlite", "SELECT * FROM out")
    elif kind == "xlsx":
        rows = list(openpyxl.load_workbook("out.xlsx").active.values)[1:]
    else:
        rows = getattr(pyreadstat, f"read_{kind}")(f"out.{kind}")[0].to_numpy().tolist()
    for place, column in enumerate(table.values()):
        assert [Decimal(str(row[place])) for row in rows] == column.to_pylist()
    assert [row[3] for row in rows] == [12.5, 0.1]


def test_a_wide_integer_of_sqlite_is_not_rounded_for_parquet(release):
    make_database(f"CREATE TABLE t (n NUMERIC, sex); INSERT INTO t VALUES ({2**60 + 1}, 'F');")
    assert "more digits" in release("in.db", "out.parquet", *SEX, status=3).stderr


@pytest.mark.parametrize("table", ["(zip ANY, n ANY, sex TEXT) STRICT", "(zip, n, sex)"])
def test_untyped_columns_of_sqlite_keep_text_as_text(release, table):
    make_database(
        f"CREATE TABLE t {table}; INSERT INTO t VALUES ('00501', '007', 'F'), ('10001', 7, 'M');"
    )
    release("in.db", "out.db", *SEX)
    assert query("out.db", "SELECT zip, n FROM out") == [("00501", "007"), ("10001", 7)]


def test_reading_a_database_leaves_nothing_beside_it(release):
    name = "50% in?#.db"
    make_database(
        "PRAGMA journal_mode = WAL; CREATE TABLE t (sex); INSERT INTO t VALUES ('F');", name
    )
    release(name, "out.csv")
    assert [path.name for path in Path().glob("50*")] == [name]
    # Rows that are still in the log of another program are read.
    with closing(sqlite3.connect(name)) as database:
        database.executescript("INSERT INTO t VALUES ('M');")
        release(name, "out.csv")
    assert texts("out.csv") == {"sex": ["F", "M"]}


def test_escapes_in_a_worksheet_are_undone(release):
    written = ["caf_x00E9_", "_x5317__xD83D__xDE00_", "_xD83D_ alone", "_x00e9"]
    make_workbook([["note", "sex"], *([text, "F"] for text in written)])
    release("in.xlsx", "out.csv", "--header", *SEX)
    assert texts("out.csv")["note"] == ["café", "北😀", "_xD83D_ alone", "_x00e9"]


@pytest.mark.parametrize("shown", ["[H]:MM", "[h]:mm:ss", "[mm]:ss", "[MM]", "[Red][SS]"])
def test_elapsed_times_in_a_worksheet_are_durations(release, shown):
    make_workbook([["worked", "sex"], [1.5, "F"], [-0.25, "M"]], shown)
    release("in.xlsx", "out.csv", "--raw-text", *SEX)
    assert texts("out.csv")["worked"] == ["36:00:00", "-06:00:00"]


def test_a_decimal_comma_applies_to_the_text_of_a_worksheet_alone(release):
    make_workbook([["pay", "note"], ["1.234,5", "1,5"], ["1.234", "1.234"], [1.234, 2.5]])
    Path("s.toml").write_text(
        '[[columns]]\nname = "pay"\ntype = "decimal"\ndigits = 1\n'
        "bins = [1.2, 1.3, 1234, 1234.1, 1234.5, 1234.6]\n"
        '[[columns]]\nname = "note"\nrole = "keep"\n'
    )
    release("in.xlsx", "out.csv", "--schema", "s.toml", "--decimal", ",")
    assert texts("out.csv") == {"pay": ["1234.5", "1234.0", "1.2"], "note": ["1,5", "1.234", "2.5"]}


@pytest.mark.parametrize(("bits", "status"), [(28, 0), (31, 3)])
def test_zstd_with_a_long_window_is_not_called_damaged(release, bits, status):
    text = b"sex\n" + b"F\nM\n" * 9
    # A frame that states its window, and one last block that is not compressed.
    frame = (
        b"\x28\xb5\x2f\xfd\0" + bytes([bits - 10 << 3]) + struct.pack("<I", len(text) << 3 | 1)[:3]
    )
    Path("in.csv.zst").write_bytes(frame + text)
    message = release("in.csv.zst", "out.csv", status=status).stderr
    assert "window" in message if status else texts("out.csv") == {"sex": ["F", "M"] * 9}


RECORDS = [f"SECRET{n:02}  {'FM'[n % 2]} {n * n:<4}{'x' * (n % 3)}" for n in range(12)]


@pytest.mark.parametrize(
    ("name", "content", "called"),
    [
        ("in.xls", b"\xd0\xcf\x11\xe0SECRET", ".xls"),
        ("in.ods", b"PK\3\4SECRET", "OpenDocument"),
        ("in.rds", gzip.compress(b"X\n\0\0\0\3SECRET"), "R object"),
        ("in.xpt", b"**COMPRESSED** SECRET", "CPORT"),
        ("in.xpt.gz", gzip.compress(b"HEADER RECORD*******LIBRARY SECRET"), "SAS transport"),
        ("in.por", b"0" * 40 + b"ASCII SPSS PORT FILE SECRET", "portable"),
        ("in.json", b'[\n{"a": "SECRET", "b": 1},\n{"a": "x", "b": 2}]', "JSON"),
        ("in.txt", "\n".join(record.ljust(20) for record in RECORDS).encode(), "fixed width"),
        ("in.dat", "\n".join(record.rstrip() for record in RECORDS).encode(), "fixed width"),
        ("in.asc", "\n".join(f"SECRET{n**3:06}" for n in range(12)).encode(), "fixed width"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_refused_by_its_name(release, name, content, called):
    Path(name).write_bytes(content)
    message = release(name, "out.csv", status=3).stderr
    assert called in message
    assert "SECRET" not in message


NAMES = ["Progress", "Finished", "Q1", "Q2"]
QUESTIONS = ["Progress", "Finished", "Do you cycle to work?", "How old are you?"]
IDS = [f'{{"ImportId":"{name}"}}' for name in NAMES]


@pytest.mark.parametrize("people", [1, 3, 30])
@pytest.mark.parametrize("columns", [slice(4), slice(1, 3), slice(2, 4)])
@pytest.mark.parametrize(
    "above", [[QUESTIONS, IDS], [QUESTIONS], [IDS], [QUESTIONS, [""] * 4, IDS]]
)
def test_a_survey_export_is_read_however_small_or_trimmed(release, above, columns, people):
    rows = [["100", str(n % 3 == 0), ["No", "Yes"][n % 2], str(20 + n % 4)] for n in range(people)]
    pd.DataFrame([row[columns] for row in above + rows], columns=NAMES[columns]).to_csv(
        "in.csv", index=False
    )
    release("in.csv", "out.csv")
    assert texts("out.csv") == pd.DataFrame(rows, columns=NAMES).iloc[:, columns].to_dict("list")


def test_two_people_who_are_alike_are_no_header(release):
    Path("in.csv").write_text("SECRET,Clerk\nSECRET,Clerk\nBo,Nurse\nCy,Cook\n")
    assert "SECRET" not in release("in.csv", "out.csv", status=3).stderr


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_row_that_was_only_taken_for_a_header_is_not_shown(release, kind):
    rows = [[f"SECRET {letter}", f"SECRET of {letter}"] for letter in "abcdefghijkl"]
    Path("in.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    make_workbook(rows)
    Path("s.toml").write_text('[[columns]]\nname = "a"\nvalues = ["x"]\n')
    for options in ([], ["--schema", "s.toml", "--header"]):
        assert "SECRET" not in release(f"in.{kind}", "out.csv", *options, status=3).stderr
