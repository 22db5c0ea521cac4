"""The private report and the public page, in a browser."""

import csv
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

AWKWARD = [
    "<script>document.title='ran'</script>",
    '"><img src="picture.png">',
    "</title></svg>&amp;",
    "华东地区",
    "עברית",
    "x" * 300,
]


def write_table(names, values, rows=400):
    draw = random.Random(1)
    with open("people.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [names, *(draw.choices(values, k=len(names)) for _ in range(rows))]
        )
    columns = (
        f"[[columns]]\nname = {json.dumps(name)}\nvalues = {json.dumps(values)}" for name in names
    )
    Path("people.toml").write_text("\n".join(["format = 1", *columns]))


@pytest.fixture
def release(twofold):
    def run(*options, folder=Path()):
        table = (folder / "people.csv", "--schema", folder / "people.toml")
        twofold("release", *table, "-o", "out.csv", "--html", "public.html", "--force", *options)
        return json.loads(Path("out.csv.receipt.json").read_text())

    return run


def open_cleanly(browser, page):
    browser.reset()
    url = browser.open(Path(page))
    assert browser.errors() == []
    assert [request.url for request in browser.requests()] == [url]
    assert browser.find_all("script, img") == []
    assert browser.run("return document.body.scrollWidth <= window.innerWidth")
    return browser.run("return document.body.textContent")


@pytest.mark.parametrize("names", [AWKWARD, [f"column {number}" for number in range(50)]])
def test_pages_load_nothing_and_labels_stay_text(twofold, release, browser, names):
    write_table(names, AWKWARD)
    release("--column-epsilon", 2, "--method", "invariant", "--keep", names[3])
    options = ("--schema", "people.toml", "--keep", names[3], "--html", "private.html")
    twofold("evaluate", "people.csv", "out.csv", *options, "--quasi", names[0])
    for page in ("public.html", "private.html"):
        text = open_cleanly(browser, page)
        assert all(label in text for label in names + AWKWARD)
        assert ("PRIVATE" in text) == (page == "private.html")


def test_the_public_page_has_the_receipts_shares_in_intervals(release, browser, root):
    receipt = release("--column-epsilon", 2, "--keep", "region", folder=root / "examples")
    text = open_cleanly(browser, "public.html")
    assert "ε = 14 for all their protected values" in text
    assert "with no protection: region." in text
    cards = browser.run(
        """return Object.fromEntries([...document.querySelectorAll('article')].map(card => [
            card.querySelector('h3').textContent,
            [...card.querySelectorAll('tbody tr')].map(tr => [...tr.cells].map(c => c.textContent))
        ]))"""
    )
    with open(root / "examples/people.csv") as file:
        people = list(csv.DictReader(file))
    assert set(cards) == set(people[0]) - {"region"}
    for column in receipt["columns"]:
        if column["role"] == "keep" or "bins" in column:
            continue
        truth = Counter(person[column["name"]] or "missing" for person in people)
        for (value, _, share, interval), expected in zip(
            cards[column["name"]], column["shares"], strict=True
        ):
            low, high = map(float, re.findall(r"[\d.]+", interval))
            assert share == f"{expected:.1%}"
            assert low <= 100 * expected <= high < low + 6
            # Four half-widths are nearly eight standard errors; one at zero may be cut short.
            assert abs(100 * truth[value] / len(people) - (low + high) / 2) < 2 * max(high - low, 2)


@pytest.mark.parametrize(
    ("method", "advice"),
    [
        ("uniform", "Do not count the file as it is"),
        ("secondary", "Do not study relations"),
        ("invariant", "Do not study relations"),
        ("joint", "come from the model alone"),
    ],
)
def test_advice_follows_the_method(release, method, advice):
    write_table(["a", "b", "c"], ["x", "y"])
    release("--epsilon", 1, "--method", method)
    page = Path("public.html").read_text()
    assert advice in page
    assert "1% to at most 2.7%, and one of 50% to at most 73.2%" in page
    assert "is weak" not in page
    assert "read from the data" not in page


def test_the_public_page_admits_a_weak_guarantee(twofold):
    write_table(["a", "b"], ["x", "y"])
    twofold("release", "people.csv", "-o", "o.csv", "--epsilon", 1000, "--html", "public.html")
    page = Path("public.html").read_text()
    assert all(words in page for words in ("is weak", "near certainty", "read from the data"))


def test_a_page_that_cannot_be_written_stops_the_release(twofold):
    write_table(["a", "b"], ["x", "y"])
    Path("public.html").write_text("earlier")
    options = ("--epsilon", 1, "--html", "public.html")
    twofold("release", "people.csv", "-o", "out.csv", *options, status=2)
    assert not Path("out.csv").exists()
    assert Path("public.html").read_text() == "earlier"


def test_the_public_page_says_who_a_person_is_when_they_have_several_rows(twofold, browser):
    Path("clinic").mkdir()
    patients = (f"p{p},{'yes' if p % 3 else 'no'}\n" for p in range(200))
    Path("clinic/patients.csv").write_text("patient_id,smoker\n" + "".join(patients))
    visits = (f"p{visit % 200},{'abc'[visit % 3]}\n" for visit in range(500))
    Path("clinic/visits.csv").write_text("patient_id,ward\n" + "".join(visits))
    for arguments, words in [
        ("clinic -o out --unit patients", "rows for each row of patients"),
        ("clinic/visits.csv -o out.csv --person patient_id --max-rows 3", "1 to 3 rows that share"),
    ]:
        twofold("release", *arguments.split(), "--epsilon", 8, "--html", "public.html", "--force")
        text = open_cleanly(browser, "public.html")
        assert all(part in text for part in (words, "200people", "Each person counts once"))
        assert "0.0–100.0%" not in text
