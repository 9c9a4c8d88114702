"""Calibration with wells: tie them, judge the tie, and turn it into settings."""

from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace
from scipy import special

from seisinv.calibration import noise, validation
from seisinv.calibration.bodies import ZoneCheck
from seisinv.calibration.tie import TieData, TieSearch
from seisinv.calibration.validation import Inversion, Verdict
from seisinv.calibration.wavelet_estimation import WaveletEstimate, constant_phase, estimate_wavelet
from seisinv.calibration.well_prior import fit_prior, prior_settings, rounded, zone_settings
from seisinv.calibration.well_site import FEWEST_SAMPLES, WellSite, open_well
from seisinv.config.files import Window
from seisinv.config.schema import Noise, Select, Settings, Wavelet
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core.arrays import Array, rms
from seisinv.core.wavelet import amplitude_spectrum
from seisinv.io.records import Record
from seisinv.io.traces import TraceFile
from seisinv.results.base import Detail, Held
from seisinv.results.store import RecordStore
from seisinv.results.ties import TieResult


def noise_settings(fitted: noise.Noise, step_ms: float) -> Noise:
    return Noise(
        variance=rounded(fitted.variance),
        autoregression=fitted.autoregression.round(9).tolist(),
        autoregression_step_ms=step_ms,
    )


def tie_wells(file: TraceFile, settings: Settings) -> TieResult:
    sites = [open_well(well, file, settings) for well in settings.calibration.wells]
    _, step = file.times("a well tie")
    wells = [site.data for site in sites]
    search = TieSearch(wells, settings.calibration.max_shift_ms / step)
    estimate = estimate_wavelet(search, wells)
    # Gaps and ends move with the log, so which samples it covers is known only now.
    moved = [_covered(*each) for each in zip(wells, estimate.tie.shifts, strict=True)]
    if any((a.used != b.used).any() for a, b in zip(wells, moved, strict=True)):
        wells, estimate = moved, estimate_wavelet(search, moved)

    shifts = estimate.tie.shifts
    fit = fit_prior(sites, shifts, settings, step)
    means = fit.window_means()
    whole = validation.invert_at_wells(estimate, wells, means, fit.stationary)
    held_out = validation.hold_out(search, wells, means, fit.stationary)

    if settings.window == Window():
        end = sites[0].start_ms + (len(wells[0].trace) - 1) * step
        settings = replace(settings, window=Window(start=sites[0].start_ms, end=end))
    prior, threshold = prior_settings(fit, sites, settings, step)
    located = [_located(site, file) for site in sites]
    logged = [
        replace(_with_zone(site, check, shift, step), **at)
        for site, check, shift, at in zip(sites, fit.contrasts, shifts, located, strict=True)
    ]
    zones = zone_settings(fit, sites, shifts, settings, step)
    velocities = [well.logged_velocity for well in logged if well.logged_velocity]
    if zones.velocity is None and velocities:
        zones = replace(zones, velocity=rounded(float(np.mean(velocities))))
    spread = float(np.sqrt(estimate.sd @ estimate.sd / (estimate.mean @ estimate.mean)))
    calibrated = replace(
        settings,
        operator=None,
        wavelet=_wavelet_settings(estimate, step),
        prior=prior,
        noise=noise_settings(estimate.noise, step),
        zones=zones,
        select=Select(),
        calibration=replace(
            settings.calibration,
            wells=tuple(logged),
            gain_sd=rounded(spread),
            phase_sd_deg=rounded(np.degrees(spread)),
        ),
    )
    if settings.exceedance.threshold is None:
        calibrated = replace(
            calibrated, exceedance=replace(settings.exceedance, threshold=threshold)
        )

    details = []
    names = [site.logs.name for site in sites]
    for index, (site, well) in enumerate(zip(sites, wells, strict=True)):
        profile = fit.profiles[index]
        log = np.where(well.used, profile.log[profile.window], np.nan)
        verdict = validation.judge(
            search, index, well, shifts[index], held_out[index], settings.seed
        )
        detail = _detail(
            site, shifts[index], step, estimate, log, means[index], whole[index], held_out[index]
        )
        detail.record = {
            "trace": names[index] + f" ({index + 1})" * (names.count(names[index]) > 1),
            **(located[index] if file.lines else {}),
            **_tie_fields(well, verdict, whole[index], estimate, shifts[index], step),
            **_accuracy_fields(log, means[index], whole[index], held_out[index]),
            "noise_sd": float(np.sqrt(estimate.noise.variance)),
            "prior_variance": prior.variance,
            "prior_range": prior.range,
            **_zone_fields(site, fit.contrasts[index], shifts[index], step),
            "curves": ", ".join(name for key, name in site.logs.curves.items() if key != "time"),
        }
        details.append(detail)
    store = RecordStore.of(*(detail.record for detail in details))
    result = TieResult(store=store, settings=calibrated, unit="ms", extras=Held(details))
    is_sound = result["ties"].all() and all(each.is_found for each in fit.contrasts if each)
    if not (settings.calibration.force or is_sound):
        result.settings, result.has_model = settings, False
    return result


def _depths_m(site: WellSite, samples: tuple[float, float], shift: float, step: float) -> Array:
    known = np.isfinite(site.times_ms)
    times = site.start_ms + (np.array(samples) - shift) * step
    return np.interp(times, site.times_ms[known], site.logs.depth_m[known])


