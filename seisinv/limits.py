"""Sizes past which a run is refused before anything large is allocated."""

from seisinv.errors import ConfigError

SAMPLES = 5_000
MODEL_SAMPLES = 6_000
TIE_SAMPLES = 2_000
CLASSES = 6
CANDIDATES = 500_000
DRAWS = 1_000_000
DRAWN_VALUES = 50_000_000
REALISATIONS = 100
TABLED_TRACES = 10_000
CONFIG_BYTES = 262_144
CONFIG_VALUES = 20_000
TEXT_BYTES = 1_000_000_000
SYNTHETIC_TRACES = 100_000_000

DETAILED_TRACES = 12
"""Runs on up to this many traces are shown and saved trace by trace; larger ones as maps."""


def require_within(size: float, limit: int, what: str, remedy: str) -> None:
    """Refuse a `size` above `limit`."""
    if size > limit:
        raise ConfigError(f"{what}: {size:,.0f} is more than the limit of {limit:,}. {remedy}")
