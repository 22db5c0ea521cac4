"""The survey page sends one report for each person, and tells the truth about it."""

import json
import socket
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains

from support.collecting import lines_of, load, make_plan
from support.survey import SERVE, Respondent, port_of, post, serving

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
SHOWN_ANSWERS = """return [...document.querySelectorAll("input")]
    .filter((input) => (input.type === "radio" ? input.checked : input.value))
    .map((input) => input.value)"""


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
    person.press("#resume")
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
    person.wait_for("waiting to be sent: 2")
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


def test_a_kiosk_hides_answers_within_seconds_and_for_good(exact_plan, person):
    with serving("--kiosk") as address:
        person.open(address)
        person.press("#start")
        person.fill_in(job=ANSWERS["job"], pay=ANSWERS["pay"], town="Köln")
        person.let_pass(9)
        assert person.text("#paused-title") not in person.text()
        person.let_pass(1)
        assert person.can_see("#restart")
        assert "Beekeeper" not in person.text()
        # Whoever continues may be somebody else.
        person.press("#resume", "Answered, and hidden")
        assert person.browser.run(SHOWN_ANSWERS) == []
        assert RAW[1] not in person.browser.run("return document.body.textContent")
        person.press("[data-column=town] button")
        person.fill_in(born=ANSWERS["born"], town="Bonn")
        assert person.browser.run(SHOWN_ANSWERS) == [RAW[2], "Bonn"]
        person.press("#send", "Thank you")
        person.let_pass(8)

        person.press("#start")
        person.fill_in(**ANSWERS)
        person.let_pass(10)
        person.press("#restart")
        assert "hidden" not in person.text()
        person.press("#send")
        assert person.questions(".invalid") == ["pay", "born"]
    report = load("reports.jsonl")
    assert [answer["set"] for answer in report["answers"]] == [[1], [1], [1]]
    assert report["kept"] == {"town": "Bonn"}


def test_a_second_report_that_is_refused_is_not_called_received(twofold, exact_plan, person):
    twofold("keygen", "-o", "survey.key")
    person.sign_in(Person="ann")
    with serving("--id", "Person", "--key", "survey.key") as address:
        person.open(address)
        first = person.driver.current_window_handle
        person.driver.switch_to.new_window("tab")
        other = Respondent(person.browser)
        other.sign_in(Person="ann")
        other.open(address)
        # She answers on another device meanwhile.
        sets = [{"q": q, "set": [0]} for q in range(3)]
        elsewhere = {"format": 1, "plan": exact_plan["id"], "fold": 0, "answers": sets}
        assert post(address, elsewhere | {"kept": {"town": ""}}, Person="ann") == 200
        # This tab cannot send, so it learns the outcome from the first one.
        other.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*reports"]})
        other.fill_in(**ANSWERS)
        other.press("#send")
        waiting = person.driver.current_window_handle
        person.driver.switch_to.window(first)
        for tab in (first, waiting):
            person.driver.switch_to.window(tab)
            person.wait_for("This report was not stored")
            assert "received" not in person.text()
    assert len(lines_of("reports.jsonl")) == 1


@pytest.mark.parametrize("options", [(), ("--id", "Person", "--key", "survey.key")])
def test_a_report_that_the_server_has_lost_is_not_called_received(
    twofold, exact_plan, person, options
):
    twofold("keygen", "-o", "survey.key")
    person.sign_in(Person="ann")
    with serving(*options) as address:
        person.open(address)
        person.fill_in(**ANSWERS)
        person.press("#send", "Thank you")
        person.open(address)
        assert "was received" in person.text()
        Path("reports.jsonl").write_text("")
        person.open(address)
        assert "no longer has it" in person.text()
        assert "received" not in person.text()
        assert len(person.posted()) == 1
        person.press("#answer-again")
        person.fill_in(**ANSWERS)
        person.press("#send", "Thank you")
    assert len(lines_of("reports.jsonl")) == 1


def test_a_person_cannot_answer_twice_through_another_key(twofold, exact_plan, person):
    for name in ("survey.key", "other.key"):
        twofold("keygen", "-o", name)
    person.sign_in(Person="ann")
    with serving("--id", "Person", "--key", "survey.key") as address:
        person.open(address)
        person.fill_in(**ANSWERS)
        person.press("#send", "Thank you")
    for options, cause in [("--id Person --key other.key", "another key"), ("", "with sign-in")]:
        assert cause in twofold(*SERVE, "--port", 0, *options.split(), status=2, timeout=60).stderr
    with serving("--id", "Person", "--key", "survey.key") as address:
        person.open(address)
        assert "already answered" in person.text()


def test_a_change_of_plan_is_told_to_the_respondent_and_the_team(twofold, exact_plan, person):
    with serving() as address:
        person.open(address)
    make_plan(twofold, COLUMNS, "--epsilon", 1)
    with serving(port=port_of(address)):
        person.fill_in(**ANSWERS)
        person.press("#send", "did not accept your report")
        assert "another plan" in person.text("#cause")
        person.press("#reload", "Answer again")
        assert "two reports together tell more" in person.text()
        assert person.questions() == lines_of("reports.jsonl") == []
    assert f"holds a report for another plan, {exact_plan['id']}" in Path("server.log").read_text()

    # The report is still there when its plan comes back.
    make_plan(twofold, COLUMNS, "--column-epsilon", 40)
    with serving(port=port_of(address)):
        person.open(address)
        person.wait_for("Thank you")
    assert set(person.posted()) == set(lines_of("reports.jsonl"))


def test_a_kiosk_takes_up_a_new_plan_and_counts_what_is_stranded(twofold, exact_plan, person):
    with serving("--kiosk") as address:
        person.open(address)
    plan = make_plan(twofold, COLUMNS, "--epsilon", 1)
    with serving("--kiosk", port=port_of(address)):
        for outcome in ("The survey has changed", "Thank you"):
            person.press("#start")
            person.fill_in(**ANSWERS)
            person.press("#send", outcome)
            person.let_pass(8)
            person.wait_for("which cannot be sent: 1")
    assert load("reports.jsonl")["plan"] == plan["id"]
