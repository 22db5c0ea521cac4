"""The k-marginal score of NIST's SDNist, for its excerpts of the American Community Survey."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

AREA = "PUMA"
UNSCORED = ["INDP", "WGTP", "PWGTP"]
# The numbers, each with its codes that are no amounts.
NUMBERS = {"AGEP": ["N"], "PINCP": ["N"], "POVPIP": ["N", "501"]}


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
