"""Lower bounds on the whole order, for many node builds at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.grouping import WorkloadGroup, WorkloadSet
from sizer.optimizer.master.pricing_round import PricingRound
from sizer.optimizer.offers.one_build.builds import Builds
from sizer.optimizer.offers.one_build.tree import BuildTree
from sizer.optimizer.offers.prices import EPSILON
from sizer.physics.arrays import Floats, Indices, Mask


class Bounded(NamedTuple):
    builds: Builds
    floors: dict[WorkloadSet, Floats]
    """On the value of each subset's offers with each build."""
    totals: Floats
    """On the objective of every order with each build."""

    def take(self, rows: Indices | Mask) -> "Bounded":
        floors = {subset: each[rows] for subset, each in self.floors.items()}
        return Bounded(self.builds.take(rows), floors, self.totals[rows])


class BuildBounds:
    """A round of pricing in which every subset must take the same build."""

    def __init__(self, free: PricingRound, trees: Mapping[WorkloadSet, BuildTree], work: WorkBudget) -> None:
        self._free, self._trees, self._work = free, trees, work
        # The largest group rules out most builds.
        self._groups = sorted(free.groups, key=lambda group: -group.partitions(free.floor.__getitem__)[-1][0])

    def start(self, builds: Builds, floors: Mapping[WorkloadSet, Floats] | None = None) -> Bounded:
        """`floors` are those of the builds with one part fewer."""
        known = floors or self._free.floor
        floors = {x: np.maximum(known[x], tree.relaxed(builds)) for x, tree in self._trees.items()}
        totals = sum(group.covers(floors)[-1] for group in self._groups) - self._free.prices.constant
        return Bounded(builds, floors, np.asarray(totals))

    def tightened(self, bounded: Bounded, target: float, *, judged: bool) -> Bounded:
        """Without the builds that cannot get under the target."""
        for group in self._groups:
            bounded = bounded.take(bounded.totals < target - EPSILON / 2)
            if len(bounded.totals) and not self._work.exhausted:
                self._tighten(bounded, group, target, judged)
        return bounded.take(bounded.totals < target - EPSILON / 2)

    def _tighten(self, bounded: Bounded, group: WorkloadGroup, target: float, judged: bool) -> None:
        builds, floors, totals = bounded
        covers = group.covers(floors)
        others = totals - covers[-1]
        best = {subset: np.full(len(totals), np.inf) for subset in group.subsets.values()}
        most = target - others
        for subset in group.subsets.values():
            rest = np.broadcast_to(covers[group.everything ^ subset.kinds], len(totals))
            rows = np.flatnonzero(floors[subset] + rest < most - EPSILON / 100)
            if not len(rows):
                continue
            ceilings = most[rows] - rest[rows]
            least = self._trees[subset].least(builds.take(rows), ceilings, self._work, judged=judged)
            best[subset][rows] = least
            floors[subset][rows] = np.maximum(floors[subset][rows], np.minimum(least, ceilings))
            covers, most = group.covers(floors), np.minimum(most, group.covers(best)[-1])
        totals[:] = others + covers[-1]
