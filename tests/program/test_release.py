"""`twofold release` on one table, as a steward runs it."""

import csv
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support.releasing import write_rows, write_schema

METHODS = ["joint", "secondary", "invariant", "uniform"]


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def receipt_of(path):
    return json.loads(Path(f"{path}.receipt.json").read_text())


def write_table(sizes, rows, extra=""):
    """Writes in.csv and in.toml, with columns c0, c1, ... of these numbers of values."""
    draw = random.Random(1)
    lines = [",".join(f"c{c}" for c in range(len(sizes)))]
    lines += [",".join(f"v{draw.randrange(size)}" for size in sizes) for _ in range(rows)]
    Path("in.csv").write_text("\n".join(lines) + "\n")
    columns = (
        f'[[columns]]\nname = "c{c}"\nvalues = {json.dumps([f"v{v}" for v in range(size)])}\n'
        for c, size in enumerate(sizes)
    )
    Path("in.toml").write_text("format = 1\n" + "".join(columns) + extra)


@pytest.fixture
def release(twofold, root):
    """Releases in.csv, at first the bundled sample, with in.toml."""
    shutil.copy(root / "examples/people.csv", "in.csv")
    shutil.copy(root / "examples/people.toml", "in.toml")

    def run(*options, output="out.csv", **keywords):
        fixed = ["release", "in.csv", "-o", output, "--schema", "in.toml", "--force"]
        return twofold(*fixed, *options, **keywords)

    return run


@pytest.mark.parametrize("method", METHODS)
def test_summary_and_receipt_lead_with_the_whole_persons_epsilon(release, method):
    write_table([2, 3, 4], 500)
    done = release("--column-epsilon", 1.5, "--method", method)
    assert done.stdout == ""
    assert "ε = 4.5 per person" in done.stderr
    assert "spends ε again" in done.stderr
    receipt = receipt_of("out.csv")
    assert (receipt["epsilon_per_person"], receipt["rows"]) == (4.5, 500)
    assert (receipt["method"], receipt["domains"]) == (method, "declared")
    for column in receipt["columns"]:
        assert column["epsilon_alone"] == 1.5
        assert sum(column["shares"]) == pytest.approx(1)
        assert len(column["standard_errors"]) == len(column["values"])
        assert ("perturbations" in column) == (method != "joint")
    release("--column-epsilon", 1.5, "--method", method, output="again.csv")
    assert rows_of("out.csv") != rows_of("again.csv")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("budget", ["--epsilon", "--column-epsilon"])
@pytest.mark.parametrize("sizes", [[3], [2, 1, 5], [4, 3, 2, 6]])
def test_a_huge_budget_gives_back_the_input(release, method, budget, sizes):
    write_table(sizes, 300)
    release(budget, 1000, "--method", method, "--no-shuffle")
    assert Path("out.csv").read_text() == Path("in.csv").read_text()


@pytest.mark.parametrize("budget", ["--epsilon", "--column-epsilon"])
@pytest.mark.parametrize("epsilon", [0.01, 3])
@pytest.mark.parametrize(
    ("sizes", "rows"), [([2, 3], 1), ([1], 5), ([10_000, 2, 3], 400), ([3] * 100, 200)]
)
def test_edges_give_a_whole_table_and_finite_figures(release, budget, epsilon, sizes, rows):
    write_table(sizes, rows)
    release(budget, epsilon)
    assert len(rows_of("out.csv")) == rows
    for column in receipt_of("out.csv")["columns"]:
        assert sum(column["shares"]) == pytest.approx(1)
        assert min(column["shares"]) > 0
        assert min(column["standard_errors"]) >= 0


def test_numbers_stay_in_their_bins_and_are_drawn_afresh(release):
    edges = [16, 18, 25, 35, 45, 55, 65, 75, 90]
    release("--column-epsilon", 40, "--no-shuffle")
    pairs = [
        (int(a["age"]), int(b["age"]))
        for a, b in zip(rows_of("in.csv"), rows_of("out.csv"), strict=True)
    ]
    assert all((a < edge) == (b < edge) for a, b in pairs for edge in edges)
    assert sum(a == b for a, b in pairs) < len(pairs) / 4


