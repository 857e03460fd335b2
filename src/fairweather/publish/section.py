"""The page's section "The weather", and the workbook's notes."""

import calendar

import numpy as np
import pandas as pd

from fairweather import __version__
from fairweather.publish import figures
from fairweather.publish.best import measured, usable
from fairweather.publish.days import summarised
from fairweather.publish.settings import Settings
from fairweather.publish.shown import with_indices
from fairweather.publish.summary import Summary
from fairweather.publish.workbook import too_long
from fairweather.record import Record
from fairweather.record.variables import built_in, find
from fairweather.report.display import Display, plural, zone
from fairweather.report.section import Section, view
from fairweather.settings import DAY, HOUR

_SHOWN_DAYS, _SHOWN_MONTHS = 365, 24
_NOTABLE = {
    ("air_temperature_max", "highest"): "Highest temperature",
    ("air_temperature_min", "lowest"): "Lowest temperature",
    ("air_temperature_min", "highest"): "Warmest night",
    ("air_temperature_max", "lowest"): "Coldest day",
    ("precipitation", "highest"): "Wettest day",
    ("longest_dry_spell", "highest"): "End of the longest dry spell",
    ("wind_gust", "highest"): "Strongest gust",
    ("wind_speed", "highest"): "Highest mean wind",
    ("snow_depth", "highest"): "Deepest snow",
}


def section(record: Record, summary: Summary, display: Display, settings: Settings) -> Section:
    """The weather at the site with most data, each part where the data has it."""
    display = with_indices(display)
    numeric = [name for name, each in record.variables.items() if not each.text]
    site = record.table.groupby("site")[numeric].count().sum(axis=1).idxmax()
    own = Summary(*(table[table["site"] == site] for table in summary))
    first, last = record.local(record.table["time"].agg(["min", "max"]))
    page = Section("The weather", f"The record runs from {_day(first)} to {_day(last)}.")
    page.dates = f"{_day(first)} to {_day(last)}"
    if len(own.daily):
        _records(page, summary, record, display)
        if len(record.sites) > 1:
            page.text(f"The figures show {site}, which has most data. The tables have every site.")
        _temperature(page, own, record, display, settings)
        _rain(page, own, record, site, display)
    else:
        page.text(
            "Days, months and years need numbers at a step of a day or less, so have no rows."
        )
    _wind(page, record, site, display)
    _cycle(page, record, site, display)
    placed = {name: each for name, each in record.sites.items() if each.latitude is not None}
    if len(placed) > 1:
        page.figure(
            "map", figures.site_map(placed), "North is up. Names that would overlap are left out."
        )
    for name, table in summary._asdict().items():
        if len(table) > settings.max_sheet_rows:
            page.text(too_long(name, len(table), settings.max_sheet_rows))
    if len(record.table) > settings.max_sheet_rows:
        page.text(f"record.csv has {len(record.table):,} rows, more than a spreadsheet will open.")
    page.link("publish/summary.xlsx", "Days, months, years, normals and records, as a workbook")
    page.link("publish/record.csv", "The whole record")
    page.link("publish/variables.csv", "Its units")
    page.link("publish/record.nc", "The whole record as CF netCDF, for an archive")
    return page


def notes(display: Display, settings: Settings, credit: str | None) -> list[str]:
    """What someone who has only the workbook needs to know of it."""
    display = with_indices(display)

    def degrees(value: float) -> str:
        return display.amount("air_temperature_max", value)

    wet = Display(variables=built_in(), units=display.units).amount(
        "precipitation", settings.wet_day
    )
    lines = [
        "These data are simulated." * display.simulated,
        f"Data: {credit}" if credit else "",
        f"Made with Fairweather {__version__}.",
        f"Days run from midnight to midnight, {zone(str(display.timezone))}.",
        "Totals and means include filled values; the columns _observed and _filled give their "
        "shares. Extremes and counts of days come from observations alone.",
        "By WMO-No. 1203, a total needs every day, and a month has no mean or count if it lacks "
        f"{settings.missing_days} days, or {settings.missing_days_in_a_row} in a row.",
        f"Degree days: heating below {degrees(settings.heating_base)}, cooling above "
        f"{degrees(settings.cooling_base)}, growing above {degrees(settings.growing_base)}.",
        f"A frost day falls below {degrees(settings.frost_day)}, a summer day passes "
        f"{degrees(settings.summer_day)}, and a wet day has {wet} or more.",
        "An anomaly is the month's value less its normal. The sheet of normals gives their years.",
    ]
    return list(filter(None, lines))


