"""Fill a record's gaps from the methods' estimates, and say what was done."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.fill.cuts import gaps_of, nearest_length, steps_of
from fairweather.analyses.fill.evaluate import evaluate
from fairweather.analyses.fill.limits import floor_light, put_in_order, reconcile_humidity
from fairweather.analyses.fill.partial import from_partial
from fairweather.analyses.fill.settings import METHODS, Settings
from fairweather.analyses.fill.shared import shares, without_shares
from fairweather.analyses.fill.support import Beyond, Support
from fairweather.analyses.fill.train import Ranking
from fairweather.analyses.fill.trials import Estimates, estimate_gaps, variables_to_fill
from fairweather.record import Record
from fairweather.record.record import with_flags
from fairweather.settings import format_duration

#: Why a step stays missing.
REASONS = ["too_long", "too_little_data", "unwitnessed", *(each.name for each in Beyond if each)]
SOURCES = pd.CategoricalDtype(["observed", *METHODS, "partial", "shared", *REASONS])


class Results(NamedTuple):
    """The tables of `fill`. docs/fill.md gives their columns."""

    filled: pd.DataFrame
    gaps: pd.DataFrame
    choices: pd.DataFrame
    scores: pd.DataFrame

    def as_record(self, clean: Record) -> Record:
        """The filled table, with the step, sites and variables of the record that it came from."""
        variables = {name: each for name, each in clean.variables.items() if name in self.filled}
        return replace(clean, table=self.filled, variables=variables, references={})


def fill(record: Record, settings: Settings) -> Results:
    """Fill the gaps of a record. The estimates in one that was filled before are made anew.

    Returns
    -------
    Results
        `filled` has the rows of `record.table` and, for each variable `V`, the columns `V`,
        `V_lower` and `V_upper` in the variable's unit, and `V_source`.
    """
    table = with_flags(record.table, record.variables)
    readings = {
        name: table[name].mask(table[f"{name}_flag"] == "filled") for name in record.variables
    }
    record = replace(record, table=table.assign(**readings))
    return apply(record, [estimate_gaps(record, settings)], settings)


def apply(record: Record, parts: list[Estimates], settings: Settings) -> Results:
    """Choose among the estimates, with the evidence of all sites' test gaps together."""
    given, record = record, without_shares(record)
    assert record.step
    # In an order that does not depend on the number of parts.
    candidates, trials = (
        pd.concat(tables).sort_values("row", kind="stable", ignore_index=True)
        for tables in zip(*parts, strict=True)
    )
    filled = record.table[["site", "time"]].reset_index(drop=True)
    names = variables_to_fill(record, settings)
    gaps, choices, scores = [], [], []
    for name in names:
        logging.getLogger(__name__).info("choosing the methods for %s", name)
        tested = trials[trials["variable"] == name]
        ranking = Ranking(tested, record, name, settings)
        real = candidates[candidates["variable"] == name].set_index("row")
        real = real[real["length"] <= settings.reach * max(ranking.options, default=0)]
        fills = ranking.fill(real, settings.methods).dropna(subset="value")
        if f"{name}_partial" in record.table:
            bounded = from_partial(record, name, fills, settings.coverage)
            fills = pd.concat([fills.drop(bounded.index, errors="ignore"), bounded])
        if len(shared := shares(given, name)):
            fills = pd.concat([fills.drop(shared.index, errors="ignore"), shared])
        source, beyond = _reasons(record, name, real, bool(ranking.options), settings)
        source[fills.index] = fills["source"].to_numpy()
        for part, suffix in ("value", ""), ("lower", "_lower"), ("upper", "_upper"):
            column = record.table[name].to_numpy(float, copy=True)  # an observation bounds itself
            column[fills.index] = fills[part]
            filled[name + suffix] = column
        filled[f"{name}_source"] = source
        scores.append(evaluate(tested, record, name, settings))
        gaps.append(_gaps(record, name, source, fills["error"], beyond, scores[-1]))
        choices += [
            (name, format_duration(length * record.step), length, rank, *option[:2])
            for length, options in ranking.options.items()
            for rank, option in enumerate((o for o in options if o.method in settings.methods), 1)
        ]
    floor_light(filled, record)
    put_in_order(filled, record)
    reconcile_humidity(filled, record)
    filled.attrs["units"] = {name: record.variables[name].unit for name in names}
    columns = ["variable", "gap", "steps", "rank", "method", "relative_error"]
    return Results(
        filled,
        pd.concat(gaps, ignore_index=True),
        pd.DataFrame(choices, columns=columns),
        pd.concat(scores, ignore_index=True).infer_objects(),
    )


def _reasons(
    record: Record, name: str, real: pd.DataFrame, tested: bool, settings: Settings
) -> tuple[pd.Categorical, np.ndarray]:
    """Each row's source if it is not filled, and whether it lies beyond what its site observed."""
    observed = record.table[name].notna().to_numpy()
    source = pd.Categorical.from_codes(np.zeros(len(observed), np.int8), dtype=SOURCES)
    source[~observed] = "too_long" if tested else "too_little_data"
    source[real.index] = np.where(real["supported"], "too_little_data", "unwitnessed")
    beyond = np.zeros(len(observed), np.int8)
    for site, rows in record.rows.items():
        if observed[rows].sum() < settings.minimum_observed:
            source[rows.start + np.flatnonzero(~observed[rows])] = "too_little_data"
        else:
            beyond[rows] = Support(record, site, settings).beyond(observed[rows])
    for reason in filter(None, Beyond):
        source[beyond == reason] = reason.name
    return source, beyond > 0


def _gaps(
    record: Record,
    name: str,
    source: pd.Categorical,
    errors: pd.Series,
    beyond: np.ndarray,
    scores: pd.DataFrame,
) -> pd.DataFrame:
    """A row a gap, with its commonest source, its expected error and its like's coverage."""
    assert record.step
    found = [gaps_of(np.isnan(record.series(s, name))) + r.start for s, r in record.rows.items()]
    starts, stops = np.concatenate(found).T
    lengths, rows = stops - starts, steps_of(np.concatenate(found))
    gap, kinds = np.arange(len(starts)).repeat(lengths), len(SOURCES.categories)
    counts = np.bincount(gap * kinds + source.codes[rows], minlength=len(starts) * kinds)
    commonest = pd.Categorical.from_codes(counts.reshape(-1, kinds).argmax(axis=1), dtype=SOURCES)
    squares = (errors.reindex(rows) ** 2).groupby(gap)
    # A coverage is claimed only from test gaps of the same method and about the same length.
    held = scores[scores["metric"] == "coverage"].set_index(["model", "steps"])["value"]
    tested = np.unique([1, *scores["steps"]])
    like = pd.MultiIndex.from_arrays([commonest.astype(str), nearest_length(lengths, tested)])
    coverage = held[~held.index.duplicated()].reindex(like).to_numpy(float)
    table = record.table[["site", "time"]].iloc[starts].rename(columns={"time": "start"})
    return table.assign(
        variable=name,
        length=[format_duration(steps * record.step) for steps in lengths.tolist()],
        steps=lengths,
        filled=squares.count().to_numpy(),
        source=commonest,
        expected_error=np.sqrt(squares.mean().to_numpy()),
        tested_coverage=np.where(np.bincount(gap, beyond[rows]) > 0, np.nan, coverage),
    )
