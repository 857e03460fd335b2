"""The published record as a CF `timeSeries` file (CF 1.11, appendix H.2.1)."""

import json
import logging
import re
from pathlib import Path
from typing import Any

import h5netcdf
import h5py
import numpy as np
import pandas as pd

from fairweather import __version__
from fairweather.record import Record
from fairweather.record.variables import Variable, label
from fairweather.settings import format_duration
from fairweather.storage import atomic_write

log = logging.getLogger(__name__)

_CELL_METHODS = {
    "mean": "mean",
    "circular": "mean",
    "sum": "sum",
    "max": "maximum",
    "min": "minimum",
}
#: The registry's units that UDUNITS spells otherwise. An okta is an eighth.
_UDUNITS = {"okta": "0.125", None: "1"}
_POSITION = {
    "latitude": ("site_latitude", {"standard_name": "latitude", "units": "degrees_north"}),
    "longitude": ("site_longitude", {"standard_name": "longitude", "units": "degrees_east"}),
    "elevation": ("site_elevation", {"standard_name": "surface_altitude", "units": "m"}),
}
_CHUNK_STEPS = 2**16


def write_netcdf(
    record: Record,
    path: str | Path,
    title: str,
    credit: str | None = None,
    inputs: dict[str, str] | None = None,
) -> None:
    """Write a record from `best_record`, with each variable by `site` and `time`.

    `inputs` maps each raw file to its SHA-256. Steps outside a site's span take no room.
    """
    assert record.step
    time = pd.date_range(*record.table["time"].agg(["min", "max"]), freq=record.step)
    firsts = {site: time.get_loc(record.times(site)[0]) for site in record.rows}
    with atomic_write(path) as scratch, h5netcdf.File(scratch, "w") as file:
        file.dimensions = {"site": len(record.rows), "time": len(time), "bounds": 2}
        about = {
            "Conventions": "CF-1.11",
            "featureType": "timeSeries",
            "title": title,
            "source": f"Station observations, checked and published with Fairweather {__version__}",
            "history": f"Made from the files in input_sha256 by Fairweather {__version__}",
            "acknowledgement": credit,
            "fairweather_version": __version__,
            "timezone": record.timezone,
            "step": format_duration(record.step),
            "input_sha256": json.dumps(inputs or {}),
        }
        _set(file, about)
        _write_coordinates(file, record, time)

        def write(name: str, values: np.ndarray, fill: Any, attributes: dict[str, Any]) -> None:
            text = values.dtype == object
            stored = file.create_variable(
                name,
                ("site", "time"),
                h5py.string_dtype() if text else values.dtype,
                fillvalue=None if text else fill,
                chunks=(1, min(len(time), _CHUNK_STEPS)),
                **({} if text else {"compression": "gzip", "compression_opts": 1}),
            )
            for number, (site, rows) in enumerate(record.rows.items()):
                stored[number, firsts[site] : firsts[site] + rows.stop - rows.start] = values[rows]
            _set(stored, attributes)

        for name, variable in record.variables.items():
            log.info("writing %s to netCDF", name)
            shared = {"coordinates": " ".join(_coordinates(file, name, variable))}
            words = variable.label or label(variable.quantity or name)
            ends = [] if variable.text else [f"{name}_lower", f"{name}_upper"]
            described = shared | ({} if variable.text else _units(variable))
            main = described | {
                "long_name": words,
                "ancillary_variables": " ".join([f"{name}_flag", f"{name}_source", *ends]),
            }
            if variable.text:
                write(name, record.table[name].fillna("").to_numpy(object), None, main)
            else:
                main["standard_name"] = variable.standard_name
                main["cell_methods"] = f"time: {_CELL_METHODS[variable.average]}"
                write(name, record.table[name].to_numpy(float), np.nan, main)
            for end, side in zip(ends, ("lower", "upper"), strict=False):
                about = {"long_name": f"{side} end of the interval of {words}"}
                write(end, record.table[end].to_numpy(float), np.nan, described | about)
            for kind, meaning in {
                "flag": "verdict of the checks on",
                "source": "source of",
            }.items():
                column = record.table[f"{name}_{kind}"].cat
                codes = column.codes.to_numpy()
                flags = {
                    "long_name": f"{meaning} {words}",
                    "standard_name": "quality_flag" if kind == "flag" else "status_flag",
                    "flag_values": np.arange(len(column.categories), dtype=codes.dtype),
                    "flag_meanings": " ".join(
                        re.sub(r"[^\w.+@-]", "_", each, flags=re.ASCII)
                        for each in column.categories
                    ),
                }
                write(f"{name}_{kind}", codes, codes.dtype.type(-1), shared | flags)


def _write_coordinates(file: h5netcdf.File, record: Record, time: pd.DatetimeIndex) -> None:
    unit = pd.Timedelta(1, "D" if record.daily else "s")
    start = ((time - pd.Timestamp(0, tz=time.tz)) / unit).to_numpy()
    days = f"Dates are local: each day runs from midnight to midnight in {record.timezone}."
    about = {
        "standard_name": "time",
        "long_name": "start of the step",
        "units": f"{'days' if record.daily else 'seconds'} since 1970-01-01 00:00:00",
        "units_metadata": "leap_seconds: none",
        "calendar": "proleptic_gregorian",
        "axis": "T",
        "bounds": "time_bounds",
        "comment": days if record.daily else None,
    }
    _set(file.create_variable("time", ("time",), data=start), about)
    bounds = np.column_stack([start, start + record.step / unit])
    file.create_variable("time_bounds", ("time", "bounds"), data=bounds)
    names = np.array(list(record.rows), dtype=object)
    stored = file.create_variable("site_name", ("site",), h5py.string_dtype(), data=names)
    _set(stored, {"cf_role": "timeseries_id", "long_name": "name of the site"})
    for key, (name, attributes) in _POSITION.items():
        values = np.array([getattr(record.sites[site], key) for site in names], dtype=float)
        _set(file.create_variable(name, ("site",), data=values, fillvalue=np.nan), attributes)


def _coordinates(file: h5netcdf.File, name: str, variable: Variable) -> list[str]:
    """A variable's coordinates. Its height, if it has one, is written here as a scalar."""
    names = ["site_name", "site_latitude", "site_longitude", "site_elevation"]
    if variable.height is None:
        return names
    kind, positive = ("depth", "down") if variable.height < 0 else ("height", "up")
    stored = file.create_variable(f"{name}_{kind}", (), data=abs(variable.height))
    _set(stored, {"standard_name": kind, "units": "m", "positive": positive, "axis": "Z"})
    return [*names, f"{name}_{kind}"]


def _units(variable: Variable) -> dict[str, Any]:
    unit = variable.unit and variable.unit.removeprefix("delta_")
    kind = "difference" if variable.difference or unit != variable.unit else "on_scale"
    return {
        "units": _UDUNITS.get(unit, unit),
        "units_metadata": f"temperature: {kind}" if unit in ("degC", "degF", "K") else None,
    }


def _set(target: Any, attributes: dict[str, Any]) -> None:
    """ASCII is written as characters, which older netCDF programs need, and not as a string."""
    for key, value in attributes.items():
        if value is not None:
            plain = isinstance(value, str) and value.isascii()
            target.attrs[key] = np.bytes_(value) if plain else value
