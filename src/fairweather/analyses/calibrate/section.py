"""The calibration's part of a dataset's page."""

import pandas as pd

from fairweather.analyses.calibrate import figures
from fairweather.analyses.calibrate.apply import Results
from fairweather.analyses.calibrate.evaluate import MODELS
from fairweather.analyses.calibrate.published.aqi import SCALES
from fairweather.analyses.calibrate.published.section import add_categories, add_lesson, add_targets
from fairweather.analyses.calibrate.summaries import WORSE_THAN_TWINS
from fairweather.analyses.calibrate.train import Calibration
from fairweather.modelling.scores import SELECTED, by_metric
from fairweather.report.display import Display, plural
from fairweather.report.section import Section

_USES = {"known": "A known sensor", "new": "A new sensor"}
_METHODS = {
    "fairweather": "the fitted correction",
    "epa": "EPA's equation",
    "raw": "no correction, as none did better",
}
_STATISTICS = {24: "mean", 8: "highest 8-hour mean", 1: "highest hourly mean"}
_UNDER_READ = -15  # percent
_MOST_NAMED = 6


def section(results: Results, display: Display) -> Section:
    """Which sensors to trust and how far, then each pollutant's days and evidence."""
    own = {name: _of(results, name) for name in results.model.root}
    usable = {name: each for name, each in own.items() if (each.sensors["status"] != "unfit").any()}
    findings = [_finding(name, each, display) for name, each in usable.items()]
    page = Section("Calibration", " ".join([*findings, *_warnings(results.sensors, display)]))
    _add_sensors(page, results.sensors, display)
    timed = "time" in results.calibrated
    page.chart(
        figures.sensor_views(results.calibrated, list(own), display),
        "Each sensor, as read and as calibrated, and its monitor if it has one. Where the monitor "
        "reported, the calibration has learned from it, and agrees better than it will elsewhere.",
        x_label="" if timed else "Row",
        timezone=(display.timezone or "UTC") if timed else None,
    )
    page.text(
        "To calibrate a new export, run `fairweather predict DATASET FILE`. A sensor gets its own "
        "correction if its file names it, and any other is treated as new."
    )
    for name, calibration in results.model.root.items():
        words = _opening(display.words(name))
        page.heading(words)
        _add_days(page, name, own[name].daily, display)
        if name in usable:
            _add_correction(page, name, calibration, own[name], display)
        else:
            page.text("No sensor follows the monitor, so the values say little about the air.")
        add_targets(page, own[name].performance, name, display.symbol(name))
        if len(own[name].heldout) or len(own[name].trends):
            page.heading(f"{words}: the evidence", folded=True)
            _add_scores(page, name, own[name], display, name in usable)
            _add_drift(page, name, own[name], display)
    if len(results.guesses):
        add_lesson(page, results, display)
    page.link("calibrate/calibrated.csv", "Calibrated values")
    page.link("calibrate/daily.csv", "Daily values and the AQI")
    page.link("calibrate/sensors.csv", "Each sensor")
    page.link("calibrate/performance.csv", "EPA's targets")
    page.link("calibrate/scores.csv", "Every model's scores")
    return page


def _of(results: Results, name: str) -> Results:
    tables = results._asdict().items()
    return results._replace(
        **{
            k: t[t["variable"] == name]
            for k, t in tables
            if "variable" in getattr(t, "columns", ())
        }
    )


def _scores(results: Results) -> dict[str, pd.DataFrame]:
    labels = results.heldout.groupby("use")["validation"].first()
    return {use: by_metric(results.scores, validation=label) for use, label in labels.items()}


def _finding(name: str, results: Results, display: Display) -> str:
    if results.heldout.empty:
        return (
            "There is no reference monitor, so the PurpleAir readings were corrected with EPA's "
            "equations. The intervals come from other sensors' errors, and nothing here could "
            "check them."
        )
    ours, raw = _scores(results)["known"].loc[[SELECTED, "raw"], "rmse"]
    after, before = (display.amount(name, error, figures=2) for error in (ours, raw))
    return (
        f"Calibrated {display.words(name)} has an error (RMSE) of {after} on held-out data, "
        f"against {before} as read."
    )


def _warnings(sensors: pd.DataFrame, display: Display) -> list[str]:
    found = []
    for name, own in sensors.groupby("variable", sort=False):
        words, status = display.words(name), own["status"]
        if (status == "uncalibrated").any():
            found.append(f"{_opening(words)} could not be calibrated.")
        if len(unfit := own[status == "unfit"]):
            found.append(
                f"Do not use {words} from {_names(unfit)}: the readings hardly follow the air."
            )
        if (worse := own["note"] == WORSE_THAN_TWINS).any():
            found.append(
                f"Check {_names(own[worse])}: the error in {words} is over twice that of the "
                "sensors at the same monitor."
            )
        if len(suspect := own[(status == "suspect") & own["note"].notna() & ~worse]):
            found.append(
                f"Check {_names(suspect)}: the response to {words} has shifted or drifted."
            )
        if len(low := own[(own["bad_air_bias_percent"] < _UNDER_READ) & (status != "unfit")]):
            found.append(
                f"Bad air is under-read: when {words} is highest, calibrated values from "
                f"{_names(low)} are up to {-low['bad_air_bias_percent'].min():.0f}% too low."
            )
    return found


def _opening(words: str) -> str:
    return words[0].upper() + words[1:]


def _names(sensors: pd.DataFrame) -> str:
    more = f" and {len(sensors) - _MOST_NAMED} more" if len(sensors) > _MOST_NAMED else ""
    return ", ".join(sensors["site"].head(_MOST_NAMED)) + more


