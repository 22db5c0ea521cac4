"""`twofold replicate`: the same mechanism again, from the table and its receipt alone."""

import hashlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from support.keys import write_key
from support.releasing import EXACT, read_rows, release_drafted, write_rows, write_schema

SMALL = ['name = "a", values = ["x", "y"]', 'name = "b", values = ["u", "v", "w"]']
OTHER_PLAN = "another plan"


def load(path):
    return json.loads(Path(path).read_text())


@pytest.fixture
def release(twofold):
    """Releases in.csv, and then takes away all that a recipient would not have."""
    write_schema(SMALL)
    write_rows("in.csv", "a,b", [("xy"[i % 2], "uvw"[i % 4 % 3]) for i in range(400)])

    def run(*flags, output="out.csv"):
        twofold("release", "in.csv", "--schema", "s.toml", "-o", output, *flags)
        Path("in.csv").rename("original.csv")
        Path("s.toml").unlink()

    return run


@pytest.mark.parametrize(
    "flags",
    [
        "--epsilon 2 --question-columns 1",
        "--epsilon 1 --trust curator --delta 1e-6",
        "--epsilon 4 --trust curator --split 0.5 --no-shuffle",
        "--column-epsilon 1 --method secondary --split 0.3",
        "--column-epsilon 1 --method invariant --keep a",
    ],
)
def test_a_replicate_runs_the_plan_of_its_release_with_fresh_noise(twofold, release, flags):
    release(*flags.split())
    done = twofold("replicate", "out.csv", "-o", "copies", "--count", 3)
    assert OTHER_PLAN not in done.stderr
    assert "spent nothing" in done.stderr
    copies = sorted(Path("copies").iterdir())
    assert [path.name for path in copies] == ["01.csv", "02.csv", "03.csv"]
    assert len({path.read_text() for path in [*copies, Path("out.csv")]}) == 4
    assert all(len(read_rows(path)) == 400 for path in copies)


def test_the_check_of_the_plan_notices_another_budget(twofold, release):
    release("--epsilon", 2)
    receipt = load("out.csv.receipt.json")
    receipt["recipe"]["epsilon"] = 3
    Path("other.json").write_text(json.dumps(receipt))
    done = twofold("replicate", "out.csv", "-o", "copies", "--count", 1, "--receipt", "other.json")
    assert OTHER_PLAN in done.stderr


@pytest.mark.parametrize("ending", ["tsv", "csv.gz", "parquet", "dta", "sav", "xlsx", "sqlite"])
def test_replicates_have_the_format_of_the_table(twofold, release, ending):
    release(*EXACT, "--no-shuffle", output=f"out.{ending}")
    checksum = hashlib.sha256(Path(f"out.{ending}").read_bytes()).hexdigest()
    assert load(f"out.{ending}.receipt.json")["sha256"] == checksum
    twofold("replicate", f"out.{ending}", "-o", "copies", "--count", 1)
    done = twofold("evaluate", "original.csv", f"copies/01.{ending}", "--json")
    assert json.loads(done.stdout)["unchanged"] == 1


def test_what_a_release_spells_in_its_own_way_is_read_back(twofold, release):
    write_schema(
        [
            'name = "id", role = "drop"',
            'name = "rate", role = "keep", type = "decimal", bins = [0, 2, 2000]',
            'name = "note", role = "keep", values = ["=1+1", "plain"]',
            'name = "dose", type = "decimal", digits = 1, bins = [0, 0.1, 1.5, 1.6]',
            'name = "age", type = "integer", bins = [0, 18, 99], special = [0], '
            'bands = ["-child", "adult"]',
            'name = "grown", from = "age", bands = ["no", "yes"]',
            'name = "came", role = "keep", type = "date"',
            'name = "left", type = "date", since = "came", bins = [0, 2, 9], '
            'bands = ["short", "long"]',
        ],
        '[reading]\ndelimiter = ";"\ndecimal = ","\ndate_order = "dmy"',
    )
    people = ["7;1,500;=1+1;1,5;5;01/02/2024;02/02/2024", "8;2,25;plain;0;40;03/04/2024;08/04/2024"]
    people.append(people[0].replace(";5;", ";0;"))
    Path("in.csv").write_text("\n".join(["id;rate;note;dose;age;came;left", *people * 20]) + "\n")
    release(*EXACT, "--method", "invariant", "--output-delimiter", ";", "--no-shuffle")
    done = twofold("replicate", "out.csv", "-o", "copies", "--count", 1)
    assert OTHER_PLAN not in done.stderr
    assert "'-child;no;01/02/2024;short" in Path("out.csv").read_text()
    assert Path("copies/01.csv").read_text() == Path("out.csv").read_text()


