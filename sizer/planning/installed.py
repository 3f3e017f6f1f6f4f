"""An installed cluster with its names looked up, and the upgrades that its nodes can take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from sizer.judge.cluster import Cluster, Protection
from sizer.judge.designs import compatibility
from sizer.judge.designs.build import Drives, Memory
from sizer.judge.designs.wiring import Ports
from sizer.judge.request import allowed
from sizer.judge.request.names import lookup
from sizer.judge.request.problem import Problem
from sizer.model.catalog.contents import SpeedReference
from sizer.model.catalog.parts import Chassis, Cpu, Switch
from sizer.model.catalog.platform import Edition, Scheme
from sizer.model.errors import ErrorCollector, InvalidInputError, UnbuildableNodeError, unknown_name
from sizer.model.studies.expansion import USE_REUSE, InstalledCluster, InstalledNodes, Upgrade
from sizer.physics.node import Compute, Node, NodeGroup, Storage
from sizer.physics.storage.protection import node_range
from sizer.planning.upgrades import dimms_bought, free_bays, larger_memories, with_more_drives
from sizer.pricing.bom import Purchase


@dataclass(frozen=True)
class InstalledGroup:
    """One group of equal nodes, as installed or after an upgrade."""

    nodes: int
    chassis: Chassis | None
    cpu: Cpu | SpeedReference
    sockets: int
    memory: Memory | None
    memory_gib: float
    drives: Drives
    free_bays: int
    ports: Ports
    bought: tuple[Purchase, ...] = ()
    """For one node."""
    removed_w: float = 0


class Installation:
    def __init__(self, problem: Problem, cluster: InstalledCluster) -> None:
        # The cluster is someone else's design, so practice is not forced on what joins it.
        self.problem = problem = problem.following({"support_level"})
        request, catalog = problem.request, problem.catalog
        if request.topology.stretched or request.topology.racks or any(w.gpus for w in problem.workloads):
            raise InvalidInputError.at(
                "request", "An expansion cannot have GPU workloads, topology.racks or a stretched cluster."
            )
        self.platform = lookup(catalog.platforms, cluster.platform, "installed.platform")
        if self.platform.on_array:
            raise InvalidInputError.at("installed.platform", USE_REUSE)
        self.scheme = self._scheme(cluster.scheme, "installed.scheme")
        self.cold_scheme = None
        if cluster.cold_scheme and cluster.cold_scheme != cluster.scheme:
            self.cold_scheme = self._scheme(cluster.cold_scheme, "installed.cold_scheme")
        self.protection = Protection(self.scheme, self.cold_scheme)
        self.schemes = [scheme for scheme, _ in self.protection.pools]
        self.nodes = sum(group.nodes for group in cluster.groups)
        self.edition = self._edition(cluster)
        self.platform = self.platform.as_licensed(self.edition)
        most = min(node_range(self.platform, scheme)[-1] for scheme in self.schemes)
        sizes = range(self.nodes, min(most, self.edition.max_nodes or most) + 1)
        self.node_counts = [nodes for nodes in sizes if not allowed.nodes_refusal(nodes, request)]
        """What the cluster may end up with."""
        self.switch = self._switch(cluster)
        self.groups: list[InstalledGroup] = []
        with ErrorCollector() as errors:
            for index, group in enumerate(cluster.groups):
                with errors.catch():
                    self.groups.append(self._hosts(group, f"installed.groups[{index}]"))

    def _scheme(self, name: str, field: str) -> Scheme:
        scheme = lookup(self.platform.schemes, name, field)
        if scheme.sites > 1:
            raise InvalidInputError.at(field, "An expansion cannot have a stretched scheme.")
        return scheme

    def _edition(self, cluster: InstalledCluster) -> Edition:
        if cluster.edition:
            return lookup(self.platform.editions, cluster.edition, "installed.edition")
        named = {scheme.id for scheme in self.schemes}
        offering = [e for e in self.platform.editions if e.schemes is None or named <= set(e.schemes)]
        offering = [e for e in offering if self.nodes <= (e.max_nodes or self.nodes)]
        reduced = any(workload.dedup_ratio > 1 for workload in self.problem.workloads)
        return min(
            offering or self.platform.editions,
            key=lambda edition: (not edition.production_support, reduced and not edition.deduplicates),
        )

    def _switch(self, cluster: InstalledCluster) -> Switch:
        catalog = self.problem.catalog
        if cluster.switch:
            return lookup(catalog.switches, cluster.switch, "installed.switch")
        nics = [
            (lookup(catalog.nics, g.nic, f"installed.groups[{i}].nic"), g)
            for i, g in enumerate(cluster.groups)
        ]
        ports = sum(nic.ports * group.nic_count * group.nodes for nic, group in nics)
        fitting = [s for s in catalog.switches if all(nic.port_gbps in s.port_speeds_gbps for nic, _ in nics)]
        if not fitting:
            raise UnbuildableNodeError.at("installed", "No switch in the catalog takes all of these NICs.")
        return min(fitting, key=lambda switch: (2 * switch.ports < ports, switch.price.amount))

    def _hosts(self, group: InstalledNodes, where: str) -> InstalledGroup:
        catalog = self.problem.catalog
        cpus: dict[str, Cpu | SpeedReference] = {old.model: old for old in catalog.speed_references}
        cpus |= {name: cpu for cpu in catalog.cpus for name in (cpu.part_number or cpu.sku, cpu.sku)}
        if group.cpu not in cpus:
            raise unknown_name(f"{where}.cpu", group.cpu, cpus)
        chassis = lookup(catalog.chassis, group.chassis, f"{where}.chassis") if group.chassis else None
        memory = None
        if group.dimm and group.dimm_count:
            memory = Memory(lookup(catalog.dimms, group.dimm, f"{where}.dimm"), group.dimm_count)
        drive = lookup(catalog.drives, group.drive, f"{where}.drive")
        cache = (
            lookup(catalog.drives, group.cache_drive, f"{where}.cache_drive") if group.cache_drive else None
        )
        layout = compatibility.layout_of(self.platform, drive)
        if layout is None:
            raise UnbuildableNodeError.at(
                f"{where}.drive", f"{self.platform.id} takes no drives such as {drive.sku}."
            )
        drives = Drives(layout, drive, group.drive_count, cache, group.cache_drive_count)
        ports = Ports(lookup(catalog.nics, group.nic, f"{where}.nic"), group.nic_count, self.switch)
        misfits = (compatibility.scheme_misfit(scheme, layout) for scheme in self.schemes)
        misfit = compatibility.layout_misfit(*drives) or next(filter(None, misfits), None)
        misfit = (
            misfit or ports.misfit() or (compatibility.bay_misfit(chassis, *drives[1:]) if chassis else None)
        )
        if misfit:
            raise UnbuildableNodeError.at(where, f"The node cannot be built: {misfit}.")
        bays = free_bays(chassis, drives) if chassis and group.free_bays is None else group.free_bays or 0
        memory_gib = memory.gib if memory else group.memory_gib or 0
        return InstalledGroup(
            group.nodes, chassis, cpus[group.cpu], group.sockets, memory, memory_gib, drives, bays, ports
        )

    def cluster(self, groups: Sequence[InstalledGroup], *new: NodeGroup) -> Cluster:
        """The installed groups, as they are or upgraded, with any new nodes."""
        return Cluster(self.platform, [*map(self._figures, groups), *new], self.protection)

    def _figures(self, hosts: InstalledGroup) -> NodeGroup:
        compute = Compute(hosts.cpu.cores * hosts.sockets, hosts.cpu.core_score, hosts.sockets)
        storage, network = (
            Storage.of(self.platform, *hosts.drives),
            hosts.ports.figures(self.problem.planning),
        )
        return NodeGroup(hosts.nodes, Node(compute, hosts.memory_gib, storage, network))

    def upgrades(self) -> Iterator[list[InstalledGroup]]:
        """Each group's memory on its own, and the same number of drives in each group that has the room."""
        for with_memory in product(*(list(self._memories(hosts)) for hosts in self.groups)):
            for more in range(max(hosts.free_bays for hosts in self.groups) + 1):
                groups = [self._with_drives(hosts, more) for hosts in with_memory]
                if not more or groups != list(with_memory):
                    yield groups

    def upgraded_nodes(self, hosts: InstalledGroup) -> list[Node]:
        """One of these nodes as it is, with each larger memory, and with each number of further drives."""
        with_drives = (self._with_drives(hosts, more) for more in range(1, hosts.free_bays + 1))
        return [self._figures(each).node for each in (*self._memories(hosts), *with_drives)]

    def _memories(self, hosts: InstalledGroup) -> Iterator[InstalledGroup]:
        yield hosts
        old = hosts.memory
        if old is None or hosts.chassis is None or not isinstance(hosts.cpu, Cpu):
            return
        for new in larger_memories(self.problem, hosts.chassis, hosts.cpu, hosts.sockets, old):
            removed_w = old.dimm_count * old.dimm.power_w * (new.dimm != old.dimm)
            yield replace(
                hosts, memory=new, memory_gib=new.gib, bought=(dimms_bought(old, new),), removed_w=removed_w
            )

    def _with_drives(self, hosts: InstalledGroup, more: int) -> InstalledGroup:
        drives = with_more_drives(self.problem, hosts.drives, more) if 0 < more <= hosts.free_bays else None
        if drives is None:
            return hosts
        return replace(hosts, drives=drives, bought=(*hosts.bought, Purchase(drives.drive, "drive", more)))


def upgrade_of(index: int, hosts: InstalledGroup) -> Upgrade:
    bought = {purchase.kind: purchase for purchase in hosts.bought}
    dimms, drives = bought.get("dimm"), bought.get("drive")
    return Upgrade(
        group=index,
        dimm=dimms.part.sku if dimms else None,
        dimms_bought=dimms.quantity if dimms else 0,
        replaces_dimms=hosts.removed_w > 0,
        memory_gib=hosts.memory_gib,
        drive_count=hosts.drives.drive_count,
        drives_bought=drives.quantity if drives else 0,
    )
