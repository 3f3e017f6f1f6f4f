"""Turns a candidate whose VMs have been placed into an offer, priced again from its parts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sizer.judge.designs.build import NodeBuild
from sizer.judge.designs.deployment import Deployment, shares_of
from sizer.judge.designs.guests import only_bought
from sizer.judge.designs.licensing import LicensedPlacement
from sizer.judge.orders.limits import Totals
from sizer.model.request.design import Design
from sizer.model.results.cost import BomLine
from sizer.model.units import to_cents
from sizer.optimizer.grouping import Split, WorkloadSet
from sizer.optimizer.offers.offer import Offer
from sizer.optimizer.offers.prices import Charges, Tariff


def offer_of(
    subset: WorkloadSet,
    split: Split,
    deployments: Sequence[Deployment],
    placements: Sequence[LicensedPlacement],
    tariff: Tariff,
) -> Offer:
    """There is one deployment, and one placement, for each of the split's distinct clusters."""
    rates, build, nodes = subset.problem.rates, deployments[0].build, deployments[0].nodes
    totals, tib = Totals(), 0
    packs: Counter[str] = Counter()
    tiered: Counter[str] = Counter()
    for deployment, placement, (_, times) in zip(deployments, placements, split.shares, strict=True):
        needs = deployment.needs_with(placement)
        running = rates.running_cents(needs.average_w, needs.peak_w, needs.rack_units)
        totals = totals.plus(totals_of(needs.lines), times)
        totals = totals.plus(
            Totals(0, running, needs.average_w, needs.peak_w, needs.rack_units, nodes), times
        )
        for part, _, quantity in (*needs.hardware, *needs.guest_licences):
            if tariff.holdings.covering(part.sku):
                packs[part.sku] += times * quantity
                continue
            totals = totals.plus(tariff.lowest(part.sku), times * quantity)
            if part.price.breaks:
                tiered[part.sku] += times * quantity
        for licence, count in needs.platform_packs:
            packs[licence.sku] += times * count
        tib += times * needs.raw_tib
    bought = (purchase for placement in placements for purchase in placement.licences)
    build = replace(build, guest_licences=only_bought(build.guest_licences, bought))

    problem = deployments[0].problem

    def designs() -> list[Design]:
        return [
            build.design(nodes, shares_of(subset.problem, demand))
            for demand, times in split.shares
            for _ in range(times)
        ]

    charges = Charges(totals, packs, tib, tiered)
    claim = tariff.shared.claim(subset.demand, build.platform, build.arrays, build.kept, build.quoted)
    return Offer(
        subset=subset,
        charges=charges,
        alone=tariff.settle_alone(charges).plus(tariff.items_total(claim.items)),
        design=build.design(nodes, None),
        clusters=split.clusters,
        node_key=build.node_key(subset.problem.catalog),
        summary=_summary(build, nodes),
        designs=designs,
        claim=claim,
        deployments=lambda: [Deployment(problem, build, nodes, demand) for demand, _ in split.shares],
    )


def totals_of(lines: Sequence[BomLine]) -> Totals:
    return Totals(*(sum(to_cents(x.total) for x in lines if x.capex == capex) for capex in (True, False)))


def _summary(build: NodeBuild, nodes: int) -> str:
    if build.quoted:
        return build.quoted.name
    server, drives = build.server, build.drives
    new = f"{server.sockets} x {server.cpu.sku}, {build.memory.gib:,} GiB"
    new += f", {drives.drive_count} x {drives.drive.sku}" * bool(drives.drive_count)
    if not build.kept:
        return new
    kinds = [f"{count} reused {kind.hosts.name}" for kind, count in build.kept]
    return " and ".join(kinds + [f"{build.counts(nodes)[0]} new with {new}"] * build.has_new_nodes)
