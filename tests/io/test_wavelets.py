import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.config.schema import Wavelet
from seisinv.config.values import Source
from seisinv.errors import InputError
from seisinv.io.wavelets import read_wavelet
from seisinv.model.operators import SampledWavelet
from tests import reference
from tests.helpers import write


def skewed(times):
    """Neither symmetric nor centred, so that a reversal or a shift would show."""
    return reference.ricker(times, 25) + 0.5 * reference.ricker(times - 14, 20)


def saved(layout, times, amplitudes):
    step, zero, count = times[1] - times[0], int(np.abs(times).argmin()) + 1, len(times)
    column = "".join(f"{value!r}\n" for value in amplitudes.tolist())

    def pairs(first):
        return "".join(
            f"{a!r} {b!r}\n" for a, b in zip(first.tolist(), amplitudes.tolist(), strict=True)
        )

    text = {
        "two columns": pairs(times),
        "seconds": "time_s amplitude\n" + pairs(times / 1000),
        "one column": column,
        "Landmark": f"Landmark ASCII Wavelet\n{count}\n{zero}\n{step:.2f}\n{column}",
        "Hampson-Russell": (
            f"#STRATA_WPARAMS\n~SR {step}\n~TZ {zero}\n~NS {count}\n~PR 0.0\n{column}"
        ),
        "OpendTect": (
            f"dTect V7.0\nWavelet\n2021-03-04T10:00:00Z\n!\nLength: {count}\n"
            f"Index First Sample: {1 - zero}\nSample Rate: {step:g}\n!\n{column}!\n"
        ),
        "Petrel": (
            f"WAVELET-NAME 30 Hz\nWAVELET-TFS {times[0]}\nSAMPLE-RATE {step}\nWAVELET-DESC\nEOH\n"
            f"{pairs(times - times[0])}EOD\n"
        ),
    }[layout]
    stated = {"step_ms": step, "zero_sample": zero} if layout == "one column" else {}
    return Wavelet(file=Source(write("wavelet.txt", text)), **stated)


LAYOUTS = [
    "two columns",
    "seconds",
    "one column",
    "Landmark",
    "Hampson-Russell",
    "OpendTect",
    "Petrel",
]


@pytest.mark.parametrize("step", [1.0, 4.0])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_keeps_timing_and_phase_when_resampled(layout, step):
    times = np.arange(-64, 100, step)
    settings = saved(layout, times, skewed(times))
    wavelet = read_wavelet(settings.file, settings)
    lags = np.arange(-24.5, 25)
    taps = SampledWavelet(wavelet.times_ms, wavelet.amplitudes).at(lags, 4.0)
    np.testing.assert_allclose(taps, skewed(4 * lags), atol=1e-6)


@given(
    st.sampled_from(LAYOUTS),
    st.sampled_from([0.5, 2.0, 4.0]),
    st.integers(1, 9),
    st.lists(st.floats(0.1, 1e6), min_size=10, max_size=30),
)
def test_wavelets_round_trip(layout, step, before, amplitudes):
    times = step * (np.arange(len(amplitudes)) - before)
    settings = saved(layout, times, np.array(amplitudes))
    found = read_wavelet(settings.file, settings)
    np.testing.assert_allclose(found.times_ms, times, atol=1e-9)
    assert found.amplitudes.tolist() == amplitudes


def test_a_centred_column_of_odd_length_needs_only_its_interval():
    found = read_wavelet(Source(write("w.txt", "-1\n3\n-1\n")), Wavelet(step_ms=2.0))
    assert found.times_ms.tolist() == [-2, 0, 2]


@pytest.mark.parametrize(
    ("text", "step", "message"),
    [
        ("-1\n3\n-1\n", None, "wavelet.step_ms"),
        ("-1\n3\n3\n-1\n", 4.0, "even length"),
        ("5\n-3\n1\n0\n0\n0\n0\n", 4.0, "wavelet.zero_sample"),
        ("-0.004 -1\n0 3\n0.004 -1\n", None, "seconds"),
        ("Landmark ASCII Wavelet\n5\n2\n4.0\n-1\n3\n-1\n", None, "states 5 samples"),
        (
            "".join(f"{t + 64} {reference.ricker(t, 30)}\n" for t in range(-64, 65, 4)),
            None,
            "energy at 64 ms",
        ),
        ("-4 0\n0 0\n4 0\n", None, "not all zero"),
    ],
)
def test_doubtful_timing_is_refused(text, step, message):
    with pytest.raises(InputError, match=message):
        read_wavelet(Source(write("w.txt", text)), Wavelet(step_ms=step))
