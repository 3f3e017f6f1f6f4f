"""Unequal nodes as one node: their mean where load evens out among them, and the worst of them elsewhere."""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np

from sizer.physics.arrays import TINY, Figure, Mask, largest, smallest
from sizer.physics.figures import PartFigures
from sizer.physics.node import Draw, Node, NodeGroup
from sizer.physics.storage.capacity import placeable

Figures = TypeVar("Figures", bound=PartFigures)

# Data, and so I/O, is spread in proportion to capacity. The node with least of these per GiB fills up first.
_PER_GIB = (
    "read_iops",
    "write_iops",
    "read_mb_s",
    "write_mb_s",
    "front_iops",
    "front_mb_s",
    "controller_max_cores",
    "endurance_gb",
)


def blend(survivors: Sequence[NodeGroup], holders: Sequence[NodeGroup] = (), width: int = 1) -> Node:
    """`holders` are the nodes that the data lies on, in stripes of `width`. Without them, drives are moot."""
    if len(survivors) == 1 and len(holders) <= 1:
        return survivors[0].node
    cores = _mean(survivors, lambda node: node.compute.cores)
    score = _mean(survivors, lambda node: node.compute.cores * node.compute.core_score) / cores
    storage = {name: _mean(survivors, attrgetter(f"storage.{name}")) for name in ("tax_cores", "tax_gib")}
    if holders:
        storage |= _drives(survivors, holders, width)
    return Node(
        _worst(survivors, attrgetter("compute"), cores=cores, core_score=score),
        _mean(survivors, attrgetter("memory_gib")),
        _worst(survivors, attrgetter("storage"), **storage),
        _worst(survivors, attrgetter("network")),
        Draw(*map(largest, zip(*(group.node.draw for group in survivors), strict=True))),
        frozenset.intersection(*(group.node.facts for group in survivors)),
    )


def _drives(survivors: Sequence[NodeGroup], holders: Sequence[NodeGroup], width: int) -> dict[str, Figure]:
    raw_gib = _mean(survivors, lambda node: node.storage.raw_gib)
    figures = {"drives": _mean(survivors, lambda node: node.storage.drives)}
    present = _presence(survivors)
    for name in _PER_GIB:
        per_gib = [getattr(group.node.storage, name) / group.node.storage.raw_gib for group in survivors]
        figures[name] = raw_gib * smallest(_where_present(present, per_gib, np.inf))
    nodes = np.maximum(sum(group.nodes for group in holders), 1)
    capacities = [(group.nodes, group.node.storage.raw_gib) for group in holders]
    return figures | {"raw_gib": placeable(capacities, np.minimum(width, nodes)) / nodes}


def _mean(groups: Sequence[NodeGroup], figure: Callable[[Node], Figure]) -> Figure:
    nodes = sum(group.nodes for group in groups)
    total = sum(group.nodes * figure(group.node) for group in groups)
    return total / (np.maximum(nodes, TINY) if isinstance(nodes, np.ndarray) else nodes)


def _worst(groups: Sequence[NodeGroup], part: Callable[[Node], Figures], **given: Figure) -> Figures:
    """Each figure that is not given is the worst that any group has."""
    parts, present = [part(group.node) for group in groups], _presence(groups)
    if not given and all(each is parts[0] for each in parts):
        return parts[0]
    figures = dict(given)
    for name in vars(parts[0]).keys() - given.keys():
        column = [getattr(each, name) for each in parts]
        if all(_is_same_number(figure, column[0]) for figure in column):
            figures[name] = column[0]
        elif name in parts[0].LESS_IS_BETTER:
            figures[name] = largest(_where_present(present, column, -np.inf))
        else:
            figures[name] = smallest(_where_present(present, column, np.inf))
    return type(parts[0])(**figures)


def _is_same_number(figure: Figure, first: Figure) -> bool:
    """Two unknown figures count as the same."""
    if isinstance(figure, np.ndarray) or isinstance(first, np.ndarray):
        return figure is first
    return figure == first or (math.isnan(figure) and math.isnan(first))


def _presence(groups: Sequence[NodeGroup]) -> list[Mask | None]:
    """Where counts are arrays, a group has no nodes in some rows. None for one that is in all of them."""
    return [x.nodes > 0 if isinstance(x.nodes, np.ndarray) and not x.nodes.all() else None for x in groups]


def _where_present(present: Sequence[Mask | None], figures: Sequence[Figure], absent: float) -> list[Figure]:
    return [
        figure if rows is None else np.where(rows, figure, absent)
        for rows, figure in zip(present, figures, strict=True)
    ]
