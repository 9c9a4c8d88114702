"""Bad input gets a message that names the cause, and a wrong model gets no recommendation."""

from pathlib import Path

import numpy as np
import pytest

from tests import reference
from tests.helpers import ALONG_HORIZON, DATA, FIELD, write, write_segy, zone_traces

OPERATOR, TRACE = np.loadtxt(DATA / "A.txt"), np.loadtxt(DATA / "seis01.txt")


@pytest.fixture(autouse=True)
def files(scratch):
    write("field.yaml", FIELD)
    write("horizon.yaml", ALONG_HORIZON)
    write("top.dat", "10 200 1.2\n10 202 1.2\n")
    write("empty.txt", "")
    write("binary.txt", bytes(range(256)))
    write("bad.npy", "1 2 3")
    write("asymmetric.txt", "1 0.5\n0.2 1\n")
    write("indefinite.txt", "1 2\n2 1\n")
    write("two.txt", "1\n2\n")
    cube = write_segy("cube.sgy", zone_traces([1198, 1202]))
    write("cut.sgy", cube.read_bytes()[:-100])
    np.savetxt("short.txt", TRACE[:-1])
    np.savetxt("transposed.txt", OPERATOR.T)
    np.savetxt("seconds.txt", np.column_stack([1 + 0.004 * np.arange(110), zone_traces([1198])[0]]))
    np.save("cube.npy", np.ones((2, 2, 101)))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("zones nothing.txt --operator gone.txt", "nothing.txt|gone.txt|does not exist"),
        ("zones data", "is a folder"),
        ("zones empty.txt", "empty.txt|empty"),
        ("zones binary.txt", "binary"),
        ("zones bad.npy", "bad.npy"),
        ("zones cube.npy", "(2, 2, 101)|reshape"),
        ("zones cut.sgy -c field.yaml", "cut.sgy|truncated"),
        ("zones short.txt", "100 samples|101 rows"),
        ("zones seis01.txt -c binary.txt", "binary"),
        ("zones seis01.txt -c two.txt", "two.txt|key: value"),
        ("zones seis01.txt --operator transposed.txt", "transposed"),
        ("zones seis01.txt --set noise.variance=-1", "noise.variance|-1|>= 0"),
        ("zones seis01.txt --set noise.variance=.nan", "noise.variance"),
        ("zones seis01.txt --set noise.variance=nan", "noise.variance"),
        ("zones seis01.txt --set noise.variance=1e999", "noise.variance"),
        ("zones seis01.txt --set prior.mean=1e999", "prior.mean"),
        ("zones seis01.txt --set noise.variance", "KEY=VALUE"),
        ("zones seis01.txt --set noise.varaince=1", "Did you mean noise.variance"),
        ("zones seis01.txt --set variance=1", "prior.variance or noise.variance"),
        ("zones seis01.txt --set noise.variance.x=1", "noise.variance"),
        ("zones seis01.txt --set noise=3", "noise"),
        ("zones seis01.txt --set zones.top=30:59", "zones.top|[a, b]"),
        ("zones seis01.txt --set 'zones.top=[60, 30]'", "zones.top|empty"),
        ("zones seis01.txt --set 'zones.top=[80, 90]'", "grid is empty"),
        ("zones seis01.txt --set 'zones.base=[40, 102]'", "zones.base|1 to 101"),
        ("zones seis01.txt --set zones.contrast=0", "zones.contrast"),
        ("zones seis01.txt --set prior.correlation=exp", "exponential, gaussian"),
        (
            "zones seis01.txt --set prior.variance=0 --set noise.variance=0",
            "standard deviation of 0",
        ),
        ("zones seis01.txt --set prior.mean=short.txt", "100 values|101"),
        ("zones seis01.txt --prior half", "half-zero, uniform"),
        ("zones seis01.txt --prior 50%", "write 0.5"),
        ("zones seis01.txt --set noise.sd=0.2", "noise.variance=0.04"),
        ("zones seis01.txt --set zones.top=30,60", "Write [30, 60]"),
        ("zones seis01.txt --set wavelet.frequency=30", "wavelet.ricker_hz"),
        ("decide seis01.txt --set decision.break_even=20m", "decision.break_even_m=20"),
        ("zones seis1.txt", "Did you mean data/seis01.txt"),
        ("zones seis01.txt field.yaml", "Put -c before it"),
        ("posterior seis01.txt --prior uniform", "--prior|--zones"),
        ("simulate --prior uniform", "--prior|--zones"),
        ("simulate --trace 1", "--trace|without traces"),
        ("zones seis01.txt --set scale.prior_shape=11", "--integrate-scale"),
        ("zones seis01.txt --set window.horizon_unit=s", "window.horizon"),
        ("calibrate seis00.txt --force", "--well"),
        ("decide seis01.txt --vary prior=uniform,0.5", "zones.prior"),
        ("decide seis01.txt --vary zones.prior", "KEY=A,B,C"),
        ("decide seis01.txt --vary zones.prior=0.5,2", "zones.prior is 2"),
        ("decide seis01.txt --vary zones.contrast=-5,0", "With zones.contrast=0"),
        ("decide seis01.txt --vary exceedance.draws=5,9", "no effect"),
        ("decide seis01.txt --vary decision.break_even=5,9 --break-even 3", "single value"),
        ("zones seis01.txt --prior 1.5", "zones.prior"),
        ("zones seis01.txt --trace 2", "no trace 2"),
        ("zones seis01.txt --inline 3", "no inline numbers"),
        ("zones seis01.txt --workers 0", "--workers"),
        ("zones seis01.txt --seed -1", "seed"),
        ("zones seis01.txt -o two.txt", "two.txt|--out"),
        ("scale seis01.txt --zone 57 43", "--zone"),
        ("posterior seis01.txt --cube sigma", "impedance, in-zone"),
        ("posterior seis01.txt --cube in-zone", "--zones"),
        (
            "posterior two.txt --operator asymmetric.txt --set noise.covariance=asymmetric.txt",
            "asymmetric:",
        ),
        (
            "posterior two.txt --operator asymmetric.txt --set prior.covariance=indefinite.txt",
            "indefinite:",
        ),
        ("posterior seis01.txt --set prior.covariance=indefinite.txt", "2 × 2|101 × 101"),
        ("simulate --draws 0", "draws"),
        ("simulate --draws 900000", "limit"),
        (
            "zones cube.sgy --set wavelet.ricker_hz=30",
            "prior.variance, prior.range, noise.variance, zones.top",
        ),
        ("zones cube.sgy -c field.yaml --set zones.contrast=null", "zones.contrast is missing"),
        (
            "decide cube.sgy -c field.yaml --set decision.break_even=null",
            "decision.break_even is missing",
        ),
        ("decide cube.sgy -c field.yaml --set decision.break_even_m=10", "zones.velocity"),
        ("zones cube.sgy -c field.yaml --inline 99", "10 to 10"),
        ("zones cube.sgy -c field.yaml --inline a:b", "--inline"),
        ("zones cube.sgy -c field.yaml --set window.to=1500", "1000 to 1436"),
        ("zones cube.sgy -c field.yaml --set wavelet.ricker_hz=0.03", "Hz and ms"),
        ("zones cube.sgy -c field.yaml --set wavelet.ricker_hz=300", "Nyquist"),
        ("zones cube.sgy -c field.yaml --set prior.mean=6e6", "logarithm"),
        ("zones seis01.txt -c field.yaml", "axis.step_ms"),
        ("decide cube.sgy -c field.yaml --set window.from=1.1 --set window.to=1.3", "seconds"),
        ("decide cube.sgy -c field.yaml --set prior.range=0.02", "seconds"),
        ("decide cube.sgy -c field.yaml --set decision.break_even=0.03", "seconds"),
        ("decide cube.sgy -c horizon.yaml", "seconds|window.horizon_unit"),
        (
            "decide cube.sgy -c horizon.yaml --set window.horizon_unit=s --set 'zones.top=[-.02, "
            ".02]'",
            "seconds",
        ),
        ("decide seconds.txt -c field.yaml", "seconds|axis.time_unit"),
        ("calibrate cube.sgy", "--polarity|prior.variance"),
        ("calibrate cube.sgy --well two.txt --trace 1", "not a LAS file"),
        ("calibrate cube.sgy --well two.txt", "--inline"),
    ],
)
def test_refusal_names_the_cause(cli, command, words):
    message = cli.refusal(command)
    for word in words.split("|"):
        assert word in message
    assert not Path("out").exists()


