"""`prospect`: map the zone's pay, and appraise it."""

from seisinv.appraisal.draws import DRAWS
from seisinv.appraisal.options import ProspectOptions
from seisinv.appraisal.pay import WIDTH
from seisinv.commands.appraisal import MappedPay, appraise
from seisinv.commands.pay_table import PayJob, tabulate
from seisinv.commands.prospect_basis import basis_of
from seisinv.commands.zone_totals import BINS, Bins, why_no_maps
from seisinv.engine.run import Context
from seisinv.errors import ConfigError, ModelError
from seisinv.learning.mapping import Mapping, map_zones
from seisinv.learning.study import FEWEST_TRACES
from seisinv.model.model import Model
from seisinv.results.prospect import ProspectResult
from seisinv.survey.layout import Survey


def prospect(
    model: Model, survey: Survey, options: ProspectOptions, context: Context
) -> ProspectResult:
    basis = basis_of(model, survey, options)
    mapping, mapped = mapped_zone(model, survey, options, context.stage(0, 2))
    result = appraise(model, mapped, basis, options, context.stage(1, 2))
    result.learned = mapping.learned
    result.digest |= mapping.for_digest()
    return result


def _checked_mapping(model: Model, survey: Survey, context: Context) -> Mapping:
    mapping = map_zones(model, survey, context, is_joint=True)
    if reason := why_no_maps(mapping.scoring):
        raise ModelError(f"No volume and no sites. {reason}")
    if mapping.study is None or mapping.study.learned is None:
        raise ConfigError(
            f"A prospect needs a wavelet and a line or cube of {FEWEST_TRACES} live traces or "
            "more, with survey.learn or survey.couple on, to show what errors they share."
        )
    return mapping


def mapped_zone(
    model: Model, survey: Survey, options: ProspectOptions, context: Context
) -> tuple[Mapping, MappedPay]:
    mapping = _checked_mapping(model, survey, context.stage(0, 2))
    job = PayJob(model, mapping.scoring, options.break_even, gives_verdict=False)
    table, left_out = tabulate(job.pay, job, WIDTH, mapping.survey, context.stage(1, 2))
    scores = mapping.joint_scores(options.seed, DRAWS)
    survey = mapping.survey.with_attached(BINS, Bins(None))
    return mapping, MappedPay(table, scores, scores.field.ranges, left_out, job, survey)
