"""Numbers for reading."""

import math
from typing import Any


def number(value: Any) -> str:
    """A value for reading: about four digits, and times and coordinates to a decimal."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    return f"{value:.1f}".removesuffix(".0") if 1000 <= abs(value) < 1e9 else f"{value:.4g}"


def chance(probability: float) -> str:
    if not 0.001 <= probability <= 0.999:
        return "above 99.9%" if probability > 0.5 else "below 0.1%"
    return f"{probability:.0%}" if 0.05 < probability < 0.95 else f"{probability:.1%}"


def odds(log_ratio: float) -> str:
    """The larger of a ratio and its inverse, against 1.

    >>> odds(-1.305), odds(22.6)
    ('3.7 to 1', 'more than a million to 1')
    """
    if abs(log_ratio) > math.log(1e6):
        return "more than a million to 1"
    rounded = float(f"{math.exp(abs(log_ratio)):.2g}")
    return f"{rounded:,g} to 1"


def short(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def misfit_number(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= value < 100 else short(value)
