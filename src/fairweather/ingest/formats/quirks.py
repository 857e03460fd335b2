"""What a format needs beyond its preset's keys: each function mends a table before it is read."""

import csv
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.containers.header import fold
from fairweather.ingest.containers.table import Cells, Fault, Table
from fairweather.ingest.containers.text import Text
from fairweather.ingest.formats import Layout
from fairweather.ingest.formats.reshape import bmd, ghcn_dly, ukair
from fairweather.ingest.numbers import number, numbers_of
from fairweather.settings import DAY, HOUR

_SKIES = ["CLR", "SKC", "NSC", "NCD", "FEW", "SCT", "BKN", "OVC", "VV"]
#: A word in the name of an LCD column, with its units in a US file and in a metric one.
_LCD_UNITS = {
    "temp": ("degF", "degC"),
    "pressure|altimeter": ("inHg", "hPa"),
    "speed": ("mph", "m/s"),
    "precip": ("inch", "mm"),
}


def _texts(table: Table, name: str) -> pd.Series:
    cells = table.get(name)
    return pd.Series(cells.texts.array.take(cells.codes) if cells else [""] * len(table.line))


def _toa5(table: Table, layout: Layout) -> None:
    """The second line under the names tells samples (`Smp`) from statistics of an interval."""
    for index in range(table.width):
        sampled = fold(table.header.under(index, 1)) in ("smp", "")
        table.header.keys[index] = {"stamp": "instant" if sampled else "end"}


def _hobo(table: Table, layout: Layout) -> None:
    """A row with no values holds an event, such as `Stopped`. Event loggers count rain up."""
    found = {
        index: field.variable
        for field in layout.candidates()
        for index in table.header.matches(str(field.name), pattern=True)
    }
    if found:
        table.skip(~np.any([table.cells(index).match(".") for index in found], axis=0))
    for index, name in enumerate(table.header.names):
        if re.match("(?i)host conn|end of file|stopped|coupler|button", name):
            table.fault[table.cells(index).match(r"\d")] = Fault.LONG  # pushed by decimal commas
        elif found.get(index) == "precipitation" or re.match("(?i)rain", name):
            rain = pd.Series(numbers_of(table.cells(index))[table.read])
            counts = rain.dropna().is_monotonic_increasing
            if counts and (rain.nunique() > 3 or rain.isna().mean() > 0.5):
                table.header.keys[index] = {"running_total": "tips", "stamp": "end"}


def _fluxnet(table: Table, layout: Layout) -> None:
    """The QC of a gap-filled column is 0 where it was measured, or a day's share of good values."""
    for name in (str(field.name) for field in layout.candidates()):
        if "_F" in name and (quality := table.get(f"{name}_QC")):
            filled = numbers_of(quality) != (1 if layout.interval == DAY else 0)
            table.put(f"{name}_source", pd.Series(np.where(filled, "filled", "observed")))


def _iem_asos(table: Table, layout: Layout) -> None:
    """The fullest of the sky's layers stands for the first. Reports from outside the US have no
    rain group, for which the archive writes 0."""
    if layers := [cells for layer in "1234" if (cells := table.get(f"skyc{layer}"))]:
        ranks = [cells.rows(pd.Index(_SKIES).get_indexer(cells.texts)) for cells in layers]
        table.put("skyc1", Cells(np.max(ranks, axis=0) + 1, pd.Series(["", *_SKIES])))
    station = _texts(table, "station")
    for name in filter(table.get, ("p01i", "p01m")):
        wet = pd.Series(numbers_of(table.cells(table.column(name))) > 0).groupby(station)
        silent = station.str.fullmatch("(?i)[A-JL-OQ-Z][A-Z]{3}") & ~wet.transform("any")
        table.put(name, _texts(table, name).mask(silent, ""))


