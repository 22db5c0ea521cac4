"""Parquet, Stata, SPSS, SQLite and xlsx, made and checked by independent libraries."""

import csv
import datetime
import resource
import signal
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pyreadstat
import pytest

from support.releasing import release_drafted

# A budget at which a release equals its input.
EXACT = ["--column-epsilon", 40, "--no-shuffle"]
FORMATS = ["parquet", "dta", "sav", "sqlite", "xlsx"]
SCHEMA = """
format = 1
[[columns]]
name = "job"
values = ["Clerk", "Nurse", "=Unseen"]
nullable = true
[[columns]]
name = "rooms"
values = ["1", "2", "3"]
[[columns]]
name = "note"
role = "keep"
"""
PEOPLE = pd.DataFrame(
    {
        "job": ["Nurse", None, "Clerk", "Clerk"] * 10,
        "rooms": [3, 1, 2, 1] * 10,
        "note": ["007", "北京", "a, b", "x"] * 10,
    }
)


@pytest.fixture
def release(twofold):
    def run(source, output, *options, schema=SCHEMA, **keywords):
        if schema:
            Path("s.toml").write_text(schema)
            options = [*options, "--schema", "s.toml"]
        return release_drafted(twofold, source, "-o", output, *EXACT, *options, **keywords)

    return run


def save(frame, path):
    kind = Path(path).suffix[1:]
    if kind == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            frame.to_sql("people", database, index=False)
    elif kind in ("dta", "sav"):
        getattr(pyreadstat, f"write_{kind}")(frame, path)
    else:
        {"parquet": frame.to_parquet, "xlsx": frame.to_excel, "csv": frame.to_csv}[kind](
            path, index=False
        )


def load(path):
    kind = Path(path).suffix[1:]
    if kind == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            return pd.read_sql(f"SELECT * FROM {Path(path).stem}", database)
    if kind in ("dta", "sav"):
        return getattr(pyreadstat, f"read_{kind}")(path, apply_value_formats=True)[0]
    return pd.read_parquet(path) if kind == "parquet" else pd.read_excel(path, dtype=object)


def cells(frame):
    rows = frame.astype(object).to_numpy().tolist()
    return [list(frame), *([None if pd.isna(v) or v == "" else v for v in row] for row in rows)]


def csv_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def columns(*entries):
    return "format = 1\n" + "".join(f"[[columns]]\n{entry}\n" for entry in entries)


@pytest.mark.parametrize("kind", FORMATS)
def test_reads_what_another_library_wrote(release, kind):
    save(PEOPLE, f"in.{kind}")
    save(PEOPLE, "clean.csv")
    Path(f"in.{kind}").rename("no-extension")
    release("no-extension", "out.csv")
    assert csv_rows("out.csv") == csv_rows("clean.csv")


@pytest.mark.parametrize("kind", FORMATS)
def test_another_library_reads_the_output(release, kind):
    save(PEOPLE, "in.csv")
    release("in.csv", f"out.{kind}")
    assert cells(load(f"out.{kind}")) == cells(PEOPLE)


@pytest.mark.parametrize("kind", FORMATS)
def test_protected_numbers_and_dates_are_typed(release, kind):
    Path("in.csv").write_text("n,x,day\n" + "-200,1.25,1959-12-31\n,,\n7,1.26,1960-01-01\n" * 9)
    schema = columns(
        'name = "n"\ntype = "integer"\nbins = [-200, -199, 7, 8]\nnullable = true',
        'name = "x"\ntype = "decimal"\ndigits = 2\nbins = [1.25, 1.26, 1.27]\nnullable = true',
        'name = "day"\ntype = "date"\nbins = [1959-12-31, 1960-01-01, 1960-01-02]\nnullable = true',
    )
    release("in.csv", f"out.{kind}", schema=schema)
    first, missing = cells(load(f"out.{kind}"))[1:3]
    assert [*first[:2], str(first[2])[:10]] == [-200, 1.25, "1959-12-31"]
    assert isinstance(first[2], str if kind == "sqlite" else datetime.date)
    assert missing == [None] * 3


