"""The workbench in Chromium, from the first screen to the published folder."""

import csv
import json
import random
import shutil
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from selenium.webdriver import ActionChains

from support.steward import Steward, Typist
from support.workbench import SCHEMA, Workbench, held

STORED = """return Promise.all([indexedDB.databases(), caches.keys()]).then((lists) =>
  [...lists.flat(), ...Object.keys(localStorage), ...Object.keys(sessionStorage),
   document.cookie, history.state].filter(Boolean))"""

FOCUS_AND_CLICK = """dispatchEvent(new Event("focus"));
return Promise.resolve().then(() => arguments[0].click());"""
FAIL_ONCE = """const real = fetch;
window.fetch = (path, options) => {
  if (window.failed || !path.startsWith("api/runs/")) return real(path, options);
  window.failed = true;
  return Promise.reject(new TypeError());
};"""


@pytest.fixture(params=[Steward, Typist], ids=["mouse", "keyboard"])
def steward(request: pytest.FixtureRequest, browser: Any) -> Any:
    return request.param(browser)


def start(steward: Steward, app: Workbench, file: str) -> None:
    steward.browser.open(app.address)
    steward.press(file)
    steward.press("Describe the columns")


def go_to_release(steward: Steward) -> None:
    steward.press("Choose the budget")
    steward.type("ε =", "4")
    steward.sees("would bring the total to 4")
    steward.press("Prepare the release")
    steward.press("Release…")


def finish(steward: Steward, app: Workbench, stem: str, table: str) -> Any:
    """Returns the saved schema."""
    steward.press("I have reviewed")
    go_to_release(steward)
    steward.sees("This spends ε = 4 and δ = 1e-9 for each")
    steward.press("Spend it")
    steward.control("The private report", "iframe")
    steward.sees(f"twofold release {table}")
    published = {path.name for path in (app.folder / f"{stem}-release-1").iterdir()}
    output = table.replace(".", "-public.")
    assert published == {output, f"{output}.receipt.json", "about.html"}
    ledger = json.loads((app.folder / f"{stem}.ledger.json").read_text())
    assert (ledger["epsilon_total"], ledger["delta_total"]) == (4, 1e-9)
    assert steward.browser.errors() == []
    return tomllib.loads((app.folder / f"{stem}.toml").read_text())


def test_a_csv_file_is_published(steward: Steward, app: Workbench) -> None:
    start(steward, app, "staff.csv")
    steward.press("Accept")
    steward.select("job")
    steward.press("Select Carer")
    steward.press("Select Orderly")
    steward.type("Merge these 2 values into", "Aide")
    steward.select("age")
    steward.type("Edge 5", "0")
    last_inner = steward.browser.wait_until(lambda: steward.browser.find_all("[role=slider]"))[-2]
    edge = int(last_inner.get_attribute("aria-valuetext"))
    steward.nudge(last_inner.get_attribute("aria-label"), 12)
    job, age = finish(steward, app, "staff", "staff.csv")["columns"]
    assert job["applies_if"] == {"age": {"from": 16}}
    assert (age["bins"][0], age["bins"][-2]) == (0, edge + 1)
    rows = list(csv.DictReader((app.folder / "staff-release-1/staff-public.csv").open()))
    assert {row["job"] for row in rows} == {"", "Aide", "Clerk", "Nurse"}
    assert all((row["job"] == "") == (int(row["age"]) < 16) for row in rows)


def test_an_spss_file_is_published_with_its_labels(steward: Steward, app: Workbench) -> None:
    draw = random.Random(2)
    frame = pd.DataFrame({name: draw.choices([1, 2, 9], k=900) for name in ["trust", "town"]})
    labels = {"trust": {1: "Low", 2: "High", 9: "Refused"}}
    pyreadstat.write_sav(frame, app.folder / "poll.sav", variable_value_labels=labels)
    start(steward, app, "poll.sav")
    steward.select("trust")
    steward.type("Name of Low", "Little")
    steward.select("town")
    steward.press("Find privately")
    finish(steward, app, "poll", "poll.sav")
    table, about = pyreadstat.read_sav(app.folder / "poll-release-1/poll-public.sav")
    assert about.variable_value_labels["trust"] == {1: "Little", 2: "High", 9: "Refused"}
    receipt = json.loads((app.folder / "poll-release-1/poll-public.sav.receipt.json").read_text())
    assert (len(table), receipt["domains"]) == (900, "discovered")


