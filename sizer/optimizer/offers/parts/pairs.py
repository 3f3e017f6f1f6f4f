"""The servers and sets of drives of one branch that go together, and can still win."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sizer.optimizer.offers.parts.branches import PartsBranch, board_floors
from sizer.optimizer.offers.parts.chunks import cheapest_first
from sizer.physics.arrays import Floats, Indices, Mask
from sizer.physics.rules.fit import vcpu_cap

# Pairs that are listed at once.
_FIRST_CELLS, _MOST_CELLS = 32_768, 524_288


class Pairs(NamedTuple):
    server: Indices
    drives: Indices
    floors: Floats
    """A bound on the two, with licences."""
    whole: Floats
    """With the cheapest memory and ports too."""

    def take(self, rows: Indices | Mask) -> "Pairs":
        return Pairs(self.server[rows], self.drives[rows], self.floors[rows], self.whole[rows])


def pairs_of(branch: PartsBranch, ceiling: Callable[[], float]) -> Iterator[Pairs]:
    """A few servers at a time, the cheapest first, so that their designs lower the ceiling for the rest."""
    space, options, tables = branch.space, branch.options, branch.space.tables
    chassis = branch.split.clusters * options.nodes * space.chassis_surcharge
    server_floors = options.hosts[tables.host_of] + chassis
    servers, drives = np.flatnonzero(np.isfinite(server_floors)), np.flatnonzero(np.isfinite(options.drives))
    shapes, shape_of = np.unique(tables.shape_of[servers], return_inverse=True)
    sizes, size_of = np.unique(tables.raw_gb[drives], return_inverse=True)
    licences = space.licences.floor(
        branch.scheme.editions, branch.split.clusters, options.nodes, sizes, shapes[:, None]
    )
    others = board_floors(space, options.memory)[tables.host_of[servers]] + options.ports.min()
    hosts = server_floors[servers] + others + licences.min(axis=1)[shape_of]
    least = hosts + options.drives.min()
    least_w = tables.memories.fixed_w[np.isfinite(options.memory)].min()
    first, most = (max(cells // len(drives), 1) for cells in (_FIRST_CELLS, _MOST_CELLS))
    for rows in cheapest_first(least, first, most, ceiling):
        near = np.flatnonzero(hosts[rows[0]] + options.drives[drives] <= ceiling())
        some, sets = servers[rows], drives[near]
        floors = (
            server_floors[some, None] + options.drives[sets] + licences[np.ix_(shape_of[rows], size_of[near])]
        )
        whole = floors + others[rows, None]
        node = replace(
            tables.ideal, compute=tables.compute.take(some[:, None]), storage=tables.storage.take(sets)
        )
        heaviest = branch.split.heaviest[:1]
        fitting = (
            tables.in_bays(some[:, None], sets)
            # Each drive takes cores for its controller, which rules out most cheap pairs.
            & space.could_pass(branch.scheme, heaviest, space.hardest, node, options.nodes, [vcpu_cap])
            & space.could_fit_racks(some[:, None], options.nodes, tables.drives.fixed_w[sets] + least_w)
        )
        row, column = np.nonzero(np.isfinite(whole) & (whole <= ceiling()) & fitting)
        yield Pairs(some[row], sets[column], floors[row, column], whole[row, column])


def least_pair(branch: PartsBranch, ceiling: float) -> float:
    """A bound on the branch; infinite if none of it is under the ceiling."""
    least = math.inf

    def falling() -> float:
        return min(least, ceiling)

    for pairs in pairs_of(branch, falling):
        least = pairs.whole.min(initial=least)
    return least
