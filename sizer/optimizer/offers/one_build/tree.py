"""One subset's tree of branches, grown once and walked for many builds at a time."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sizer.optimizer.budget import FEW_RULES, WorkBudget
from sizer.optimizer.offers.one_build.builds import BuildNumbers, Builds
from sizer.optimizer.offers.one_build.floors import candidates_with, fewest_nodes, floors_of, tested
from sizer.optimizer.offers.parts.branches import (
    Branch,
    ClusterCountBranch,
    NodeCountBranch,
    PartsBranch,
    SchemeBranch,
)
from sizer.optimizer.offers.parts.cuts import PackingCuts
from sizer.optimizer.offers.parts.shortlist import Shortlist
from sizer.optimizer.offers.parts.window import WindowShortlist
from sizer.optimizer.offers.prices import EPSILON, DualPrices
from sizer.optimizer.offers.source import Found, Goal, Window
from sizer.physics.arrays import Floats, Indices

# What bounding one branch counts as beside its builds, in configurations judged.
_BRANCH_WORK = 30


class Waiting(NamedTuple):
    """The builds that a branch could still make cheaper."""

    rows: Indices
    """Among those that the walk was given."""
    builds: Builds
    """As rows of the branch's tables."""
    floors: Floats
    fewest: Floats
    """Nodes in each cluster, once the number of clusters is fixed."""

    def under(self, ceilings: Floats, bound: float = -math.inf) -> "Waiting":
        near = np.isfinite(self.floors) & (np.maximum(self.floors, bound) <= ceilings[self.rows])
        return Waiting(self.rows[near], self.builds.take(near), self.floors[near], self.fewest[near])


class BuildTree:
    """`ceiling` gives the most that an offer for the subset may be worth, with any build."""

    def __init__(
        self, roots: Sequence[ClusterCountBranch], numbers: BuildNumbers, ceiling: Callable[[], float]
    ) -> None:
        self._roots, self._numbers, self._ceiling = roots, numbers, ceiling
        self._children: dict[int, list[Branch]] = {}
        self.cuts = PackingCuts()
        """What failed to pack on one build holds for the others."""

    def relaxed(self, builds: Builds) -> Floats:
        """The coarsest bound for each build."""
        least = np.full(len(builds.server), np.inf)
        for root in self._roots:
            own, fits = self._numbers.in_tables(builds, root.space.tables)
            least[fits] = np.minimum(least[fits], floors_of(root, own.take(fits)))
        return least

    def least(self, builds: Builds, ceilings: Floats, work: WorkBudget, *, judged: bool) -> Floats:
        """For each build, a bound on its offers. It is infinite where none is under the build's ceiling."""
        least, ceilings = np.full(len(ceilings), np.inf), ceilings.copy()
        for end, (rows, own, floors, _) in self.walk(builds, ceilings, work, judged=judged):
            if judged and isinstance(end, PartsBranch):
                work.count(len(rows))
                floors = tested(end, own, floors, self.cuts)
            least[rows] = np.minimum(least[rows], floors)
            # Most schemes tie, so a build only goes on to branches that could make it cheaper.
            ceilings[rows] = np.minimum(ceilings[rows], floors - EPSILON / 100)
        return least

    def walk(
        self, builds: Builds, ceilings: Floats, work: WorkBudget, *, judged: bool = True
    ) -> Iterator[tuple[Branch, Waiting]]:
        """Gives the leaves, cheapest first, while the caller lowers `ceilings`.

        Unless `judged`, it also ends at a scheme whose parts would take the whole physics to test.
        """
        order = itertools.count()
        heap: list[tuple[float, int, Branch, Waiting]] = []

        def push(branch: Branch, waiting: Waiting) -> None:
            rows, own, floors, fewest = waiting.under(ceilings, branch.bound)
            if not len(rows):
                return
            work.count(_BRANCH_WORK + len(rows) // FEW_RULES)
            if isinstance(branch, NodeCountBranch) and not fewest.any():
                fewest = fewest_nodes(branch, own)
            floors = np.maximum(floors, floors_of(branch, own, fewest))
            if len((waiting := Waiting(rows, own, floors, fewest).under(ceilings)).rows):
                heapq.heappush(heap, (waiting.floors.min(), next(order), branch, waiting))

        for root in self._roots:
            own, fits = self._numbers.in_tables(builds, root.space.tables)
            rows = np.flatnonzero(fits)
            push(root, Waiting(rows, own.take(rows), np.full(len(rows), root.bound), np.zeros(len(rows))))
        while heap:
            _, _, branch, waiting = heapq.heappop(heap)
            if not len((waiting := waiting.under(ceilings)).rows):
                continue
            is_new = id(branch) not in self._children
            if isinstance(branch, PartsBranch) or (
                isinstance(branch, SchemeBranch) and is_new and not judged
            ):
                yield branch, waiting
                continue
            if is_new:
                grow = branch.with_all_parts if isinstance(branch, SchemeBranch) else branch.children
                self._children[id(branch)] = [x for x in grow(self._ceiling(), work) if x.bound < math.inf]
            for child in self._children[id(branch)]:
                push(child, waiting)


class BuildSearch:
    """The offers for one subset that have one whole build, at the prices of its tree."""

    def __init__(self, tree: BuildTree, build: Builds, prices: DualPrices, bound: float) -> None:
        self._tree, self._build, self._prices, self.bound = tree, build, prices, bound

    def cheapest(self, ceiling: float, work: WorkBudget, goal: Goal) -> Found:
        return self._walk(Shortlist(self._prices, ceiling, work, ties=goal.ties, cuts=self._tree.cuts), work)

    def within(self, ceiling: float, work: WorkBudget, window: Window) -> Found:
        return self._walk(WindowShortlist(self._prices, ceiling, work, window, self._tree.cuts), work)

    def _walk(self, shortlist: Shortlist, work: WorkBudget) -> Found:
        ceilings, unexplored = np.array([shortlist.ceiling()]), math.inf
        for leaf, (_, own, floors, _) in self._tree.walk(self._build, ceilings, work):
            assert isinstance(leaf, PartsBranch)
            if shortlist.is_full or work.exhausted:
                unexplored = float(floors[0])
                break
            for candidates in candidates_with(leaf, own):
                shortlist.consider(candidates)
            ceilings[0] = shortlist.ceiling()
        shortlist.finish()
        return Found(shortlist.offers, shortlist.best, min(unexplored, shortlist.undecided))
