"""One person's protected cells may stop a run, and never change it otherwise.

Tables that differ in those cells are released without noise. Unless one is refused, they give the
same people in the same order, the same kept bytes, and the same codes for everybody else.
"""

import csv
import dataclasses
import gzip
import itertools
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

import twofold
from support.neighbours import ANYWHERE, LAID_OUT, OBJECTS, PEOPLE, TEXT

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")

SEED = 1
FAMILIES = ANYWHERE | LAID_OUT | TEXT
ORDINARY = ANYWHERE["ordinary"]


def exact(family, data, **options):
    options = {"column_epsilon": 40, "threads": 1, "shuffle": False} | options
    return twofold.release(data, schema=family.schema, **options)


def leaks(family, release):
    """What differs between neighbours. `release(table)` gives cells by column, and other bytes."""
    found = set()
    for person, tables in family.neighbours(SEED):
        results = []
        for table in tables:
            try:
                results.append(release(table))
            except twofold.InputError:
                assert family.unclear
        for (one, one_rest), (other, other_rest) in itertools.combinations(results, 2):
            found.update(family.differences(person, one, other))
            if one_rest != other_rest:
                found.add("the bytes")
    return sorted(found)


def rows_of(table):
    return list(zip(*table.values(), strict=True))


def by_column(header, *rows):
    return {name: [row[c] for row in rows] for c, name in enumerate(header)}


def cells_of(frame):
    table = pa.Table.from_pandas(frame) if isinstance(frame, pd.DataFrame) else pa.table(frame)
    return table.to_pydict()


def open_text(path, mode):
    return (gzip.open if path.suffix == ".gz" else open)(path, mode, newline="", encoding="utf-8")


def save(table, path):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [list(table), *rows_of(table)]:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".parquet":
        pq.write_table(pa.table(table), path)
    elif path.suffix in (".dta", ".sav"):
        getattr(pyreadstat, f"write_{path.suffix[1:]}")(pd.DataFrame(table), path)
    elif path.suffix == ".xpt":
        pyreadstat.write_xport(pd.DataFrame(table), path)
    elif path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database:
            pd.DataFrame(table).to_sql("people", database, index=False, if_exists="replace")
    else:
        with open_text(path, "wt") as file:
            dialect = "excel-tab" if path.suffix == ".tsv" else "excel"
            csv.writer(file, dialect).writerows([list(table), *rows_of(table)])


def load(path):
    """A file's cells by column, and what it declares about them."""
    if path.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(path).active
        # openpyxl does not count last rows without cells, so here the receipt counts the people.
        rows = sheet.iter_rows(max_row=max(sheet.max_row, 1 + PEOPLE), values_only=True)
        return by_column(*rows), None
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return table.to_pydict(), table.schema.serialize().to_pybytes()
    if path.suffix in (".dta", ".sav"):
        frame, about = getattr(pyreadstat, f"read_{path.suffix[1:]}")(path)
        types = about.original_variable_types, about.readstat_variable_types
        return cells_of(frame), (types, about.variable_storage_width, about.variable_value_labels)
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute("SELECT * FROM out")
            cells = by_column([column[0] for column in rows.description], *rows)
            return cells, database.execute("SELECT sql FROM sqlite_master").fetchall()
    with open_text(path, "rt") as file:
        return by_column(*csv.reader(file, "excel-tab" if path.suffix == ".tsv" else "excel")), None


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *itertools.product(["csv", "tsv", "csv.gz"], FAMILIES),
        *itertools.product(["xlsx"], ANYWHERE | LAID_OUT),
        *itertools.product(["sqlite", "parquet", "dta", "sav"], ANYWHERE),
    ],
)
def test_files(kind, name):
    family, source, output = FAMILIES[name], Path(f"in.{kind}"), Path(f"out.{kind}")

    def release(table):
        save(table, source)
        receipt = exact(family, source, output=output, force=True).receipt
        cells, declared = load(output)
        assert receipt["rows"] == PEOPLE
        return cells, declared

    assert leaks(family, release) == []


@pytest.mark.parametrize("name", ANYWHERE)
def test_transport_files(name):
    # One of text alone may be refused, since its padding looks like a blank person.
    family = dataclasses.replace(FAMILIES[name], unclear=name == "blank")

    def release(table):
        save(table, Path("in.xpt"))
        return exact(family, "in.xpt").table.to_pydict(), None

    assert leaks(family, release) == []


