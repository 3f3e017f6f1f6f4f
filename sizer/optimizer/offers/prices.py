"""What an offer adds to an order, and its value at the dual prices of the rows that join offers."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sizer.judge.designs.guests import holdings_of
from sizer.judge.orders.limits import Totals, item_totals
from sizer.judge.request.problem import Problem
from sizer.judge.shared.claims import Claim
from sizer.judge.shared.resources import Shared
from sizer.model.catalog.licences import Licence
from sizer.model.catalog.parts import Part
from sizer.physics.arrays import Figure
from sizer.pricing.entitlements import Lot
from sizer.pricing.licences import pooled

# Values are cents, in sums that floating point holds to far less than this.
EPSILON = 0.01


class Charges(NamedTuple):
    """Of one candidate or of many, over all of its identical clusters."""

    totals: Totals
    """Without the licences in `packs`, and with hardware at its lowest price tier."""
    packs: Mapping[str, Figure]
    """Before pooling: of each platform licence, and of each guest licence that entitlements cover."""
    tib: Figure
    tiered: Mapping[str, Figure]
    """How many it takes of each piece of hardware with price breaks."""


def pools_across_clusters(licence: Licence) -> bool:
    return bool(licence.order_minimum or licence.capacity_addon or licence.price.breaks)


def renewal(lot: Lot) -> Totals:
    """Of one owned pack that the order uses."""
    return Totals(opex=lot.renewal_cents)


class Tariff:
    """Unit costs over the term, by tier."""

    def __init__(self, problem: Problem, *, unlimited: bool = False) -> None:
        """`unlimited` lifts the limits of arrays and installed hosts, to find what an order would need."""
        self.shared = problem.once(Shared)
        self.shared_limits = {} if unlimited else self.shared.limits
        self.licences = problem.licences
        self.parts: dict[str, Part] = {part.sku: part for part in problem.catalog.parts()}
        self.parts |= {sku: self.licences[licence.sold_as] for sku, licence in self.licences.items()}
        self.holdings = holdings_of(problem)
        self._rates = problem.rates
        self._tiers: dict[str, list[tuple[int, Totals]]] = {}

    def tiers(self, sku: str) -> list[tuple[int, Totals]]:
        """The quantity at which each tier starts, and its unit cost."""
        if sku not in self._tiers:
            part = self.parts[sku]
            starts = [0, *(tier.min_quantity for tier in part.price.breaks)]
            self._tiers[sku] = [(start, Totals(*self._rates.unit_cents(part, start))) for start in starts]
        return self._tiers[sku]

    def lowest(self, sku: str) -> Totals:
        return self.tiers(sku)[-1][1]

    def cost(self, sku: str, quantity: Figure) -> Totals:
        """Of an order of just this quantity."""
        starts, units = zip(*self.tiers(sku), strict=True)
        tier = np.searchsorted(starts, quantity, "right") - 1
        unit = np.array([unit[:2] for unit in units], float)[tier]
        return Totals(unit[..., 0] * quantity, unit[..., 1] * quantity)

    def settle(
        self,
        totals: Totals,
        packs: Mapping[str, Figure],
        tib: Mapping[str, Figure],
        tiered: Mapping[str, Figure],
    ) -> Totals:
        """The exact totals of an order that takes just these; `tib` is by licence."""
        bought: dict[str, Figure] = {}
        for sku, count in packs.items():
            order = pooled(self.licences[sku], count, tib[sku])
            bought[sku] = bought.get(sku, 0) + order.packs
            if addon := self.licences[sku].capacity_addon:
                bought[addon] = bought.get(addon, 0) + order.addon_tib
        used, to_buy = self.holdings.draw(bought)
        for lot, count in used:
            totals = totals.plus(renewal(lot), count)
        for sku, count in (*to_buy.items(), *tiered.items()):
            totals = totals.plus(self.cost(sku, count))
        for sku, count in tiered.items():
            totals = totals.plus(self.lowest(sku), -count)
        return totals

    def allows(self, claim: Claim) -> bool:
        limits = self.shared_limits
        return all(limits[row].holds(amount) for row, amount in claim.rows.items() if row in limits)

    def items_total(self, shares: Mapping[str, float]) -> Totals:
        """Of these shares of the shared items."""
        totals = Totals()
        for name, share in shares.items():
            totals = totals.plus(item_totals(self.shared.item(name)), share)
        return totals

    def settle_alone(self, charges: Charges) -> Totals:
        return self.settle(
            charges.totals, charges.packs, dict.fromkeys(charges.packs, charges.tib), charges.tiered
        )


@dataclass(frozen=True)
class DualPrices:
    """The duals of the joining rows.

    At these prices, the values of an order's offers, less `constant`, never exceed its objective.
    """

    tariff: Tariff
    weights: Totals
    per_tib: Mapping[str, float] = field(default_factory=dict)
    """By licence: what a TiB of its pooled entitlement is worth."""
    limits_value: float = 0.0
    feasibility_only: bool = False
    """The weights leave the objective out, so the bound is on zero."""
    per_owned_pack: Mapping[int, float] = field(default_factory=dict)
    """By the number of an entitlement: what one more of its packs would be worth."""
    per_shared: Mapping[str, float] = field(default_factory=dict)
    """By shared limit: what one more of its unit would be worth. `limits_value` counts all of it."""

    @property
    def constant(self) -> float:
        # An entitlement rounds up by less than one TiB.
        return self.limits_value + sum(self._tib_price(sku) for sku in self.per_tib) + self.owned_value

    @cached_property
    def owned_value(self) -> float:
        """Of all entitlements. A lone subset is priced exactly, so this is added to its value too."""
        lots = self.tariff.holdings.lots
        return sum(lot.quantity * self.per_owned_pack.get(lot.number, 0.0) for lot in lots)

    def _lot_prices(self, sku: str, *, alone: bool) -> list[tuple[float, int]]:
        """For each lot that covers a licence, a pack's price and their number; cheapest first."""
        duals = {} if alone else self.per_owned_pack
        return sorted(
            (float(self.weights.weigh(renewal(lot))) + duals.get(lot.number, 0), lot.quantity)
            for lot in self.tariff.holdings.covering(sku)
        )

    def least_per_pack(self, sku: str) -> float:
        new = float(self.weights.weigh(self.tariff.lowest(sku)))
        return min([new, *(price for price, _ in self._lot_prices(sku, alone=False))])

    def packs_value(self, sku: str, packs: Figure, *, alone: bool) -> Figure:
        """One offer may take all the owned packs, but no more: the rest are new, at the lowest tier."""
        new = self.weights.weigh(self.tariff.lowest(sku))
        value = packs * new
        for price, quantity in self._lot_prices(sku, alone=alone):
            taken = np.minimum(packs, quantity)
            value, packs = value - taken * max(new - price, 0), packs - taken
        return value

    def with_scarce_capacity(self, skus: Iterable[str]) -> "DualPrices":
        """With the capacity that these licences include at the most that it can be worth."""
        most = replace(self, per_tib=dict.fromkeys(skus, math.inf))
        return replace(self, per_tib={sku: price for sku in most.per_tib if (price := most._tib_price(sku))})

    def _tib_price(self, sku: str) -> float:
        """No more than the add-on costs, nor than the packs that would earn it."""
        licence = self.tariff.licences[sku]
        if not licence.capacity_addon:
            return 0.0
        pack = self.least_per_pack(sku)
        earned = pack / licence.included_tib_per_pack if licence.included_tib_per_pack else math.inf
        addon = self.least_per_pack(licence.capacity_addon)
        return float(min(self.per_tib.get(sku, 0), addon, earned))

    def licence_value(self, packs: Mapping[str, Figure], tib: Figure) -> Figure:
        """At the lowest tier, without order minimums, and with entitlements traded at their price."""
        value: Figure = 0.0
        for sku, count in packs.items():
            per_tib = self._tib_price(sku)
            credit = per_tib * self.tariff.licences[sku].included_tib_per_pack
            value = value + self.packs_value(sku, count, alone=False) - count * credit + per_tib * tib
        return value

    def licence_floor(self, packs: Mapping[str, Figure], tib: Figure, *, alone: bool) -> Figure:
        """A bound that never falls as `tib` rises; exact for a lone subset, but for price breaks."""
        if not alone:
            return self.licence_value(packs, tib)
        value: Figure = 0.0
        for sku, count in packs.items():
            licence = self.tariff.licences[sku]
            order = pooled(licence, count, tib)
            value = value + self.packs_value(sku, order.packs, alone=True)
            if licence.capacity_addon:
                value = value + self.packs_value(licence.capacity_addon, order.addon_tib, alone=True)
        return value

    def value(self, charges: Charges, *, alone: bool) -> Figure:
        if alone:
            return self.weights.weigh(self.tariff.settle_alone(charges)) + self.owned_value
        return self.weights.weigh(charges.totals) + self.licence_value(charges.packs, charges.tib)

    def claim_value(self, claim: Claim) -> float:
        """A shared item is paid once, in full. So each offer's share of it gives a lower bound."""
        rows = sum(self.per_shared.get(row, 0) * amount for row, amount in claim.rows.items())
        return float(rows + self.weights.weigh(self.tariff.items_total(claim.items)))
