"""The size that each measured VM needs."""

import math

from sizer.inventory import demand
from sizer.judge.request.problem import Problem
from sizer.model.inventory import Vm
from sizer.model.request.inventory_options import InventoryOptions
from sizer.model.request.workload import Workload
from sizer.model.studies.right_sizing import Evidence, VmSize

DOUBT = 2
"""A cautious size holds this many times the use that the usual one does."""
# A change takes a restart, which a smaller gain is not worth.
LEAST_GAIN_SHARE = 0.25


def is_measured(vm: Vm) -> bool:
    return bool(
        vm.powered_on and vm.vcpus and vm.memory_gib and (vm.cpu_utilization or vm.memory_utilization)
    )


class VmSizes:
    def __init__(self, problem: Problem) -> None:
        usual = problem.request.inventory
        self._percentile, self._peak_factor = usual.percentile, problem.planning.cpu_peak_factor
        self._options: dict[float, InventoryOptions] = {
            doubt: usual.model_copy(
                update={"basis": "measured", "comfort_factor": usual.comfort_factor * doubt}
            )
            for doubt in (1, DOUBT)
        }

    def _needs(self, vm: Vm, doubt: float) -> tuple[int, float]:
        """As `inventory.basis: measured` would size it, in whole GiB."""
        assert vm.vcpus
        assert vm.memory_gib
        options = self._options[doubt]
        use = demand.level(vm.cpu_utilization, self._percentile, self._peak_factor)
        vcpus, _ = demand.cpu_demand(vm.vcpus, use, options)
        memory_gib = math.ceil(demand.memory_demand(vm.memory_gib, vm.memory_utilization, options))
        return (
            vcpus if vcpus <= (1 - LEAST_GAIN_SHARE) * vm.vcpus else vm.vcpus,
            memory_gib if memory_gib <= (1 - LEAST_GAIN_SHARE) * vm.memory_gib else vm.memory_gib,
        )

    def resized(self, workload: Workload, vm: Vm, doubt: float) -> Workload:
        """Fewer vCPUs do the same work."""
        if not is_measured(vm):
            return workload
        vcpus, memory_gib = self._needs(vm, doubt)
        if vcpus >= workload.vcpus and memory_gib >= workload.memory_gib:
            return workload
        vcpus = min(vcpus, workload.vcpus)
        busy = min((workload.cpu_utilization or 0) * workload.vcpus / vcpus, 1)
        sizes = {"vcpus": vcpus, "memory_gib": min(memory_gib, workload.memory_gib), "cpu_utilization": busy}
        return workload.model_copy(update=sizes)

    def of(self, vm: Vm, cluster: str) -> VmSize | None:
        """None for a VM whose use was not recorded."""
        if not (is_measured(vm) and vm.vcpus and vm.memory_gib):
            return None
        cpu = demand.level(vm.cpu_utilization, self._percentile, 1)
        memory = demand.level(vm.memory_utilization, self._percentile, 1)
        has, (vcpus, memory_gib) = (vm.vcpus, vm.memory_gib), self._needs(vm, 1)
        return VmSize(
            name=vm.name,
            cluster=cluster,
            vcpus=vm.vcpus,
            memory_gib=vm.memory_gib,
            cpu_utilization=cpu and round(cpu.value, 4),
            memory_utilization=memory and round(memory.value, 4),
            evidence=_evidence(cpu or memory),
            needs_vcpus=vcpus,
            needs_memory_gib=memory_gib,
            oversized=(vcpus, memory_gib) != has,
            oversized_at_twice_the_use=self._needs(vm, DOUBT) != has,
            idle=cpu is not None and cpu.value < demand.MIN_CPU_UTILIZATION,
        )


def _evidence(use: demand.Level | None) -> Evidence:
    if use is None or use.figure == "instant":
        return "single_sample"
    return "average" if use.figure in ("average", "median") else "history"
