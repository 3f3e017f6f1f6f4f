"""The design that comes closest to passing, for VMs that no design serves."""

import math
from typing import NamedTuple

import numpy as np

from sizer.judge.designs.deployment import Deployment
from sizer.judge.request.allowed import edition_allows
from sizer.model.results.findings import Finding
from sizer.optimizer.grouping import Split, WorkloadSet
from sizer.optimizer.offers.parts.chunks import chunks
from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.optimizer.offers.parts.tables import PartRows
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.physics.arrays import Figure, Floats, Indices, take
from sizer.physics.node import Node
from sizer.physics.rules import NODE_COUNT_RULES, STATE_RULES
from sizer.physics.rules.rule import Check

_SCHEMES_TRIED = 2
# So many of the first attempts get a second round of changes.
_REFINED = 2
# Misses are logarithms, so this is 5%.
_AS_GOOD = 0.05


class _Attempt(NamedTuple):
    miss: float
    space: SearchSpace
    scheme: Tiers
    split: Split
    nodes: float
    parts: PartRows | None = None
    """None while they are ideal, or if none fit together."""

    @property
    def size(self) -> float:
        return self.split.clusters * self.nodes


def nothing_to_build(space: SearchSpace) -> Finding:
    missing = space.tables.empty or ("node count" if space.schemes else "scheme and edition")
    return Finding(
        rule="no_build",
        detail=f"On {space.platform.id}, the request leaves no {missing} that can be built.",
        remedy="Loosen parts, schemes or the limits on nodes, or add parts to the catalog.",
    )


def closest(subset: WorkloadSet, spaces: list[SearchSpace]) -> tuple[float, list[Finding]]:
    """Ranks schemes and sizes with ideal parts, and then looks for real parts for the best few."""
    by_scheme = [_starts(space, scheme, subset) for space in spaces for scheme in space.schemes]
    by_scheme.sort(key=lambda starts: (round(min(start.miss for start in starts), 2), starts[0].size))
    firsts = _closest_first([_descend(x) for starts in by_scheme[:_SCHEMES_TRIED] for x in starts])
    best, *_ = _closest_first([_descend(first) for first in firsts[:_REFINED]])
    miss, split = best.miss, best.split
    if best.parts is None:
        return miss, [
            nothing_to_build(spaces[0]).model_copy(
                update={"detail": "The allowed parts do not fit together."}
            )
        ]
    deployment = _failing_deployment(best, best.parts)
    build = deployment.build
    size = f"{split.clusters} clusters of {deployment.nodes}" if split.clusters > 1 else str(deployment.nodes)
    whose = "" if subset.alone else f" for {subset.name}"
    schemes = f" with {' and '.join(scheme.id for scheme in build.schemes)}" * (not build.arrays)
    words = f"The closest design found{whose} is {size} nodes of {build.platform.id}{schemes}."
    failures = (*deployment.judgement.failures, *deployment.refusals)
    if build.edition.max_raw_tb and any(found.rule == "capacity" for found in failures):
        words += f" Its edition allows {build.edition.max_raw_tb:g} TB of raw capacity in a cluster."
    return miss, [found.model_copy(update={"detail": f"{found.detail} {words}"}) for found in failures]


def _closest_first(attempts: list[_Attempt]) -> list[_Attempt]:
    """The smaller goes first where misses are alike: a vast cluster that is barely closer helps no one."""
    good_enough = min(attempt.miss for attempt in attempts) + _AS_GOOD
    return sorted(attempts, key=lambda attempt: (max(attempt.miss, good_enough), attempt.size))


def _starts(space: SearchSpace, scheme: Tiers, subset: WorkloadSet) -> list[_Attempt]:
    """Ideal parts and a relaxed rebuild misjudge sizes, so the smallest and some as good are tried too."""
    starts = []
    for clusters in sorted({1, subset.most_clusters}):
        split, nodes = subset.split(clusters), space.node_counts
        # A cluster that is too small to heal has no rebuild, and would seem closer for it.
        asked = (split.heaviest[:1], space.steady_and_hardest, space.tables.ideal, nodes, NODE_COUNT_RULES)
        if (protected := space.could_pass(scheme, *asked)).any():
            nodes = nodes[protected]
        misses = _miss(space, scheme, split, space.tables.ideal, nodes, optimistic=True)
        near = np.flatnonzero(misses <= misses.min() + _AS_GOOD)
        rows = sorted({near[0], near[len(near) // 5], near[-1], *[0] * (clusters == 1)})
        starts += [_Attempt(float(misses[row]), space, scheme, split, nodes[row]) for row in rows]
    return starts


def _excess(check: Check) -> Figure:
    ratio = np.maximum(check.needed, 1e-9) / np.maximum(check.limit, 1e-9)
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


def _changes(space: SearchSpace, scheme: Tiers) -> list[dict[str, Indices]]:
    """Every row of each table; servers change together with their memory."""
    tables = space.tables
    fits = tables.board_fits[tables.board_of]
    if not space.limits_racks:
        # More memory can only fail a rule on a rack's power.
        fits = fits & (tables.memory_gib == (fits * tables.memory_gib).max(axis=1, keepdims=True))
    server, dimms = np.nonzero(fits)
    drives = np.flatnonzero(tables.drives.in_layouts(scheme.layouts or None))
    ports = np.arange(len(tables.ports.rows))
    return [{"server": server, "memory": dimms}, {"drives": drives}, {"ports": ports}]


def _descend(start: _Attempt) -> _Attempt:
    """Changes each kind of part in turn, to the one that misses by least."""
    _, space, scheme, _, nodes, current = start
    tables, changes = space.tables, _changes(space, scheme)
    firsts = {name: rows[:1] for change in changes for name, rows in change.items()}
    if not all(map(len, firsts.values())):
        return start._replace(miss=math.inf)
    current = current or PartRows(**firsts)
    for change in changes:
        options = PartRows(*np.broadcast_arrays(*current._replace(**change)))
        within = [
            edition_allows(edition, nodes, tables.raw_gb[options.drives]) for edition in scheme.editions
        ]
        misses = _misses(start, options) + ~np.any(np.array(within), axis=0)
        buildable = (
            tables.in_bays(options.server, options.drives) & tables.slots_fit[options.server, options.ports]
        )
        # More memory and cores break ties, in case it is the packing that fails.
        roomy = tables.memory_gib[options.memory] / 1e10 + take(tables.compute.cores, options.server) / 1e9
        row = int((misses + 1e3 * ~buildable - roomy).argmin())
        current = options.take(slice(row, row + 1))
    if not buildable[row]:
        return start._replace(miss=math.inf, parts=None)
    return start._replace(miss=float(misses[row]), parts=current)


def _failing_deployment(attempt: _Attempt, parts: PartRows) -> Deployment:
    """The first of its clusters that fails, if one does."""
    _, space, scheme, split, nodes, _ = attempt
    raw_gb = space.tables.raw_gb[parts.drives[0]]
    edition = max(scheme.editions, key=lambda edition: bool(edition_allows(edition, nodes, raw_gb)))
    build = space.build(scheme, edition, parts.take(0))
    deployments = [
        Deployment(space.problem, build, int(nodes), p.demand, p) for p in split.placers(space.platform)
    ]
    return next((deployment for deployment in deployments if deployment.judgement.failures), deployments[0])
