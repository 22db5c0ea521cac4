"""Numbers, dates and times."""

import json
import random
import statistics
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from support.collecting import load, run_client
from support.releasing import BUDGETS, EXACT, Releaser, read_rows, write_rows, write_schema

AGE = 'name = "age", type = "integer", bins = [0, 18, 65, 120]'
SEX = 'name = "sex", values = ["f", "m"]'


@pytest.fixture
def release(twofold):
    return Releaser(twofold)


def one_column(release, column, cells, *flags, version=2):
    write_schema([f'name = "x", {column}', SEX], version=version)
    write_rows("in.csv", "x,sex", [(cell, "f") for cell in cells])
    return [row["x"] for row in release.rows(*flags)]


@pytest.mark.parametrize("top", [10**6, 10**9])
def test_a_skewed_amount_keeps_its_mean(release, top):
    # The quantiles of a log-normal distribution, and a heap at zero.
    normal = statistics.NormalDist(10, 1)
    pay = [0] * 5000 + [int(2.718281828 ** normal.inv_cdf(i / 20001)) for i in range(1, 20001)]
    column = f'type = "integer", bins = [0, 1, 10000, 25000, 50000, 100000, {top}]'
    sloped = [int(cell) for cell in one_column(release, column, pay)]
    assert sloped.count(0) == 5000
    assert statistics.mean(sloped) == pytest.approx(statistics.mean(pay), rel=0.1)
    assert statistics.median(sloped) == pytest.approx(statistics.median(pay), rel=0.05)


def test_an_even_column_stays_even_in_uneven_bins(release):
    cells = one_column(release, 'type = "integer", bins = [0, 10, 30, 1000]', [*range(1000)] * 20)
    # Six standard errors of the mean of 20,000 even draws from 0 to 999.
    assert statistics.mean(map(int, cells)) == pytest.approx(499.5, abs=6 * 289 / 20000**0.5)


def test_special_codes_are_values_however_they_are_spelled(release):
    column = 'type = "integer", bins = [0, 10], special = [-9, 5, "<1"], missing = [7, "n/a"]'
    cells = ["-9", "-9.0", "05", "<1", "7.0", "N/A", *["3"] * 400]
    released = one_column(release, f"{column}, nullable = true", cells)
    assert released[:6] == ["-9", "-9", "5", "<1", "", ""]
    assert set(released[6:]) == set("01234689")
    values = load("out.csv.receipt.json")["columns"][0]["values"]
    assert values == ["[0, 10)", "-9", "5", "<1", None]


def test_a_special_date_matches_in_any_notation(release):
    column = 'type = "date", bins = [2020-01-01, 2020-01-02], special = [9999-12-31]'
    assert one_column(release, column, ["31.12.9999", "2020-01-01"]) == ["9999-12-31", "2020-01-01"]


def test_round_to_gives_multiples_where_the_bin_holds_one(release):
    column = 'type = "decimal", bins = [-1.2, 0.1, 0.12, 1.01], round_to = 0.5'
    released = one_column(release, column, ["-1", "0.1", "1"] * 300)
    assert set(released[0::3]) == {"-1.00", "-0.50", "0.00"}
    assert set(released[1::3]) == {"0.10", "0.11"}
    assert set(released[2::3]) == {"0.50", "1.00"}


def test_bands_are_published_and_evaluated_even_if_they_look_like_numbers(release, twofold):
    column = 'type = "integer", bins = [0, 20, 99], bands = [50, "20 or more"], special = [-1]'
    assert one_column(release, column, [3, 50, -1] * 9) == ["50", "20 or more", "-1"] * 9
    done = twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml", "--json")
    assert json.loads(done.stdout)["tvd1"] == 0


def test_months_are_read_in_their_usual_spellings(release):
    column = 'type = "month", bins = ["2024-01", "2024-02", "2024-03", "2024-04"]'
    cells = [
        "2024-02",
        "2/2024",
        "Feb 2024",
        "feb-24",
        "202402",
        "2024M02",
        "2024年2月",
        "2024-02-29",
    ]
    assert one_column(release, column, [*cells, "1999-12"]) == ["2024-02"] * 8 + ["2024-01"]


def test_times_are_read_in_their_usual_spellings(release):
    column = 'type = "time", bins = ["00:00", "00:01", 20:05:00, "20:06", "24:00"]'
    cells = ["20:05", "20:05:59.5", "8:05 PM", "8:05p.m.", "2024-02-29T20:05:00Z", "12:00 am"]
    assert one_column(release, column, cells) == ["20:05"] * 5 + ["00:00"]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ('type = "time", bins = ["00:00", "24:00"]', "25:17", "not a time of day"),
        ('type = "month", bins = ["2024-01", "2025-01"]', "2024-17", "not a month"),
        ('type = "integer", bins = [0, 9], missing = [917]', "917", "nullable"),
    ],
)
def test_a_bad_cell_is_named_and_not_shown(release, column, cell, cause):
    write_schema([f'name = "x", {column}', SEX])
    write_rows("in.csv", "x,sex", [(cell, "f")])
    message = release.run(*EXACT, status=3)
    assert cause in message
    assert cell not in message


