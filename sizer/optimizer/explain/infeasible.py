"""Why a request is infeasible: the limit that no order meets, or the rules that the closest design fails."""

import math
from dataclasses import replace

from sizer.judge.orders.limits import OrderLimit, Totals, limit_finding
from sizer.judge.request.problem import Problem
from sizer.judge.shared.claims import Refusal
from sizer.judge.shared.resources import Shared
from sizer.model.results.findings import Finding
from sizer.optimizer.explain.closest import closest, nothing_to_build
from sizer.optimizer.explain.installed import installed_failures
from sizer.optimizer.explain.quoted import quoted_failures
from sizer.optimizer.grouping import WorkloadGroup
from sizer.optimizer.master.solver import Solver
from sizer.optimizer.offers.offer import Selection
from sizer.optimizer.offers.parts.space import spaces_of
from sizer.optimizer.offers.prices import DualPrices, Tariff

WORK_EACH = 3_000_000


def reasons(solver: Solver) -> list[Finding]:
    """What rules out a platform before any search comes last, unless that is all there is."""
    refused = {x.finding.detail: x.finding for refusals in solver.refusals.values() for x in refusals}
    return [*(_searched_reasons(solver) if solver.platforms else ()), *refused.values()]


def _searched_reasons(solver: Solver) -> list[Finding]:
    free = solver
    if solver.limits or solver.problem.request.limits.max_builds:
        free = _resolved(solver, _without_build_limit(solver.problem), None, [])
    if free.selection:
        return _limit_reasons(solver, free.selection)
    if exceeded := shared_limits_exceeded(solver):
        return [refusal.finding for refusal in exceeded]
    unserved = [search.unserved for search in free.searches if search.unserved]
    # Where each platform fails on another group, the one that most fail on is explained.
    group = max(unserved, key=unserved.count, default=solver.groups[0])
    if solver.problem.request.quoted_only:
        return quoted_failures(solver.problem, group)
    return installed_failures(solver, group) or _closest_failures(solver, free, group)


def shared_limits_exceeded(solver: Solver) -> list[Refusal]:
    """By the cheapest order there would be, if arrays and installed hosts had no limits."""
    if not solver.formulation.tariff.shared_limits:
        return []
    solver.work.allow(WORK_EACH)
    problem = _without_build_limit(solver.problem)
    selection = (
        Solver(problem, solver.groups, solver.work, None, [], solver.work.stage, unlimited=True)
        .solve()
        .selection
    )
    return list(problem.once(Shared).exceeded(selection.claim)) if selection else []


def _without_build_limit(problem: Problem) -> Problem:
    limits = problem.request.limits.model_copy(update={"max_builds": None})
    return replace(problem, request=problem.request.model_copy(update={"limits": limits}))


def _resolved(solver: Solver, problem: Problem, objective: Totals | None, limits: list[OrderLimit]) -> Solver:
    solver.work.allow(WORK_EACH)
    return Solver(problem, solver.groups, solver.work, objective, limits, solver.work.stage).solve()


def least_possible(solver: Solver, limit: OrderLimit, others: list[OrderLimit]) -> float:
    """The least that an order within the other limits takes of this one's quantity."""
    # Scaled to the size of cents. The small weight on money picks one among designs that tie.
    weights = Totals().plus(limit.weights, 100 if limit.weights.capex else 1e8)
    weights = weights.plus(Totals(capex=1e-6, opex=1e-6), not limit.weights.capex)
    selection = _resolved(solver, solver.problem, weights, others).selection
    return float(limit.weights.weigh(selection.totals)) if selection else math.inf


def _limit_reasons(solver: Solver, free: Selection) -> list[Finding]:
    found = []
    for limit in solver.limits:
        least = least_possible(solver, limit, []) if not limit.holds(free.totals) else 0
        if limit.limit < least < math.inf:
            finding = limit_finding(limit, least)
            found.append(
                finding.model_copy(
                    update={"detail": f"{finding.detail} That is the least of any design found."}
                )
            )
    if found:
        return found
    fields = [limit.field for limit in solver.limits] + ["max_builds"] * bool(
        solver.problem.request.limits.max_builds
    )
    detail = (
        f"Designs exist, but no order of them meets {' and '.join(f'limits.{field}' for field in fields)}."
    )
    broken = [
        limit_finding(limit, limit.weights.weigh(free.totals))
        for limit in solver.limits
        if not limit.holds(free.totals)
    ]
    return [
        Finding(
            rule=fields[0] if len(fields) == 1 else "limits", detail=detail, remedy="Loosen one of them."
        ),
        *(
            finding.model_copy(update={"detail": f"In the cheapest order without limits: {finding.detail}"})
            for finding in broken
        ),
    ]


def _closest_failures(solver: Solver, free: Solver, group: WorkloadGroup) -> list[Finding]:
    """The smallest subsets are the easiest to serve, so one of those is the cause."""
    smallest = [
        subset
        for bits, subset in group.subsets.items()
        if not any(b != bits and b & bits == b for b in group.subsets)
    ]
    # Where the search has proved one of them unserved on every platform, the others need no look.
    floors = [search.round.floor for search in free.searches]
    smallest = [
        x for x in smallest if all(math.isinf(floor[x]) for floor in floors) and not x.needs_company
    ] or smallest
    prices = DualPrices(Tariff(solver.problem, unlimited=True), solver.objective)
    worst: tuple[float, list[Finding]] = (-1, [])
    for subset in smallest:
        every = spaces_of(solver.problem.for_cluster(subset.demand), subset, solver.platforms, prices)
        # Guest licences have no part in whether a design holds.
        spaces = list(
            {(space.platform.id, space.arrays and space.arrays.members): space for space in every}.values()
        )
        if all(space.is_empty for space in spaces):
            return [nothing_to_build(space) for space in spaces]
        attempt = closest(subset, [space for space in spaces if not space.is_empty])
        worst = max(worst, attempt, key=lambda pair: (bool(pair[1]), pair[0]))
    fallback = Finding(
        rule="no_common_platform",
        detail="No one platform serves all of the workloads.",
        remedy="Set limits.mix_platforms.",
    )
    return worst[1] or [fallback]
