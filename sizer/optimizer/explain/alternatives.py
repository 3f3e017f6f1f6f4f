"""The best designs of other kinds: on each other platform, and with another scheme, CPU or node count."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from sizer.judge.request.problem import Problem
from sizer.model.request.design import Design
from sizer.model.request.design_words import storage_words
from sizer.model.request.reuse import Reuse
from sizer.model.results.outcome import Alternative, Status
from sizer.model.units import from_cents
from sizer.optimizer.explain.guard import Guard
from sizer.optimizer.master.solver import Solver
from sizer.optimizer.offers.offer import Offer, Selection

# For each alternative, configurations judged and offers kept. Beyond either, it is reported as not proved.
WORK_EACH, OFFERS_EACH = 3_000_000, 400

Kind = Literal["platform", "scheme", "cpu", "nodes", "reuse"]


def status_of(solver: Solver) -> Status:
    if solver.selection is None:
        return "infeasible" if solver.is_proved else "failed"
    return "optimal" if solver.is_proved else "feasible"


def summary_of(selection: Selection) -> str:
    """In one line, such as `5 nodes of 2 x epyc-9355, 768 GiB, 6 x micron-7500-pro-7680, replica-3`."""
    if len(selection.offers) > 2:
        clusters = sum(offer.clusters for offer in selection.offers)
        return f"{selection.totals.nodes:.0f} nodes in {clusters} clusters"
    return "; ".join(map(_in_words, selection.offers))


def _in_words(offer: Offer) -> str:
    design = offer.design
    clusters = f"{offer.clusters} x " * (offer.clusters > 1)
    hosts = f"({offer.summary})" if design.reused else f"of {offer.summary}"
    return f"{clusters}{design.nodes} nodes {hosts}, {storage_words(design)}"


def alternatives(solver: Solver, selection: Selection, guard: Guard) -> list[Alternative]:
    """Cheapest first. Those that fail, or that the time limit leaves no room for, are left out."""
    found, seen = [], {tuple(offer.rank for offer in selection.offers)}

    def best(kind: Kind, problem: Problem) -> Alternative | None:
        other = solved(solver, kind, problem)
        platform = ", ".join(problem.request.platforms or ())
        if other.selection is None:
            if kind != "platform":
                return None
            return Alternative(
                kind=kind, platform=platform, status=status_of(other), summary=_why_none(other)
            )
        ranks = tuple(offer.rank for offer in other.selection.offers)
        if ranks in seen:
            return None
        seen.add(ranks)
        return Alternative(
            kind=kind,
            platform=platform,
            status=status_of(other),
            summary=summary_of(other.selection),
            total=from_cents(other.selection.total_cents),
            delta=from_cents(other.selection.total_cents - selection.total_cents),
            designs=_designs(other.selection),
        )

    for kind, problem in variants(solver.problem, selection):
        if solver.work.out_of_time:
            break
        what = f"on {', '.join(problem.request.platforms or ())}" if kind == "platform" else f"by {kind}"
        if alternative := guard.attempt(f"an alternative {what}", partial(best, kind, problem)):
            found.append(alternative)
    return sorted(found, key=lambda alternative: (alternative.total is None, alternative.total))


def solved(solver: Solver, kind: Kind, problem: Problem) -> Solver:
    solver.work.allow(WORK_EACH, OFFERS_EACH)
    # Without a proof, going on could find a better order than the one that the run's searches stand for.
    begun = solver.searches if kind == "platform" and solver.is_proved else ()
    stage = f"Finding the best with another {kind}"
    return Solver(problem, solver.groups, solver.work, stage=stage, begun=begun).solve()


def _why_none(solver: Solver) -> str:
    request = solver.problem.request
    offered = {name for each in solver.problem.quoted if each.competes for name, _ in each.editions}
    if request.quoted_only and offered.isdisjoint(request.platforms or ()):
        return "No quoted node is offered for it."
    if not solver.platforms:
        return " ".join(x.finding.detail for refusals in solver.refusals.values() for x in refusals)
    if not solver.is_proved:
        return "No design was found within the work limit."
    return f"No design meets the request{' with recommended practice' * bool(solver.problem.followed)}."


def _designs(selection: Selection) -> tuple[Design, ...]:
    """A lone cluster carries everything, and an inventory's list of VMs is long."""
    first, *rest = selection.offers
    return tuple(selection.designs()) if rest or first.clusters > 1 else (first.design,)


def variants(problem: Problem, selection: Selection) -> Iterator[tuple[Kind, Problem]]:
    request = problem.request
    used = tuple(dict.fromkeys(offer.design.platform for offer in selection.offers))

    def variant(platforms: tuple[str, ...] = used, **fields: Any) -> Problem:
        return replace(problem, request=request.model_copy(update={"platforms": platforms, **fields}))

    schemes = {scheme.id for p in problem.platforms if p.id in used for scheme in p.schemes}
    others = schemes.intersection(request.schemes or schemes) - {
        offer.design.scheme for offer in selection.offers
    }
    if others:
        for_cold = (
            (request.schemes or tuple(schemes)) if request.cold_schemes is None else request.cold_schemes
        )
        yield "scheme", variant(schemes=tuple(sorted(others)), cold_schemes=for_cold)
    if (
        request.reuse.hosts
        and request.reuse.new_hosts
        and not (request.reuse.required or request.reuse.keep_all)
    ):
        reuses = any(offer.design.reused for offer in selection.offers)
        yield (
            "reuse",
            variant(reuse=Reuse() if reuses else request.reuse.model_copy(update={"required": True})),
        )
    cpus = (*request.parts.barred_skus, *(offer.design.cpu for offer in selection.offers))
    yield "cpu", variant(parts=request.parts.model_copy(update={"barred_skus": cpus}))
    if len(selection.offers) == 1:
        nodes = selection.offers[0].design.nodes
        for bound in ({"max_nodes": nodes - 1}, {"min_nodes": nodes + 1}):
            yield "nodes", variant(limits=request.limits.model_copy(update=bound))
    for platform in request.platforms or ():
        if (platform,) != used:
            yield "platform", variant((platform,))
