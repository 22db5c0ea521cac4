"""Households and panels: a unit's rows belong together."""

import json
import random
import re
import shutil
from itertools import groupby, pairwise
from pathlib import Path
from statistics import correlation, fmean

import pytest

from support.keys import write_key
from support.releasing import Releaser, declare, read_rows, write_rows, write_schema

CURATOR = ("--trust", "curator", "--epsilon", 4)
BOTH_TRUSTS = pytest.mark.parametrize(
    "budget", [CURATOR, ("--epsilon", 8), (*CURATOR, "--split", 0.5)]
)
WAVE = 'name = "wave", values = [1, 2, 3]'
ROLE = 'name = "role", values = ["head", "partner", "child"]'


def units_of(path, key):
    return [list(rows) for _, rows in groupby(read_rows(path), lambda row: row[key])]


def receipt(path="out.csv"):
    return json.loads(Path(f"{path}.receipt.json").read_text())


@pytest.fixture
def release(twofold):
    return lambda *flags, **options: Releaser(twofold).run(*flags, "--key", write_key(), **options)


@pytest.fixture
def example(twofold, root):
    def use(name):
        shutil.copy(root / f"examples/{name}.csv", "in.csv")
        shutil.copy(root / f"examples/{name}.toml", "s.toml")

    return use


@BOTH_TRUSTS
def test_every_household_could_exist(release, example, budget):
    example("households")
    assert "per household" in release(*budget)
    households = units_of("out.csv", "household")
    assert len({rows[0]["household"] for rows in households}) == len(households) == 1500
    for head, *others in households:
        assert (head["relation"], int(head["members"])) == ("Head", 1 + len(others))
        for place, row in enumerate(others):
            assert (row["region"], row["members"]) == (head["region"], head["members"])
            assert row["relation"] in ("Child", "Other") or (row["relation"], place) == (
                "Partner",
                0,
            )
            assert row["relation"] != "Child" or int(row["age"]) < int(head["age"])
    assert (receipt()["unit"], receipt()["unit_id"], receipt()["rows"]) == (
        "household",
        "household",
        1500,
    )
    assert "for a household with all its rows" in receipt()["guarantee"]


def test_partners_suit_each_other(release, example):
    example("households")
    release(*CURATOR)
    couples = [
        r[:2]
        for r in units_of("out.csv", "household")
        if len(r) > 1 and r[1]["relation"] == "Partner"
    ]
    assert fmean(a["sex"] == b["sex"] for a, b in couples) < 0.12
    assert correlation(*([int(couple[i]["age"]) for couple in couples] for i in (0, 1))) > 0.75


@BOTH_TRUSTS
def test_a_panel_ascends_and_remembers(twofold, release, example, budget):
    example("panel")
    release(*budget)
    steps = [step for rows in units_of("out.csv", "person") for step in pairwise(rows)]
    assert all(a["year"] < b["year"] and a["degrees"] <= b["degrees"] for a, b in steps)

    def shares(path, column):
        pairs = [
            (a[column], b[column]) for rows in units_of(path, "person") for a, b in pairwise(rows)
        ]
        return {pair: pairs.count(pair) / len(pairs) for pair in set(pairs)}

    errors = []
    for column in ("work", "degrees"):
        before, after = shares("in.csv", column), shares("out.csv", column)
        errors.append(sum(abs(before.get(k, 0) - after.get(k, 0)) for k in before | after) / 2)
    found = json.loads(
        twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml", "--json").stdout
    )
    assert found["tvd_next"] == pytest.approx(fmean(errors))
    assert found["tvd_next"] < found["shuffled"]["tvd_next"] / 3
    assert [one["column"] for one in receipt()["transitions"]] == ["year", "work", "degrees"]


def test_the_order_of_the_input_changes_nothing(release, example):
    example("panel")
    release(*CURATOR)
    released = Path("out.csv").read_text()
    header, *lines = Path("in.csv").read_text().splitlines()
    # Everybody's last wave comes first, so the people still appear in the same order.
    people = [list(rows)[::-1] for _, rows in groupby(lines, lambda line: line.split(",")[0])]
    mixed = [rows[i] for i in range(5) for rows in people if i < len(rows)]
    Path("in.csv").write_text("\n".join([header, *mixed]) + "\n")
    release(*CURATOR)
    assert Path("out.csv").read_text() == released


