"""Linked tables and --person, on the real program. tests/verbs checks the guarantee exactly."""

import csv
import json
import random
import shutil
import sqlite3
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from support.keys import write_key
from support.releasing import declare, drafted, release_drafted

RELEASE = ["release", "hospital", "-o", "out", "--schema", "hospital.toml"]
EXACT = ["--epsilon", 1000]
BY_PERSON = ["release", "hospital/visits.csv", "-o", "out.csv", "--person", "patient_id"]
PARENT = 'parent = { table = "visits", columns = ["visit_id"], min_rows = 0, max_rows = 2 }'
DRUGS = 'values = ["Antibiotic", "Painkiller", "Statin"]'


@pytest.fixture(autouse=True)
def hospital(twofold, root):
    shutil.copytree(root / "examples/hospital", "hospital")
    shutil.copy(root / "examples/hospital.toml", ".")
    write_key("key", "5a" * 32)


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def column(path, name):
    return [row[name] for row in read(path)]


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def append(path, text):
    Path(path).write_text(Path(path).read_text() + text + "\n")


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def receipt(path="out"):
    return json.loads(Path(f"{path}.receipt.json").read_text())


def evaluate(twofold, *arguments):
    return json.loads(twofold("evaluate", *arguments, "--json").stdout)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_keys_are_fresh_and_references_resolve(twofold):
    done = twofold(*RELEASE, "--epsilon", 4, "--tally", "tally.json", "--html", "page.html")
    assert "\nε = 4 per person" in done.stderr
    assert contents("out").keys() == contents("hospital").keys()
    assert contents("out")["departments.csv"] == contents("hospital")["departments.csv"]
    seen = set()
    for table in ["patient", "visit", "prescription"]:
        keys = column(f"out/{table}s.csv", f"{table}_id")
        assert len(set(keys) - seen) == len(keys) > 0
        assert all(key.startswith("new-") for key in keys)
        assert list(read(f"out/{table}s.csv")[0]) == list(read(f"hospital/{table}s.csv")[0])
        seen |= set(keys)
    for child, parent, bound in [("visit", "patient", 4), ("prescription", "visit", 2)]:
        counts = Counter(column(f"out/{child}s.csv", f"{parent}_id"))
        assert set(counts) < set(column(f"out/{parent}s.csv", f"{parent}_id"))
        assert max(counts.values()) <= bound
    assert set(column("out/visits.csv", "department")) <= {"CAR", "EMG", "GEN", "ORT"}

    stated = receipt()
    assert (stated["unit"], stated["rows"], stated["epsilon_per_person"]) == ("patients", 3000, 4)
    visits = {"name": "visits", "role": "child", "parent": "patients", "min_rows": 0, "max_rows": 4}
    assert visits in stated["tables"]
    assert "visits.admission" in Path("page.html").read_text()
    by = "patients.smoker,count(visits)"
    assert (
        len(json.loads(twofold("estimate", "tally.json", "--by", by, "--json").stdout)["cells"])
        == 10
    )


def test_a_huge_budget_keeps_people_counts_and_relations_in_any_row_order(twofold):
    for table in ["visits", "prescriptions"]:
        rows = read(f"hospital/{table}.csv")
        random.Random(1).shuffle(rows)
        write(f"hospital/{table}.csv", rows)
    twofold(*RELEASE, *EXACT, "--key", "key")

    def people(folder):
        visits = Counter(column(f"{folder}/visits.csv", "patient_id"))
        rows = read(f"{folder}/patients.csv")
        return [(row["sex"], row["smoker"], visits[row["patient_id"]]) for row in rows]

    assert sorted(people("out")) == sorted(people("hospital"))
    assert people("out") != people("hospital")

    def statin_gap(folder):
        department = {r["visit_id"]: r["department"] for r in read(f"{folder}/visits.csv")}
        rows = read(f"{folder}/prescriptions.csv")
        drugs = Counter((department[r["visit_id"]] == "CAR", r["drug"] == "Statin") for r in rows)
        shares = [
            drugs[car, True] / (drugs[car, True] + drugs[car, False]) for car in [True, False]
        ]
        return shares[0] - shares[1]

    assert statin_gap("out") > 0.75 * statin_gap("hospital") > 0.4


