"""What the browser client accepts and refuses, and its package."""

import json
import subprocess
import tarfile
from pathlib import Path

import pytest

from support.collecting import (
    CLIENT,
    PEOPLE_SCHEMA,
    lines_of,
    load,
    make_plan,
    run_client,
    tool,
    write_lines,
)

COLUMNS = """
missing = ["NA"]
columns = [
  { name = "job", values = ["Clerk", "Caf\u00e9", "Other"], nullable = true, other = "Other" },
  { name = "age", type = "integer", bins = [0, 18, 65, 120] },
  { name = "pay", type = "decimal", digits = 2, bins = [-1, 0.29, 4.35, 9], nullable = true },
  { name = "day", type = "date", bins = ["2020-01-01", "2024-02-29", "2030-01-01"] },
  { name = "town", role = "keep" },
  { name = "email", role = "drop" },
]
"""
PERSON = {"job": "Clerk", "age": 30, "pay": 1, "day": "2021-01-01"}
KEPT = {"town": "北京"}


@pytest.fixture
def exact_plan(twofold):
    return make_plan(twofold, COLUMNS, "--column-epsilon", 40)


def test_answers_get_the_same_codes_as_in_the_program(twofold, exact_plan):
    changes = [{"job": v} for v in [" clerk ", "Cafe\u0301", "Pilot", "NA", "", None]]
    changes += [{"age": v} for v in [-4, 17, 17.9, "18", 64, 65, 500, "1e1"]]
    changes += [{"pay": v} for v in [0.28, 0.289, 0.29, "4.35", 4.349, None]]
    changes += [{"day": v} for v in ["1969-07-20", "2024-02-28", "2024-02-29", "2040-01-01"]]
    people = [PERSON | change for change in changes]
    rows = [",".join("" if v is None else str(v) for v in p.values()) + ",北京" for p in people]
    write_lines("people.csv", ["job,age,pay,day,town", *rows])
    twofold("randomize", "people.csv", "--plan", "plan.json", "-o", "program.jsonl", "--no-shuffle")

    results = run_client(exact_plan, [{"answers": p, "kept": KEPT} for p in people])["people"]
    for result, line in zip(results, lines_of("program.jsonl"), strict=True):
        for field in ["format", "plan", "answers", "kept"]:
            assert result["report"][field] == json.loads(line)[field]
    write_lines("client.jsonl", [json.dumps(result["report"]) for result in results])
    twofold("tally", "client.jsonl", "--plan", "plan.json", "-o", "tally.json")
    assert load("tally.json")["rows"] == len(people)


def test_wrong_answers_are_refused_without_being_shown(exact_plan):
    cases = [
        (PERSON | {"age": "SECRET"}, KEPT, '"age": the plan has no place'),
        (PERSON | {"age": "0x10"}, KEPT, '"age": the plan has no place'),
        (PERSON | {"age": None}, KEPT, '"age" needs an answer'),
        (PERSON | {"day": "2023-02-30"}, KEPT, '"day": the plan has no place'),
        (PERSON | {"jbo": "SECRET"}, KEPT, 'no "jbo"'),
        ({"job": "Clerk"}, KEPT, 'no value for column "age"'),
        (PERSON | {"town": "SECRET"}, {}, '"town" unprotected'),
        (PERSON, KEPT | {"job": "SECRET"}, '"job" belongs in `answers`'),
        (PERSON, {"town": "SECRET\ud800"}, "not valid text"),
        (PERSON, {"town": "SECRET" * 200_000}, "too long"),
    ]
    results = run_client(exact_plan, [{"answers": a, "kept": k} for a, k, _ in cases])["people"]
    for result, (_, _, cause) in zip(results, cases, strict=True):
        assert cause in result["error"]
        assert "SECRET" not in result["error"]


def test_a_dropped_column_is_not_sent(exact_plan):
    result = run_client(exact_plan, [{"answers": PERSON | {"email": "SECRET"}, "kept": KEPT}])
    assert "SECRET" not in json.dumps(result["people"][0]["report"])


