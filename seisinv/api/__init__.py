"""The public functions. The command line is a thin layer over them."""

from seisinv.api.inversion import check, decide, posterior, scale, simulate, svd, zones
from seisinv.api.tools import calibrate, info, report, synth
from seisinv.errors import SeisinvError
from seisinv.results import Result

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
