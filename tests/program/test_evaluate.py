"""`twofold evaluate`, against a second implementation of its definitions."""

import csv
import json
import math
import random
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest

from support.releasing import release_drafted

# The receipt of a release whose rows are in the order of the original.
IN_ORDER = ("--receipt", "in-order.json")


def write(path, table):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(table), *zip(*table.values(), strict=True)])


def invented(rows, seed=1, **sizes):
    draw = random.Random(seed)
    return {
        name: [f"{name}-{min(draw.randrange(size), draw.randrange(size))}" for _ in range(rows)]
        for name, size in sizes.items()
    }


def defined(original, released, kept=()):
    def shares(table, group):
        cells = list(zip(*(table[name] for name in group), strict=True))
        return Counter({cell: count / len(cells) for cell, count in Counter(cells).items()})

    def kl(name):
        p, q = (Counter(table[name]) for table in (original, released))
        p, q = ([counts[value] + 0.5 for value in p | q] for counts in (p, q))
        return sum(a * math.log(a / b * sum(q) / sum(p)) for a, b in zip(p, q, strict=True)) / sum(
            p
        )

    figures = {"kl": fmean(kl(name) for name in released if name not in kept)}
    for ways in (1, 2, 3):
        groups = [group for group in combinations(released, ways) if set(group) - set(kept)]
        figures[f"tvd{ways}"] = fmean(
            (shares(original, group) - shares(released, group)).total() for group in groups
        )
    return pytest.approx(figures, abs=1e-9)


def figures(result):
    return {key: result[key] for key in ("kl", "tvd1", "tvd2", "tvd3")}


@pytest.fixture
def evaluate(twofold):
    stated = {"epsilon_per_person": 1, "method": "joint", "shuffled": False}
    Path("in-order.json").write_text(json.dumps({"format": 1, "kind": "receipt", **stated}))

    def run(original, released, *options):
        for path, table in (("original.csv", original), ("released.csv", released)):
            Path(path).write_text(table) if isinstance(table, str) else write(path, table)
        done = twofold("evaluate", "original.csv", "released.csv", "--json", *options)
        return json.loads(done.stdout)

    return run


def test_figures_follow_their_definitions(evaluate):
    original = invented(400, a=2, b=5, c=12, d=3)
    # Fewer columns in another order, and values that the original lacks.
    released = invented(400, seed=2, d=5, a=2, c=4)
    result = evaluate(original, released, *IN_ORDER)
    assert figures(result) == defined(original, released)
    assert result["unchanged"] == pytest.approx(
        fmean(a == b for c in released for a, b in zip(original[c], released[c], strict=True))
    )
    assert result["private"] is True
    assert result["shuffled"]["tvd1"] == 0 < result["resampled"]["tvd1"]


def test_declared_values_that_never_occur_do_not_count(evaluate):
    original, released = invented(50, a=2, b=2, c=2), invented(50, seed=2, a=3, b=2, c=2)
    columns = (
        f'[[columns]]\nname = "{c}"\nvalues = {[f"{c}-{v}" for v in range(9)]}' for c in "abc"
    )
    Path("s.toml").write_text("\n".join(["format = 1", *columns]))
    assert figures(evaluate(original, released, "--schema", "s.toml")) == defined(
        original, released
    )


def test_kept_columns_may_have_any_number_of_values(evaluate):
    rows = 70_000
    kept = {name: [f"{name}{row}@example.org" for row in range(rows)] for name in ("id", "mail")}
    original, released = (invented(rows, seed=seed, a=3) | kept for seed in (1, 2))
    result = evaluate(original, released, "--keep", "id,mail")
    assert figures(result) == defined(original, released, kept)
    assert [column["role"] for column in result["columns"]] == ["protect", "keep", "keep"]
    assert "example.org" not in json.dumps(result)


