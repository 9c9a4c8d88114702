"""Settings of the three parameters that angle stacks see: ln Vp, ln Vs and ln density."""

from typing import Annotated

from msgspec import Meta

from seisinv.config.values import Section, Source

Correlation = Annotated[float, Meta(ge=-1, le=1)]
_Sd = Annotated[float, Meta(ge=0, le=10)]


class Elastic(Section, frozen=True):
    sd: tuple[_Sd, _Sd, _Sd] | None = None
    """These are the standard deviations of ln Vp, ln Vs and ln density about the background. They
    take the place of `prior.variance`."""
    correlation: tuple[Correlation, Correlation, Correlation] | None = None
    """These are the correlations of Vp with Vs, Vp with density, and Vs with density. By default
    all are 0."""
    mean: tuple[Source, Source, Source] | None = None
    """Each parameter has its own background, a number, a curve or a SEG-Y cube, in place of
    `prior.mean`. With angles, `prior.mean` is a table of time, ln Vp, ln Vs and ln density."""
    vs_vp: Annotated[float, Meta(ge=0.05, le=0.8)] | None = None
    """The reflection coefficients use this Vs/Vp. By default it is the background's, or 0.5 with no
    background."""