def test_evaluate_follows_the_definitions(twofold):
    twofold(*RELEASE, "--epsilon", 2)
    edit("hospital.toml", "max_rows = 4", "max_rows = 3")

    def distance(shares):
        before, after = (Counter(shares(folder)) for folder in ["hospital", "out"])
        cells = before | after
        return sum(abs(before[c] / before.total() - after[c] / after.total()) for c in cells) / 2

    def patients(folder):
        visits = Counter(column(f"{folder}/visits.csv", "patient_id"))
        rows = read(f"{folder}/patients.csv")
        return {r["patient_id"]: r | {"n": min(3, visits[r["patient_id"]])} for r in rows}

    def across(ours):
        def pairs(folder, a, b):
            by_id = patients(folder)
            return [(by_id[v["patient_id"]][a], v[b]) for v in read(f"{folder}/visits.csv")]

        each = [distance(lambda f, a=a, b=b: pairs(f, a, b)) for a in ours for b in theirs]
        return pytest.approx(sum(each) / len(each))

    theirs = ["department", "admission"]
    arguments = ["hospital", "out", "--schema", "hospital.toml", "--drop", "age,visits.nights"]
    link = evaluate(twofold, *arguments)["links"][0]
    counts = distance(lambda folder: [row["n"] for row in patients(folder).values()])
    assert link["tvd_children"] == pytest.approx(counts)
    assert link["tvd_join"] == across(["sex", "smoker"])
    assert link["tvd_children_join"] == across(["n"])
    assert "3 or more" in twofold("evaluate", *arguments, "--html", "page.html").stdout
    assert "PRIVATE" in Path("page.html").read_text()


def test_a_key_repeats_a_run_until_any_table_changes(twofold):
    def run(*more):
        twofold(*RELEASE, "--epsilon", 4, "--key", "key", "--force", *more)
        return contents("out"), receipt()

    first = run("--threads", 1)
    assert run("--threads", 3) == first
    edit("hospital/prescriptions.csv", "Statin", "Painkiller")
    second = run()
    rows = read("hospital/prescriptions.csv")
    rows[0]["visit_id"] = rows[-1]["visit_id"]
    write("hospital/prescriptions.csv", rows)
    assert len({tables["patients.csv"] for tables, _ in [first, second, run()]}) == 3


def test_kept_cells_stay_with_their_person(twofold):
    twofold(*RELEASE, *EXACT, "--keep", "age", "--drop", "visits.nights")
    people = [
        Counter((r["age"], r["sex"]) for r in read(f"{f}/patients.csv"))
        for f in ["out", "hospital"]
    ]
    assert people[0] == people[1]
    assert "nights" not in read("out/visits.csv")[0]


def test_rules_hold_for_siblings_too(twofold):
    rule = '\n\n[[tables.forbid]]\nadmission = "urgent"\nnights = [0, 1]'
    edit("hospital.toml", "bins = [0, 1, 3, 7, 30]", "bins = [0, 1, 3, 7, 30]" + rule)
    twofold(*RELEASE, "--epsilon", 8)
    pairs = {(r["admission"], int(r["nights"]) < 3) for r in read("out/visits.csv")}
    assert pairs == {("urgent", False), ("planned", False), ("planned", True)}


def test_rows_that_break_a_rule_take_no_room_from_rows_that_obey_it(twofold):
    def long_and_planned(folder):
        rows = read(f"{folder}/visits.csv")
        return sum(row["admission"] == "planned" and int(row["nights"]) >= 3 for row in rows)

    rule = '\n\n[[tables.forbid]]\nadmission = "urgent"\nnights = [0, 1]'
    edit("hospital.toml", "bins = [0, 1, 3, 7, 30]", "bins = [0, 1, 3, 7, 30]" + rule)
    twofold(*RELEASE, "--epsilon", 1000, "--trust", "curator")
    # There are 620 such rows, and four standard deviations of that count are 100.
    assert long_and_planned("out") == pytest.approx(long_and_planned("hospital"), abs=100)


