"""Intervals for any statistic of a release, from replicates of it."""

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from twofold._call import Path, Stored, run
from twofold._frames import is_a
from twofold._levels import with_levels_of
from twofold._messages import UsageError
from twofold._shuffles import shuffled
from twofold._tables import frames_like

Pair: TypeAlias = tuple[str, str]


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
        rough: Those whose relation it could show only in part.
    """

    __module__ = "twofold"

    estimate: Any
    low: Any
    high: Any
    not_measured: tuple[Pair, ...] = ()
    rough: tuple[Pair, ...] = ()
    _caution: str = field(default="", kw_only=True)

    def __repr__(self) -> str:
        lows, highs = _numbers(self.low), _numbers(self.high)
        lines = [
            f"{'' if name is None else f'{name}: '}{value:.4g} "
            f"({lows[name]:.4g} to {highs[name]:.4g})"
            for name, value in _numbers(self.estimate).items()
        ]
        return "\n".join([*lines, self._caution]).rstrip()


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
        The replicates, each the kind of frame that `table` is, or a pyarrow table for a path. In
        pandas, text stays text and categories keep the order that they have in `table`.

    Warns:
        PrivacyWarning: The release could not have shown the relation of some pairs of columns.
    """
    outcome = run("replicate", locals())
    same_rows = not outcome.receipt["shuffled"]
    copies = (frames_like(table, copy, same_rows=same_rows) for copy in outcome.copies)
    return Replicates((with_levels_of(table, copy) for copy in copies), outcome.receipt)


def interval(
    statistic: Callable[[Any], Any], table: Any, copies: Iterable[Any], *, level: float = 0.95
) -> Interval:
    """An interval for the value that a statistic has in the original table.

    It is q ± t·√(mean of d² + 3·(mean of d)²), where q is the statistic of the release and d that
    of a replicate less q. It covers noise and shrinkage, and not sampling from a population.

    Args:
        statistic: Takes a table, and gives a number, or a dict, Series, list or array of numbers.
            A replicate in which one of them is absent or NaN is left out for that one.
        table: The released table.
        copies: From `replicate`. Other tables serve too, but tell nothing of what was measured.
        level: The confidence.

    Warns:
        PrivacyWarning: The statistic rests on a pair of columns that is rough or not measured. To
            find that out, it is also computed with each column of such a pair shuffled.
    """
    estimate = statistic(table)
    names = _numbers(estimate).keys()

    def listed(value: Any) -> list[str]:
        """As text, because JSON has only finite numbers."""
        numbers = _numbers(value)
        return [repr(numbers.get(name, math.nan)) for name in names]

    def after(shuffle: dict[str, Any]) -> list[str]:
        try:
            return listed(statistic(shuffled(table, shuffle["moves"], shuffle["seed"])))
        except Exception:
            # It could be computed before, so the shuffle made a difference.
            return []

    replicated = [listed(statistic(copy)) for copy in copies]
    if not replicated:
        raise UsageError("`copies` is empty.\nMake them with `replicate`, without `output`.")
    receipt = copies.receipt if isinstance(copies, Replicates) else None
    shuffles: Any = run("shuffles", {"receipt": receipt}).figures if receipt else []
    statistics = {
        "estimate": listed(estimate),
        "replicates": replicated,
        "shuffled": [{"name": shuffle["name"], "numbers": after(shuffle)} for shuffle in shuffles],
    }
    found = run("interval", {"statistics": statistics, "receipt": receipt, "level": level})
    low, high = (
        _shaped(dict(zip(names, map(float, found.figures[end]), strict=True)), estimate)
        for end in ("low", "high")
    )
    unmeasured, rough = (tuple(map(tuple, found.figures[key])) for key in ("not_measured", "rough"))
    return Interval(estimate, low, high, unmeasured, rough, _caution=found.text)


def _is_series(value: object) -> bool:
    return is_a(value, "pandas", "Series")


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
