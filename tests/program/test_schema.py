"""`twofold schema`, on the real program."""

import csv
import datetime
import random
import re
import statistics
import tomllib
from pathlib import Path

import pytest

from support.releasing import declare, drafted


def dropped(draft):
    return [c["name"] for c in tomllib.loads(draft)["columns"] if c.get("role") == "drop"]


def test_a_draft_is_marked_and_not_overwritten(twofold, root):
    people = root / "examples/people.csv"
    twofold("schema", people, "-o", "draft.toml")
    draft = tomllib.loads(Path("draft.toml").read_text())
    assert draft["domains"] == "read-from-data"
    assert draft["columns"][1] == {"name": "sex", "values": ["Female", "Male"]}
    assert twofold("schema", "-", input=people.read_text()).stdout == Path("draft.toml").read_text()
    twofold("schema", people, "-o", "draft.toml", status=2)


def test_no_cell_of_a_dropped_column_is_shown(twofold):
    rows = "".join(f"SECRET{i}@example.org,{'ab'[i % 2]}\n" for i in range(50))
    Path("in.csv").write_text("contact,kind\n" + rows)
    done = twofold("schema", "in.csv")
    assert dropped(done.stdout) == ["contact"]
    assert "contact" in done.stderr
    assert "SECRET" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("name", "identifiers"),
    [
        ("bank-full.csv.gz", []),
        ("credoc-cp1252.csv", []),
        ("diabetes.csv.gz", ["encounter_id", "patient_nbr"]),
        ("electric.sav", ["CASEID"]),
        ("gss-vocab.csv", ["rownames"]),
        ("insurance-gbk.csv", []),
        ("nlsw88.dta", ["idcode"]),
        ("penguins.parquet", []),
        ("survey-two-headers.csv", ["RespondentID"]),
    ],
)
def test_public_files_lose_their_identifiers_only(twofold, data, name, identifiers):
    assert dropped(twofold("schema", data / "saved" / name).stdout) == identifiers


