"""A cluster that is already running, and the same with other hosts or more load."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sizer.judge.judgement import Judgement, judge
from sizer.judge.ledgers import fullest_pools
from sizer.judge.shared.array_checks import ArrayCheck, WithArrays
from sizer.model.request.workload import Workload
from sizer.model.results.cost import BomLine
from sizer.model.results.findings import Finding
from sizer.model.studies.right_sizing import VmSize
from sizer.model.units import KIB
from sizer.physics.storage.capacity import logical_gib, usable_gib
from sizer.pricing.bom import Needs
from sizer.studies.finance.installed.equipment import CatalogNodes, Equipment
from sizer.studies.finance.installed.load import ClusterLoad
from sizer.studies.terms import Horizon


@dataclass(frozen=True)
class Recorded:
    """What an export says of a cluster's use. Each function goes over every VM, so it waits to be called."""

    misses_peaks: bool
    measured: Callable[[], ClusterLoad]
    """As recorded, with no peak factor and no memory that is allocated but unused."""
    sizes: Callable[[], tuple[VmSize, ...]]
    resized: Callable[[float], ClusterLoad]
    """With each VM at the size that holds this many times its use."""


@dataclass(frozen=True, kw_only=True)
class FleetCluster:
    name: str
    site: str | None
    order: str
    """Clusters of one order share a catalog and pool their licences."""
    load: ClusterLoad
    equipment: Equipment
    counts: tuple[int, ...]
    """Hosts of each of the equipment's kinds."""
    age_years: float | None = None
    notes: tuple[str, ...] = ()
    missing: str | None = None
    """What its source lacks, so that it can be neither priced nor called large enough."""
    shared: tuple[BomLine, ...] = ()
    """Its share of its order's arrays, links and backup."""
    arrays: tuple[ArrayCheck, ...] = ()
    """The limits of its arrays, under the load of all that use them."""
    recorded: Recorded | None = None
    contention: str | None = None
    """Swapping or waiting for CPU that a drift check saw."""

    @cached_property
    def nodes(self) -> int:
        return sum(self.counts)

    @cached_property
    def judgement(self) -> Judgement:
        placer = self.load.placer
        cluster = self.equipment.cluster(self.load, self.counts)
        hosts = judge(cluster, placer.demand, placer.problem.policy, placer.packer)
        return WithArrays(hosts, lambda: self.arrays) if self.arrays else hosts

    @cached_property
    def needs(self) -> Needs:
        needs = self.equipment.needs(self.load, self.judgement)
        return replace(needs, lines=(*needs.lines, *self.shared))

    @property
    def overloaded_array(self) -> Finding | None:
        return next((check.finding for check in self.arrays if not check.holds), None)

    @property
    def usable_tib(self) -> float | None:
        if not self.judgement.steady.modelled_pools:
            return None
        pools = fullest_pools(self.judgement)
        usable, held = ([float(of(pool)) for pool in pools] for of in (usable_gib, logical_gib))
        if len(pools) > 1 and all(usable) and any(held):
            # Two tiers share the drives, so this is at today's mix of hot and cold data.
            return round(sum(held) / sum(gib / room for gib, room in zip(held, usable, strict=True)) / KIB, 3)
        return round(usable[0] / KIB, 3)

    @cached_property
    def place(self) -> str | None:
        """The site, however its name was typed."""
        return " ".join((self.site or "").casefold().split()) or None

    def with_counts(self, counts: Sequence[int]) -> Self:
        return replace(self, counts=tuple(counts))

    def with_more(self, kind: int, hosts: int) -> Self:
        return self.with_counts([count + hosts * (place == kind) for place, count in enumerate(self.counts)])

    def with_workloads(self, workloads: Iterable[Workload]) -> Self:
        return replace(self, load=replace(self.load, workloads=tuple(workloads)))

    def at(self, horizon: Horizon) -> Self:
        """Under the demand at the end of the term."""

        def grown(check: ArrayCheck) -> ArrayCheck:
            growth = horizon.factor("storage" if check.limit.rule == "array_capacity" else "io")
            return check._replace(needed=check.needed * growth * (1 + horizon.headroom))

        return replace(self, load=self.load.at(horizon), arrays=tuple(map(grown, self.arrays)))

    def _stands_with(self, other: "FleetCluster") -> bool:
        # Without a site, only clusters from one source are known to stand together.
        return self.place == other.place and (self.place is not None or self.order == other.order)

    def may_have(self, other: "FleetCluster", kind: int) -> bool:
        """Whether the other's hosts of this kind could serve here."""
        mine, theirs = self.equipment, other.equipment
        if self.missing or self.order != other.order or not self._stands_with(other):
            return False
        if isinstance(mine, CatalogNodes) or isinstance(theirs, CatalogNodes):
            return isinstance(mine, CatalogNodes) and mine == theirs and not mine.build.kept
        # VMs migrate only between CPUs of one make, and these hosts bring no drives.
        offered = theirs.kinds[kind]
        alike = offered in mine.kinds or (
            offered.vendor and all(x.vendor == offered.vendor for x in mine.kinds)
        )
        return bool(alike) and not self.judgement.cluster.has_unknown_drives

    def given(self, other: "FleetCluster", kind: int, hosts: int) -> Self:
        """With so many of those."""
        mine, theirs = self.equipment, other.equipment
        if isinstance(mine, CatalogNodes) or isinstance(theirs, CatalogNodes):
            return self.with_more(kind, hosts)
        if (offered := theirs.kinds[kind]) in mine.kinds:
            return self.with_more(mine.kinds.index(offered), hosts)
        return replace(
            self, equipment=replace(mine, kinds=(*mine.kinds, offered)), counts=(*self.counts, hosts)
        )

    def carrying(self, other: "FleetCluster") -> Self:
        return replace(self, load=self.load.joined_by(other.load), shared=(*self.shared, *other.shared))

    def may_take(self, other: "FleetCluster") -> bool:
        """Whether the other's VMs could move here, if there is room."""
        return (
            self._stands_with(other)
            and self._stores_data is not None
            and (self._stores_data, self._ties) == (other._stores_data, other._ties)
            and self.load.may_join(other.load)
        )

    @cached_property
    def _stores_data(self) -> bool | None:
        """Data can move only where both sides' drives are known, or both keep it on an array."""
        cluster = self.judgement.cluster
        return None if cluster.has_unknown_drives else bool(cluster.schemes)

    @cached_property
    def _ties(self) -> tuple[object, ...]:
        """VMs stay with the arrays, the replication and the backup that were sized for them."""
        arrays = self.equipment.build.arrays if isinstance(self.equipment, CatalogNodes) else None
        request = self.load.problem.request
        return (self.order, arrays and arrays.members) if arrays or request.dr or request.backup else ()
