"""The steps of a collection, run apart."""

import csv
import gzip
import json
import random
import shlex
import shutil
import stat
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from support.collecting import PEOPLE, PEOPLE_SCHEMA, lines_of, load, make_plan, write_lines
from support.keys import write_key

PLAN = ["--plan", "plan.json"]
WAVE_COLUMNS = """
columns = [
  { name = "id", role = "keep" },
  { name = "a", values = ["a0", "a1", "a2", "a3", "a4"] },
  { name = "b", values = ["b0", "b1", "b2"] },
]
"""


@pytest.fixture
def reports(twofold):
    """The bundled people's reports, which are also in reports.jsonl, with plan.json."""
    twofold("plan", "--schema", PEOPLE_SCHEMA, "--epsilon", 4, "-o", "plan.json")
    twofold("randomize", PEOPLE, *PLAN, "-o", "reports.jsonl")
    return lines_of("reports.jsonl")


def tally(twofold, *arguments, **options):
    return twofold("tally", *arguments, *PLAN, "-o", "-", **options)


def estimate(twofold, by):
    return json.loads(twofold("estimate", "tally.json", "--by", by, "--json").stdout)["cells"]


def fit_and_restore(twofold, *files):
    twofold("fit", *files, *PLAN, "-o", "model.json", "--force")
    twofold("restore", *files, "--model", "model.json", "-o", "out.csv", "--force", "--no-shuffle")


def wave(count):
    return ["id,a,b"] + [f"p{i},a{i * i % 5},b{i % 3}" for i in range(count)]


def test_adult_in_two_halves_is_as_accurate_as_a_release(twofold, data):
    adult, schema = data / "adult" / "adult9.csv", data / "adult" / "adult9.toml"
    header, *rows = lines_of(adult)
    halves = {"a": rows[: len(rows) // 2], "b": rows[len(rows) // 2 :]}
    twofold("plan", "--schema", schema, "--epsilon", 4, "-o", "plan.json")
    errors = []
    for run in range(5):
        for name, half in halves.items():
            write_lines("half.csv", [header, *half])
            write_key("key", str(run))
            twofold("randomize", "half.csv", *PLAN, "--key", "key", "-o", name, "--force")
        fit_and_restore(twofold, *halves)
        scored = twofold("evaluate", adult, "out.csv", "--schema", schema, "--json")
        errors.append(json.loads(scored.stdout)["tvd2"])
    assert sum(errors) / len(errors) <= 0.072


@pytest.mark.parametrize("method", ["joint", "secondary", "invariant", "uniform"])
def test_without_noise_the_steps_give_the_table_back(twofold, method):
    columns = WAVE_COLUMNS.replace('"b2"] }', '"b2"], nullable = true }')
    make_plan(twofold, columns, "--column-epsilon", 100, "--method", method)
    rows = [*wave(300), '"say ""hi"",\n\tback\\slash 北京",a1,', ",a1,b1"]
    write_lines("people.csv", rows)
    twofold("randomize", "people.csv", *PLAN, "-o", "reports.jsonl.zst", "--no-shuffle")
    fit_and_restore(twofold, "reports.jsonl.zst")
    assert lines_of("out.csv") == lines_of("people.csv")
    receipt = load("out.csv.receipt.json")
    assert (receipt["rows"], receipt["method"]) == (302, method)

    twofold("tally", "reports.jsonl.zst", *PLAN, "-o", "tally.json")
    truth = Counter((p["b"] or None, p["a"]) for p in csv.DictReader(rows))
    cells = estimate(twofold, "b,a")
    assert len(cells) == 20
    for cell in cells:
        assert cell["share"] == pytest.approx(truth[tuple(cell["values"])] / 302, abs=1e-9)


def test_tallies_merge_in_any_order(twofold, reports):
    whole = tally(twofold, "reports.jsonl").stdout
    Path("parts").mkdir()
    write_lines("parts/a", reports[:1000])
    write_lines("parts/b", reports[1000:1001])
    write_lines("parts/c", reports[1001:])
    write_lines("parts/_SUCCESS", ["not a report"])
    twofold("tally", "parts/a", *PLAN, "-o", "a.json")
    Path("b.json").write_text(
        json.dumps(json.loads(tally(twofold, "parts/b").stdout), sort_keys=True)
    )
    for order in permutations(["a.json", "b.json", "parts/c"]):
        assert tally(twofold, *order).stdout == whole
    assert tally(twofold, "parts").stdout == whole


def test_reports_are_read_however_they_are_spelled_or_saved(twofold, reports):
    whole = tally(twofold, "reports.jsonl").stdout
    text = "\n".join(reports)
    respelled = "\n\n".join(json.dumps(json.loads(line), sort_keys=True) for line in reports)
    for saved in [
        respelled.encode(),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        gzip.compress(text.encode()),
    ]:
        Path("saved").write_bytes(saved)
        assert tally(twofold, "saved").stdout == whole
    assert tally(twofold, "-", input=text).stdout == whole


@pytest.mark.parametrize("step", ["tally", "fit"])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("SECRET", "not a report"),
        ('{"format":1,"SECRET":1}', "a field other than"),
        ('{"format":1,"plan":"SECRET"}', "another plan"),
        pytest.param("SECRET" * 500_000, "too long", id="oversized"),
    ],
)
def test_an_invalid_report_names_its_line_or_is_skipped(twofold, reports, step, bad, cause):
    # Several blocks come before it, and others after.
    good = reports * 6
    write_lines("bad.jsonl", [*good[:20_000], "", bad, *good[20_000:], bad])
    command = [step, "bad.jsonl", *PLAN, "-o", "out.json", "--threads", 2]
    message = twofold(*command, status=3).stderr
    assert "bad.jsonl, line 20002" in message
    assert cause in message
    assert "SECRET" not in message
    assert not Path("out.json").exists()
    if step == "tally":
        assert "skipped 2 invalid reports" in twofold(*command, "--skip-invalid").stderr
        write_lines("good.jsonl", good)
        assert Path("out.json").read_text() == tally(twofold, "good.jsonl").stdout


