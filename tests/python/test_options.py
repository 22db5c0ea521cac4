"""The one table of options, against what is written by hand beside it."""

import inspect
import re
import typing

import pytest

import twofold
from twofold._entry import kinds_of

FUNCTIONS = [name for name in twofold.__all__ if inspect.isfunction(getattr(twofold, name))]
# The parts of a table are Spark's.
NOT_KEYWORDS = {"disjoint", "types", "part_secret", "curated", "counts"}


@pytest.mark.parametrize("verb", [name for name in FUNCTIONS if name != "interval"])
def test_a_function_takes_every_option_of_its_verb(verb):
    parameters = dict(inspect.signature(getattr(twofold, verb)).parameters)
    if options := parameters.pop("options", None):
        parameters |= typing.get_args(options.annotation)[0].__annotations__
    # `plan --rows` is the function `forecast`.
    elsewhere = {"rows"} if verb == "plan" else set()
    assert parameters.keys() == kinds_of(verb).keys() - NOT_KEYWORDS - elsewhere


def test_messages_name_options_as_values_that_exist(cli, root):
    verbs = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.MULTILINE)
    known = {keyword for verb in verbs if verb != "app" for keyword in kinds_of(verb)}
    known |= {"json", "quiet", "no_header", "no_shuffle"}
    sources = {str(path.relative_to(root)): path.read_text() for path in root.glob("src/**/*.cc")}
    named = re.findall(r'\bOption\("([^"]*)"\)', "".join(sources.values()))
    assert {name.replace("-", "_") for name in named} - known == set()
    flags = "|".join(keyword.replace("_", "-") for keyword in known)
    literal = re.compile(rf'^[^/\n]*"[^"\n]*(?<!var\()--({flags})\b(?!:)', re.MULTILINE)
    # The help is the program's.
    assert [name for name, text in sources.items() if literal.search(text)] == [
        "src/verbs/options.cc"
    ]


def test_a_users_text_that_looks_like_a_flag_stays_as_it_is(people, schema):
    with pytest.raises(twofold.UsageError, match=r'^`keep` names "the --key",'):
        twofold.release(people, epsilon=4, schema=schema, keep="the --key")
    with pytest.raises(twofold.InputError, match=r"^--key: "):
        twofold.release(people, epsilon=4, schema="--key")


def test_an_error_has_its_place_and_its_options(tmp_path):
    (tmp_path / "in.csv").write_text("smoker\n" + "yes\nno\n" * 5 + "peut-être\n")
    schema = {"columns": [{"name": "smoker", "values": ["no", "yes"]}]}
    with pytest.raises(twofold.InputError) as raised:
        twofold.release(tmp_path / "in.csv", epsilon=4, schema=schema)
    assert raised.value.place == {"file": str(tmp_path / "in.csv"), "line": 12, "column": "smoker"}
    assert raised.value.options == ("encoding",)
    assert str(raised.value).endswith("with `encoding`.")


@pytest.mark.parametrize("keyword", ["keep", "id"])
def test_a_column_in_place_of_its_name_is_not_quoted(people, schema, keyword):
    with pytest.raises(twofold.UsageError, match="cells of a column") as raised:
        twofold.release(people, epsilon=4, schema=schema, **{keyword: people["sex"]})
    assert "ale" not in str(raised.value)


def test_a_tables_text_in_place_of_its_path_is_not_quoted(schema):
    with pytest.raises(twofold.UsageError, match=r"^`data` takes the path .* not its text\.$"):
        twofold.release("sex\nFemale\n", epsilon=4, schema=schema)


def test_a_zero_byte_does_not_end_the_path_of_reports(people, schema):
    plan = twofold.plan(schema, epsilon=4)
    twofold.randomize(people, plan, output="reports.jsonl")
    with pytest.raises(twofold.UsageError, match="path of a file"):
        twofold.tally("reports.jsonl\0.old", plan)
