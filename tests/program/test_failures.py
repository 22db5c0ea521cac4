"""A run that fails leaves earlier files as they were, and no new or temporary ones."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

SCHEMA = """format = 1
[[columns]]
name = "sex"
values = ["F", "M"]
[[columns]]
name = "note"
role = "keep"
"""
HEADER = "sex,note\n"
ROWS = "F,some words\nM,other words\nM,some words\nF,other words\n"
FLAGS = ["--schema", "s.toml", "--column-epsilon", "1", "--force"]


def listing():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(autouse=True)
def _nothing_changes(twofold, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Path("s.toml").write_text(SCHEMA)
    Path("in.csv").write_text(HEADER + ROWS * 10_000)
    Path("out.csv").write_text("an earlier release")
    Path("out.csv.receipt.json").write_text("its receipt")
    Path("link.csv").symlink_to("in.csv")
    before = listing()
    yield
    assert listing() == before


def test_an_error_on_the_last_line(twofold):
    table = HEADER + ROWS * 50_000 + "X,\n"
    done = twofold("release", "-", "-o", "out.csv", *FLAGS, input=table, status=3)
    assert "line 200002" in done.stderr
    done = twofold("release", "-", "-o", "-", "--receipt", "r.json", *FLAGS, input=table, status=3)
    assert not done.stdout


def test_a_disk_that_fills_up(twofold):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = twofold("release", "in.csv", "-o", "out.csv", *FLAGS, preexec_fn=limit, status=1)
    assert "cannot write" in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize(("table", "receipt"), [("/dev/full", "r.json"), ("out.csv", "/dev/full")])
def test_a_full_device_holds_back_the_other_output(twofold, table, receipt):
    twofold("release", "in.csv", "-o", table, "--receipt", receipt, *FLAGS, status=1)


@pytest.mark.parametrize("table", ["-", "/dev/null", "/dev/stdout"])
def test_no_receipt_is_put_beside_a_device(twofold, table):
    assert "--receipt" in twofold("release", "in.csv", "-o", table, *FLAGS, status=2).stderr


def test_a_closed_pipe(program):
    command = [program, "release", "in.csv", "-o", "-", "--receipt", "r.json", *FLAGS]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == HEADER.encode()
        run.stdout.close()
        assert run.wait(timeout=60) == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("threads", ["1", "4"])
def test_a_signal_while_waiting_for_input(program, number, threads):
    if number == signal.SIGKILL:
        try:
            os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
        except (AttributeError, OSError):
            pytest.skip("this file system has no unnamed files")

    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [program, "release", "-", "-o", "out.csv", "--threads", threads, *FLAGS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=listen) as run:
        run.stdin.write((HEADER + ROWS * 60_000).encode())
        run.stdin.flush()
        run.send_signal(number)
        assert run.wait(timeout=60) == -number


@pytest.mark.parametrize(
    "outputs",
    [
        ["-o", "in.csv"],
        ["-o", "link.csv"],
        ["-o", "new.csv", "--receipt", "s.toml"],
        ["-o", "new.csv", "--receipt", "./new.csv"],
    ],
)
def test_an_output_is_neither_an_input_nor_another_output(twofold, outputs):
    twofold("release", "in.csv", *outputs, *FLAGS, status=2)


def test_an_existing_output_needs_force(twofold):
    assert "--force" in twofold("release", "in.csv", "-o", "out.csv", *FLAGS[:-1], status=2).stderr


def test_a_missing_input(twofold):
    twofold("release", "absent.csv", "-o", "out.csv", *FLAGS, status=3)


@pytest.mark.parametrize(("start", "filler"), [(HEADER + ROWS + 'F,"', "x"), ("", "c,")])
def test_an_endless_row_is_refused_before_its_end(program, start, filler):
    command = [program, "release", "-", "-o", "out.csv", *FLAGS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as run:
        run.stdin.write(start.encode())
        with pytest.raises(BrokenPipeError):
            run.stdin.writelines([filler.encode() * 2**20] * 32)
        assert b"which is the limit" in run.stderr.read()
        assert run.wait() == 3
