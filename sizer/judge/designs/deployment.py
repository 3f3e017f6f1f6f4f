"""So many nodes of one build, with the VMs that they carry: what the request allows, and what it takes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from sizer.judge.designs.arrays import site_refusal
from sizer.judge.designs.build import NodeBuild
from sizer.judge.designs.licensing import LicensedPlacement, Placer, platform_packs
from sizer.judge.designs.practice import advisories
from sizer.judge.designs.wiring import wiring_refusal
from sizer.judge.judgement import Judgement, judge
from sizer.judge.losses import Loss
from sizer.judge.packing.packer import Room
from sizer.judge.quoted.needs import as_quoted
from sizer.judge.request import allowed
from sizer.judge.request.problem import Problem
from sizer.model.request.design import DISKLESS, PART_FIELDS, REUSED, SWITCHLESS, Design, WorkloadShare
from sizer.model.results.findings import Finding
from sizer.physics.demand import Demand
from sizer.physics.network.fabric import switch_count
from sizer.physics.policy import STEADY
from sizer.pricing.bom import Needs, Purchase, merged
from sizer.pricing.licences import LicensedHosts, in_all, raw_tib

_COUNT_FIELDS = ("sockets", "dimm_count", "drive_count", "nic_count", "cache_drive_count", "gpu_count")


class Deployment:
    """Whether it holds is for its `judgement` to say."""

    def __init__(
        self, problem: Problem, build: NodeBuild, nodes: int, demand: Demand, placer: Placer | None = None
    ) -> None:
        self.problem, self.build, self.nodes, self.demand = problem, build, nodes, demand
        self.placer = placer or Placer(problem, demand, build.platform)
        cluster = build.cluster(nodes, problem)
        self.node = cluster.groups[0].node
        self.judgement = judge(cluster, demand, problem.policy, self.placer.packer)

    def resized(self, nodes: int) -> "Deployment":
        return Deployment(self.problem, self.build, nodes, self.demand, self.placer)

    def after(self, years: float) -> "Deployment":
        """The same cluster, with its workloads grown for this long."""
        if self.problem.request.topology.stretched:
            # The other clusters' writes share the link between the sites, and grow too.
            later = replace(self.problem, horizon_years=years)
            return Deployment(
                later, self.build, self.nodes, later.demand(self.demand.rows, self.demand.counts)
            )
        later = replace(self.problem, workloads=tuple(self.demand.workloads), horizon_years=years)
        demand = later.demand(counts=self.demand.counts)
        demand.managed = self.demand.managed
        return Deployment(later, self.build, self.nodes, demand)

    @cached_property
    def hosts(self) -> LicensedHosts:
        """With a row for each kind of host, where there are several. The first has all of the capacity."""
        groups, tib = self.judgement.cluster.groups, raw_tib(self.raw_gb)
        computes = [group.node.compute for group in groups]
        rows = [
            (
                group.nodes,
                each.numa_nodes,
                each.cores / each.numa_nodes,
                tib * (group is groups[0]),
                each.gpus,
            )
            for group, each in zip(groups, computes, strict=True)
        ]
        return LicensedHosts(*(rows[0] if len(rows) == 1 else np.array(rows, float).T))

    @property
    def raw_gb(self) -> float:
        pairs = zip(self.build.counts(self.nodes), self.build.drive_sets, strict=True)
        return float(sum(count * drives.raw_gb for count, drives in pairs))

    def place(self, *, exact: bool = True, any_memory: bool = False) -> LicensedPlacement:
        """On the fewest survivors. With `any_memory`, each host has memory for all of the VMs."""
        return self._place(self.problem.search_policy.max_vms_per_host, exact, any_memory)

    def _place(self, most_vms: int | None, exact: bool, any_memory: bool = False) -> LicensedPlacement:
        """Unequal hosts can be lost in several ways. The licences must cover the worst of them."""
        rates, placements = self.problem.rates, []
        for loss in self.judgement.thinnest:
            placements.append(self._place_after(loss, most_vms, exact, any_memory))
            if placements[-1].counts is None or len(self.judgement.thinnest) == 1:
                return placements[-1]
        worst = max(
            placements,
            key=lambda each: sum(
                float(rates.preference(rates.unit_cents(p.part))) * p.quantity for p in each.licences
            ),
        )
        return replace(worst, cheapest_licences=all(each.cheapest_licences for each in placements))

    def _place_after(
        self, loss: Loss, most_vms: int | None, exact: bool, any_memory: bool
    ) -> LicensedPlacement:
        build = self.build

        def rooms_after(loss: Loss) -> list[Room]:
            return [
                room._replace(vms=most_vms or np.inf, memory_gib=np.inf if any_memory else room.memory_gib)
                for room in self.judgement.rooms(loss)
            ]

        rooms = rooms_after(loss)
        placement = self.placer.place(rooms, self.hosts, build.server.gpu, build.guest_licences, exact=exact)
        if placement.counts is not None and self.judgement.crowds_anti_affinity(loss):
            apart = self.placer.packer.pack(rooms_after(self.judgement.losses(STEADY)[0]), exact=exact)
            if apart.counts is None:
                return replace(placement, outcome=apart.outcome, counts=None)
        return placement

    @cached_property
    def placement(self) -> LicensedPlacement:
        # The exact search is slow, and pointless for a design that fails anyway.
        exact = all(check.holds for check, _ in self.judgement.checks)
        placement = self.place(exact=exact)
        if placement.counts is None and "vms_per_host" in self.problem.followed:
            return self._place(None, exact)
        return placement

    @cached_property
    def advisories(self) -> list[Finding]:
        if not self.problem.practice:
            return []
        counts, survivors = self.placement.counts, self.judgement.thinnest[0].state.hosts.survivors
        most_vms = math.ceil(self.demand.total.vms / survivors)
        if counts is not None and "vms_per_host" in self.problem.followed:
            most_vms = int(counts.sum(axis=0).max())
        return advisories(self.problem, self.build, self.judgement, most_vms)

    @cached_property
    def as_practised(self) -> Judgement:
        """Under the rules of practice that it was asked to follow, and does."""
        kept = self.problem.followed - {advisory.rule for advisory in self.advisories}
        return self.judgement.under(self.problem.policy_with(kept))

    @cached_property
    def refusals(self) -> list[Finding]:
        """What the request, or the edition, does not allow."""
        return [Finding(rule="not_allowed", detail=f"{reason}.") for reason in self._reasons() if reason]

    @property
    def faults(self) -> tuple[int, ...]:
        """Of two ways to complete a design, the one with the lower figures is taken, whatever it costs."""
        slow_support = self.problem.needs_prompt_edition and not self.build.edition.prompt_support
        if violations := len(self.judgement.failures) + len(self.refusals):
            return violations, slow_support
        return 0, slow_support + sum(advisory.rule in self.problem.followed for advisory in self.advisories)

    def _reasons(self) -> Iterator[str | None]:
        build, request, edition = self.build, self.problem.request, self.build.edition
        if build.platform.id not in (request.platforms or ()):
            yield f"{build.platform.id} is not among the request's platforms"
        yield allowed.scheme_refusal(build.scheme, request)
        if build.cold_scheme:
            yield allowed.cold_scheme_refusal(build.cold_scheme, build.scheme, request)
        yield from self._site_reasons()
        yield allowed.nodes_refusal(self.nodes, request)
        yield from part_reasons(self.problem, build)
        yield allowed.management_refusal(edition, self.nodes, self.demand)
        licences = [self.problem.licences[sku] for sku in edition.licences]
        yield next(
            filter(None, (allowed.edition_refusal(edition, licences, x, request) for x in build.schemes)),
            None,
        )
        yield allowed.replication_refusal(edition, build.platform, request, self.demand)
        yield from (allowed.barred(self.problem.licences[sku], request) for sku in build.guest_licences)
        yield allowed.edition_size_refusal(edition, self.nodes, self.raw_gb / self.nodes)

    def _site_reasons(self) -> Iterator[str | None]:
        problem, build, site = self.problem, self.build, self.demand.workloads[0].site
        if build.arrays:
            yield site_refusal(build.arrays, problem, site)
        here = problem.sites.hosts_for(self.demand.workloads[0]) if problem.request.reuse.hosts else []
        yield from (
            f"the hosts {kind.hosts.name} belong to another site or pool"
            for kind, _ in build.kept
            if kind.hosts not in here
        )
        if problem.request.reuse.keep_all and 0 < sum(n for _, n in build.kept) < sum(x.count for x in here):
            yield "reuse.keep_all is set, and it keeps only some of the hosts"
        yield allowed.reuse_refusal(
            len(build.kept), build.has_new_nodes, problem.request, bool(here), self.demand
        )

    @cached_property
    def needs(self) -> Needs:
        return self.needs_with(self.placement)

    def needs_with(self, placement: LicensedPlacement) -> Needs:
        build, nodes = self.build, self.nodes
        racks = self.problem.request.topology.racks
        switches = int(switch_count(nodes, self.node.network.hosts_per_pair, racks, build.scheme.sites))
        catalog, groups = self.problem.catalog, self.judgement.cluster.groups
        each = [build.purchases(catalog)] * build.has_new_nodes
        each += [kind.adapters(build.ports, catalog) for kind, _ in build.kept]
        hardware = merged(
            Purchase(part, kind, quantity * int(group.nodes))
            for group, purchases in zip(groups, each, strict=True)
            for part, kind, quantity in purchases
        )
        utilization = min(float(self.judgement.steady.cpu.utilization), 1)
        first, *others = groups
        draws = [(first.node.draw, first.nodes, switches)]
        draws += [(group.node.draw._replace(other_w=0, other_units=0), group.nodes, 0) for group in others]
        needs = Needs(
            hardware=(*hardware, *build.ports.switches(switches), *build.fittings(nodes, self.problem)),
            guest_licences=placement.licences,
            platform_packs=platform_packs(self.problem, build.edition, self.hosts, placement),
            raw_tib=in_all(self.hosts.raw_tib),
            average_w=float(sum(draw.watts(n, shared, utilization) for draw, n, shared in draws)),
            peak_w=float(sum(draw.watts(n, shared, 1) for draw, n, shared in draws)),
            rack_units=int(sum(draw.rack_units(n, shared) for draw, n, shared in draws)),
            lines=tuple(
                line for kind, count in build.kept for line in kind.lines(count, self.problem.rates.years)
            ),
        )
        problem = self.problem
        return (
            as_quoted(needs, build.quoted, nodes, problem.licences, problem.rates) if build.quoted else needs
        )

    def design(self) -> Design:
        return self.build.design(self.nodes, shares_of(self.problem, self.demand))


def part_reasons(problem: Problem, build: NodeBuild) -> Iterator[str | None]:
    """What the request does not allow of a build's parts, whatever the cluster."""
    request, design = problem.request, build.design(1, None)
    # A quoted node's parts keep the catalog's SKUs, but have their own makers and are on sale.
    own = {"chassis": build.server.chassis, "cpu": build.server.cpu} if build.quoted else {}
    if request.quoted_only and not build.quoted:
        yield "the request allows only quoted nodes"
    for field, kind in PART_FIELDS.items():
        parts = getattr(problem.catalog, kind)
        if (sku := getattr(design, field)) and sku not in (SWITCHLESS, DISKLESS, REUSED):
            part = own.get(field) or next(p for p in parts if p.sku == sku)
            if build.quoted and field != "switch" and (field != "nic" or build.quoted.parts.nic):
                part = part.model_copy(update={"retired": False})
            yield allowed.part_refusal(part, parts, field, request)
    for field in _COUNT_FIELDS if build.has_new_nodes else ["nic_count"]:
        if count := getattr(design, field):
            yield allowed.count_refusal(field, count, request)
    yield wiring_refusal(build.ports, request)
    if design.drive_count and not design.cache_drive:
        yield allowed.uncached_refusal(request)


def shares_of(problem: Problem, demand: Demand) -> tuple[WorkloadShare, ...]:
    share = problem.once(_share_maker)
    return tuple(map(share, (workload.name for workload in demand.workloads), demand.counts.tolist()))


def _share_maker(_: Problem) -> Callable[[str, int], WorkloadShare]:
    """Every alternative lists the same VMs again."""
    return cache(lambda name, count: WorkloadShare(name=name, count=count))
