"""A curator's release without a schema, or with a part of one."""

import datetime
import json
import math
import random
import statistics
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from support.keys import write_key
from support.releasing import read_rows, write_rows, write_schema

HEADER = "name,sex,job,age,pay,seen"


def people(count=4000):
    draw = random.Random(1)
    start = datetime.datetime(2022, 1, 1, 9)
    return [
        [
            f"SECRET {i}",
            draw.choice("FM"),
            draw.choice(["Clerk", "Nurse", ""]) if i % 10 else f"SECRET job {i}",
            draw.randrange(18, 80) if i % 9 else 999,
            f"{draw.lognormvariate(10, 0.5):.2f}" if i else "987654321.09",
            start + datetime.timedelta(days=draw.randrange(700), minutes=draw.randrange(180)),
        ]
        for i in range(count)
    ]


@pytest.fixture
def curator(twofold):
    write_rows("in.csv", HEADER, people())
    write_key("key.json")

    def run(*flags, table="in.csv", output="out.csv", epsilon=4, **options):
        fixed = ["--epsilon", epsilon, "--trust", "curator", "--key", "key.json", "--force"]
        return twofold("release", table, "-o", output, *fixed, *flags, **options)

    return run


def receipt(path="out.csv"):
    return json.loads(Path(f"{path}.receipt.json").read_text())


def published():
    return "".join(path.read_text() for path in Path().glob("out*") if path.is_file())


def test_the_table_is_useful_and_holds_nobody_s_own_value(curator):
    done = curator("--html", "out.html", "--tally", "out.tally.json", "--schema-out", "out.toml")
    assert 'column "name": dropped' in done.stderr
    assert "SECRET" not in published() + done.stderr
    assert "987654321" not in published()
    rows = read_rows("out.csv")
    assert list(rows[0]) == HEADER.split(",")[1:]
    assert {row["sex"] for row in rows} == {"F", "M"}
    jobs = Counter(row["job"] for row in rows)
    assert jobs == pytest.approx({"Clerk": 1200, "Nurse": 1200, "": 1200, "Other": 400}, abs=120)
    ages = Counter(int(row["age"]) for row in rows)
    assert ages.pop(999) == pytest.approx(444, abs=100)
    assert min(ages) >= 10
    assert max(ages) < 100
    pay = [float(row["pay"]) for row in rows]
    assert statistics.mean(pay) == pytest.approx(math.exp(10.125), rel=0.1)
    assert sum(9 <= int(row["seen"][11:13]) < 12 for row in rows) > 3800


def test_the_receipt_covers_discovery(curator, twofold):
    curator("--tally", "tally.json", epsilon=2)
    stated = receipt()
    assert (stated["domains"], stated["epsilon_per_person"]) == ("discovered", 2)
    assert {column["epsilon_alone"] for column in stated["columns"]} == {2}
    plan = json.loads(Path("tally.json").read_text())["plan"]
    rho = stated["discovery"]["rho"] + sum(2**16 / table["variance"] for table in plan["tables"])
    assert rho == pytest.approx(stated["rho"], rel=1e-6)
    # Corollary 13 of Canonne, Kamath and Steinke, at the δ that the thresholds leave.
    delta = stated["delta"] - stated["discovery"]["delta"]
    orders = [1 + i / 100 for i in range(1, 10_000)]
    epsilon = min(a * rho + math.log(1 - 1 / a) - math.log(delta * a) / (a - 1) for a in orders)
    assert 1.99 < epsilon <= 2.00001
    twofold("estimate", "tally.json", "--by", "sex")
    twofold("replicate", "out.csv", "-o", "copies", "--count", 2)
    twofold("evaluate", "in.csv", "out.csv")


def test_what_was_found_serves_later_releases_at_no_cost(curator, twofold):
    curator("--schema-out", "found.toml")
    found = receipt()["recipe"]["schema"]["columns"]
    curator("--schema", "found.toml")
    assert receipt()["domains"] == "declared"
    assert "discovery" not in receipt()
    assert receipt()["recipe"]["schema"]["columns"] == found
    twofold("release", "in.csv", "-o", "local.csv", "--schema", "found.toml", "--epsilon", 4)
    twofold("evaluate", "in.csv", "local.csv", "--schema", "found.toml")


def test_a_key_repeats_it_and_any_change_is_charged(curator, twofold):
    def spent():
        return json.loads(twofold("ledger", "ledger.json", "--json").stdout)["epsilon_total"]

    curator("--ledger", "ledger.json", "--threads", 1)
    first = Path("out.csv").read_text()
    curator("--ledger", "ledger.json", "--threads", 3)
    assert (Path("out.csv").read_text(), spent()) == (first, 4)
    Path("in.csv").write_text(Path("in.csv").read_text().replace("SECRET 7,", "SECRET seven,"))
    curator("--ledger", "ledger.json")
    assert Path("out.csv").read_text() != first
    assert spent() == 8


