"""seisinv beside its peers: `python -m benchmarks.speed [posterior|zones|api]`."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import segyio
from scipy import stats

import seisinv
from benchmarks import peers
from benchmarks.common import (
    FIELD,
    OPERATOR,
    SEISINV,
    exercise_traces,
    field_model,
    field_traces,
    heading,
    machine,
    row,
    timed,
    timed_call,
    write_cube,
)
from seisinv.core.arrays import rms

PEER = (sys.executable, peers.__file__)
CHECKED = 2000


def posterior(folder):
    count, model = 200_000, field_model(250)
    cube = write_cube(folder / "field.sgy", count, lambda n, rng: field_traces(model, n, rng)[0])
    traces, truth = (
        each[:CHECKED] for each in field_traces(model, 10_000, np.random.default_rng(0))
    )
    (folder / "field.yaml").write_text(json.dumps(FIELD))

    def error_of(path):
        with segyio.open(path, ignore_geometry=True) as file:
            return rms(file.trace.raw[:CHECKED] - truth)

    ours = timed(
        SEISINV,
        "posterior",
        cube,
        "-c",
        folder / "field.yaml",
        "-o",
        folder / "ours",
        "--no-figures",
        repeats=5,
    )
    error = error_of(folder / "ours/mean.sgy")
    dampings = np.geomspace(1e-3, 1, 13)
    errors = [
        rms(peers.pylops_inversion(traces, peers.ricker(), "explicit", each) - truth)
        for each in dampings
    ]
    for mode in peers.PYLOPS_MODES:
        theirs = timed(
            *PEER, "pylops", cube, folder / "peer.sgy", mode, dampings[np.argmin(errors)], repeats=1
        )
        accuracy = f"rms error {error:.4f} against {error_of(folder / 'peer.sgy'):.4f}"
        row(
            f"`posterior`, {count:,} × 250",
            f"{ours:.2f} s",
            f"PyLops, {mode}",
            f"{theirs:.1f} s",
            f"{theirs / ours:.1f}× faster",
            accuracy,
        )
    floor = timed(*PEER, "floor", cube, folder / "peer.sgy")
    row(
        "the same",
        f"{ours:.2f} s",
        "read, one product, write",
        f"{floor:.2f} s",
        f"{ours / floor:.1f}× its time",
        "",
    )


def zones(folder):
    count = 500_000
    cube = write_cube(folder / "zones.sgy", count, exercise_traces)
    ours = timed(
        SEISINV, "zones", cube, "--operator", OPERATOR, "-o", folder / "zones", "--no-figures"
    )
    theirs = timed(*PEER, "zones", cube, folder / "peer.csv", OPERATOR)
    expected = pl.read_csv(folder / "peer.csv", infer_schema_length=None)
    found = pl.read_csv(folder / "zones/summary.csv", columns=expected.columns).select(
        expected.columns
    )
    np.testing.assert_allclose(found.to_numpy(), expected.to_numpy(), atol=1e-6)
    row(
        f"`zones`, {count:,} × 101",
        f"{ours:.2f} s",
        "plain numpy script",
        f"{theirs:.2f} s",
        f"{theirs / ours:.1f}× faster",
        "equal to its 8 digits",
    )


def api(folder):
    operator, traces = np.loadtxt(OPERATOR), exercise_traces(200_000, np.random.default_rng(1))
    plain = peers.PlainZones(operator)
    ours, result = timed_call(seisinv.zones, traces, operator=operator, repeats=5)
    theirs, expected = min(
        (timed_call(plain, traces, block, repeats=2) for block in (250, 2000, 20_000)),
        key=lambda each: each[0],
    )
    found = np.column_stack([result[name] for name in peers.ZONE_FIELDS.split(",")])
    np.testing.assert_allclose(found, expected, atol=1e-9)
    rate = f"{len(traces) / ours:,.0f} traces/s"
    row(
        "`seisinv.zones`, 200,000 traces",
        rate,
        "that script's kernel",
        f"{len(traces) / theirs:,.0f} traces/s",
        f"{theirs / ours:.1f}× faster",
        "equal to 1e-9",
    )
    frozen = stats.multivariate_normal(cov=plain.covariance)
    loop, densities = timed_call(
        lambda: [frozen.logpdf(trace - plain.means.T) for trace in traces[:500]]
    )
    np.testing.assert_array_equal(plain.top[np.argmax(densities, axis=1)], result["map_top"][:500])
    row(
        "the same",
        rate,
        "a loop over scipy's `logpdf`",
        f"{500 / loop:,.0f} traces/s",
        f"{loop / 500 / ours * len(traces):.0f}× faster",
        "the same best zones",
    )


if __name__ == "__main__":
    heading(
        f"Beside the peers ({machine()})",
        "Work",
        "seisinv",
        "Peer",
        "Its figure",
        "seisinv is",
        "Results",
    )
    for benchmark in (posterior, zones, api):
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                benchmark(Path(scratch))
