"""Lower bounds on the value of a cluster that keeps installed hosts."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from sizer.judge.designs.build import NO_DRIVES, drives_of
from sizer.judge.designs.owned import OwnedKind
from sizer.judge.orders.limits import Totals
from sizer.judge.request.problem import Problem
from sizer.judge.shared.resources import hosts_row
from sizer.model.catalog.licences import Licence
from sizer.optimizer.offers.installed.fleet import Fleet
from sizer.optimizer.offers.parts.relaxed_bound import MANY
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.optimizer.offers.parts.tables import Costs, PartTables
from sizer.physics.arrays import Figure, Floats, Indices, smallest
from sizer.physics.compute.cpu import host_cores
from sizer.pricing.licences import (
    Guests,
    LicensedHosts,
    guest_packs,
    host_packs,
    in_all,
    raw_tib,
    stacked_sets,
)


def _known_adapters(_: Problem) -> dict[tuple[PartTables, OwnedKind], Costs]:
    return {}


def _adapter_costs(space: SearchSpace, kind: OwnedKind) -> Costs:
    """For each row of ports. They depend on neither the subset nor the dual prices."""
    problem, tables = space.problem, space.tables
    if (key := (tables, kind)) not in (known := problem.once(_known_adapters)):
        known[key] = Costs(problem, [kind.adapters(ports, problem.catalog) for ports in tables.ports.rows])
    return known[key]


def _packs(licence: Licence, kinds: list[LicensedHosts], tib: Figure) -> Figure:
    """`kinds` are the installed hosts, and then any new ones."""
    if licence.metric == "tib":
        return host_packs(licence, kinds[0]._replace(raw_tib=tib))
    return in_all(host_packs(licence, kinds[0])) + sum(host_packs(licence, new) for new in kinds[1:])


class Floors:
    """The coarse ones are linear in the nodes. `without_ports` and `ports` together are close to exact."""

    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        space, kinds = fleet.space, fleet.kinds
        prices, tables = space.prices, space.tables
        self.duals = np.array([prices.per_shared.get(hosts_row(kind.hosts.name), 0) for kind in kinds])
        self._cores = np.array([kind.hosts.cores for kind in kinds], float)
        self._speeds = np.array([kind.hosts.cores * kind.speed.score for kind in kinds])
        self._cpu_w = np.array([kind.cpu_w for kind in kinds])
        self._overhead = self._cores - np.array([host_cores(space.platform, node) for node in fleet.nodes])
        self._raw_gb = np.array([(drives_of(kind, space.platform) or NO_DRIVES).raw_gb for kind in kinds])
        upkeep = [
            Totals(opex=x.support_cents + x.replacement_cents, rack_units=x.rack_units, nodes=1)
            for x in kinds
        ]
        fixed_w = np.array([kind.fixed_w for kind in kinds])
        self._kept = self.duals + np.array([prices.weights.weigh(totals) for totals in upkeep])
        self._kept += fixed_w * space.per_average_w + (fixed_w + self._cpu_w) * space.per_peak_w
        self._new_overhead = (tables.compute.cores - space.host_cores)[fleet.server]
        idle = (
            space.per_average_w * (tables.cpu_w * (1 - space.host_cores / tables.compute.cores))[fleet.server]
        )
        # The CPUs' energy follows the utilisation of the whole cluster, so it is counted there.
        self._new = space.server_floor[fleet.server] - idle + space.memory_floor[fleet.memory]
        self._adapters = np.array([space.floor(_adapter_costs(space, kind)) for kind in kinds])
        self._new_ports = space.floor(tables.ports)
        self._constant = space.claim_value + prices.owned_value * space.subset.alone
        fixed, kept, new = zip(*self._ways(), strict=True)
        self._way_fixed = np.array(fixed) + space.claim_value + self._switches(np.ones(1)).min()
        self._way_kept = np.array(kept) + self._kept + self._adapters.min(axis=1)
        self._way_new = np.array(new) + self._new + self._new_ports.min()

    def _hosts(self, counts: Floats) -> LicensedHosts:
        """With a row for each installed kind."""
        sockets = np.array([kind.hosts.sockets for kind in self.fleet.kinds], float)
        return LicensedHosts(counts, sockets, self._cores / sockets)

    def _new_hosts(self, builds: Indices | slice, nodes: Figure) -> LicensedHosts:
        space = self.fleet.space
        return space.licences.hosts(nodes, space.tables.shape_of[self.fleet.server[builds]])._replace(
            raw_tib=0
        )

    def _ways(self) -> Iterator[tuple[float, Floats, Floats]]:
        """For each edition and choice of guest licences: a fixed part, and one for each kept and new host."""
        space, prices = self.fleet.space, self.fleet.space.prices
        many = self._hosts(np.full(len(self._cores), float(MANY))), self._new_hosts(slice(None), MANY)
        nothing = [np.zeros(len(self._cores)), np.zeros(len(self.fleet.server))]

        def per_host(licence: Licence) -> list[Floats]:
            return [
                np.maximum(host_packs(licence, hosts) - 1, 0) / MANY + zero
                for hosts, zero in zip(many, nothing, strict=True)
            ]

        def of_guests(licence: Licence, guests: Guests) -> tuple[float, Floats, Floats]:
            unit = prices.least_per_pack(licence.sku)
            if licence.counts_guests:
                return unit * float(guest_packs(licence, many[0], guests, 1)), nothing[0], nothing[1]
            kept, new = per_host(licence)
            if licence.vms_per_set:
                return (
                    unit * float(min(*kept, *new, np.inf) * guests.vms / licence.vms_per_set),
                    nothing[0],
                    nothing[1],
                )
            return 0.0, unit * kept, unit * new

        choices = [
            [of_guests(x, need.guests) for x in space.licences.offered[need.product]]
            for need in space.subset.guest_needs
        ]
        for edition, guests in product(space.editions, product(*choices)):
            parts = list(guests)
            for sku in space.licences.packs(edition, many[0], 1):
                kept, new = (
                    np.asarray(prices.licence_value({sku: x}, 0))
                    for x in per_host(space.problem.licences[sku])
                )
                parts.append((0.0, kept, new))
            yield (
                sum(x[0] for x in parts),
                sum((x[1] for x in parts), nothing[0]),
                sum((x[2] for x in parts), nothing[1]),
            )

    def of_sets(self, *, expanded: bool) -> Floats:
        """For each set of hosts by itself; or with new nodes, of which any fraction may be bought."""
        fleet = self.fleet
        floors = self._way_fixed + fleet.sets @ self._way_kept.T
        if expanded:
            rates = (self._way_new[:, None, :] / fleet.new_sizes).min(axis=2)
            for_shortfall = (fleet.shortfalls[:, None, :, 0] * rates).max(axis=2)
            floors = floors + np.maximum(for_shortfall, self._way_new.min(axis=1))
        return np.asarray(floors.min(axis=1))

    def of_builds(self, counts: Floats, new: Floats) -> Floats:
        """For one set with so many of each new build. It rises with their number."""
        kept = self._way_fixed + self._way_kept @ counts
        return np.asarray((kept[:, None] + self._way_new * new).min(axis=0))

    def without_ports(self, counts: Floats, builds: Indices | None, new: Floats) -> Floats:
        """For one set with so many nodes of each of these builds, or with none."""
        fleet, space = self.fleet, self.fleet.space
        value: Figure = self._constant + counts @ self._kept + 0 * new
        sums: list[Figure] = [
            counts @ each for each in (self._cores, self._speeds, self._overhead, self._cpu_w)
        ]
        kinds = [self._hosts(counts)]
        if builds is not None:
            compute, server = space.tables.compute.take(fleet.server[builds]), fleet.server[builds]
            figures = (
                compute.cores,
                compute.cores * compute.core_score,
                self._new_overhead[builds],
                space.tables.cpu_w[server],
            )
            sums = [kept + new * each for kept, each in zip(sums, figures, strict=True)]
            value = value + new * self._new[builds]
            kinds.append(self._new_hosts(builds, new))
        cores, speed, overhead, cpu_w = sums
        utilization = np.minimum(space.subset.demand.total.cpu_score / speed + overhead / cores, 1)
        licences = self._licences(kinds, counts.sum() + new, raw_tib(counts @ self._raw_gb))
        return np.asarray(value + cpu_w * utilization * space.per_average_w + licences)

    def edition_surcharges(self, counts: Floats, build: int | None, new: float) -> dict[str, float]:
        """What each edition adds to `without_ports`, which takes the cheapest."""
        kinds = [self._hosts(counts)]
        if build is not None:
            kinds.append(self._new_hosts(np.array([build]), new))
        values = [float(np.sum(x)) for x in self._editions(kinds, raw_tib(counts @ self._raw_gb))]
        return {x.id: value - min(values) for x, value in zip(self.fleet.space.editions, values, strict=True)}

    def _editions(self, kinds: list[LicensedHosts], tib: Figure) -> Iterator[Figure]:
        space = self.fleet.space
        for edition in space.editions:
            skus = space.licences.packs(edition, kinds[0], 1)
            packs = {sku: _packs(space.problem.licences[sku], kinds, tib) for sku in skus}
            yield space.prices.licence_floor(packs, tib, alone=space.subset.alone)

    def _licences(self, kinds: list[LicensedHosts], nodes: Figure, tib: Figure) -> Figure:
        space = self.fleet.space
        prices, alone, survivors = space.prices, space.subset.alone, space.survivors(nodes)

        def of_guests(licence: Licence, guests: Guests) -> Figure:
            needed = (
                guest_packs(licence, kinds[0], guests, 1)
                if licence.counts_guests
                else _packs(licence, kinds, tib)
            )
            return prices.packs_value(
                licence.sku, needed * stacked_sets(licence, guests, survivors), alone=alone
            )

        value = smallest(self._editions(kinds, tib))
        for need in space.subset.guest_needs:
            value = value + smallest(of_guests(x, need.guests) for x in space.licences.offered[need.product])
        return value

    def bought_with(self, ports: int) -> tuple[object, ...]:
        """What these ports add to the order of installed hosts. It is often nothing but the switches."""
        space = self.fleet.space
        row = space.tables.ports.rows[ports]
        return row.switch.sku, *(_adapter_costs(space, kind).keys[ports] for kind in self.fleet.kinds)

    def _switches(self, nodes: Floats) -> Floats:
        return np.asarray(self.fleet.space.ports_floor(nodes[:, None]) - nodes[:, None] * self._new_ports)

    def ports(self, counts: Floats, new: Floats) -> Floats:
        """By the number of new nodes (row) and the ports that all hosts get (column)."""
        return np.asarray(
            self._switches(counts.sum() + new) + counts @ self._adapters + new[:, None] * self._new_ports
        )