TABLE = "CREATE TABLE t (id TEXT, hiv TEXT, age INT, town TEXT"
INDEX = "CREATE INDEX covering ON t (hiv, age, id, town);"
VIEW = "CREATE VIEW v AS SELECT"
DATABASES = {
    "index": f"{TABLE}); {INDEX}",
    "without-rowid": f"{TABLE}, PRIMARY KEY (id)) WITHOUT ROWID; {INDEX}",
    "unique": f"{TABLE}, PRIMARY KEY (id), UNIQUE (hiv, age, town, id)) WITHOUT ROWID;",
    "protected-key": f"{TABLE}, PRIMARY KEY (hiv, id)) WITHOUT ROWID;",
    "view": f"{TABLE}, wide TEXT); {INDEX} {VIEW} id, hiv, age, town FROM t;",
    "view-of-main": f"{TABLE}, wide TEXT); {INDEX} {VIEW} id, hiv, age, town FROM main.t;",
    "view-of-key": f"{TABLE}, PRIMARY KEY (hiv, id)) WITHOUT ROWID; {VIEW} * FROM t;",
    "sorted-view": f"{TABLE}); {VIEW} * FROM t ORDER BY age;",
    "grouped-view": f"{TABLE}); {VIEW} * FROM t WHERE rowid > 0 GROUP BY hiv, id;",
    "join": f"""{TABLE}); {INDEX} CREATE TABLE u (hiv); INSERT INTO u VALUES ('yes'), ('no'), ('');
        {VIEW} t.* FROM u CROSS JOIN t USING (hiv);""",
}


def database_of(script, table):
    Path("in.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect("in.sqlite")) as database, database:
        database.executescript("PRAGMA synchronous = OFF;" + script)
        insert = "INSERT INTO t (id, hiv, age, town) VALUES (?, ifnull(?, ''), ?, ?)"
        database.executemany(insert, rows_of(table))
    return {"data": "in.sqlite", "sheet": "v" if VIEW in script else "t"}


@pytest.mark.parametrize("layout", DATABASES)
def test_the_order_of_a_databases_rows(layout):
    def release(table):
        released = exact(ORDINARY, **database_of(DATABASES[layout], table)).table
        assert released.num_rows == PEOPLE
        return released.to_pydict(), None

    assert leaks(ORDINARY, release) == []


def test_a_view_of_one_table_has_its_order_and_another_without_a_kept_key_must_be_shuffled():
    table = next(ORDINARY.neighbours(SEED))[1][0]
    viewed = database_of(DATABASES["view"], table)
    assert exact(ORDINARY, drop="id", **viewed).table["town"].to_pylist() == table["town"]
    joined = database_of(DATABASES["join"], table)
    with pytest.raises(twofold.InputError, match=r"order of its rows.*\n.*shuffle"):
        exact(ORDINARY, drop="id", **joined)
    shuffled = exact(ORDINARY, drop="id", shuffle=True, **joined).table
    assert sorted(shuffled["town"].to_pylist()) == sorted(table["town"])


def stored(column):
    """Every byte of a column that pickling it or saving it as Arrow could write."""
    if isinstance(column, pa.ChunkedArray):
        return pickle.dumps(column)
    arrow = pa.table(column.to_frame())
    return pickle.dumps(column), pickle.dumps(arrow), str(column.dtype)


def release_frame(family, frame):
    released = exact(family, frame).table
    return cells_of(released), [stored(released[name]) for name in family.kept]


FRAMES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.table}


@pytest.mark.parametrize("name", ANYWHERE)
@pytest.mark.parametrize("kind", FRAMES)
def test_frames(kind, name):
    family = ANYWHERE[name]
    assert leaks(family, lambda table: release_frame(family, FRAMES[kind](table))) == []


@pytest.mark.parametrize(
    ("name", "dtype"),
    [*itertools.product(OBJECTS, [object]), *itertools.product(["zone", "boolean"], ["category"])],
)
def test_objects_in_pandas(name, dtype):
    def release(table):
        column = pd.Series(table["x"], dtype=object)
        if dtype == "category":
            codes, values = pd.factorize(column)
            column = pd.Categorical.from_codes(codes, pd.Index(values, dtype=object))
        cells, rest = release_frame(OBJECTS[name], pd.DataFrame(table | {"x": column}))
        assert cells["x"].count("other") <= 1
        return cells, rest

    assert leaks(OBJECTS[name], release) == []


def texts(table):
    """The kept towns, and after them the protected cells, too long to lie inside a view."""
    return [f"{cell} is the value of this cell" for cell in table["town"] + table["hiv"]]


