"""Reads a table and writes it back. usage: copy_table.py duckdb|polars INPUT OUTPUT [shuffle]"""

import sys


def copy_with_duckdb(source: str, target: str, shuffle: bool) -> None:
    import duckdb

    text = source.endswith(".csv")
    reader = "read_csv(?, all_varchar = true, header = true)" if text else "read_parquet(?)"
    order = "ORDER BY random()" if shuffle else ""
    duckdb.execute("SET threads = 2")
    duckdb.execute(f"COPY (SELECT * FROM {reader} {order}) TO '{target}'", [source])


def copy_with_polars(source: str, target: str, shuffle: bool) -> None:
    import polars as pl

    text = source.endswith(".csv")
    table = pl.scan_csv(source, infer_schema=False) if text else pl.scan_parquet(source)
    if shuffle:
        table = table.collect().sample(fraction=1, shuffle=True).lazy()
    (table.sink_csv if target.endswith(".csv") else table.sink_parquet)(target)


if __name__ == "__main__":
    engine, source, target, *flags = sys.argv[1:]
    copy = {"duckdb": copy_with_duckdb, "polars": copy_with_polars}[engine]
    copy(source, target, "shuffle" in flags)
