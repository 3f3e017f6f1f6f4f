"""A tree of ever tighter lower bounds: number of clusters, then node count, then scheme, then parts.

Each part is tested with ideal parts in the place of the others. The cheapest parts that pass bound the cost.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.grouping import Split
from sizer.optimizer.offers.parts.chunks import chunks
from sizer.optimizer.offers.parts.relaxed_bound import RelaxedBound
from sizer.optimizer.offers.parts.scheme_filter import SchemeFilter
from sizer.optimizer.offers.parts.screening import Screening
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.physics.arrays import Floats, Indices, Mask, least_where, take
from sizer.physics.node import Node
from sizer.physics.policy import Condition
from sizer.physics.rules import MEMORY_RULES
from sizer.pricing.rates import Cents

# Node counts whose bounds lie within this factor of the lowest are refined in one call of the physics.
# The factor grows each time that a branch has to be visited again.
_FIRST_SPREAD = 1.15
# A scheme's parts are first tested only as far as this share above its bound.
_NEAR = 0.05


@dataclass(frozen=True)
class Options:
    """For each node count (row), a lower bound with each option (column); infinite where that fails."""

    nodes: Floats
    hosts: Floats
    """In the cheapest chassis. With guest licences, but without memory or platform licences."""
    memory: Floats
    drives: Floats
    ports: Floats
    guests: Cents
    owned_packs: Mapping[str, Floats]
    """Of the guest licences that entitlements cover, which `guests` leaves out. Both are by shape."""

    def take(self, rows: Indices | Mask | int) -> "Options":
        guests = Cents(take(self.guests.capex, rows), take(self.guests.opex, rows))
        return Options(
            self.nodes[rows],
            self.hosts[rows],
            self.memory[rows],
            self.drives[rows],
            self.ports[rows],
            guests,
            {sku: packs[rows] for sku, packs in self.owned_packs.items()},
        )


@dataclass(frozen=True)
class PartsBranch:
    """A leaf of the tree, with its platform, number of clusters, scheme and node count. Parts are open."""

    space: SearchSpace
    split: Split
    scheme: Tiers
    options: Options
    bound: float
    scheme_filter: SchemeFilter
    paired: bool = False
    """Its place in the walk already allows for which servers go with which drives."""


@dataclass(frozen=True)
class SchemeBranch:
    """The node counts of one scheme, bounded by the rules that need no I/O."""

    space: SearchSpace
    split: Split
    scheme: Tiers
    options: Options
    scheme_filter: SchemeFilter
    spread: float = _FIRST_SPREAD
    covered: float = -math.inf
    """Every design up to this value is in an earlier leaf."""

    @cached_property
    def host_floors(self) -> Floats:
        """Each host with its cheapest memory, and with licences for the smallest drives."""
        space, options, tables = self.space, self.options, self.space.tables
        raw_gb = np.minimum(least_where(tables.raw_gb, np.isfinite(options.drives)), tables.raw_gb.max())
        editions = self.scheme.editions
        licences = space.licences.floor(
            editions, self.split.clusters, options.nodes[:, None], raw_gb[:, None]
        )
        floors: Floats = (
            options.hosts + board_floors(space, options.memory) + licences[:, tables.shape_of[tables.hosts]]
        )
        return floors

    @cached_property
    def bounds(self) -> Floats:
        bounds: Floats = (
            self.host_floors.min(axis=1) + self.options.drives.min(axis=1) + self.options.ports.min(axis=1)
        )
        return bounds

    @cached_property
    def bound(self) -> float:
        return max(float(self.bounds.min(initial=np.inf)), self.covered)

    def children(self, ceiling: float, work: WorkBudget) -> Iterator["SchemeBranch | PartsBranch"]:
        """Tests the parts for the most promising node counts against every rule. The other counts wait."""
        if math.isfinite(self.covered):
            yield from self.with_all_parts(ceiling, work)
        elif self.scheme_filter.admits(self.scheme):
            # The best design is mostly near the bound, so the many parts that cost far more wait too.
            near = min(self.bound + _NEAR * abs(self.bound), ceiling)
            if near < ceiling:
                yield replace(self, covered=near)
            yield from replace(self, options=self._screened(near, work))._leaves()

    def with_all_parts(self, ceiling: float, work: WorkBudget) -> Iterator["SchemeBranch | PartsBranch"]:
        """Its children, with every part tested that is under the ceiling."""
        if not self.scheme_filter.admits(self.scheme):
            return
        now = self.bounds <= min(ceiling, self.bound * self.spread)
        later = ~now & (self.bounds <= ceiling) & np.isfinite(self.bounds)
        if later.any():
            yield replace(self, options=self.options.take(later), spread=self.spread**3)
        refined = replace(self, options=self._tested(now, ceiling, work))
        if not len(refined.options.nodes):
            self.scheme_filter.suspect()
        if math.isinf(refined.bound):
            self.scheme_filter.dead_end(self.scheme, work)
        yield from refined._leaves()

    def _leaves(self) -> Iterator[PartsBranch]:
        for row in np.flatnonzero(np.isfinite(self.bounds)).tolist():
            options, bound = self.options.take(row), self.bounds[row]
            yield PartsBranch(self.space, self.split, self.scheme, options, bound, self.scheme_filter)

    def _screened(self, ceiling: float, work: WorkBudget) -> Options:
        """Looser than `_tested`, and far quicker."""
        rows = self.bounds <= ceiling
        options = self.options.take(rows)
        kinds = (self.host_floors[rows], options.drives, options.ports)
        extra = np.hstack([each - each.min(axis=1, keepdims=True) for each in kinds])
        wanted = extra <= (ceiling - self.bounds[rows])[:, None]
        screening = Screening.of(self.space, self.split)
        passing = screening.passing_parts(self.space, self.scheme, options.nodes, wanted, work)
        hosts, drives, ports = np.split(passing, np.cumsum([each.shape[1] for each in kinds[:2]]), axis=1)
        return replace(
            options,
            hosts=np.where(hosts, options.hosts, np.inf),
            drives=np.where(drives, options.drives, np.inf),
            ports=np.where(ports, options.ports, np.inf),
        )

    def _tested(self, rows: Mask, ceiling: float, work: WorkBudget) -> Options:
        space, tables, options = self.space, self.space.tables, self.options.take(rows)
        spare = (ceiling - self.bounds[rows])[:, None]
        ideal = tables.ideal

        def test(floors: Floats, node_of: Callable[[Indices], Node], states: list[Condition]) -> Mask:
            passing: Mask = np.isfinite(floors) & (floors <= floors.min(axis=1, keepdims=True) + spare)
            for cells in chunks(np.flatnonzero(passing)):
                count, option = np.unravel_index(cells, passing.shape)
                work.count(len(count))
                asked = (self.split.heaviest[:1], states, node_of(option), options.nodes[count])
                passing[count, option] = space.could_pass(self.scheme, *asked)
            return passing

        drives = test(
            options.drives,
            lambda rows: replace(ideal, storage=tables.storage.take(rows)),
            space.steady_and_hardest,
        )
        if not drives.any():
            return options.take(np.zeros(0, np.intp))
        # Each test leaves fewer options, so the ideal part for the next test is less generous.
        ideal = replace(ideal, storage=tables.storage.take(np.flatnonzero(drives.any(axis=0))).ideal())
        ports = test(
            options.ports, lambda rows: replace(ideal, network=tables.network.take(rows)), space.hardest
        )
        hosts = test(
            self.host_floors[rows],
            lambda rows: replace(ideal, compute=tables.host_compute.take(rows)),
            space.hardest,
        )
        node = replace(ideal, memory_gib=tables.memory_gib)
        nodes = options.nodes[:, None]
        dimms = space.could_pass(self.scheme, self.split.heaviest, space.hardest, node, nodes, MEMORY_RULES)
        return replace(
            options,
            hosts=np.where(hosts, options.hosts, np.inf),
            memory=np.where(dimms, options.memory, np.inf),
            drives=np.where(drives, options.drives, np.inf),
            ports=np.where(ports, options.ports, np.inf),
        )


def board_floors(space: SearchSpace, memory_floors: Floats) -> Floats:
    """For each host, the cheapest memory that it takes."""
    tables = space.tables
    return least_where(memory_floors[..., None, :], tables.board_fits)[..., tables.board_of[tables.hosts]]


@dataclass(frozen=True)
class ClusterCountBranch:
    """This number of clusters at each site and, unless `exactly`, every larger one."""

    space: SearchSpace
    relaxed: RelaxedBound
    scheme_filter: SchemeFilter
    clusters: int
    exactly: bool = False

    @cached_property
    def bound(self) -> float:
        return (
            self.relaxed.bound(self.clusters * self.space.subset.copies, exactly=self.exactly)
            if self.clusters <= self.space.subset.most_clusters
            else math.inf
        )

    def children(self, ceiling: float, work: WorkBudget) -> Iterator["ClusterCountBranch | NodeCountBranch"]:
        if not any(map(self.scheme_filter.admits, self.space.schemes)):
            return
        if not self.exactly:
            # Spreading the VMs takes long, and the tighter bound often shows that it can wait.
            yield from (replace(self, clusters=self.clusters + 1), replace(self, exactly=True))
            return
        space, tables, split = self.space, self.space.tables, self.space.subset.split(self.clusters)
        screening = Screening.of(space, split)
        room = screening.room(space, work)
        cheapest_node = space.server_floor.min() + space.memory_floor.min() + space.drives_floor.min()
        live = space.allows(room.nodes) & (room.nodes * split.clusters * cheapest_node <= ceiling)
        if not live.any():
            if math.isinf(ceiling):
                self.scheme_filter.suspect()
            return
        nodes, costs = room.nodes[live], screening.guest_costs(space, room)
        guests = Cents(*(take(cents, live) for cents in costs.cents))
        owned_packs = {sku: packs[live] for sku, packs in costs.owned_packs.items()}
        guest_floors = space.licences.guest_value(guests, owned_packs) + np.zeros_like(guests.capex)
        all_nodes = split.clusters * nodes[:, None]
        host_floors = (
            all_nodes * space.host_floor
            + space.guest_energy_floor[tables.hosts]
            + space.claim_value
            + guest_floors[:, tables.shape_of[tables.hosts]]
        )
        options = Options(
            nodes=nodes,
            hosts=np.where(room.hosts[live], host_floors, np.inf),
            memory=np.where(room.memory[live], all_nodes * space.memory_floor, np.inf),
            drives=all_nodes * space.drives_floor,
            ports=split.clusters * space.ports_floor(nodes[:, None]),
            guests=guests,
            owned_packs=owned_packs,
        )
        yield NodeCountBranch(space, split, options, self.scheme_filter, self.relaxed)


@dataclass(frozen=True)
class NodeCountBranch:
    """One number of clusters, bounded by the servers and memory that each node count needs."""

    space: SearchSpace
    split: Split
    options: Options
    scheme_filter: SchemeFilter
    relaxed: RelaxedBound
    spread: float = _FIRST_SPREAD**2

    @cached_property
    def _bounds(self) -> Floats:
        space, options, tables = self.space, self.options, self.space.tables
        nodes, clusters = options.nodes[:, None], self.split.clusters
        raw_gb = np.maximum(tables.raw_gb.min(), self.relaxed.raw_gb / (clusters * nodes))
        licences = space.licences.floor(space.editions, clusters, nodes, raw_gb)
        hosts = (
            options.hosts + board_floors(space, options.memory) + licences[:, tables.shape_of[tables.hosts]]
        )
        drives = np.maximum(options.drives.min(axis=1), self.relaxed.storage(options.nodes))
        bounds: Floats = hosts.min(axis=1) + drives + options.ports.min(axis=1)
        return bounds

    @cached_property
    def bound(self) -> float:
        return float(self._bounds.min(initial=np.inf))

    def children(self, ceiling: float, work: WorkBudget) -> Iterator["NodeCountBranch | SchemeBranch"]:
        space, now = self.space, self._bounds <= min(ceiling, self.bound * self.spread)
        later = ~now & (self._bounds <= ceiling) & np.isfinite(self._bounds)
        if later.any():
            yield replace(self, options=self.options.take(later), spread=self.spread**3)
        options = self.options.take(now)
        screening, any_holds = Screening.of(space, self.split), False
        for scheme in filter(self.scheme_filter.admits, space.schemes):
            protected = options.take(screening.protected(space, scheme, options.nodes))
            if len(protected.nodes):
                roomy = screening.roomy_drives(space, scheme, protected.nodes, work)
                protected = replace(protected, drives=np.where(roomy, protected.drives, np.inf))
                yield SchemeBranch(space, self.split, scheme, protected, self.scheme_filter)
                any_holds = any_holds or bool(roomy.any())
        if not any_holds and math.isinf(ceiling) and not later.any():
            self.scheme_filter.suspect()


Branch = ClusterCountBranch | NodeCountBranch | SchemeBranch | PartsBranch
