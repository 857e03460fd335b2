"""Whole pieces of work, spread over processes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

PieceT = TypeVar("PieceT")
ResultT = TypeVar("ResultT")


def parallel_map(
    work: Callable[[PieceT], ResultT], pieces: Iterable[PieceT], workers: int
) -> Iterator[ResultT]:
    """Each piece's result, in order. Each has one thread, so none depends on `workers`."""
    if workers == 1:
        yield from map(work, pieces)
        return
    from joblib import Parallel, delayed, parallel_config  # slow to import

    with parallel_config("loky", inner_max_num_threads=1):
        yield from Parallel(workers, return_as="generator")(map(delayed(work), pieces))
