"""Proves the best order whose nodes all have one build, by branching on that build part by part."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Platform
from sizer.optimizer.grouping import WorkloadGroup, WorkloadSet
from sizer.optimizer.master.build_bounds import Bounded, BuildBounds
from sizer.optimizer.master.column_generation import ColumnGeneration
from sizer.optimizer.master.problem import CENTS
from sizer.optimizer.offers.one_build.builds import BuildNumbers
from sizer.optimizer.offers.one_build.tree import BuildSearch, BuildTree
from sizer.optimizer.offers.parts.chunks import MOST_JUDGED, cheapest_first
from sizer.optimizer.offers.parts.search import PartsSearch
from sizer.optimizer.offers.prices import EPSILON, DualPrices

# How far above the bound without the limit each pass looks, as a share of it.
_REACHES = (0.5, 3, math.inf)
# Until an order is in sight, so few builds are followed at a time.
_FIRST_BUILDS = 8
_MOST_BOUNDED = 32_768


def branches_on_builds(problem: Problem) -> bool:
    """Quoted nodes and installed hosts are in no table of parts, so they are left to windows."""
    return problem.request.limits.max_builds == 1 and not (problem.quoted or problem.request.reuse.hosts)


class BuildBranching(ColumnGeneration):
    """Pricing gives the bound without the limit, as ever. Branching then takes the place of windows."""

    _reach = math.inf
    """Of the present pass: builds that are bounded above it wait for the next."""
    _open = math.inf
    """The least bound of a build that this pass could not settle."""

    def solve(self, cutoff: float, *, has_rival: bool) -> None:
        self._has_rival = has_rival
        super().solve(cutoff, has_rival=has_rival)

    def _share_builds(self) -> None:
        """Branching finds better orders sooner."""

    def _close(self, cutoff: float) -> None:
        if self._is_settled(cutoff):
            return
        self._report("Finding one build for all clusters")
        self._cutoff, formulation, free = cutoff, self.formulation, self.round
        homes = {subset: group for group in formulation.groups for subset in group.subsets.values()}
        roots = {
            x: ()
            if x.needs_company
            else PartsSearch(formulation.problem.for_cluster(x.demand), x, self.platforms, free.prices).roots
            for x in homes
        }
        self._numbers = BuildNumbers(root.space.tables for each in roots.values() for root in each)
        self._trees = {
            subset: BuildTree(roots[subset], self._numbers, partial(self._most_for, group, subset))
            for subset, group in homes.items()
        }
        self._bounds = BuildBounds(free, self._trees, self.work)
        for share in _REACHES:
            self._reach, self._open = free.bound + share * max(abs(free.bound), CENTS), math.inf
            self._descend(self._bounds.start(self._numbers.servers()))
            self.bound = max(self.bound, min(self._open, self._aim()))
            if self._target(cutoff) <= self._reach or self._must_stop:
                break

    @property
    def _needs_an_order(self) -> bool:
        return not (self.selection or self._has_rival)

    @property
    def _must_stop(self) -> bool:
        return self.work.exhausted or (self.work.spent and not self._needs_an_order)

    def _aim(self) -> float:
        return min(self._target(self._cutoff), self._reach)

    def _most_for(self, group: WorkloadGroup, subset: WorkloadSet) -> float:
        return self._target(self._cutoff) - self.round.beside(group, subset) + EPSILON

    def _descend(self, bounded: Bounded) -> None:
        bounded = self._bounds.tightened(bounded, self._aim(), judged=False)
        for some in self._batches(bounded, MOST_JUDGED, few=bounded.builds.is_whole):
            some = self._bounds.tightened(some, self._aim(), judged=True)
            if some.builds.is_whole:
                for one in self._batches(some, 1):
                    self._solve_with(one)
                continue
            for parents in self._batches(some, max(_MOST_BOUNDED // self._numbers.choices(some.builds), 1)):
                builds, parent = self._numbers.with_next_part(parents.builds)
                self._descend(self._bounds.start(builds, parents.take(parent).floors))

    def _batches(self, bounded: Bounded, most: int, *, few: bool = False) -> Iterator[Bounded]:
        """Cheapest first, and small while a better order would rule out many of the rest."""
        first = min(_FIRST_BUILDS, most) if few or self._needs_an_order else most
        for rows in cheapest_first(bounded.totals, first, most, lambda: self._aim() - EPSILON / 2):
            if self._must_stop:
                self._open = min(self._open, bounded.totals[rows[0]])
                return
            yield bounded.take(rows)

    def _solve_with(self, one: Bounded) -> None:
        def source(_: Problem, subset: WorkloadSet, __: Sequence[Platform], at: DualPrices) -> BuildSearch:
            return BuildSearch(self._trees[subset], one.builds, at, float(one.floors[subset][0]))

        cutoff = self._aim()
        formulation = replace(self.formulation, sources=[source])
        search = _WithOneBuild(formulation, self.platforms, self.work, self._report, self.round.prices)
        search.solve(cutoff, has_rival=False)
        search.close_gap(cutoff)
        for offer in search.all_offers():
            self._keep(offer)
        if search.selection and search.selection.beats(self.selection):
            self.selection = search.selection
        if not search._is_settled(cutoff):
            self._open = min(self._open, search.bound)


class _WithOneBuild(ColumnGeneration):
    """Its trees hold one set of prices, and its few offers make windows quick."""

    def _price_joining_rows(self, cutoff: float) -> None:
        pass

    def _share_builds(self) -> None:
        pass
