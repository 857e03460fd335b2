"""What every container gives: a document, its tables, their columns, and each row's fate."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from fairweather.errors import UserError
from fairweather.ingest.containers.header import Header


@dataclass
class Cells:
    """A column as its distinct values and a code a row: row `i` holds `values[codes[i]]`.

    Stations repeat themselves, so whatever is costly is done once a value, and spread by `rows`.
    The values are texts, numbers, datetimes or, in a workbook, a mixture.
    """

    codes: np.ndarray
    values: pd.Series

    @classmethod
    def of(cls, texts: pa.Array | pa.ChunkedArray) -> Self:
        """Encode a column of text, and take off its padding."""
        encoded = pa.chunked_array(texts.fill_null("").dictionary_encode()).combine_chunks()
        return cls(
            encoded.indices.to_numpy(), pd.Series(encoded.dictionary, dtype="str").str.strip()
        )

    @cached_property
    def texts(self) -> pd.Series:
        """Each distinct value as it is written."""
        if self.values.dtype == "str":
            return self.values
        return self.values.astype("str").fillna("").str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)

    @cached_property
    def words(self) -> pd.Series:
        """The texts that are left to parse: those of stored numbers are empty."""
        if self.values.dtype.kind == "f":
            return pd.Series("", self.values.index, "str")
        return self.texts.mask(self.texts.index.isin(self.stored(float).index), "")

    def stored(self, kind: type) -> pd.Series:
        """The distinct values that the container itself holds as `kind`: float or datetime."""
        values = self.values
        if values.dtype == object:
            return values[[isinstance(value, kind) for value in values]].dropna()
        return (
            values.dropna() if values.dtype.kind == ("f" if kind is float else "M") else values[:0]
        )

    def rows(self, by_value: pd.Series | np.ndarray | list) -> np.ndarray:
        """Spread something that is known for each distinct value over the rows."""
        return np.asarray(by_value).take(self.codes)

    def match(self, pattern: str) -> np.ndarray:
        """The rows whose text starts as a regular expression does."""
        return self.rows(self.texts.str.match(pattern))

    def among(self, rows: np.ndarray) -> set[str]:
        """The texts of some rows, but for the empty one."""
        return set(self.texts.iloc[pd.unique(self.codes[rows])]) - {""}

    def at(self, row: int) -> str:
        """One row's text."""
        return str(self.texts.iloc[self.codes[row]])


class Fault(IntEnum):
    """Why a row's cells cannot be trusted to be under their names."""

    NONE = 0
    LONG = 1
    SHORT = 2
    CUT = 3


class Fate(IntEnum):
    """In rising order of trouble: a line that gives several rows has the worst of theirs."""

    SKIPPED = 0
    READ = 1
    UNPLACED = 2
    UNREADABLE = 3


class Document(ABC):
    """A text file, or one sheet or table of a file that stores types. Lines count from 0."""

    size: int
    #: The first lines as text, to look for a header, a format's signature or a note in.
    head: list[str]
    delimiters: Sequence[str] = (",",)
    sheet: str | None = None

    def starts_as(self, pattern: str) -> bool:
        """Whether the first lines, or `name=cell` of the first two, match a preset's pattern."""
        return bool(re.search(pattern.replace("_", " "), self._start, re.IGNORECASE | re.MULTILINE))

    @cached_property
    def _start(self) -> str:
        start = "".join(line[:3000] + "\n" for line in self.head[:200])
        start = re.sub(" *[,;\t|] *", ",", start.replace('"', "").replace("_", " "))
        names, cells = (line.split(",") for line in f"{start}\n".split("\n")[:2])
        pairs = zip(names, cells, strict=False)
        return start + "".join(f"{name}={cell}\n" for name, cell in pairs if name.isalpha())

    @abstractmethod
    def row(self, index: int, delimiter: str) -> list[str]:
        """One line's cells as text."""

    @abstractmethod
    def texts(self, indices: np.ndarray) -> pd.Series:
        """Whole lines as text."""

    @abstractmethod
    def table(self, header: Header, stop: int, short_rows: bool) -> "Table":
        """The rows from under `header` up to line `stop`."""


