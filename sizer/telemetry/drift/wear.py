"""Drive wear at the observed load. It takes years, so it is a warning and no part of the envelope."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sizer.judge.designs.deployment import Deployment
from sizer.judge.designs.report import size_verdict
from sizer.model.results.cluster import State
from sizer.model.telemetry.captures import RedFlag
from sizer.physics.rules.rule import SHARE
from sizer.physics.rules.storage import endurance


def wear_flags(states: Sequence[State], term_years: int) -> Iterator[RedFlag]:
    wear = states[0].drive_wear if states else None
    if wear and wear > 1:
        yield RedFlag(
            rule="drive_wear",
            severity="warning",
            detail=f"At this rate of writes, new drives would use up their rated endurance in "
            f"{term_years / wear:.2g} years, and the term is {term_years}.",
            remedy="Watch the drives' own wear counters, and plan to replace them early.",
            observed=wear,
            threshold=1,
            unit=SHARE,
            subject=endurance.name,
        )


def could_shrink(deployment: Deployment) -> bool:
    """Of a cluster with spare nodes: whether the drives of fewer nodes would also last the term."""
    if deployment.build.arrays:
        return True
    problem = replace(deployment.problem, limits_wear=True)
    rated = Deployment(problem, deployment.build, deployment.nodes, deployment.demand, deployment.placer)
    verdict, _ = size_verdict(rated)
    return verdict == "over_sized"
