"""What shuffling adds is stated where it holds, and nowhere else."""

import json
from pathlib import Path

import pytest

from support.collecting import load
from support.keys import write_key
from support.releasing import write_rows, write_schema

RELEASE = ("release", "in.csv", "-o", "out.csv", "--schema", "s.toml", "--epsilon", 3, "--force")
PLAN = ("plan", "--schema", "s.toml", "--epsilon", 3)


@pytest.fixture(autouse=True)
def table(twofold):
    """Of 5,000 people, 2,000 are at the smaller site."""
    write_schema(
        ['name = "id", role = "drop"', *(f'name = "{c}", values = [0, 1]' for c in ("a", "site"))]
    )
    write_rows("in.csv", "id,a,site", [(i, i % 2, int(i < 2000)) for i in range(5000)])


def forecast(twofold, rows, *flags):
    return json.loads(twofold(*PLAN, "--rows", rows, "--json", *flags).stdout)


def test_it_comes_second_and_counts_the_smallest_group(twofold):
    said = twofold(*RELEASE, "--keep", "site", "--html", "page.html").stderr
    receipt = load("out.csv.receipt.json")
    assert receipt["epsilon_shuffled"] == pytest.approx(1.1165, abs=1.5e-4)
    assert (receipt["delta_shuffled"], receipt["shuffled_among"]) == (1e-9, 2000)
    planned = twofold(*PLAN, "--rows", 2000).stdout
    for text, local in [
        (said, "ε = 3"),
        (receipt["guarantee"], "e^3"),
        (Path("page.html").read_text(), "ε = 3"),
        (planned, "local ε of 3"),
    ]:
        assert text.index(local) < text.index(str(receipt["epsilon_shuffled"]))
        assert "not hold against whoever saw the reports" in text
    assert forecast(twofold, 4000, "--keep", "site")["shuffled_among"] == 2000
    twofold(*RELEASE)
    whole = load("out.csv.receipt.json")["epsilon_shuffled"]
    assert whole == forecast(twofold, 5000)["epsilon_shuffled"] < receipt["epsilon_shuffled"]


@pytest.mark.parametrize(
    "flags", ["--no-shuffle", "--trust curator", "--keep id", "--key key --id id"]
)
def test_it_is_absent_where_it_does_not_hold(twofold, flags):
    write_key()
    said = twofold(*RELEASE, *flags.split(), "--html", "page.html").stderr
    assert not {"epsilon_shuffled", "delta_shuffled"} & load("out.csv.receipt.json").keys()
    assert "whoever saw" not in said + Path("page.html").read_text()


def test_a_forecast_has_none_for_a_curator_a_kept_id_or_few_people(twofold):
    for rows, *flags in [(5000, "--trust", "curator"), (5000, "--keep", "id"), (20,)]:
        assert "epsilon_shuffled" not in forecast(twofold, rows, *flags)


def test_a_collection_has_it_if_its_model_is_of_all_the_reports(twofold):
    twofold(*PLAN, "-o", "plan.json")
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "all.jsonl")
    Path("some.jsonl").write_text("".join(Path("all.jsonl").read_text().splitlines(True)[:50]))
    for fitted in ("all.jsonl", "some.jsonl"):
        twofold("fit", fitted, "--plan", "plan.json", "-o", "model.json", "--force")
        twofold("restore", "all.jsonl", "--model", "model.json", "-o", "out.csv", "--force")
        assert ("epsilon_shuffled" in load("out.csv.receipt.json")) == (fitted == "all.jsonl")
