"""Split a table of events into passes, and spread work on them over processes."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.storms.parallel import parallel_map
from fairweather.analyses.storms.results import KEYS
from fairweather.errors import UserError

#: A process takes about as long to start as this many passes take.
_PASSES_A_WORKER = 25


class Pass(NamedTuple):
    """The usable events of one pass, in order of time. Each array has shape (events,)."""

    name: tuple  # its values of `KEYS`
    rows: np.ndarray  # in the table of events
    elapsed: np.ndarray  # s
    tec: np.ndarray
    labels: np.ndarray  # storms from 1, and 0 for noise; empty unless every event has a label


def split_passes(events: pd.DataFrame, max_events: int) -> list[Pass]:
    """The passes in order of name. An event that lacks a pass, a time or a TEC is in none."""
    usable = events[np.isfinite(events[["elapsed", "tec"]]).all(axis=1)].dropna(subset=KEYS)
    if usable.empty:
        raise UserError(
            "storms: no row has all of `record`, `elapsed` and `tec` as numbers. Check `columns:` "
            "in the source. For passes named in words, set `variables: {record: {text: true}}`."
        )
    passes = []
    for name, own in usable.sort_values(["elapsed", "tec"]).groupby(KEYS, observed=True):
        if len(own) > max_events:
            raise UserError(
                f"storms.max_events: record {name[1]} has {len(own):,} events, and the limit is "
                f"{max_events:,}. Check that `record` names single passes, or raise the limit."
            )
        given = own.get("storm_label")
        given = [] if given is None or given.hasnans else given.clip(lower=0)
        labels = np.unique(np.r_[0, given], return_inverse=True)[1][1:]
        elapsed, tec = own["elapsed"].to_numpy(float), own["tec"].to_numpy(float)
        passes.append(Pass(name, own.index.to_numpy(), elapsed, tec, labels))
    return passes


def each_pass(work: Callable, passes: Sequence[Pass], threads: int, **options: Any) -> list:
    """The result of `work(one, **options)` on each pass, in order."""
    workers = max(1, min(threads, len(passes) // _PASSES_A_WORKER))
    results = []
    for result in parallel_map(partial(work, **options), passes, workers):
        results.append(result)
        if len(results) % 100 == 0:
            logging.getLogger(__name__).info("%d of %d passes", len(results), len(passes))
    return results
