"""The lines of Python and R on a public page load its table and give an interval."""

import html
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.releasing import write_rows, write_schema

HOME = 'name = "home", values = ["01", "NA", "a \\"b\\""]'
PAY = 'name = "pay", type = "integer", bins = [0, 5, 10], nullable = true'
WEIGHT = 'name = "w", type = "decimal", bins = [1, 2, 9], weight = true'
LINKED = f"""format = 2
unit = "people"
[[tables]]
name = "people"
key = "id"
columns = [{{ {HOME} }}]
[[tables]]
name = "visits"
parent = {{ table = "people", columns = "id", max_rows = 2 }}
columns = [{{ {PAY} }}]
"""


def listings(page):
    blocks = re.findall(r"<pre>(.*?)</pre>", Path(page).read_text())
    return [html.unescape("\n".join(re.findall(r"<code>(.*?)</code>", block))) for block in blocks]


@pytest.mark.parametrize(
    ("columns", "output"),
    [([HOME, PAY, WEIGHT], "it's.csv"), ([PAY], "out.tsv"), (None, "out")],
    ids=["weighted", "numbers", "linked"],
)
def test_the_lines_on_the_page_give_an_interval(cli, root, tmp_path, monkeypatch, columns, output):
    monkeypatch.chdir(tmp_path)
    homes = ["01", "NA", "NA", 'a "b"']
    if columns:
        write_schema(columns, 'rest = "drop"')
        write_rows("in", "home,pay,w", [(homes[i % 4], i % 10, 1.5) for i in range(400)])
    else:
        Path("s.toml").write_text(LINKED)
        Path("in").mkdir()
        write_rows("in/people.csv", "id,home", [(i, homes[i % 4]) for i in range(400)])
        write_rows("in/visits.csv", "id,pay", [(i, i % 10) for i in range(400)])
    budget = ("--epsilon", "8", "--trust", "curator")
    cli("release", "in", "-o", output, "--schema", "s.toml", *budget, "--html", "page.html")
    python, r, _ = listings("page.html")
    runs = [([sys.executable], python)]
    if (root / "build/r/twofold").exists():
        runs.append((["Rscript"], r))
    for program, code in runs:
        Path("lines").write_text(code)
        done = subprocess.run([*program, "lines"], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        estimate, low, high = map(float, re.findall(r"0\.\d+", done.stdout)[:3])
        # Half of the people have the value. Its noise, and that of the weights, is under 0.02.
        assert 0.4 < low <= estimate <= high < 0.6
