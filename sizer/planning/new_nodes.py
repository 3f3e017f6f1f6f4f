"""The new nodes that an installed cluster could take, and what an addition costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sizer.judge.designs.build import NodeBuild, fixed_w
from sizer.judge.designs.guests import GuestNeed, cheapest_on_unequal_hosts, guest_needs, licences_for
from sizer.judge.request import allowed
from sizer.judge.request.problem import Problem
from sizer.model.catalog.licences import Licence
from sizer.model.catalog.parts import Cpu
from sizer.model.results.cost import BomLine
from sizer.optimizer.offers.parts.tables import PartRows, PartTables, tables_for
from sizer.physics.arrays import Figure, Flags, Indices, take
from sizer.physics.demand import Demand
from sizer.physics.network.fabric import switch_count
from sizer.physics.node import Node
from sizer.planning.installed import Installation, InstalledGroup
from sizer.pricing import licences
from sizer.pricing.bom import Needs, Purchase, bill, merged
from sizer.pricing.rates import Cents


class AddedNodes(NamedTuple):
    """New nodes, as licences see them."""

    nodes: int
    sockets: Figure = 1
    cores_per_socket: Figure = 1
    raw_gb: Figure = 0


@dataclass(frozen=True)
class Addition:
    """What an expansion buys."""

    groups: Sequence[InstalledGroup]
    """The installed ones, after their upgrades."""
    nodes: int
    build: NodeBuild | None
    bom: tuple[BomLine, ...]


class NewNodes:
    """New nodes keep the first group's drive and NIC. `choice` lists them from the lowest `floors` up."""

    def __init__(self, installed: Installation, demand: Demand) -> None:
        self.installed, self.problem, self.rates = installed, installed.problem, installed.problem.rates
        self.tables: PartTables = tables_for(self._pinned(), installed.platform, False)
        self.choice, self.floors = PartRows(*np.zeros((4, 0), np.intp)), np.zeros(0)
        if not self.tables.empty:
            self._list_nodes()
        io = self.choice.drives * (self.choice.ports.max(initial=0) + 1) + self.choice.ports
        _, self.io_rows, self.io_of = np.unique(io, return_index=True, return_inverse=True)
        """One row for each set of drives and ports, and which of those each row has."""
        self._guest_licences = [x for need in guest_needs(self.problem, demand) for x in self._per_host(need)]

    def _pinned(self) -> Problem:
        request, first = self.problem.request, self.installed.groups[0]
        pins: dict[str, object] = {"nic_count": first.ports.nic_count, "switch": first.ports.switch.sku}
        kept = {"nic": first.ports.nic, "drive": first.drives.drive, "cache_drive": first.drives.cache}
        pins |= {
            field: part.sku for field, part in kept.items() if part and not allowed.barred(part, request)
        }
        given = {field: value for field, value in request.parts.pin if value is not None}
        parts = request.parts.model_copy(update={"pin": request.parts.pin.model_copy(update=pins | given)})
        return replace(self.problem, request=request.model_copy(update={"parts": parts}))

    def _list_nodes(self) -> None:
        tables = self.tables
        # VMs migrate only between CPUs of one vendor. Only a request that allows no such CPU gets another.
        vendors = {group.cpu.vendor for group in self.installed.groups}
        joins = np.array([row.cpu.vendor in vendors for row in tables.servers.rows])
        joins |= not joins.any()
        server, memory = np.nonzero(tables.board_fits[tables.board_of] & joins[:, None])
        same_layout = tables.layout_ids == self.installed.groups[0].drives.layout.id
        fitting = (
            tables.bays_fit[server][:, :, None] & tables.slots_fit[server][:, None, :] & same_layout[:, None]
        )
        host, drives, ports = np.nonzero(fitting)
        choice = PartRows(server[host], memory[host], drives, ports)
        costs = list(zip((tables.servers, tables.memories, tables.drives, tables.ports), choice, strict=True))
        capex, opex, watts = (
            sum(getattr(table, name)[rows] for table, rows in costs) for name in ("capex", "opex", "fixed_w")
        )
        rates = self.rates
        energy = watts * rates.mwh_per_w * rates.mwh_cents
        space = (watts + tables.cpu_w[choice.server]) * rates.rack_units_per_w * rates.rack_unit_cents
        floors = np.asarray(rates.preference(Cents(capex, opex + energy + space)))
        order = np.argsort(floors, kind="stable")
        self.choice, self.floors = choice.take(order), floors[order]

    def node(self, rows: Indices | int) -> Node:
        return self.tables.node(*self.choice.take(rows))

    @property
    def ideal(self) -> Node:
        """At least as good as each of the listed nodes, of which there must be one."""
        each = self.tables.node(*map(np.unique, self.choice))
        return Node(
            each.compute.ideal(), float(np.max(each.memory_gib)), each.storage.ideal(), each.network.ideal()
        )

    def matches(self, groups: Sequence[InstalledGroup], choice: PartRows) -> Flags:
        """Which new nodes the platform lets join these."""
        if not self.installed.platform.identical_nodes:
            return True
        first, tables = groups[0], self.tables
        same = [
            isinstance(first.cpu, Cpu) and server[:3] == (first.chassis, first.cpu, first.sockets)
            for server in tables.servers.rows
        ]
        drives = [option == first.drives for option in tables.drives.rows]
        return np.asarray(
            np.array(same)[choice.server]
            & np.array(drives)[choice.drives]
            & (tables.memory_gib[choice.memory] == first.memory_gib)
        )

    def _per_host(self, need: GuestNeed) -> list[tuple[Licence, int]]:
        """The installed hosts' cheapest licence and its sets per host, unless it counts VMs and not hosts."""
        groups = [licences.LicensedHosts(g.nodes, g.sockets, g.cpu.cores) for g in self.installed.groups]
        survivors = max(self.installed.nodes - self.problem.request.tolerate.nodes, 1)

        offered = licences_for(self.problem, need.product, self.installed.platform)
        held = self.problem.licences[cheapest_on_unequal_hosts(self.problem, offered, need, groups).part.sku]
        sets = int(licences.stacked_sets(held, need.guests, survivors))
        return [] if held.counts_guests else [(held, sets)]

    def unit_floor(self, part: Licence) -> float:
        return float(self.rates.preference(self.rates.unit_cents(part, math.inf)))

    def upgrade_floor(self, groups: Sequence[InstalledGroup]) -> float:
        unit = self.rates.unit_cents
        return float(
            sum(
                g.nodes * p.quantity * self.rates.preference(unit(p.part, math.inf))
                for g in groups
                for p in g.bought
            )
        )

    def licences(self, groups: Sequence[InstalledGroup], added: AddedNodes) -> list[tuple[Licence, Figure]]:
        """What the larger cluster needs beyond what the installed one did."""
        before, after = (
            self._platform_packs(self.installed.groups, AddedNodes(0)),
            self._platform_packs(groups, added),
        )
        more = [(self.problem.licences[sku], np.maximum(after[sku] - before[sku], 0)) for sku in after]
        hosts = licences.LicensedHosts(*added[:3])
        return more + [(x, sets * licences.host_packs(x, hosts)) for x, sets in self._guest_licences]

    def _platform_packs(self, groups: Sequence[InstalledGroup], added: AddedNodes) -> dict[str, Figure]:
        every = [*(AddedNodes(g.nodes, g.sockets, g.cpu.cores, g.drives.raw_gb) for g in groups), added]
        tib = licences.raw_tib(sum(group.nodes * group.raw_gb for group in every))
        packs: dict[str, Figure] = {}
        for licence in (self.problem.licences[sku] for sku in self.installed.edition.licences):
            counted = [licences.LicensedHosts(*group[:3], tib * (group is added)) for group in every]
            order = licences.pooled(
                licence, sum(licences.host_packs(licence, hosts) for hosts in counted), tib
            )
            packs[licence.sku] = order.packs
            if addon := licence.capacity_addon:
                packs[addon] = packs.get(addon, 0) + order.addon_tib
        return packs

    def added(self, nodes: int, choice: PartRows) -> AddedNodes:
        tables = self.tables
        shape = tables.shape_of[choice.server]
        return AddedNodes(
            nodes, tables.shape_sockets[shape], tables.shape_cores[shape], tables.raw_gb[choice.drives]
        )

    def addition(
        self, groups: Sequence[InstalledGroup], nodes: int, choice: PartRows | None, cpu_utilization: float
    ) -> Addition:
        catalog, installed = self.problem.catalog, self.installed
        hardware = [
            Purchase(p.part, p.kind, p.quantity * group.nodes) for group in groups for p in group.bought
        ]
        average_w = peak_w = max(
            fixed_w(hardware) - sum(group.nodes * group.removed_w for group in groups), 0
        )
        build, units, added = None, 0, AddedNodes(0)
        if choice is not None:
            build = self.tables.build(installed.scheme, installed.edition, choice)
            build, added = replace(build, cold_scheme=installed.cold_scheme), self.added(nodes, choice)
            per_pair, draw = take(self.tables.network.hosts_per_pair, choice.ports), build.draw(catalog)
            before, after = (
                switch_count(size, per_pair, None, 1) for size in (installed.nodes, installed.nodes + nodes)
            )
            switches = int(after - before)
            hardware += [Purchase(p.part, p.kind, p.quantity * nodes) for p in build.purchases(catalog)]
            hardware += [Purchase(installed.switch, "switch", switches)] * (switches > 0)
            average_w += float(draw.watts(nodes, switches, cpu_utilization))
            peak_w += float(draw.watts(nodes, switches, 1))
            units = int(draw.rack_units(nodes, switches))
        bought = tuple(
            Purchase(part, "licence", int(count)) for part, count in self.licences(groups, added) if count
        )
        needs = Needs(tuple(merged(hardware)), bought, (), 0, average_w, peak_w, units)
        return Addition(
            groups,
            nodes,
            build,
            tuple(line for line in bill({"addition": needs}, catalog, self.rates) if line.quantity),
        )
