"""The ways to divide an estate among clusters.

The workloads of one site and named pool are a group. Any subset of a group's kinds may share clusters, and
is spread evenly over one or more identical ones.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from sizer.judge.designs.guests import GuestNeed, guest_needs
from sizer.judge.designs.licensing import Placer
from sizer.judge.request.isolation import classes_clash, home
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Platform
from sizer.optimizer.kinds import POWERED_OFF, kinds_of
from sizer.physics.arrays import Figure, Floats, Indices, smallest
from sizer.physics.demand import Demand
from sizer.physics.stacked_demand import stacks_of

Known = TypeVar("Known")


class Split:
    """A subset spread over identical clusters."""

    def __init__(self, problem: Problem, shares: Sequence[tuple[Demand, int]]) -> None:
        self.problem = problem
        self.shares = shares
        """Each distinct cluster's demand, and how many clusters carry just that."""
        self.clusters = sum(times for _, times in shares)
        self._known: dict[object, Any] = {}

    @cached_property
    def heaviest(self) -> list[Demand]:
        """The clusters with most of some resource. A design that fails one of them is out."""
        demands = [demand for demand, _ in self.shares]
        measures = ("total.cap_cores", "worst.width", "total.memory_gib", "total.stored_gib")
        return list(dict.fromkeys(max(demands, key=attrgetter(measure)) for measure in measures))

    @cached_property
    def stacks(self) -> list[tuple[Demand, list[int]]]:
        """The shares, in as few calls of the physics as it takes; each with their places in `shares`."""
        return stacks_of([demand for demand, _ in self.shares])

    def once(self, key: object, work_out: Callable[["Split"], Known]) -> Known:
        """For what all searches of these clusters share, whatever their prices."""
        if key not in self._known:
            self._known[key] = work_out(self)
        known: Known = self._known[key]
        return known

    def placers(self, platform: Platform) -> list[Placer]:
        return self.once(platform.id, lambda _: [Placer(self.problem, x, platform) for x, _ in self.shares])


