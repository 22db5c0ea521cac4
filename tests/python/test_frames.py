"""What goes into a release from a data frame, and what may come back."""

import datetime
import decimal
import pickle
import traceback

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import twofold
from support.drafts import declared_draft

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")

KINDS = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "pyarrow": pa.Table.from_pandas,
    "batch": pa.RecordBatch.from_pandas,
}
JOB = {"name": "job", "values": ["Nurse", "Clerk", "Unseen"], "nullable": True}


def exact(frame, *columns, **options):
    """Releases at a budget so large that the result equals the input."""
    options = {"column_epsilon": 40, "shuffle": False} | options
    return twofold.release(frame, schema={"columns": columns}, **options).table


def as_arrow(frame):
    return pa.table(frame.collect() if isinstance(frame, pl.LazyFrame) else frame)


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_with_a_key_every_kind_of_frame_gives_the_programs_table(
    cli, root, people, schema, key, kind, shuffle
):
    flags = ["--schema", schema, "--epsilon", 4, "--key", key, "--keep", "region"]
    cli(
        "release",
        root / "examples/people.csv",
        "-o",
        "out.csv",
        *flags,
        "--shuffle" if shuffle else "--no-shuffle",
    )
    frame = KINDS[kind](people)
    result = twofold.release(
        frame, epsilon=4, schema=schema, key=key, keep="region", shuffle=shuffle, threads=2
    )
    assert type(result.table) is type(frame)
    assert as_arrow(result.table).to_pylist() == pl.read_csv("out.csv").to_dicts()


@pytest.mark.parametrize("kind", ["pandas", "polars", "pyarrow"])
def test_adult_meets_its_target(data, key, kind):
    frame = KINDS[kind](pd.read_csv(data / "adult/adult9.csv"))
    result = twofold.release(frame, epsilon=4, schema=data / "adult/adult9.toml", key=key)
    assert twofold.evaluate(frame, result.table)["tvd2"] <= 0.072


def test_any_arrow_stream_comes_back_as_a_pyarrow_table():
    relation = duckdb.sql("SELECT * FROM (VALUES ('Clerk'), (NULL)) AS people (job)")
    assert exact(relation, JOB).to_pydict() == {"job": ["Clerk", None]}


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_of_the_inputs_index_attributes_or_categories_comes_back(kind):
    categories = ["SECRET", "Clerk", "Nurse"]
    frame = pd.DataFrame(
        {
            "job": pd.Categorical(["Clerk", "Nurse"], categories, ordered=True),
            "was": pd.Categorical(["Clerk", "Clerk"], categories),
        },
        index=["SECRET1", "SECRET2"],
    )
    frame.attrs["owner"] = frame.columns.name = "SECRET"
    released = exact(KINDS[kind](frame), JOB, {"name": "was", "role": "keep"})
    table = as_arrow(released)
    assert table.to_pydict() == {"job": ["Clerk", "Nurse"], "was": ["Clerk", "Clerk"]}
    assert table["job"].chunk(0).dictionary.to_pylist() == JOB["values"]
    assert b"SECRET" not in pickle.dumps(released) + pickle.dumps(table)
    assert kind != "pandas" or released.index.equals(pd.RangeIndex(2))


@pytest.mark.parametrize("order", [["Low", "Middle", "High"], [3, 1, 2]])
@pytest.mark.parametrize("ordered", [False, True])
def test_ordered_categories_stay_ordered(order, ordered):
    frame = pd.DataFrame({"x": pd.Categorical(order[::-1] * 9, order, ordered)})
    drafted = twofold.release(
        frame, column_epsilon=40, schema=declared_draft(frame), shuffle=False
    ).table.x
    declared = exact(frame, {"name": "x", "values": order[::-1]}).x
    assert drafted.tolist() == declared.tolist() == frame.x.tolist()
    if ordered:
        assert drafted.dtype == frame.x.dtype
        assert declared.dtype == pd.CategoricalDtype(order[::-1], ordered=True)
    else:
        assert not getattr(drafted.dtype, "ordered", False)


