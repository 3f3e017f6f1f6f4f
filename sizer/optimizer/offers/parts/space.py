"""The designs of one subset on one platform: what each part costs at least, and what a whole design costs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple, Self

import numpy as np

from sizer.judge.cluster import Cluster, Protection
from sizer.judge.designs.arrays import ArraySet, array_sets
from sizer.judge.designs.build import NodeBuild
from sizer.judge.designs.guests import billing_choices
from sizer.judge.designs.wiring import Attachment
from sizer.judge.judgement import Judgement, judge
from sizer.judge.orders.limits import Totals
from sizer.judge.packing.packer import room_figures
from sizer.judge.request import allowed
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Edition, Platform
from sizer.optimizer.grouping import Split, WorkloadSet
from sizer.optimizer.offers.parts.licence_costs import LicenceCosts
from sizer.optimizer.offers.parts.tables import Costs, PartRows, PartTables, tables_for
from sizer.optimizer.offers.parts.tiers import Tiers, tiers_for
from sizer.optimizer.offers.prices import Charges, DualPrices
from sizer.physics.arrays import Figure, Flags, Floats, Indices, Mask, smallest, take
from sizer.physics.compute import cpu
from sizer.physics.demand import Demand
from sizer.physics.network.fabric import switch_count
from sizer.physics.node import Draw, Node, NodeGroup
from sizer.physics.policy import STEADY, Condition
from sizer.physics.rules import LOAD_RULES, RACK_RULES, STATE_RULES
from sizer.physics.rules.rule import Rule
from sizer.pricing.licences import raw_tib
from sizer.pricing.rates import Cents


class _Choices(NamedTuple):
    """What a subset's clusters can be built from, whatever the prices."""

    tables: PartTables
    schemes: list[Tiers]
    node_counts: Floats
    """Those that some scheme offers and the request allows."""

    @classmethod
    def of(cls, problem: Problem, subset: WorkloadSet, platform: Platform, arrays: ArraySet | None) -> Self:
        # With one build for the whole order, a subset without GPU work must take the build of those with it.
        shared = problem.request.limits.max_builds == 1 and problem.figures.gpus.any()
        tables = tables_for(
            problem,
            platform,
            bool(subset.demand.jobs or shared),
            large_site=subset.problem.outgrows_edge_servers(subset.demand),
            attachment=arrays.attachment if arrays else Attachment(),
        )
        schemes = list(tiers_for(problem, platform, subset.demand))
        offered = {count for scheme in schemes for count in scheme.nodes}
        counts = sorted(n for n in offered if not allowed.nodes_refusal(n, problem.request))
        return cls(tables, schemes, np.array(counts, float))


def _known_choices(_: Problem) -> dict[object, _Choices]:
    return {}


