"""The forecast beside the published models, two plain regressions and statsforecast, on real data.

Run `python -m benchmarks.forecast [SITE...]` after `make peers`. The site `ablation` gives the
ensemble's error without each of its parts.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, RidgeCV
from threadpoolctl import threadpool_limits

from benchmarks.records import PEERS_PYTHON, example, print_table
from fairweather.analyses.forecast.apply import Results, forecast
from fairweather.analyses.forecast.evaluate import ENSEMBLE, walk_forward, wet_days
from fairweather.analyses.forecast.settings import Settings
from fairweather.analyses.forecast.targets import Target, ahead, choose_targets
from fairweather.config import defaults
from fairweather.modelling.cycles import fit_with_gaps, harmonics
from fairweather.modelling.scores import rmse
from fairweather.record import Record
from fairweather.settings import YEAR

#: Each site's example.
EXAMPLES = {
    "Chittagong": "chittagong",
    "Faridpur": "chittagong",
    "Satkhira": "chittagong",
    "tucson": "tucson",
    "cabauw": "cabauw",
}
VARIABLES = ["air_temperature_max", "precipitation"]
BASELINES = ["persistence", "climatology", "svr", "network"]
PEERS = ["AutoARIMA", "AutoETS", "harmonics and AR", "plain ridge"]
#: What is taken out: the changes to the settings, and to the ensemble's parameters.
ABLATIONS = {
    "nothing": ({}, {}),
    "all neighbours": ({"neighbours": 0}, {}),
    "each neighbour's own terms": ({}, {"neighbour_scale": 0}),
    "principal components": ({"components": 0}, {}),
    "running means": ({"half_lives": []}, {}),
    "seasonal terms": ({}, {"seasonal_scale": 0}),
    "ReLU features": ({"rectifiers": 0}, {}),
    "bias correction": ({}, {"bias_share": 0}),
}


def statsforecast(record: Record, site: str, found: Results) -> pd.DataFrame:
    """AutoARIMA's and AutoETS's forecasts from every origin of the backtest."""
    series = record.table[record.table["site"] == site].melt("time", VARIABLES, "unique_id", "y")
    starts = found.targets.set_index("variable")["backtest_from"]
    series["tested"] = series["time"] >= series["unique_id"].map(starts)
    with TemporaryDirectory() as folder:
        given, made = Path(folder, "series.parquet"), Path(folder, "forecasts.parquet")
        series.rename(columns={"time": "ds"}).to_parquet(given)
        script = Path(__file__).parent / "peers/forecast.py"
        subprocess.run([PEERS_PYTHON, script, given, made], check=True)
        return pd.read_parquet(made)


def regressions(target: Target, settings: Settings) -> Iterator[pd.DataFrame]:
    """Two regressions on anomalies from three harmonics, refitted as often as the ensemble is.

    The autoregression has the target's last seven days. The ridge also has two days of every
    series that the ensemble is given, at the site and at its neighbours.
    """
    days, inputs = target.series.index, target.inputs.assign(target=target.series)
    waves = np.column_stack([np.ones(len(days)), harmonics(days, YEAR, 3)])
    fits = np.linspace(target.training_days, len(days), settings.refits + 1, dtype=int)
    for known, until in pairwise(fits):
        usable = inputs.loc[:, inputs[:known].count() > 300]
        cycles = waves @ fit_with_gaps(waves[:known], usable[:known].to_numpy(), 1e-9)
        anomalies = usable - cycles
        scaled = (anomalies / anomalies[:known].std()).ffill(limit=1).fillna(0)
        own = np.column_stack([scaled.iloc[:, -1].shift(n, fill_value=0) for n in range(7)])
        designs = {
            "harmonics and AR": (LinearRegression(), own),
            "plain ridge": (
                RidgeCV(np.logspace(0, 5, 11)),
                np.hstack([own, scaled, scaled.shift(1, fill_value=0)]),
            ),
        }
        for (name, (model, design)), horizon in product(designs.items(), settings.horizons):
            labels = anomalies.iloc[horizon:known, -1].to_numpy()
            train = np.flatnonzero(np.isfinite(labels))
            origins = np.arange(known - 1, min(until - 1, len(days) - horizon))
            anomaly = model.fit(design[train], labels[train]).predict(design[origins])
            yield pd.DataFrame(
                {
                    "time": days[origins + horizon],
                    "predicted": anomaly + cycles[origins + horizon, -1],
                }
            ).assign(variable=target.name, model=name, horizon=horizon)


def compare(site: str) -> None:
    """Print one site's errors, coverage, Brier scores and time."""
    record, chosen = (
        example(EXAMPLES[site]),
        defaults("forecast", sites=[site], variables=VARIABLES),
    )
    started = time.process_time()
    found = forecast(record, chosen)
    seconds = time.process_time() - started
    plain = [rows for t in choose_targets(record, chosen)[0] for rows in regressions(t, chosen)]
    peers = pd.concat([statsforecast(record, site, found), *plain], ignore_index=True)
    peers.loc[peers["variable"].eq("precipitation") & peers["predicted"].lt(0), "predicted"] = 0
    scored = found.backtest.query("model == 'selected'")
    peers = scored[["variable", "time", "horizon", "observed"]].merge(peers, validate="one_to_many")

    groups = pd.concat([found.backtest, peers]).groupby(["variable", "horizon", "model"])
    assert groups.size().unstack().nunique(axis=1).eq(1).all(), "models were scored on other days"
    table = groups.apply(lambda rows: rmse(rows["observed"], rows["predicted"])).unstack()
    table = table.reindex(columns=["selected", *BASELINES, *PEERS])
    table["over the best peer"] = table["selected"] / table[PEERS].min(axis=1)
    scores = found.scores.query("step == 'day'")
    scores = scores.pivot(
        index=["variable", "horizon"], columns=["metric", "model"], values="value"
    )
    table["coverage"] = scores["coverage", "selected"]
    table["Brier"] = scores["brier", "selected"]
    table["Brier of climatology"] = scores["brier", "climatology"]
    print(f"## {site}: RMSE from {found.backtest['time'].min():%Y-%m-%d}\n")
    print_table(table.reset_index(), 3)
    theirs = peers.groupby(["variable", "model"])["seconds"].first().sum()
    print(f"statsforecast took {theirs / seconds:.1f} times our {seconds:.1f} CPU-seconds.\n")


