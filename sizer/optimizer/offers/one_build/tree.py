"""One subset's tree of branches, grown once and walked for many builds at a time."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sizer.optimizer.budget import FEW_RULES, WorkBudget
from sizer.optimizer.offers.one_build.builds import BuildNumbers, Builds
from sizer.optimizer.offers.one_build.floors import candidates_with, floors_of, tested
from sizer.optimizer.offers.parts.branches import Branch, ClusterCountBranch, PartsBranch, SchemeBranch
from sizer.optimizer.offers.parts.cuts import PackingCuts
from sizer.optimizer.offers.parts.shortlist import Shortlist
from sizer.optimizer.offers.parts.window import WindowShortlist
from sizer.optimizer.offers.prices import EPSILON, DualPrices
from sizer.optimizer.offers.source import Found, Goal, Window
from sizer.physics.arrays import Floats, Indices

# A leaf; which of the builds can still gain from it; those as rows of its tables; and their floors there.
Visit = tuple[PartsBranch, Indices, Builds, Floats]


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
        for leaf, rows, own, floors in self.leaves(builds, ceilings, work):
            work.count(len(rows) if judged else len(rows) // FEW_RULES)
            least[rows] = np.minimum(
                least[rows], values := tested(leaf, own, floors, self.cuts, judged=judged)
            )
            # Most schemes tie, so a leaf is only visited again for a build that it could make cheaper.
            ceilings[rows] = np.minimum(ceilings[rows], values - EPSILON / 100)
        return least

    def leaves(self, builds: Builds, ceilings: Floats, work: WorkBudget) -> Iterator[Visit]:
        """Cheapest first. The caller lowers `ceilings` as it goes."""
        order = itertools.count()
        heap: list[tuple[float, int, Branch, Indices, Builds, Floats]] = []

        def push(branch: Branch, rows: Indices, own: Builds, floors: Floats) -> None:
            if (near := np.maximum(floors, branch.bound) <= ceilings[rows]).any():
                rows, own = rows[near], own.take(near)
                floors = np.maximum(floors[near], floors_of(branch, own))
                if (near := np.isfinite(floors) & (floors <= ceilings[rows])).any():
                    entry = (rows[near], own.take(near), floors[near])
                    heapq.heappush(heap, (floors[near].min(), next(order), branch, *entry))

        for root in self._roots:
            own, fits = self._numbers.in_tables(builds, root.space.tables)
            push(root, np.flatnonzero(fits), own.take(fits), np.full(fits.sum(), -np.inf))
        while heap:
            _, _, branch, rows, own, floors = heapq.heappop(heap)
            if not (near := floors <= ceilings[rows]).any():
                continue
            entry = (rows[near], own.take(near), floors[near])
            if isinstance(branch, PartsBranch):
                yield branch, *entry
                continue
            if id(branch) not in self._children:
                grow = branch.with_all_parts if isinstance(branch, SchemeBranch) else branch.children
                self._children[id(branch)] = [x for x in grow(self._ceiling(), work) if x.bound < math.inf]
            for child in self._children[id(branch)]:
                push(child, *entry)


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
        for leaf, _, own, floors in self._tree.leaves(self._build, ceilings, work):
            if shortlist.is_full or work.exhausted:
                unexplored = float(floors[0])
                break
            for candidates in candidates_with(leaf, own):
                shortlist.consider(candidates)
            ceilings[0] = shortlist.ceiling()
        shortlist.finish()
        return Found(shortlist.offers, shortlist.best, min(unexplored, shortlist.undecided))
