"""`fill` in four special kinds of gap: `python -m benchmarks.fill_kinds`."""

from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.fill import Case, place_cuts
from benchmarks.records import example, print_table
from fairweather import defaults, fill
from fairweather.clean.incomplete import partial_errors
from fairweather.record import Record
from fairweather.record.variables import built_in
from fairweather.resample import resample
from fairweather.timeline import MICROSECOND, Grid, microseconds

T, RAIN = "air_temperature", "precipitation"


def refill(record: Record, hidden: np.ndarray, name: str) -> pd.DataFrame:
    """The `observed`, `value`, `lower` and `upper` of rows whose logger is taken to be down."""
    table = record.table.copy()
    table.loc[hidden, list(record.variables)] = np.nan
    filled = fill(replace(record, table=table), defaults("fill", variables=[name])).filled
    columns = {name: "value", f"{name}_lower": "lower", f"{name}_upper": "upper"}
    rows = filled.rename(columns=columns).assign(observed=record.table[name])
    return rows[hidden].dropna(subset="observed")


def rmse(errors: pd.Series) -> float:
    return float(np.sqrt((errors**2).mean(skipna=False)))


def coverage(rows: pd.DataFrame) -> float:
    return rows["observed"].between(rows["lower"], rows["upper"]).mean()


def reanalysis(hourly: Record, records: dict[str, Record], copies: int = 4) -> pd.DataFrame:
    """The same gaps at each step, beside the reanalysis debiased by hour over 31 days."""
    rng, parts = np.random.default_rng(1), []
    for _ in range(copies):
        cuts = place_cuts(hourly, Case([T], ["24h", "72h", "168h"], copies), rng)
        hours = pd.concat(pd.Series(c.stop - c.start, hourly.table["time"].iloc[c]) for c in cuts)
        for step, record in records.items():
            time, (site,) = record.table["time"], record.sites
            length = time.dt.floor("h").map(hours)
            reference = pd.Series(record.series("reanalysis", T, site))
            error = (reference - record.table[T]).where(length.isna())
            by_hour = error.groupby(time.dt.time).rolling(31, 1, center=True).mean().droplevel(0)
            debiased = reference - by_hour
            rows = refill(record, length.notna().to_numpy(), T)
            parts.append(rows.assign(step=step, hours=length[rows.index], debiased=debiased))
    table = pd.DataFrame(
        {
            "step": step,
            "gap": f"{length:.0f}h",
            "debiased": rmse(rows["debiased"] - rows["observed"]),
            "Fairweather": rmse(rows["value"] - rows["observed"]),
            "coverage": coverage(rows),
        }
        for (step, length), rows in pd.concat(parts).groupby(["step", "hours"])
    )
    return table.assign(ratio=table["Fairweather"] / table["debiased"])


def rain(record: Record, block: int, copies: int) -> dict[str, float]:
    """Each copy hides every fifth block of `block` steps, with sites taking turns.

    Skill is Heidke's, for wet against dry: 0 by chance, and 1 if never wrong. The nearest gauge is
    the first of `Record.neighbours` that is running.
    """
    table, parts = record.table, []
    turn = (table["time"] - table["time"].min()) // (block * record.step)
    turn += pd.factorize(table["site"])[0]
    for copy in range(copies):
        hidden = (turn % 5 == copy).to_numpy()
        left, nearest = replace(record, table=table.assign(**{RAIN: table[RAIN].mask(hidden)})), []
        for site in record.rows:
            gauges = [left.series(each, RAIN, site) for each in record.neighbours(site, RAIN, 8)]
            nearest.append(pd.DataFrame(np.transpose(gauges)).bfill(axis=1)[0])
        rows = refill(record, hidden, RAIN)
        parts.append(rows.assign(nearest=np.concatenate(nearest)[rows.index]))
    every = pd.concat(parts)
    rows = every.dropna(subset=["value", "nearest"])
    wet = rows[["observed", "value", "nearest"]] > 0
    chance = wet.mean() * wet["observed"].mean() + (1 - wet.mean()) * (1 - wet["observed"].mean())
    skill = (wet.eq(wet["observed"], axis=0).mean() - chance) / (1 - chance)
    return {
        "filled": every["value"].notna().mean(),
        "total": rows["value"].sum() / rows["observed"].sum(),
        "wet steps": wet["value"].sum() / wet["observed"].sum(),
        "skill": skill["value"],
        "nearest gauge's skill": skill["nearest"],
        "coverage": coverage(rows),
    }