def _day(date: pd.Timestamp) -> str:
    return f"{date.day} {date:%B %Y}"


def _records(page: Section, summary: Summary, record: Record, display: Display) -> None:
    variables, records, rows, links = summarised(record), summary.records, [], []
    # Of all the sites' records, the most extreme.
    order = records["value"].where(records["record"] == "lowest", -records["value"]).argsort()
    found = records.iloc[order].groupby(["variable", "record"]).first()
    notable = {(find(variables, q) or q, end): text for (q, end), text in _NOTABLE.items()}
    others = {
        (name, end): f"{end.capitalize()} {display.words(name)}"
        for name, end in found.index
        if name != record.find("battery_voltage")
    }
    for (name, end), text in ({k: v for k, v in notable.items() if k in others} or others).items():
        site, value, date = found.loc[(name, end), ["site", "value", "date"]]
        amount = display.amount(name, value)
        if name in variables and variables[name].average == "sum":
            day = summary.daily[(summary.daily["site"] == site) & (summary.daily["date"] == date)]
            amount = "at least " * bool(day[f"{name}_observed"].item() < 1) + amount
        rows.append({"Record": text, "Value": amount, "Date": _day(date)})
        rows[-1] |= {"Site": site} if len(record.sites) > 1 else {}
        spell = name == "longest_dry_spell"
        origin = record.find("precipitation" if spell else "air_temperature")
        shown = name if name in record.variables else str(origin)
        links.append(view(site, shown, date - (value if spell else 3) * DAY, date + 3 * DAY))
    said = [row for row in rows if row["Record"].startswith(("Highest", "Lowest", "Wettest"))][:3]
    for row in said:
        place = f" at {row['Site']}" if "Site" in row else ""
        page.finding += f" {row['Record']}: {row['Value']}{place}, on {row['Date']}."
    if rows:
        page.table(pd.DataFrame(rows), "The records, from observations alone.", links=links)


def _temperature(
    page: Section, own: Summary, record: Record, display: Display, settings: Settings
) -> None:
    mean, low, high = (
        find(summarised(record), f"air_temperature{q}") for q in ("", "_min", "_max")
    )
    if not (name := high or mean or low):
        return
    columns = {low: "low", high: "high"} if low and high else {name: "mean"}
    days = own.daily.set_index("date")[list(columns)].rename(columns=columns)
    if len(known := days.dropna()) < 2:
        return
    days = display.values(name, days[: known.index[-1]])
    year, past = days.tail(_SHOWN_DAYS), days[:-_SHOWN_DAYS]
    if len(normal := own.normals[own.normals["variable"] == name]):
        past = days[str(normal["first_year"].min()) : str(normal["last_year"].max())]
    usual, unit = _usual_range(past, year.index, settings), display.symbol(name)
    span = f"{plural(len(year), 'day')} to {_day(year.index[-1])}"
    title, caption = f"Temperature in the {span}", "Each day's temperature"
    if usual is None:
        caption += f". Its usual range is shown after {settings.usual_years} earlier years."
    else:
        excess = (year.mean(axis=1, skipna=False) - usual.mean(axis=1)).mean()
        way = "warmer" if excess > 0 else "colder"
        way = f"{abs(excess):.1f} {unit} {way} than" if abs(excess) >= 0.05 else "as warm as"
        title = f"The {span} were {way} usual"
        caption += f", over the usual range of {past.index[0].year} to {past.index[-1].year}: "
        caption += "mean minimum to mean maximum." if "low" in days else "8 days in 10."
    figure = figures.temperature_year(title, year, usual, unit, f"daily {display.words(name)}")
    page.figure("temperature", figure, caption)


