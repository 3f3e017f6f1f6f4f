"""The fleet's bill: what is installed, and one year of running it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from sizer.model.results.cost import BomLine
from sizer.model.studies.finance import YearlyCost
from sizer.pricing.bom import Needs
from sizer.studies.amounts import ZERO, split, times, total
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.plans.billing import Billed, Lines, Prices, by_order


def yearly(lines: Iterable[BomLine], pue: float) -> YearlyCost:
    sums: dict[str, Decimal] = defaultdict(lambda: ZERO)
    for line in lines:
        if not line.capex:
            sums[line.category] += line.total
    power = times(sums["power"], 1 / pue)
    return YearlyCost(
        licences=sums["licences"],
        support=sums["support"],
        power=power,
        cooling=sums["power"] - power,
        space=sums["space"],
        services=sums["services"],
        total=total(sums.values()),
    )


def capital(lines: Iterable[BomLine], category: str | None = None) -> Decimal:
    return total(line.total for line in lines if line.capex and category in (None, line.category))


@dataclass(frozen=True)
class Books:
    clusters: Mapping[str, FleetCluster]
    prices: Mapping[str, Prices]
    """By order."""
    licensed: Mapping[str, Decimal] = field(default_factory=dict)
    """The price of the perpetual licences that are held today, by SKU."""
    earlier: Billed = field(default_factory=Billed)
    """Of books that these were made from. The lines of the clusters that they share are taken over."""

    @classmethod
    def of(cls, clusters: Iterable[FleetCluster]) -> "Books":
        by_name = {cluster.name: cluster for cluster in clusters}
        books = cls(by_name, {order: Prices.of(each) for order, each in by_order(by_name.values()).items()})
        return replace(books, licensed=books._perpetual, earlier=books._billed)

    @property
    def _perpetual(self) -> dict[str, Decimal]:
        prices: dict[str, Decimal] = defaultdict(lambda: ZERO)
        for line in self.summed:
            if line.capex and line.category == "licences":
                prices[line.sku] += line.total
        return dict(prices)

    @cached_property
    def new_licences(self) -> Decimal:
        """The price of those beyond today's. Any that one cluster frees serve another."""
        return total(
            max(price - self.licensed.get(sku, ZERO), ZERO) for sku, price in self._perpetual.items()
        )

    def with_clusters(self, clusters: Iterable[FleetCluster]) -> "Books":
        """In place of those of the same names. Others have no price."""
        return self._with({each.name: each for each in clusters if each.name in self.clusters})

    def with_cluster(self, cluster: FleetCluster, without: str | None = None) -> "Books":
        clusters = dict(self.clusters)
        if without is not None:
            clusters.pop(without, None)
        return self._with(clusters | {cluster.name: cluster})

    def _with(self, clusters: Mapping[str, FleetCluster]) -> "Books":
        # Books that nobody reads are never billed.
        return replace(self, clusters=clusters, earlier=vars(self).get("_billed", self.earlier))

    @cached_property
    def _billed(self) -> Billed:
        return self.earlier.updated(self.clusters, self.prices)

    @cached_property
    def _orders(self) -> dict[str, list[FleetCluster]]:
        return by_order(self.clusters.values())

    @cached_property
    def _pooled(self) -> dict[str, Lines]:
        return {order: self.prices[order].pooled_lines(each) for order, each in self._orders.items()}

    def _own(self, cluster: FleetCluster) -> Lines:
        return self._billed.own[cluster.name][1]

    @cached_property
    def lines(self) -> Lines:
        """Order by order: each cluster's, and then the licences that pool."""
        bills = ((*map(self._own, each), self._pooled[order]) for order, each in self._orders.items())
        return tuple(line for bill in bills for lines in bill for line in lines)

    @property
    def lines_without_licences(self) -> Lines:
        bills = (self.prices[c.order].own_lines(c, with_licences=False) for c in self.clusters.values())
        return tuple(line for lines in bills for line in lines)

    @cached_property
    def summed(self) -> Lines:
        """`lines`, with the clusters' lines for one item as one. Only their quantities and totals hold."""
        return (*self._billed.summed, *(line for lines in self._pooled.values() for line in lines))

    @property
    def running_cost(self) -> Decimal:
        return total(line.total for line in self.summed if not line.capex)

    @cached_property
    def _shares(self) -> dict[str, list[BomLine]]:
        shares = defaultdict(list)
        for order, members in self._orders.items():
            for line in self._pooled[order]:
                weights = [_packs_behind(line.sku, member.needs) for member in members]
                for member, share in zip(members, split(line.total, weights), strict=True):
                    shares[member.name].append(line.model_copy(update={"total": share}))
        return shares

    def lines_of(self, cluster: FleetCluster) -> list[BomLine]:
        """Its own, and its share of the licences that pool over its order, by the packs that it needs."""
        return [*self._own(cluster), *self._shares[cluster.name]]


def _packs_behind(sku: str, needs: Needs) -> float:
    licensed = sku.removesuffix("-support")
    return sum(
        packs for licence, packs in needs.platform_packs if licensed in (licence.sku, licence.capacity_addon)
    )
