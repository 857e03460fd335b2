"""Which column holds which variable, and in what unit: by its name, and then by its values."""

import re
import unicodedata
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairweather.config.text import UNKNOWN
from fairweather.ingest.containers.header import fold, squeeze
from fairweather.ingest.containers.table import Table
from fairweather.ingest.formats import Layout
from fairweather.ingest.numbers import numbers_of
from fairweather.ingest.recognise.evidence import (
    counts_up,
    evident_unit,
    psychrometric_units,
    sentinels,
)
from fairweather.ingest.recognise.layout import column_name
from fairweather.ingest.recognise.vocabulary import UNLISTED, is_called, readings, rules, tags
from fairweather.ingest.units import common_name, conversion, split_scale, stated_unit
from fairweather.ingest.values import file_unit
from fairweather.record.variables import Variable

#: With no unit, these are left out and not asked about.
_EXTRAS = ("soil", "snow", "battery", "visibility", "cloud", "sunshine", "co2")
#: Formats whose presets name all that is read.
_CLOSED = ("weatherlink", "ghcn_cdo")
_AIR = "air_temperature"
#: If one of these variables is lacking, an unknown column in such a unit is asked about.
_MAIN = {
    _AIR: ("degC", "degF"),
    "air_pressure": ("hPa", "inHg", "mmHg"),
    "wind_speed": ("m/s", "km/h", "mph", "knot"),
    "precipitation": ("mm", "inch"),
}
_VALUE = r"[-+−]?[.,]?\d|[NESW]{1,3}$|North|South"
_ABOVE_RULES_OUT = {"other", "max", "min", "soil", "dew", "sea"}


class Match(NamedTuple):
    """A column that may hold a variable. The lowest `rank` is taken."""

    rank: tuple[float, ...]
    variable: str
    column: int
    unit: str | None
    #: Whether its name is that of a counter.
    counts: bool = False


def map_columns(
    table: Table,
    layout: Layout,
    variables: dict[str, Variable],
    rows: pd.DataFrame,
    skip: list[int],
) -> dict[str, dict[str, Any]]:
    """A source's `columns`. `rows` has each row's `site` and `wall` clock, in order of time."""
    gaps = rows.drop_duplicates().groupby("site")["wall"].diff()
    gap = gaps.median() / pd.Timedelta("1h") if len(rows) else np.nan
    steps = {"short" if gap < 23 else "day", *["hour"] * bool(0.9 < gap < 1.1)}
    free = [i for i in range(table.width) if i not in skip]
    matches = [m for index in free if (m := _match(table, index, layout, variables, steps))]
    empty = {i for i in free if not table.cells(i).texts.str.match(_VALUE).any()}
    empty = empty if len(empty) < len(free) else set()  # a file with no readings yet
    free = [i for i in free if i not in {m.column for m in matches} | empty]
    chosen: dict[str, Match] = {}
    gauges = [m for m in matches if m.variable == "precipitation"]
    still = {m.column for m in gauges if _numbers(table, m.column).nunique() < 2}
    matches.sort(key=lambda m: (m.column in empty, m.column in still, not m.unit, m.rank))
    for match in matches:
        extra = match.variable.startswith(_EXTRAS) or match.column in empty
        if match.unit or not (extra and variables[match.variable].unit):
            chosen.setdefault(match.variable, match)
    free = [] if layout.format in _CLOSED else free
    loose = [m for i in free for m in _loose(table, i, variables, steps)]
    loose = [match for match in loose if _kind(match.variable) not in map(_kind, chosen)]
    chosen |= _of_one_station(table, loose)
    _settle_temperatures(table, chosen, variables)
    # A published record keeps its names. Any other file's main pressure is `air_pressure`.
    for kind in ("station_pressure", "sea_level_pressure"):
        own = table.header.matches(f"{kind}_source")
        if kind in chosen and not own and (kind[1] == "t" or "air_pressure" not in chosen):
            chosen["air_pressure"] = chosen.pop(kind)
    if len(rows):  # a logger's record number is no satellite pass
        chosen.pop("record", None)
    if any("reference grade" in line for line in table.document.head[:20]):
        chosen = {name.replace("_sensor", "_reference"): each for name, each in chosen.items()}
    columns = {
        name: _keys(table, layout, chosen[name], variable, rows, gap)
        for name, variable in variables.items()
        if name in chosen and (table.get(f"{name}_source") or chosen[name].column not in empty)
    }
    held = set(map(_kind, chosen))
    lacking = {unit for name, units in _MAIN.items() if name not in held for unit in units}
    doubtful = [match.column for match in loose if _kind(match.variable) not in held]
    free = [i for i in free if not is_called(table.header.label(i), "stamp")]  # `ms` is no speed
    doubtful += [i for i in free if layout.format == "table" and _may_hold(table, i, lacking)]
    if columns and doubtful:
        columns[UNKNOWN] = {"from": column_name(table.header, doubtful[0]), "unit": UNKNOWN}
    return columns


