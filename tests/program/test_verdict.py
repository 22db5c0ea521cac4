"""What `evaluate` concludes, for a review board."""

import json
import shutil
import subprocess
from pathlib import Path
from statistics import mean, median_low

import pytest

from support.releasing import EXACT, read_rows, release_drafted, write_rows, write_schema

GAIN = ['name = "gain", type = "integer", bins = [0, 100, 100000]', 'name = "sex", values = [0, 1]']
PAIR = ("in.csv", "out.csv", "--schema", "s.toml")


def evaluate(twofold, *arguments):
    return json.loads(twofold("evaluate", *arguments, "--json").stdout)


@pytest.fixture
def gains(twofold):
    """Its bins are released exactly, and the numbers are drawn inside them."""
    write_schema(GAIN, version=1)
    write_rows("in.csv", "gain,sex", [(0 if i % 5 else 5000 + i, i % 2) for i in range(1000)])
    twofold("release", "in.csv", "-o", "out.csv", "--schema", "s.toml", *EXACT)


def test_a_mean_that_is_far_off_is_not_called_accurate(twofold, gains):
    found = evaluate(twofold, *PAIR)
    gain, sex = found["columns"]
    assert (gain["tvd1"], gain["judgement"], sex["judgement"]) == (0, "far", "as a second sample")
    assert found["worst_columns"] == ["gain", "sex"]
    assert "on average, but 1 is not" in found["verdict"][0]
    assert found["conclusion"].endswith('not fit for the means and quantiles of "gain".')

    before, after = (sorted(int(row["gain"]) for row in read_rows(name)) for name in PAIR[:2])
    spread = mean(abs(number - median_low(before)) for number in before)
    gaps = [abs(one - other) for one, other in zip(before, after, strict=True)]
    assert gain["mean_error"] == pytest.approx(abs(mean(after) - mean(before)) / spread)
    assert gain["quantile_error"] == pytest.approx(mean(gaps) / spread)
    assert gain["released"]["quantiles"]["0.9"] == after[899]
    assert "not fit" not in evaluate(twofold, "in.csv", "in.csv", *PAIR[2:])["conclusion"]


def test_the_report_names_the_files_and_their_budget(twofold, gains):
    def said(*more):
        text = twofold("evaluate", *PAIR, *more, "--html", "page.html", "--force").stdout
        return " ".join(text.split())

    subject = "The original is in.csv, and the release is out.csv. It spent ε = "
    assert subject in said()
    assert subject in Path("page.html").read_text()
    shutil.move("out.csv.receipt.json", "moved.json")
    assert "budget is not known" in said()
    assert subject in said("--receipt", "moved.json")
    Path("out.csv.receipt.json").write_text("{")
    assert "cannot be read" in said()
    shutil.copy("in.csv", "out.csv")
    assert "describes another file" in said("--receipt", "moved.json")


def test_linked_tables_get_a_verdict_yardsticks_and_names(twofold, root):
    shutil.copytree(root / "examples/hospital", "in")
    shutil.copytree("in", "out")
    visits = read_rows("in/visits.csv")
    write_rows(
        "out/visits.csv",
        ",".join(visits[0]),
        [(v | {"admission": "urgent"}).values() for v in visits],
    )
    found = evaluate(twofold, "in", "out", "--schema", root / "examples/hospital.toml")
    assert found["worst_columns"][0] == "visits.admission"
    assert 'not fit for the shares of "visits.admission"' in found["conclusion"]
    assert "visits.admission" in max(found["pairs"], key=lambda pair: pair["tvd2"])["columns"]
    assert found["verdict"][-1].startswith("The numbers of rows for each parent are as accurate")
    for key in ("tvd1", "tvd2", "tvd3", "tvd_children", "tvd_join", "tvd_children_join"):
        assert 0 < found["resampled"][key] < 0.06
    assert (
        found["shuffled"]["tvd1"]
        == 0
        < found["resampled"]["tvd_join"]
        < found["shuffled"]["tvd_join"]
    )
    nights = next(column for column in found["columns"] if column["name"] == "visits.nights")
    assert nights["original"]["numbers"]["mean"] == pytest.approx(
        mean(int(v["nights"]) for v in visits)
    )


def test_a_release_by_person_may_have_dropped_columns(twofold, root):
    visits = root / "examples/hospital/visits.csv"
    people = ("--person", "patient_id", "--max-rows", 4)
    release_drafted(twofold, visits, "-o", "out.csv", *people, "--epsilon", 4, "--drop", "nights")
    names = [column["name"] for column in evaluate(twofold, visits, "out.csv", *people)["columns"]]
    assert names == ["count(rows)", "department", "admission"]