def _ghcn_cdo(table: Table, layout: Layout) -> None:
    """The bulk download has the same columns as an order, but padded whole tenths in them."""
    units = {"TAVG": "degC", "TMAX": "degC", "TMIN": "degC", "PRCP": "mm", "AWND": "m/s"}
    found = {index: unit for name, unit in units.items() for index in table.header.matches(name)}
    rows = csv.reader(table.document.head[:200], delimiter=table.header.delimiter)
    padded = any(table.header.cell(row, i).startswith("  ") for row in rows for i in found)
    wet = (rain := table.get("PRCP")) and (numbers_of(rain) > 2).any()
    if (padded or wet) and not any(table.cells(index).match(".*[.,]").any() for index in found):
        table.header.keys |= {i: {"unit": unit, "scale": 0.1} for i, unit in found.items()}


def _lcd(table: Table, layout: Layout) -> None:
    """`s` marks a suspect value, and no unit is stated."""
    names = dict(enumerate(map(fold, table.header.names)))
    levels = [numbers_of(table.cells(i)) for i, n in names.items() if n.endswith("stationpressure")]
    level = pd.Series(np.concatenate([[], *levels])).median()
    # Version 2, which is metric unless ordered otherwise, has GHCN's identifiers.
    metric = level > 100 if level > 0 else _texts(table, "STATION").str.match(r"[A-Z]{3}\d").any()
    for index, name in names.items():
        for word, units in _LCD_UNITS.items():
            if re.search(word, name):
                flag = {"flag": f"#{index + 1}", "reject": "s$", "marks": "s"}
                table.header.keys[index] = {"unit": units[int(metric)], **flag}


def _surfrad(table: Table, layout: Layout) -> None:
    """Two lines give the station and its position, in degrees west whatever the sign."""
    table.skip(table.line <= 2)
    if found := re.search(
        r"([\d.]+)[\s,]+-?([\d.]+)[\s,]+(\d+)[\s,]+(?:m|-?\d+[\s,]+v)", table.notes
    ):
        table.notes += f"\nlatitude: {found[1]}\nlongitude: -{found[2]}\nelevation: {found[3]}"


def _smhi(table: Table, layout: Layout) -> None:
    """A column of extremes is named as the plain parameter is. Its description tells them apart."""
    names = list(table.header.names)
    for name, kind in re.findall(r'(?m)^"?([^;,\t"]+)\W+(max|min)\b', table.notes):
        if name in names:
            names[names.index(name)] = f"{kind} {name}"
    table.rename(names)


def _nasa_power(table: Table, layout: Layout) -> None:
    """The notes give each unit. LST there is the hour of the nearest 15th meridian."""
    for name, unit in re.findall(r'(?m)^"?(\w+) .*\((.+)\)[\s",;]*$', table.notes):
        unit = unit.replace("-hr", "h").replace("MJ/hr", "MJ/m^2/h")
        rate = {"mm/day": DAY, "mm day-1": DAY, "mm/hour": HOUR}.get(unit)
        keys = {"unit": "mm", "scale": (layout.interval or DAY) / rate} if rate else {"unit": unit}
        table.header.keys |= dict.fromkeys(table.header.matches(name), keys)
    east = re.search(r"(?i)longitude +(-?\d[\d.]*)", table.notes)
    hours = round(number(east[1]) / 15) if east and number(east[1]) > -999 else None
    if "in UTC" not in table.notes and hours is None and layout.interval != DAY:
        raise UserError("it gives no longitude for its solar time. Download it in UTC.")
    table.notes += f"\nTime zone: UTC{0 if 'in UTC' in table.notes else hours or 0:+d}"