def unseen(record: Record) -> list[dict[str, float | str]]:
    """Each of three sites in turn loses a season or its nights, which its neighbours still see."""
    time, results = pd.Series(record.local(record.table["time"])), []
    kinds = {"February to May": time.dt.month.between(2, 5), "nights": ~time.dt.hour.between(7, 18)}
    for kind, when in kinds.items():
        sites = (record.table["site"] == site for site in list(record.rows)[:3])
        every = pd.concat(refill(record, (when & site).to_numpy(), T) for site in sites)
        rows = every.dropna(subset="value")
        scores = {"rmse": rmse(rows["value"] - rows["observed"]), "coverage": coverage(rows)}
        results.append({"unseen": kind, "filled": len(rows) / len(every), **scores})
    return results


def incomplete(record: Record, step: str) -> list[dict[str, float | str]]:
    """At up to three sites, a fifth of the longer steps lose a stretch of over a quarter."""
    assert record.step and record.timezone
    rng, length, parts = np.random.default_rng(1), pd.Timedelta(step), []
    sources = {T: T, f"{T}_max": T, "air_pressure": "air_pressure", "wind_speed": "wind_speed"}
    sources |= {RAIN: RAIN} if RAIN in record.variables else {}
    variables, count = {name: built_in()[name] for name in sources}, length // record.step
    sites = dict(list(record.sites.items())[:3])
    for site in sites:
        time = microseconds(record.times(site))
        grid = Grid.fitting(length, record.timezone, time)
        first, last = grid.number(time[[0, -1]])
        edges, size = grid.edges(first, last), last - first + 1
        sizes = rng.integers(count // 4 + 1, count - 1, size) * (rng.random(size) < 0.2)
        own, interval = grid.number(time) - first, record.step // MICROSECOND
        place = (time - edges[own]) // interval - rng.integers(count - sizes + 1)[own]
        kept = (place < 0) | (place >= sizes[own])
        table = pd.DataFrame({"site": site, "time": grid.labels(np.arange(first, last + 1))})
        for name, variable in variables.items():
            values = record.series(site, sources[name])
            for column, chosen in (f"true {name}", True), (name, kept):
                at = np.flatnonzero(np.isfinite(values) & chosen)
                readings = time[at], np.full(len(at), interval), values[at], np.int8(0 * at)
                steps = resample(*readings, edges=edges, variable=variable, completeness=0.75)
                table[column] = steps.values
            errors = partial_errors(time[at], values[at], edges, steps, variable)
            ends = "partial", "covered", "partial_bias", "partial_error"
            for end, known in zip(ends, (steps.partial, steps.covered, *errors), strict=True):
                table[f"{name}_{end}"] = pd.Series(known, steps.short)
        parts.append(table)
    table = pd.concat(parts, ignore_index=True)
    coarse = Record(table, length.to_pytimedelta(), record.timezone, sites, variables)
    filled, results = fill(coarse, defaults("fill")).filled, []
    for name in variables:
        columns = {name: "value", f"{name}_lower": "lower", f"{name}_upper": "upper"}
        rows = filled.rename(columns=columns).assign(observed=table[f"true {name}"])
        rows = rows[table[f"{name}_partial"].notna()].dropna(subset=["observed", "value"])
        scores = {"rmse": rmse(rows["value"] - rows["observed"]), "coverage": coverage(rows)}
        results.append({"step": step, "variable": name, "steps": len(rows), **scores})
    return results


def main() -> None:
    """Print a table for each kind."""
    jfk = {step: example("jfk_reanalysis", step=step) for step in ("1h", "15min")}
    print_table(reanalysis(jfk["1h"], jfk))
    miami = example("miami")
    rains = {"miami": rain(miami, 72, 5), "bangladesh": rain(example("bangladesh"), 10, 1)}
    print_table(pd.DataFrame(rains).T.reset_index(names="case"))
    networks = {"new_york": example("new_york"), "miami": miami}
    print_table(pd.DataFrame({"case": n, **row} for n, r in networks.items() for row in unseen(r)))
    steps = {"el_paso": "1D", "new_york": "1D", "miami": "1D", "vlinder": "1h"}
    found = {name: incomplete(example(name), step) for name, step in steps.items()}
    print_table(pd.DataFrame({"case": name, **row} for name in found for row in found[name]))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
