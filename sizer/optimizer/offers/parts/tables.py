"""Everything that a request lets one platform's nodes be built from, as four tables of options."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from sizer.judge.designs import compatibility, wiring
from sizer.judge.designs.build import NO_DRIVES, Drives, Memory, NodeBuild, Server, fixed_w, height_units
from sizer.judge.designs.wiring import Attachment, Ports
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Edition, Platform, Scheme
from sizer.optimizer.offers.parts.choices import (
    all_servers,
    allowed_drives,
    allowed_memories,
    allowed_parts,
    allowed_ports,
    allowed_servers,
    may_be_tiny,
)
from sizer.physics.arrays import Figure, Floats, Indices, Mask
from sizer.physics.node import Compute, Network, Node, Storage
from sizer.pricing.bom import Purchase

Option = TypeVar("Option", Server, Memory, Drives, Ports)
_NO_ARRAY = Attachment()


class PartRows(NamedTuple):
    """Rows of the four tables, for one design or for many."""

    server: Indices
    memory: Indices
    drives: Indices
    ports: Indices

    def take(self, rows: Indices | Mask | slice | int) -> "PartRows":
        return PartRows(*(column[rows] for column in self))


class Costs:
    """Of each row of purchases, in cents at the lowest price tier, which no order can beat."""

    def __init__(self, problem: Problem, rows: Sequence[Sequence[Purchase]]) -> None:
        parts = {purchase.part.sku: purchase for row in rows for purchase in row}
        unit = [problem.rates.unit_cents(purchase.part, math.inf) for purchase in parts.values()]
        place = {sku: index for index, sku in enumerate(parts)}
        lines = [(index, place[p.part.sku], p.quantity) for index, row in enumerate(rows) for p in row]
        row_of, part_of, quantity = np.array(lines, np.intp).reshape(-1, 3).T

        def summed(each: Sequence[Figure]) -> Floats:
            amounts = np.array(each, float)[part_of] * quantity
            return np.bincount(row_of, amounts, len(rows)).astype(float)

        singles = [[purchase._replace(quantity=1)] for purchase in parts.values()]
        self.capex = summed([cents.capex for cents in unit])
        self.opex = summed([cents.opex for cents in unit])
        self.fixed_w = summed([fixed_w(one) for one in singles])
        self.rack_units = summed([height_units(one) for one in singles])
        self.tiered: dict[str, Floats] = {
            sku: summed([other == sku for other in parts]) for sku, p in parts.items() if p.part.price.breaks
        }
        """How many of each part with price breaks a row takes."""
        self.keys = [tuple((each.part.sku, each.quantity) for each in row) for row in rows]
        """Equal for rows that are ordered as the same items."""


class Table(Costs, Generic[Option]):
    def __init__(self, problem: Problem, rows: Sequence[Option]) -> None:
        super().__init__(problem, [row.purchases(problem.catalog) for row in rows])
        self.rows: Sequence[Option] = rows


class ServerTable(Table[Server]):
    """Of every server that the catalog can build. Each platform and request takes its rows from this."""

    def __init__(self, problem: Problem, with_gpus: bool) -> None:
        super().__init__(problem, list(all_servers(problem.catalog, with_gpus)))
        self.compute = Compute.stack([server.figures() for server in self.rows])
        self.boards = [(compatibility.dimm_counts(*s[:3]), s.chassis.max_memory_gib) for s in self.rows]
        """All that decides which memory a server takes."""

    def where(self, allowed: Callable[[Server], bool]) -> Self:
        rows, some = np.flatnonzero([allowed(server) for server in self.rows]), copy(self)
        for name in ("capex", "opex", "fixed_w", "rack_units"):
            setattr(some, name, getattr(self, name)[rows])
        for name in ("rows", "keys", "boards"):
            setattr(some, name, [getattr(self, name)[row] for row in rows.tolist()])
        some.tiered = {sku: each[rows] for sku, each in self.tiered.items() if each[rows].any()}
        some.compute = self.compute.take(rows)
        return some


class DriveTable(Table[Drives]):
    """It can be far the largest, so the tables of requests that allow the same drives share it."""

    def __init__(self, problem: Problem, platform: Platform) -> None:
        super().__init__(problem, list(allowed_drives(problem, platform)))
        self.storage = Storage.stack([option.figures(platform) for option in self.rows])
        self.raw_gb = np.array([option.raw_gb for option in self.rows], float)
        self.layout_ids = np.array([option.layout.id for option in self.rows])
        needs = [option is NO_DRIVES or compatibility.bays_needed(*option[1:]) for option in self.rows]
        self.bay_needs, self.bay_need_of = _distinct(self.rows, needs)

    def in_layouts(self, layouts: Sequence[str] | None) -> Mask:
        """Which sets of drives have one of these; all of them for None."""
        return np.ones(len(self.rows), bool) if layouts is None else np.isin(self.layout_ids, layouts)


class PartTables:
    """`empty` names the kind of part of which the request leaves none, if any."""

    def __init__(self, problem: Problem, platform: Platform, with_gpus: bool, attachment: Attachment) -> None:
        self.platform = platform
        self.servers = _server_table(problem, platform, with_gpus).where(allowed_servers(problem, platform))
        servers, ports = self.servers.rows, list(allowed_ports(problem, platform, attachment))
        self.drives = drives = _drive_table(problem, platform)
        memories = allowed_memories(problem, {n for counts, _ in set(self.servers.boards) for n in counts})
        options = {
            "chassis and CPU": servers,
            "memory": memories,
            "set of drives": drives.rows,
            "NIC and switch": ports,
        }
        self.empty = next((kind for kind, rows in options.items() if not rows), None)
        if self.empty:
            return
        self.memories, self.ports = Table(problem, memories), Table(problem, ports)
        self.switches = Costs(problem, [option.switches(1) for option in ports])
        self._add_fittings(problem, ports)
        self.compute = self.servers.compute
        self.memory_gib = np.array([memory.gib for memory in memories], float)
        self.storage, self.raw_gb, self.layout_ids = drives.storage, drives.raw_gb, drives.layout_ids
        self.network = Network.stack([option.figures(problem.planning) for option in ports])
        self.ideal = Node(
            self.compute.ideal(), self.memory_gib.max(), self.storage.ideal(), self.network.ideal()
        )
        self.cpu_w = np.array([server.sockets * server.cpu.tdp_w for server in servers])
        self.server_units = np.array([server.chassis.rack_units for server in servers], float)
        self.switch_units = self.switches.rack_units
        self.nic_set = np.array([self.ports.keys.index(nics) for nics in self.ports.keys])
        self._relate(servers, memories, ports)

    def _add_fittings(self, problem: Problem, ports: list[Ports]) -> None:
        """What a cluster has once. The witness is apart, since a larger cluster may not need one."""
        catalog, request, sizes = problem.catalog, problem.request, range(self.platform.max_nodes + 1)
        wirings = [option.wiring for option in ports]
        self._wirings, self.wiring_of = _distinct(wirings, wirings)
        self.management = Costs(
            problem,
            [
                [
                    *wiring.management_switches(catalog, request, each, nodes),
                    *wiring.fabric_switches(catalog, each, nodes),
                ]
                for nodes in sizes
                for each in self._wirings
            ],
        )
        """With any Fibre Channel switches. See `management_rows`."""
        self.witness = Costs(
            problem, [wiring.witness(catalog, request, self.platform, nodes) for nodes in sizes]
        )
        """By the number of nodes."""

    def management_rows(self, nodes: Figure, ports: Indices | slice) -> Indices:
        return np.asarray(nodes, np.intp) * len(self._wirings) + self.wiring_of[ports]

    def _relate(self, servers: Sequence[Server], memories: list[Memory], ports: list[Ports]) -> None:
        """Which options go together, worked out once for each set of servers that are alike in that."""
        chassis, of_chassis = _distinct(servers, [server.chassis.sku for server in servers])
        bays = [
            [
                option is NO_DRIVES or not compatibility.bay_misfit(s.chassis, *option[1:])
                for option in self.drives.bay_needs
            ]
            for s in chassis
        ]
        slots = [
            [not compatibility.slot_misfit(s.chassis, option.slots) for option in ports] for s in chassis
        ]
        self._bays, self._chassis_of = np.array(bays), of_chassis
        self.slots_fit: Mask = np.array(slots)[of_chassis]
        limits = self.servers.boards
        boards, self.board_of = _distinct(list(zip(servers, limits, strict=True)), limits)
        self.board_fits: Mask = np.array(
            [
                [
                    m.dimm_count in counts and not compatibility.memory_misfit(s.chassis, m.gib)
                    for m in memories
                ]
                for s, (counts, _) in boards
            ]
        )
        keys = [(s.sockets, s.cpu.cores, s.gpu_count, s.gpu and s.gpu.bundled_products) for s in servers]
        # Licences see nothing else of a server.
        self.shapes, self.shape_of = _distinct(servers, keys)
        self.shape_sockets, self.shape_cores, self.shape_gpus = np.array(
            [(shape.sockets, shape.cpu.cores, shape.gpu_count) for shape in self.shapes], float
        ).T
        hosts = [
            (s.cpu.sku, s.sockets, s.gpu and s.gpu.sku, s.gpu_count, board)
            for s, board in zip(servers, self.board_of.tolist(), strict=True)
        ]
        one_of_each, self.host_of = _distinct(range(len(servers)), hosts)
        self.hosts: Indices = np.array(one_of_each, np.intp)
        """One server for each set that the physics, the memory and the licences cannot tell apart."""

    def in_bays(self, server: Indices, drives: Indices) -> Mask:
        fitting: Mask = self._bays[self._chassis_of[server], self.drives.bay_need_of[drives]]
        return fitting

    @property
    def bays_fit(self) -> Mask:
        """For every server (row) and set of drives (column), which on a large catalog is a great many."""
        return self.in_bays(np.arange(len(self.servers.rows))[:, None], np.arange(len(self.drives.rows)))

    def node(self, server: Indices, memory: Indices, drives: Indices, ports: Indices) -> Node:
        return Node(
            self.compute.take(server),
            self.memory_gib[memory],
            self.storage.take(drives),
            self.network.take(ports),
        )

    def with_one_real_part(self, options: Indices) -> Node:
        """The options are numbered through the hosts, then the drives, then the ports."""
        compute, storage, network = self._then_ideal
        drives = options - len(self.hosts)
        ports = drives - len(self.drives.rows)
        return Node(
            compute.take(np.where(drives < 0, options, -1)),
            self.ideal.memory_gib,
            storage.take(np.where((drives >= 0) & (ports < 0), drives, -1)),
            network.take(np.maximum(ports, -1)),
        )

    @cached_property
    def host_compute(self) -> Compute:
        return self.compute.take(self.hosts)

    @cached_property
    def _then_ideal(self) -> tuple[Compute, Storage, Network]:
        return self.host_compute.then_ideal(), self.storage.then_ideal(), self.network.then_ideal()

    def build(self, scheme: Scheme, edition: Edition, choice: PartRows) -> NodeBuild:
        server, memory, drives, ports = map(int, choice)
        parts = (
            self.servers.rows[server],
            self.memories.rows[memory],
            self.drives.rows[drives],
            self.ports.rows[ports],
        )
        return NodeBuild(self.platform, scheme, edition, *parts)


Row = TypeVar("Row")


def _distinct(rows: Sequence[Row], keys: Sequence[object]) -> tuple[list[Row], Indices]:
    """One row for each key, and each row's place among those."""
    first = dict(zip(keys, rows, strict=True))
    place = {key: index for index, key in enumerate(first)}
    return list(first.values()), np.array([place[key] for key in keys], np.intp)