@pytest.mark.parametrize(
    ("column", "advice"),
    [
        (f"{AGE}, special = [-9, -9.0]", "twice"),
        (f'{AGE}, special = [9], missing = ["9.0"]', "already"),
        (f'{AGE}, bands = ["a", "b"]', "3 and not 2"),
        (f'{AGE}, bands = ["a", "b", "a"]', "twice"),
        (f"{AGE}, round_to = 0.5", "no more decimals"),
        (f"{SEX}, special = [9]", "needs a `type`"),
        ('name = "x", type = "integer", bins = [0, 1, 9], special = [0]', "bin [0, 1)"),
        ('name = "x", type = "time", bins = ["8:00", "09:00"]', "HH:MM"),
        ('name = "x", type = "month", bins = [2024-01-15, 2025-01-01]', "YYYY-MM"),
        ('name = "x", type = "integer", bins = [-1, 9], weight = true', "not negative"),
        (f"{SEX}, weight = true", "a weight is"),
    ],
)
def test_a_mistake_in_a_column_says_what_to_change(release, column, advice):
    write_schema([column])
    assert advice in release.refusal()


def test_both_formats_take_every_key_and_draw_alike(release):
    column = 'type = "integer", bins = [0, 18, 65, 120], special = [-9], round_to = 5'
    cells = [-9, *range(100)]
    assert one_column(release, column, cells, version=1) == one_column(release, column, cells)


def test_a_stored_bin_that_holds_only_a_missing_number_still_opens(release):
    write_schema(['name = "x", type = "integer", bins = [0, 9, 10]'], 'missing = ["9"]', version=1)
    write_rows("in.csv", "x", [(3,), (12,)])
    assert release.rows()[1] == {"x": "9"}


def test_titles_and_labels_reach_the_receipt_and_stata(release):
    write_schema([f'{AGE}, label = "How old?", special = [-99999]', SEX], 'title = "Staff"')
    write_rows("in.csv", "age,sex", [(-99999, "f"), (30, "m")])
    release.run(*EXACT, "--no-shuffle", output="out.dta")
    assert load("out.dta.receipt.json")["title"] == "Staff"
    with pd.read_stata("out.dta", iterator=True) as reader:
        assert reader.variable_labels()["age"] == "How old?"
        assert reader.read()["age"][0] == -99999


def test_parquet_holds_a_column_as_its_special_codes_allow(release):
    number = 'type = "integer", bins = [0, 9]'
    write_schema(
        [f'name = "a", {number}, special = [-9]', f'name = "b", {number}, special = ["N"]']
    )
    write_rows("in.csv", "a,b", [(-9, "N")])
    release.run(*EXACT, output="out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [{"a": -9, "b": "N"}]


@pytest.mark.parametrize("budget", BUDGETS.values(), ids=BUDGETS)
def test_every_released_number_is_one_that_the_schema_allows(release, budget):
    draw = random.Random(1)
    cells = [draw.choice([-9, draw.randrange(500)]) for _ in range(2000)]
    column = 'type = "integer", bins = [0, 100, 500], special = [-9], round_to = 50'
    released = one_column(release, column, cells, *budget)
    assert set(released) == {"-9", *map(str, range(0, 500, 50))}


def plan_of(twofold):
    return json.loads(
        twofold("plan", "--schema", "s.toml", "--column-epsilon", 40, "-o", "-").stdout
    )


def test_a_plan_stays_the_same_while_a_client_needs_nothing_new(twofold):
    write_schema([AGE, SEX], version=1)
    old = plan_of(twofold)
    write_schema([f'{AGE}, round_to = 5, label = "Age", weight = true', SEX], 'title = "Staff"')
    new = plan_of(twofold)
    assert new.pop("publishing")["title"] == "Staff"
    assert new == old
    write_schema([f"{AGE}, special = [-9]", SEX])
    assert plan_of(twofold)["format"] == 2


def test_a_plan_whose_two_schemas_disagree_is_refused(twofold):
    write_schema([AGE])
    plan = plan_of(twofold)
    plan["schema"]["columns"][0]["bins"][1] = 16
    Path("plan.json").write_text(json.dumps(plan))
    write_rows("in.csv", "age", [(17,)])
    done = twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r", status=3)
    assert "changed after it was made" in done.stderr


def test_the_browser_client_and_a_table_give_the_same_codes(twofold):
    write_schema(
        [
            'name = "n", type = "decimal", digits = 1, bins = [0, 0.3, 9], missing = [5]'
            ', special = [-9, 0.55, "N"], nullable = true',
            'name = "m", type = "month", bins = ["2024-01", "2024-03", "2025-01"]',
            'name = "t", type = "time", bins = ["00:00", "08:30", "24:00"]',
        ]
    )
    rows = [
        ("-9.0", "2024-02", "08:29"),
        ("n", "2024-03", "08:30:00"),
        ("5.0", "2024-03-01", "24:00"),
        ("0.29", "2023-12", "0:00"),
        ("0.55", "2030-01", "23:59"),
        ("0.5", "2024-02-29", "08:31"),
    ]
    write_rows("in.csv", "n,m,t", rows)
    plan = plan_of(twofold)
    Path("plan.json").write_text(json.dumps(plan))
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl", "--no-shuffle")
    ours = [json.loads(line)["answers"] for line in Path("r.jsonl").read_text().splitlines()]
    people = run_client(plan, [{"answers": dict(zip("nmt", row, strict=True))} for row in rows])
    assert [person["report"]["answers"] for person in people["people"]] == ours
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    twofold("restore", "r.jsonl", "--model", "model.json", "-o", "out.csv", "--no-shuffle")
    assert [row["n"] for row in read_rows("out.csv")][:3] == ["-9", "N", ""]
