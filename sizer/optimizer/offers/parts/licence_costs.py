"""What licences add to the designs of a search space. They see only a server's shape."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from sizer.judge.designs.guests import GuestNeed, is_bundled, licences_for
from sizer.judge.orders.limits import Totals
from sizer.judge.request import allowed
from sizer.judge.request.problem import Problem
from sizer.model.catalog.platform import Edition, Platform
from sizer.optimizer.grouping import Split, WorkloadSet
from sizer.optimizer.offers.parts.tables import PartTables
from sizer.optimizer.offers.prices import DualPrices
from sizer.physics.arrays import Figure, Floats, Indices, smallest
from sizer.pricing.licences import LicensedHosts, guest_packs, host_packs, raw_tib
from sizer.pricing.rates import Cents


class LicenceCosts:
    def __init__(
        self,
        problem: Problem,
        subset: WorkloadSet,
        platform: Platform,
        prices: DualPrices,
        tables: PartTables,
        guest_licences: tuple[str, ...],
    ) -> None:
        self.problem, self.subset, self.platform, self.prices = problem, subset, platform, prices
        self.tables, self.guest_licences = tables, guest_licences
        self.offered = {
            need.product: licences_for(problem, need.product, platform, guest_licences)
            for need in subset.guest_needs
        }
        """By guest product. A licence that is owned, or waives a fee, is its product's only one."""
        holdings = prices.tariff.holdings
        self._owned = {product: x for product, [x, *_] in self.offered.items() if holdings.covering(x.sku)}
        self._waivers = {x.waives: product for product, [x, *_] in self.offered.items() if x.waives}
        self._tables: dict[tuple[str, int], Floats] = {}

    def hosts(self, nodes: Figure, shape: Indices | slice = slice(None), raw_gb: Figure = 0) -> LicensedHosts:
        tables = self.tables
        sizes = (tables.shape_sockets[shape], tables.shape_cores[shape])
        return LicensedHosts(nodes, *sizes, raw_tib(nodes * raw_gb), tables.shape_gpus[shape])

    def packs(self, edition: Edition, hosts: LicensedHosts, clusters: int) -> dict[str, Figure]:
        """Of the platform's licences."""
        paying = {sku: clusters - self._waived_on(sku, clusters) for sku in edition.licences}
        return {sku: n * host_packs(self.problem.licences[sku], hosts) for sku, n in paying.items() if n}

    def _waived_on(self, sku: str, clusters: int) -> int:
        """How many of the clusters have a guest licence that waives this one."""
        if sku not in self._waivers:
            return 0
        shares = self.subset.split(clusters).shares
        return sum(times for demand, times in shares if demand.running_with(self._waivers[sku]).any())

    def floor(
        self,
        editions: Iterable[Edition],
        clusters: int,
        nodes: Figure,
        raw_gb: Figure,
        shape: Indices | slice = slice(None),
    ) -> Floats:
        """The cheapest edition's, for nodes with at least this raw capacity."""
        floors = []
        for edition in editions:
            licences = (self.problem.licences[sku] for sku in edition.licences)
            if any(licence.metric == "tib" or licence.capacity_addon for licence in licences):
                value = self._value(edition, clusters, self.hosts(nodes, shape, raw_gb))
            else:
                value = self._by_nodes(edition, clusters)[np.asarray(nodes, np.intp), self._shapes[shape]]
            if edition.max_nodes or edition.max_raw_tb:
                value = np.where(allowed.edition_allows(edition, nodes, raw_gb), value, np.inf)
            floors.append(value)
        return np.broadcast_to(smallest(floors), np.broadcast(nodes, self._shapes[shape], raw_gb).shape)

    def _value(self, edition: Edition, clusters: int, hosts: LicensedHosts) -> Figure:
        packs = self.packs(edition, hosts, clusters)
        return self.prices.licence_floor(packs, clusters * hosts.raw_tib, alone=self.subset.alone)

    def _by_nodes(self, edition: Edition, clusters: int) -> Floats:
        """For an edition that does not count capacity: by node count (row) and shape (column)."""
        if (edition.id, clusters) not in self._tables:
            nodes = np.arange(self.platform.max_nodes + 1.0)[:, None]
            value = self._value(edition, clusters, self.hosts(nodes))
            self._tables[edition.id, clusters] = np.broadcast_to(value, (len(nodes), len(self._shapes)))
        return self._tables[edition.id, clusters]

    @cached_property
    def _shapes(self) -> Indices:
        return np.arange(len(self.tables.shapes))

    @cached_property
    def _unbundled(self) -> dict[str, Floats]:
        """For each product, by shape: 0 where the server's GPU includes it, and otherwise 1."""
        gpus = [shape.gpu for shape in self.tables.shapes]
        return {
            x: np.array([not is_bundled(self.problem, x, gpu) for gpu in gpus], float) for x in self.offered
        }

    def _needs(self, split: Split) -> Iterator[tuple[GuestNeed, Floats]]:
        """Each distinct cluster's products, and by shape how many clusters pay for them."""
        for placer, (_, times) in zip(split.placers(self.platform), split.shares, strict=True):
            for need in placer.needs:
                yield need, times * self._unbundled[need.product]

    def guest_cents(self, split: Split, nodes: Floats, survivors: Figure) -> Cents:
        """By node count (row) and shape (column): every cluster's cheapest licences, VMs spread evenly.

        Those that entitlements cover are left to `owned_packs`.
        """
        rates = self.problem.rates
        hosts, survivors = self.hosts(nodes[:, None]), np.asarray(survivors)[:, None]
        capex, opex = np.zeros((2, len(nodes), len(self.tables.shapes)))
        for need, paid in self._needs(split):
            if need.product in self._owned:
                continue
            best = Cents(0.0, 0.0)
            cheapest: Figure = np.inf
            for licence in self.offered[need.product]:
                unit = self.prices.tariff.lowest(licence.sku)
                packs = guest_packs(licence, hosts, need.guests, survivors)
                preference = packs * rates.preference(Cents(unit.capex, unit.opex))
                better, cheapest = preference < cheapest, np.minimum(preference, cheapest)
                best = Cents(
                    np.where(better, packs * unit.capex, best.capex),
                    np.where(better, packs * unit.opex, best.opex),
                )
            capex, opex = capex + paid * best.capex, opex + paid * best.opex
        return Cents(capex, opex)

    def owned_packs(self, split: Split, nodes: Floats, survivors: Figure) -> dict[str, Floats]:
        """Likewise, the packs of each guest licence that entitlements cover. They pool over the order."""
        hosts, survivors = self.hosts(nodes[:, None]), np.asarray(survivors)[:, None]
        packs = {x.sku: np.zeros((len(nodes), len(self.tables.shapes))) for x in self._owned.values()}
        for need, paid in self._needs(split) if packs else ():
            if licence := self._owned.get(need.product):
                packs[licence.sku] += paid * guest_packs(licence, hosts, need.guests, survivors)
        return packs

    def guest_value(self, cents: Cents, owned_packs: Mapping[str, Figure]) -> Figure:
        """What guest licences add to a design's value."""
        prices, alone = self.prices, self.subset.alone
        owned = prices.licence_floor(owned_packs, 0, alone=alone) + prices.owned_value * alone
        return prices.weights.weigh(Totals(*cents)) + owned
