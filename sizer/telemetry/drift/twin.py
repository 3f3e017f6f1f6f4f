"""One cluster of a run as a model that can be loaded at will, and the demand that explains an observation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product

from scipy.optimize import brentq

from sizer.judge.designs.build import NodeBuild
from sizer.judge.designs.completion import completions
from sizer.judge.designs.deployment import Deployment
from sizer.judge.designs.licensing import Placer
from sizer.judge.designs.owned import Kept
from sizer.judge.findings import SATURATED_MS
from sizer.judge.judgement import Judgement, judge
from sizer.judge.orders.sharing import demands_of
from sizer.judge.quoted.matching import match_node
from sizer.judge.request.measured import with_measured
from sizer.judge.request.problem import Problem
from sizer.judge.shared.array_checks import WithArrays
from sizer.model.request.measured import Measured
from sizer.model.request.sections import Growth
from sizer.model.request.workload import Workload, is_copy
from sizer.model.results.cluster import Cluster
from sizer.model.telemetry.drift import ObservedDemand
from sizer.model.units import KIB
from sizer.physics.arrays import Figure
from sizer.physics.assessment import Assessment
from sizer.physics.compute import memory
from sizer.physics.demand import Demand
from sizer.physics.policy import EXPECTED, Condition, Outlook
from sizer.physics.storage import capacity
from sizer.telemetry.drift.arrays import SharedArrays

FACTOR_RANGE = (1e-3, 1e3)
_LEAST, _MOST = 1e-6, 1e9
_OF_DATA = ("storage_gib", "used_gib", "snapshot_gib", "change_mb_s")
# In the order in which one feeds the next: I/O crosses the network, and both cost CPU.
FACTORS = {
    "memory_utilization": "memory_factor",
    "capacity_utilization": "storage_factor",
    "read_iops": "read_iops_factor",
    "write_iops": "write_iops_factor",
    "io_mb_s": "io_size_factor",
    "network_mb_s": "network_factor",
    "guest_cpu_utilization": "cpu_factor",
    "cpu_utilization": "cpu_factor",
}


def scaled(workload: Workload, demand: ObservedDemand) -> Workload:
    """The workload, whose defaults must be filled in, at the observed demand.

    A search calls this for every VM at each step, so only what moves is worked out.
    """
    given, update = vars(workload), {}
    if (factor := demand.storage_factor or 1) != 1:
        update = {name: min(given[name] * factor, _MOST) for name in _OF_DATA if given.get(name) is not None}
    if workload.running:
        if (factor := demand.cpu_factor or 1) != 1:
            busy = max(given["cpu_utilization"] * factor, _LEAST)
            # A vCPU cannot be more than fully busy, so the rest asks for a faster core.
            update["cpu_utilization"] = min(busy, 1)
            update["cpu_core_score"] = min(given["cpu_core_score"] * max(busy, 1), _MOST)
        if (factor := demand.memory_factor or 1) != 1:
            resident_gib = workload.gpus.model_gib if workload.gpus else 0
            update["memory_gib"] = min(max(workload.memory_gib * factor, resident_gib, _LEAST), _MOST)
        if (factor := demand.io_size_factor or 1) != 1:
            update["io_size_kib"] = min(max(given["io_size_kib"] * factor, 0.5), 65_536)
        if (factor := demand.network_factor or 1) != 1:
            update["network_mbps"] = min(given["network_mbps"] * factor, _MOST)
        of_reads, of_writes = demand.read_iops_factor or 1, demand.write_iops_factor or 1
        if of_reads != 1 or of_writes != 1:
            iops, share = given["iops"], workload.read_share or 0
            reads, writes = min(iops * of_reads, _MOST) * share, min(iops * of_writes, _MOST) * (1 - share)
            if reads + writes:
                update |= {"iops": reads + writes, "read_share": reads / (reads + writes)}
    return workload.model_copy(update=update) if update else workload


class Twin:
    """`years` after the run: what is not observed has grown as the run planned.

    Captures show any copies of another site switched off, unless the twin is `failed_over`. Whether the
    cluster holds is always judged with them running.
    """

    def __init__(
        self,
        problem: Problem,
        cluster: Cluster,
        years: float = 0,
        nodes_lost: int = 0,
        *,
        among: Sequence[Cluster] = (),
        failed_over: bool = False,
    ) -> None:
        """`among` are the run's clusters, of which some may share its arrays."""
        self.name, self.design, self._failed_over = cluster.name, cluster.design, failed_over
        self.running = cluster.design.nodes - nodes_lost
        [carried] = demands_of(problem, [cluster.design])
        self.counts = carried.counts
        cpu, held, storage, io = ((1 + rate) ** years for _, rate in problem.request.growth)
        self._planned = ObservedDemand(
            cpu_factor=cpu,
            memory_factor=held,
            storage_factor=storage,
            read_iops_factor=io,
            write_iops_factor=io,
            network_factor=io,
        )
        today = replace(
            problem, request=problem.request.model_copy(update={"growth": Growth()}), horizon_years=0
        )
        self.problem = replace(today.for_cluster(carried), workloads=tuple(carried.workloads))
        self.arrays = None
        if cluster.design.arrays:
            planned = replace(today, workloads=tuple(scaled(w, self._planned) for w in today.workloads))
            others = [other.design for other in among if other.name != cluster.name]
            self.arrays = SharedArrays(planned, cluster.design, others)

    @property
    def holds_only_copies(self) -> bool:
        return all(map(is_copy, self.problem.workloads))

    def build(self, measured: Measured | None = None) -> NodeBuild:
        catalog = with_measured(self.problem.catalog, measured or Measured())
        # Quoted nodes hold copies of their parts, which must take the measured figures too.
        quoted = (replace(x, parts=match_node(x.spec, catalog).parts or x.parts) for x in self.problem.quoted)
        problem = replace(self.problem, quoted=tuple(quoted)) if self.design.quoted else self.problem
        build = completions(self.design, catalog, problem=problem)[0]
        drives = {drive.sku: drive for drive in catalog.drives}
        kept = (
            Kept(replace(kind, drive=kind.drive and drives[kind.drive.sku]), nodes)
            for kind, nodes in build.kept
        )
        return replace(build, kept=tuple(kept))

    def _loaded(self, observed: ObservedDemand | None) -> Problem:
        factors = self._planned.model_copy(update=observed.model_dump(exclude_none=True) if observed else {})
        # Of a copy that is switched off, only the data shows.
        stored = self._planned.model_copy(update={"storage_factor": factors.storage_factor})
        of_copies = factors if self._failed_over else stored
        workloads = (scaled(w, of_copies if is_copy(w) else factors) for w in self.problem.workloads)
        return replace(self.problem, workloads=tuple(workloads))

    def demand(self, observed: ObservedDemand | None = None) -> Demand:
        return self._loaded(observed).demand(counts=self.counts)

    def deployment(
        self, observed: ObservedDemand | None, build: NodeBuild, placer: Placer | None = None
    ) -> Deployment:
        """Pass the `placer` of a deployment whose VMs have the same memory, so that they are packed once."""
        problem = self._loaded(observed)
        deployment = Deployment(problem, build, self.design.nodes, problem.demand(counts=self.counts), placer)
        if arrays := self.arrays:
            deployment.judgement = WithArrays(deployment.judgement, partial(arrays.checks, problem.workloads))
        return deployment

    def as_captured(self, demand: Demand, build: NodeBuild) -> Assessment:
        """With nodes lost, a rebuild may or may not run. Its load is put down to the guests, to be safe."""
        policy = replace(self.problem.policy, outlook=EXPECTED)
        if not self._failed_over:
            demand = replace(self.problem, workloads=tuple(demand.workloads)).waiting(demand)
        cluster = build.cluster(self.design.nodes, self.problem)
        # The more the survivors have, the more demand a utilisation stands for, which errs on the safe side.
        left = max(
            _without(cluster.counts, self.design.nodes - self.running),
            key=lambda counts: sum(
                n * g.node.memory_gib for n, g in zip(counts, cluster.groups, strict=True)
            ),
        )
        return judge(cluster.with_counts(left), demand, policy).steady

    def gauge(self, metric: str, assessment: Assessment) -> float:
        """On arrays, the capacity is theirs, with the data of every cluster that uses them."""
        if metric == "capacity_utilization" and self.arrays:
            own_tib = assessment.hosts.demand.total.deduplicated_gib / KIB
            return (own_tib + self.arrays.others_tib) / self.arrays.usable_tib
        return gauge(metric, assessment)

    def explained(self, metric: str, deployment: Deployment) -> float:
        """The most that its workloads account for. Replication keeps a cluster of copies somewhat busy."""
        state = self.as_captured(deployment.demand, deployment.build)
        if metric != "memory_utilization" and self.holds_only_copies:
            return max(self.gauge(metric, each) for each in (state, deployment.judgement.steady))
        return self.gauge(metric, state)

    def fill_limit(self, deployment: Deployment, lost: int) -> tuple[float, str]:
        """The highest `capacity_utilization` that is allowed, and what to do beyond it."""
        if deployment.build.arrays:
            return self.problem.planning.max_array_fill, "Add capacity to the array, or delete data."
        pool = deployment.judgement.state(Condition(lost)).pools[0]
        return float(capacity.fill_limit(pool, deployment.nodes - lost)), "Add drives, or delete data."

    def explain(self, observed: Mapping[str, float], build: NodeBuild) -> ObservedDemand:
        """The demand under which the physics shows these figures, or comes closest to them."""
        factors: dict[str, float] = {}
        for metric, field in FACTORS.items():
            if metric in observed:
                factors[field] = self._factor(metric, observed[metric], factors, build)
        return ObservedDemand(**factors)

    def _factor(self, metric: str, target: float, known: Mapping[str, float], build: NodeBuild) -> float:
        @cache
        def excess(factor: float) -> float:
            demand = self.demand(ObservedDemand(**known, **{FACTORS[metric]: factor}))
            return self.gauge(metric, self.as_captured(demand, build)) - target

        least, most = FACTOR_RANGE
        if excess(least) == excess(most):
            return 1.0
        if excess(least) >= 0 or excess(most) <= 0:
            return least if excess(least) >= 0 else most
        return float(f"{brentq(excess, least, most, rtol=1e-7):.6g}")


