"""The separate steps, which share their files with the program's."""

import gzip
import json
import pickle
import stat
from pathlib import Path
from unittest.mock import ANY

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import twofold


@pytest.fixture
def plan(schema):
    return twofold.plan(schema, epsilon=4, keep="region", output="plan.json")


def stored(path):
    return json.loads(Path(path).read_text())


def test_each_step_gives_what_the_program_gives(cli, root, people, schema, plan, key):
    cli("plan", "--schema", schema, "--epsilon", 4, "--keep", "region", "-o", "p.json")
    assert plan == stored("p.json") == stored("plan.json")
    step = ["--plan", "plan.json", "-o"]
    cli("randomize", root / "examples/people.csv", "--key", key, *step, "r.jsonl")
    reports = twofold.randomize(people, plan, key=key, output="reports.jsonl.gz")
    written = gzip.decompress(Path("reports.jsonl.gz").read_bytes())
    assert reports.lines == Path("r.jsonl").read_bytes() == written
    cli("tally", "r.jsonl", *step, "t.json")
    tally = twofold.tally(reports, plan)
    assert tally == stored("t.json")
    printed = cli("estimate", "t.json", "--by", "sex,smoker", "--json").stdout
    assert twofold.estimate(tally, by=["sex", "smoker"]) == json.loads(printed)
    cli("fit", "r.jsonl", *step, "m.json")
    assert twofold.fit(reports, "plan.json", tally=tally) == stored("m.json")
    cli("restore", "r.jsonl", "--model", "m.json", "-o", "out.csv", "--key", key)
    result = twofold.restore("r.jsonl", "m.json", key=key)
    assert result.table.to_pylist() == pl.read_csv("out.csv").to_dicts()
    # A table in memory has no checksum.
    assert result.receipt | {"sha256": ANY} == stored("out.csv.receipt.json")
    assert (repr(reports), repr(tally)) == ("<5,000 reports>", "A tally of 5,000 reports.")


def test_reports_count_the_same_in_every_form(people, plan):
    parts = [twofold.randomize(people[start::3], plan) for start in range(3)]
    Path("last.jsonl").write_bytes(parts[2].lines)
    mixed = [twofold.tally(parts[0], plan), *parts[1], "last.jsonl"]
    assert twofold.tally(mixed, plan) == twofold.tally(iter(parts), plan)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_restore_returns_the_kind_of_frame_that_was_randomized(convert):
    jobs = pd.Categorical(["b", "a"], ["SECRET", "a", "b"])
    frame = convert(pd.DataFrame({"job": jobs, "n": [1, 2]}))
    columns = [{"name": "job", "values": ["a", "b"]}, {"name": "n", "role": "keep"}]
    plan = twofold.plan({"columns": columns}, column_epsilon=40)
    reports = twofold.randomize(frame, plan, shuffle=False)
    assert b"SECRET" not in pickle.dumps(reports)
    table = twofold.restore(reports, twofold.fit(reports, plan), shuffle=False).table
    assert type(table) is type(frame)
    assert pa.table(table).to_pydict() == {"job": ["b", "a"], "n": [1, 2]}


def test_a_plan_and_its_forecast_display_as_text(schema):
    plan = twofold.plan(schema, epsilon=2)
    assert "ε = 2 per person" in repr(plan)
    assert "1,000" in repr(twofold.forecast(plan, 1000))
    assert twofold.forecast(plan, 1000) != twofold.forecast(plan, 100)


def test_bad_plans_and_reports_are_refused(people, schema, plan):
    with pytest.raises(twofold.Error, match="above the most"):
        twofold.randomize(people, plan, max_epsilon=3)
    with pytest.raises(twofold.InputError, match="the plan"):
        twofold.randomize(people, plan | {"epsilon_per_person": 1})
    reports = twofold.randomize(people, plan)
    with pytest.raises(twofold.InputError, match="plan"):
        twofold.tally(reports, twofold.plan(schema, epsilon=1))
    tally = twofold.tally(reports, plan)
    for twice in ([reports, reports], [tally, dict(tally)]):
        with pytest.raises(twofold.Error, match="twice"):
            twofold.tally(twice, plan)
    with pytest.raises(twofold.InputError, match="part 2 of the reports, line 1"):
        twofold.tally([reports, {"format": 1}], plan)
    with pytest.warns(twofold.PrivacyWarning, match="skipped"):
        assert twofold.tally([reports, {"format": 1}], plan, skip_invalid=True) == tally


def test_a_key_is_private_and_never_replaced_unasked(people, plan):
    twofold.keygen("k")
    assert stat.S_IMODE(Path("k").stat().st_mode) == 0o600
    first = twofold.randomize(people, plan, key="k")
    with pytest.raises(twofold.UsageError, match="`force=True`"):
        twofold.keygen("k")
    assert twofold.randomize(people, plan, key="k").lines == first.lines
    assert twofold.randomize(people, plan).lines != first.lines


@pytest.mark.parametrize("name", ["r.jsonl", "r.jsonl.gz", "r.jsonl.ZST"])
def test_reports_that_went_to_a_file_are_read_from_it(people, plan, key, name, monkeypatch):
    monkeypatch.setattr("twofold._steps._LARGE_FILE_BYTES", 0)
    people = pd.concat([people] * 10)
    held = twofold.randomize(people, plan, key=key)
    streamed = twofold.randomize(people, plan, key=key, output=name)
    assert "lines" not in vars(streamed)
    # They stay the same reports when the name goes to others.
    twofold.randomize(people[:10], plan, output=name, force=True)
    assert streamed.lines == held.lines == pickle.loads(pickle.dumps(streamed)).lines
    assert list(streamed) == list(held)
    assert twofold.tally(streamed, plan) == twofold.tally(held, plan)
    assert isinstance(twofold.restore(streamed, twofold.fit(held, plan)).table, pd.DataFrame)


def test_reports_that_went_to_a_device_are_still_returned(people, plan):
    assert len(twofold.randomize(people, plan, output="/dev/null")) == len(people)
