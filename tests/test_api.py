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