def test_files_of_another_plan_or_kind_are_refused(twofold, reports):
    twofold("plan", "--schema", PEOPLE_SCHEMA, "--epsilon", 5, "-o", "other.json")
    twofold("randomize", PEOPLE, "--plan", "other.json", "-o", "other.jsonl")
    twofold("tally", "other.jsonl", "--plan", "other.json", "-o", "other.tally")
    for other in ["other.jsonl", "other.tally"]:
        refused = tally(twofold, "reports.jsonl", other, "--skip-invalid", status=3)
        assert f"{other}" in refused.stderr
        assert "another plan" in refused.stderr
    assert "not a twofold tally" in tally(twofold, "plan.json", status=3).stderr
    assert "no line is a valid" in tally(twofold, PEOPLE, "--skip-invalid", status=3).stderr
    fit = ["fit", *PLAN, "-o", "model.json"]
    assert (
        "another plan" in twofold(*fit, "reports.jsonl", "--tally", "other.tally", status=3).stderr
    )
    assert "needs the reports" in twofold(*fit, "other.tally", status=3).stderr


def test_an_empty_file_is_pointed_out(twofold, reports):
    Path("failed-export").touch()
    assert "failed-export has no reports" in tally(twofold, "reports.jsonl", "failed-export").stderr
    assert "warning" not in tally(twofold, "reports.jsonl").stderr
    assert "no reports" in twofold("fit", "failed-export", *PLAN, "-o", "m", status=3).stderr


def test_a_tally_cannot_pass_as_a_report(twofold, reports):
    write_lines("sent.jsonl", [json.dumps(json.loads(tally(twofold, "reports.jsonl").stdout))])
    assert "line 1" in tally(twofold, "sent.jsonl", status=3).stderr