def test_bad_units_are_mended_and_counted_in_private(release):
    columns = [ROLE, 'name = "town", values = ["a", "b"]', 'name = "area", role = "keep"']
    write_schema(
        columns,
        '[unit]\nid = "id"\nmax_rows = 2\nshared = ["town", "area"]\nfirst = { role = "head" }',
    )
    good = [(i, role, "a", "x") for i in range(40) for role in ("head", "partner")]
    write_rows("in.csv", "id,role,town,area", good)
    release(*CURATOR)
    clean = Path("out.csv").read_text()
    bad = [
        (0, "head", "a", ""),
        (0, "head", "b", "x"),
        (1, "partner", "a", "x"),
        (1, "head", "a", "x"),
    ]
    bad += [(2, "child", "a", "x"), (2, "partner", "a", "x"), (2, "child", "a", "x")]
    write_rows("in.csv", "id,role,town,area", [*bad, *good[6:]])
    said = release(*CURATOR)
    assert Path("out.csv").read_text() == clean
    for note in (
        "cut 1 row at",
        "in 2 units, not exactly one row",
        '"town" is shared, yet differs within 1 unit',
    ):
        assert note in said


def test_a_repeated_wave_is_left_out(release):
    write_schema([WAVE], '[unit]\nid = ["site", "id"]\nmax_rows = 3\norder_by = "wave"')
    write_rows(
        "in.csv", "site,id,wave", [(i % 2, i // 2, w) for i in range(300) for w in (3, 1, 1)]
    )
    assert "left out 300 rows that repeat" in release("--trust", "curator", "--epsilon", 500)
    assert [[row["wave"] for row in rows] for rows in units_of("out.csv", "id")] == [
        ["1", "3"]
    ] * 300
    assert receipt()["unit_id"] == ["site", "id"]


def test_kept_cells_that_differ_are_refused(release):
    write_schema(
        [WAVE, 'name = "town", role = "keep"'], '[unit]\nid = "id"\nmax_rows = 3\nshared = "town"'
    )
    write_rows("in.csv", "id,wave,town", [(1, 1, "a"), (1, 2, "b")])
    assert "shared and kept, yet differs" in release(*CURATOR, status=3)


def test_a_shared_cell_may_stand_in_one_row_only(release):
    write_schema(
        [WAVE, f"{ROLE}, nullable = true"], '[unit]\nid = "id"\nmax_rows = 3\nshared = "role"'
    )
    write_rows(
        "in.csv", "id,wave,role", [(i, w, "child" * (w == 2)) for i in range(99) for w in (1, 2, 3)]
    )
    release("--trust", "curator", "--epsilon", 1000)
    assert sum(row["role"] == "child" for row in read_rows("out.csv")) > 290
    assert {one.get("epsilon_alone") for one in receipt()["columns"]} == {
        None,
        receipt()["epsilon_per_person"],
    }


def test_bands_ascend_strictly_and_a_row_without_one_is_left_out(release):
    age = 'name = "age", type = "integer", bins = [0, 20, 40, 60], bands = ["a", "b", "c"]'
    write_schema([f"{age}, nullable = true"], '[unit]\nid = "id"\nmax_rows = 4\norder_by = "age"')
    write_rows("in.csv", "id,age", [(i, age) for i in range(200) for age in (5, "", 10, 50)])
    said = release(*CURATOR)
    assert "200 rows without a value" in said
    assert "200 rows that repeat" in said
    ages = ["".join(row["age"] for row in rows) for rows in units_of("out.csv", "id")]
    assert set(ages) <= {"a", "b", "c", "ab", "ac", "bc", "abc"}
    assert ages.count("ac") > 160


def test_a_blank_id_names_its_line(release):
    write_schema([WAVE], '[unit]\nid = "id"\nmax_rows = 3')
    write_rows("in.csv", "id,wave", [(1, 1), (" ", 2)])
    said = release(*CURATOR, status=3)
    assert "line 3" in said
    assert "the id is missing" in said


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('min_rows = 4\norder_by = "wave"', "which has only 3 values"),
        ('min_rows = 2\norder_by = "wave"\nfirst = { wave = 3 }', "which has only 1 value"),
        ("min_rows = 6", "`max_rows` is below `min_rows`"),
        ('shared = ["wave"]\norder_by = "wave"', "neither shared"),
        ('first = { role = ["head", "partner", "child"] }', "leaves none for the other rows"),
        ('first = { role = "head" }\n[[forbid]]\nrole = ["head"]', "contradict"),
        (
            'order_by = "wave"\n[[forbid]]\nwave = { from = { column = "wave", of = "previous" } }',
            "contradict",
        ),
        (
            '[[forbid]]\nwave = { from = { column = "wave", of = "parent" } }',
            "not among the `shared`",
        ),
        ('order_by = "wavve"', 'Did you mean "wave"'),
    ],
)
def test_keys_that_contradict_each_other_are_refused_before_the_table_is_read(release, keys, cause):
    write_schema([WAVE, ROLE], f'[unit]\nid = "id"\nmax_rows = 5\n{keys}')
    Path("in.csv").write_text("id,wave,role\n1,no,value\n")
    assert cause in release(*CURATOR, status=3)


