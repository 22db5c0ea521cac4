"""Files of SPSS, Stata and SAS keep their codes, labels, kinds of missing and formats."""

import csv
import datetime
import json
import random
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from support import sas
from support.releasing import release_drafted

# A budget at which a release equals its input.
EXACT = ["--column-epsilon", 40, "--method", "uniform", "--no-shuffle"]
MISSING = {"dta": "missing_user_values", "sav": "missing_ranges"}


@pytest.fixture
def release(twofold):
    def run(source, output, *options, columns=None, **keywords):
        if columns:
            entries = [
                "[[columns]]\n" + "".join(f"{key} = {json.dumps(v)}\n" for key, v in column.items())
                for column in columns
            ]
            Path("s.toml").write_text("format = 2\n" + "".join(entries))
            options = [*options, "--schema", "s.toml"]
        return release_drafted(
            twofold, source, "-o", output, "--force", *EXACT, *options, **keywords
        )

    return run


@pytest.fixture
def draft(twofold):
    def run(source, *options):
        text = twofold("schema", source, "--min-count", 1, *options).stdout
        columns = tomllib.loads(text)["columns"]
        return {column.pop("name"): column for column in columns}

    return run


def write(path, table, labels=None, missing=None, **keywords):
    kind = Path(path).suffix[1:]
    frame = pd.DataFrame(
        {
            name: pd.Series(cells, dtype=object if name in (missing or {}) else None)
            for name, cells in table.items()
        }
    )
    keywords |= {"variable_value_labels": labels, MISSING[kind]: missing}
    getattr(pyreadstat, f"write_{kind}")(frame, path, **keywords)


def read(path):
    """The stored codes by column, with None for plain missing, and what the file declares."""
    load = getattr(pyreadstat, f"read_{Path(path).suffix[1:]}")
    frame, about = load(path, user_missing=True, disable_datetime_conversion=True)
    # With `user_missing`, pyreadstat gives an arbitrary number for Stata's plain missing value.
    absent = load(path, disable_datetime_conversion=True)[0].isna() & path.endswith("dta")

    def code(cell, is_absent):
        return cell if isinstance(cell, str) else None if is_absent or pd.isna(cell) else cell

    return {name: list(map(code, frame[name], absent[name])) for name in frame}, about


def csv_columns(path):
    with open(path, newline="", encoding="utf-8") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}


def random_codebook(draw, kind):
    """Labels, a declaration of missing codes, and the codes that people may have."""
    words = ["Yes", "yes", "No", "Other", "Other", "N/A", "北京", "0", "2", "5", "7.0", "=1", ".a"]
    answers = draw.sample(range(8), draw.randint(2, 6))
    if kind == "dta":
        absent = declared = draw.sample("abcz", draw.randint(0, 3))
    elif draw.random() < 0.5:
        absent = declared = draw.sample([-9, 97, 98, 99], draw.randint(0, 3))
    else:
        absent, declared = [-9, -8, -3, -1, 99], [{"lo": -9, "hi": -1}, 99]
    labelled = [answers[0], *(code for code in answers[1:] + absent if draw.random() < 0.7)]
    labels = {code: draw.choice(words) for code in labelled}
    return labels, declared, [answers[1], *draw.sample([*answers, *absent, None], len(answers))]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_any_labelled_table_comes_back_as_it_was(release, twofold, kind, seed):
    draw = random.Random(seed)
    table, labels, missing, measures = {}, {}, {}, {}
    for name in (f"q{number}" for number in range(12)):
        labels[name], declared, codes = random_codebook(draw, kind)
        table[name] = [codes[0], *draw.choices(codes, k=59)]
        measures[name] = draw.choice(["nominal", "ordinal", "scale"])
        if declared:
            missing[name] = declared
    extra = {"variable_measure": measures} if kind == "sav" else {}
    write(f"in.{kind}", table, labels, missing, **extra)
    before, declared = read(f"in.{kind}")
    assert before == table

    release(f"in.{kind}", f"out.{kind}", "--keep", "q0,q1,q2,q3")
    after, about = read(f"out.{kind}")
    assert after == table
    assert about.variable_value_labels == labels
    assert about.missing_ranges == declared.missing_ranges
    assert about.variable_measure == declared.variable_measure

    # In the other package, the codes stay apart and the missing ones stay missing.
    other = "out.sav" if kind == "dta" else "out.dta"
    release(f"in.{kind}", other, "--keep", "q0,q1,q2,q3")
    moved = read(other)[0]
    for name, cells in table.items():
        assert (
            len(set(zip(cells, moved[name], strict=True)))
            == len(set(cells))
            == len(set(moved[name]))
        )
    plain = [getattr(pyreadstat, f"read_{path[-3:]}")(path)[0] for path in (f"in.{kind}", other)]
    assert plain[0].astype(float).equals(plain[1].astype(float))
    for output in (f"out.{kind}", other):
        twofold("evaluate", f"in.{kind}", output, "--keep", "q0,q1,q2,q3")


