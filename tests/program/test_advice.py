"""A flag that an error advises is accepted by the command that failed."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from support.releasing import release_drafted

VALUES = {
    "--date-order": "dmy",
    "--decimal": ",",
    "--delimiter": ",",
    "--encoding": "cp1252",
    "--key": "key",
    "--max-rows": "2",
    "--protect": "a --rest drop",
    "--receipt": "receipt.json",
    "--rest": "keep",
    "--schema": "s.toml",
    "--sheet": "t",
    "--skip-rows": "1",
    "--unit": "t",
}
TYPED = ["xlsx", "dta", "sav", "sqlite", "parquet"]
LISTED = 'values = ["x", "y"]'
NUMBER = 'type = "decimal"\nbins = [0, 5000]'
DATE = 'type = "date"\nbins = [2000-01-01, 2030-01-01]'
DAYS = [f"{day:02}/{month:02}/2020" for day in range(1, 7) for month in range(7, 13)]
KEEP_B = '\n[[columns]]\nname = "b"\nrole = "keep"'

# The cells of column a, and its keys if there is a schema. Every format can hold these.
CELLS = {
    "comma": (["900,25", "1,5"], NUMBER),
    "drafted comma": ([f"{n},25" for n in range(900, 940)], None),
    "date": (DAYS, DATE),
    "drafted date": (DAYS, None),
    "one date": ([*DAYS, "13/01/2020"], DATE),
    "accent": (["x", "é"], LISTED),
    "joined": (["x", "y"] * 60 + ["a"], None),
    "identifiers": ([f"person{n}@example.org" for n in range(30)], None),
}

# A text file, the keys of column a if there is a schema, and options.
TEXTS = {
    "no header": ("1,2\n3,4\n5,6\n", None, ""),
    "other names": ("c,d\nx,1\n", LISTED + KEEP_B, ""),
    "given names": ("c,d\nx,1\n", LISTED + KEEP_B, "--header"),
    "person above": ("x,1\na,b\ny,2\n", LISTED + KEEP_B, ""),
    "one name twice": ("a,a\nx,1\n", None, ""),
    "no rows": ("a,b\n", None, ""),
    "two separators": ("a,b;c\nx,y;z\ny,x;z\n", None, ""),
    "rare separator": ("a^b^c\n" + "x^y^z\n" * 9, None, ""),
    "fixed width": ("P01   x  1\nP02   y 12\nP03   x 13\n", None, ""),
    "separator line": ("sep=;\nx;1\n", 'values = ["x", "sep="]' + KEEP_B, "--no-header"),
    "long row": ("a,b\n" + "x,1\n" * 9 + "x,1,2\ny,1\n", LISTED + KEEP_B, ""),
    "short row": ("a,b\n" + "x,1\n" * 9 + "x\ny,1\n", LISTED + KEEP_B, ""),
    "zero byte": ("a,b\nx,\0\n" + "x,1\n" * 9, None, ""),
    "not the encoding": (b"a\nx\n\xe9\n", None, "--encoding utf-8"),
    "other mark": ("\ufeffa\nx\n", None, "--encoding gbk"),
    "stale encoding": ("a\nx\né\n", LISTED + '\n[reading]\nencoding = "cp1250"', ""),
    "one accent": (
        ("a,b\n" + "x,Praha\n" * 9 + "x,Přerov\n").encode("cp1250"),
        LISTED + KEEP_B,
        "",
    ),
    "output exists": ("a\nx\ny\n", LISTED, "-o s.toml.bak"),
    "standard output": ("a\nx\ny\n", LISTED, "-o -"),
    "protect alone": ("a,b\nx,1\ny,2\n", None, "--protect a"),
    "person alone": ("a,b\nx,1\ny,2\n", None, "--person b"),
    "id alone": ("a,b\nx,1\ny,2\n", LISTED + KEEP_B, "--id b"),
}


def save(frame, path):
    kind = Path(path).suffix[1:]
    if kind == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            frame.to_sql("t", database, index=False)
    elif kind in ("dta", "sav"):
        getattr(pyreadstat, f"write_{kind}")(frame, path)
    else:
        getattr(frame, {"xlsx": "to_excel"}.get(kind, f"to_{kind}"))(path, index=False)


def with_schema(keys, options=""):
    if keys is None:
        return options
    Path("s.toml").write_text(f'[[columns]]\nname = "a"\n{keys}\n')
    return f"{options} --schema s.toml"


def mistakes_in_cells(kind):
    for name, (cells, keys) in CELLS.items():
        frame = pd.DataFrame({"a": cells})
        if name == "joined":
            frame["b"] = ["p", "q"] * 60 + ["b"]
        save(frame, source := f"{name}.{kind}")
        yield source, with_schema(keys)


def mistakes_in_files():
    Path("s.toml.bak").touch()
    for name, (text, keys, options) in TEXTS.items():
        Path(source := f"{name}.txt").write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
        yield source, with_schema(keys, options)

    Path("titles.txt").write_text("Survey\n\na,b\n" + "x,1\n" * 9)
    Path("rest.toml").write_text(f'rest = "drop"\n[[columns]]\nname = "a"\n{LISTED}\n')
    yield "titles.txt", "--schema rest.toml"

    book = openpyxl.Workbook()
    for row in ["cd", "x1"]:
        book.active.append(list(row))
    book.save("names.xlsx")
    yield "names.xlsx", with_schema(LISTED + KEEP_B)
    book.create_sheet("t").append(["a"])
    book.save("sheets.xlsx")
    yield "sheets.xlsx", ""

    for source, script in {
        "tables.db": "CREATE TABLE u (a)",
        "order.db": "CREATE VIEW v AS SELECT * FROM t ORDER BY a",
    }.items():
        with closing(sqlite3.connect(source)) as database:
            database.executescript(f"CREATE TABLE t (a); INSERT INTO t VALUES ('x'); {script}")
    yield "tables.db", ""
    yield "order.db", with_schema(LISTED, "--sheet v --no-shuffle")

    for name, cell, label in [("cell", "QQ", "x"), ("label", "x", "QQ")]:
        for kind in ("dta", "sav"):
            frame, source = pd.DataFrame({"a": [cell]}), f"latin {name}.{kind}"
            getattr(pyreadstat, f"write_{kind}")(frame, source, column_labels=[label])
            Path(source).write_bytes(Path(source).read_bytes().replace(b"QQ", b"\xe9Q"))
            yield source, ""
    save(pd.DataFrame({"a": ["ÁÍ"]}), "mislabelled.sav")
    yield "mislabelled.sav", "--encoding ascii"


def follow_advice(twofold, mistakes):
    """Runs each mistake, and then again with each flag that its error adds. Gives the errors."""
    twofold("keygen", "-o", "key", "--force")

    def run(source, options):
        Path("out.db").unlink(missing_ok=True)
        Path("out.db.receipt.json").unlink(missing_ok=True)
        output = [] if "-o " in options else ["-o", "out.db"]
        flags = ["--epsilon", 4, *output, *options.split()]
        done = release_drafted(twofold, source, *flags, status=None)
        return done.returncode, done.stderr.partition("error: ")[2]

    errors = []
    for source, options in mistakes:
        error = run(source, options)[1]
        errors.append(" ".join(error.split()))
        for flag in set(re.findall(r"--[a-z-]+", error)) - set(options.split()):
            given = options.replace("--header", "") if flag == "--no-header" else options
            status, refusal = run(source, f"{given} {flag} {VALUES.get(flag, '')}")
            assert status in (0, 3), f"{error}\n{refusal}"
    return errors


@pytest.mark.parametrize("kind", TYPED)
def test_advice_suits_the_format(twofold, kind):
    errors = follow_advice(twofold, mistakes_in_cells(kind))
    assert all(errors)


def test_every_reader_that_advises_a_flag_is_followed(twofold, root):
    errors = follow_advice(twofold, mistakes_in_cells("csv"))
    errors += follow_advice(twofold, mistakes_in_files())
    unheard = []
    for path in (root / "src/input").rglob("*.cc"):
        for call in re.findall(r'FailInput\((?:"(?:\\.|[^"\\])*"|[^";])*;', path.read_text()):
            texts = re.findall(r'"((?:\\.|[^"\\])*)"', call)
            parts = [part for text in texts for part in re.split(r"\{.*?\}|\\.", text)]
            words = max(parts, key=len)
            if "Option(" in call and not any(words.strip() in error for error in errors):
                unheard.append(words)
    assert unheard == []


def test_every_option_that_a_message_names_is_a_flag(twofold, root):
    verbs = re.findall(r"^  ([a-z]+)  ", twofold("--help").stdout, re.MULTILINE)
    flags = {
        flag
        for verb in verbs
        for flag in re.findall(r"--([a-z-]+)", twofold(verb, "--help-all").stdout)
    }
    sources = "".join(path.read_text() for path in (root / "src").rglob("*.cc"))
    assert set(re.findall(r'\bOption\("([a-z-]+)"\)', sources)) - flags == set()


def test_a_reader_advises_only_what_the_running_verb_takes(twofold):
    def error(command, status=3):
        return " ".join(twofold(*command.split(), status=status).stderr.split())

    with closing(sqlite3.connect("two.db")) as database:
        database.executescript("CREATE TABLE t (a); CREATE TABLE u (a)")
    with_schema(LISTED)
    twofold("plan", "--schema", "s.toml", "--epsilon", 1, "-o", "plan.json")
    assert error("release two.db -o out.csv --epsilon 1 --schema s.toml").endswith(
        "people's with --unit."
    )
    for command in ("experiment two.db -o out", "randomize two.db --plan plan.json -o out"):
        assert error(command).endswith("t, u. Choose one with --sheet.")

    Path("db").mkdir()
    Path("db/people.csv").write_text("1,2\n3,4\n5,6\n")
    assert "--no-header" in error("schema db/people.csv")
    for command in ("schema db", "evaluate db db"):
        said = error(f"{command} --unit people")
        assert said.endswith("unprotected. If it names the columns, pass --header.")
