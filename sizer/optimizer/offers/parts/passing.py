"""Runs the whole physics on the designs of one scheme and node count."""

from dataclasses import replace

import numpy as np

from sizer.judge.judgement import judge
from sizer.judge.request.allowed import edition_allows, management_refusal
from sizer.model.catalog.platform import Edition
from sizer.optimizer.grouping import Split
from sizer.optimizer.offers.parts.chunks import chunks
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.optimizer.offers.parts.tables import PartRows
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.physics.arrays import Flags, Floats
from sizer.physics.policy import STEADY
from sizer.physics.rules import RACK_RULES

# So many clusters are judged together in about the time of one.
_FEW_SHARES = 3


def passing_rows(
    space: SearchSpace, scheme: Tiers, split: Split, nodes: float, choice: PartRows
) -> tuple[PartRows, Floats]:
    """The designs that pass every rule, and the CPU utilisation of each distinct cluster (row) on them."""
    conditions, tables = space.problem.policy.conditions, space.tables
    if space.limits_racks:
        judgement = space.judge(scheme, space.subset.demand, space.node(choice, nodes), nodes)
        choice = choice.take(np.asarray(judgement.passes([STEADY], RACK_RULES)))
    # The hardest states come first, so that the others see fewer rows. So does one cluster of many.
    first = [(split.heaviest[0], 1, conditions[-1])] * (len(split.shares) > _FEW_SHARES)
    every = ((stack, len(places), x) for x in reversed(conditions) for stack, places in split.stacks)
    for demand, clusters, condition in (*first, *every):
        passing = np.empty(len(choice.server), bool)
        for rows in chunks(np.arange(len(passing)), clusters):
            judgement = space.judge(scheme, demand, tables.node(*choice.take(rows)), nodes)
            passing[rows] = np.atleast_2d(judgement.passes([condition])).all(axis=0)
        choice = choice.take(passing)
        if not len(choice.server):
            return choice, np.zeros(0)
    # Power is paid for the VMs that run, and not for the headroom.
    utilizations = np.empty((len(split.shares), len(choice.server)))
    for stack, places in split.stacks:
        for rows in chunks(np.arange(len(choice.server)), len(places)):
            cluster = space.cluster(scheme, (nodes, tables.node(*choice.take(rows))))
            today = judge(cluster, stack, space.problem.policy).steady
            utilizations[np.array(places)[:, None], rows] = today.cpu.utilization
    return choice, utilizations


def edition_rows(
    space: SearchSpace, scheme: Tiers, split: Split, nodes: float, choice: PartRows, edition: Edition
) -> Flags:
    """Which of the designs that pass are possible with this edition."""
    if any(management_refusal(edition, nodes, demand) for demand, _ in split.shares):
        return False
    possible = edition_allows(edition, nodes, space.tables.raw_gb[choice.drives])
    total = space.subset.demand.total
    if total.deduplicated_gib < total.stored_gib and not edition.deduplicates:
        for demand, _ in split.shares:
            judgement = space.judge(scheme, demand, space.tables.node(*choice), nodes)
            lesser = replace(judgement.cluster, platform=space.platform.as_licensed(edition))
            possible = possible & judgement.of(lesser).passes()
    return possible
