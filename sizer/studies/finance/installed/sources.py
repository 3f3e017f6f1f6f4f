"""Installed clusters from descriptions and from runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from sizer.judge.orders.order import Order
from sizer.judge.request.isolation import home
from sizer.judge.request.names import lookup
from sizer.judge.request.problem import Problem
from sizer.judge.shared.array_checks import ArrayCheck, array_checks, concerning
from sizer.model.catalog.cpu_speed import CpuSpeeds
from sizer.model.catalog.platform import Platform
from sizer.model.inventory import Host, HostStorage
from sizer.model.request.workload import Workload
from sizer.model.studies.finance_request import DescribedCluster, Estate
from sizer.studies.finance.installed.equipment import CatalogNodes, ListedHosts
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.installed.host_kinds import HostKind, host_kind
from sizer.studies.finance.installed.load import ClusterLoad
from sizer.studies.finance.installed.shared import shared_lines

ESTATE = "estate"
"""The order of everything that does not come from a run."""
_PLATFORM_OF_FORMAT = {"nutanix": "nutanix-ahv", "proxmox": "proxmox-ceph"}
_USUAL_PLATFORM = "vsan-esa"


class Identity(TypedDict):
    name: str
    site: str | None
    age_years: float | None
    notes: tuple[str, ...]


def platform_of(problem: Problem, estate: Estate, export_format: str = "") -> Platform:
    implied = (platform for word, platform in _PLATFORM_OF_FORMAT.items() if word in export_format)
    return lookup(
        problem.catalog.platforms, estate.platform or next(implied, _USUAL_PLATFORM), "estate.platform"
    )


def core_score(host: Host, problem: Problem, speeds: CpuSpeeds) -> float:
    speed = speeds.of(host)
    return speed.score if speed else problem.catalog.core_scores()[problem.planning.reference_cpu]


def of_hosts(
    identity: Identity,
    load: ClusterLoad,
    kinds: Counter[HostKind],
    storage: HostStorage | None,
    estate: Estate,
    missing: str | None = None,
) -> FleetCluster:
    """`missing` says which figures of the hosts are not known."""
    editions, counts = load.platform.editions, tuple(kinds.values())
    fitting = (
        e for e in editions if e.production_support and kinds.total() <= (e.max_nodes or kinds.total())
    )
    usual = iter(sorted(fitting, key=lambda e: load.problem.needs_prompt_edition and not e.prompt_support))
    edition = (
        lookup(editions, estate.edition, "estate.edition") if estate.edition else next(usual, editions[-1])
    )
    hosts = ListedHosts(tuple(kinds), edition, storage)
    if not missing and any(workload.gpus for workload in load.running):
        missing = "Its VMs use GPUs, and those of its hosts are not known; describe it with a design."
    equipment = hosts if missing else hosts.with_licences_settled(load, counts)
    return FleetCluster(
        **identity, order=ESTATE, load=load, equipment=equipment, counts=counts, missing=missing
    )


def from_description(cluster: DescribedCluster, problem: Problem, estate: Estate) -> FleetCluster:
    """`problem` is resolved with the cluster's workloads."""
    age_years = estate.age_years if cluster.age_years is None else cluster.age_years
    identity = Identity(name=cluster.name, site=cluster.site, age_years=age_years, notes=())
    if cluster.design:
        [deployment] = Order.of(problem, [cluster.design]).deployments
        load = ClusterLoad(problem, problem.workloads, deployment.build.platform)
        return FleetCluster(
            **identity,
            order=ESTATE,
            load=load,
            counts=(deployment.nodes,),
            equipment=CatalogNodes(deployment.build),
        )
    speeds = CpuSpeeds(problem.catalog)
    hosts = [Host(name=cluster.name, cpu_model=group.cpu_model) for group in cluster.hosts]
    identity["notes"] = tuple(
        f"The speed of {host.cpu_model} is not known, and is taken as that of "
        f"{problem.planning.reference_cpu}."
        for host in hosts
        if host.cpu_model and not speeds.of(host)
    )
    kinds: Counter[HostKind] = Counter()
    for group, host in zip(cluster.hosts, hosts, strict=True):
        kinds[host_kind(group, core_score(host, problem, speeds), problem, estate)] += group.count
    load = ClusterLoad(problem, problem.workloads, platform_of(problem, estate))
    return of_hosts(identity, load, kinds, cluster.storage, estate)


