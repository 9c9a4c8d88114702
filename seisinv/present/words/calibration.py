"""What `calibrate` finds, in sentences."""

from seisinv.io.records import Record
from seisinv.present.numbers import short
from seisinv.results.calibration import Calibration
from seisinv.results.ties import EvidenceResult, SpectrumResult, TieResult


def sentences(result: Calibration, record: Record) -> str:
    if isinstance(result, SpectrumResult):
        return (
            f"With no well, the wavelet comes from the spectrum (near {record['peak_hz']:.0f} "
            "Hz), and its phase, polarity and gain rest on what you stated. Results are relative "
            "impedance."
        )
    if isinstance(result, EvidenceResult):
        return (
            "The evidence is greatest for a prior variance of "
            f"{short(record['prior_variance'])}, a range of {short(record['prior_range'])} and "
            f"a noise variance of {short(record['noise_variance'])}, with no zone."
        )
    if record["ties"]:
        return " ".join(filter(None, [_tie(record), _accuracy(record), _left_out(record)]))
    return f"The well does not tie {_evidence(record)}{_cause(record)}."


def _evidence(record: Record) -> str:
    return (
        f"from {record['window_from']:g} to {record['window_to']:g} ms (correlation "
        f"{record['correlation']:.2f}, where chance reaches {record['chance_correlation']:.2f}; on "
        f"held-out data {record['holdout_correlation']:.2f} against "
        f"{record['holdout_chance_correlation']:.2f})"
    )


def _cause(record: Record) -> str:
    causes = {
        "shift": f": the best shift, {record['shift_ms']:.0f} ms, reaches the largest allowed, so "
        "the true one may lie beyond",
        "polarity": f": it shows {record['polarity']} polarity, with a phase of "
        f"{round(record['phase_deg'])}°, against the polarity that was stated",
        "background": f": on held-out data the inversion's error is {record['holdout_rmse']:.3f}, "
        f"no better than {record['background_rmse']:.3f} for the background alone",
    }
    return causes.get(record["failed_test"], "")


def _tie(record: Record) -> str:
    shift, stretch = record["shift_ms"], record["stretch_ms"]
    stretched = f" and stretched by {stretch:.1f} ms" if stretch >= 0.05 else ""
    return (
        f"The well ties {_evidence(record)}, with the log moved {abs(shift):.1f} ± "
        f"{record['shift_sd_ms']:.1f} ms {'later' if shift >= 0 else 'earlier'}{stretched}, "
        f"{record['polarity']} polarity, a phase of {round(record['phase_deg'])}° ± "
        f"{record['phase_sd_deg']:.0f}° and a gain known to {record['gain_sd']:.0%}."
    )


def _accuracy(record: Record) -> str:
    return (
        f"On held-out data the error in ln impedance is {record['holdout_rmse']:.3f}, against "
        f"{record['background_rmse']:.3f} for the background alone, and the 80% interval covers "
        f"{record['holdout_coverage_80']:.0%}."
    )


def _left_out(record: Record) -> str:
    if "left_out_rmse" not in record:
        return ""
    return (
        f"From the other wells alone it is {record['left_out_rmse']:.3f}, against "
        f"{record['left_out_background_rmse']:.3f} for their background."
    )


def warnings(result: Calibration) -> list[str]:
    if not isinstance(result, TieResult):
        return []
    forced = result.settings.calibration.force
    missed = [_no_zone(each, forced) for each in result if each["zone_found"] is False]
    return [_no_tie(each, forced) for each in result if not each["ties"]] + missed


def _no_zone(record: Record, forced: bool) -> str:
    body = ""
    if record["body_top"] is not None:
        depths = f"{record['body_top']:.0f} to {record['body_base']:.0f} {record['depth_unit']}"
        body = f" It shows one from {depths}."
    found = (
        f"The log of {record['trace']} shows no body that matches its zone (contrast "
        f"{record['contrast']:+.2f} ± {record['contrast_error']:.2f})"
    )
    if forced:
        return f"{found}, so the forced config may give false maps.{body}"
    return (
        f"{found}, so no config was written.{body} Give zone_depth in the depths of the LAS file, "
        "not in ms or below sea level, or `zone: none` for a dry well. --force writes a config "
        "anyway."
    )


def _no_tie(record: Record, forced: bool) -> str:
    name = record["trace"]
    if forced:
        return f"{name} does not tie, so the forced config may give confident wrong results."
    remedy = (
        "Check the well's position and its time-depth relation, try a --window with strong "
        "reflections and good logs, or allow a larger shift with --max-shift MS."
    )
    if record["failed_test"] == "polarity":
        remedy = "Check the seismic's polarity, and leave out --polarity if the well is right."
    return (
        f"{name} does not tie, so no config was written. {remedy} --force writes a config anyway."
    )
