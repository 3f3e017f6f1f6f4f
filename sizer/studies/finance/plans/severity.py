"""How bad it is that a cluster is too small: whether anything would stop, or only a reserve is used up."""

from dataclasses import dataclass, replace
from functools import cached_property

from sizer.judge.findings import finding, is_undecided, without_echoes
from sizer.judge.judgement import Judgement
from sizer.judge.shared.arrays import ONE_CONTROLLER
from sizer.model.request.reliability import Reliability
from sizer.model.request.workload import is_copy
from sizer.model.studies.finance import Severity
from sizer.model.units import significant
from sizer.physics.policy import STEADY, Condition
from sizer.physics.rules import (
    GPU_RULES,
    IO_STOPS_RULES,
    accelerators,
    checks_of,
    cpu,
    fit,
    network,
    protection,
    storage,
)
from sizer.physics.storage import capacity
from sizer.studies.availability import before_failover, resilience_of
from sizer.studies.finance.installed.fleet import FleetCluster

# Those that say a resource has run out. The others bound latency, wear or what a vendor supports.
_STOPS = (
    *(*IO_STOPS_RULES, protection.anti_affinity, fit.memory, fit.vm_fit_memory, *GPU_RULES),
    *(cpu.cpu_utilization, cpu.controller, storage.drive_load, accelerators.inference_load),
    *(network.network, network.storage_network, network.fibre_channel, network.uplinks),
)
# No counter shows more than all of a resource, so one that reads this much has run out.
_FULL = 0.99
_NO_CAP = 1e6


def as_it_runs(cluster: FleetCluster) -> Judgement:
    """At measured use, and with no reserve or cap on allocation."""
    load = cluster.recorded.measured() if cluster.recorded else cluster.load
    planning, request = load.problem.planning, load.problem.request
    limits = {
        "classes": {
            n: c.model_copy(update={"max_vcpus_per_core": _NO_CAP}) for n, c in planning.classes.items()
        },
        "memory_reserve_share": 0,
    } | dict.fromkeys(("max_cpu_utilization", "max_network_utilization", "max_drive_utilization"), _FULL)
    unreserved = {
        "tolerate": request.tolerate.model_copy(update={"self_heal": False}),
        "thresholds": request.thresholds.model_copy(update={"max_vms_per_host": None}),
    }
    problem = replace(
        load.problem,
        planning=planning.model_copy(update=limits),
        request=request.model_copy(update=unreserved),
    )
    written = tuple(w.model_copy(update={"storage_gib": w.written_gib}) for w in load.workloads)
    return replace(cluster, load=replace(load, problem=problem, workloads=written), arrays=()).judgement


def stop(judgement: Judgement, condition: Condition) -> str | None:
    """What runs out in this state, if anything does."""
    if condition.nodes_lost >= (nodes := judgement.cluster.nodes):
        return "No host would be left."
    pools = judgement.steady.pools if judgement.steady.modelled_pools else ()
    if pools and (full := float(capacity.utilization(pools, judgement.steady.storage_nodes.nodes))) > _FULL:
        return f"Its data takes {full:.0%} of the drives of its {nodes:,.0f} nodes."
    losses = judgement.losses(condition)
    checks = (check for loss in losses for check in checks_of(loss.state, _STOPS) if not check.holds)
    found = without_echoes([finding(check, condition) for check in checks]) or judgement.unplaced(losses)
    return found[0].detail if found and not is_undecided(found) else None


@dataclass(frozen=True)
class Grade:
    """Of a cluster that is too small."""

    cluster: FleetCluster

    @cached_property
    def _failed_over(self) -> Judgement:
        return as_it_runs(self.cluster)

    @cached_property
    def _serving(self) -> Judgement | None:
        """DR copies serve nobody, so a cluster of nothing else has no load that could stop."""
        load = self.cluster.load
        if load.workloads and all(map(is_copy, load.workloads)):
            return None
        judgement = self._failed_over
        return before_failover(
            judgement, replace(load.placer.problem, workloads=tuple(judgement.demand.workloads))
        )

    @cached_property
    def _overload(self) -> str | None:
        fill = self.cluster.load.problem.planning.max_array_fill
        beyond = (
            check.finding.detail
            for check in self.cluster.arrays
            if check.needed
            > check.limit.limit / (fill if check.limit.rule == "array_capacity" else ONE_CONTROLLER)
        )
        return (
            self.cluster.contention
            or next(beyond, None)
            or (stop(self._serving, STEADY) if self._serving else None)
        )

    @cached_property
    def _on_loss(self) -> str | None:
        judgement = self._failed_over
        stops = (stop(judgement, condition) for condition in judgement.policy.conditions)
        controller = (
            c.finding.detail for c in self.cluster.arrays if c.limit.rule != "array_capacity" and not c.holds
        )
        return next(filter(None, stops), None) or next(controller, None)

    @cached_property
    def severity(self) -> Severity | None:
        """None where a missing fact might hide a stop."""
        if self._overload:
            return "overloaded"
        if self.cluster.nodes == 1 and self.cluster.load.problem.request.tolerate.nodes:
            return "standalone"
        if self._on_loss:
            return "fails_on_loss"
        return None if self.cluster.missing else "outside_policy"

    @cached_property
    def _with_all_up(self) -> str | None:
        """The first of the request's own limits that it breaks before any failure."""
        judgement, array = self.cluster.judgement, self.cluster.overloaded_array
        broken = [finding(check, STEADY) for check in checks_of(judgement.steady) if not check.holds]
        broken = without_echoes(broken)
        found = [array] if array else broken or judgement.unplaced(judgement.losses(STEADY))
        return found[0].detail if found and not is_undecided(found) else None

    @property
    def short_with_all_hosts_up(self) -> bool:
        return bool(self._overload or self._with_all_up)

    @property
    def detail(self) -> str:
        use = "measured use" if self.cluster.recorded else "its stated use"
        words = {
            "overloaded": f"It is overloaded with all hosts up, at {use}. {self._overload}",
            "standalone": "It is one host, whose VMs stop when it does.",
            "fails_on_loss": f"It would not ride out its tolerated failure, even at {use}. {self._on_loss}",
            "outside_policy": f"At {use} it would ride out its tolerated failure: it is outside policy.",
            None: "Whether anything would stop is not known.",
        }[self.severity]
        if self.severity == "outside_policy" and self.cluster.recorded and self.cluster.recorded.misses_peaks:
            words += " The export records no peak, and at one the VMs may be slow."
        if self._with_all_up and self.severity != "overloaded":
            words += f" It is short even with all hosts up. {self._with_all_up}"
        return words

    def outages(self, peak_share: float, reliability: Reliability) -> tuple[float, float]:
        """Hours and incidents in a year, in which something runs out."""
        if self._serving is None or self.severity not in ("overloaded", "fails_on_loss"):
            return 0, 0
        overloaded = self.severity == "overloaded"
        resilience = resilience_of(
            self._serving, reliability, lambda at, lost: not (overloaded or stop(at, lost))
        )
        chain = resilience.chain
        after_failure = chain.hours_per_year(lambda state: state.down > 0 and resilience.collapsed(state))
        all_up = chain.hours_per_year(lambda state: state.down == 0 and resilience.collapsed(state))
        incidents = chain.entries_per_year(lambda state: state.down > 0 and resilience.collapsed(state))
        return significant(after_failure + peak_share * all_up), significant(incidents)
