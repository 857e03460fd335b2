"""Method 1 examined: the search over its factors, its rejection of noise, and its stages."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from fairweather.analyses.storms.matching import error_rates, match
from fairweather.analyses.storms.passes import Pass, each_pass
from fairweather.analyses.storms.published.method1 import Method1, standardise
from fairweather.analyses.storms.results import KEYS
from fairweather.analyses.storms.settings import Factors, Published, Settings

FACTORS = list(Factors.model_fields)
SEARCH = [*FACTORS, "found", "false_storms", "setting"]


def search_factors(
    passes: list[Pass], settings: Settings, threads: int
) -> tuple[pd.DataFrame, Settings]:
    """Every combination of levels, best first by storms found less false, and the new settings.

    `setting` marks the best as A. B is the best of those that differ from it by one level in
    the noise or the cut, so that it is near A and yet clusters afresh.
    """
    levels = [sorted({getattr(level, f) for level in settings.search.levels}) for f in FACTORS]
    table = pd.DataFrame(product(*levels), columns=FACTORS)
    grid = [Factors(**row) for row in table.to_dict("records")]
    counts = each_pass(_try_all, passes, threads, grid=grid, settings=settings)
    table[["found", "false_storms"]] = np.sum(counts, axis=0)
    table = table.iloc[np.lexsort((table["false_storms"], table["false_storms"] - table["found"]))]

    ranks = table[FACTORS].rank(method="dense")
    steps = (ranks - ranks.iloc[0]).abs()
    nearby = (steps.sum(axis=1) == 1) & (steps[["f1", "f2", "f3"]].sum(axis=1) == 1)
    a, b = int(table.index[0]), int(nearby.idxmax())
    table["setting"] = ["B" * (row == b) + "A" * (row == a) for row in table.index]
    published = settings.published.model_copy(update={"a": grid[a], "b": grid[b]})
    return table.reset_index(drop=True), settings.model_copy(update={"published": published})


def _try_all(one: Pass, grid: list[Factors], settings: Settings) -> list[tuple[int, int]]:
    method = Method1(standardise(one), settings.published)

    @cache
    def count(key: bytes) -> tuple[int, int]:
        clusters = np.frombuffer(key, dtype=int)
        found = np.count_nonzero(match(one.labels, clusters, settings.comparison.min_overlap))
        return int(found), clusters.max() - found

    return [count(method.checked(factors).tobytes()) for factors in grid]


def noise_trade(passes: list[Pass], settings: Published) -> pd.DataFrame:
    """The shares of noise kept and of storms' events rejected, as each threshold rises alone."""
    methods = [Method1(standardise(one), settings) for one in passes]
    trials = [("f1", f1, 0) for f1 in np.arange(10) / 10]
    trials += [("f2", 0.0, f2) for f2 in (0, 2, 4, 6, 8, 12, 16, 24, 32, 48)]
    rows = []
    for varied, f1, f2 in trials if passes else []:
        kept = np.concatenate([method.dense(f1, f2) for method in methods])
        rows.append((varied, f1, f2, *error_rates(np.hstack([p.labels for p in passes]), kept)))
    return pd.DataFrame(rows, columns=["varied", "f1", "f2", "false_positive", "false_negative"])


def stages(one: Pass, settings: Published) -> pd.DataFrame:
    """Each event's cluster after each stage."""
    method, a, b = Method1(standardise(one), settings), settings.a, settings.b
    return pd.DataFrame(dict(zip(KEYS, one.name, strict=True), elapsed=one.elapsed)).assign(
        tec=one.tec,
        dense=method.dense(a.f1, a.f2).astype(int),
        clustered=method.clusters(a),
        extended_a=method.extended(a),
        extended_b=method.extended(b),
        storm=method.storms(a, b),
    )
