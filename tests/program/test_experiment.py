"""`twofold experiment`."""

import csv
import math
import os
import pty
import subprocess
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest

GROUPS = [("0.2", "0.8"), ("0.3", "0.7"), ("0.4", "0.6"), ("0.5", "0.5")]


def write_people(rows):
    """Sorted, with one in ten a smoker."""
    lines = (f"{'yes' if row < rows / 10 else 'no'},{'abc'[row % 3]}\n" for row in range(rows))
    Path("people.csv").write_text("smoker,town\n" + "".join(lines))


def results():
    with open("out/results.csv") as file:
        return list(csv.DictReader(file))


def test_every_run_is_written_and_the_winner_follows_from_them(twofold, browser):
    write_people(4500)
    said = twofold("experiment", "people.csv", "-o", "out").stdout
    runs = results()
    assert ",".join(runs[0]) == "method,epsilon1,epsilon2,epsilon_actual,rows,run,kl,kl_normal,tvd2"
    assert Counter(run["method"] for run in runs) == {
        "secondary": 120,
        "chained": 120,
        "uniform": 30,
        "invariant": 30,
        "joint": 30,
        "curator": 120,
    }
    assert {run["rows"] for run in runs} == {"1000", "2000", "4000"}

    by_group = defaultdict(list)
    for run in runs:
        first, second = (float(run[key]) for key in ("epsilon1", "epsilon2"))
        # For two values, which is the worst case here.
        chained = 2 * math.atanh(math.tanh(first / 2) * math.tanh(second / 2))
        expected = chained if run["method"] == "chained" else 1
        assert float(run["epsilon_actual"]) == pytest.approx(
            expected, abs=1e-5 if run["method"] == "curator" else 1e-8
        )
        by_group[run["method"], run["epsilon1"], run["epsilon2"]].append(float(run["kl"]))
    for method, opening in [("secondary", "By"), ("curator", "With a curator, by")]:
        assert [key[1:] for key in by_group if key[0] == method] == GROUPS
        _, winner = min((fmean(by_group[method, *group]), group) for group in GROUPS)
        assert f"{opening} kl, averaged over the sizes, ({', '.join(winner)}) won." in said
    assert "the noise" in said

    figure = Path("out/figure1.svg")
    assert "mean of 10 runs" in "".join(ElementTree.parse(figure).getroot().itertext())
    url = browser.open(figure)
    assert (browser.errors(), [request.url for request in browser.requests()]) == ([], [url])


def test_uniform_scores_as_its_definition_says_on_a_sorted_table(twofold):
    write_people(16_000)
    twofold("experiment", "people.csv", "-o", "out", "--drop", "town")
    keep = math.e / (math.e + 1)
    smokers = 0.1 * keep + 0.9 * (1 - keep)
    expected = 0.1 * math.log(0.1 / smokers) + 0.9 * math.log(0.9 / (1 - smokers))
    runs = [run for run in results() if run["method"] == "uniform"]
    # A run of 1,000 rows has a standard error below 0.02, so this is seven of their mean's. The
    # first 1,000 rows, which all smoke, would score 0.31.
    smallest = [float(run["kl"]) for run in runs if run["rows"] == "1000"]
    assert fmean(smallest) == pytest.approx(expected, abs=0.045)
    assert {run["tvd2"] for run in runs} == {""}


def test_a_small_table_and_a_schema_with_rules(twofold, root):
    lines = (root / "examples/people.csv").read_text().splitlines(keepends=True)
    options = ("--schema", root / "examples/people.toml", "--keep", "sex", "--runs", 2)
    notes = twofold("experiment", "-", "-o", "out", *options, input="".join(lines[:41])).stderr
    assert all(words in notes for words in ("[[forbid]]", "kept columns", "40 rows"))
    assert {(run["rows"], run["run"]) for run in results()} == {("40", "1"), ("40", "2")}
    assert "nan" not in Path("out/figure1.svg").read_text()


def test_results_are_replaced_only_with_force(twofold):
    write_people(30)
    twofold("experiment", "people.csv", "-o", ".", "--runs", 2)
    before = Path("results.csv").read_text()
    assert "--force" in twofold("experiment", "people.csv", "-o", ".", status=2).stderr
    assert Path("results.csv").read_text() == before
    twofold("experiment", "people.csv", "-o", ".", "--runs", 3, "--force")
    assert Path("results.csv").read_text() != before


@pytest.mark.parametrize(
    ("table", "options", "status", "message"),
    [
        ("a\nx\ny\nx\n", ["--runs", 1], 2, "--runs"),
        ("a\nx\nx\nx\n", [], 3, "nothing to perturb"),
        ("a\n", ["--schema", "s.toml"], 3, "no rows"),
        ("a\nx\nSECRET\n", ["--schema", "s.toml"], 3, 'line 3, column "a"'),
    ],
)
def test_mistakes_are_explained_and_leave_nothing(twofold, table, options, status, message):
    Path("t.csv").write_text(table)
    Path("s.toml").write_text('format = 1\n[[columns]]\nname = "a"\nvalues = ["x", "y"]')
    error = twofold("experiment", "t.csv", "-o", "out", "--header", *options, status=status).stderr
    assert message in error
    assert "SECRET" not in error
    assert sorted(os.listdir()) == ["s.toml", "t.csv"]


def test_a_terminal_sees_progress_and_can_interrupt(program, root, tmp_path):
    ours, theirs = pty.openpty()
    command = [program, "experiment", root / "examples/people.csv", "-o", "out", "--runs", "1000"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while b"Releasing..." not in shown:
                shown += os.read(ours, 100)
        process.terminate()
    os.close(ours)
    assert b"Releasing..." in shown
    assert list(tmp_path.iterdir()) == []
