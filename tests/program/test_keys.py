"""A key repeats its noise or is refused. `tests/recorded` has the noise that is repeated."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from support.collecting import load
from support.releasing import write_schema

PEOPLE = ["people.csv", "--schema", "people.toml", "-o", "out.csv", "--force"]
OLDER = ["first.key", "second.key"]


@pytest.fixture(autouse=True)
def inputs(root, tmp_path, twofold):
    shutil.copytree(root / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copy(root / "tests/formats-1/key.json", "first.key")
    shutil.copy(root / "tests/formats-2/groups/key.json", "second.key")
    twofold("keygen", "-o", "new.key")


def test_a_new_key_names_its_version_and_a_later_one_is_refused(twofold):
    stored = load("new.key")
    assert f"twofold {stored['version']}\n" == twofold("--version").stdout
    Path("later.key").write_text(json.dumps(stored | {"version": "99.0.0"}))
    said = twofold("release", *PEOPLE, "--epsilon", 1, "--key", "later.key", status=2).stderr
    assert "later version" in said


def test_a_curator_refuses_a_key_from_a_machine_that_rounds_differently(twofold) -> None:
    stored = load("new.key")
    Path("moved.key").write_text(json.dumps(stored | {"arithmetic": "0" * 16}))
    del stored["arithmetic"]
    Path("earlier.key").write_text(json.dumps(stored))
    local = ["release", *PEOPLE, "--epsilon", 1, "--key"]
    curator = ["release", *PEOPLE, "--epsilon", 1, "--trust", "curator", "--key"]
    assert "rounds numbers differently" in twofold(*curator, "moved.key", status=2).stderr
    assert not list(Path().glob("out*"))
    twofold(*local, "moved.key")
    twofold(*curator, "new.key")
    released = Path("out.csv").read_bytes()
    twofold(*curator, "earlier.key")
    assert Path("out.csv").read_bytes() == released


@pytest.mark.parametrize("key", OLDER)
@pytest.mark.parametrize("table", [PEOPLE, ["hospital", "--schema", "hospital.toml", "-o", "out"]])
def test_a_curator_refuses_every_older_key(twofold, key, table):
    command = ["release", *table, "--epsilon", 1, "--trust", "curator", "--key"]
    assert "twofold keygen" in twofold(*command, key, status=2).stderr
    assert not list(Path().glob("out*"))
    twofold(*command, "new.key")


def test_a_very_wide_table_is_asked_whole_and_refuses_an_older_key(twofold):
    names = [f"q{c}" for c in range(2001)]
    write_schema([f'name = "{name}", values = [0, 1]' for name in names])
    twofold("plan", "--schema", "s.toml", "--epsilon", 4, "-o", "plan.json")
    questions = load("plan.json")["questions"]
    assert {name for question in questions for name in question["columns"]} == set(names)
    assert max(len(question["columns"]) for question in questions) > 2
    Path("in.csv").write_text(f"{','.join(names)}\n{','.join('0' * len(names))}\n")
    command = ["release", "in.csv", "--schema", "s.toml", "-o", "out.csv", "--epsilon", 4]
    assert "so wide" in twofold(*command, "--key", "second.key", status=2).stderr


def test_a_key_of_version_one_is_refused_only_where_groups_would_be_asked(twofold):
    command = ["release", *PEOPLE, "--key", "first.key", "--epsilon"]
    assert "--question-columns 2" in twofold(*command, 8, status=2).stderr
    twofold(*command, 8, "--question-columns", 2)
    twofold(*command, 1)
    by_default = Path("out.csv").read_text()
    twofold(*command, 1, "--question-columns", 2)
    assert Path("out.csv").read_text() == by_default
    twofold("release", *PEOPLE, "--key", "second.key", "--epsilon", 8)


@pytest.mark.parametrize("key", OLDER)
def test_an_older_key_is_refused_where_the_default_plan_changed(twofold, key):
    def randomize(key, *flags, status=0):
        twofold("plan", "--schema", "people.toml", "--epsilon", 8, "-o", "p", "--force", *flags)
        command = ["randomize", "people.csv", "--plan", "p", "-o", "-", "--key", key]
        return twofold(*command, status=status)

    assert "--question-columns 2" in randomize(key, status=2).stderr
    randomize(key, "--question-columns", 2)
    randomize(key, "--question-columns", "auto")
    assert randomize("new.key").stdout == randomize("new.key", "--question-columns", "auto").stdout


@pytest.mark.parametrize("refused", ["98", '"Refused"'])
def test_a_key_of_version_one_is_refused_where_missing_codes_are_values(twofold, refused):
    labels = {"trust": {98: "Refused"}} if refused != "98" else None
    table = pd.DataFrame({"trust": [1, 2, 98] * 20})
    pyreadstat.write_sav(
        table, "in.sav", missing_ranges={"trust": [98]}, variable_value_labels=labels
    )
    command = ["release", "in.sav", "--schema", "s.toml", "--epsilon", 1, "-o", "o.csv", "--force"]
    write_schema([f'name = "trust", values = [1, 2, {refused}]'])
    assert "twofold keygen" in twofold(*command, "--key", "first.key", status=2).stderr
    twofold(*command, "--key", "second.key")
    write_schema(['name = "trust", values = [1, 2], nullable = true'])
    twofold(*command, "--key", "first.key")
