"""A timestamp has the day and the time of its column's own zone."""

import random
import shutil
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import twofold
from support.releasing import read_rows

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")

DAYS = {"name": "x", "type": "date", "bins": ["2024-02-29", "2024-03-01", "2024-03-02"]}
KEPT = [{"name": "x", "role": "keep"}, {"name": "y", "values": ["a", "b"]}]
BERLIN = ZoneInfo("Europe/Berlin")


def exact(data, *columns, **options):
    schema = {"format": 2, "columns": columns}
    return twofold.release(data, column_epsilon=40, schema=schema, **options).table


def as_file(frame):
    frame.to_parquet("in.parquet")
    return "in.parquet"


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.from_pandas, pa.table, as_file])
def test_midnight_in_berlin_is_not_the_day_before(kind):
    frame = pd.DataFrame({"x": [datetime(2024, 3, 1, tzinfo=BERLIN)] * 20})
    frame["y"] = frame.x + pd.Timedelta(minutes=30)
    times = {"name": "y", "type": "time", "bins": ["00:30", "00:31", "24:00"]}
    exact(kind(frame), DAYS, times, output="out.csv")
    assert read_rows("out.csv") == [{"x": "2024-03-01", "y": "00:30"}] * 20


def test_one_persons_zone_does_not_change_the_day_of_the_others():
    first = datetime(2024, 2, 29, 20, tzinfo=timezone(timedelta(hours=-8)))
    cells = pd.Series([first, *[datetime(2024, 3, 1, tzinfo=BERLIN)] * 20], dtype=object)
    exact(pd.DataFrame({"x": cells}), DAYS, output="out.csv")
    assert Counter(row["x"] for row in read_rows("out.csv")) == {"2024-02-29": 1, "2024-03-01": 20}


@pytest.mark.parametrize(
    "name", ["Europe/Dublin", "America/Havana", "Australia/Lord_Howe", "Pacific/Apia", "-03:30"]
)
def test_kept_times_agree_with_python_and_come_back_to_the_microsecond(name):
    zone = timezone(-timedelta(hours=3.5)) if name[0] == "-" else ZoneInfo(name)
    draw, start = random.Random(1), datetime(2011, 1, 1, tzinfo=UTC)
    # Every half hour of a year takes in the changes of the clocks.
    instants = [start + timedelta(minutes=30 * n) for n in range(366 * 48)]
    instants += [start + timedelta(days=draw.uniform(-60_000, 60_000)) for _ in range(500)]
    table = pa.table(
        {"x": pa.array(instants, pa.timestamp("us", name)), "y": ["a"] * len(instants)}
    )

    exact(table, *KEPT, shuffle=False, output="out.csv")
    cells = [datetime.fromisoformat(row["x"]) for row in read_rows("out.csv")]
    local = [instant.astimezone(zone) for instant in instants]
    assert [cell.replace(tzinfo=None) for cell in cells] == [t.replace(tzinfo=None) for t in local]
    assert [cell.utcoffset() for cell in cells] == [
        t.utcoffset() if t.fold else None for t in local
    ]

    exact(table, *KEPT, output="out.parquet")
    assert pq.read_table("out.parquet")["x"].sort().equals(table["x"].sort())


@pytest.mark.parametrize("name", ["Mars/Olympus", "/etc/localtime", "../zoneinfo/Europe/Berlin"])
def test_an_unknown_zone_is_refused(name):
    table = pa.table({"x": pa.array([0], pa.timestamp("s", name))})
    with pytest.raises(twofold.InputError, match="does not know its time zone"):
        exact(table, DAYS)


def test_an_older_key_which_read_utc_is_refused(root):
    key = Path(shutil.copy(root / "tests/formats-1/key.json", "old.key"))
    frame = pd.DataFrame({"x": [datetime(2024, 3, 1, tzinfo=UTC)] * 20})
    exact(frame, DAYS, key=key)
    with pytest.raises(twofold.UsageError, match="keygen"):
        exact(frame.assign(x=frame.x.dt.tz_convert(BERLIN)), DAYS, key=key)
