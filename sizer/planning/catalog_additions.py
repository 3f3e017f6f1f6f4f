"""What an expansion can add: upgrades of the installed nodes, and new nodes from the catalog."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sizer.judge.cluster import Cluster
from sizer.judge.judgement import Judgement, judge
from sizer.judge.packing.packer import room_figures
from sizer.judge.request.allowed import edition_allows
from sizer.model.results.findings import Finding
from sizer.model.units import to_cents
from sizer.optimizer.budget import FEW_RULES, WorkBudget
from sizer.physics.arrays import Flags, Floats, Indices, Mask
from sizer.physics.node import Node, NodeGroup
from sizer.physics.storage.capacity import footprint_gib
from sizer.planning.additions import Candidates, Upgrade
from sizer.planning.bounds import IdealAdditions
from sizer.planning.installed import Installation, InstalledGroup
from sizer.planning.new_nodes import AddedNodes, Addition, NewNodes
from sizer.pricing.rates import Cents

Groups = Sequence[InstalledGroup]


class Obstacles(NamedTuple):
    parts: str
    nodes: int
    failures: list[Finding]


class CatalogAdditions:
    def __init__(self, installed: Installation, work: WorkBudget) -> None:
        self.installed, self._work, problem = installed, work, installed.problem
        self.today = judge(installed.cluster(installed.groups), problem.demand(), problem.policy)
        self.new = NewNodes(installed, self.today.demand)
        has_new = len(self.new.floors)
        self._ideal = IdealAdditions(installed, self.today, self.new.ideal if has_new else None)
        self._counts = [size - installed.nodes for size in self._ideal.open_sizes]
        """The numbers of new nodes that could hold."""
        self._rebuilds: dict[tuple[int, ...], Mask] = {}
        self._new_supply = (
            self._supply(self.new.tables.node(*self.new.choice)) if has_new else np.zeros((3, 0))
        )

    def _equal(self, node: Node, nodes: Floats | float) -> Judgement:
        installed = self.installed
        return self.today.of(Cluster(installed.platform, [NodeGroup(nodes, node)], installed.protection))

    def upgrades(self) -> Iterator[Upgrade[Addition]]:
        for groups in self.installed.upgrades() if self._counts else ():
            floor = self.new.upgrade_floor(groups)
            unequal = len({(group.memory_gib, group.drives) for group in groups}) > 1
            if not (self.installed.platform.identical_nodes and unequal and floor):
                yield Upgrade(floor, partial(self._candidates, groups, floor))

    def cluster(self, groups: Groups, nodes: int, rows: Indices | int) -> Cluster:
        """With so many new nodes, of these rows of the list of new nodes."""
        if not nodes:
            return self.installed.cluster(groups)
        return self.installed.cluster(groups, NodeGroup(nodes, self.new.node(rows)))

    def obstacles(self) -> Obstacles:
        """What fails with ideal parts, or else with the largest upgrade and the most expensive new nodes."""
        if len(self._ideal.sizes) and not self._counts:
            return Obstacles("the best figures of any allowed part", *self._ideal.closest())
        groups = max(self.installed.upgrades(), key=self.new.upgrade_floor)
        more = self.installed.node_counts[-1] - self.installed.nodes if len(self.new.floors) else 0
        failures = self.today.of(self.cluster(groups, more, -1)).failures
        return Obstacles("the most expensive parts", self.installed.nodes + more, failures)

    def _candidates(
        self, groups: Groups, floor: float, ceiling: Callable[[], float]
    ) -> Iterator[Candidates[Addition]]:
        new = self.new
        if 0 in self._counts and self._within_edition(groups, AddedNodes(0)):
            yield self._batch(groups, 0, np.zeros(1, np.intp), np.array([floor]))
        for place, nodes in enumerate(filter(None, self._counts)):
            affordable = int(np.searchsorted(new.floors, (ceiling() - floor) / nodes))
            if not (affordable and (rebuilds := self._could_rebuild(groups)[place]).any()):
                continue
            self._work.count(affordable // 20)
            suffice = self._totals_suffice(groups, nodes, affordable) & rebuilds[new.io_of[:affordable]]
            rows = np.flatnonzero(suffice & new.matches(groups, new.choice.take(slice(affordable))))
            added = new.added(nodes, new.choice.take(rows))
            licences = sum(count * new.unit_floor(part) for part, count in new.licences(groups, added))
            floors = np.where(
                self._within_edition(groups, added), floor + nodes * new.floors[rows] + licences, np.inf
            )
            yield self._batch(groups, nodes, rows, floors)

    def _could_rebuild(self, groups: Groups) -> Mask:
        """For each number of new nodes above none (row), and each of their sets of drives and ports."""
        key = tuple(group.drives.drive_count for group in groups)
        if key not in self._rebuilds:
            counts, rows = np.meshgrid(list(filter(None, self._counts)), self.new.io_rows, indexing="ij")
            new = NodeGroup(counts.ravel().astype(float), self.new.node(rows.ravel()))
            passing = self._ideal.could_rebuild(self.installed.cluster(groups, new).groups)
            self._work.count(rows.size // FEW_RULES)
            self._rebuilds[key] = np.broadcast_to(passing, rows.size).reshape(rows.shape)
        return self._rebuilds[key]

    def _batch(self, groups: Groups, nodes: int, rows: Indices, floors: Floats) -> Candidates[Addition]:
        def priced(place: int, judgement: Judgement) -> tuple[float, Addition]:
            choice = self.new.choice.take(int(rows[place])) if nodes else None
            addition = self.new.addition(
                groups, nodes, choice, min(float(judgement.steady.cpu.utilization), 1)
            )
            capex, opex = (
                sum(to_cents(line.total) for line in addition.bom if line.capex == kind)
                for kind in (True, False)
            )
            return float(self.installed.problem.rates.preference(Cents(capex, opex))), addition

        return Candidates(floors, lambda places: self.cluster(groups, nodes, rows[places]), priced)

    def _within_edition(self, groups: Groups, added: AddedNodes) -> Flags:
        nodes = self.installed.nodes + added.nodes
        raw_gb = sum(group.nodes * group.drives.raw_gb for group in groups) + added.nodes * added.raw_gb
        return edition_allows(self.installed.edition, nodes, raw_gb / nodes)

    def _supply(self, node: Node) -> Floats:
        """Rows: cores for guests, GiB for guests, and raw GiB."""
        reserve_share = self.today.policy.planning.memory_reserve_share
        return np.array(
            [*room_figures(self.installed.platform, node, reserve_share)[:2], node.storage.raw_gib]
        )

    def _totals_suffice(self, groups: Groups, nodes: int, affordable: int) -> Flags:
        """A quick bound before the judge: without its largest nodes, the rest must add up to the demand."""
        tolerate, total = self.today.policy.request.tolerate, self.today.demand.total
        old_groups = self.installed.cluster(groups).groups
        each_old = np.repeat(
            [self._supply(group.node) for group in old_groups], [g.nodes for g in groups], axis=0
        ).T
        least_gib = sum(map(footprint_gib, self._equal(self.new.tables.ideal, 1).steady.pools))
        demands = (total.cap_cores, total.resident_gib(self.installed.platform.memory), least_gib)
        losses = (tolerate.nodes, tolerate.nodes, tolerate.nodes * tolerate.self_heal)
        enough: Flags = True
        for resource, (needed, lost) in enumerate(zip(demands, losses, strict=True)):
            old = sorted(each_old[resource], reverse=True)
            new: Floats = self._new_supply[resource][:affordable]
            for new_lost in range(max(lost - len(old), 0), min(lost, nodes) + 1):
                enough = enough & (
                    sum(old[lost - new_lost :]) + (nodes - new_lost) * new >= needed * (1 - 1e-8)
                )
        return enough
