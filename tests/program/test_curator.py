"""`--trust curator`."""

import csv
import json
import math
import random
import shutil
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import pytest

from support.keys import write_key
from support.releasing import release_drafted

CURATOR = ["--trust", "curator"]
PEOPLE = ["people.csv", "--schema", "people.toml"]


@pytest.fixture(autouse=True)
def inputs(root, tmp_path):
    shutil.copytree(root / "examples", tmp_path, dirs_exist_ok=True)
    write_key(tmp_path / "key.json")


def load(name):
    return json.loads(Path(name).read_text())


def rows_of(name):
    with open(name, newline="") as file:
        return list(csv.DictReader(file))


def release(twofold, *arguments, table=PEOPLE, **options):
    """Keyed, so that every test is repeatable."""
    outputs = ["-o", "out.csv", "--force", "--key", "key.json"]
    return twofold("release", *table, *outputs, *CURATOR, *arguments, **options)


def score(twofold, *arguments, table=PEOPLE):
    done = twofold("evaluate", table[0], "out.csv", *table[1:], "--json", *arguments)
    return json.loads(done.stdout)


def write_table(sizes, rows, head=""):
    """Columns c0, c1, ... with so many values, and a schema that starts with `head`."""
    names = [f"c{c}" for c in range(len(sizes))]
    lines = [",".join(names), *(",".join(f"v{value}" for value in row) for row in rows)]
    Path("t.csv").write_text("\n".join(lines) + "\n")
    columns = (
        f'[[columns]]\nname = "{name}"\nvalues = {json.dumps([f"v{v}" for v in range(size)])}\n'
        for name, size in zip(names, sizes, strict=True)
    )
    Path("t.toml").write_text(f"format = {2 if head else 1}\n{head}\n" + "".join(columns))
    return ["t.csv", "--schema", "t.toml"]


def test_the_summary_the_receipt_and_the_page_say_who_was_trusted(twofold):
    said = release(twofold, "--epsilon", 1, "--delta", 1e-6, "--html", "page.html").stderr
    receipt = load("out.csv.receipt.json")
    assert (receipt["trust"], receipt["epsilon_per_person"]) == ("curator", 1)
    assert receipt["delta"] == 1e-6
    assert 0.024355 < receipt["rho"] <= 0.024357
    assert "epsilon_local" not in receipt
    assert receipt["guarantee"].startswith("Central differential privacy")
    assert said.startswith("ε = 1 per person with δ = 1e-06")
    for text in (said, Path("page.html").read_text()):
        assert "A curator was trusted" in text
        assert "No row comes from its person" in text
        assert "local" not in text


def test_a_weak_local_release_says_what_a_curator_would_give(twofold):
    local = ["release", *PEOPLE, "-o", "out.csv", "--force", "--html", "page.html", "--epsilon"]
    said = twofold(*local, 2).stderr
    receipt = load("out.csv.receipt.json")
    assert receipt["trust"] == "nobody"
    assert not {"delta", "rho", "epsilon_local"} & receipt.keys()
    assert "--trust curator would cut the error" in said
    for text in (said, Path("page.html").read_text()):
        assert "Nobody was trusted" in text
        assert "Each row comes from its person" in text
    assert "curator" not in twofold(*local, 100).stderr


def test_rho_is_that_of_the_integers_in_the_tally(twofold):
    release(twofold, "--epsilon", 2, "--keep", "region,sex", "--tally", "tally.json")
    tables = load("tally.json")["plan"]["tables"]
    rho = sum(2**16 / table["variance"] for table in tables)
    assert rho <= load("out.csv.receipt.json")["rho"] <= rho * (1 + 1e-6)
    # Six columns alone, and the 28 pairs less that of the two kept columns.
    assert Counter(len(table["columns"]) for table in tables) == {1: 6, 2: 27}


def test_the_tally_holds_noise_of_the_stated_size_and_its_intervals_cover(twofold):
    release(twofold, "--epsilon", 1, "--tally", "tally.json")
    tally, people = load("tally.json"), rows_of("people.csv")
    values = {column["name"]: column.get("values") for column in tally["plan"]["schema"]["columns"]}
    names = ["sex", "region", "education", "income", "smoker", "health"]
    squares, covered = [], []
    for table, cells in zip(tally["strategy"]["tables"], tally["noisy_tables"], strict=True):
        columns = [list(values)[place] for place in table["columns"]]
        if len(columns) == 1 or not set(columns) <= set(names):
            continue
        first, second = columns
        exact = Counter((row[first], row[second]) for row in people)
        down, across = (Counter(row[name] for row in people) for name in columns)
        height, width = len(values[first]), len(values[second])
        centred = [
            height * width * exact[a, b] - height * down[a] - width * across[b] + len(people)
            for a in values[first]
            for b in values[second]
        ]
        sigma = math.sqrt(table["variance"] / 2**16)
        squares += [((n - true) / sigma) ** 2 for n, true in zip(cells, centred, strict=True)]
        done = twofold("estimate", "tally.json", "--by", f"{first},{second}", "--json")
        for cell in json.loads(done.stdout)["cells"]:
            covered.append(cell["low"] <= exact[tuple(cell["values"])] / 5000 <= cell["high"])
    # Four standard deviations of a mean of squares of normals, and of a binomial share.
    assert abs(fmean(squares) - 1) < 4 * math.sqrt(2 / len(squares))
    assert fmean(covered) > 0.95 - 4 * math.sqrt(0.95 * 0.05 / len(covered))
    assert not any(map(any, (codes for fold in tally["folds"] for codes in fold["codes"])))


