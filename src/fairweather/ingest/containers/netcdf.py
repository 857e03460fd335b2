"""netCDF: stations in CF's layouts, and grids such as ERA5's at the cell nearest each site."""

import io
import warnings
from typing import Any

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.containers.table import Document
from fairweather.ingest.containers.typed import Frame
from fairweather.ingest.settings import Settings
from fairweather.record.sites import Site

#: ERA5's accumulations.
_ACCUMULATED = ("tp", "ssrd", "strd")
#: The most hours for which the sun climbs.
_LONGEST_MORNING = 12
_NAMES = {
    "time": ("valid_time", "time"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon"),
    "elevation": ("site_elevation", "alt", "altitude", "elevation"),
    "site": ("station_name", "station_id", "station"),
}


def read_netcdf(data: bytes, settings: Settings, sites: dict[str, Site] | None) -> Document:
    """A row for each station or site and time. With `sites` None, a grid gives its first cell."""
    import xarray as xr

    engine = "scipy" if data.startswith(b"CDF") else "h5netcdf"
    options: dict[str, Any] = {"create_default_indexes": False, "decode_timedelta": False}
    with (
        warnings.catch_warnings(action="ignore"),
        xr.open_dataset(io.BytesIO(data), engine=engine, **options) as file,
    ):
        settings.check_size(8 * max(file.sizes.values(), default=0))
        joined = file.max("expver", keep_attrs=True) if "expver" in file.dims else file
        return _frame(joined, settings, sites)


def _find(file: Any, role: str) -> str | None:
    marks = {"standard_name": role, "cf_role": "timeseries_id" if role == "site" else role}
    marked = (n for n, v in file.variables.items() for k in marks if v.attrs.get(k) == marks[k])
    return next((name for name in (*marked, *_NAMES[role]) if name in file.variables), None)


def _frame(file: Any, settings: Settings, sites: dict[str, Site] | None) -> Document:
    names = {role: name for role in _NAMES if (name := _find(file, role))}
    if "time" not in names or file[names["time"]].dtype.kind != "M":
        raise UserError("it has no `time` in the standard calendar, and so is no record.")
    notes = [["netCDF"]]
    if {"fairweather_version", "step", "timezone"} <= set(file.attrs):
        notes.append(["published each {step} for {timezone}".format_map(file.attrs)])
    axes = [file[names[role]] for role in ("latitude", "longitude") if role in names]
    crossed = len({axis.dims for axis in axes if axis.ndim == 1}) == 2
    if crossed and axes[0].size * axes[1].size > 1:
        notes.append(["a grid"])
        file, names = _nearest_cells(file, names, sites), names | {"site": "site"}
    for each in list(file.variables.values()):  # CF's ragged arrays
        if rows := each.attrs.get("sample_dimension"):
            settings.check_size(8 * int(each.sum()))
            file = file.isel({each.dims[0]: (rows, np.arange(each.size).repeat(each))})
        elif stations := each.attrs.get("instance_dimension"):
            file = file.isel({stations: each.astype(int)})
    time = file[names["time"]]
    file = file.squeeze([dim for dim, n in file.sizes.items() if n == 1 and dim not in time.dims])
    station = file[names.get("site") or names.get("latitude") or names["time"]]
    sizes = {dim: file.sizes[dim] for dim in (*station.dims, *time.dims)}
    kept = {
        name: each
        for name, each in file.variables.items()
        if name not in names.values() and set(time.dims) <= set(each.dims) <= set(sizes)
        if each.dtype.kind in "fiuO" and name not in ("site", "time")
    }
    settings.check_size(8 * (len(kept) + 2) * int(np.prod(list(sizes.values()), dtype=float)))
    columns = {role: file.variables[name] for role, name in names.items()} | kept
    body = pd.DataFrame({n: each.set_dims(sizes).values.ravel() for n, each in columns.items()})
    if "site" in body:
        body["site"] = body["site"].map(lambda s: s.decode() if isinstance(s, bytes) else s)
    about = {name: dict(each.attrs) if name in kept else {} for name, each in columns.items()}
    bounds = file.variables.get(time.attrs.get("bounds"))
    if bounds is not None and bounds.dtype.kind == "M":
        start, end = (bounds[..., side].set_dims(sizes).values.ravel() for side in (0, 1))
        stamp = "end" if (body["time"] == end).all() else "start"
        body["time"] = end if stamp == "end" else start
        for name in kept:
            if "time: point" not in about[name].get("cell_methods", ""):
                about[name]["stamp"] = stamp
    body = _era5(body, about)
    for name in kept:  # a published record's sources and heights
        if name.endswith("_source") and (words := about[name].get("flag_meanings")):
            body[name] = body[name].map(dict(enumerate(words.split())))
        for kind, sign in {"height": 1, "depth": -1}.items():
            if f"{name}_{kind}" in file.variables and not file[f"{name}_{kind}"].ndim:
                notes.append([f"{name} stands at {sign * float(file[f'{name}_{kind}']):g} m"])
    measured = [name for name in kept if name in body and body[name].dtype.kind == "f"]
    top = [[str(about[n].get("standard_name", "")) for n in body], list(map(str, body))]
    top.append([str(about[name].get("units", "")) for name in body])
    keys = {i: {"stamp": about[n]["stamp"]} for i, n in enumerate(body) if "stamp" in about[n]}
    return Frame(body.dropna(how="all", subset=measured or None), [*notes, *top], keys=keys)


def _nearest_cells(file: Any, names: dict[str, str], sites: dict[str, Site] | None) -> Any:
    north, east = file[names["latitude"]], file[names["longitude"]]
    width = max(np.abs(np.diff(axis)).max(initial=0) for axis in (north, east))
    cells = {"cell": (0, 0)} if sites is None else {}
    for name, site in (sites or {}).items():
        if site.latitude is not None and site.longitude is not None:
            across = (east.values - site.longitude + 180) % 360 - 180
            apart = abs(north.values - site.latitude), abs(across)
            if max(each.min() for each in apart) <= width:
                cells[name] = apart[0].argmin(), apart[1].argmin()
    if not cells:
        raise UserError(
            f"it is a grid from {north.values.min():g} to {north.values.max():g} north and "
            f"{east.values.min():g} to {east.values.max():g} east, and no site lies on it. "
            "Give a site's `latitude` and `longitude` under `sites`."
        )
    rows, columns = (("site", list(axis)) for axis in zip(*cells.values(), strict=True))
    return file.isel({north.dims[0]: rows, east.dims[0]: columns}).assign_coords(site=list(cells))


def _era5(body: pd.DataFrame, about: dict[str, dict[str, Any]]) -> pd.DataFrame:
    """Wind from its components, and each hour's own share of the accumulations.

    ERA5's are of one hour. ERA5-Land's run on from 00 UTC, and so never fall within a day. Nor
    do ERA5's in a morning: if they also never start again, ERA5's cells tell, at quarter degrees.
    """
    if {"u10", "v10"} <= set(body):
        body["wind_speed"] = np.hypot(body["u10"], body["v10"])
        body["wind_direction"] = np.degrees(np.arctan2(-body["u10"], -body["v10"])) % 360
        about |= {"wind_speed": {"units": "m/s"}, "wind_direction": {"units": "degree"}}
    names = [name for name in _ACCUMULATED if name in body]
    follows, first = body["time"].diff() == pd.Timedelta("1h"), body["time"].dt.hour == 1
    if follows.mean() < 0.5:  # with hours left out, what they cover cannot be told
        return body.drop(columns=names)
    rises = body[names].diff().where(follows)
    falls = (rises < -1e-3 * body[names].max()).any(axis=1)
    land = (body.filter(["latitude", "longitude"]).round(3) % 0.25).any(axis=None)
    lasting = (rises.notna() & (body[names] > 0)).any(axis=1).sum() > _LONGEST_MORNING
    running = not falls[~first].any() and (falls.any() or land or lasting)
    for name in names:
        amount = (rises[name].mask(first, body[name]) if running else body[name]).clip(lower=0)
        body[name] = amount if name == "tp" else amount / 3600
        about[name] |= {"stamp": "end"} | ({} if name == "tp" else {"units": "W/m^2"})
    return body