class WorkloadSet:
    """A subset of a group's kinds that shares clusters."""

    def __init__(self, problem: Problem, name: str, kinds: int, rows: Indices, *, alone: bool) -> None:
        self.problem, self.name, self.rows = problem, name, rows
        self.kinds = kinds
        """A bit for each of its group's kinds."""
        self.alone = alone
        """It is the whole estate, so nothing else in the order can change its price."""
        self.needs_company = False
        """Its VMs are powered off and can join running ones. It gets no offers, but may explain a failure."""
        self.copies = int(problem.copies[rows[0]])
        """The sites that are alike, each of which runs an equal share of it."""
        self._splits: dict[int, Split] = {}

    @cached_property
    def demand(self) -> Demand:
        return self.problem.demand(self.rows)

    @cached_property
    def guest_needs(self) -> list[GuestNeed]:
        return guest_needs(self.problem, self.demand)

    @cached_property
    def _at_one_site(self) -> Indices:
        return self.demand.counts // self.copies

    @cached_property
    def _together(self) -> Indices:
        """How many VMs of each workload go as one: a training job is never split."""
        training = [bool(w.gpus and w.gpus.training) for w in self.demand.workloads]
        return np.where(training, self._at_one_site, 1)

    @cached_property
    def most_clusters(self) -> int:
        """At each site."""
        return min(self.problem.planning.max_clusters, int((self._at_one_site // self._together).sum()))

    @cached_property
    def extremes(self) -> list[Demand]:
        """The VMs that are hardest to serve, each by itself. However they are spread, a cluster has each."""
        each = self.demand.each
        columns = (
            each.io_mb * (1 + (each.write_iops > 0)),
            each.memory_gib,
            each.width,
            each.stored_gib,
            each.gpus * self._together,
        )
        places = dict.fromkeys(int(column.argmax()) for column in columns)
        return [self.problem.demand(self.rows[[place]], self._together[[place]]) for place in places]

    def split(self, clusters: int) -> Split:
        """Over this many clusters at each site."""
        if clusters not in self._splits:
            shares = [(self.demand, 1)]
            if clusters * self.copies > 1:
                distinct: dict[bytes, list[Indices]] = defaultdict(list)
                for counts in self._spread(clusters):
                    distinct[counts.tobytes()].append(counts)
                shares = [
                    (
                        self.problem.demand(self.rows[same[0] > 0], same[0][same[0] > 0]),
                        len(same) * self.copies,
                    )
                    for same in distinct.values()
                ]
            self._splits[clusters] = Split(self.problem, shares)
        return self._splits[clusters]

    @cached_property
    def _sizes(self) -> Floats:
        """Of what is placed as one, by workload: its share of each of the totals."""
        each, together = self.demand.each, self._together
        units = self._at_one_site // together
        columns = (
            each.cap_cores,
            each.memory_gib,
            each.stored_gib,
            each.read_iops + each.write_iops,
            each.gpus,
        )
        sizes: Floats = np.array([*columns, each.cpu_score, np.ones(len(units))]).T * together[:, None]
        shares: Floats = sizes / np.maximum(units @ sizes, 1e-12)
        return shares

    @cached_property
    def _one_of(self) -> list[tuple[Floats, str | None]]:
        return [(size, w.anti_affinity) for size, w in zip(self._sizes, self.demand.workloads, strict=True)]

    def _spread(self, clusters: int) -> Indices:
        """Each workload is shared equally. The rest go, largest first, where they even out the load.

        An anti-affinity group is spread evenly before all else.
        """
        sizes, together = self._sizes, self._together
        units, order = self._at_one_site // together, np.argsort(-sizes.max(axis=1), kind="stable")
        spread = np.tile(units // clusters, (clusters, 1))
        load = np.zeros((clusters, sizes.shape[1]))
        members: dict[str, Floats] = defaultdict(lambda: np.zeros(clusters))
        rows, loads, weigh, places = np.repeat(order, units[order] % clusters), list(load), load.dot, []
        for size, group in [self._one_of[row] for row in rows.tolist()]:
            weights = weigh(size)
            if group:
                weights[members[group] > members[group].min()] = np.inf
                members[group][weights.argmin()] += 1
            places.append(lightest := weights.argmin())
            loads[lightest] += size
        np.add.at(spread, (np.array(places, np.intp), rows), 1)
        counts: Indices = spread * together
        return counts


class WorkloadGroup:
    """The workloads of one site and named pool. Its kinds are what the solver may keep together or apart."""

    def __init__(self, problem: Problem, name: str, rows: Sequence[int], *, alone: bool) -> None:
        self.name = name
        self.sorting = kinds_of(problem, rows)
        kinds = self.sorting.rows
        self.kind_names = list(kinds)
        self.everything = 2 ** len(kinds) - 1
        self.subsets: dict[int, WorkloadSet] = {}
        off = 1 << self.kind_names.index(POWERED_OFF) if POWERED_OFF in kinds else 0
        for bits in range(self.everything, 0, -1):
            if off and bits == self.everything ^ off:
                # It would leave the powered-off VMs by themselves.
                continue
            names = [kind for place, kind in enumerate(kinds) if bits >> place & 1]
            members = sorted(row for kind in names for row in kinds[kind])
            running = (problem.workloads[row] for row in members if problem.workloads[row].running)
            if not classes_clash(workload.workload_class for workload in running):
                label = "+".join(names) if len(kinds) > 1 else ""
                whole = alone and bits == self.everything
                subset_rows = np.array(members, np.intp)
                self.subsets[bits] = WorkloadSet(
                    problem, " ".join(filter(None, (name, label))) or "all", bits, subset_rows, alone=whole
                )
        if off:
            self.subsets[off].needs_company = True
        if not problem.request.limits.separate_classes and self.everything in self.subsets:
            self.subsets = {self.everything: self.subsets[self.everything]}

    def partitions(
        self, value: Callable[[WorkloadSet], float]
    ) -> list[tuple[float, tuple[WorkloadSet, ...]]]:
        """For each set of kinds, the subsets of least total value that cover each of them exactly once."""
        best: list[tuple[float, tuple[WorkloadSet, ...]]] = [(0.0, ())]
        values = {subset: value(subset) for subset in self.subsets.values()}
        for divisions in self._divisions:
            ways = ((values[x] + best[rest][0], (x, *best[rest][1])) for x, rest in divisions)
            best.append(min(ways, key=lambda way: way[0], default=(np.inf, ())))
        return best

    def covers(self, values: Mapping[WorkloadSet, Figure]) -> list[Figure]:
        """The values of `partitions`, where each subset has many."""
        least: list[Figure] = [0.0]
        for divisions in self._divisions:
            least.append(smallest([np.inf, *(values[x] + least[rest] for x, rest in divisions)]))
        return least

    @cached_property
    def _divisions(self) -> list[list[tuple[WorkloadSet, int]]]:
        """For each set of kinds, the subsets that could hold its first, and the kinds that each leaves."""
        return [
            [
                (subset, wanted ^ bits)
                for bits, subset in self.subsets.items()
                if bits & wanted & -wanted and bits & wanted == bits
            ]
            for wanted in range(1, self.everything + 1)
        ]


def groups_of(problem: Problem) -> list[WorkloadGroup]:
    homes: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, workload in enumerate(problem.workloads):
        homes[home(workload)].append(row)
    return [
        WorkloadGroup(problem, " ".join(filter(None, key)), rows, alone=len(homes) == 1)
        for key, rows in homes.items()
    ]
