"""One column's cells as a variable: missing values out, then scale, then unit."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.ingest.containers.header import position
from fairweather.ingest.containers.table import Cells, Table
from fairweather.ingest.formats import Field, Layout
from fairweather.ingest.numbers import column_marks, number, read_numbers, suffixes, without_unit
from fairweather.ingest.units import alternatives, common_name, conversion, split_scale, stated_unit
from fairweather.record.variables import Variable

#: `V_flag` by its code; a value with no flag has -1.
FLAGS = ("producer", "unreadable")
PRODUCER, UNREADABLE = range(2)

_POINTS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw"
_NO_DIRECTION = ["calm", "vrb", "var", "variable"]
_TRACE = {"t": 0.0, "tr": 0.0, "trace": 0.0}
#: What a monitor writes in place of a value that it withholds.
_LETTER_FLAG = r"[A-Za-z<>]{1,2}"


@dataclass
class Found:
    """A field in a table."""

    field: Field
    variable: Variable
    index: int
    #: The column's name, or the parameter's.
    label: str
    #: In a table with a row a parameter, the rows that are this field's.
    rows: np.ndarray | None = None


class Values(NamedTuple):
    """A variable's value and flag in each row."""

    found: Found
    values: np.ndarray
    flags: np.ndarray
    #: The unit that the file is taken to be in, and what its numbers were multiplied by first.
    unit: str | None = None
    scale: float = 1.0


def find_fields(table: Table, layout: Layout, variables: dict[str, Variable]) -> list[Found]:
    """The wanted fields that the table has."""
    found = []
    for field in layout.candidates():
        name, rows = str(field.name), None
        if layout.parameter:
            names, index = (table.column(layout.parameter[key]) for key in ("name", "value"))
            if table.header.find(name) == index:  # the config names the column of values
                name = next(
                    (str(f.name) for f in layout.fields if f.variable == field.variable), ""
                )
            pattern = re.escape(name).replace(r"\*", ".*").replace(r"\ ", " ")
            if not (rows := table.cells(names).match(f"(?i:{pattern})$")).any():
                continue
        elif table.header.find(name, layout.columns is None) is None:
            continue
        else:
            index = table.column(name, f"columns.{field.variable}.from", layout.columns is None)
            name = table.header.label(index)
        stated = {k: v for k, v in table.header.keys.get(index, {}).items() if k not in field.given}
        variable = variables[str(field.variable)]
        found.append(Found(field.model_copy(update=stated), variable, index, name, rows))
    return found


