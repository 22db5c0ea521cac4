"""Files that an earlier version wrote must keep their meaning."""

import json
import shutil
from pathlib import Path

import pytest

from support.collecting import lines_of, load, run_client

PLAN = ["--plan", "plan.json"]


@pytest.fixture(autouse=True)
def samples(root, tmp_path):
    shutil.copytree(root / "tests" / "formats-1", tmp_path, dirs_exist_ok=True)


def printed(twofold, *arguments):
    return json.loads(twofold(*arguments, "-o", "-").stdout)


def test_the_schema_says_what_the_plan_carries(twofold):
    plan = printed(twofold, "plan", "--schema", "schema.toml", "--epsilon", 2)
    assert plan["schema"] == load("plan.json")["schema"]


def test_the_key_and_plan_repeat_the_reports(twofold):
    twofold(
        "randomize",
        "people.csv",
        *PLAN,
        "--key",
        "key.json",
        "--id",
        "id",
        "--no-shuffle",
        "-o",
        "again",
    )
    assert lines_of("again") == lines_of("reports.jsonl")


def test_the_browser_client_reads_the_plan(twofold):
    assert run_client(load("plan.json"))["epsilon"] == 2


@pytest.mark.parametrize("source", ["reports.jsonl", "tally.json"])
def test_the_reports_and_the_tally_give_the_tally(twofold, source):
    assert printed(twofold, "tally", source, *PLAN) == load("tally.json")


def test_the_model_restores_the_reports_with_the_same_receipt(twofold):
    twofold("restore", "reports.jsonl", "--model", "model.json", "-o", "out.csv", "--no-shuffle")
    kept = [[row.split(",")[-2:] for row in lines_of(name)] for name in ["out.csv", "people.csv"]]
    assert kept[0] == kept[1]

    stored, receipt = load("receipt.json"), load("out.csv.receipt.json")
    for old, new in zip(stored.pop("columns"), receipt.pop("columns"), strict=True):
        for field, value in old.items():
            assert new[field] == (pytest.approx(value) if isinstance(value, float) else value)
    for field, value in stored.items():
        assert field in receipt
        assert field in {"version", "guarantee", "repetition"} or receipt[field] == value


def test_the_files_of_version_2_0_open_and_its_key_repeats_the_noise(twofold, root):
    shutil.copytree(root / "tests/formats-2/version-2.0", "2.0")
    release = ["release", "2.0/homes.csv", "--schema", "2.0/homes.toml", "--key", "2.0/key.json"]
    for name, trust in (("curator", "curator"), ("local", "nobody")):
        stored = f"2.0/{name}.tally.json"
        twofold(*release, "--epsilon", 4, "--trust", trust, "-o", f"{name}.csv", "--tally", name)
        for noise in ("strategy", "noisy_tables", "folds"):
            assert load(name).get(noise) == load(stored).get(noise)
        shares = json.loads(twofold("estimate", stored, "--by", "region", "--json").stdout)
        assert len(shares["cells"]) == 2
    twofold("replicate", "2.0/public.csv", "-o", "copies", "--count", 1)
    assert lines_of("copies/01.csv")[0] == lines_of("2.0/public.csv")[0]
    twofold("restore", "2.0/reports.jsonl", "--model", "2.0/model.json", "-o", "restored.csv")
    assert len(lines_of("restored.csv")) == 1 + len(lines_of("2.0/reports.jsonl"))


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("plan.json", ["tally", "reports.jsonl", *PLAN]),
        ("tally.json", ["tally", "tally.json", *PLAN]),
        ("model.json", ["restore", "reports.jsonl", "--model", "model.json"]),
        ("key.json", ["randomize", "people.csv", *PLAN, "--key", "key.json"]),
    ],
)
def test_a_newer_format_is_refused(twofold, name, command):
    Path(name).write_text(json.dumps(load(name) | {"format": 3}))
    assert "Upgrade" in twofold(*command, "-o", "out", status=3).stderr
