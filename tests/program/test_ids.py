"""An id that repeats stops a run, since ε would hold for each row and not for each person."""

import random
from pathlib import Path

import pytest

from support.collecting import load
from support.releasing import read_rows, write_rows, write_schema

RELEASE = ["release", "in.csv", "--schema", "s.toml", "--epsilon", 4, "-o", "out.csv", "--force"]


def write(names, rows, role="drop", settings=""):
    """A table of these columns and a protected one."""
    draw = random.Random(1)
    write_rows("in.csv", f"{names},ill", [(*row, draw.choice(["no", "yes"])) for row in rows])
    columns = [f'name = "{name}", role = "{role}"' for name in names.split(",")]
    write_schema([*columns, 'name = "ill", values = ["no", "yes"]'], settings)


def mixed(rows):
    return random.Random(2).sample(rows, len(rows))


def drawn(*sizes, rows=3000):
    draw = random.Random(3)
    return [tuple(draw.randrange(size) for size in sizes) for _ in range(rows)]


VISITS = [(f"P{person:04}",) for person in range(200) for _ in range(1 + person % 4)]
NESTED = [(site, number) for site in range(6) for number in range(15) for _ in range(4)]
HOUSEHOLDS = [(area, number) for area in range(40) for number in range(25)]
REPEATED = {
    "together": ("patient_id", VISITS),
    "mixed": ("patient_id", mixed(VISITS)),
    "once in many": ("respondent", [*((person,) for person in range(30_000)), (17,)]),
    "many rows each": ("user_id", [(row % 50,) for row in range(5000)]),
    "household": ("hhid", [(1000 + row // 3,) for row in range(600)]),
    "known by its cells": ("ref", mixed(VISITS)),
    "known by its runs": ("v1", [(row // 3,) for row in range(600)]),
    "two columns": ("site,subject", NESTED),
    "two columns, mixed": ("site,subject", mixed(NESTED)),
    "two columns without names": ("v1,v2", NESTED),
    "two columns, stacked waves": ("cluster,household", HOUSEHOLDS * 3),
}
PEOPLE = {
    "unique": ("patient_id", [(person,) for person in range(3000)]),
    "missing": ("patient_id", [(person if person % 3 else "",) for person in range(3000)]),
    "weights": ("fnlwgt", [(100_000 + 7 * cell,) for (cell,) in drawn(2000)]),
    "large groups": ("zip,hospital_id,county", drawn(30, 40, 25)),
    "sorted groups": ("hospital_id,ward", sorted(drawn(25, 3))),
    "school subjects": ("subject", [(["art", "law", "maths"][row % 3],) for row in range(600)]),
    "periods": (
        "month,quarter",
        [
            (f"{1980 + n // 4}-{1 + n % 12:02}", f"{1980 + n // 4}q{1 + n % 4}")
            for n in range(90)
            for _ in range(4)
        ],
    ),
    "dates in either order": (
        "us,eu",
        [(f"0{1 + d // 9}/1{d % 9}/2020", f"1{d % 9}/0{1 + d // 9}/2020") for d in range(80)] * 3,
    ),
    "yes or no": ("case", drawn(2)),
    "sorted dates": (
        "day",
        [(f"2024-0{1 + d // 100}-{1 + d // 4 % 25:02}",) for d in range(900)],
    ),
}


@pytest.mark.parametrize("case", REPEATED)
def test_a_repeated_id_is_refused_until_somebody_vouches_for_the_rows(twofold, case):
    names, rows = REPEATED[case]
    write(names, rows)
    said = twofold(*RELEASE, status=3).stderr
    assert all(word in said for word in (names.split(",")[-1], "--person", "--rows-are-people"))
    assert not Path("out.csv").exists()
    twofold(*RELEASE, "--rows-are-people")
    assert len(read_rows("out.csv")) == len(rows)


@pytest.mark.parametrize("role", ["drop", "keep"])
@pytest.mark.parametrize("case", PEOPLE)
def test_other_columns_stop_nothing(twofold, case, role):
    write(*PEOPLE[case], role)
    twofold(*RELEASE)


def test_both_parts_of_an_id_are_named(twofold):
    write("site,subject", NESTED)
    assert 'column "site" and column "subject"' in twofold(*RELEASE, status=3).stderr


def test_a_long_table_is_judged_by_a_part_of_its_people(twofold):
    people = [(person,) for person in range(600_000)]
    write("id", people)
    twofold(*RELEASE)
    write("id", people + people[::6000])
    twofold(*RELEASE, status=3)


def test_the_receipt_says_what_epsilon_is_for(twofold):
    write("patient_id", VISITS)
    twofold(*RELEASE, "--rows-are-people")
    receipt = load("out.csv.receipt.json")
    assert (receipt["unit"], receipt["rows"]) == ("person", len(VISITS))
    person = ["--person", "patient_id", "--max-rows", 4]
    twofold(*RELEASE, *person)
    receipt = load("out.csv.receipt.json")
    assert (receipt["unit"], receipt["unit_id"], receipt["rows"]) == ("person", "patient_id", 200)
    twofold(*RELEASE, *person, "--rows-are-people", status=2)


def test_reports_are_checked_too_and_the_schema_may_vouch(twofold):
    plan = ["plan", "--schema", "s.toml", "--epsilon", 4, "-o", "plan.json", "--force"]
    randomize = ["randomize", "in.csv", "--plan", "plan.json", "-o", "-"]
    write("patient_id", VISITS, "keep")
    twofold(*plan)
    unvouched = load("plan.json")["id"]
    refused = twofold(*randomize, status=3)
    assert ("--rows-are-people" in refused.stderr, refused.stdout) == (True, "")
    twofold(*randomize, "--rows-are-people")
    write("patient_id", VISITS, "keep", "rows_are_people = true")
    twofold(*plan)
    assert load("plan.json")["id"] == unvouched
    twofold(*randomize)
    twofold(*RELEASE)
    twofold("replicate", "out.csv", "-o", "copies", "--count", 1)
