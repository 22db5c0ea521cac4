"""Help, and advice on slips."""

import re
import shutil
import subprocess

import pytest


def test_every_help_fits_a_screen_and_has_an_example(twofold):
    verbs = re.findall(r"^  ([a-z]+)  ", twofold("--help").stdout, re.MULTILINE)
    assert {"release", "schema", "evaluate", "audit", "restore"} <= set(verbs)
    for verb in verbs:
        text = twofold(verb, "--help").stdout
        assert text == twofold("help", verb).stdout
        assert f"Example:\n  twofold {verb} " in text
        assert len(text.splitlines()) <= 24
        assert max(map(len, text.splitlines())) <= 100, verb


def test_the_examples_run_as_written_in_the_order_of_the_help(twofold, program, root):
    shutil.copytree(root / "examples", "examples")
    overview = twofold("--help").stdout
    assert overview.splitlines()[-1] == twofold("release", "--help").stdout.splitlines()[-1]
    for verb in re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE):
        _, *arguments = twofold(verb, "--help").stdout.splitlines()[-1].split()
        if verb in {"serve", "app"}:
            # Its usual port may be taken.
            command = [program, *arguments, "--port", "0", *["--no-open"] * (verb == "app")]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                address = server.stdout.readline()
                server.terminate()
            assert "127.0.0.1" in address
        else:
            twofold(*arguments)


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        ("relase", 2, '"release"'),
        ("release people.csv -o o.csv --epsilom 1", 2, '"--epsilon"'),
        (
            "release people.csv -o o.csv --schema people.toml --epsilon 1 --keep regoin",
            2,
            '"region"',
        ),
        ("release hospital -o o --schema hospital.toml --epsilon 1 --keep smokr", 2, '"smoker"'),
        ("randomize people.csv --plan ../tests/formats-1/plan.json -o o.csv", 2, ".jsonl"),
        ("estimate ../tests/formats-1/reports.jsonl --by age", 3, "twofold tally"),
    ],
)
def test_a_slip_gets_advice(twofold, root, tmp_path, arguments, status, advice):
    words = [str(tmp_path / w) if w in {"o", "o.csv"} else w for w in arguments.split()]
    assert advice in twofold(*words, status=status, cwd=root / "examples").stderr
