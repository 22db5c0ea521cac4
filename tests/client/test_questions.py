"""What the survey page asks, what it refuses, and how it explains a plan."""

import json
import math
import re
from pathlib import Path
from statistics import fmean

import pytest
from selenium.webdriver import ActionChains, Keys

from support.collecting import ROOT, lines_of, load, write_lines
from support.keys import write_key
from support.survey import serving

SCHEMA = """format = 2
title = "Ward <i>survey</i>"
description = "<script>Who asks</script>"
[[columns]]
name = "pay"
label = "What is your <b>pay</b>?"
type = "decimal"
bins = [0, 1000, 90000]
special = [-9, "refused"]
applies_if = { works = ["yes"], age = { from = 16 } }
[[columns]]
name = "age"
label = "How old are you?"
type = "integer"
bins = [0, 16, 121]
[[columns]]
name = "job"
values = ["None", "Aide"]
merge = { Aide = ["Carer"] }
[[columns]]
name = "works"
from = "job"
map = { None = "no", Aide = "yes" }
[[columns]]
name = "came_in"
type = "date"
bins = ["2020-01-01", "2024-01-01", "2027-01-01"]
nullable = true
[[columns]]
name = "left"
type = "date"
since = "came_in"
bins = [0, 3, 60]
[[columns]]
name = "month"
type = "month"
bins = ["2024-01", "2024-07", "2025-01"]
[[columns]]
name = "time"
type = "time"
bins = ["06:00", "12:00", "24:00"]
[[columns]]
name = "ward"
role = "keep"
values = ["A", "B"]
"""
ALWAYS = ["age", "job", "came_in", "month", "time", "ward"]
ANSWERS = {"job": "Carer", "age": "120", "pay": "1,234.5", "came_in": "2026-12-31"}
ANSWERS |= {"left": "2027-02-28", "month": "2024-12", "time": "23:59", "ward": "B"}


def plan_for(twofold, schema, *budget):
    twofold("plan", "--schema", schema, "-o", "plan.json", *budget)
    return load("plan.json")


@pytest.fixture
def ward(twofold, person):
    """The page of a plan that sends every true code."""
    Path("schema.toml").write_text(SCHEMA)
    plan_for(twofold, "schema.toml", "--column-epsilon", 40)
    with serving() as address:
        person.open(address)
        yield


def assert_sent(twofold, row):
    """The page's report has the codes that the program gives this row."""
    write_lines("row.csv", ["job,age,pay,came_in,left,month,time,ward", row])
    made = json.loads(twofold("randomize", "row.csv", "--plan", "plan.json", "-o", "-").stdout)
    sent = load("reports.jsonl")
    assert (sent["answers"], sent["kept"]) == (made["answers"], made["kept"])


def test_answers_outside_the_stated_ranges_are_refused(twofold, ward, person, browser):
    person.fill_in(**ANSWERS)
    assert person.driver.title == "Ward <i>survey</i>"
    assert not browser.find_all("main i, main b, main script")
    for words in [
        "<script>Who asks</script>",
        "What is your <b>pay</b>?",
        "a number from 0 to 89,999.99",
        "a whole number from 0 to 120",
        "Optional. Enter a date from 1 January 2020 to 31 December 2026",
        "0 to 59 days after your answer to “Came in”",
        "January 2024 to December 2024",
        "06:00 to 23:59",
        "protection in this survey is weak",
    ]:
        assert words in person.text()
    assert browser.run("return document.documentElement.scrollWidth") == 375

    for wrong in [
        {"age": "340", "came_in": "2099-01-01", "month": "2025-01", "time": "05:59"},
        {"pay": "90000", "left": "2026-12-30", "month": "", "time": ""},
        {"pay": "45.000", "left": "2027-03-01"},
        {"age": "17.5"},
    ]:
        person.fill_in(**wrong)
        person.press("#send")
        assert person.questions(".invalid") == list(wrong)
        first = f"[data-column={next(iter(wrong))}]"
        assert person.can_see(f"{first} .error")
        assert person.driver.switch_to.active_element == browser.find(f"{first} input")
        person.fill_in(**ANSWERS)
        assert person.questions(".invalid") == []
    assert person.posted() == []
    person.press("#send", "Thank you")
    assert_sent(twofold, "Aide,120,1234.5,2026-12-31,2027-02-28,2024-12,23:59,B")


def test_a_question_that_does_not_apply_is_hidden_and_missing(twofold, ward, person):
    assert person.questions() == ALWAYS
    person.fill_in(**ANSWERS)
    assert person.questions() == ["age", "job", "pay", "came_in", "left", "month", "time", "ward"]
    person.fill_in(age="15")
    assert "pay" not in person.questions()
    person.fill_in(age="16", job="None", came_in="")
    assert person.questions() == ALWAYS
    person.press("#send", "Thank you")
    assert_sent(twofold, "None,16,,,,2024-12,23:59,B")


