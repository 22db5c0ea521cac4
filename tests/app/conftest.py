from collections.abc import Iterator
from pathlib import Path

import pytest

from support.workbench import Workbench, write_staff


@pytest.fixture
def app(tmp_path: Path) -> Iterator[Workbench]:
    """A workbench on a folder that holds staff.csv."""
    folder = tmp_path / "office"
    folder.mkdir()
    write_staff(folder / "staff.csv")
    started = Workbench(folder)
    yield started
    if started.process.returncode is None:
        assert started.stop() == 0
