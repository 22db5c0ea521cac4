"""Skip patterns, ranges, comparisons, merged values, derived columns and durations."""

import datetime
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from support.collecting import lines_of, load, run_client
from support.releasing import BUDGETS, EXACT, Releaser, read_rows, write_rows, write_schema

AGE = 'name = "age", type = "integer", bins = [0, 15, 40, 90]'
JOB = 'name = "job", values = ["Clerk", "Nurse", "Aide"]'
ADULT = "applies_if = { age = { from = 15 } }"
SECTOR = 'name = "sector", from = "job", map = { Clerk = "Office", Nurse = "Care", Aide = "Care" }'
SECTORS = {"Clerk": "Office", "Nurse": "Care", "Aide": "Care", "": ""}
ADMITTED = 'name = "in", type = "date", bins = [2024-01-01, 2024-07-01, 2025-01-01]'
DISCHARGED = 'name = "out", type = "date", since = "in", bins = [0, 1, 2, 8, 60]'
SIZE = 'name = "size", type = "integer", bins = [1, 3, 12]'
KIDS = 'name = "kids", type = "integer", bins = [0, 1, 4, 11]'
FEWER_KIDS = '[[forbid]]\nkids = { from = { column = "size" } }'
PEOPLE = 1500


@pytest.fixture
def release(twofold):
    return Releaser(twofold)


def days(row):
    return (datetime.date.fromisoformat(row["out"]) - datetime.date.fromisoformat(row["in"])).days


def write_people():
    """One in ten breaks each rule."""
    draw = random.Random(1)
    rows = []
    for _ in range(PEOPLE):
        age, size = draw.randrange(90), draw.randrange(1, 12)
        works = (age >= 15) != (draw.random() < 0.1)
        kids = draw.randrange(11 if draw.random() < 0.1 else size)
        start = datetime.date(2024, 1, 1) + datetime.timedelta(draw.randrange(366))
        end = start + datetime.timedelta(draw.randrange(10))
        job = draw.choice(["Clerk", "Nurse", "Orderly"]) if works else ""
        rows.append((age, job, size, kids, *((start, end) if draw.random() < 0.8 else ("", end))))
    write_rows("in.csv", "age,job,size,kids,in,out", rows)


EVERYTHING = [
    AGE,
    f'{JOB}, {ADULT}, merge = {{ Aide = ["Orderly"] }}',
    SECTOR,
    SIZE,
    KIDS,
    'name = "group", from = "age", bins = [0, 18, 67, 90], bands = ["other", "working", "other"]',
    f"{ADMITTED}, nullable = true",
    DISCHARGED,
]
RULES = f'{FEWER_KIDS}\n[[forbid]]\nage = {{ from = 15, below = 40 }}\nsector = ["Office"]'


def check_everything(rows):
    assert len(rows) >= PEOPLE / 2
    for row in rows:
        age = int(row["age"])
        assert (row["job"] != "") == (age >= 15)
        assert row["sector"] == SECTORS[row["job"]]
        assert row["group"] == ("working" if 18 <= age < 67 else "other")
        assert int(row["kids"]) < int(row["size"])
        assert not (age < 40 and row["job"] == "Clerk")
        assert row["out"] == "" if row["in"] == "" else 0 <= days(row) < 60
    assert {row["job"] for row in rows} == set(SECTORS)


@pytest.mark.parametrize("budget", [*BUDGETS.values(), EXACT], ids=[*BUDGETS, "exact"])
def test_every_released_person_could_exist(release, twofold, budget):
    write_schema(EVERYTHING, RULES)
    write_people()
    rows = release.rows(*budget)
    assert len(rows) == PEOPLE
    assert list(rows[0]) == ["age", "job", "sector", "size", "kids", "group", "in", "out"]
    check_everything(rows)
    twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml")


def test_so_could_every_collected_person(twofold):
    write_schema(EVERYTHING, RULES)
    write_people()
    twofold("plan", "--schema", "s.toml", "--epsilon", 4, "-o", "plan.json")
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl")
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    twofold("restore", "r.jsonl", "--model", "model.json", "-o", "out.csv")
    check_everything(read_rows("out.csv"))
    twofold("audit", "--plan", "plan.json", "--trials", 2000)


