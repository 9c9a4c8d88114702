"""The functions around an inversion: inspect, calibrate, make demo data, and report."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, Unpack

from numpy.typing import ArrayLike

from seisinv.api.arguments import Config, FilePath, Options, Traces
from seisinv.api.running import execute
from seisinv.config.schema import Settings
from seisinv.results import Result
from seisinv.workflows.info import Kind
from seisinv.workflows.info import info as _info
from seisinv.workflows.problem import Inputs
from seisinv.workflows.run import Context


def info(
    file: FilePath | ArrayLike,
    config: Config = None,
    *,
    kind: Kind | None = None,
    **options: Unpack[Options],
) -> Result:
    """What is read from a file of traces, or from a horizon, a wavelet or a well.

    >>> info("data/seis01.txt").record["samples"]
    101
    """
    return execute("info", partial(_info, kind=kind), file, config, {}, options)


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
    from seisinv.workflows.calibrate import calibrate as workflow

    own = {
        "calibration.wells": wells,
        "calibration.window": window,
        "calibration.polarity": polarity,
        "calibration.force": force,
    }
    return execute("calibrate", workflow, seismic, config, own, options)


def synth(
    *,
    exercise: bool = False,
    inlines: int = 100,
    crosslines: int = 150,
    samples: int = 200,
    **options: Unpack[Options],
) -> Result:
    """Write a seeded demo survey with its truth, or with `exercise` an operator and traces.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     synth(out=folder, inlines=5, crosslines=4).record["samples"]
    200
    """
    from seisinv.workflows.synth import synth_exercise, synth_survey

    def workflow(inputs: Inputs, settings: Settings, context: Context) -> Result:
        assert context.folder is not None
        if exercise:
            return synth_exercise(settings, context.folder)
        return synth_survey(settings, context, inlines, crosslines, samples)

    options["out"], options["figures"] = options.get("out") or True, False
    return execute("synth", workflow, None, None, {}, options)


def report(
    folder: FilePath, *, out: FilePath | None = None, title: str | None = None, figures: bool = True
) -> Path:
    """Write `report.html` on the runs in a folder and below it, there or in `out`.

    >>> import tempfile, seisinv
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = seisinv.decide("data/seis01.txt", out=folder, figures=False)
    ...     report(folder).name
    'report.html'
    """
    from seisinv.present.report import write_report

    return write_report(Path(folder), Path(out or folder), title, figures)