def test_a_partial_schema_is_completed(curator, twofold):
    sex = 'name = "sex", values = ["F", "M", "X"]'
    write_schema([sex, 'name = "job", label = "Work"', 'name = "pay", type = "integer"'])
    assert "is not in s.toml" in curator("--schema", "s.toml", status=3).stderr
    Path("s.toml").write_text('rest = "drop"\n' + Path("s.toml").read_text())
    curator("--schema", "s.toml")
    columns = {column["name"]: column for column in receipt()["columns"]}
    assert list(columns) == list(read_rows("out.csv")[0]) == ["sex", "job", "pay"]
    assert columns["sex"]["values"] == ["F", "M", "X"]
    assert (columns["job"]["label"], columns["pay"]["type"]) == ("Work", "integer")
    twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml")
    local = "release", "in.csv", "-o", "local.csv", "--schema", "s.toml", "--epsilon", 1
    assert "--trust curator" in twofold(*local, status=2).stderr
    twofold(
        "plan", "--schema", "s.toml", "--epsilon", 1, "--trust", "curator", "--rows", 9, status=2
    )
    audit = twofold(
        "audit", "--schema", "s.toml", "--epsilon", 1, "--trust", "curator", "--trials", 9
    )
    assert "discovery" in audit.stdout


@pytest.mark.parametrize(("rest", "released"), [("drop", "sex"), ("keep", HEADER)])
def test_rest_needs_no_curator_and_costs_nothing(curator, twofold, rest, released):
    write_schema(['name = "sex", values = ["F", "M"]'], f'rest = "{rest}"')
    flags = "--schema", "s.toml", "--epsilon", 1
    twofold("release", "-", "-o", "out.csv", *flags, input=Path("in.csv").read_text())
    assert ",".join(read_rows("out.csv")[0]) == released
    assert receipt()["domains"] == "declared"
    twofold("replicate", "out.csv", "-o", "copies", "--count", 2)
    twofold("plan", *flags, "-o", "plan.json", status=0 if rest == "drop" else 2)


def test_flags_give_roles_without_a_schema(curator):
    curator("--keep", "sex", "--drop", "seen")
    roles = {column["name"]: column["role"] for column in receipt()["columns"]}
    assert roles == {"sex": "keep", "job": "protect", "age": "protect", "pay": "protect"}
    curator("--protect", "job", "--rest", "drop", table="-", input=Path("in.csv").read_text())
    assert list(read_rows("out.csv")[0]) == ["job"]


def test_too_few_rows_are_refused_with_what_would_help(curator):
    write_rows("in.csv", HEADER, people(40))
    message = " ".join(curator(epsilon=1, status=3).stderr.split())
    assert all(advice in message for advice in ["More rows", "larger --epsilon", "schema"])
    assert not list(Path().glob("out*"))


@pytest.mark.parametrize(
    "first",
    [
        "SECRET Ann,F,12",
        "SECRET Ann,SECRET sex,12",
        # The one common value is past the rows that a reader looks at.
        "SECRET Ann,Late,SECRET age",
    ],
)
def test_a_file_without_a_header_never_publishes_its_first_person(curator, first):
    rows = [f"P{i} Lee,{'FM'[i % 2] if i < 2000 else 'Late'},{i % 70}" for i in range(3000)]
    Path("in.csv").write_text("\n".join([first, *rows, ""]))
    message = curator(status=3).stderr
    assert "--no-header" in message
    assert "SECRET" not in message
    curator("--no-header", "--schema-out", "out.toml")
    assert "SECRET" not in published()
    assert list(read_rows("out.csv")[0]) == ["column2", "column3"]
    curator("--schema", "out.toml")
    assert receipt()["rows"] == 3001


@pytest.mark.parametrize(
    "odd", ["Total,95", ",", "Source: our survey,", "# note,", "sex,age", 'x;y;z,"1\t2"']
)
@pytest.mark.parametrize("place", [0, 500])
def test_one_person_s_cells_do_not_decide_who_is_a_person(curator, odd, place):
    rows = [f"{'FM'[i % 2]},{i % 70}" for i in range(500)]
    rows.insert(place, odd)
    Path("in.csv").write_text("\n".join(["sex,age", *rows, ""]))
    curator("--header", epsilon=40)
    assert receipt()["rows"] == 501
    assert list(read_rows("out.csv")[0]) == ["sex", "age"]