def test_missing_is_not_taken_for_no_row(twofold):
    rows = read("hospital/prescriptions.csv")
    write("hospital/prescriptions.csv", [row | {"drug": ""} for row in rows])
    edit("hospital.toml", DRUGS, DRUGS + "\nnullable = true")
    twofold(*RELEASE, *EXACT)
    assert Counter(column("out/prescriptions.csv", "drug"))[""] > 0.9 * len(rows)
    drug = next(c for c in receipt()["columns"] if c["name"] == "prescriptions.drug")
    assert drug["values"][-2:] == [None, "(no row)"]


def test_a_child_table_may_be_empty(twofold):
    Path("hospital/prescriptions.csv").write_text("prescription_id,visit_id,drug\n")
    twofold(*RELEASE, *EXACT)
    assert (
        evaluate(twofold, "hospital", "out", "--schema", "hospital.toml")["links"][1]["tvd_join"]
        is None
    )
    release_drafted(twofold, "hospital", "-o", "drafted", *EXACT)


def test_a_reference_to_a_grandparent_is_checked_and_rewritten(twofold):
    owner = {row["visit_id"]: row["patient_id"] for row in read("hospital/visits.csv")}
    rows = [
        row | {"patient_id": owner[row["visit_id"]]} for row in read("hospital/prescriptions.csv")
    ]
    write("hospital/prescriptions.csv", rows)
    release_drafted(twofold, "hospital", "-o", "out", "--epsilon", 4)
    owner = {row["visit_id"]: row["patient_id"] for row in read("out/visits.csv")}
    assert {
        row["patient_id"] == owner[row["visit_id"]] for row in read("out/prescriptions.csv")
    } == {True}
    rows[0]["patient_id"] = rows[-1]["patient_id"]
    write("hospital/prescriptions.csv", rows)
    done = release_drafted(twofold, "hospital", "-o", "other", "--epsilon", 4, status=3)
    assert 'line 2, column "patient_id"' in done.stderr
    assert "two people" in done.stderr


def test_a_draft_finds_the_links_and_marks_nothing_public(twofold):
    Path("hospital/README.txt").write_text("Invented.\n")
    twofold("schema", "hospital", "-o", "draft.toml")
    draft, declared = (tomllib.loads(Path(f"{n}.toml").read_text()) for n in ["draft", "hospital"])
    assert (draft["unit"], draft["domains"]) == ("patients", "read-from-data")
    for ours, theirs in zip(draft["tables"], declared["tables"], strict=True):
        assert "public" not in ours
        assert [ours.get(k) for k in ["name", "key", "parent"]] == [
            theirs.get(k) for k in ["name", "key", "parent"]
        ]
    done = twofold(
        "release", "hospital", "-o", "out", "--schema", declare("draft.toml"), "--epsilon", 4
    )
    assert '"departments": left out' in done.stderr
    assert "departments.csv" not in contents("out")
    assert "department" not in read("out/visits.csv")[0]


def test_a_draft_lists_no_value_that_belongs_to_one_person(twofold):
    rows = [
        {"patient_id": 1001 + i % 30, "house": f"SECRET{i % 30}", "ward": f"W{i % 17}"}
        for i in range(600)
    ]
    write("hospital/visits.csv", rows)
    draft = twofold("schema", "hospital", "--unit", "patients").stdout
    schema = drafted(twofold, "hospital/visits.csv", "--person", "patient_id")[1:]
    twofold(*BY_PERSON, *schema, "--max-rows", 20, "--epsilon", 4)
    for text in [draft, Path("out.csv.receipt.json").read_text()]:
        assert "SECRET" not in text
        assert "W16" in text


