"""From raw drives to usable capacity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sizer.model.catalog.platform import CapacityRules, Scheme
from sizer.model.units import SECONDS_PER_HOUR
from sizer.physics.arrays import TINY, Figure, smallest
from sizer.physics.situation import PoolSituation

WIDEST_NESTED_STRIPE = 7
_FILLABLE = "Fill limit and imbalance"

Steps = list[tuple[str, Figure]]
"""What remains after each deduction, starting with what is fitted."""


def raw_multiplier(scheme: Scheme, drives: Figure) -> Figure:
    """Raw bytes per stored byte."""
    mirrored = scheme.nested_mirror_share
    if mirrored is None:
        return scheme.raw_multiplier
    stripe: Figure = np.clip(drives, 2, WIDEST_NESTED_STRIPE)
    return scheme.raw_multiplier * (2 * mirrored + (1 - mirrored) * stripe / (stripe - 1))


def write_log_gib(rules: CapacityRules, copies: int, formatted_gib: Figure) -> Figure:
    """Of one node."""
    return copies * np.minimum(rules.log_gib_per_copy, rules.log_max_share_per_copy * formatted_gib)


def placeable(groups: Sequence[tuple[Figure, Figure]], width: Figure) -> Figure:
    """How much of unequal nodes can be filled when each strip of a stripe needs a node of its own.

    Each group is a number of nodes and the capacity of one. There must be at least `width` nodes.
    """
    limits = [sum(nodes * each for nodes, each in groups)]
    for _, threshold in groups:
        # If the nodes of this size and larger are in every stripe, the smaller ones share the other strips.
        strips = width - sum(nodes * (each >= threshold) for nodes, each in groups)
        smaller = sum(nodes * each * (each < threshold) for nodes, each in groups)
        limits.append(np.where(strips > 0, width * smaller / np.maximum(strips, 1), np.inf))
    return smallest(limits)


def placeable_in_racks(nodes: Figure, racks: int, width: int, lost: Figure) -> Figure:
    """`placeable` in whole nodes' worth, for nodes spread evenly over racks and lost from the smallest."""
    each, extra = np.divmod(nodes, racks)
    fillable = nodes - lost
    for full in range(1, width):
        others = nodes - lost - full * each - np.minimum(full, extra)
        fillable = np.minimum(fillable, width * np.maximum(others, 0) / (width - full))
    return fillable


def logical_gib(at: PoolSituation) -> Figure:
    """Deduplication is switched on only where it saves more than its own metadata takes."""
    total, rules = at.demand.total, at.platform.capacity
    reduced_gib = total.deduplicated_gib / (1 - rules.dedup_overhead_share)
    saves = rules.deduplicates and reduced_gib < total.stored_gib
    if saves is False:
        return total.stored_gib
    return np.where(saves & (at.node.storage.deduplicates >= 1), reduced_gib, total.stored_gib)


def coded_share(at: PoolSituation) -> float:
    """Of the data, for a scheme that codes only what has gone unwritten for a while."""
    written_s = (at.scheme.coded_after_days or 0) * 24 * SECONDS_PER_HOUR * at.planning.write_duty_share
    return at.demand.unwritten_share(written_s, at.scheme.coded_share)


def multiplier(at: PoolSituation, nodes: Figure | None = None) -> Figure:
    """Raw bytes per stored byte for this demand, once the data has moved to `nodes` of the nodes."""
    scheme = at.scheme
    if scheme.coded_after_days:
        return scheme.multiplier_at(coded_share(at))
    planned = raw_multiplier(scheme, at.node.storage.drives)
    if scheme.narrows is None or nodes is None:
        return planned
    strips, parity = scheme.narrows.data_strips, scheme.width / scheme.sites - scheme.data_strips
    narrowed = (nodes < at.nodes) & (nodes < scheme.narrows.below_nodes * scheme.sites)
    return np.where(narrowed, scheme.sites * (strips + parity) / strips, planned)


def footprint_gib(at: PoolSituation, nodes: Figure | None = None) -> Figure:
    """What the data takes on the drives."""
    return logical_gib(at) * multiplier(at, nodes) * (1 + at.platform.capacity.object_overhead_share)


