"""What `twofold serve` stores, and what it answers."""

import json
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.collecting import lines_of, load, make_plan
from support.survey import SERVE, ask, port_of, post, serving


@pytest.fixture
def report(twofold):
    plan = make_plan(twofold, 'columns = [{ name = "a", values = ["x", "y"] }]', "--epsilon", 1)
    return {"format": 1, "plan": plan["id"], "fold": 0, "answers": [{"q": 0, "set": [1]}]}


def nonces_in(path):
    return [json.loads(line)["nonce"] for line in lines_of(path)]


def test_only_valid_reports_are_stored_in_one_spelling(report):
    text = json.dumps(report)
    with serving() as address:
        assert post(address, json.dumps(report, indent=2, sort_keys=True)) == 200
        assert post(address, report | {"fold": 2}) == 400
        assert post(address, report | {"raw": "x"}) == 400
        assert post(address, f"{text}\n{text}") == 400
        assert post(address, "") == 400
        assert post(address, text + " " * 2000) == 413
        assert post(address, text + " " * 2_000_000) == 413
        assert post(address, text, **{"Content-Type": "text/plain"}) == 415
        assert post(address, text, Host="elsewhere.invalid") == 403
    assert lines_of("reports.jsonl") == [text.replace(" ", "")]


def test_it_speaks_http_as_other_clients_do(report):
    text = json.dumps(report).encode()
    with serving() as address:
        assert ask(address, "HEAD", "/plan.json") == (200, "")
        assert json.loads(ask(address, "GET", "/plan.json?fresh")[1]) == load("plan.json")
        assert ask(address, "GET", "/../reports.jsonl")[0] == 404
        assert post(address, iter([text[:9], text[9:]])) == 200
        head = "POST /reports HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        waiting = f"{head}Content-Length: {len(text)}\r\nExpect: 100-continue\r\n\r\n"
        for parts, statuses in [
            ([waiting.encode(), text], [100, 200]),
            ([b"hello\r\n\r\n"], [400]),
        ]:
            with socket.create_connection(("127.0.0.1", port_of(address)), 45) as client:
                for part, status in zip(parts, statuses, strict=True):
                    client.sendall(part)
                    assert int(client.recv(4096).split()[1]) == status
    assert len(lines_of("reports.jsonl")) == 2


def test_the_acknowledgement_names_the_report(report):
    text = json.dumps(report | {"nonce": 'a"é'})
    with serving() as address:
        assert ask(address, "POST", "/reports", text) == (200, "stored.\n")
        _, answer = ask(address, "POST", "/reports", text, Accept="application/json")
        assert json.loads(answer) == {"stored": 'a"é'}


def test_a_nonce_is_stored_once_across_restarts(twofold, report):
    for _ in range(2):
        with serving() as address:
            assert post(address, report | {"nonce": "n"}) == 200
            assert post(address, report | {"nonce": "n"}) == 200
            assert post(address, report | {"nonce": "n", "fold": 1}) == 409
            assert post(address, report) == 200
    assert len(lines_of("reports.jsonl")) == 3
    twofold("tally", "reports.jsonl", "--plan", "plan.json", "-o", "tally.json")
    assert load("tally.json")["rows"] == 3


@pytest.mark.parametrize(
    ("change", "word", "expected"),
    [
        (lambda path: path.rename("old.jsonl"), "moved", ["second"]),
        (lambda path: (path.rename("old.jsonl"), path.touch()), "moved", ["second"]),
        (lambda path: path.unlink(), "removed", ["second", "first"]),
        (lambda path: path.write_text(""), "changed", ["second", "first"]),
    ],
)
def test_what_is_acknowledged_is_in_a_file(report, change, word, expected):
    with serving() as address:
        assert post(address, report | {"nonce": "first"}) == 200
        change(Path("reports.jsonl"))
        assert post(address, report | {"nonce": "second"}) == 200
        assert post(address, report | {"nonce": "first"}) == 200
    assert nonces_in("reports.jsonl") == expected
    assert f"warning: reports.jsonl was {word}" in Path("server.log").read_text()


def test_nothing_is_acknowledged_while_there_is_no_file(report):
    Path("folder").mkdir()
    Path("reports.jsonl").symlink_to("folder/reports.jsonl")
    with serving() as address:
        shutil.rmtree("folder")
        assert [post(address, report | {"nonce": "n"}) for _ in range(2)] == [503, 503]
        Path("folder").mkdir()
        assert post(address, report | {"nonce": "n"}) == 200
    assert nonces_in("reports.jsonl") == ["n"]
    assert Path("server.log").read_text().count("cannot write reports.jsonl") == 1


def test_slow_clients_delay_neither_a_report_nor_the_end(report):
    with ExitStack() as slow, serving() as address:
        # More than the server keeps open.
        for _ in range(600):
            client = socket.create_connection(("127.0.0.1", port_of(address)), 45)
            slow.enter_context(client).sendall(b"POST /reports HTTP/1.1\r\nHost: loc")
        assert post(address, report) == 200
        # It was served while the last of them still waited.
        client.setblocking(False)
        with pytest.raises(BlockingIOError):
            client.recv(1)


