"""Run every method on the real gaps and on test gaps. Each site and variable stands alone."""

import logging
import zlib
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.fill import cuts, support
from fairweather.analyses.fill.limits import intermittent
from fairweather.analyses.fill.memory import refuse_vast_fill
from fairweather.analyses.fill.settings import METHODS, Settings
from fairweather.analyses.fill.shared import without_shares
from fairweather.errors import UserError
from fairweather.record import Record
from fairweather.settings import DAY

if TYPE_CHECKING:
    from fairweather.analyses.fill.model.methods import Methods

log = logging.getLogger(__name__)

#: The most steps of one test gap that are scored.
SCORED_STEPS = 48
#: About the most steps that are scored for one variable. A large network keeps some of its gaps.
MOST_SCORED = 300_000
#: Test gaps up to this long are cut whether or not the record has such gaps.
ALWAYS_TESTED = 7 * DAY


class Estimates(NamedTuple):
    """Tables of `variable`, `row` (of the clean table), `length` (steps), and each method's
    estimate and `<method>_scale`, and `supported`."""

    candidates: pd.DataFrame
    """The real gaps, with `edges`: 1 at an end of the record or of a suspected spell, else 2."""
    trials: pd.DataFrame
    """The test gaps, with `observed`, `gap` (a number for each) and `start` (its first row)."""


def variables_to_fill(record: Record, settings: Settings) -> list[str]:
    """Those asked for or else every numeric one, less those that came only with a reference."""
    names = record.select(settings.variables, "fill.variables", directions=True)
    own = [name for name in names if name not in record.references_only]
    return own if own and not settings.variables else names


def estimate_gaps(record: Record, settings: Settings, part: int = 0, parts: int = 1) -> Estimates:
    """Estimates for one of `parts` equal shares of the sites and variables."""
    # Imported here, so that the jobs which apply and plot are spared scipy.
    from fairweather.analyses.fill.model.methods import Methods
    from fairweather.analyses.fill.model.station import Station

    record = without_shares(record)
    if record.step is None:
        raise UserError(
            "fill needs a clock, and this dataset has none. Give it `time`, `step` and "
            "`timezone`, or remove `fill` from its analyses."
        )
    tested = cuts.tested_lengths(settings.lengths, record.step)
    usual = tested[tested <= max(ALWAYS_TESTED / record.step, 1)]
    errors = support.suspected_errors(record)
    trusted, corrected = support.without(record, errors), support.corrected(record, errors)
    often_zero = {name: intermittent(trusted, name) for name in variables_to_fill(record, settings)}
    work = []
    for name in often_zero:
        observed = {site: np.isfinite(record.series(site, name)) for site in record.rows}
        real = {
            site: _within_reach(own, tested, settings)
            for site, own in observed.items()
            if np.isfinite(trusted.series(site, name)).sum() >= settings.minimum_observed
        }
        longest = max((cuts.lengths_of(gaps).max(initial=1) for gaps in real.values()), default=1)
        enough = max(longest / settings.reach, cuts.nearest_length(np.array(longest), tested))
        needed = tested[: tested.searchsorted(enough) + 1]
        work += [(site, name, gaps, needed, len(real)) for site, gaps in real.items()]

    estimated = sum(cuts.lengths_of(gaps).sum() for _, _, gaps, *_ in work)
    refuse_vast_fill(record, settings, list(often_zero), estimated)

    work.sort(key=lambda series: record.rows[series[0]].start)  # a site's variables share work
    share = work[len(work) * part // parts : len(work) * (part + 1) // parts]
    candidates, trials, station = [], [], None
    for number, (site, name, gaps, needed, sites) in enumerate(share, 1):
        progress = f"{name} at {site} ({number} of {len(share)})"
        if station is None or station.site != site:
            station = Station(trusted, site, settings, record)
        methods = Methods(station, name, often_zero[name])
        first = record.rows[site].start
        # Seeded by name, so that the result does not depend on how the work is shared.
        rng = np.random.default_rng([settings.seed, zlib.crc32(f"{site} {name}".encode())])
        known, rounds = np.isfinite(methods.values), -(-settings.rounds // sites)
        rounds_of_cuts = cuts.rounds_of_cuts(known, usual, needed, rounds, settings.hidden, rng)
        for turn, hidden in enumerate(rounds_of_cuts):
            log.info("%s: test gaps, round %d", progress, turn + 1)
            table = methods.estimates(hidden)
            start = first + hidden[:, 0].repeat(cuts.lengths_of(hidden))
            table = table.assign(variable=name, row=table["step"] + first, start=start)
            table["gap"] = turn * len(record.table) + start
            table["observed"] = methods.values[table["step"]]
            scored = rng.random(len(table)) * table["length"] < SCORED_STEPS
            if (kept := MOST_SCORED / (sites * rounds * scored.sum())) < 1:
                scored &= (rng.random(len(hidden)) < kept).repeat(cuts.lengths_of(hidden))
            trials.append(table[scored & table["observed"].notna()])
        log.info("%s: real gaps", progress)
        # The suspected error at each edge of each gap: NaN at a good reading.
        suspected = errors[name][record.rows[site]] if name in errors else np.array([np.nan])
        sides = suspected.take(gaps - [1, 0], mode="clip")
        within = np.isfinite(sides).all(axis=1)
        if (~within).any():
            candidates.append(_real(methods, gaps[~within], sides[~within]))
        if within.any():  # with no good reading near, the edges are the corrected ones
            inner = Methods(Station(corrected, site, settings), name, often_zero[name])
            candidates.append(_real(inner, gaps[within], sides[within]))
    return Estimates(
        _gather(candidates, edges=int), _gather(trials, gap=int, start=int, observed=float)
    )


def _real(methods: "Methods", gaps: np.ndarray, suspected: np.ndarray) -> pd.DataFrame:
    """The estimates in real gaps, whose intervals span the `suspected` error of their edges."""
    table, lengths = methods.estimates(gaps), cuts.lengths_of(gaps)
    edges = np.isfinite(methods.values.take(gaps - [1, 0], mode="clip"))
    edges &= gaps != [0, len(methods.values)]
    added = np.nan_to_num(np.abs(suspected)).max(axis=1).repeat(lengths) / 1.645
    # A short gap inside a spell joins the readings around it, which stay as they are.
    kept = np.where(lengths <= methods.short, np.nan_to_num(suspected.mean(axis=1)), 0)
    for method in (method for method in METHODS if method in table):
        scale = table[f"{method}_scale"]
        table[f"{method}_scale"] = np.hypot(scale, added * (scale > 0))
        table[method] += kept.repeat(lengths) * (table[method] != 0)
    row = table["step"] + methods.record.rows[methods.site].start
    return table.assign(variable=methods.name, row=row, edges=edges.sum(1).clip(1).repeat(lengths))


def _within_reach(observed: np.ndarray, tested: np.ndarray, settings: Settings) -> np.ndarray:
    """The gaps that are not out of all proportion to the test gaps or to the observed record."""
    gaps = cuts.gaps_of(~observed)
    longest = settings.reach * min(tested[-1], observed.sum() * cuts.spacing(observed))
    return gaps[cuts.lengths_of(gaps) <= longest]


def _gather(tables: list[pd.DataFrame], **extra: type) -> pd.DataFrame:
    kinds = {"variable": str, "row": int, "length": int, "supported": bool, **extra}
    kinds |= {name + suffix: float for name in METHODS for suffix in ("", "_scale")}
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return table.reindex(columns=list(kinds)).astype(kinds)