def test_the_error_falls_as_epsilon_rises(twofold):
    errors = []
    for epsilon in (0.01, 0.1, 1, 4, 30, 1000):
        release(twofold, "--epsilon", epsilon)
        errors.append(score(twofold)["tvd2"])
    assert all(more > less for more, less in pairwise(errors))
    # Independent draws from a perfect model would give 0.02.
    assert errors[-1] < 0.005


def test_no_row_comes_from_its_person_unless_the_budget_is_split(twofold):
    def same_sex():
        pairs = zip(rows_of("people.csv"), rows_of("out.csv"), strict=True)
        return fmean(before["sex"] == after["sex"] for before, after in pairs)

    release(twofold, "--epsilon", 400, "--no-shuffle")
    assert abs(same_sex() - 0.5) < 4 * math.sqrt(0.25 / 5000)
    for method in ("joint", "secondary"):
        said = release(
            twofold, "--epsilon", 400, "--split", 0.25, "--method", method, "--no-shuffle"
        ).stderr
        assert same_sex() == 1
        assert "Each row comes from its person" in said
    release(twofold, "--epsilon", 4, "--method", "secondary")
    receipt = load("out.csv.receipt.json")
    assert (receipt["epsilon_per_person"], receipt["split"]) == (4, 0.4)
    assert receipt["epsilon_local"] == pytest.approx(2.4)


def test_kept_columns_without_values_keep_their_relations_and_rules_hold(twofold):
    draw = random.Random(1)
    people = [(draw.randrange(100), draw.choice("NS")) for _ in range(4000)]
    lines = [f"{n},{side},{'ab'[n < 50]},{'xy'[side == 'N' and n < 50]}\n" for n, side in people]
    Path("t.csv").write_text("number,side,half,both\n" + "".join(lines))
    Path("t.toml").write_text(
        'columns = [{name = "number", role = "keep"}, {name = "side", role = "keep"},\n'
        '  {name = "half", values = ["a", "b"]}, {name = "both", values = ["x", "y"]}]\n'
        'forbid = [{half = ["a"], both = ["y"]}]\nformat = 1\n'
    )
    before = rows_of("t.csv")
    for source, piped in (("t.csv", None), ("-", Path("t.csv").read_text())):
        release(
            twofold,
            "--epsilon",
            4,
            "--no-shuffle",
            table=[source, "--schema", "t.toml"],
            input=piped,
        )
        pairs = list(zip(before, rows_of("out.csv"), strict=True))
        assert all((a["number"], a["side"]) == (b["number"], b["side"]) for a, b in pairs)
        assert fmean(a == b for a, b in pairs) > 0.85
        assert not [row for _, row in pairs if (row["half"], row["both"]) == ("a", "y")]


def test_focus_keeps_a_relation_that_no_pair_shows(twofold):
    draw = random.Random(2)
    bits = [[draw.randrange(2) for _ in range(4)] for _ in range(4000)]
    rows = [(a, b, c, a ^ b, d) for a, b, c, d in bits]
    for head, expected in (("", 0.5), ('focus = [["c3", "c0", "c1"]]', 1)):
        release(twofold, "--epsilon", 2, table=write_table([2] * 5, rows, head))
        agree = fmean((r["c0"] != r["c1"]) == (r["c3"] == "v1") for r in rows_of("out.csv"))
        assert abs(agree - expected) < 0.1


@pytest.mark.parametrize(
    ("focus", "message"),
    [
        ('[["c0", "c9"]]', 'names "c9", and there is no such column'),
        ('[["c0", "c0"]]', "twice"),
        ('["c0", "c1"]', "two or three columns"),
    ],
)
def test_a_wrong_focus_is_named(twofold, focus, message):
    table = write_table([2, 2], [(0, 1)], f"focus = {focus}")
    assert message in release(twofold, "--epsilon", 1, table=table, status=3).stderr


