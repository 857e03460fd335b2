"""Tables whose rows hold several days or sites, turned into tables with a row for each."""

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.containers.header import Header, fold
from fairweather.ingest.containers.table import Cells, Fault, Table
from fairweather.ingest.formats import Layout

_DAYS = 31
_DLY_LINE = 21 + 8 * _DAYS
_ABOUT_A_SITE = ("Site Name", "Latitude", "Longitude")


def bmd(table: Table, layout: Layout) -> Table:
    """A station, a year and a month, then a column a day, as Bangladesh's records come."""
    year, month = table.column("Year"), table.column("Month")
    if len(table.header.names) < month + 1 + _DAYS:
        raise UserError(f"line {table.header.line + 1}: 31 columns of days should follow Month.")
    days = [table.cells(month + 1 + day) for day in range(_DAYS)]
    lengths = _month_lengths(table.cells(year), table.cells(month))
    for length in range(28, _DAYS):  # a short month may end at its last day
        whole = (lengths == length) & days[length - 1].match(".")
        table.fault[whole & (table.fault == Fault.SHORT)] = Fault.NONE
    monthly = {"year": table.cells(year), "month": table.cells(month)}
    if year > 0:
        monthly[layout.site_column or "station"] = table.cells(year - 1)
    return _unstack(table, lengths, monthly, {"value": _mend_slips(_interleaved(days))}, _DAYS)


def _mend_slips(cells: Cells) -> Cells:
    """Mend cells cut from fixed-width text one place too far: `162 3`, `74.0` are 162 and 374."""
    slipped = np.flatnonzero(cells.match(r"[\d.*]+ +[\d*]$"))
    mended: dict[int, str] = {}
    for cell in slipped[slipped % _DAYS < _DAYS - 1]:
        mended[cell], stray = mended.get(cell, cells.at(cell)).split()[0], cells.at(cell)[-1]
        whole, point, rest = cells.at(cell + 1).partition(".")
        mended[cell + 1] = "*" if stray == "*" else stray + whole.rjust(2, "0") + point + rest
    codes = cells.codes.copy()
    codes[list(mended)] = len(cells.texts) + np.arange(len(mended))
    texts = pd.concat([cells.texts, pd.Series(mended.values(), dtype="str")], ignore_index=True)
    return Cells(codes, texts)


def ghcn_dly(table: Table, layout: Layout) -> Table:
    """GHCN-Daily's fixed width: station, year, month and element, then 31 values with 3 flags."""
    lines = table.document.texts(table.line - 1).str.strip()
    length, lines = lines.str.len(), lines.str.ljust(_DLY_LINE)
    # Editors drop the last day's blank flags.
    table.fault = np.select([length > _DLY_LINE, length < _DLY_LINE - 3], [Fault.LONG, Fault.SHORT])

    def part(start: int, stop: int, days: int = 1) -> Cells:
        parts = pd.concat([lines.str[start + 8 * day : stop + 8 * day] for day in range(days)])
        codes, texts = pd.factorize(parts)
        return Cells(codes.reshape(days, -1).T.ravel(), pd.Series(texts))

    places = {"station": (0, 11), "year": (11, 15), "month": (15, 17), "element": (17, 21)}
    monthly = {name: part(*place) for name, place in places.items()}
    daily = {"value": part(21, 26, _DAYS), "flags": part(26, 29, _DAYS)}
    daily["value"].values = daily["value"].values.str.strip()  # the flags' blanks matter
    lengths = _month_lengths(monthly["year"], monthly["month"])
    return _unstack(table, lengths, monthly, daily, _DAYS)


def _month_lengths(years: Cells, months: Cells) -> np.ndarray:
    """Days in each row's month. A row that names none keeps one, to be set aside."""
    year, month = (
        c.rows(pd.to_numeric(c.texts, errors="coerce").clip(0, 9999)) for c in (years, months)
    )
    first = pd.to_datetime(
        {"year": year, "month": month, "day": np.ones_like(year)}, errors="coerce"
    )
    return first.dt.days_in_month.fillna(1).to_numpy(int)


def ukair(table: Table, layout: Layout) -> Table:
    """Sites stand side by side, each named over its first column. A status follows each value."""
    header, zeros = table.header, np.zeros(len(table.line), int)
    lines = (table.document.row(index, header.delimiter) for index in range(header.line))
    above = {row[0] or "Site Name": row for row in lines if any(row)}
    groups: list[dict[str, Cells]] = [{}]
    for index, name in enumerate(header.names):
        about = {key: header.cell(above.get(key, []), index) for key in _ABOUT_A_SITE}
        if index and about["Site Name"]:
            groups.append({key: Cells(zeros, pd.Series([text])) for key, text in about.items()})
        if fold(name) in ("status", "unit", ""):
            name = f"{name} {header.names[index - 1]}"
        elif name in groups[-1] and layout.columns is None:
            raise UserError("it holds several sites, and no line names them. Download it again.")
        groups[-1][name] = table.cells(index)
    if len(sites := groups[1:]) > 1:
        names, empty = {k: None for site in sites for k in site}, Cells(zeros, pd.Series([""]))
        own = {name: _interleaved([site.get(name, empty) for site in sites]) for name in names}
        table = _unstack(table, zeros + len(sites), groups[0], own, len(sites))
    for index, name in enumerate(table.header.names):
        if fold(name).startswith("status"):
            table.header.keys[index - 1] = {"flag": f"#{index + 1}", "reject": r"^S\b"}
    return table


def _interleaved(columns: list[Cells]) -> Cells:
    """One column of the cells of several, row after row."""
    starts = np.cumsum([0, *(len(each.texts) for each in columns[:-1])])
    codes = np.column_stack([each.codes for each in columns]) + starts
    return Cells(codes.ravel(), pd.concat([each.texts for each in columns], ignore_index=True))


def _unstack(
    table: Table, counts: np.ndarray, shared: dict[str, Cells], own: dict[str, Cells], width: int
) -> Table:
    """Make `counts` rows of each. `own` columns have `width` cells for each; `day` counts them."""
    row, part = np.nonzero(np.arange(width) < counts[:, None])
    columns = {
        **{name: Cells(cells.codes[row], cells.texts) for name, cells in shared.items()},
        **{name: Cells(c.codes[row * width + part], c.texts) for name, c in own.items()},
        "day": Cells(part, pd.Series(np.arange(1, width + 1)).astype("str")),
    }
    header, read = Header(list(columns)), list(columns.values()).__getitem__
    long = Table(table.document, header, len(columns), table.line[row], table.fault[row], read)
    long.skip(~table.read[row])
    return long
