"""The source of offers that are built from catalog parts: branch and bound, lowest bound first."""

import heapq
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from sizer.judge.request.allowed import must_reuse
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Platform
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.grouping import WorkloadSet
from sizer.optimizer.offers.parts.branches import (
    Branch,
    ClusterCountBranch,
    PartsBranch,
)
from sizer.optimizer.offers.parts.candidates import candidates_of
from sizer.optimizer.offers.parts.pairs import least_pair
from sizer.optimizer.offers.parts.relaxed_bound import RelaxedBound
from sizer.optimizer.offers.parts.scheme_filter import SchemeFilter
from sizer.optimizer.offers.parts.shortlist import BoundOnly, Shortlist
from sizer.optimizer.offers.parts.space import spaces_of
from sizer.optimizer.offers.parts.window import WindowShortlist
from sizer.optimizer.offers.prices import DualPrices
from sizer.optimizer.offers.source import Found, Goal, Window


class PartsSearch:
    def __init__(
        self, problem: Problem, subset: WorkloadSet, platforms: Sequence[Platform], prices: DualPrices
    ) -> None:
        barred = problem.request.quoted_only or must_reuse(problem, subset.demand)
        spaces = () if barred else spaces_of(problem, subset, platforms, prices)
        self._prices = prices
        relaxed = [(space, RelaxedBound(space)) for space in spaces if not space.is_empty]
        self.roots = [
            ClusterCountBranch(space, bound, SchemeFilter(space), bound.fewest_clusters)
            for space, bound in relaxed
        ]
        self.bound = min((root.bound for root in self.roots), default=math.inf)

    def cheapest(self, ceiling: float, work: WorkBudget, goal: Goal) -> Found:
        kind = BoundOnly if goal.bound_only else Shortlist
        return _walk(self.roots, kind(self._prices, ceiling, work, ties=goal.ties), work, needed=goal.needed)

    def within(self, ceiling: float, work: WorkBudget, window: Window) -> Found:
        return _walk(self.roots, WindowShortlist(self._prices, ceiling, work, window), work, needed=False)


def _walk(start: Sequence[Branch], shortlist: Shortlist, work: WorkBudget, *, needed: bool) -> Found:
    """Shows the shortlist every candidate under its ceiling, until no branch that is left can matter."""
    order = itertools.count()
    heap: list[tuple[float, int, Branch]] = [(branch.bound, next(order), branch) for branch in start]
    heapq.heapify(heap)

    def must_stop() -> bool:
        return shortlist.is_full or work.exhausted or (work.spent and (bool(shortlist.offers) or not needed))

    def ceiling() -> float:
        return -math.inf if must_stop() else shortlist.ceiling()

    unexplored = math.inf
    while heap and math.isfinite(heap[0][0]) and heap[0][0] <= shortlist.ceiling():
        bound, _, branch = heapq.heappop(heap)
        if isinstance(branch, PartsBranch) and not branch.paired:
            # Judging a leaf takes far longer than pairing its parts, which often shows that it can wait.
            tighter = max(least_pair(branch, shortlist.ceiling()), bound)
            heapq.heappush(heap, (tighter, next(order), replace(branch, paired=True)))
        elif isinstance(branch, PartsBranch):
            for candidates in candidates_of(branch, ceiling, shortlist.promising, work):
                shortlist.consider(candidates)
        elif not must_stop():
            for child in branch.children(shortlist.ceiling(), work):
                heapq.heappush(heap, (max(child.bound, bound), next(order), child))
        if must_stop():
            unexplored = bound
            break
    shortlist.finish()
    return Found(shortlist.offers, shortlist.best, min(unexplored, shortlist.undecided))