def test_a_layout_that_the_first_line_does_not_show_is_asked_for(curator):
    table = Path("in.csv").read_text()
    Path("in.csv").write_text("Our survey\n\n" + table)
    assert "--skip-rows 2" in curator(status=3).stderr
    curator("--skip-rows", 2)
    Path("in.csv").write_text("a,b,c;d\n" + "x;1\ny;2\n" * 500)
    assert "--delimiter" in curator(status=3).stderr


def test_decimal_commas_and_the_order_of_dates_are_found(curator):
    draw = random.Random(1)
    rows = [
        f"{draw.randrange(50, 90)},{i % 10};{draw.randint(1, 28)}/{draw.randint(1, 3)}/2020"
        for i in range(3000)
    ]
    Path("in.csv").write_text("\n".join(["kg;day", *rows, ""]))
    curator()
    released = read_rows("out.csv")
    assert statistics.mean(float(row["kg"]) for row in released) == pytest.approx(70, abs=2)
    assert sum(row["day"] < "2020-04" for row in released) > 2900


@pytest.mark.parametrize("form", ["%d%b%Y:%H:%M:%S", "%d-%b-%y %I.%M.%S.000000 %p"])
def test_the_timestamps_of_sas_and_oracle_keep_their_time_of_day(curator, form):
    write_rows("in.csv", "seen", [[row[-1].strftime(form).upper()] for row in people()])
    curator()
    released = [datetime.datetime.fromisoformat(row["seen"]) for row in read_rows("out.csv")]
    assert sum(9 <= seen.hour < 12 and seen.year in (2022, 2023) for seen in released) > 3800


def visits():
    """One person has a thousand rows with a value of their own."""
    rows = [[who, "ab"[visit % 2]] for who in range(1, 1500) for visit in range(3)]
    return rows + [[0, "SECRET"]] * 1000


def test_a_person_with_many_rows_counts_once(curator):
    write_rows("in.csv", "patient_id,ward", visits())
    assert "--person" in curator(status=3).stderr
    curator("--person", "patient_id", "--max-rows", 3, "--schema-out", "out.toml")
    assert "SECRET" not in published()
    assert {row["ward"] for row in read_rows("out.csv")} == {"a", "b"}
    curator("--person", "patient_id", "--max-rows", 3, "--schema", "out.toml")


@pytest.mark.parametrize("start", [1, 70_000_000])
def test_an_id_that_repeats_is_not_binned_as_a_number(curator, start):
    owners = sorted(random.Random(1).choices(range(1000), k=3000))
    write_rows("in.csv", "rec,ward", [[start + who, "ab"[who % 2]] for who in owners])
    assert "--person" in curator(status=3).stderr
    curator("--rows-are-people")


@pytest.mark.parametrize("epsilon", [0.2, 4])
def test_a_measurement_that_sorts_the_table_is_no_id(curator, epsilon):
    draw = random.Random(1)
    levels = sorted(int(draw.lognormvariate(4, 1.5)) for _ in range(700))
    write_rows("in.csv", "level,sex", [[level, "F"] for level in levels])
    assert "--person" not in curator(epsilon=epsilon, status=None).stderr


def test_linked_tables_need_their_keys_only(curator):
    Path("db").mkdir()
    write_rows("db/patients.csv", "id,sex", [[who, "FM"[who % 2]] for who in range(1500)])
    write_rows("db/visits.csv", "patient,ward", visits())
    assert "keys" in curator("--unit", "patients", table="db", output="public", status=2).stderr
    child = 'name = "visits", parent = { table = "patients", columns = ["patient"], max_rows = 3 }'
    tables = f'tables = [{{ name = "patients", key = ["id"] }}, {{ {child} }}]'
    Path("s.toml").write_text(f'unit = "patients"\nrest = "protect"\n{tables}')
    curator("--schema", "s.toml", "--schema-out", "out.toml", table="db", output="public")
    assert receipt("public")["domains"] == "discovered"
    assert {row["ward"] for row in read_rows("public/visits.csv")} == {"a", "b"}
    assert tomllib.loads(published())["tables"][0]["columns"][0]["values"] == ["F", "M"]
    curator("--schema", "out.toml", table="db", output="again")


def test_a_few_recent_years_are_not_spread_over_a_century(twofold, root):
    people = ["--person", "person", "--max-rows", 5, "--key", write_key()]
    table = root / "examples/panel.csv"
    twofold("release", table, "-o", "out.csv", "--epsilon", 1, "--trust", "curator", *people)
    assert {row["year"][:3] for row in read_rows("out.csv")} == {"202"}
