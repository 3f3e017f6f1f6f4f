"""Reports a cluster: its states, verdict, binding rules and the way from raw to usable."""

import math
from bisect import bisect_left

from sizer.judge.designs.deployment import Deployment
from sizer.judge.designs.durability import data_loss_probability
from sizer.judge.findings import amount, finding, usage, without_echoes
from sizer.judge.judgement import Judgement, judge
from sizer.judge.ledgers import ledgers
from sizer.judge.states import describe, scenario_result, state_of, states_of
from sizer.judge.verdict import conclusion, margin
from sizer.model.request.workload import is_copy
from sizer.model.results.cluster import Cluster, NodeFacts, ScenarioResult
from sizer.model.results.findings import Finding, Verdict
from sizer.model.units import MB_S_PER_GBPS
from sizer.physics.policy import Condition
from sizer.physics.rules import RULES

NEARLY_BINDING = 0.9
MONTHS_AHEAD = 240
FAILOVER = "failover"


def cluster_report(deployment: Deployment, name: str) -> Cluster:
    request, rates, needs = deployment.problem.request, deployment.problem.rates, deployment.needs
    judgement, sites = deployment.judgement, deployment.build.scheme.sites
    states = states_of(judgement)
    scenarios = tuple(
        scenario_result(
            scenario,
            scenario in request.scenarios.survive,
            state_of(judgement, Condition.of(scenario)),
            states[0],
        )
        for scenario in dict.fromkeys(request.scenarios.survive + request.scenarios.report)
    )
    has_copies = any(map(is_copy, deployment.demand.workloads))
    if has_copies:
        scenarios += (_failover(deployment),)
    verdict, reason = size_verdict(deployment)
    practised = deployment.as_practised
    time = "at the end of the term" if any(rate for _, rate in request.growth) else "today"
    time += ", after a failover" * has_copies
    basis = f"Demand is allocated vCPUs, memory and disks at peak load, {time}."
    billed_racks = math.ceil(rates.billed_rack_units(needs.rack_units, needs.peak_w) / rates.rack_units)
    return Cluster(
        name=name,
        design=deployment.design(),
        node=NodeFacts(
            cores=deployment.node.compute.cores,
            memory_gib=deployment.node.memory_gib,
            raw_tb=deployment.build.drive_sets[0].raw_gb / 1000,
            network_gbps=deployment.node.network.mb_s / MB_S_PER_GBPS,
            gpus=deployment.build.server.gpu_count,
        ),
        vms=round(deployment.demand.total.vms),
        states=states,
        scenarios=scenarios,
        verdict=verdict,
        verdict_detail=f"{reason} {basis}" if judgement.failures else f"{reason} {margin(practised)} {basis}",
        binding=tuple(found.model_copy(update={"cluster": name}) for found in _binding(practised)),
        headroom=tuple(found.model_copy(update={"cluster": name}) for found in practised.headroom),
        ledgers=ledgers(judgement),
        average_kw=round(needs.average_w / 1000, 3),
        peak_kw=round(needs.peak_w / 1000, 3),
        rack_units=needs.rack_units,
        racks=request.topology.racks * sites if request.topology.racks else max(billed_racks, sites),
        headroom_months=headroom_months(deployment) if any(rate for _, rate in request.growth) else None,
        data_loss_probability=data_loss_probability(deployment),
        storage_evidence=deployment.build.platform.io.evidence,
        role="dr" if all(map(is_copy, deployment.demand.workloads)) else "production",
    )


def _failover(deployment: Deployment) -> ScenarioResult:
    """Once the other site is lost and its copies run here, against the time when they are only stored."""
    judgement, demand = deployment.judgement, deployment.demand
    waiting = deployment.problem.waiting(demand)
    state = state_of(judgement, Condition(events=frozenset({FAILOVER}), scenario=FAILOVER))
    state = state.model_copy(update={"vms_restarted": round(demand.total.vms - waiting.total.vms)})
    return scenario_result(
        FAILOVER, True, state, describe(judge(judgement.cluster, waiting, judgement.policy).steady)
    )


def size_verdict(deployment: Deployment) -> tuple[Verdict, str]:
    """A node that recommended practice calls for is not a spare one."""
    verdict, reason, keep = conclusion(deployment.judgement)
    if keep is None or deployment.as_practised is deployment.judgement:
        return verdict, reason
    practised = conclusion(deployment.as_practised)
    if practised.verdict != "right_sized":
        return practised.verdict, practised.reason
    holds = f"It holds N+{deployment.problem.request.tolerate.nodes}"
    return (
        practised.verdict,
        f"{holds}. So would {amount(sum(keep), 'nodes')}, but not with recommended practice.",
    )


def _binding(judgement: Judgement) -> list[Finding]:
    """The rules that fail, or would with one node fewer at each site, or are nearly used up."""
    if judgement.failures:
        return judgement.failures
    fewer = int(judgement.cluster.nodes) - judgement.cluster.sites
    first, *others = judgement.cluster.counts
    smaller, headroom = (
        judgement.with_counts(first - judgement.cluster.sites, *others),
        judgement.policy.headroom,
    )
    deciding = {found.rule: found for found in (smaller.failures if fewer > 0 else ())}
    on_fewer = f"It fails on {amount(fewer, 'nodes')}."
    if deciding and headroom and smaller.passes() and smaller.short_of(headroom):
        on_fewer = f"On {amount(fewer, 'nodes')} it has no room for {headroom * 100:g}% more demand."
    blocking, binding = set(deciding), []
    for check, condition in judgement.checks:
        found, blocked = finding(check, condition), deciding.pop(check.rule, None)
        if blocked:
            binding.append(found.model_copy(update={"detail": f"{found.detail} {on_fewer}"}))
        elif usage(check) >= NEARLY_BINDING and not RULES[check.rule].structural:
            binding.append(found)
    # A host that is too small with one node fewer is news, even beside a total that is merely tight.
    decisive = [*deciding.values(), *(found for found in binding if found.rule in blocking)]
    return [*decisive, *(found for found in without_echoes(binding) if found.rule not in blocking)]


def holds_after(deployment: Deployment, years: float) -> bool:
    return deployment.after(years).judgement.holds()


def headroom_months(deployment: Deployment) -> int:
    months = range(MONTHS_AHEAD + 1)
    return max(bisect_left(months, True, key=lambda month: not holds_after(deployment, month / 12)) - 1, 0)
