"""`twofold schema`, on the real program."""

import tomllib
from pathlib import Path

import pytest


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