@pytest.mark.parametrize("method", ["joint", "secondary", "invariant"])
def test_no_row_breaks_a_rule_although_the_input_does(release, method):
    write_table([2, 3], 2000, '[[forbid]]\nc0 = ["v0"]\nc1 = ["v1", "v2"]\n')
    for epsilon in (0.5, 1000):
        release("--epsilon", epsilon, "--method", method)
        assert not [row for row in rows_of("out.csv") if row["c0"] == "v0" and row["c1"] != "v0"]


def test_rules_that_cannot_be_met_are_an_error(release):
    write_table([2, 2], 50, '[[forbid]]\nc0 = ["v0"]\n[[forbid]]\nc0 = ["v1"]\nc1 = ["v0", "v1"]\n')
    assert "forbid" in release("--epsilon", 1, status=3).stderr
    assert not Path("out.csv").exists()


def test_a_kept_column_is_untouched_and_informs_the_model(release):
    draw = random.Random(2)
    heights = [round(draw.uniform(1.5, 2), 3) for _ in range(20_000)]
    lines = "".join(f"{height},{'yes' if height > 1.75 else 'no'}\n" for height in heights)
    Path("in.csv").write_text("height,tall\n" + lines)
    Path("in.toml").write_text(
        'format = 1\n[[columns]]\nname = "tall"\nvalues = ["no", "yes"]\n'
        '[[columns]]\nname = "height"\nrole = "keep"\n'
    )
    release("--epsilon", 1, "--tally", "tally.json", "--no-shuffle")
    released = rows_of("out.csv")
    assert list(released[0]) == ["height", "tall"]
    assert [row["height"] for row in released] == [str(height) for height in heights]
    # The report alone makes 61% of the rows right.
    assert sum((float(row["height"]) > 1.75) == (row["tall"] == "yes") for row in released) > 17_000


def test_shuffling_keeps_the_rows_and_hides_their_order(release):
    write_table([9, 9, 9], 3000)
    release("--epsilon", 1000)
    before, after = (Path(name).read_text().splitlines() for name in ("in.csv", "out.csv"))
    assert Counter(before) == Counter(after)
    assert sum(a == b for a, b in zip(before, after, strict=True)) < 40


def test_a_release_that_is_mostly_noise_says_so(release):
    assert "noise" not in release("--epsilon", 6).stderr
    Path("in.csv").write_text("".join(Path("in.csv").read_text().splitlines(True)[:201]))
    warning = release("--epsilon", 0.5, "--quiet").stderr
    assert "mostly noise" in warning
    assert "larger budget" in warning


def test_a_column_may_lower_its_budget_or_bring_a_matrix(release):
    write_table([3, 2], 100, "matrix = [[0.8, 0.2], [0.3, 0.7]]\n")
    release("--column-epsilon", 2, "--method", "invariant")
    assert receipt_of("out.csv")["epsilon_per_person"] == pytest.approx(2 + 1.252763)
    release("--column-epsilon", 1, "--method", "invariant", status=3)
    release("--column-epsilon", 2, status=2)
    write_table([3, 2], 100, "epsilon = 0.5\n")
    release("--column-epsilon", 2)
    assert receipt_of("out.csv")["epsilon_per_person"] == pytest.approx(2.5)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--epsilon", 1, "--column-epsilon", 1],
        *(["--epsilon", bad] for bad in ("0", "-1", "nan", "inf", "1e9")),
        ["--epsilon", 1, "--split", 0.4],
        ["--epsilon", 1, "--protect", "sex"],
        ["--epsilon", 1, "--id", "sex"],
        ["--epsilon", 1, "--keep", "regoin"],
    ],
)
def test_wrong_usage_writes_nothing(release, options):
    release(*options, status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "in.toml"]


