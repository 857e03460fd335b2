"""Delimited text. `pyarrow.csv` splits the rows of the usual width, and `csv` the few others."""

import csv
import re
from itertools import pairwise
from statistics import mode

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from fairweather.errors import UserError
from fairweather.ingest.containers.header import Header
from fairweather.ingest.containers.table import Cells, Document, Fault, Table

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
#: A header is looked for in so many lines.
_HEAD_LINES = 1000
#: A quoted cell may run over so many lines.
_CELL_LINES = 20
_LONGEST_LINE = 100_000


def split(line: str, delimiter: str) -> list[str]:
    """One line's cells, without their quotes and padding."""
    line = " ".join(line.split()) if delimiter == " " else line
    cells = csv.reader([line[:_LONGEST_LINE]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(cells, [])]


class Text(Document):
    """A text file's lines."""

    #: In order of preference. A space stands for any run of white space.
    delimiters = ("\t", ";", ",", "|", " ")

    def __init__(self, data: bytes, encoding: str | None) -> None:
        choices = [encoding] if encoding else _ENCODINGS
        # A sample of one character, as judging by likeness to prose misleads for a table.
        match = from_bytes(data, 1, 1, threshold=10, cp_isolation=choices).best()
        if match is None:
            raise UserError(f"it is not {' or '.join(choices)} text. Set the source's `encoding`.")
        # A card that loses power leaves runs of NUL, and DOS ends a file with SUB.
        text = str(match).removeprefix("\ufeff").replace("\0", "").removesuffix("\x1a")
        del match
        if "\r" in text:
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        self.ended = not text or text.endswith("\n")
        self.last_quote = text.count("\n", 0, text.rfind('"')) if '"' in text else -1
        lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
        self.lines = lines[:-1] if self.ended else lines
        self.size = len(self.lines)
        self.head = pc.utf8_slice_codeunits(self.lines[:_HEAD_LINES], 0, _LONGEST_LINE).to_pylist()
        # Names that wrap in their quotes are one line.
        odd = [index for index, line in enumerate(self.head) if line.count('"') % 2]
        for opens, closes in zip(odd[::2], odd[1::2], strict=False):
            joined = " ".join(self.head[opens : closes + 1])
            if closes - opens < 50 and not re.search(r'(^|[,;\t|])"?[-+]?\d', joined):
                self.head[opens : closes + 1] = [""] * (closes - opens) + [joined]

    def row(self, index: int, delimiter: str) -> list[str]:
        """One line's cells."""
        line = self.head[index] if index < len(self.head) else self.lines[index].as_py()
        return split(line.lstrip("\ufeff"), delimiter)

    def texts(self, indices: np.ndarray) -> pd.Series:
        """Whole lines."""
        return pd.Series(self.lines.take(indices), dtype="str")

    def table(self, header: Header, stop: int, short_rows: bool) -> Table:
        """The rows from under `header` up to line `stop`, with those that are misshapen marked."""
        lines = self.lines[header.line + 1 : stop]
        numbers = np.arange(header.line + 2, stop + 1, dtype=np.int32)
        # In a table of one column, an empty line is a missing value.
        keep = np.array(pc.binary_length(lines)) >= (len(header.names) > 1)
        if quoted := self.last_quote > header.line:
            lines = _close_quotes(lines, keep, header)
        rows = _Rows(lines if keep.all() else lines.filter(keep), header, quoted)
        fault = np.zeros(keep.sum(), np.int8)
        table = Table(self, header, header.width, numbers[keep], fault, rows.cells)
        if len(fault):
            _mark_faults(table, rows, short_rows)
            if not self.ended and stop == self.size and _looks_cut(table, int(rows.length[-1])):
                fault[-1] = Fault.CUT
        return table


def _close_quotes(lines: pa.Array, keep: np.ndarray, header: Header) -> pa.Array:
    """Make one row of the lines of a quoted cell. A stray quote swallows nothing."""
    delimiter, width = header.delimiter, len(header.names)
    edge, inside = rf"\x{{{ord(delimiter):x}}}", '"([^"]|"")*'
    cell = f'({inside}")?([^"{edge}][^{edge}]*)?'
    opened = np.array(pc.match_substring_regex(lines, f"^({cell}{edge})*{inside}$"))
    mended = {row: lines[row].as_py().replace('"', "") for row in np.flatnonzero(opened)}
    if not mended:
        return lines
    odd = np.flatnonzero(np.array(pc.count_substring(lines, '"')) % 2)
    for opens, closes in pairwise(odd):
        if keep[opens] and opened[opens] and closes - opens < _CELL_LINES:
            parts = lines[opens : closes + 1].to_pylist()
            whole = any(len(split(part, delimiter)) >= width for part in parts[1:])
            if not whole and len(split(" ".join(parts), delimiter)) == width:
                mended[opens] = " ".join(parts)
                keep[opens + 1 : closes + 1] = False
    return pc.replace_with_mask(lines, opened, pa.array(mended.values(), lines.type))


class _Rows:
    """Lines cut into cells."""

    def __init__(self, lines: pa.Array, header: Header, quoted: bool) -> None:
        delimiter = header.delimiter
        blank, space, end = (pa.scalar(text, lines.type) for text in ("", " ", "\n"))
        if delimiter == " ":
            words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
            lines = pc.binary_join(words.cast(pa.list_(lines.type)), space)
        sample = lines.take(np.arange(0, len(lines), len(lines) // 100 + 1)).to_pylist()
        widths = [len(split(line, delimiter)) for line in sample if not line.startswith("#")]
        self.usual = mode(
            [width for width in widths if 2 * width >= header.width] or [header.width]
        )
        self.quoted = quoted
        self.others: dict[int, list[str]] = {}

        def keep_apart(row: pyarrow.csv.InvalidRow) -> str:
            self.others[row.number - 1] = split(row.text, delimiter)
            return "skip"

        names = [str(index) for index in range(self.usual)]
        data = pc.binary_join_element_wise(lines, blank, end).buffers()[2]
        block = max(1 << 24, 2 * (pc.max(pc.binary_length(lines)).as_py() or 0))
        self.main = pyarrow.csv.read_csv(
            pa.BufferReader(data if len(lines) else b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=keep_apart
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )[: len(lines)]
        self.length = np.full(len(lines), self.usual, np.int32)
        self.length[list(self.others)] = [len(row) for row in self.others.values()]
        self.regular = np.ones(len(lines), bool)
        self.regular[list(self.others)] = False

    def cells(self, index: int) -> Cells:
        main = self.main[index] if index < self.usual else pa.nulls(len(self.main), pa.string())
        rest = [row[index] if index < len(row) else "" for row in self.others.values()]
        cells = Cells.of(pa.chunked_array([*pa.chunked_array(main).chunks, rest], pa.string()))
        if rest:
            codes = np.empty_like(cells.codes)
            codes[self.regular], codes[~self.regular] = np.split(cells.codes, [len(main)])
            cells.codes = codes
        if self.quoted:  # after padding, and as spreadsheets keep text: ="007"
            cells.values = cells.values.str.replace(r'^=?"(.*)"$', r"\1", regex=True).str.strip()
        return cells


def _mark_faults(table: Table, rows: _Rows, short_rows: bool) -> None:
    """Set the table's width, and mark the rows that have more cells or fewer."""
    header, length, usual = table.header, rows.length, rows.usual

    def filled(index: int) -> np.ndarray:
        return table.cells(index).rows(table.cells(index).texts != "")

    # Columns with no name count if they are in use, and not if they are trailing separators.
    unnamed = range(table.width, min(len(header.names), usual))
    used = [index + 1 for index in unnamed if filled(index).mean() > 0.5]
    table.width = width = max([table.width, *used]) if header.line >= 0 else usual
    short = length < width
    if short_rows:  # a length that comes once is still damage
        short &= (length < usual) & (np.bincount(length)[length] == 1)
    table.fault[short] = Fault.SHORT
    for index in range(width, usual):
        table.fault[filled(index)] = Fault.LONG
    table.fault[[row for row, cells in rows.others.items() if any(cells[width:])]] = Fault.LONG
    # One row's "trailing separator" is an empty last cell, pushed along, if others have one.
    longer = length > width
    if usual == width and longer.any() and filled(width - 1)[length == width].mean() < 0.5:
        table.fault[longer & filled(width - 1)] = Fault.LONG


def _looks_cut(table: Table, length: int) -> bool:
    """Whether a last line that has no line end stops in the middle of its last cell."""
    if table.fault[-1] or not 0 < length <= table.width or len(table.line) < 8:
        return False
    column = table.cells(length - 1)
    *earlier, last = column.texts.iloc[column.codes[-200:]]
    earlier = list(filter(None, earlier))
    if not last or not earlier or last in earlier:
        return False
    *shapes, shape = (re.fullmatch(r"-?(\d*)([.,]\d*|)", text) for text in (*earlier, last))
    if not shape or not any(shapes):
        return all(text.startswith(last) for text in earlier)
    digits, decimals = (min(len(each[part]) for each in shapes if each) for part in (1, 2))
    return len(shape[2]) < decimals or (not shape[2] and len(shape[1]) < digits)
