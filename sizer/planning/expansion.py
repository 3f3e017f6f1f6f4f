"""The cheapest nodes, DIMMs and drives that let an installed cluster hold N+k."""

from collections.abc import Callable
from itertools import islice

from sizer.judge.judgement import Judgement
from sizer.judge.orders.limits import order_limits
from sizer.judge.orders.sharing import sharing_violations
from sizer.judge.request.assumptions import design_assumptions
from sizer.judge.request.practice import practice_assumptions
from sizer.judge.request.problem import Problem
from sizer.judge.states import states_of
from sizer.judge.verdict import conclusion
from sizer.model.catalog.platform import Edition
from sizer.model.errors import ErrorCollector, InvalidInputError
from sizer.model.results.findings import Assumption, Finding
from sizer.model.results.outcome import Progress
from sizer.model.results.records import now
from sizer.model.studies import expansion
from sizer.model.studies.expansion import ExpansionResult, InstalledCluster
from sizer.optimizer.budget import WorkBudget
from sizer.physics.node import NodeGroup
from sizer.physics.rules import RULES
from sizer.planning.additions import AdditionSearch
from sizer.planning.catalog_additions import CatalogAdditions
from sizer.planning.installed import Installation, upgrade_of
from sizer.planning.new_nodes import Addition
from sizer.pricing.bom import cost_of

SCOPE = (
    "The installed nodes and their licences are sunk. Every node of a group gets the same upgrade: "
    "more or larger DIMMs, and more of its own drives. "
    "New nodes are all alike, have CPUs of an installed vendor where the request allows any, and "
    "keep the first "
    "group's drives "
    "and NICs where "
    "those are on sale. The installed hosts are taken to hold the cheapest guest licences for all of the "
    "VMs, and new hosts are licensed as they are. Neither Windows Server by VM nor Azure Hybrid Benefit "
    "is assumed."
)
NO_PRACTICE = (
    "An expansion buys the least that holds. Of recommended practice it takes only the level of support: "
    "set headroom or thresholds.max_vms_per_host to require those."
)
BACKUP = "The cluster must carry the backup window's load. The repository and its licences are not priced."
BLEND = (
    "Unequal nodes are judged with every choice of lost nodes, as their mean where load evens out and as the "
    "worst of them elsewhere."
)

_WITHIN_RESERVE = ("memory", "vm_fit_memory")


def check_installed(problem: Problem, cluster: InstalledCluster) -> Installation:
    """Raises for a cluster that cannot be judged, or a request that an expansion cannot honour."""
    limits, topology = problem.request.limits, problem.request.topology
    refused = [limit.field for limit in order_limits(problem)]
    refused += [field for field in ("max_builds", "max_kw_per_rack") if getattr(limits, field)]
    with ErrorCollector() as errors:
        for field in refused:
            errors.add(
                f"request.limits.{field}", "An expansion takes no limit on the whole order or its racks."
            )
        if problem.request.licensing.entitlements:
            detail = (
                "An expansion prices only what it adds. Leave these out, and take any spare packs off its "
                "bill."
            )
            errors.add("request.licensing.entitlements", detail)
        if problem.quotes:
            errors.add("request.quote_ids", "An expansion adds catalog parts, and no quoted nodes.")
        if problem.request.sites:
            errors.add("request.sites", "An expansion is of one cluster, at one site.")
        for field in ("switchless", "existing_switch_gbps"):
            if getattr(topology, field):
                errors.add(
                    f"request.topology.{field}", "An expansion keeps the switches of installed.switch."
                )
        request = problem.request
        for field, given in (("arrays", request.arrays), ("reuse", request.reuse.hosts), ("dr", request.dr)):
            if given:
                errors.add(f"request.{field}", expansion.USE_REUSE)
        if request.cold_schemes:
            errors.add("request.cold_schemes", "An expansion keeps its schemes. Give installed.cold_scheme.")
        clashes = () if request.dr else sharing_violations(problem, [problem.demand()], ["installed"])
        for clash in islice(clashes, 1):
            errors.add(
                "request", f"An expansion is of one cluster. {clash.detail} Expand each cluster by itself."
            )
        if problem.request.objective == "power":
            errors.add("request.objective", "An expansion minimises total, capex or npv.")
        installed = Installation(problem, cluster)
    if not installed.node_counts:
        raise InvalidInputError.at(
            "request",
            f"{installed.nodes} nodes are installed, and limits.min_nodes, limits.max_nodes, "
            f"parts.pin.nodes, {installed.scheme.id} and edition {installed.edition.id} "
            "leave no size from there up.",
        )
    return installed


