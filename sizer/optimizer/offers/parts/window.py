"""Lists every candidate that could be part of a better order, to close the last gap."""

from collections import defaultdict

import numpy as np

from sizer.judge.orders.limits import TOTAL_COST
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.offers.offer import Offer
from sizer.optimizer.offers.parts.candidates import Candidates
from sizer.optimizer.offers.parts.cuts import PackingCuts
from sizer.optimizer.offers.parts.shortlist import Shortlist
from sizer.optimizer.offers.prices import EPSILON, Charges, DualPrices, pools_across_clusters
from sizer.optimizer.offers.source import Window
from sizer.physics.arrays import Figure, Floats, Mask, at_most_one_of


class WindowShortlist(Shortlist):
    """Keeps every candidate under the ceiling, unless a kept one could take its place in any order.

    That one must be no worse in the objective, the total cost, each limited quantity and the packs that
    entitlements cover. It must be equal in the packs of any other pooled licence, quantities of parts with
    price breaks, a limited build, and what it takes of arrays.
    """

    def __init__(
        self,
        prices: DualPrices,
        ceiling: float,
        work: WorkBudget,
        window: Window,
        cuts: PackingCuts | None = None,
    ) -> None:
        super().__init__(prices, ceiling, work, cuts=cuts)
        self._objective, self._limits, self._by_build, self._most = window
        self._kept: dict[tuple[object, ...], list[Floats]] = defaultdict(list)

    def ceiling(self) -> float:
        return self._limit + EPSILON

    @property
    def is_full(self) -> bool:
        return len(self.offers) >= self._most

    def _traits(
        self, candidates: Candidates, charges: Charges
    ) -> tuple[tuple[object, ...], Floats, Floats, Mask]:
        """Their kind; what must be equal; what must be no greater; and whether each is within limits."""
        space, tariff = candidates.branch.space, self.prices.tariff
        equal: list[Figure] = [0]
        lower: list[Figure] = []
        kind: list[object] = [*space.claim.rows.items(), *space.claim.items]
        if space.subset.alone:
            totals = least = tariff.settle_alone(charges)
        else:
            totals = least = charges.totals
            for sku, packs in sorted(charges.packs.items()):
                licence, owned = tariff.licences[sku], tariff.holdings.covering(sku)
                least = least if owned else least.plus(tariff.lowest(sku), packs)
                if not (owned or pools_across_clusters(licence)):
                    totals = totals.plus(tariff.lowest(sku), packs)
                    continue
                kind.append(sku)
                (equal if pools_across_clusters(licence) else lower).append(packs)
                if licence.capacity_addon:
                    (equal if len(tariff.tiers(licence.capacity_addon)) > 1 else lower).append(charges.tib)
            kind += candidates.charges.tiered
            equal += [charges.tiered.get(sku, 0) for sku in candidates.charges.tiered]
            if self._by_build:
                kind.append(space.platform.id)
                equal += [*candidates.choice[:3], space.tables.nic_set[candidates.choice.ports]]
        lower += [self._objective.weigh(totals), *(limit.weights.weigh(totals) for limit in self._limits)]
        if self._objective != TOTAL_COST:
            lower.append(TOTAL_COST.weigh(totals))
        rows = len(candidates.values)
        within = np.ones(rows, bool)
        for limit in self._limits:
            within &= limit.holds(least)
        equal_rows, lower_rows = (
            np.array([np.broadcast_to(x, rows) for x in xs], float).T for xs in (equal, lower)
        )
        return tuple(kind), equal_rows, lower_rows, within

    def _outdone(self, candidates: Candidates) -> Mask:
        kind, equal, lower, within = self._traits(candidates, candidates.charges)
        outdone = ~within
        distinct, group = np.unique(equal, axis=0, return_inverse=True)
        for index, key in enumerate(distinct.tolist()):
            if kept := self._kept.get((*kind, *key)):
                rows = group == index
                outdone[rows] |= at_most_one_of(-lower[rows], -np.array(kept))
        return outdone

    def _keep(self, offer: Offer, value: float, candidate: Candidates) -> None:
        super()._keep(offer, value, candidate)
        kind, equal, lower, _ = self._traits(candidate, offer.charges)
        self._kept[(*kind, *equal[0].tolist())].append(lower[0])
