"""The spellings in `merge` are true cells, which only a plan for devices may hold."""

import json
from pathlib import Path

import pytest

from support.releasing import write_rows, write_schema


def write(spelling):
    merge = f'merge = {{ Other = ["{spelling}"] }}'
    job = f'name = "job", values = ["Clerk", "Other"], {merge}'
    write_schema(['name = "who", role = "drop"', job, 'name = "sex", values = ["F", "M"]'])
    rows = [(i, "Clerk" if i else spelling, "FM"[i % 2]) for i in range(200)]
    write_rows("in.csv", "who,job,sex", rows)


def published():
    return "".join(path.read_text() for path in Path().glob("out*") if path.is_file())


@pytest.mark.parametrize("flags", ["", "--trust curator", "--person who --max-rows 2"])
def test_a_release_holds_no_trace_of_them(twofold, flags):
    command = f"release in.csv -o out.csv --schema s.toml --epsilon 4 --html out.html {flags}"
    ids = set()
    for spelling in ("SECRET mayor", "SECRET judge"):
        write(spelling)
        twofold(*command.split(), "--tally", "out.tally.json", "--force")
        assert "SECRET" not in published()
        ids.add(json.loads(Path("out.csv.receipt.json").read_text())["plan"])
        ids.add(json.loads(Path("out.tally.json").read_text())["plan"]["id"])
    # An id that depended on a spelling would confirm a guess at it.
    assert len(ids) == 1
    twofold("replicate", "out.csv", "-o", "copies", "--count", 2)


def test_of_a_collection_only_the_plan_holds_them(twofold):
    write("SECRET mayor")
    for command in (
        "plan --schema s.toml --epsilon 4 -o plan.json",
        "randomize in.csv --plan plan.json -o out.jsonl",
        "tally out.jsonl --plan plan.json -o out.tally.json",
        "fit out.jsonl --plan plan.json --tally out.tally.json -o out.model.json",
        "restore out.jsonl --model out.model.json -o out.csv --html out.html",
        "estimate out.tally.json --by job",
        "replicate out.csv -o copies --count 2",
    ):
        twofold(*command.split())
    assert "SECRET" in Path("plan.json").read_text()
    assert "SECRET" not in published()

    # What is left of the plan randomizes nobody under the whole plan's id.
    Path("left.json").write_text(json.dumps(json.loads(Path("out.model.json").read_text())["plan"]))
    refusal = twofold("randomize", "in.csv", "--plan", "left.json", "-o", "r.jsonl", status=3)
    assert "changed" in refusal.stderr
