"""The account of what releases have spent."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.releasing import release_drafted, write_rows, write_schema

RELEASE = ("release", "in.csv", "--schema", "s.toml", "--ledger", "ledger.json", "--force")
COLUMNS = ['name = "id", role = "drop"', *(f'name = "{c}", values = ["x", "y"]' for c in "ab")]


def write_people(count=200, shift=0):
    write_rows(
        "in.csv", "id,a,b", [(i, "xy"[(i + shift) % 2], "xy"[i % 3 % 2]) for i in range(count)]
    )


@pytest.fixture
def release(twofold):
    write_schema(COLUMNS, 'title = "Staff"')
    write_people()
    twofold("keygen", "-o", "key")
    return lambda flags, **options: twofold(*RELEASE, "-o", "out.csv", *flags.split(), **options)


@pytest.fixture
def ledger(twofold):
    return lambda: json.loads(twofold("ledger", "ledger.json", "--json").stdout)


def test_it_records_each_release_and_their_sums(twofold, release, ledger):
    release("--epsilon 0.1")
    done = release("--epsilon 0.2 --trust curator --delta 1e-7 --html page.html")
    assert "ε = 0.3 per person with δ = 1e-07 in 2 releases" in done.stderr
    totals = {"epsilon_total": 0.3, "delta_total": 1e-7}
    assert json.loads(Path("out.csv.receipt.json").read_text())["ledger"] == totals
    assert "add up to an ε of 0.3" in Path("page.html").read_text()
    assert totals.items() <= ledger().items()
    first, second = ledger()["releases"]
    assert [first[key] for key in ("title", "trust", "epsilon", "delta")] == [
        "Staff",
        "nobody",
        0.1,
        0,
    ]
    assert second["sha256"] == hashlib.sha256(Path("out.csv").read_bytes()).hexdigest()
    text = twofold("ledger", "ledger.json").stdout
    assert all(part in text for part in (first["date"][:10], "Staff", "curator", "ε = 0.3"))


def test_the_cap_is_remembered_and_refuses_before_reading(release, ledger):
    release("--epsilon 0.1 --cap 0.3")
    before = Path("ledger.json").read_text(), Path("out.csv").read_text()
    Path("in.csv").write_text("not,a,valid\ntable")
    assert "At most ε = 0.2 is left" in release("--epsilon 0.21", status=2).stderr
    assert "ε = 0.22 would pass" in release("--column-epsilon 0.11", status=2).stderr
    assert (Path("ledger.json").read_text(), Path("out.csv").read_text()) == before
    write_people()
    release("--epsilon 0.2")
    release("--epsilon 0.01", status=2)
    assert "raises the cap" in release("--epsilon 0.01 --cap 1").stderr
    assert (ledger()["cap"], ledger()["epsilon_total"]) == (1, 0.31)


def test_a_cap_is_remembered_although_its_run_is_refused(release, ledger):
    release("--epsilon 2 --cap 1", status=2)
    assert "would pass the cap of 1" in release("--epsilon 2", status=2).stderr
    release("--epsilon 0.5")
    Path("in.csv").write_text("id,a,b\n1,x,z\n")
    release("--epsilon 0.1 --cap 0.7", status=3)
    assert (ledger()["cap"], ledger()["epsilon_total"]) == (0.7, 0.5)


def test_a_column_keeps_its_role(twofold, release, ledger):
    release("--epsilon 1 --drop b")
    release("--epsilon 1 --keep b")
    before = Path("ledger.json").read_text(), Path("out.csv").read_text()
    assert 'protected column "a"' in release("--epsilon 1 --keep a", status=2).stderr
    assert 'published column "b" as it is' in release("--epsilon 1", status=2).stderr
    assert (Path("ledger.json").read_text(), Path("out.csv").read_text()) == before
    assert (ledger()["protected"], ledger()["kept"]) == (["a"], ["b"])
    assert 'what was kept: "b".' in twofold("ledger", "ledger.json").stdout

    # Neither another letter case nor reports in place of a table get around it.
    write_schema([COLUMNS[0], 'name = "A", role = "keep"', 'name = "c", values = ["x", "y"]'])
    write_rows("in.csv", "id,A,c", [(i, "x", "y") for i in range(200)])
    twofold("plan", "--schema", "s.toml", "--epsilon", 1, "-o", "plan.json")
    flags = ("--plan", "plan.json", "-o", "r.jsonl", "--ledger", "ledger.json")
    assert 'protected column "A"' in twofold("randomize", "in.csv", *flags, status=2).stderr
    assert not Path("r.jsonl").exists()


def test_it_keeps_its_group_and_permissions(release):
    release("--epsilon 1")
    groups = {*os.getgroups(), *([4321] if os.geteuid() == 0 else [])} - {os.getegid()}
    if not groups:
        pytest.skip("this user has only one group")
    os.chown("ledger.json", -1, min(groups))
    Path("ledger.json").chmod(0o660)
    release("--epsilon 1")
    status = Path("ledger.json").stat()
    assert (status.st_gid, status.st_mode & 0o777) == (min(groups), 0o660)


def test_the_cap_holds_where_only_a_draft_tells_the_cost(twofold, release):
    flags = ("--drop", "id", "--column-epsilon", 1, "--ledger", "ledger.json", "--cap", 1.5)
    twofold("release", "in.csv", "-o", "out.csv", *flags, status=2)
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("flags", ["", "--id id", "--trust curator"])
def test_a_repeat_costs_nothing_and_a_new_wave_counts_in_full(release, ledger, flags):
    keyed = f"--epsilon 2 --key key --cap 4 {flags}"
    release(keyed)
    assert "costs nothing" in release(keyed).stderr
    assert ledger()["epsilon_total"] == 2
    write_people(shift=1)
    release(keyed)
    release(keyed)
    assert [one["repeat"] for one in ledger()["releases"]] == [False, True, False, True]
    published = Path("out.csv").read_text()
    write_people(201)
    release(keyed, status=2)
    assert (ledger()["epsilon_total"], Path("out.csv").read_text()) == (4, published)
    assert json.loads(Path("key").read_text())["key"][:16] not in Path("ledger.json").read_text()


def test_reports_and_linked_tables_are_entered_too(twofold, release, ledger, root):
    twofold("plan", "--schema", "s.toml", "--epsilon", 1, "-o", "plan.json")
    account = ("--ledger", "ledger.json")
    randomize = ("randomize", "in.csv", "--plan", "plan.json", "-o", "r.jsonl", "--force", *account)
    twofold(*randomize, "--cap", 1.5)
    twofold(*randomize, status=2)
    shutil.copytree(root / "examples/hospital", "hospital")
    outputs = ("-o", "out/", "--html", "out/about.html", *account)
    release_drafted(twofold, "hospital", "--unit", "patients", "--epsilon", 0.5, *outputs)
    sums = subprocess.check_output(
        "sha256sum r.jsonl; cd out; sha256sum *.csv | sha256sum", shell=True, text=True
    )
    assert [one["sha256"] for one in ledger()["releases"]] == sums.split()[::2]
    assert ledger()["epsilon_total"] == 1.5


def test_a_run_that_publishes_nothing_costs_nothing(twofold, release, ledger):
    Path("in.csv").write_text("id,a,b\n1,x,z\n")
    release("--epsilon 1", status=3)
    assert not Path("ledger.json").exists()
    write_people()
    release("--epsilon 1")
    twofold(*RELEASE, "--epsilon", 1, "-o", "/dev/full", "--receipt", "r.json", status=1)
    assert ledger()["epsilon_total"] == 1


@pytest.mark.parametrize("ending", ["killed", "cut off"])
def test_the_entry_is_on_the_disk_before_a_byte_is_published(program, release, ledger, ending):
    write_people(50_000)
    command = [program, *RELEASE, "--epsilon", "1", "-o", "-", "--receipt", "r.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        # The table does not fit in the pipe, so the run waits here.
        os.read(run.stdout.fileno(), 1)
        assert ledger()["epsilon_total"] == 1
        with open("ledger.json") as file, pytest.raises(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        run.kill() if ending == "killed" else run.stdout.close()
    assert run.returncode != 0
    release("--epsilon 1")
    assert ledger()["epsilon_total"] == 2


def test_runs_at_the_same_time_lose_no_entry_and_keep_the_cap(program, release, ledger):
    command = [program, *RELEASE, "--epsilon", "1", "--cap", "4", "-o"]
    runs = [subprocess.Popen([*command, f"{i}.csv"], stderr=subprocess.DEVNULL) for i in range(6)]
    assert sorted(run.wait() for run in runs) == [0, 0, 0, 0, 2, 2]
    assert {one["output"] for one in ledger()["releases"]} == set(map(str, Path().glob("?.csv")))


def test_a_damaged_ledger_is_refused_and_left_alone(twofold, release):
    release("--epsilon 1")
    whole = Path("ledger.json").read_text()
    for text in (
        whole[:-20],
        whole.replace('"epsilon": 1.0', '"epsilon": -1'),
        Path("key").read_text(),
    ):
        Path("ledger.json").write_text(text)
        release("--epsilon 1", status=3)
        twofold("ledger", "ledger.json", status=3)
        assert Path("ledger.json").read_text() == text


def test_an_emptied_ledger_is_not_taken_for_a_new_one_in_silence(twofold, release):
    assert "empty" not in release("--epsilon 1 --cap 1").stderr
    Path("ledger.json").write_text("")
    assert "entries are lost" in twofold("ledger", "ledger.json", status=3).stderr
    assert "ledger.json is empty" in release("--epsilon 1 --quiet").stderr


def test_wrong_options_are_refused(twofold, release):
    plain = ("release", "in.csv", "--schema", "s.toml", "--epsilon", 1, "--force", "-o", "out.csv")
    for flags in ("--cap 1", "--ledger l --cap nan", "--ledger -", "--ledger out.csv"):
        twofold(*plain, *flags.split(), status=2)
    twofold("ledger", "absent.json", status=3)
    assert sorted(os.listdir()) == ["in.csv", "key", "s.toml"]


def test_a_link_leads_to_the_same_account(release, ledger):
    Path("ledger.json").symlink_to("real.json")
    release("--epsilon 1")
    release("--epsilon 1")
    assert json.loads(Path("real.json").read_text())["epsilon_total"] == 2


def test_a_hard_link_that_falls_behind_is_warned_of(release):
    assert "hard link" not in release("--epsilon 1").stderr
    os.link("ledger.json", "shared.json")
    assert "ledger.json has a hard link" in release("--epsilon 1").stderr


def test_the_stored_samples_keep_their_meaning(twofold, ledger, root):
    samples = root / "tests/formats-2"
    shutil.copytree(samples / "ledger", ".", dirs_exist_ok=True)
    assert "another plan" not in twofold("replicate", "public.csv", "-o", "c", "--count", 1).stderr
    table = (samples / "curator/people.csv", "--schema", samples / "curator/schema.toml")
    budget = ("--epsilon", 4, "--split", 0.5, "--trust", "curator", "--ledger", "ledger.json")
    release = ("release", *table, *budget, "-o", "new.csv")
    assert (
        "keygen" in twofold(*release, "--key", root / "tests/formats-1/key.json", status=2).stderr
    )
    assert "cap of 4" in twofold(*release, status=2).stderr
    twofold(*release, "--cap", 8)
    assert (ledger()["epsilon_total"], len(ledger()["releases"])) == (8, 2)


def test_it_says_what_keyed_releases_show_side_by_side(twofold, release):
    def shown(flags):
        said = release(flags).stderr.partition("ledger.json holds")[2]
        listed = twofold("ledger", "ledger.json").stdout
        found = [(words in said, words in listed) for words in ("nothing changed", "who changed")]
        assert all(one == other for one, other in found)
        return [one for one, _ in found]

    assert shown("--epsilon 1 --key key --id id") == [False, False]
    write_people(shift=1)
    assert shown("--epsilon 1 --key key --id id") == [False, True]
    assert shown("--epsilon 1 --key key --id id") == [True, True]