def test_a_person_who_signs_in_has_one_report(twofold, report):
    twofold("keygen", "-o", "survey.key")
    for answered in (False, True):
        with serving("--id", "Person", "--key", "survey.key") as address:
            settings = json.loads(ask(address, "GET", "/settings.json", Person="ann")[1])
            assert settings["answered"] == answered
            assert post(address, report | {"nonce": "phone"}, Person="ann") == 200
            assert post(address, report | {"nonce": "laptop", "fold": 1}, Person="ann") == 409
            assert post(address, report | {"nonce": "phone"}, Person="bob") == 200
            assert post(address, report) == post(address, report, Person="") == 403
    assert len(set(nonces_in("reports.jsonl"))) == len(lines_of("reports.jsonl")) == 2
    assert settings["person"] not in nonces_in("reports.jsonl")
    assert 'no "Person" header' in Path("server.log").read_text()

    # Without the key, a name does not lead to its report.
    before = Path("reports.jsonl").rename("before.jsonl")
    twofold("keygen", "-o", "survey.key", "--force")
    with serving("--id", "Person", "--key", "survey.key") as address:
        assert post(address, report, Person="ann") == 200
    assert nonces_in("reports.jsonl")[0][:32] not in before.read_text()


def test_a_file_that_names_no_key_is_continued_with_its_people(twofold, report):
    twofold("keygen", "-o", "survey.key")
    with serving("--id", "Person", "--key", "survey.key") as address:
        assert post(address, report, Person="ann") == 200
    # Before version 2.0, the nonce was the hash of the name alone.
    nonce, _, key_name = nonces_in("reports.jsonl")[0].partition("/")
    Path("reports.jsonl").write_text(json.dumps(report | {"nonce": nonce}) + "\n")
    with serving("--id", "Person", "--key", "survey.key") as address:
        assert post(address, report | {"fold": 1}, Person="ann") == 409
    assert "names no key" in Path("server.log").read_text()
    with serving() as address:
        assert post(address, report | {"nonce": f"n/{key_name}"}) == 400


def test_a_kept_question_may_not_depend_on_a_protected_answer(twofold):
    Path("s.toml").write_text("""format = 2
        columns = [
          { name = "leaving", values = ["Yes", "No"] },
          { name = "why", values = ["Pay", "Other"], applies_if = { leaving = ["Yes"] } },
          { name = "age", values = ["Young", "Old"] },
        ]""")
    plan = ("plan", "--schema", "s.toml", "--epsilon", 2, "-o", "plan.json")
    assert 'Protect "why" too, or remove' in twofold(*plan, "--keep", "why", status=3).stderr
    assert not Path("plan.json").exists()
    twofold(*plan, "--keep", "why,leaving")


def test_options_that_do_not_go_together_are_refused(twofold, report):
    twofold("keygen", "-o", "survey.key")
    for options, cause in [
        ("--id Person", "needs --key"),
        ("--key survey.key", "without --id"),
        ("--id Person --key survey.key --kiosk", "exclude each other"),
    ]:
        assert cause in twofold(*SERVE, "--port", 0, *options.split(), status=2, timeout=60).stderr


def test_a_file_is_continued_after_a_cut_line(report):
    text = json.dumps(report).replace(" ", "")
    Path("reports.jsonl").write_text(f"{text}\n{text[:20]}")
    with serving() as address:
        assert post(address, text) == 200
    assert lines_of("reports.jsonl") == [text, text[:20], text]
    assert "--skip-invalid" in Path("server.log").read_text()


def test_a_busy_port_a_busy_file_and_another_file_are_refused(twofold, report):
    with serving() as address:
        assert "--port" in twofold(*SERVE, "--port", port_of(address), status=1, timeout=60).stderr
        assert "another server" in twofold(*SERVE, "--port", 0, status=2, timeout=60).stderr
    other = json.dumps(report | {"plan": "other"})
    Path("reports.jsonl").write_text(other)
    assert "another plan" in twofold(*SERVE, "--port", 0, status=3, timeout=60).stderr
    assert Path("reports.jsonl").read_text() == other


def test_media_types_and_hosts_are_read_as_http_defines_them(report):
    text = json.dumps(report)
    with serving() as address:
        for kind, status in [
            ("Application/JSON", 200),
            ("application/json ; Charset=UTF-8", 200),
            ("application/jsonp", 415),
            ('text/plain; x="application/json"', 415),
        ]:
            assert post(address, text, **{"Content-Type": kind}) == status
        assert post(address, text, Host=f"LocalHost:{port_of(address)}") == 200
        for accept, as_json in [
            ("application/json, text/plain, */*", True),
            ("text/html, APPLICATION/JSON;q=0.5", True),
            ("application/*", True),
            ("*/*, text/plain;q=0", True),
            ("*/*", False),
            ("application/json; Q=0.2, text/*", False),
            ("application/json;q=0", False),
            ('text/html;x="a, application/json"', False),
        ]:
            answer = ask(address, "POST", "/reports", text, Accept=accept)[1]
            assert answer.startswith("{") == as_json, accept
