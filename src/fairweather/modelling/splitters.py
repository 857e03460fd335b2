"""Folds that look like use. Each has scikit-learn's `split()`, and a label for the scores.

All take a table of rows, with the columns that they name, and yield positions in it.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Positions = NDArray[np.intp]
Split = tuple[Positions, Positions]


class Splitter:
    """A validation scheme that tests each row once, in the fold that `assign` gives it."""

    @property
    @abstractmethod
    def label(self) -> str:
        """What is held out, as the column `validation` of the scores says it."""

    def assign(self, rows: pd.DataFrame) -> Positions:
        """Each row's fold."""
        raise NotImplementedError

    def split(self, rows: pd.DataFrame, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """The positions of the training rows and of the test rows, for each fold."""
        fold = self.assign(rows)
        for number in np.unique(fold):
            yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)

    def get_n_splits(self, rows: pd.DataFrame, y: Any = None, groups: Any = None) -> int:
        """The number of folds that these rows give."""
        return sum(1 for _ in self.split(rows))


@dataclass(frozen=True)
class TimeBlocks(Splitter):
    """Blocks of `time`, dealt to the folds in turn so that each fold sees every season.

    Given the rows' `step`, blocks shorten until a short record has one for each fold.
    """

    length: timedelta
    folds: int
    step: timedelta | None = None
    label = "held-out time"

    def assign(self, rows: pd.DataFrame) -> Positions:
        length = self.length
        if self.step:
            length = max(self.step, min(length, rows["time"].nunique() * self.step / self.folds))
        return time_blocks(rows["time"], length) % self.folds


@dataclass(frozen=True)
class RowBlocks(Splitter):
    """Contiguous blocks of each `site`'s rows, for a table that is in order but has no clock."""

    folds: int
    label = "held-out blocks"

    def assign(self, rows: pd.DataFrame) -> Positions:
        own, site = rows.groupby("site")["site"], pd.factorize(rows["site"], sort=True)[0]
        block = own.cumcount() * self.folds // own.transform("size")
        return (site + block.to_numpy()) % self.folds


@dataclass(frozen=True)
class Groups(Splitter):
    """Whole values of a column, such as `site`, `monitor` or `year`, dealt in turn."""

    column: str
    folds: int

    @property
    def label(self) -> str:
        return f"held-out {self.column}{'es' if self.column.endswith('s') else 's'}"

    def assign(self, rows: pd.DataFrame) -> Positions:
        return pd.factorize(rows[self.column], sort=True)[0] % self.folds


@dataclass(frozen=True)
class ShuffledRows(Splitter):
    """Rows at random. Those that are equal in all the columns `together` share a fold."""

    folds: int
    seed: int
    together: Sequence[str] = ()

    @property
    def label(self) -> str:
        return "held-out rows" if self.together else "shuffled rows"

    def assign(self, rows: pd.DataFrame) -> Positions:
        fold = np.random.default_rng(self.seed).permutation(len(rows)) % self.folds
        if not self.together:
            return fold
        twins = pd.util.hash_pandas_object(rows[list(self.together)], index=False).to_numpy()
        return pd.Series(fold).groupby(twins).transform("first").to_numpy()


@dataclass(frozen=True)
class Crossed(Splitter):
    """Two schemes at once: a test row shares neither's fold with any training row."""

    first: Splitter
    second: Splitter

    @property
    def label(self) -> str:
        return f"{self.first.label} and {self.second.label.removeprefix('held-out ')}"

    def split(self, rows: pd.DataFrame, y: Any = None, groups: Any = None) -> Iterator[Split]:
        first, second = self.first.assign(rows), self.second.assign(rows)
        for a, b in product(np.unique(first), np.unique(second)):
            if len(test := np.flatnonzero((first == a) & (second == b))):
                yield np.flatnonzero((first != a) & (second != b)), test


@dataclass(frozen=True)
class RollingOrigin(Splitter):
    """The future. Each fit knows the rows before one of `origins`, and is tested up to the next.

    Rows are in order of time. With `window`, a fit knows only that many of the latest.
    """

    origins: Sequence[int]
    window: int | None = None
    label = "rolling origin"

    def split(self, rows: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        for origin, until in pairwise([*self.origins, len(rows)]):
            first = max(origin - self.window, 0) if self.window else 0
            yield np.arange(first, origin), np.arange(origin, until)


def time_blocks(times: Any, length: timedelta) -> Positions:
    """Number the blocks of time, each `length` long, that `times` fall in, skipping empty ones."""
    index = pd.DatetimeIndex(times)
    return np.unique((index - index.min()) // length, return_inverse=True)[1]


Estimate = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


def cross_fit(estimate: Estimate, rows: pd.DataFrame, splitter: Splitter) -> pd.DataFrame:
    """What `estimate(train, test)` returns for each fold, with its `validation` and `fold`.

    `estimate` should call the very functions that train and apply the model in use.
    """
    parts = (estimate(rows.iloc[train], rows.iloc[test]) for train, test in splitter.split(rows))
    return pd.concat(
        part.assign(validation=splitter.label, fold=fold) for fold, part in enumerate(parts)
    )
