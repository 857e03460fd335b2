"""The forecast section of a dataset's page."""

import pandas as pd

from fairweather.analyses.forecast import figures
from fairweather.analyses.forecast.apply import Results
from fairweather.analyses.forecast.evaluate import CLIMATOLOGY, PERSISTENCE
from fairweather.analyses.forecast.figures import NAMES, Labels
from fairweather.analyses.forecast.published import PUBLISHED
from fairweather.analyses.forecast.settings import Settings
from fairweather.analyses.forecast.targets import daily_extremes
from fairweather.modelling.scores import SELECTED, by_metric
from fairweather.report.display import Display, plural
from fairweather.report.section import Section

#: The figures show the first site, and this many of its variables. The tables have all.
_MOST_VARIABLES = 4
_HEADINGS = {
    "site": "Site",
    "step": "Step",
    "variable": "Variable",
    "horizon": "Days ahead",
    "time": "Day",
    "model": "Method",
    "method": "Method",
    "predicted": "Forecast",
    "lower": "From",
    "upper": "To",
    "rmse": "RMSE",
    "mae": "MAE",
    "brier": "Brier score",
    "p_rain": "Chance of rain (%)",
    "skill_climatology": "Gain on the usual (%)",
    "coverage": "Within the range (%)",
    "relative_accuracy": "Accuracy (%)",
}


def section(results: Results, display: Display, settings: Settings) -> Section:
    """The outlook, how far to trust it, and the published methods."""
    variables = daily_extremes(display.variables) | display.variables
    display = display.model_copy(update={"variables": variables})
    site, horizon = results.forecast["site"].iloc[0], settings.horizons[0]
    own = Results._make(_shown(table[table["site"] == site], display) for table in results)
    labels = {n: display.label(n) for n in own.forecast["variable"].unique()[:_MOST_VARIABLES]}
    scores = by_metric(results.scores, ["step", "site", "variable", "horizon", "model"])
    scores = _shown(scores.reset_index(), display)
    daily = scores[(scores["step"] == "day") & (scores["site"] == site)]
    selected = scores[(scores["step"] == "day") & (scores["model"] == SELECTED)]
    first, ahead = daily[daily["horizon"] == horizon], f"{plural(horizon, 'day')} ahead"

    page = Section("Forecast", _headline(own.forecast, site, labels, display, settings))
    origin = own.forecast["origin"].iloc[0]
    title = f"The forecast for {site} from {origin.day} {origin:%B %Y}"
    caption = "The last weeks observed, then each day's forecast and its range."
    page.figure("outlook", figures.outlook(own.forecast, own.backtest, labels, title), caption)
    columns = "variable time predicted lower upper p_rain method"
    table, digits = _table(own.forecast, columns, display), _decimals(own.forecast)
    page.table(table, f"The forecast for {site}.", digits)

    page.heading("How far to trust it")
    name, days = next(iter(labels)), own.backtest["time"]
    gain = first.set_index(["variable", "model"]).loc[(name, SELECTED), "skill_climatology"]
    saved = f"{abs(gain):.0%} {'more' if gain < 0 else 'less'}"
    title = f"{ahead}, the forecast has {saved} error than the usual {display.words(name)}"
    page.figure(
        "errors",
        figures.errors(
            daily[daily["model"].isin([CLIMATOLOGY, PERSISTENCE, SELECTED])], labels, title
        ),
        f"Forecasts from every day, scored from {days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}. "
        "The forecast in use is the usual value for the date, unless today's value or a regression "
        "on the recent weather had already done clearly better.",
    )
    skill = "variable horizon rmse mae skill_climatology coverage brier"
    page.table(
        _table(selected[selected["site"] == site], skill, display),
        "Past forecasts. RMSE and MAE are typical errors. The Brier score is the mean squared "
        "error of the chance of rain: 0 is perfect.",
    )
    if selected["site"].nunique() > 1:
        rows = selected[selected["horizon"] == horizon]
        page.table(_table(rows, f"site {skill}", display), "Past forecasts at each site.")
    if neighbours := results.targets["neighbours"].max():
        page.text(
            f"The regression draws on {plural(neighbours, 'other site')}. "
            "The config's forecast.sites says which stations are forecast."
        )
    if len(thin := results.targets[~results.targets["forecast"]]):
        page.table(
            _table(thin, "site variable", display), "These have too little data to forecast."
        )
    _published(page, own, scores[scores["site"] == site], labels, display)
    for name in ("forecast", "backtest", "scores", "monthly", "windows"):
        page.link(f"forecast/{name}.csv", name.capitalize())
    return page


