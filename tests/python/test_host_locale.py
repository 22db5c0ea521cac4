"""The program that hosts the library may have set a locale with a decimal comma."""

import json
import locale
import struct
from pathlib import Path

import pytest

import twofold
from support.keys import write_key

pytestmark = pytest.mark.filterwarnings("ignore::twofold.PrivacyWarning")


def write_german_numbers(folder):
    """glibc's compiled form of LC_NUMERIC, since few machines have a German locale installed."""
    items = [
        b",",
        b".",
        b"\3\3",
        struct.pack("=I", ord(",")),
        struct.pack("=I", ord(".")),
        b"UTF-8",
    ]
    places = [8 + 4 * len(items) + 8 * n for n in range(len(items))]
    head = struct.pack(f"={2 + len(items)}I", 0x20031114, len(items), *places)
    folder.mkdir()
    (folder / "LC_NUMERIC").write_bytes(head + b"".join(item.ljust(8, b"\0") for item in items))


@pytest.fixture
def in_german(tmp_path, monkeypatch):
    write_german_numbers(tmp_path / "comma")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)

    def switch():
        locale.setlocale(locale.LC_NUMERIC, "comma")
        assert locale.localeconv()["decimal_point"] == ","

    yield switch
    locale.setlocale(locale.LC_NUMERIC, before)


def test_no_byte_that_is_written_follows_the_locale(root, in_german):
    def publish(folder):
        Path(folder).mkdir()
        options = {"schema": root / "examples/labour.toml", "key": write_key(), "force": True}
        options |= {"epsilon": 1.5, "trust": "curator", "delta": 1.5e-7}
        for kind in ("csv", "sav", "xlsx"):
            files = {"output": f"{folder}/out.{kind}", "html": f"{folder}/{kind}.html"}
            twofold.release(
                root / "examples/labour.csv", ledger=f"{folder}.ledger", **files, **options
            )
        assert json.loads(Path(f"{folder}.ledger").read_text())["delta_total"] == 1.5e-7
        written = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return written, twofold.schema(f"{folder}/out.xlsx").toml.replace(folder, "")

    plain = publish("first")
    in_german()
    assert publish("second") == plain
