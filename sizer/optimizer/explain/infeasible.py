"""Why a request is infeasible: the limit that no order meets, or the rules that the closest design fails."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sizer.judge.designs.deployment import Deployment
from sizer.judge.orders.limits import OrderLimit, Totals, limit_finding
from sizer.judge.request.allowed import edition_allows
from sizer.judge.request.problem import Problem
from sizer.judge.shared.claims import Refusal
from sizer.judge.shared.resources import Shared
from sizer.model.results.findings import Finding
from sizer.optimizer.explain.installed import installed_failures
from sizer.optimizer.explain.quoted import quoted_failures
from sizer.optimizer.grouping import Split, WorkloadGroup, WorkloadSet
from sizer.optimizer.master.solver import Solver
from sizer.optimizer.offers.offer import Selection
from sizer.optimizer.offers.parts.chunks import chunks
from sizer.optimizer.offers.parts.space import SearchSpace, spaces_of
from sizer.optimizer.offers.parts.tables import PartRows
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.optimizer.offers.prices import DualPrices, Tariff
from sizer.physics.arrays import Figure, Floats, take
from sizer.physics.node import Node
from sizer.physics.rules import NODE_COUNT_RULES, STATE_RULES
from sizer.physics.rules.rule import Check

WORK_EACH = 3_000_000
_SCHEMES_TRIED = 2
# Misses are logarithms, so this is 5%.
_AS_GOOD = 0.05


class _Attempt(NamedTuple):
    miss: float
    space: SearchSpace
    scheme: Tiers
    split: Split
    nodes: float
    deployment: Deployment | None = None

    @property
    def size(self) -> float:
        return self.split.clusters * self.nodes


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
    return installed_failures(solver, group) or _closest_failures(solver, group)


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


def _closest_failures(solver: Solver, group: WorkloadGroup) -> list[Finding]:
    """The smallest subsets are the easiest to serve, so one of those is the cause."""
    smallest = [
        subset
        for bits, subset in group.subsets.items()
        if not any(b != bits and b & bits == b for b in group.subsets)
    ]
    prices = DualPrices(Tariff(solver.problem, unlimited=True), solver.objective)
    worst: tuple[float, list[Finding]] = (-1, [])
    for subset in smallest:
        every = spaces_of(solver.problem.for_cluster(subset.demand), subset, solver.platforms, prices)
        # Guest licences have no part in whether a design holds.
        spaces = list(
            {(space.platform.id, space.arrays and space.arrays.members): space for space in every}.values()
        )
        if all(space.is_empty for space in spaces):
            return [_nothing_to_build(space) for space in spaces]
        attempt = _closest(subset, [space for space in spaces if not space.is_empty])
        worst = max(worst, attempt, key=lambda pair: (bool(pair[1]), pair[0]))
    fallback = Finding(
        rule="no_common_platform",
        detail="No one platform serves all of the workloads.",
        remedy="Set limits.mix_platforms.",
    )
    return worst[1] or [fallback]


def _nothing_to_build(space: SearchSpace) -> Finding:
    missing = space.tables.empty or ("node count" if space.schemes else "scheme and edition")
    return Finding(
        rule="no_build",
        detail=f"On {space.platform.id}, the request leaves no {missing} that can be built.",
        remedy="Loosen parts, schemes or the limits on nodes, or add parts to the catalog.",
    )


def _closest(subset: WorkloadSet, spaces: list[SearchSpace]) -> tuple[float, list[Finding]]:
    """Ranks schemes and sizes with ideal parts, and then looks for real parts for the best few."""
    by_scheme = [_starts(space, scheme, subset) for space in spaces for scheme in space.schemes]
    by_scheme.sort(key=lambda starts: (round(min(start.miss for start in starts), 2), starts[0].size))
    ends = [_descend(start) for starts in by_scheme[:_SCHEMES_TRIED] for start in starts]
    # The smallest of those that miss by about as little: a vast cluster that is barely closer helps no one.
    good_enough = min(end.miss for end in ends) + _AS_GOOD
    miss, _, _, split, _, deployment = min(ends, key=lambda end: (max(end.miss, good_enough), end.size))
    if deployment is None:
        return miss, [
            _nothing_to_build(spaces[0]).model_copy(
                update={"detail": "The allowed parts do not fit together."}
            )
        ]
    build = deployment.build
    size = f"{split.clusters} clusters of {deployment.nodes}" if split.clusters > 1 else str(deployment.nodes)
    whose = "" if subset.alone else f" for {subset.name}"
    schemes = f" with {' and '.join(scheme.id for scheme in build.schemes)}" * (not build.arrays)
    closest = f"The closest design found{whose} is {size} nodes of {build.platform.id}{schemes}."
    failures = (*deployment.judgement.failures, *deployment.refusals)
    if build.edition.max_raw_tb and any(found.rule == "capacity" for found in failures):
        closest += f" Its edition allows {build.edition.max_raw_tb:g} TB of raw capacity in a cluster."
    return miss, [found.model_copy(update={"detail": f"{found.detail} {closest}"}) for found in failures]


def _starts(space: SearchSpace, scheme: Tiers, subset: WorkloadSet) -> list[_Attempt]:
    """With ideal parts a small cluster looks too good, so larger ones that do as well are tried too."""
    starts = []
    for clusters in sorted({1, subset.most_clusters}):
        split, nodes = subset.split(clusters), space.node_counts
        # A cluster that is too small to heal has no rebuild, and would seem closer for it.
        asked = (split.heaviest[:1], space.steady_and_hardest, space.tables.ideal, nodes, NODE_COUNT_RULES)
        if (protected := space.could_pass(scheme, *asked)).any():
            nodes = nodes[protected]
        misses = _miss(space, scheme, split, space.tables.ideal, nodes, optimistic=True)
        near = np.flatnonzero(misses <= misses.min() + _AS_GOOD)
        rows = sorted({near[0], near[len(near) // 5], near[-1]})
        starts += [_Attempt(float(misses[row]), space, scheme, split, nodes[row]) for row in rows]
    return starts


def _excess(check: Check) -> Figure:
    ratio = np.maximum(check.needed, 1e-9) / np.maximum(check.limit, 1e-3 * np.maximum(check.needed, 1e-9))
    return np.where(check.holds, 0, 0.1 + np.log(np.maximum(ratio, 1)))


def _miss(
    space: SearchSpace, scheme: Tiers, split: Split, node: Node, nodes: Figure, *, optimistic: bool = False
) -> Floats:
    """How far from passing: each failed rule counts, and so does how badly it fails."""
    conditions = space.steady_and_hardest
    worst: dict[str, Figure] = {}
    for demand in split.heaviest:
        judgement = space.judge(scheme, demand, node, nodes)
        checks = (
            judgement.optimistic_checks(conditions, STATE_RULES)
            if optimistic
            else judgement.checks_in(conditions)
        )
        for check in checks:
            worst[check.rule] = np.maximum(worst.get(check.rule, 0), _excess(check))
    return np.asarray(sum(worst.values()))


def _misses(start: _Attempt, options: PartRows) -> Floats:
    """Of real parts, in chunks. Outside the rules on racks, servers of one host miss alike."""
    _, space, scheme, split, nodes, _ = start
    tables = space.tables
    server = options.server if space.limits_racks else tables.host_of[options.server]
    keys = (server, *options[1:])
    key = np.ravel_multi_index(keys, [column.max() + 1 for column in keys])
    _, distinct, place = np.unique(key, return_index=True, return_inverse=True)
    misses = (
        _miss(space, scheme, split, space.node(options.take(x), nodes), nodes) for x in chunks(distinct)
    )
    return np.concatenate(list(misses))[place]


def _neighbours(space: SearchSpace, scheme: Tiers, current: PartRows | None) -> Iterator[PartRows]:
    """Every change of one table's row; servers change together with their memory."""
    tables = space.tables
    fits = tables.board_fits[tables.board_of]
    if not space.limits_racks:
        # More memory can only fail a rule on a rack's power.
        fits = fits & (tables.memory_gib == (fits * tables.memory_gib).max(axis=1, keepdims=True))
    server, dimms = np.nonzero(fits)
    drives = np.flatnonzero(tables.drives.in_layouts(scheme.layouts or None))
    if current is None:
        current = PartRows(server[:1], dimms[:1], drives[:1], np.zeros(1, np.intp))
    changes = (
        {"server": server, "memory": dimms},
        {"drives": drives},
        {"ports": np.arange(len(tables.ports.rows))},
    )
    for change in changes:
        yield PartRows(*np.broadcast_arrays(*current._replace(**change)))