def _add_sensors(page: Section, sensors: pd.DataFrame, display: Display) -> None:
    sound = (sensors["status"] == "ok") & sensors["note"].isna()
    rows = sensors.iloc[sound.argsort(kind="stable")]
    table = {
        "Sensor": rows["site"],
        "Pollutant": rows["variable"].map(display.label),
        "State": rows["status"],
        "R²": rows["r2"],
        "RMSE": rows["rmse"],
        "Within the interval (%)": (100 * rows["coverage"]).round().astype("Int64"),
        "Note": rows["note"],
    }
    page.table(
        pd.DataFrame(table).dropna(axis=1, how="all"),
        "Each sensor, the doubtful first. R² is that of its readings with the monitor's, allowing "
        "for weather. RMSE is that of its calibrated values, at times that the model had not seen.",
    )


def _add_days(page: Section, name: str, daily: pd.DataFrame, display: Display) -> None:
    daily = daily[daily["aqi"].notna() & (daily["flag"] != "unfit")]
    if daily.empty:
        return
    sound = daily[daily["flag"] == "ok"]
    counted, scale = sound if len(sound) else daily, SCALES[name][0]
    worst = counted.sort_values(["aqi", "statistic"]).iloc[-1]
    over = counted.loc[counted["aqi"] > 100, "date"].nunique()
    page.text(
        f"{_opening(display.words(name))} was over the US daily standard, at any sensor, on "
        f"{over} of {plural(counted['date'].nunique(), 'day')}."
        f"{' Suspect days are not counted.' if len(counted) < len(daily) else ''}"
    )
    title = (
        f"The worst day for {display.words(name)} was {pd.Timestamp(worst['date']):%Y-%m-%d}: "
        f"{display.amount(name, worst['statistic'])}, an AQI of {worst['aqi']:.0f} "
        f"({worst['aqi_category'].lower()})"
    )
    page.figure(
        f"{name}_days",
        figures.days(daily, scale.limits[2], title, display.label(name)),
        f"Each day's {_STATISTICS[scale.hours]}, from the calibrated values.",
    )


def _add_correction(
    page: Section, name: str, calibration: Calibration, results: Results, display: Display
) -> None:
    if len(results.heldout):
        errors = {use: own.loc[SELECTED, "rmse"] for use, own in _scores(results).items()}
        uses = " ".join(
            f"{_USES[use]} gets {_METHODS[getattr(calibration, use).method]}; expect an error of "
            f"{display.amount(name, error, figures=2)}."
            for use, error in errors.items()
        )
        page.text(f"{uses} Each value has a {calibration.coverage:.0%} interval.")
    lines = results.sensors[
        results.sensors["line"].notna() & (results.sensors["status"] != "unfit")
    ]
    if len(lines):
        columns = {"site": "Sensor", "line": display.label(name), "line_rmse": "Off by (RMSE)"}
        page.table(
            lines[list(columns)].rename(columns=columns),
            "The straight line nearest to the correction in use, over each sensor's last 30 days, "
            "with RH in percent and T in °C. It holds only in air like that month's.",
        )


def _add_scores(page: Section, name: str, results: Results, display: Display, fit: bool) -> None:
    if results.heldout.empty:
        return
    scores, unit, words = _scores(results), display.symbol(name), display.words(name)
    errors = pd.DataFrame({use: own["rmse"] for use, own in scores.items()}).filter(MODELS, axis=0)
    raw, ours = errors.loc[["raw", SELECTED], "known"]
    title = f"Calibration takes the error in {words} from {raw:.1f} to {ours:.1f} {unit}"
    if not fit:
        title = f"The {words} readings hardly follow the monitor's, calibrated or not"
    page.figure(
        f"{name}_before_and_after",
        figures.before_and_after(results.heldout.query("use == 'known'"), title, unit),
        "Each calibrated value comes from a model that had not seen it.",
    )
    if errors.loc[SELECTED].equals(errors.loc["fairweather"]):
        errors = errors.drop("fairweather")
    errors = errors.rename(index=MODELS, columns=_USES)
    best = errors.mean(axis=1).idxmin()
    title = f"{best.replace(MODELS[SELECTED], 'The method in use')} has the lowest error in {words}"
    title += "" if (errors.idxmin() == best).all() else ", on average"
    labels = results.heldout.groupby("use")["validation"].first()
    caption = " ".join(f"{_USES[use]} is scored on {label}." for use, label in labels.items())
    caption += " It has no line of its own, and gets that of all sensors." * ("new" in labels)
    page.figure(f"{name}_models", figures.errors_by_model(errors, title, unit), caption)
    in_use = pd.DataFrame({_USES[use]: own.loc[SELECTED] for use, own in scores.items()}).T
    in_use = in_use[["rmse", "bias", "width", "coverage", "count"]].rename_axis("use")
    page.scores(in_use, "The method in use.", display, name)
    add_categories(page, results.aqi)


def _add_drift(page: Section, name: str, results: Results, display: Display) -> None:
    unfit = results.sensors.loc[results.sensors["status"] == "unfit", "site"]
    trends, words = results.trends[~results.trends["site"].isin(unfit)], display.words(name)
    if trends.empty:
        return
    ranked = trends.sort_values(["drifting", "change_percent"], key=abs, ascending=False)
    title = f"The checks found no drift in {words}"
    if len(found := ranked[ranked["drifting"]]):
        title = f"{_opening(words)} shifted or drifted at {_names(found)}"
    page.figure(
        f"{name}_drift",
        figures.biases(results.drift, ranked.head(_MOST_NAMED), title),
        "Each sensor's bias without its own correction, against the monitor or else the other "
        "sensors. Beside a monitor, the calibration follows it."
        + f" The {_MOST_NAMED} that changed most."
        * (len(ranked) > _MOST_NAMED),
    )
