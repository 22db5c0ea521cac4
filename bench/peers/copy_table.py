"""Reads a table and writes it back. usage: copy_table.py duckdb|polars INPUT OUTPUT"""

import sys


def copy_with_duckdb(source: str, target: str) -> None:
    import duckdb

    text = source.endswith(".csv")
    reader = "read_csv(?, all_varchar = true, header = true)" if text else "read_parquet(?)"
    duckdb.execute("SET threads = 2")
    duckdb.execute(f"COPY (SELECT * FROM {reader}) TO '{target}'", [source])


def copy_with_polars(source: str, target: str) -> None:
    import polars as pl

    text = source.endswith(".csv")
    table = pl.scan_csv(source, infer_schema=False) if text else pl.scan_parquet(source)
    (table.sink_csv if target.endswith(".csv") else table.sink_parquet)(target)


if __name__ == "__main__":
    {"duckdb": copy_with_duckdb, "polars": copy_with_polars}[sys.argv[1]](*sys.argv[2:])
