"""The rules of practice that depend on a cluster's size. They apply only where the policy takes them up."""

import numpy as np

from sizer.model.catalog.platform import Scheme, SchemeAdvice
from sizer.model.request.workload import Tier
from sizer.physics.arrays import smallest
from sizer.physics.assessment import Assessment
from sizer.physics.demand import Demand
from sizer.physics.rules.rule import Direction, Measured, rule


def advice_against(scheme: Scheme, demand: Demand, tier: Tier | None = None) -> list[SchemeAdvice]:
    """What speaks against the scheme for these VMs, each from its number of nodes on."""
    return [
        advice
        for advice in scheme.advice
        if np.any(demand.total.vms >= advice.from_vms)
        and not (advice.hot_only and tier == "cold")
        and (advice.classes is None or not demand.classes.isdisjoint(advice.classes))
    ]


@rule(
    "Nodes for which the scheme is recommended",
    "nodes",
    "Use another scheme.",
    needs=("scheme",),
    direction=Direction.MONOTONE,
    applies=lambda at: at.policy.heeds_advice and at.condition.is_steady,
    structural=True,
)
def recommended_scheme(state: Assessment) -> Measured:
    """nodes <= the most on which the vendor recommends the scheme for these VMs"""
    for pool in state.pools:
        if against := advice_against(pool.scheme, pool.demand, pool.tier):
            vms = pool.demand.total.vms
            most = smallest(np.where(vms >= x.from_vms, x.from_nodes - 1, np.inf) for x in against)
            yield pool.nodes, most if np.ndim(most) else float(most), pool.name


@rule(
    "Nodes from which the scheme is recommended for cold data",
    "nodes",
    "Add a node, or use another scheme.",
    needs=("scheme",),
    direction=Direction.MONOTONE,
    applies=lambda at: at.policy.heeds_advice and at.condition.is_steady,
    structural=True,
)
def cold_scheme_nodes(state: Assessment) -> Measured:
    """the fewest nodes on which the scheme is recommended for a cold tier <= nodes"""
    for pool in state.pools[1:]:
        yield pool.scheme.cold_from_nodes or 0, pool.nodes


@rule(
    "Running VMs on one host",
    "VMs",
    "Add nodes.",
    needs=(),
    direction=Direction.MONOTONE,
    applies=lambda at: at.policy.max_vms_per_host,
    setting="thresholds.max_vms_per_host",
)
def vms_per_host(state: Assessment) -> Measured:
    """running VMs / surviving hosts, rounded up <= the limit"""
    at = state.hosts
    yield np.ceil(at.demand.total.vms / at.survivors), at.policy.max_vms_per_host or np.inf
