"""What only Parquet has: Arrow's types, nested columns and dictionary pages."""

import datetime
import decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.releasing import EXACT, release_drafted


def released(twofold):
    roles = ["--protect", "p", "--rest", "keep"]
    release_drafted(twofold, "in.parquet", "-o", "out.parquet", *EXACT, "--no-shuffle", *roles)
    return pq.read_table("out.parquet")


def test_kept_columns_keep_their_types(twofold):
    moment = datetime.datetime(1969, 12, 31, 23, 59, 58, 250000)
    kept = {
        "i8": pa.array([-128, None], pa.int8()),
        "u64": pa.array([2**64 - 1, 0], pa.uint64()),
        "f32": pa.array([0.1, float("inf")], pa.float32()),
        "money": pa.array(
            [decimal.Decimal("-0.05"), decimal.Decimal(10**30)], pa.decimal128(38, 2)
        ),
        "at": pa.array([moment, None], pa.timestamp("ns", "Asia/Tokyo")),
        "time": pa.array([moment.time(), datetime.time()]),
        "span": pa.array([-1500, 10**9], pa.duration("ms")),
        "bytes": pa.array([b"\0\xff", b""]),
        "flag": pa.array([True, None]),
    }
    nested = pa.array([[{"a": 1}, None], []])
    pq.write_table(pa.table({"p": ["a", "b"], **kept, "nested": nested}), "in.parquet")
    table = released(twofold)
    assert table.select(list(kept)).equals(pa.table(kept))
    assert table["nested"].to_pylist() == ["[{a: 1}, ]", "[]"]


def test_nested_cells_are_spelled_across_blocks(twofold):
    rows = range(3000)
    columns = {
        "p": ["a", "b"] * 1500,
        "fixed": pa.array([[row] * 200 for row in rows], pa.list_(pa.int64(), 200)),
        "ragged": [[{"a": "x" * (row % 50)}] * (row % 4) if row % 7 else None for row in rows],
    }
    pq.write_table(pa.table(columns), "in.parquet", row_group_size=700)
    table = released(twofold)
    assert table["fixed"].to_pylist() == [str([row] * 200) for row in rows]
    assert table["ragged"].to_pylist() == [
        cell if cell is None else "[" + ", ".join(f"{{a: {item['a']}}}" for item in cell) + "]"
        for cell in columns["ragged"]
    ]


@pytest.mark.parametrize("second", ["BBB", "AAA"])
def test_a_dictionary_page_may_repeat_an_entry(twofold, second):
    kept = pa.DictionaryArray.from_arrays([0, 1, 2] * 2000, ["AAA", "BBB", "CCC", "SECRET"])
    table = pa.table({"p": ["a", "b"] * 3000, "kept": kept})
    plain = {"compression": "none", "store_schema": False, "write_statistics": False}
    pq.write_table(table, "in.parquet", **plain)
    file = Path("in.parquet")
    file.write_bytes(file.read_bytes().replace(b"BBB", second.encode()))
    assert released(twofold)["kept"].to_pylist() == ["AAA", second, "CCC"] * 2000
