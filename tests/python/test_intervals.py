"""`replicate` and `interval`."""

import math
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import twofold
from twofold._intervals import Replicates

SCHEMA = {"columns": [{"name": name, "values": ["no", "yes"]} for name in "ab"]}
pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")


def related(rows=2000):
    """`b` agrees with `a` in four rows of five."""
    words = np.array(["no", "yes"])
    place = np.arange(rows)
    return pd.DataFrame({"a": words[place % 2], "b": words[(place + (place % 5 == 0)) % 2]})


def agreement(table):
    table = pa.table(table).to_pandas()
    return (table["a"].astype(str) == table["b"].astype(str)).mean()


@pytest.mark.parametrize(
    ("copies", "level", "t"),
    [(1, 0.95, 12.7062), (2, 0.95, 4.3027), (5, 0.99, 4.0321), (20, 0.95, 2.0860)],
)
def test_the_interval_follows_its_formula(copies, level, t):
    found = twofold.interval(float, 10, [7] * copies, level=level)
    reach = t * math.sqrt(3**2 + 3 * 3**2)
    ends = (found.estimate, found.low, found.high)
    assert ends == pytest.approx((10, 10 - reach, 10 + reach), abs=1e-3)


def test_several_numbers_are_matched_by_name_and_keep_their_kind():
    copies = [{"y": 2, "x": 4}, {"x": -2, "y": math.nan}]
    found = twofold.interval(dict, {"x": 1, "y": 1, "z": 1}, copies)
    assert found.high == pytest.approx({"x": 13.908, "y": 26.412, "z": math.nan}, 1e-4, nan_ok=True)
    assert repr(found).startswith("x: 1 (-11.91 to 13.91)\n")
    assert twofold.interval(pd.Series, {"x": 1, "y": 1}, copies).high["y"] == found.high["y"]
    assert twofold.interval(np.array, [1, 2], [[1, 2]]).low.tolist() == [1, 2]
    for statistic in (str, np.eye, lambda n: pd.DataFrame({"x": [n]})):
        with pytest.raises(twofold.UsageError, match="give a number"):
            twofold.interval(statistic, 2, [2])


@pytest.mark.parametrize(
    "budget", [{"epsilon": 0.3, "trust": "curator"}, {"column_epsilon": 2.5, "method": "invariant"}]
)
def test_intervals_hold_the_originals_value(budget):
    people = related()
    held = narrow = 0
    for _ in range(40):
        release = twofold.release(people, schema=SCHEMA, threads=1, **budget)
        copies = twofold.replicate(release.table, release.receipt, count=4, threads=1)
        found = twofold.interval(agreement, release.table, copies)
        held += found.low <= 0.8 <= found.high
        narrow += abs(found.estimate - 0.8) <= (found.high - found.low) / 30
    # At a coverage of 90%, fewer than 22 of 40 hold in one run of 10^8. A fifteenth of the
    # interval holds a quarter of the time at most, and 28 times just as rarely.
    assert held >= 22
    assert narrow < 28


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.from_pandas, pa.table])
def test_it_names_the_unmeasured_pairs_that_a_statistic_rests_on(kind):
    people = kind(related(400).assign(c="no"))
    schema = {"columns": [*SCHEMA["columns"], {"name": "c", "values": ["no", "yes"]}]}
    release = twofold.release(people, schema=schema, epsilon=0.3)
    with pytest.warns(twofold.PrivacyWarning, match="3 of 3 pairs"):
        copies = twofold.replicate(release.table, release.receipt, count=3)
    assert [type(copy) for copy in copies] == [type(people)] * 3
    with pytest.warns(twofold.PrivacyWarning, match='rests on "a" by "b", which'):
        assert twofold.interval(agreement, people, copies[:2]).not_measured == (("a", "b"),)
    assert twofold.interval(lambda t: len(set(pa.table(t)["a"])), people, copies).not_measured == ()


def test_a_count_that_one_shuffle_leaves_alone_still_rests_on_its_pair():
    release = twofold.release(related(400), schema=SCHEMA, epsilon=8)
    receipt = release.receipt | {"pairs": [{"columns": ["a", "b"], "grade": "not measured"}]}
    with pytest.warns(twofold.PrivacyWarning):
        copies = twofold.replicate(release.table, receipt, count=2)
    # One shuffle gives the same count one time in twelve, so one in six of these would be missed.
    for seed in range(40):
        draw = random.Random(seed)
        table = pd.DataFrame({name: draw.choices(["no", "yes"], k=400) for name in "ab"})
        with pytest.warns(twofold.PrivacyWarning, match="did not measure"):
            assert twofold.interval(agreement, table, copies).not_measured == (("a", "b"),)


