"""Prometheus alerting rules for a run, with thresholds from its own envelope."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import yaml

from sizer.judge.request.problem import Problem
from sizer.model.errors import InvalidInputError
from sizer.model.results.cluster import Cluster
from sizer.model.results.run import Run
from sizer.model.telemetry.drift import ObservedDemand
from sizer.telemetry.drift.observation import cluster_of
from sizer.telemetry.drift.twin import FACTOR_RANGE, Twin, gauge, holds_without
from sizer.telemetry.promql import Queries

LOAD_PER_CORE = 1
MEMORY_AVAILABLE = 0.15
# Every busy host stalls a little, so an alert waits for more than the red flag does.
MEMORY_STALL = 0.01
IO_STALL = 0.05
# These find a factor to within 0.4%, on the safe side. Closer than that, packing the VMs takes long.
_BISECTIONS = 11
_ALL_LOAD = ("cpu_factor", "read_iops_factor", "write_iops_factor", "network_factor")


@dataclass(frozen=True)
class Watch:
    """One cluster's series and limits."""

    cluster: str
    tolerated: int
    labels: tuple[str, ...]
    headroom: dict[str, float]
    """For each metric, the highest mean over the hosts at which the cluster still survives its failure."""
    fewest_nodes: int
    steal: float
    stalls: dict[tuple[str, str], float]

    @classmethod
    def of(cls, twin: Twin, labels: Sequence[str]) -> Self:
        problem, build = twin.problem, twin.build()

        def highest(metric: str, fields: Sequence[str]) -> float:
            def grown(factor: float) -> ObservedDemand:
                return ObservedDemand(**dict.fromkeys(fields, factor))

            placer = None if "memory_factor" in fields else deployment.placer
            factor = _last_true(
                lambda factor: twin.deployment(grown(factor), build, placer).judgement.holds()
            )
            return _rounded_down(gauge(metric, twin.as_captured(twin.demand(grown(factor)), build)))

        deployment, step = twin.deployment(None, build), build.scheme.sites
        fewest = deployment.nodes
        while fewest > step and holds_without(deployment.judgement, deployment.nodes - fewest + step):
            fewest -= step
        thresholds, ready = problem.request.thresholds, problem.planning.max_cpu_ready
        return cls(
            cluster=twin.name,
            tolerated=problem.request.tolerate.nodes,
            labels=tuple(labels),
            headroom={
                # No counter of the node exporter shows guest I/O, so it is taken to rise with the CPU.
                "cpu_utilization": highest("cpu_utilization", _ALL_LOAD),
                "memory_utilization": highest("memory_utilization", ["memory_factor"]),
                "network_mb_s": highest("network_mb_s", ["network_factor"]),
            },
            fewest_nodes=fewest,
            steal=thresholds.max_steal or ready,
            stalls={
                ("cpu", "some"): ready,
                ("memory", "some"): MEMORY_STALL,
                ("io", "full"): thresholds.max_io_wait or IO_STALL,
            },
        )


def watches(run: Run, problem: Problem, cluster: str | None, labels: Sequence[str]) -> list[Watch]:
    """Several clusters are told apart by a `cluster` label that holds their names."""

    def twin(of: Cluster) -> Twin:
        # Only after a failover does a DR cluster have any load to watch.
        return Twin(problem, of, among=run.clusters, failed_over=of.role == "dr")

    if cluster is not None or len(run.clusters) == 1:
        return [Watch.of(twin(cluster_of(run, cluster)), labels)]
    if any(label.startswith("cluster=") for label in labels):
        raise InvalidInputError.at(
            "label", "The run has several clusters; say with `cluster` which one it picks."
        )
    return [Watch.of(twin(each), (*labels, f"cluster={each.name}")) for each in run.clusters]


def _last_true(holds: Callable[[float], bool]) -> float:
    """The run's own demand holds, so the search starts there."""
    low, high = 1.0, FACTOR_RANGE[1]
    for _ in range(_BISECTIONS):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def _rounded_down(value: float) -> float:
    return math.floor(value * 10_000) / 10_000


def alerts_yaml(run_id: str, watched: Sequence[Watch]) -> str:
    groups = [{"name": f"sizer-{watch.cluster}", "rules": list(_rules(watch))} for watch in watched]
    heading = f"# Prometheus alerting rules for Sizer run {run_id}. They read the node exporter's series.\n"
    return heading + yaml.safe_dump({"groups": groups}, sort_keys=False, allow_unicode=True, width=math.inf)


def _rules(watch: Watch) -> Iterator[dict[str, Any]]:
    def rule(name: str, expr: str, wait: str, severity: str, summary: str, **labels: str) -> dict[str, Any]:
        return {
            "alert": f"Sizer{name}",
            "expr": expr,
            "for": wait,
            # Prometheus expands labels as templates, so a name's own braces are written as literals.
            "labels": {
                "severity": severity,
                "sizer_cluster": watch.cluster.replace("{", '{{"{"}}'),
                **labels,
            },
            "annotations": {"summary": summary},
        }

    queries, host = Queries(watch.labels, "5m"), "{{ $labels.instance }}"
    load, available = queries.load_per_core(), queries.memory_share("MemAvailable")
    yield rule("LoadHigh", f"{load} > {LOAD_PER_CORE}", "2m", "warning", f"{host} has more load than cores.")
    summary = f"{host} has under {MEMORY_AVAILABLE:.0%} of its memory available."
    yield rule("MemoryLow", f"{available} < {MEMORY_AVAILABLE}", "2m", "critical", summary)
    summary = f"{host} loses CPU time to the hypervisor under it."
    yield rule("CpuSteal", f"{queries.steal()} > {watch.steal:g}", "5m", "warning", summary)
    for (resource, extent), limit in watch.stalls.items():
        stalled = f"{queries.pressure(resource, extent)} > {limit:g}"
        yield rule(
            "Pressure", stalled, "5m", "warning", f"Tasks on {host} stall on {resource}.", resource=resource
        )
    gone = f"N+{watch.tolerated} headroom is gone"
    for metric, limit in watch.headroom.items():
        resource = metric.partition("_")[0]
        summary = f"{gone}: at this {resource} load, the cluster would not survive its tolerated failure."
        expr = f"avg({getattr(queries, metric)()}) > {limit}"
        yield rule("HeadroomGone", expr, "15m", "critical", summary, resource=resource)
    summary = f"{gone}: fewer than {watch.fewest_nodes} hosts report."
    yield rule(
        "HeadroomGone",
        f"{queries.hosts()} < {watch.fewest_nodes}",
        "15m",
        "critical",
        summary,
        resource="nodes",
    )
    summary = "No host reports, so no other alert can fire. Check the exporters and the labels."
    yield rule("NoData", f"absent({queries.load1()})", "15m", "warning", summary)