def _descend(start: _Attempt) -> _Attempt:
    """Changes one kind of part at a time, to the one that misses by least."""
    _, space, scheme, split, nodes, _ = start
    tables = space.tables
    editions = scheme.editions
    current, miss, fits = None, math.inf, False
    for step in range(6):
        options = list(_neighbours(space, scheme, current))[step % 3]
        if not len(options.server):
            return start._replace(miss=math.inf)
        misses = _misses(start, options)
        misses = misses + ~np.any(
            np.array([edition_allows(e, nodes, tables.raw_gb[options.drives]) for e in editions]), axis=0
        )
        buildable = (
            tables.in_bays(options.server, options.drives) & tables.slots_fit[options.server, options.ports]
        )
        # More memory and cores break ties, in case it is the packing that fails.
        roomy = tables.memory_gib[options.memory] / 1e10 + take(tables.compute.cores, options.server) / 1e9
        row = int((misses + 1e3 * ~buildable - roomy).argmin())
        current, miss, fits = options.take(slice(row, row + 1)), float(misses[row]), bool(buildable[row])
    if current is None or not fits:
        return start._replace(miss=math.inf)
    raw_gb = tables.raw_gb[current.drives[0]]
    edition = max(editions, key=lambda edition: bool(edition_allows(edition, nodes, raw_gb)))
    build = space.build(scheme, edition, current.take(0))
    deployments = [
        Deployment(space.problem, build, int(nodes), p.demand, p) for p in split.placers(space.platform)
    ]
    return start._replace(
        miss=miss,
        deployment=next(
            (deployment for deployment in deployments if deployment.judgement.failures), deployments[0]
        ),
    )
