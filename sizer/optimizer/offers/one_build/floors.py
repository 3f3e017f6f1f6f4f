"""What a branch of the search over parts costs at least with each of some builds, as rows of its tables."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sizer.optimizer.offers.one_build.builds import Builds
from sizer.optimizer.offers.parts.branches import (
    Branch,
    ClusterCountBranch,
    NodeCountBranch,
    PartsBranch,
    board_floors,
)
from sizer.optimizer.offers.parts.candidates import Candidates, priced, rooms_of
from sizer.optimizer.offers.parts.cuts import PackingCuts
from sizer.optimizer.offers.parts.passing import passing_rows
from sizer.optimizer.offers.parts.tables import PartRows, PartTables
from sizer.physics.arrays import Figure, Floats, Indices, least_where
from sizer.physics.node import Node
from sizer.physics.rules import fit


def fewest_nodes(branch: NodeCountBranch, builds: Builds) -> Floats:
    """Of the branch's counts, the first with enough cores and memory once the drives have taken theirs."""
    space, nodes = branch.space, branch.options.nodes[:, None]
    asked = (branch.split.heaviest, space.hardest, _node(space.tables, builds), nodes)
    roomy = space.could_pass(space.schemes[0], *asked, [fit.vcpu_cap, fit.memory])
    return least_where(nodes.T, roomy.T)


def floors_of(branch: Branch, builds: Builds, fewest: Figure = 0) -> Floats:
    """On at least `fewest` nodes: from the parts' prices, and the branch's tests of each part by itself."""
    space, tables = branch.space, branch.space.tables
    host = tables.host_of[builds.server]
    if isinstance(branch, ClusterCountBranch):
        if math.isinf(branch.bound):
            return np.full(len(host), np.inf)
        drives = 0 if builds.drives is None else space.drives_floor[builds.drives]
        return branch.relaxed.with_parts(branch.clusters * space.subset.copies, host, drives)
    options, clusters = branch.options, branch.split.clusters
    nodes = np.reshape(options.nodes, (-1, 1))
    hosts, memory, drives, ports = map(
        np.atleast_2d, (options.hosts, options.memory, options.drives, options.ports)
    )
    if builds.memory is None:
        hosts = hosts + board_floors(space, memory)
    by_server = hosts[:, tables.host_of] + clusters * nodes * space.chassis_surcharge
    floors = by_server[:, builds.server]
    if builds.memory is not None:
        floors += memory[:, builds.memory]
    if builds.nics is None:
        floors += ports.min(axis=1, keepdims=True)
    else:
        by_nics = np.full(ports.shape, np.inf)
        np.minimum.at(by_nics.T, tables.nic_set, ports.T)
        floors += by_nics[:, builds.nics]
    editions = space.editions if isinstance(branch, NodeCountBranch) else branch.scheme.editions
    shape = tables.shape_of[builds.server]
    if builds.drives is None:
        floors += drives.min(axis=1, keepdims=True)
        raw_gb = np.where(np.isfinite(drives), tables.raw_gb, tables.raw_gb.max()).min(axis=1, keepdims=True)
        floors += space.licences.floor(editions, clusters, nodes, raw_gb)[:, shape]
    else:
        floors += drives[:, builds.drives]
        # Licences see only a server's shape and the raw capacity, and many builds are alike in those.
        _, one, alike = np.unique(
            tables.raw_gb[builds.drives] * len(tables.shapes) + shape, return_index=True, return_inverse=True
        )
        raw_gb = tables.raw_gb[builds.drives[one]]
        floors += space.licences.floor(editions, clusters, nodes, raw_gb, shape[one])[:, alike]
    least: Floats = floors.min(axis=0, initial=np.inf, where=nodes >= fewest)
    return least


def tested(leaf: PartsBranch, builds: Builds, floors: Floats, cuts: PackingCuts) -> Floats:
    """The floors once the parts are held to every rule together, with what the packings so far add."""
    space, tables = leaf.space, leaf.space.tables
    if builds.is_whole:
        floors = _exact_values(leaf, builds)
    else:
        asked = (leaf.split.heaviest[:1], space.hardest, _node(tables, builds), leaf.options.nodes)
        floors = np.where(space.could_pass(leaf.scheme, *asked), floors, np.inf)
    if cuts.of(leaf):
        floors = floors + cuts.surcharges(
            leaf, rooms_of(leaf, _node(tables, builds)), builds.server, "proved"
        )
    return floors


def _node(tables: PartTables, builds: Builds) -> Node:
    """With ideal parts for those that are open, and for the ports."""
    node = replace(tables.ideal, compute=tables.compute.take(builds.server))
    if builds.drives is not None:
        node = replace(node, storage=tables.storage.take(builds.drives))
    return node if builds.memory is None else replace(node, memory_gib=tables.memory_gib[builds.memory])


def candidates_with(leaf: PartsBranch, builds: Builds) -> Iterator[Candidates]:
    """Of whole builds, with every switch and edition that passes."""
    server, drives, memory, nics = builds.chosen
    tables, nodes = leaf.space.tables, float(leaf.options.nodes)
    usable = np.isfinite(leaf.options.ports) & tables.slots_fit[server]
    row, ports = np.nonzero(usable & (tables.nic_set == nics[:, None]))
    choice = PartRows(server[row], memory[row], drives[row], ports)
    if len(row):
        choice, utilizations = passing_rows(leaf.space, leaf.scheme, leaf.split, nodes, choice)
    if len(choice.server):
        yield from priced(leaf, choice, utilizations, lambda: math.inf)


def _exact_values(leaf: PartsBranch, builds: Builds) -> Floats:
    """If the VMs pack."""
    tables = leaf.space.tables
    sizes = [len(table.rows) for table in (tables.servers, tables.drives, tables.memories, tables.ports)]

    def numbers(columns: list[Indices]) -> Indices:
        return np.ravel_multi_index(columns, sizes)

    own = numbers(builds.chosen)
    order, values = np.argsort(own), np.full(len(own), np.inf)
    for candidates in candidates_with(leaf, builds):
        server, memory, drives, ports = candidates.choice
        places = np.searchsorted(own, numbers([server, drives, memory, tables.nic_set[ports]]), sorter=order)
        np.minimum.at(values, order[places], candidates.values)
    return values
