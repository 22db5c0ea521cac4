"""Synthesizes a table with dpmm, at its ε = 1 and δ = 1e-6.

synthesize.py AIM|MST TABLE.csv SCHEMA.toml OUTPUT.csv
"""

import sys
import tomllib

import numpy as np
import pandas as pd
from dpmm.models.aim import AIM
from dpmm.models.mst import MST

# As in the code of both methods' authors.
FINAL_ITERATIONS = 2500


class FinishedAIM(AIM):  # type: ignore[misc]
    """dpmm fits the final model afresh with the iterations of one round, which are too few."""

    def _fit(self, **options: object) -> object:
        measured = super()._fit(**options)
        self.n_iters = FINAL_ITERATIONS
        return measured


def main(name: str, source: str, schema: str, output: str) -> None:
    table = pd.read_csv(source, dtype=str, keep_default_na=False)
    with open(schema, "rb") as file:
        columns = tomllib.load(file)["columns"]
    codes, labels = pd.DataFrame(), {}
    for column in columns:
        cells = table[column["name"]]
        # A bin is written as its lower edge, and missing as an empty cell.
        values = [str(value) for value in column.get("values") or column["bins"][:-1]]
        if "bins" in column:
            place = np.digitize(pd.to_numeric(cells).fillna(0), column["bins"][1:-1])
            cells = cells.where(cells == "", np.array(values)[place])
        labels[column["name"]] = values + [""] * column.get("nullable", False)
        codes[column["name"]] = cells.map(labels[column["name"]].index)

    domain = {column: len(values) for column, values in labels.items()}
    settings = {"epsilon": 1, "delta": 1e-6, "domain": domain, "n_jobs": 1}
    if name == "MST":
        model = MST(n_iters=FINAL_ITERATIONS, **settings)
    else:
        # At its defaults, AIM takes hours. A wide table needs tighter bounds still.
        megabytes, iterations = (1, 100) if len(columns) <= 12 else (0.1, 50)
        model = FinishedAIM(max_model_size=megabytes, n_iters=iterations, **settings)
    model.fit(codes)
    drawn = model.generate(n_records=len(table))
    released = {column: np.array(values)[drawn[column]] for column, values in labels.items()}
    pd.DataFrame(released).to_csv(output, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
