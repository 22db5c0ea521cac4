"""Releases of the public data sets. `bench/accuracy` measures the targets."""

import csv
import gzip
import json
from pathlib import Path

import pytest

from support.releasing import drafted


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_adult_as_published(twofold, data):
    adult = data / "adult"
    schema = ["--schema", adult / "adult.toml"]
    twofold("release", adult / "adult.data", "-o", "out.csv", *schema, "--epsilon", 8)
    rows = rows_of("out.csv")
    assert (len(rows), len(rows[0])) == (32_561, 13)
    assert json.loads(Path("out.csv.receipt.json").read_text())["epsilon_per_person"] == 8


@pytest.mark.parametrize("method", ["joint", "secondary"])
def test_adult_has_no_female_husband_under_a_rule(twofold, data, method):
    rule = '\n[[forbid]]\nsex = ["Female"]\nrelationship = ["Husband"]\n'
    Path("ruled.toml").write_text((data / "adult/adult9.toml").read_text() + rule)
    options = ["--schema", "ruled.toml", "--column-epsilon", 1, "--method", method]
    twofold("release", data / "adult/adult9.csv", "-o", "out.csv", *options)
    husbands = {row["sex"] for row in rows_of("out.csv") if row["relationship"] == "Husband"}
    assert husbands == {"Male"}


@pytest.mark.parametrize("budget", ["--epsilon", "--column-epsilon"])
def test_fifty_columns_are_released_under_their_draft(twofold, data, budget):
    Path("in.csv").write_bytes(gzip.decompress((data / "saved/diabetes.csv.gz").read_bytes()))
    release = ["release", *drafted(twofold, "in.csv"), "-o", "out.csv", budget, 1]
    assert "patient_nbr" in twofold(*release, status=3).stderr
    twofold(*release, "--rows-are-people")
    assert len(Path("out.csv").read_text().splitlines()) == 1 + 101_766