def holders(at: PoolSituation) -> Figure:
    """Nodes that must have room for fully protected data."""
    if at.must_heal:
        return np.maximum(at.healers, 1)
    if at.request.tolerate.mode == "one_after_another":
        return np.maximum(at.nodes - max(at.condition.nodes_lost - 1, 0) * at.scheme.sites, 1)
    return at.nodes


def _fill(at: PoolSituation) -> float:
    rules, scheme = at.platform.capacity, at.scheme
    if not at.condition.is_steady:
        return min(rules.degraded_fill, scheme.max_fill)
    in_domains = scheme.sites > 1 or scheme.max_nodes == 2 or at.aware_racks
    return min(rules.steady_fill, scheme.max_fill, rules.fault_domain_fill if in_domains else 1)


class _Space(NamedTuple):
    formatted_gib: Figure
    """Of one node."""
    free_gib: Figure
    """Of one node."""
    spread: Figure
    """The nodes' worth that stripes can fill."""
    pool_gib: Figure
    fillable_share: float
    multiplier: Figure
    usable_gib: Figure


def _space(at: PoolSituation, nodes: Figure) -> _Space:
    rules, scheme, storage = at.platform.capacity, at.scheme, at.node.storage
    formatted = storage.raw_gib * (1 - rules.format_share)
    free = formatted - rules.system_gib_per_node - write_log_gib(rules, scheme.write_copies, formatted)
    spread, sites = nodes, scheme.sites
    if racks := at.aware_racks:
        lost = (at.nodes - nodes) / sites
        spread = sites * placeable_in_racks(at.nodes / sites, racks, scheme.width // sites, lost)
    spare_drives = np.minimum(nodes, rules.reserve_drives)
    if at.condition.loses_drive and at.must_heal:
        # Where every node holds a strip of everything, none can hold more than the one that lost the drive.
        spare_drives = np.maximum(spare_drives, np.where(at.in_every_stripe, nodes, 1))
    pool = spread * free
    if rules.reserve_drives or at.condition.loses_drive:
        pool = pool - spare_drives * storage.drive_gib
    share, times = _fill(at) / (1 + rules.imbalance_share), multiplier(at, nodes)
    usable = np.maximum(pool, 0) * (share / times / (1 + rules.object_overhead_share))
    return _Space(formatted, free, spread, pool, share, times, usable)


def steps(at: PoolSituation, nodes: Figure) -> Steps:
    """In GiB, with the data on `nodes` of the cluster's nodes."""
    formatted, free, spread, pool, share, times, usable = _space(at, nodes)
    storage, fillable = at.node.storage, np.maximum(pool, 0) * share
    return [
        ("Raw", at.nodes * storage.raw_gib),
        ("Failed nodes", nodes * storage.raw_gib),
        ("Formatting and global metadata", nodes * formatted),
        ("System areas and write log", nodes * free),
        ("Stranded by uneven racks", spread * free),
        ("Repair reserve", pool),
        (_FILLABLE, fillable),
        ("Protection", fillable / times),
        ("Object overhead", usable),
    ]


def usable_gib(at: PoolSituation, nodes: Figure | None = None) -> Figure:
    """If the pool had the drives to itself: those of so many nodes, or of the nodes that must hold it."""
    return _space(at, holders(at) if nodes is None else nodes).usable_gib


def available_gib(at: PoolSituation, pools: Sequence[PoolSituation], nodes: Figure | None = None) -> Figure:
    """What is usable for one of several pools, once the others have taken their share of the drives."""
    others = (other for other in pools if other is not at)
    taken = [logical_gib(other) / np.maximum(usable_gib(other, nodes), TINY) for other in others]
    return usable_gib(at, nodes) * np.maximum(1 - sum(taken), 0) if taken else usable_gib(at, nodes)


def utilization(pools: Sequence[PoolSituation], nodes: Figure) -> Figure:
    """The share of this many nodes' raw capacity that the pools' data takes."""
    return sum(footprint_gib(pool, nodes) for pool in pools) / np.maximum(
        nodes * pools[0].node.storage.raw_gib, TINY
    )


def fill_limit(at: PoolSituation, nodes: Figure) -> Figure:
    """The `utilization` of this many nodes at which the capacity rule reaches its limit."""
    return dict(steps(at, nodes))[_FILLABLE] / (nodes * at.node.storage.raw_gib)
