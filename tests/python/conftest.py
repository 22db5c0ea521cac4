import pandas as pd
import pytest

from support.keys import write_key


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(twofold):
    """The program, under a name that does not hide the package."""
    return twofold


@pytest.fixture
def people(root):
    return pd.read_csv(root / "examples/people.csv")


@pytest.fixture(scope="session")
def schema(root):
    return root / "examples/people.toml"


@pytest.fixture
def key(tmp_path):
    """A fixed key, so that a test of accuracy gives the same answer on every run."""
    return write_key(tmp_path / "test.key", "07" * 32)