@pytest.mark.parametrize("kind", FORMATS)
def test_a_damaged_file_is_bad_input(release, kind):
    save(pd.concat([PEOPLE.assign(note="SECRET")] * 20), f"in.{kind}")
    whole = Path(f"in.{kind}").read_bytes()
    Path(f"in.{kind}").write_bytes(whole[: len(whole) // 2])
    message = release(f"in.{kind}", "out.csv", status=3).stderr
    assert f"in.{kind}" in message
    assert "SECRET" not in message
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_full_disk_is_a_system_failure(release, kind):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))

    save(PEOPLE.head(8), "in.csv")
    assert f"out.{kind}" in release("in.csv", f"out.{kind}", status=1, preexec_fn=limit).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "s.toml"]


def test_parquet_output_has_nothing_of_the_inputs_dictionary_or_metadata(release):
    frame = PEOPLE.assign(job=pd.Categorical(PEOPLE.job, ["SECRET", "Nurse", "Clerk"]))
    frame.index = [f"SECRET{i}" for i in range(len(frame))]
    frame.attrs["owner"] = "SECRET"
    frame.to_parquet("in.parquet", row_group_size=7)
    release("in.parquet", "out.parquet")
    table = pq.read_table("out.parquet")
    assert [c.dictionary.to_pylist() for c in table["job"].chunks] == [
        ["Clerk", "Nurse", "=Unseen"]
    ]
    assert [field.nullable for field in table.schema] == [True, False, True]
    assert list(pq.read_metadata("out.parquet").metadata) == [b"ARROW:schema"]
    assert "SECRET" not in f"{table.to_pydict()} {table.schema.metadata}"


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_labels_and_missing_codes_survive(release, kind):
    refused, unsure = ("a", "b") if kind == "dta" else (8, 9)
    labels = {1: "Clerk", 4: "Nurse", 5: "SECRET", refused: "Refused", unsure: "Unsure"}
    codes = pd.Series([4, refused, 1, unsure, None] * 8, dtype=object)
    declared = {"job": [refused, unsure], "kept": [refused, unsure]}
    getattr(pyreadstat, f"write_{kind}")(
        pd.DataFrame({"job": codes, "kept": codes}),
        f"in.{kind}",
        column_labels=["Occupation", "As answered"],
        variable_value_labels={"job": labels, "kept": labels | {5: "Unused"}},
        **{"missing_user_values" if kind == "dta" else "missing_ranges": declared},
    )
    schema = columns(
        'name = "job"\nvalues = ["nurse", "Clerk", "New"]\ncodes = [4, 1, 2]\nnullable = true',
        'name = "kept"\nrole = "keep"',
    )
    release(f"in.{kind}", "out.csv", schema=schema)
    assert csv_rows("out.csv")[1:4] == [["nurse", "Nurse"], ["", ""], ["Clerk", "Clerk"]]

    release(f"in.{kind}", f"out.{kind}", schema=schema)
    frame, meta = getattr(pyreadstat, f"read_{kind}")(f"out.{kind}", user_missing=True)
    assert cells(frame)[1:5] == [[4, 4], [None, refused], [1, 1], [None, unsure]]
    # With `user_missing`, pyreadstat gives an arbitrary number for Stata's plain missing value.
    assert cells(load(f"out.{kind}"))[5] == [None, None]
    assert meta.column_labels == ["Occupation", "As answered"]
    assert meta.variable_value_labels["job"] == {1: "Clerk", 2: "New", 4: "nurse"}
    assert meta.variable_value_labels["kept"] == labels | {5: "Unused"}
    assert kind == "dta" or [r["lo"] for r in meta.missing_ranges["kept"]] == [8, 9]
    assert b"SECRET" not in Path(f"out.{kind}").read_bytes()


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_types_and_widths_do_not_depend_on_protected_cells(release, kind):
    schema = columns(
        'name = "job"\nvalues = ["a", "Other"]\nother = "Other"',
        'name = "n"\ntype = "integer"\nbins = [0, 10, 20]',
    )
    layouts = []
    for name, job, n in [("short", "a", 1), ("long", "x" * 90, 1e12)]:
        save(pd.DataFrame({"job": ["a", job] * 9, "n": [1, n] * 9}), f"{name}.{kind}")
        release(f"{name}.{kind}", f"{name}-out.{kind}", schema=schema)
        meta = getattr(pyreadstat, f"read_{kind}")(f"{name}-out.{kind}")[1]
        layouts.append(
            [
                meta.readstat_variable_types,
                meta.original_variable_types,
                meta.variable_storage_width,
            ]
        )
    assert layouts[0] == layouts[1]