def read_values(
    table: Table, layout: Layout, found: Found, words: list[str], marks: set[str]
) -> Values:
    """Read a field. `words` mean missing anywhere; `marks` are the file's decimal marks."""
    field, variable, cells = found.field, found.variable, table.cells(found.index)
    missing = [*(layout.missing or []), *(field.missing or [])]
    if variable.text:
        texts = cells.texts.mask(cells.texts.isin(["", *missing])).array.take(cells.codes)
        return Values(found, texts, np.full(len(texts), -1, np.int8))
    try:
        unit, scale = _unit(table, layout, found)
        factor, offset, _ = conversion(unit or "", variable)
    except ValueError as error:
        raise UserError(f"column '{found.label}': {error}") from None
    limits = variable.limits and (np.array(variable.limits) - offset) / (factor * scale)

    def read(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
        texts, stored = without_unit(cells.words.str.rstrip(field.marks), unit), cells.stored(float)
        own = {layout.decimal} if layout.decimal else column_marks(texts, marks, limits)
        numbers = read_numbers(texts, own)
        numbers[stored.index] = stored.where(np.isfinite(stored.astype(float)))
        numbers, flags = _interpret(texts, numbers, found, [*words, *missing])
        numbers[cells.texts.isin(field.placeholders) if field.placeholders else []] = np.nan
        return cells.rows(numbers), cells.rows(flags)

    values, flags = read(cells)
    if field.minus:
        values, offset = values - read(table.cells(table.column(field.minus, "minus")))[0], 0
    if field.minus or (factor * scale, offset) != (1, 0):
        with np.errstate(over="ignore"):  # rounding keeps 194 tenths from being 19.400000000000002
            values = np.round(values * (factor * scale) + offset, 10)
    if field.flag and (table.header.matches(field.flag) or "flag" in field.given):
        marked = table.cells(table.column(field.flag, "flag"))
        rejected = [bool(re.search(field.reject or r"\S", text)) for text in marked.texts]
        flags = np.where(marked.rows(rejected) & ~np.isnan(values), PRODUCER, flags)
    if found.rows is not None:
        values, flags = np.where(found.rows, values, np.nan), np.where(found.rows, flags, -1)
    return Values(found, values, flags.astype(np.int8), unit, scale)


def file_unit(table: Table, index: int, variable: Variable, last: str | None = None) -> str | None:
    """The unit that a column's header, or else its cells, or else the text `last`, state."""
    after = filter(common_name, suffixes(table.cells(index).words[:50]).unique())
    return stated_unit([*table.header.units(index), *after, *filter(None, [last])], variable)


def _unit(table: Table, layout: Layout, found: Found) -> tuple[str | None, float]:
    """The unit from the config or the format, or else from the file; and the scale."""
    field, variable = found.field, found.variable
    stated = file_unit(table, found.index, variable)
    if layout.parameter and "unit" in layout.parameter and found.rows is not None:
        cells = table.cells(table.column(layout.parameter["unit"]))
        texts = cells.among(found.rows & table.sound)
        if len(units := {common_name(text) or text for text in texts}) > 1:
            raise UserError(f"it comes in {' and '.join(sorted(units))}. Split the file.")
        stated = units.pop() if units else variable.unit
    if variable.unit and not (field.unit or stated):
        raise UserError(
            f"it does not say what unit '{found.label}' is in. Give `columns.{field.variable}.unit`"
            f", such as {', '.join(alternatives(variable.unit)[:4])}."
        )
    scale, unit = split_scale(field.unit or stated or "")
    scale = scale or field.scale or 1.0
    if stated and field.unit and position(str(field.name)) is None:
        its_scale, its_unit = split_scale(stated)
        same = np.allclose(conversion(its_unit, variable)[:2], conversion(unit, variable)[:2])
        if not same or its_scale not in (None, scale):
            raise UserError(
                f"the file says that it is in {stated}, and the config says {field.unit}. "
                f"Mend `columns.{field.variable}.unit` or, if the file is wrong, "
                f"write `from: '#{found.index + 1}'`."
            )
    return unit or None, scale


def _interpret(
    texts: pd.Series, numbers: np.ndarray, found: Found, missing: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Take sentinels out and put codes in, for each distinct cell."""
    codes = {key.casefold(): value for key, value in (found.field.codes or {}).items()}
    texts = texts.str.lower()
    if found.variable.circular:
        codes = {point: 22.5 * i for i, point in enumerate(_POINTS.split())} | codes
        missing = [*missing, *_NO_DIRECTION]
        texts = _english_points(texts)
    elif found.variable.average == "sum":
        codes = _TRACE | codes
    values, flags = numbers.copy(), np.full(len(texts), -1, np.int8)
    for code, value in codes.items():
        values[numbers == number(code)] = value
    values[np.isin(numbers, [number(word) for word in missing])] = np.nan
    blank = ["", *missing, *(found.field.placeholders or [])]
    codes |= dict.fromkeys((word.strip().lower() for word in blank), np.nan)
    wordy = np.flatnonzero(np.isnan(numbers))
    for index, text in zip(wordy, texts.array.take(wordy).tolist(), strict=True):
        values[index] = codes.get(text, np.nan)
        if text not in codes:
            flags[index] = PRODUCER if re.fullmatch(_LETTER_FLAG, text) else UNREADABLE
    return values, flags


def _english_points(texts: pd.Series) -> pd.Series:
    """`north-west` is `nw`. O is east beside a W or a Z, and west beside an E or an L."""
    texts = texts.str.replace(r"(?:(n)orth|(s)outh|(e)ast|(w)est)[- ]?", r"\1\2\3\4", regex=True)
    points = texts.str.fullmatch("[nszeolw]{1,3}")
    letters = set("".join(texts[points]))
    if "o" not in letters or bool(letters & set("wz")) == bool(letters & set("el")):
        return texts
    table = str.maketrans("oz", "es") if letters & set("wz") else str.maketrans("ol", "we")
    return texts.mask(points, texts.str.translate(table))
