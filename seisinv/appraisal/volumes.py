"""From sums over regions to the distribution of volume, and what makes it uncertain."""

from dataclasses import dataclass

import numpy as np

from seisinv.appraisal import shared_errors
from seisinv.appraisal.draws import (
    CONTACT,
    FIRST_BODY,
    POLYGON,
    PROSPECT,
    SURVEY,
    Sums,
    shared_scores,
)
from seisinv.appraisal.shared_errors import SOURCES
from seisinv.core.arrays import Array
from seisinv.core.depth import to_metres
from seisinv.core.tuning import TUNING
from seisinv.io.records import Columns, Record, from_rows

_VELOCITY, _FRINGE = SOURCES, SOURCES + 1
_LEVELS = (10, 50, 90)
_REPEATS = 10
"""How many draws of the shared errors each draw of the traces gets."""

_NAMES = {
    "velocity": [_VELOCITY],
    "gain and contrast": [shared_errors.GAIN],
    "wavelet phase and shape": [shared_errors.PHASE, shared_errors.SPECTRUM],
    "model learned from the survey": [shared_errors.LAYERING, _FRINGE],
}


@dataclass(frozen=True)
class Volumes:
    sums: Sums
    bin_area_m2: float
    velocity: float
    velocity_sd: float
    """Both are in m/s."""
    unseen_ms: float
    seed: int

    def draws(self, region: int, sources: list[int] | None = None, is_local: bool = True) -> Array:
        """Draw volumes in m³. With `sources`, only those shared errors vary."""
        thickness = np.tile(self.sums.thickness[region], _REPEATS)
        scores = shared_scores(self.seed, SOURCES + 2, len(thickness))
        if sources is not None:
            scores *= np.isin(np.arange(len(scores)), sources)[:, None]
        mean = max(float(thickness.mean()), 1e-30)
        shares = np.clip(self.sums.shared[region] / mean, -1, 1)
        shares = np.append(shares, self.velocity_sd / self.velocity)
        factors = np.exp(shares @ scores[:_FRINGE])
        factors /= factors.mean()
        seen = (thickness if is_local else mean) * factors
        unseen = self._fringe(region, scores[_FRINGE]) * self.unseen_ms / 2
        return to_metres(seen + unseen, self.velocity) * self.bin_area_m2

    def _fringe(self, region: int, scores: Array) -> Array:
        return self.sums.fringe[region] * np.exp(
            TUNING.fringe_sd * scores - TUNING.fringe_sd**2 / 2
        )

    def record(self, region: int) -> Record:
        fringe = self._fringe(region, shared_scores(self.seed, 1)[0])
        volume, area = self.draws(region), (self.sums.area[region] + fringe) * self.bin_area_m2
        record = {"volume_mean_m3": float(volume.mean())}
        record |= {f"volume_q{n}_m3": float(np.percentile(volume, n)) for n in _LEVELS}
        record["area_m2"] = float(area.mean())
        return record | {f"area_q{n}_m2": float(np.percentile(area, n)) for n in _LEVELS}

    def by_region(self, has_polygon: bool, has_contact: bool) -> Columns:
        regions = {"survey": SURVEY}
        if has_polygon:
            regions["inside the polygon"] = POLYGON
        if has_contact:
            regions["above the contact"] = CONTACT
        if has_polygon and has_contact:
            regions["inside the polygon and above the contact"] = PROSPECT
        bodies = range(FIRST_BODY, len(self.sums.thickness))
        regions |= {f"body {region - FIRST_BODY + 1}": region for region in bodies}
        return from_rows([{"region": name, **self.record(each)} for name, each in regions.items()])

    def by_source(self) -> Columns:
        """Give the prospect's volume with only one error at a time, the widest first."""
        alone = {name: self.draws(PROSPECT, each, is_local=False) for name, each in _NAMES.items()}
        alone["local layering and noise"] = self.draws(PROSPECT, [])
        total = sum(each.var() for each in alone.values()) or 1.0
        rows = [
            {
                "source": name,
                "volume_q10_m3": float(np.percentile(volumes, 10)),
                "volume_q90_m3": float(np.percentile(volumes, 90)),
                "share_of_variance": float(volumes.var() / total),
            }
            for name, volumes in sorted(alone.items(), key=lambda each: -each[1].var())
        ]
        return from_rows(rows)

    def exceedance(self) -> Columns:
        chances = np.linspace(0.995, 0.005, 199)
        return {"volume_m3": np.quantile(self.draws(PROSPECT), 1 - chances), "chance": chances}
