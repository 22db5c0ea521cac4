"""However Arrow lays a column out, a release sees the same cells."""

import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import twofold

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")

VALUES = ["a", "twelve bytes", "more than twelve bytes", "北京", "x" * 900]
SCHEMA = {
    "columns": [
        {"name": "protected", "values": VALUES, "nullable": True},
        {"name": "kept", "role": "keep"},
    ]
}


def with_text_under_nulls(cells):
    full = pa.array([cell or "SECRET" for cell in cells])
    buffers = [pa.array(cells).buffers()[0], *full.buffers()[1:]]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers)


def dictionary(index_type, unused, value_type):
    entries = [None, *["SECRET"] * unused, *VALUES]

    def build(cells):
        # A missing cell is in turn a null index and the index of a null.
        places = {entry: place for place, entry in enumerate(entries)}
        indices = [places[cell] if cell or row % 2 else None for row, cell in enumerate(cells)]
        return pa.DictionaryArray.from_arrays(
            pa.array(indices, index_type), pa.array(entries, value_type)
        )

    return build


LAYOUTS = {
    "string": pa.array,
    "large": lambda cells: pa.array(cells, pa.large_string()),
    "view": lambda cells: pa.array(cells, pa.string_view()),
    "hidden": with_text_under_nulls,
    "int8": dictionary(pa.int8(), 1, pa.string()),
    "uint8": dictionary(pa.uint8(), 200, pa.large_string()),
    "int16": dictionary(pa.int16(), 9000, pa.string()),
    "int32": dictionary(pa.int32(), 1, pa.string_view()),
    "int64": dictionary(pa.int64(), 1, pa.string()),
}


def released(table):
    return twofold.release(table, column_epsilon=40, schema=SCHEMA, shuffle=False).table


@pytest.fixture(scope="module")
def cells():
    # The first rows fill blocks by their number, and the later ones by their bytes.
    draw = random.Random(1).choices
    return draw([*VALUES[:4], None], k=9000) + draw([*VALUES, None], k=9000)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_slices_and_chunks_of_every_layout_keep_their_cells(cells, layout):
    whole = LAYOUTS[layout](cells)
    column = pa.chunked_array([whole[3:4], whole[4:4], whole[4:5003], whole[5003:]])
    table = released(pa.table({"protected": column, "kept": column}))
    table.validate(full=True)
    assert table.to_pydict() == {"protected": cells[3:], "kept": cells[3:]}


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_parquet_row_groups_with_their_own_dictionaries(cells, tmp_path, use_dictionary):
    table = pa.table({"protected": cells, "kept": cells})
    pq.write_table(table, tmp_path / "in.parquet", 5000, use_dictionary=use_dictionary)
    assert pa.table(released(tmp_path / "in.parquet")).to_pydict() == table.to_pydict()


@pytest.mark.parametrize("encode", [lambda array: array, pa.Array.dictionary_encode])
def test_a_cell_over_the_limit_is_named_and_one_outside_the_slice_is_not(encode):
    kept = encode(pa.array(["b"] * 5000 + ["x" * (5 << 20)]))
    table = pa.table({"protected": ["a"] * len(kept), "kept": kept})
    with pytest.raises(twofold.InputError, match=r'row 5,?001, column "kept".*longer than 4 MB'):
        released(table)
    assert released(table[:5000])["kept"].to_pylist() == ["b"] * 5000