@dataclass
class Table:
    """The rows under one header. A row keeps the first fate that it is given."""

    document: Document
    header: Header
    width: int
    #: For each row, its line in the file, from 1.
    line: np.ndarray
    fault: np.ndarray
    read_column: Callable[[int], Cells]

    def __post_init__(self) -> None:
        self.fate = np.full(len(self.line), Fate.READ, np.int8)
        #: The columns that were read so far. A format's quirk may replace one.
        self.columns: dict[int, Cells] = {}
        self.listed: list[pd.DataFrame] = []

    def cells(self, index: int) -> Cells:
        """The column at `index`."""
        if index not in self.columns:
            self.columns[index] = self.read_column(index)
        return self.columns[index]

    def column(self, name: str, key: str = "format", pattern: bool = False) -> int:
        """The index of a column that the config key `key` needs."""
        index = self.header.find(name, pattern)
        if index is None or (len(self.line) and index >= max(self.width, len(self.header.names))):
            raise UserError(self.header.lacks(name, key))
        return index

    def get(self, name: str) -> Cells | None:
        """The column that goes by `name`, if there is one."""
        index = self.header.find(name)
        return None if index is None else self.cells(index)

    def rename(self, names: list[str]) -> None:
        """Give the columns other names."""
        self.header, self.width = replace(self.header, names=names), max(self.width, len(names))

    def put(self, name: str, cells: Cells | pd.Series) -> None:
        """Replace a column, or add one. A series has a value a row."""
        if isinstance(cells, pd.Series):
            codes, values = pd.factorize(cells, use_na_sentinel=False)
            cells = Cells(codes, pd.Series(values).fillna("" if values.dtype == "str" else np.nan))
        if self.header.find(name) is None:
            self.rename([*self.header.names, *[""] * (self.width - len(self.header.names)), name])
        self.columns[self.column(name)] = cells

    @cached_property
    def notes(self) -> str:
        """The lines above the rows, then as `key: value` any line of keys over one of values."""
        lines = self.document.head[: min(self.header.line + 1 or 20, 200)]
        rows = [self.document.row(index, self.header.delimiter) for index in range(len(lines) - 1)]
        pairs = [
            f"{key}: {value}"
            for keys, values in pairwise(rows)
            if len(list(filter(None, keys))) == len(list(filter(None, values))) > 2
            for key, value in zip(keys, values, strict=False)
        ]
        return "\n".join(line[:2000] for line in (*lines, *pairs[:200]))

    @property
    def read(self) -> np.ndarray:
        """The rows that are still good."""
        return self.fate == Fate.READ

    @property
    def sound(self) -> np.ndarray:
        """The good rows whose cells are under their names."""
        return self.read & (self.fault == Fault.NONE)

    def skip(self, rows: np.ndarray) -> None:
        """Pass over rows that hold no wanted reading."""
        self.fate[rows & self.read] = Fate.SKIPPED

    def set_aside(self, rows: np.ndarray, reason: str, fate: Fate = Fate.UNREADABLE) -> None:
        """List rows with a reason. With the fate READ, the rest of each row is still used."""
        if (rows := rows & self.read).any():
            self.fate[rows] = fate
            lines = np.unique(self.line[rows])
            texts = self.document.texts(lines - 1).str[:500].array
            self.listed.append(pd.DataFrame({"line": lines, "reason": reason, "text": texts}))

    def counts(self) -> dict[str, int]:
        """How many of the table's lines met each fate but SKIPPED."""
        starts = np.flatnonzero(np.diff(self.line, prepend=-1))
        counts = np.bincount(np.maximum.reduceat(self.fate, starts), minlength=len(Fate))
        return {fate.name.lower(): int(counts[fate]) for fate in Fate if fate != Fate.SKIPPED}
