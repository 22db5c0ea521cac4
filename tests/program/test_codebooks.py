"""A protected column's codes, labels and missing codes come from the schema alone."""

import tomllib
from collections import Counter
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from support.releasing import read_rows, write_rows, write_schema

EXACT = ("--column-epsilon", 40)
TRUST = 'name = "x", values = ["Low", "High", "Refused"]'


@pytest.fixture
def release(twofold):
    def run(source, output, status=0):
        flags = ("--schema", "s.toml", "--force", *EXACT)
        return twofold("release", source, "-o", output, *flags, status=status).stderr

    return run


def write(path, cells, labels=None, **keywords):
    save = getattr(pyreadstat, f"write_{path[-3:]}")
    save(pd.DataFrame({"x": cells}), path, variable_value_labels={"x": labels or {}}, **keywords)


def encode(path, texts, **keywords):
    """Labels a column from its data, as Stata's `encode` and SPSS's AUTORECODE do."""
    found = sorted(set(texts))
    write(path, [found.index(t) + 1 for t in texts], dict(enumerate(found, 1)), **keywords)


def stored(path):
    """How often each code occurs, the labels, and the ranges that are declared missing."""
    frame, about = getattr(pyreadstat, f"read_{path[-3:]}")(path, user_missing=True)
    ranges = [(one["lo"], one["hi"]) for one in about.missing_ranges.get("x", [])]
    return Counter(frame.x), about.variable_value_labels.get("x", {}), ranges


@pytest.mark.parametrize("output", ["out.dta", "out.sav"])
@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_a_codebook_that_was_made_from_the_data_changes_nobodys_code(release, kind, output):
    write_schema(['name = "x", values = ["none", "asthma", "leprosy"]'])
    labels = {1: "none", 2: "asthma", 3: "leprosy"}
    for last, code in [("none", 1), ("leprosy", 3)]:
        encode(f"in.{kind}", ["asthma", "none", "none"] * 10 + [last])
        assert "`codes`" in release(f"in.{kind}", output)
        assert stored(output) == (Counter({1: 20, 2: 10}) + Counter([code]), labels, [])


def test_nothing_else_that_spss_fits_to_the_cells_reaches_the_file(release):
    write_schema(['name = "x", values = ["01", "02", "X"], other = "X"'])
    write("a.sav", [1, 2] * 20, variable_measure={"x": "scale"}, missing_ranges={"x": [3]})
    write("b.sav", ["01", "02"] * 19 + ["01", "odd"], variable_measure={"x": "nominal"})
    headers = []
    for name in "ab":
        release(f"{name}.sav", "out.sav")
        # This record ends the description of the variables.
        headers.append(Path("out.sav").read_bytes().partition(b"\xe7\x03" + bytes(6))[0])
    assert headers[0] == headers[1]


def test_one_label_cannot_decide_that_the_others_are_read_as_codes(release):
    write_schema(['name = "x", values = [1, 2, 3, "other"], other = "other"'])
    encode("in.dta", ["2", "3"] * 20)
    release("in.dta", "out.csv")
    assert Counter(row["x"] for row in read_rows("out.csv")) == {"2": 20, "3": 20}
    encode("in.dta", ["2", "3"] * 20 + ["7"])
    assert "codes or its labels" in release("in.dta", "out.csv", status=3)


def test_the_schemas_labels_find_their_values_although_the_codes_have_shifted(release):
    write_schema(['name = "x", values = [1, 2, 3], value_labels = { 1 = "a", 2 = "b", 3 = "c" }'])
    encode("in.dta", ["a", "c", "c"] * 10)
    release("in.dta", "out.dta")
    assert stored("out.dta") == ({1: 10, 3: 20}, {1: "a", 2: "b", 3: "c"}, [])


