"""Intervals for any statistic of a release, from replicates of it."""

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from twofold._call import Path, Stored, run
from twofold._messages import UsageError, warn
from twofold._probe import Pair, unmeasured_pairs
from twofold._tables import frames_like

_NAMED_PAIRS = 4
# What a release has flattened, its replicates cannot flatten again, so they stray less from it than
# it does from the original. Chosen with `bench/intervals`.
_VARIANCE_FACTOR = 2


class Replicates(list[Any]):
    """Tables, with the receipt that tells `interval` what their release did not measure."""

    def __init__(self, tables: Iterable[Any], receipt: Mapping[str, Any]) -> None:
        super().__init__(tables)
        self.receipt = receipt

    def __getitem__(self, place: Any) -> Any:
        part = super().__getitem__(place)
        return Replicates(part, self.receipt) if isinstance(place, slice) else part

    def __repr__(self) -> str:
        return f"<{len(self)} replicates>"


@dataclass(frozen=True, eq=False, repr=False)
class Interval:
    """A statistic of a release, and the range in which that of the original should lie.

    Attributes:
        estimate: The statistic of the release: a number, or several.
        low: The lower end, of the same kind.
        high: The upper end.
        not_measured: The pairs of columns that the statistic rests on and whose relation the
            release could not have shown. If there is any, the interval may miss.
    """

    __module__ = "twofold"

    estimate: Any
    low: Any
    high: Any
    not_measured: tuple[Pair, ...] = ()

    def __repr__(self) -> str:
        lows, highs = _numbers(self.low), _numbers(self.high)
        lines = [
            f"{'' if name is None else f'{name}: '}{value:.4g} "
            f"({lows[name]:.4g} to {highs[name]:.4g})"
            for name, value in _numbers(self.estimate).items()
        ]
        if self.not_measured:
            lines.append(f"Not measured: {_listed(self.not_measured)}.")
        return "\n".join(lines)


def replicate(
    table: Any,
    receipt: Stored | None = None,
    *,
    count: int = 20,
    output: Path | None = None,
    force: bool = False,
    threads: int | None = None,
) -> list[Any]:
    """Runs a release's mechanism again on the release, for `interval`. It spends no budget.

    Args:
        table: The released table, whole and as it was published: a frame, a dict of frames, or a
            path. Never pass the original, whose replicates would each be a release.
        receipt: Its receipt, or that file. By default the one beside a `table` that is a path.
        count: How many replicates to make. Each takes about as long as the release did.
        output: Write them to this folder instead of returning them.
        force: Replace existing files.
        threads: All cores by default.

    Returns:
        The replicates, each the kind of frame that `table` is, or a pyarrow table for a path.

    Warns:
        PrivacyWarning: The release could not have shown the relation of some pairs of columns.
    """
    outcome = run("replicate", locals())
    same_rows = not outcome.receipt["shuffled"]
    copies = (frames_like(table, copy.table, same_rows=same_rows) for copy in outcome.copies)
    return Replicates(copies, outcome.receipt)