def under_nulls(cells):
    """Nulls with these cells under them."""
    array = pa.array(cells)
    buffers = [pa.py_buffer(bytes(PEOPLE // 8)), *array.buffers()[1:]]
    return pa.Array.from_buffers(array.type, PEOPLE, buffers)


def ages(table):
    return [age or 0 for age in table["age"]]


def views(table):
    return pa.array(texts(table), pa.string_view())[:PEOPLE]


def entries(table):
    return pa.array(texts(table)[::-1]).dictionary_encode()[PEOPLE:]


def in_lists(array):
    return pa.ListArray.from_arrays(pa.array(range(PEOPLE + 1), pa.int32()), array)


# Kept columns whose cells are public, and whose buffers hold protected ones too.
SHARING = {
    "slice": lambda table: pa.array(texts(table))[:PEOPLE],
    "view": views,
    "dictionary": entries,
    "text-under-nulls": lambda table: under_nulls(texts(table)[PEOPLE:]),
    "numbers-under-nulls": lambda table: under_nulls(ages(table)),
    "bits-under-nulls": lambda table: under_nulls([hiv == "yes" for hiv in table["hiv"]]),
    "list-of-views": lambda table: in_lists(views(table)),
    "list-of-entries": lambda table: in_lists(entries(table)),
    "fixed-list": lambda table: pa.FixedSizeListArray.from_arrays(
        pa.array(ages(table)), 1, mask=pa.array([True] * PEOPLE)
    ),
    "structure": lambda table: pa.StructArray.from_arrays(
        [pa.array(ages(table))], ["a"], mask=pa.array([True] * PEOPLE)
    ),
}
WITH_COLUMN = {
    "pyarrow": lambda table, town: pa.table(table | {"town": town}, metadata={"a": str(table)}),
    "polars": lambda table, town: pl.DataFrame(table | {"town": pl.Series(town)}),
    "pandas": lambda table, town: pd.DataFrame(
        table | {"town": pd.arrays.ArrowExtensionArray(town)}
    ),
}


@pytest.mark.parametrize("layout", SHARING)
@pytest.mark.parametrize("kind", WITH_COLUMN)
def test_buffers_shared_through_arrow(kind, layout):
    def release(table):
        town = SHARING[layout](table)
        cells, rest = release_frame(ORDINARY, WITH_COLUMN[kind](table, town))
        assert cells["town"] == town.to_pylist()
        return cells, rest

    assert leaks(ORDINARY, release) == []


def with_attributes(table):
    frame = pd.DataFrame(table)
    frame.attrs["original"] = table
    return frame


def with_enum(table):
    kind = pl.Enum(sorted(set(texts(table))))
    return pl.DataFrame(table | {"town": pl.Series(texts(table)[:PEOPLE], dtype=kind)})


def with_enums_in_lists(table):
    return with_enum(table).with_columns(pl.concat_list("town"))


def with_tail(table):
    both = [f"{hiv} lives in the town of {town}" for _, hiv, _, town in rows_of(table)]
    return pl.DataFrame(table | {"town": pl.Series(both).str.tail(18)})


NATIVE = {
    "attributes": with_attributes,
    "masked": lambda table: pd.DataFrame(
        table | {"town": pd.arrays.IntegerArray(np.array(ages(table)), np.full(PEOPLE, True))}
    ),
    "categories": lambda table: pd.DataFrame(
        table | {"town": pd.Categorical(texts(table))[:PEOPLE]}
    ),
    "enum": with_enum,
    "enums-in-lists": with_enums_in_lists,
    "tail": with_tail,
}


@pytest.mark.parametrize("layout", NATIVE)
def test_buffers_shared_by_pandas_and_polars(layout):
    assert leaks(ORDINARY, lambda table: release_frame(ORDINARY, NATIVE[layout](table))) == []


def sorted_by_hiv(table):
    return by_column(list(table), *sorted(rows_of(table), key=lambda row: str(row[1]))), None


def without_a_blank_end(table):
    return {
        name: cells[: -1 if table["age"][-1] is None else None] for name, cells in table.items()
    }


@pytest.mark.parametrize(
    ("release", "found"),
    [
        (lambda t: (t, None), []),
        (sorted_by_hiv, ["age", "hiv", "id", "town"]),
        (lambda t: (without_a_blank_end(t), None), ["the number of people"]),
        (lambda t: (t | {"town": [f"{c}{t['hiv'][0]}" for c in t["town"]]}, None), ["town"]),
        (lambda t: (t | {"age": [t["age"][-1]] * PEOPLE}, None), ["age"]),
        *(
            (lambda t, make=make: (t, stored(pa.chunked_array([make(t)]))), ["the bytes"])
            for make in SHARING.values()
        ),
    ],
)
def test_the_comparison_finds_each_kind_of_leak(release, found):
    assert leaks(ORDINARY, release) == found