class SearchSpace:
    def __init__(
        self,
        problem: Problem,
        subset: WorkloadSet,
        platform: Platform,
        prices: DualPrices,
        guest_licences: tuple[str, ...] = (),
        arrays: ArraySet | None = None,
    ) -> None:
        self.guest_licences, self.arrays = guest_licences, arrays
        self.claim = prices.tariff.shared.claim(subset.demand, platform, arrays)
        self.claim_value = prices.claim_value(self.claim)
        """It is the same for every design here."""
        self.problem, self.subset, self.platform, self.prices = problem, subset, platform, prices
        known, key = problem.once(_known_choices), (subset, platform.id, arrays and arrays.attachment)
        if key not in known:
            known[key] = _Choices.of(problem, subset, platform, arrays)
        self.tables, self.schemes, self.node_counts = known[key]
        self._on_array = Protection(array=arrays.path(problem.catalog)) if arrays else None
        self.licences = LicenceCosts(problem, subset, platform, prices, self.tables, guest_licences)
        self._headroom, self._policy = (
            problem.search_policy.headroom,
            replace(problem.search_policy, headroom=0),
        )
        self.editions = list({x.id: x for scheme in self.schemes for x in scheme.editions}.values())
        weights, rates = prices.weights, problem.rates
        self.per_average_w = weights.average_w + weights.opex * rates.mwh_per_w * rates.mwh_cents
        self.per_peak_w = weights.peak_w + weights.opex * rates.rack_units_per_w * rates.rack_unit_cents

    @property
    def is_empty(self) -> bool:
        return (
            bool(self.tables.empty) or not len(self.node_counts) or not self.prices.tariff.allows(self.claim)
        )

    @cached_property
    def hardest(self) -> list[Condition]:
        """The required states that most designs fail in."""
        return list(self.problem.policy.conditions[self.problem.request.tolerate.nodes :])

    @cached_property
    def steady_and_hardest(self) -> list[Condition]:
        return list(dict.fromkeys([STEADY, *self.hardest]))

    def allows(self, nodes: Floats) -> Mask:
        """Which of these are among `node_counts`."""
        return np.asarray((nodes[:, None] == self.node_counts).any(axis=1))

    def cluster(self, scheme: Tiers, *kinds: tuple[Figure, Node]) -> Cluster:
        """Of so many nodes of each kind."""
        groups = [NodeGroup(nodes, node, stores_data=not self.arrays) for nodes, node in kinds]
        return Cluster(self.platform, groups, self._on_array or Protection(scheme.hot, scheme.cold))

    def build(self, scheme: Tiers, edition: Edition, choice: PartRows) -> NodeBuild:
        build = self.tables.build(scheme.hot, edition, choice)
        return replace(build, guest_licences=self.guest_licences, cold_scheme=scheme.cold, arrays=self.arrays)

    def judge(self, scheme: Tiers, demand: Demand, node: Node, nodes: Figure) -> Judgement:
        return self.judge_cluster(self.cluster(scheme, (nodes, node)), demand)

    def judge_cluster(self, cluster: Cluster, demand: Demand) -> Judgement:
        """Under the practice that is followed, with the headroom added to the demand."""
        return judge(cluster, demand.with_headroom(self._headroom), self._policy)

    def could_pass(
        self,
        scheme: Tiers,
        demands: Iterable[Demand],
        conditions: Sequence[Condition],
        node: Node,
        nodes: Figure,
        rules: Sequence[Rule] = STATE_RULES,
    ) -> Mask:
        """For a node with ideal parts: false where no real parts in their place would carry each demand."""
        judgements = (self.judge(scheme, demand, node, nodes) for demand in demands)
        return np.asarray(reduce(and_, (judgement.could_pass(conditions, rules) for judgement in judgements)))

    def could_rebuild(
        self, scheme: Tiers, demand: Demand, nodes: Figure, drives: Indices, ports: Indices
    ) -> Mask:
        """For each set of drives (row) and ports (column): false where their own rebuild overloads them.

        These two parts alone set the rate of a rebuild, so here it need not be relaxed.
        """
        tables = self.tables
        storage, network = tables.storage.take(drives[:, None]), tables.network.take(ports)
        judgement = self.judge(scheme, demand, replace(tables.ideal, storage=storage, network=network), nodes)
        return np.broadcast_to(judgement.passes(self.hardest, LOAD_RULES), (len(drives), len(ports)))

    def rooms(self, node: Node) -> list[Figure]:
        """What a host has for guests: cores, GiB, GPUs, and the vCPUs of the widest VM that it takes."""
        return room_figures(self.platform, node, self.problem.planning.memory_reserve_share)

    def survivors(self, nodes: Figure) -> Figure:
        """In the required state that leaves fewest."""
        judgement = self.judge(self.schemes[0], self.subset.demand, self.tables.ideal, nodes)
        return smallest(judgement.state(condition).hosts.survivors for condition in self.hardest)

    # Lower bounds for one part of a node. Power and space are linear here, and rounded up in the charges.

    def floor(self, costs: Costs) -> Floats:
        money = self.prices.weights.weigh(Totals(costs.capex, costs.opex))
        floor: Floats = money + costs.fixed_w * (self.per_average_w + self.per_peak_w)
        return floor

    @cached_property
    def host_cores(self) -> Floats:
        """What each server leaves for guests, with the drives whose controller takes least."""
        node = replace(self.tables.ideal, compute=self.tables.compute)
        return np.asarray(cpu.host_cores(self.platform, node))

    @cached_property
    def server_floor(self) -> Floats:
        tables, weights = self.tables, self.prices.weights
        overhead_share = 1 - self.host_cores / tables.compute.cores
        cpu_value = tables.cpu_w * (self.per_peak_w + self.per_average_w * overhead_share)
        floor: Floats = (
            self.floor(tables.servers) + cpu_value + weights.rack_units * tables.server_units + weights.nodes
        )
        return floor

    def least_by_host(self, by_server: Floats) -> Floats:
        least = np.full(len(self.tables.hosts), np.inf)
        np.minimum.at(least, self.tables.host_of, by_server)
        return least

    @cached_property
    def host_floor(self) -> Floats:
        """Each host in its cheapest chassis."""
        return self.least_by_host(self.server_floor)

    @cached_property
    def chassis_surcharge(self) -> Floats:
        """What each server costs beyond its host."""
        return self.server_floor - self.host_floor[self.tables.host_of]

    @cached_property
    def guest_energy_floor(self) -> Floats:
        """For the whole subset on each server: the work is the same on any number of nodes."""
        compute = self.tables.compute
        busy_nodes = self.subset.demand.total.cpu_score / (compute.cores * compute.core_score)
        floor: Floats = busy_nodes * self.tables.cpu_w * self.per_average_w
        return floor

    @cached_property
    def memory_floor(self) -> Floats:
        return self.floor(self.tables.memories)

    @cached_property
    def drives_floor(self) -> Floats:
        return self.floor(self.tables.drives)

    @cached_property
    def _ports_floors(self) -> tuple[Floats, Floats]:
        switch = self.floor(self.tables.switches) + self.prices.weights.rack_units * self.tables.switch_units
        return self.floor(self.tables.ports), switch

    def ports_floor(self, nodes: Figure) -> Floats:
        """For one cluster, with its switches."""
        each_node, each_switch = self._ports_floors
        management = self._management_floor[self.tables.management_rows(nodes, slice(None))]
        floor = nodes * each_node + self._switches(nodes, slice(None)) * each_switch + management
        return np.where(nodes <= self.tables.network.mesh_nodes, floor, np.inf)

    @cached_property
    def _management_floor(self) -> Floats:
        switches = self.tables.management
        floor: Floats = self.floor(switches) + self.prices.weights.rack_units * switches.rack_units
        return floor

    def _switches(self, nodes: Figure, ports: Indices | slice) -> Figure:
        hosts_per_pair = take(self.tables.network.hosts_per_pair, ports)
        return switch_count(
            nodes, hosts_per_pair, self.problem.request.topology.racks, self.schemes[0].hot.sites
        )

    # Whole designs.

    def draw(self, choice: PartRows, nodes: float) -> Draw:
        tables = self.tables
        fixed = sum(costs.fixed_w[rows] for costs, rows in self._rows(choice))
        units = (tables.server_units[choice.server], tables.switch_units[choice.ports])
        fittings = self._fittings(choice, nodes)
        others = (
            sum(getattr(costs, name)[rows] for costs, rows in fittings) for name in ("fixed_w", "rack_units")
        )
        return Draw(
            fixed, tables.cpu_w[choice.server], tables.switches.fixed_w[choice.ports], *units, *others
        )

    def _fittings(self, choice: PartRows, nodes: float) -> list[tuple[Costs, Indices]]:
        tables = self.tables
        return [
            (tables.management, tables.management_rows(nodes, choice.ports)),
            (tables.witness, np.full_like(choice.ports, nodes)),
        ]

    def node(self, choice: PartRows, nodes: float) -> Node:
        """With its power and height, where the request limits a rack's."""
        node = self.tables.node(*choice)
        return node.with_draw(self.draw(choice, nodes)) if self.limits_racks else node

    @property
    def limits_racks(self) -> bool:
        return bool(self.problem.request.limits.max_kw_per_rack or self.problem.request.topology.racks)

    def could_fit_racks(self, server: Indices, nodes: Figure, other_w: Figure) -> Flags:
        """With memory and drives that draw `other_w`, and the ports and switches that draw least."""
        if not self.limits_racks:
            return True
        tables = self.tables
        fixed_w = tables.servers.fixed_w[server] + other_w
        return self._fits_racks(nodes, fixed_w, tables.cpu_w[server], tables.server_units[server])

    def hosts_fit_racks(self, nodes: Floats, other_w: Floats) -> Flags:
        """For each node count (row) and host (column), with the chassis that draws least and the lowest."""
        if not self.limits_racks:
            return True
        tables = self.tables
        fixed_w, units = map(self.least_by_host, (tables.servers.fixed_w, tables.server_units))
        return self._fits_racks(nodes[:, None], fixed_w + other_w[:, None], tables.cpu_w[tables.hosts], units)

    def _fits_racks(self, nodes: Figure, fixed_w: Figure, cpu_w: Figure, units: Figure) -> Flags:
        tables = self.tables
        fixed_w, switch_w = fixed_w + tables.ports.fixed_w.min(), tables.switches.fixed_w.min()
        node = tables.ideal.with_draw(Draw(fixed_w, cpu_w, switch_w, units, tables.switch_units.min()))
        return self.could_pass(self.schemes[0], [self.subset.demand], [STEADY], node, nodes, RACK_RULES)

    def _rows(self, choice: PartRows) -> list[tuple[Costs, Indices]]:
        tables = self.tables
        return list(zip((tables.servers, tables.memories, tables.drives, tables.ports), choice, strict=True))

    def charges(
        self, split: Split, nodes: float, choice: PartRows, guests: Cents, utilizations: Floats
    ) -> Charges:
        """Without platform packs. `guests` is by shape; `utilizations` has a row for each share."""
        tables, clusters, draw = self.tables, split.clusters, self.draw(choice, nodes)
        switches = self._switches(nodes, choice.ports)
        units = draw.rack_units(nodes, switches)
        peak_w = draw.watts(nodes, switches, 1)
        shape = tables.shape_of[choice.server]
        totals = Totals(
            take(guests.capex, shape),
            take(guests.opex, shape),
            0,
            clusters * peak_w,
            clusters * units,
            clusters * nodes,
        )
        times = np.array([times for _, times in split.shares], float)
        average_w = draw.watts(nodes, switches, np.minimum(utilizations, 1))
        running = self.problem.rates.running_cents(average_w, peak_w, units)
        totals = totals.plus(Totals(opex=times @ running, average_w=times @ average_w))
        tiered: dict[str, Figure] = {}
        bought = [(costs, rows, nodes) for costs, rows in self._rows(choice)]
        bought += [(costs, rows, 1) for costs, rows in self._fittings(choice, nodes)]
        for costs, rows, each in (*bought, (tables.switches, choice.ports, switches)):
            totals = totals.plus(Totals(costs.capex[rows], costs.opex[rows]), clusters * each)
            for sku, quantity in costs.tiered.items():
                tiered[sku] = tiered.get(sku, 0) + clusters * each * quantity[rows]
        return Charges(totals, {}, clusters * raw_tib(nodes * tables.raw_gb[choice.drives]), tiered)


def spaces_of(
    problem: Problem, subset: WorkloadSet, platforms: Sequence[Platform], prices: DualPrices
) -> Iterator[SearchSpace]:
    """One for each platform, choice of arrays and set of guest licences."""
    for platform in platforms:
        site = subset.demand.workloads[0].site
        for arrays in array_sets(problem, platform, site) if platform.on_array else [None]:
            for licences in billing_choices(problem, subset.guest_needs, platform):
                yield SearchSpace(problem, subset, platform, prices, licences, arrays)
