"""Writes the manual's two pictures, from the bundled invented people.

Run it as `./dev run python scripts/make_pictures.py`. It needs Chromium and chromedriver.
"""

import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def picture_report(browser: Any, folder: Path) -> None:
    """The map of grades in the private report."""
    people = ROOT / "examples/people.csv"
    schema = f"--schema={people.with_suffix('.toml')}"
    released, page = folder / "public.csv", folder / "report.html"
    for arguments in (
        ["release", str(people), schema, "-o", str(released), "--epsilon", "8"],
        ["evaluate", str(people), str(released), schema, "--html", str(page)],
    ):
        subprocess.run(["twofold", *arguments], check=True)
    browser.open(page)
    grades = browser.find("section:has(.stairs)")
    browser.run("arguments[0].style.padding = '1px 16px 8px'", grades)
    browser.run("arguments[0].firstChild.style.marginTop = '12px'", grades)
    browser.run("arguments[0].scrollIntoView()", grades)
    grades.screenshot(str(ROOT / "docs/report.png"))


def picture_workbench(browser: Any, folder: Path) -> None:
    """The workbench's second step, on a column with bins."""
    tables = folder / "tables"
    tables.mkdir()
    shutil.copy(ROOT / "examples/labour.csv", tables)
    app = import_module("support.workbench").Workbench(tables)
    steward = import_module("support.steward").Steward(browser)
    try:
        size = {"width": 1200, "height": 760, "deviceScaleFactor": 1, "mobile": False}
        browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.open(app.address)
        steward.press("labour.csv")
        steward.press("Describe the columns")
        steward.select("age")
        steward.control("", "[role=slider]")
        browser.run("scrollTo(0, 0)")
        browser.driver.save_screenshot(str(ROOT / "docs/workbench.png"))
    finally:
        app.stop()


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    browser = import_module("support.browser").Browser()
    try:
        with tempfile.TemporaryDirectory() as folder:
            picture_report(browser, Path(folder))
            picture_workbench(browser, Path(folder))
    finally:
        browser.driver.quit()


if __name__ == "__main__":
    main()
