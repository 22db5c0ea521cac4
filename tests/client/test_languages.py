"""A survey in its respondents' language."""

import re
import tomllib
from pathlib import Path

import pytest

from support.collecting import ROOT, load, make_plan
from support.survey import SERVE, serving

COLUMNS = """columns = [
  { name = "pay", label = "€", type = "decimal", digits = 1, bins = [0, 5, 100, 9000] },
  { name = "born", label = "*", type = "date", bins = [1980-01-01, 1980-04-01, 2020-01-01] },
  { name = "room", label = "#", role = "keep", values = ["1", "2"] },
]"""
SHIPPED = ["de", "fr", "es", "zh", "ar"]
ENGLISH = tomllib.loads((ROOT / "src/language/en.toml").read_text())


def plan_in(twofold, language, columns=COLUMNS):
    return make_plan(twofold, f'language = "{language}"\n{columns}', "--column-epsilon", 40)


def understood(person, **typed):
    person.fill_in(**typed)
    text = person.text(f"[data-column={next(iter(typed))}] .understood")
    return re.sub("[\u2068\u2069]", "", text)


def codes():
    return [answer["set"][0] for answer in load("reports.jsonl")["answers"]]


def test_a_survey_in_german(twofold, person, browser):
    plan_in(twofold, "de")
    with serving() as address:
        person.open(address)
        assert browser.run("return document.documentElement.lang") == "de"
        assert "Geben Sie eine Zahl ein: 0 bis 8999,9." in person.text()
        assert browser.find("[data-column=born] input").get_property("placeholder") == "TT.MM.JJJJ"
        for typed, meant in [("7,5", "7,5"), ("7.5", "7,5"), ("1.200,5", "1200,5")]:
            assert understood(person, pay=typed) == f"Verstanden als {meant}"
        for wrong in ("1,200", "1,200.5", "1.20.0"):
            assert understood(person, pay=wrong) == ""
        for wrong in ("31.2.1980", "3.4.80"):
            assert understood(person, born=wrong) == ""
        person.press("#send", "Bitte prüfen Sie diese Antwort")
        assert understood(person, pay="1.200") == "Verstanden als 1200"
        assert understood(person, born="3.4.1980") == "Verstanden als 3. April 1980"
        person.fill_in(room="1")
        person.press("#send", "Vielen Dank")
    assert codes() == [2, 1]
    assert browser.errors() == []


def test_a_survey_in_arabic(twofold, person, browser):
    plan_in(twofold, "ar")
    with serving() as address:
        person.open(address)
        person.press("#asking summary")
        assert not re.search("[A-Za-z]", person.text())
        box = "return document.querySelector(arguments[0]).getBoundingClientRect().left"
        assert browser.run(box, ".choice input") > 375 / 2
        assert browser.run(box, "#send") > 375 / 2
        assert browser.run("return document.documentElement.scrollWidth") == 375
        assert re.search("7.5$|٧٫٥$", understood(person, pay="٧٫٥"))
        assert "أبريل" in understood(person, born="٣/٤/١٩٨٠")
        person.fill_in(room="2")
        person.press("#send", "شكرًا لك")
        person.press("#sent summary")
        assert not re.search("[A-Za-z]", person.text("#explained"))
    assert codes() == [1, 1]


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        (
            "en-US",
            ["1,200", "3/4/1980 9:05", "4/1980"],
            ["1200", "March 4, 1980 09:05", "April 1980"],
        ),
        (
            "fr",
            ["1 200,5", "3/4/1980 19:05", "1980-4"],
            ["1200,5", "3 avril 1980 19:05", "avril 1980"],
        ),
        (
            "zh",
            ["１２００", "1980年4月3日 9:05", "1980/4"],
            ["1200", "1980年4月3日 09:05", "1980年4月"],
        ),
    ],
)
def test_numbers_and_dates_are_read_by_the_language(twofold, person, language, typed, meant):
    columns = """columns = [
      { name = "a", type = "decimal", bins = [0, 5, 9000] },
      { name = "b", type = "timestamp", bins = [1980-01-01, 1980-04-01, 2020-01-01] },
      { name = "c", type = "month", bins = ["1980-01", "1980-04", "2020-01"] },
    ]"""
    plan_in(twofold, language, columns)
    with serving() as address:
        person.open(address)
        for name, text, words in zip("abc", typed, meant, strict=True):
            assert understood(person, **{name: text}).endswith(f" {words}")
        person.press("#send")
        person.browser.wait_until(Path("reports.jsonl").read_text)


@pytest.mark.parametrize("language", SHIPPED)
def test_a_shipped_language_has_every_sentence_and_figure(twofold, language):
    own = tomllib.loads(twofold("sentences", "--language", language).stdout)
    for table, sentences in ENGLISH.items():
        assert own[table].keys() == sentences.keys()
        for key, sentence in sentences.items():
            # Where the unit's name would need an ending, a language may say "unit".
            needed = set(re.findall(r"\{\w+\}", sentence)) - {"{unit}"}
            assert needed <= set(re.findall(r"\{\w+\}", own[table][key])), key


def test_one_file_replaces_a_sentence_or_adds_a_language(twofold, person):
    Path("own.toml").write_text('[survey]\nsend = "<b>Ab</b>"\nloading = "<i>&"')
    for language, rest, warned in [("de", "Nicht geschützt", False), ("sw", "Not protected", True)]:
        plan_in(twofold, language)
        with serving("--sentences", "own.toml") as address:
            warning = f"lacks {len(ENGLISH['survey']) - 2} sentences, for which English is used"
            assert (warning in Path("server.log").read_text()) == warned
            person.open(address)
        assert person.text("#send") == "<b>Ab</b>"
        assert rest in person.text()
        assert not person.browser.find_all("b, i")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[survey]\nsennd = "x"', '"send"'),
        ('[survey]\nunderstood = "{valeur}"', "Understood as {value}"),
        ('[survey]\nunderstood = "{value"', "stands for nothing"),
        ('[style]\ndirection = "up"', "rtl"),
        ("[survey]\nsend = 1", "line 2"),
    ],
)
def test_a_wrong_file_is_refused_at_the_start(twofold, text, advice):
    plan_in(twofold, "de")
    Path("own.toml").write_text(text)
    options = ("--port", 0, "--sentences", "own.toml")
    assert advice in twofold(*SERVE, *options, status=3, timeout=60).stderr


def test_the_language_is_a_tag_and_no_part_of_the_plans_id(twofold):
    assert plan_in(twofold, "de")["id"] == plan_in(twofold, "zh-Hans-SG")["id"]
    Path("s.toml").write_text(f'language = "German"\n{COLUMNS}')
    refusal = twofold("plan", "--schema", "s.toml", "--epsilon", 1, "--rows", 9, status=3)
    assert 'such as "de"' in refusal.stderr
