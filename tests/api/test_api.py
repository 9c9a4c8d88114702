from pathlib import Path

import numpy as np
import pytest

import seisinv
from tests.helpers import DATA, assert_same_records

OPERATOR = np.loadtxt(DATA / "A.txt")
TRACES = np.array([np.loadtxt(DATA / f"seis0{n}.txt") for n in range(3)])


@pytest.mark.parametrize(
    "command", ["posterior", "simulate", "zones", "decide", "scale", "svd", "check"]
)
def test_arrays_give_what_the_command_line_gives_and_write_nothing(cli, command):
    result = getattr(seisinv, command)(
        TRACES[2].tolist(), {"prior": {"range": np.int64(15)}}, operator=OPERATOR
    )
    assert not Path("out").exists()
    expected = cli.record(f"{command} seis02.txt --set prior.range=15") | {"trace": "array"}
    assert_same_records([result.record], [expected])
    assert repr(result).startswith(f"<seisinv {command}: 1 record>\narray: ")


def test_fields_tables_and_figures():
    result = seisinv.decide(np.vstack([TRACES, np.zeros(101)]), operator=OPERATOR, figures=True)
    assert result["invest"].tolist() == [False, True, False, None]
    assert set(result.tables["zones"]["trace"]) == {1, 2, 3}
    assert [figure.axes[0].get_title("left") for figure in result.figures.values()][1] == "Invest"
    with pytest.raises(KeyError, match="p_no_zone"):
        result["p_none"]


def test_records_of_a_large_run_can_be_read_after_it_is_saved():
    traces = np.tile(TRACES, (6000, 1))
    result = seisinv.zones(traces, operator=OPERATOR, out="run", figures=False)
    np.testing.assert_array_equal(result["map_top"], np.tile([49, 43, 50], 6000))
    np.testing.assert_array_equal(traces[-3:], TRACES)


@pytest.mark.parametrize(
    "traces", [[], [[1.0, 2.0], [3.0]], np.ones((2, 2, 101)), TRACES * 1j, None, {"a": 1}]
)
def test_bad_arrays_are_refused(traces):
    with pytest.raises(seisinv.SeisinvError):
        seisinv.zones(traces, operator=OPERATOR)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="sead"):
        seisinv.simulate(sead=1)


@pytest.mark.parametrize("out", [None, "run"])
def test_twelve_traces_and_thirteen_give_the_same_things(out):
    traces = np.tile(TRACES, (5, 1))
    few, many = (
        seisinv.posterior(traces[:count], operator=OPERATOR, out=out, figures=False)
        for count in (12, 13)
    )
    assert few.arrays.keys() == many.arrays.keys() != set()
    np.testing.assert_allclose(many.cubes["mean"][:12], few.cubes["mean"], atol=1e-12)
    for name, column in few.tables["profile"].items():
        found = many.tables["profile"][name][: 12 * 101]
        np.testing.assert_allclose(found.astype(float), column.astype(float), atol=1e-12)


def test_tables_are_not_made_from_traces_that_have_changed():
    traces = np.tile(TRACES, (5, 1))
    result = seisinv.zones(traces, operator=OPERATOR)
    traces *= 2
    with pytest.raises(seisinv.SeisinvError, match="changed"):
        _ = result.tables


def test_data_that_are_too_quiet_are_not_called_strong():
    changes = {"scale.prior_shape": 50, "scale.prior_scale": 5000}
    result = seisinv.scale("data/seis00.txt", set=changes)
    assert result.record["rejected_as"] == "too quiet"
    assert "far weaker" in result.findings[0]


def test_check_on_many_traces_agrees_with_each_trace_alone():
    traces = np.random.default_rng(2).normal(0, 0.3, (1000, 101))
    traces[0, 50], traces[1] = 9, 0.3
    together = seisinv.check(traces, operator="data/A.txt")["permutation_p"][:40]
    alone = seisinv.check(traces[:40], operator="data/A.txt")["permutation_p"]
    assert together[0] == alone[0] and np.isnan(together[1])
    assert (together[2:] != alone[2:]).any()
    np.testing.assert_allclose(together, alone, atol=0.02)  # Four sds of a p near one half.


def test_cubes_are_refused_once_the_traces_have_changed_a_little():
    traces = np.random.default_rng(0).normal(0, 0.3, (20, 101))
    np.save("data/many.npy", traces)
    result = seisinv.posterior("data/many.npy", out="run", figures=False)
    np.save("data/many.npy", traces * (1 + 2e-6))
    with pytest.raises(seisinv.SeisinvError, match="have changed"):
        _ = result.cubes
