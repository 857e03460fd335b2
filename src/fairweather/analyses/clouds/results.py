"""The result tables and the names in them. The page reads these, and so needs no model's code."""

from typing import NamedTuple

import pandas as pd

from fairweather.modelling.splitters import ShuffledRows, TimeBlocks
from fairweather.settings import DAY, HOUR, format_duration

#: Models: the commonest class; the sky at an outage's edges; the weather too; and the form's.
MAJORITY, PERSISTENCE, CONTEXT = "majority", "persistence", "context"
SINGLE_READING = "single_reading"

HELD_OUT, SHUFFLED = TimeBlocks.label, ShuffledRows(folds=2, seed=0).label

#: Gaps shorter than a block in which the model in use is scored too, by their `validation`.
SHORT_GAPS = {f"held-out gaps of {format_duration(gap)}": gap for gap in (HOUR, 6 * HOUR, DAY)}

#: A record with fewer observed night steps gets no model, and so no scores.
FEWEST_STEPS = 100


class Results(NamedTuple):
    """The filled record and its totals, then the scores. docs/clouds.md gives the columns."""

    cloudiness: pd.DataFrame
    nights: pd.DataFrame
    months: pd.DataFrame
    thresholds: pd.DataFrame
    choice: pd.DataFrame
    scores: pd.DataFrame
    confusion: pd.DataFrame
    held_out: pd.DataFrame
    reliability: pd.DataFrame
    sweeps: pd.DataFrame
    sample: pd.DataFrame
    tree: pd.DataFrame
    importances: pd.DataFrame