def test_the_same_file_twice_is_refused(twofold, reports):
    twofold("tally", "reports.jsonl", *PLAN, "-o", "tally.json")
    for name in ["reports.jsonl", "tally.json"]:
        Path(f"link-{name}").symlink_to(name)
        shutil.copy(name, f"copy-{name}")
        assert "same file" in tally(twofold, name, f"./{name}", status=2).stderr
        assert "same file" in tally(twofold, name, f"link-{name}", status=2).stderr
        assert "count twice" in tally(twofold, name, f"copy-{name}", status=3).stderr
    write_lines("yesterday.jsonl", reports[:100])
    assert "count twice" in tally(twofold, "yesterday.jsonl", "reports.jsonl", status=3).stderr
    # Two people may well send the same report.
    write_lines("one", reports[:1])
    write_lines("another", reports[:1])
    assert json.loads(tally(twofold, "one", "another").stdout)["rows"] == 2


def test_a_resent_report_counts_once(twofold):
    make_plan(twofold, WAVE_COLUMNS, "--epsilon", 2)
    write_lines("people.csv", wave(15_000))
    twofold("randomize", "people.csv", *PLAN, "-o", "reports.jsonl", "--no-shuffle")
    plain = [json.loads(line) for line in lines_of("reports.jsonl")]
    marked = [report | {"nonce": f"n{i}"} if i % 3 else report for i, report in enumerate(plain)]
    write_lines("first", map(json.dumps, [*marked[:5], marked[1], *marked[5:], marked[2]]))
    write_lines("again", [json.dumps(marked[4], sort_keys=True)])
    done = tally(twofold, "first", "again")
    assert done.stdout == tally(twofold, "reports.jsonl").stdout
    assert "3 resent reports" in done.stderr
    fit_and_restore(twofold, "first", "again")
    assert [row.split(",")[0] for row in lines_of("out.csv")] == [
        r.split(",")[0] for r in wave(15_000)
    ]

    write_lines("reused", [json.dumps(marked[5] | {"nonce": "n4"})])
    assert "reused, line 1: a different" in tally(twofold, "first", "reused", status=3).stderr
    assert tally(twofold, "first", "reused", "--skip-invalid").stdout == done.stdout


@pytest.mark.parametrize("options", [[], ["--id", "id"], ["--no-shuffle"]])
def test_with_a_key_threads_change_no_byte(twofold, options):
    make_plan(twofold, WAVE_COLUMNS, "--epsilon", 2)
    write_lines("people.csv", wave(40_000))
    twofold("keygen", "-o", "key")
    outputs = []
    for threads in [1, 2]:
        run = ["--threads", threads, "--force"]
        twofold("randomize", "people.csv", *PLAN, "-o", "r", "--key", "key", *options, *run)
        twofold("tally", "r", *PLAN, "-o", "t", *run)
        twofold("fit", "r", *PLAN, "-o", "m", *run)
        twofold("restore", "r", "--model", "m", "-o", "o", "--key", "key", *run)
        outputs.append([Path(name).read_bytes() for name in ["r", "t", "m", "o", "o.receipt.json"]])
    assert outputs[0] == outputs[1]
    assert not any(load("key")["key"].encode() in output for output in outputs[0])
    ids = [json.loads(line)["kept"]["id"] for line in lines_of("r")]
    assert sorted(ids) == sorted(f"p{i}" for i in range(40_000))
    assert (ids[:3] == ["p0", "p1", "p2"]) == ("--no-shuffle" in options)

    twofold("keygen", "-o", "key", "--force")
    twofold("randomize", "people.csv", *PLAN, "-o", "r", "--key", "key", *options, "--force")
    assert Path("r").read_bytes() != outputs[0][0]


