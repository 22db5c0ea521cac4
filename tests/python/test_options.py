"""The one table of options, against what is written by hand beside it."""

import inspect
import typing

import pytest

import twofold
from twofold import _core

FUNCTIONS = [name for name in twofold.__all__ if inspect.isfunction(getattr(twofold, name))]
# Printing is the program's affair, and the parts of a table are Spark's.
NOT_KEYWORDS = {"json", "quiet", "no_header", "source", "disjoint", "types", "part_secret"}


@pytest.mark.parametrize("verb", FUNCTIONS)
def test_a_function_takes_every_option_of_its_verb(verb):
    parameters = dict(inspect.signature(getattr(twofold, verb)).parameters)
    if options := parameters.pop("options", None):
        parameters |= typing.get_args(options.annotation)[0].__annotations__
    # `plan --rows` is the function `forecast`.
    elsewhere = {"rows"} if verb == "plan" else set()
    assert parameters.keys() == _core.keywords(verb).keys() - NOT_KEYWORDS - elsewhere