def test_a_column_that_a_draft_would_drop_is_compared_unless_a_flag_drops_it(evaluate):
    table = invented(300, a=3) | {"email": [f"p{row}@example.org" for row in range(300)]}
    assert len(evaluate(table, table)["columns"]) == 2
    assert len(evaluate(table, table, "--drop", "email")["columns"]) == 1


def test_an_unnamed_kept_column_is_pointed_out(evaluate):
    original = invented(300, a=3, region=4)
    assert '"region"' in evaluate(original, original | invented(300, seed=2, a=3))["notes"][0]


def test_a_far_column_is_named_though_the_mean_is_good(evaluate):
    original = invented(2000, **{f"c{number}": 2 for number in range(9)})
    result = evaluate(original, original | {"c3": ["c3-0"] * 2000}, "--header")
    assert result["verdict"][0].startswith("Single columns are close")
    assert result["notes"][-1].startswith('Far from the original: "c3" (')
    assert evaluate(original, original, "--header")["notes"] == []


AGES = """format = 1
header = false
[[columns]]
name = "age"
type = "integer"
bins = [0, 40, 100]
[[columns]]
name = "weight"
role = "drop"
[[columns]]
name = "job"
values = ["=clerk", "nurse"]
"""


@pytest.mark.parametrize("separator", [":", " "])
def test_the_receipt_tells_the_separator_of_the_release(twofold, separator):
    write("in.csv", invented(200, a=3, b=2))
    exact = ("--column-epsilon", 40, "--method", "invariant")
    release_drafted(twofold, "in.csv", "-o", "out.csv", *exact, "--output-delimiter", separator)
    assert json.loads(twofold("evaluate", "in.csv", "out.csv", "--json").stdout)["tvd2"] == 0
    piped = Path("out.csv").read_text().replace(separator, ",")
    options = ("--receipt", "out.csv.receipt.json", "--json")
    assert json.loads(twofold("evaluate", "in.csv", "-", *options, input=piped).stdout)["tvd2"] == 0


def test_numbers_go_by_bins_and_reading_options_by_the_original(evaluate):
    Path("s.toml").write_text(AGES)
    original = "A title\n20; 1; =clerk\n30; 1; NURSE\n50; 1; nurse\n60; 1; nurse\n"
    released = "age,job\n1,'=clerk\n2,nurse\n3,nurse\n94,nurse\n"
    result = evaluate(
        original, released, "--schema", "s.toml", "--delimiter", ";", "--skip-rows", 1, *IN_ORDER
    )
    age, job = result["columns"]
    assert (age["tvd1"], age["unchanged"], job["tvd1"]) == (0.25, 0.75, 0)
    assert age["original"]["numbers"] == pytest.approx({"mean": 40, "variance": 250})
    assert (age["released"]["mean"], age["released"]["variance"]) == (0.25, 0.1875)
    assert age["kl_normal"] == pytest.approx((math.log(0.75) + 0.3125 / 0.1875 - 1) / 2)
    assert result["tvd3"] is None


def test_without_a_schema_numbers_are_binned_too(evaluate):
    draw = random.Random(1)
    original, released = ({"pay": [draw.randrange(50_000) for _ in range(3000)]} for _ in range(2))
    assert evaluate(original, released)["tvd1"] < 0.1


def test_row_order_is_checked_before_rows_are_compared(evaluate):
    original = invented(500, a=3, b=4, c=5)
    reverse = {name: cells[::-1] for name, cells in original.items()}
    shorter = {name: cells[:300] for name, cells in original.items()}
    risk = ("--quasi", "a,b", "--sensitive", "c")
    assert evaluate(original, original)["row_order"] == "same"
    assert evaluate(original, reverse)["row_order"] == "unconfirmed"

    result = evaluate(original, reverse, "--keep", "a", *risk)
    assert (result["row_order"], result["tvd3"]) == ("different", 0)
    assert result["risk"]["released"]["guesses"] is None

    result = evaluate(original, shorter, *risk)
    assert figures(result) == defined(original, shorter)
    assert result["unchanged"] is result["risk"]["released"]["matches"] is None


