"""Text tables in and out of the real program. At an ε of 40 a release equals its input."""

import csv
import gzip
import json
from pathlib import Path

import pytest

from support.releasing import drafted, release_drafted

SCHEMA = """format = 1
[[columns]]
name = "sex"
values = ["F", "M"]
[[columns]]
name = "town"
values = ["Nîmes", "Sète"]
[[columns]]
name = "note"
role = "keep"
"""
HEADER = "sex,town,note\n"
BODY = "F,Sète,007\nM,Nîmes,ok\nM,Sète,ok\nF,Nîmes,12\n" * 5
CLEAN = HEADER + BODY


@pytest.fixture
def release(twofold):
    Path("s.toml").write_text(SCHEMA, encoding="utf-8")

    def run(content, *more, output="out.csv", status=0):
        Path("in.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        fixed = ["--schema", "s.toml", "--no-shuffle", "--column-epsilon", 40]
        return twofold("release", "in.csv", "-o", output, *fixed, *more, status=status)

    return run


SAVED = {
    "excel": (CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"), "semicolons"),
    "unicode-text": (CLEAN.replace(",", "\t").encode("utf-16"), "UTF-16"),
    "carriage-returns": (CLEAN.replace("\n", "\r").encode("utf-16"), "UTF-16"),
    "titles": ("Survey,,\n,,\n" + CLEAN, "line 3"),
    "padded": (CLEAN.replace(",", ", "), "spaces"),
    "no-header": (BODY, "this is a person"),
    "totals": (CLEAN + "Total,,95\n", "line 22"),
    "gzip": (gzip.compress(CLEAN.replace(",", "|").encode()), '"|"'),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_saved_file_gives_the_clean_one_and_says_what_was_detected(release, kind):
    content, told = SAVED[kind]
    assert release(content).stderr.count(told) == 1
    assert Path("out.csv").read_bytes() == CLEAN.encode()


@pytest.mark.parametrize(
    "rows",
    [
        "F,SECRET\n",
        "F,Sète,ok,SECRET\n",
        'F,Sète,"SECRET\n',
        "F,SECRET,ok\n",
        'F,Sète,"5 ft\nM,Nîmes,SECRET\nM,Nîmes,11 in"\n',
    ],
)
def test_a_bad_row_is_refused_by_its_line(release, rows):
    message = release(CLEAN + rows + BODY, status=3).stderr
    assert "line 22" in message
    assert "SECRET" not in message
    assert not list(Path().glob("out*"))


def test_a_draft_does_not_take_a_person_for_the_header(twofold):
    Path("in.csv").write_text(BODY, encoding="utf-8")
    command = ["in.csv", "-o", "out.csv", "--column-epsilon", 40, "--no-shuffle"]
    assert "--no-header" in release_drafted(twofold, *command, status=3).stderr
    release_drafted(twofold, *command, "--no-header")
    assert Path("out.csv").read_text(encoding="utf-8") == "column1,column2,column3\n" + BODY


@pytest.mark.parametrize("separator", " ^~:")
def test_a_rare_separator_is_asked_about(twofold, separator):
    Path("in.txt").write_text(CLEAN.replace(",", separator), encoding="utf-8")
    command = ["in.txt", "-o", "out.csv", "--column-epsilon", 40, "--no-shuffle"]
    assert f'--delimiter "{separator}"' in release_drafted(twofold, *command, status=3).stderr
    release_drafted(twofold, *command, "--delimiter", separator)
    assert Path("out.csv").read_text(encoding="utf-8") == CLEAN


def test_joined_files_are_refused_however_late_the_header_recurs(twofold):
    Path("in.csv").write_text(HEADER + BODY * 100 + CLEAN, encoding="utf-8")
    done = twofold("schema", "in.csv", status=3)
    assert "header occurs again" in done.stderr


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_header_that_recurs_is_named_under_a_schema(release, mark):
    assert "line 22: the header occurs again" in release(CLEAN + mark + CLEAN, status=3).stderr


@pytest.mark.parametrize("encoding", ["cp1252", "macintosh"])
def test_another_encoding_than_utf8_is_asked_for(release, encoding):
    content = CLEAN.encode(encoding)
    assert "--encoding" in release(content, status=3).stderr
    release(content, "--encoding", encoding)
    assert Path("out.csv").read_bytes() == CLEAN.encode()


@pytest.mark.parametrize(
    ("names", "table"), [("a", "\nx\n\nx\n"), ("a", "\n\n"), ("ab", ",\nx,\n,\nx,x\n")]
)
def test_without_a_header_the_first_people_may_lack_every_value(twofold, names, table):
    column = '[[columns]]\nname = "{}"\nvalues = ["x"]\nnullable = true\n'
    Path("s.toml").write_text("header = false\n" + "".join(map(column.format, names)))
    Path("in.csv").write_text(table)
    twofold(
        "release",
        "in.csv",
        "-o",
        "out.csv",
        "--schema",
        "s.toml",
        "--no-shuffle",
        "--column-epsilon",
        40,
    )
    assert Path("out.csv").read_text().replace('"', "") == ",".join(names) + "\n" + table


def test_percentages_are_numbers(twofold):
    Path("in.csv").write_text("rate\n" + "".join(f"{i * 7 % 60}.5%\n" for i in range(200)))
    assert 'type = "decimal"' in twofold("schema", "in.csv").stdout


def test_standard_input_goes_to_standard_output(twofold):
    Path("s.toml").write_text(SCHEMA, encoding="utf-8")
    flags = ["--schema", "s.toml", "--no-shuffle", "--column-epsilon", 40, "--receipt", "r.json"]
    assert twofold("release", "-", "-o", "-", *flags, input=CLEAN, encoding="utf-8").stdout == CLEAN


def test_the_output_follows_its_name_and_flags(release):
    release(CLEAN, output="out.tsv.gz")
    assert gzip.decompress(Path("out.tsv.gz").read_bytes()).decode() == CLEAN.replace(",", "\t")
    release(CLEAN, "--excel", "--output-delimiter", ";")
    expected = CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig")
    assert Path("out.csv").read_bytes() == expected
    release(CLEAN, output="out.json", status=2)
    release(CLEAN, "--sheet", "one", output="other.csv", status=2)


def test_zstd_output_opens_in_another_reader(release):
    arrow = pytest.importorskip("pyarrow")
    release(CLEAN, output="out.csv.zst")
    assert arrow.input_stream("out.csv.zst").read() == CLEAN.encode()


def test_formulas_are_escaped_unless_asked(release):
    table = CLEAN + "F,Sète,=1+1\nF,Sète,-3\nM,Sète,@A1\n"
    assert "2 cells" in release(table).stderr
    assert Path("out.csv").read_text("utf-8") == table.replace("=", "'=").replace("@", "'@")
    release(table, "--raw-text", "--force")
    assert Path("out.csv").read_text("utf-8") == table


@pytest.mark.parametrize(
    ("name", "rows", "label"),
    [
        ("insurance-gbk.csv", 1338, "女性"),
        ("credoc-cp1252.csv", 1000, "cadre supérieur"),
        ("gss-vocab.csv", 28867, "female"),
        ("bank-full.csv.gz", 45211, "management"),
        ("diabetes.csv.gz", 101766, "Caucasian"),
        ("survey-two-headers.csv", 550, "Lottery A"),
    ],
)
def test_public_files_are_drafted_without_a_flag(twofold, data, name, rows, label):
    # The patients of the diabetes table have several stays.
    rows_are_people = ["--rows-are-people"] if name.startswith("diabetes") else []
    table = drafted(twofold, data / "saved" / name)
    twofold("release", *table, "-o", "out.csv", "--epsilon", 4, *rows_are_people)
    with open("out.csv", encoding="utf-8", newline="") as file:
        released = list(csv.reader(file))[1:]
    assert len(released) == rows
    assert json.loads(Path("out.csv.receipt.json").read_bytes())["rows"] == rows
    assert any(label in row for row in released)


def test_adult_releases_as_published(twofold, data):
    flags = ["-o", "out.csv", "--schema", data / "adult/adult.toml", "--epsilon", 8]
    twofold("release", data / "adult/adult.data", *flags)
    with open("out.csv", newline="") as file:
        released = list(csv.DictReader(file))
    assert (len(released), len(released[0])) == (32561, 13)
    assert all(17 <= int(row["age"]) < 91 for row in released)
    # The incomes of the test set end in a dot, which the schema does not declare.
    done = twofold("release", data / "adult/adult.test", *flags, "--force", status=3)
    assert 'line 2, column "income"' in done.stderr
