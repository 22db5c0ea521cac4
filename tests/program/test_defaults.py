"""The obvious command gives nobody away, and its receipt is true."""

import json
import random
import shutil
from pathlib import Path

import pytest

from support.collecting import lines_of, load
from support.keys import write_key
from support.releasing import EXACT, declare, read_rows, write_rows, write_schema

RELEASE = ["release", "in.csv", "--schema", "s.toml", "-o", "out.csv", "--force"]
CURATOR = ["--epsilon", 1, "--trust", "curator"]
BADGES = [str(badge) for badge in random.Random(1).sample(range(1000, 9999), 600)]


@pytest.fixture
def cases(twofold):
    """Every third row is a case, which no test of the order would see."""
    rows = [
        (badge, "FM"[int(badge) % 2], "no" if i % 3 else "yes") for i, badge in enumerate(BADGES)
    ]
    write_rows("in.csv", "badge,sex,ill", rows)
    write_schema(
        [
            'name = "badge", role = "keep"',
            'name = "sex", values = ["F", "M"]',
            'name = "ill", values = ["no", "yes"]',
        ]
    )


def assert_shuffled(badges):
    # A random order leaves ten people in their places less than once in a million times.
    assert sorted(badges) == sorted(BADGES)
    assert sum(a == b for a, b in zip(badges, BADGES, strict=True)) < 10


@pytest.mark.parametrize("budget", [EXACT, ["--epsilon", 1], CURATOR])
def test_rows_are_shuffled_unless_the_order_is_said_to_be_published(twofold, cases, budget):
    command = [*RELEASE, *budget, "--key", write_key(), "--html", "page.html"]
    for flags in ([], ["--shuffle"], ["--no-shuffle"]):
        said = twofold(*command, *flags).stderr
        receipt = load("out.csv.receipt.json")
        badges = [row["badge"] for row in read_rows("out.csv")]
        published = flags == ["--no-shuffle"]
        assert receipt["shuffled"] != published
        for text in (said, receipt["guarantee"], Path("page.html").read_text()):
            assert ("order of the rows" in text) == published
        if published:
            assert badges == BADGES
        else:
            assert_shuffled(badges)
    twofold(*command, "--shuffle", "--no-shuffle", status=2)


def test_reports_and_restored_rows_are_shuffled(twofold, cases):
    twofold("plan", "--schema", "s.toml", "--epsilon", 2, "-o", "plan.json")
    randomize = ["randomize", "in.csv", "--plan", "plan.json", "--key", write_key(), "-o"]
    twofold(*randomize, "shuffled.jsonl")
    twofold(*randomize, "r.jsonl", "--no-shuffle")
    assert sorted(lines_of("shuffled.jsonl")) == sorted(lines_of("r.jsonl"))
    assert_shuffled([json.loads(line)["kept"]["badge"] for line in lines_of("shuffled.jsonl")])
    twofold("fit", "r.jsonl", "--plan", "plan.json", "-o", "model.json")
    restore = ["restore", "r.jsonl", "--model", "model.json", "--key", "key", "-o"]
    twofold(*restore, "out.csv")
    assert_shuffled([row["badge"] for row in read_rows("out.csv")])
    twofold(*restore, "ordered.csv", "--no-shuffle")
    assert [row["badge"] for row in read_rows("ordered.csv")] == BADGES


@pytest.mark.parametrize("split", [1, 0.1])
def test_a_curators_rows_without_kept_cells_hide_the_order(twofold, split):
    write_rows("in.csv", "ill", [("no",)] * 1000 + [("yes",)] * 1000)
    write_schema(['name = "ill", values = ["no", "yes"]'])
    twofold(*RELEASE, "--epsilon", 20, "--trust", "curator", "--split", split, "--key", write_key())
    assert load("out.csv.receipt.json")["shuffled"]
    # The standard deviation in a random order is 11.
    assert abs([row["ill"] for row in read_rows("out.csv")][:1000].count("yes") - 500) < 70


def test_evaluate_pairs_rows_by_a_kept_key_or_gives_no_figure(twofold, cases):
    def evaluate(*flags):
        risk = ["--quasi", "sex", "--sensitive", "ill", "--json"]
        result = json.loads(twofold("evaluate", "in.csv", "out.csv", *risk, *flags).stdout)
        guesses = result["risk"]["released"]["guesses"]
        return result["row_order"], result["unchanged"], guesses and guesses["own_row"]

    twofold(*RELEASE, *EXACT)
    assert evaluate("--schema", "s.toml") == ("paired", 1, 1)
    twofold(*RELEASE, *EXACT, "--drop", "badge", "--key", write_key())
    assert evaluate("--schema", "s.toml") == ("different", None, None)
    assert "do not apply" in twofold("evaluate", "in.csv", "out.csv").stdout
    Path("out.csv.receipt.json").unlink()
    assert evaluate("--schema", "s.toml") == ("unconfirmed", None, None)
    twofold(*RELEASE, *EXACT, "--drop", "badge", "--no-shuffle")
    assert evaluate("--schema", "s.toml") == ("same", 1, 1)


def test_nothing_is_published_without_a_declared_schema(twofold, root):
    shutil.copytree(root / "examples/hospital", "linked")
    write_rows("in.csv", "id,diagnosis", enumerate(["none", "asthma"] * 100 + ["SECRET"]))
    twofold("schema", "in.csv", "-o", "s.toml")
    twofold("schema", "linked", "--unit", "patients", "-o", "linked.toml")
    before = sorted(Path().iterdir())
    for command in (
        "release in.csv",
        "release in.csv --schema s.toml",
        "release in.csv --person id --max-rows 2",
        "release in.csv --person id --max-rows 2 --schema s.toml",
        "release linked --unit patients",
        "release linked --schema linked.toml",
        "plan",
        "plan --schema s.toml",
        "plan --schema linked.toml",
    ):
        said = twofold(*command.split(), "--epsilon", 4, "-o", "out", status=2).stderr
        assert 'domains = "declared"' in said
        assert "--trust curator" in said
        assert "SECRET" not in said
    assert sorted(Path().iterdir()) == before
    declare("s.toml")
    twofold(*RELEASE, "--epsilon", 4)


@pytest.mark.parametrize("budget", [["--column-epsilon", 1], CURATOR])
def test_epsilon_alone_covers_the_columns_that_are_counted_from_a_column(twofold, budget):
    write_rows("in.csv", "came,left,sex", [(day % 9, day % 9 + day % 5, "F") for day in range(300)])
    write_schema(
        [
            'name = "came", type = "integer", bins = [0, 4, 9]',
            'name = "left", type = "integer", since = "came", bins = [0, 2, 5]',
            'name = "sex", values = ["F", "M"]',
        ]
    )
    twofold(*RELEASE, *budget)
    came, left, sex = (c["epsilon_alone"] for c in load("out.csv.receipt.json")["columns"])
    assert came > left
    if budget != CURATOR:
        assert (came, left, sex) == (2, 1, 1)


def test_a_receipt_says_what_a_keyed_repeat_shows(twofold, cases):
    keyed = [*RELEASE, "--epsilon", 1, "--key", write_key()]
    twofold(*keyed)
    assert "shows that nothing changed" in load("out.csv.receipt.json")["repetition"]
    twofold(*keyed, "--id", "badge")
    assert "show who changed" in load("out.csv.receipt.json")["repetition"]
