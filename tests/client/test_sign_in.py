"""The survey behind nginx, with the configuration that the manual gives."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support.collecting import ROOT, lines_of, tool
from support.survey import ask, free_port, port_of, serving

ANSWERS = {"manager_trust": "No", "years": "3", "leaving": "No", "site": "Warehouse"}
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off; client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
  {}
}}"""


class SignIn(BaseHTTPRequestHandler):
    """Stands in for a sign-in service. Its server's `sessions` are the names that are signed in."""

    def do_GET(self) -> None:
        path, _, name = self.path.partition("?name=")
        if path == "/oauth2/auth":
            name = self.headers.get("Cookie", "").removeprefix("session=")
            known = name in self.server.sessions
            self.answer(202 if known else 401, {"X-Auth-Request-User": name})
        elif path == "/oauth2/callback":
            self.server.sessions.add(name)
            self.answer(302, {"Set-Cookie": f"session={name}; Path=/", "Location": "/"})
        else:
            links = (f'<a id={n} href="/oauth2/callback?name={n}">{n}</a>' for n in ("ann", "bob"))
            self.answer(200, {"Content-Type": "text/html"}, f"<main>Who? {' '.join(links)}</main>")

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def answer(self, status: int, headers: dict[str, str], body: str = "") -> None:
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def sign_in(twofold, person, monkeypatch) -> Iterator[ThreadingHTTPServer]:
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    twofold("plan", "--schema", ROOT / "examples/staff.toml", "--epsilon", 3, "-o", "plan.json")
    with ThreadingHTTPServer(("127.0.0.1", 0), SignIn) as server:
        server.sessions = set()
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()
    person.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})


@contextmanager
def proxy(survey: str, sign_in: ThreadingHTTPServer, *changes: tuple[str, str]) -> Iterator[str]:
    config = (ROOT / "examples/survey.nginx.conf").read_text()
    port = free_port()
    for old, new in [
        ("443 ssl;", f"127.0.0.1:{port};"),
        ("ssl_certificate", "#"),
        (":8080;", f":{port_of(survey)};"),
        (":4180;", f":{sign_in.server_port};"),
        *changes,
    ]:
        assert old in config
        config = config.replace(old, new)
    Path("nginx.conf").write_text(NGINX.format(config))
    command = [tool("nginx"), "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]
    # As root it would look for the group "nobody", which Debian lacks.
    command += ["-g", "user root;"] if os.geteuid() == 0 else []
    with subprocess.Popen(command) as nginx:
        try:
            while True:
                assert nginx.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}/"
        finally:
            nginx.kill()


def test_each_person_counts_once_through_an_expired_session(twofold, sign_in, person, browser):
    twofold("keygen", "-o", "survey.key")
    with (
        serving("--id", "X-Person", "--key", "survey.key") as survey,
        proxy(survey, sign_in) as address,
    ):
        assert ask(address, "GET", "/plan.json", **{"X-Person": "ann"})[0] == 302
        browser.open(address)
        person.press("#ann", "Do you trust your manager?")
        person.fill_in(**ANSWERS)
        sign_in.sessions.clear()
        person.press("#send", "You need to sign in again")
        assert person.can_see("#sign-in")
        assert lines_of("reports.jsonl") == []

        # Somebody else signs in beside the waiting page, whose report must not become theirs.
        sign_in.sessions.add("bob")
        person.driver.add_cookie({"name": "session", "value": "bob"})
        browser.run("document.getElementById('retry').click()")
        person.wait_for("You need to sign in again")
        assert lines_of("reports.jsonl") == []

        sign_in.sessions.clear()
        person.press("#sign-in", "Who?")
        person.press("#ann", "Thank you")
        assert len(lines_of("reports.jsonl")) == len(set(person.posted())) == 1

        # He can answer on the same device.
        person.open(f"{address}oauth2/callback?name=bob")
        person.fill_in(**ANSWERS)
        person.press("#send", "Thank you")

        # The first comes back on a device that knows nothing of her.
        browser.run("localStorage.clear()")
        person.open(f"{address}oauth2/callback?name=ann")
        assert "already answered" in person.text()
    assert len(lines_of("reports.jsonl")) == 2


def test_a_sign_in_page_with_the_status_200_is_no_acknowledgement(sign_in, person):
    in_place = ("error_page 401 = @sign_in;", "error_page 401 = /oauth2/start;")
    with serving() as survey, proxy(survey, sign_in, in_place) as address:
        person.open(f"{address}oauth2/callback?name=ann")
        person.fill_in(**ANSWERS)
        sign_in.sessions.clear()
        assert ask(address, "POST", "/reports", "{}")[0] == 200
        person.press("#send", "You need to sign in again")
        sign_in.sessions.add("ann")
        person.let_pass(2)
        person.wait_for("Thank you")
    assert len(lines_of("reports.jsonl")) == 1