def ablate() -> None:
    """Print the mean rise in the ensemble's error a day ahead, fitted once, without each part."""
    rows = []
    for name in dict.fromkeys(EXAMPLES.values()):
        record = example(name)
        asked = {"sites": sorted(record.sites)[::4], "variables": VARIABLES, "horizons": [1]}
        for part, (changes, parameters) in ABLATIONS.items():
            chosen = defaults("forecast", **asked, **changes)
            for target in choose_targets(record, chosen)[0]:
                walk = walk_forward(target, [target.training_days], chosen, **parameters)
                observed = ahead(target.series.to_numpy(), [1])
                errors = {target.name: np.nanmean((walk.amounts[ENSEMBLE] - observed) ** 2) ** 0.5}
                if walk.probabilities:
                    misses = walk.probabilities[ENSEMBLE] - wet_days(observed, chosen)
                    errors["Brier"] = np.nanmean(misses**2)
                rows += [(part, f"{name} {of}", target.site, e) for of, e in errors.items()]
    table = pd.DataFrame(rows, columns=["without", "case", "site", "error"])
    table["rise"] = table["error"] / table.groupby(["case", "site"])["error"].transform("first") - 1
    print("## The rise in error (%) without each part\n")
    print_table(
        (100 * table.pivot_table("rise", "without", "case", sort=False))[1:].reset_index(), 1
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        for site in sys.argv[1:] or [*EXAMPLES, "ablation"]:
            ablate() if site == "ablation" else compare(site)
