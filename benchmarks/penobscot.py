"""Beds of the well L-30, mapped along the real Penobscot line.

The line and the logs are from the Nova Scotia Department of Energy and the CNSOPB. No other well
lies on it, so the test is that a bed keeps about its logged thickness a few hundred metres away.
"""

import numpy as np
from scipy.interpolate import CubicSpline

import seisinv
from benchmarks import planted
from benchmarks.common import heading, row
from seisinv.errors import ModelError

WELL_INLINE, CROSSLINE, SPACING_M = 1190, 1155, 12.5
NAMED = {
    "Limestone": ((3537, 3593), "limestone.dat", (-20, 20), (-10, 50)),
    "O-Marker": ((7900, 8101), "o-marker.dat", (-60, 0), (-24, 24)),
}
IN_VIEW = [(2834, 2976), (3172, 3233), (4066, 4117), (4315, 4386), (6180, 6300), (6942, 7014)]
IN_VIEW += [(8730, 8827), (9585, 9644)]
HELD_OUT = [(5589, 5662), (8266, 8335), (9204, 9263), (10300, 10357), (11174, 11269)]
HELD_OUT += [(11719, 11811)]


def seismic(field):
    return field / planted.LINES["Penobscot"]


def _well(field, zone_depth):
    well = {"las": field / "penobscot/L-30.las", "inline": WELL_INLINE, "crossline": CROSSLINE}
    well |= {"water_depth_m": 137.5, "replacement_velocity": 1600, "zone_depth": list(zone_depth)}
    return {"calibration": {"wells": [well]}}


def decide(field, zone_depth, horizon, top=(-20, 20), base=(-10, 60)):
    if isinstance(horizon, str):
        horizon = field / "penobscot" / horizon
    config = _well(field, zone_depth) | {
        "window": {"horizon": horizon, "from": -120, "to": 140},
        "zones": {"top": list(top), "base": list(base)},
        "decision": {"break_even": 8},
    }
    return seisinv.decide(seismic(field), seisinv.calibrate(seismic(field), config).model)


def tracked(field, zone_depth):
    """Follow the waveform around a bed's tied top outwards from the well, as a tracker would."""
    alone = {"survey.learn": False, "survey.couple": False, "calibration.force": True}
    tied = seisinv.calibrate(seismic(field), _well(field, zone_depth), set=alone).model
    top, traces = tied.calibration.wells[0].logged_zone_ms[0], planted.read_line(seismic(field))
    times, near = planted.STEP_MS * np.arange(traces.shape[1]), np.arange(-32, 33, 2.0)
    lags, at_well = np.arange(-4, 4.1, 0.25), WELL_INLINE - 1000
    picks = np.full(len(traces), top)
    for order in (range(at_well + 1, len(traces)), range(at_well - 1, -1, -1)):
        pattern, last = CubicSpline(times, traces[at_well])(top + near), top
        for number in order:
            options = CubicSpline(times, traces[number])(last + lags[:, None] + near)
            best = np.argmax(options @ pattern / (np.linalg.norm(options, axis=1) + 1e-9))
            last = picks[number] = last + lags[best]
            pattern = 0.8 * pattern + 0.2 * options[best]
    return np.column_stack([1000 + np.arange(len(traces)), np.full(len(traces), CROSSLINE), picks])


def measures(result):
    """Give the logged thickness, the map's 250 to 750 m from the well, and two shares of traces."""
    live, distance = result["status"] == "ok", np.abs(result["inline"] - WELL_INLINE) * SPACING_M
    ring = live & (distance >= 250) & (distance <= 750)
    return {
        "logged": result.model.wells[0].thickness_ms,
        "mapped": float(np.median(result["expected_thickness"][ring])),
        "width": float(np.median((result["thickness_q90"] - result["thickness_q10"])[ring])),
        "present": float(np.mean(result["p_no_zone"][live] < 0.5)),
        "advised": float(np.mean(~np.ma.getmaskarray(result["invest"])[live])),
    }


def table(field):
    heading(
        "Beds of L-30 along the Penobscot line",
        "Bed, ft",
        "Logged, ms",
        "250–750 m from the well, ms",
        "Width of `q10`–`q90` there, ms",
        "Present",
        "Given a recommendation",
    )
    beds = {name: lambda each=each: decide(field, *each) for name, each in NAMED.items()}
    for zone in IN_VIEW + HELD_OUT:
        name = "{}–{}".format(*zone) + (", held out" if zone in HELD_OUT else "")
        beds[name] = lambda zone=zone: decide(field, zone, tracked(field, zone))
    for name, mapped in beds.items():
        try:
            found = measures(mapped())
        except ModelError as error:
            print(f"{name}: {error}")
            continue
        lengths = (f"{found[key]:.1f}" for key in ("logged", "mapped", "width"))
        row(name, *lengths, f"{found['present']:.0%}", f"{found['advised']:.0%}")