def test_inputs_that_give_the_same_reports_give_the_same_release(release, twofold):
    """Spelling, quoting, the place within a bin and dropped cells never reach a report."""
    twofold("keygen", "-o", "key")
    options = ["--epsilon", 4, "--key", "key", "--drop", "region"]
    release(*options, "--tally", "one.tally", output="one.csv")
    rows = rows_of("in.csv")
    for row in rows:
        row["age"] = f" {row['age'] if row['age'] != '61' else '057'}"
        row["sex"] = row["sex"].upper()
        row["region"] = "West"
    with open("in.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows(rows)
    release(*options, "--tally", "other.tally", output="other.csv")
    for suffix in (".tally", ".csv", ".csv.receipt.json"):
        assert Path(f"one{suffix}").read_bytes() == Path(f"other{suffix}").read_bytes()


def test_different_people_with_the_same_reports_give_the_same_release(release, twofold):
    """Finds people whose report is the same for two true values, and releases both versions."""
    twofold("keygen", "-o", "key")
    write_table([2], 0, '[[columns]]\nname = "id"\nrole = "drop"\n')
    keyed = ["--key", "key", "--id", "id", "--no-shuffle"]
    twofold("plan", "--schema", "in.toml", "--epsilon", 1, "-o", "plan.json")

    def reports(values):
        Path("in.csv").write_text("c0,id\n" + "".join(f"v{v},{i}\n" for i, v in enumerate(values)))
        twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl", "--force", *keyed)
        return Path("r.jsonl").read_text().splitlines()

    ones, zeros = reports([1] * 400), reports([0] * 400)
    release("--epsilon", 1, *keyed, output="one.csv")
    changed = [int(a == b) for a, b in zip(ones, zeros, strict=True)]
    assert sum(changed) > 100
    assert reports(changed) == zeros
    release("--epsilon", 1, *keyed, output="other.csv")
    for suffix in (".csv", ".csv.receipt.json"):
        assert Path(f"one{suffix}").read_bytes() == Path(f"other{suffix}").read_bytes()


def test_a_key_repeats_a_run_and_any_change_draws_afresh(release, twofold):
    twofold("keygen", "-o", "key")
    write_table([4, 5, 6], 150_000)
    options = ["--epsilon", 3, "--key", "key", "--method", "uniform", "--no-shuffle"]
    release(*options, "--threads", 1, output="one.csv")
    text = Path("in.csv").read_text()
    piped = ["release", "-", "-o", "-", "--schema", "in.toml", "--receipt", "receipt.json"]
    assert (
        twofold(*piped, *options, "--threads", 2, input=text).stdout == Path("one.csv").read_text()
    )
    Path("in.csv").write_text(text[:-2] + ("0\n" if text[-2] != "0" else "1\n"))
    release(*options)
    assert sum(a == b for a, b in zip(rows_of("one.csv"), rows_of("out.csv"), strict=True)) < 15_000


@pytest.mark.parametrize(("ids", "cause"), [("a,b,a", "same as in line 2"), ("a,b, ", "missing")])
def test_ids_are_unique_and_present(release, twofold, ids, cause):
    twofold("keygen", "-o", "key")
    write_table([2], 0, '[[columns]]\nname = "id"\nrole = "drop"\n')
    Path("in.csv").write_text("c0,id\n" + "".join(f"v0,{name}\n" for name in ids.split(",")))
    error = release("--epsilon", 1, "--key", "key", "--id", "id", status=3).stderr
    assert "line 4" in error
    assert cause in error


@pytest.mark.parametrize("grouping", ["", "--person id --max-rows 1 --per-person sex"])
@pytest.mark.parametrize(
    ("cells", "noted"),
    [("f" + " Male" * 9, True), ("Male" + " f" * 9, False), ("x X else", False)],
)
def test_a_note_says_when_most_cells_count_as_other(twofold, cells, noted, grouping):
    write_schema(
        [
            'name = "id", role = "drop"',
            'name = "sex", values = ["f", "m", "x"], other = "x"',
            'name = "ward", values = ["a", "b"]',
        ]
    )
    write_rows("in.csv", "id,sex,ward", [(*row, "a") for row in enumerate(cells.split() * 128)])
    options = ("--schema", "s.toml", "--epsilon", 8, *grouping.split())
    said = twofold("release", "in.csv", "-o", "o.csv", *options).stderr
    assert ('most cells of column "sex" are not among its `values`' in said) == noted
