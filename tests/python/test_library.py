"""Options, files, errors, warnings, threads and display."""

import _thread
import contextlib
import json
import logging
import os
import pickle
import threading
import tomllib
import warnings
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import twofold
from support.drafts import declared
from support.releasing import declare


def names_here():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "`epsilon`"),
        ({"epsilon": 1, "column_epsilon": 1}, "`column_epsilon`"),
        ({"epsilon": float("nan")}, "0.01"),
        ({"epsilon": "4"}, "`epsilon` takes a number"),
        ({"epsilon": True}, "`epsilon` takes a number"),
        ({"epsilon": 1, "method": "best"}, "joint"),
        ({"epsilon": 1, "split": 0.3}, "`split`"),
        ({"epsilon": 1, "keep": ["regoin"]}, '`keep`.*\n?.*"region"'),
        ({"epsilon": 1, "protect": "sex"}, "`rest`"),
        ({"epsilon": 1, "id": "age"}, "`key`"),
        ({"epsilon": 1, "key": 1234}, "`key` takes the path"),
        ({"epsilon": 1, "threads": -1}, "`threads`"),
        ({"epsilon": 1, "shuffle": "no"}, "`shuffle` takes True or False"),
        ({"epsilon": 1, "encoding": "gbk"}, "no effect"),
        ({"epsilon": 1, "excel": True}, "no effect"),
        ({"epsilon": 1, "force": True}, "no effect"),
    ],
)
def test_wrong_options_are_usage_errors_that_name_keywords(people, schema, options, message):
    with pytest.raises(twofold.UsageError, match=message) as caught:
        twofold.release(people, schema=schema, **options)
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(("data", "options"), [(None, {}), ([[1]], {}), ("in.csv", {"seed": 1})])
def test_wrong_arguments_are_type_errors(data, options):
    with pytest.raises(TypeError):
        twofold.release(data, epsilon=1, **options)


def test_errors_can_be_caught_by_kind(people, schema):
    with pytest.raises(OSError, match="full") as system:
        twofold.release(people, epsilon=4, schema=schema, output="out.csv", receipt="/dev/full")
    with pytest.raises(ValueError, match=r"absent\.toml") as bad:
        twofold.release(people, epsilon=4, schema="absent.toml")
    assert isinstance(system.value, twofold.SystemFailure)
    assert isinstance(pickle.loads(pickle.dumps(bad.value)), twofold.Error)
    assert names_here() == []


def test_traps_are_warnings_that_point_at_the_caller(people, schema):
    ordered = people.sort_values("sex")
    with pytest.warns(twofold.PrivacyWarning, match='"sex".*\n.*`shuffle=False`') as caught:
        twofold.release(ordered, epsilon=4, schema=schema, shuffle=False)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        twofold.release(ordered, epsilon=4, schema=schema)
        with pytest.raises(twofold.PrivacyWarning, match="sorted"):
            twofold.release(ordered, epsilon=4, schema=schema, shuffle=False, output="out.csv")
    assert names_here() == []


