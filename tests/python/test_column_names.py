"""A frame read from a file without a header has a person for its names, who must stay private."""

import pyarrow as pa
import pytest

import twofold

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")


def test_a_person_who_became_the_names_of_a_frame_is_not_published(people):
    first = [str(cell) for cell in people.iloc[0]]
    with pytest.raises(twofold.InputError, match="look like a person") as raised:
        twofold.release(people[1:].set_axis(first, axis=1), epsilon=20, trust="curator")
    assert raised.value.place == {"file": "the frame"}
    assert first[1] not in str(raised.value)


def test_numbered_columns_and_ticked_answers_are_not_taken_for_a_person():
    frame = pa.table({"0": [0, 1] * 500, "1": [1, 2] * 500, "Asthma": ["Asthma", None] * 500})
    released = twofold.release(frame, epsilon=20, trust="curator").table
    assert released.column_names == frame.column_names


def named(names):
    return pa.table({name: [1, 2] * 500 for name in names.split()})


@pytest.mark.parametrize(
    "names", ["35 682 7.63", "73 82653", "pilot 44 23153", "X35 X682 X7", "0 1 0.1 1.1 0.2"]
)
def test_a_persons_numbers_are_not_published_as_names(names):
    with pytest.raises(twofold.InputError, match="look like a person"):
        twofold.release(named(names), epsilon=20, trust="curator")


@pytest.mark.parametrize(
    "names",
    ["2010 2020", "2021 2020 2019", "1.1 1.2 2.1", "101 205 330 990", "X3 X1 X2", "a b c 700 5"],
)
def test_years_and_the_numbers_of_questions_are_names(names):
    released = twofold.release(named(names), epsilon=20, trust="curator").table
    assert released.column_names == names.split()


def test_a_schema_does_not_quote_a_person_who_became_the_names():
    schema = {"columns": [{"name": name, "values": ["a", "b"]} for name in ("one", "two")]}
    with pytest.raises(twofold.InputError, match="column 1 is not among") as raised:
        twofold.release(pa.table({"Secret": ["a"], "Hidden": ["b"]}), epsilon=1, schema=schema)
    assert "Secret" not in str(raised.value)