def test_households_are_published_whole(steward: Steward, app: Workbench) -> None:
    lines = ["household_id,region,relation"]
    for home in range(300):
        members = ["Head", "Partner", "Child"][: 1 + home % 3]
        lines += [f"{home},{['North', 'South'][home % 2]},{member}" for member in members]
    (app.folder / "homes.csv").write_text("\n".join(lines) + "\n")
    start(steward, app, "homes.csv")
    steward.press("Yes, protect them together")
    steward.type("What they are called", "household")
    finish(steward, app, "homes", "homes.csv")
    steward.sees("ε = 4 per household")
    homes = defaultdict(list)
    for row in csv.DictReader((app.folder / "homes-release-1/homes-public.csv").open()):
        homes[row["household_id"]].append(row)
    assert len(homes) == 300
    for rows in homes.values():
        assert rows[0]["relation"] == "Head" and len({row["region"] for row in rows}) == 1


def test_linked_tables_are_published(browser: Any, app: Workbench, root: Path) -> None:
    steward = Steward(browser)
    shutil.copytree(root / "examples/hospital", app.folder / "hospital")
    shutil.copy(root / "examples/hospital.toml", app.folder)
    browser.open(app.address)
    steward.press("hospital")
    steward.press("Use them as linked tables")
    steward.choose("Describe its columns from", "The saved schema")
    steward.press("Describe the columns")
    steward.select("visits.nights")
    steward.press("Publish as it is")
    steward.sees("would show how many they have")
    assert len(browser.find_all(".editor [role=alert]")) == 1
    steward.press("Undo")
    go_to_release(steward)
    steward.sees("Published with no protection: the table “departments”")
    steward.press("Spend it")
    steward.control("The private report", "iframe")
    steward.sees("ε = 4 per person")
    (visits,) = app.folder.glob("hospital-release-1/**/visits.csv")
    patients = list(csv.DictReader(visits.with_name("patients.csv").open()))
    assert len(patients) == 3000
    assert {row["patient_id"] for row in csv.DictReader(visits.open())} < {
        row["patient_id"] for row in patients
    }


def test_cells_stay_text_and_stay_out_of_the_browser(browser: Any, app: Workbench) -> None:
    steward = Steward(browser)
    markup = "<img src=x onerror=alert(1)>"
    rows = [f"{markup}{row % 2},{row % 3},Secret{row % 2}\n" for row in range(100)]
    (app.folder / f"{markup}.csv").write_text(f"{markup},__proto__,left\n" + "".join(rows))
    start(steward, app, markup)
    steward.select("left")
    steward.press("Leave out")
    steward.select(markup)
    steward.control(f"Name of {markup}1")
    steward.press("I have reviewed")
    go_to_release(steward)
    steward.press("Spend it")
    frame = steward.control("The private report", "iframe")
    assert len(browser.find_all("main img")) == 0 and browser.errors() == []
    assert browser.run(STORED) == []
    for request in browser.requests():
        assert request.url.startswith(app.address) and "img" not in request.url
        assert not request.headers.get("Referer")
    browser.driver.switch_to.frame(frame)
    steward.sees(markup)
    assert browser.find_all("img") == []
    browser.driver.switch_to.default_content()
    assert "img" not in app.log.read_text()
    for path in (app.folder / f"{markup}-release-1").iterdir():
        assert "Secret" not in path.read_text(), path.name


def test_the_reading_is_corrected(browser: Any, app: Workbench) -> None:
    steward = Steward(browser)
    (app.folder / "dos.csv").write_bytes(("town,n\n" + "Köln,1\n" * 20).encode("cp850"))
    book = openpyxl.Workbook()
    book.active.append(["About this book"])
    sheet = book.create_sheet("People")
    for row in [["town", "n"], ["Ghent", 1], ["Bruges", 2]]:
        sheet.append(row)
    book.save(app.folder / "book.xlsx")
    browser.open(app.address)
    steward.press("dos.csv")
    steward.choose("Encoding", "Western European (DOS)")
    steward.sees("Köln")
    steward.press("book.xlsx")
    steward.sees("Choose one with “Sheet”")
    assert steward.control("Sheet", "select").get_attribute("aria-invalid") == "true"
    steward.choose("Sheet", "People")
    steward.sees("Bruges")