@pytest.mark.parametrize(
    "command",
    [
        "evaluate in.csv out.csv --html earlier",
        "plan --schema s.toml --epsilon 1 --rows 9 -o earlier",
    ],
)
def test_a_full_standard_output_leaves_earlier_files(program, gains, command):
    Path("earlier").write_text("as it was")
    with open("/dev/full", "w") as full:
        arguments = [program, *command.split(), "--force"]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, Path("earlier").read_text()) == (1, "as it was")
    assert "Wrote" not in done.stderr


WEIGHT = 'name = "w", type = "integer", bins = [1, 2, 9], weight = true'
SEX = 'name = "sex", values = ["f", "m"]'
VISIT = ['name = "ward", values = ["a", "b"]', 'name = "days", type = "integer", bins = [0, 5, 9]']


def write_visits(folder, light):
    """40 women of weight 3 have a visit each, and 40 men of weight `light` have two. Only where
    that is 3 does anybody stay long in ward a."""
    Path(folder).mkdir()
    people = [(i, "fm"[i % 2], light if i % 2 else 3) for i in range(80)]
    stays = {"f": [("a", 8 if light == 3 else 1)], "m": [("b", 1), ("b", 8)]}
    visits = [(person, stay) for person in people for stay in stays[person[1]]]
    write_rows(f"{folder}/people.csv", "id,sex,w", people)
    write_rows(f"{folder}/visits.csv", "id,ward,days", [(p[0], *stay) for p, stay in visits])
    write_rows(f"{folder}.csv", "id,sex,w,ward,days", [(*p, *stay) for p, stay in visits])


@pytest.mark.parametrize("weight", [WEIGHT, 'name = "w", role = "keep", weight = true'])
@pytest.mark.parametrize("linked", [True, False])
def test_several_rows_for_a_person_get_weighted_figures_and_rules(twofold, linked, weight):
    write_visits("in", 1)
    write_visits("out", 3)
    if linked:
        Path("s.toml").write_text(
            f'format = 2\nunit = "people"\n[[tables]]\nname = "people"\nkey = "id"\n'
            f'columns = [{{ {SEX} }}, {{ {weight} }}]\n[[tables]]\nname = "visits"\n'
            f'parent = {{ table = "people", columns = "id", max_rows = 2 }}\n'
            f"columns = [{{ {VISIT[0]} }}, {{ {VISIT[1]} }}]\n"
        )
        inputs, flags, prefix = ["in", "out"], ["--schema", "s.toml"], "visits."
    else:
        write_schema(['name = "id", role = "drop"', SEX, weight, *VISIT])
        inputs, prefix = ["in.csv", "out.csv"], ""
        flags = ["--schema", "s.toml", "--person", "id", "--max-rows", 2, "--per-person", "sex,w"]
    found = evaluate(twofold, *inputs, *flags, "--html", "report.html")
    assert (found["weighted"]["original_total"], found["weighted"]["released_total"]) == (160, 240)
    # By weight, ward a goes from 3/5 to 1/3 of the visits, and long stays from 1/5 to 2/3.
    assert found["tables"][1]["weighted"]["tvd1"] == pytest.approx((4 / 15 + 7 / 15) / 2)
    days = next(column for column in found["columns"] if column["name"] == f"{prefix}days")
    assert days["original"]["totals"] == [160, 40]
    assert days["original"]["weighted_numbers"]["mean"] == pytest.approx(2.4)
    assert "which adds up to 240" in Path("report.html").read_text()

    invented = next(one for one in found["combinations"] if f"{prefix}ward" in one["columns"])
    assert (invented["rows"], invented["values"]) == (40, [["a"], ["[5, 9)"]])
    Path("s.toml").write_text(Path("s.toml").read_text() + invented["rule"])
    twofold("release", inputs[1], "-o", f"new{inputs[1]}", "--epsilon", 8, *flags)
    rows = read_rows("newout/visits.csv" if linked else "newout.csv")
    assert not any(row["ward"] == "a" and int(row["days"]) >= 5 for row in rows)


def test_merged_values_raise_no_alarm_without_the_schema(twofold, root):
    table = root / "examples/labour.csv"
    budget = ["--epsilon", 8, "--trust", "curator"]
    twofold("release", table, "-o", "out.csv", "--schema", table.with_suffix(".toml"), *budget)
    found = json.loads(twofold("evaluate", table, "out.csv", "--json").stdout)
    assert "job" not in {one["column"] for one in found["changed_values"]}
    assert not any("job" in one["columns"] for one in found["too_kind"])
