"""A frame read from a file without a header has a person for its names, who must stay private."""

import random
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import twofold

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")

CELLS = {
    "number": range(5000),
    "date": [f"19{year}-03-{day}" for year in range(40, 99) for day in range(10, 29)],
    "dummy": [0, 1],
    "scale": [1, 2, 3, 4, 5],
    "yes": ["yes", "no"],
    "no": ["no"],
    "truth": [True, False],
    "job": ["Self-employed", "Nurse"],
    "smoker": ["Smoker", "Non-smoker"],
    "tick": ["Asthma", None],
}


def table_of(names, kinds):
    draw = random.Random(0)
    return pa.table(
        {
            name: draw.choices(CELLS[kind], k=2000)
            for name, kind in zip(names.split(","), kinds.split(), strict=True)
        }
    )


def released(table, **options):
    return twofold.release(table, epsilon=20, trust="curator", **options).table


def test_a_person_who_became_the_names_of_a_frame_is_not_published(people):
    first = [str(cell) for cell in people.iloc[0]]
    with pytest.raises(twofold.InputError, match="look like a person") as raised:
        released(people[1:].set_axis(first, axis=1))
    assert raised.value.place == {"file": "the frame"}
    assert first[1] not in str(raised.value)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize("answers", [("yes", "no"), ("1", "0"), ("True", "False"), ("HIV", "")])
def test_the_numbers_that_a_reader_gives_repeated_answers_do_not_hide_a_person(read, answers):
    draw = random.Random(0)
    Path("in.csv").write_text("\n".join(",".join(draw.choices(answers, k=6)) for _ in range(2000)))
    with pytest.raises(twofold.InputError, match="look like a person"):
        released(read("in.csv"))


@pytest.mark.parametrize(
    ("names", "kinds"),
    [
        ("35,682,7.63", "number number number"),
        ("1,47,181,52310", "number number number number"),
        ("47,Bishop", "number job"),
        ("1961-03-04,1999-02-11", "date date"),
        ("X1961.03.04,X47", "date number"),
        ("Self.employed,HIV", "job yes"),
        ("_47,Self_employed", "number job"),
        ("yes...1,yes...2", "yes yes"),
        ("no,no.1", "no no"),
        ("2,4,5", "scale scale scale"),
        ("Asthma,Unnamed: 1", "tick tick"),
        ("Unnamed: 0,Asthma", "tick tick"),
        ("Asthma,", "tick tick"),
        ("TRUE.,FALSE.,TRUE..1", "truth truth truth"),
        ("2020-03-11T10:31:00Z,Bishop", "date job"),
        ("1.234e-06,4.1E3", "number number"),
    ],
)
def test_a_persons_cells_are_not_published_as_names(names, kinds):
    table = table_of(names, kinds)
    with pytest.raises(twofold.InputError, match="look like a person"):
        released(table)
    assert released(table, header=True).column_names[0] == table.column_names[0]


@pytest.mark.parametrize(
    ("names", "kinds"),
    [
        ("0,1", "dummy scale"),
        ("0,1,3,4,5", "dummy scale number number scale"),
        ("X1,X2,X4", "number number number"),
        ("sex,Asthma", "dummy tick"),
        ("X1,X2,y", "number scale number"),
        ("2010,2015,2020", "number number number"),
        ("2021,2020,2019", "number number number"),
        ("1.1,1.9,1.10,2.1", "scale scale scale scale"),
        ("250,401,272,X60", "dummy dummy dummy dummy"),
        ("smoker,age", "smoker number"),
        ("q,q_1,q.2", "yes yes yes"),
        ("Unnamed: 0,job", "dummy job"),
    ],
)
def test_years_codes_and_ticked_answers_are_names(names, kinds):
    assert released(table_of(names, kinds)).column_names == names.split(",")


def test_the_program_takes_the_stewards_word_for_a_typed_file(cli):
    pq.write_table(table_of("1990,2005,2010", "number number number"), "in.parquet")
    release = ("release", "in.parquet", "-o", "out.csv", "--epsilon", 20, "--trust", "curator")
    assert "pass --header" in cli(*release, status=3).stderr
    cli(*release, "--header")
    assert Path("out.csv").read_text().startswith("1990,2005,2010\n")


def test_a_schema_does_not_quote_a_person_who_became_the_names():
    schema = {"columns": [{"name": name, "values": ["a", "b"]} for name in ("one", "two")]}
    with pytest.raises(twofold.InputError, match="column 1 is not among") as raised:
        twofold.release(pa.table({"Secret": ["a"], "Hidden": ["b"]}), epsilon=1, schema=schema)
    assert "Secret" not in str(raised.value)
