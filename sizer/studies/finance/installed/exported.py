"""Installed clusters from an inventory, with the load that its hosts report and its VM rows lack."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from sizer.inventory.workloads import Conversion
from sizer.judge.request.defaults import resolve
from sizer.model.catalog.contents import Catalog
from sizer.model.catalog.cpu_speed import CpuSpeeds
from sizer.model.garbage import collection_paused
from sizer.model.inventory import Host, Inventory, Vm
from sizer.model.request.sizing import SizingRequest
from sizer.model.request.workload import Workload
from sizer.model.results.findings import Assumption
from sizer.model.studies.finance import ClusterFinance
from sizer.model.studies.finance_request import Estate, HostGroup
from sizer.model.studies.right_sizing import VmSize
from sizer.studies.finance.installed.fleet import FleetCluster, Recorded
from sizer.studies.finance.installed.host_kinds import HostKind, host_kind
from sizer.studies.finance.installed.load import FILLER, ClusterLoad
from sizer.studies.finance.installed.readings import HostReadings, at_recorded_use
from sizer.studies.finance.installed.sources import Identity, core_score, of_hosts, platform_of
from sizer.studies.finance.installed.vm_sizes import VmSizes, is_measured
from sizer.studies.wording import counted

Key = tuple[str | None, str | None]
_MOST_CORES = 10_000
# Memory that no VM row explains is packed as VMs of at most this size.
_FILLER_GIB = 16
# A request needs one running VM, and an export may have none.
_PLACEHOLDER = Workload(name="placeholder", vcpus=1, memory_gib=1, storage_gib=0)
_ABOUT_SIZING_ONLY = ("storage", "keep_", "inventory.include", "iops")


@dataclass
class Source:
    hosts: list[Host] = field(default_factory=list)
    workloads: list[Workload] = field(default_factory=list)
    vms: dict[str, Vm] = field(default_factory=dict)
    """By the name of their workloads."""
    rows: list[Vm] = field(default_factory=list)
    """Running VMs that are accounted for: as a workload, by a rule, or as the platform's overhead."""

    @property
    def unlisted_hosts(self) -> set[str]:
        """Those that its VMs run on, and the export does not describe."""
        return {vm.host for vm in self.rows if vm.host} - {host.name for host in self.hosts}