def write(rows, path="in.csv"):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def released(twofold, source, *options):
    """The rows of a release with next to no noise, under a draft with these options."""
    exact = "--column-epsilon", 40, "--no-shuffle"
    twofold("release", *drafted(twofold, source, *options), "-o", "out.csv", "--force", *exact)
    with open("out.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def accepted(draft):
    """The draft with every suggestion followed to the letter."""
    blocks = draft.split("\n\n")
    for i, block in enumerate(blocks[1:], 1):
        keys, *suggestions = block.split("# Read from the data:")
        for suggestion in suggestions:
            advice = " ".join(suggestion.replace("#", "").split())
            if "replace its other keys" in advice:
                keys = re.search(r"^\[\[.*\nname = .*\n", keys, re.MULTILINE)[0]
            if "replace `bins`" in advice:
                keys = re.sub(r"bins = \[[^]]*]\n", "", keys)
            if "remove `nullable`" in advice:
                keys = keys.replace("nullable = true\n", "")
            keys += "".join(f"{line}\n" for line in re.findall(r"^#   (.*)", suggestion, re.M))
        blocks[i] = keys
    return "\n\n".join(blocks)


def survey(count=1500):
    draw = random.Random(1)
    rows = []
    for _ in range(count):
        age, town = draw.randrange(90), draw.randrange(6)
        works = age >= 17 and draw.random() < 0.6
        came = datetime.date(2020, 1, 1) + datetime.timedelta(draw.randrange(1000))
        rows.append(
            {
                "age": age,
                "stage": "young" if age < 30 else "middle" if age < 65 else "old",
                'town "#1"\n': f"T\n{town}",
                "region": "East" if town < 2 else 'W"est',
                "works": "N" if age < 17 else "yes" if works else "no",
                "pay": round(draw.lognormvariate(10, 1.1)) if works else "N",
                "pet": draw.choice(["cat", "dog", "N"]),
                "came": came,
                "left": came + datetime.timedelta(draw.randrange(12)),
                "weight": draw.randrange(20, 400),
            }
        )
    return rows


def test_suggestions_are_comments_that_work_when_accepted(twofold):
    write(survey())
    draft = twofold("schema", "in.csv", "--missing", "N").stdout
    new = {"applies_if", "from", "since", "weight"}

    def suggested(text):
        columns = tomllib.loads(text)["columns"]
        return {c["name"]: c[key] for c in columns for key in new & c.keys()}

    assert suggested(draft) == {}
    assert suggested(accepted(draft)) == {
        "stage": "age",
        "region": 'town "#1"',
        "works": {"age": {"from": 17}},
        "pay": {"works": ["yes"]},
        "left": "came",
        "weight": True,
    }
    Path("s.toml").write_text(accepted(draft))
    twofold("release", "in.csv", "-o", "out.csv", "--schema", declare("s.toml"), "--epsilon", 2)
    with open("out.csv", newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            assert (row["works"] == "N") == (int(row["age"]) < 17)
            assert (row["pay"] != "N") == (row["works"] == "yes")
            assert (row["stage"] == "young") == (int(row["age"]) < 30)
            assert row["left"] >= row["came"]


def test_a_skewed_amount_keeps_its_mean_and_median(twofold):
    rows = survey(4000)
    write(rows)
    before, after = (
        [int(row["pay"]) for row in table if row["pay"] != "N"]
        for table in (rows, released(twofold, "in.csv", "--protect", "pay", "--rest", "drop"))
    )
    for figure in (statistics.mean, statistics.median):
        assert figure(after) == pytest.approx(figure(before), rel=0.1)


def test_each_spelling_of_missing_comes_out_as_it_went_in(twofold):
    cells = {"both": ["N/A", "", "Yes"], "word": ["N/A", "No"], "empty": ["", "old"]}
    rows = [{name: some[i % len(some)] for name, some in cells.items()} for i in range(60)]
    write(rows)
    assert released(twofold, "in.csv") == rows


def test_given_spellings_of_missing_match_numbers_however_written(twofold):
    write([{"score": [i % 50, "-9", "-8.0"][i % 3], "kind": "ab"[i % 2]} for i in range(300)])
    draft = tomllib.loads(
        twofold("schema", "in.csv", "--missing", "-9,-8", "--min-count", 1).stdout
    )
    score = draft["columns"][0]
    assert (draft["missing"], score["nullable"], score["bins"][0]) == (["-9", "-8"], True, 0)
    assert "special" not in score


def test_spellings_are_merged_and_ticked_options_explained(twofold):
    draw = random.Random(1)
    modes = ["Car", "Bus", "Bike", "Walk", "Tram", "Taxi", "Van", "Boat"]
    write(
        [
            {"ok": draw.choice(["Yes", "YES", "No"]), "by": ";".join(draw.sample(modes, 1 + i % 4))}
            for i in range(100)
        ]
    )
    done = twofold("schema", "in.csv")
    assert len(tomllib.loads(done.stdout)["columns"][0]["values"]) == 2
    notes = " ".join(done.stderr.split())
    assert "tick all that apply" in notes
    assert "yes-or-no column" in notes
    assert "identifier" not in notes


def test_a_household_id_is_pointed_out_and_can_be_named(twofold):
    write([{"hhid": 100 + i // 3, "home": f"H{i // 3}", "sex": "FM"[i % 2]} for i in range(150)])
    notes = twofold("schema", "in.csv").stderr
    assert '"hhid"' in notes
    assert "--person" in notes

    grouping = "--person", "hhid", "--max-rows", 2
    done = twofold("schema", "-", *grouping, input=Path("in.csv").read_text())
    assert dropped(done.stdout) == ["hhid", "home"]
    assert "50 of 50 people have more than 2 rows" in done.stderr
    unbounded = twofold("schema", "in.csv", "--person", "hhid", "-o", "s.toml")
    assert "0 of 50 people have more than 3 rows" in unbounded.stderr
    assert Path("s.toml").read_text() == done.stdout.replace("max_rows = 2", "max_rows = 3")
    twofold(
        "release", "in.csv", "-o", "o.csv", "--schema", declare("s.toml"), "--epsilon", 4, *grouping
    )
    twofold("schema", "in.csv", "--max-rows", 2, status=2)


def draft_of(twofold, columns, *options):
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    text = twofold("schema", "in.csv", *options).stdout
    return {column.pop("name"): column for column in tomllib.loads(text)["columns"]}


def test_a_cell_that_one_person_repeats_is_as_rare_as_a_single_one(twofold):
    rng = random.Random(1)
    pay = [48_123_457, *(rng.randrange(4000, 90_000) for _ in range(599))]
    story = ["I was in prison until May", "my son has been very ill", *[""] * 598]
    once = draft_of(twofold, {"pay": pay, "q8": story})
    waves = {"who": [*range(600)] * 6, "pay": pay * 6, "q8": story * 6}
    panel = draft_of(twofold, waves, "--person", "who", "--max-rows", 6)
    assert panel == once | {"who": {"role": "drop"}}
    assert panel["q8"] == {"role": "drop"}
    assert "special" not in panel["pay"]


@pytest.mark.parametrize("people", [9, 10])
def test_a_text_among_numbers_is_special_only_if_enough_people_have_it(twofold, people):
    rng = random.Random(1)
    pay = [*(rng.randrange(1, 300) for _ in range(400)), *["Refused"] * people]
    column = draft_of(twofold, {"pay": pay})["pay"]
    assert column.get("special") == (["Refused"] if people == 10 else None)
    assert column.get("other") == (None if people == 10 else "")


def test_rare_sentences_names_and_phone_numbers_are_dropped(twofold):
    stories = [f"I could not come because of {reason}" for reason in ("work", "illness", "jail")]
    names = [f"{first} {last}" for first in ("Ann", "Bo", "Émile") for last in ("Li", "de Vries")]
    towns = [f"{size} {town}" for size in ("New", "Old", "Great") for town in ("York", "Bury")]
    columns = {
        "q8": stories * 6 + [""] * 582,
        "interviewer_name": names * 100,
        "reach": [f"+44 20 7946 000{i}" for i in range(6)] * 100,
        "town": towns * 100,
    }
    draft = draft_of(twofold, columns)
    assert [name for name in draft if "role" not in draft[name]] == ["town"]


def test_periods_come_out_as_written_and_a_far_zero_is_a_code(twofold):
    rng = random.Random(1)
    columns = {
        "born": [f"{rng.randrange(1940, 2010)}{rng.randint(1, 12):02}" for _ in range(3000)],
        "paid": [f"{rng.randrange(2018, 2024)}-{rng.randint(1, 12):02}-01" for _ in range(3000)],
        "week": [f"{rng.randrange(2018, 2022)}{rng.randint(1, 52):02}" for _ in range(3000)],
        "height": [rng.randint(150, 199) * (i % 20 > 0) for i in range(3000)],
    }
    draft = draft_of(twofold, columns, "--min-count", 1)
    for name in ("born", "paid", "week"):
        assert set(map(str, draft[name]["values"])) == set(columns[name])
    assert (list(map(int, draft["height"]["special"])), draft["height"]["bins"][0]) == ([0], 150)


def test_a_rare_spelling_of_a_common_value_gives_the_clean_draft(twofold):
    towns = ["Zürich", "Bern"] * 100
    clean = draft_of(twofold, {"town": towns, "n": [1, 2] * 100})
    assert clean["town"] == {"values": ["Bern", "Zürich"]}
    typed = ["Zu\u0308rich", "BERN", *towns[2:]]
    assert draft_of(twofold, {"town": typed, "n": [1, 2] * 100}) == clean


def test_a_draft_shows_nothing_that_few_people_have(twofold):
    rng = random.Random(1)
    pay = [f"{rng.lognormvariate(10, 0.5):.2f}" for _ in range(592)]
    columns = {
        "illness": ["SECRET"] * 9 + rng.choices(["none", "asthma"], k=591),
        "pay": ["873412.57", *["391234.11"] * 7, *pay],
    }
    draft = draft_of(twofold, columns)
    assert "SECRET" not in draft["illness"]["values"]
    assert "other" in draft["illness"]
    assert "special" not in draft["pay"]
    assert all(edge % 100 == 0 and edge < 300_000 for edge in draft["pay"]["bins"][1:])
    assert "SECRET" in draft_of(twofold, columns, "--min-count", 9)["illness"]["values"]
    twofold("schema", "in.csv", "--min-count", 0, status=2)
