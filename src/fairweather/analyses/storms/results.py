"""The result tables. The page reads these, and so needs no method's code."""

from typing import NamedTuple

import pandas as pd

#: The columns that name a pass.
KEYS = ["site", "record"]


class Results(NamedTuple):
    """A row an event, a row a storm, and points along each storm's curve: see docs/storms.md."""

    events: pd.DataFrame
    catalogue: pd.DataFrame
    curves: pd.DataFrame


class Evaluation(NamedTuple):
    """The tables of the comparison. `search` and `noise` need labels, and are empty without."""

    scores: pd.DataFrame
    timings: pd.DataFrame
    search: pd.DataFrame
    noise: pd.DataFrame
    stages: pd.DataFrame
    evidence: pd.DataFrame
    study: pd.DataFrame