def _loose(
    table: Table, index: int, variables: dict[str, Variable], steps: set[str]
) -> list[Match]:
    """What a column would hold but for its unlisted words, if it has that variable's unit."""
    label = f"{table.header.cell(table.header.above, index)} {table.header.label(index)}"
    label = re.sub(r"(?<=\w[_ ])[A-Za-z]\d+(?![^\W_])", "unlisted", label)  # `RH_T1` is at tower 1
    found = _by_name(table, index, label, variables, steps, loose=True)
    found.sort(key=lambda match: not match.unit)
    return [match for match in found if match.unit or match.variable == _AIR][:1]


def _of_one_station(table: Table, loose: list[Match]) -> dict[str, Match]:
    """The matches that share an unlisted word, if only one is shared: `Roof Temp`, `Roof RH`."""
    by_word: dict[str, dict[str, Match]] = {}
    for match in loose:
        for word in re.findall(r"[^\W_]{3,}", table.header.label(match.column)):
            if tags(word) == {UNLISTED} and not common_name(word):
                by_word.setdefault(word.casefold(), {}).setdefault(match.variable, match)
    shared = sorted((own for own in by_word.values() if len(own) > 1), key=len)
    return shared[-1] if shared and all(own.items() <= shared[-1].items() for own in shared) else {}


def _settle_temperatures(
    table: Table, chosen: dict[str, Match], variables: dict[str, Variable]
) -> None:
    """Give temperatures that have no unit the one that the humidity shows."""
    trio = [chosen[name] for name in (_AIR, "dew_point", "relative_humidity") if name in chosen]
    if len(trio) < 3 or (trio[0].unit and trio[1].unit):
        return
    air, dew, humidity = (_numbers(table, match.column) for match in trio)
    if units := psychrometric_units(air, dew, humidity, variables[_AIR]):
        for name, match in chosen.items():
            if name.startswith((_AIR, "dew_point")) and not match.unit:
                chosen[name] = match._replace(unit=units[name == "dew_point"])


def _numbers(table: Table, index: int) -> pd.Series:
    return pd.Series(numbers_of(table.cells(index)))


def _may_hold(table: Table, index: int, lacking: set[str]) -> bool:
    """Whether a column has the unit of a lacking variable, and no known word says what it is."""
    for words, unit in readings(label := table.header.label(index)):
        own, units = tags(words), table.header.units(index)
        whole = set(re.findall("[a-z]+", words)) <= set(re.findall("[a-z]+", label))  # `Nitri c`
        units += [unit] if unit and unit != "inch" and (whole or "temperature" in own) else []
        if own <= {"temperature", "air", "outdoor", "total", "hourly", "daily", UNLISTED}:
            units += ["degC"] * ("temperature" in own and not unit)
            if lacking.intersection(map(common_name, units)):
                return True
    return False


def _kind(name: str) -> str:
    """Any pressure will do for `air_pressure`, and any extreme for `air_temperature`."""
    return "air_pressure" if name.endswith("pressure") else re.sub("_m(ax|in)$", "", name)


def undeclared(table: Table, variables: dict[str, Variable]) -> dict[str, dict[str, Any]]:
    """Entries for `variables:` that a published record of another project needs."""
    header, found = table.header, dict[str, dict[str, Any]]()
    for index, name in enumerate(header.names):
        if name not in variables and {f"{name}_source", f"{name}_flag"} <= set(header.names):
            quantity = _standard(header.cell(header.above, index), variables)
            unit = header.under(index)
            height = re.search(rf"(?m)^{re.escape(name)} stands at (\S+) m$", table.notes)
            entry = {
                "quantity": quantity,
                "height": height and float(height[1]),
                "unit": not quantity and unit != "1" and unit,
                "text": f"{name}_lower" not in header.names,
            }
            found[name] = {key: value for key, value in entry.items() if value}
    return found


def _standard(name: str, variables: dict[str, Variable]) -> str | None:
    """The first quantity that has this name in the CF conventions."""
    return next((v.quantity for v in variables.values() if name and v.standard_name == name), None)


