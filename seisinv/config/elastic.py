"""Settings of the three parameters that angle stacks see: ln Vp, ln Vs and ln density."""

from typing import Annotated

from msgspec import Meta

from seisinv.config.values import Section, Source

Correlation = Annotated[float, Meta(ge=-1, le=1)]
_Sd = Annotated[float, Meta(ge=0, le=10)]


class Elastic(Section, frozen=True):
    sd: tuple[_Sd, _Sd, _Sd] | None = None
    correlation: tuple[Correlation, Correlation, Correlation] | None = None
    """Of Vp with Vs, of Vp with density, and of Vs with density."""
    mean: tuple[Source, Source, Source] | None = None
    """A background for each parameter, of any kind that `prior.mean` takes."""
    vs_vp: Annotated[float, Meta(ge=0.05, le=0.8)] | None = None
