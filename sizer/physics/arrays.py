"""Columns of numbers that broadcast against each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Figure = float | NDArray[np.floating[Any]]
"""A number for one design, or an array with a number for each of many."""
Flags = bool | np.bool_ | Mask
"""Yes or no for one design, or for each of many."""
Rows = Indices | Mask | slice | int

TINY = 1e-9


def slack(utilization: Figure) -> Figure:
    """The idle share. At saturation it is tiny, so that times become huge without becoming NaN."""
    return np.maximum(1 - utilization, TINY)


def largest(figures: Iterable[Figure]) -> Figure:
    return reduce(np.maximum, figures)


def smallest(figures: Iterable[Figure]) -> Figure:
    return reduce(np.minimum, figures)


def take(figure: Figure, rows: Rows) -> Figure:
    """These rows of an array. A single number stands for every row."""
    return figure[rows] if isinstance(figure, np.ndarray) and figure.ndim else figure


@dataclass(frozen=True)
class Columns:
    """A table in which each field is a column."""

    @classmethod
    def stack(cls, rows: Sequence[Self]) -> Self:
        names = [field.name for field in fields(cls)]
        return cls(**{name: np.array([getattr(row, name) for row in rows], float) for name in names})

    def take(self, rows: Rows) -> Self:
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})


def at_most_one_of(rows: Floats, others: Floats) -> Mask:
    """Which rows are, in every column, at most some one of the others."""
    return np.asarray(np.any(np.all(rows[:, None] <= others, axis=2), axis=1))


def least_where(figures: Figure, allowed: Mask) -> Floats:
    """Along the last axis; infinite where nothing is allowed."""
    least: Floats = np.where(allowed, figures, np.inf).min(axis=-1, initial=np.inf)
    return least


def distinct_rows(table: Floats) -> tuple[Floats, Indices]:
    """As `np.unique` along the rows, with the inverse. That is four times as slow."""
    order = np.lexsort(table.T[::-1])
    rows = table[order]
    first = np.ones(len(rows), bool)
    first[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    place = np.empty(len(rows), np.intp)
    place[order] = np.cumsum(first) - 1
    return rows[first], place