@pytest.mark.parametrize("flags", ["--output-delimiter ^", "--excel", "--raw-text"])
def test_replicates_are_written_as_the_table_was(twofold, release, flags):
    write_schema(['name = "test", values = ["+ve", "-ve"]', 'name = "note", role = "keep"'])
    write_rows("in.csv", "test,note", [("+ve", "=1+1"), ("-ve", "plain")] * 20)
    release(*EXACT, "--no-shuffle", *flags.split())
    twofold("replicate", "out.csv", "-o", "copies", "--count", 1)
    assert Path("copies/01.csv").read_bytes() == Path("out.csv").read_bytes()


@pytest.mark.parametrize("folder", [False, True])
def test_kept_cells_keep_their_kinds_of_missing(twofold, folder):
    Path("in").mkdir()
    table = pd.DataFrame({"id": range(40), "a": ["x", "y"] * 20, "trust": [1, 2, 98, 99] * 10})
    pyreadstat.write_sav(table, "in/people.sav", missing_ranges={"trust": [98, 99]})
    source, output, copy = ("in/people.sav", "out.sav", "copies/01.sav")
    flags = ["--protect", "a", "--rest", "keep"]
    if folder:
        source, output, copy = ("in", "out", "copies/01/people.sav")
        flags += ["--unit", "people"]
    release_drafted(twofold, source, "-o", output, "--epsilon", 4, *flags)
    twofold("replicate", output, "-o", "copies", "--count", 1)
    assert sorted(pyreadstat.read_sav(copy, user_missing=True)[0].trust) == sorted(table.trust)


@pytest.mark.parametrize(
    ("source", "output", "flags", "first"),
    [
        ("labour.csv", "out.csv", "--schema labour.toml", "01.csv"),
        ("hospital", "out", "--schema hospital.toml", "01/prescriptions.csv"),
        ("hospital", "out.sqlite", "--unit patients", "01.sqlite"),
        ("hospital/visits.csv", "out.csv", "--person patient_id --max-rows 3", "01.csv"),
    ],
)
def test_rules_totals_and_links_come_along(twofold, root, source, output, flags, first):
    shutil.copytree(root / "examples", ".", dirs_exist_ok=True)
    release_drafted(
        twofold, source, "-o", output, "--epsilon", 1, "--trust", "curator", *flags.split()
    )
    done = twofold("replicate", output, "-o", "copies", "--count", 1)
    assert OTHER_PLAN not in done.stderr
    assert Path("copies", first).exists()
    if source == "labour.csv":
        rows = read_rows("copies/01.csv")
        assert all(row["job"] == "" for row in rows if int(row["age"]) < 16)
        assert sum(int(row["weight"]) for row in rows if row["region"] == "West") == 25000


def test_a_collection_is_replicated_with_its_own_plan(twofold, release):
    write_schema(SMALL, 'focus = [["a", "b"]]')
    twofold("plan", "--schema", "s.toml", "--epsilon", 3, "-o", "plan.json")
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl")
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    twofold("restore", "r.jsonl", "--model", "model.json", "-o", "out.csv")
    assert OTHER_PLAN not in twofold("replicate", "out.csv", "-o", "copies").stderr
    assert len(list(Path("copies").iterdir())) == 20


@pytest.mark.parametrize(("epsilon", "warns"), [(0.5, True), (8, False)])
def test_it_says_where_no_relation_could_have_shown(twofold, release, epsilon, warns):
    release("--epsilon", epsilon)
    said = twofold("replicate", "out.csv", "-o", "copies", "--count", 1, "--quiet").stderr
    assert ('is not measured: "a" by "b"' in said) == warns


def test_the_original_is_never_replicated(twofold, release):
    release("--epsilon", 2)
    receipt = ("--receipt", "out.csv.receipt.json")
    assert (
        "cells differ" in twofold("replicate", "original.csv", "-o", "c", *receipt, status=3).stderr
    )
    assert "--receipt" in twofold("replicate", "original.csv", "-o", "c", status=2).stderr
    assert not Path("c").exists()


FORMATS = ["csv", "tsv", "csv.gz", "parquet", "dta", "sav", "xlsx", "sqlite"]