@pytest.mark.parametrize("decimals", [4, 3, 2])
def test_rounding_hides_no_transposed_operator_and_condemns_no_right_one(cli, decimals):
    np.savetxt("rounded.txt", OPERATOR.T.round(decimals))
    assert "transposed" in cli.refusal("decide seis01.txt --operator rounded.txt")
    np.savetxt("rounded.txt", OPERATOR.round(decimals))
    assert cli.record("decide seis01.txt --operator rounded.txt")["map_top"] == 43


def test_the_options_that_messages_offer_settle_it(cli):
    assert cli.record("decide seconds.txt -c field.yaml --set axis.time_unit=s")["map_top"] == 1198
    assert (
        cli.records("decide cube.sgy -c horizon.yaml --set window.horizon_unit=s")[1]["map_top"]
        == 1202
    )
    assert (
        cli.record("svd --operator transposed.txt --set check.operator_orientation=false")["rank"]
        == 100
    )


@pytest.mark.parametrize("options", ["", "--integrate-scale"])
@pytest.mark.parametrize(("amplitude", "gain"), [(5000, 1), (1e-4, 1), (1, 0.01)])
def test_a_rejected_model_gives_no_recommendation(cli, amplitude, gain, options):
    np.savetxt("trace.txt", TRACE * amplitude)
    np.savetxt("A.txt", OPERATOR * gain)
    record = cli.record(f"decide trace.txt {options}")
    assert record["invest"] is not True or options
    if amplitude != 1 or not options:
        assert (record["model_rejected"], record["invest"], record["verdict"]) == (
            True,
            None,
            "model rejected",
        )
        assert "does not fit" in cli.err
        assert "No recommendation" in cli(f"decide trace.txt --no-figures {options}")


def test_a_posterior_on_the_grids_edge_gives_no_recommendation(cli):
    np.savetxt(
        "data/deep.txt",
        np.loadtxt(DATA / "seis00.txt") - 5 * OPERATOR @ reference.indicator(101, 50, 72),
    )
    record = cli.record("decide deep.txt")
    assert (record["invest"], record["verdict"]) == (None, "zone at grid edge")
    assert cli.record("decide deep.txt --set 'zones.base=[40, 85]'")["invest"] is True


def test_a_constant_trace_has_no_permutation_test(cli):
    np.savetxt("data/flat.txt", np.full(101, 0.3))
    assert cli.record("check flat.txt")["permutation_p"] is None
    assert "constant" in cli.err