def test_a_written_schema_survives_errors_reloads_and_a_cancel(
    browser: Any, app: Workbench
) -> None:
    steward = Steward(browser)
    written = "# Reviewed in May.\n" + SCHEMA + '\n[[forbid]]\nage = [0]\njob = ["Nurse"]\n'
    (app.folder / "staff.toml").write_text(written)
    app.figures("account", ledger="staff.ledger.json", cap=5)
    browser.open(app.address)
    steward.press("staff.csv")
    steward.choose("Describe its columns from", "The saved schema")
    steward.press("Describe the columns")
    steward.select("job")
    steward.press("Remove Nurse")
    browser.wait_until(lambda: browser.find_all(".editor [role=alert]"))
    steward.press("Undo")
    steward.type("Another value", "Pilot")
    steward.control("Name of Pilot")
    app.stop()
    app.start()
    browser.open(app.address)
    steward.control("Name of Pilot")
    go_to_release(steward)
    assert (app.folder / "staff.toml").read_text() == written
    steward.press("Replace it")
    with held(app.folder / "staff.ledger.json"):
        steward.press("Spend it")
        steward.control("Cancel the release")
        browser.driver.refresh()
        steward.press("Cancel the release")
        steward.sees("nothing was spent")
    assert app.visible_files() == {"staff.csv", "staff.toml", "staff.ledger.json"}
    assert (app.folder / "staff.toml").read_text() == written.replace('r"]\nn', 'r", "Pilot"]\nn')
    # A click that also gives the window its focus counts.
    browser.run(FOCUS_AND_CLICK, steward.control("Release…"))
    ActionChains(browser.driver, duration=0).double_click(steward.control("Spend it")).perform()
    steward.sees("The release is made")
    browser.driver.refresh()
    steward.press("Back")
    steward.sees("That leaves 1 of the limit of 5. Go back")
    assert app.spent() == [4]


def test_a_tiny_table_is_described_by_hand(browser: Any, app: Workbench) -> None:
    steward = Steward(browser)
    (app.folder / "few.csv").write_text("team,note\nRed,a\nBlue,b\nRed,c\nGreen,d\n")
    start(steward, app, "few.csv")
    steward.sees("Protect at least one")
    steward.select("team")
    steward.press("Protect")
    steward.press("I have reviewed")
    steward.press("List Red")
    steward.press("Choose the budget")
    steward.sees("you have not yet reviewed it")
    assert finish(steward, app, "few", "few.csv")["columns"][0]["values"] == ["Other", "Red"]


def test_errors_lead_to_their_remedies(browser: Any, app: Workbench) -> None:
    steward = Steward(browser)
    rows = "".join(f"Clerk;{row};{row // 3};{row % 2}\n" for row in range(90))
    (app.folder / "new.csv").write_text("Staff\njob;age;person_id;shift\n" + rows)
    listed = '[[columns]]\nname = "person_id"\nrole = "drop"\n'
    (app.folder / "new.toml").write_text(SCHEMA + listed + "[reading]\nskip_rows = 1\n")
    browser.open(app.address)
    steward.press("new.csv")
    steward.choose("Describe its columns from", "The saved schema")
    steward.press("Describe the columns")
    steward.press("Add shift to the description")
    steward.press("Protect")
    steward.control("Name of 1")
    steward.press("I have reviewed")
    go_to_release(steward)
    steward.press("Replace it")
    steward.press("Spend it")
    steward.sees("Say in the overview whether its rows belong together")
    steward.press("Go to Overview")
    steward.press("Each row is a different person")
    steward.press("4Release")
    steward.type("A new folder", "staff.csv")
    assert "Nothing was released" not in steward.text()
    steward.press("Release…")
    steward.press("Replace it")
    steward.press("Spend it")
    steward.sees("staff.csv exists already")
    assert steward.control("A new folder").get_attribute("aria-invalid") == "true"


def test_the_page_answers_during_a_release_and_then_tells_the_truth(
    browser: Any, app: Workbench
) -> None:
    steward = Steward(browser)
    names = [f"q{column}" for column in range(300)]
    rows = [",".join("ab"[(row + c) % 3 % 2] for c in range(300)) + "\n" for row in range(40)]
    (app.folder / "wide.csv").write_text(",".join(names) + "\n" + "".join(rows))
    app.figures("account", ledger="wide.ledger.json", cap=5)
    start(steward, app, "wide.csv")
    steward.press("Leave all out")
    steward.type("Find a column", "q29")
    steward.press("Protect all")
    steward.press("I have reviewed")
    go_to_release(steward)
    steward.sees("11 protected and 289 left out")
    with held(app.folder / "wide.ledger.json"):
        steward.press("Spend it")
        browser.driver.refresh()
        steward.control("Cancel the release")
        # One of the page's questions about the run fails, as when a computer has slept.
        browser.run(FAIL_ONCE)
        browser.wait_until(lambda: browser.run("return window.failed"))
    steward.sees("The release is made")
    assert app.spent("wide.ledger.json") == [4]
