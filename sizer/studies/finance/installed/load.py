"""The workloads of one running cluster."""

from dataclasses import dataclass, replace
from functools import cached_property

from sizer.judge.designs.licensing import Placer
from sizer.judge.request.isolation import classes_clash
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Platform
from sizer.model.request.workload import Workload, is_copy
from sizer.studies.terms import Horizon

FILLER = "memory that no VM explains"
"""The name of workloads that take room, but are no known VMs."""
# The physics needs one running VM, so an empty cluster is judged with this.
_IDLE = Workload(
    name="idle",
    vcpus=1,
    memory_gib=0.001,
    storage_gib=0,
    iops=1,
    read_share=1,
    io_size_kib=4,
    cpu_utilization=0.001,
    cpu_core_score=1,
    network_mbps=0,
    memory_reserved_share=1,
)


@dataclass(frozen=True)
class ClusterLoad:
    """A cluster's own workloads, with their defaults filled in."""

    problem: Problem
    """The request and catalog that it is judged and priced under."""
    workloads: tuple[Workload, ...]
    platform: Platform
    unlisted_cpu_score: float = 0
    """CPU load that the hosts measured beyond what the workloads explain."""
    years_ahead: int = 0

    @cached_property
    def running(self) -> list[Workload]:
        return [workload for workload in self.workloads if workload.running]

    @cached_property
    def own(self) -> list[Workload]:
        """Those that run before any failover."""
        return [workload for workload in self.running if not is_copy(workload)]

    @cached_property
    def named(self) -> list[Workload]:
        """Those of them that are VMs."""
        return [workload for workload in self.own if workload.name != FILLER]

    @property
    def vms(self) -> int:
        return sum(workload.count for workload in self.named)

    def at(self, horizon: Horizon) -> "ClusterLoad":
        future = {"growth": horizon.growth, "headroom": horizon.headroom or None}
        return replace(
            self,
            problem=replace(self.problem, request=self.problem.request.model_copy(update=future)),
            unlisted_cpu_score=self.unlisted_cpu_score * horizon.factor("cpu"),
            years_ahead=horizon.years,
        )

    @cached_property
    def placer(self) -> Placer:
        workloads = self.workloads if self.running else (*self.workloads, _IDLE)
        problem = replace(self.problem, workloads=workloads, horizon_years=self.years_ahead)
        return Placer(problem, problem.demand().with_more_cpu(self.unlisted_cpu_score), self.platform)

    @cached_property
    def _pools_and_classes(self) -> tuple[set[str | None], set[str]]:
        return {w.pool for w in self.running}, {w.workload_class for w in self.running}

    def may_join(self, other: "ClusterLoad") -> bool:
        (pools, classes), (other_pools, other_classes) = self._pools_and_classes, other._pools_and_classes
        return len(pools | other_pools) <= 1 and not classes_clash(classes | other_classes)

    def joined_by(self, other: "ClusterLoad") -> "ClusterLoad":
        return replace(
            self,
            workloads=(*self.workloads, *other.workloads),
            unlisted_cpu_score=self.unlisted_cpu_score + other.unlisted_cpu_score,
        )
