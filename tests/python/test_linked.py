"""Linked tables as a dict of frames, and several rows for a person in one frame."""

import tomllib
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import twofold
from support.drafts import declared, declared_draft

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")


@pytest.fixture
def hospital(root):
    return root / "examples/hospital"


@pytest.fixture
def frames(hospital):
    return {path.stem: pd.read_csv(path) for path in hospital.iterdir()}


def test_a_dict_of_frames_gives_the_programs_tables(cli, hospital, frames, key):
    schema = hospital.with_suffix(".toml")
    cli("release", hospital, "-o", "out", "--schema", schema, "--epsilon", 8, "--key", key)
    frames["visits"] = pl.from_pandas(frames["visits"])
    declared = tomllib.loads(schema.read_text())
    tables = twofold.release(frames, epsilon=8, schema=declared, key=key).table
    assert {name: type(table) for name, table in tables.items()} == {
        name: type(frame) for name, frame in frames.items()
    }
    for name, table in tables.items():
        assert pa.table(table).to_pylist() == pl.read_csv(f"out/{name}.csv").to_dicts()
    assert set(tables["patients"].patient_id).isdisjoint(frames["patients"].patient_id)
    figures = twofold.evaluate(frames, tables, schema=schema)
    assert figures["links"] == twofold.evaluate(hospital, "out", schema=schema)["links"]


def test_links_are_drafted_and_written_to_files(frames):
    draft = twofold.schema(frames, unit="patients")
    assert tomllib.loads(draft.toml)["unit"] == "patients"
    assert twofold.release(frames, epsilon=8, schema=declared(draft), output="out").table is None
    assert len(pd.read_csv("out/patients.csv")) == len(frames["patients"])
    assert Path("out.receipt.json").exists()
    with pytest.raises(twofold.UsageError, match="`unit`"):
        twofold.release(frames["visits"], epsilon=8, unit="visits")
    with pytest.raises(twofold.UsageError, match="must be linked frames"):
        twofold.evaluate(frames, frames["visits"], schema=draft)


def test_several_rows_for_a_person_get_fresh_keys(frames):
    visits = frames["visits"].drop(columns="visit_id")
    person = {"person": "patient_id", "max_rows": 3}
    result = twofold.release(visits, epsilon=8, schema=declared_draft(visits, **person), **person)
    assert (
        result.receipt["rows"] == result.table.patient_id.nunique() == visits.patient_id.nunique()
    )
    assert result.table.patient_id.value_counts().max() == 3
    assert set(result.table.patient_id).isdisjoint(visits.patient_id)
    assert twofold.evaluate(visits, result.table, person="patient_id", max_rows=3)["links"]
