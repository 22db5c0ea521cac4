"""Between neighbours, nothing that is published differs except through the noise.

With a key and an id, a person's report follows from their values alone. At a small ε, other values
often give the same report. Two such neighbours have drawn the same noise, so every byte that is
published about them must be the same.
"""

import datetime
import random
from pathlib import Path

import pytest

from support.collecting import lines_of
from support.keys import write_key
from support.releasing import write_rows, write_schema

FORMATS = ["csv", "tsv", "csv.gz", "csv.zst", "parquet", "dta", "sav", "xlsx", "sqlite"]
PEOPLE = 150
START = datetime.date(2020, 1, 1)
# A declaration, what most people have, and the unusual cells that would give one person away.
KINDS = [
    (
        'values = ["a", "b", "a very long and rare value", "é"], nullable = true',
        lambda draw: draw.choice("ab"),
        ["a very long and rare value", "é", ""],
    ),
    (
        'values = ["clerk", "nurse", "else"], other = "else"',
        lambda draw: draw.choice(["clerk", "nurse"]),
        ["the mayor", "=1+1"],
    ),
    ("values = [1, 2, 70000]", lambda draw: draw.choice([1, 2]), [70000]),
    (
        'type = "integer", bins = [0, 50, 100], special = [-9], nullable = true',
        lambda draw: draw.randrange(99),
        [10**12, -9, ""],
    ),
    (
        'type = "decimal", digits = 2, bins = [0, 10, 1000]',
        lambda draw: draw.randrange(999) / 100,
        [999.99, 123456.789],
    ),
    (
        'type = "date", bins = [2020-01-01, 2020-07-01, 2021-01-01], nullable = true',
        lambda draw: START + datetime.timedelta(draw.randrange(150)),
        ["2020-12-31", "2999-01-01", ""],
    ),
]


def random_table(draw):
    """Writes a schema of three columns. Gives a table, and an unusual twin for each of its rows."""
    kinds = draw.sample(KINDS, 3)
    columns = [f'name = "c{c}", {declared}' for c, (declared, _, _) in enumerate(kinds)]
    role = draw.choice(["keep", "drop"])
    write_schema([f'name = "id", role = "{role}"', 'name = "town", role = "keep"', *columns])
    public = [(f"p{person}", draw.choice(["Brno", "Köln"])) for person in range(PEOPLE)]
    usual = [(*row, *(cell(draw) for _, cell, _ in kinds)) for row in public]
    return usual, [(*row, *(draw.choice(cells) for _, _, cells in kinds)) for row in public]


def write(rows):
    write_rows("in.csv", "id,town,c0,c1,c2", rows)


def published(twofold, rows, ending, *flags):
    """The bytes of each file of a release."""
    write(rows)
    files = [f"out.{ending}", "receipt.json", "tally.json", "page.html"]
    outputs = zip(["-o", "--receipt", "--tally", "--html"], files, strict=True)
    named = [word for pair in outputs for word in pair]
    twofold("release", "in.csv", "--schema", "s.toml", "--key", "key", "--force", *named, *flags)
    return {name: Path(name).read_bytes() for name in files}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ending", FORMATS)
def test_neighbours_with_the_same_noise_publish_the_same_bytes(twofold, ending, seed):
    draw = random.Random(f"{ending} {seed}")
    usual, unusual = random_table(draw)
    budget = ["--epsilon", 0.5, "--method", draw.choice(["joint", "invariant", "uniform"])]
    twofold("plan", "--schema", "s.toml", *budget, "-o", "plan.json")
    keyed = ["--plan", "plan.json", "--key", write_key(), "--id", "id", "--no-shuffle", "--force"]
    reports = []
    for rows in (usual, unusual):
        write(rows)
        twofold("randomize", "in.csv", *keyed, "-o", "reports.jsonl")
        reports.append(lines_of("reports.jsonl"))

    def neighbour(same_report):
        person = draw.choice(
            [p for p in range(PEOPLE) if (reports[0][p] == reports[1][p]) == same_report]
        )
        rows = [*usual[:person], unusual[person], *usual[person + 1 :]]
        return published(twofold, rows, ending, *budget, "--id", "id")

    release = published(twofold, usual, ending, *budget, "--id", "id")
    assert neighbour(same_report=True) == release
    assert neighbour(same_report=False)[f"out.{ending}"] != release[f"out.{ending}"]


@pytest.mark.parametrize("ending", FORMATS)
def test_a_curator_publishes_nothing_of_a_cell_but_its_code(twofold, ending):
    """Under a key, the same codes give the same noise."""
    write_key()
    columns = [f'name = "c{c}", {KINDS[kind][0]}' for c, kind in enumerate([1, 3, 4])]
    write_schema(['name = "id", role = "drop"', 'name = "town", role = "keep"', *columns])
    rows = [(p, "AB"[p % 2], ["clerk", "else"][p % 3 % 2], p % 99, 10 + p) for p in range(PEOPLE)]
    budget = ["--epsilon", 1, "--trust", "curator"]
    release = published(twofold, [*rows, ("x", "A", "else", 50, 10)], ending, *budget)
    same_codes = ("x", "A", "the mayor", 10**12, 123456.789)
    assert published(twofold, [*rows, same_codes], ending, *budget) == release
    assert published(twofold, [*rows, ("x", "A", "clerk", 50, 10)], ending, *budget) != release