def test_composite_and_shared_keys_of_a_database(twofold):
    with closing(sqlite3.connect("in.db")) as database:
        database.executescript("""
            CREATE TABLE member (id INTEGER PRIMARY KEY, tier TEXT);
            CREATE TABLE card (id INTEGER PRIMARY KEY REFERENCES member, colour TEXT);
            CREATE TABLE stay (id REFERENCES member, stay_no, room TEXT, PRIMARY KEY (id, stay_no));
            CREATE TABLE meal (stay_no, id, dish TEXT,
                               FOREIGN KEY (stay_no, id) REFERENCES stay (stay_no, id));
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
            INSERT INTO member SELECT i, char(97 + i % 2) FROM n;
            INSERT INTO card SELECT id, 'red' FROM member WHERE tier = 'a';
            INSERT INTO stay SELECT id, 1, 'x' FROM member UNION SELECT id, 2, 'y' FROM card;
            INSERT INTO meal SELECT stay_no, id, 'soup' FROM stay;
        """)
    release_drafted(twofold, "in.db", "-o", "out.db", "--unit", "member", *EXACT)
    assert query("out.db", "PRAGMA foreign_key_check") == []
    assert query("out.db", "SELECT count(*) FROM meal JOIN stay USING (id, stay_no)") == [(90,)]
    assert query("out.db", "SELECT tier, count(*) FROM member JOIN card USING (id) GROUP BY 1") == [
        ("a", 30)
    ]
    release_drafted(twofold, "in.db", "-o", "out", "--unit", "member", *EXACT)
    assert set(contents("out")) == {"member.csv", "card.csv", "stay.csv", "meal.csv"}
    assert evaluate(twofold, "in.db", "out", "--unit", "member")["tvd_children"] == 0


def test_a_database_without_foreign_keys_needs_its_unit(twofold):
    with closing(sqlite3.connect("in.db")) as database, database:
        for table in ["patients", "visits"]:
            rows = read(f"hospital/{table}.csv")
            database.execute(f"CREATE TABLE {table} ({', '.join(rows[0])})")
            slots = ", ".join(f":{name}" for name in rows[0])
            database.executemany(f"INSERT INTO {table} VALUES ({slots})", rows)
    assert "--unit" in twofold("schema", "in.db", status=3).stderr
    draft = tomllib.loads(twofold("schema", "in.db", "--unit", "patients").stdout)
    assert draft["tables"][1]["parent"]["columns"] == ["patient_id"]


def test_each_table_keeps_its_format(twofold):
    text = Path("hospital/visits.csv").read_text()
    Path("hospital/visits.csv").unlink()
    Path("hospital/Visits.tsv").write_text(text.replace(",", "\t"))
    twofold(*RELEASE, "--epsilon", 4)
    assert Path("out/Visits.tsv").read_text().startswith("visit_id\tpatient_id\t")
    twofold("release", "hospital", "-o", "out.sqlite", "--schema", "hospital.toml", "--epsilon", 4)
    assert query("out.sqlite", "PRAGMA foreign_key_check") == []
    assert len(query("out.sqlite", "PRAGMA foreign_key_list(visits)")) == 2


