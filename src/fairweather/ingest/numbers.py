"""Numbers as people write them: with a decimal comma, in groups of three, or with a unit."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairweather.errors import UserError
from fairweather.ingest.containers.table import Cells
from fairweather.ingest.units import common_name

_PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
#: 1,013 and 1.013 are a thousand in some countries and one in others.
_EITHER = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_MARKED = r"[-+]?[0-9]*[.,][0-9]+(?:[eE][-+]?[0-9]+)?"
#: A plain space parts thousands only after one digit: `162 374` may be two numbers.
_GROUPED = re.compile(
    r"[-+]?(?:[1-9]|[1-9]\d\d?(?! ))(?P<group>[.,' \u2019\u00a0\u202f])\d{3}"
    r"(?P<more>(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?)"
)


def number(text: str, marks: Collection[str] = ".,") -> float:
    """A text's number, or NaN. A mark that is not among `marks` parts thousands if it can."""
    text = re.sub("^[−–] ?", "-", text)
    text = re.sub("[\uff0b-\uff19]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    grouped = _GROUPED.fullmatch(text)
    if grouped and (grouped["more"] or grouped["group"] not in marks):
        text = text.replace(grouped["group"], "")
    text = text.replace(",", ".")
    return float(text) if re.fullmatch(_PLAIN, text) else np.nan


def read_numbers(texts: pd.Series, marks: Collection[str]) -> np.ndarray:
    """`number` of each text, but all at once for the plain ones."""
    cells = pa.array(texts)
    if "," in marks:
        cells = pc.replace_substring(cells, ",", ".")
    plain = _matching(cells, _PLAIN)
    if "." not in marks:
        plain &= ~_matching(pa.array(texts), _EITHER.replace("[.,]", r"\."))
    numbers = np.empty(len(texts))
    numbers[plain] = cells.filter(plain).cast(pa.float64()).to_numpy()
    numbers[~plain] = [number(text, marks) for text in pa.array(texts).filter(~plain).to_pylist()]
    return np.where(np.isfinite(numbers), numbers, np.nan)


def numbers_of(cells: Cells) -> np.ndarray:
    """Each row's number, for a first look: any point or comma is a decimal mark."""
    return cells.rows(read_numbers(cells.texts, ".,"))


def decimal_marks(texts: pd.Series) -> set[str]:
    """The marks that some of these numbers use in a way that can only be decimal."""
    cells = pa.array(texts)
    sure = _matching(cells, _MARKED) & ~_matching(cells, _EITHER)
    sure |= _matching(cells, r"[-+]?[0-9]+(?:(?:\.[0-9]{3})+,|(?:,[0-9]{3})+\.)[0-9]+")
    return {mark for mark in ".," if _matching(cells.filter(sure), f".*[{mark}][^.,]*").any()}


def column_marks(texts: pd.Series, in_file: set[str], limits: np.ndarray | None) -> set[str]:
    """A column's decimal marks: by its own numbers, what is possible, or the other columns."""
    if "," not in in_file and not texts.str.contains(",", regex=False).any():
        return {"."}
    if marks := decimal_marks(texts):
        return marks
    for mark in ".,":
        unsure = texts[_matching(pa.array(texts), _EITHER.replace("[.,]", f"[{mark}]"))]
        decimal, thousands = (
            limits is None or bool(((r >= min(limits)) & (r <= max(limits))).any())
            for r in (read_numbers(unsure, {mark}), read_numbers(unsure, set()))
        )
        if len(unsure) and decimal == thousands and not in_file and mark == ",":
            raise UserError(
                f"'{unsure.iloc[0]}' may have a decimal comma or a thousands separator. "
                "Set the source's `decimal` to ',' or '.'."
            )
        if decimal if decimal != thousands else mark in (in_file or {"."}):
            marks.add(mark)
    return marks


def suffixes(texts: pd.Series) -> pd.Series:
    """What follows the number in each text that has more: `%` for `65 %`."""
    found = texts[texts.str.match(r"[-+−]?[\d.,]*\d\s*[^\d\s.,eE]")]
    return found.str.replace(r"^[-+−]?[\d.,]*\d\s*", "", regex=True)


def without_unit(texts: pd.Series, unit: str | None) -> pd.Series:
    """`65 %` is 65 where the column is in percent."""
    if (after := suffixes(texts)).empty:
        return texts
    own = common_name(unit or "") or unit or ""
    same = [each for each in after.unique() if common_name(each) in (own, "inch" * (own == "inHg"))]
    bare = texts[after.index[after.isin(same)]].str.replace(r"^(.?[\d.,]*\d).*", r"\1", regex=True)
    return texts.mask(texts.index.isin(bare.index), bare)


def _matching(cells: pa.Array, pattern: str) -> np.ndarray:
    return np.array(pc.match_substring_regex(cells, f"^(?:{pattern})$"), bool)