def test_a_draft_lists_the_whole_codebook_in_the_order_of_its_codes(draft):
    labels = {10: "Always", 0: "Never", 9: "Unused", 99: "Refused", -1: "Not asked"}
    write("in.sav", {"q": [10, 2, 0, 99] * 9}, {"q": labels}, {"q": [99, -1, 98]})
    listed = ["Not asked", "Never", "2", "Unused", "Always", "98", "Refused"]
    codes, missing = [-1, 0, 2, 9, 10, 98, 99], [99, -1, 98]
    assert draft("in.sav")["q"] == {"values": listed, "codes": codes, "missing_codes": missing}
    assert draft("in.sav", "--missing", "Refused,-1")["q"] == {
        "values": listed[1:-1],
        "nullable": True,
        "codes": codes[1:-1],
        "missing_codes": missing,
        "value_labels": {"-1": "Not asked", "99": "Refused"},
    }


def test_a_draft_has_the_variable_label_and_no_label_that_few_people_have(twofold):
    labels = {1: "Flu", 2: "SECRET", 3: "None", 4: "Unused"}
    table = {"q": [1, 3] * 20 + [2] * 9}
    write("in.dta", table, {"q": labels}, column_labels={"q": "What were you ill with?"})
    text = twofold("schema", "in.dta").stdout
    assert "SECRET" not in text
    column = tomllib.loads(text)["columns"][0]
    assert column["label"] == "What were you ill with?"
    assert column["values"] == ["Flu", "None", "Unused", "Other"]


def test_labels_that_are_peoples_names_are_not_listed(draft):
    names = {code: f"Person {chr(65 + code)}" for code in range(25)}
    write("in.dta", {"who": list(names), "q": [1] * 25}, {"who": names})
    assert draft("in.dta")["who"] == {"role": "drop"}


@pytest.mark.parametrize(
    ("kind", "code", "declared"),
    [("dta", "r", ["r"]), ("sav", 999, [999]), ("sav", 41, [{"lo": 40.5, "hi": 41.5}])],
)
def test_a_number_with_a_few_labels_is_binned(release, draft, twofold, kind, code, declared):
    ages = [*range(18, 81), 80, code] * 3
    labels = {"age": {80: "80 or older", code: "Refused"}}
    write(f"in.{kind}", {"age": ages}, labels, {"age": declared})
    drafted = draft(f"in.{kind}")["age"]
    assert drafted["type"] == "integer"
    assert set(map(str, drafted["special"])) == {"80", ".r" if kind == "dta" else str(code)}

    for output in ("out.dta", "out.sav"):
        release(f"in.{kind}", output)
        frame = getattr(pyreadstat, f"read_{output[-3:]}")(output)[0]
        assert frame.age.isna().tolist() == [age == code for age in ages]
        assert (frame.age == 80).tolist() == [age == 80 for age in ages]
        twofold("evaluate", f"in.{kind}", output)
    assert read(f"out.{kind}")[1].variable_value_labels == labels


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (["Low", "High", "Unsure", "Refused"], ["Low", "High", "Unsure", "Refused"]),
        (["1", "2", "98", "99"], ["1", "2", "98", "99"]),
        (["1", "2", "Refused"], ["1", "2", "", "Refused"]),
    ],
)
def test_a_schema_keeps_the_missing_codes_that_it_lists(release, values, cells):
    labels = {"trust": {1: "Low", 2: "High", 98: "Unsure", 99: "Refused"}}
    write("in.sav", {"TRUST": [1, 2, 98, 99]}, {"TRUST": labels["trust"]}, {"TRUST": [98, 99]})
    codes = {"codes": [1, 2, 99] if "" in cells else [1, 2, 98, 99], "missing_codes": [98, 99]}
    columns = [{"name": "trust", "values": values, "nullable": True, **codes}]
    done = release("in.sav", "out.csv", columns=columns)
    assert csv_columns("out.csv") == {"trust": cells}
    assert ("plain missing" in done.stderr) == ("" in cells)

    release("in.sav", "out.sav", columns=columns)
    table, about = read("out.sav")
    assert table == {"trust": [1, 2, None if "" in cells else 98, 99]}
    assert [declared["lo"] for declared in about.missing_ranges["trust"]] == [98, 99]


