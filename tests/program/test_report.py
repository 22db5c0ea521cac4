"""The private report names what is wrong, on its first screen."""

import json
import random
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from support.collecting import load
from support.keys import write_key
from support.pages import PAPER, first_screen, open_cleanly, shown_on
from support.releasing import write_rows, write_schema

HEADER = ",".join("abcdefghijkl")


def people(seed, rows=1000):
    draw = random.Random(seed)
    return [[f"v{draw.randrange(4)}" for _ in range(12)] for _ in range(rows)]


@pytest.fixture
def report(twofold):
    """Compares in.csv with out.csv, and writes report.html."""

    def run(*options, tables=("in.csv", "out.csv")):
        flags = ("--json", "--html", "report.html", "--force", *options)
        return json.loads(twofold("evaluate", *tables, *flags).stdout)

    return run


def test_values_that_were_lost_halved_or_doubled_come_first(twofold, report, browser):
    for name, counts in [("in.csv", (9700, 100, 100, 50, 50)), ("out.csv", (9780, 0, 45, 120, 55))]:
        values = ("Most", "Roma", "Sami", "Sorb", "Other")
        groups = [value for value, count in zip(values, counts, strict=True) for _ in range(count)]
        random.Random(name).shuffle(groups)
        write_rows(name, "group,sex", [(group, "fm"[i % 2]) for i, group in enumerate(groups)])
    found = report("--keep", "sex")
    assert found["tvd1"] < 0.02
    changes = [(one["value"], one["change"]) for one in found["changed_values"]]
    assert changes == [("Roma", "lost"), ("Sami", "halved"), ("Sorb", "doubled")]
    assert (found["columns"][0]["grade"], found["danger"]) == ("rough", None)
    open_cleanly(browser, "report.html")
    text = twofold("evaluate", "in.csv", "out.csv", "--keep", "sex").stdout
    for said in (first_screen(browser), text, found["conclusion"]):
        assert '"Roma" in "group" was lost, from 100 rows to 0' in said
        assert "fit for the shares of all" not in said


def test_the_worst_are_named_with_what_would_help(report, browser):
    draw = random.Random(1)
    bits = [draw.randrange(2) for _ in range(4000)]
    write_rows(
        "in.csv",
        "a,b,c,d",
        [(f"v{x}", f"v{x}", f"v{i % 60}", "v0" if i % 9 else "v1") for i, x in enumerate(bits)],
    )
    noise = [
        (
            f"v{draw.randrange(2)}",
            f"v{draw.randrange(2)}",
            f"v{draw.randrange(20)}",
            "v0" if draw.randrange(2) else "v1",
        )
        for _ in bits
    ]
    write_rows("out.csv", "a,b,c,d", noise)
    remedies = {"".join(one["columns"]): one for one in report()["remedies"]}
    assert remedies["c"]["remedy"].startswith('Merge "v')
    assert remedies["d"]["remedy"] == "Drop this column, or spend more ε."
    assert "a" not in remedies
    assert 'focus = [["a", "c"]]' in remedies["ac"]["remedy"]
    assert 'merge the 60 values of "c"' in remedies["ac"]["remedy"]
    open_cleanly(browser, "report.html")
    assert '"c" is not measured, with an error of 66' in first_screen(browser)


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("changed", [0, 0.1])
def test_a_copy_of_the_original_is_a_danger_before_all_else(
    twofold, report, browser, shuffle, changed
):
    draw = random.Random(2)
    rows = [[cell if draw.random() >= changed else "v0" for cell in row] for row in people(1)]
    if shuffle:
        draw.shuffle(rows)
    write_rows("in.csv", HEADER, people(1))
    write_rows("out.csv", HEADER, rows)
    found = report()
    assert found["conclusion"].startswith("DANGER: do not publish")
    assert ("another order" in found["danger"], "close to" in found["danger"]) == (
        shuffle,
        changed > 0,
    )
    assert twofold("evaluate", "in.csv", "out.csv").stdout.split("\n\n")[1].startswith("DANGER")
    open_cleanly(browser, "report.html")
    assert first_screen(browser).splitlines()[2].startswith("DANGER")


def test_a_part_of_the_original_is_a_danger_and_a_second_sample_is_none(report):
    write_rows("in.csv", HEADER, people(1))
    for rows, danger in [(people(1)[500:], True), (people(2), False), (people(2, 3000), False)]:
        write_rows("out.csv", HEADER, rows)
        assert (report()["danger"] is not None) == danger


def test_roles_and_weight_come_from_the_receipt(twofold, report):
    columns = [f'name = "{c}", values = ["v0", "v1", "v2", "v3"]' for c in "abc"]
    weight = 'name = "w", type = "integer", bins = [1, 2, 9]'
    write_schema([*columns, f"{weight}, weight = true"])
    write_rows("in.csv", "a,b,c,w", [(*row[:3], 5 if row[0] == "v0" else 1) for row in people(1)])
    options = ("--schema", "s.toml", "--epsilon", 2, "--keep", "b", "--drop", "c")
    twofold("release", "in.csv", "-o", "out.csv", *options)
    told = report("--schema", "s.toml", "--keep", "b", "--drop", "c")
    write_schema([*columns, weight])
    for found in (report(), report("--schema", "s.toml")):
        assert [column["role"] for column in found["columns"]] == ["protect", "keep", "protect"]
        assert (found["tvd1"], found["weighted"]) == (told["tvd1"], told["weighted"])