@pytest.mark.parametrize(
    ("sizes", "people"), [([3, 2], 1), ([4], 50), ([1], 5), ([10_000, 3, 2], 300), ([2] * 500, 40)]
)
def test_edges(twofold, sizes, people):
    draw = random.Random(3)
    table = write_table(sizes, [[draw.randrange(size) for size in sizes] for _ in range(people)])
    release(twofold, "--epsilon", 1, table=table)
    released = rows_of("out.csv")
    assert (len(released), len(released[0])) == (people, len(sizes))
    assert load("out.csv.receipt.json")["epsilon_per_person"] == (0 if sizes == [1] else 1)


def test_a_key_repeats_the_noise_only_for_the_same_input(twofold):
    def tables(threads):
        release(twofold, "--epsilon", 1, "--tally", "tally.json", "--threads", threads)
        return [cell for table in load("tally.json")["noisy_tables"] for cell in table]

    first, released = tables(1), Path("out.csv").read_text()
    assert (tables(2), Path("out.csv").read_text()) == (first, released)
    Path("people.csv").write_text(Path("people.csv").read_text().replace(",no,", ",yes,", 1))
    assert fmean(a == b for a, b in zip(first, tables(1), strict=True)) < 0.1


def test_the_stored_samples_keep_their_meaning(twofold, root):
    folder = root / "tests/formats-2/curator"
    table = [folder / "people.csv", "--schema", folder / "schema.toml"]
    release(twofold, "--epsilon", 4, "--split", 0.5, "--tally", "tally.json", table=table)
    # The reports are the same. The tables are now measured otherwise, so an older key is refused.
    assert load("tally.json")["folds"] == load(folder / "tally.json")["folds"]
    stored, receipt = load(folder / "receipt.json"), load("out.csv.receipt.json")
    for key in ("trust", "epsilon_per_person", "epsilon_local", "delta", "rho", "plan"):
        assert receipt[key] == stored[key]
    estimate = twofold("estimate", folder / "tally.json", "--by", "smoker", "--json").stdout
    assert json.loads(estimate)["trust"] == "curator"
    audit = twofold("audit", "--plan", folder / "plan.json", "--trials", 1000, "--json").stdout
    assert json.loads(audit)["plan"] == stored["plan"]


def test_linked_tables_and_people_with_several_rows(twofold):
    options = ["--epsilon", 1, *CURATOR]
    twofold("release", "hospital", "-o", "linked", "--schema", "hospital.toml", *options)
    person = ["--person", "patient_id", "--max-rows", 8, "--drop", "visit_id"]
    release_drafted(twofold, "hospital/visits.csv", "-o", "visits.csv", *person, *options)
    for receipt in map(load, ["linked.receipt.json", "visits.csv.receipt.json"]):
        assert receipt["guarantee"].startswith("Central differential privacy")
        assert "with all their rows" in receipt["guarantee"]
    for name in ("linked/visits.csv", "visits.csv"):
        assert len(rows_of(name)) == pytest.approx(len(rows_of("hospital/visits.csv")), rel=0.15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--epsilon 1 --delta 0.0002", "must be below 1 / 5000"),
        ("--epsilon 1 --delta 0", "--delta must be at least"),
        ("--epsilon 1 --delta nan", "--delta must be at least"),
        ("--column-epsilon 1", "Give --epsilon"),
        ("--epsilon 1 --method invariant", "choose joint or secondary"),
        ("--epsilon 1 --method secondary --split 1", "--split must be from"),
        ("--epsilon 1 --id sex --drop sex", "--id cannot go with a curator"),
    ],
)
def test_what_a_curator_cannot_do_is_refused_with_the_reason(twofold, arguments, message):
    assert message in release(twofold, *arguments.split(), status=2).stderr
    assert not Path("out.csv").exists()


def test_delta_needs_a_curator(twofold):
    done = twofold("release", *PEOPLE, "-o", "out.csv", "--epsilon", 1, "--delta", 1e-9, status=2)
    assert "--delta needs --trust curator" in done.stderr


def test_a_curators_plan_forecasts_and_collects_nothing(twofold):
    plan = ["plan", "--schema", "people.toml", "--epsilon", 1, *CURATOR, "--rows", 5000]
    forecast = json.loads(twofold(*plan, "-o", "plan.json", "--json").stdout)
    release(twofold, "--epsilon", 1, "--tally", "tally.json")
    expected = [column["expected_error"] for column in load("out.csv.receipt.json")["columns"]]
    assert [column["expected_error"] for column in forecast["columns"]] == pytest.approx(expected)
    for step in ("randomize people.csv", "tally tally.json", "fit tally.json", "serve --port 0"):
        done = twofold(*step.split(), "--plan", "plan.json", "-o", "next", status=2)
        assert "cannot use a curator's plan" in done.stderr

    weakened = load("plan.json")
    weakened["tables"][0]["variance"] //= 2
    Path("plan.json").write_text(json.dumps(weakened))
    done = twofold("audit", "--plan", "plan.json", "--trials", 100, status=1)
    assert "integers spend" in done.stdout
