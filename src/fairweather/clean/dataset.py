"""Clean a dataset: merge its rows, check them, and put them on the grid."""

import logging
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairweather.clean.accounts import (
    calendar,
    count_flags,
    count_rows,
    list_rejections,
    rejected_readings,
)
from fairweather.clean.cells import Cells, encode
from fairweather.clean.checks.registry import Sensors
from fairweather.clean.checks.run import run_checks
from fairweather.clean.corrections import COLUMNS, apply_corrections, read_corrections
from fairweather.clean.findings import findings_table
from fairweather.clean.gridding import (
    coarse_totals,
    grid_table,
    own_step,
    refuse_vast_grid,
    with_outages_at_ends,
)
from fairweather.clean.health import measure
from fairweather.clean.merge import refuse_conflicts, stations_of
from fairweather.clean.readings import Readings, Station
from fairweather.clean.settings import Settings
from fairweather.clean.status import Status
from fairweather.errors import UserError
from fairweather.record import Record
from fairweather.record.ingested import Ingested
from fairweather.record.sites import Site
from fairweather.record.variables import Variable
from fairweather.resample import MISSING, OK, spell
from fairweather.timeline import MICROSECOND, Grid, microseconds

log = logging.getLogger(__name__)


class Cleaned(NamedTuple):
    """The clean record, and what became of the raw data. docs/cleaning.md gives the columns."""

    record: Record
    rows: pd.DataFrame
    flags: pd.DataFrame
    rejected: pd.DataFrame
    calendar: pd.DataFrame
    findings: pd.DataFrame
    readings: pd.DataFrame
    corrections: pd.DataFrame
    status: Status


def clean(
    ingested: Ingested,
    settings: Settings,
    *,
    step: timedelta | None,
    timezone: str | None,
    variables: dict[str, Variable],
) -> Cleaned:
    """Check an ingested dataset and resample it to `step`. `variables` is the registry."""
    table, timezone = ingested.table, (timezone or "UTC") if step else None
    site, names = pd.factorize(table["site"])
    sites = _sites(sorted(names), ingested.sites)
    _refuse_misfits(table, sites, settings)
    site = pd.Index(list(sites)).get_indexer(names)[site]
    cells, flag_names = encode(table, variables)

    kept = {name: variables[name] for name in cells}
    for name, channels in settings.channels.pairs.items():
        if cells.keys() & set(channels):
            kept[name] = variables.get(name) or next(kept[c] for c in channels if c in kept)
    kept = {name: settings.applied_to(name, variable) for name, variable in kept.items()}

    def record_of(group: list[str], step: timedelta | None, columns: Any) -> Record:
        rows = _as_table(columns, cells, kept, flag_names)
        return Record(rows, step, timezone, {name: sites[name] for name in group}, kept)

    own = [name for name, each in sites.items() if each.role == "station"]
    corrections = read_corrections(settings, sites, kept, timezone)
    stations: list[Station] = []
    hits = pd.DataFrame(columns=COLUMNS)
    if step is None:
        columns, found = _clean_rows(cells, len(table), settings, kept)
        whole = record_of(own, None, {"site": table["site"].astype("str").array, **columns})
        for episode in found:  # its `start` is a row
            episode["site"] = np.asarray(whole.table["site"].array[episode["start"]], dtype=str)
        record = replace(whole, table=whole.table[site < len(own)].reset_index(drop=True))
        references = {
            name: replace(whole, table=whole.table[site == number], sites={name: sites[name]})
            for number, name in list(enumerate(sites))[len(own) :]
        }
    else:
        assert timezone
        time = microseconds(table["time"])
        stations = stations_of(
            ingested, list(sites), site, time, cells, settings, corrections, step, kept
        )
        refuse_conflicts(table, cells)
        grid = Grid.fitting(step, timezone, time[site < len(own)])
        refuse_vast_grid(stations, grid, len(kept), settings, table)
        hits = apply_corrections(corrections, stations, ingested, settings, timezone)
        network = [
            Sensors(s.site, sites[s.site], layer, kept, timezone)
            for s in stations
            for layer in s.layers
        ]
        found = run_checks(network, sites, settings)
        for key, note in hits.loc[hits["note"] != "", ["entry", "note"]].to_numpy():
            log.warning("%s: %s", key, note)
        log.info("checked %d rows", len(table))

        def on_grid(group: list[Station], step: timedelta, grid: Grid) -> Record:
            gridded = grid_table(group, grid, cells, kept, settings.completeness)
            return record_of([each.site for each in group], step, gridded)

        reach = settings.outage_at_end // MICROSECOND
        record = on_grid(with_outages_at_ends(stations[: len(own)], reach), step, grid)
        references = {}
        for number, station in list(enumerate(stations))[len(own) :]:
            longer = own_step(station, step)
            its = grid if longer == step else Grid.fitting(longer, timezone, time[site == number])
            references[station.site] = on_grid([station], longer, its)
        for station in stations[: len(own)]:  # totals too coarse for the grid still inform others
            if len(own) > 1 and (totals := coarse_totals(station, step)):
                sites[totals.site] = sites[station.site].model_copy(update={"role": "reference"})
                longer, stamps = own_step(totals, step), time[site == own.index(station.site)]
                its = Grid.fitting(longer, timezone, stamps)
                references[totals.site] = on_grid([totals], longer, its)

    record = replace(record, references=references)
    rejected = list_rejections(table, record, site, cells, flag_names)
    findings = findings_table(found, rejected[rejected["flag"] == "stray"], record)
    record = replace(
        record, findings=findings[findings["verdict"] == "suspect"].reset_index(drop=True)
    )
    moved = set(" ".join(ingested.ledger.get("moved", pd.Series()).dropna()).split())
    return Cleaned(
        record,
        count_rows(ingested, cells, flag_names),
        count_flags(record, site, cells, flag_names),
        rejected,
        calendar(record),
        findings,
        rejected_readings(table, record, cells, flag_names),
        hits,
        measure(record, stations[: len(own)], findings, settings.status, moved),
    )


