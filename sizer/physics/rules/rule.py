"""What a rule declares. Every rule is an inequality: what is needed must not exceed its limit."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from sizer.physics.arrays import Figure, Flags
from sizer.physics.assessment import Assessment
from sizer.physics.node import Fact
from sizer.physics.situation import Situation

# Sums in another order must not turn an exact fit into a failure.
TOLERANCE = 1e-9
SHARE = "share"


class Check(NamedTuple):
    """One rule, measured in one state."""

    rule: str
    needed: Figure
    limit: Figure
    subject: str | None = None
    """The workload or storage pool that it is about, if just one."""

    @property
    def holds(self) -> Flags:
        # The tolerance goes on the side that is a single number, if one is.
        if isinstance(self.limit, np.ndarray):
            return (self.needed - TOLERANCE) / (1 + TOLERANCE) <= self.limit
        return self.needed <= self.limit * (1 + TOLERANCE) + TOLERANCE


def all_hold(checks: Iterable[Check]) -> Flags:
    passing: Flags = np.True_
    for check in checks:
        # Most checks are single numbers that hold, and combining one with an array is slow.
        if (holds := check.holds) is not True and holds is not np.True_:
            passing = passing & holds
    return passing


class Direction(Enum):
    """How a rule answers better parts. The optimizer's bounds use it in the way that this allows."""

    MONOTONE = "A better part never makes it fail."
    MONOTONE_WHEN_RELAXED = "That holds only for its optimistic form, on the relaxed physics."
    NOT_MONOTONE = "A better part can make it fail, so no bound uses it."


Measured = Iterable[tuple[Figure, Figure] | tuple[Figure, Figure, str | None]]
"""What is needed and its limit; once, or with a subject for each workload or pool."""
Measure = Callable[[Assessment], Measured]
Applies = Callable[[Situation], object]


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    """Clients see it in findings, so it never changes."""
    measure: Measure
    label: str
    unit: str
    remedy: str
    needs: frozenset[Fact]
    """Where one of these facts is unknown, the rule is not assessed."""
    direction: Direction
    applies: Applies | None
    """Whether the request and the state call for it; always, if this is None."""
    setting: str | None
    """The request field that a user changes to move its limit."""
    structural: bool
    """It is met or not: being at its limit says nothing about headroom."""


def rule(
    label: str,
    unit: str,
    remedy: str,
    *,
    needs: Iterable[Fact],
    direction: Direction,
    applies: Applies | None = None,
    setting: str | None = None,
    structural: bool = False,
) -> Callable[[Measure], Rule]:
    """Makes a rule of a function. Its name is the rule's, and its docstring states the inequality."""

    def declared(measure: Measure) -> Rule:
        facts = frozenset(needs)
        return Rule(
            measure.__name__, measure, label, unit, remedy, facts, direction, applies, setting, structural
        )

    return declared


def in_steady_state(at: Situation) -> bool:
    return at.condition.is_steady
