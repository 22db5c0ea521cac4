"""The k-marginal score of NIST's SDNist, for its excerpts of the American Community Survey."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

AREA = "PUMA"
UNSCORED = ["INDP", "WGTP", "PWGTP"]
# The numbers, each with its codes that are no amounts.
NUMBERS = {"AGEP": ["N"], "PINCP": ["N"], "POVPIP": ["N", "501"]}
THOUSANDS = [5, 10, 15, 20, 25, 30, 40, 50, 60, 75, 100, 150, 250]
EDGES = {
    "AGEP": [0, 3, 5, 10, 15, 18, *range(20, 81, 5), 100],
    "PINCP": [-9000, 0, 1, *(1000 * k for k in THOUSANDS), 1_341_001],
    "POVPIP": [*range(0, 451, 50), 501],
}


def scored_schema(original: Path) -> str:
    """A schema of the scored columns alone, as an entry to NIST's archive would have."""
    table = pd.read_csv(original, dtype=str, keep_default_na=False).drop(columns=UNSCORED)
    lines = ["format = 2", 'domains = "declared"', 'rest = "drop"', 'missing = ["N"]']
    for name in table.columns:
        found = set(table[name])
        lines += ["[[columns]]", f'name = "{name}"', *["nullable = true"] * ("N" in found)]
        if name == "DENSITY":
            by_area = dict(zip(table[AREA], table[name], strict=True))
            entries = ", ".join(f'"{area}" = "{density}"' for area, density in by_area.items())
            lines += [f'from = "{AREA}"', f"map = {{ {entries} }}"]
        elif name in EDGES:
            special = [int(code) for code in NUMBERS[name] if code != "N"]
            lines += ['type = "integer"', f"bins = {EDGES[name]}", f"special = {special}"]
        else:
            lines.append(f"values = {json.dumps(sorted(found - {'N'}))}")
    return "\n".join(lines) + "\n"


def k_marginal(original: Path, released: Path) -> float:
    """1,000 times one less the mean total variation distance of each pair of columns by area.

    Numbers count by the twentieths of the original.
    """
    sides = [pd.read_csv(path, dtype=str, keep_default_na=False) for path in (original, released)]
    both = pd.concat(sides, ignore_index=True).drop(columns=UNSCORED, errors="ignore")
    for name, codes in NUMBERS.items():
        amounts = pd.to_numeric(both[name].mask(both[name].isin(codes)))
        edges = amounts[: len(sides[0])].quantile(np.arange(1, 20) / 20, interpolation="lower")
        twentieths = pd.Series(np.searchsorted(edges, amounts)).astype(str)
        both[name] = both[name].where(amounts.isna(), twentieths)
    both["weight"] = [1 / len(sides[0])] * len(sides[0]) + [-1 / len(sides[1])] * len(sides[1])
    pairs = combinations(both.columns.drop([AREA, "weight"]), 2)
    errors = [both.groupby([AREA, *pair])["weight"].sum().abs().sum() / 2 for pair in pairs]
    return float(1000 * (1 - np.mean(errors)))
