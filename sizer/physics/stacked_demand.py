"""The demands of several clusters as one, so that one call of the physics judges them all."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from sizer.model.catalog.platform import MemoryTax, Platform
from sizer.model.request.workload import Tier
from sizer.physics.arrays import Figure
from sizer.physics.demand import Demand, VmFigures, Worst


def stacks_of(demands: Sequence[Demand]) -> list[tuple[Demand, list[int]]]:
    """As few as the physics allows, each with the places of its members among `demands`."""
    has_cold = any(workload.tier == "cold" for demand in demands for workload in demand.workloads)
    tiers: tuple[Tier | None, ...] = (None, "hot", "cold") if has_cold else (None,)
    alike = defaultdict(list)
    for place, demand in enumerate(demands):
        alike[tuple(_branches_taken(demand.in_tier(tier)) for tier in tiers)].append(place)
    return [
        (StackedDemand([demands[place] for place in places]) if places[1:] else demands[places[0]], places)
        for places in alike.values()
    ]


def _branches_taken(demand: Demand) -> tuple[object, ...]:
    """All that the physics takes as one figure, or decides by, and so must be equal within a stack."""
    jobs = tuple((job.name, job.vms) for job in demand.jobs)
    groups = frozenset(demand.anti_affinity.items())
    return demand.worst.io_mb, bool(demand.total.write_iops), demand.classes, jobs, groups


class StackedDemand(Demand):
    """Each figure has a row for each member, which broadcasts against many designs. It cannot be packed."""

    def __init__(self, members: Sequence[Demand]) -> None:
        self._members, first = members, members[0]
        self._derived: dict[object, Self] = {}
        totals: Any = np.array([list(vars(member.total).values()) for member in members]).T[..., None]
        worst: Any = np.array([member.worst for member in members]).T[..., None]
        self.total, self.worst = VmFigures(*totals), Worst(*worst)._replace(io_mb=first.worst.io_mb)
        self.classes, self.jobs, self.anti_affinity = first.classes, first.jobs, first.anti_affinity

    def _of_each(self, key: object, change: Callable[[Demand], Demand]) -> Self:
        if key not in self._derived:
            self._derived[key] = type(self)([change(member) for member in self._members])
        return self._derived[key]

    def _rows(self, figure: Callable[[Demand], Figure]) -> Any:
        return np.array([np.atleast_1d(figure(member)) for member in self._members])

    def with_headroom(self, share: float) -> Self:
        return self._of_each(share, lambda member: member.with_headroom(share)) if share else self

    def on(self, platform: Platform) -> Self:
        return self._of_each(("on", platform.id), lambda member: member.on(platform))

    def in_tier(self, tier: Tier | None) -> Demand:
        return self._of_each(tier, lambda member: member.in_tier(tier)) if tier else self

    def unwritten_share(self, written_s: float, most: float) -> Any:
        return self._rows(lambda member: member.unwritten_share(written_s, most))

    @cached_property
    def neighbours_write_mb_s(self) -> Any:
        return self._rows(lambda member: member.neighbours_write_mb_s)

    def first_strip_mb_s(self, strip_kib: float) -> tuple[Any, Any]:
        both = np.array([member.first_strip_mb_s(strip_kib) for member in self._members])
        return both[:, :1], both[:, 1:]

    def fullest_host(self, resource: MemoryTax | str, hosts: Figure) -> Any:
        return self._rows(lambda member: member.fullest_host(resource, hosts))

    def cpu_score_wider_than(self, cores: Figure, memory_gib: Figure) -> Any:
        return self._rows(lambda member: member.cpu_score_wider_than(cores, memory_gib))
