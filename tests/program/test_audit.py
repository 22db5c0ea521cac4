"""`twofold audit`. tests/audit tries it on broken randomizers."""

import json
from pathlib import Path

import pytest


def schema(values):
    column = f'[[columns]]\nname = "day"\nvalues = {[f"v{v}" for v in range(values)]}\n'
    Path("s.toml").write_text("format = 1\n" + column)
    return "s.toml"


def test_the_bound_comes_close_to_the_claim(twofold):
    audit = json.loads(twofold("audit", "--schema", schema(7), "--epsilon", 1, "--json").stdout)
    assert 0.8 < audit["empirical_lower_bound"] <= audit["exact"] <= audit["claimed"] == 1
    assert (audit["passed"], audit["confidence"]) == (True, 0.999999)


@pytest.mark.parametrize(
    ("values", "epsilon", "remark"),
    [(10_000, 1, "is loose"), (7, 1000, "too large for this many trials"), (1, 1, "Passed.")],
)
def test_it_says_what_its_trials_cannot_show(twofold, values, epsilon, remark):
    done = twofold("audit", "--schema", schema(values), "--epsilon", epsilon, "--trials", 1000)
    assert remark in " ".join(done.stdout.split())


def test_a_plan_that_understates_its_thresholds_fails(twofold):
    plan = {
        "format": 1,
        "kind": "plan",
        "id": "0" * 32,
        "method": "uniform",
        "epsilon_per_person": 1,
        "budget": {"epsilon": 1},
        "schema": {"format": 1, "columns": [{"name": "smoker", "values": ["no", "yes"]}]},
        # The truth three times in four, which is ε = ln 3.
        "questions": [{"columns": ["smoker"], "size": 2, "width": 1, "threshold": 3 * 2**51}],
        "forms": [{"weight": 1, "ask": 1, "questions": [0]}],
    }
    Path("plan.json").write_text(json.dumps(plan))
    audit = json.loads(twofold("audit", "--plan", "plan.json", "--json", status=1).stdout)
    assert audit["claimed"] == 1 < audit["empirical_lower_bound"] < audit["exact"] == 1.098612289
    assert (audit["passed"], len(audit["failures"])) == (False, 2)
    done = twofold("audit", "--plan", "plan.json", "--trials", 10, status=1)
    assert "FAILED. The thresholds spend" in done.stdout
    assert "changed after it was made" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 2, "either --plan"),
        ("--plan p.json --schema s.toml", 2, "either --plan"),
        ("--schema s.toml", 2, "give one budget"),
        ("--schema s.toml --epsilon 1 --trials 0", 2, "--trials"),
        ("--plan p.json --method joint", 2, "--method has no effect"),
        ("--plan p.json --keep day", 2, "--keep has no effect"),
        ("--plan s.toml", 3, "s.toml"),
    ],
)
def test_mistakes_are_explained(twofold, arguments, status, message):
    schema(2)
    assert message in twofold("audit", *arguments.split(), status=status).stderr
