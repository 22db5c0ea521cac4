"""Questions on groups of columns, and what a plan does for linked tables."""

import json
import random
import shutil

import pytest

from support.collecting import lines_of, load, write_lines
from support.keys import write_key
from support.releasing import drafted, release_drafted

PEOPLE = ["people.csv", "--schema", "people.toml"]
AUTO = ["--question-columns", "auto"]


@pytest.fixture(autouse=True)
def inputs(root, tmp_path):
    shutil.copytree(root / "examples", tmp_path, dirs_exist_ok=True)
    write_key(tmp_path / "new.key", load(root / "tests/formats-2/groups/key.json")["key"])


def most_columns(plan):
    return max(len(question["columns"]) for question in plan["questions"])


def released_plan(twofold, *arguments):
    outputs = ["-o", "out.csv", "--tally", "tally.json", "--force"]
    twofold("release", *PEOPLE, "--epsilon", 8, *outputs, *arguments)
    return load("tally.json")["plan"]


def test_plan_and_release_have_one_default(twofold):
    def planned(*flags):
        plan = ["plan", "--schema", "people.toml", "--epsilon", 8, "-o", "-"]
        return json.loads(twofold(*plan, *flags).stdout)

    groups = released_plan(twofold)
    assert (groups["format"], most_columns(groups) > 3) == (2, True)
    assert planned()["id"] == groups["id"]
    assert planned(*AUTO) == released_plan(twofold, "--key", "new.key") == groups
    pairs = planned("--question-columns", 2)
    assert (pairs["format"], most_columns(pairs)) == (1, 2)
    assert released_plan(twofold, "--question-columns", 2) == pairs
    assert most_columns(released_plan(twofold, "--question-columns", 3)) == 3


@pytest.mark.parametrize("word", ["0", "-1", "2.5", "many", ""])
def test_a_wrong_number_of_columns_is_refused(twofold, word):
    plan = ["plan", "--schema", "people.toml", "--epsilon", 8, "--rows", 100]
    done = twofold(*plan, f"--question-columns={word}", status=2)
    assert "--question-columns" in done.stderr


def test_groups_give_better_tables_than_pairs(twofold):
    errors = []
    for most in (2, "auto"):
        released_plan(twofold, "--key", "new.key", "--question-columns", most)
        errors.append(
            json.loads(twofold("evaluate", "people.csv", "out.csv", *PEOPLE[1:], "--json").stdout)
        )
    assert errors[1]["tvd2"] < 0.85 * errors[0]["tvd2"]
    assert errors[1]["tvd3"] < 0.85 * errors[0]["tvd3"]


def test_the_stored_samples_keep_their_meaning_and_the_key_its_noise(twofold, root):
    folder = root / "tests/formats-2/groups"
    table, schema = (root / "tests/formats-1" / name for name in ("people.csv", "schema.toml"))
    twofold("plan", "--schema", schema, "--epsilon", 6, *AUTO, "-o", "plan.json")
    assert load("plan.json") == load(folder / "plan.json")
    assert most_columns(load("plan.json")) > 2
    plan = ["--plan", folder / "plan.json"]
    keyed = ["--key", folder / "key.json", "--id", "id", "--no-shuffle"]
    twofold("randomize", table, *plan, *keyed, "-o", "reports.jsonl")
    assert lines_of("reports.jsonl") == lines_of(folder / "reports.jsonl")
    twofold("tally", "reports.jsonl", *plan, "-o", "tally.json")
    assert load("tally.json") == load(folder / "tally.json")
    twofold("fit", "reports.jsonl", *plan, "--tally", folder / "tally.json", "-o", "model.json")
    for model in ("model.json", folder / "model.json"):
        twofold("restore", "reports.jsonl", "--model", model, "-o", "out.csv", "--force")
        assert len(lines_of("out.csv")) == len(lines_of(table))
    assert json.loads(twofold("audit", *plan, "--trials", 20_000, "--json").stdout)["passed"]


def test_a_loose_bound_invents_few_rows_and_is_named(twofold):
    draw = random.Random(1)
    write_lines(
        "t.csv",
        ["id,a,b", *(f"p{i // 2},{draw.choice('xyz')},{draw.choice('uv')}" for i in range(8000))],
    )
    table = drafted(twofold, "t.csv", "--person", "id")
    release = ["release", *table, "-o", "out.csv", "--person", "id", "--force", "--key", "new.key"]
    said = twofold(*release, "--epsilon", 4, "--max-rows", 1000).stderr
    assert len(lines_of("out.csv")) - 1 == pytest.approx(8000, rel=0.15)
    assert "--max-rows is 1000, and the noisy counts show nobody with more than 2" in said
    assert "noisy counts show" not in twofold(*release, "--epsilon", 4, "--max-rows", 4).stderr


def test_people_who_do_have_many_rows_keep_them(twofold):
    counts = [100 if person % 10 == 0 else 1 for person in range(4000)]
    write_lines(
        "t.csv",
        ["id,a", *(f"p{p},{'xy'[row % 2]}" for p, n in enumerate(counts) for row in range(n))],
    )
    person = ["--person", "id", "--max-rows", 200, "--key", "new.key"]
    said = release_drafted(twofold, "t.csv", "-o", "out.csv", *person, "--epsilon", 4).stderr
    # A number of rows is drawn evenly within its bin.
    assert len(lines_of("out.csv")) == pytest.approx(sum(counts), rel=0.4)
    assert "noisy counts show" not in said


def test_plan_and_audit_take_a_linked_schema(twofold):
    budget = ["--schema", "hospital.toml", "--epsilon", 6]
    twofold("release", "hospital", "-o", "out", *budget)
    receipt = load("out.receipt.json")
    twofold("plan", *budget, *AUTO, "--tables", "hospital", "-o", "plan.json")
    assert load("plan.json")["id"] == receipt["plan"]
    audit = twofold("audit", *budget, "--tables", "hospital", "--trials", 5000, "--json")
    assert json.loads(audit.stdout)["plan"] == receipt["plan"]

    guessed = twofold("plan", *budget, "--rows", 3000, "--json")
    assert "name the tables with --tables" in guessed.stderr
    protected = [column["name"] for column in receipt["columns"] if column["role"] == "protect"]
    assert [column["name"] for column in json.loads(guessed.stdout)["columns"]] == protected
    done = twofold(
        "plan", "--schema", "hospital.toml", "--column-epsilon", 1, "--rows", 9, status=2
    )
    assert "several rows" in done.stderr
