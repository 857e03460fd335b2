"""The parts of the page that show published methods: EPA's targets, and the lesson."""

import pandas as pd

from fairweather.analyses.calibrate import figures
from fairweather.analyses.calibrate.apply import Results
from fairweather.analyses.calibrate.published.aqi import CATEGORIES
from fairweather.report.display import Display
from fairweather.report.section import Section
from fairweather.report.tree import draw_tree

_METRICS = {"r2": "R²", "rmse": "RMSE", "nrmse": "NRMSE", "sd": "SD", "cv": "CV"}
_STAGES = {"before": "as read", "after": "calibrated"}
_VARIABLES = {
    "sensor": "pm25_sensor",
    "humidity": "relative_humidity",
    "temperature": "air_temperature",
}
_MEANS = {"row": "the table's rows", "1h": "hourly means", "1D": "daily means"}


def add_targets(page: Section, performance: pd.DataFrame, name: str, unit: str) -> None:
    """Each sensor by name against EPA's targets, which are for daily PM2.5 and hourly ozone."""
    rows = performance[performance["low"].notna()] if len(performance) else performance
    if rows.empty:
        return
    averaging = rows["averaging"].iloc[-1]
    if name == "o3" and "1h" in set(rows["averaging"]):
        averaging = "1h"
    rows = rows[rows["averaging"] == averaging]
    rows = rows.assign(words=rows["metric"].replace(_METRICS), missed=rows["met"].eq(False))
    limits = rows.drop_duplicates("metric").groupby("target", sort=False)
    for among_twins, own in rows.groupby(rows["target"] == "precision"):
        keys = ["site", "stage"]
        table = own.pivot_table("value", keys, "words", sort=False).rename(
            columns=lambda c: c[0].upper() + c[1:]
        )
        missed = own[own["missed"]].drop_duplicates([*keys, "target"]).replace({"r2": "R²"})
        verdict = "misses " + missed.groupby(keys)["target"].agg(", ".join).astype("str")
        table.insert(0, "Targets", verdict.reindex(table.index).fillna("meets all"))
        table = table.sort_index(ascending=[True, False]).rename(_STAGES, level="stage")
        targets = "; ".join(
            " or ".join(f"{row.words} {row.low:g} to {row.high:g}" for row in each.itertuples())
            for target, each in limits
            if (target == "precision") == among_twins
        )
        page.table(
            table.rename_axis(
                ["Sensors beside" if among_twins else "Sensor", "Values"]
            ).reset_index(),
            f"EPA's targets on {_MEANS.get(averaging, f'means over {averaging}')}: {targets}. "
            f"Amounts are in {unit}, and relative errors in percent.",
        )


def add_categories(page: Section, aqi: pd.DataFrame) -> None:
    """How often a sensor gives the day the monitor's AQI category."""
    if aqi.empty:
        return
    right = aqi["pairs"].where(aqi["monitor"].astype(str) == aqi["sensor"].astype(str), 0)
    sums = aqi.assign(right=right).groupby(["monitor", "stage"])[["pairs", "right"]].sum().unstack()
    shares = 100 * sums["right"] / sums["pairs"]
    table = {f"Right {words} (%)": shares[stage] for stage, words in _STAGES.items()}
    table = pd.DataFrame({"Days": sums["pairs", "after"], **table}).filter(CATEGORIES, axis=0)
    caption = "How often a sensor gives a day the monitor's AQI category. Each sensor's days count."
    page.table(table.reset_index(names="Monitor's category"), caption, digits=0)


def add_lesson(page: Section, results: Results, display: Display) -> None:
    """The lesson's figures and equations."""
    pairs = results.heldout.query("use == 'known' and variable == 'pm25'")
    unit, tree = display.symbol("pm25"), results.tree.replace({"feature": _VARIABLES})
    guesses = results.guesses.query("guess != 'gradient descent'")
    page.study(
        "Calibrating a PM2.5 sensor by least squares",
        "From Learning Algorithms, a lesson of the University of Washington's CSE 163. As there, "
        "models are scored on the rows that they were fitted to, so these scores choose nothing.",
    )
    page.figure(
        "guesses",
        figures.guessed_lines(pairs, guesses, results.equations.iloc[0], unit),
        "The monitor against the sensor.",
    )
    names = {"guess": "Guess", "slope": "Slope", "bias": "Mean error", "mae": "MAE", "mse": "MSE"}
    lines = results.guesses[list(names)].rename(columns=names)
    page.table(lines, "Lines through the origin.", digits=3)
    page.figure(
        "loss_surface",
        figures.loss_surface(results.surface, guesses, results.descent, unit),
        "From a random slope, each step goes down the gradient of the loss.",
    )
    page.table(
        results.equations[["equation", "mse"]]
        .drop_duplicates()
        .set_axis(["Equation", "MSE"], axis=1),
        "Linear regressions, with humidity in percent and temperatures in °C.",
    )
    page.figure(
        "tree",
        draw_tree(tree, "A regression tree answers in steps", display=display, target="pm25"),
        "Its first three levels. A tree cannot answer above its highest leaf, so none is used.",
    )
