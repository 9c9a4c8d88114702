"""The constants of learning, the ensemble and coupling that were tuned or judged, and not derived.

`python -m benchmarks.tuning` measures what each of them does.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Learning.
    trial_rounds: int = 6
    """Rounds of learning for each architecture or rival, before they are compared."""
    final_rounds: int = 6
    """Further rounds for the best of them, which is the lead model."""
    window_periods: float = 1.0
    """How far the scored window reaches beyond the ranges, in periods of the wavelet."""
    shared_by_box: float = 0.1
    """The share of the layering's variance that all traces have in common, around a bare box."""
    shared_by_log: float = 0.8
    """The same where a log is taken to describe the beds all over the survey."""
    unmoved_share: float = 0.05
    """The share of the beds below a zone that does not move as its architecture says."""
    swell: float = 0.07
    """The sd by which roof and floor thicken from place to place."""
    signal_band: float = 0.55
    """The share of a trace's samples in which a shared layering is free to fit the survey."""
    well_weight: float = 0.1
    """The share of the evidence for the shared beds that one well's labelled traces have."""
    typical_well_weight: float = 0.35
    """The same, and their share of the prior, where the zone is taken to lie everywhere."""
    missed_well: float = 22.0
    """What a model's shortfall in predicting a well counts for, against the survey's evidence."""
    astray: float = 15.0
    """What it costs at each trace if a model's zones stray further from the horizon than needed."""
    dry_ground: float = 2.0
    """The log evidence that a thin draped zone is taken to gain on no zone, where there is none."""
    draped_gain: float = 0.45
    """The log evidence that a type log must gain on a clear box, at each trace's top."""
    contrast_weight: float = 0.03
    """What an independent trace counts for against the wells: shale can pass for a dimmer sand."""
    contrast_doubt: float = 0.2
    """The least sd of the mean contrast before learning, as a share of its size."""
    usual_spread: float = 0.12
    """The sd by which contrast and strength change from trace to trace, before learning."""
    sample_covariance: float = 0.2
    """The share of the plain sample covariance, which knows bright beds but would take a dim sand
    for one. The rest is stationary."""
    unlearned_share: float = 0.005
    """The share of the priors over top and thickness that keeps its shape from before learning."""
    top_power: float = 1.0
    """The power of its thickness by which a zone counts in learning where tops lie."""
    unresolved: float = 0.1
    """The share of a log's variance that the type log's cells cannot follow."""
    spread_traces: float = 5.0
    """The usual spread counts as this many traces."""
    envelope_samples: float = 2.0
    """The sd of the smoothing of the covariance's level over time."""
    longest_lag: int = 64
    """A longer window's covariance is tapered, as if learned from stretches of so many samples."""
    top_sd_periods: float = 0.0625
    """How far a tied top may lie from the seismic's, at a well and the traces beside it."""

    # The ensemble.
    members: int = 12
    """The number of models in the ensemble."""
    member_rounds: int = 3
    """Rounds of learning for each member, from the trial that it starts at."""
    temperature: float = 0.3
    """A lead of this much log evidence at each trace gives a trial e times the members."""
    tie_delay: float = 0.035
    """The sd of the time by which a tie puts all zones too late or early, in periods."""
    wavelet_stretch: float = 0.04
    """The sd of the logarithm of the factor by which a tied wavelet's period is off."""
    usual_stationarity: float = 0.7
    stationarity_sd: float = 0.4
    """The mean and the sd over members of how far the layering is taken to be stationary."""
    level: float = 0.35
    """The error in thickness that all traces share, against one trace's own error."""
    draped_level: float = 1.55
    """The same if the floor follows the base, and one well sets the level."""
    usual_outline: float = 5.0
    outline_sd: float = 5.5
    """The mean and the sd over members of what a body adds to the log odds of a zone beside it."""
    outline_reach: float = 2.0
    """How far that reaches, in the distance over which a zone thins by one trace's own error."""
    chance_of_misses: float = 0.05
    """All ranges are widened if the blind wells' misses have less chance than this."""

    # Coupling.
    traces_per_range: float = 2.5
    """The traces within one range of the background count as this many independent ones."""
    total_weight: float = 1.45
    """What a trace and its neighbours are worth in traces, if their backgrounds are all alike."""
    step_per_slope: float = 1.5
    """The sd of a change between neighbours, over the usual change."""
    jump: float = 1e-6
    """The weight of any change at all against none: a fault, or a steep margin."""
    change_of_class: float = 0.01
    """The weight of a change of fluid between neighbours."""
    top_step_periods: float = 0.15
    """The usual change of the top against the picks between neighbours, in periods."""
    unshared: float = 0.03
    """The share of a well's background that is its own, so that close wells may disagree."""
    least_step: float = 0.6
    """The least sd of a change between neighbours, in edges."""


@dataclass(frozen=True)
class NetTuning:
    """Those of net sand, whose results `python -m benchmarks.net` measures."""

    cells_per_period: float = 10.0
    """The cells of the facies in one period of the wavelet, unless thin beds need more."""
    trend_ms: float = 40.0
    """The sd of the smoothing that gives a log's trend, which is no part of a sand's contrast."""
    facies_rounds: int = 3
    """Rounds of learning the facies' model."""
    logged_share_weight: float = 1.0
    """What a well counts for in the share of sand at each depth, in independent traces."""
    pool_per_range: float = 0.07
    """The sd of the weights with which neighbours' draws are pooled, over the seismic's range,
    where all is resolved. It is four times as much where nothing is."""
    pooled_spread: float = 0.2
    """The share of the variance between pooled neighbours that counts as error."""
    own_net_error: float = 0.42
    """A trace's own error in net sand, against the sd of its draws."""
    unresolved_net_error: float = 1.9
    """The same for the model's error beyond the ensemble's, where the seismic resolves nothing. The
    answer then rests on the chain, which no real rock follows."""
    least_net_error: float = 0.045
    """The share by which net sand is off even where all draws agree."""
    common_net_error: float = 0.3
    """The share of the variance of the model's error that all traces have in common."""
    pooled_evidence: float = 2.4
    """What neighbours add to a trace's log odds of sand, as a share, where all is resolved."""


TUNING, NET_TUNING = Tuning(), NetTuning()
