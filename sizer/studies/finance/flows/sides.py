"""What each plan costs over the term, by category and by year."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from sizer.judge.designs.guests import holdings_of, licences_for
from sizer.judge.orders.order import Order
from sizer.judge.shared.arrays import ARRAY_SOURCE
from sizer.model.catalog.licences import Licence
from sizer.model.results.cost import BomLine
from sizer.model.studies.finance import CashFlow, TermCost
from sizer.pricing.bom import Needs, Purchase, bill
from sizer.studies.amounts import ZERO, split, times, total
from sizer.studies.finance.installed.equipment import ListedHosts
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.plans.books import Books
from sizer.studies.finance.plans.cash import Asset, Terms
from sizer.studies.finance.plans.steps import Plan
from sizer.studies.terms import SharedTerms
from sizer.studies.wording import joined


@dataclass(frozen=True)
class Side:
    capex: Sequence[tuple[str, Decimal]]
    """Each amount with its field of `TermCost`, as are the next."""
    opex: Sequence[tuple[str, Decimal]]
    """Over the term."""
    steps: tuple[str, ...]
    moving: Decimal = ZERO
    storage_known: bool = True

    def paying(self, category: str, yearly: Decimal | None, years: int) -> "Side":
        return replace(self, opex=(*self.opex, (category, (yearly or ZERO) * years)))

    def cash_flow(
        self, plan: Literal["keep", "act", "buy"], terms: Terms, owned: Sequence[Asset] = ()
    ) -> CashFlow:
        sums: dict[str, Decimal | None] = dict.fromkeys(TermCost.model_fields, ZERO)
        for category, amount in (*self.capex, *self.opex, ("moving", self.moving)):
            sums[category] = total((sums[category], amount))
        if not (self.storage_known or sums["storage"]):
            sums["storage"] = None
        capex, opex = (total(amount for _, amount in amounts) for amounts in (self.capex, self.opex))
        flow = terms.cash_flow(plan, capex, [self.moving, *split(opex, [1] * terms.years)], owned)
        return flow.model_copy(update={"by_category": TermCost.model_validate(sums), "steps": self.steps})


def _category(line: BomLine) -> str:
    of_storage = line.kind in ("drive", "cache_drive") or line.price_source == ARRAY_SOURCE
    return "storage" if of_storage else line.category


def _amounts(lines: Iterable[BomLine], *, capex: bool, years: int = 1) -> list[tuple[str, Decimal]]:
    chosen = (line for line in lines if line.capex == capex)
    return [(_category(line), line.total * years) for line in chosen]


def side_of_order(order: Order, steps: Sequence[str]) -> Side:
    bom = order.bom
    return Side(
        _amounts(bom, capex=True),
        _amounts(bom, capex=False),
        (*steps, *licence_steps(bom, order.problem.licences)),
    )


def side_of_plan(plan: Plan, shared: SharedTerms | None) -> Side:
    """With `shared`, its licences and its new hardware are priced as those of an order are."""
    steps, hardware = tuple(step.detail for step in plan.taken), ("hardware", plan.hardware_cost)
    if shared is None:
        running = _amounts(plan.books.lines, capex=False, years=plan.years)
        return Side([hardware, ("licences", plan.books.new_licences)], running, steps)
    rates, licences = shared.problem.rates, _licence_lines(plan.books, shared)
    running = _amounts(plan.books.lines_without_licences, capex=False, years=plan.years)
    steps += tuple(licence_steps(licences, shared.problem.licences))
    warranty = ("support", -times(plan.hardware_cost, rates.support_share * rates.warranty_years))
    return Side(
        [hardware, *_amounts(licences, capex=True)],
        [*running, warranty, *_amounts(licences, capex=False)],
        steps,
    )


def _licence_lines(books: Books, shared: SharedTerms) -> tuple[BomLine, ...]:
    """Of the whole fleet over the term, drawn from the shared entitlements.

    An order takes the cheapest way to license each product, so listed hosts may change theirs too.
    """
    problem, clusters = shared.problem, list(books.clusters.values())
    # An installed run may hold a licence that is no longer sold.
    licences = {sku: each for c in clusters for sku, each in c.load.problem.licences.items()}
    licences |= problem.licences
    catalog = problem.catalog.model_copy(update={"licences": tuple(licences.values())})

    def billed(ways: Mapping[str | None, Licence]) -> tuple[BomLine, ...]:
        needs = {
            c.name: Needs((), _guests(c, ways, licences), c.needs.platform_packs, c.needs.raw_tib, 0, 0, 0)
            for c in clusters
        }
        return tuple(x for x in bill(needs, catalog, problem.rates, holdings_of(problem)) if x.quantity)

    best: dict[str | None, Licence] = {}
    listed = (cluster.load for cluster in clusters if isinstance(cluster.equipment, ListedHosts))
    for product, platform in {x.product: load.platform for load in listed for x in load.placer.needs}.items():
        others = (best | {product: x} for x in licences_for(problem, product, platform) if not x.waives)
        best = min([best, *others], key=lambda ways: total(line.total for line in billed(ways)))
    return billed(best)


def _guests(
    cluster: FleetCluster, ways: Mapping[str | None, Licence], licences: Mapping[str, Licence]
) -> tuple[Purchase, ...]:
    taken, hosts = [], cluster.equipment
    for purchase in cluster.needs.guest_licences:
        held = licences[purchase.part.sku]
        if isinstance(hosts, ListedHosts) and (way := ways.get(held.guest_product)):
            taken += hosts.counted_as(cluster.load, cluster.counts, way)
        else:
            taken.append(purchase._replace(part=held))
    return tuple(taken)


def licence_steps(bom: Sequence[BomLine], known: Collection[str]) -> Iterator[str]:
    for words, kind in (("Keep using", "entitlement"), ("Pay for", "licence")):
        packs: Counter[str] = Counter()
        for line in bom:
            # A quoted line has no SKU that a reader would know.
            name = (
                line.sku.removesuffix("-owned")
                if line.sku.removesuffix("-owned") in known
                else line.description
            )
            packs[name] += line.quantity * (line.kind == kind)
        if +packs:
            yield f"{words} {joined(f'{count:,} x {sku}' for sku, count in (+packs).items())}."
