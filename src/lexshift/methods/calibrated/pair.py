"""The calibrated method for two periods."""

from dataclasses import replace

import numpy as np

from lexshift.methods.calibrated.advice import advise
from lexshift.methods.calibrated.judge import FEWEST_USES, NOTHING, judge
from lexshift.methods.calibrated.measure import learn, model_distances, use_statistics
from lexshift.methods.calibrated.plan import plan_training
from lexshift.methods.calibrated.sense_jobs import find_senses
from lexshift.methods.study import Findings, Study, check_dictionary
from lexshift.methods.verdicts import Rules
from lexshift.settings import Judging, Training


def calibrated(whole: Study) -> Findings:
    study = replace(whole, old=whole.old.without_repeats(), new=whole.new.without_repeats())
    judging, training = study.options[Judging], study.options[Training]
    plan = plan_training(periods := (study.old, study.new), study.options)
    trained = np.minimum(*(period.counts for period in plan.periods))
    shared = np.flatnonzero(trained >= training.min_count)
    dim = plan.pooled.settings.dim or 0
    check_dictionary(len(shared), dim)

    uses = np.minimum(study.old.counts, study.new.counts)
    ids = shared[uses[shared] >= min(FEWEST_USES, judging.min_uses)]
    wanted, family = np.isin(ids, study.wanted()), np.isin(ids, study.reportable())
    spread = np.minimum(study.old.spread, study.new.spread)
    dictionary = shared[np.lexsort((-uses[shared], -spread[shared]))][: max(family.sum(), 10 * dim)]
    if not wanted.any():
        return Findings(NOTHING, notes=[f"No word has {FEWEST_USES} uses on each side. Add text."])

    distances, pooled = model_distances(study, plan, ids, dictionary)
    metric = learn(study.runner, periods, pooled, dictionary, study.confusion)
    found = use_statistics(study, metric, ids)
    counts = np.array([period.counts[ids] for period in periods])
    senses = find_senses(study.runner, periods, metric, ids, study.confusion)
    table, senses = judge(ids, distances, found, senses, counts, family, Rules.of(study.options))
    named = zip(study.names, (whole.old, whole.new), periods, plan.periods, strict=True)
    details, notes = advise(study.options, list(named), table.with_columns(uses=uses[ids]), wanted)
    table = table.filter(wanted).drop("sense_cut")
    return Findings(table, plan.record() | details, notes, metric, senses=senses)
