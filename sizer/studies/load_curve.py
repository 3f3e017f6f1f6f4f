"""How a cluster answers more load, and how much of each limit it uses, in each failure state."""

import numpy as np

from sizer.judge.designs.deployment import Deployment
from sizer.judge.findings import SATURATED_MS, usage
from sizer.judge.states import load_headroom, serves_io
from sizer.model.results.overview import Behaviour, LoadCurve
from sizer.physics.assessment import Assessment
from sizer.physics.policy import Condition
from sizer.physics.rules import RULES, checks_of

_POINTS = 120
_RESOURCES = (
    "vcpu_cap",
    "cpu_utilization",
    "memory",
    "gpus",
    "capacity",
    "controller",
    "drive_load",
    "network",
    "storage_p99",
    "rebuild_time",
)
_NEED_IO = ("controller", "drive_load", "network", "storage_p99", "rebuild_time")


def behaviour_of(deployment: Deployment) -> Behaviour:
    judgement, tolerated = deployment.judgement, deployment.problem.request.tolerate.nodes
    highest = max(1.25 * (1 + (load_headroom(judgement.steady) or 0)), 1.5)
    curves = [
        _curve(judgement.state(Condition(lost)), highest) for lost in sorted({0, tolerated, tolerated + 1})
    ]
    states = [_usage(judgement.state(Condition(lost))) for lost in range(tolerated + 2)]
    shown = [rule for rule in _RESOURCES if any(state.get(rule) for state in states)]
    return Behaviour(highest, curves, {RULES[r].label: [state.get(r) for state in states] for r in shown})


def _usage(state: Assessment) -> dict[str, float]:
    serves = serves_io(state)
    return {
        check.rule: usage(check)
        for check in checks_of(state)
        if check.needed and (serves or check.rule not in _NEED_IO)
    }


def _curve(state: Assessment, highest: float) -> LoadCurve:
    lost = state.cluster.condition.nodes_lost
    if not serves_io(state):
        return LoadCurve(lost, [], 0, "I/O stops")
    loads = np.linspace(highest / _POINTS, highest, _POINTS)
    p99 = np.broadcast_to(state.at_load(loads).latency_ms(0.99), loads.shape)
    points = list(zip(loads.tolist(), p99.clip(max=SATURATED_MS).tolist(), strict=True))
    headroom = load_headroom(state)
    limit = 0.0 if headroom is None else 1 + headroom
    failing = [check for check in checks_of(state.at_load(limit * 1.003 + 0.01)) if not check.holds]
    if limit >= highest or not failing:
        return LoadCurve(lost, points, None, None)
    return LoadCurve(lost, points, limit, RULES[failing[0].rule].label)
