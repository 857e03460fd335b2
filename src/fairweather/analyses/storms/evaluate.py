"""Score the storms that were found, beside the published methods' and a naive answer."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from fairweather.analyses.storms.matching import measure
from fairweather.analyses.storms.model.detector import detect
from fairweather.analyses.storms.passes import Pass, each_pass, split_passes
from fairweather.analyses.storms.published import tuning
from fairweather.analyses.storms.published.rivals import RIVALS
from fairweather.analyses.storms.results import KEYS, Evaluation
from fairweather.analyses.storms.settings import Settings
from fairweather.modelling.scores import SELECTED, TRAINING_ROWS, score_rows
from fairweather.simulate.forte import two_storm_passes

METHODS: dict[str, Callable] = {SELECTED: detect, **RIVALS}


def evaluate(events: pd.DataFrame, settings: Settings, threads: int = 1) -> Evaluation:
    """Score each method, given the `events` that `find_storms` returned: see docs/storms.md."""
    events = events.reset_index(drop=True)
    passes = split_passes(events, settings.max_events)
    labelled = [one for one in passes if len(one.labels)]
    passes, limit = labelled or passes, settings.comparison.passes
    compared = passes[:limit]
    rivals = {n: each_pass(run, compared, threads, settings=settings) for n, run in RIVALS.items()}
    clusters = {SELECTED: [events["storm"].to_numpy()[one.rows] for one in passes]}
    clusters |= {name: [each.storm for each in found] for name, found in rivals.items()}
    clusters["baseline"] = [np.ones_like(one.rows) for one in compared]  # a pass is one storm
    subsets = {"all": (slice(None), [SELECTED]), "compared": (slice(limit), list(clusters))}

    search = pd.DataFrame(columns=tuning.SEARCH)
    if labelled and (tuned := min(settings.search.passes, len(compared) // 2)):
        search, best = tuning.search_factors(compared[:tuned], settings, threads)
        clusters["method_1_searched"] = [RIVALS["method_1"](one, best).storm for one in compared]
        subsets["tuning"] = slice(tuned), ["method_1_searched"]
        subsets["after tuning"] = slice(tuned, limit), [SELECTED, "method_1", "method_1_searched"]

    scores, labels = [], [one.labels for one in passes]
    for subset, (part, models) in subsets.items():
        validation = TRAINING_ROWS if subset == "tuning" else "held-out passes"
        for model in models:
            metrics = measure(labels[part], clusters[model][part], settings.comparison.min_overlap)
            scores += score_rows(model, validation, metrics, subset=subset)
    evidence = [
        (*one.name, model, count, bic, bic - each.bic[0])
        for model, found in rivals.items()
        for one, each in zip(compared, found, strict=True)
        for count, bic in enumerate(each.bic)
    ]
    clearest = np.argmax([np.count_nonzero(each) for each in clusters["method_1"]])
    return Evaluation(
        scores=pd.DataFrame(scores),
        timings=_timings(compared[: settings.comparison.timed_passes], settings),
        search=search,
        noise=tuning.noise_trade(labelled[:limit], settings.published),
        stages=tuning.stages(compared[clearest], settings.published),
        evidence=pd.DataFrame(evidence, columns=[*KEYS, "model", "clusters", "bic", "gain"]),
        study=simulation_study(settings, threads),
    )


def simulation_study(settings: Settings, threads: int = 1) -> pd.DataFrame:
    """How each method fares as noise, separation and storm size change. It reads no data."""

    @cache
    def trial(**levels: Any) -> list[dict]:
        events = two_storm_passes(settings.study.passes, settings.seed, **levels)
        passes, rows = split_passes(events.assign(site="study"), len(events)), []
        for model, method in METHODS.items():
            found = [each.storm for each in each_pass(method, passes, threads, settings=settings)]
            metrics = measure([p.labels for p in passes], found, settings.comparison.min_overlap)
            rows.append({"model": model, "passes": len(passes), **metrics})
        return rows

    factors = settings.study.model_dump(exclude={"passes"})
    middle = {factor: sorted(levels)[len(levels) // 2] for factor, levels in factors.items()}
    return pd.DataFrame(
        {"factor": factor, "level": level, **row}
        for factor, levels in factors.items()
        for level in sorted(levels)
        for row in trial(**middle | {factor: level})
    )[["factor", "level", "model", "passes", "storms", "recall", "false_per_record"]]


def _timings(passes: list[Pass], settings: Settings) -> pd.DataFrame:
    rows = []
    for name, method in METHODS.items():
        started = time.process_time()
        each_pass(method, passes, threads=1, settings=settings)
        rows.append((name, len(passes), (time.process_time() - started) / len(passes)))
    return pd.DataFrame(rows, columns=["model", "passes", "seconds_per_record"])
