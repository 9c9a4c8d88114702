"""Exact Bayesian inversion of seismic traces: `d = A m + e`.

There is a function for each command, which takes paths or arrays and returns a `Result`.

>>> import seisinv
>>> result = seisinv.decide("data/seis01.txt")
>>> result.record["invest"], round(result.record["expected_thickness"], 1)
(True, 15.2)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from seisinv.api import (
        Result,
        SeisinvError,
        calibrate,
        check,
        decide,
        info,
        posterior,
        report,
        scale,
        simulate,
        svd,
        synth,
        zones,
    )

__all__ = [
    "Result",
    "SeisinvError",
    "calibrate",
    "check",
    "decide",
    "info",
    "posterior",
    "report",
    "scale",
    "simulate",
    "svd",
    "synth",
    "zones",
]


def __getattr__(name: str) -> Any:
    """Load on first use, so that `seisinv --help` imports no numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'seisinv' has no attribute {name!r}")
    return getattr(import_module("seisinv.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
