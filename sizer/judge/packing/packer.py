"""Places one demand's VMs on hosts, and remembers every answer."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sizer.judge.packing.search import Packing, pack
from sizer.model.catalog.platform import Platform
from sizer.physics.arrays import Figure, Floats, Mask, distinct_rows
from sizer.physics.compute import cpu, memory
from sizer.physics.demand import Demand
from sizer.physics.node import Node

# An exact search that stays undecided has run to all of its limits.
_QUICK_WORK, _SEARCH_WORK = 2_000, {"refuted": 30_000, "packed": 100_000, "undecided": 1_000_000}


def room_figures(platform: Platform, node: Node, reserve_share: float) -> list[Figure]:
    """The fields of `Room`, for one node or many. What is not known sets no limit on the packing."""
    has_cpus, compute = "cpus" in node.facts, node.compute
    return [
        cpu.host_cores(platform, node) if has_cpus else np.inf,
        memory.host_gib(platform, node, reserve_share) if "memory" in node.facts else np.inf,
        compute.gpus if "gpus" in node.facts else np.inf,
        compute.cores if has_cpus else np.inf,
    ]


class Room(NamedTuple):
    """What one host has for guests."""

    cores: float
    memory_gib: float
    gpus: float
    widest_vcpus: float
    vms: float = math.inf

    @classmethod
    def of(cls, platform: Platform, node: Node, reserve_share: float, most_vms: int | None = None) -> "Room":
        figures = (max(float(figure), 0) for figure in room_figures(platform, node, reserve_share))
        return cls(*figures)._replace(vms=most_vms or math.inf)


class Packer:
    def __init__(self, demand: Demand, platform: Platform) -> None:
        self.demand, self.platform = demand, platform
        self._known: dict[tuple[object, ...], tuple[Packing, bool]] = {}
        self.work = 0
        """Done so far, counted as the configurations that could have been judged in that time."""

    def pack(
        self, rooms: Sequence[Room], most_per_host: Mapping[str, int] | None = None, *, exact: bool = True
    ) -> Packing:
        """`most_per_host` limits the VMs on one host that run each of these guest products."""
        limits, widest = most_per_host or {}, self.demand.worst.width
        # Hosts that are wide enough for every VM are alike in that.
        rooms = [room._replace(widest_vcpus=min(room.widest_vcpus, widest)) for room in rooms]
        if any(math.isfinite(room.vms) for room in rooms):
            # Most packings keep to a limit on VMs by themselves, and are then the same with it as without.
            free = self.pack([room._replace(vms=math.inf) for room in rooms], limits, exact=exact)
            if free.counts is None or (free.counts.sum(axis=0) <= [room.vms for room in rooms]).all():
                return free
        key = (tuple(rooms), *limits.items())
        known, was_exact = self._known.get(key, (None, False))
        if known is None or (known.outcome == "undecided" and exact and not was_exact):
            known = self._pack(rooms, limits, exact)
            self._known[key] = (known, exact)
            self.work += _SEARCH_WORK[known.outcome] if known.searched else _QUICK_WORK
        return known

    def _pack(self, rooms: Sequence[Room], limits: Mapping[str, int], exact: bool) -> Packing:
        demand, each = self.demand, self.demand.each
        columns: list[Floats | Mask] = [
            each.cap_cores,
            each.resident_gib(self.platform.memory),
            each.gpus,
            each.vms,
        ]
        columns += [demand.running_with(product) for product in limits]
        # A group with more VMs than there are hosts is spread evenly. A rule says whether that is allowed.
        groups = demand.anti_affinity.items()
        apart = {name: math.ceil(size / max(len(rooms), 1)) for name, size in groups if size > 1}
        columns += [
            np.array([w.anti_affinity == name and w.running for w in demand.workloads]) for name in apart
        ]
        narrow = sorted({room.widest_vcpus for room in rooms} - {demand.worst.width})
        columns += [each.width > vcpus for vcpus in narrow]

        def holds(room: Room) -> list[float]:
            wider = (demand.total.vms * (room.widest_vcpus > vcpus) for vcpus in narrow)
            return [
                room.cores,
                room.memory_gib,
                room.gpus,
                room.vms,
                *limits.values(),
                *apart.values(),
                *wider,
            ]

        capacity = np.array([holds(room) for room in rooms], float).reshape(len(rooms), len(columns))
        running = np.flatnonzero(each.vms)
        sizes: Floats = np.array(columns, float).T[running]
        numbers = demand.counts[running]
        if (vm := demand.management_vm(self.platform)) and demand.managed:
            size = np.zeros(len(columns))
            size[:2] = vm.vcpus / demand.managed.vcpus_per_core, vm.memory_gib
            # It takes a row after the last workload's, which the answer leaves out.
            sizes, numbers = np.vstack([sizes, size]), np.append(numbers, 1)
            running = np.append(running, len(demand.counts))
        # A dimension without a limit would only tell like shapes apart.
        sizes *= np.isfinite(capacity).all(axis=0)
        shapes, shape_of = distinct_rows(sizes)
        totals = np.bincount(shape_of, numbers, len(shapes)).astype(np.intp)
        packing = pack(shapes, totals, capacity, exact=exact)
        if packing.counts is None:
            return packing
        counts = np.zeros((len(demand.counts) + 1, len(rooms)), np.intp)
        # The VMs of a shape are alike, so its workloads take its places in turn.
        order = np.argsort(shape_of, kind="stable")
        row_of_vm = np.repeat(running[order], numbers[order])
        host_of_vm = np.repeat(np.tile(np.arange(len(rooms)), len(shapes)), packing.counts.ravel())
        np.add.at(counts, (row_of_vm, host_of_vm), 1)
        return Packing("packed", counts[:-1])