def test_it_names_a_rough_pair():
    release = twofold.release(related(400), schema=SCHEMA, epsilon=8)
    receipt = release.receipt | {"pairs": [{"columns": ["a", "b"], "grade": "rough"}]}
    copies = twofold.replicate(release.table, receipt, count=2)
    with pytest.warns(twofold.PrivacyWarning, match="measured only roughly"):
        found = twofold.interval(agreement, release.table, copies)
    assert (found.rough, found.not_measured) == ((("a", "b"),), ())


def unmeasured(statistic, table, receipt, pairs=(), transitions=()):
    """What `interval` names if the receipt grades just these as not measured."""
    grades = {
        "pairs": [{"columns": list(pair), "grade": "not measured"} for pair in pairs],
        "transitions": [{"column": name, "grade": "not measured"} for name in transitions],
    }
    return twofold.interval(statistic, table, Replicates([table], receipt | grades)).not_measured


def test_two_numbers_on_a_column_each_rest_on_no_pair():
    release = twofold.release(related(400), schema=SCHEMA, epsilon=8)
    table = related(400).assign(place=range(400))

    def two(t):
        return [t.place[t.a == "yes"].mean(), t.place[t.b == "yes"].mean()]

    assert unmeasured(two, table, release.receipt, [("a", "b")]) == ()


def test_a_column_of_sizes_stands_for_the_number_of_rows(root):
    table = pd.read_csv(root / "examples/households.csv")
    receipt = twofold.release(table, schema=root / "examples/households.toml", epsilon=2).receipt
    pair = ("count(rows)", "age")
    assert unmeasured(lambda t: t.age[t.members == 1].mean(), table, receipt, [pair]) == (pair,)
    assert unmeasured(lambda t: t.members.mean(), table, receipt, [pair]) == ()


def test_a_parents_size_and_a_childs_transitions_are_known_in_linked_tables():
    homes = pd.DataFrame({"id": range(300), "a": ["no", "yes"] * 150, "n": [1, 3] * 150})
    rows = homes.loc[homes.index.repeat(homes.n), ["id", "a"]].rename(columns={"a": "b"})
    tables = {"homes": homes, "rows": rows.reset_index(drop=True)}
    a, b = SCHEMA["columns"]
    parent = {"table": "homes", "columns": "id", "max_rows": 3, "size": "n"}
    schema = {
        "unit": "homes",
        "tables": [
            {"name": "homes", "key": "id", "columns": [a]},
            {"name": "rows", "parent": parent, "columns": [b]},
        ],
    }
    receipt = twofold.release(tables, schema=schema, epsilon=2).receipt
    pair = ("homes.a", "count(rows)")

    def size(t):
        return t["homes"].query("a == 'yes'").n.mean()

    def repeats(t):
        return (t["rows"].b == t["rows"].groupby("id").b.shift()).mean()

    assert unmeasured(size, tables, receipt, [pair], ["rows.b"]) == (pair,)
    for statistic in (repeats, lambda t: (t["rows"].b == t["rows"].b.shift()).mean()):
        found = unmeasured(statistic, tables, receipt, [pair], ["rows.b"])
        assert found == (("previous(rows.b)", "rows.b"),)


def test_it_names_an_unmeasured_transition(root):
    table = pd.read_csv(root / "examples/panel.csv")
    receipt = twofold.release(table, schema=root / "examples/panel.toml", epsilon=2).receipt

    def named(statistic):
        return unmeasured(statistic, table, receipt, transitions=["work", "degrees"])

    stays = named(lambda t: (t.work == t.groupby("person").work.shift()).mean())
    assert stays == (("previous(work)", "work"),)
    assert named(lambda t: (t.work == t.work.shift()).mean()) == stays
    assert named(lambda t: (t.work[t.sex == "Female"] == "Employed").mean()) == ()


