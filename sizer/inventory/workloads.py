"""Turns an inventory's VMs into workloads, one for each VM."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median_high

from sizer.inventory import demand
from sizer.inventory.assumptions import Tally, assumptions
from sizer.inventory.rules import Assignment, assign, implied_products
from sizer.inventory.summary import NO_DISKS_KEPT
from sizer.inventory.warnings import Sized, exclusion_warnings, missing_vms, rule_warnings
from sizer.model.catalog.contents import Catalog
from sizer.model.catalog.cpu_speed import CoreSpeed, CpuSpeeds
from sizer.model.errors import InvalidInputError
from sizer.model.garbage import collection_paused
from sizer.model.inventory import Inventory, Vm
from sizer.model.request.sizing import MAX_VMS, SizingRequest
from sizer.model.request.workload import Workload
from sizer.model.results.findings import Assumption

# A workload must state some memory, though none is counted for one that does not run.
_TOKEN_MEMORY_GIB = 0.001
_UNLISTED_LOAD_COUNTS = "Unlike a sizing, this report estimates and counts the load of the unlisted VMs."


def to_workloads(
    inventory: Inventory, request: SizingRequest, catalog: Catalog
) -> tuple[tuple[Workload, ...], tuple[Assumption, ...]]:
    conversion = convert(inventory, request, catalog)
    return conversion.workloads, conversion.assumptions()


def convert(inventory: Inventory, request: SizingRequest, catalog: Catalog) -> "Conversion":
    """Refuses a request that leaves nothing to size, or too much."""
    conversion = Conversion(inventory, request, catalog)
    workloads = conversion.workloads
    if not request.workloads and not any(workload.running for workload in workloads):
        excluded = ", ".join(f"{count:,} {reason}" for reason, count in inventory.summary.excluded.items())
        raise InvalidInputError.at(
            "inventory",
            f"No running VM is left to size (excluded: {excluded or 'none'}). Bring a group back "
            "with inventory.include, or check inventory.rules.",
        )
    if len(workloads) + sum(workload.count for workload in request.workloads) > MAX_VMS:
        raise InvalidInputError.at(
            "workloads", f"The inventory and workloads add up to more than {MAX_VMS:,} VMs. Split them."
        )
    return conversion


class Conversion:
    @collection_paused()
    def __init__(self, inventory: Inventory, request: SizingRequest, catalog: Catalog) -> None:
        self._inventory = inventory
        self._options = options = request.inventory
        self._planning = request.planning(catalog.planning)
        self._tally = Tally()
        speeds = CpuSpeeds(catalog)
        self._cpus: dict[tuple[str | None, str | None], tuple[str | None, CoreSpeed | None]] = {}
        for host in inventory.hosts:
            self._cpus[host.site, host.name] = self._cpus[None, host.name] = (host.cpu_model, speeds.of(host))
        candidates = [vm for vm in inventory.vms if vm.excluded not in NO_DISKS_KEPT or self._runs(vm)]
        self.assignments = assign(candidates, options, catalog.guest_products())
        kept = [assignment for assignment in self.assignments if not assignment.left_out]
        self._vms = [assignment.vm for assignment in kept]
        self._medians: dict[str, float | None] = {}
        sites = Counter(vm.site for vm in self._vms if vm.site)
        self._tally.sites = sorted(sites) if len(sites) > 1 else []
        self._main_site = sites.most_common(1)[0][0] if options.keep_sites and len(sites) > 1 else None
        names = _unique_names(
            [vm.name for vm in self._vms], (workload.name for workload in request.workloads)
        )
        self.workloads = tuple(self._workload(name, each) for name, each in zip(names, kept, strict=True))

    def assumptions(self) -> tuple[Assumption, ...]:
        return tuple(
            assumptions(self._tally, self.assignments, self.workloads, self._options, self._planning)
        )

    def sized(self) -> list[Sized]:
        return list(map(Sized, self._vms, self.workloads))

    def warnings(self) -> tuple[str, ...]:
        inventory, sized = self._inventory, self.sized()
        return (
            *missing_vms(inventory, sized),
            *rule_warnings(self.assignments, self._options),
            *exclusion_warnings(inventory, sized, self._options),
            *inventory.warnings,
        )

    def warnings_as_installed(self) -> tuple[str, ...]:
        """For judging today's hosts, where the load that they report is counted and disks are not."""
        inventory, options = self._inventory, self._options
        return (
            *inventory.warnings,
            *[_UNLISTED_LOAD_COUNTS] * any(missing_vms(inventory, ())),
            *rule_warnings(self.assignments, options),
            *exclusion_warnings(inventory, (), options),
        )

    def _runs(self, vm: Vm) -> bool:
        return vm.excluded is None or vm.excluded in self._options.include

    def _workload(self, name: str, assignment: Assignment) -> Workload:
        vm = assignment.vm
        self._tally.without_site += bool(self._main_site and not vm.site)
        storage_gib = self._storage_gib(vm)
        fields = {
            "name": name,
            "class": assignment.stated_class or self._options.default_class,
            "storage_gib": storage_gib,
            "used_gib": demand.written_gib(vm, storage_gib),
            "storage_tier": assignment.storage_tier,
            "os": vm.os,
            "pool": assignment.pool,
            "site": self._main_site and (vm.site or self._main_site),
        }
        if not self._runs(vm):
            memory_gib = max(vm.memory_gib or 0, _TOKEN_MEMORY_GIB)
            return Workload.model_validate(
                fields | {"vcpus": vm.vcpus or 1, "memory_gib": memory_gib, "running": False}
            )
        self._tally.default_class += assignment.stated_class is None
        self._tally.without_os += vm.os is None
        self._tally.implied_licences.update(set(implied_products(vm.os)).intersection(assignment.licences))
        return Workload.model_validate(
            fields | self._compute(vm) | self._io(vm) | {"licences": assignment.licences}
        )

    def _compute(self, vm: Vm) -> dict[str, object]:
        options, tally = self._options, self._tally
        vcpus, memory_gib = vm.vcpus or self._median("vcpus"), vm.memory_gib or self._median("memory_gib")
        if not vcpus or not memory_gib:
            raise InvalidInputError.at(
                "inventory.include", f"{vm.name} has no size, and no other VM has one to go by."
            )
        tally.without_size += not (vm.vcpus and vm.memory_gib)
        tally.allocated_vcpus += int(vcpus)
        tally.allocated_memory_gib += memory_gib
        # What was measured on a VM that is off says nothing of its use once it runs.
        use = demand.level(
            vm.cpu_utilization if vm.powered_on else None, options.percentile, self._planning.cpu_peak_factor
        )
        memory_use = vm.memory_utilization if vm.powered_on else None
        tally.cpu_figures[use and (use.figure, use.scaled)] += 1
        tally.without_memory_use += memory_use is None
        given_vcpus, utilization = demand.cpu_demand(int(vcpus), use, options)
        return {
            "vcpus": given_vcpus,
            "memory_gib": max(demand.memory_demand(memory_gib, memory_use, options), _TOKEN_MEMORY_GIB),
            "cpu_utilization": utilization,
            "cpu_core_score": self._core_score(vm) if use else None,
        }

    def _core_score(self, vm: Vm) -> float | None:
        model, speed = self._cpus.get((vm.site, vm.host)) or self._cpus.get((None, vm.host)) or (None, None)
        if speed is None:
            self._tally.unknown_cpus[model or "host not described"] += 1
        elif speed.estimated:
            self._tally.estimated_cpus[model or ""] += 1
        return speed.score if speed else None

    def _io(self, vm: Vm) -> dict[str, object]:
        use = demand.level(
            vm.iops if vm.powered_on else None, self._options.percentile, self._planning.cpu_peak_factor
        )
        if use is None:
            return {}
        self._tally.iops_figures[use.figure, use.scaled] += 1
        return {"iops": min(max(use.value, demand.MIN_IOPS), 1e9), "read_share": vm.read_share}

    def _storage_gib(self, vm: Vm) -> float:
        if known := demand.storage_demand(vm, self._options.storage_basis):
            self._tally.storage_bases[known[1]] += 1
            return known[0]
        stand_in = self._options.default_storage_gib or self._median("storage_gib")
        if stand_in is None:
            raise InvalidInputError.at(
                "inventory.default_storage_gib",
                "The inventory gives no disk sizes. Add a storage column to it, "
                "or set this field to the GiB that each VM needs.",
            )
        self._tally.without_storage += 1
        self._tally.stand_in_storage_gib = stand_in
        return stand_in

    def _median(self, field: str) -> float | None:
        if field not in self._medians:
            known = [getattr(vm, field) for vm in self._vms if getattr(vm, field)]
            self._medians[field] = median_high(known) if known else None
        return self._medians[field]


def _unique_names(names: list[str], reserved: Iterable[str]) -> Iterator[str]:
    """A repeated name gets ` (2)`, ` (3)` and so on, passing over names that other VMs really have."""
    used = set(reserved)
    real = set(names)
    copies: Counter[str] = Counter()
    for name in names:
        unique = name
        while unique in used or (unique != name and unique in real):
            copies[name] += 1
            unique = f"{name[:280]} ({copies[name] + 1})"
        used.add(unique)
        yield unique