def test_an_order_passes_through_parquet_without_its_unused_categories():
    cells = pd.Categorical(["High", "Low"] * 9, ["Low", "SECRET", "High"], ordered=True)
    pd.DataFrame({"x": cells}).to_parquet("in.parquet")
    twofold.release(
        "in.parquet", column_epsilon=40, schema=declared_draft("in.parquet"), output="out.parquet"
    )
    assert pd.read_parquet("out.parquet").x.dtype == pd.CategoricalDtype(["Low", "High"], True)


def test_timestamps_of_spark_keep_far_years():
    days = [datetime.datetime(9999, 12, 31), datetime.datetime(1600, 1, 1)]
    table = pa.table({"job": ["Clerk", "Nurse"], "until": days})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    released = exact("in.parquet", JOB, {"name": "until", "role": "keep"})
    assert released["until"].to_pylist() == days


class Unprintable:
    def __str__(self):
        raise RuntimeError("SECRET")


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"job": [Unprintable()]}),
        pd.DataFrame([["a"]], columns=pd.Index(["\ud800"], dtype=object)),
        pl.DataFrame({"job": pl.Series([1], dtype=pl.Int128)}),
        pl.LazyFrame({"job": ["SECRET"]}).cast(pl.Int8),
        pa.table({"job": pa.array([(1, 2, 3)], pa.month_day_nano_interval())}),
        pd.Series(["SECRET"]),
        np.array([["SECRET"]]),
        {"job": ["SECRET"]},
    ],
)
def test_what_cannot_be_taken_raises_an_error_of_twofold(data):
    with pytest.raises(twofold.Error) as caught:
        twofold.release(data, epsilon=1)
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))


def test_the_search_for_leaks_would_find_an_unused_category():
    assert b"SECRET" in pickle.dumps(pd.Series(pd.Categorical(["a"], ["a", "SECRET"])))


@pytest.mark.parametrize("kind", ["pandas", "polars", "pyarrow"])
def test_types_do_not_depend_on_protected_cells(kind):
    number = {"name": "n", "type": "integer", "bins": [0, 5, 10], "nullable": True}
    frames = [
        pd.DataFrame({"job": ["Clerk", "Nurse"], "n": np.array([1, 7], np.int8)}),
        pd.DataFrame({"job": [None, None], "n": [np.nan, 2.0]}),
    ]
    one, other = (as_arrow(exact(KINDS[kind](frame), JOB, number)).schema for frame in frames)
    assert one.equals(other, check_metadata=True)


def test_the_pattern_of_nulls_is_perturbed(key):
    frame = pd.DataFrame({"job": ["Clerk", None] * 2000})
    table = twofold.release(frame, epsilon=0.01, schema={"columns": [JOB]}, key=key).table
    # Hoeffding: 4,000 nearly fair coins stray by 0.06 less than once in 10^9 times.
    assert abs((table.job.isna() == frame.job.isna()).mean() - 0.5) < 0.06


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, decimal.Decimal("NaN")])
@pytest.mark.parametrize("present", [["Clerk"], ["Clerk", 7], []])
def test_every_kind_of_missing_is_missing(missing, present):
    frame = pd.DataFrame({"job": pd.Series([missing, *present], dtype=object)})
    released = exact(frame, JOB | {"values": ["Clerk", "7"]}).job
    assert released.isna().tolist() == [True] + [False] * len(present)
    assert released[1:].tolist() == [str(value) for value in present]


