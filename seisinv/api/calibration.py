"""The function that finds the model."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from seisinv.api.arguments import Config, Options, Traces
from seisinv.api.running import execute
from seisinv.results import Result


def calibrate(
    seismic: Traces,
    config: Config = None,
    *,
    wells: Sequence[Mapping[str, Any]] | None = None,
    window: tuple[float, float] | None = None,
    polarity: Literal["normal", "reverse"] | None = None,
    force: bool | None = None,
    **options: Unpack[Options],
) -> Result:
    """The model from the data. `result.settings` is then a config for every other function.

    Each well is a dict with the keys of `calibration.wells`, such as `las` and `time_depth`. If one
    does not tie, its record says so in `ties`, and the settings gain no model unless `force`.

    >>> fitted = calibrate("data/seis00.txt")
    >>> round(fitted.settings.noise.variance, 2)
    0.04
    """
    from seisinv.calibration.calibrate import calibrate as workflow

    own = {
        "calibration.wells": wells,
        "calibration.window": window,
        "calibration.polarity": polarity,
        "calibration.force": force,
    }
    return execute("calibrate", workflow, seismic, config, own, options)
