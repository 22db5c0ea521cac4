"""Headless Chromium that records what its pages request and what goes wrong in them."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

ARGUMENTS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--window-size=1100,900",
    # A request for any other host is recorded, but goes nowhere.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: dict[str, str]
    body: str | None


class Browser:
    """`driver` is Selenium's, for whatever is not here."""

    def __init__(self):
        names = ("chromium", "chromium-browser", "google-chrome")
        chromium = next(filter(None, map(shutil.which, names)), None)
        chromedriver = shutil.which("chromedriver")
        if not chromium or not chromedriver:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("Chromium and chromedriver are not both on the PATH")
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for argument in ARGUMENTS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(chromedriver))
        self.reset()

    def reset(self):
        """Leaves the page, and forgets what was stored and recorded."""
        url = self.driver.current_url
        if url.startswith(("http:", "file:")):
            origin = "/".join(url.split("/")[:3])
            self.driver.execute_cdp_cmd(
                "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"}
            )
        self.driver.get("about:blank")
        self.driver.get_log("browser")
        self.driver.get_log("performance")
        self._requests = []
        self._errors = []

    def open(self, page):
        """Loads a Path or an address, and returns the address."""
        url = page.resolve().as_uri() if isinstance(page, Path) else page
        self.driver.get(url)
        return url

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def find_all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def run(self, script, *arguments):
        """Runs the body of a JavaScript function in the page and returns its result."""
        return self.driver.execute_script(script, *arguments)

    def wait_until(self, condition, seconds=60):
        """Returns the first true result of `condition()`."""
        return WebDriverWait(self.driver, seconds, poll_frequency=0.05).until(lambda _: condition())

    def requests(self):
        """Every request since the last reset, the pages' own included; `data:` is not one."""
        for entry in self.driver.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            if event["method"] == "Network.requestWillBeSent":
                sent = event["params"]["request"]
                request = Request(
                    sent["method"], sent["url"], sent["headers"], sent.get("postData")
                )
            elif event["method"] == "Network.webSocketCreated":
                request = Request("GET", event["params"]["url"], {}, None)
            else:
                continue
            if not request.url.startswith(("data:", "chrome:")):
                self._requests.append(request)
        return list(self._requests)

    def errors(self):
        """Exceptions, failed loads, policy violations and warnings since the last reset."""
        entries = self.driver.get_log("browser")
        self._errors += [e["message"] for e in entries if e["level"] in {"SEVERE", "WARNING"}]
        return list(self._errors)
