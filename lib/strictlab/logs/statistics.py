"""Rates, and whether two of them differ by more than chance."""

import math
from dataclasses import dataclass

LEVEL = 0.05
"""The risk of calling chance a difference, and of an interval that misses the true rate."""


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    share: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{percent(self.share)} ({self.interval})"

    @property
    def interval(self) -> str:
        return f"{percent(self.low)[:-1]} to {percent(self.high)}"


def rate(count: int, total: int) -> Rate:
    """With Clopper and Pearson's interval, which holds for small counts too."""
    # Imported late: SciPy takes longer to load than a small log takes to judge.
    from scipy.special import betaincinv

    low = float(betaincinv(count, total - count + 1, LEVEL / 2)) if count else 0.0
    high = float(betaincinv(count + 1, total - count, 1 - LEVEL / 2)) if count < total else 1.0
    return Rate(count, total, count / total, low, high)


def p_value(one: Rate, other: Rate) -> float:
    """Fisher's exact test: how often chance alone would give a gap as wide as this."""
    # Imported late: scipy.stats is slower still to load, and only a comparison needs it.
    import numpy
    from scipy.stats import fisher_exact

    if one.share == other.share:
        return 1.0
    return float(fisher_exact(numpy.array([[each.count, each.total - each.count] for each in (one, other)])).pvalue)


def p_text(p: float) -> str:
    if p > 0.99:
        return "p > 0.99"
    # Rounded up, so that a value which is over the level never looks as if it were under.
    return "p < 0.001" if p < 0.001 else f"p = {math.ceil(1000 * p - 1e-9) / 1000:g}"


def percent(share: float) -> str:
    """Rounding never makes all out of most, or none out of few."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{min(round(100 * share, 1), 99.9 if share < 1 else 100):g}%"
