"""The one table of options, against what is written by hand beside it."""

import inspect
import re
import typing

import pytest

import twofold
from twofold import _core

FUNCTIONS = [name for name in twofold.__all__ if inspect.isfunction(getattr(twofold, name))]
# Printing is the program's affair, and the parts of a table are Spark's.
NOT_KEYWORDS = {"json", "quiet", "no_header", "no_shuffle"}
NOT_KEYWORDS |= {"source", "disjoint", "types", "part_secret", "curated", "counts"}


@pytest.mark.parametrize("verb", [name for name in FUNCTIONS if name != "interval"])
def test_a_function_takes_every_option_of_its_verb(verb):
    parameters = dict(inspect.signature(getattr(twofold, verb)).parameters)
    if options := parameters.pop("options", None):
        parameters |= typing.get_args(options.annotation)[0].__annotations__
    # `plan --rows` is the function `forecast`.
    elsewhere = {"rows"} if verb == "plan" else set()
    assert parameters.keys() == _core.keywords(verb).keys() - NOT_KEYWORDS - elsewhere


def test_messages_name_options_as_values_that_exist(cli, root):
    verbs = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.MULTILINE)
    known = {keyword for verb in verbs for keyword in _core.keywords(verb)}
    sources = {str(path.relative_to(root)): path.read_text() for path in root.glob("src/**/*.cc")}
    named = re.findall(r'\bOption\("([^"]*)"\)', "".join(sources.values()))
    assert {name.replace("-", "_") for name in named} - known == set()
    flags = "|".join(keyword.replace("_", "-") for keyword in known)
    literal = re.compile(rf'^[^/\n]*"[^"\n]*(?<!var\()--({flags})\b(?!:)', re.MULTILINE)
    # The help is the program's, and the notes among figures are the same for every front end.
    assert {name for name, text in sources.items() if literal.search(text)} == {
        "src/verbs/options.cc",
        "src/inspect/audit/audit_output.cc",
        "src/inspect/evaluate/evaluate.cc",
    }


def test_a_users_text_that_looks_like_a_flag_stays_as_it_is(people, schema):
    with pytest.raises(twofold.UsageError, match=r'^`keep` names "the --key",'):
        twofold.release(people, epsilon=4, schema=schema, keep="the --key")
    with pytest.raises(twofold.InputError, match=r"^--key: "):
        twofold.release(people, epsilon=4, schema="--key")
