"""The smallest changes that make an infeasible request feasible, each checked by solving it."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sizer.judge.findings import finding
from sizer.judge.orders.limits import OrderLimit
from sizer.judge.request.defaults import changed
from sizer.judge.request.names import names_of, usual_platforms
from sizer.judge.request.problem import Problem
from sizer.model.errors import InvalidInputError
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.findings import Finding
from sizer.model.results.outcome import Relaxation
from sizer.model.units import from_cents
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.explain.infeasible import least_possible, shared_limits_exceeded
from sizer.optimizer.fallback import with_fallback
from sizer.optimizer.grouping import groups_of
from sizer.optimizer.master.solver import Solver
from sizer.optimizer.offers.offer import Selection
from sizer.physics.policy import Condition
from sizer.physics.rules import RULES
from sizer.physics.rules.rule import Check

Changes = dict[str, Any]

WORK_EACH = 1_000_000
MOST_RELAXATIONS = 4
# A threshold is narrowed down to within this share of the smallest value that was seen to work.
PRECISION = 0.03

# The request field that holds each rule's limit.
THRESHOLDS = {name: rule.setting for name, rule in RULES.items() if rule.setting}
# The field of a workload that each rule finds too large for any host.
VM_SIZES = {"vm_fit_memory": "memory_gib", "vm_width": "vcpus", "vm_fit_cores": "vcpus"}


def relaxations(solver: Solver, reasons: Sequence[Finding], asked: Problem) -> list[Relaxation]:
    """Single changes, numbers first and by how little they move. Failing those, a set with none to spare.

    They are found with practice waived, as `solver` has it, and priced as `asked`.
    """
    solved: dict[str, Selection | None] = {}
    # A request that was hard to refute is about as hard to solve once it is fixed.
    allowance = max(WORK_EACH, solver.work.judged // 2)

    def attempt(changes: Changes) -> Selection | None:
        if repr(changes) not in solved and not solver.work.out_of_time:
            solver.work.allow(allowance)
            try:
                problem = changed(solver.problem, changes)
                solved[repr(changes)] = (
                    Solver(problem, groups_of(problem), solver.work, stage="Trying a relaxation")
                    .solve()
                    .selection
                )
            except InvalidInputError:
                solved[repr(changes)] = None
        return solved.get(repr(changes))

    numbers = sorted(_numbers(solver, reasons, attempt), key=lambda pair: pair[0])
    options = [
        *_for_refusals(solver, reasons),
        *(changes for _, changes in numbers),
        *_switches(solver.problem.request, solver),
    ]
    working: list[Changes] = []
    for changes in options:
        if (
            len(working) < MOST_RELAXATIONS
            and not any(changes.keys() == done.keys() for done in working)
            and attempt(changes)
        ):
            working.append(changes)
    if not working and attempt(together := {k: v for changes in options for k, v in changes.items()}):
        for path in reversed(list(together)):
            if attempt(fewer := {k: v for k, v in together.items() if k != path}):
                together = fewer
        working.append(together)

    def as_asked(changes: Changes) -> Selection | None:
        if not asked.followed:
            return attempt(changes)
        return solved_as_asked(solver, asked, changes, allowance) or attempt(changes)

    return [relaxation(changes, selection) for changes in working if (selection := as_asked(changes))]


def solved_as_asked(
    solver: Solver, asked: Problem, changes: Changes, allowance: int = WORK_EACH
) -> Selection | None:
    solver.work.allow(allowance)
    problem = changed(asked, changes)
    first = Solver(problem, groups_of(problem), solver.work, stage="Pricing a relaxation").solve()
    return with_fallback(first, solver.work).selection


def relaxation(changes: Changes, selection: Selection) -> Relaxation:
    return Relaxation(changes=changes, detail=_words(changes), total=from_cents(selection.total_cents))


def setting_for(limit: OrderLimit, needed: float) -> str | float:
    """The lowest value of the limit's field that allows this much."""
    if limit.weights.capex:
        return f"{needed:.2f}"
    return math.ceil(needed * 1000) / 1000 if limit.weights.peak_w else round(needed)


def narrowed_by(reason: Finding, fixes: Sequence[Relaxation]) -> Finding:
    """A relaxation that was solved can show a design that misses by less than the closest one found."""
    path = THRESHOLDS.get(reason.rule, "")
    reached = next((fix.changes[path] for fix in fixes if list(fix.changes) == [path]), None)
    if (
        not isinstance(reached, float | int)
        or reason.needed is None
        or reason.limit is None
        or reached >= reason.needed
    ):
        return reason
    check = Check(reason.rule, reached, reason.limit)
    condition = Condition.of(reason.scenario) if reason.scenario else Condition(reason.nodes_lost or 0)
    found = finding(check, condition, reason.cluster)
    return found.model_copy(update={"detail": f"{found.detail} That is the least of any design found."})


def _words(changes: Changes) -> str:
    steps = (
        f"leave out {path}" if value in (None, [], {}) else f"set {path} to {_plain(value)}"
        for path, value in changes.items()
    )
    text = " and ".join(steps)
    return f"{text[0].upper()}{text[1:]}."


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return (
        str(value).lower()
        if isinstance(value, bool)
        else f"{value:g}"
        if isinstance(value, float)
        else str(value)
    )


