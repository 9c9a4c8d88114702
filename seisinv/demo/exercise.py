"""A stand-in for the exercise's files."""

import numpy as np

from seisinv.core import wavelet
from seisinv.core.covariance import correlation_matrix
from seisinv.demo.files import as_text, template
from seisinv.io import records
from seisinv.io.records import Record
from seisinv.io.runs.folder import OutputFolder
from seisinv.results.store import RecordStore
from seisinv.results.tools import SynthResult


def synth_exercise(seed: int, folder: OutputFolder) -> SynthResult:
    """A Ricker on first differences, and prior draws with no zone, a thick and a thin one."""
    size, rng = 101, np.random.default_rng(seed)
    lags = np.arange(size)[:, None] - np.arange(size - 1) - 0.5
    operator = 0.25 * wavelet.ricker(lags, 24) @ np.diff(np.eye(size), axis=0)
    folder.append("A.txt", as_text(operator))
    root = np.linalg.cholesky(correlation_matrix("exponential", size, 20))
    truth: list[Record] = []
    for number, zone in enumerate([None, (42, 57), (49, 52)]):
        profile = root @ rng.standard_normal(size)
        if zone:
            profile[zone[0] - 1 : zone[1]] -= 5
        folder.append(f"seis0{number}.txt", as_text(operator @ profile + rng.normal(0, 0.2, size)))
        truth.append({"trace": f"seis0{number}", "top": zone and zone[0], "base": zone and zone[1]})
    folder.append("truth.csv", records.csv_bytes(records.from_rows(truth)))
    store = RecordStore.of({"trace": "exercise", "traces": 3, "samples": size})
    return SynthResult(store=store, config_text=template("exercise.yaml"))
