"""The coarsest bound on a subset's cost, for any number of clusters."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sizer.judge.request.allowed import edition_allows
from sizer.model.catalog.licences import Licence
from sizer.model.catalog.platform import Edition
from sizer.model.units import GB, TIB
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.physics.arrays import TINY, Figure, Floats, Indices, distinct_rows, largest, least_where, smallest
from sizer.physics.demand import Demand
from sizer.physics.rules.protection import protection
from sizer.physics.storage import capacity
from sizer.pricing.licences import Guests, guest_packs, host_packs

# A licence is counted for this many, and one pack is taken off, to get a rate that rounding has not raised.
MANY = 10_000


class RelaxedBound:
    """Treats demand as divisible at will, and adds the spare nodes and the switches of each cluster."""

    def __init__(self, space: SearchSpace) -> None:
        tables, demand = space.tables, space.subset.demand
        host_gib = np.asarray(space.rooms(replace(tables.ideal, memory_gib=tables.memory_gib))[1])
        host, dimms = np.nonzero(tables.board_fits[tables.board_of[tables.hosts]])
        server, self._host, self._hosts = tables.hosts[host], host, len(tables.hosts)
        policy = space.problem.search_policy
        total = demand.with_headroom(policy.headroom).total
        by_cores = total.cap_cores / np.maximum(space.host_cores, TINY)
        by_gpus = total.gpus / np.maximum(tables.compute.gpus, 1)
        by_memory = total.resident_gib(space.platform.memory) / np.maximum(host_gib, TINY)
        self._working = np.maximum(np.maximum(by_cores, by_gpus)[server], by_memory[dimms]) * (1 - 1e-8)
        self._working = np.maximum(self._working, total.vms / (policy.max_vms_per_host or math.inf))
        self._each_node = space.host_floor[host] + space.memory_floor[dimms]
        self._fixed = (space.guest_energy_floor + _guest_floor(space))[server] + space.claim_value
        self._spares = space.problem.request.tolerate.nodes
        self._fewest, self._most = max(space.node_counts[0], self._spares + 1), space.node_counts[-1]
        self._each_cluster = space.ports_floor(self._fewest).min()
        self._fewest_drives = space.drives_floor.min()
        drive_sets = _least_drive_sets(space, demand)
        self._storage = (drive_sets * space.drives_floor).min()
        rules, heals = space.platform.capacity, self._spares and space.problem.request.tolerate.self_heal
        # To heal, the survivors alone must hold all of the data, though they may be fuller.
        survivors_share = rules.steady_fill / rules.degraded_fill if heals else 0
        self._healed_storage = self._storage * survivors_share
        self._working = np.maximum(self._working, drive_sets.min() * survivors_share)
        self.raw_gb = float((drive_sets * tables.raw_gb).min())
        """The least raw capacity of all of the subset's clusters."""
        editions = {edition.id: edition for edition in space.editions}
        if not all(edition_allows(edition, 1, self.raw_gb) for edition in editions.values()):
            # More clusters do not help an edition whose limit on capacity is too low for a single VM.
            one_vm = max((_least_drive_sets(space, vm) * tables.raw_gb).min() for vm in space.subset.extremes)
            editions = {name: each for name, each in editions.items() if edition_allows(each, 1, one_vm)}
        caps_gb = [(edition.max_raw_tb or math.inf) * 1000 for edition in editions.values()]
        self.fewest_clusters = max(
            math.ceil(self.raw_gb / max(caps_gb, default=math.inf) / space.subset.copies), 1
        )
        """At each site. Fewer would each have more raw capacity than any edition allows."""
        self._licences = [
            [
                (each[tables.shape_of[server]], fixed)
                for each, fixed in _licence_floors(space, edition, self.raw_gb)
            ]
            for edition in editions.values()
        ]
        self._by_host: dict[int, Floats] = {}
        self._unwaived = [
            [(fee[server], waived[server]) for fee, waived in _unwaived_fees(space, edition)]
            for edition in editions.values()
        ]

    def storage(self, nodes: Figure) -> Figure:
        """A bound on the drives of all clusters, where each has this many nodes."""
        return largest((self._storage, self._healed_storage * nodes / (nodes - self._spares)))

    def bound(self, clusters: int, *, exactly: bool = False) -> float:
        """For this many clusters or more. For `exactly` this many, each has a whole number of nodes."""
        if not self._licences:
            return math.inf
        working = clusters * np.ceil(self._working / clusters) if exactly else self._working
        nodes, rest, drives = self._bounds(clusters, working)
        return float(least_where(rest + drives, (nodes <= clusters * self._most) | (not exactly)))

    def with_parts(self, clusters: int, hosts: Indices, drives_floor: Figure) -> Floats:
        """The bound for each of these hosts, with drives that cost this much in each node."""
        if clusters not in self._by_host:
            nodes, rest, drives = self._bounds(clusters, self._working)
            self._by_host[clusters] = least = np.full((3, self._hosts), np.inf)
            for row, figure in zip(least, (rest + drives, rest, nodes), strict=True):
                np.minimum.at(row, self._host, figure)
            # A host that takes no memory is out by its bound.
            least[2, np.isinf(least[2])] = 0
        whole, rest, nodes = self._by_host[clusters][:, hosts]
        floors: Floats = np.maximum(whole, rest + nodes * drives_floor)
        return floors

    def _bounds(self, clusters: int, working: Floats) -> tuple[Floats, Floats, Figure]:
        """For each host with each memory: its fewest nodes, and bounds on the rest and on the drives."""
        nodes = np.maximum(working + clusters * self._spares, clusters * self._fewest)
        # More and smaller nodes lose less capacity with each spare. The best number balances that against
        # their price, and what they cost beyond `nodes` is counted with the drives.
        spares = clusters * self._spares
        best = spares + np.sqrt(self._healed_storage * spares / np.maximum(self._each_node, TINY))
        more = np.maximum(best - nodes, 0)
        healed = more * self._each_node + self._healed_storage * (nodes + more) / (nodes + more - spares)
        drives = largest((self._storage, healed, nodes * self._fewest_drives))
        licences = smallest(
            largest(nodes * each + fixed for each, fixed in floors)
            + sum(fee * np.maximum(nodes - waived, 0) for fee, waived in fees)
            for floors, fees in zip(self._licences, self._unwaived, strict=True)
        )
        return nodes, nodes * self._each_node + licences + self._fixed + clusters * self._each_cluster, drives


