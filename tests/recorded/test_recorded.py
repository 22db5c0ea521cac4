"""The noise that a key of version 1.0 gave. The JSON files here never change.

A key repeats its noise or is refused: other reports under an old key would spend ε again.
Restored tables are not recorded, because they are drawn with floating point.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
REPORTS, TALLIES = (json.loads((HERE / f"{n}.json").read_text()) for n in ["reports", "tallies"])
WITH_UNITS = [case for case in TALLIES if case.startswith("hospital") or "--person" in case]
PAIRS = ["--question-columns", 2]
VISITS = """format = 1
columns = [
  { name = "visit_id", role = "drop" },
  { name = "patient_id", role = "drop" },
  { name = "department", role = "drop" },
  { name = "admission", values = ["planned", "urgent"] },
  { name = "nights", type = "integer", bins = [0, 1, 3, 7, 30] },
]
"""


@pytest.fixture
def inputs(root, tmp_path):
    """The examples, a key, the people with an id and no rules, and a schema of visits alone."""
    shutil.copytree(root / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copy(root / "tests/formats-1/key.json", tmp_path)
    header, *rows = (tmp_path / "people.csv").read_text().splitlines()
    numbered = [f"id,{header}", *(f"p{place},{row}" for place, row in enumerate(rows))]
    (tmp_path / "numbered.csv").write_text("\n".join(numbered) + "\n")
    schema = (tmp_path / "people.toml").read_text().partition("# Nobody")[0]
    (tmp_path / "numbered.toml").write_text(f'{schema}\n[[columns]]\nname = "id"\nrole = "drop"\n')
    (tmp_path / "visits.toml").write_text(VISITS)


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def reports_of(twofold, case):
    """`case` has the arguments of `plan` and of `randomize`, divided by a semicolon."""
    plan, randomize = (part.split() for part in case.split(";"))
    order = [] if "--shuffle" in randomize else ["--no-shuffle"]
    twofold("plan", *plan, *PAIRS, "-o", "plan.json", "--force")
    keyed = ["--plan", "plan.json", "--key", "key.json"]
    done = twofold("randomize", *randomize, *order, *keyed, "-o", "-")
    return digest(done.stdout)


def counts_of(twofold, case):
    """`release` shows its reports through their counts alone."""
    outputs = ["-o", "out", "--tally", "tally.json"]
    twofold("release", *case.split(), *PAIRS, "--key", "key.json", *outputs)
    tally = json.loads(Path("tally.json").read_text())
    return digest(json.dumps([tally["crossings"], tally["folds"]], sort_keys=True))


@pytest.mark.parametrize("case", REPORTS)
def test_a_key_repeats_its_reports(twofold, inputs, case):
    assert reports_of(twofold, case) == REPORTS[case]


@pytest.mark.parametrize("case", [case for case in TALLIES if case not in WITH_UNITS])
def test_a_key_repeats_the_reports_inside_a_release(twofold, inputs, case):
    assert counts_of(twofold, case) == TALLIES[case]


@pytest.mark.parametrize("case", WITH_UNITS)
def test_a_key_that_asked_units_other_questions_is_refused(twofold, inputs, case):
    done = twofold("release", *case.split(), *PAIRS, "--key", "key.json", "-o", "out", status=2)
    assert "twofold keygen" in done.stderr
    assert not Path("out").exists()


def test_another_key_gives_other_reports(twofold, inputs):
    twofold("keygen", "-o", "key.json", "--force")
    assert reports_of(twofold, next(iter(REPORTS))) not in REPORTS.values()
    assert counts_of(twofold, next(iter(TALLIES))) not in TALLIES.values()