def test_a_second_wave_repeats_the_reports_of_the_unchanged(twofold):
    make_plan(twofold, WAVE_COLUMNS, "--column-epsilon", 0.5)
    twofold("keygen", "-o", "key")

    def reports_by_id(rows):
        write_lines("wave.csv", rows)
        done = twofold("randomize", "wave.csv", *PLAN, "--key", "key", "--id", "id", "-o", "-")
        return {json.loads(line)["kept"]["id"]: line for line in done.stdout.splitlines()}

    first = reports_by_id(wave(5000))
    header, *rows = wave(6000)
    changed = {f"p{i}" for i in range(0, 600, 3)}
    rows = [row.replace("b0", "b1") if row.split(",")[0] in changed else row for row in rows]
    random.Random(1).shuffle(rows)
    second = reports_by_id([header, *rows])
    differing = {person for person in first if first[person] != second[person]}
    assert len(second) == 6000
    assert differing and differing <= changed


def test_a_key_is_its_owners_alone_and_not_overwritten(twofold):
    twofold("keygen", "-o", "key", umask=0)
    key = Path("key").read_text()
    assert stat.S_IMODE(Path("key").stat().st_mode) == 0o600
    twofold("keygen", "-o", "key", status=2)
    assert Path("key").read_text() == key


def test_whoever_randomizes_checks_the_plan(twofold, reports):
    command = ["randomize", PEOPLE, *PLAN, "-o", "new.jsonl"]
    assert "ε = 4 per person" in twofold(*command, "--max-epsilon", 3.999, status=3).stderr
    twofold(*command, "--max-epsilon", "nan", status=2)
    twofold(*command, "--max-epsilon", 4)
    plan = load("plan.json")
    plan["questions"][0]["threshold"] = 2**53 - 1000
    Path("plan.json").write_text(json.dumps(plan))
    assert "claims ε = 4" in twofold(*command, "--force", status=3).stderr


def test_the_forecast_is_the_error_that_follows(twofold):
    make_plan(twofold, WAVE_COLUMNS, "--epsilon", 1)
    asked = ["plan", "--schema", "schema.toml", "--epsilon", 1, "--rows", 30_000]
    forecast = json.loads(twofold(*asked, "--json").stdout)["columns"]
    write_lines("people.csv", ["id,a,b"] + [f"p,a{i % 5},b{i % 3}" for i in range(30_000)])
    twofold("randomize", "people.csv", *PLAN, "-o", "reports.jsonl")
    twofold("tally", "reports.jsonl", *PLAN, "-o", "tally.json")
    assert [column["name"] for column in forecast] == ["a", "b"]
    for column in forecast:
        cell = estimate(twofold, column["name"])[0]
        assert (cell["high"] - cell["low"]) / 2 == pytest.approx(column["margin"], rel=0.05)
        assert f"±{column['margin']:.2%}" in twofold(*asked).stdout


def test_estimate_refuses_what_the_tally_cannot_tell(twofold, reports):
    questions = load("plan.json")["questions"]
    columns_of = {r: questions[json.loads(r)["answers"][0]["q"]]["columns"] for r in reports}
    report, asked = next(item for item in columns_of.items() if len(item[1]) <= 2)
    write_lines("one.jsonl", [report])
    twofold("tally", "one.jsonl", *PLAN, "-o", "tally.json")
    by = ["estimate", "tally.json", "--by"]
    assert twofold(*by, ",".join(asked)).stdout.split()[:3] == [*asked, "share"]
    unasked = "age,sex" if asked != ["age", "sex"] else "job,sex"
    assert "nobody" in twofold(*by, unasked, status=3).stderr
    assert '"smoker"' in twofold(*by, "smokr", status=2).stderr
    twofold(*by, "sex,sex", status=2)
    twofold(*by, "age,sex,job", status=2)


