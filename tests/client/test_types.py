"""The client gives timestamps, durations, merged ranges and `other` the program's codes."""

import json

from support.collecting import lines_of, make_plan, run_client
from support.releasing import write_rows

COLUMNS = """
[[columns]]
name = "came"
type = "timestamp"
bins = [2023-01-01, 2024-01-01, 2025-01-01]
nullable = true

[[columns]]
name = "left"
type = "timestamp"
since = "came"
bins = ["0:00", "1:00", "48:00"]

[[columns]]
name = "waited"
type = "duration"
bins = ["0:00", "0:00:30", "24:00", "48:00"]
other = "24:00"
missing_as_other = true

[[columns]]
name = "code"
values = ["Heart", "Infarct", "Other"]
other = "Other"
merge.Heart = [{ prefix = "I" }, { from = 390, below = 460 }, { from = "C", below = "D" }]
merge.Infarct = [{ prefix = "I21" }]
"""
PERSON = {"came": "2023-12-31 23:30", "left": "2024-01-01 00:29:59", "waited": "0:01", "code": "x"}


def test_answers_get_the_same_codes_as_in_the_program(twofold):
    plan = make_plan(twofold, COLUMNS, "--column-epsilon", 40)
    changes = [{"came": "2024-01-01"}, {"came": "", "left": ""}, {"left": "2024-01-01T00:30"}]
    changes += [{"waited": v} for v in ["0:00:29", "26:05:00", "-1:00", "long", ""]]
    changes += [{"code": v} for v in ["i10", "I21.4", "390", "460", "c50", "D"]]
    people = [PERSON | change for change in changes]
    write_rows("in.csv", ",".join(PERSON), [person.values() for person in people])
    twofold("randomize", "in.csv", "--plan", "plan.json", "-o", "program.jsonl", "--no-shuffle")
    results = run_client(plan, [{"answers": person} for person in people])["people"]
    for result, line in zip(results, lines_of("program.jsonl"), strict=True):
        assert result["report"]["answers"] == json.loads(line)["answers"]
