"""Which site a row belongs to, and where the sites are."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import ValidationError

from fairweather.errors import UserError
from fairweather.ingest.containers import open_documents
from fairweather.ingest.containers.header import Header, fold
from fairweather.ingest.containers.table import Cells, Fault, Table
from fairweather.ingest.formats import Layout
from fairweather.ingest.locate import find_header
from fairweather.ingest.numbers import number
from fairweather.ingest.settings import Settings, Source
from fairweather.record.sites import Site

#: What a sites table may call its columns, in order of preference.
_NAMES = ["site", "station", "station_id", "site_id", "id", "name", "station_name", "site_name"]
_POSITION = {
    "latitude": ["latitude", "lat", "site_latitude", "latitud"],
    "longitude": ["longitude", "lon", "long", "lng", "site_longitude", "longitud"],
    "elevation": ["elevation", "elev", "altitude", "alt", "alti"],
}
#: A note such as `Latitude: 45.5` or `Elevation (m),72`, but none in feet.
_NOTED = r'(?im)(?:^\W*|: |\s\s)(?:{})(?: ?[(\[](?!f)[^)\]]*.)?[\s:=,;"]+(-?\d+(?:[.,]\d+)?)'


def row_sites(table: Table, layout: Layout, path: Path, default: str) -> tuple[Cells, bool]:
    """Each row's site, and whether that is only what the format calls the instrument."""
    named, name = layout.site_column, _search(layout.site_pattern, path.name)
    if "site_pattern" in layout.given:
        if not name:
            raise UserError(f"`site_pattern` '{layout.site_pattern}' finds no site in its name.")
    elif named and (table.header.matches(named) or "site_column" in layout.given):
        cells = table.cells(table.column(named, "site_column"))
        if not layout.site:
            return _renamed(cells, layout), False
        if len(names := set(map(fold, cells.among(table.sound)))) > 1:
            raise UserError(
                f"it holds {len(names)} sites, so `site: {layout.site}` would mix them. "
                "Remove it, and choose among them with `only_sites`."
            )
    noted = layout.preamble.get("site") or layout.preamble.get("logger")
    name = layout.site or name or _search(noted, table.notes)
    cells = Cells(np.zeros(len(table.line), np.int32), pd.Series([name or default], dtype="str"))
    return _renamed(cells, layout), bool(name) and not layout.given & {"site", "site_pattern"}


def _renamed(sites: Cells, layout: Layout) -> Cells:
    """The sites under the config's names, and without what saving the file did to theirs."""
    names = {fold(old): new for old, new in (layout.rename_sites or {}).items()}
    # A spreadsheet writes the station 348 as 348.0.
    tidy = sites.texts.str.replace(r"^(\d+)\.0$", r"\1", regex=True).str.normalize("NFC")
    texts = [names.get(fold(text), " ".join(text.split())) for text in tidy]
    return Cells(sites.codes, pd.Series(texts, dtype="str"))


def _search(pattern: str | None, text: str) -> str | None:
    found = re.search(pattern, text) if pattern else None
    return found and next(filter(None, found.groups()), found[0])


def stated_positions(table: Table, layout: Layout, sites: Cells) -> dict[str, Site]:
    """Positions from the file itself: its columns, or the lines above them."""
    columns, noted = {}, {}
    for key, names in _POSITION.items():
        own = [layout.position[key]] if key in layout.position else names
        places = _first(table.header, own)
        if places and not re.search(r"\b(ft|feet)\b", table.header.label(places[0])):
            columns[key] = table.cells(places[0])
        usual = _NOTED.format("|".join(names))
        noted[key] = _search(layout.preamble.get(key, usual), table.notes) or ""
    rows = np.flatnonzero(table.read & bool("latitude" in columns or noted["latitude"]))
    positions = {}
    for code, row in pd.Series(rows).groupby(sites.codes[rows]).last().items():
        with suppress(ValidationError):
            texts = noted | {key: cells.at(row) for key, cells in columns.items()}
            site = Site.model_validate(_numbers(texts))
            if site.latitude or site.longitude:  # a receiver with no fix gives 0, 0
                positions[sites.texts.iloc[code]] = site
    return positions


def _first(header: Header, names: list[str]) -> list[int]:
    return next(filter(None, map(header.matches, names)), [])


def _numbers(texts: dict[str, str]) -> dict[str, float]:
    """Archives write -999.9 for a position that they lack."""
    return {key: number(text) for key, text in texts.items() if number(text) > -999}


def read_sites(path: Path, settings: Settings, sources: list[Source]) -> dict[str, Site]:
    """A table of sites: a name, `latitude`, `longitude` and perhaps `elevation` and `role`."""
    own = filter(None, (source.site_column for source in sources))
    choices = {"site": [*own, *_NAMES], "role": ["role"], **_POSITION}
    sites: dict[str, Site] = {}
    try:
        document = open_documents(path, settings)[0]
        wanted = [name for key in (*_POSITION, "role") for name in choices[key]]
        header = find_header(document, wanted, document.delimiters)
        found = {key: at for key, own in choices.items() if header and (at := _first(header, own))}
        if not header or not ("role" in found or {"latitude", "longitude"} <= found.keys()):
            raise UserError(
                "a table of sites needs the columns `site`, `latitude` and `longitude`."
            )
        table = document.table(header, document.size, short_rows=True)
        missing = {"", *map(fold, settings.missing)}
        for row, line in enumerate(table.line):
            texts = {key: table.cells(places[0]).at(row) for key, places in found.items()}
            name = texts.pop("site", table.cells(0).at(row))
            texts = {key: text for key, text in texts.items() if fold(text) not in missing}
            if name and texts:
                site = _site(texts, table.fault[row] == Fault.LONG, line)
                if sites.setdefault(name, site) != site:
                    raise UserError(f"line {line}: '{name}' has two positions.")
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return sites


def _site(texts: dict[str, str], shifted: bool, line: int) -> Site:
    role, numbers = fold(texts.pop("role", "station")), _numbers(texts)
    if role not in ("station", "reference"):
        raise UserError(f"line {line}: '{role}' is no role. Write station or reference.")
    if not shifted and texts.keys() - numbers.keys() <= {"elevation"}:
        with suppress(ValidationError):
            return Site.model_validate(numbers | {"role": role})
    raise UserError(
        f"line {line}: '{texts.get('latitude', '')}', '{texts.get('longitude', '')}' is not a "
        "position. Write decimal degrees, north and east, each in its own column."
    )
