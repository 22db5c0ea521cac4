"""Released rows match what was measured, on the shapes that real surveys have."""

import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import NormalDist, correlation, fmean

import pytest
import shapes

from support.keys import write_key
from support.releasing import Releaser, read_rows, write_rows, write_schema

CURATOR = ("--trust", "curator", "--epsilon")
BOTH_TRUSTS = pytest.mark.parametrize("budget", [(*CURATOR, 4), ("--epsilon", 8)])


@pytest.fixture
def release(twofold):
    """Returns the rows, the receipt and what the program said."""

    def run(*flags):
        said = Releaser(twofold).run(*flags, "--key", write_key())
        return read_rows("out.csv"), json.loads(Path("out.csv.receipt.json").read_text()), said

    return run


def write_shape(shape, people):
    shapes.write(shape, people, Path("in.csv"), Path("s.toml"))


def pair_errors(released):
    sides = read_rows("in.csv"), released
    errors = {}
    for a, b in combinations(released[0], 2):
        before, after = (Counter((row[a], row[b]) for row in rows) for rows in sides)
        errors[a, b] = sum(abs(before[k] - after[k]) for k in before | after) / 2 / len(released)
    return errors


@pytest.mark.parametrize("shape", [shapes.chain(20), shapes.blocks(7)], ids=["chain", "blocks"])
def test_precise_tables_are_met_whatever_their_shape(release, shape):
    write_shape(shape, 6000)
    rows, receipt, _ = release(*CURATOR, 200)
    # A resample's table of 16 cells errs by 0.4·√(16 / 6000) on average.
    assert max(pair_errors(rows).values()) < 0.021
    assert {pair["grade"] for pair in receipt["pairs"]} == {"reliable"}


@BOTH_TRUSTS
def test_forty_follow_ups_hold_in_every_row(release, budget):
    write_shape(shapes.follow_ups(40), 1000)
    rows, _, _ = release(*budget)
    assert len(rows) == 1000
    for row in rows:
        for i in range(40):
            assert (row[f"has{i}"] != "") == (int(row["age"]) >= 15)
            assert (row[f"severe{i}"] != "") == (row[f"has{i}"] == "1")


@BOTH_TRUSTS
def test_children_stay_although_they_answered_what_they_were_not_asked(release, budget):
    write_shape(shapes.broken_skip(5), 10_000)
    children = sum(int(row["age"]) < 15 for row in read_rows("in.csv"))
    rows, receipt, said = release(*budget)
    assert sum(int(row["age"]) < 15 for row in rows) == pytest.approx(children, abs=200)
    assert f"{5 * children:,} answers to a question that did not apply count as missing" in said
    assert "did not apply" not in json.dumps(receipt)


def test_a_small_group_that_rules_set_apart_is_kept(release):
    draw = random.Random(1)
    asked = [f'name = "q{i}", values = [0, 1, 2], applies_if = {{ home = [1] }}' for i in range(8)]
    write_schema(['name = "home", values = [0, 1]', *asked])
    people = [[0] + [""] * 8] * 200 + [[1, *draw.choices(range(3), k=8)] for _ in range(7800)]
    write_rows("in.csv", ",".join(["home", *(f"q{i}" for i in range(8))]), people)
    rows, receipt, _ = release(*CURATOR, 2)
    error = 8000 * receipt["columns"][0]["standard_errors"][0]
    assert error < 25
    assert sum(row["home"] == "0" for row in rows) == pytest.approx(200, abs=3 * error)


def test_a_small_study_keeps_its_correlation(release):
    draw = random.Random(2)
    edges = [-9, *(round(NormalDist().inv_cdf(i / 10), 2) for i in range(1, 10)), 9]
    write_schema([f'name = "x{i}", type = "decimal", bins = {edges}' for i in range(6)])
    people = [[draw.gauss(0, 1) for _ in range(6)] for _ in range(700)]
    people = [[round(x, 2) for x in (0.6 * p[1] + 0.8 * p[0], *p[1:])] for p in people]
    write_rows("in.csv", ",".join(f"x{i}" for i in range(6)), people)
    rows, _, _ = release(*CURATOR, 4)
    ranks = [[sum(float(row[f"x{i}"]) >= e for e in edges) for row in rows] for i in range(6)]
    assert correlation(ranks[0], ranks[1]) == pytest.approx(0.58, abs=0.15)
    assert fmean(abs(correlation(a, b)) for a, b in combinations(ranks[1:], 2)) < 0.08


def test_a_weight_keeps_its_effect(release):
    draw = random.Random(3)
    weight = 'name = "w", type = "integer", bins = [10, 11, 30, 31], weight = true'
    write_schema([weight, *(f'name = "q{i}", values = [0, 1]' for i in range(15))])
    people = [[10, *draw.choices((0, 1), k=15)] for _ in range(8000)]
    for person in people:
        person[0] = 30 if draw.random() < 0.4 + 0.2 * person[1] else 10
    write_rows("in.csv", ",".join(["w", *(f"q{i}" for i in range(15))]), people)

    def effect(rows):
        answers = [int(row["q0"]) for row in rows]
        return fmean(answers, [int(row["w"]) for row in rows]) - fmean(answers)

    assert effect(release(*CURATOR, 1)[0]) == pytest.approx(effect(read_rows("in.csv")), rel=0.4)


def test_what_a_rule_erases_is_named_and_graded(release):
    columns = ['name = "a", values = ["x", "y"]', 'name = "b", values = ["x", "y"]']
    write_schema(columns, 'forbid = [{ a = ["y"] }]')
    write_rows("in.csv", "a,b", [("xxxxy"[i % 5], "xy"[i % 2]) for i in range(5000)])
    _, receipt, said = release(*CURATOR, 8)
    (lost,) = receipt["lost_values"]
    assert (lost["column"], lost["value"], lost["released"]) == ("a", "y", 0)
    assert lost["measured"] == pytest.approx(0.2, abs=0.005)
    assert 'Released at under half of what was measured: "y" in "a"' in said
    for graded in (receipt["columns"][0], receipt["pairs"][0]):
        assert graded["grade"] != "reliable"
        assert graded.get("error_bound", 1) >= 0.19
    assert receipt["columns"][1]["grade"] == "reliable"


def test_people_who_break_a_rule_take_no_room_from_those_who_obey_it(release):
    columns = ['name = "a", values = [0, 1, 2]', 'name = "b", values = [0, 1]']
    write_schema(columns, "forbid = [{ a = [0], b = [1] }]")
    write_rows("in.csv", "a,b", [(0, 1), (0, 1), (0, 0), (1, 0), (1, 1)] * 1000)
    cells = Counter((row["a"], row["b"]) for row in release(*CURATOR, 8)[0])
    assert cells["1", "0"] == pytest.approx(1000, abs=50)


@pytest.mark.parametrize("version", [1, 2])
def test_rules_that_leave_no_row_are_named_before_the_table_is_read(twofold, version):
    columns = [f'name = "{name}", values = [0, 1]' for name in "abc"]
    rules = [f"{{ {a} = [{v}], {b} = [{v}] }}" for a, b in combinations("abc", 2) for v in (0, 1)]
    write_schema(columns, f"forbid = [{', '.join(rules)}]", version)
    Path("in.csv").write_text("a,b,c\nnot,a,value\n")
    said = Releaser(twofold).run("--epsilon", 4, status=3)
    assert "the rules contradict each other" in said
    assert '[[forbid]] rule 6 on "b" and "c"' in said