def _for_refusals(solver: Solver, reasons: Sequence[Finding]) -> list[Changes]:
    """What the order needs of its arrays; and for each platform that is ruled out, what lifts that."""
    by_platform = list(solver.refusals.values())
    shared_rules = {limit.rule for limit in solver.formulation.tariff.shared_limits.values()}
    if solver.platforms and reasons[0].rule in shared_rules:
        by_platform.insert(0, shared_limits_exceeded(solver))
    fixes = [{path: value for x in refusals for path, value in x.fix.items()} for refusals in by_platform]
    return sorted(filter(None, fixes), key=lambda fix: list(fix.values()))


def _numbers(
    solver: Solver, reasons: Sequence[Finding], attempt: Callable[[Changes], Selection | None]
) -> Iterator[tuple[float, Changes]]:
    """Each with the factor by which it moves."""
    request = solver.problem.request
    named = {reason.rule for reason in reasons}
    for limit in solver.limits:
        if named & {limit.field, "limits"}:
            least = least_possible(solver, limit, [other for other in solver.limits if other is not limit])
            if math.isfinite(least):
                yield least / limit.limit, {f"limits.{limit.field}": setting_for(limit, least)}
    narrowed = set()
    for reason in reasons:
        if reason.needed is None or reason.limit is None or reason.needed <= 0:
            continue
        if path := THRESHOLDS.get(reason.rule):
            # Several rules can share a threshold, which must then rise for all of them.
            needed = max(x.needed or 0 for x in reasons if THRESHOLDS.get(x.rule) == path)
            if path in narrowed:
                continue
            narrowed.add(path)
            value = _narrowed(reason.limit, needed, lambda x, path=path: attempt({path: x}), solver.work)  # type: ignore[misc]
            yield (
                value / max(reason.limit, 1e-9),
                {
                    path: math.ceil(value)
                    if path in ("topology.racks", "thresholds.max_vms_per_host")
                    else value
                },
            )
        elif (field := VM_SIZES.get(reason.rule)) and request.workloads and reason.limit > 0:
            sizes = [getattr(workload, field) for workload in request.workloads]
            most = math.floor(max(sizes) * reason.limit / reason.needed)
            too_large = [index for index, size in enumerate(sizes) if size > most]
            yield reason.needed / reason.limit, {f"workloads.{index}.{field}": most for index in too_large}


def _narrowed(failing: float, needed: float, works: Callable[[float], object], work: WorkBudget) -> float:
    # What the closest design needs may take too long to find again; a little more is found at once.
    for margin in (1, 1.1, 1.25, 1.5, 2):
        if works(working := _rounded_up(needed * margin)):
            break
        failing = working
    else:
        return _rounded_up(needed)
    # The closest design usually is the best there is, so the first probe lies just below it.
    probe = working / (1 + PRECISION)
    while failing < (probe := _rounded_up(probe)) < working and working > failing * (1 + PRECISION):
        if works(probe):
            working = probe
        else:
            failing = probe
        if work.spent:
            # That probe used up its work, and those nearer the limit would be harder still.
            break
        probe = (failing + working) / 2
    return working


def _rounded_up(value: float) -> float:
    """To three significant digits."""
    digits = 2 - math.floor(math.log10(value))
    return float(round(math.ceil(value * 10.0**digits) / 10.0**digits, digits))


def _switches(request: SizingRequest, solver: Solver) -> Iterator[Changes]:
    """From those that give up least to those that give up protection."""
    parts, limits, tolerate = request.parts, request.limits, request.tolerate
    yield from ({f"parts.pin.{field}": None} for field, value in parts.pin if value is not None)
    lists = ("allowed_skus", "allowed_vendors", "barred_skus", "barred_vendors")
    yield from ({f"parts.{field}": []} for field in lists if getattr(parts, field))
    if limits.max_builds:
        yield from ({"limits.max_builds": most} for most in (limits.max_builds + 1, None))
    yield from ({f"limits.{field}": None} for field in ("max_nodes", "min_nodes") if getattr(limits, field))
    if request.schemes:
        yield {"schemes": None}
    if request.cold_schemes is not None:
        yield {"cold_schemes": None}
    if not request.reuse.new_hosts:
        yield {"reuse.new_hosts": True}
    yield from ({f"reuse.{x}": False} for x in ("required", "keep_all") if getattr(request.reuse, x))
    if not names_of(usual_platforms(request, solver.problem.catalog)).issubset(request.platforms or ()):
        yield {"platforms": None}
    if len(solver.groups) > 1 and not (limits.mix_platforms or request.dr):
        yield {"limits.mix_platforms": True}
    if solver.problem.planning.max_clusters < (usual := solver.problem.catalog.planning.max_clusters):
        yield {"limits.max_clusters": usual}
    yield from (
        {f"topology.{field}": None}
        for field in ("switchless", "existing_switch_gbps")
        if getattr(request.topology, field) is not None
    )
    if request.headroom:
        yield {"headroom": 0}
    if not parts.allow_qlc:
        yield {"parts.allow_qlc": True}
    for scenario in request.scenarios.survive:
        rest = [other for other in request.scenarios.survive if other != scenario]
        yield {"scenarios.survive": rest, "scenarios.report": [*request.scenarios.report, scenario]}
    if tolerate.nodes > 1 and tolerate.mode == "at_once":
        yield {"tolerate.mode": "one_after_another"}
    if tolerate.nodes and tolerate.self_heal:
        yield {"tolerate.self_heal": False}
    yield from ({"tolerate.nodes": fewer} for fewer in range(tolerate.nodes - 1, -1, -1))
