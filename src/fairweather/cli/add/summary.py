"""What `add` took from the files, for the user to check."""

import re
import textwrap

from fairweather.cli.add.sources import Group
from fairweather.cli.add.trial import Trial
from fairweather.config.text import UNKNOWN
from fairweather.ingest.containers.header import position, squeeze
from fairweather.ingest.formats import Field
from fairweather.ingest.recognise.vocabulary import tags
from fairweather.record.variables import Variable, symbol
from fairweather.settings import DAY, format_duration

_STAMPS = {"start": "interval's start", "end": "interval's end"}
#: hPa. No record's median at sea level is lower.
_LOWEST_AT_SEA = 970


def summary(groups: list[Group], trial: Trial, variables: dict[str, Variable]) -> list[str]:
    """Lines on the rows, the clock, each variable's column, unit and range, and what was left."""
    if not (trial.ingested and trial.step):
        return ["It could not be read through yet."]
    table, ledger = trial.ingested.table, trial.ingested.ledger
    times, sites = table["time"], list(table["site"].cat.categories)
    lines = [
        f"Read {ledger['read'].sum():,} rows of {len(sites)} site{'s' * (len(sites) != 1)} "
        f"({textwrap.shorten(', '.join(sites), 60)}), {times.min():%Y-%m-%d %H:%M} to "
        f"{times.max():%Y-%m-%d %H:%M} UTC; the step is {format_duration(trial.step)}."
    ]
    if lost := len(trial.ingested.set_aside):
        first = trial.ingested.set_aside.iloc[0]
        example = f"line {first['line']} ({first['reason']})"
        lines.append(f"Set aside: {lost:,} rows or cells, such as {example}.")
    for index, rows in table.groupby("source"):
        zones = ledger.loc[ledger["source"] == index, "timezone"].fillna("as each stamp says")
        fields = {n: f for i, r in trial.readings if i == index for n, f in r.fields.items()}
        cells = [("variable", "column", "unit", "range", "stamp")]
        for name, field in fields.items():
            if name != UNKNOWN and name in rows:
                values = rows[name].dropna()
                span = "no values"
                if len(values) and values.dtype == float:
                    unit = symbol(variables[name].unit) if field.unit else ""
                    span = f"{values.min():.5g} to {values.max():.5g} {unit}".strip()
                asked = groups[index].keys.get("columns", {}).get(name, {})
                stamp = "?" if UNKNOWN in (asked.get("stamp"), asked.get("running_total")) else ""
                stamp = stamp or "date" * (trial.step == DAY and field.stamp != "end")
                cells.append(
                    (name, str(field.name)[:40], _unit(field), span, stamp or _stamp(field))
                )
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        clock = "?" if groups[index].keys.get("timezone") == UNKNOWN else ", ".join(zones.unique())
        lines.append(f"{f'Source {index}. ' * (len(groups) > 1)}Clock: {clock}.")
        lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        if "air_pressure" in rows and _is_reduced(trial, index, rows["air_pressure"].median()):
            lines.append("air_pressure is reduced to sea level, and is not that at the station.")
    if others := left_out(groups, trial):
        lines += textwrap.wrap(f"Left out: {', '.join(others)}.", 100, max_lines=4)
    if any(re.match(r"#\d+ \(", name) for name in others):
        lines.append(
            "To keep a second probe, declare it, as in `variables: {soil_2: {quantity: "
            "soil_temperature}}`,\nand add it to `columns`, as in `soil_2: {from: '#5'}`."
        )
    return lines


def _is_reduced(trial: Trial, source: int, median: float) -> bool:
    """By the column's name or the format, unless a console that was given no height shows less."""
    for index, reading in trial.readings:
        if index == source and reading.layout and (field := reading.fields.get("air_pressure")):
            own = tags(str(field.name))
            said = own & {"sea", "relative"} or (reading.layout.reduced and "station" not in own)
            return bool(said and median > _LOWEST_AT_SEA)
    return False


def _unit(field: Field) -> str:
    return f"{f'{field.scale:g} ' if field.scale not in (None, 1) else ''}{field.unit or '-'}"


def _stamp(field: Field) -> str:
    return "running total" if field.running_total else _STAMPS.get(field.stamp or "", "instant")


def left_out(groups: list[Group], trial: Trial) -> list[str]:
    """The names of the columns that are not read."""
    used = [f.name for _, r in trial.readings for name, f in r.fields.items() if name != UNKNOWN]
    for group in groups:
        used += [group.keys.get("site_column")]
        used += [column.get("from") for column in group.keys.get("columns", {}).values()]
    for _, reading in trial.readings:
        if (layout := reading.layout) and (header := reading.header):
            stamps = [i for name in layout.time or [] for i in header.matches(name, pattern=True)]
            used += [*(layout.time or []), *map(header.label, stamps), layout.site_column]
    taken = {squeeze(name) for name in used if name}
    names: dict[str, None] = {}
    for source, group in enumerate(groups):
        header = next((r.header for i, r in trial.readings if i == source), None)
        for name in (name for name in group.names if squeeze(name) not in {"", *taken}):
            # Columns that share a name go by their position.
            place = position(name)
            shared = header.cell(header.names, place) if header and place is not None else ""
            names[" ".join((f"{name} ({shared})" if shared else name).split())] = None
    return list(names)