def test_so_could_every_row_of_a_person(release):
    write_schema(['name = "id", role = "drop"', *EVERYTHING], RULES)
    write_people()
    rows = [(i // 2, *row.values()) for i, row in enumerate(read_rows("in.csv"))]
    write_rows("in.csv", "id,age,job,size,kids,in,out", rows)
    flags = ["--epsilon", 4, "--person", "id", "--max-rows", 2]
    check_everything(release.rows(*flags, "--per-person", "age,job"))
    check_everything(release.rows(*flags, "--per-person", "age"))
    assert 'rests on column "age"' in release.run(*flags, "--per-person", "job", status=2)


def test_so_could_every_row_of_a_child_table(twofold):
    write_people()
    Path("db").mkdir()
    rows = [(i // 2, *row.values()) for i, row in enumerate(read_rows("in.csv"))]
    write_rows("db/visits.csv", "id,age,job,size,kids,in,out", rows)
    write_rows("db/homes.csv", "id,kind", [(i, "ab"[i % 2]) for i in range(PEOPLE)])
    columns = "".join(f"{{ {column} }},\n" for column in EVERYTHING)
    Path("s.toml").write_text(f"""format = 2
        unit = "homes"
        [[tables]]
        name = "homes"
        key = "id"
        columns = [{{ name = "kind", values = ["a", "b"] }}]
        [[tables]]
        name = "visits"
        parent = {{ table = "homes", columns = "id", max_rows = 2 }}
        columns = [{columns}]
        {RULES.replace("[[forbid]]", "[[tables.forbid]]")}""")
    twofold(
        "release", "db", "-o", "out", "--schema", "s.toml", "--epsilon", 4, "--trust", "curator"
    )
    check_everything(read_rows("out/visits.csv"))
    twofold("evaluate", "db", "out", "--schema", "s.toml")


def test_a_nullable_column_may_be_missing_where_it_applies(release):
    write_schema([AGE, f"{JOB}, {ADULT}, nullable = true"])
    write_rows("in.csv", "age,job", [(30, ""), (30, "Clerk"), (3, "")] * 50)
    assert [row["job"] for row in release.rows()] == ["", "Clerk", ""] * 50


def test_a_range_covers_the_numbers_among_values(release):
    write_schema(['name = "n", values = [1, 2, 10, "many"]', JOB], "[[forbid]]\nn = { from = 2 }")
    write_rows("in.csv", "n,job", [(n, "Aide") for n in [1, 2, 10, "many"]] * 50)
    assert {row["n"] for row in release.rows("--epsilon", 1)} == {"1", "many"}


def test_a_comparison_leaves_the_allowed_numbers_equally_likely(release):
    columns = [f'name = "{name}", type = "integer", bins = [0, 4]' for name in ["size", "kids"]]
    write_schema([*columns, JOB], FEWER_KIDS)
    write_rows("in.csv", "size,kids,job", [(3, 0, "Aide")] * 6000)
    pairs = Counter((row["kids"], row["size"]) for row in release.rows())
    assert set(pairs) == {(str(kids), str(size)) for size in range(4) for kids in range(size)}
    # Six standard errors of a share of 1/6.
    assert all(abs(count - 1000) < 6 * (6000 * 5 / 36) ** 0.5 for count in pairs.values())


@pytest.mark.parametrize("declared", ["", ', type = "integer", bins = [1, 3, 12]'])
def test_a_kept_number_bounds_a_protected_one(release, declared):
    write_schema([f'name = "size", role = "keep"{declared}', KIDS], FEWER_KIDS)
    write_rows("in.csv", "size,kids", [(size, 10) for size in range(1, 15)] * 20)
    rows = release.rows("--epsilon", 3)
    assert [int(row["size"]) for row in rows] == [*range(1, 15)] * 20
    assert all(int(row["kids"]) < int(row["size"]) for row in rows)


def test_a_chain_of_comparisons_leaves_bins_that_are_too_narrow(release):
    columns = [f'name = "{name}", type = "integer", bins = [0, 2, 4]' for name in "abc"]
    rules = [f'{{ {low} = {{ from = {{ column = "{high}" }} }} }}' for low, high in ["ab", "bc"]]
    write_schema(columns, f"forbid = [{', '.join(rules)}]")
    write_rows("in.csv", "a,b,c", [(0, 0, 0)] * 100)
    assert all(row["a"] < row["b"] < row["c"] for row in release.rows())


@pytest.mark.parametrize("start", [ADMITTED, 'name = "in", role = "keep"'])
def test_a_duration_survives_while_its_start_moves(release, twofold, start):
    write_schema([start, DISCHARGED])
    write_rows(
        "in.csv", "in,out", [("2024-02-28", "2024-02-29"), ("2024-12-31", "2024-12-31")] * 50
    )
    assert [days(row) for row in release.rows()] == [1, 0] * 50
    done = twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml", "--json")
    assert json.loads(done.stdout)["tvd1"] == 0


def test_a_shift_runs_past_midnight(release):
    end = 'name = "end", type = "time", since = "start", bins = [0, 480, 481, 1440]'
    write_schema(['name = "start", type = "time", bins = ["22:00", "22:01"]', end])
    write_rows("in.csv", "start,end", [("22:00", "06:00")] * 20)
    assert release.rows() == [{"start": "22:00", "end": "06:00"}] * 20


def test_a_kept_start_in_another_notation_survives_a_collection(twofold):
    write_schema(['name = "in", role = "keep"', DISCHARGED])
    write_rows("in.csv", "in,out", [("01/02/2024", "02/02/2024")] * 20)
    twofold("plan", "--schema", "s.toml", *EXACT, "-o", "plan.json")
    twofold("randomize", "in.csv", "--plan", "plan.json", "--date-order", "dmy", "-o", "r.jsonl")
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    twofold("restore", "r.jsonl", "--model", "model.json", "-o", "out.csv")
    assert read_rows("out.csv") == [{"in": "2024-02-01", "out": "2024-02-02"}] * 20


def test_a_start_that_cannot_be_read_stops_the_run_and_is_not_shown(release):
    write_schema(['name = "in", role = "keep", nullable = true', DISCHARGED])
    write_rows("in.csv", "in,out", [("", "2024-01-01"), ("SECRET", "2024-01-01")])
    message = release.run(*EXACT, status=3)
    assert 'line 3, column "out": it is counted from column "in"' in message
    assert "SECRET" not in message


def test_the_input_of_a_derived_column_is_never_read_and_spends_nothing(release):
    deeper = 'name = "desk", from = "sector", map = { Office = "yes" }, other = "no"'
    write_schema([deeper, SECTOR, JOB])
    write_rows("in.csv", "sector,job", [("SECRET", "Clerk"), ("", "Aide")] * 20)
    rows = [list(row.values()) for row in release.rows()]
    assert rows == [["yes", "Office", "Clerk"], ["no", "Care", "Aide"]] * 20
    receipt = load("out.csv.receipt.json")
    assert [column["role"] for column in receipt["columns"]] == ["derived", "derived", "protect"]
    assert receipt["epsilon_per_person"] <= 40


def test_flags_drop_a_derived_column_and_never_keep_it(release):
    write_schema([AGE, JOB, SECTOR])
    write_rows("in.csv", "age,job,sector", [(30, "Clerk", "SECRET")] * 20)
    assert list(release.rows(*EXACT, "--drop", "sector")[0]) == ["age", "job"]
    assert list(release.rows(*EXACT, "--protect", "job", "--rest", "drop")[0]) == ["job"]
    assert release.rows(*EXACT, "--protect", "age", "--rest", "keep")[0]["sector"] == "Office"
    assert "derived" in release.refusal("--keep", "sector", status=2)
    assert "drop this one too" in release.refusal("--drop", "job", status=2)


def test_dropping_a_column_drops_its_skip_pattern(release):
    write_schema([AGE, f"{JOB}, {ADULT}"])
    write_rows("in.csv", "age,job", [(3, "Clerk")] * 20)
    assert all(int(row["age"]) < 15 for row in release.rows(*EXACT, "--drop", "job"))
    assert "skip patterns" in release.refusal("--method", "uniform", status=2)


@pytest.mark.parametrize(
    ("columns", "rest", "advice"),
    [
        ([f'{AGE}, applies_if = {{ job = ["Aide"] }}', f"{JOB}, {ADULT}"], "", "this is a cycle"),
        (
            [f'{ADMITTED}, since = "in"'.replace("2024-01-01, 2024-07-01, 2025-01-01", "0, 9")],
            "",
            "cycle",
        ),
        ([AGE, f"{JOB}, applies_if = {{ age = {{ from = 16 }} }}"], "", "cuts the bin [15, 40)"),
        ([AGE, f"{JOB}, applies_if = {{ age = {{ from = 40, below = 15 }} }}"], "", "never hold"),
        ([AGE, f"{JOB}, applies_if = {{ aeg = [0] }}"], "", 'Did you mean "age"'),
        ([AGE, f"{JOB}, {ADULT}"], "[[forbid]]\nage = { from = 15 }", "can never have a value"),
        ([AGE, JOB], "forbid = [{ age = { from = 15 } }, { age = [0] }]", "contradict"),
        (
            [SIZE, KIDS],
            f'{FEWER_KIDS}\n[[forbid]]\nsize = {{ from = {{ column = "kids" }} }}',
            "contradict",
        ),
        ([AGE, JOB], '[[forbid]]\nage = { from = { column = "job" } }', "cannot be compared"),
        ([AGE, JOB], "[[forbid]]\njob = { from = 2 }", "List the values"),
        ([AGE, JOB], "[[forbid]]\nage = { above = 15 }", "needs `from`, `below`"),
        ([AGE, SIZE], '[[forbid]]\nage = { from = "size" }', "{ column = "),
        ([AGE, JOB, EVERYTHING[5]], '[[forbid]]\ngroup = ["working"]', "18 cuts the bin"),
        ([JOB, SECTOR.replace(', Aide = "Care"', "")], "", '`map` lacks "Aide"'),
        ([JOB, f"{SECTOR}, round_to = 2"], "", "takes no `round_to`"),
        ([f'{JOB}, merge = {{ Helper = ["Orderly"] }}'], "", "must be one of `values`"),
        ([f'{JOB}, merge = {{ Aide = ["Nurse"] }}'], "", "in `values` and in `merge`"),
        ([AGE, DISCHARGED.replace('"in"', '"age"')], "", "the same `type`"),
    ],
)
def test_a_mistake_in_the_structure_says_what_to_change(release, columns, rest, advice):
    write_schema(columns, rest)
    assert advice in release.refusal()


def test_skip_patterns_and_derived_columns_need_nothing_new_of_a_client(twofold):
    write_schema([AGE, f"{JOB}, {ADULT}", SECTOR, SIZE, KIDS], FEWER_KIDS)
    twofold("plan", "--schema", "s.toml", "--epsilon", 2, "-o", "plan.json")
    plan = load("plan.json")
    assert (plan["format"], plan["schema"]["format"]) == (1, 1)
    # This is all that a client of format 1 reads, and the id must still be its hash.
    del plan["publishing"]
    Path("plan.json").write_text(json.dumps(plan))
    write_rows("in.csv", "age,job,size,kids", [(3, "", 2, 0)])
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl")
    assert json.loads(lines_of("r.jsonl")[0])["plan"] == plan["id"]


def test_the_browser_client_merges_and_counts_as_a_table_does(twofold):
    write_schema([EVERYTHING[1], AGE, f"{ADMITTED}, nullable = true", DISCHARGED])
    rows = [
        ("orderly", 30, "2024-02-28", "2024-03-01"),
        ("", 3, "", "2024-03-01"),
        ("Clerk", 3, "2024-08-01", "2024-07-01"),
        ("Nurse", 50, "2024-08-01", ""),
    ]
    write_rows("in.csv", "job,age,in,out", rows)
    twofold("plan", "--schema", "s.toml", *EXACT, "-o", "plan.json")
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl", "--no-shuffle")
    ours = [json.loads(line)["answers"] for line in lines_of("r.jsonl")]
    assert [answers[3]["set"] for answers in ours] == [[2], [4], [0], [4]]
    people = run_client(load("plan.json"), [{"answers": row} for row in read_rows("in.csv")])
    assert [person["report"]["answers"] for person in people["people"]] == ours


@pytest.mark.parametrize("place", [0, 10, 20])
@pytest.mark.parametrize(
    "cells",
    [
        ("Total", "-9", "2024-01-01", "2024-01-02"),
        ("job", "n/a", "", "2024-01-02"),
        ("", "", "", ""),
        ("Nurse", "1.000", "2024-01-01", "9999-12-31"),
        ("Nurse", "1,5", "13/01/2024", "01/13/2024"),
    ],
)
def test_one_persons_new_kinds_of_cell_change_nobody_else(twofold, cells, place):
    """Reports at this budget are the true codes."""
    write_schema(
        [
            f'{JOB}, merge = {{ Aide = ["Total", "job"] }}, nullable = true',
            f'{KIDS}, special = [-9, "n/a"], nullable = true',
            f"{ADMITTED}, nullable = true",
            f"{DISCHARGED}, special = [9999-12-31]",
        ]
    )
    twofold("plan", "--schema", "s.toml", *EXACT, "-o", "plan.json")

    def others(person):
        rows = [("Clerk", i % 11, "2024-03-04", f"2024-03-{4 + i:02}") for i in range(20)]
        rows.insert(place, person)
        write_rows("in.csv", "job,kids,in,out", rows)
        done = twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "-", "--no-shuffle")
        answers = [json.loads(line)["answers"] for line in done.stdout.splitlines()]
        assert len(answers) == 21
        return answers[:place] + answers[place + 1 :]

    assert others(cells) == others(("Clerk", 0, "2024-01-01", "2024-01-01"))


def test_the_stored_samples_keep_their_meaning_and_the_key_its_noise(twofold, root):
    folder = root / "tests/formats-2/microdata"
    twofold(
        "plan",
        "--schema",
        folder / "schema.toml",
        "--epsilon",
        4,
        "--question-columns",
        2,
        "-o",
        "plan.json",
    )
    assert load("plan.json") == load(folder / "plan.json")
    keyed = ["--plan", "plan.json", "--key", folder / "../groups/key.json", "--id", "id"]
    twofold("randomize", folder / "people.csv", *keyed, "-o", "r.jsonl", "--no-shuffle")
    assert lines_of("r.jsonl") == lines_of(folder / "reports.jsonl")
    twofold("restore", "r.jsonl", "--model", folder / "model.json", "-o", "out.csv")
    rows = read_rows("out.csv")
    assert all(row["sector"] == SECTORS[row["job"]] for row in rows)
    assert sum(int(row["weight"]) for row in rows) == pytest.approx(4000, abs=2)
