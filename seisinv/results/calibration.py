"""The results of `calibrate`: one for each way of finding a model."""

from dataclasses import dataclass

from seisinv.results.base import Result


@dataclass(repr=False, kw_only=True)
class Calibration(Result):
    command = "calibrate"
    has_model: bool = True
    """If not, the settings are as they were given, and no config is saved."""


@dataclass(repr=False, kw_only=True)
class TieResult(Calibration):
    """From wells, with a record for each."""


@dataclass(repr=False, kw_only=True)
class SpectrumResult(Calibration):
    """From the seismic's spectrum, with no well."""


@dataclass(repr=False, kw_only=True)
class EvidenceResult(Calibration):
    """For a matrix operator, by maximum evidence."""
