"""The demo's two configs: what an interpreter knows, and the model that made the data."""

from collections.abc import Container

import numpy as np

from seisinv.core.arrays import Array
from seisinv.demo import earth as constants
from seisinv.demo.earth import FIRST_CROSSLINE, FIRST_INLINE, STEP, Earth, Places
from seisinv.demo.elastic import ElasticEarth
from seisinv.demo.files import as_text, template
from seisinv.demo.hard_earth import HardEarth
from seisinv.demo.wells import DemoWell
from seisinv.io.folder import OutputFolder


def interpreters_config(
    earth: Earth, elastic: ElasticEarth | None, places: Places, wells: list[DemoWell]
) -> str:
    entries = [
        template(
            "well.yaml",
            las=well.las,
            time_depth=well.time_depth,
            inline=i + FIRST_INLINE,
            crossline=j + FIRST_CROSSLINE,
            zone=_zone_line(well),
        )
        for well, i, j in zip(wells, places.i, places.j, strict=True)
    ]
    sought = ""
    if elastic:
        sought = _classes(elastic, {*elastic.contrasts} - {well.fluid for well in wells})
    elif all(well.zone_depth is None for well in wells):
        sought = (
            f"\n  contrast: {earth.contrast:g}           # of the sand that is sought"
            f"\n  contrast_sd: {abs(earth.contrast) / 5:g}"
        )
    angles = f"angles: {_listed(elastic.angles)}\n" if elastic else ""
    head = template("survey.yaml", angles=angles, velocity=wells[0].velocity, sought=sought)
    return head + "".join(entries)


def _listed(values: Array) -> str:
    """A vector or a matrix, in YAML."""
    items = [_listed(each) if np.ndim(each) else f"{each:g}" for each in values]
    return f"[{', '.join(items)}]"


def _classes(elastic: ElasticEarth, fluids: Container[str]) -> str:
    """The lines of `zones` that state the contrasts of these fluids."""
    lines = [
        f"\n    {fluid}: {{contrast: {_listed(contrast)}, "
        f"contrast_sd: {_listed(elastic.contrast_sd)}, pays: {str(fluid == 'oil').lower()}}}"
        for fluid, contrast in elastic.contrasts.items()
        if fluid in fluids
    ]
    heading = "\n  classes:                  # contrasts in ln Vp, ln Vs and ln density"
    return heading + "".join(lines) if lines else ""


def _zone_line(well: DemoWell) -> str:
    if well.zone_depth is None:
        return "zone: none            # a dry well"
    line = f"zone_depth: {list(well.zone_depth)}  # of the sand, in the depths of the LAS file"
    return f"{line}\n      zone_class: {well.fluid}" if well.fluid else line


def true_config(earth: Earth, velocity: int, folder: OutputFolder) -> str:
    depths = np.array([-400.0, 400.0])
    trend = np.column_stack([depths, constants.LEVEL + constants.TREND * depths])
    folder.append("background.txt", as_text(trend, "ms_below_horizon ln_impedance"))
    wavelet = (
        f"ricker_hz: {constants.PEAK_HZ:g}, phase_deg: {constants.PHASE_DEG:g}, "
        f"gain: {constants.GAIN:g}"
    )
    if isinstance(earth, HardEarth):
        lags = np.arange(-constants.WAVELET_REACH, constants.WAVELET_REACH + 1, 2.0)
        table = np.column_stack([lags, earth.wavelet(lags)])
        folder.append("wavelet.txt", as_text(table, "time_ms amplitude"))
        wavelet = "file: wavelet.txt"
    numbers = {
        "start_ms": earth.times[0],
        "step_ms": STEP,
        "variance": constants.PRIOR_SD**2,
        "range": constants.PRIOR_RANGE,
        "noise_variance": earth.noise_sd**2,
        "contrast": earth.contrast,
        "contrast_sd": earth.contrast_sd,
        "threshold": constants.LEVEL + earth.contrast / 2,
    }
    return template(
        "truth.yaml",
        wavelet=wavelet,
        velocity=velocity,
        autoregression=list(constants.NOISE_AUTOREGRESSION),
        **{name: f"{value:g}" for name, value in numbers.items()},
    )