@pytest.mark.parametrize("ending", FORMATS)
def test_the_hash_of_the_cells_is_the_same_in_every_format(twofold, root, ending):
    shutil.copytree(root / "examples", ".", dirs_exist_ok=True)
    flags = ["--schema", "labour.toml", "--keep", "region", "--epsilon", 2, "--key", write_key()]
    twofold("release", "labour.csv", *flags, "-o", "first.csv")
    twofold("release", "labour.csv", *flags, "-o", f"out.{ending}")
    receipt = load("first.csv.receipt.json")
    assert load(f"out.{ending}.receipt.json")["cells_hash"] == receipt["cells_hash"]
    Path("bare.json").write_text(json.dumps({k: v for k, v in receipt.items() if k != "sha256"}))
    replicate = ["--receipt", "bare.json", "-o", "copies", "--count", 1, "--force"]
    twofold("replicate", f"out.{ending}", *replicate)
    twofold("replicate", "labour.csv", *replicate, status=3)


def test_rows_may_be_sorted_but_no_cell_may_change(twofold, release):
    release("--epsilon", 2, "--keep", "a")
    rows = sorted(tuple(row.values()) for row in read_rows("out.csv"))
    command = ("replicate", "out.csv", "-o", "c", "--count", 1, "--force")
    write_rows("out.csv", "a,b", rows)
    twofold(*command)
    (a, b), rest = rows[0], rows[1:]
    other_a, other_b = rest.pop(
        next(i for i, row in enumerate(rest) if row[0] != a and row[1] != b)
    )
    swapped = [(a, other_b), (other_a, b), *rest]
    for changed in (rows[1:], [(other_a, b), *rows[1:]], [(a, other_b), *rows[1:]], swapped):
        write_rows("out.csv", "a,b", changed)
        assert "cells differ" in twofold(*command, status=3).stderr


def test_an_older_receipt_is_checked_by_its_checksum_or_refused(twofold, release):
    release("--epsilon", 2)
    receipt = load("out.csv.receipt.json")
    flags = ("--receipt", "old.json", "-o", "c", "--count", 1, "--force")
    del receipt["cells_hash"], receipt["unit"]
    Path("old.json").write_text(json.dumps(receipt))
    twofold("replicate", "out.csv", *flags)
    assert "checksum differs" in twofold("replicate", "original.csv", *flags, status=3).stderr
    del receipt["sha256"]
    Path("old.json").write_text(json.dumps(receipt))
    assert "no hash" in twofold("replicate", "out.csv", *flags, status=3).stderr


def test_an_older_receipt_names_the_person_column_as_its_unit(twofold, root):
    person = ("--person", "patient_id", "--max-rows", 3, "--epsilon", 4)
    release_drafted(twofold, root / "examples/hospital/visits.csv", "-o", "out.csv", *person)
    receipt = load("out.csv.receipt.json")
    receipt["unit"] = receipt.pop("unit_id")
    Path("out.csv.receipt.json").write_text(json.dumps(receipt))
    assert OTHER_PLAN not in twofold("replicate", "out.csv", "-o", "c", "--count", 1).stderr


def test_what_cannot_be_replicated_is_refused(twofold, release, root):
    release("--epsilon", 2, "--method", "uniform")
    command = ("replicate", "out.csv", "-o", "c")
    assert "uniform" in twofold(*command, status=3).stderr
    assert "--count" in twofold(*command, "--count", 0, status=2).stderr
    old = root / "tests/formats-1/receipt.json"
    assert "earlier version" in twofold(*command, "--receipt", old, status=3).stderr
    receipt = load("out.csv.receipt.json") | {"method": "invariant"}
    for damage in (
        {"recipe": []},
        {"pairs": 7},
        {"cells_hash": 7, "sha256": ""},
        {"rows": "many"},
        {"trust": "me"},
    ):
        Path("damaged.json").write_text(json.dumps(receipt | damage))
        assert "damaged.json" in twofold(*command, "--receipt", "damaged.json", status=3).stderr
    assert not Path("c").exists()


def test_replicates_of_two_runs_never_mix(twofold, release):
    release("--epsilon", 2)
    command = ("replicate", "out.csv", "-o", "copies")
    twofold(*command, "--count", 3)
    before = Path("copies/01.csv").read_text()
    twofold(*command, "--count", 3, status=2)
    assert "03.csv" in twofold(*command, "--count", 2, "--force", status=2).stderr
    assert Path("copies/01.csv").read_text() == before
    twofold(*command, "--count", 3, "--force")
    assert Path("copies/01.csv").read_text() != before
