"""Two files that differ in one person's protected cells are read alike, or one is refused.

At an ε of 40 a release equals its input. Bins of width one keep numbers as they are.
"""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

HIV = '{ name = "hiv", values = ["no", "yes"], nullable = true }'
NAME = '{ name = "name", role = "keep" }'
SCORE = '{ name = "score", type = "integer", bins = [1, 2, 3, 4], nullable = true }'
JOB = '{ name = "job", values = ["clerk", "else"], other = "else", nullable = true }'
BORN = '{ name = "born", type = "date", bins = [2000-01-01, 2000-04-01, 2001-01-01] }'
FAITH = '{ name = "faith", values = ["none", "křesťanské"] }'


@pytest.fixture
def release(twofold):
    def run(columns, content, *flags, settings="", status=0, name="in.csv"):
        Path("s.toml").write_text(f"{settings}\ncolumns = [{', '.join(columns)}]", encoding="utf-8")
        if content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        fixed = [
            "-o",
            "out.csv",
            "--force",
            "--no-shuffle",
            "--schema",
            "s.toml",
            "--column-epsilon",
            40,
        ]
        if "--person" in flags:
            fixed[-2:] = ["--epsilon", 200]
        done = twofold("release", name, *fixed, *flags, status=status)
        if status != 0:
            return done.stderr
        with open("out.csv", encoding="utf-8", newline="") as file:
            return list(csv.reader(file))[1:]

    return run


@pytest.mark.parametrize("loss", ["Partial", "Total"])
def test_a_last_row_like_a_total_is_a_person(release, loss):
    columns = [SCORE, '{ name = "loss", values = ["None", "Partial", "Total"] }']
    rows = release(columns, "loss,score\n" + "None,1\n" * 20 + f"{loss},3\n")
    assert rows == [["None", "1"]] * 20 + [[loss, "3"]]


@pytest.mark.parametrize("last", ["Ann Lee,no", "Ann Lee,", "Source: us,"])
def test_a_last_row_like_a_note_is_a_person(release, last):
    rows = release([NAME, HIV], "name,hiv\n" + "Bo,no\n" * 20 + f"\n{last}\n")
    assert rows == [["Bo", "no"]] * 20 + [last.split(",")]


def test_a_footer_that_is_no_valid_person_is_still_left_out(release):
    assert release([HIV, SCORE], "hiv,score\n" + "no,1\n" * 20 + "Total,20\n") == [["no", "1"]] * 20


@pytest.mark.parametrize("first", ["Refused,Refused", "Refused,", "-,-"])
def test_a_first_row_like_a_second_header_is_a_person(release, first):
    columns = [SCORE, SCORE.replace("score", "mark")]
    settings = 'missing = ["", "Refused", "-"]'
    rows = release(columns, f"mark,score\n{first}\n" + "1,2\n" * 20, settings=settings)
    assert rows == [["", ""]] + [["1", "2"]] * 20


@pytest.mark.parametrize("first", ["no,1", ","])
@pytest.mark.parametrize("above", ["", "# export\n"])
def test_without_a_header_a_blank_first_row_is_a_person(release, above, first):
    rows = release([HIV, SCORE], f"{above}{first}\n" + "yes,2\n" * 9)
    assert rows == [first.split(",")] + [["yes", "2"]] * 9


@pytest.mark.parametrize("first", ["job", "sep", "#x"])
def test_a_person_who_spells_the_header_is_a_person(release, first):
    table = f"{first}\n" + "clerk\n" * 9
    assert release([JOB], table, settings="header = false") == [["else"]] + [["clerk"]] * 9


def test_a_header_is_not_guessed_away_where_a_person_could_spell_it(release):
    assert "--no-header" in release([JOB], "clerk\n" * 9, status=3)


def test_a_person_is_not_taken_for_a_sep_line(release):
    table = "sep=,\n" + "clerk,no\n" * 9
    assert "--skip-rows" in release([JOB, HIV], table, "--no-header", status=3)


@pytest.mark.parametrize("last", ["clerk", "clerk;"])
def test_values_do_not_choose_the_separator_of_one_column(release, last):
    rows = release([JOB], "job\n" + "clerk;\n" * 5 + "clerk\n" * 5 + last + "\n")
    assert rows[:10] == [["else"]] * 5 + [["clerk"]] * 5


def test_one_row_does_not_choose_between_two_separators(release):
    table = "a;b,c\n" * 9 + "a;b\n"
    assert "--delimiter" in release([NAME, JOB], table, "--no-header", status=3)


def test_one_column_needs_its_last_line_end_if_a_value_may_be_missing(release):
    assert "line end" in release([HIV], "hiv\nno\nyes", status=3)
    assert release([HIV], "hiv\nno\n\n") == [["no"], [""]]
    assert release([HIV.replace("true", "false")], "hiv\nno\nyes") == [["no"], ["yes"]]


@pytest.mark.parametrize("last", ["no", " no"])
def test_protected_spaces_do_not_strip_kept_cells(release, last):
    table = "name,hiv\n" + " Bo, no\n" * 4 + f" Bo,no\n Bo,{last}\n"
    assert release([NAME, HIV], table) == [[" Bo", "no"]] * 6


