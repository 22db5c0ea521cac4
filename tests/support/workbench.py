"""The real `twofold app`, as its page speaks to it."""

import fcntl
import json
import random
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/twofold"
SCHEMA = """\
[[columns]]
name = "job"
values = ["Clerk", "Nurse", "Orderly", "Carer"]
nullable = true

[[columns]]
name = "age"
type = "integer"
bins = [0, 16, 40, 100]
"""


def write_staff(path: Path) -> None:
    """600 invented people, of whom those under 16 have no job."""
    draw = random.Random(1)
    ages = [draw.randrange(5, 70) for _ in range(600)]
    jobs = ["Clerk", "Nurse", "Orderly", "Carer"]
    path.write_text("job,age\n" + "".join(f"{draw.choice(jobs) * (a >= 16)},{a}\n" for a in ages))


@contextmanager
def held(ledger: Path) -> Iterator[None]:
    """Holds a ledger's lock, so that a release stays in progress for as long as a test needs."""
    with ledger.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


class Workbench:
    """What it says is in server.log, beside its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder.parent / "server.log"
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            command = [str(PROGRAM), "app", str(self.folder), "--no-open"]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.process.stdout is not None
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.log.read_text()
        self.port = urlsplit(self.address).port
        self.token = urlsplit(self.address).path.strip("/")

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        self.process.send_signal(how)
        assert not self.process.communicate()[0]
        return self.process.returncode

    def send(
        self, path: str, body: Any = None, method: str = "", **headers: str
    ) -> tuple[HTTPResponse, str]:
        """`path` follows the token, unless it begins with a slash."""
        connection = HTTPConnection("127.0.0.1", self.port)
        target = path if path.startswith("/") else f"/{self.token}/{path}"
        text = None if body is None else json.dumps(body)
        connection.request(method or ("POST" if text else "GET"), target, text, headers)
        with connection.getresponse() as response:
            return response, response.read().decode()

    def api(self, path: str, body: Any = None, status: int = 200) -> Any:
        response, text = self.send(f"api/{path}", body)
        assert response.status == status, text
        return json.loads(text)

    def follow(self, run: int) -> Any:
        while (state := self.api(f"runs/{run}")).get("running"):
            time.sleep(0.002)
        return state

    def run(self, verb: str, **options: Any) -> Any:
        return self.follow(self.api("runs", {"verb": verb, "options": options})["id"])

    def figures(self, verb: str, **options: Any) -> Any:
        outcome = self.run(verb, **options)
        assert "result" in outcome, outcome
        return outcome["result"]["figures"]

    def edit(self, toml: str, *edits: Any) -> Any:
        return self.figures("edit", schema={"toml": toml}, edits={"json": json.dumps(edits)})

    def order(self, **changes: Any) -> dict[str, Any]:
        """What the page posts to release staff.csv."""
        (self.folder / "staff.toml").write_text(SCHEMA)
        options = {"data": "staff.csv", "schema": "staff.toml", "ledger": "staff.ledger.json"}
        options |= {"epsilon": 1, "trust": "curator", **changes.pop("options", {})}
        order = {"latest": 0, "folder": "out", "table": "staff.csv", "text": SCHEMA}
        return {**order, "options": options, **changes}

    def spent(self, ledger: str = "staff.ledger.json") -> list[float]:
        return [r["epsilon"] for r in json.loads((self.folder / ledger).read_text())["releases"]]

    def visible_files(self) -> set[str]:
        paths = (path.relative_to(self.folder) for path in self.folder.rglob("*"))
        return {str(path) for path in paths if path.parts[0] != ".twofold"}
