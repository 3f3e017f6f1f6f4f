"""What a set of VMs asks of one cluster."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from sizer.model.catalog.planning import Planning
from sizer.model.catalog.platform import ManagementVm, MemoryTax, Platform
from sizer.model.request.sizing import SizingRequest
from sizer.model.request.workload import GpuDemand, Replicated, Tier, Workload, is_copy, is_named
from sizer.model.units import GIB, KIB, MB, SECONDS_PER_HOUR
from sizer.physics.arrays import TINY, Columns, Figure, Floats, Indices, Mask

Amount = TypeVar("Amount", float, Floats)

# The bound on packing looks at this many hosts, and this many VMs on each.
_BOUND_HOSTS, _BOUND_DEPTH = 1000, 1024


@dataclass(frozen=True)
class VmFigures(Columns, Generic[Amount]):
    """Per VM, with a row for each workload; or summed over a cluster."""

    vms: Amount
    width: Amount
    vcpus: Amount
    cap_cores: Amount
    cpu_score: Amount
    memory_gib: Amount
    cache_gib: Amount
    """What a balloon may take."""
    stored_gib: Amount
    deduplicated_gib: Amount
    read_iops: Amount
    write_iops: Amount
    io_mb: Amount
    read_mb_s: Amount
    write_mb_s: Amount
    compressed_mb_s: Amount
    cached_read_iops: Amount
    cached_read_mb_s: Amount
    network_mb_s: Amount
    gpus: Amount
    sent_mb_s: Amount
    """Read to be replicated to another site."""
    received_mb_s: Amount
    backup_mb_s: Amount
    """Read during the backup window."""

    @staticmethod
    def of(
        workloads: Sequence[Workload], request: SizingRequest, planning: Planning, years: float
    ) -> "VmFigures[Floats]":
        """The workloads must have their defaults filled in. Growth is compounded over `years`."""

        @cache
        def column(name: str) -> Floats:
            return np.array(list(map(attrgetter(name), workloads)), float)

        cpu, memory, storage, io = ((1 + rate) ** years for _, rate in request.growth)
        running = column("running")
        caps = np.array([planning.classes[w.workload_class].max_vcpus_per_core for w in workloads])
        vcpus = running * column("vcpus") * cpu
        memory_gib = running * column("memory_gib") * memory
        reclaimable = min(planning.guest_cache_share, 1 - 1 / request.memory.overcommit_ratio)
        cache_gib = memory_gib * np.minimum(reclaimable, 1 - column("memory_reserved_share"))
        cache_at_risk = cache_gib / np.maximum(memory_gib * planning.guest_cache_share, 1e-12)
        iops = running * column("iops") * io
        reads = iops * column("read_share")
        io_mb = column("io_size_kib") * KIB / MB * (iops > 0)
        snapshot_gib, sent_mb_s, received_mb_s, backup_mb_s = _copying(workloads, request) * storage
        stored_gib = (column("storage_gib") * storage + snapshot_gib) / column("compression_ratio")
        return VmFigures(
            vms=running,
            width=running * column("vcpus"),
            vcpus=vcpus,
            cap_cores=vcpus / caps,
            cpu_score=vcpus * column("cpu_utilization") * column("cpu_core_score"),
            memory_gib=memory_gib,
            cache_gib=cache_gib,
            stored_gib=stored_gib,
            deduplicated_gib=stored_gib / column("dedup_ratio"),
            read_iops=reads,
            write_iops=iops - reads,
            io_mb=io_mb,
            read_mb_s=reads * io_mb,
            write_mb_s=(iops - reads) * io_mb,
            compressed_mb_s=iops * io_mb * (column("compression_ratio") > 1),
            cached_read_iops=reads * cache_at_risk,
            cached_read_mb_s=reads * io_mb * cache_at_risk,
            network_mb_s=running * column("network_mbps") * io / 8,
            gpus=running * np.array([w.gpus.count if w.gpus else 0 for w in workloads]),
            sent_mb_s=sent_mb_s,
            received_mb_s=received_mb_s,
            backup_mb_s=backup_mb_s,
        )

    def overhead_gib(self, tax: MemoryTax) -> Amount:
        return (
            tax.per_vm_mib * self.vms
            + tax.per_vcpu_mib * self.vcpus
            + tax.per_guest_gib_mib * self.memory_gib
        ) / KIB

    def resident_gib(self, tax: MemoryTax) -> Amount:
        """What a host must hold so that no guest swaps."""
        return self.memory_gib - self.cache_gib + self.overhead_gib(tax)


def _copying(workloads: Sequence[Workload], request: SizingRequest) -> Floats:
    """For each workload (column): GiB of snapshots, and MB/s sent, received, and read for a backup."""
    figures, backup = np.zeros((4, len(workloads))), request.backup
    for row, workload in enumerate(workloads if request.dr or backup else ()):
        if isinstance(workload, Replicated):
            figures[0, row], figures[1 + workload.is_copy, row] = workload.snapshot_gib, workload.change_mb_s
        if backup and workload.running and not is_copy(workload) and is_named(workload, backup.workloads):
            changed_mb = workload.written_gib * backup.daily_change_share * GIB / MB
            figures[3, row] = changed_mb / (backup.window_hours * SECONDS_PER_HOUR)
    return figures


def _fullest_by_hosts(descending: Floats) -> Floats:
    """The bound for each number of hosts, from 0, which counts as one."""
    if not len(descending):
        return np.zeros(1)
    running_sum = np.concatenate(([0], np.cumsum(descending)))
    hosts = np.arange(min(len(descending), _BOUND_HOSTS) + 1).clip(min=1)
    depths = np.minimum((len(descending) - 1) // hosts + 1, _BOUND_DEPTH)
    starts = np.cumsum(depths) - depths
    shared = np.arange(depths.sum()) - np.repeat(starts, depths)
    top = shared * np.repeat(hosts, depths) + 1
    fullest: Floats = np.maximum.reduceat(running_sum[top] - running_sum[top - shared - 1], starts)
    return fullest


class Job(NamedTuple):
    name: str
    vms: int
    gpus: GpuDemand


class Worst(NamedTuple):
    """Each the most of any one workload."""

    width: float
    memory_gib: float
    io_mb: float
    vcpu_score: float
    iops_per_vcpu: float
    sibling_score: float


class Managed(NamedTuple):
    """What decides the size of a cluster's management VM, and what it takes of a host."""

    estate_vms: int
    for_estate: bool
    """This cluster runs the management VM that serves the whole estate."""
    vcpus_per_core: float
    score_per_vcpu: float