def _least_drive_sets(space: SearchSpace, demand: Demand) -> Floats:
    """For each set of drives, how many nodes with it would hold the data under the leanest usable scheme."""
    tables, rules = space.tables, space.platform.capacity
    if space.arrays:
        return np.zeros(1)
    one_node = replace(tables.ideal, storage=tables.storage)
    asked = ([demand], space.hardest, tables.ideal, space.node_counts[-1], [protection])
    schemes = [scheme for scheme in space.schemes if space.could_pass(scheme, *asked)] or space.schemes
    states = [space.judge(scheme, demand, one_node, 1).steady for scheme in schemes]
    # The fill limit and formatting apply to every GiB; the fixed reserves are left out.
    share = (1 - rules.format_share) * rules.steady_fill / (1 + rules.imbalance_share)
    footprint_gib = smallest(sum(map(capacity.footprint_gib, state.pools)) for state in states)
    return np.asarray(footprint_gib / (tables.storage.raw_gib * share) * (1 - 1e-8))


def _licence_floors(space: SearchSpace, edition: Edition, raw_gb: float) -> Iterator[tuple[Floats, Figure]]:
    """Bounds on an edition's licences: so much for each node, by shape, and so much for the capacity."""
    packs = space.licences.packs(edition, space.licences.hosts(MANY), 1)
    each = {sku: np.maximum(count - 1, 0) / MANY for sku, count in packs.items()}
    by_shape, tib = np.zeros(len(space.tables.shapes)), raw_gb * GB / TIB
    prices = [space.prices]
    if space.subset.alone:
        # A lone subset pays for its add-on TiB exactly, so any price for a TiB gives a bound.
        prices = [replace(space.prices, per_tib={}), space.prices.with_scarce_capacity(packs)]
    for at in prices:
        # The included capacity rounds up by less than one TiB.
        capacity_value = at.licence_value(dict.fromkeys(packs, 0), max(tib - 1, 0))
        yield at.licence_value(each, 0) + by_shape, capacity_value


def _unwaived_fees(space: SearchSpace, edition: Edition) -> Iterator[tuple[Floats, Floats]]:
    """By server, for each fee that a guest licence waives: its price a node, and the nodes that escape it.

    Those are the nodes whose guest licence `_guest_floor` counts. Any other pays the fee, or the licence.
    """
    each, prices = space.subset.demand.each, space.prices
    for product, members, guests in space.subset.guest_needs:
        licence = space.licences.offered[product][0]
        if licence.waives in edition.licences and not (licence.counts_guests or licence.vms_per_set):
            ways = (licence, space.problem.licences[licence.waives])
            fee = smallest(prices.least_per_pack(x.sku) * _packs_per_host(space, x) for x in ways)
            cores = np.sum(guests.counts * guests.vcpus * each.cap_cores[members] / each.vcpus[members])
            yield np.asarray(fee) * (1 - 1e-8), cores / np.maximum(space.host_cores, 1)


def _packs_per_host(space: SearchSpace, licence: Licence) -> Floats:
    packs: Floats = np.asarray(host_packs(licence, space.licences.hosts(MANY)) - 1)[space.tables.shape_of]
    return np.maximum(packs, 0) / MANY


def _guest_floor(space: SearchSpace) -> Floats:
    """For each server: every VM at the least that any licence could charge for it, wherever it is placed."""
    each, prices = space.subset.demand.each, space.prices
    floor = np.zeros(len(space.tables.servers.rows))
    for product, members, guests in space.subset.guest_needs:
        cores = guests.vcpus * each.cap_cores[members] / each.vcpus[members]
        sizes, size_of = distinct_rows(np.array([guests.vcpus, cores]).T)
        least = np.full((len(floor), len(sizes)), np.inf)
        for licence in space.licences.offered[product]:
            unit = prices.least_per_pack(licence.sku)
            least = np.minimum(least, unit * _packs_per_vm(space, licence, *sizes.T))
        floor += least @ np.bincount(size_of, guests.counts)
    return floor * (1 - 1e-8)


def _packs_per_vm(space: SearchSpace, licence: Licence, vcpus: Floats, cores: Floats) -> Figure:
    """By server (row) and size of VM (column). A licence on GPUs may come with them."""
    if licence.metric == "gpu":
        return 0.0
    if licence.counts_guests:
        packs = [guest_packs(licence, space.licences.hosts(1), Guests(width, MANY), 1) for width in vcpus]
        return (np.array(packs, np.float64) - 1) / MANY
    per_host = _packs_per_host(space, licence)[:, None]
    if licence.vms_per_set:
        return per_host / licence.vms_per_set
    return per_host * cores / np.maximum(space.host_cores, 1)[:, None]