def test_a_merged_value_is_not_called_lost_for_want_of_the_schema(twofold, report):
    write_schema(['name = "job", values = ["Nurse", "Cook"], merge = { Nurse = ["Midwife"] }'])
    jobs = ["Midwife", "Nurse", "Nurse", "Cook", "Cook"]
    write_rows("in.csv", "job", [(jobs[i % 5],) for i in range(1000)])
    twofold("release", "in.csv", "-o", "out.csv", "--schema", "s.toml", "--epsilon", 2)
    for flags in [(), ("--schema", "s.toml")]:
        assert report(*flags)["changed_values"] == []
        assert ("a fair comparison of" in Path("report.html").read_text()) == (not flags)


def test_the_unit_comes_from_the_receipt(twofold, report):
    write_schema(['name = "id", role = "drop"', 'name = "ward", values = ["a", "b"]'])
    write_rows("in.csv", "id,ward", [(i // 2, "ab"[i % 3 % 2]) for i in range(600)])
    person = ("--schema", "s.toml", "--person", "id", "--max-rows", 2)
    twofold("release", "in.csv", "-o", "out.csv", "--epsilon", 2, *person)
    assert (
        report()["columns"] == report("--schema", "s.toml")["columns"] == report(*person)["columns"]
    )


def test_a_childs_column_is_graded_by_the_worse_of_rows_and_people(report):
    """Ten people have 50 rows each and 100 have one. The release changes only the hundred."""
    write_schema(['name = "id", role = "drop"', 'name = "ward", values = ["a", "b"]'])
    heavy = [(f"h{i % 10}", "ab"[i % 20 // 10]) for i in range(500)]
    write_rows("in.csv", "id,ward", heavy + [(i, "a") for i in range(100)])
    write_rows("out.csv", "id,ward", heavy + [(i, "ab"[i < 20]) for i in range(100)])
    found = report("--schema", "s.toml", "--person", "id", "--max-rows", 50)
    ward = next(column for column in found["columns"] if column["name"] == "ward")
    assert (ward["tvd1"], ward["tvd1_by_person"]) == pytest.approx((20 / 600, 20 / 110))
    assert ward["grade"] == "not measured"
    assert "3.3% by row and 18.2% by person" in Path("report.html").read_text()


def test_a_public_grade_that_is_too_kind_is_named(twofold, report, browser):
    write_schema([f'name = "{c}", values = ["v0", "v1", "v2", "v3"]' for c in "ab"])
    rows = [row[:2] for row in people(1, 5000)]
    write_rows("in.csv", "a,b", rows)
    options = ("--schema", "s.toml", "--epsilon", 4, "--trust", "curator", "--key", write_key())
    twofold("release", "in.csv", "-o", "out.csv", *options)
    assert report()["too_kind"] == []
    assert load("out.csv.receipt.json")["columns"][0]["grade"] == "reliable"
    # Against another original, the same release is further off than its receipt says.
    write_rows("in.csv", "a,b", [("v0" if i < 700 else a, b) for i, (a, b) in enumerate(rows)])
    kind = {
        "".join(one["columns"]): (one["public_grade"], one["grade"]) for one in report()["too_kind"]
    }
    assert kind == {"a": ("reliable", "rough"), "ab": ("reliable", "rough")}
    assert '"a" (reliable there, rough in truth)' in open_cleanly(browser, "report.html")


def test_risk_comes_before_the_rules_of_which_few_are_shown(report, browser):
    original = [[row[0]] * 12 for row in people(1)]
    write_rows("in.csv", HEADER, original)
    write_rows("out.csv", HEADER, people(2))
    rules = len(report("--quasi", "a,b")["combinations"])
    assert rules > 10
    text = open_cleanly(browser, "report.html")
    assert (
        text.index("Disclosure risk") < text.index("What was measured") < text.index("[[forbid]]")
    )
    shown = """return ['summary:has(+ pre)', 'pre'].map(tag =>
        [...document.querySelectorAll(tag)].filter(e => e.checkVisibility()).length)"""
    assert browser.run(shown) == [3, 0]
    with shown_on(browser, PAPER):
        assert browser.run(shown) == [rules, rules]
    browser.find("details:has(details pre) > summary").send_keys(Keys.ENTER)
    browser.find("summary:has(+ pre)").send_keys(Keys.ENTER)
    assert browser.run(shown) == [rules, 1]


def test_it_says_how_much_of_the_weights_effect_survived(twofold, report):
    write_schema(
        ['name = "home", values = ["own", "rent"]', 'name = "w", role = "keep", weight = true']
    )
    # Weighting moves the renters from 20% to 50% in the original, and to 33.3% in the release.
    for name, weight in [("in.csv", 4), ("out.csv", 2)]:
        rows = [("own", 1) if i % 5 else ("rent", weight) for i in range(500)]
        random.Random(name).shuffle(rows)
        write_rows(name, "home,w", rows)
    found = report("--schema", "s.toml")
    assert found["weighted"]["survived"] == found["columns"][0]["weight_survived"]
    assert found["weighted"]["survived"] == pytest.approx((1 / 3 - 0.2) / 0.3)
    text = " ".join(twofold("evaluate", "in.csv", "out.csv", "--schema", "s.toml").stdout.split())
    for said in (text, Path("report.html").read_text()):
        assert "weighted and unweighted shares, 44% survived" in said
