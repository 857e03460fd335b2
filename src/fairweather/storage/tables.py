"""Result tables on disk: parquet with its provenance, and CSV that is safe in a spreadsheet."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from fairweather import __version__
from fairweather.errors import UserError

#: Raised when a stored table changes so that an earlier reader would misread it.
FORMAT_VERSION = 2

#: Columns of names, which stay text even where they look like numbers.
_NAMES = ("site", "file", "text")

# Text that a spreadsheet would run as a formula gets an apostrophe. So does text that starts
# with one already, which lets `read_table` take it off again.
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)\s*[=+\-@']")


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only once it is completely written."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_table(table: pd.DataFrame, path: str | Path, about: dict[str, Any] | None = None) -> None:
    """Write parquet or CSV, by the suffix. The index is dropped; parquet keeps `about`."""
    with atomic_write(path) as scratch:
        if Path(path).suffix == ".csv":
            write_csv(table, scratch)
            return
        arrow = pa.Table.from_pandas(table, preserve_index=False)
        about = {"format_version": FORMAT_VERSION, "version": __version__, **(about or {})}
        metadata = {**arrow.schema.metadata, b"fairweather": json.dumps(about)}
        repeating = [name for name in arrow.column_names if name not in ("time", "line")]
        arrow = arrow.replace_schema_metadata(metadata)
        pq.write_table(arrow, scratch, compression="zstd", use_dictionary=repeating)


def write_csv(table: pd.DataFrame, target: Any) -> None:
    """Write CSV to a path or a binary stream."""
    columns = [_for_spreadsheet(column) for _, column in table.items()]
    names = [_as_text(name) for name in table.columns]
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), target)


def read_table(path: str | Path) -> pd.DataFrame:
    """Read what `write_table` wrote. From parquet, `attrs["units"]` gives the units."""
    if Path(path).suffix != ".csv":
        units = read_metadata(path).get("units", {})
        table = pd.read_parquet(path)
        table.attrs["units"] = units
        return table
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(_NAMES, "str"),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    for name in table.select_dtypes("str"):
        table[name] = table[name].str.removeprefix("'")
    return table.rename(columns=lambda name: name.removeprefix("'"))


def read_metadata(path: str | Path) -> dict[str, Any]:
    """The units, versions and input hashes of a parquet result."""
    about = json.loads((pq.read_schema(path).metadata or {}).get(b"fairweather", "{}"))
    if about.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise UserError(f"{path} was written by Fairweather {about['version']}. Upgrade to it.")
    return about


def _as_text(value: Any) -> str:
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _for_spreadsheet(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column)
    if pd.api.types.is_datetime64_any_dtype(column):
        dates = column.dt.tz is None and column.dt.normalize().equals(column)
        return pa.array(column.dt.as_unit("s")).cast(
            pa.date32() if dates else pa.timestamp("s", column.dt.tz and "UTC")
        )
    codes, values = pd.factorize(column)
    texts = pa.array([_as_text(value) for value in values], pa.string())
    return texts.take(pa.array(codes, mask=codes < 0))