def test_any_input_gets_the_schemas_codes(twofold, release):
    write_schema([TRUST + ', codes = [5, 0, 99], missing_codes = [99], measure = "ordinal"'])
    write_rows("in.csv", "x", [["Low"], ["High"], ["Refused"]] * 10)
    write("bare.dta", [5, 0, 99] * 10)
    for source in ("in.csv", "bare.dta"):
        assert "`codes`" not in release(source, "out.sav")
        labels = {5: "Low", 0: "High", 99: "Refused"}
        assert stored("out.sav") == ({5: 10, 0: 10, 99: 10}, labels, [(99, 99)])
        assert pyreadstat.read_sav("out.sav")[1].variable_measure == {"x": "ordinal"}
    release("in.csv", "out.dta")
    assert stored("out.dta")[:2] == ({5: 10, 0: 10, "a": 10}, {5: "Low", 0: "High", "a": "Refused"})

    # A recipient's replicates have the same codebook, which the receipt carries.
    twofold("replicate", "out.sav", "-o", "copies", "--count", 1)
    assert stored(str(next(Path("copies").glob("*.sav"))))[1:] == stored("out.sav")[1:]


@pytest.mark.parametrize(
    ("missing", "ranges"),
    [
        ("[96, 97, 98, 99]", [(96, 99)]),
        ("[99, -9, -8, -7]", [(-9, -7), (99, 99)]),
        ("[{ from = 90 }, -1]", [(90, float("inf")), (-1, -1)]),
        ("[-9, -8, 98, 99]", None),
    ],
)
def test_missing_codes_are_fitted_to_the_three_places_of_spss(release, missing, ranges):
    write_schema([f"{TRUST}, codes = [1, 2, 99], missing_codes = {missing}"])
    write_rows("in.csv", "x", [["Low"], ["High"], ["Refused"]] * 10)
    if ranges is None:
        assert "three missing codes" in release("in.csv", "out.sav", status=3)
    else:
        release("in.csv", "out.sav")
        assert stored("out.sav")[2] == ranges


def test_bands_and_derived_columns_take_codes(release):
    bands = 'bins = [0, 18, 99], bands = ["child", "adult"], special = [-1], missing_codes = [-1]'
    derived = 'name = "y", from = "x", bands = ["no", "yes"], codes = [0, 1, 9]'
    write_schema([f'name = "x", type = "integer", {bands}', derived])
    write_rows("in.csv", "x", [[5], [40], [-1]] * 10)
    release("in.csv", "out.sav")
    assert stored("out.sav") == ({1: 10, 2: 10, -1: 10}, {1: "child", 2: "adult"}, [(-1, -1)])
    labels = pyreadstat.read_sav("out.sav")[1].variable_value_labels
    assert labels["y"] == {0: "no", 1: "yes", 9: "-1"}


def test_a_draft_keeps_a_text_variable_as_text(twofold, release):
    write("in.sav", ["F", "M", "?"] * 20, {"F": "Female"}, missing_ranges={"x": ["?"]})
    draft = twofold("schema", "in.sav").stdout.replace("read-from-data", "declared")
    assert sorted(tomllib.loads(draft)["columns"][0]["codes"]) == ["?", "F", "M"]
    Path("s.toml").write_text(draft)
    release("in.sav", "out.sav")
    assert stored("out.sav") == stored("in.sav")


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (TRUST + ", codes = [1, 2]", "so 3 and not 2"),
        (TRUST + ", codes = [1, 2, 2.0]", "twice"),
        (TRUST + ', codes = [1, 2, ""]', "may not be empty"),
        (TRUST + ', missing_codes = ["Refused"]', "by its code"),
        (TRUST + ', codes = [1, 2, ".a"], missing_codes = [2]', "not both"),
        (TRUST + ", missing_codes = [{ from = 9, to = 1 }]", "above `to`"),
        (TRUST + ', measure = "ratio"', "nominal"),
        ('name = "x", type = "integer", bins = [0, 99], special = ["?"], codes = [41]', "inside"),
    ],
)
def test_a_wrong_codebook_is_refused(twofold, column, cause):
    write_schema([column])
    assert (
        cause in twofold("plan", "--schema", "s.toml", "--epsilon", 1, "-o", "p", status=3).stderr
    )
