"""The public page in a browser, and what it shares with the private report."""

import csv
import json
import random
import re
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import pytest

from support.keys import write_key
from support.pages import CARDS, find_pair, first_screen, open_cleanly
from support.releasing import read_rows, release_drafted, write_rows, write_schema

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


def test_the_public_page_has_the_tables_own_shares_in_intervals(release, browser, root):
    receipt = release("--column-epsilon", 2, "--keep", "region", folder=root / "examples")
    text = open_cleanly(browser, "public.html")
    opening = first_screen(browser)
    for part in ("5,000 people", "ε = 14 per person: had", "no protection: region.", "is weak"):
        assert part in opening
    assert "Count and plot" in opening
    assert "Do not study small groups" in opening
    assert "twofold replicate out.csv -o replicates" in text
    assert f"released with twofold {receipt['version']}, by the method joint" in text
    assert receipt["sha256"] in text
    squares = browser.run("return [...document.querySelectorAll('.stairs i')].map(i => i.title)")
    shown = dict(title.partition(",")[0].split(": ") for title in squares if title)
    graded = {" × ".join(pair["columns"]): pair["grade"] for pair in receipt["pairs"]}
    assert shown == graded | {c["name"]: c["grade"] for c in receipt["columns"] if "grade" in c}
    cards = browser.run(CARDS)
    released = read_rows("out.csv")
    with open(root / "examples/people.csv") as file:
        people = list(csv.DictReader(file))
    assert set(cards) == set(people[0]) - {"region"}
    edges = receipt["columns"][0]["bins"]
    assert cards["age"][0][0] == f"{edges[0]} to {edges[1] - 1}"
    young = sum(int(row["age"]) < edges[1] for row in released)
    assert float(cards["age"][0][2][:-1]) == pytest.approx(young / 50, abs=0.0501)
    for column in receipt["columns"]:
        if column["role"] == "keep" or "bins" in column:
            continue
        truth = Counter(person[column["name"]] or "missing" for person in people)
        own = Counter(row[column["name"]] or "missing" for row in released)
        for value, _, share, interval in cards[column["name"]]:
            expected = own[value] / len(released)
            low, high = map(float, re.findall(r"[\d.]+", interval))
            assert float(share[:-1]) == pytest.approx(100 * expected, abs=0.0501)
            assert low - 1e-9 <= 100 * expected <= high + 1e-9 < low + 6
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


def test_the_public_page_says_what_a_unit_is_and_where_it_was_cut(twofold, browser):
    Path("clinic").mkdir()
    patients = (f"p{p},{'yes' if p % 3 else 'no'}\n" for p in range(200))
    Path("clinic/patients.csv").write_text("patient_id,smoker\n" + "".join(patients))
    visits = (f"p{visit % 180},{'abc'[visit % 3]}\n" for visit in range(500))
    Path("clinic/visits.csv").write_text("patient_id,ward\n" + "".join(visits))
    for arguments, words, table in [
        ("clinic -o out --unit patients", "per row of patients", "out/visits.csv"),
        ("clinic/visits.csv -o out.csv --person patient_id --max-rows 3", "per person", "out.csv"),
    ]:
        release_drafted(
            twofold, *arguments.split(), "--epsilon", 8, "--html", "page.html", "--force"
        )
        open_cleanly(browser, "page.html")
        assert all(part in first_screen(browser) for part in (f"ε = 8 {words}", "was cut"))
        wards = Counter(row["ward"] for row in read_rows(table))
        card = next(rows for name, rows in browser.run(CARDS).items() if name.endswith("ward"))
        shown = {value: float(share[:-1]) for value, _, share, _ in card}
        assert shown == pytest.approx(
            {w: 100 * wards[w] / wards.total() for w in "abc"}, abs=0.0501
        )


@pytest.mark.parametrize("flags", [("--keep", "w"), ("--trust", "curator")])
def test_the_public_page_names_the_weight_and_weights_its_shares(twofold, browser, flags):
    weight = 'name = "w", type = "integer", bins = [1, 2, 9, 10], weight = true'
    write_schema(['name = "home", values = ["own", "rent"]', weight])
    # Renters are a quarter of the rows, and three quarters of the weight.
    write_rows("in.csv", "home,w", [("own", 1) if i % 4 else ("rent", 9) for i in range(8000)])
    options = ("--schema", "s.toml", "--epsilon", 3, "--key", write_key(), "--html", "page.html")
    twofold("release", "in.csv", "-o", "out.csv", *options, *flags)
    open_cleanly(browser, "page.html")
    assert "Weight every analysis by w." in first_screen(browser)
    rows = read_rows("out.csv")
    renting = [int(row["w"]) for row in rows if row["home"] == "rent"]
    own = [100 * sum(renting) / sum(int(row["w"]) for row in rows), len(renting) / 80]
    _, _, weighted, interval, plain = browser.run(CARDS)["home"][1]
    assert [float(weighted[:-1]), float(plain[:-1])] == pytest.approx(own, abs=0.0501)
    low, high = map(float, re.findall(r"[\d.]+", interval))
    assert low <= float(weighted[:-1]) <= high < low + 8
    # Twice the interval is nearly four standard errors.
    assert abs(75 - (low + high) / 2) <= high - low