def _with_zone(site: WellSite, check: ZoneCheck | None, shift: float, step: float) -> Well:
    if check is None:
        keys = ("logged_zone_ms", "logged_contrast", "logged_contrast_error", "logged_velocity")
        return replace(site.well, **dict.fromkeys(keys))
    zone = check.stated
    top, base = (round(site.start_ms + each * step, 2) for each in zone[:2])
    metres = float(np.ptp(_depths_m(site, zone[:2], shift, step)))
    return replace(
        site.well,
        logged_zone_ms=(top, base),
        logged_contrast=rounded(zone.contrast),
        logged_contrast_error=rounded(zone.error),
        logged_velocity=round(2000 * metres / ((zone.base - zone.top) * step), 1),
    )


def _zone_fields(site: WellSite, check: ZoneCheck | None, shift: float, step: float) -> Record:
    names = ["contrast", "contrast_error", "zone_found", "body_top_m", "body_base_m"]
    fields: Record = dict.fromkeys(names)
    if check is not None:
        fields["contrast"], fields["contrast_error"] = check.stated[2:]
        fields["zone_found"] = check.is_found
    if check is not None and check.nearby is not None:
        depths = _depths_m(site, check.nearby[:2], shift, step)
        fields["body_top_m"], fields["body_base_m"] = depths.tolist()
    return fields


def _covered(well: TieData, shift: float) -> TieData:
    used = well.log.covers(np.arange(len(well.trace)) - shift)
    return changed(well, used=used) if used.sum() >= FEWEST_SAMPLES else well


def _located(site: WellSite, file: TraceFile) -> dict[str, int]:
    row = site.survey.parts[0].rows[0]
    if file.lines is None:
        return {"trace": int(row) + 1}
    return {"inline": int(file.lines[0][row]), "crossline": int(file.lines[1][row])}


def _wavelet_settings(estimate: WaveletEstimate, step: float) -> Wavelet:
    if estimate.is_free:
        return Wavelet(file=Source(np.column_stack([estimate.lags * step, estimate.mean])))
    return Wavelet(
        ricker_hz=rounded(1000 / estimate.tie.period / step),
        phase_deg=round(_degrees(estimate.tie.phase), 2),
        gain=rounded(estimate.gain),
    )


def _degrees(phase: float) -> float:
    """Above −180 and up to 180."""
    return float(180 - (180 - np.degrees(phase)) % 360)


def _tie_fields(
    well: TieData,
    verdict: Verdict,
    whole: Inversion,
    estimate: WaveletEstimate,
    shift: float,
    step: float,
) -> Record:
    phase = estimate.tie.phase
    phase = _degrees(constant_phase(estimate.lags, estimate.mean) if estimate.is_free else phase)
    return {
        "ties": verdict.ties,
        "correlation": verdict.correlation,
        "chance_correlation": verdict.chance,
        "holdout_correlation": verdict.holdout_correlation,
        "holdout_chance_correlation": verdict.holdout_chance,
        "fitted_correlation": float(
            np.corrcoef(whole.synthetic[well.used], well.trace[well.used])[0, 1]
        ),
        "shift_ms": shift * step,
        "shift_at_limit": verdict.shift_at_limit,
        "polarity": "normal" if abs(phase) <= 90 else "reverse",
        "phase_deg": phase,
        "gain": estimate.gain,
        "peak_hz": 1000 / estimate.tie.period / step,
        "wavelet": "free" if estimate.is_free else "ricker",
    }


def _accuracy_fields(log: Array, mean: Array, whole: Inversion, held_out: Inversion) -> Record:
    known = np.isfinite(log)
    fields = {"background_rmse": rms((mean - log)[known])}
    for prefix, inversion in (("", whole), ("holdout_", held_out)):
        error = (inversion.mean - log)[known]
        fields[f"{prefix}rmse"] = rms(error)
        inside = np.abs(error) <= special.ndtri(0.9) * inversion.sd[known]
        fields[f"{prefix}coverage_80"] = float(inside.mean())
    return fields


def _detail(
    site: WellSite,
    shift: float,
    step: float,
    estimate: WaveletEstimate,
    log: Array,
    mean: Array,
    whole: Inversion,
    held_out: Inversion,
) -> Detail:
    trace, half_width = site.data.trace, special.ndtri(0.9) * whole.sd
    tie = {
        "position": site.start_ms + np.arange(len(trace)) * step,
        "seismic": trace,
        "synthetic": whole.synthetic,
        "log_impedance": log,
        "prior_mean": mean,
        "mean": whole.mean,
        "q10": whole.mean - half_width,
        "q90": whole.mean + half_width,
        "holdout_mean": held_out.mean,
        "holdout_sd": held_out.sd,
    }
    wavelet = {"time": estimate.lags * step, "amplitude": estimate.mean, "sd": estimate.sd}
    length, taper = 2 * len(trace) + len(estimate.lags), np.hanning(len(trace))
    frequencies, spectra = amplitude_spectrum(
        np.array([trace, trace - whole.synthetic]) * taper, length
    )
    arrays = {
        "log_times": site.times_ms + shift * step,
        "frequency": frequencies * 1000 / step,
        "seismic_spectrum": spectra[0],
        "noise_spectrum": spectra[1],
        "wavelet_spectrum": amplitude_spectrum(estimate.mean, length)[1],
    }
    curves = {"velocity": site.logs.velocity, "density": site.logs.density}
    arrays |= {name: values for name, values in curves.items() if values is not None}
    return Detail({"tie": tie, "wavelet": wavelet}, arrays)