@pytest.mark.parametrize("kind", ["csv", "parquet", "dta", "sav", "sqlite", "xlsx"])
def test_cells_with_the_same_codes_give_the_same_bytes(release, twofold, kind):
    schema = 'missing = ["NA"]\n' + columns(
        'name = "job"\nvalues = ["a", "Other"]\nother = "Other"\nnullable = true',
        'name = "n"\ntype = "integer"\nbins = [0, 10, 20]',
        'name = "who"\nrole = "drop"',
        'name = "note"\nrole = "keep"',
    )
    twofold("keygen", "-o", "key")
    published = []
    for jobs, n in [
        (["a", "Other", None], [1, 12, 19]),
        ([" A", "SECRET" * 30, "NA"], [9.5, 1e9, 10]),
    ]:
        frame = pd.DataFrame({"job": jobs, "n": n, "who": jobs, "note": ["x", "y", "z"]})
        save(pd.concat([frame] * 9), source := f"in{len(published)}.{kind}")
        done = release(source, f"out.{kind}", "--key", "key", "--force", schema=schema)
        assert "SECRET" not in done.stderr
        published.append([path.read_bytes() for path in sorted(Path().glob("out.*"))])
    assert len(published[0]) == 2
    assert published[0] == published[1]


def test_a_schema_may_describe_a_labelled_column_by_its_codes(release):
    frame = pd.DataFrame({"age": [30, 90] * 9, "sex": [1, 2] * 9})
    labels = {"age": {90: "90 or more"}, "sex": {1: "Male", 2: "Female"}}
    pyreadstat.write_sav(frame, "in.sav", variable_value_labels=labels)
    schema = columns(
        'name = "age"\ntype = "integer"\nbins = [30, 31, 90, 91]\nvalue_labels.90 = "90 or more"',
        'name = "sex"\nvalues = ["1", "2"]\nvalue_labels = { 1 = "Male", 2 = "Female" }',
    )
    release("in.sav", "out.sav", schema=schema)
    released, meta = pyreadstat.read_sav("out.sav")
    assert cells(released) == cells(frame)
    assert meta.variable_value_labels == labels


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_names_that_the_package_forbids_are_changed_and_found_again(release, twofold, kind):
    names = ["marital-status", "marital_status", "2nd job", "with", "年龄"]
    Path("in.csv").write_text(",".join(names) + "\n" + "a,b,c,d,e\nb,c,d,e,f\n" * 9)
    assert "marital-status" in release("in.csv", f"out.{kind}", schema=None).stderr
    written = list(load(f"out.{kind}"))
    assert written == ["marital_status_1", "marital_status", "v2nd_job", "v_with", "年龄"]
    assert '"unchanged": 1' in twofold("evaluate", "in.csv", f"out.{kind}", "--json").stdout


def test_sqlite_rows_come_in_stored_order_from_the_chosen_table(release, twofold):
    with closing(sqlite3.connect("in.db")) as database:
        database.executescript(
            """CREATE TABLE other (x);
               CREATE TABLE t (job TEXT, n DECIMAL(5,2), anything, wide BLOB);
               CREATE INDEX by_job ON t (job, n, anything, wide);
               INSERT INTO t VALUES ('b', 1.5, x'00ff', NULL), ('a', 'n/a', 7, 'text');"""
        )
    options = ["--protect", "job", "--rest", "keep"]
    assert "--sheet" in release("in.db", "out.db", status=3).stderr
    release("in.db", "out.db", *options, "--sheet", "T", schema=None)
    with closing(sqlite3.connect("out.db")) as database:
        rows = database.execute("SELECT * FROM out").fetchall()
        types = [row[2] for row in database.execute("PRAGMA table_info(out)")]
    assert rows == [("b", 1.5, b"\0\xff", None), ("a", "n/a", 7, "text")]
    assert types == ["TEXT", "DECIMAL(5,2)", "", "BLOB"]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{number}")
        for row in rows:
            sheet.append(row)
    book.save("in.xlsx")