def _usual_range(
    past: pd.DataFrame, dates: pd.DatetimeIndex, settings: Settings
) -> pd.DataFrame | None:
    """The `low` and `high` that the `past` days give for each date, if there are years enough."""
    by_date = (known := past.dropna()).groupby(known.index.day_of_year)
    if not by_date.size().median() >= settings.usual_years:
        return None
    ends = by_date.mean() if "low" in past else by_date["mean"].quantile([0.1, 0.9]).unstack()
    thrice = pd.concat([ends.reindex(range(1, 367))] * 3)  # the year is a circle
    smooth = thrice.rolling(settings.usual_days, 1, center=True).mean()[366:732]
    return smooth.loc[dates.day_of_year].set_axis(dates).set_axis(["low", "high"], axis=1)


def _rain(page: Section, own: Summary, record: Record, site: str, display: Display) -> None:
    if not (name := record.find("precipitation")):
        return
    rows = own.monthly.tail(_SHOWN_MONTHS)
    steps = measured(record.table.iloc[record.rows[site]], name)
    known = steps.groupby(record.local(record.times(site)).to_period("M")).sum(min_count=1)
    known = known.reindex(pd.PeriodIndex(rows["month"], freq="M")).set_axis(rows.index)
    least = rows[name].fillna(known)
    if least.isna().all():
        return
    total, anomaly = rows[name], rows.get(f"{name}_anomaly", np.nan)
    months = rows[["month"]].assign(
        total=display.values(name, total),
        least=display.values(name, least),
        normal=display.values(name, total - anomaly),
        filled=rows[f"{name}_filled"],
    )
    wettest = least.idxmax()
    most = "at least " * pd.isna(total[wettest]) + display.amount(name, least[wettest])
    title = f"The wettest month here is {pd.Timestamp(rows['month'][wettest]):%B %Y}, with {most}"
    figure = figures.monthly_rain(title, months, display.label(name, "a month"))
    caption = "A month has a total only if none of it is missing. Otherwise it had at least this."
    page.figure("rain", figure, caption)


def _wind(page: Section, record: Record, site: str, display: Display) -> None:
    direction = record.find("wind_direction")
    if not direction or not (speed := record.partner(direction, "wind_speed")):
        return
    rows = record.table.iloc[record.rows[site]]
    shares = figures.wind_shares(measured(rows, direction), measured(rows, speed))
    if shares.any():
        title = f"The wind blows most often from the {figures.POINTS[shares.sum(axis=1).argmax()]}"
        calm = max(100 - shares.sum(), 0)
        caption = f"The share of the time with wind from each point. It was calm for {calm:.0f}%."
        page.figure("wind", figures.wind_rose(title, shares, display, speed), caption)


def _cycle(page: Section, record: Record, site: str, display: Display) -> None:
    plain = [n for n, each in record.variables.items() if each.average == "mean" and not each.text]
    name = record.find("air_temperature", "pm25") or next(iter(plain), None)
    if not name or not record.step or record.step > 3 * HOUR:
        return
    values, time = (
        usable(record.table.iloc[record.rows[site]], name),
        record.local(record.times(site)),
    )
    hours = max(record.step // HOUR, 1)
    means = (
        values.groupby([time.month, time.hour // hours * hours]).mean().unstack().dropna(how="all")
    )
    if means.notna().all(axis=1).any() and means.shape[1] == 24 // hours:
        swing = means.max(axis=1, skipna=False) - means.min(axis=1)
        largest = display.amount(name, swing.max(), difference=True, figures=2)
        title = (
            f"The daily swing of {display.words(name)} is largest in "
            f"{calendar.month_name[swing.idxmax()]}, at {largest}"
        )
        figure = figures.daily_cycle(title, display.values(name, means), display.label(name))
        page.figure("daily_cycle", figure, "The mean at each hour of each month.")