def test_the_defaults_are_the_programs(people, schema):
    with pytest.raises(twofold.UsageError, match=r'`domains = "declared"`.*`trust` curator'):
        twofold.release(people, epsilon=4)
    with pytest.raises(twofold.UsageError, match="not declared"):
        twofold.plan(twofold.schema(people), epsilon=4)
    visits = people[["sex"]].assign(patient_id=people.index // 2)
    columns = [
        {"name": "sex", "values": ["Female", "Male"]},
        {"name": "patient_id", "role": "keep"},
    ]
    plan = twofold.plan({"columns": columns}, epsilon=4)
    with pytest.raises(twofold.InputError, match=r"`person`.*`rows_are_people=True`"):
        twofold.release(visits, epsilon=4, schema={"columns": columns})
    with pytest.raises(twofold.InputError, match="`rows_are_people=True`"):
        twofold.randomize(visits, plan)
    reports = twofold.randomize(visits, plan, rows_are_people=True, shuffle=False)
    for result in (
        twofold.release(visits, epsilon=4, schema={"columns": columns}, rows_are_people=True),
        twofold.restore(reports, twofold.fit(reports, plan)),
    ):
        assert result.receipt["shuffled"]
        assert sorted(result.table.patient_id) == list(visits.patient_id)
        assert not result.table.patient_id.is_monotonic_increasing


def test_notes_are_shown_and_logged(people, caplog):
    columns = [{"name": "sex", "values": ["f", "m", "x"], "other": "x"}]
    with caplog.at_level(logging.INFO, "twofold"):
        result = twofold.release(people[["sex"]], epsilon=4, schema={"columns": columns})
    assert 'most cells of column "sex"' in repr(result)
    assert 'most cells of column "sex"' in caplog.text


def test_a_drafted_schema_serves_as_an_object_and_as_a_file(people):
    draft = twofold.schema(people, keep="region", output="draft.toml")
    assert Path("draft.toml").read_text() == draft.toml == str(draft)
    schemas = declared(draft), declare("draft.toml")
    results = [twofold.release(people, epsilon=4, schema=s, shuffle=False) for s in schemas]
    assert results[0].receipt["plan"] == results[1].receipt["plan"]
    assert results[0].table.region.equals(people.region)


def test_a_draft_takes_spellings_of_missing_and_a_person(people):
    visits = people.assign(who=people.index // 2, score=people.index % 50)
    visits.loc[0, "score"] = -9
    draft = tomllib.loads(twofold.schema(visits, missing=-9, person="who", max_rows=2).toml)
    who, score = draft["columns"][-2:]
    assert (draft["missing"], who["role"]) == (["-9"], "drop")
    assert (score["nullable"], score["bins"][0]) == (True, 0)


def test_files_go_in_and_out_as_they_do_for_the_program(cli, people, schema, key):
    people.to_csv("in.csv", sep="|", index=False, encoding="utf-16")
    flags = ["--schema", schema, "--epsilon", 4, "--key", key, "--excel", "--tally", "a.json"]
    cli("release", "in.csv", "-o", "a.csv", *flags)
    options = {"schema": schema, "epsilon": 4, "key": key, "delimiter": "|"}
    result = twofold.release("in.csv", output=Path("b.csv"), excel=True, tally="b.json", **options)
    assert result.table is None
    for name in [".csv", ".csv.receipt.json", ".json"]:
        assert Path(f"a{name}").read_bytes() == Path(f"b{name}").read_bytes()
    assert result.receipt == json.loads(Path("b.csv.receipt.json").read_text())
    with pytest.raises(twofold.UsageError, match="`force=True`"):
        twofold.release("in.csv", output="b.csv", **options)
    for precious in ["in.csv", key]:
        with pytest.raises(twofold.UsageError, match="input"):
            twofold.release("in.csv", receipt=precious, force=True, **options)


def test_parquet_files_go_through_pyarrow(people, schema, key):
    people.set_index(people.index[::-1] ** 2).to_parquet("in.parquet")
    options = {"schema": schema, "epsilon": 4, "key": key}
    twofold.release("in.parquet", output="out.parquet", **options)
    assert pq.read_table("out.parquet").equals(twofold.release("in.parquet", **options).table)
    Path("cut.parquet").write_bytes(Path("in.parquet").read_bytes()[:-9])
    with pytest.raises(twofold.InputError, match="damaged"):
        twofold.release("cut.parquet", **options)


def test_ctrl_c_inside_pyarrow_is_not_taken_for_a_damaged_file(people, schema, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    people.to_parquet("in.parquet")
    monkeypatch.setattr(pq.ParquetFile, "iter_batches", interrupt)
    with pytest.raises(KeyboardInterrupt):
        twofold.release("in.parquet", schema=schema, epsilon=4)


@pytest.mark.parametrize("step", ["__init__", "write_table", "close"])
def test_ctrl_c_while_pyarrow_writes_leaves_nothing(people, schema, step):
    def interrupt(*arguments, **options):
        monkeypatch.undo()
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(pq.ParquetWriter, step, interrupt)
        with pytest.raises(KeyboardInterrupt):
            twofold.release(people, output="out.parquet", schema=schema, epsilon=4, threads=1)
    assert list(Path().iterdir()) == []


def test_evaluate_gives_the_programs_figures(cli, root, people, schema):
    original = root / "examples/people.csv"
    cli("release", original, "-o", "out.csv", "--schema", schema, "--epsilon", 4)
    flags = ["--schema", schema, "--quasi", "sex,region", "--sensitive", "health"]
    printed = json.loads(cli("evaluate", original, "out.csv", "--json", *flags).stdout)
    options = {"schema": schema, "quasi": people.columns[1:3], "sensitive": "health"}
    figures = twofold.evaluate(
        people,
        pd.read_csv("out.csv"),
        html="report.html",
        receipt="out.csv.receipt.json",
        **options,
    )
    assert figures == printed == pickle.loads(pickle.dumps(figures))
    # The first paragraph names the files.
    text = cli("evaluate", original, "out.csv", *flags).stdout.rstrip()
    assert repr(figures).split("\n\n")[1:] == text.split("\n\n")[1:]
    assert "<html" in Path("report.html").read_text()


def test_release_writes_the_public_page(people, schema, tmp_path):
    result = twofold.release(people, schema=schema, epsilon=4, html=tmp_path / "about.html")
    assert result.receipt["plan"] in (tmp_path / "about.html").read_text()


def test_a_result_displays_its_budget_and_escapes_names():
    frame = pd.DataFrame({"<b>": ["x", "y"] * 500})
    schema = {"columns": [{"name": "<b>", "values": ["x", "y"]}]}
    result = twofold.release(frame, epsilon=2, schema=schema)
    assert repr(result).startswith("ε = 2 per person")
    assert "<td>&lt;b&gt;</td><td>protect</td><td>2</td>" in result._repr_html_()


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_work(schema, root):
    """The input is a pipe that only another Python thread feeds, and that never ends."""

    header, *rows = (root / "examples/people.csv").read_bytes().splitlines(keepends=True)
    os.mkfifo("in.csv")

    def feed():
        with contextlib.suppress(BrokenPipeError), open("in.csv", "wb") as pipe:
            pipe.write(header + b"".join(rows) * 20)
            _thread.interrupt_main()
            while True:
                pipe.write(b"".join(rows))

    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        twofold.release("in.csv", epsilon=4, schema=schema, output="out.csv")
    feeder.join()
    assert names_here() == ["in.csv"]


def test_the_version_is_the_programs(cli):
    assert twofold.__version__ in cli("--version").stdout.split()


def test_a_curator_is_a_keyword(schema, root):
    people = root / "examples/people.csv"
    result = twofold.release(people, epsilon=1, trust="curator", delta=1e-7, schema=schema)
    assert (result.receipt["trust"], result.receipt["delta"]) == ("curator", 1e-7)
    assert "`trust` curator would cut" in twofold.release(people, epsilon=3, schema=schema).summary
    plan = twofold.plan(schema, epsilon=1, trust="curator")
    assert twofold.forecast(plan, 5000)["delta"] == 1e-9
    with pytest.raises(twofold.UsageError, match="curator's plan"):
        twofold.randomize(people, plan)
    with pytest.raises(TypeError):
        twofold.randomize(people, plan, curated=True)
