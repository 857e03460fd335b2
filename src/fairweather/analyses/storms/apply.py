"""From a record to each event's storm, and the catalogue of storms."""

import numpy as np
import pandas as pd

from fairweather.analyses.storms.matching import match
from fairweather.analyses.storms.model.detector import CURVE_POINTS, Storm, detect
from fairweather.analyses.storms.passes import each_pass, split_passes
from fairweather.analyses.storms.results import KEYS, Results
from fairweather.analyses.storms.settings import Settings
from fairweather.record import Record


def find_storms(record: Record, settings: Settings, threads: int = 1) -> Results:
    """Find the storms of each satellite pass.

    The record needs the quantities `record` (the pass), `elapsed` (s) and `tec` (any unit).
    A `storm_label` plays no part in the search: it only tells which storms were missed or false.
    Events keep their order. One that lacks a pass, a time or a TEC has no probability.
    """
    names = {q: record.find(q) or q for q in ("record", "elapsed", "tec", "storm_label")}
    record.require(list(names.values())[:3], "storms")
    events = record.table.filter(["site", *names.values()]).reset_index(drop=True)
    events = events.rename(columns={name: quantity for quantity, name in names.items()})
    if pd.api.types.is_float_dtype(events["record"]) and (events["record"] % 1 == 0).all():
        events["record"] = events["record"].astype("int64")
    passes = split_passes(events, settings.max_events)

    storm = np.zeros(len(events), dtype="int64")
    probability, missed = np.full((2, len(events)), np.nan)
    rows = []
    detections = each_pass(detect, passes, threads, settings=settings)
    for one, found in zip(passes, detections, strict=True):
        storm[one.rows], probability[one.rows] = found.storm, found.probability
        finders = None
        if len(one.labels):
            finders = match(one.labels, found.storm, settings.comparison.min_overlap)
            missed[one.rows] = np.r_[False, finders == 0][one.labels]
        for number, each in enumerate(found.storms, 1):
            rows.append((*one.name, number, *each, None if finders is None else number in finders))

    catalogue = pd.DataFrame(rows, columns=[*KEYS, "storm", *Storm._fields, "matched"])
    catalogue["matched"] = catalogue["matched"].astype("boolean")
    tec = np.reshape(catalogue.pop("curve").tolist(), (-1, CURVE_POINTS))
    elapsed = np.linspace(catalogue["start"].tolist(), catalogue["end"].tolist(), CURVE_POINTS).T
    curves = catalogue.loc[catalogue.index.repeat(CURVE_POINTS), [*KEYS, "storm"]]
    return Results(
        events.assign(storm=storm, probability=probability, missed=pd.array(missed, "boolean")),
        catalogue.assign(tec_start=tec[:, 0], tec_lowest=tec.min(1), tec_end=tec[:, -1]),
        curves.assign(elapsed=elapsed.ravel(), tec=tec.ravel()).reset_index(drop=True),
    )
