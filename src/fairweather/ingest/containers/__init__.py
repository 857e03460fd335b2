"""Opening a raw file by its content, not its name. Only delimited text is parsed as text."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from fairweather.errors import UserError, nearest
from fairweather.ingest.containers.netcdf import read_netcdf
from fairweather.ingest.containers.table import Document
from fairweather.ingest.containers.text import Text
from fairweather.ingest.containers.typed import (
    read_openmeteo,
    read_parquet,
    read_sqlite,
    read_workbook,
)
from fairweather.ingest.settings import Settings
from fairweather.record.sites import Site

_PACKED: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_MEMBERS = 2000


def open_documents(
    path: Path,
    settings: Settings,
    encoding: str | None = None,
    sheet: str | None = None,
    sites: dict[str, Site] | None = None,
) -> list[Document]:
    """A file's text, or those of its sheets, tables or members that the glob `sheet` names.

    A grid is read at `sites`. Errors do not name the file.
    """
    documents = []
    try:
        for member, data in _unpack(path, settings, sheet).items():
            for document in _open(data, settings, encoding, sites):
                document.sheet = member or document.sheet
                documents.append(document)
    except (KeyboardInterrupt, SystemExit, UserError):
        raise
    except BaseException as error:  # each library has its own, and a Rust panic is no Exception
        raise UserError(f"it cannot be opened ({error}). Fetch, save or copy it again.") from None
    if not documents:
        raise UserError("it holds no table.")
    wanted = _named([each.sheet for each in documents], sheet if len(documents) > 1 else None)
    return [each for each in documents if each.sheet in wanted]


def _named(names: list[Any], sheet: str | None) -> list[Any]:
    found = [
        name
        for name in names
        if not (sheet and name) or name == sheet or fnmatchcase(name.casefold(), sheet.casefold())
    ]
    if not found:
        raise UserError(f"it has no sheet '{sheet}'. {nearest(str(sheet), names)}")
    return found


def _open(
    data: bytes, settings: Settings, encoding: str | None, sites: dict[str, Site] | None
) -> list[Document]:
    if data.startswith((_ZIP, _XLS)):
        return read_workbook(data, settings)
    if data.startswith(b"PAR1"):
        return [read_parquet(data, settings)]
    if data.startswith((b"CDF\1", b"CDF\2", b"\x89HDF")):
        return [read_netcdf(data, settings, sites)]
    if data.startswith(b"SQLite format 3\0"):
        return read_sqlite(data, settings)
    if re.match(rb'(\xef\xbb\xbf)?[\s\[]*\{\s*"', data):
        return read_openmeteo(data)
    if (data.count(b"\n") or data.count(b"\r")) > settings.max_lines:
        raise UserError(
            f"it has more than {settings.max_lines:,} lines. Split it, or raise `ingest.max_lines`."
        )
    return [Text(data, encoding)]


def _unpack(path: Path, settings: Settings, sheet: str | None) -> dict[str | None, bytes]:
    """A file's bytes or, by name, those of an archive's several members."""
    with path.open("rb") as stream:
        start = stream.read(8)
        if start.startswith(_ZIP):
            archive = zipfile.ZipFile(stream)
            settings.check_size(sum(member.file_size for member in archive.infolist()))
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
            if len(names) > _MOST_MEMBERS:
                raise UserError(f"it holds over {_MOST_MEMBERS:,} files. Unpack it first.")
            if len(names) == 1:
                return {None: archive.read(names[0])}
            if not {"[Content_Types].xml", "mimetype"} & set(names):
                return {name: archive.read(name) for name in _named(names, sheet)}
        stream.seek(0)
        opener = next((f for magic, f in _PACKED.items() if start.startswith(magic)), None)
        if opener is None:
            settings.check_size(path.stat().st_size)
            return {None: stream.read()}
        unpacked = io.BytesIO()
        with opener(stream) as packed:
            while block := packed.read(1 << 22):
                unpacked.write(block)
                settings.check_size(unpacked.tell())
        return {None: unpacked.getvalue()}
