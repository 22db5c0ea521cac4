"""The survey page sends one report for each person, and tells the truth about it."""

import json
import socket
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains

from support.collecting import lines_of, load, make_plan
from support.survey import Respondent, port_of, serving

COLUMNS = """
columns = [
  { name = "job", values = ["Clerk", "<b>Beekeeper</b>", "Nurse"], nullable = true },
  { name = "pay", type = "integer", bins = [0, 50000, 99000000000] },
  { name = "born", type = "date", bins = ["1900-01-01", "1980-01-01", "2020-01-01"] },
  { name = "town", role = "keep" },
  { name = "email", role = "drop" },
]
"""
# None of these can occur in a hexadecimal id or nonce by any likely chance.
RAW = ["Beekeeper", "73519284607", "1987-06-05"]
ANSWERS = {"job": "<b>Beekeeper</b>", "pay": RAW[1], "born": RAW[2], "town": "Köln"}


@pytest.fixture
def exact_plan(twofold):
    return make_plan(twofold, COLUMNS, "--column-epsilon", 40)


def leaks(browser):
    return [raw for raw in RAW if any(raw in repr(request) for request in browser.requests())]


def holds_an_answer(person):
    script = """return document.body.innerHTML + JSON.stringify(localStorage)
        + [...document.querySelectorAll("input")].map((input) => input.value)"""
    page = person.browser.run(script)
    return any(text in page for text in [*RAW, "Köln", '"set', "nonce"])


def test_a_kiosk_sends_reports_and_no_raw_answer(twofold, person, browser):
    people = 9
    make_plan(twofold, COLUMNS, "--column-epsilon", 0.1)
    with serving("--kiosk") as address:
        person.open(address)
        for _ in range(people):
            browser.run("document.getElementById('start').click()")
            person.fill_in(**ANSWERS)
            browser.run("document.getElementById('send').click()")
            person.wait_for("Thank you")
            person.let_pass(8)
        assert person.screen() == "welcome"
        assert not holds_an_answer(person)
        assert person.stored() == []

        assert all(request.url.startswith(address) for request in browser.requests())
        reports = lines_of("reports.jsonl")
        assert person.posted() == reports
        assert leaks(browser) == browser.errors() == []
        # The true codes are all 1, and all these sets hold theirs in one run out of 10^7.
        assert any(1 not in a["set"] for line in reports for a in json.loads(line)["answers"])

        # The twins: a page that did hold or send an answer would be caught.
        person.press("#start")
        person.fill_in(**ANSWERS)
        assert holds_an_answer(person)
        assert not browser.find_all("[data-column=email], b")
        browser.run("fetch('plan.json?' + document.querySelector('[data-column=pay] input').value)")
        assert browser.wait_until(lambda: leaks(browser)) == [RAW[1]]
    twofold("tally", "reports.jsonl", "--plan", "plan.json", "-o", "tally.json")
    assert load("tally.json")["rows"] == people


def test_a_kiosk_clears_an_abandoned_form_and_outlasts_its_connection(exact_plan, person):
    with serving("--kiosk") as address:
        person.open(address)
    person.press("#start")
    person.fill_in(**ANSWERS)
    person.let_pass(90)
    assert person.can_see("#idle")
    person.fill_in(town="Bonn")
    person.let_pass(89)
    assert person.screen() == "asking"
    person.let_pass(1)
    person.let_pass(30)
    assert person.screen() == "welcome"
    assert not holds_an_answer(person)

    for _ in range(2):
        person.press("#start")
        person.fill_in(**ANSWERS)
        person.press("#send", "Not sent yet")
        person.let_pass(8)
    person.wait_for("2 reports are waiting")
    with serving("--kiosk", port=port_of(address)):
        person.open(address)
        person.browser.wait_until(lambda: person.stored() == [])
        assert "waiting" not in person.text()
    assert len(lines_of("reports.jsonl")) == 2