@BOTH_TRUSTS
def test_dates_ascend_and_rules_mix_shared_and_own_columns(release, budget):
    days = 'type = "date", bins = [2024-01-01, 2024-01-08, 2024-02-01, 2024-03-01]'
    columns = [
        f'name = "joined", {days}',
        f'name = "seen", {days}',
        'name = "sex", values = ["f", "m"]',
    ]
    columns.append('name = "pregnant", values = [0, 1], applies_if = { sex = ["f"] }')
    unit = '[unit]\nid = "id"\nmax_rows = 4\nshared = ["joined", "sex"]\norder_by = "seen"\n'
    write_schema(columns, unit + '[[forbid]]\nseen = { below = { column = "joined" } }')
    draw, rows = random.Random(1), []
    for i in range(500):
        joined, *seen = (
            f"2024-0{1 + d // 28}-{1 + d % 28:02}"
            for d in sorted(draw.sample(range(56), 2 + i % 4))
        )
        rows += [(i, joined, day, "fm"[i % 2], "" if i % 2 else draw.randrange(2)) for day in seen]
    write_rows("in.csv", "id,joined,seen,sex,pregnant", rows)
    release(*budget)
    for person in units_of("out.csv", "id"):
        assert person[0]["joined"] <= person[0]["seen"]
        assert all(a["seen"] < b["seen"] for a, b in pairwise(person))
        assert all((row["pregnant"] == "") == (row["sex"] == "m") for row in person)
    assert len(read_rows("out.csv")) == pytest.approx(len(rows), rel=0.15)


def test_a_value_of_many_stays_from_row_to_row(release):
    write_schema([f'name = "job", values = {list(range(300))}'], '[unit]\nid = "id"\nmax_rows = 3')
    write_rows(
        "in.csv",
        "id,job",
        [(i, (i + (i % 5 == 0) * j) % 300) for i in range(1500) for j in range(3)],
    )
    release(*CURATOR)
    stays = [a["job"] == b["job"] for rows in units_of("out.csv", "id") for a, b in pairwise(rows)]
    assert fmean(stays) == pytest.approx(0.8, abs=0.05)


