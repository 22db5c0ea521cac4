"""What the receipt, the warnings and the forecast say of columns and pairs."""

import json
from pathlib import Path

import pytest

from support.keys import write_key
from support.releasing import EXACT, write_rows, write_schema


@pytest.fixture
def release(twofold, root):
    """Returns what the program said, and the receipt."""
    write_key("key", "07" * 32)

    def run(table, schema, *flags):
        fixed = ("-o", "out.csv", "--force", "--key", "key", "--schema", schema)
        said = twofold("release", table, *fixed, *flags).stderr
        return said, json.loads(Path("out.csv.receipt.json").read_text())

    return run


def grades_of(graded):
    return {tuple(pair["columns"]): pair["grade"] for pair in graded["pairs"]}


@pytest.mark.parametrize(("epsilon", "grade"), [(1, "not measured"), (8, "reliable")])
def test_sex_by_income_on_adult(release, data, epsilon, grade):
    _, receipt = release(
        data / "adult/adult9.csv", data / "adult/adult9.toml", "--epsilon", epsilon
    )
    assert grades_of(receipt)["sex", "income"] == grade


@pytest.mark.parametrize(
    "budget",
    [
        "--epsilon 8",
        "--epsilon 1 --trust curator --keep region",
        "--column-epsilon 3 --keep sex",
        "--column-epsilon 4 --method invariant",
        "--column-epsilon 4 --method uniform",
    ],
)
def test_errors_keep_within_their_bounds_which_are_not_idle(twofold, release, root, budget):
    people, schema = root / "examples/people.csv", Path("s.toml")
    schema.write_text(people.with_suffix(".toml").read_text().partition("[[forbid]]")[0])
    _, receipt = release(people, schema, *budget.split())
    done = twofold("evaluate", people, "out.csv", "--schema", schema, "--json")
    found = json.loads(done.stdout)
    errors = {tuple(pair["columns"]): pair["tvd2"] for pair in found["pairs"]}
    errors |= {(column["name"],): column.get("tvd1") for column in found["columns"]}
    graded = [one for one in receipt["pairs"] + receipt["columns"] if "error_bound" in one]
    ratios = [
        errors[tuple(one.get("columns") or [one["name"]])] / one["error_bound"] for one in graded
    ]
    assert len(ratios) > 25
    assert sum(ratio <= 1 for ratio in ratios) >= 0.8 * len(ratios)
    assert max(ratios) > 1 / 3
    assert all(one["error_bound"] <= 0.05 for one in graded if one["grade"] == "reliable")


def test_a_small_table_is_warned_of_its_pairs(release, root):
    people, schema = root / "examples/people.csv", root / "examples/people.toml"
    Path("few.csv").write_text("".join(people.read_text().splitlines(True)[:241]))
    said, _ = release("few.csv", schema, "--epsilon", 8)
    assert "warning: 240 rows at this budget tell little of how columns are related" in said
    assert "warning" not in release(people, schema, "--epsilon", 8)[0]


def test_a_rare_value_is_not_measured_although_its_table_is_close(release):
    write_schema([f'name = "{name}", values = [0, 1]' for name in ("a", "b", "rare")])
    write_rows("in.csv", "a,b,rare", [(i % 2, i // 2 % 2, int(i < 9)) for i in range(9000)])
    grades = grades_of(release("in.csv", "s.toml", "--epsilon", 2)[1])
    assert (grades["a", "b"], grades["a", "rare"]) == ("reliable", "not measured")
    assert set(grades_of(release("in.csv", "s.toml", *EXACT)[1]).values()) == {"reliable"}


def test_the_forecast_grades_pairs(twofold, root):
    plan = ("plan", "--schema", root / "examples/people.toml", "--epsilon", 8, "--rows")
    few, many = (json.loads(twofold(*plan, rows, "--json").stdout) for rows in (100, 10**6))
    assert set(grades_of(few).values()) == {"not measured"}
    assert (
        set(grades_of(many).values())
        == {column["grade"] for column in many["columns"]}
        == {"reliable"}
    )
    assert "Pairs of columns: 28 not measured." in twofold(*plan, 100).stdout
