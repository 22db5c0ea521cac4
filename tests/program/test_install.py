"""A project outside the checkout, built against the installed library."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support.collecting import PEOPLE, PEOPLE_SCHEMA, lines_of, load, make_plan


def run(*command, status=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def outside(root, tmp_path_factory):
    """A folder with a prefix that was moved after installing, and the examples built against it."""
    folder = tmp_path_factory.mktemp("outside")
    run("cmake", "--install", root / "build", "--prefix", folder / "first")
    (folder / "first").rename(folder / "prefix")
    shutil.copytree(root / "examples" / "cpp", folder / "project")
    prefix = f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}"
    run("cmake", "-S", folder / "project", "-B", folder / "build", "-G", "Ninja", prefix)
    run("cmake", "--build", folder / "build")
    return folder


def library(outside, name):
    return next((outside / "prefix").rglob(name))


def test_the_example_releases_a_table(outside, tmp_path):
    summary = run(outside / "build" / "release_table", PEOPLE, PEOPLE_SCHEMA, tmp_path / "out.csv")
    assert summary.startswith("ε = 4 per person")
    assert len(lines_of(tmp_path / "out.csv")) == len(lines_of(PEOPLE))
    # An Error thrown in the library is caught by its type outside.
    run(outside / "build" / "release_table", PEOPLE, "absent.toml", tmp_path / "no.csv", status=1)


def test_parquet_works_from_the_prefix(outside, root, tmp_path):
    if not (root / "build" / "lib" / "libtwofold_parquet.so").exists():
        pytest.skip("this build has no Parquet")
    run(outside / "build" / "release_table", PEOPLE, PEOPLE_SCHEMA, tmp_path / "out.parquet")
    assert "smoker" in run(
        outside / "prefix" / "bin" / "twofold", "schema", tmp_path / "out.parquet"
    )


def test_the_example_randomizes_one_person(outside, twofold):
    columns = 'columns = [{ name = "smoker", values = ["no", "yes"] }]'
    plan = make_plan(twofold, columns, "--epsilon", 4)
    command = [outside / "build" / "randomize_person", "plan.json", "smoker", "yes"]
    Path("reports.jsonl").write_text(run(*command) + run(*command))
    assert json.loads(lines_of("reports.jsonl")[0])["plan"] == plan["id"]
    twofold("tally", "reports.jsonl", "--plan", "plan.json", "-o", "tally.json")
    assert load("tally.json")["rows"] == 2
    make_plan(twofold, columns, "--epsilon", 4.1)
    assert run(*command, status=1) == ""


def test_the_device_library_needs_no_table_format(outside):
    def formats_of(name):
        needs = run("readelf", "--dynamic", library(outside, name))
        return [word for word in ["sqlite", "readstat", "zstd", "expat", "arrow"] if word in needs]

    assert formats_of("libtwofold_device.so") == []
    assert "sqlite" in formats_of("libtwofold.so")


def test_only_the_public_api_is_exported(outside):
    symbols = run(
        "nm", "--dynamic", "--defined-only", "--demangle", library(outside, "libtwofold.so")
    )
    names = {line.split(" ", 2)[2].split("twofold::", 1)[-1] for line in symbols.splitlines()}
    assert {name.split("(")[0].split("[")[0].split("::")[0] for name in names} <= {
        "AsFlag",
        "Error",
        "Monitor",
        "NewDeviceKey",
        "Phrase",
        "Randomizer",
        "Release",
        "Version",
        "Worded",
        "twofold_run",
    }