@pytest.mark.parametrize("place", [0, 20])
@pytest.mark.parametrize("header", [[], [["hiv", "score"]]])
def test_a_worksheet_may_begin_or_end_with_a_person_without_values(release, header, place):
    people = [["no", "1"]] * 20
    people.insert(place, ["", ""])
    book = openpyxl.Workbook()
    for row in header + people:
        book.active.append([cell or None for cell in row])
    book.save("in.xlsx")
    assert release([HIV, SCORE], None, name="in.xlsx") == people


def quarters(rows):
    return [row[-1] < "2000-04" for row in rows]


@pytest.mark.parametrize(("last", "order"), [("13/01/2000", "dmy"), ("01/13/2000", "mdy")])
def test_the_order_of_dates_needs_two_people(release, last, order):
    table = "born\n" + "01/07/2000\n" * 9 + last + "\n"
    assert f"--date-order {order}" in release([BORN], table, status=3)
    expected = [order == "mdy"] * 9 + [True]
    assert quarters(release([BORN], table, settings=f'reading.date_order = "{order}"')) == expected
    assert quarters(release([BORN], table + last + "\n")) == [*expected, True]


def test_two_rows_of_one_person_do_not_show_the_order_of_dates(release):
    columns = ['{ name = "id", role = "drop" }', BORN]
    table = "id,born\n1,01/07/2000\n2,13/01/2000\n"
    flags = ["--person", "id", "--max-rows", 2]
    assert "--date-order dmy" in release(columns, table + "2,14/01/2000\n", *flags, status=3)
    assert len(release(columns, table + "3,14/01/2000\n", *flags)) == 3
    # A unit's rows are drawn from the model, so the receipt tells how the dates were read.
    (receipt,) = Path().glob("*.receipt.json")
    born = next(c for c in json.loads(receipt.read_text())["columns"] if c["name"] == "born")
    assert born["shares"][0] == pytest.approx(2 / 3, abs=1e-3)


@pytest.mark.parametrize("others", ["", "Sète,none\n" * 3])
@pytest.mark.parametrize("gap", [0, 200_000])
def test_one_person_does_not_choose_the_encoding(release, others, gap):
    """In Windows-1250 the bytes of Sète spell Sčte."""
    rest = (others + "Brno,none\n" * gap).encode("cp1252")
    table = b"name,faith\nS\xe8te,%s\n" + rest
    assert "--encoding" in release([NAME, FAITH], table % b"none", status=3)
    table %= "křesťanské".encode("cp1250")
    assert "--encoding" in release([NAME, FAITH], table, status=3)
    assert release([NAME, FAITH], table, "--encoding", "cp1250")[0] == ["Sčte", "křesťanské"]


@pytest.mark.parametrize("pay", ["98.000", "99.000"])
def test_a_number_that_is_missing_under_the_other_decimal_mark_is_a_person(release, pay):
    columns = [NAME, '{ name = "pay", type = "integer", bins = [0, 200000] }']
    content = "name;pay\n" + "Ann;1.000\n" * 30 + f"Total;{pay}\n"
    assert len(release(columns, content, "--decimal", ",", settings='missing = ["", "99"]')) == 31


@pytest.mark.parametrize("last", ["x", "\x1a"])
def test_a_last_person_is_not_taken_for_the_end_mark_of_dos(release, last):
    assert len(release([JOB.replace("true", "false")], f"job\nclerk\nclerk\n{last}")) == 3


def test_a_worksheets_person_who_is_taken_for_its_header_is_not_shown(release):
    book = openpyxl.Workbook()
    for row in [("name", "hiv"), ("Ann Secret", "yes"), ("Bob", "no")]:
        book.active.append(row)
    book.save("in.xlsx")
    error = release([NAME, HIV], None, "--header", "--skip-rows", 1, name="in.xlsx", status=3)
    assert "does not match" in error
    assert "Secret" not in error


@pytest.mark.parametrize(
    ("key", "select", "more"),
    [
        ("state", "name, state AS hiv", []),
        ("state", "name, lower(state) AS hiv", []),
        ("state, name", "", ['{ name = "state", from = "hiv", map = { no = "a", yes = "b" } }']),
    ],
)
def test_a_key_that_is_renamed_or_derived_does_not_order_the_rows(release, key, select, more):
    with closing(sqlite3.connect("in.db")) as database, database:
        database.execute(f"CREATE TABLE t (name, hiv, state, PRIMARY KEY ({key})) WITHOUT ROWID")
        database.execute("INSERT INTO t VALUES ('Ann', 'yes', 'yes'), ('Bob', 'no', 'no')")
        database.execute(f"CREATE VIEW v AS SELECT {select or '*'} FROM t")
    flags = ["--sheet", "v" if select else "t"]
    rows = release([NAME, HIV, *more], None, *flags, settings="format = 2", name="in.db")
    assert [row[0] for row in rows] == ["Ann", "Bob"]
