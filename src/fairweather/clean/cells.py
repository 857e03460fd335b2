"""The ingested table's columns as numbers, with a flag for each cell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairweather.clean.readings import FLAGS
from fairweather.record.variables import Variable
from fairweather.resample import MISSING, OK

#: Where a value came from, each further from a reading than the last.
SOURCES = pd.Index(["observed", "adjusted", "calibrated", "filled"])


@dataclass(frozen=True)
class Cells:
    """One variable's column of the ingested table, as numbers."""

    value: np.ndarray
    flag: np.ndarray
    words: pd.Index | None
    """For a text variable, the text for which each number stands."""
    source: np.ndarray | None = None
    """For a published record that is read again, each value's place in `SOURCES`."""


def encode(table: pd.DataFrame, variables: dict[str, Variable]) -> tuple[dict[str, Cells], list]:
    """Each variable's cells, and the names of the flag codes."""
    names = list(FLAGS)
    cells = {}
    for name, variable in variables.items():
        if name not in table:
            continue
        words = None
        if variable.text:
            codes, words = pd.factorize(table[name])
            value = np.where(codes < 0, np.nan, codes)
        else:
            value = table[name].to_numpy(dtype=float)
        flag = np.where(np.isnan(value), MISSING, OK).astype(np.int16)
        if f"{name}_flag" in table:
            given = pd.Categorical(table[f"{name}_flag"])
            names += [reason for reason in given.categories if reason not in names]
            for code, reason in enumerate(given.categories):
                flag[given.codes == code] = names.index(reason)
        told = table.get(f"{name}_source")
        source = None if told is None else SOURCES.get_indexer(told).clip(0).astype(np.int8)
        cells[name] = Cells(value, flag, words, source)
    return cells, names