def interval(
    statistic: Callable[[Any], Any], table: Any, copies: Iterable[Any], *, level: float = 0.95
) -> Interval:
    """An interval for the value that a statistic has in the original table.

    It is q ± t·√(2·mean of (q_i - q)²), where q is the statistic of the release and q_i that of a
    replicate. It covers noise and shrinkage, and not the error of sampling from a population.

    Args:
        statistic: Takes a table, and gives a number, or a dict, Series, list or array of numbers.
            A replicate in which one of them is absent or NaN is left out for that one.
        table: The released table.
        copies: From `replicate`. Other tables serve too, but tell nothing of what was measured.
        level: The confidence.

    Warns:
        PrivacyWarning: The statistic rests on a pair of columns that was not measured. To find
            that out, it is also computed with each column of such a pair shuffled.
    """
    if not 0 < level < 1:
        raise UsageError("`level` must lie between 0 and 1, as 0.95 does.")
    estimate = statistic(table)
    values = _numbers(estimate)
    replicated = [_numbers(statistic(copy)) for copy in copies]
    if not replicated:
        raise UsageError("`copies` is empty.\nMake them with `replicate`, without `output`.")
    lows, highs = {}, {}
    quantiles: dict[int, float] = {}
    for name, value in values.items():
        gaps = [copy.get(name, math.nan) - value for copy in replicated]
        gaps = [gap for gap in gaps if not math.isnan(gap)]
        reach = math.nan
        if count := len(gaps):
            if count not in quantiles:
                quantiles[count] = _student_quantile(level, count)
            reach = quantiles[count] * math.hypot(*gaps) * math.sqrt(_VARIANCE_FACTOR / count)
        lows[name], highs[name] = value - reach, value + reach

    unmeasured: tuple[Pair, ...] = ()
    if isinstance(copies, Replicates):
        unmeasured = unmeasured_pairs(
            copies.receipt, table, lambda other: _differ(values, _numbers(statistic(other)))
        )
    if unmeasured:
        warn(
            f"this statistic rests on {_listed(unmeasured)}, which the release did not measure.\n"
            "The interval may miss, and if it holds zero there may still be a relation."
        )
    return Interval(estimate, _shaped(lows, estimate), _shaped(highs, estimate), unmeasured)


def _student_quantile(level: float, freedom: int) -> float:
    """The t for which P(|T| ≤ t) is `level`, by its finite series in an angle."""

    def within(angle: float) -> float:
        odd = freedom % 2
        term, total = math.cos(angle) ** odd, 0.0
        for power in range(odd, freedom - 1, 2):
            total += term
            term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
        total *= math.sin(angle)
        return 2 / math.pi * (angle + total) if odd else total

    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if within(middle) < level else (low, middle)
    return math.sqrt(freedom) * math.tan(high)


def _is_series(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def _numbers(value: Any) -> dict[Hashable, float]:
    """A statistic's numbers by name or place. A single one has the name None."""
    named: Iterable[tuple[Hashable, Any]]
    if isinstance(value, Mapping) or _is_series(value):
        named = value.items()
    elif isinstance(value, Iterable) and getattr(value, "ndim", 1) == 1:
        named = enumerate(value)
    else:
        named = [(None, value)]
    numbers = {name: _number(number) for name, number in named}
    if _is_series(value) and len(numbers) < len(value):
        raise UsageError("the statistic gives two numbers the same name.\nReset its index.")
    return numbers


def _number(value: Any) -> float:
    value = value.as_py() if hasattr(value, "as_py") else value
    if value is None or ("pandas" in sys.modules and value is sys.modules["pandas"].NA):
        return math.nan
    if (
        isinstance(value, str | bytes)
        or getattr(value, "ndim", 0) > 0
        or not hasattr(value, "__float__")
    ):
        raise UsageError(
            f"the statistic gives a {type(value).__name__}.\n"
            "Have it give a number, or a dict, Series, list or flat array of numbers."
        )
    return float(value)


def _shaped(numbers: dict[Hashable, float], like: Any) -> Any:
    if _is_series(like):
        return type(like)(list(numbers.values()), index=like.index, name=like.name, dtype=float)
    if isinstance(like, Mapping):
        return numbers
    if None in numbers:
        return numbers[None]
    if type(like).__module__ == "numpy":
        return sys.modules["numpy"].array(list(numbers.values()))
    return list(numbers.values())


def _differ(one: dict[Hashable, float], other: dict[Hashable, float]) -> bool:
    """Whether they differ by more than another order of summing explains."""
    return not all(
        math.isclose(value, other.get(name, math.nan), rel_tol=1e-9, abs_tol=1e-12)
        for name, value in one.items()
        if not math.isnan(value)
    )


def _listed(pairs: tuple[Pair, ...]) -> str:
    named = ", ".join(f'"{first}" by "{second}"' for first, second in pairs[:_NAMED_PAIRS])
    more = len(pairs) - _NAMED_PAIRS
    return f"{named} and {more} more" if more > 0 else named
