"""Nothing of a protected cell may reach an output by a way round its report."""

import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from support.releasing import release_drafted

SCHEMA = """format = 1
columns = [
  { name = "result", values = ["no", "positive-and-confirmed-twice"] },
  { name = "dose", type = "decimal", digits = 1, bins = [0, 100, 10000] },
  { name = "ward", role = "keep" },
]
"""


@pytest.fixture(autouse=True)
def schema(twofold):
    Path("in.toml").write_text(SCHEMA)


def write(rows, name="in.csv", delimiter=","):
    lines = (delimiter.join(map(str, row)) + "\n" for row in [("result", "dose", "ward"), *rows])
    Path(name).write_text("".join(lines))


def lines_in_each_member(path):
    rest, counts = Path(path).read_bytes(), []
    while rest:
        member = zlib.decompressobj(31)
        counts.append(member.decompress(rest).count(b"\n"))
        rest = member.unused_data
    return counts


@pytest.mark.parametrize("ward", ["a", "w" * 300])
def test_compressed_frames_do_not_show_the_lengths_of_protected_cells(twofold, ward):
    twofold("plan", "--schema", "in.toml", "--epsilon", 1, "-o", "plan.json")
    seen = []
    for result in ("no", "positive-and-confirmed-twice"):
        write([(result, 5, ward)] * (100_000 if len(ward) == 1 else 20_000))
        twofold(
            "randomize",
            "in.csv",
            "--plan",
            "plan.json",
            "-o",
            "r.jsonl.gz",
            "--force",
            "--no-shuffle",
        )
        budget = ["--schema", "in.toml", "--epsilon", 1, "--force", "--no-shuffle"]
        twofold("release", "in.csv", "-o", "out.csv.gz", *budget)
        seen.append([lines_in_each_member(name) for name in ("r.jsonl.gz", "out.csv.gz")])
    assert seen[0] == seen[1]
    assert min(map(len, seen[0])) > 2


def test_one_persons_number_does_not_decide_how_the_others_are_read(twofold):
    seen = []
    for first in ("70", "70,5", "70.5"):
        write([("no", first, "a")] + [("no", "2,500", "a")] * 50, "in.tsv", "\t")
        exact = ["--schema", "in.toml", "--epsilon", 1000, "--force", "--no-shuffle"]
        twofold("release", "in.tsv", "-o", "out.csv", *exact)
        doses = [line.split(",")[1] for line in Path("out.csv").read_text().splitlines()[1:]]
        seen.append([float(dose) < 100 for dose in doses])
    assert seen == [[True] + [False] * 50] * 3


def test_the_receipt_names_the_plan_that_was_asked(twofold):
    write([("no", 5, ward) for ward in range(100)])
    budget = ["--schema", "in.toml", "--epsilon", 1]
    twofold("plan", *budget, "-o", "plan.json")
    twofold("release", "in.csv", "-o", "out.csv", *budget)
    receipt = json.loads(Path("out.csv.receipt.json").read_text())
    assert receipt["plan"] == json.loads(Path("plan.json").read_text())["id"]


def test_a_limit_on_epsilon_warns_of_kept_columns_even_when_quiet(twofold):
    write([("no", 5, "a")])
    twofold("plan", "--schema", "in.toml", "--epsilon", 1, "-o", "plan.json")
    limited = ["--max-epsilon", 1, "--quiet"]
    done = twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl", *limited)
    assert 'keeps column "ward"' in done.stderr


def test_an_id_written_as_a_decimal_is_the_same_person(twofold):
    twofold("keygen", "-o", "key")
    twofold("plan", "--schema", "in.toml", "--drop", "ward", "--epsilon", 1, "-o", "plan.json")
    for name, spelling in (("one.jsonl", "{}"), ("other.jsonl", "{}.0")):
        write([("no", 5, spelling.format(person)) for person in range(100)])
        keyed = ["--key", "key", "--id", "ward"]
        twofold("randomize", "in.csv", "--plan", "plan.json", "-o", name, *keyed)
    assert Path("one.jsonl").read_text() == Path("other.jsonl").read_text()


def test_a_kept_cell_is_never_picked_from_among_a_persons_rows(twofold):
    Path("in.csv").write_text("id,ward,result\n" + "p,a,no\np,b,yes\nq,a,no\nq,a,no\n")
    person = ["--person", "id", "--max-rows", 2, "--per-person", "ward", "--keep", "ward"]
    done = release_drafted(twofold, "in.csv", "-o", "out.csv", "--epsilon", 1, *person, status=3)
    assert "differs within a person" in done.stderr


SORTED = [("no", 5, "a")] * 50 + [("positive-and-confirmed-twice", 5, "a")] * 50
# A host that prints to its standard streams, whether or not they are open, while the library works.
HOST = """
import contextlib, os, sys, warnings, twofold

def show(message, *_):
    for number in (0, 1, 2):
        with contextlib.suppress(OSError):
            os.write(number, str(message).encode() * 100)

warnings.showwarning = show
for number in sys.argv[1:]:
    os.close(int(number))
twofold.release("in.csv", output="out.csv", schema="in.toml", column_epsilon=40, shuffle=False)
"""


@pytest.mark.parametrize("closed", [[2], [1, 2], [0, 2], [0, 1, 2]], ids=str)
@pytest.mark.parametrize("caller", ["program", "library"])
def test_warnings_reach_no_output_when_standard_streams_are_closed(twofold, caller, closed):
    write(SORTED)
    flags = [
        "release",
        "in.csv",
        "--schema",
        "in.toml",
        "--column-epsilon",
        40,
        "--no-shuffle",
        "-o",
    ]
    assert "sorted" in twofold(*flags, "open.csv").stderr
    if caller == "program":
        twofold(*flags, "out.csv", preexec_fn=lambda: [os.close(number) for number in closed])
    else:
        command = [sys.executable, "-c", HOST, *map(str, closed)]
        subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    rows = [line.split(",") for line in Path("out.csv").read_text().splitlines()[1:]]
    assert [(row[0], row[-1]) for row in rows] == [(result, ward) for result, _, ward in SORTED]
    assert json.loads(Path("out.csv.receipt.json").read_text())["rows"] == len(SORTED)


@pytest.mark.parametrize(
    ("closed", "source", "output"), [(0, "-", "out.csv"), (1, "in.csv", "-")], ids=["in", "out"]
)
def test_a_closed_stream_is_an_error_to_read_or_write(twofold, closed, source, output):
    write(SORTED)
    flags = ["--schema", "in.toml", "--epsilon", 1, "--receipt", "r.json", "-o", output]
    done = twofold("release", source, *flags, status=1, preexec_fn=lambda: os.close(closed))
    assert "Bad file descriptor" in done.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "in.toml"]
