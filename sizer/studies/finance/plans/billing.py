"""Bills a fleet one cluster at a time, so that a step of a plan prices only the clusters that it changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from sizer.model.catalog.contents import Catalog
from sizer.model.results.cost import BomLine
from sizer.pricing.bom import Needs, bill
from sizer.pricing.rates import Rates, tier_amount
from sizer.studies.finance.installed.fleet import FleetCluster

Lines = tuple[BomLine, ...]


@dataclass(frozen=True)
class Prices:
    """What the clusters of one order pay."""

    catalog: Catalog
    rates: Rates
    bought: Counter[str]
    """Parts by SKU. A price break stays as it was earned, however many hosts go."""

    @classmethod
    def of(cls, clusters: Sequence[FleetCluster]) -> Self:
        problem, bought = clusters[0].load.problem, Counter[str]()
        for cluster in clusters:
            for purchase in cluster.needs.hardware:
                bought[purchase.part.sku] += purchase.quantity
        # This one year stands for every year to come, so it cannot be a free one under warranty.
        planning = problem.planning.model_copy(update={"term_years": 1, "warranty_years": 0})
        return cls(problem.catalog, Rates(planning, round_the_clock=problem.round_the_clock), bought)

    def own_lines(self, cluster: FleetCluster, *, with_licences: bool = True) -> Lines:
        """All but the licences that pool over the order."""
        hardware = []
        for purchase in cluster.needs.hardware:
            part = purchase.part
            if part.price.breaks:
                paid = tier_amount(part.price, self.bought[part.sku])
                part = part.model_copy(
                    update={"price": part.price.model_copy(update={"amount": paid, "breaks": ()})}
                )
            hardware.append(purchase._replace(part=part))
        guests = cluster.needs.guest_licences if with_licences else ()
        needs = replace(cluster.needs, hardware=tuple(hardware), guest_licences=guests, platform_packs=())
        return tuple(x for x in bill({cluster.name: needs}, self.catalog, self.rates) if x.quantity)

    def pooled_lines(self, clusters: Iterable[FleetCluster]) -> Lines:
        licences, packs, raw_tib = {}, Counter[str](), Counter[str]()
        for cluster in clusters:
            for licence, count in cluster.needs.platform_packs:
                licences[licence.sku] = licence
                packs[licence.sku] += count
                raw_tib[licence.sku] += cluster.needs.raw_tib
        needs = {sku: Needs((), (), ((x, packs[sku]),), raw_tib[sku], 0, 0, 0) for sku, x in licences.items()}
        return tuple(x for x in bill(needs, self.catalog, self.rates) if x.quantity and x.cluster is None)


class _Sum(NamedTuple):
    line: BomLine
    lines: int


@dataclass(frozen=True)
class Billed:
    """The clusters' own lines, and their sums by item."""

    own: Mapping[str, tuple[FleetCluster, Lines]] = field(default_factory=dict)
    _sums: Mapping[tuple[object, ...], _Sum] = field(default_factory=dict)

    @property
    def summed(self) -> list[BomLine]:
        return [each.line for each in self._sums.values()]

    def updated(self, clusters: Mapping[str, FleetCluster], prices: Mapping[str, Prices]) -> "Billed":
        own, sums = dict(self.own), dict(self._sums)
        for name, (cluster, lines) in self.own.items():
            if clusters.get(name) is not cluster:
                _add(sums, lines, -1)
                del own[name]
        for name, cluster in clusters.items():
            if name not in own:
                own[name] = cluster, (lines := prices[cluster.order].own_lines(cluster))
                _add(sums, lines, 1)
        return Billed(own, sums)


def _add(sums: dict[tuple[object, ...], _Sum], lines: Lines, sign: int) -> None:
    for line in lines:
        key = (line.sku, line.description, line.kind, line.category, line.capex)
        if (earlier := sums.get(key)) is None:
            sums[key] = _Sum(line, 1)
        elif earlier.lines + sign == 0:
            del sums[key]
        else:
            # The quantity of support is its term, which does not add up over clusters.
            quantity = earlier.line.quantity + sign * line.quantity * (line.kind != "support")
            figures = {"quantity": quantity, "total": earlier.line.total + sign * line.total}
            sums[key] = _Sum(earlier.line.model_copy(update=figures), earlier.lines + sign)


def by_order(clusters: Iterable[FleetCluster]) -> dict[str, list[FleetCluster]]:
    orders = defaultdict(list)
    for cluster in clusters:
        orders[cluster.order].append(cluster)
    return orders