def test_a_missing_code_without_a_label_is_marked_or_noted(release, twofold):
    write("in.sav", {"pay": [-9, *range(40)] * 3}, missing={"pay": [{"lo": -99, "hi": -1}]})
    assert "marks them as missing" in release("in.sav", "out.csv").stderr
    assert "marks them" not in release("in.sav", "out.dta").stderr
    table, about = read("out.dta")
    assert (table["pay"][0], about.variable_value_labels) == ("a", {"pay": {"a": "-9"}})
    twofold("evaluate", "in.sav", "out.dta")


def test_a_label_that_is_spelled_like_another_code_stays_apart(release):
    table = {"rooms": [1, 2, 3, 5], "x": [1, 2, 1, 2]}
    write("in.sav", table, {"rooms": {1: "0", 2: "1", 3: "5"}})
    release("in.sav", "out.csv", "--keep", "rooms")
    assert csv_columns("out.csv")["rooms"] == ["0", "1", "5", "5 (no label)"]
    by_codes = [{"name": "rooms", "values": [1, 2, 3, 5]}, {"name": "x", "role": "keep"}]
    assert "`value_labels`" in release("in.sav", "out.csv", columns=by_codes, status=3).stderr
    schema = Path("s.toml").read_text()
    labels = 'value_labels = { 1 = "0", 2 = "1", 3 = "5" }\nvalues ='
    Path("by-codes.toml").write_text(schema.replace("values =", labels))
    release("in.sav", "out.csv", "--schema", "by-codes.toml")
    assert csv_columns("out.csv")["rooms"] == ["1", "2", "3", "5"]


def test_linked_tables_keep_their_kinds_of_missing(twofold):
    Path("in").mkdir()
    people = {"person_id": list(range(30)), "sex": [1, 2] * 15, "why": [1, "a", "b"] * 10}
    wards = {"ward_id": [1, 2, 3], "size": [1, "a", 2]}
    write("in/people.dta", people, missing={"why": ["a", "b"]})
    write("in/wards.dta", wards, {"size": {1: "Small"}}, {"size": ["a"]})
    sas.write_data_set("in/visits.sas7bdat", {"person_id": people["person_id"], "x": [1, 2] * 15})
    Path("s.toml").write_text(
        """unit = "people"
        [[tables]]
        name = "wards"
        key = ["ward_id"]
        public = true
        [[tables]]
        name = "people"
        key = ["person_id"]
        columns = [{ name = "sex", values = [1, 2] }, { name = "why", role = "keep" }]
        [[tables]]
        name = "visits"
        parent = { table = "people", columns = ["person_id"], max_rows = 1 }
        columns = [{ name = "x", values = [1, 2] }]"""
    )
    twofold("release", "in", "-o", "out", "--epsilon", 4, "--schema", "s.toml")
    assert sorted(map(str, read("out/people.dta")[0]["why"])) == sorted(map(str, people["why"]))
    assert read("out/wards.dta")[0] == wards
    assert list(csv_columns("out/visits.csv")) == ["person_id", "x"]
    twofold("release", "in", "-o", "out.db", "--epsilon", 4, "--schema", "s.toml")
    with closing(sqlite3.connect("out.db")) as database:
        assert database.execute("SELECT size FROM wards").fetchall() == [
            ("Small",),
            (None,),
            ("2",),
        ]


@pytest.mark.parametrize(
    ("kind", "shown", "step", "first"),
    [
        ("dta", "%tm", 1, "2018-05"),
        ("dta", "%tq", 1, "2135q1"),
        ("dta", "%tw", 1, "1973w25"),
        ("dta", "%th", 1, "2310h1"),
        ("dta", "%tcHH:MM", 60_000, "11:40:00"),
        ("dta", "%tdDD/NN/CCYY", 1, "1961-12-01"),
        ("sav", "TIME5", 60, "11:40:00"),
        ("sav", "DTIME11", 3600, "700:00:00"),
        ("sav", "QYR8", 86_400 * 200, "1966-02-03"),
    ],
)
def test_dates_and_times_keep_their_format(release, twofold, kind, shown, step, first):
    stored = [float(step * count) for count in range(700, 730)] * 4
    write(
        f"in.{kind}",
        {"kept": stored, "drawn": stored},
        variable_format={"kept": shown, "drawn": shown},
    )
    release(f"in.{kind}", "out.csv", "--keep", "kept")
    assert csv_columns("out.csv")["kept"][0] == first

    release(f"in.{kind}", f"out.{kind}", "--keep", "kept")
    table, about = read(f"out.{kind}")
    assert table["kept"] == stored
    assert about.original_variable_types == {"kept": shown, "drawn": shown}
    # A number is drawn afresh inside its bin, which is narrower than this.
    assert max(abs(a - b) for a, b in zip(table["drawn"], stored, strict=True)) < 15 * step
    other = "out.sav" if kind == "dta" else "out.dta"
    release(f"in.{kind}", other, "--keep", "kept")
    twofold("evaluate", f"in.{kind}", other, "--keep", "kept")


