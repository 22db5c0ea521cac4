"""The real `twofold serve`, and somebody who answers its page."""

import json
import signal
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from selenium.common.exceptions import WebDriverException

from support.collecting import ROOT

SERVE = ["serve", "--plan", "plan.json", "-o", "reports.jsonl"]
PHONE = {"width": 375, "height": 553, "deviceScaleFactor": 1, "mobile": True}

# The page's long timers run only when a test says so, however slow the machine is.
CLOCK = """{
  const due = new Map(), [set, clear] = [setTimeout, clearTimeout];
  let now = 0, last = 0;
  window.setTimeout = (action, ms) => {
    if (!(ms >= 1000) || !new Error().stack.includes(location.origin)) return set(action, ms);
    due.set(--last, [now + ms, action]);
    return last;
  };
  window.clearTimeout = (id) => due.delete(id) || clear(id);
  window.advance = (ms) => {
    now += ms;
    for (const [id, [at, action]] of [...due]) if (at <= now && due.delete(id)) action();
  };
}"""
# One call sets every control: typing is most of a browser test's time.
FILL_IN = """for (const [name, value] of arguments[0]) {
  const question = document.querySelector(`[data-column="${name}"]`);
  const controls = [...question.querySelectorAll("input, select")];
  const control = controls.find((c) => c.type !== "radio" || c.value === value);
  if (control.type === "radio") control.checked = true;
  else control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}"""


@contextmanager
def serving(*options: str, port: int | None = 0) -> Iterator[str]:
    """Gives the address. What the server says is in server.log."""
    command = [ROOT / "build/bin/twofold", *SERVE, "--port", str(port), *options]
    with (
        Path("server.log").open("a") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), Path("server.log").read_text()
            yield address
            server.send_signal(signal.SIGINT)
            # Less than the time after which the server drops a slow client by itself.
            assert server.wait(45) == 0
        finally:
            server.kill()


def port_of(address: str) -> int:
    return urlsplit(address).port


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def ask(address: str, method: str, path: str, body: Any = None, **headers: str) -> tuple[int, str]:
    connection = HTTPConnection(urlsplit(address).netloc, timeout=45)
    connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
    response = connection.getresponse()
    answer = response.status, response.read().decode()
    connection.close()
    return answer


def post(address: str, report: Any, **headers: str) -> int:
    body = json.dumps(report) if isinstance(report, dict) else report
    return ask(address, "POST", "/reports", body, **headers)[0]


class Respondent:
    """Somebody with a small phone, in the browser's current tab."""

    def __init__(self, browser: Any) -> None:
        self.browser = browser
        self.driver = browser.driver
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
        self.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": CLOCK})

    def open(self, address: str) -> None:
        self.browser.open(address)
        self.browser.wait_until(lambda: self.screen() != "loading")

    def sign_in(self, **headers: str) -> None:
        """Has this tab send the headers that a proxy would add."""
        self.driver.execute_cdp_cmd("Network.setExtraHTTPHeaders", {"headers": headers})

    def screen(self) -> str | None:
        return self.browser.run("return document.querySelector('main > :not([hidden])')?.id")

    def text(self, selector: str = "main") -> str:
        return self.browser.run("return document.querySelector(arguments[0])?.innerText", selector)

    def fill_in(self, **answers: str) -> None:
        self.browser.run(FILL_IN, list(answers.items()))

    def press(self, button: str, outcome: str | None = None) -> None:
        self.browser.find(button).click()
        if outcome:
            self.wait_for(outcome)

    def wait_for(self, words: str) -> None:
        def appeared() -> bool:
            # A script fails if its page is replaced under it.
            with suppress(WebDriverException):
                return words in (self.text() or "")
            return False

        self.browser.wait_until(appeared)

    def let_pass(self, seconds: float) -> None:
        self.browser.run("advance(arguments[0])", 1000 * seconds)

    def questions(self, selector: str = ":not([hidden])") -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((q) => q.dataset.column)"
        return self.browser.run(script, f".question{selector}")

    def can_see(self, selector: str) -> bool:
        """Whether all of it is on the screen, without scrolling."""
        script = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return box.height > 0 && box.top > -1 && box.bottom <= 553 && box.right <= 375"""
        return self.browser.run(script, selector)

    def stored(self) -> list[Any]:
        return self.browser.run("return Object.values(localStorage).map((v) => JSON.parse(v))")

    def posted(self) -> list[str]:
        return [r.body for r in self.browser.requests() if r.url.endswith("/reports")]