def _openmeteo(table: Table, layout: Layout) -> None:
    """A file of several places lists them, by their numbers, above its table."""
    if isinstance(table.document, Text):  # whose blocks would be read as one, and rain twice
        lines = table.document.texts(np.arange(table.document.size))
        clock = lines.str.extract(r"T(?P<hour>\d\d):(?P<minute>\d\d)")
        blocks = clock.groupby(clock["hour"].isna().cumsum()).nunique().query("hour > 1")
        if (blocks["minute"] > 1).nunique() > 1:
            raise UserError("it holds both quarter hours and hours. Download one of them.")
    if table.get("location_id"):
        rows = (table.document.row(i, table.header.delimiter) for i in range(table.header.line))
        places = {row[0]: row[1:5] for row in [*rows][::-1] if len(row) > 4 and row[0].isdigit()}
        if len({place[3] for place in places.values()}) > 1 and "timezone" not in layout.given:
            raise UserError("its places have different clocks. Download it with timezone=GMT.")
        for part, name in enumerate(("latitude", "longitude", "elevation")):
            table.put(
                name, _texts(table, "location_id").map({k: v[part] for k, v in places.items()})
            )


def _purpleair_sd(table: Table, layout: Layout) -> None:
    """cf_1 is never below atm. Where it mostly is, early firmware has exchanged their labels."""
    for channel in ("", "_b") if layout.columns is None else ():
        high, low = (table.get(f"pm2_5_{kind}{channel}") for kind in ("cf_1", "atm"))
        if high and low and np.nansum(np.sign(numbers_of(low) - numbers_of(high))) > 0:
            table.put(f"pm2_5_cf_1{channel}", low)
            table.put(f"pm2_5_atm{channel}", high)


def _airnow(table: Table, layout: Layout) -> None:
    """Of a site's monitors of one parameter, EPA's tools keep that with the lowest POC."""
    if cells := table.get("POC"):
        code = pd.Series(numbers_of(cells))
        lowest = code.groupby([_texts(table, "Site"), _texts(table, "Param")]).transform("min")
        table.skip((code > lowest).to_numpy())


def _epa(table: Table, layout: Layout) -> None:
    """A monitor beside another of its kind is a site of its own, named with its POC."""
    name, code = str(layout.site_column), _texts(table, "POC")
    site = _texts(table, name)
    if table.get("State Code") and fold(name) == "site num":
        site = _texts(table, "State Code") + _texts(table, "County Code") + site
    several = code.groupby([site, _texts(table, "Parameter Code")]).transform("nunique") > 1
    table.put(name, site.mask(several, site + "-" + code))
    if table.get("Arithmetic Mean"):  # a day has a row for each standard and duration
        keys = [site, code, _texts(table, "Parameter Code"), _texts(table, "Date Local")]
        rank = _texts(table, "Sample Duration").str[:2].map({"24": 2, "1 ": 1}).fillna(0)
        rank -= 3 * _texts(table, "Event Type").str.contains("Excl")
        table.skip((rank < rank.groupby(keys).transform("max")).to_numpy())


_MENDERS: list[Callable[[Table, Layout], Table | None]] = [
    *(bmd, ghcn_dly, ukair, _toa5, _hobo, _iem_asos, _ghcn_cdo, _lcd, _surfrad, _smhi),
    *(_nasa_power, _openmeteo, _purpleair_sd, _airnow, _epa, _fluxnet),
]


def mend(table: Table, layout: Layout) -> Table:
    """The table after its format's `note`, `keep`, `rewrite` and `quirk`, which may remake it."""
    if layout.note:
        table.notes += f"\n{layout.note}"
    for name, pattern in layout.keep.items():
        for index in table.header.matches(name, pattern=True):
            table.skip(~table.cells(index).match(pattern))
    for name, changes in layout.rewrite.items():
        if cells := table.get(name):
            table.put(name, Cells(cells.codes, cells.texts.replace(changes, regex=True)))
    quirks = {each.__name__.lstrip("_"): each for each in _MENDERS}
    if layout.quirk and layout.quirk not in quirks:
        raise UserError(f"there is no quirk '{layout.quirk}'. There are: {', '.join(quirks)}.")
    return (layout.quirk and quirks[layout.quirk](table, layout)) or table
