"""Runs the `sh`, `python` and `r` blocks of each page in order, and checks its links."""

import os
import re
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-e"], "python": [sys.executable], "r": ["Rscript"]}


def scripts_of(page):
    """Neighbouring blocks of one language share their variables."""
    blocks = [block for block in FENCED.findall(page.read_text()) if block[0] in RUNNERS]
    return [
        (language, "\n".join(text for _, text in group))
        for language, group in groupby(blocks, key=lambda block: block[0])
    ]


@pytest.mark.parametrize("page", [p for p in PAGES if scripts_of(p)], ids=lambda page: page.name)
def test_its_commands_run(page, program, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    for language, script in scripts_of(page):
        if language == "r" and not (ROOT / "build/r/twofold").exists():
            assert not (os.environ.get("CI") and os.environ.get("CONDA_PREFIX")), "R is missing"
            pytest.skip("the R package is not installed; `./dev run Rscript` installs it")
        file = tmp_path / f".script.{language}"
        file.write_text(script)
        command = [*RUNNERS[language], file]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "src/privacy/README.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_its_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^):]+)\)", FENCED.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
