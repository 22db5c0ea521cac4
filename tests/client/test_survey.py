"""`twofold serve`, and its page in a headless browser."""

import json
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support.collecting import lines_of, load, make_plan

COLUMNS = """
columns = [
  { name = "job", values = ["Clerk", "<b>Beekeeper</b>", "Nurse"], nullable = true },
  { name = "pay", type = "integer", bins = [0, 50000, 99000] },
  { name = "born", type = "date", bins = ["1900-01-01", "1980-01-01", "2020-01-01"] },
  { name = "town", role = "keep" },
  { name = "email", role = "drop" },
]
"""
# None of these can occur in a hexadecimal id or nonce by any likely chance.
RAW = ["Beekeeper", "73519284607", "1987-06-05"]
SERVE = ["serve", "--plan", "plan.json", "-o", "reports.jsonl"]


@pytest.fixture
def serving(program):
    @contextmanager
    def serve(port=0):
        command = [program, *SERVE, "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                assert address.startswith("http://127.0.0.1:")
                yield address
            finally:
                server.send_signal(signal.SIGTERM)
        assert server.returncode == 0

    return serve


def fill_in(browser):
    browser.wait_until(browser.find("#survey").is_displayed)
    # One call sets every control: typing is most of a browser test's time.
    script = "for (const c of document.forms[0]) c.value = arguments[0][c.dataset.column] ?? ''"
    browser.run(script, {"job": "<b>Beekeeper</b>", "pay": RAW[1], "born": RAW[2], "town": "Köln"})


def press(browser, button, outcome="Thank you"):
    browser.find(button).click()
    browser.wait_until(lambda: outcome in browser.find("#status").text)


def leaks(browser):
    return [raw for raw in RAW if any(raw in repr(request) for request in browser.requests())]


def test_the_page_sends_reports_and_no_raw_answer(twofold, serving, browser):
    people = 9
    make_plan(twofold, COLUMNS, "--column-epsilon", 0.1)
    shown = []
    with serving() as address:
        browser.open(address)
        for _ in range(people):
            fill_in(browser)
            assert browser.find("#epsilon").text == "0.3"
            assert browser.find("#exception").is_displayed()
            press(browser, "#send")
            shown.append(browser.find("#report").text)
            assert "as you gave it: Köln" in browser.find("#explained").text
            browser.find("#next").click()

        requests = browser.requests()
        assert all(request.url.startswith(address) for request in requests)
        assert [request.body for request in requests if request.body] == shown
        assert lines_of("reports.jsonl") == shown
        assert leaks(browser) == browser.errors() == []
        assert not browser.find_all("[data-column=email], b")
        # The true codes are all 1, and all these sets hold theirs in one run out of 10^7.
        assert any(1 not in a["set"] for line in shown for a in json.loads(line)["answers"])

        # The twin: a page that did send an answer would be caught.
        fill_in(browser)
        browser.run("fetch('plan.json?' + document.querySelector('[data-column=pay]').value)")
        assert browser.wait_until(lambda: leaks(browser)) == [RAW[1]]
    twofold("tally", "reports.jsonl", "--plan", "plan.json", "-o", "tally.json")
    assert load("tally.json")["rows"] == people


def test_a_report_is_drawn_once_through_failures_and_reloads(twofold, serving, browser):
    make_plan(twofold, COLUMNS, "--column-epsilon", 40)
    with serving() as address:
        browser.open(address)
        fill_in(browser)
    press(browser, "#send", "not received")
    report = browser.find("#report").text
    assert [answer["set"] for answer in json.loads(report)["answers"]] == [[1], [1], [1]]
    assert not any(raw in browser.run("return JSON.stringify(localStorage)") for raw in RAW)
    with serving(urlsplit(address).port):
        press(browser, "#retry")
        browser.open(address)
        browser.wait_until(lambda: browser.find("#report").text == report)
    assert lines_of("reports.jsonl") == [report]


def post(address, body, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("POST", "/reports", body, {"Content-Type": "application/json"} | headers)
    status = connection.getresponse().status
    connection.close()
    return status


@pytest.fixture
def report(twofold):
    plan = make_plan(twofold, 'columns = [{ name = "a", values = ["x", "y"] }]', "--epsilon", 1)
    return {"format": 1, "plan": plan["id"], "fold": 0, "answers": [{"q": 0, "set": [1]}]}


def test_only_valid_reports_are_stored_in_one_spelling(serving, report):
    text = json.dumps(report)
    with serving() as address:
        assert post(address, json.dumps(report, indent=2, sort_keys=True)) == 200
        assert post(address, json.dumps(report | {"fold": 2})) == 400
        assert post(address, json.dumps(report | {"raw": "x"})) == 400
        assert post(address, f"{text}\n{text}") == 400
        assert post(address, "") == 400
        assert post(address, text + " " * 2000) == 413
        assert post(address, text, **{"Content-Type": "text/plain"}) == 415
        assert post(address, text, Host="elsewhere.invalid") == 403
    assert lines_of("reports.jsonl") == [text.replace(" ", "")]


def test_a_file_is_continued_after_a_cut_line(serving, report):
    text = json.dumps(report).replace(" ", "")
    Path("reports.jsonl").write_text(f"{text}\n{text[:20]}")
    with serving() as address:
        assert post(address, text) == 200
    assert lines_of("reports.jsonl") == [text, text[:20], text]


def test_a_busy_port_a_busy_file_and_another_file_are_refused(twofold, serving, report):
    with serving() as address:
        port = urlsplit(address).port
        assert "--port" in twofold(*SERVE, "--port", port, status=1, timeout=60).stderr
        assert "another server" in twofold(*SERVE, "--port", 0, status=2, timeout=60).stderr
    other = json.dumps(report | {"plan": "other"})
    Path("reports.jsonl").write_text(other)
    assert "another plan" in twofold(*SERVE, "--port", 0, status=3, timeout=60).stderr
    assert Path("reports.jsonl").read_text() == other