def test_linked_tables_take_the_same_keys_and_keep_their_rows(twofold):
    Path("s.toml").write_text("""
        unit = "people"
        [[tables]]
        name = "people"
        key = "id"
        columns = [{ name = "born", type = "integer", bins = [1990, 2000, 2010] }]
        [[tables]]
        name = "visits"
        key = "visit"
        parent = { table = "people", columns = "id", max_rows = 4, order_by = "year", size = "n" }
        columns = [{ name = "year", type = "integer", bins = [2000, 2005, 2010, 2020] }]
        forbid = [{ year = { below = { column = "born", of = "parent" } } }]
        [[tables]]
        name = "drugs"
        parent = { table = "visits", columns = "visit", max_rows = 5 }
        columns = [{ name = "dose", values = [1, 2] }]
    """)
    Path("in").mkdir()
    write_rows("in/people.csv", "id,born", [(i, 1990 + i % 15) for i in range(2000)])
    visits = [(f"{i}-{j}", i, 2005 + 3 * j) for i in range(2000) for j in range(i % 5)]
    write_rows("in/visits.csv", "visit,id,year", visits)
    # Those who come more often get more each time.
    drugs = [(visit, 1 + i % 2) for visit, i, _ in visits for _ in range(i % 5)]
    write_rows("in/drugs.csv", "visit,dose", drugs)
    twofold("release", "in", "-o", "out", "--schema", "s.toml", *CURATOR, "--key", write_key())
    people = {row["id"]: row for row in read_rows("out/people.csv")}
    for rows in units_of("out/visits.csv", "id"):
        person = people[rows[0]["id"]]
        assert int(person["n"]) == len(rows)
        assert person["born"] <= rows[0]["year"]
        assert all(a["year"] < b["year"] for a, b in pairwise(rows))
    assert len(read_rows("out/drugs.csv")) == pytest.approx(len(drugs), rel=0.06)
    twofold("replicate", "out", "-o", "copies", "--count", 1)
    assert sum(int(row["n"]) for row in read_rows("copies/01/people.csv")) == len(
        read_rows("copies/01/visits.csv")
    )


def test_no_verb_needs_flags_for_the_unit(twofold, release, example):
    example("households")
    Path("s.toml").write_text('rest = "drop"\n' + Path("s.toml").read_text())
    release(*CURATOR, "--html", "page.html", "--schema-out", "saved.toml")
    assert "ε = 4 per household" in re.sub("<[^>]*>", "", Path("page.html").read_text())
    assert "warning" not in twofold("replicate", "out.csv", "-o", "copies", "--count", 1).stderr
    assert {rows[0]["relation"] for rows in units_of("copies/01.csv", "household")} == {"Head"}
    assert json.loads(twofold("evaluate", "in.csv", "out.csv", "--json").stdout)["tvd_first"] < 0.1
    audit = twofold("audit", "--schema", "saved.toml", *CURATOR, "--trials", 200, "--json")
    assert json.loads(audit.stdout)["plan"] == receipt()["plan"]


@pytest.mark.parametrize(
    ("name", "proposed"),
    [
        (
            "households",
            {
                'id = ["household"]',
                'shared = ["region", "members"]',
                'first = { "relation" = ["Head"] }',
            },
        ),
        ("panel", {'id = ["person"]', "max_rows = 5", 'shared = ["sex"]', 'order_by = "year"'}),
    ],
)
def test_a_draft_proposes_the_unit(twofold, release, example, name, proposed):
    example(name)
    twofold("schema", "in.csv", "-o", "s.toml", "--force")
    settings, _, rest = Path(declare("s.toml")).read_text().partition("# [unit]\n")
    keys, _, columns = rest.partition("\n\n")
    lines = [line.removeprefix("# ") for line in keys.splitlines()]
    assert proposed <= set(lines)
    assert "an id that repeats" in release(*CURATOR, status=3)
    Path("s.toml").write_text("\n".join([settings, "[unit]", *lines, columns]))
    release(*CURATOR)
    assert receipt()["unit_id"] in ("household", "person")


def test_a_few_units_keep_both_values_though_their_picked_rows_disagree(twofold):
    """Everybody goes from a to b, but each reports one row, so the share of b is not a half."""
    Path("in.csv").write_text("id,x\n" + "".join(f"{i // 2},{'ab'[i % 2]}\n" for i in range(60)))
    Path("s.toml").write_text(
        'format = 2\ndomains = "declared"\ncolumns = [{ name = "x", values = ["a", "b"] }]\n'
        '[unit]\nid = ["id"]\nmax_rows = 2\n'
    )
    release = ["release", "in.csv", "--schema", "s.toml", "--epsilon", 200, "-o", "out.csv"]
    for _ in range(40):
        twofold(*release, "--force")
        # Fewer than three of 30 fair picks are a, or b, with a chance of 1e-6.
        assert 3 <= sum(row["x"] == "b" for row in read_rows("out.csv")) <= 57
