"""The program and the browser client, against the same definition of a report's distribution."""

import json
import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, pairwise, product

import pytest

from support.collecting import CLIENT, lines_of, make_plan, run_client, write_lines
from support.keys import write_key

DRAWS = 60_000
GROUPS = ["--question-columns", "auto"]
MATRIX = [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.25, 0.15, 0.6]]


@dataclass
class Case:
    sizes: list[int]
    truth: list[int]
    options: list
    # What each question may spend; None for the schema's matrix.
    epsilon: float | None
    # The greatest width, the most columns in a question, and the most questions asked.
    shape: tuple[int, int, int]


CASES = {
    "uniform": Case([4], [3], ["--column-epsilon", 2, "--method", "uniform"], 2, (1, 1, 1)),
    "subset": Case([7], [4], ["--column-epsilon", 1], 1, (2, 1, 1)),
    "large subset": Case([70], [0], ["--column-epsilon", 3], 3, (3, 1, 1)),
    "matrix": Case([3], [2], ["--column-epsilon", 2, "--method", "invariant"], None, (1, 1, 1)),
    "pairs": Case([2, 3, 2], [1, 1, 0], ["--epsilon", 1], 1, (2, 2, 1)),
    "group": Case([2, 3, 2, 2], [1, 2, 0, 1], ["--epsilon", 3.5, *GROUPS], 3.5, (1, 3, 1)),
    "all asked": Case([2, 2], [0, 1], ["--column-epsilon", 1], 1, (1, 1, 2)),
    "some asked": Case([40] * 4, [0, 9, 20, 39], ["--epsilon", 8], 4, (1, 1, 2)),
}


def plan_for(twofold, case):
    columns = "".join(
        f'[[columns]]\nname = "c{c}"\nvalues = {json.dumps([f"v{v}" for v in range(size)])}\n'
        for c, size in enumerate(case.sizes)
    )
    plan = make_plan(
        twofold, columns + ("" if case.epsilon else f"matrix = {MATRIX}"), *case.options
    )
    assert case.shape == (
        max(question["width"] for question in plan["questions"]),
        max(len(question["columns"]) for question in plan["questions"]),
        max(form["ask"] for form in plan["forms"]),
    )
    return plan


def from_program(twofold, case, _plan):
    header = ",".join(f"c{c}" for c in range(len(case.truth)))
    write_lines("people.csv", [header] + [",".join(f"v{v}" for v in case.truth)] * DRAWS)
    write_key("key", "01" * 32)
    twofold(
        "randomize",
        "people.csv",
        "--plan",
        "plan.json",
        "--key",
        "key",
        "--no-shuffle",
        "-o",
        "r.jsonl",
    )
    return Counter(lines_of("r.jsonl"))


def from_client(_twofold, case, plan, client=CLIENT):
    person = {"answers": {f"c{c}": f"v{v}" for c, v in enumerate(case.truth)}}
    return run_client(plan, [person], draws=DRAWS, client=client)["people"][0]["counts"]


def sets_of(case, question):
    """Every set with its probability. One that holds the true code is e^ε times as likely."""
    truth = 0
    for name in question["columns"]:
        truth = truth * case.sizes[int(name[1:])] + case.truth[int(name[1:])]
    if not case.epsilon:
        return {(code,): chance for code, chance in enumerate(MATRIX[truth])}
    sets = combinations(range(question["size"]), question["width"])
    weights = {codes: math.exp(case.epsilon * (truth in codes)) for codes in sets}
    total = sum(weights.values())
    return {codes: weight / total for codes, weight in weights.items()}


def definition(case, plan):
    """Every possible (fold, answers) with its probability."""
    sets = [sets_of(case, question) for question in plan["questions"]]
    total = sum(form["weight"] for form in plan["forms"])
    for form in plan["forms"]:
        draws = list(combinations(form["questions"], form["ask"]))
        for asked, fold in product(draws, (0, 1)):
            for chosen in product(*(sets[q].items() for q in asked)):
                answers = tuple(zip(asked, (codes for codes, _ in chosen), strict=True))
                chance = math.prod(p for _, p in chosen) * form["weight"] / total / len(draws) / 2
                yield (fold, answers), chance


def events(reports):
    """How often each report occurs, and coarser events, which show what is spread too thinly."""
    found = Counter()
    for (fold, answers), share in reports:
        codes = [(q, code) for q, codes in answers for code in codes]
        asked = tuple(q for q, _ in answers)
        for event in [(fold, answers), ("fold", fold), ("asked", asked), *codes, *pairwise(codes)]:
            found[event] += share
    return found


def worst_excess(case, plan, counts):
    """Above 1, some event's frequency is one that correct code gives for one seed in 10^9."""
    assert sum(counts.values()) == DRAWS
    reports = [(json.loads(line), count / DRAWS) for line, count in counts.items()]
    seen = events(
        ((report["fold"], tuple((a["q"], tuple(a["set"])) for a in report["answers"])), share)
        for report, share in reports
    )
    expected = events(definition(case, plan))
    if not seen.keys() <= expected.keys():
        return math.inf
    # Bernstein's inequality, summed over both sides of every event.
    budget = math.log(2 * len(expected) / 1e-9) / DRAWS
    return max(
        abs(seen[event] - p) / (math.sqrt(2 * abs(p * (1 - p)) * budget) + 2 * budget / 3)
        for event, p in expected.items()
    )


@pytest.mark.parametrize("randomizer", [from_program, from_client])
@pytest.mark.parametrize("name", CASES)
def test_reports_follow_the_definition(twofold, name, randomizer):
    plan = plan_for(twofold, CASES[name])
    assert worst_excess(CASES[name], plan, randomizer(twofold, CASES[name], plan)) < 1


@pytest.mark.parametrize("randomizer", [from_program, from_client])
def test_the_check_catches_ten_percent_overspend(twofold, randomizer):
    honest = CASES["uniform"]
    case = Case(honest.sizes, honest.truth, ["--column-epsilon", 2.2], honest.epsilon, honest.shape)
    plan = plan_for(twofold, case)
    assert worst_excess(case, plan, randomizer(twofold, case, plan)) > 1


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        pytest.param("subset", "ascending(set.concat(", "(set.concat(", id="true value first"),
        pytest.param("subset", "below(top + 1)", "below(top || 1)", id="biased choice"),
        pytest.param("uniform", "other < truth ? other : other + 1", "other + 1", id="no skip"),
        pytest.param("matrix", "matrix[truth]", "matrix[0]", id="wrong row"),
        pytest.param("pairs", "truth * size + code", "truth + code", id="wrong pair code"),
        pytest.param("pairs", "({ weight }) => weight", "() => 1", id="even forms"),
        pytest.param("all asked", "fold: below(2)", "fold: truthOf(questions[0])", id="leaky fold"),
    ],
)
def test_the_check_catches_a_broken_client(twofold, name, right, wrong):
    assert right in CLIENT
    plan = plan_for(twofold, CASES[name])
    counts = from_client(twofold, CASES[name], plan, CLIENT.replace(right, wrong))
    assert worst_excess(CASES[name], plan, counts) > 1
