"""The workbench holds raw data, so it lets nobody else in and reaches nothing outside."""

import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any

import pytest

from support.workbench import PROGRAM, SCHEMA, Workbench

ROUTES = ["", "main.js", "api/work", "api/releases", "api/runs/1", "releases/1/report.html"]


def test_it_listens_on_loopback_alone(app: Workbench) -> None:
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[1].endswith(f":{app.port:04X}") and row[3] == "0A"]
    assert listening == [f"0100007F:{app.port:04X}"]


def test_every_request_needs_the_token_of_this_run(app: Workbench) -> None:
    earlier = app.token
    app.stop()
    app.start()
    assert re.fullmatch("[0-9a-f]{32}", app.token)
    for start in ["", f"/{earlier}", f"/{app.token[:-1]}", f"/{app.token}0", f"/x/{app.token}"]:
        for route in ROUTES:
            response, text = app.send(f"{start}/{route}")
            assert response.status == 403 and app.token not in text
        assert app.send(f"{start}/api/files", {"path": "."})[0].status == 403
    assert app.token not in app.log.read_text()


def test_a_wrong_host_or_origin_is_refused(app: Workbench) -> None:
    own = f"127.0.0.1:{app.port}"
    for host in ["example.test", f"example.test:{app.port}", "127.0.0.1:1", "127.0.0.1", ""]:
        assert app.send("api/work", Host=host)[0].status == 403
    for origin in ["http://example.test", "null", "http://127.0.0.1:1", f"https://{own}"]:
        assert app.send("api/files", {"path": "."}, Origin=origin)[0].status == 403
    assert app.send("api/files", {"path": "."}, Origin=f"http://{own}")[0].status == 200
    assert app.send("", Host=f"localhost:{app.port}")[0].status == 200


def test_every_answer_has_a_strict_policy_and_no_cors(app: Workbench) -> None:
    answers = [app.send(route)[0] for route in [*ROUTES, "/"]]
    answers.append(app.send("api/runs", method="OPTIONS", Origin="http://example.test")[0])
    for response in answers:
        policy = response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none';") and "unsafe" not in policy
        assert "frame-ancestors 'none'" in policy
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert not [name for name in response.headers if re.match("(?i)access-|set-cookie", name)]


def test_no_path_leaves_the_folder(app: Workbench, tmp_path: Path) -> None:
    (tmp_path / "outside").mkdir()
    secret = tmp_path / "outside/secret.toml"
    secret.write_text(SCHEMA)
    (app.folder / "link.toml").symlink_to(secret)
    (app.folder / "linked").symlink_to(secret.parent)
    (app.folder / "nowhere.toml").symlink_to(tmp_path / "outside/new.toml")
    (app.folder / ".hidden.toml").write_text(SCHEMA)
    os.mkfifo(app.folder / "pipe.toml")
    paths = ["../outside/secret.toml", str(secret), "link.toml", "linked/secret.toml"]
    paths += ["linked/new.toml", "nowhere.toml", ".hidden.toml", "pipe.toml", "staff.csv\0.toml"]
    for path in paths:
        app.api("files", {"path": path}, 403)
        app.api("schema", {"path": path, "text": "", "replace": True}, 403)
        for verb, option in [("preview", "data"), ("edit", "schema"), ("account", "ledger")]:
            app.api("runs", {"verb": verb, "options": {option: path}}, 403)
        for change in [
            {"folder": path},
            {"options": {"ledger": path}},
            {"options": {"data": path}},
        ]:
            app.api("releases", app.order(**change), 403)
    app.api("releases", app.order(table="../staff2.csv"), 403)
    # A folder of linked tables is read whole.
    app.api("runs", {"verb": "preview", "options": {"data": "."}}, 403)
    listed = {entry["name"] for entry in app.api("files", {"path": "."})["entries"]}
    assert listed == {"staff.csv", "staff.toml"}
    assert list(secret.parent.iterdir()) == [secret] and secret.read_text() == SCHEMA


def test_a_link_within_the_folder_is_followed(app: Workbench) -> None:
    (app.folder / "-").symlink_to("staff.csv")
    assert app.figures("preview", data="-")["tables"][0]["width"] == 2


def test_a_name_in_another_encoding_gets_a_remedy(app: Workbench) -> None:
    (app.folder / "staff.csv").rename(app.folder / os.fsdecode(b"caf\xe9.csv"))
    [entry] = app.api("files", {"path": "."})["entries"]
    request = {"verb": "preview", "options": {"data": entry["name"]}}
    assert app.api("runs", request, 404)["problem"]["remedies"] == [["Rename the file."]]


@pytest.mark.parametrize(
    ("verb", "options", "status"),
    [
        ("release", {"data": "staff.csv", "epsilon": 1, "trust": "curator"}, 403),
        ("draft", {"data": "staff.csv", "output": "new.toml"}, 403),
        ("draft", {"data": {"path": [47]}}, 400),
        ("commands", {"release": "staff.csv"}, 400),
    ],
)
def test_the_page_cannot_spend_or_write_by_the_way(
    app: Workbench, verb: str, options: Any, status: int
) -> None:
    app.api("runs", {"verb": verb, "options": options}, status)
    assert app.visible_files() == {"staff.csv"}


def test_no_file_is_replaced_without_asking(app: Workbench) -> None:
    mine = app.folder / "mine.toml"
    mine.write_text("# Mine.\n")
    mine.chmod(0o640)
    app.api("schema", {"path": "mine.toml", "text": SCHEMA}, 409)
    app.api("schema", {"path": "staff.csv", "text": SCHEMA, "replace": True}, 403)
    assert mine.read_text() == "# Mine.\n"
    app.api("schema", {"path": "mine.toml", "text": SCHEMA, "replace": True})
    assert mine.read_text() == SCHEMA and mine.stat().st_mode & 0o777 == 0o640
    (app.folder / "taken").mkdir()
    (app.folder / "other.private-report.html").write_text("")
    for folder in ["taken", "other", "staff.csv"]:
        app.api("releases", app.order(folder=folder), 409)


def test_saved_work_is_private_and_a_stale_tab_cannot_undo_it(app: Workbench) -> None:
    app.api("work", {"revision": 0, "work": {"step": "budget"}})
    app.api("work", {"revision": 0, "work": {"step": "choose"}}, 409)
    assert (app.folder / ".twofold").stat().st_mode & 0o077 == 0
    app.stop()
    app.start()
    assert app.api("work")["work"] == {"step": "budget"}


def test_a_folder_has_one_workbench(app: Workbench, twofold: Any) -> None:
    assert "another workbench" in twofold("app", app.folder, "--no-open", status=2).stderr
    assert "not a folder" in twofold("app", app.folder / "staff.csv", status=2).stderr
    assert "--port" in twofold("app", "--no-open", "--port", app.port, status=1).stderr


def test_the_browser_gets_the_token_from_a_private_file(tmp_path: Path) -> None:
    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1" >part && mv part opened\n')
    opener.chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with subprocess.Popen(
        [PROGRAM, "app"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            while not (tmp_path / "opened").exists():
                assert server.poll() is None
                time.sleep(0.005)
            page = Path((tmp_path / "opened").read_text().strip())
            assert address in page.read_text() and page.stat().st_mode & 0o077 == 0
        finally:
            server.terminate()
    assert not page.exists()