@dataclass(frozen=True)
class _Key:
    """All that the tables depend on. It holds the problem, so that the catalog's id cannot be reused."""

    inputs: tuple[object, ...]
    problem: Problem = field(compare=False)
    platform: Platform = field(compare=False)
    with_gpus: bool = False
    attachment: Attachment = _NO_ARRAY


@lru_cache(maxsize=64)
def _cached(key: _Key) -> PartTables:
    return PartTables(key.problem, key.platform, key.with_gpus, key.attachment)


@lru_cache(maxsize=32)
def _cached_drives(key: _Key) -> DriveTable:
    return DriveTable(key.problem, key.platform)


@lru_cache(maxsize=16)
def _cached_servers(key: _Key) -> ServerTable:
    return ServerTable(key.problem, key.with_gpus)


def _server_table(problem: Problem, platform: Platform, with_gpus: bool) -> ServerTable:
    return _cached_servers(_Key(_priced_by(problem), problem, platform, with_gpus))


def _drive_table(problem: Problem, platform: Platform) -> DriveTable:
    drives = problem.catalog.drives
    skus = (tuple(x.sku for x in allowed_parts(problem, drives, name)) for name in ("drive", "cache_drive"))
    inputs = (*_priced_by(problem), platform.id, problem.request.parts.pin, *skus)
    return _cached_drives(_Key(inputs, problem, platform))


