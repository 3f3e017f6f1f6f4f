"""One cluster's verdict, and the money that goes with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sizer.judge.verdict import conclusion, margin
from sizer.model.request.reliability import Reliability
from sizer.model.results.findings import Verdict
from sizer.model.studies.finance import ClusterFinance, Exposure, UnitCosts, Waste
from sizer.model.studies.finance_request import FinanceRates
from sizer.model.units import HOURS_PER_YEAR
from sizer.studies.amounts import ZERO, times, total
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.plans.actions import action, savings_by_kind
from sizer.studies.finance.plans.books import Books, capital, yearly
from sizer.studies.finance.plans.cash import Asset
from sizer.studies.finance.plans.remedies import remedy, remedy_detail, why_unfixed
from sizer.studies.finance.plans.severity import Grade


@dataclass(frozen=True)
class Judged:
    cluster: FleetCluster
    verdict: Verdict
    detail: str
    better: FleetCluster | None = None
    """With the hosts that it should have."""


def judged_cluster(cluster: FleetCluster, books: Books, years: int) -> Judged:
    judgement = cluster.judgement
    savings = None if judgement.failures or cluster.missing else savings_by_kind(cluster, books)
    verdict, reason, keep = conclusion(judgement, savings, lacks=cluster.missing)
    if cluster.contention and verdict != "under_sized":
        verdict, reason, keep = "under_sized", "By the model it holds.", None
    better = cluster.with_counts(keep) if keep else None
    if verdict == "under_sized" and not cluster.missing:
        better = remedy(cluster, books, years)
    sentences = [
        reason,
        _with_one_fewer(cluster) if verdict == "right_sized" else None,
        None if judgement.failures or cluster.missing else margin(judgement),
        cluster.equipment.basis(cluster.load),
    ]
    return Judged(cluster, verdict, " ".join(filter(None, sentences)), better)


def _with_one_fewer(cluster: FleetCluster) -> str | None:
    """A nearly idle cluster may need its hosts for quorum or for its copies, which the margin cannot show."""
    failures = cluster.with_more(0, -1).judgement.failures if cluster.nodes > 1 else []
    return f"With one fewer: {failures[0].detail}" if failures else None


def unit_costs(cost: Decimal, entries: Sequence[ClusterFinance]) -> UnitCosts:
    def per(measure: str) -> Decimal | None:
        amounts = [getattr(entry, measure) for entry in entries]
        return None if None in amounts or not sum(amounts) else times(cost, 1 / sum(amounts))

    return UnitCosts(
        per_vm=per("vms"),
        per_vcpu=per("vcpus"),
        per_memory_gib=per("memory_gib"),
        per_usable_tib=per("usable_tib"),
    )


def entry_of(judged: Judged, grade: Grade | None, books: Books, rates: FinanceRates) -> ClusterFinance:
    cluster, running, known = judged.cluster, judged.cluster.load.own, judged.cluster.load.named
    entry = ClusterFinance(
        name=cluster.name,
        site=cluster.site,
        verdict=judged.verdict,
        severity=grade and grade.severity,
        short_with_all_hosts_up=grade and grade.short_with_all_hosts_up,
        detail=f"{grade.detail} Against the request's limits: {judged.detail}" if grade else judged.detail,
        nodes=cluster.nodes,
        vms=cluster.load.vms,
        vcpus=sum(workload.count * workload.vcpus for workload in known),
        memory_gib=round(sum(workload.count * workload.memory_gib for workload in running), 3),
        usable_tib=cluster.usable_tib,
        headroom=() if cluster.missing else tuple(cluster.judgement.headroom),
        notes=cluster.notes,
    )
    if cluster.missing:
        return entry
    lines, age = books.lines_of(cluster), cluster.age_years
    cost = yearly(lines, cluster.load.problem.planning.pue)
    written_off = (
        None if age is None else Asset(capital(lines), age).depreciation(rates.depreciation_years, 1)
    )
    return entry.model_copy(
        update={
            "estimated": cluster.equipment.estimated,
            "capital": capital(lines),
            "running_cost_per_year": cost,
            "depreciation_per_year": written_off,
            "unit_costs": unit_costs(total((cost.total, written_off)), [entry]),
        }
    )


def waste_of(cluster: FleetCluster, before: Books, after: Books, rates: FinanceRates) -> Waste:
    retiring = action("retire", cluster.name, "", before, after, 1)
    mwh, savings = retiring.energy_mwh_per_year or 0, retiring.savings_by_category
    assert savings
    hardware, licences = (
        max(capital(before.summed, category) - capital(after.summed, category), ZERO)
        for category in ("hardware", "licences")
    )
    idle = None if cluster.age_years is None else Asset(hardware + licences, cluster.age_years)
    return Waste(
        removable_nodes=-retiring.nodes_change,
        idle_capital=hardware,
        idle_licences=licences,
        book_value=None if idle is None else idle.book_value(rates.depreciation_years),
        savings_per_year=savings,
        energy_mwh_per_year=mwh,
        carbon_tonnes_per_year=round(mwh * rates.carbon_g_per_kwh / 1000, 2),
    )


def exposure_of(
    judged: Judged, grade: Grade, books: Books, years: int, rates: FinanceRates, reliability: Reliability
) -> Exposure:
    cluster, better = judged.cluster, judged.better
    hours, incidents = grade.outages(rates.peak_share, reliability)
    incident_cost, penalty = (
        times(rates.labour_per_hour, rates.emergency_hours),
        reliability.downtime_cost_per_hour,
    )
    fix = action("mend", cluster.name, "", books, books.with_cluster(better), years) if better else None
    unfixed = cluster.missing or why_unfixed(cluster)
    return Exposure(
        shortfall=tuple(cluster.judgement.failures),
        mend=remedy_detail(cluster, better) if better else unfixed,
        planned_cost=fix.one_off_cost if fix else None,
        emergency_cost=times(fix.one_off_cost, 1 + rates.emergency_premium_share) + incident_cost
        if fix
        else None,
        added_cost_per_year=ZERO - fix.savings_per_year if fix else None,
        collapse_hours_per_year=hours,
        incidents_per_year=incidents,
        sla_penalties_per_year=None if penalty is None or grade.severity is None else times(penalty, hours),
        emergency_labour_per_year=times(incident_cost, incidents),
        idle_gpu_cost_per_year=_idle_gpu_cost(cluster, hours, rates),
    )


def _idle_gpu_cost(cluster: FleetCluster, hours: float, rates: FinanceRates) -> Decimal | None:
    gpus = sum(w.count * w.gpus.count for w in cluster.load.own if w.gpus)
    if not gpus or cluster.equipment.gpu is None:
        return None
    if rates.gpu_per_hour is not None:
        return times(rates.gpu_per_hour, gpus * hours)
    return times(
        cluster.equipment.gpu.price.amount, gpus * hours / (rates.depreciation_years * HOURS_PER_YEAR)
    )