def test_risk_of_the_example_worked_by_hand(evaluate, twofold):
    """tests/evaluate/risk_test.cc shows the working."""

    def table(*columns):
        names = ("sex", "town", "illness")
        return {n: [f"v{digit}" for digit in c] for n, c in zip(names, columns, strict=True)}

    options = ("--quasi", "sex,town", "--sensitive", "illness", *IN_ORDER)
    original = table("0000001101", "0000110122", "0012110200")
    risk = evaluate(original, table("0001001011", "0001110122", "0112100001"), *options)["risk"]
    assert (risk["original"]["uniques"], risk["original"]["guesses"]["own_row"]) == (4, 1)
    assert risk["released"] == {
        "k_anonymity": 1,
        "classes": 5,
        "uniques": 2,
        "below_five": 10,
        "matches": {"correct": 1, "wrong": 1, "several": 1, "none": 1},
        "l_diversity": 1,
        "homogeneous": 2,
        "t_closeness": pytest.approx(0.9),
        "guesses": pytest.approx({"own_row": 0.6, "other_rows": 0.45, "advantage": 0.15}),
    }
    text = " ".join(twofold("evaluate", "original.csv", "released.csv", *options).stdout.split())
    assert text.startswith("PRIVATE.")
    assert "+15.0 pts" in text
    assert "ε is the guarantee" in text


def test_sampled_triples_are_declared_and_repeatable(evaluate):
    sizes = {f"c{number}": 2 for number in range(110)}
    original, released = invented(20, **sizes), invented(20, seed=2, **sizes)
    result = evaluate(original, released, "--header")
    assert result["triples"] == {"compared": 200_000, "total": math.comb(110, 3)}
    assert any("sample of 200,000 triples" in note for note in result["notes"])
    assert result == evaluate(original, released, "--header", "--threads", 1)


@pytest.mark.parametrize(
    ("released", "options", "status", "message"),
    [
        ("age,job\n1,nurse\n2,SECRET\n", [], 3, 'released.csv, line 3, column "job"'),
        ("age,job,SECRET\n1,nurse,x\n", [], 3, "column 3 is not a column of original.csv"),
        ("age,job\n", [], 3, "no rows"),
        ("age,job\n1,nurse\n", ["--sensitive", "job"], 2, "needs --quasi"),
        ("age,job\n1,nurse\n", ["--quasi", "agee"], 2, '"age"'),
        ("age,job\n1,nurse\n", ["--quasi", "weight"], 2, '"weight"'),
        ("age,job\n1,nurse\n", ["--quasi", "job", "--sensitive", "JOB"], 2, "both"),
        ("job\nnurse\n", ["--keep", "job"], 2, "no protected column"),
    ],
)
def test_mistakes_are_explained_and_leave_no_page(twofold, released, options, status, message):
    Path("s.toml").write_text(AGES)
    Path("original.csv").write_text("20,1,nurse\n")
    Path("released.csv").write_text(released)
    arguments = ("original.csv", "released.csv", "--schema", "s.toml", "--html", "page.html")
    error = twofold("evaluate", *arguments, *options, status=status).stderr
    assert message in error
    assert "SECRET" not in error
    assert not Path("page.html").exists()