def test_a_group_is_described_by_its_values(twofold):
    columns = "".join(
        f'[[columns]]\nname = "{name}"\nvalues = {list(name)}\n' for name in ("ab", "cde", "fg")
    )
    plan = make_plan(twofold, columns, "--epsilon", 100, "--question-columns", "auto")
    (person,) = run_client(plan, [{"answers": {"ab": "b", "cde": "d", "fg": "f"}}])["people"]
    assert person["described"] == [{"columns": ["ab", "cde", "fg"], "values": [["b", "d", "f"]]}]


def test_a_curators_plan_is_refused(twofold):
    columns = '[[columns]]\nname = "a"\nvalues = ["x", "y"]\n'
    plan = make_plan(twofold, columns, "--epsilon", 2, "--trust", "curator", "--split", 0.5)
    assert "collects nothing" in run_client(plan)["error"]


def test_a_plan_for_several_rows_is_refused(twofold):
    schema = '[unit]\nid = "id"\nmax_rows = 2\n[[columns]]\nname = "a"\nvalues = ["x", "y"]\n'
    assert "several rows" in run_client(make_plan(twofold, schema, "--epsilon", 2))["error"]


def test_a_pair_is_described_by_its_values(twofold):
    columns = """columns = [{ name = "a", values = ["x", "y"] },
                            { name = "b", type = "integer", bins = [0, 5, 9], nullable = true }]"""
    plan = make_plan(twofold, columns, "--epsilon", 30)
    people = [{"answers": {"a": "y", "b": 2}}, {"answers": {"a": "x", "b": None}}]
    assert [person["described"] for person in run_client(plan, people)["people"]] == [
        [{"columns": ["a", "b"], "values": [["y", "[0, 5)"]]}],
        [{"columns": ["a", "b"], "values": [["x", None]]}],
    ]


@pytest.mark.parametrize(
    "budget",
    [
        ["--epsilon", 0.01],
        ["--epsilon", 4],
        ["--epsilon", 12],
        ["--epsilon", 1000],
        ["--column-epsilon", 0.7, "--method", "secondary"],
    ],
)
def test_epsilon_is_recomputed_as_the_program_does(twofold, budget):
    twofold("plan", "--schema", PEOPLE_SCHEMA, "-o", "plan.json", *budget)
    plan = load("plan.json")
    stated = plan["epsilon_per_person"]
    assert run_client(plan, max_epsilon=stated)["epsilon"] == stated
    overstated = plan | {"epsilon_per_person": 2000}
    assert run_client(overstated)["epsilon"] == pytest.approx(stated, abs=2e-9)
    assert "above" in run_client(plan, max_epsilon=stated * 0.9999)["error"]


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("questions", {"threshold": 2**53 - 2**40}, "claims ε = 1 "),
        ("questions", {"threshold": 1}, "claims ε = 1 "),
        ("questions", {"matrix": [[2**53 - 1, 1], [1, 2**53 - 1]]}, "claims ε = 1 "),
        ("questions", {"matrix": [[2**53, 0], [0, 2**53]]}, "damaged"),
        ("questions", {"matrix": [[1, 1], [2, 2]]}, "damaged"),
        ("questions", {"threshold": 2**53}, "damaged"),
        ("questions", {"threshold": 0.5}, "damaged"),
        ("questions", {"size": 3}, "damaged"),
        ("questions", {"width": 2}, "damaged"),
        ("forms", {"ask": 2, "questions": [0, 1]}, "claims ε = 1 "),
        ("forms", {"ask": 2, "questions": [0, 0]}, "damaged"),
        ("forms", {"weight": 0}, "damaged"),
    ],
)
def test_a_plan_that_breaks_its_promise_is_refused(twofold, part, change, cause):
    columns = 'columns = [{ name = "a", values = ["x", "y"] }, { name = "b", values = ["x", "y"] }]'
    plan = make_plan(twofold, columns, "--epsilon", 1)
    plan[part][0] |= change
    assert cause in run_client(plan)["error"]


