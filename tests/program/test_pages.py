"""The private report and the public page, in a browser."""

import csv
import json
import random
import re
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import pytest

from support.keys import write_key
from support.releasing import write_rows, write_schema

AWKWARD = [
    "<script>document.title='ran'</script>",
    '"><img src="picture.png">',
    "</title></svg>&amp;",
    "华东地区",
    "עברית",
    "x" * 300,
]
CLIPPED = """return [document.documentElement, ...document.querySelectorAll('.scroll, .stairs')]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""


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
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    assert browser.run(CLIPPED) == []
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    clipped = browser.run(CLIPPED)
    browser.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert clipped == []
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
    assert text.count("ε = ") == 1
    assert "with no protection: region." in text
    assert "twofold replicate out.csv -o replicates" in text
    assert "value ± 3.6 times that" in text  # Student's 2.086, times the root of 3.
    assert receipt["sha256"] in text
    squares = browser.run("return [...document.querySelectorAll('.stairs i')].map(i => i.title)")
    shown = dict(title.partition(",")[0].split(": ") for title in squares if title)
    graded = {" × ".join(pair["columns"]): pair["grade"] for pair in receipt["pairs"]}
    assert shown == graded | {c["name"]: c["grade"] for c in receipt["columns"] if "grade" in c}
    cards = browser.run(
        """return Object.fromEntries([...document.querySelectorAll('article')].map(card => [
            card.querySelector('h3').textContent,
            [...card.querySelectorAll('tbody tr')].map(tr => [...tr.cells].map(c => c.textContent))
        ]))"""
    )
    with open(root / "examples/people.csv") as file:
        people = list(csv.DictReader(file))
    assert set(cards) == set(people[0]) - {"region"}
    edges = receipt["columns"][0]["bins"]
    assert cards["age"][0][0] == f"{edges[0]} to {edges[1] - 1}"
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


def test_advice_follows_the_grades(release):
    write_table(["a", "b", "c"], ["x", "y"], rows=4000)
    for epsilon, grade in [(0.5, "not measured"), (13, "reliable")]:
        assert {pair["grade"] for pair in release("--epsilon", epsilon)["pairs"]} == {grade}
        page = Path("public.html").read_text()
        assert ("Use two-way tables" in page) == (grade == "reliable")
        assert ("no pair was measured" in page) == (grade == "not measured")


def test_two_originals_with_the_same_sealed_value_have_the_same_page(twofold, root):
    """With a key and an id, one person's other values may give the very same report."""
    write_schema(
        ['name = "id", role = "drop"', *(f'name = "{c}", values = [0, 1, 2]' for c in "ab")]
    )
    twofold("plan", "--schema", "s.toml", "--column-epsilon", 1, "-o", "plan.json")
    write_key()
    keyed = ("in.csv", "--key", "key", "--id", "id", "--force")
    published = defaultdict(list)
    for a, b in product(range(3), repeat=2):
        write_rows("in.csv", "id,a,b", [(0, a, b), *((i, i % 3, i % 2) for i in range(1, 300))])
        reports = twofold("randomize", *keyed, "--plan", "plan.json", "-o", "-").stdout
        options = ("--schema", "s.toml", "--column-epsilon", 1, "--html", "page.html")
        twofold("release", *keyed, *options, "-o", "out.csv")
        outputs = tuple(Path(name).read_text() for name in ("page.html", "out.csv.receipt.json"))
        published[reports].append(outputs)
    assert max(map(len, published.values())) > 1
    assert all(len(set(outputs)) == 1 for outputs in published.values())
    assert len({outputs[0] for outputs in published.values()}) == len(published) > 1


def test_restore_writes_the_page_too(twofold, browser):
    columns = ['name = "pay", type = "decimal", bins = [0, 1.5, 9], label = "<b>Pay</b>"']
    write_schema(columns, 'title = "<i>Staff</i>"\ndescription = "Who & why."')
    write_rows("in.csv", "pay", [(i % 4,) for i in range(300)])
    twofold("plan", "--schema", "s.toml", "--epsilon", 4, "-o", "plan.json")
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl")
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    twofold("restore", "r.jsonl", "--model", "model.json", "-o", "it's.csv", "--html", "page.html")
    text = open_cleanly(browser, "page.html")
    assert browser.find("h1").text == "<i>Staff</i>"
    for part in ("Who & why.", "<b>Pay</b>", "0.00 to under 1.50", "replicate 'it'\\''s.csv'"):
        assert part in text
    assert "0.0–100.0%" not in text


def test_the_public_page_admits_a_weak_guarantee(twofold):
    write_table(["a", "b"], ["x", "y"])
    twofold(
        "release",
        "people.csv",
        "--schema",
        "people.toml",
        "-o",
        "o.csv",
        "--epsilon",
        1000,
        "--html",
        "public.html",
    )
    page = Path("public.html").read_text()
    assert all(words in page for words in ("is weak", "near certainty"))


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
