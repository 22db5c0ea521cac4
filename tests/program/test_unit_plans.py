"""What is stored for a [unit] says whom ε covers, and is never taken for a plan of people."""

from pathlib import Path

import pytest


@pytest.fixture
def households(root):
    return ("--schema", root / "examples/households.toml", "--epsilon", 4)


def test_a_forecast_and_an_audit_name_the_unit(twofold, households):
    forecast = twofold("plan", *households, "--rows", 10_000, "-o", "plan.json")
    assert "ε = 4 per household" in forecast.stderr
    assert "Forecast for 10,000 units" in forecast.stdout
    assert "Each household has a local ε of 4" in forecast.stdout
    for source in (households, ("--plan", "plan.json")):
        assert twofold("audit", *source, "--trials", 200).stdout.startswith("ε per household\n")


def test_a_tally_and_a_ledger_name_the_unit(twofold, root, households):
    ledger = ("--ledger", "ledger.json")
    table = root / "examples/households.csv"
    first = twofold("release", table, *households, *ledger, "-o", "a.csv", "--tally", "tally.json")
    assert "ledger.json holds ε = 4 per household in 1 release" in first.stderr
    assert "Shares of 1,500 units" in twofold("estimate", "tally.json", "--by", "region").stderr
    people = (root / "examples/people.csv", "--schema", root / "examples/people.toml")
    twofold("release", *people, "--epsilon", 1, *ledger, "-o", "b.csv")
    total = twofold("ledger", "ledger.json").stdout
    assert "ε = 5 per household or person, whichever is smallest, in 2 releases" in total


@pytest.mark.parametrize("verb", ["randomize in.csv", "tally in.csv", "fit in.csv", "serve"])
def test_a_units_plan_collects_nothing(twofold, households, verb):
    twofold("plan", *households, "-o", "plan.json")
    Path("in.csv").touch()
    refused = twofold(*verb.split(), "--plan", "plan.json", "-o", "out.json", status=2)
    assert "serves only to forecast and to audit" in refused.stderr
    assert not Path("out.json").exists()
