"""A result for each way in which `calibrate` finds a model."""

from seisinv.results.calibration import Calibration


class TieResult(Calibration):
    """From wells, with a record for each."""


class SpectrumResult(Calibration):
    """From the seismic's spectrum, with no well."""


class EvidenceResult(Calibration):
    """For a matrix operator, by maximum evidence."""
