"""Seeded tables that differ in one person's protected cells, and how to compare their releases."""

import bisect
import datetime
import random
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

PEOPLE = 40
YES_NO = {"values": ["no", "yes"], "nullable": True}
KEPT = {"role": "keep"}


@dataclass
class Family:
    """Tables of one schema. `row(place, draw)` makes a person, and any of `changes` may replace
    their protected cells."""

    columns: dict
    row: Callable
    changes: list
    missing: tuple = ()
    # Whether the table cannot be read without a guess, so that every run may be refused.
    unclear: bool = False

    @property
    def schema(self):
        """It lists the columns in another order than the table does."""
        columns = [{"name": name, **column} for name, column in reversed(self.columns.items())]
        return {"missing": list(self.missing), "columns": columns}

    @property
    def kept(self):
        return [name for name, column in self.columns.items() if column == KEPT]

    def neighbours(self, seed):
        """Gives a person's place, and tables by column that differ in that person alone."""
        draw = random.Random(seed)
        rows = [self.row(place, draw) for place in range(PEOPLE)]
        protected = [name for name in self.columns if name not in self.kept]
        for person in (0, draw.randrange(1, PEOPLE - 2), PEOPLE - 2, PEOPLE - 1):
            tables = []
            for change in self.changes:
                table = dict(zip(self.columns, map(list, zip(*rows, strict=True)), strict=True))
                for name, cell in zip(protected, change, strict=True):
                    table[name][person] = cell
                tables.append(table)
            yield person, tables

    def code(self, name, cell):
        """A released cell as its value or bin, since a number is drawn afresh inside its bin."""
        column = self.columns[name]
        if cell is None or cell in ("", *self.missing):
            return None
        if "bins" not in column:
            return cell
        return bisect.bisect(column["bins"], str(cell)[:10] if "-" in str(cell) else float(cell))

    def differences(self, person, one, other):
        """How two releases without noise differ, apart from that person's protected cells."""
        if list(one) != list(other):
            return ["the columns"]
        if {len(cells) for cells in [*one.values(), *other.values()]} != {PEOPLE}:
            return ["the number of people"]

        def public(name, cells):
            if name in self.kept:
                return cells
            return [self.code(name, cell) for place, cell in enumerate(cells) if place != person]

        return [name for name in one if public(name, one[name]) != public(name, other[name])]


def integer(*bins):
    return {"type": "integer", "bins": list(bins), "nullable": True}


def date(*bins):
    return {"type": "date", "bins": list(bins), "nullable": True}


def answer(draw):
    return draw.choice(["no", "yes"])


# Every format can hold these.
ANYWHERE = {
    "ordinary": Family(
        {"id": KEPT, "hiv": YES_NO, "age": integer(0, 50, 100), "town": KEPT},
        lambda at, draw: (f"p{at:02}", answer(draw), draw.randrange(99), draw.choice("AÉ北")),
        [("no", 0), ("yes", 100_000), (None, None)],
    ),
    "blank": Family(
        {"hiv": YES_NO, "smoker": YES_NO},
        lambda _, draw: (answer(draw), answer(draw)),
        [("no", "yes"), (None, None)],
    ),
}

# A reader of text or worksheets could take some of these people for something else.
LAID_OUT = {
    "total": Family(
        {"disability": {"values": ["None", "Partial", "Total"]}, "age": integer(0, 50, 100)},
        lambda _, draw: (draw.choice(["None", "Partial"]), draw.randrange(99)),
        [("Partial", 54), ("Total", 54)],
    ),
    "note": Family(
        {"name": KEPT, "hiv": YES_NO},
        lambda at, draw: (None, None) if at == PEOPLE - 2 else (f"Person {at}", answer(draw)),
        [("no",), (None,)],
    ),
    "after-blank": Family(
        {"job": {"values": ["Clerk", "Not known"], "nullable": True}, "hiv": YES_NO},
        lambda at, draw: (None, None) if at == PEOPLE - 2 else ("Clerk", answer(draw)),
        [("Clerk", "no"), ("Not known", None)],
    ),
    "header": Family(
        {"age": integer(0, 50, 100), "income": integer(0, 500, 1000)},
        lambda _, draw: (draw.randrange(99), draw.randrange(999)),
        [(30, 400), ("Refused", "Refused")],
        missing=("", "Refused"),
    ),
    "date-order": Family(
        {"born": date("2000-01-01", "2000-04-01", "2001-01-01")},
        lambda _, draw: (f"01/{draw.randrange(5, 13):02}/2000",),
        [("13/01/2000",), ("01/13/2000",)],
        unclear=True,
    ),
}

# These are on the edge between two ways to read the bytes of a text file.
TEXT = {
    "padding": Family(
        {"id": KEPT, "town": KEPT, "hiv": YES_NO, "smoker": YES_NO},
        lambda at, draw: (at, " Praha", f" {answer(draw)}", " no" if at in (5, 6) else "no"),
        [("no", "no"), (" no", " no")],
    ),
}

_TOKYO = datetime.timezone(datetime.timedelta(hours=9))


def objects(column, usual, *others):
    """A column of Python objects, in which one person may have another kind than the rest."""
    return Family(
        {"id": KEPT, "x": column},
        lambda at, draw: (at, draw.choice(usual)),
        [(cell,) for cell in (usual[0], "NA", None, *others)],
        missing=("NA",),
    )


def listed(*values):
    return {"values": [*values, "other"], "other": "other", "nullable": True}


OBJECTS = {
    "zone": objects(
        date("2020-01-01", "2020-01-02", "2020-01-03"),
        [datetime.datetime(2020, 1, 2, 3, tzinfo=_TOKYO)],
        datetime.datetime(2020, 1, 2, 3),
        datetime.date(2020, 1, 2),
    ),
    "time": objects(
        listed("2020-01-02 03:00:00", "2020-01-02"),
        [datetime.datetime(2020, 1, 2, 3), datetime.datetime(2020, 1, 2)],
        datetime.date(2020, 1, 2),
    ),
    "boolean": objects(listed("true", "false", "0.5"), [True, False], 0.5, 2),
    "integer": objects(listed("7", str(2**60 + 1)), [7, 2**60 + 1], 0.5, 10**30),
    "real": objects(listed("0.00001", "3"), [0.00001, 3.0], 10**30),
    "decimal": objects(listed("1.5", "1.50"), [Decimal("1.5")], Decimal("1.50"), Decimal("inf")),
    "text": objects(listed("a", "b"), ["a", "b"], b"a"),
    "duration": objects(listed("01:00:00"), [datetime.timedelta(hours=1)], datetime.timedelta.max),
    "list": objects(listed("[true]", "[a, b]"), [[True]], [0.5], ["a", "b"]),
    "structure": objects(listed("{a: 1}"), [{"a": 1}], {"b": 1}),
}
