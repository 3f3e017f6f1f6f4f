"""Rules out a scheme for every number of clusters at once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sizer.optimizer.budget import FEW_RULES, WorkBudget
from sizer.optimizer.offers.parts.chunks import chunks
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.physics.arrays import Indices
from sizer.physics.demand import Demand
from sizer.physics.node import Node
from sizer.physics.rules import LOAD_RULES, NODE_COUNT_RULES

# The test with real parts can cost about as much as this many branches, so it waits until they were wasted.
_DEAD_ENDS = 3


class SchemeFilter:
    """A scheme is out if ideal nodes cannot serve one of the hardest VMs, even in a cluster by itself.

    So it is if no real drives and ports could. Most searches end before either matters, so each is only
    tested once there is cause to suspect it.
    """

    def __init__(self, space: SearchSpace) -> None:
        self._space = space
        self._suspected = False
        self._serves: dict[str, bool] = {}
        self._dead_ends: Counter[str] = Counter()

    def suspect(self) -> None:
        self._suspected = True

    def admits(self, scheme: Tiers) -> bool:
        if self._suspected and scheme.id not in self._serves:
            space = self._space
            conditions, ideal = space.steady_and_hardest, space.tables.ideal
            self._serves[scheme.id] = all(
                space.could_pass(scheme, [vm], conditions, ideal, space.node_counts).any()
                for vm in space.subset.extremes
            )
        return self._serves.get(scheme.id, True)

    def dead_end(self, scheme: Tiers, work: WorkBudget) -> None:
        """A branch of this scheme had no design that passes."""
        self._dead_ends[scheme.id] += 1
        # With two tiers, more hot data can lighten a real rebuild, so one VM proves nothing about more.
        due = self._dead_ends[scheme.id] == _DEAD_ENDS and not scheme.cold and self.admits(scheme)
        if due and not all(self._can_rebuild(scheme, vm, work) for vm in self._space.subset.extremes):
            self._serves[scheme.id] = False

    def _can_rebuild(self, scheme: Tiers, vm: Demand, work: WorkBudget) -> bool:
        space = self._space
        tables, ideal = space.tables, space.tables.ideal
        asked = (scheme, [vm], space.hardest)

        counts = space.node_counts
        counts = counts[space.could_pass(*asked, ideal, counts, (*NODE_COUNT_RULES, *LOAD_RULES))][::-1]

        def passing(node: Node, options: int) -> Iterator[Indices]:
            """For each node count in turn."""
            for rows in chunks(np.arange(len(counts)), options):
                holds = space.could_pass(*asked, node, counts[rows, None], LOAD_RULES)
                yield from map(np.flatnonzero, np.broadcast_to(holds, (len(rows), options)))

        all_drives = passing(replace(ideal, storage=tables.storage), len(tables.drives.rows))
        all_ports = passing(replace(ideal, network=tables.network), len(tables.ports.rows))
        for nodes, drives, ports in zip(counts, all_drives, all_ports, strict=True):
            for some in chunks(drives, len(ports)) if len(ports) else ():
                work.count(len(some) * len(ports) // FEW_RULES)
                if work.exhausted or space.could_rebuild(scheme, vm, nodes, some, ports).any():
                    return True
        return False