def test_a_double_tap_and_a_second_tab_count_once(exact_plan, person, browser):
    with serving() as address:
        person.open(address)
        person.fill_in(**ANSWERS)
        first = person.driver.current_window_handle
        person.driver.switch_to.new_window("tab")
        other = Respondent(browser)
        other.open(address)
        other.fill_in(**ANSWERS)
        send = browser.find("#send")
        browser.run("arguments[0].scrollIntoView()", send)
        ActionChains(other.driver, duration=0).double_click(send).perform()
        other.wait_for("Thank you")
        assert other.can_see("#status")
        ActionChains(other.driver, duration=0).click().perform()
        assert other.screen() == "outcome"

        person.driver.switch_to.window(first)
        browser.wait_until(lambda: person.screen() == "outcome")
        browser.run("document.getElementById('send').click()")
        person.wait_for("was received")
        assert not holds_an_answer(person)
    assert len(lines_of("reports.jsonl")) == 1


def test_the_report_is_shown_to_its_sender_alone(exact_plan, person, browser):
    with serving() as address:
        person.open(address)
        person.fill_in(**ANSWERS)
        person.press("#send", "Thank you")
        assert "Beekeeper" not in person.text()
        person.press("#sent summary")
        assert [person.text("#report")] == lines_of("reports.jsonl")
        for words in ["<b>Beekeeper</b>", "1 January 1980 to 31 December 2019", "gave it: Köln"]:
            assert words in person.text("#explained")
        person.let_pass(180)
        assert not holds_an_answer(person)
    assert len(person.posted()) == 1


def test_a_report_is_drawn_once_through_failures_and_reloads(exact_plan, person, browser):
    with serving() as address:
        person.open(address)
    person.fill_in(**ANSWERS)
    person.press("#send", "Not sent yet")
    assert person.can_see("#status")
    assert person.can_see("#retry")
    assert person.driver.switch_to.active_element.text == "Not sent yet"
    assert not any(raw in json.dumps(person.stored()) for raw in RAW)

    with socket.create_server(("127.0.0.1", port_of(address))) as silent:
        silent.settimeout(60)
        person.press("#retry", "Sending")
        with silent.accept()[0]:
            person.let_pass(20)
            person.wait_for("Not sent yet")

    with serving(port=port_of(address)):
        Path("reports.jsonl").unlink()
        Path("reports.jsonl").mkdir()
        person.open(address)
        person.wait_for("could not be stored")
        Path("reports.jsonl").rmdir()
        person.let_pass(30)
        person.wait_for("Thank you")
        assert not holds_an_answer(person)
    (report,) = lines_of("reports.jsonl")
    assert [answer["set"] for answer in json.loads(report)["answers"]] == [[1], [1], [1]]
    assert person.posted() == [report] * 4


def test_without_storage_a_report_waits_in_the_page(exact_plan, person, browser):
    with serving() as address:
        person.open(address)
    browser.run("Object.defineProperty(window, 'localStorage', { get() { throw Error() } })")
    person.fill_in(**ANSWERS)
    person.press("#send", "Keep this page open")
    with serving(port=port_of(address)):
        person.press("#retry", "Thank you")
    assert len(lines_of("reports.jsonl")) == 1


def test_a_report_that_is_cleared_from_the_storage_is_still_sent(exact_plan, person, browser):
    with serving() as address:
        person.open(address)
    person.fill_in(**ANSWERS)
    person.press("#send", "saved on this device")
    browser.run("localStorage.clear()")
    with serving(port=port_of(address)):
        person.press("#retry", "Thank you")
    assert len(lines_of("reports.jsonl")) == 1


def test_a_page_that_cannot_load_its_plan_says_so(exact_plan, person):
    with serving() as address:
        person.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*plan.json"]})
        person.open(address)
        assert "could not be opened" in person.text()
        person.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
        person.press("#reload", "How your answers are protected")


def test_a_report_of_a_replaced_plan_is_not_called_received(twofold, exact_plan, person):
    with serving() as address:
        person.open(address)
    make_plan(twofold, COLUMNS, "--epsilon", 1)
    with serving(port=port_of(address)):
        person.fill_in(**ANSWERS)
        person.press("#send", "did not accept your report")
    assert "another plan" in person.text("#cause")
