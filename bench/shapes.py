"""Invented tables with the shapes of real surveys, which one mixture of classes cannot hold."""

import csv
import random
from collections.abc import Callable
from pathlib import Path

# The schema's keys for each column, and one person's cells.
Shape = tuple[dict[str, str], Callable[[random.Random], list[object]]]
ADULTS = "applies_if = { age = { from = 15 } }"
AGE = {"age": 'type = "integer", bins = [0, 5, 15, 25, 45, 65, 100]'}


def chain(length: int) -> Shape:
    """Items of a scale. Four times in five, an answer repeats the one before it."""

    def person(draw: random.Random) -> list[object]:
        answers: list[object] = [draw.randrange(4)]
        while len(answers) < length:
            answers.append(draw.randrange(4) if draw.random() < 0.2 else answers[-1])
        return answers

    return {f"item{i}": "values = [0, 1, 2, 3]" for i in range(length)}, person


def blocks(count: int) -> Shape:
    """Modules of four questions, each skipped whole by half of the people. No rule says so."""

    def person(draw: random.Random) -> list[object]:
        skipped = [draw.random() < 0.5 for _ in range(count)]
        return ["" if skipped[i // 4] else draw.randrange(3) for i in range(4 * count)]

    keys = "values = [0, 1, 2], nullable = true"
    return {f"module{i // 4}_{i % 4}": keys for i in range(4 * count)}, person


def follow_ups(count: int) -> Shape:
    """Adults are asked about symptoms, and how severe each one is that they have."""

    def person(draw: random.Random) -> list[object]:
        cells: list[object] = [age := draw.randrange(80)]
        for _ in range(count):
            has = draw.random() < 0.3
            cells += ["", ""] if age < 15 else [int(has), draw.randrange(3) if has else ""]
        return cells

    columns = dict(AGE)
    for i in range(count):
        columns[f"has{i}"] = f"values = [0, 1], {ADULTS}"
        columns[f"severe{i}"] = f"values = [0, 1, 2], applies_if = {{ has{i} = [1] }}"
    return columns, person


def broken_skip(count: int) -> Shape:
    """A fifth of the people are children, who have 0 in the questions that they were not asked."""

    def person(draw: random.Random) -> list[object]:
        if draw.random() < 0.2:
            return [draw.randrange(15), *[0] * count]
        return [draw.randrange(15, 90), *draw.choices(range(4), k=count)]

    return AGE | {f"work{i}": f"values = [0, 1, 2, 3], {ADULTS}" for i in range(count)}, person


def write(shape: Shape, people: int, table: Path, schema: Path) -> None:
    columns, person = shape
    draw = random.Random(people)
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *(person(draw) for _ in range(people))])
    listed = "".join(f'  {{ name = "{name}", {keys} }},\n' for name, keys in columns.items())
    schema.write_text(f"format = 2\ncolumns = [\n{listed}]\n")