def from_run(identity: Identity, run_id: str, order: Order, today: Problem) -> list[FleetCluster]:
    """`order` is the run's design under the demand that it was sized for."""
    # Each cluster is judged alone, so a repeated site's VMs are counted out here, and not repeated again.
    counted_out = [
        workload.model_copy(update={"count": count})
        for workload, count in zip(today.workloads, today.counts.tolist(), strict=True)
    ]
    carried = _distributed(order, counted_out)
    on_arrays = _array_checks(order, today, carried)
    today = replace(today, request=today.request.model_copy(update={"sites": ()}))
    clusters: list[FleetCluster] = []
    for name, deployment, workloads, shared in zip(
        order.names, order.deployments, carried, shared_lines(order), strict=True
    ):
        own = identity.copy()
        own["name"] += f" / {name}" * (len(order.names) > 1)
        own["site"] = deployment.demand.workloads[0].site or identity["site"]
        build = deployment.build
        load = ClusterLoad(today.for_cluster(deployment.demand), tuple(workloads), build.platform)
        clusters.append(
            FleetCluster(
                **own,
                order=run_id,
                load=load,
                counts=tuple(map(int, build.counts(deployment.nodes))),
                equipment=CatalogNodes(build, order.problem.rates.years),
                shared=shared,
                arrays=tuple(concerning(build, on_arrays)),
            )
        )
    return clusters


def _array_checks(
    order: Order, today: Problem, carried: Sequence[Sequence[Workload]]
) -> dict[str, ArrayCheck]:
    row_of = {workload.name: row for row, workload in enumerate(today.workloads)}
    demands = (
        (each.build, today.demand(np.array([row_of[w.name] for w in own]), np.array([w.count for w in own])))
        for each, own in zip(order.deployments, carried, strict=True)
        if own and each.build.arrays
    )
    return array_checks(today, demands)


def _distributed(order: Order, workloads: Sequence[Workload]) -> list[list[Workload]]:
    """A workload keeps its clusters, in the old proportions. A new one goes where its like are, by memory."""
    deployments = order.deployments
    before = [
        {share.name: share.count for share in deployment.design().workloads or ()}
        for deployment in deployments
    ]
    homes = [home(deployment.demand.workloads[0]) for deployment in deployments]
    classes = [
        {workload.workload_class for workload in deployment.demand.workloads} for deployment in deployments
    ]
    sizes = [float(sum(g.nodes * g.node.memory_gib for g in d.judgement.cluster.groups)) for d in deployments]
    carried: list[list[Workload]] = [[] for _ in deployments]
    used = [0.0] * len(deployments)
    for workload in sorted(workloads, key=lambda w: not any(w.name in shares for shares in before)):
        weights = [float(shares.get(workload.name, 0)) for shares in before]
        if not any(weights):
            fits = [
                (home(workload) == at, workload.workload_class in has)
                for at, has in zip(homes, classes, strict=True)
            ]
            weights = [size * (fit == max(fits)) for size, fit in zip(sizes, fits, strict=True)]
        counts = [int(workload.count * weight // sum(weights)) for weight in weights]
        emptiest = sorted((i for i, weight in enumerate(weights) if weight), key=lambda i: used[i] / sizes[i])
        for place in emptiest[: workload.count - sum(counts)]:
            counts[place] += 1
        for place, count in enumerate(counts):
            if count:
                carried[place].append(workload.model_copy(update={"count": count}))
                used[place] += count * workload.memory_gib * workload.running
    return carried