def replace_sheet(xml):
    with zipfile.ZipFile("in.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile("in.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in (parts | {"xl/worksheets/sheet1.xml": xml}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("indent", [[], [None]])
def test_a_worksheet_may_have_a_title_a_margin_and_a_footer(release, indent):
    table = [[None, *row] for row in cells(PEOPLE)]
    workbook([], [[*indent, "Survey of 2024"], [], *table, [], [*indent, "Source: our survey"]])
    save(PEOPLE, "clean.csv")
    release("in.xlsx", "out.csv")
    assert csv_rows("out.csv") == csv_rows("clean.csv")


def test_a_worksheet_is_refused_rather_than_misread(release):
    workbook(cells(PEOPLE), cells(PEOPLE)[1:], [*cells(PEOPLE), ["Clerk", "=1+1", "x"]])
    assert "--sheet" in release("in.xlsx", "out.csv", status=3).stderr
    release("in.xlsx", "headless.csv", "--sheet", "s1")
    assert len(csv_rows("headless.csv")) == 1 + len(PEOPLE)
    assert "B42" in release("in.xlsx", "out.csv", "--sheet", "s2", status=3).stderr
    replace_sheet('<!DOCTYPE a [<!ENTITY b "SECRET">]><worksheet>&b;</worksheet>')
    assert "damaged" in release("in.xlsx", "out.csv", "--sheet", "s0", status=3).stderr


def test_inline_strings_runs_and_formula_results_are_read(release):
    def text(value):
        return f'<x:c t="inlineStr"><x:is><x:t>{value}</x:t></x:is></x:c>'

    person = (
        '<x:row><x:c t="inlineStr"><x:is><x:r><x:t>Nur</x:t></x:r><x:r><x:t>se</x:t></x:r>'
        "<x:rPh><x:t>guide</x:t></x:rPh></x:is></x:c><x:c><x:f>1+1</x:f><x:v>2.0</x:v></x:c>"
        '<x:c t="str"><x:f>A1</x:f><x:v>a_x000A_b</x:v></x:c></x:row>'
    )
    header = f"<x:row>{text('job')}{text('rooms')}{text('note')}</x:row>"
    workbook([])
    replace_sheet(
        f'<x:worksheet xmlns:x="x"><x:sheetData>{header}{person * 9}</x:sheetData></x:worksheet>'
    )
    release("in.xlsx", "out.csv")
    assert csv_rows("out.csv")[1:] == [["Nurse", "2", "a\nb"]] * 9


def test_a_workbook_that_expands_too_much_is_refused(release):
    workbook(cells(PEOPLE))
    whole = bytearray(Path("in.xlsx").read_bytes())
    # A part's size stands 8 bytes before its name, and again 22 before it in the directory.
    name = b"xl/worksheets/sheet1.xml"
    for size in (whole.index(name) - 8, whole.rindex(name) - 22):
        whole[size : size + 4] = (2**30).to_bytes(4, "little")
    Path("in.xlsx").write_bytes(whole)
    assert "expands" in release("in.xlsx", "out.csv", status=3).stderr


def test_worksheet_text_is_never_a_formula(release):
    save(PEOPLE.assign(job="=Unseen", note="=1+1"), "in.csv")
    release("in.csv", "out.xlsx")
    row = openpyxl.load_workbook("out.xlsx").active[2]
    assert [(c.value, c.data_type) for c in row] == [("=Unseen", "s"), (3, "n"), ("=1+1", "s")]


@pytest.mark.parametrize(
    ("name", "rows", "column"),
    [
        ("nlsw88.dta", 2246, "industry"),
        ("electric.sav", 240, "DAYOFWK"),
        ("penguins.parquet", 342, "species"),
    ],
)
def test_public_files_keep_their_rows_and_labels(twofold, data, name, rows, column):
    release_drafted(twofold, data / "saved" / name, "-o", name, "--epsilon", 4)
    released = load(name)
    assert len(released) == rows
    assert set() < set(released[column].dropna()) <= set(load(data / "saved" / name)[column])