def test_a_special_answer_takes_the_place_of_a_number(twofold, ward, person, browser):
    person.fill_in(**ANSWERS)
    browser.find("[data-column=pay] select").send_keys("refused")
    assert browser.find("[data-column=pay] input").get_property("value") == ""
    person.press("#send", "Thank you")
    assert_sent(twofold, "Aide,120,refused,2026-12-31,2027-02-28,2024-12,23:59,B")


def test_the_keyboard_and_a_screen_reader_suffice(twofold, person):
    def type_in(*keys):
        ActionChains(person.driver).send_keys(*keys).perform()
        return person.driver.switch_to.active_element

    plan_for(twofold, ROOT / "examples/staff.toml", "--epsilon", 3)
    with serving() as address:
        person.open(address)
        assert type_in().accessible_name == "Staff survey 2026"
        assert type_in(Keys.TAB, Keys.TAB, Keys.DOWN).accessible_name == "Partly"
        years = type_in(Keys.TAB, "340", Keys.ENTER)
        assert years.accessible_name == "For how many years have you worked here?"
        assert person.questions(".invalid") == []
        send = type_in(Keys.TAB, Keys.SPACE, Keys.TAB, Keys.SPACE, Keys.TAB, Keys.SPACE, Keys.TAB)
        assert (send.aria_role, send.accessible_name) == ("button", "Send")
        assert type_in(Keys.ENTER) == years

        nodes = person.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        told = {
            node["name"]["value"]: node.get("description", {}).get("value", "")
            for node in nodes
            if node["role"]["value"] in {"textbox", "radiogroup"}
        }
        assert len(told) == 5
        assert "Please check this answer" in told[years.accessible_name]
        assert "Not protected" in told["Where do you work?"]

        type_in(Keys.END, Keys.BACKSPACE, *[Keys.TAB] * 4, Keys.ENTER)
        person.wait_for("Thank you")
        assert type_in().accessible_name == "Thank you"


@pytest.mark.parametrize(
    "budget",
    [
        ["--epsilon", 1],
        ["--epsilon", 4, "--question-columns", "auto"],
        ["--column-epsilon", 1, "--method", "secondary"],
    ],
)
def test_the_explanation_is_true_of_the_programs_reports(twofold, person, browser, budget):
    people = 20_000
    sizes = {"a": 2, "b": 3, "c": 4, "d": 12}
    columns = [f'{{ name = "{name}", values = {list(range(n))} }}' for name, n in sizes.items()]
    Path("schema.toml").write_text(f"columns = [{', '.join(columns)}]")
    plan = plan_for(twofold, "schema.toml", *budget)
    write_lines("people.csv", ["a,b,c,d", *["0,0,0,0"] * people])
    key = write_key()
    twofold("randomize", "people.csv", "--plan", "plan.json", "--key", key, "-o", "made.jsonl")
    shown = {name: [] for name in sizes}
    uses = []
    for line in lines_of("made.jsonl"):
        uses.append(set())
        for answer in json.loads(line)["answers"]:
            codes = answer["set"]
            for name in reversed(plan["questions"][answer["q"]]["columns"]):
                uses[-1].add(name)
                shown[name].append({code % sizes[name] for code in codes})
                codes = [code // sizes[name] for code in codes]
    counts = set(map(len, uses))

    with serving() as address:
        person.open(address)
    script = "return [...document.querySelectorAll('#figures dd')].map((d) => d.textContent)"
    for text, (name, sets) in zip(browser.run(script), shown.items(), strict=True):
        stated = re.findall(r"(\d+)%", text)
        seen = [
            fmean(name in used for used in uses),
            *(fmean(v in s for s in sets) for v in (0, 1)),
        ]
        # Four and a half standard errors, and the rounding.
        slack = 225 / math.sqrt(len(sets)) + 0.5
        assert list(map(int, stated)) == pytest.approx([100 * s for s in seen], abs=slack), text

    assert person.text("#explanation").count(".") == 3
    assert person.can_see("#asking summary")
    assert "chance" not in person.text()
    person.press("#asking summary")
    explanation = person.text(".panel")
    span = " to ".join(map(str, sorted({min(counts), max(counts)})))
    assert (f"only {span} of the 4" in explanation) == (counts != {4})
    odds = math.exp(plan["epsilon_per_person"])
    assert f"at most {math.ceil(100 * odds / (1 + odds))}% sure" in explanation
    assert ("twice" in explanation) == ("secondary" in budget)