def _headline(
    forecast: pd.DataFrame, site: str, labels: Labels, display: Display, settings: Settings
) -> str:
    """The nearest day's forecast of each variable, with its range."""
    rows = forecast[forecast["variable"].isin(labels)].drop_duplicates("variable")
    claims = []
    for row in rows.itertuples():
        digits, unit = (
            _decimals(forecast[forecast["variable"] == row.variable]),
            display.symbol(row.variable),
        )
        value, lower, upper = (f"{v:z.{digits}f}" for v in (row.predicted, row.lower, row.upper))
        claim = f"{display.words(row.variable)} {f'{value} {unit}'.strip()} ({lower} to {upper})"
        if pd.notna(row.p_rain):
            wet = display.amount(row.variable, settings.wet_day, figures=2)
            claim += f", and the chance of {wet} or more is {row.p_rain:.0%}"
        claims.append(claim)
    when = "the day" if row.horizon == 1 else plural(row.horizon, "day")
    return (
        f"At {site} on {row.time.day} {row.time:%B %Y}, {when} after its record ends, expect "
        f"{'; '.join(claims)}. Each range should hold {settings.coverage:.0%} of outcomes."
    )


def _decimals(forecast: pd.DataFrame) -> int:
    """One, unless a variable's ranges are narrow in its unit, as they are in inches."""
    widths = (forecast["upper"] - forecast["lower"]).groupby(forecast["variable"]).max()
    return 1 if widths.min() >= 2 else 2


def _shown(table: pd.DataFrame, display: Display) -> pd.DataFrame:
    """A table with its values and errors in the page's units, and its dates parsed."""
    table = table.astype({c: "datetime64[us]" for c in ("origin", "time") if c in table})
    for column in {"observed", "predicted", "lower", "upper", "rmse", "mae"} & {*table}:
        for name, values in table.groupby("variable")[column]:
            table.loc[values.index, column] = display.values(
                name, values, column in ("rmse", "mae")
            )
    return table


def _table(rows: pd.DataFrame, columns: str, display: Display) -> pd.DataFrame:
    """Those of the `columns` that hold anything, in the page's words."""
    table = rows.filter(columns.split()).dropna(axis=1, how="all").rename(columns=_HEADINGS)
    shares = {c: (100 * table[c]).round().astype("Int64") for c in table if c.endswith("(%)")}
    table = table.assign(Variable=table["Variable"].map(display.label), **shares)
    return table.replace({"Method": NAMES})


def _published(
    page: Section, own: Results, scores: pd.DataFrame, labels: Labels, display: Display
) -> None:
    page.study(
        "Support vectors and a neural network, as published",
        "Hasan and Nath, Application of Data Mining and Machine Learning for Weather Forecasting "
        "(International Islamic University Chittagong). They report an accuracy of 95 to 98.65% "
        "and do not define it. Here it is 1 less the sum of absolute errors over the sum of the "
        "values. That depends on where the unit's zero lies, and flatters any forecast of a warm "
        "place: see what the naive methods get.",
    )
    horizon = own.forecast["horizon"].min()
    ahead = f"{plural(horizon, 'day')} ahead"
    first = scores[(scores["step"] == "month") | (scores["horizon"] == horizon)]
    first = first[first["model"] != SELECTED]
    months = first["model"].map(figures.MONTHLY_NAMES)
    first = first.assign(model=first["model"].mask(first["step"] == "month", months))
    table = _table(first, "variable step model rmse mae relative_accuracy", display)
    page.table(table, f"{ahead}, and 1 month ahead.")

    daily = own.backtest[own.backtest["model"].isin([SELECTED, *PUBLISHED])]
    for name, rows, step, when in (
        ("backtest", daily[daily["horizon"] == horizon], "D", ahead),
        ("monthly", own.monthly, "MS", "1 month ahead"),
    ):
        if drawn := {n: text for n, text in labels.items() if n in set(rows["variable"])}:
            figure = figures.against_actual(rows, drawn, step, f"Forecasts {when}, and what came")
            page.figure(name, figure, "The end of the backtest. The table scores all of it.")

    windows = own.windows[own.windows["step"] == "day"].replace({"model": NAMES})
    windows["variable"] = windows["variable"].map(display.label)
    table = windows.pivot_table("rmse", ["variable", "model", "window_size"], "horizon")
    page.table(
        table.add_prefix("Day ").rename_axis(["Variable", "Method", "Window"]).reset_index(),
        "RMSE by window size and horizon, in days, validated inside the training period.",
    )
    name = next(iter(labels))
    rows = own.correlations.query("variable == @name and first == 'next value' and second != first")
    closest = rows.set_index("second")["correlation"].abs().fillna(0).idxmax()
    title = f"Tomorrow's {display.words(name)} is most correlated with today's {closest}"
    caption = "Pearson's correlation of the published attributes, in the training period."
    page.figure("pearson", figures.pearson(own.correlations, labels, title), caption)
