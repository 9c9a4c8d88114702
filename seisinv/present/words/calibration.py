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
    tie = (
        f"correlation {record['correlation']:.2f}, where chance reaches "
        f"{record['chance_correlation']:.2f}; on held-out data {record['holdout_correlation']:.2f} "
        f"against {record['holdout_chance_correlation']:.2f}"
    )
    if record["shift_at_limit"]:
        return (
            f"The well does not tie: the best shift, {record['shift_ms']:.0f} ms, is the largest "
            f"allowed, so the true one may lie beyond ({tie})."
        )
    if not record["ties"]:
        return f"The well does not tie ({tie})."
    return (
        f"The well ties ({tie}), with the log moved {abs(record['shift_ms']):.1f} ms "
        f"{'later' if record['shift_ms'] >= 0 else 'earlier'}, {record['polarity']} polarity and a "
        f"phase of {round(record['phase_deg'])}°. On held-out data the error in ln impedance is "
        f"{record['holdout_rmse']:.3f}, against {record['background_rmse']:.3f} for the background "
        f"alone, and the 80% interval covers {record['holdout_coverage_80']:.0%}."
    )


def warnings(result: Calibration) -> list[str]:
    if not isinstance(result, TieResult):
        return []
    forced = result.settings.calibration.force
    missed = [_no_zone(each, forced) for each in result if each["zone_found"] is False]
    return _no_tie(result) + missed


def _no_zone(record: Record, forced: bool) -> str:
    body = ""
    if record["body_top_m"] is not None:
        body = f" It shows one from {record['body_top_m']:.0f} to {record['body_base_m']:.0f} m."
    outcome = "the forced config may give false maps" if forced else "no config was written"
    return (
        f"The log of {record['trace']} shows no body that matches its zone (contrast "
        f"{record['contrast']:+.2f} ± {record['contrast_error']:.2f}), so {outcome}.{body} Give "
        "zone_depth in the depths of the LAS file, not in ms or below sea level, or `zone: none` "
        "for a dry well. --force writes a config anyway."
    )


def _no_tie(result: TieResult) -> list[str]:
    if result["ties"].all():
        return []
    names = ", ".join(result["trace"][~result["ties"]])
    if result.settings.calibration.force:
        return [f"{names} does not tie, so the forced config may give confident wrong results."]
    return [
        f"{names} does not tie, so no config was written. Check the well's position and its "
        "time-depth relation, try a --window with strong reflections and good logs, or allow a "
        "larger shift with --set calibration.max_shift_ms=VALUE. --force writes a config anyway."
    ]