def _as_table(
    columns: dict[str, Any],
    cells: dict[str, Cells],
    variables: dict[str, Variable],
    flag_names: list[str],
) -> pd.DataFrame:
    """Turn the codes of text and of flags into words."""
    for name, variable in variables.items():
        if variable.text:
            columns[name] = spell(columns[name], cells[name].words)
        flag = columns[f"{name}_flag"]
        used = np.bincount(flag, minlength=len(flag_names)) > 0
        codes = (np.cumsum(used, dtype=np.int16) - 1)[flag]
        columns[f"{name}_flag"] = pd.Categorical.from_codes(codes, np.array(flag_names)[used])
    return pd.DataFrame(columns, copy=False)


def _sites(names: list[str], places: pd.DataFrame) -> dict[str, Site]:
    known = {
        row.pop("site"): {key: value for key, value in row.items() if pd.notna(value)}
        for row in places.to_dict("records")
    }
    sites = {name: Site(**known.get(name, {})) for name in names}
    return dict(sorted(sites.items(), key=lambda item: item[1].role == "reference"))


def _refuse_misfits(table: pd.DataFrame, sites: dict[str, Site], settings: Settings) -> None:
    if table.empty:
        raise UserError("The sources hold no readable rows. Check their `files`.")
    if all(site.role == "reference" for site in sites.values()):
        raise UserError("sites: every site is a reference, so there is no station to work on.")
    if len(sites) > settings.max_sites:
        raise UserError(
            f"The sources name {len(sites):,} sites, and clean.max_sites is "
            f"{settings.max_sites:,}. Check `site_column`, split the dataset or raise the limit."
        )


def _clean_rows(
    cells: dict[str, Cells], count: int, settings: Settings, variables: dict[str, Variable]
) -> tuple[dict[str, np.ndarray], list[dict[str, Any]]]:
    """Check a table with no clock. Its rows stay as they are, repeats and all."""
    rows = np.arange(count)
    series = {
        name: Readings(variables[name], rows, np.ones_like(rows), column.value, column.flag, rows)
        for name, column in cells.items()
        if (column.flag != MISSING).any()
    }
    found = run_checks([Sensors("", Site(), series, variables, timezone=None)], {}, settings)
    blank = Cells(np.full(count, np.nan), np.full(count, MISSING), None)
    columns: dict[str, np.ndarray] = {}
    for name in variables:
        each = series.get(name, blank)
        columns |= {name: np.where(each.flag == OK, each.value, np.nan), f"{name}_flag": each.flag}
    return columns, found
