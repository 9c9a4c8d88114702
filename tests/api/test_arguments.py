"""Masks are honoured in every argument, near misses are mended, and BLAS is left as it was."""

import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import seisinv
from seisinv.config.parsing import parse_yaml
from seisinv.engine.threads import one_blas_thread
from tests.helpers import ALONG_HORIZON, DATA, write_segy, zone_traces

OPERATOR, TRACE = np.loadtxt(DATA / "A.txt"), np.loadtxt(DATA / "seis01.txt")


def with_one_masked(values, place=50):
    return np.ma.masked_array(values, np.arange(np.size(values)) == place)


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("operator", OPERATOR),
        ("prior.mean", np.zeros(101)),
        ("prior.covariance", np.eye(101)),
        ("noise.covariance", np.eye(101)),
    ],
)
def test_a_masked_value_in_the_model_is_refused(key, values):
    for given in (with_one_masked(values), list(with_one_masked(values))):
        with pytest.raises(seisinv.SeisinvError, match=key):
            seisinv.posterior(TRACE, set={key: given})
    assert seisinv.posterior(TRACE, set={key: np.ma.masked_array(values)}).record["status"] == "ok"


def test_a_list_of_masked_traces_is_read_as_their_array():
    traces = [np.ma.masked_array(TRACE), with_one_masked(TRACE)]
    records = list(seisinv.zones(traces))
    assert records == list(seisinv.zones(np.ma.stack(traces)))
    assert records[0]["log_evidence"] != records[1]["log_evidence"]


def test_a_masked_pick_is_no_pick():
    cube = write_segy("line.sgy", zone_traces([1198, 1202]))
    config = parse_yaml(ALONG_HORIZON, "config")
    config["window"]["horizon"] = with_one_masked([[10, 200, 1200], [10, 202, 1200]], 5)
    assert seisinv.zones(cube, config)["status"].tolist() == ["ok", "no_pick"]


@pytest.mark.parametrize("columns", [1, 3])
def test_traces_in_columns_are_named_as_such(columns):
    with pytest.raises(seisinv.SeisinvError, match=rf"\(101, {columns}\).*Transpose"):
        seisinv.zones(np.tile(TRACE[:, None], columns))


def blas_threads():
    return {each["num_threads"] for each in threadpool_info()}


def test_overlapping_holders_leave_blas_as_it_was():
    entered, may_leave = threading.Event(), threading.Event()

    def hold():
        with one_blas_thread():
            entered.set()
            may_leave.wait()

    with threadpool_limits(2):
        other = threading.Thread(target=hold)
        with one_blas_thread():
            other.start()
            entered.wait()
            while_held = blas_threads()
        may_leave.set()
        other.join()
        assert (while_held, blas_threads()) == ({1}, {2})


def test_a_run_that_fails_leaves_blas_as_it_was():
    def fail(done, total):
        raise KeyError

    with threadpool_limits(2):
        with pytest.raises(KeyError):
            seisinv.zones(np.tile(TRACE, (20, 1)), workers=2, progress=fail)
        assert blas_threads() == {2}
