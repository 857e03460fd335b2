"""What each part of fill's model is worth: `python -m benchmarks.fill_ablation [CASE...]`."""

import sys
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.fill import CASES
from benchmarks.records import example, print_table
from fairweather.analyses.fill.cuts import rounds_of_cuts
from fairweather.analyses.fill.model.features import Priors
from fairweather.analyses.fill.model.methods import Methods
from fairweather.analyses.fill.model.station import Station
from fairweather.config import defaults
from fairweather.record import Record

WITHOUT: dict[str, dict[str, Any]] = {
    "nothing": {},
    "kriging": {"kriging": False},
    "random features": {"n_components": 0},
    "leads and lags": {"priors": Priors(lags=(0, 0))},
    "running means": {"priors": Priors(running_means=(0, 0))},
    "neighbours' other variables": {"priors": Priors(other_variable=0)},
    "prewhitening": {"prewhitening": 0},
    "errors that vary with the weather": {"variance_iterations": 0},
    "the choice of penalty": {"alphas": (4.0**-5,)},
}
SITES = 2


def ablate(name: str, record: Record) -> pd.Series:
    """The rise in RMSE, in percent: the geometric mean over variables and lengths of gap."""
    case, settings = CASES[name], defaults("fill", methods=["own_record", "neighbours"])
    rng, errors = np.random.default_rng(1), []
    lengths = np.array([pd.Timedelta(length) // record.step for length in case.lengths])
    sites = list(record.rows)[:: max(len(record.rows) // SITES, 1)][:SITES]
    for site, variable in product(sites, case.variables[:3]):
        observed = np.isfinite(record.series(site, variable))
        gaps = next(rounds_of_cuts(observed, lengths, lengths[:0], 1, 0.3, rng))
        for part, changes in WITHOUT.items():
            methods = Methods(Station(record, site, settings), variable)
            methods.model = replace(methods.model, **changes)
            table = methods.estimates(gaps)
            estimate = table.get("neighbours", table["own_record"]).fillna(table["own_record"])
            squared = (estimate - methods.values[table["step"]]) ** 2
            errors.append(table[["length"]].assign(part=part, variable=variable, squared=squared))
    by_length = (
        pd.concat(errors).groupby(["part", "variable", "length"], sort=False)["squared"].mean()
    )
    rmse = np.exp(np.log(by_length).groupby("part", sort=False).mean() / 2)
    return 100 * (rmse.drop("nothing") / rmse["nothing"] - 1)


if __name__ == "__main__":
    with threadpool_limits(1):
        rises = {name: ablate(name, example(name)) for name in sys.argv[1:] or CASES}
    print_table(pd.DataFrame(rises).reset_index(names="Without"), digits=1)
