"""Fixtures for tests that run the real program in a scratch folder."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

# A shell starts a background job with Ctrl-C ignored, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    return ROOT / "build" / "bin" / "twofold"


@pytest.fixture
def twofold(program, tmp_path, monkeypatch):
    """Runs the program in a scratch folder, which is also the test's working folder.

    A `status` of None allows any.
    """
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, **options):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert status in (None, done.returncode), done.stderr
        return done

    return run


@pytest.fixture(autouse=True)
def needs_arrow(request, root):
    """Skips the program's tests that name Parquet where it was built without."""
    wanted = request.path.parent.name == "program" and "parquet" in request.node.nodeid
    if wanted and not (root / "build/lib/libtwofold_parquet.so").exists():
        pytest.skip("built without Apache Arrow")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which are not part of the project."""
    if not os.environ.get("TWOFOLD_DATA"):
        pytest.skip("TWOFOLD_DATA does not name the folder of public data sets")
    return Path(os.environ["TWOFOLD_DATA"]).resolve()


@pytest.fixture(scope="session")
def started_browser():
    from support.browser import Browser

    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def browser(started_browser):
    """Headless Chromium on a blank page. Without one the test is skipped, or fails if CI is set."""
    started_browser.reset()
    return started_browser
