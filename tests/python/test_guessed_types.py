"""What another program made of a column's type or categories tells nothing of anybody."""

import io
from collections import Counter

import duckdb
import pandas as pd
import polars as pl
import pytest

import twofold

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")

READERS = {
    "pandas": pd.read_csv,
    "polars": lambda path: pl.read_csv(path, infer_schema_length=None, try_parse_dates=True),
    "duckdb": lambda path: duckdb.read_csv(path, header=True).to_arrow_table(),
}


def exact(frame, *columns, **options):
    schema = {"format": 2, "columns": columns}
    return twofold.release(frame, column_epsilon=40, schema=schema, **options).table


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["01", "02"], ["01", "02"]),
        (["1", "+2"], ["01", "02"]),
        (["01", "2e1"], ["1", "20"]),
        (["T", "F"], ["T", "F"]),
        (["T", "F"], ["true", "false"]),
        (["yes", "no"], ["yes", "no"]),
        (["2024/01/02", "2024/02/01"], ["2024/01/02", "2024/02/01"]),
    ],
)
def test_one_odd_cell_changes_nobody_elses_value(tmp_path, reader, cells, values):
    for last, value in [(cells[0], values[0]), ("odd", "X")]:
        (tmp_path / "in.csv").write_text("\n".join(["x", *cells * 20, cells[1], last]))
        column = {"name": "x", "values": [*values, "X"], "other": "X"}
        released = exact(READERS[reader]("in.csv"), column)
        found = Counter(pl.DataFrame(released)["x"])
        assert found == Counter({values[0]: 20, values[1]: 21}) + Counter([value])


def test_a_number_that_two_values_read_as_is_refused():
    text = "x\n" + "1\n01\n" * 20
    column = {"name": "x", "values": ["1", "01"]}
    with pytest.raises(twofold.InputError, match=r'"1" and "01".*\n.*as text'):
        exact(pd.read_csv(io.StringIO(text)), column)
    released = exact(pd.read_csv(io.StringIO(text), dtype=str), column)
    assert Counter(released.x) == {"1": 20, "01": 20}


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("order", [["Riga", "Bern", "Oslo"], ["Bern", "Oslo", "Riga"]])
def test_the_order_of_a_kept_category_is_the_schemas_or_sorted(order, shuffle):
    people = pd.DataFrame({"town": pd.Categorical(order * 10, order, ordered=True), "x": "a"})
    enum = pl.DataFrame({"town": pl.Series(order * 10, dtype=pl.Enum(order)), "x": "a"})
    for listed, levels in [
        ({}, ["Bern", "Oslo", "Riga"]),
        ({"values": ["oslo", "Rome", "Riga", "Bern"]}, ["Oslo", "Riga", "Bern"]),
    ]:
        columns = {"name": "town", "role": "keep", **listed}, {"name": "x", "values": ["a", "b"]}
        town = exact(people, *columns, shuffle=shuffle).town
        assert (list(town.cat.categories), town.cat.ordered) == (levels, bool(listed))
        assert Counter(town) == Counter(order * 10)
        assert exact(enum, *columns, shuffle=shuffle)["town"].dtype == pl.Enum(levels)


@pytest.mark.parametrize("kind", ["str", "category"])
def test_a_curator_finds_the_same_column_in_numbers_and_in_their_text(key, tmp_path, kind):
    """One odd cell makes a reader give text, or a category of it."""
    numbers = pd.Series([1, 2, 3] * 400)
    texts = pd.Series([*map(str, numbers[1:]), "SECRET"], dtype=kind)
    for name, cells in [("a.toml", numbers), ("b.toml", texts)]:
        frame = pd.DataFrame({"area": cells})
        table = twofold.release(frame, epsilon=4, trust="curator", key=key, schema_out=name).table
        assert table["area"].dtype == "int64"
        assert set(table["area"]) == {1, 2, 3}
        assert "SECRET" not in (tmp_path / name).read_text()


def test_a_ranking_that_was_not_declared_is_not_replaced_by_the_alphabet(key):
    levels = ["low", "mid", "high"]
    frame = pd.DataFrame({"trust": pd.Categorical(levels * 400, levels, ordered=True)})
    released = twofold.release(frame, epsilon=4, trust="curator", key=key).table["trust"]
    assert set(released) == set(levels)
    assert not released.cat.ordered