def test_invented_combinations_come_with_rules_that_forbid_them(twofold):
    draw = random.Random(1)
    ages = [draw.randrange(80) for _ in range(3000)]
    jobs = [draw.choice(["Clerk", 'N"urse <b>']) if age >= 15 else "" for age in ages]
    write("original.csv", {"age": ages, "paid job": jobs, "sex": draw.choices("FM", k=3000)})
    schema = """
        [[columns]]
        name = "age"
        type = "integer"
        bins = [0, 5, 15, 80]
        [[columns]]
        name = "paid job"
        values = ["Clerk", 'N"urse <b>']
        nullable = true
        [[columns]]
        name = "sex"
        values = ["F", "M"]
    """

    def combinations_under(text):
        Path("s.toml").write_text(text)
        common = "--schema", "s.toml", "--force"
        twofold("release", "original.csv", "-o", "r.csv", "--epsilon", 1, *common)
        done = twofold("evaluate", "original.csv", "r.csv", "--json", "--html", "e.html", *common)
        return json.loads(done.stdout)["combinations"]

    with open("original.csv", newline="", encoding="utf-8") as file:
        shuffled = {name: list(cells) for name, *cells in zip(*csv.reader(file), strict=True)}
    draw.shuffle(shuffled["age"])
    write("shuffled.csv", shuffled)
    Path("s.toml").write_text(schema)
    arguments = "evaluate", "original.csv", "shuffled.csv", "--schema", "s.toml"
    found = json.loads(twofold(*arguments, "--json", "--html", "e.html").stdout)["combinations"]
    people = list(zip(map(int, shuffled["age"]), jobs, strict=True))
    assert {(json.dumps(c["values"]), c["rows"]) for c in found} == {
        (
            json.dumps([["[0, 5)", "[5, 15)"], ["Clerk", 'N"urse <b>']]),
            sum(age < 15 and job != "" for age, job in people),
        ),
        (
            json.dumps([["[15, 80)"], ["(missing)"]]),
            sum(age >= 15 and job == "" for age, job in people),
        ),
    }
    assert "<b>" not in Path("e.html").read_text()
    assert all(c["rule"] in twofold(*arguments).stdout for c in found)
    assert combinations_under(schema + "".join(c["rule"] for c in found)) == []


def test_a_second_sample_invents_nothing(evaluate):
    sizes = {"a": 30, "b": 40, "c": 3}
    assert evaluate(invented(2000, **sizes), invented(2000, seed=2, **sizes))["combinations"] == []


def test_the_pairs_of_a_wide_table_are_sampled(evaluate):
    sizes = {f"c{i}": 2 for i in range(250)}
    result = evaluate(invented(20, **sizes), invented(20, seed=2, **sizes), "--html", "wide.html")
    assert result["pair_counts"] == {"compared": 20_000, "total": math.comb(250, 2)}
    assert len({tuple(pair["columns"]) for pair in result["pairs"]}) == 20_000
    assert any(note.startswith("tvd2 is the mean over a fixed") for note in result["notes"])
    assert Path("wide.html").stat().st_size < 1_000_000


@pytest.mark.parametrize("weight", ['role = "keep"', 'type = "decimal"\nbins = [0, 5, 10]'])
def test_weighted_figures_follow_their_definitions(evaluate, weight):
    Path("s.toml").write_text(f"""
        format = 2
        [[columns]]
        name = "pay"
        type = "integer"
        bins = [0, 20, 100]
        special = [-9]
        [[columns]]
        name = "w"
        weight = true
        {weight}
    """)
    original = "pay,w\n10,1.5\n30,4.5\n-9,2\n"
    result = evaluate(
        original, "pay,w\n10,4\n30,1\n50,1\n", "--schema", "s.toml", "--html", "e.html"
    )
    weighted, pay = result["weighted"], result["columns"][0]
    assert (weighted["column"], weighted["original_total"], weighted["released_total"]) == (
        "w",
        8,
        6,
    )
    assert (pay["original"]["totals"], pay["released"]["totals"]) == ([1.5, 4.5, 2], [4, 2, 0])
    assert pay["original"]["numbers"]["mean"] == 20
    assert pay["original"]["weighted_numbers"] == pytest.approx({"mean": 25, "variance": 75})
    # A protected weight is a column too, and all its cells lie in one bin.
    columns = 1 if "keep" in weight else 2
    assert weighted["tvd1"] == pytest.approx((4 / 6 - 1.5 / 8) / columns)
    assert "Weighted by w" in Path("e.html").read_text()
