"""Writes docs/report.png: the map of grades in the private report, on the bundled invented people.

Run it as `./dev run python scripts/make_picture.py`. It needs Chromium and chromedriver.
"""

import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    people = ROOT / "examples/people.csv"
    schema = f"--schema={people.with_suffix('.toml')}"
    with tempfile.TemporaryDirectory() as folder:
        released, page = Path(folder, "public.csv"), Path(folder, "report.html")
        for arguments in (
            ["release", str(people), schema, "-o", str(released), "--epsilon", "8"],
            ["evaluate", str(people), str(released), schema, "--html", str(page)],
        ):
            subprocess.run(["twofold", *arguments], check=True)
        browser = import_module("support.browser").Browser()
        try:
            browser.open(page)
            grades = browser.find("section:has(.stairs)")
            browser.run("arguments[0].style.padding = '1px 16px 8px'", grades)
            browser.run("arguments[0].firstChild.style.marginTop = '12px'", grades)
            browser.run("arguments[0].scrollIntoView()", grades)
            grades.screenshot(str(ROOT / "docs/report.png"))
        finally:
            browser.driver.quit()


if __name__ == "__main__":
    main()