def refused(twofold, arguments, status, message):
    before = set(Path().iterdir())
    done = twofold(*arguments, status=status)
    assert message in " ".join(done.stderr.split())
    assert "SECRET" not in done.stderr
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("table", "row", "message"),
    [
        (
            "visits",
            "1,SECRET,GEN,planned,1",
            'line 3706, column "patient_id": this row is an orphan',
        ),
        ("visits", "50001,1001,GEN,planned,1", "could belong to two people"),
        ("visits", "1,1001,SECRET,planned,1", 'not a key of the public table "departments"'),
        ("patients", "1001,Male,30,no", "an earlier row has the same key"),
        ("patients", ",Male,30,no", "the key is missing"),
        ("departments", "GEN,Again", "an earlier row has the same key"),
    ],
)
def test_bad_rows_are_refused(twofold, table, row, message):
    append(f"hospital/{table}.csv", row)
    refused(twofold, [*RELEASE, "--epsilon", 4], 3, message)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("min_rows = 0", "min_rows = 1", 'fewer rows in "visits" than `min_rows`'),
        (", max_rows = 4", "", "`max_rows` is missing"),
        ("max_rows = 4", "max_rows = 1000000", "Lower a `max_rows`"),
        ("max_rows = 4", "max_rows = 4, bins = [0, 2, 5]", "0 needs a bin of its own"),
        ("max_rows = 4", "max_rows = 4, bins = [0, 1, 4]", "must ascend"),
        ('table = "patients"', 'table = "visits"', "a self-reference"),
        ('table = "patients"', 'table = "prescriptions"', "a cycle"),
        ('table = "patients"', 'table = "patient"', 'Did you mean "patients"'),
        (PARENT, 'parent = [{ table = "visits" }, { table = "patients" }]', "two people"),
        ('references = "departments"', 'references = "patients"', "two people"),
        ('references = "departments"', 'references = "visits"', "a self-reference"),
        ('references = "departments"', 'references = "prescriptions"', "a cycle"),
        ('references = "departments"', 'references = "wards"', "no such table"),
        (DRUGS, 'role = "keep"', "would show how many they have"),
        (PARENT, PARENT + "\npublic = true", "copied as it is"),
        ('key = ["visit_id"]', 'key = ["patient_id"]', "max_rows = 1"),
        ('key = ["visit_id"]', 'key = ["nights"]', "gets fresh values"),
        ('key = ["patient_id"]', "", "needs a `key`"),
        ('name = "prescriptions"', 'name = "drugs"', 'there is no table "drugs"'),
        ('unit = "patients"', 'unit = "visits"', "the unit holds the people"),
        (DRUGS, DRUGS + '\n[[forbid]]\ndrug = "Statin"', "[[tables.forbid]]"),
    ],
)
def test_bad_shapes_are_refused(twofold, old, new, message):
    edit("hospital.toml", old, new)
    refused(twofold, [*RELEASE, "--epsilon", 4], 3, message)


def test_a_public_table_may_not_hold_private_keys(twofold):
    Path("hospital/prizes.csv").write_text("prize,PatientID\nmug,1001\nhat,1002\n")
    append("hospital.toml", '[[tables]]\nname = "prizes"\npublic = true')
    refused(twofold, [*RELEASE, "--epsilon", 4], 3, "whose keys it would publish")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hospital -o out --column-epsilon 1", "that number is private"),
        ("hospital -o out --epsilon 1 --method invariant", "each column alone"),
        ("hospital -o out --epsilon 1 --key key --id patient_id", "--key alone"),
        ("hospital -o out --epsilon 1 --keep nights", "cannot be kept"),
        ("hospital -o out --epsilon 1 --keep patient_id", "always gets fresh values"),
        ("hospital -o out --epsilon 1 --unit patient", 'is "patients"'),
        ("hospital -o out --epsilon 1 --unit visits", "Leave --unit out"),
        ("hospital -o out --epsilon 1 --person patient_id --max-rows 2", "is for one table"),
        ("hospital -o out.csv --epsilon 1", "Name a folder"),
        ("hospital -o hospital --epsilon 1 --force", "is an input"),
        ("hospital/visits.csv -o out.csv --epsilon 1 --unit visits", "--unit is for a folder"),
        ("hospital/visits.csv -o out.csv --epsilon 1 --max-rows 2", "goes with --person"),
        ("hospital/visits.csv -o out.csv --epsilon 1 --person patient_id", "needs --max-rows"),
        ("hospital/visits.csv -o out.csv --epsilon 1 --person patient_id --max-rows 0", "from 1"),
        (
            "hospital/visits.csv -o o.csv --epsilon 1 --person visit_id --max-rows 2 --keep nights",
            "--per-person",
        ),
    ],
)
def test_options_that_cannot_work_are_refused(twofold, arguments, message):
    table = arguments.split()[0]
    schema = "hospital.toml" if table == "hospital" else drafted(twofold, table)[-1]
    refused(twofold, ["release", *arguments.split(), "--schema", schema], 2, message)


