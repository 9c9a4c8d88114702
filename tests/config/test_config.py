from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.api.arguments import resolve
from seisinv.config.parsing import format_yaml, parse_yaml
from seisinv.errors import ConfigError
from tests.helpers import write


def settings(text, **changes):
    return resolve("zones", write("in/config.yaml", text), {}, {"set": changes}).settings


def test_numbers_mean_what_the_user_means():
    found = settings(
        "noise: {variance: 4e-2}\nzones: {contrast: -.5, top: [010, 1_0]}".replace("1_0", "+20")
    )
    assert (found.noise.variance, found.zones.contrast, found.zones.top) == (0.04, -0.5, (10, 20))
    assert (
        settings("zones: {contrast: −5}\nnoise:\ntitle: no".encode("utf-16")).zones.contrast == -5
    )
    assert settings("title: no").title == "no"
    assert settings("zones: {top: &range [1, 2], base: *range}").zones.base == (1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("zones: {top: 30:59}", "zones.top is '30:59'"),
        ("zones: {prior: no}", "zones.prior"),
        ("noise:\n  variance: 1\n  variance: 2", "line 3: the key variance is given twice"),
        ("noise: {variance: 1}\nnoise: {variance: 2}", "line 2: the key noise is given twice"),
        ("noise:\n  variance: 0,04", "noise.variance is '0,04'"),
        ("noise: {variance: 0,04}", "noise has a number for a key"),
        ("nosie:", "unknown key nosie"),
        ("noise: {variance: true}", "noise.variance"),
        ("noise.variance: 1", "indent the key"),
        ("nosie: {variance: 1}", "Did you mean noise"),
        ("noise:\n\tvariance: 1", "line 2"),
        ("operator: A.txt\nwavelet: {ricker_hz: 30}", "both given"),
        ("seed: !!python/object/apply:os.getpid []", "line 1"),
        ("seed: !!int x", "not a YAML config"),
        ("seed: " + "[" * 5000, "nested too deeply"),
        ("run: &loop {again: *loop}", "limit"),
        ("#" * 300_000, "limit"),
        ("run: {format: 99}", "later seisinv"),
    ],
    ids=lambda value: value[:30],
)
def test_doubtful_yaml_is_refused(text, message):
    with pytest.raises(ConfigError, match=message):
        settings(text)


def test_paths_are_relative_to_where_they_are_given():
    found = settings("operator: A.txt\nprior: {mean: m.txt}", operator="A.txt")
    assert (found.prior.mean.path, found.operator.path) == (Path("in/m.txt"), Path("data/A.txt"))


def test_an_option_replaces_its_alternative():
    assert settings("wavelet: {ricker_hz: 30}", operator="A.txt").wavelet is None
    assert settings("operator: A.txt", **{"wavelet.ricker_hz": 30}).operator is None
    assert settings("noise: {variance: 1}", **{"noise.covariance": "A.txt"}).noise.variance is None


SCALARS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.integers(-(10**18), 10**18),
    st.booleans(),
    st.text("e1.-:no #'"),
)


@given(
    st.dictionaries(st.text("abc", min_size=1), st.one_of(SCALARS, st.lists(SCALARS, max_size=3)))
)
def test_yaml_round_trips(values):
    assert parse_yaml(format_yaml(values), "text") == values
