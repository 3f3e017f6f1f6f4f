"""Cuts from packing: VMs that do not fit on some hosts do not fit on smaller ones either."""

import math
from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np

from sizer.optimizer.offers.parts.branches import PartsBranch
from sizer.physics.arrays import Floats, Indices, Mask

# What the heuristics find `hard` is, after the exact search, `proved` or `undecided`.
Proof = Literal["proved", "hard", "undecided"]


class PackingCut(NamedTuple):
    room: Floats
    """Cores, memory and GPUs for guests."""
    proof: Proof
    surcharge: float = math.inf
    """The least that guest licences add to a candidate's value; infinite where the VMs do not fit at all."""
    shape: int | None = None
    """A surcharge is for servers that licences see as alike."""


class PackingCuts:
    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], list[PackingCut]] = defaultdict(list)

    def of(self, branch: PartsBranch) -> list[PackingCut]:
        space = branch.space
        return self._known[
            space.platform.id, space.guest_licences, branch.split.clusters, float(branch.options.nodes)
        ]

    def hits(
        self,
        branch: PartsBranch,
        rooms: Floats,
        server: Indices,
        values: Floats,
        ceiling: float,
        proof: Proof,
    ) -> Mask:
        """Which of these designs a cut with this proof puts above the ceiling."""
        surcharges = self.surcharges(branch, rooms, server, proof, -np.inf)
        hits: Mask = (surcharges == np.inf) | (values + surcharges > ceiling)
        return hits

    def surcharges(
        self, branch: PartsBranch, rooms: Floats, server: Indices, proof: Proof, uncut: float = 0
    ) -> Floats:
        """The most that a cut with this proof adds to each of these designs."""
        surcharges = np.full(len(server), uncut, float)
        for cut in self.of(branch):
            if cut.proof != proof:
                continue
            hit = np.asarray((rooms <= cut.room).all(axis=1))
            if cut.shape is not None:
                hit &= branch.space.tables.shape_of[server] == cut.shape
            surcharges[hit] = np.maximum(surcharges[hit], cut.surcharge)
        return surcharges
