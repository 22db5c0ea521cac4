"""What version 1.0 did, and every later version must do. The JSON files here never change.

A key repeats its noise in every version: other reports under an old key would spend ε again.
Restored tables are not recorded, because they are drawn with floating point.
"""

import hashlib
import importlib
import inspect
import json
import re
import shutil
import typing
from pathlib import Path

import pytest

HERE = Path(__file__).parent
REPORTS, TALLIES, FLAGS, SIGNATURES = (
    json.loads((HERE / f"{name}.json").read_text())
    for name in ["reports", "tallies", "flags", "signatures"]
)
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
    twofold("plan", *plan, "-o", "plan.json", "--force")
    done = twofold("randomize", *randomize, "--plan", "plan.json", "--key", "key.json", "-o", "-")
    return digest(done.stdout)


def counts_of(twofold, case):
    """`release` shows its reports through their counts alone."""
    outputs = ["-o", "out", "--tally", "tally.json"]
    twofold("release", *case.split(), "--key", "key.json", *outputs)
    tally = json.loads(Path("tally.json").read_text())
    return digest(json.dumps([tally["crossings"], tally["folds"]], sort_keys=True))


def flags_of(twofold, verb):
    """Such as "INPUT", "-o, --output FILE" and "--force"."""
    listing = twofold(verb, "--help-all").stdout.partition("Example:")[0]
    return re.findall(r"^  ((?:-\w, )?--[a-z-]+(?: [^ ]+)?|[A-Z_.]+) ", listing, re.MULTILINE)


def parameters_of(name):
    """Each parameter's default as text, with the place of a positional one."""
    module, _, attribute = name.rpartition(".")
    signature = inspect.signature(getattr(importlib.import_module(module), attribute))
    found = {}
    for place, parameter in enumerate(signature.parameters.values()):
        default = "required" if parameter.default is parameter.empty else repr(parameter.default)
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = typing.get_args(parameter.annotation)
            found |= dict.fromkeys(options.__annotations__, "None")
        elif parameter.kind is parameter.KEYWORD_ONLY:
            found[parameter.name] = default
        else:
            found[parameter.name] = f"{default}, at {place}"
    return {key: value for key, value in found.items() if not key.startswith("_")}


@pytest.mark.parametrize("case", REPORTS)
def test_a_key_repeats_its_reports(twofold, inputs, case):
    assert reports_of(twofold, case) == REPORTS[case]


@pytest.mark.parametrize("case", TALLIES)
def test_a_key_repeats_the_reports_inside_a_release(twofold, inputs, case):
    assert counts_of(twofold, case) == TALLIES[case]


def test_another_key_gives_other_reports(twofold, inputs):
    twofold("keygen", "-o", "key.json", "--force")
    assert reports_of(twofold, next(iter(REPORTS))) not in REPORTS.values()
    assert counts_of(twofold, next(iter(TALLIES))) not in TALLIES.values()


@pytest.mark.parametrize("verb", FLAGS)
def test_a_verb_keeps_its_flags(twofold, verb):
    assert set(FLAGS[verb]) <= set(flags_of(twofold, verb))


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_function_keeps_its_parameters(name):
    now = parameters_of(name)
    assert SIGNATURES[name].items() <= now.items()
    assert not [key for key in now.keys() - SIGNATURES[name] if now[key].startswith("required")]
