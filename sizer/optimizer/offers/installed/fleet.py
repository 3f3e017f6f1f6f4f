"""The installed hosts that can form one cluster, and the sets of them that are searched."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import product

import numpy as np

from sizer.judge.designs.build import drives_of, owned_node
from sizer.judge.designs.owned import Kept, OwnedKind, owned_kinds
from sizer.judge.request.problem import Problem
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.physics.arrays import TINY, Figure, Floats, Indices, Mask, largest
from sizer.physics.node import Compute, Node, Storage
from sizer.physics.policy import STEADY

# Up to this many, every set of a fleet's hosts is tried. Beyond it, only runs of them in order of size.
MOST_SETS = 5000


def is_exhaustive(counts: Sequence[int]) -> bool:
    return math.prod(count + 1 for count in counts) <= MOST_SETS


def fleets_of(space: SearchSpace) -> Iterator["Fleet"]:
    """One for each vendor of CPUs, and each layout of drives, that the site has."""
    problem, platform = space.problem, space.platform
    here, alike = problem.sites.hosts_for(space.subset.demand.workloads[0]), defaultdict(list)
    for kind in problem.once(owned_kinds).values():
        departs = "certified_hardware" in problem.followed and any(kind.departures(platform))
        if kind.hosts in here and not departs and (drives := drives_of(kind, platform)):
            alike[kind.vendor, drives.layout.id, kind.hosts.name * platform.identical_nodes].append(kind)
    for (_, layout, _), kinds in alike.items():
        if len(kinds) == len(here) or not problem.request.reuse.keep_all:
            known, arrays = problem.once(_known_fleets), space.arrays and space.arrays.members
            if (key := (space.subset, platform.id, arrays, kinds[0].hosts.name)) not in known:
                known[key] = Fleet(space, kinds, layout)
            yield known[key].within(space)


def _known_fleets(_: Problem) -> dict[object, "Fleet"]:
    """Neither guest licences nor prices change a fleet."""
    return {}


class Fleet:
    def __init__(self, space: SearchSpace, kinds: Sequence[OwnedKind], layout: str) -> None:
        self.space, self.kinds, tables = space, kinds, space.tables
        self.schemes = [x for x in space.schemes if x.layouts is None or layout in x.layouts]
        self.nodes = [owned_node(kind, space.platform, tables.ideal.network) for kind in kinds]
        expands = (
            space.arrays and space.problem.request.reuse.new_hosts and not space.platform.identical_nodes
        )
        joins = np.array([bool(expands) and row.cpu.vendor == kinds[0].vendor for row in tables.servers.rows])
        self.server, self.memory = np.nonzero(tables.board_fits[tables.board_of] & joins[:, None])
        """The rows of the part tables for each build of a new node that could join them."""

    def within(self, space: SearchSpace) -> "Fleet":
        """For a space that differs only in its prices and guest licences."""
        if len(self.sets):
            # The copy shares these, so they are worked out once.
            _ = self.possible, self.suffices
        other = copy(self)
        other.space = space
        return other

    @cached_property
    def sets(self) -> Floats:
        """How many of each kind (column) each set (row) keeps."""
        counts = [kind.hosts.count for kind in self.kinds]
        if self.space.problem.request.reuse.keep_all:
            sets = np.array([counts], float)
        elif is_exhaustive(counts):
            sets = np.array(list(product(*(range(count + 1) for count in counts)))[1:], float)
        else:
            order = sorted(
                range(len(counts)), key=lambda k: -self.kinds[k].hosts.cores * self.kinds[k].hosts.memory_gib
            )
            hosts = np.eye(len(counts))[np.repeat(order, np.array(counts)[order])]
            starts = np.cumsum([0, *np.array(counts)[order][:-1]])
            sets = np.vstack([hosts[start:].cumsum(axis=0) for start in starts])
        return np.asarray(sets[sets.sum(axis=1) <= self.space.node_counts[-1]])

    def kept(self, counts: Floats) -> tuple[Kept, ...]:
        return tuple(Kept(kind, int(count)) for kind, count in zip(self.kinds, counts, strict=True) if count)

    def new_node(self, builds: Indices | slice, ports: Indices | None = None) -> Node:
        tables = self.space.tables
        network = tables.ideal.network if ports is None else tables.network.take(ports)
        compute, memory_gib = tables.compute.take(self.server[builds]), tables.memory_gib[self.memory[builds]]
        return Node(compute, memory_gib, tables.ideal.storage, network)

    def _sizes(self, node: Node) -> list[Figure]:
        """What a host gives of each thing that adds up: cores under the caps, memory, speed and VMs."""
        space = self.space
        cores, memory_gib, *_ = space.rooms(node)
        speed = node.compute.cores * node.compute.core_score * space.problem.planning.max_cpu_utilization
        most_vms = space.problem.search_policy.max_vms_per_host or max(space.subset.demand.total.vms, 1)
        return [np.maximum(size, TINY) + 0 * speed for size in (cores, memory_gib, speed, most_vms)]

    @cached_property
    def new_sizes(self) -> Floats:
        """By resource (row) and new build (column)."""
        return np.array(self._sizes(self.new_node(slice(None))))

    @cached_property
    def new_rooms(self) -> Floats:
        """For each new build (row), what the packing sees of it."""
        return np.array(self.space.rooms(self.new_node(slice(None)))).T

    @cached_property
    def shortfalls(self) -> Floats:
        """By set, resource, and how many of the tolerated failures take a new node in place of a kept one."""
        space, spares = self.space, self.space.problem.request.tolerate.nodes
        total = (
            space.subset.demand.with_headroom(space.problem.search_policy.headroom).on(space.platform).total
        )
        needs = (total.cap_cores, total.resident_gib(space.platform.memory), total.cpu_score, total.vms)
        short = np.zeros((len(self.sets), len(needs), spares + 1))
        for resource, sizes in enumerate(np.array([self._sizes(node) for node in self.nodes]).T):
            order = np.argsort(-sizes)
            larger = self.sets[:, order].cumsum(axis=1) - self.sets[:, order]
            for lost in range(spares + 1):
                left = self.sets[:, order] - np.clip(lost - larger, 0, self.sets[:, order])
                short[:, resource, spares - lost] = needs[resource] * (1 - 1e-8) - left @ sizes[order]
        return short

    @cached_property
    def suffices(self) -> Mask:
        """The sets whose totals would do with no new node."""
        return np.asarray((self.shortfalls[:, :, 0] <= 0).all(axis=1))

    def fewest_new(self, row: int) -> Floats:
        """For each new build, the fewest with which this set's totals would do."""
        short = self.shortfalls[row]
        needed = (
            lost + np.ceil(short[resource, lost] / self.new_sizes[resource])
            for resource, lost in zip(*np.nonzero(short > 0), strict=True)
        )
        fewest = max(self.possible.argmax() - self.sets[row].sum(), 1)
        return np.asarray(largest([np.full(len(self.server), fewest, float), *needed]))

    @cached_property
    def possible(self) -> Mask:
        """By the number of nodes: whether that many could pass, if each had the best of every figure."""
        space, tables = self.space, self.space.tables
        rows = [tables.ideal, *self.nodes]
        best = Node(
            Compute.stack([node.compute for node in rows]).ideal(),
            max(float(node.memory_gib) for node in rows),
            Storage.stack([node.storage for node in rows]).ideal(),
            tables.ideal.network,
        )
        possible, counts = np.zeros(space.platform.max_nodes + 2, bool), space.node_counts
        for scheme in self.schemes:
            passing = space.could_pass(scheme, [space.subset.demand], [STEADY, *space.hardest], best, counts)
            possible[counts[passing].astype(int)] = True
        return possible

    def is_possible(self, nodes: Figure) -> Mask:
        return np.asarray(self.possible[np.minimum(nodes, len(self.possible) - 1).astype(int)])
