"""A result for each way in which `calibrate` finds a model."""

from dataclasses import dataclass

from seisinv.results.calibration import Calibration


@dataclass(repr=False, eq=False, kw_only=True)
class TieResult(Calibration):
    """From wells, with a record for each."""


@dataclass(repr=False, eq=False, kw_only=True)
class SpectrumResult(Calibration):
    """From the seismic's spectrum, with no well."""


@dataclass(repr=False, eq=False, kw_only=True)
class EvidenceResult(Calibration):
    """For a matrix operator, by maximum evidence."""