def test_a_pair_has_no_more_people_than_its_kept_value(twofold):
    columns = """columns = [{ name = "site", role = "keep", values = ["big", "small", "none"] },
                            { name = "a", values = ["x", "y"] }]"""
    make_plan(twofold, columns, "--epsilon", 0.5)
    write_lines("people.csv", ["site,a", "small,x", *["big,y"] * 39])
    twofold("randomize", "people.csv", *PLAN, "-o", "reports.jsonl")
    twofold("tally", "reports.jsonl", *PLAN, "-o", "tally.json")
    for by in ("site", "site,a", "a,site"):
        for cell in estimate(twofold, by):
            if "none" in cell["values"]:
                assert cell["high"] == cell["unbiased"] == cell["standard_error"] == 0
            if "small" in cell["values"]:
                assert cell["high"] == pytest.approx(1 / 40)


def test_estimate_says_how_to_quote_a_name_with_a_comma(twofold):
    columns = """columns = [{ name = "Ann's pay, gross", values = ["x", "y"] },
                            { name = "a", values = ["x", "y"] }]"""
    make_plan(twofold, columns, "--column-epsilon", 1)
    write_lines("people.csv", ['"Ann\'s pay, gross",a', "x,y"])
    twofold("randomize", "people.csv", *PLAN, "-o", "reports.jsonl")
    twofold("tally", "reports.jsonl", *PLAN, "-o", "tally.json")
    for by in ("Ann's pay, gross", "a,Ann's pay,gross"):
        advice = twofold("estimate", "tally.json", "--by", by, status=2).stderr.split("twice:")[1]
        assert "gross" in twofold("estimate", "tally.json", *shlex.split(advice)).stdout


def test_fit_takes_a_tally_and_a_sample(twofold, reports):
    twofold("tally", "reports.jsonl", *PLAN, "-o", "tally.json")
    write_lines("sample.jsonl", reports[::2])
    fit = ["fit", *PLAN, "-o", "-"]
    whole = twofold(*fit, "reports.jsonl").stdout
    assert twofold(*fit, "reports.jsonl", "--tally", "tally.json").stdout == whole
    assert json.loads(twofold(*fit, "sample.jsonl", "--tally", "tally.json").stdout)["rows"] == 5000
    twofold("tally", "sample.jsonl", *PLAN, "-o", "small.json")
    assert "fewer" in twofold(*fit, "reports.jsonl", "--tally", "small.json", status=3).stderr


def test_kept_cells_keep_their_meaning_without_the_files_notation(twofold):
    columns = """columns = [
      { name = "a", values = ["x", "y"] },
      { name = "pay", role = "keep", type = "decimal", digits = 1, bins = [0, 2, 2000] },
      { name = "day", role = "keep", type = "date", bins = [2024-01-01, 2024-02-01, 2025-01-01] },
    ]"""
    make_plan(twofold, columns, "--epsilon", 1)
    write_lines("people.csv", ["a;pay;day", "x;1,250;01/02/2024"])
    notation = ["--decimal", ",", "--date-order", "dmy"]
    twofold("randomize", "people.csv", *PLAN, "-o", "reports.jsonl", *notation)
    assert load("reports.jsonl")["kept"] == {"pay": "1.250", "day": "2024-02-01"}
    twofold("tally", "reports.jsonl", *PLAN, "-o", "tally.json")
    assert [cell["share"] for cell in estimate(twofold, "pay,day")] == [0, 1, 0, 0]


@pytest.mark.parametrize(
    "command",
    [
        ["tally", "reports.jsonl", *PLAN, "-o", "reports.jsonl"],
        ["fit", "reports.jsonl", *PLAN, "-o", "plan.json"],
        ["randomize", PEOPLE, *PLAN, "-o", "plan.json"],
    ],
)
def test_no_step_replaces_its_input(twofold, reports, command):
    before = Path(command[-1]).read_bytes()
    twofold(*command, "--force", status=2)
    assert Path(command[-1]).read_bytes() == before
