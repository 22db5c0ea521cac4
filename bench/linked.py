"""Measures linked tables: accuracy on public data, and memory on invented tables.

    ./dev run python bench/linked.py accuracy     # needs TWOFOLD_DATA
    ./dev run python bench/linked.py units        # needs TWOFOLD_DATA
    ./dev run python bench/linked.py memory

Each prints a Markdown table, and exits with status 1 if a target is missed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

FIGURES = ["tvd_children", "tvd_join", "tvd_children_join"]
TARGETS = {4: [0.020, 0.064, 0.082], 8: [0.010, 0.038, 0.050]}
# Data set, options, and the ceiling of tvd_next.
CURATOR = "--trust curator --delta 1e-6 --epsilon"
UNITS = [
    (name, options, ceiling)
    for name, ceilings in {
        "pslm": (0.095, 0.065),
        "nlswork": (0.06, 0.032),
        "biofam": (0.072, 0.039),
    }.items()
    for options, ceiling in zip(
        (f"{CURATOR} 1", f"{CURATOR} 4", "--epsilon 8"), (*ceilings, 0.2), strict=True
    )
]
MOST_BYTES = 2 * 10**9
CHILDREN_EACH = 10
SCHEMA = """unit = "people"

[[tables]]
name = "people"
key = ["person_id"]
columns = [{ name = "age", type = "integer", bins = [0, 20, 40, 60, 80, 100] }]

[[tables]]
name = "events"
key = ["event_id"]
parent = { table = "people", columns = ["person_id"], max_rows = 30 }
columns = [
  { name = "kind", values = [0, 1, 2, 3, 4, 5, 6, 7] },
  { name = "amount", type = "integer", bins = [0, 10, 100, 500, 1000] },
]
"""


def twofold(*arguments: object) -> str:
    command = ["twofold", *map(str, arguments), "--quiet"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def public_data() -> Path:
    if "TWOFOLD_DATA" not in os.environ:
        sys.exit("Set TWOFOLD_DATA to the folder of public data sets.")
    return Path(os.environ["TWOFOLD_DATA"])


def units(scratch: Path, runs: int) -> bool:
    figures = ["tvd_next", "tvd_first", "tvd_join"]
    print(f"| Data | Options | {' | '.join(figures)} | Target |\n|---|---|---|---|---|---|")
    met = True
    for name, options, ceiling in UNITS:
        table, out = public_data() / f"units/{name}.csv", scratch / "out.csv"
        schema = ["--schema", table.with_suffix(".toml")]
        results = []
        for _ in range(runs):
            twofold("release", table, "-o", out, *schema, *options.split(), "--force")
            results.append(json.loads(twofold("evaluate", table, out, *schema, "--json")))
        means = [mean(result[figure] for result in results) for figure in figures]
        met &= means[0] <= ceiling
        print(f"| {name} | `{options}` | {' | '.join(f'{m:.3f}' for m in means)} | {ceiling} |")
    return met


def accuracy(scratch: Path, runs: int) -> bool:
    clinic = public_data() / "linked/clinic"
    schema = ["--schema", clinic.with_suffix(".toml")]
    print(f"| ε | Figure | Mean of {runs} runs | Target |\n|---|---|---|---|")
    met = True
    for epsilon, targets in TARGETS.items():
        results = []
        for _ in range(runs):
            twofold(
                "release",
                clinic,
                "-o",
                scratch,
                *schema,
                "--epsilon",
                epsilon,
                "--force",
                "--receipt",
                os.devnull,
            )
            results.append(json.loads(twofold("evaluate", clinic, scratch, *schema, "--json")))
        for figure, target in zip(FIGURES, targets, strict=True):
            measured = mean(result[figure] for result in results)
            met &= measured <= target
            print(f"| {epsilon} | `{figure}` | {measured:.4f} | {target:.3f} |")
    return met


def invent(folder: Path, people: int, width: int) -> None:
    """Children come in random order, and keys have `width` characters."""
    rng = random.Random(1)
    folder.mkdir()
    with (folder / "people.csv").open("w") as file:
        file.write("person_id,age\n")
        file.writelines(f"{i:0{width}},{rng.randrange(100)}\n" for i in range(people))
    with (folder / "events.csv").open("w") as file:
        file.write("event_id,person_id,kind,amount\n")
        file.writelines(
            f"{i:0{width}},{rng.randrange(people):0{width}},{i % 8},{i % 997}\n"
            for i in range(CHILDREN_EACH * people)
        )


def memory(scratch: Path, people: int) -> bool:
    (scratch / "schema.toml").write_text(SCHEMA)
    print("| People | Children | Key length | Peak MB | CPU seconds |\n|---|---|---|---|---|")
    met = True
    for width in [8, 36]:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            invent(Path(folder) / "in", people, width)
            command = "twofold release in -o out --schema ../schema.toml --epsilon 4 --quiet"
            _, status, usage = os.wait4(subprocess.Popen(command.split(), cwd=folder).pid, 0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        met &= status == 0 and peak <= MOST_BYTES
        print(
            f"| {people:,} | {CHILDREN_EACH * people:,} | {width} | {peak / 1e6:.0f} "
            f"| {usage.ru_utime + usage.ru_stime:.1f} |"
        )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    kinds = parser.add_subparsers(dest="kind", required=True)
    measures = {"accuracy": accuracy, "units": units}
    for kind in measures:
        kinds.add_parser(kind).add_argument("--runs", type=int, default=5)
    kinds.add_parser("memory").add_argument("--people", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.kind in measures:
            return 0 if measures[arguments.kind](Path(scratch), arguments.runs) else 1
        return 0 if memory(Path(scratch), arguments.people) else 1


if __name__ == "__main__":
    sys.exit(main())