def test_linked_tables_come_back_as_dicts(root):
    tables = {path.stem: pd.read_csv(path) for path in (root / "examples/hospital").iterdir()}
    release = twofold.release(tables, schema=root / "examples/hospital.toml", epsilon=0.5)
    copies = twofold.replicate(release.table, release.receipt, count=2)
    assert copies[1]["departments"].equals(release.table["departments"])

    def visits_of_smokers(t):
        return t["visits"].merge(t["patients"]).groupby("smoker", observed=True).size()

    found = twofold.interval(visits_of_smokers, tables, copies)
    assert found.not_measured == (("patients.smoker", "count(visits)"),)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_the_original_is_refused_as_a_frame(convert):
    original = convert(related())
    release = twofold.release(original, schema=SCHEMA, epsilon=4)
    assert len(twofold.replicate(release.table, release.receipt, count=1)) == 1
    with pytest.raises(twofold.InputError, match="never the original"):
        twofold.replicate(original, release.receipt)
    older = {key: value for key, value in release.receipt.items() if key != "cells_hash"}
    with pytest.raises(twofold.InputError, match="no hash of the cells"):
        twofold.replicate(release.table, older)


READERS = {
    "pandas": ("csv", pd.read_csv),
    "text": ("csv", lambda path: pd.read_csv(path, dtype=str, keep_default_na=False)),
    "dates": ("csv", lambda path: pd.read_csv(path, parse_dates=["day", "seen"])),
    "polars": ("csv", lambda path: pl.read_csv(path, try_parse_dates=True)),
    "parquet": ("parquet", pd.read_parquet),
    "excel": ("xlsx", pd.read_excel),
    "stata": ("dta", pd.read_stata),
    "spss": ("sav", pd.read_spss),
}


@pytest.mark.parametrize("reader", READERS)
def test_the_release_is_known_whatever_reads_it(reader):
    place = np.arange(300)
    kept = {
        "code": [f"{i:05}" for i in place],
        "share": place / 7,
        "flag": place % 2 == 0,
        "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(place, "D"),
        "note": np.array(["NA", "=1+1", None, "Köln"])[place % 4],
    }
    frame = related(300).assign(dose=place * 0.37, day=kept["seen"], **kept)
    frame.loc[::9, "dose"] = None
    columns = [
        *SCHEMA["columns"],
        {"name": "dose", "type": "decimal", "digits": 2, "bins": [0, 9, 200], "nullable": True},
        {"name": "day", "type": "date", "bins": ["2020-01-01", "2020-06-01", "2021-01-01"]},
        *({"name": name, "role": "keep"} for name in kept),
    ]
    ending, read = READERS[reader]
    path = f"out.{ending}"
    release = twofold.release(frame, schema={"columns": columns}, epsilon=4, output=path)
    assert len(twofold.replicate(read(path), release.receipt, count=1)) == 1
    with pytest.raises(twofold.InputError, match="its cells differ"):
        twofold.replicate(frame, release.receipt)


def test_part_of_a_table_is_refused():
    release = twofold.release(related(), schema=SCHEMA, epsilon=4, ledger="ledger.json")
    with pytest.raises(twofold.InputError, match="whole release"):
        twofold.replicate(release.table[:100], release.receipt)
    with pytest.raises(twofold.UsageError, match="`receipt`"):
        twofold.replicate(release.table)
    assert twofold.ledger("ledger.json")["epsilon_total"] == 4


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_a_model_has_the_same_baseline_in_a_table_and_its_replicates(dtype):
    schema = {"columns": [{"name": name, "values": ["yes", "no"]} for name in "ab"]}
    result = twofold.release(related(), epsilon=4, schema=schema)
    table = result.table.astype(str).astype(dtype)
    (copy,) = twofold.replicate(table, result.receipt, count=1)
    assert list(pd.get_dummies(copy, drop_first=True)) == ["a_yes", "b_yes"]
    assert copy.dtypes.equals(table.dtypes)


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_numbers_and_booleans_that_were_read_as_text_stay_text(dtype):
    values = {"flag": ["true", "false"], "code": ["1", "2"], "share": ["0.5", "1"]}
    columns = [{"name": name, "values": texts, "nullable": True} for name, texts in values.items()]
    people = pd.DataFrame({name: [*texts, None] * 100 for name, texts in values.items()})
    twofold.release(people, epsilon=9, schema={"columns": columns}, output="public.csv")
    table = pd.read_csv("public.csv", dtype=dtype)
    (copy,) = twofold.replicate(table, "public.csv.receipt.json", count=1)
    assert {name: set(copy[name].dropna()) for name in values} == {
        name: set(texts) for name, texts in values.items()
    }
    assert copy.isna().any().all()
    assert copy.dtypes.equals(table.dtypes)
