"""Tests parts by themselves, with ideal parts in the place of the others.

No price changes a result, so later rounds, windows and alternatives reuse them.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sizer.optimizer.budget import FEW_RULES, WorkBudget
from sizer.optimizer.grouping import Split
from sizer.optimizer.offers.parts.chunks import MOST_JUDGED, chunks
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.physics.arrays import Floats, Mask, least_where
from sizer.physics.rules import CORE_RULES, GPU_RULES, MEMORY_RULES, NODE_COUNT_RULES
from sizer.physics.rules.storage import capacity
from sizer.pricing.rates import Cents

_FAILS, _UNTESTED, _PASSES = -1, 0, 1


class Room(NamedTuple):
    """For each node count (row) at which some host and some memory (columns) have room for the VMs."""

    nodes: Floats
    hosts: Mask
    memory: Mask


class GuestCosts(NamedTuple):
    """For each of a room's node counts (row), by shape."""

    cents: Cents
    owned_packs: Mapping[str, Floats]


class Screening:
    """Of one split on one set of tables. Every search that shares the split has the same policy."""

    def __init__(self, split: Split) -> None:
        self._split = split
        self._room: Room | None = None
        self._guests: dict[tuple[str, ...], GuestCosts] = {}
        self._protected: dict[str, Mask] = {}
        self._roomy: dict[tuple[str, float], Mask] = {}
        self._parts: dict[tuple[str, float], NDArray[np.int8]] = {}

    @classmethod
    def of(cls, space: SearchSpace, split: Split) -> "Screening":
        return split.once((space.tables, space.arrays and space.arrays.members), cls)

    def room(self, space: SearchSpace, work: WorkBudget) -> Room:
        """At every node count of the platform, whatever the request allows."""
        if self._room is None:
            tables = space.tables
            nodes = np.arange(space.problem.request.tolerate.nodes + 1, space.platform.max_nodes + 1.0)
            node = replace(tables.ideal, compute=tables.host_compute, memory_gib=tables.memory_gib)
            asked = (space.schemes[0], self._split.heaviest, space.hardest, node, nodes[:, None])
            hosts = space.could_pass(*asked, (*CORE_RULES, *GPU_RULES))
            memory = space.could_pass(*asked, MEMORY_RULES)
            other_w = least_where(tables.memories.fixed_w, memory) + tables.drives.fixed_w.min()
            hosts = hosts & space.hosts_fit_racks(nodes, other_w)
            work.count((hosts.size + memory.size) // FEW_RULES)
            live = hosts.any(axis=1) & memory.any(axis=1)
            self._room = Room(nodes[live], hosts[live], memory[live])
        return self._room

    def guest_costs(self, space: SearchSpace, room: Room) -> GuestCosts:
        if space.guest_licences not in self._guests:
            asked = (self._split, room.nodes, space.survivors(room.nodes))
            self._guests[space.guest_licences] = GuestCosts(
                space.licences.guest_cents(*asked), space.licences.owned_packs(*asked)
            )
        return self._guests[space.guest_licences]

    def protected(self, space: SearchSpace, scheme: Tiers, nodes: Floats) -> Mask:
        """Which node counts pass the rules that no part affects."""
        if scheme.id not in self._protected:
            every = np.arange(1, space.platform.max_nodes + 1.0)
            asked = (self._split.heaviest[:1], space.steady_and_hardest, space.tables.ideal, every)
            self._protected[scheme.id] = space.could_pass(scheme, *asked, NODE_COUNT_RULES)
        return self._protected[scheme.id][nodes.astype(np.intp) - 1]

    def roomy_drives(self, space: SearchSpace, scheme: Tiers, nodes: Floats, work: WorkBudget) -> Mask:
        """For each node count (row), the sets of drives that the scheme takes and that hold the data."""
        tables = space.tables
        missing = np.array([count for count in nodes.tolist() if (scheme.id, count) not in self._roomy])
        node = replace(tables.ideal, storage=tables.storage)
        for rows in chunks(np.arange(len(missing)), len(tables.raw_gb), FEW_RULES * MOST_JUDGED):
            asked = (self._split.heaviest[-1:], space.steady_and_hardest, node, missing[rows, None])
            roomy = np.empty((len(rows), len(tables.raw_gb)), bool)
            roomy[:] = space.could_pass(scheme, *asked, [capacity])
            work.count(roomy.size // FEW_RULES)
            roomy &= tables.drives.in_layouts(scheme.layouts)
            self._roomy |= {(scheme.id, n): row for n, row in zip(missing[rows].tolist(), roomy, strict=True)}
        return np.array([self._roomy[scheme.id, count] for count in nodes.tolist()])

    def passing_parts(
        self, space: SearchSpace, scheme: Tiers, nodes: Floats, wanted: Mask, work: WorkBudget
    ) -> Mask:
        """Those of the wanted that could pass every rule. Columns are the hosts, the drives and the ports.

        They are judged together, since a call of the physics takes about as long for one as for hundreds.
        """
        keys, untested = [(scheme.id, count) for count in nodes.tolist()], np.zeros(wanted.shape[1], np.int8)
        known = np.array([self._parts.get(key, untested) for key in keys])
        for cells in chunks(np.flatnonzero(wanted & (known == _UNTESTED))):
            count, option = np.unravel_index(cells, wanted.shape)
            work.count(len(cells))
            node = space.tables.with_one_real_part(option)
            passing = space.could_pass(scheme, self._split.heaviest[:1], space.hardest, node, nodes[count])
            known[count, option] = np.where(passing, _PASSES, _FAILS)
        self._parts.update(zip(keys, known, strict=True))
        return np.asarray(wanted & (known == _PASSES))