@pytest.mark.parametrize(("kind", "shown", "step"), [("sav", "DTIME11", 4000), ("dta", "%tw", 1)])
def test_durations_and_weeks_keep_their_format(release, draft, kind, shown, step):
    write(f"in.{kind}", {"x": [step * n for n in range(300)] * 2}, variable_format={"x": shown})
    assert draft(f"in.{kind}")["x"].get("type") == ("duration" if kind == "sav" else None)
    release(f"in.{kind}", f"out.{kind}")
    assert read(f"out.{kind}")[1].original_variable_types == {"x": shown}


def test_dates_that_show_months_stay_the_first_of_a_month(release):
    months = [datetime.date(2020 + n // 12, n % 12 + 1, 1) for n in range(30)]
    table = {"x": [(month - datetime.date(1582, 10, 14)).total_seconds() for month in months] * 3}
    write("in.sav", table, variable_format={"x": "MOYR8"})
    release("in.sav", "out.sav")
    assert read("out.sav")[0] == table


def test_a_schema_may_describe_months_by_their_stored_numbers(release):
    write("in.dta", {"month": [700, 701]}, variable_format={"month": "%tm"})
    release(
        "in.dta", "out.dta", columns=[{"name": "month", "type": "integer", "bins": [700, 701, 702]}]
    )
    table, about = read("out.dta")
    assert (table, about.original_variable_types) == ({"month": [700, 701]}, {"month": "%tm"})


def test_long_texts_with_similar_names_stay_whole(release):
    names = ["Q1", "Q11", "Q12", "comment_one", "comment_two", "V4_A", "V00001", "年龄年龄年龄"]
    table = {name: [f"{name} {'word ' * 150}end", "short"] for name in names} | {"sex": ["F", "M"]}
    pd.DataFrame(table).to_csv("in.csv", index=False)
    release("in.csv", "out.sav", "--header", "--protect", "sex", "--rest", "keep")
    assert read("out.sav")[0] == table | {"sex": [1, 2]}


@pytest.mark.parametrize("compress", [False, True])
def test_a_long_text_whose_hidden_name_collides_is_never_cut(release, compress):
    def run(second, status):
        table = {"Q2": ["a" * 300] * 2, second: ["b" * 600] * 2, "sex": [1, 2]}
        about = {"column_labels": ["First", None, "Sex"], "note": "Wave 1", "compress": compress}
        write("in.sav", table, {"sex": {1: "F", 2: "Not a woman"}}, {"sex": [8, 9]}, **about)
        return release("in.sav", "out.csv", "--protect", "sex", "--rest", "keep", status=status)

    # The second segment of Q2 is called Q21.
    assert "hidden name is not unique" in run("Q21", 3).stderr
    run("Q3", 0)
    assert csv_columns("out.csv")["Q3"] == ["b" * 600] * 2


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_long_names_that_differ_anywhere_are_found_again(release, twofold, kind):
    names = [f"{'How often ' * 20}{a}{' at work?' * 20} [{b}]" for a, b in ("xy", "xz", "wy")]
    pd.DataFrame({name: ["never", "often", name[-2]] * 9 for name in names}).to_csv(
        "in.csv", index=False
    )
    release("in.csv", f"out.{kind}")
    assert len(set(read(f"out.{kind}")[1].column_labels)) == 3
    twofold("evaluate", "in.csv", f"out.{kind}")


def test_labels_too_long_for_spss_are_never_cut(release):
    long = ["x" * 130 + end for end in "ab"]
    write("in.dta", {"q": [1, 2] * 9}, {"q": dict(enumerate(long, 1))})
    assert "120 bytes" in release("in.dta", "out.sav").stderr
    assert read("out.sav")[0] == {"q": long * 9}


def test_long_strings_of_format_119_are_refused(release):
    frame = pd.DataFrame({"note": ["one", "two"] * 9, "sex": ["F", "M"] * 9})
    for version in (118, 119):
        frame.to_stata(f"{version}.dta", version=version, convert_strl=["note"], write_index=False)
    release("118.dta", "out.csv", "--keep", "note")
    assert csv_columns("out.csv") == frame.to_dict("list")
    assert "strL" in release("119.dta", "out.csv", "--keep", "note", status=3).stderr
    release(
        "119.dta",
        "out.csv",
        columns=[{"name": "note", "role": "drop"}, {"name": "sex", "values": ["F", "M"]}],
    )


@pytest.mark.parametrize("catalogue", ["in.sas7bcat", "formats.sas7bcat"])
@pytest.mark.parametrize(("name", "kind"), [("in.sas7bdat", "sas7bdat"), ("in.xpt", "xport")])
def test_sas_is_read_with_its_catalogue(release, name, kind, catalogue):
    table = {
        "SMOKES": [1, 2, -7, ".A", "._", None],
        "SEEN": [0, 366] * 3,
        "AT": [25_320] * 6,
        "TOWN": ["Kyiv", "北京"] * 3,
    }
    sas.write_data_set(name, table, {"SMOKES": "YESNO", "SEEN": "MMDDYY10", "AT": "TIME8"}, kind)
    kept = ["--protect", "SMOKES", "--rest", "keep"]
    assert "in.sas7bcat" in release(name, "out.csv", *kept).stderr
    assert csv_columns("out.csv") == {
        "SMOKES": ["1", "2", "-7", ".a", "._", ""],
        "SEEN": ["1960-01-01", "1961-01-01"] * 3,
        "AT": ["07:02:00"] * 6,
        "TOWN": table["TOWN"],
    }
    labels = {1: "Yes", 2: "No", -7: "Refused", 3: "Unused"}
    sas.write_catalogue(catalogue, "YESNO", labels)
    release(name, "out.dta", *kept)
    released, about = read("out.dta")
    assert released["SMOKES"] == [1, 2, -7, "a", "z", None]
    assert about.variable_value_labels == {"SMOKES": labels | {"z": "._"}}
    release(name, name.replace("in", "out"), *kept, status=2)


@pytest.mark.parametrize("bits", [32, 64])
def test_deleted_rows_of_sas_are_not_taken_for_people(release, bits):
    sas.write_data_set("in.sas7bdat", {"HIV": ["no", "yes", "no"]}, bits=bits)
    release("in.sas7bdat", "out.csv")
    assert csv_columns("out.csv") == {"HIV": ["no", "yes", "no"]}
    content = bytearray(Path("in.sas7bdat").read_bytes())
    # The eighth word of the subheader with this signature counts the deleted rows.
    content[content.index(b"\xf7" * 4) + 7 * bits // 8] = 1
    Path("in.sas7bdat").write_bytes(content)
    assert "rows that were deleted" in release("in.sas7bdat", "out.csv", status=3).stderr


def test_a_transport_file_is_refused_rather_than_misread(release):
    sas.write_data_set(
        "in.xpt", {"ID": list(range(30)), "HIV": ["SECRET", "no"] * 15}, kind="xport"
    )
    whole = Path("in.xpt").read_bytes()
    for damaged, cause in [
        (whole + whole[240:], "several data sets"),
        (whole[:-7], "ends early"),
        (whole[:-80], "ends early"),
    ]:
        Path("in.xpt").write_bytes(damaged)
        message = release("in.xpt", "out.csv", "--keep", "ID", status=3).stderr
        assert cause in message
        assert "SECRET" not in message


def test_a_last_person_does_not_vanish_in_the_padding_of_a_transport_file(release):
    hiv = {"name": "HIV", "values": ["no", "yes"], "nullable": True}
    sas.write_data_set("in.xpt", {"HIV": ["no", "no", "yes"]}, kind="xport")
    assert "last person" in release("in.xpt", "out.csv", columns=[hiv], status=3).stderr
    sas.write_data_set("in.xpt", {"HIV": ["no", "no", None], "ID": ["a", "b", "c"]}, kind="xport")
    release("in.xpt", "out.csv", columns=[hiv, {"name": "ID", "role": "drop"}])
    assert csv_columns("out.csv") == {"HIV": ["no", "no", ""]}
