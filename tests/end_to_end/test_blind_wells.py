"""Wells that test a map: they are left out of it, and may widen or veto it."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import seisinv
from benchmarks import surveys
from seisinv.errors import InputError, ModelError
from tests.helpers import small_ensemble


@pytest.fixture(scope="module")
def blanket(tmp_path_factory):
    return surveys.Case(tmp_path_factory.mktemp("blanket"), "blanket", 51, (30, 40), wells=2)


def with_second_well(case, **changes):
    settings = case.calibration.settings
    first, second = settings.calibration.wells
    wells = first, replace(second, **changes)
    return replace(settings, calibration=replace(settings.calibration, wells=wells))


def test_a_well_cannot_sway_its_own_prediction_and_a_wide_miss_widens_every_range(blanket):
    top, base = blanket.calibration.settings.calibration.wells[1].logged_zone_ms
    thicker = with_second_well(blanket, logged_zone_ms=(top, base + 9))
    before = seisinv.prospect(blanket.seismic, blanket.calibration.model, contact_ms=np.array(2e3))
    after = seisinv.prospect(blanket.seismic, thicker)
    (_, logged, *predicted), (_, wrong, *again) = (
        r.digest["blind_wells"][1] for r in (before, after)
    )
    assert wrong == pytest.approx(logged + 9) and predicted[-1] is True
    assert again == pytest.approx(predicted, abs=0.6)
    assert before.digest["widened_ms"] == 0 and after.digest["widened_ms"] > 4

    def spread(result):
        model = next(
            n for n, name in enumerate(result.tables["sources"]["source"]) if "seis" in name
        )
        return np.subtract(*(result.tables["sources"][f"volume_q{n}_m3"][model] for n in (90, 10)))

    assert spread(after) > 3 * spread(before)
    assert "widened" in " ".join(seisinv.decide(blanket.seismic, after.model).findings)


def test_a_dry_well_in_plain_sand_vetoes_the_map(blanket, cli):
    dry = with_second_well(blanket, zone="none", zone_depth=None, logged_zone_ms=None)
    result = seisinv.decide(blanket.seismic, dry, out="run", figures=False)
    assert np.ma.getmaskarray(result["invest"]).all() and "expected_volume" not in result.digest
    assert "contradicts a well. DEMO-2 is dry" in result.findings[0]
    with pytest.raises(ModelError, match=r"No volume.*DEMO-2 is dry"):
        seisinv.prospect(blanket.seismic, "run/config.yaml")
    seisinv.report("run")
    assert "DEMO-2 is dry" in Path("run/report.html").read_text().split("<img")[0]


def test_a_stored_ensemble_that_is_damaged_is_named(blanket):
    seisinv.zones(blanket.seismic, blanket.calibration.model, inline=110, out="run", figures=False)
    file = Path("run/learned.members.txt")
    file.write_text("\n".join(file.read_text().splitlines()[:-3]))
    with pytest.raises(InputError, match=r"learned\.members"):
        seisinv.zones(blanket.seismic, "run/config.yaml")


@small_ensemble()
def test_learning_reports_progress_that_never_falls(demo):
    reports = []
    seisinv.calibrate(
        demo / "survey.sgy", demo / "survey.yaml", progress=lambda *each: reports.append(each)
    )
    shares = [done / total for done, total in reports]
    assert len(shares) > 3 and shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
