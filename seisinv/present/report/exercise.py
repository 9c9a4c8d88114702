"""The page of the exercise: which runs are its parts, and whether its derivations hold for them."""

from typing import Any

from seisinv.present.report import lessons
from seisinv.present.report.overview import sections
from seisinv.present.report.page import Page
from seisinv.present.report.runs import Run
from seisinv.present.report.stand_ins import origins

_A_ZONE = {"zones.prior": "uniform"}
_UNKNOWN_SCALE = {"scale.integrate": True}

_PARTS: dict[str, tuple[str, dict[str, Any]]] = {
    "part1b": ("simulate", {}),
    "part1c": ("posterior", {}),
    "part1d": ("simulate", {}),
    "part1e": ("check", {}),
    "part2a": ("zones", _A_ZONE),
    "part2b": ("zones", {}),
    "part2c": ("decide", {}),
    "part3a": ("zones", _A_ZONE),
    "part3b": ("scale", {}),
    "part3b-11-30": ("scale", {}),
    "part3c": ("zones", _UNKNOWN_SCALE),
    "part3c-11-30": ("zones", _UNKNOWN_SCALE),
    "part3c-no-zone": ("zones", _UNKNOWN_SCALE),
    "part4a": ("svd", {}),
    "part4b": ("svd", {}),
}
"""By folder: the command, and the settings that its derivation takes beyond `_ASSUMED`."""

_WITHOUT_TRACES = ("part1b", "part4a")

_ASSUMED = {
    "prior.correlation": "exponential",
    "zones.contrast_sd": 0,
    "scale.integrate": False,
    "scale.zone": None,
    "posterior.zones": False,
    "exceedance.zones": False,
    "noise.autoregression": None,
}
_POSITIVE = ("prior.variance", "prior.range", "noise.variance")


def _has_the_model(run: Run) -> bool:
    """Whether the settings have the form that the part derives. Their values are free."""
    settings, required = run.settings, _ASSUMED | _PARTS[run.name][1]
    return (
        "operator" in settings
        and all((settings.get(key) or None) == (value or None) for key, value in required.items())
        and all(settings.get(key, 0) > 0 for key in _POSITIVE)
        and isinstance(settings.get("prior.mean", 0), int | float)
        and settings["scale.prior_shape"] > 1
        and (settings["prior.mean_variance"] > 0) == (run.name == "part3a")
        and (run.name != "part2b" or 0 < lessons.prior_of_no_zone(run) < 1)
        and not any(key.startswith("vary") for key in settings)
    )


def _has_results(run: Run) -> bool:
    """Whether each input is one trace with an answer, and its tables are still there."""
    inputs = len(run.manifest.inputs)
    return (
        bool(inputs) != (run.name in _WITHOUT_TRACES)
        and len(run.records) == max(inputs, 1)
        and all(record.get("status", "ok") == "ok" for record in run.records)
        and all(record.get("permutation_p", 1) is not None for record in run.records)
        and all(record.get("map_top", 1) is not None for record in run.records)
        and all(run.has(name) for name in run.manifest.files if name.endswith(".csv"))
    )


def _is_part(run: Run) -> bool:
    """Version 0.1.0 saved no command line, and lacks columns and figures that the page needs."""
    manifest = run.manifest
    return (
        run.name in _PARTS
        and manifest.command == _PARTS[run.name][0]
        and bool(manifest.title and manifest.command_line)
        and _has_the_model(run)
        and _has_results(run)
    )


def exercise_page(runs: list[Run]) -> Page | None:
    """If the folder holds any of the parts. Its other runs follow them, without derivations."""
    parts = {run.name: run for run in runs if _is_part(run)}
    if not parts:
        return None
    values = {
        "parts": parts,
        "first": next(iter(parts.values())),
        "origins": origins(list(parts.values())),
        "lessons": lessons,
        "sections": sections([run for run in runs if run.name not in parts]),
    }
    return Page("exercise.html", values, "The STK4021 exercise, part by part")