def _priced_by(problem: Problem) -> tuple[object, ...]:
    planning = problem.planning
    terms = (planning.term_years, planning.hardware_support_share, planning.warranty_years)
    return (id(problem.catalog), *terms, problem.rates.uplift_share)


def tables_for(
    problem: Problem,
    platform: Platform,
    with_gpus: bool,
    *,
    large_site: bool = False,
    attachment: Attachment = _NO_ARRAY,
) -> PartTables:
    planning, practice, parts = problem.planning, problem.catalog.practice, problem.request.parts
    if practice and large_site and "certified_hardware" in problem.followed:
        parts = parts.model_copy(update={"barred_skus": (*parts.barred_skus, *practice.edge_servers)})
    figures = (
        problem.followed & {"certified_hardware", "management_network"},
        problem.request.topology,
        problem.request.tolerate.witness,
        may_be_tiny(problem.request),
        planning.network_rtt_ms,
        planning.cable_m,
    )
    # Without its workloads, so that the cache does not keep large estates alive.
    request = problem.request.model_copy(update={"workloads": (), "parts": parts})
    bare = replace(problem, request=request, workloads=(), assumptions=())
    return _cached(
        _Key(
            (*_priced_by(problem), platform.id, request.parts, *figures),
            bare,
            platform,
            with_gpus,
            attachment,
        )
    )
