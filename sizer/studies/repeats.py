"""Identical clusters, such as those of a repeated site, taken together so that a reader sees each once."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sizer.model.results.cluster import Cluster
from sizer.model.results.cost import BomLine
from sizer.model.results.findings import Finding


class Repeated(NamedTuple):
    label: str
    """Such as `40 x shop`. A cluster that has no like keeps its name."""
    first: int
    """The place of the cluster that stands for all."""
    cluster: Cluster
    names: tuple[str, ...]


def repeated(clusters: Sequence[Cluster]) -> list[Repeated]:
    """Clusters are alike when they are numbered under one name, and agree in design, load and verdict."""
    return _grouped(clusters, _facts)


def _facts(cluster: Cluster) -> str:
    # What is left out names the cluster or its VMs, and otherwise follows from the rest.
    return cluster.model_dump_json(
        exclude={"name": True, "binding": True, "headroom": True, "design": {"workloads"}}
    )


def _grouped(clusters: Sequence[Cluster], facts: Callable[[Cluster], str]) -> list[Repeated]:
    places: dict[tuple[str, str], list[int]] = {}
    for place, cluster in enumerate(clusters):
        places.setdefault((re.sub(r"-[0-9]+$", "", cluster.name), facts(cluster)), []).append(place)
    stems = [stem for stem, _ in places]
    groups = []
    for (stem, _), members in places.items():
        names = tuple(clusters[place].name for place in members)
        label = (
            f"{len(names)} x {stem if stems.count(stem) == 1 else names[0]}" if len(names) > 1 else names[0]
        )
        groups.append(Repeated(label, members[0], clusters[members[0]], names))
    return groups


def labels_of(clusters: Sequence[Cluster]) -> dict[str | None, str]:
    return _labels(repeated(clusters))


def _labels(groups: Iterable[Repeated]) -> dict[str | None, str]:
    return {name: group.label for group in groups for name in group.names}


def once_each(findings: Iterable[Finding], clusters: Sequence[Cluster]) -> tuple[Finding, ...]:
    labels = labels_of(clusters)
    return tuple(
        dict.fromkeys(
            found.model_copy(update={"cluster": labels.get(found.cluster, found.cluster)})
            for found in findings
        )
    )


def summed_lines(bom: Iterable[BomLine], clusters: Sequence[Cluster]) -> list[BomLine]:
    """Over the clusters of one name and design, whatever their load."""
    groups = _grouped(clusters, lambda cluster: cluster.design.model_dump_json(exclude={"workloads"}))
    labels = _labels(groups)
    sums: dict[tuple[object, ...], BomLine] = {}
    for line in bom:
        label = labels.get(line.cluster, line.cluster)
        key = (label, line.sku, line.description, line.kind, line.unit_price)
        update: dict[str, object] = {"cluster": label}
        if earlier := sums.get(key):
            update |= {"quantity": earlier.quantity + line.quantity, "total": earlier.total + line.total}
        sums[key] = line.model_copy(update=update)
    return list(sums.values())


def loss_in_any(clusters: Sequence[Cluster]) -> float | None:
    """The probability of data loss in at least one, if they fail independently. Null if any is unknown."""
    known = [c.data_loss_probability for c in clusters if c.data_loss_probability is not None]
    if len(known) < len(clusters) or not known:
        return None
    return 1.0 if max(known) >= 1 else -math.expm1(sum(math.log1p(-each) for each in known))