@pytest.mark.parametrize(
    "change", [{"bins": [0, 1, 2], "values": ["x", "y", "z"]}, {"values": "xy"}, {"name": "b"}]
)
def test_a_column_whose_codes_could_escape_its_question_is_refused(twofold, change):
    columns = 'columns = [{ name = "a", values = ["x", "y"] }, { name = "b", role = "keep" }]'
    plan = make_plan(twofold, columns, "--epsilon", 1)
    plan["schema"]["columns"][0] |= change
    assert "damaged" in run_client(plan)["error"]


def test_a_bounded_draw_rejects_the_uneven_remainder():
    # 2^53 leaves 2 when divided by 3, so the two largest draws must be thrown away.
    draws = [2**53 - 1, 2**53 - 2, 2**53 - 3]
    words = [word for draw in draws for word in (draw >> 32 << 11, draw & 0xFFFFFFFF)]
    script = f"{CLIENT}\npool.set({words[::-1]}); unused = 6; console.log(below(3), unused);"
    command = [tool("node"), "--input-type=module"]
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [str(draws[2] % 3), "0"]


def test_the_package_packs_installs_and_runs(twofold, root, exact_plan):
    npm = [tool("npm"), "--offline", "--cache", "cache", "--no-audit", "--no-update-notifier"]
    subprocess.run([*npm, "pack", root / "client"], check=True)
    (archive,) = Path().glob("*.tgz")
    assert twofold("--version").stdout.split()[1] in archive.name
    with tarfile.open(archive) as packed:
        names = {Path(name).name for name in packed.getnames()}
    assert names == {"README.md", "package.json", "twofold.js", "twofold.d.ts"}

    Path("package.json").write_text("{}")
    subprocess.run([*npm, "install", archive], check=True)
    Path("main.mjs").write_text(
        f"""import {{ Randomizer }} from "twofold-client";
        import {{ webcrypto }} from "node:crypto";
        globalThis.crypto ??= webcrypto;
        const randomizer = new Randomizer({json.dumps(exact_plan)}, 200);
        console.log(JSON.stringify(randomizer.report({json.dumps(PERSON)}, {json.dumps(KEPT)})));"""
    )
    report = subprocess.check_output([tool("node"), "main.mjs"], text=True)
    twofold("tally", "-", "--plan", "plan.json", "-o", "tally.json", input=report)
    assert load("tally.json")["rows"] == 1


def test_an_answer_to_a_question_that_did_not_apply_is_missing(twofold):
    columns = """columns = [
      { name = "hours", values = ["Few", "Many"], applies_if = { job = ["Nurse"], site = ["A"] } },
      { name = "job", values = ["Clerk", "Nurse"], applies_if = { age = { from = 16 } } },
      { name = "age", type = "integer", bins = [0, 16, 99] },
      { name = "site", role = "keep", values = ["A", "B"] },
    ]"""
    plan = make_plan(twofold, columns, "--column-epsilon", 40)
    cases = [("Nurse", 30, "A"), ("Nurse", 9, "A"), ("Clerk", 30, "A"), ("Nurse", 30, "B")]
    people = [
        {"answers": {"hours": "Many", "job": job, "age": age}, "kept": {"site": site}}
        for job, age, site in cases
    ]
    sent = [person["report"]["answers"] for person in run_client(plan, people)["people"]]
    codes = [[answer["set"][0] for answer in answers] for answers in sent]
    assert codes == [[1, 1, 1], [2, 2, 0], [2, 0, 1], [2, 1, 1]]
    write_lines("in.csv", ["hours,job,age,site", *(f"Many,{j},{a},{s}" for j, a, s in cases)])
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "made.jsonl", "--no-shuffle")
    assert [json.loads(line)["answers"] for line in lines_of("made.jsonl")] == sent

    # A code of missing that no other answer has would stand out in a report.
    plan["publishing"]["columns"][2]["applies_if"] = {"site": ["A"]}
    assert "damaged" in run_client(plan)["error"]