def expand(
    problem: Problem,
    cluster: InstalledCluster,
    progress: Callable[[Progress], None] | None = None,
    time_limit_s: float | None = None,
) -> ExpansionResult:
    installed = check_installed(problem, cluster)
    work = WorkBudget(progress, problem.request.limits.time_limit_s, time_limit_s)
    additions = CatalogAdditions(installed, work)
    search: AdditionSearch[Addition] = AdditionSearch(additions.today, work)
    before = _summarised(additions.today)
    practice = problem.catalog.practice
    unapplied = (
        tuple(practice_assumptions(practice, problem.followed - {"support_level"})) if practice else ()
    )
    notes = (
        Assumption(kind="scope", subject="installed", detail=SCOPE),
        Assumption(kind="heuristic", subject="installed.groups", detail=BLEND),
        Assumption(kind="scope", subject="installed.edition", detail=_edition_note(installed.edition)),
        *[Assumption(kind="scope", subject="practice", detail=NO_PRACTICE)] * bool(problem.followed),
        *[Assumption(kind="scope", subject="backup", detail=BACKUP)] * bool(problem.request.backup),
        *(assumption for assumption in problem.assumptions if assumption not in unapplied),
    )
    best = search.run(additions.upgrades())
    if best is None:
        return ExpansionResult(
            outcome="infeasible" if search.proved else "failed",
            summary=_why_none(additions, proved=search.proved),
            before=before,
            assumptions=notes,
        )
    cost = cost_of(best.bom, problem.catalog, problem.rates)
    new = [NodeGroup(best.nodes, best.build.node(problem.planning))] if best.build else []
    skus = {line.sku for line in best.bom}
    parts = [part for part in problem.catalog.parts() if part.sku in skus]
    schemes = [(installed.platform, scheme) for scheme in installed.schemes]
    relied_on = design_assumptions(schemes, parts, cost, now().date())
    return ExpansionResult(
        outcome="optimal" if search.proved else "feasible",
        gap=0.0 if search.proved else 1 - search.bound / search.value,
        summary=_summary(
            best,
            f"{cost.total:,.2f} {cost.currency} over {cost.term_years} years",
            problem.request.tolerate.nodes,
        ),
        before=before,
        after=_summarised(additions.today.of(installed.cluster(best.groups, *new))),
        upgrades=tuple(upgrade_of(index, hosts) for index, hosts in enumerate(best.groups) if hosts.bought),
        new_nodes=best.build.design(best.nodes, None) if best.build else None,
        cost=cost,
        bom=best.bom,
        assumptions=(*relied_on, *notes),
    )


def _why_none(additions: CatalogAdditions, *, proved: bool) -> str:
    sentences = [
        "No addition makes the cluster hold."
        if proved
        else "No addition was found within the work limit. One may still exist."
    ]
    parts, nodes, failures = additions.obstacles()
    if failures:
        sentences.append(f"Even at {nodes} nodes, with {parts}: {failures[0].detail}")
    elif failures := additions.today.failures:
        sentences.append(f"Today: {failures[0].detail}")
    if settings := list(dict.fromkeys(filter(None, map(_setting, failures)))):
        sentences.append(f"See {', '.join(settings)}.")
    if (edition := additions.installed.edition).max_nodes or edition.max_raw_tb:
        sentences.append(_edition_note(edition))
    return " ".join(sentences)


def _setting(failure: Finding) -> str | None:
    """The field of the request that sets the rule's limit."""
    if failure.rule in _WITHIN_RESERVE:
        return "thresholds.memory_reserve_share"
    return RULES[failure.rule].setting if failure.rule in RULES else None


def _edition_note(edition: Edition) -> str:
    caps = {"nodes": edition.max_nodes, "TB raw": edition.max_raw_tb}
    allows = " and ".join(f"{most:g} {unit}" for unit, most in caps.items() if most)
    return f"The cluster stays on edition {edition.id}{f', which allows {allows}' * bool(allows)}."


def _summary(best: Addition, price: str, tolerated: int) -> str:
    steps = [
        f"{' and '.join(f'{p.quantity} x {p.part.sku}' for p in hosts.bought)} in each node of group {index}"
        for index, hosts in enumerate(best.groups)
        if hosts.bought
    ]
    if build := best.build:
        steps.append(
            f"{best.nodes} new node{'s' * (best.nodes > 1)} of "
            f"{build.server.sockets} x {build.server.cpu.sku} and {build.memory.gib:,} GiB"
        )
    return (
        f"N+{tolerated} takes {'; '.join(steps)}, for {price}."
        if steps
        else f"The cluster holds N+{tolerated} as it is."
    )


def _summarised(judgement: Judgement) -> expansion.Judgement:
    return expansion.Judgement(
        nodes=int(judgement.cluster.nodes),
        holds=not judgement.failures,
        verdict=conclusion(judgement).verdict,
        violations=tuple(judgement.failures),
        states=states_of(judgement),
    )
