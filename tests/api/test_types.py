"""What mypy says that each function returns is what it returns."""

import os
import subprocess
import sys

import pytest

import seisinv
from tests.helpers import ROOT, write

RESULTS = {
    "posterior": "inversion.PosteriorResult",
    "simulate": "inversion.SimulationResult",
    "zones": "inversion.ZonesResult",
    "decide": "inversion.DecisionResult",
    "scale": "inversion.ScaleResult",
    "svd": "inversion.SvdResult",
    "check": "inversion.CheckResult",
    "calibrate": "calibration.Calibration",
    "prospect": "prospect.ProspectResult",
}
PROGRAM = """
from typing import assert_type
import seisinv
from seisinv.results import calibration, inversion, prospect
from seisinv.results.varied import VariedResult

def use(perhaps: dict[str, list[float]] | None) -> None:
    seisinv.decide("a", seisinv.zones("a").model, break_even=2)
    seisinv.prospect("a", config=seisinv.calibrate("a").model)
    seisinv.decide("a", break_even="thick")  # type: ignore[call-overload]
"""
CALLS = """
    assert_type(seisinv.{name}("a", seed=1), {result})
    assert_type(seisinv.{name}("a", vary=None), {result})
    assert_type(seisinv.{name}("a", "b.yaml", vary={{"seed": range(3)}}), VariedResult)
    assert_type(seisinv.{name}("a", vary=perhaps), {result} | VariedResult)
"""


def test_mypy_knows_the_result_with_and_without_vary():
    pytest.importorskip("mypy")
    calls = (CALLS.format(name=name, result=result) for name, result in RESULTS.items())
    write("program.py", PROGRAM + "".join(calls))
    ended = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "program.py"],
        capture_output=True,
        text=True,
        env=os.environ | {"MYPYPATH": str(ROOT), "MYPY_CACHE_DIR": str(ROOT / ".mypy_cache/api")},
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr


@pytest.mark.parametrize("name", [name for name in RESULTS if name != "prospect"])
def test_a_run_returns_that_result(name):
    function = getattr(seisinv, name)
    kinds = [f"{kind.__module__}.{kind.__name__}" for kind in type(function("seis01.txt")).__mro__]
    assert f"seisinv.results.{RESULTS[name]}" in kinds
    assert type(function("seis01.txt", vary={"prior.mean": [0, 1]})).__name__ == "VariedResult"
