"""What no addition can mend, shown by judging the cluster with ideal parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from sizer.judge.findings import finding, tightest, without_echoes
from sizer.judge.judgement import Judgement
from sizer.model.results.findings import Finding
from sizer.physics.arrays import Figure, Flags
from sizer.physics.node import Compute, Network, Node, NodeGroup, Storage
from sizer.physics.policy import Condition
from sizer.physics.rules import CORE_RULES, LOAD_RULES, MEMORY_RULES, checks_of, optimistic_checks_of
from sizer.physics.rules.rule import Check
from sizer.planning.installed import Installation


def _ideal(nodes: Sequence[Node]) -> Node:
    return Node(
        Compute.stack([node.compute for node in nodes]).ideal(),
        max(float(node.memory_gib) for node in nodes),
        Storage.stack([node.storage for node in nodes]).ideal(),
        Network.stack([node.network for node in nodes]).ideal(),
    )


def _easier(one: Check, other: Check) -> Check:
    first = one.needed - one.limit <= other.needed - other.limit
    return one._replace(
        needed=np.where(first, one.needed, other.needed), limit=np.where(first, one.limit, other.limit)
    )


class IdealAdditions:
    """What fails with these parts fails with every upgrade and every new node."""

    def __init__(self, installed: Installation, today: Judgement, new: Node | None) -> None:
        """`new` is at least as good as each node that can be bought."""
        self._installed, self._today = installed, today
        nodes = [_ideal(installed.upgraded_nodes(group)) for group in installed.groups]
        nodes += [new] if new else []
        self._best = best = _ideal(nodes)
        # More slow cores, or larger drives, can make a blend worse. So all groups get the best of those.
        self._kinds = [
            replace(x, compute=replace(x.compute, core_score=best.compute.core_score), storage=best.storage)
            for x in nodes
        ]
        self.sizes = np.array([n for n in installed.node_counts if new or n == installed.nodes], float)
        """Those that the cluster may end up with."""
        failing: dict[str, Flags] = {}
        for check, _ in self._checks(self.sizes) if len(self.sizes) else ():
            failing[check.rule] = np.logical_or(failing.get(check.rule, False), np.logical_not(check.holds))
        self._rules_broken = sum(failing.values(), np.zeros(len(self.sizes), int))

    @property
    def open_sizes(self) -> list[int]:
        """Those that are not ruled out."""
        return [int(size) for size in self.sizes[self._rules_broken == 0]]

    def closest(self) -> tuple[int, list[Finding]]:
        """The largest of the sizes that break fewest rules, and what it breaks."""
        size = float(self.sizes[self._rules_broken == np.min(self._rules_broken)][-1])
        failed = (pair for pair in tightest(self._checks(size)) if not pair[0].holds)
        return int(size), without_echoes([finding(*pair) for pair in failed])

    def could_rebuild(self, groups: Sequence[NodeGroup]) -> Flags:
        """False where a rebuild overloads these drives and ports, whatever the CPUs and memory.

        Those two parts alone set the rate of a rebuild, so here it need not be relaxed.
        """
        ideal = (
            g._replace(node=replace(g.node, compute=self._best.compute, memory_gib=self._best.memory_gib))
            for g in groups
        )
        return self._judged(list(ideal)).passes(rules=LOAD_RULES)

    def _judged(self, groups: Sequence[NodeGroup]) -> Judgement:
        judgement = self._today.of(replace(self._today.cluster, groups=groups))
        return judgement.with_headroom(self._today.policy.headroom)

    def _checks(self, size: Figure) -> Iterator[tuple[Check, Condition]]:
        counts = [*(group.nodes for group in self._installed.groups), size - self._installed.nodes]
        judgement, policy = self._judged(list(map(NodeGroup, counts, self._kinds))), self._today.policy
        for condition in policy.conditions:
            losses = judgement.losses(condition)
            # The relaxed rebuild is a bound only when the fullest nodes are lost, and those could be any.
            by_rule = zip(*(optimistic_checks_of(loss.state) for loss in losses), strict=True)
            checks = [reduce(_easier, each) for each in by_rule]
            checks += (
                check._replace(needed=np.where(possible, check.needed, check.limit))
                for state, possible in losses
                for check in checks_of(state, (*CORE_RULES, *MEMORY_RULES))
            )
            yield from ((check, replace(condition, headroom=policy.headroom)) for check in checks)
