"""Timestamps, durations and partial dates, from file to file."""

import datetime
import random
import sqlite3
import statistics
from contextlib import closing
from pathlib import Path

import pytest

from support.releasing import BUDGETS, Releaser, read_rows, write_rows, write_schema

ARRIVED = (
    'name = "arrived", type = "timestamp", bins = [2023-01-01, 2024-01-01, 2025-01-01], '
    'time_bins = ["00:00", "08:00", "12:00", "18:00", "24:00"]'
)
LEFT = 'name = "left", type = "timestamp", since = "arrived", bins = ["0:00", "1:00", "48:00"]'
WAITED = 'name = "waited", type = "duration", bins = ["0:00", "1:00", "24:00", "48:00"]'


def moment(text):
    return datetime.datetime.strptime(text, "%Y-%m-%d %H:%M:%S")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-02-29 13:05:31",
        "2024-02-29T13:05:31.25+01:00",
        "29FEB2024:13:05:31",
        "29-FEB-24 01.05.31.000000 PM",
        "2/29/2024 1:05 pm",
        "20240229 13:05",
    ],
)
def test_a_timestamp_keeps_its_time_of_day_however_it_is_written(twofold, cell):
    write_schema([ARRIVED])
    write_rows("in.csv", "arrived", [[cell]] * 20 + [["2023-05-01"]] * 20)
    moments = [moment(row["arrived"]) for row in Releaser(twofold).rows()]
    assert all(m.year == 2024 and 12 <= m.hour < 18 for m in moments[:20])
    assert all(m.year == 2023 and m.hour < 8 for m in moments[20:])


def write_stays(count=3000):
    draw = random.Random(1)
    rows = []
    for who in range(count):
        arrived = datetime.datetime(2023, 1, 1, 8) + datetime.timedelta(
            days=draw.randrange(700), seconds=draw.randrange(4 * 3600)
        )
        stay = datetime.timedelta(seconds=draw.randrange(3600))
        waited = f"{draw.randrange(24, 48)}:{draw.randrange(60):02}:00"
        rows.append([who, arrived, arrived + stay, waited] if who % 10 else [who, "", "", waited])
    write_rows("in.csv", "who,arrived,left,waited", rows)
    write_schema(['name = "who", role = "drop"', ARRIVED + ", nullable = true", LEFT, WAITED])


@pytest.mark.parametrize(
    "flags", [*BUDGETS.values(), (*BUDGETS["curator"], "--person", "who", "--max-rows", 2)]
)
def test_nobody_leaves_before_arriving(twofold, flags):
    write_stays()
    Releaser(twofold).run(*flags, "--tally", "tally.json")
    rows = read_rows("out.csv")
    assert list(rows[0])[-3:] == ["arrived", "left", "waited"]
    stays = [(moment(row["arrived"]), moment(row["left"])) for row in rows if row["left"]]
    assert all(arrived <= left for arrived, left in stays)
    assert 8 <= statistics.median(arrived.hour for arrived, _ in stays) < 12
    twofold("estimate", "tally.json", "--by", "arrived (time of day)")
    twofold("replicate", "out.csv", "-o", "copies", "--count", 2)


@pytest.mark.parametrize("ending", ["parquet", "dta", "sav", "sqlite", "xlsx"])
def test_typed_formats_hold_both_and_are_read_back(twofold, ending):
    write_stays(100)
    exact = "--schema", "s.toml", "--column-epsilon", 40, "--no-shuffle"
    twofold("release", "in.csv", "-o", f"typed.{ending}", *exact)
    twofold("release", f"typed.{ending}", "-o", "out.csv", *exact)
    for before, after in zip(read_rows("in.csv"), read_rows("out.csv"), strict=True):
        assert after["arrived"][:4] == before["arrived"][:4]
        assert not after["arrived"] or 8 <= moment(after["arrived"]).hour < 12
        assert 24 <= int(after["waited"].split(":")[0]) < 48
    if ending == "sqlite":
        with closing(sqlite3.connect("typed.sqlite")) as database:
            assert "DATETIME" in database.execute("SELECT sql FROM sqlite_master").fetchone()[0]


def test_a_kept_or_dropped_timestamp_has_no_time_of_day_of_its_own(twofold):
    write_schema([ARRIVED, WAITED])
    write_rows("in.csv", "arrived,waited", [["2024-02-29 13:05:31", "2 days 01:00:00"]] * 9)
    kept = Releaser(twofold).rows("--column-epsilon", 40, "--keep", "arrived")
    assert {row["arrived"] for row in kept} == {"2024-02-29 13:05:31"}
    assert list(Releaser(twofold).rows("--column-epsilon", 40, "--drop", "arrived")[0]) == [
        "waited"
    ]
    Path("in.csv").write_text("2024-02-29 13:05:31,0:30\n" * 9)
    assert len(Releaser(twofold).rows("--column-epsilon", 40, "--no-header")) == 9


def test_years_and_months_among_dates_fall_in_their_bins(twofold):
    write_schema(['name = "onset", type = "date", bins = [1994-01-01, 1994-05-01, 1995-01-01]'])
    write_rows("in.csv", "onset", [["1994"], ["1994-02"], ["Jun 1994"], ["1994-03-17"]])
    early = [row["onset"] < "1994-05" for row in Releaser(twofold).rows()]
    assert early == [False, True, False, True]


@pytest.mark.parametrize(
    ("column", "advice"),
    [
        (LEFT.replace('"0:00", "1:00", "48:00"', "0, 1, 7"), '"48:00" for two days'),
        (LEFT + ', time_bins = ["00:00", "24:00"]', "no `since`"),
        (
            'name = "t", type = "timestamp", bins = ["2023-01-01 08:00:00", 2024-01-01]',
            "YYYY-MM-DD",
        ),
    ],
)
def test_mistaken_edges_are_explained(twofold, column, advice):
    write_schema([ARRIVED, column])
    assert advice in Releaser(twofold).refusal()
