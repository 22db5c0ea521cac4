"""Weights, and the totals that they are raked to."""

import random
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from support.collecting import load
from support.keys import write_key
from support.releasing import BUDGETS, EXACT, Releaser, read_rows, write_rows, write_schema

AREA = 'name = "area", values = ["a", "b", "c"]'
AGE = 'name = "age", type = "integer", bins = [0, 40, 90]'
GROUP = 'name = "group", from = "age", bins = [0, 18, 90], bands = ["child", "adult"]'
WEIGHT = 'name = "w", type = "integer", bins = [1, 50, 100, 400], weight = true'
AREAS = {"a": 100_000, "b": 150_000, "c": 50_000}
GROUPS = {"child": 70_000, "adult": 230_000}
BY_AREA = "[totals]\narea = { a = 100000, b = 150000, c = 50000 }"
TOTALS = f"{BY_AREA}\ngroup = {{ child = 70000, adult = 230000 }}"


@pytest.fixture
def release(twofold):
    return Releaser(twofold)


def people(count=2000):
    draw = random.Random(1)
    return [(draw.choice("abc"), draw.randrange(90), draw.randrange(1, 200)) for _ in range(count)]


def sums(rows, column):
    counter = Counter()
    for row in rows:
        counter[row[column]] += float(row["w"])
    return counter


def check_totals(rows):
    # Rounding leaves less than one unit in each of the six combinations.
    assert sums(rows, "area") == pytest.approx(AREAS, abs=2.1)
    assert sums(rows, "group") == pytest.approx(GROUPS, abs=3.1)


@pytest.mark.parametrize("budget", BUDGETS.values(), ids=BUDGETS)
@pytest.mark.parametrize("area", [AREA, f'{AREA}, role = "keep"'])
def test_the_weights_add_up_to_every_total(release, budget, area):
    write_schema([area, AGE, GROUP, WEIGHT], TOTALS)
    write_rows("in.csv", "area,age,w", people())
    check_totals(release.rows(*budget))
    receipt = load("out.csv.receipt.json")
    assert (receipt["rows"], receipt["totals"]) == (2000, {"area": AREAS, "group": GROUPS})


def test_raking_scales_the_weights_and_changes_nothing_else(release):
    write_rows("in.csv", "area,age,w", people())
    write_schema([AREA, AGE, WEIGHT])
    before = release.rows()
    write_schema([AREA, AGE, WEIGHT], BY_AREA)
    factors = {area: AREAS[area] / total for area, total in sums(before, "area").items()}
    for old, new in zip(before, release.rows(), strict=True):
        assert abs(int(new.pop("w")) - int(old.pop("w")) * factors[old["area"]]) < 1.3
        assert new == old


def test_many_shuffled_batches_give_the_totals_on_any_number_of_threads(release):
    write_schema([AREA, AGE, GROUP, WEIGHT.replace("integer", "decimal")], TOTALS)
    write_rows("in.csv", "area,age,w", people(70_000))
    rows = release.rows("--epsilon", 2, "--shuffle", "--threads", 3)
    assert rows == release.rows("--epsilon", 2, "--shuffle", "--threads", 1)
    # Each row's rounding error is below 0.01, so this is eight standard errors.
    assert sums(rows, "area") == pytest.approx(AREAS, abs=8 * 0.005 * 70_000**0.5)


def test_stata_holds_weights_that_outgrow_their_bins(release):
    write_schema([AREA, WEIGHT.replace("50, 100, 400", "9")], BY_AREA)
    write_rows("in.csv", "area,w", [(area, 1) for area in "abc"])
    release.run(*EXACT, "--no-shuffle", output="out.dta")
    assert pd.read_stata("out.dta")["w"].tolist() == pytest.approx(list(AREAS.values()), abs=1)


def test_a_total_that_no_released_row_can_carry_gets_a_warning(release):
    write_schema([AREA, WEIGHT], BY_AREA)
    write_rows("in.csv", "area,w", [("a", 1), ("b", 1)] * 20)
    assert 'by 100.0% for "c" in column "area"' in release.run(*EXACT)


def test_collected_weights_are_raked(twofold):
    write_schema([AREA, AGE, GROUP, WEIGHT], TOTALS)
    write_rows("in.csv", "area,age,w", people())
    twofold("plan", "--schema", "s.toml", "--epsilon", 2, "-o", "plan.json")
    assert load("plan.json")["format"] == 1
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl", "--key", write_key())
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    twofold("restore", "r.jsonl", "--model", "model.json", "-o", "out.csv")
    check_totals(read_rows("out.csv"))


def test_a_person_with_several_rows_counts_once(release):
    visit = 'name = "visit", values = ["x", "y"]'
    write_schema(['name = "id", role = "drop"', AREA, AGE, GROUP, WEIGHT, visit], TOTALS)
    rows = [(i, *person, visit) for i, person in enumerate(people()) for visit in "xy"]
    write_rows("in.csv", "id,area,age,w,visit", rows)
    flags = ["--epsilon", 4, "--person", "id", "--max-rows", 2, "--per-person"]
    check_totals({row["id"]: row for row in release.rows(*flags, "area,age,w")}.values())
    assert "[totals]" in release.run(*flags, "area,age", status=2)


def test_the_unit_of_linked_tables_has_the_totals(twofold):
    Path("db").mkdir()
    write_rows("db/people.csv", "id,area,age,w", [(i, *row) for i, row in enumerate(people())])
    write_rows("db/visits.csv", "id,kind", [(i, "x") for i in range(0, 2000, 2)])
    columns = ", ".join(f"{{ {column} }}" for column in [AREA, AGE, GROUP, WEIGHT])
    totals = TOTALS.replace("[totals]", "[tables.totals]")
    unit = f'[[tables]]\nname = "people"\nkey = "id"\ncolumns = [{columns}]'
    child = """[[tables]]
        name = "visits"
        parent = { table = "people", columns = "id", max_rows = 1 }
        columns = [{ name = "kind", values = ["x", "y"] }]"""
    command = ["release", "db", "-o", "out", "--schema", "s.toml", "--epsilon", 4]
    Path("s.toml").write_text(f'format = 2\nunit = "people"\n{unit}\n{child}\n{totals}')
    assert "only the unit" in twofold(*command, status=3).stderr
    Path("s.toml").write_text(f'format = 2\nunit = "people"\n{unit}\n{totals}\n{child}')
    twofold(*command)
    check_totals(read_rows("out/people.csv"))


@pytest.mark.parametrize(
    ("columns", "rest", "advice"),
    [
        ([AREA, AGE], BY_AREA, "`weight = true`"),
        ([AREA, f'{WEIGHT}, role = "keep"'], BY_AREA, "a protected column"),
        ([AREA, WEIGHT], BY_AREA.replace(", c = 50000", ""), 'lacks "c"'),
        ([AREA, WEIGHT], BY_AREA.replace("c =", "d ="), '"d" is not a value'),
        ([AREA, WEIGHT], BY_AREA.replace("c = 50000", "c = 0"), "positive"),
        ([AREA, AGE, WEIGHT], f"{BY_AREA}\nage = {{ 0 = 1000, 40 = 1000 }}", "contradict"),
        ([AREA, WEIGHT], f'{BY_AREA}\n[[forbid]]\nw = [1]\narea = ["a"]', "no rule"),
        ([WEIGHT, f"{AGE}, weight = true"], "", "the weight already"),
    ],
)
def test_a_mistake_in_the_totals_says_what_to_change(release, columns, rest, advice):
    write_schema(columns, rest)
    assert advice in release.refusal()
