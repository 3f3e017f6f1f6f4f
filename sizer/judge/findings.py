"""Puts a rule's figures into words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sizer.judge.packing.search import PackingOutcome
from sizer.model.results.findings import Finding
from sizer.physics.policy import Condition
from sizer.physics.rules import RULES
from sizer.physics.rules.rule import SHARE, Check

# A queue at saturation gives a time or a length of this order or more; see `slack`.
SATURATED_MS = 1e6
_SUPPLIES = ("cores", "GiB", "GPUs", "nodes", "hosts", "racks", "votes", "MB", "Gb/s")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
_CPU_WAITS = ("run_queue", "cpu_ready", "co_stop", "steal")
_TOTAL_OF = {"vm_fit_cores": "vcpu_cap", "vm_fit_memory": "memory", "vm_fit_gpus": "gpus"}


def amount(value: float, unit: str) -> str:
    if unit == SHARE:
        return f"{value:.1%}"
    digits = 0 if abs(value) >= 1000 or value == round(value) else 1 if abs(value) >= 10 else 2
    singular = value == 1 and unit.endswith("s") and unit not in ("s", "ms", "Gb/s")
    return f"{value:,.{digits}f} {unit[:-1] if singular else unit}"


def when(condition: Condition) -> str:
    if condition.headroom:
        return f"{when(replace(condition, headroom=0))}, under {condition.headroom * 100:g}% more demand"
    if condition.scenario:
        return f"in {condition.scenario}"
    lost = condition.nodes_lost
    return f"with {lost} node{'s' * (lost > 1)} lost" if lost else "in steady state"


def usage(check: Check) -> float:
    """Needed over the limit: above 1 when the rule fails."""
    needed, limit = float(check.needed), float(check.limit)
    if limit > 0:
        return needed / limit
    return 0.0 if check.holds else 2 + abs(needed - limit) / max(abs(needed), 1)


def _figures(check: Check, needed: float, limit: float) -> str:
    unit = RULES[check.rule].unit
    gap = abs(needed - limit)
    # A tiny limit must not read as none, nor the figures beside it.
    tiny = 0 < limit < (0.001 if unit == SHARE else 0.01)

    def words(value: float) -> str:
        if tiny and value < 0.01:
            return f"{value * 100:.2g}%" if unit == SHARE else f"{value:.2g} {unit}"
        return amount(value, unit)

    margin = words(gap).replace("%", " points") if unit == SHARE else words(gap)
    if unit in _SUPPLIES and check.rule not in (
        "max_nodes",
        "even_sites",
        "mesh_nodes",
        "recommended_scheme",
    ):
        outcome = f"{margin} to spare" if check.holds else f"short by {margin}"
        return f"needs {words(needed)} and has {words(limit)}, {outcome}"
    outcome = f"{margin} to spare" if check.holds else f"over by {margin}"
    return f"{words(needed)} against a limit of {words(limit)}, {outcome}"


def _protection(check: Check, condition: Condition) -> str:
    scheme = f"The scheme of {check.subject}" if check.subject else "This scheme"
    survived, needed = (_in_words(int(figure)) for figure in (check.limit, check.needed))
    plural = "s" * (int(check.limit) > 1)
    if condition.loses_domain or condition.loses_drive:
        survives = f"{scheme} survives {survived} failure{plural} at once"
        return f"{survives}, and {condition.scenario} counts as {needed}."
    survives = f"{scheme} survives {survived} node{plural} down"
    if check.holds:
        return f"{survives}, and the policy asks for {needed}." if check.needed else f"{survives}."
    return f"{survives}, not {needed}{f' as in {condition.scenario}' * bool(condition.scenario)}."


def _in_words(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def finding(check: Check, condition: Condition, cluster: str | None = None) -> Finding:
    rule, needed, limit = RULES[check.rule], float(check.needed), float(check.limit)
    subject = f"{rule.label} of {check.subject}" if check.subject else rule.label
    saturated = rule.unit in ("ms", "s", "tasks") and needed >= SATURATED_MS and not check.holds
    if saturated:
        figures = f"unbounded, as a queue is saturated; the limit is {amount(limit, rule.unit)}"
    else:
        figures = _figures(check, needed, limit)
    detail, remedy = f"{subject} {when(condition)}: {figures}.", rule.remedy
    if check.rule == "protection":
        detail = _protection(check, condition)
    elif check.rule == "min_nodes" and condition.nodes_lost:
        detail, remedy = (
            f"N+{needed - 1:g} takes at least {needed:g} hosts, and it has {limit:g}.",
            "Add hosts.",
        )
    return Finding(
        rule=check.rule,
        detail=detail,
        cluster=cluster,
        nodes_lost=condition.nodes_lost,
        scenario=condition.scenario,
        needed=None if saturated else round(needed, 6),
        limit=round(limit, 6),
        unit=rule.unit,
        remedy=None if check.holds else remedy,
    )


def packing_finding(outcome: PackingOutcome, hosts: int, condition: Condition) -> Finding:
    placed = "cannot be placed" if outcome == "refuted" else "could not be placed, within the work limit,"
    return Finding(
        rule="packing" if outcome == "refuted" else "packing_undecided",
        detail=f"The VMs {placed} on {hosts} hosts {when(condition)}, although their totals fit.",
        nodes_lost=condition.nodes_lost,
        scenario=condition.scenario,
        remedy="Add a node, or fit larger ones.",
    )


def is_undecided(failures: Sequence[Finding]) -> bool:
    """Every rule holds, and a placement of the VMs was neither found nor ruled out."""
    return bool(failures) and failures[0].rule == "packing_undecided"


def tightest(checks: Iterable[tuple[Check, Condition]]) -> list[tuple[Check, Condition]]:
    """Each rule once, in the state that uses most of it; the tightest rule first."""
    worst: dict[tuple[str, str | None], tuple[Check, Condition]] = {}
    for check, condition in checks:
        key = (check.rule, check.subject)
        if key not in worst or usage(check) > usage(worst[key][0]):
            worst[key] = (check, condition)
    return sorted(worst.values(), key=lambda pair: -usage(pair[0]))


def without_echoes(findings: Sequence[Finding]) -> list[Finding]:
    """Where a total is short, it adds nothing to say that the fullest host is too."""
    named = {found.rule for found in findings}
    return without_symptoms([found for found in findings if _TOTAL_OF.get(found.rule) not in named])


def without_symptoms(findings: Sequence[Finding]) -> list[Finding]:
    """Where the CPUs are more than full, that is the cause to report, and not the waits that follow."""
    overloaded = any(found.rule == "cpu_utilization" and (found.needed or 0) >= 1 for found in findings)
    return [found for found in findings if not (overloaded and found.rule in _CPU_WAITS)]
