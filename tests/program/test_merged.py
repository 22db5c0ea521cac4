"""The spellings in `merge` are true cells, which only a plan for devices may hold."""

import json
from pathlib import Path

import pytest

from support.releasing import Releaser, write_rows, write_schema


def write(spelling):
    merge = f'merge = {{ Other = ["{spelling}", {{ prefix = "{spelling}s" }}] }}'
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


GROUPS = (
    'name = "code", values = ["Heart", "Infarct", "Cancer", "Other"], other = "Other", merge = '
)


def test_prefixes_and_ranges_merge_many_spellings(twofold):
    heart = '[{ prefix = "I" }, { from = 390, below = 460 }]'
    rest = 'Infarct = [{ prefix = "I21" }], Cancer = ["I99", { from = "C00", below = "D49" }]'
    write_schema([f"{GROUPS}{{ Heart = {heart}, {rest} }}"])
    cells = {
        "Heart": ["I10", "i50.9", "390", "459.9"],
        "Infarct": ["I21.4", "Infarct"],
        "Cancer": ["I99", "C00", "d48.7"],
        "Other": ["389.9", "460", "D49", "V57"],
    }
    write_rows("in.csv", "code", [[cell] for some in cells.values() for cell in some])
    expected = [value for value, some in cells.items() for _ in some]
    assert [row["code"] for row in Releaser(twofold).rows()] == expected


@pytest.mark.parametrize(
    ("merge", "cause"),
    [
        ("Heart = [{ from = 1, below = 9 }], Cancer = [{ from = 8 }]", "overlaps"),
        ('Heart = [{ prefix = "i" }], Cancer = [{ prefix = "I" }]', "overlaps"),
        ("Heart = [{ from = 9, below = 1 }]", "must be above"),
        ('Heart = [{ from = 1, below = "X" }]', "both be numbers"),
        ('Heart = [{ prefix = "I", from = 1 }]', "needs a `prefix`, or else"),
    ],
)
def test_unclear_prefixes_and_ranges_are_refused(twofold, merge, cause):
    write_schema([f"{GROUPS}{{ {merge} }}"])
    assert cause in Releaser(twofold).refusal()
