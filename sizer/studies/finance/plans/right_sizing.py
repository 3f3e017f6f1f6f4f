"""What a fleet would free if each VM had the size that it needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from sizer.model.studies.right_sizing import Evidence, Freed, RightSizing, VmSize
from sizer.studies.differences import line_changes
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.installed.vm_sizes import DOUBT
from sizer.studies.finance.plans.books import Books
from sizer.studies.finance.plans.clusters import Judged, judged_cluster
from sizer.studies.finance.plans.steps import Plan
from sizer.studies.wording import counted, joined, money

_TRUST: dict[Evidence, str] = {
    "single_sample": "Use is known from one reading. That cannot show that a VM is idle or oversized: one "
    "that works flat out for two hours a day looks idle in 11 readings of 12. Totals over many VMs are "
    "steadier, but follow the hour of the export.",
    "average": "Use is known from averages, which hide peaks: a VM that works flat out for two hours a day "
    "averages 8%.",
    "history": "Use is known from a history with its peaks, but only for the days that were recorded.",
}


def right_sizing(judged: Sequence[Judged], today: Books, acted: Plan, currency: str) -> RightSizing | None:
    """None where no VM's use was recorded. `acted` is the plan for the VMs as they are."""
    recorded = [(each.cluster, each.cluster.recorded) for each in judged if each.cluster.recorded]
    measured = [
        vm if vm.cluster == cluster.name else vm.model_copy(update={"cluster": cluster.name})
        for cluster, seen in recorded
        for vm in seen.sizes()
    ]
    if not measured:
        return None
    listed = sorted(
        (vm for vm in measured if vm.oversized or vm.idle),
        key=lambda vm: (vm.needs_memory_gib - vm.memory_gib, vm.needs_vcpus - vm.vcpus, vm.name),
    )
    usual, cautious = (_smaller(judged, today, acted.years, doubt) for doubt in (1, DOUBT))
    freed, at_least = (_freed(judged, smaller, today, acted) for smaller in (usual, cautious))
    fixed = tuple(
        before.cluster.name
        for before, after in zip(judged, usual, strict=True)
        if before.verdict == "under_sized" and after.cluster.judgement.holds() and after is not before
    )
    evidence = min((vm.evidence for vm in listed or measured), key=get_args(Evidence).index)
    return RightSizing(
        detail=_detail(listed, len(measured), freed, fixed, currency, recorded[0][0]),
        trust=_trust(evidence, listed, at_least, currency),
        evidence=evidence,
        measured_vms=len(measured),
        unmeasured_vms=sum(cluster.load.vms for cluster, _ in recorded) - len(measured),
        vms=tuple(listed),
        freed=freed,
        freed_at_twice_the_use=at_least,
        clusters_fixed=fixed,
    )


def _smaller(judged: Sequence[Judged], today: Books, years: int, doubt: float) -> list[Judged]:
    def resized(each: Judged) -> Judged:
        if (seen := each.cluster.recorded) is None or not any(vm.oversized for vm in seen.sizes()):
            return each
        cluster = replace(each.cluster, load=seen.resized(doubt))
        return judged_cluster(cluster, today.with_cluster(cluster), years)

    return list(map(resized, judged))


def _freed(before: Sequence[Judged], after: Sequence[Judged], today: Books, acted: Plan) -> Freed:
    totals = [[each.cluster.load.named for each in side] for side in (before, after)]
    vcpus, memory_gib = (
        [sum(w.count * getattr(w, figure) for named in side for w in named) for side in totals]
        for figure in ("vcpus", "memory_gib")
    )
    # A cluster that no purchase fixes has no cost to set the smaller VMs against.
    alike = [old if old.cluster.name in acted.short else new for old, new in zip(before, after, strict=True)]
    plan = Plan(alike, today.with_clusters(each.cluster for each in alike), acted.years, acted.leave).act()
    changes = line_changes(acted.books.lines, plan.books.lines)
    return Freed(
        vcpus=vcpus[0] - vcpus[1],
        memory_gib=round(memory_gib[0] - memory_gib[1], 3),
        nodes=acted.nodes - plan.nodes,
        savings_per_year=acted.books.running_cost - plan.books.running_cost,
        purchases_avoided=acted.one_off_cost - plan.one_off_cost,
        licences=tuple(change for change in changes if change.category == "licences"),
    )


def _worth(freed: Freed, currency: str) -> str:
    if freed.nodes <= 0 and freed.savings_per_year <= 0:
        return "no host and no money"
    parts = [
        counted(freed.nodes, "host") if freed.nodes > 0 else "no host",
        f"about {money(freed.savings_per_year, currency)} a year",
        *[f"{money(freed.purchases_avoided, currency)} of purchases"] * (freed.purchases_avoided > 0),
    ]
    return joined(parts)


def _detail(
    listed: Sequence[VmSize],
    measured: int,
    freed: Freed,
    fixed: Sequence[str],
    currency: str,
    any_one: FleetCluster,
) -> str:
    oversized, idle = sum(vm.oversized for vm in listed), sum(vm.idle for vm in listed)
    found = f"Of {counted(measured, 'measured VM')}, {oversized:,} look oversized and {idle:,} idle."
    if any_one.load.problem.request.inventory.basis == "measured":
        return f"{found} This report already counts each at its measured size."
    if not oversized:
        return found
    enough = f" {joined(fixed)} would then be large enough." if fixed else ""
    return (
        f"{found} At the sizes that they need, they give up {counted(freed.vcpus, 'vCPU')} and "
        f"{freed.memory_gib:,.0f} GiB. Beyond the report's actions, that frees "
        f"{_worth(freed, currency)}.{enough}"
    )


def _trust(evidence: Evidence, listed: Sequence[VmSize], at_least: Freed, currency: str) -> str:
    firm = sum(vm.oversized_at_twice_the_use for vm in listed)
    return (
        f"{_TRUST[evidence]} Sized for twice their use, {firm:,} still look oversized, which frees "
        f"{_worth(at_least, currency)}. Confirm each VM over a month with a month's end before you change it."
    )
