"""The source of offers that keep installed hosts: lowest bound first, over sets of hosts and new builds."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sizer.judge.designs.completion import INSTALLED_SLOTS
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Platform
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.grouping import WorkloadSet
from sizer.optimizer.offers.installed.fleet import fleets_of
from sizer.optimizer.offers.installed.floors import Floors
from sizer.optimizer.offers.installed.shortlist import Candidate, Shortlist
from sizer.optimizer.offers.parts.space import spaces_of
from sizer.optimizer.offers.prices import DualPrices
from sizer.optimizer.offers.source import Found, Goal, Window
from sizer.physics.arrays import Figure, Floats, Indices
from sizer.physics.node import Node

# A step of the search gives the steps below it, each with a lower bound on its offers.
Step = Callable[[], Iterator[tuple[float, "Step"]]]
_FIRST_BUILDS = 16


class InstalledSearch:
    """Each subset gets one cluster. GPU work is left out, as installed hosts are not known to have any."""

    def __init__(
        self, problem: Problem, subset: WorkloadSet, platforms: Sequence[Platform], prices: DualPrices
    ) -> None:
        self._prices = prices
        wanted = problem.request.reuse.hosts and not subset.demand.jobs
        spaces = (
            (x for x in spaces_of(problem, subset, platforms, prices) if not x.is_empty) if wanted else ()
        )
        fleets = (fleet for space in spaces for fleet in fleets_of(space))
        self._roots: list[tuple[Floors, bool, Floats]] = []
        for floors in (Floors(fleet) for fleet in fleets if len(fleet.sets) and fleet.possible.any()):
            fleet = floors.fleet
            enough = fleet.suffices & fleet.is_possible(fleet.sets.sum(axis=1))
            self._roots.append((floors, False, np.where(enough, floors.of_sets(expanded=False), np.inf)))
            if len(fleet.server):
                self._roots.append((floors, True, floors.of_sets(expanded=True)))
        self.bound = min((float(bounds.min()) for *_, bounds in self._roots), default=math.inf)

    def cheapest(self, ceiling: float, work: WorkBudget, goal: Goal) -> Found:
        return self._walk(Shortlist(self._prices, ceiling, work, goal))

    def within(self, ceiling: float, work: WorkBudget, window: Window) -> Found:
        return self._walk(Shortlist(self._prices, ceiling, work, Goal(), window))

    def _walk(self, shortlist: Shortlist) -> Found:
        order, heap = itertools.count(), []
        for floors, expanded, bounds in self._roots:
            for row in np.flatnonzero(np.isfinite(bounds) & (bounds <= shortlist.ceiling())).tolist():
                branch = _SetBranch(floors, row, shortlist)
                step: Step = partial(branch.expanded, 0, bounds[row]) if expanded else branch.alone
                heap.append((float(bounds[row]), next(order), step))
        heapq.heapify(heap)
        while heap and heap[0][0] <= shortlist.ceiling():
            if shortlist.must_stop:
                return shortlist.found(heap[0][0])
            bound, _, step = heapq.heappop(heap)
            for floor, child in step():
                if math.isfinite(floor):
                    heapq.heappush(heap, (max(floor, bound), next(order), child))
        return shortlist.found(math.inf)


class _SetBranch:
    """The clusters that keep one set of hosts."""

    def __init__(self, floors: Floors, row: int, shortlist: Shortlist) -> None:
        self.floors, self.fleet, self.row, self.shortlist = floors, floors.fleet, row, shortlist
        self.counts = self.fleet.sets[row]

    def _is_outdone(self, floor: float) -> bool:
        return self.shortlist.is_outdone(self.floors, self.counts, floor)

    def alone(self) -> Iterator[tuple[float, Step]]:
        new = np.zeros(1)
        values = self.floors.without_ports(self.counts, None, new)
        yield (
            float(values[0] + self.floors.ports(self.counts, new).min()),
            partial(self._judged, None, new, values),
        )

    def expanded(self, more: int, bound: float) -> Iterator[tuple[float, Step]]:
        """With `more` new nodes than the fewest whose totals would do."""
        fleet, floors, kept = self.fleet, self.floors, self.counts.sum()
        if self._is_outdone(bound):
            return
        new = fleet.fewest_new(self.row) + more
        self.shortlist.work.count(len(new) // 20)
        later = np.where(
            kept + new < fleet.space.node_counts[-1], floors.of_builds(self.counts, new + 1), np.inf
        ).min()
        yield later, partial(self.expanded, more + 1, later)
        wanted = floors.of_builds(self.counts, new) <= self.shortlist.ceiling()
        if len(builds := np.flatnonzero(wanted & fleet.is_possible(kept + new))):
            new = new[builds]
            values = floors.without_ports(self.counts, builds, new)
            sizes, size_of = np.unique(new, return_inverse=True)
            with_ports = values + floors.ports(self.counts, sizes).min(axis=1)[size_of]
            order = np.argsort(with_ports, kind="stable")
            columns = (builds[order], new[order], values[order], with_ports[order])
            yield with_ports[order[0]], partial(self._batch, *columns, _FIRST_BUILDS)

    def _batch(
        self, builds: Indices, new: Floats, values: Floats, with_ports: Floats, size: int
    ) -> Iterator[tuple[float, Step]]:
        if self._is_outdone(with_ports[0]):
            return
        if len(builds) > size:
            yield (
                with_ports[size],
                partial(self._batch, builds[size:], new[size:], values[size:], with_ports[size:], 4 * size),
            )
        yield from self._judged(builds[:size], new[:size], values[:size])

    def _judged(self, builds: Indices | None, new: Floats, values: Floats) -> Iterator[tuple[float, Step]]:
        """Runs the whole physics on these builds, with all ports that stay under the ceiling."""
        fleet, space, tables = self.fleet, self.fleet.space, self.fleet.space.tables
        whole = values[:, None] + self.floors.ports(self.counts, new)
        fits = np.array([ports.nic_count <= INSTALLED_SLOTS for ports in tables.ports.rows]) & np.isfinite(
            whole
        )
        if builds is not None:
            fits &= tables.slots_fit[fleet.server[builds]]
        rows, ports = np.nonzero(fits & (whole <= self.shortlist.ceiling()))
        if not len(rows) or self._is_outdone(whole[rows, ports].min()):
            return
        network, ones = tables.network.take(ports), np.ones(len(rows))
        kinds: list[tuple[Figure, Node]] = [
            (count, replace(node, network=network))
            for count, node in zip(self.counts, fleet.nodes, strict=True)
            if count
        ]
        if builds is not None:
            kinds.insert(0, (new[rows], fleet.new_node(builds[rows], ports)))
        for scheme in fleet.schemes:
            self.shortlist.work.count(len(kinds) * (len(rows) + 1000))
            judgement = space.judge_cluster(space.cluster(scheme, *kinds), space.subset.demand)
            passing = np.flatnonzero(judgement.passes() & (ones > 0))
            orders = set()
            for place in passing.tolist():
                row, port = rows[place], int(ports[place])
                if builds is None and space.arrays:
                    # Of the ports that the hosts already have, the first wins the tie.
                    wiring = tables.wiring_of[port]
                    if (order := (whole[row, port], wiring, self.floors.bought_with(port))) in orders:
                        continue
                    orders.add(order)
                build = None if builds is None else int(builds[row])
                candidate = Candidate(
                    self.floors, self.counts, scheme, build, int(new[row]), port, whole[row, port]
                )
                yield candidate.floor, partial(self._verified, candidate)

    def _verified(self, candidate: Candidate) -> Iterator[tuple[float, Step]]:
        if not self._is_outdone(candidate.floor):
            self.shortlist.consider(candidate)
        yield from ()