def _match(
    table: Table, index: int, layout: Layout, variables: dict[str, Variable], steps: set[str]
) -> Match | None:
    header = table.header
    name, stated = header.cell(header.names, index), header.keys.get(index, {}).get("unit")
    for rank, field in enumerate(layout.fields):
        if field.variable and header.matches(str(field.name))[:1] == [index]:
            unit = stated or field.unit or file_unit(table, index, variables[field.variable])
            return Match((-2, rank), field.variable, index, unit)
    if layout.format in _CLOSED:
        return None
    # A heading over several columns, as in merged cells, stands over the first alone.
    over = group = header.cell(header.above, index)
    if layout.format == "table":
        group = next(filter(None, header.above[: index + 1][::-1]), "")
    standard = _standard(over, variables)
    for words, unit in readings(name):
        own = next((each for each in variables if squeeze(each) == squeeze(words)), None)
        if own and (not unit or stated_unit([unit], variables[own])):
            unit = file_unit(table, index, variables[own], unit)
            published = header.matches(f"{own}_source")
            if published or not tags(own) or not any(rules(tags(words), steps)):
                return Match((-1,), own, index, variables[own].unit if published else unit)
    labels = [f"{over} {name}".strip(), *[name] * (not tags(group) & _ABOVE_RULES_OUT)]
    for label in [*labels[bool(tags(group) & {"other"} and not over) :], f"{group} {name}"]:
        for match in _by_name(table, index, label, variables, steps):
            spelled = bool(table.cells(index).match("[NESW]").any())
            place = match.rank[0] - 2 * ("outdoor" in tags(group))
            return match._replace(rank=(place, spelled, index))
    if standard and (unit := file_unit(table, index, variables[standard])):
        return Match((99, index), standard, index, unit)
    return None


def _by_name(
    table: Table,
    index: int,
    label: str,
    variables: dict[str, Variable],
    steps: set[str],
    loose: bool = False,
) -> list[Match]:
    own = table.header.cell(table.header.names, index)
    beside = [text for text in table.header.units(index) if text != own]
    foreign = [t for t in beside if common_name(split_scale(t)[1]) or re.search(r"/ ?(h|min)", t)]
    bare = unicodedata.normalize("NFKC", label.replace("º", "°").replace("<br>", ""))
    for text in sorted(beside, key=len, reverse=True):  # units of pint's alone, or with a factor
        if text in foreign or "/" in text or text in ("psi", "bar", "atm"):
            bare = bare.replace(f"({text})", " ").replace(f"[{text}]", " ")
    found = []
    for words, inner in readings(bare):
        for rank, rule in rules(tags(words), steps, loose):
            name = rule["is"]
            if name == "wind_speed" and table.cells(index).match("[NESW]").mean() > 0.3:
                name = "wind_direction"
            variable = variables[name]
            if inner and not stated_unit([inner], variable):
                continue
            unit = file_unit(table, index, variable, inner)
            unitless = not variable.unit and not inner and "/" not in "".join(beside)
            unitless |= variable.unit == "degC" and list(map(common_name, foreign)) == ["degree"]
            if unit or unitless or not (foreign or inner or "stated" in rule):
                unit = unit or evident_unit(_numbers(table, index), variable)
                found.append(Match((rank,), name, index, unit, "counts" in rule))
    return found


def _keys(
    table: Table, layout: Layout, match: Match, variable: Variable, rows: pd.DataFrame, gap: float
) -> dict[str, Any]:
    keys: dict[str, Any] = {"from": column_name(table.header, match.column)}
    values = _numbers(table, match.column)
    if variable.unit:
        keys["unit"] = match.unit or evident_unit(values, variable) or UNKNOWN
    far = sentinels(values, variable)
    if missing := sorted({f"{each:g}" for each in far} - set(layout.missing or [])):
        keys["missing"] = missing
    values, unit = values.drop(far.index), keys.get("unit", "").replace(UNKNOWN, "")
    known = [
        f for f in layout.fields if f.stamp and fnmatchcase(fold(keys["from"]), fold(str(f.name)))
    ]
    said = layout.stamp or known or "stamp" in table.header.keys.get(match.column, {})
    rain = variable.quantity == "precipitation" and not table.get("precipitation_source")
    judged = rain and not layout.totals
    if counts := counts_up(values, rows, match.counts, gap) if judged else match.counts:
        return keys | {"running_total": counts}
    amount = variable.average == "sum" or conversion(split_scale(unit)[1], variable).per_second
    if said or not gap < 23:
        return keys
    if layout.totals and (amount or variable.average in ("max", "min") or variable.sunlit):
        keys["stamp"] = layout.totals
    elif amount:  # a logger can only write a total once it has fallen, but an archive need not
        keys["stamp"] = UNKNOWN if gap > 0.4 and (values > 0).any() else "end"
    return keys
