"""`prospect` where the config has net sand: map it, in its interval or a zone, and appraise it."""

from dataclasses import dataclass, replace

import numpy as np

from seisinv.appraisal import net_pay
from seisinv.appraisal.options import ProspectOptions
from seisinv.appraisal.pay import SPREAD_WIDTH, PayQuantiles
from seisinv.commands.appraisal import MappedPay, appraise
from seisinv.commands.net import INTERVAL, SAND, NetJob, why_no_net, with_sand
from seisinv.commands.pay_table import tabulate
from seisinv.commands.prospect import mapped_zone
from seisinv.commands.prospect_basis import basis_of
from seisinv.commands.zone_totals import BINS, Bins
from seisinv.core.depth import to_metres
from seisinv.engine.job import Answer
from seisinv.engine.run import Context
from seisinv.engine.table import Tables
from seisinv.errors import ConfigError, ModelError
from seisinv.learning.net.study import NetStudy, study_net
from seisinv.learning.net.wells import Sand
from seisinv.learning.study import FEWEST_TRACES
from seisinv.model.model import Model
from seisinv.model.net import NetModel
from seisinv.results.prospect import ProspectResult
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey

_ZONE = "zone"
_LEAST_INSIDE = 0.75
"""This share of each well's zone must lie in the interval of net sand."""


@dataclass(frozen=True)
class _NetPay:
    job: NetJob
    top_ms: float
    cell_ms: float
    shale_speed: float
    beside_ms: float
    may_be_wet: bool

    def __call__(self, batch: Batch) -> Answer:
        sand, top_ms = Sand(batch.attached[SAND]), batch.attached[INTERVAL][:, 0] + self.top_ms
        lengths, mapped = self.job.lengths(batch), ~self.job.fit(sand).rejected
        columns = net_pay.SandColumns(sand, top_ms, lengths, self.cell_ms, self.shale_speed)
        if _ZONE in batch.attached:
            pay = net_pay.in_zone(
                columns,
                PayQuantiles(batch.attached[_ZONE]),
                self.beside_ms,
                self.may_be_wet,
                mapped,
            )
        else:
            pay = net_pay.in_interval(columns, mapped)
        return Answer({"pay": pay.values}, counts={"left_out": int((~pay.is_mapped).sum())})


def prospect_of_interval(
    net: NetModel, options: ProspectOptions, context: Context
) -> ProspectResult:
    basis, study = basis_of(net.model, net.survey, options), _checked_study(net, context)
    mapped = _mapped_sand(study, None, options, context.stage(0, 2))
    result = appraise(mapped.job.model, mapped, basis, options, context.stage(1, 2))
    result.digest |= study.blind_test() | {"net_sand_in": "interval"}
    return result


def prospect_of_zone(
    model: Model, survey: Survey, net: NetModel, options: ProspectOptions, context: Context
) -> ProspectResult:
    """The zone gives top, base and fluid, and the facies the sand between them."""
    logged = _sand_in_zones(model, net)
    basis, study = basis_of(model, survey, options), _checked_study(net, context)
    mapping, zone = mapped_zone(model, survey, options, context.stage(0, 3))
    sand = _mapped_sand(study, zone, options, context.stage(1, 3))
    mapped = replace(sand, job=zone.job, survey=zone.survey, ranges=zone.ranges)
    result = appraise(model, mapped, basis, options, context.stage(2, 3))
    result.learned = mapping.learned
    result.digest |= mapping.for_digest() | {"net_sand_in": "zone", "zone_velocity": model.velocity}
    for well, found in zip(options.wells, result.digest["well_findings"], strict=True):
        if well.number in logged:
            found["sand_m"] = to_metres(logged[well.number], options.velocity)
    return result


def _sand_in_zones(model: Model, net: NetModel) -> dict[int, float]:
    """Give the ms of sand in each well's zone, which must lie in the interval."""
    found = {}
    for well in model.wells:
        if not (well.ends_ms and well.thickness_ms):
            continue
        origin = net.survey.unselected[well.part].origin_ms(np.array([well.row]))[0]
        log, ends = (
            net.logs[well.number],
            np.subtract(well.ends_ms, origin - net.survey.frame.start_ms),
        )
        if np.ptp(np.clip(ends, *log.interval)) < _LEAST_INSIDE * well.thickness_ms:
            raise ConfigError(
                f"The zone in {well.name}, {ends[0]:.0f} to {ends[1]:.0f} ms, is not inside the "
                f"interval of net sand, {log.interval.low:g} to {log.interval.high:.0f} ms. Widen "
                "that to hold the zone, or remove the `net` section to appraise gross rock."
            )
        found[well.number] = log.sand_between(ends)[0].item() * well.thickness_ms
    return found


def _checked_study(net: NetModel, context: Context) -> NetStudy:
    study = study_net(net, context.folder.path if context.folder else None)
    if reason := why_no_net(study):
        raise ModelError(f"No volume and no sites. {reason}")
    if not study.is_survey:
        raise ConfigError(
            f"A prospect needs a line or cube of {FEWEST_TRACES} live traces or more."
        )
    return study


def _mapped_sand(
    study: NetStudy, zone: MappedPay | None, options: ProspectOptions, context: Context
) -> MappedPay:
    problem, job = study.problem, NetJob(study)
    survey = with_sand(study, context.stage(0, 2)).with_attached(BINS, Bins(None))
    speed = problem.net.facies.shale_velocity / problem.net.facies.velocity
    may_be_wet = zone is not None and not zone.job.model.pays.all()
    beside_ms = problem.operator.period_ms / 4
    solve = _NetPay(job, problem.net.top_ms, problem.cell_ms, speed, beside_ms, may_be_wet)
    scored = survey.with_attached(_ZONE, Tables([zone.table])) if zone else survey
    table, left_out = tabulate(solve, job, SPREAD_WIDTH, scored, context.stage(1, 2))
    errors = study.ties.errors
    scores = net_pay.NetScores.of(errors, options.seed, zone.scores.delays_ms if zone else None)
    return MappedPay(table, scores, errors.ranges, left_out, job, survey)