class Exported:
    @collection_paused()
    def __init__(
        self, inventory: Inventory, request: SizingRequest, catalog: Catalog, estate: Estate
    ) -> None:
        # Storage is not assessed, so an export without disk sizes is no obstacle.
        options = request.inventory.model_copy(update={"default_storage_gib": 1})
        conversion = Conversion(inventory, request.model_copy(update={"inventory": options}), catalog)
        self.problem = resolve(request, catalog, (*conversion.workloads, _PLACEHOLDER))
        self.assumptions: list[Assumption] = [
            note
            for note in conversion.assumptions()
            if not any(w in note.subject for w in _ABOUT_SIZING_ONLY)
        ]
        self.warnings = conversion.warnings_as_installed()
        self._estate, self._speeds = estate, CpuSpeeds(catalog)
        self._sizes = VmSizes(self.problem)
        self._kinds: dict[tuple[HostGroup, float], HostKind] = {}
        self._platform = platform_of(self.problem, estate, inventory.format)
        self._sources = self._grouped(inventory, conversion)

    def _grouped(self, inventory: Inventory, conversion: Conversion) -> dict[Key, Source]:
        sources: dict[Key, Source] = defaultdict(Source)
        homes: dict[Key, Key] = {}
        for host in inventory.hosts:
            # Proxmox exports one cluster without naming it. Elsewhere a host without one stands alone.
            key = (host.site, host.cluster or (None if "proxmox" in inventory.format else host.name))
            homes[host.site, host.name] = homes[None, host.name] = key
            sources[key].hosts.append(host)

        def source_of(vm: Vm) -> Source:
            return sources[
                homes.get((vm.site, vm.host)) or homes.get((None, vm.host)) or (vm.site, vm.cluster)
            ]

        kept = [assignment.vm for assignment in conversion.assignments if not assignment.left_out]
        for vm, workload in zip(kept, self.problem.workloads[:-1], strict=True):
            if workload.running:
                source_of(vm).workloads.append(workload)
                source_of(vm).vms[workload.name] = vm
        included = (None, *self.problem.request.inventory.include)
        for vm in inventory.vms:
            if (vm.powered_on and vm.excluded in included) or (
                vm.powered_on and vm.excluded == "infrastructure" and "nutanix" in self._platform.id
            ):
                source_of(vm).rows.append(vm)
        return sources

    def clusters(self) -> Iterator[FleetCluster | ClusterFinance]:
        """One without hosts cannot be judged, and comes as its finished entry."""
        names = Counter(name for _, name in self._sources)
        for (site, name), source in sorted(self._sources.items(), key=lambda item: tuple(map(str, item[0]))):
            unnamed = "Proxmox cluster" if source.hosts else "VMs without a cluster"
            label = (f"{site} / " if site and names[name] > 1 else "") + (name or unnamed)
            if source.hosts:
                yield self._cluster(
                    Identity(name=label, site=site, age_years=self._estate.age_years, notes=()), source
                )
            elif source.workloads:
                yield ClusterFinance(
                    name=label,
                    site=site,
                    verdict="unknown",
                    detail="The export lists no hosts for these VMs. Export the hosts "
                    "too, or describe the cluster.",
                    vms=len(source.workloads),
                    vcpus=sum(workload.vcpus for workload in source.workloads),
                    memory_gib=round(sum(workload.memory_gib for workload in source.workloads), 3),
                )

    def _cluster(self, identity: Identity, source: Source) -> FleetCluster:
        hosts = source.hosts
        storage = Counter(host.storage for host in hosts).most_common(1)[0][0]
        load = ClusterLoad(self.problem, tuple(source.workloads), self._platform)
        lacking = {"cores": sum(not h.cores for h in hosts), "memory": sum(not h.memory_gib for h in hosts)}
        lacks = " and ".join(f"the {what} of {counted(n, 'host')}" for what, n in lacking.items() if n)
        missing = f"The export lacks {lacks}." if lacks else None
        cluster = of_hosts(identity, load, Counter(map(self._kind, hosts)), storage, self._estate, missing)
        if missing:
            return cluster
        listed = self._with_reported(cluster, source)
        cluster = self._with_measured(listed, source, self.problem.planning.cpu_peak_factor)
        if unlisted := source.unlisted_hosts:
            if not cluster.judgement.holds(exact=False):
                # The hosts that are left out may well make up the shortfall.
                hosts = [*hosts, *(Host(name=name) for name in sorted(unlisted))]
                return self._cluster(identity, replace(source, hosts=hosts))
            cluster = _noted(
                cluster,
                f"The export leaves out {counted(len(unlisted), 'host')} that VMs run on. Those VMs are "
                "counted; the hosts, their costs and any other VMs on them are not.",
            )
        if resting := sum(bool(host.in_maintenance) for host in hosts):
            cluster = _noted(cluster, f"{counted(resting, 'host')} in maintenance counted as available.")
        if not cluster.load.running:
            cluster = _noted(cluster, "It runs no VMs. If it is a standby, keep what a failover would need.")
        return replace(cluster, recorded=self._recorded(listed, source))

    def _recorded(self, listed: FleetCluster, source: Source) -> Recorded | None:
        hosts, vms = source.hosts, source.vms
        if not any(map(is_measured, vms.values())) and all(
            host.cpu_utilization is None and host.memory_utilization is None for host in hosts
        ):
            return None

        def measured() -> ClusterLoad:
            cluster = at_recorded_use(listed, vms)
            if not source.unlisted_hosts:
                cluster = HostReadings(hosts, self._speeds).capped(cluster)
            return self._with_measured(cluster, source, 1).load

        def sizes() -> tuple[VmSize, ...]:
            return tuple(filter(None, (self._sizes.of(vm, listed.name) for vm in vms.values())))

        def resized(doubt: float) -> ClusterLoad:
            workloads = (
                self._sizes.resized(w, vms[w.name], doubt) if w.name in vms else w
                for w in listed.load.workloads
            )
            peak_factor = self.problem.planning.cpu_peak_factor
            return self._with_measured(listed.with_workloads(workloads), source, peak_factor).load

        misses_peaks = any(host.cpu_peak_utilization is None for host in hosts)
        return Recorded(misses_peaks, cache(measured), cache(sizes), resized)

    def _unlisted(self, name: str, count: int, vcpus: int, memory_gib: float) -> tuple[Workload, ...]:
        """Their CPU use is unknown, and comes in with what the hosts measured."""
        each = {"name": name, "class": self.problem.request.inventory.default_class, "storage_gib": 0}
        width, wider = divmod(vcpus, count)
        groups = [
            Workload.model_validate(
                each | {"count": n, "vcpus": size, "memory_gib": max(memory_gib / count, 1e-3)}
            )
            for n, size in ((count - wider, width), (wider, width + 1))
            if n
        ]
        return resolve(self.problem.request, self.problem.catalog, groups).workloads

    def _with_reported(self, cluster: FleetCluster, source: Source) -> FleetCluster:
        hosts, unlisted = source.hosts, source.unlisted_hosts
        rows = [vm for vm in source.rows if vm.host not in unlisted]
        vcpus = sum(host.reported_vcpus or 0 for host in hosts) - sum(vm.vcpus or 0 for vm in rows)
        memory_gib = sum(h.reported_memory_gib or 0 for h in hosts) - sum(vm.memory_gib or 0 for vm in rows)
        if vcpus <= 0:
            return cluster
        memory_gib, vms = max(memory_gib, 0), sum(host.reported_vms or 0 for host in hosts) - len(rows)
        count = min(vms if vms > 0 else math.ceil(memory_gib / _FILLER_GIB) or 1, vcpus)
        added = self._unlisted("unlisted", count, vcpus, memory_gib)
        if all(host.cpu_utilization is not None for host in hosts):
            added = _nearly_idle(added)
        note = (
            f"The hosts report {counted(vcpus, 'vCPU')} and {memory_gib:,.0f} GiB beyond the listed VMs. "
            f"They are counted, as {counted(count, 'VM')} of even size."
        )
        return _noted(_loaded(cluster, added), note)

    def _with_measured(self, cluster: FleetCluster, source: Source, peak_factor: float) -> FleetCluster:
        """What the hosts measured is a floor under the demand, whatever the rows say."""
        readings = HostReadings(source.hosts, self._speeds)
        extra_gib = readings.unexplained_gib(cluster)
        if extra_gib >= 1:
            count = math.ceil(extra_gib / _FILLER_GIB)
            note = (
                f"The hosts use {extra_gib:,.0f} GiB more memory than the VMs explain. It is counted, "
                "though the VMs and vCPUs behind it are not known."
            )
            cluster = _noted(
                _loaded(cluster, _nearly_idle(self._unlisted(FILLER, count, count, extra_gib))), note
            )
        extra = readings.unexplained_score(cluster, peak_factor)
        cores = extra / float(cluster.judgement.cluster.groups[0].node.compute.core_score)
        if cores < 1:
            return cluster
        note = (
            f"At peak the hosts use {cores:,.0f} cores more than the listed VMs "
            "explain. That load is counted."
        )
        if any(host.cpu_peak_utilization is None for host in source.hosts):
            note += f" The peak is estimated as {peak_factor:g} times what the export recorded."
        else:
            note += " It adds up each host's own peak; peaks seldom coincide, so it errs high."
        return _noted(replace(cluster, load=replace(cluster.load, unlisted_cpu_score=extra)), note)

    def _kind(self, host: Host) -> HostKind:
        sockets, score = min(host.sockets or 2, 32), core_score(host, self.problem, self._speeds)
        # Exports differ by a few MiB between hosts that are alike.
        memory_gib = max(round(host.memory_gib), 1) if host.memory_gib else None
        if not host.cores or not memory_gib:
            return HostKind(sockets, host.cores or None, memory_gib, score, None)
        group = HostGroup.model_validate(
            {"sockets": sockets, "cores": min(host.cores, _MOST_CORES), "memory_gib": memory_gib}
        ).model_copy(update={"cpu_model": host.cpu_model})
        if (group, score) not in self._kinds:
            self._kinds[group, score] = host_kind(group, score, self.problem, self._estate)
        return self._kinds[group, score]


def _nearly_idle(workloads: Sequence[Workload]) -> tuple[Workload, ...]:
    return tuple(workload.model_copy(update={"cpu_utilization": 1e-6}) for workload in workloads)


def _loaded(cluster: FleetCluster, workloads: Sequence[Workload]) -> FleetCluster:
    return cluster.with_workloads((*cluster.load.workloads, *workloads))


def _noted(cluster: FleetCluster, note: str) -> FleetCluster:
    return replace(cluster, notes=(*cluster.notes, note))
