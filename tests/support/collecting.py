"""What the tests of a collection share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CLIENT = (ROOT / "client" / "twofold.js").read_text()
PEOPLE = ROOT / "examples" / "people.csv"
PEOPLE_SCHEMA = ROOT / "examples" / "people.toml"


def load(path):
    return json.loads(Path(path).read_text())


def lines_of(path):
    return Path(path).read_text().splitlines()


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines))


def make_plan(twofold, columns, *options):
    """Writes plan.json for a schema with these TOML `columns`, and returns it."""
    Path("schema.toml").write_text(f"format = 1\n{columns}")
    twofold("plan", "--schema", "schema.toml", "-o", "plan.json", "--force", *options)
    return load("plan.json")


def tool(name):
    """The path of a program. Without it the test is skipped, or fails if CI is set."""
    if found := shutil.which(name):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")


def run_client(plan, people=(), *, draws=0, max_epsilon=1e6, client=CLIENT):
    """What tests/client/driver.mjs makes of this job."""
    job = {
        "client": client,
        "plan": plan,
        "maxEpsilon": max_epsilon,
        "draws": draws,
        "people": people,
    }
    command = [tool("node"), ROOT / "tests" / "client" / "driver.mjs"]
    done = subprocess.run(
        command, input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True, timeout=120
    )
    return json.loads(done.stdout)
