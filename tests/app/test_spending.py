"""A release is made once, is always in the ledger, and leaves nothing behind if it is not made."""

import json
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest

from support.workbench import SCHEMA, Workbench, held

BEFORE = {"staff.csv", "staff.toml", "staff.ledger.json"}


def test_an_order_is_carried_out_once(app: Workbench) -> None:
    order = app.order()
    started = app.api("releases", order)
    app.api("releases", order, 409)
    assert "result" in app.follow(started["run"])
    app.stop(signal.SIGKILL)
    app.start()
    app.api("releases", order, 409)
    app.api("releases", {**order, "folder": "again"}, 409)
    assert app.spent() == [1]
    [release] = app.api("releases")["releases"]
    assert release["state"] == "done"
    assert release["files"] == ["about.html", "staff.csv", "staff.csv.receipt.json"]
    # Nothing private can be put into what is published.
    app.api("schema", {"path": "out/staff.toml", "text": SCHEMA}, 403)
    app.api("releases", app.order(latest=1, folder="out/inner"), 403)
    inside = app.order(latest=1, folder="new", options={"ledger": "new/ledger.json"})
    assert app.api("releases", inside, 409)["problem"]["options"] == ["output"]


def test_a_draft_is_not_released(app: Workbench) -> None:
    draft = app.figures("draft", data="staff.csv")["toml"]
    order = app.order(text=draft)
    (app.folder / "staff.toml").write_text(draft)
    assert "not declared" in str(app.follow(app.api("releases", order)["run"])["problem"])
    assert app.api("releases")["releases"] == []
    assert app.visible_files() == {"staff.csv", "staff.toml"}


def test_there_is_always_a_ledger_and_its_cap_holds(app: Workbench) -> None:
    order = app.order()
    del order["options"]["ledger"]
    app.api("releases", order, 400)
    account = app.figures("account", ledger="staff.ledger.json", cap=0.5, epsilon=1)
    assert account == {
        "releases": 0,
        "spent": 0,
        "cap": 0.5,
        "left": 0.5,
        "after": 1,
        "fits": False,
    }
    assert "cap" in str(app.follow(app.api("releases", app.order())["run"])["problem"])
    assert app.api("releases")["releases"] == [] and app.visible_files() == BEFORE


@pytest.mark.parametrize("how", [None, signal.SIGINT, signal.SIGKILL])
def test_a_release_that_is_stopped_leaves_nothing(app: Workbench, how: Any) -> None:
    app.figures("account", ledger="staff.ledger.json", cap=3)
    with held(app.folder / "staff.ledger.json"):
        run = app.api("releases", app.order())["run"]
        if how is None:
            app.api(f"runs/{run}/cancel", {})
            assert app.follow(run)["problem"]["kind"] == "interrupted"
        else:
            app.stop(how)
    if how is not None:
        app.start()
    states = [release["state"] for release in app.api("releases")["releases"]]
    assert states == (["stopped"] if how == signal.SIGKILL else [])
    assert app.visible_files() == BEFORE and app.spent() == []


def test_a_schema_that_changed_after_the_confirmation_is_not_used(app: Workbench) -> None:
    app.api("releases", app.order(text=SCHEMA + "# Other.\n"), 409)


def test_the_command_that_is_shown_does_the_same(app: Workbench, program: Path) -> None:
    name = "it's $(staff).csv"
    (app.folder / name).write_text((app.folder / "staff.csv").read_text().replace(",", "\t"))
    options = app.order(options={"data": name, "delimiter": "\t", "header": True})["options"]
    options |= {"output": "a b/staff.csv", "html": "a b/about.html"}
    commands = app.figures("commands", release={"json": json.dumps(options)})
    environment = {"PATH": f"{program.parent}:/usr/bin:/bin"}
    subprocess.run(["sh", "-ec", commands["shell"]], cwd=app.folder, env=environment, check=True)
    assert app.spent() == [1] and (app.folder / "a b/about.html").exists()
    assert commands["sign"].endswith(" 'a b/staff.csv.receipt.json'")
    calls: list[Any] = []
    python = commands["python"].replace("import twofold", "").replace("os.mkdir", "str")
    exec(python.replace("twofold.", ""), {"release": lambda data, **rest: calls.append(rest)})
    assert calls == [{key: value for key, value in options.items() if key != "data"}]
    assert "header = TRUE" in commands["r"]


def test_the_forecast_is_that_of_plan_and_spends_nothing(app: Workbench, twofold: Any) -> None:
    app.order()
    for trust in ["curator", "nobody"]:
        outlook = app.figures("outlook", schema={"toml": SCHEMA}, epsilon=2, trust=trust, rows=600)
        flags = ["--epsilon", 2, "--trust", trust, "--rows", 600, "--json"]
        plan = json.loads(twofold("plan", "--schema", app.folder / "staff.toml", *flags).stdout)
        assert [c["margin"] for c in outlook["columns"]] == [c["margin"] for c in plan["columns"]]
    partial = {
        "schema": {"toml": SCHEMA + '[[columns]]\nname = "town"\n'},
        "epsilon": 2,
        "rows": 600,
    }
    columns = app.figures("outlook", trust="curator", **partial)["columns"]
    assert [column["assumed"] for column in columns] == [False, False, True]
    rest = {**partial, "schema": {"toml": 'rest = "protect"\n'}}
    assert [c["assumed"] for c in app.figures("outlook", trust="curator", **rest)["columns"]] == [
        True
    ]
    assert "town" in str(app.run("outlook", trust="nobody", **partial)["problem"])
    assert app.visible_files() == {"staff.csv", "staff.toml"}