class Demand:
    """`counts[i]` VMs of the workload in row `rows[i]` of the estate."""

    def __init__(
        self,
        workloads: Sequence[Workload],
        estate: VmFigures[Floats],
        rows: Indices,
        counts: Indices,
        managed: Managed | None = None,
    ) -> None:
        self.managed = managed
        self.workloads = [workloads[row] for row in rows.tolist()]
        self.rows = rows
        self.counts = counts
        self.each = estate.take(rows)
        self.total: VmFigures[float] = VmFigures(
            **{name: float(column @ counts) for name, column in vars(self.each).items()}
        )
        self._estate = workloads, estate
        self._strip_mb_s: dict[float, tuple[float, float]] = {}
        self._largest: dict[MemoryTax | str, Floats] = {}
        self._unwritten: dict[tuple[float, float], float] = {}
        self._scale = 1.0
        self._variants: dict[object, Self] = {}
        self._tiers: dict[Tier, Demand] = {}
        self._management_gib = 0.0

    def _with_total(self, total: VmFigures[float]) -> Self:
        # The copy shares these, so they are worked out once.
        _ = self.worst, self.classes, self.jobs, self.anti_affinity, self._cpu_by_shape
        other = copy(self)
        other.total, other._variants = total, {}
        return other

    def with_headroom(self, share: float) -> Self:
        """With this share more of the same VMs, in the totals. No VM is larger, and no GPU is added."""
        if not share:
            return self
        if share not in self._variants:
            grown = {name: amount * (1 + share) for name, amount in vars(self.total).items()}
            more = self._variants[share] = self._with_total(
                VmFigures(**grown | {"vms": self.total.vms, "gpus": self.total.gpus})
            )
            more._scale = self._scale * (1 + share)
        return self._variants[share]

    def management_vm(self, platform: Platform) -> ManagementVm | None:
        """The one that this cluster runs beside its guests."""
        if not (self.managed and platform.management_vms):
            return None
        sizes, vms = platform.management_vms, self.managed.estate_vms
        vm = next((size for size in sizes if vms <= (size.up_to_vms or vms)), sizes[-1])
        return vm if vm.in_every_cluster or self.managed.for_estate else None

    def on(self, platform: Platform) -> Self:
        """With the platform's management VM in the totals."""
        vm = self.management_vm(platform)
        if vm is None or self.managed is None:
            return self
        if vm not in self._variants:
            more = {
                "cap_cores": vm.vcpus / self.managed.vcpus_per_core,
                "cpu_score": vm.vcpus * self.managed.score_per_vcpu,
                "memory_gib": vm.memory_gib,
                "stored_gib": vm.storage_gib,
                "deduplicated_gib": vm.storage_gib,
            }
            totals = {name: amount + more.get(name, 0) for name, amount in vars(self.total).items()}
            self._variants[vm] = self._with_total(VmFigures(**totals))
            self._variants[vm]._management_gib = vm.storage_gib
        return self._variants[vm]

    def in_tier(self, tier: Tier | None) -> "Demand":
        """The VMs whose data is in this tier, or all for None. The management VM's disks are hot."""
        if tier is None:
            return self
        if tier not in self._tiers:
            members = np.array([workload.tier == tier for workload in self.workloads], bool)
            self._tiers[tier] = Demand(*self._estate, self.rows[members], self.counts[members])
        part = self._tiers[tier].with_headroom(self._scale - 1)
        if tier == "cold" or not (more_gib := self._management_gib):
            return part
        if (key := ("management", more_gib)) not in part._variants:
            sizes = {
                name: getattr(part.total, name) + more_gib for name in ("stored_gib", "deduplicated_gib")
            }
            part._variants[key] = part._with_total(replace(part.total, **sizes))
        return part._variants[key]

    @cached_property
    def is_replicated(self) -> bool:
        """DR protects some of these VMs, or they are the copies."""
        return any(isinstance(workload, Replicated) for workload in self.workloads)

    def with_more_cpu(self, score: float) -> Self:
        """With CPU load that was measured on the hosts, and that none of these VMs explains."""
        return self._with_total(replace(self.total, cpu_score=self.total.cpu_score + score))

    def unwritten_share(self, written_s: float, most: float) -> float:
        """Of the data, the share that this many seconds of peak writes miss; at `most` of any workload's.

        Writes are taken to fall evenly over a VM's disks. Databases, and VMs that write more than they
        read, overwrite all of theirs.
        """
        if (written_s, most) not in self._unwritten:
            each = self.each
            databases = np.array([w.running and w.workload_class == "stateful" for w in self.workloads], bool)
            turnover = each.write_mb_s * written_s * MB / GIB / np.maximum(each.stored_gib, TINY)
            shares = np.minimum(np.exp(-turnover), most) * ~(databases | (each.write_iops > each.read_iops))
            data_gib = each.stored_gib * self.counts
            self._unwritten[written_s, most] = float(shares @ data_gib / max(data_gib.sum(), TINY))
        return self._unwritten[written_s, most]

    @cached_property
    def worst(self) -> Worst:
        each = self.each
        vcpus = np.maximum(each.vcpus, 1)
        vcpu_score = each.cpu_score / vcpus
        columns = (
            each.width,
            each.memory_gib,
            each.io_mb,
            vcpu_score,
            (each.read_iops + each.write_iops) / vcpus,
            vcpu_score**2 * np.maximum(each.width - 1, 0),
        )
        return Worst(*(float(column.max(initial=0)) for column in columns))

    @cached_property
    def neighbours_write_mb_s(self) -> Figure:
        """What the site's other clusters write. They share its links to other sites."""
        workloads, estate = self._estate
        sites = {workload.site for workload in self.workloads}
        counts = np.array([workload.count * (workload.site in sites) for workload in workloads])
        return max(float(estate.write_mb_s @ counts - self.each.write_mb_s @ self.counts), 0)

    @cached_property
    def _running(self) -> list[tuple[Workload, int]]:
        return [
            (w, count) for w, count in zip(self.workloads, self.counts.tolist(), strict=True) if w.running
        ]

    @cached_property
    def classes(self) -> frozenset[str]:
        """Of the VMs that run."""
        return frozenset(workload.workload_class for workload, _ in self._running)

    @cached_property
    def jobs(self) -> list[Job]:
        return [Job(w.name, count, w.gpus) for w, count in self._running if w.gpus]

    @cached_property
    def anti_affinity(self) -> Mapping[str, int]:
        """VMs in each group."""
        sizes: dict[str, int] = {}
        for workload, count in self._running:
            if workload.anti_affinity:
                sizes[workload.anti_affinity] = sizes.get(workload.anti_affinity, 0) + count
        return sizes

    def running_with(self, product: str) -> Mask:
        """Which workloads run this guest product."""
        return self.products[product] if product in self.products else np.zeros(len(self.rows), bool)

    @cached_property
    def products(self) -> Mapping[str, Mask]:
        """For each guest product that runs here, the workloads that run it."""
        members: dict[str, Mask] = defaultdict(lambda: np.zeros(len(self.rows), bool))
        for row, workload in enumerate(self.workloads):
            for product in workload.licences if workload.running else ():
                members[product][row] = True
        return dict(members)

    def first_strip_mb_s(self, strip_kib: float) -> tuple[float, float]:
        """The bytes of reads and of writes that fall within the first strip of each I/O."""
        if strip_kib not in self._strip_mb_s:
            strip_mb = np.minimum(self.each.io_mb, strip_kib * KIB / MB) * self.counts
            self._strip_mb_s[strip_kib] = (
                float(strip_mb @ self.each.read_iops),
                float(strip_mb @ self.each.write_iops),
            )
        reads, writes = self._strip_mb_s[strip_kib]
        return reads * self._scale, writes * self._scale

    def fullest_host(self, resource: MemoryTax | str, hosts: Figure) -> Figure:
        """A lower bound on what the fullest host carries, exact for up to 1,024 identical VMs on it.

        Of the t x hosts + 1 largest VMs, some host has t + 1. `resource` is a column, or a tax for memory.
        """
        if resource not in self._largest:
            sizes = (
                getattr(self.each, resource)
                if isinstance(resource, str)
                else self.each.resident_gib(resource)
            )
            self._largest[resource] = _fullest_by_hosts(np.sort(np.repeat(sizes, self.counts))[::-1])
        by_hosts = self._largest[resource]
        return by_hosts[np.minimum(np.asarray(hosts, np.intp), len(by_hosts) - 1)]

    def cpu_score_wider_than(self, cores: Figure, memory_gib: Figure) -> Figure:
        """The CPU demand of VMs that need more than this many cores, or this much memory."""
        widths, sizes, fitting = self._cpu_by_shape
        within: Figure = fitting[
            np.searchsorted(widths, cores, "right"), np.searchsorted(sizes, memory_gib, "right")
        ]
        return (float(fitting[-1, -1]) - within) * self._scale

    @cached_property
    def _cpu_by_shape(self) -> tuple[Floats, Floats, Floats]:
        widths, width_of = np.unique(self.each.width, return_inverse=True)
        sizes, size_of = np.unique(self.each.memory_gib, return_inverse=True)
        grid = np.zeros((len(widths) + 1, len(sizes) + 1))
        np.add.at(grid, (width_of + 1, size_of + 1), self.each.cpu_score * self.counts)
        return widths, sizes, grid.cumsum(axis=0).cumsum(axis=1)
