"""What is reported of each well's angles: fields of its record, and the tables of its figure."""

import numpy as np

from seisinv.calibration.priors.elastic import Parameter, assumed_shares, elastic_prior
from seisinv.calibration.tie.judging import WellTie
from seisinv.core.arrays import Array, rms
from seisinv.core.elastic import ELASTIC
from seisinv.core.gaussian import Gaussian, LinearModel
from seisinv.io.records import Columns, joined, rows
from seisinv.model.operators import WaveletOperator
from seisinv.model.priors import ElasticPrior
from seisinv.results.base import Detail


def add_angles(details: list[Detail], found: WellTie, parameters: list[Parameter]) -> None:
    each_alone = [each.prior.with_zones for each in parameters]
    prior = elastic_prior(parameters, each_alone, found.prior.with_zones)
    tie, angles = found.tie, found.tie.prior.angles
    for index, detail in enumerate(details):
        well, synthetics = tie.wells[index].well, tie.synthetics(index)
        times, used = well.data.times, well.data.used
        by_angle = _by_angle(found, well.traces[:, used], synthetics[:, used])
        for row in rows(by_angle):
            angle = row.pop("angle")
            detail.record |= {f"{name}_at_{angle:g}": value for name, value in row.items()}
        inverted = _inversions(found, parameters, prior, index)
        for name, table in inverted.items():
            logged = used & np.isfinite(table["log"])
            for field, column in (("rmse", "mean"), ("background_rmse", "prior_mean")):
                detail.record[f"{field}_{name}"] = rms((table[column] - table["log"])[logged])
        _, shear, density = assumed_shares(parameters[0].logs[index]).tolist()
        detail.record |= {"shear_assumed": shear, "density_assumed": density}
        detail.tables |= {
            "angles": by_angle,
            "angle_tie": {
                "angle": np.repeat(angles, len(times)),
                "position": np.tile(times, len(angles)),
                "seismic": well.traces.ravel(),
                "synthetic": synthetics.ravel(),
            },
            "elastic_tie": joined(list(inverted.values())),
        }
        detail.arrays |= {
            "wavelet_times": found.wavelet.times_ms,
            "wavelets": np.array([each.amplitudes for each in found.wavelets]),
        }


def _by_angle(found: WellTie, traces: Array, synthetics: Array) -> Columns:
    pairs = zip(traces, synthetics, strict=True)
    return {
        "angle": np.array(found.tie.prior.angles),
        "correlation": np.array([np.corrcoef(*pair)[0, 1] for pair in pairs]),
        **{
            name: np.array([getattr(each, name) for each in found.wavelets])
            for name in ("gain", "peak_hz", "phase_deg")
        },
        "noise_sd": np.sqrt(np.diag(found.tie.noises.between)),
    }


def _inversions(
    found: WellTie, parameters: list[Parameter], prior: ElasticPrior, index: int
) -> dict[str, Columns]:
    """Of the stacks alone, beside the log, for each quantity."""
    well, logs = found.tie.wells[index].well, [each.logs[index] for each in parameters]
    window = logs[0].window
    times = logs[0].times[window]
    vp, vs, _ = (each.prior.backgrounds[index][window] for each in parameters)
    wavelets = tuple(each.model for each in found.wavelets)
    operator = WaveletOperator(
        wavelets, len(times), times[0], logs[0].step, well.angles, float(np.exp(np.mean(vs - vp)))
    )
    axis, live = operator.axis, (well.data.used | (well.traces != 0)).ravel()
    smooth = [each.prior.backgrounds[index] + each.prior.slow_zones[index] for each in parameters]
    mean = np.pad(np.array(smooth)[:, window], ((0, 0), (axis.margin,) * 2), "edge").ravel()
    noise = found.tie.noises.covariance(len(times))[live][:, live]
    model = LinearModel(operator.matrix()[live], prior.covariance(axis), noise)
    balanced = well.traces / found.tie.adjustments[index].gains
    posterior = model.condition(balanced.reshape(1, -1)[:, live], mean)
    logged = np.hstack([log.in_window(log.values) for log in logs])
    tables = {}
    for quantity in ELASTIC:
        own = Gaussian(quantity.of(posterior.mean[0]), quantity.covariance(posterior.covariance))
        tables[quantity.name] = {
            "parameter": np.full(len(times), quantity.name, object),
            "position": times,
            "log": quantity.of(logged),
            "prior_mean": quantity.of(mean)[axis.window],
            "mean": own.mean[axis.window],
            "sd": own.sd[axis.window],
        }
    return tables