def _without(counts: Sequence[Figure], lost: int) -> Iterator[list[int]]:
    """What each choice of so many lost nodes leaves of each group."""
    for gone in product(*(range(min(int(count), lost) + 1) for count in counts)):
        if sum(gone) == lost:
            yield [int(count) - fewer for count, fewer in zip(counts, gone, strict=True)]


def holds_without(judgement: Judgement, lost: int) -> bool:
    """Whether it still has its whole tolerance with so many nodes gone, whichever they are."""
    lost = min(lost, int(judgement.cluster.nodes) - 1)
    return all(judgement.with_counts(*left).holds() for left in _without(judgement.cluster.counts, lost))


def gauge(metric: str, assessment: Assessment) -> float:
    """What the cluster's counters would show. Infinite in a saturated queue, and where it is not known."""
    at, total = assessment.hosts, assessment.hosts.demand.total
    if metric.endswith("_ms"):
        return _time_ms(metric, assessment)
    controller_cores = assessment.controller.cores
    if metric == "cpu_utilization":
        # A run's utilisation also counts cores that are reserved but idle, which no counter sees.
        busy_cores = assessment.cpu.busy_cores + controller_cores + assessment.controller.client_cores
        return float(busy_cores / at.node.compute.cores + assessment.cpu.interrupts)
    if metric == "guest_cpu_utilization":
        return float(assessment.cpu.busy_cores / at.node.compute.cores)
    if metric == "memory_utilization":
        return float(memory.utilization(at))
    if metric == "capacity_utilization":
        return float(capacity.utilization(assessment.pools, at.nodes)) if assessment.pools else math.inf
    return float(
        {
            "controller_cores": controller_cores,
            "network_mb_s": assessment.network.ports * assessment.network.port_mb_s,
            "read_iops": total.read_iops,
            "write_iops": total.write_iops,
            "io_mb_s": total.read_mb_s + total.write_mb_s,
        }[metric]
    )


def _time_ms(metric: str, assessment: Assessment) -> float:
    """As the run reports it, so that a time within the run's range is no drift and gets no second margin."""
    side, statistic, _ = metric.split("_")
    if assessment.array and assessment.array.latency_ms is None:
        return math.inf
    delays = (
        latency if side == "storage" else latency.read if side == "read" else latency.write
        for latency in assessment.seen(Outlook()).latencies
    )
    milliseconds = max(
        (float(each.mean_ms if statistic == "mean" else each.quantile_ms(0.99)) for each in delays if each),
        default=math.inf,
    )
    return milliseconds if milliseconds < SATURATED_MS else math.inf
