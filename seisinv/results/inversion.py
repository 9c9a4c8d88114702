"""The results of the commands that apply a model to traces."""

from dataclasses import dataclass

from seisinv.core.scale import InverseGamma
from seisinv.model.learned import Learned
from seisinv.model.model import Model
from seisinv.model.zones import BreakEven
from seisinv.results.base import Result, Section
from seisinv.survey.lattice import Lattice


@dataclass(repr=False, eq=False, kw_only=True)
class Inversion(Result):
    model: Model
    lattice: Lattice | None = None
    section: Section | None = None
    """One line of a survey, if figures were asked for."""
    learned: Learned | None = None
    """What the survey taught, if zones were scored on one."""


@dataclass(repr=False, eq=False, kw_only=True)
class PosteriorResult(Inversion):
    command = "posterior"
    averages_zones: bool


@dataclass(repr=False, eq=False, kw_only=True)
class SimulationResult(Inversion):
    command = "simulate"
    threshold: float
    is_prior: bool


@dataclass(repr=False, eq=False, kw_only=True)
class ZonesResult(Inversion):
    command = "zones"
    break_even: BreakEven | None


@dataclass(repr=False, eq=False, kw_only=True)
class DecisionResult(ZonesResult):
    command = "decide"
    break_even: BreakEven


@dataclass(repr=False, eq=False, kw_only=True)
class ScaleResult(Inversion):
    command = "scale"
    prior: InverseGamma
    is_given_zone: bool


@dataclass(repr=False, eq=False, kw_only=True)
class SvdResult(Inversion):
    command = "svd"
    has_traces: bool


class CheckResult(Inversion):
    command = "check"