def test_both_pages_name_a_value_that_the_receipt_calls_lost(twofold, browser):
    """A rule that the data break makes a value that was measured clearly disappear."""
    columns = [
        'name = "home", values = ["Flat", "House", "Hostel"]',
        'name = "adult", values = [0, 1]',
    ]
    write_schema(columns, '[[forbid]]\nhome = ["Hostel"]')
    write_rows(
        "in.csv", "home,adult", [(["Flat", "House", "Hostel"][i % 3], i % 2) for i in range(900)]
    )
    options = ("--schema", "s.toml", "--epsilon", 4, "--trust", "curator", "--html", "public.html")
    twofold("release", "in.csv", "-o", "out.csv", *options)
    open_cleanly(browser, "public.html")
    assert "their measured size: Hostel in home." in first_screen(browser)
    assert "measured at 3" in browser.run(CARDS)["home"][2][0]
    twofold("evaluate", "in.csv", "out.csv", "--html", "private.html")
    assert 'half of what was measured: "Hostel" in "home"' in open_cleanly(browser, "private.html")


def test_any_pair_of_200_columns_is_found_from_the_keyboard(twofold, release, browser):
    write_table([f"c{number:03}" for number in range(200)], ["x", "y"], rows=100)
    receipt = release("--column-epsilon", 2, "--method", "invariant")
    found = json.loads(
        twofold("evaluate", "people.csv", "out.csv", "--json", "--html", "private.html").stdout
    )
    for page, graded in [("public.html", receipt), ("private.html", found)]:
        open_cleanly(browser, page)
        grade = next(p["grade"] for p in graded["pairs"] if p["columns"] == ["c017", "c183"])
        first, pair, second = find_pair(browser, "c183", "c017")
        assert (first[:5], second[:5]) == ("c017:", "c183:")
        assert pair.startswith(f"c017 × c183: {grade}")
        # Colour is never the only signal.
        squares = (
            "return [...document.querySelectorAll('.stairs i[title]')].map(i => i.textContent)"
        )
        assert all(browser.run(squares))


@pytest.mark.parametrize("language", ["de", "fr", "es", "zh", "ar"])
def test_the_public_page_is_in_the_schemas_language(twofold, browser, language):
    columns = ['name = "1", values = [0, 1]', 'name = "2", type = "decimal", bins = [0, 1.5, 9]']
    write_schema(columns, f'language = "{language}"')
    write_rows("in.csv", "1,2", [(i % 2, i % 4) for i in range(3000)])
    options = ("--schema", "s.toml", "--epsilon", 2.5, "--html", "page.html")
    assert "English" not in twofold("release", "in.csv", "-o", "out.csv", *options).stderr
    open_cleanly(browser, "page.html")
    root = browser.run(
        "return [document.documentElement.lang, getComputedStyle(document.body).direction]"
    )
    assert root == [language, "rtl" if language == "ar" else "ltr"]
    text = browser.run(
        """return [...document.querySelectorAll('h1, h2, p, li, th, td')]
            .map(element => element.textContent).join(' ')"""
    )
    assert not re.search(r"\b(the|of|is|and|with)\b", text)
    assert ("2,5" in first_screen(browser)) == (language in {"de", "fr", "es"})


def test_a_team_rewords_the_public_page_with_one_file(twofold, release, browser):
    write_table(["a", "b"], ["x", "y"])
    Path("own.toml").write_text('[page]\nwhat = "<b>{count}</b> members"\n[style]\ndecimal = ","')
    release("--epsilon", 1, "--sentences", "own.toml")
    text = open_cleanly(browser, "public.html")
    assert "<b>400</b> members" in text
    assert "at most 2,72" in text
    Path("own.toml").write_text('[page]\nwhat = "{people}"')
    table = ("people.csv", "--schema", "people.toml", "--epsilon", 1, "--sentences", "own.toml")
    twofold("release", *table, "-o", "new.csv", "--html", "new.html", status=3)
    assert "without --html" in twofold("release", *table, "-o", "new.csv", status=2).stderr
    assert not list(Path().glob("new*"))