def test_booleans_nullable_integers_dates_and_odd_names():
    days = [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2), datetime.date(2020, 1, 3)]
    frame = pd.DataFrame(
        {
            0: [True, False, True],
            1.5: pd.array([True, None, False], "boolean"),
            ("a", "b"): pd.array([2, None, 1], "Int8"),
            "stamp": pd.to_datetime([days[1], None, days[0]]),
            "day": [days[1], days[0], days[0]],
            "band": pd.cut([1, 9, 1], [0, 5, 10]),
        }
    )
    before = frame.copy(deep=True)
    released = exact(
        frame,
        {"name": "0", "values": ["false", "true"]},
        {"name": "1.5", "values": ["false", "true"], "nullable": True},
        {"name": "('a', 'b')", "type": "integer", "bins": range(1, 4), "nullable": True},
        {"name": "stamp", "type": "date", "bins": days, "nullable": True},
        {"name": "day", "type": "date", "bins": days},
        {"name": "band", "values": ["(0, 5]", "(5, 10]"]},
    )
    pd.testing.assert_frame_equal(frame, before)
    expected = frame.astype({("a", "b"): "Int64", "stamp": "M8[ms]", "day": "M8[ms]"})
    expected["band"] = frame.band.astype(str).astype("category").cat.as_ordered()
    pd.testing.assert_frame_equal(released, expected)


@pytest.mark.parametrize("shuffle", [False, True])
def test_kept_columns_keep_their_cells_and_types(shuffle):
    frame = pd.DataFrame(
        {
            "job": ["Clerk", "Nurse"],
            7: np.array([1, 2], np.int32),
            "x": [0.1, np.nan],
            "at": pd.to_datetime(["2020-01-01 10:00", None]).tz_localize("Asia/Tokyo"),
            "text": ["007", " x "],
        }
    )
    kept = [{"name": str(name), "role": "keep"} for name in frame.columns[1:]]
    released = exact(frame, JOB, *kept, shuffle=shuffle).sort_values(7, ignore_index=True)
    pd.testing.assert_frame_equal(released.drop(columns="job"), frame.drop(columns="job"))
    released.loc[0, 7] = 9
    assert frame.loc[0, 7] == 1


@pytest.mark.parametrize(
    "kept",
    [
        pa.array(["", None], pa.string_view()),
        pa.array([1, None], pa.timestamp("ns", "Asia/Tokyo")),
        pa.array([[1, None], None], pa.list_(pa.time64("ns"))),
        pa.array([None, [1, 2]], pa.list_(pa.int8(), 2)),
        pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int8())),
        pa.array([{"a": [0.1]}, None]),
    ],
    ids=lambda kept: str(kept.type),
)
def test_a_kept_column_is_copied_with_a_type_that_cells_cannot_carry(kept):
    table = pa.table({"job": ["Clerk", "Nurse"], "kept": kept})
    assert exact(table, JOB, {"name": "kept", "role": "keep"})["kept"].equals(table["kept"])


def test_a_slice_of_a_chunked_table_is_read_from_its_offset():
    table = pa.concat_tables([pa.table({"job": ["Unseen", None, "Clerk"]})] * 2).slice(1, 4)
    assert exact(table, JOB).to_pydict() == table.to_pydict()


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"job": ["Clerk", "SECRET"]}), 'row 2, column "job"'),
        (pd.DataFrame({"job": ["Clerk", {"SECRET"}]}), 'row 2, column "job"'),
        (pd.DataFrame({"job": ["SECRET\ud800"]}, dtype=object), 'column "job"'),
        (pl.DataFrame({"job": [{"SECRET"}]}, {"job": pl.Object}), "Python objects"),
        (pd.DataFrame([["Clerk", "SECRET"]], columns=["job", "job"]), "job"),
        (pd.DataFrame({"job": []}), "no rows"),
        (pd.DataFrame(), "no columns"),
    ],
)
def test_a_bad_frame_is_refused_without_showing_a_cell(frame, cause):
    with pytest.raises(twofold.InputError, match=cause) as caught:
        exact(frame, JOB)
    assert "SECRET" not in str(caught.value)
    assert caught.value.__context__ is None