def test_one_file_with_several_rows_for_a_person(twofold):
    patients = {row["patient_id"]: row for row in read("hospital/patients.csv")}
    rows = [visit | patients[visit["patient_id"]] for visit in read("hospital/visits.csv")]
    random.Random(1).shuffle(rows)
    write("hospital/visits.csv", rows)
    assert "--person" in release_drafted(twofold, *BY_PERSON[1:4], "--epsilon", 4, status=3).stderr
    hint = release_drafted(twofold, *BY_PERSON[1:], "--max-rows", 3, "--epsilon", 4).stderr
    assert 'agree in "sex", "age", "smoker"' in hint
    grouping = ["--max-rows", 3, "--per-person", "sex,age,smoker", "--keep", "smoker"]
    release_drafted(twofold, *BY_PERSON[1:], *grouping, *EXACT, "--force")

    def people(table):
        counts = Counter(
            (row["patient_id"], row["age"], row["sex"], row["smoker"]) for row in table
        )
        return sorted((sex, smoker, min(n, 3)) for (_, _, sex, smoker), n in counts.items())

    released = read("out.csv")
    assert people(released) == people(rows)
    assert list(released[0]) == list(rows[0])[1:]
    assert not {row["patient_id"] for row in released} & set(patients)
    stated = receipt("out.csv")
    assert (stated["rows"], stated["unit_id"], stated["max_rows"]) == (
        len(people(rows)),
        "patient_id",
        3,
    )
    arguments = ["hospital/visits.csv", "out.csv", "--person", "patient_id", *grouping]
    assert evaluate(twofold, *arguments)["tvd_children"] == 0


def test_a_person_from_standard_input(twofold):
    twofold("schema", "hospital/visits.csv", "-o", "visits.toml")
    more = ["--max-rows", 4, "--epsilon", 4, "--schema", declare("visits.toml"), "--key", "key"]
    twofold(*BY_PERSON, *more)
    text = Path("hospital/visits.csv").read_text()
    twofold("release", "-", "-o", "piped.csv", *BY_PERSON[4:], *more, input=text)
    assert read("piped.csv") == read("out.csv")


def publish(draft, *tables):
    declare(draft)
    for table in tables:
        edit(draft, f'name = "{table}"\n', f'name = "{table}"\npublic = true\n')


def test_berka_from_its_draft(twofold, data):
    twofold("schema", data / "linked/berka", "--unit", "account", "-o", "draft.toml")
    publish("draft.toml", "district")
    done = twofold(
        "release", data / "linked/berka", "-o", "out.db", "--schema", "draft.toml", "--epsilon", 8
    )
    assert '"client": left out' in done.stderr
    parents = {
        table["name"]: table.get("parent", table["role"]) for table in receipt("out.db")["tables"]
    }
    children = dict.fromkeys(["disp", "loan", "order"], "account") | {"card": "disp"}
    assert parents == children | {"account": "unit", "district": "public", "client": "left-out"}
    assert query("out.db", "PRAGMA foreign_key_check") == []
    assert query("out.db", "SELECT count(*) FROM account JOIN district ON district_id = A1") == [
        (4500,)
    ]


def test_chinook_from_its_draft(twofold, data):
    original = data / "linked/chinook.sqlite"
    assert "--unit" in twofold("schema", original, status=2).stderr
    twofold("schema", original, "--unit", "Customer", "-o", "draft.toml")
    assert "Theodor-Heuss" not in Path("draft.toml").read_text()
    publish("draft.toml", "Track", "Album", "Artist", "Genre", "MediaType")
    twofold("release", original, "-o", "out.db", "--schema", "draft.toml", "--epsilon", 8)
    assert query("out.db", "PRAGMA foreign_key_check") == []
    assert query("out.db", "SELECT * FROM Track") == query(original, "SELECT * FROM Track")
    assert len(query("out.db", "PRAGMA foreign_key_list(InvoiceLine)")) == 2
    staff = drafted(twofold, original, "--unit", "Employee")
    arguments = ["release", *staff, "-o", "staff.db", "--epsilon", 8]
    refused(twofold, arguments, 3, "a self-reference")
