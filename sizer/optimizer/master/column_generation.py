"""Proves the best order on some platforms.

Rounds of pricing give a lower bound, the master problem gives an order, and windows close the gap.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from sizer.judge.orders.limits import TOTAL_COST, OrderLimit, Totals
from sizer.model.catalog.platform import Platform
from sizer.model.errors import SolverDisagreementError
from sizer.model.request.design import DISKLESS, Pins
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.grouping import WorkloadGroup, WorkloadSet
from sizer.optimizer.master.formulation import Formulation
from sizer.optimizer.master.pricing_round import PricingRound
from sizer.optimizer.master.problem import CENTS
from sizer.optimizer.offers.offer import Offer, Selection
from sizer.optimizer.offers.prices import EPSILON, DualPrices
from sizer.optimizer.offers.source import Goal, Window

MAX_ROUNDS = 12
MAX_MILP_NODES = 20_000
MAX_SHARED_BUILDS = 12
# The first window, as a share of the bound for each group; every further one is this many times wider.
_FIRST_WINDOW, _WIDENING = 0.01, 3
_FIRST_LIMIT_WEIGHT = 0.5


class ColumnGeneration:
    """The orders that use these platforms: one of them, or all where a mix is allowed."""

    def __init__(
        self,
        formulation: Formulation,
        platforms: Sequence[Platform],
        work: WorkBudget,
        report: Callable[[str], None],
        prices: DualPrices | None = None,
    ) -> None:
        self.formulation, self.platforms, self.work, self._report = formulation, platforms, work, report
        self.offers: dict[WorkloadSet, list[Offer]] = defaultdict(list)
        self._ranks: set[tuple[object, ...]] = set()
        self.round = self._round(prices) if prices else self._first_round()
        """The round with the best bound so far."""
        self.bound = self.round.bound
        self.selection: Selection | None = None
        self.unserved: WorkloadGroup | None = None
        self._has_gap = False

    def _round(self, prices: DualPrices) -> PricingRound:
        return PricingRound(self.formulation, self.platforms, prices)

    def _first_round(self) -> PricingRound:
        """Included capacity is mostly worth nothing, or all that it saves. The higher bound says which."""
        formulation = self.formulation
        free = self._round(DualPrices(formulation.tariff, formulation.objective))
        skus = (
            sku for platform in self.platforms for edition in platform.editions for sku in edition.licences
        )
        scarce = free.prices.with_scarce_capacity(skus)
        if not scarce.per_tib or all(subset.alone for subset in free.floor):
            return free
        return max(free, self._round(scarce), key=lambda each: each.bound)

    def _keep(self, offer: Offer) -> None:
        if (key := (offer.subset, *offer.rank)) not in self._ranks:
            self._ranks.add(key)
            self.offers[offer.subset].append(offer)

    def all_offers(self) -> list[Offer]:
        subsets = (subset for group in self.formulation.groups for subset in group.subsets.values())
        return [
            offer for subset in subsets for offer in sorted(self.offers[subset], key=lambda offer: offer.rank)
        ]

    def _target(self, cutoff: float) -> float:
        return min(cutoff, self.selection.objective if self.selection else math.inf)

    def _is_settled(self, cutoff: float) -> bool:
        return self.bound >= self._target(cutoff) - noise(self.bound)

    def solve(self, cutoff: float, *, has_rival: bool) -> None:
        """Ends with a `selection`, with a `bound` above `cutoff`, or when the work runs out."""
        self._has_gap, work = False, self.work
        if has_rival and len(self.formulation.groups) > 1:
            # Each subset's ceiling is loose, and a platform that loses mostly does so before any packing.
            self.round.run(self.offers, self._keep, cutoff, work, Goal(bound_only=True))
        self.round.run(self.offers, self._keep, cutoff, work)
        self.bound, self.unserved = max(self.bound, self.round.bound), self.round.unserved
        if self.bound > cutoff + EPSILON or math.isinf(self.bound):
            return
        self._choose()
        if self.selection and self.selection.objective <= self.round.best + noise(self.bound) < math.inf:
            # No joining row costs anything, so whatever gap is left is not theirs to close.
            return
        if not self._is_settled(cutoff):
            self._price_joining_rows(cutoff)
        if not self._is_settled(cutoff) and self.formulation.builds_interact:
            self._share_builds()
        self._has_gap = True
        if self.selection is None:
            self.close_gap(cutoff)

    def close_gap(self, cutoff: float) -> None:
        """Ends with the best `selection`, unless none is under `cutoff` or the work runs out."""
        if self._has_gap:
            self._has_gap = False
            self._close(cutoff)

    def _close(self, cutoff: float) -> None:
        work = self.work
        width = _FIRST_WINDOW * max(abs(self.bound), CENTS) / len(self.formulation.groups)
        while not self._is_settled(cutoff) and not work.spent:
            wanted = self._target(cutoff) - self.round.bound
            # With no design in sight, the last window takes in everything.
            width = wanted if width * _WIDENING > min(wanted, 10 * abs(self.bound)) else width
            if not self._search_window(width) or width == wanted:
                break
            width *= _WIDENING

    def _choose(self) -> float:
        """Solves the MILP over the offers so far. Returns a lower bound on any order made of them."""
        formulation = self.formulation
        master = formulation.master(self.all_offers()).minimise(formulation.objective, formulation.limits)
        result = master.program.solve(max_nodes=MAX_MILP_NODES, seconds=self.work.seconds_left)
        if result.status in ("infeasible", "undecided"):
            return result.bound * CENTS
        selection = Selection.of(
            [self._first_of_equals(c) for c in master.picked(result)],
            formulation.tariff,
            formulation.objective,
        )
        # The MILP may leave a price tier unclaimed in a solution that it has not proved optimal.
        difference = result.objective * CENTS - selection.objective
        if abs(difference) > 0.5 + 1e-9 * selection.objective and (
            result.status == "optimal" or difference < 0
        ):
            raise SolverDisagreementError(
                f"The MILP's objective is {difference:+.0f} cents off its own order's."
            )
        within = all(limit.holds(selection.totals) for limit in formulation.limits)
        if not (within and formulation.tariff.allows(selection.claim)):
            raise SolverDisagreementError("The MILP's order breaks one of its limits.")
        if selection.beats(self.selection):
            self.selection = selection
        return selection.objective if result.status == "optimal" else result.bound * CENTS

    def break_tie(self) -> None:
        """Of the orders among the offers so far that reach the best objective, takes the cheapest in all."""
        formulation, best = self.formulation, self.selection
        if best is None or formulation.objective == TOTAL_COST:
            return
        tie = OrderLimit(
            "tie", "", Totals().plus(formulation.objective, 1 / CENTS), best.objective / CENTS, ""
        )
        limits = [*formulation.limits, tie]
        master = formulation.master(self.all_offers()).minimise(TOTAL_COST, limits)
        result = master.program.solve(max_nodes=MAX_MILP_NODES, seconds=self.work.seconds_left)
        if result.values:
            offers = [self._first_of_equals(offer) for offer in master.picked(result)]
            rival = Selection.of(offers, formulation.tariff, formulation.objective)
            if rival.beats(best) and all(limit.holds(rival.totals) for limit in limits):
                self.selection = rival

    def _first_of_equals(self, chosen: Offer) -> Offer:
        """The MILP knows nothing of the rule for ties."""
        if self.formulation.problem.request.limits.max_builds:
            return chosen

        def traits(offer: Offer) -> tuple[object, ...]:
            weights = (self.formulation.objective, *(limit.weights for limit in self.formulation.limits))
            totals, packs, tib, tiered = offer.charges
            counts_tib = any(self.formulation.tariff.licences[sku].capacity_addon for sku in packs)
            return (
                *(round(float(w.weigh(totals)), 4) for w in weights),
                packs,
                tib * counts_tib,
                tiered,
                offer.claim,
            )

        equals = (offer for offer in self.offers[chosen.subset] if traits(offer) == traits(chosen))
        return min(equals, key=lambda offer: offer.rank)

    def _price_joining_rows(self, cutoff: float) -> None:
        """Column generation: the duals of the relaxed MILP become the prices of the next round."""
        tried = [self.round.prices]
        for _ in range(MAX_ROUNDS):
            target = self._target(cutoff)
            if self.work.exhausted or (self.work.spent and self.selection):
                break
            prices = self._next_prices(first=len(tried) == 1)
            if prices is None or prices in tried:
                break
            tried.append(prices)
            priced = self._round(prices)
            if prices.feasibility_only:
                priced.run(self.offers, self._keep, CENTS, self.work, Goal(ties=False))
                if priced.bound > CENTS:
                    # Without an objective, a positive bound proves that the limits cannot all hold.
                    self.bound = math.inf
            else:
                priced.run(self.offers, self._keep, target, self.work)
                if priced.bound > self.bound:
                    self.round, self.bound = priced, priced.bound
            if self._is_settled(cutoff):
                return
        self._choose()

    def _next_prices(self, *, first: bool) -> DualPrices | None:
        """None when the bound is so near the relaxation's that a window is the quicker way on."""
        formulation = self.formulation
        master = formulation.master(self.all_offers(), relaxed=True).minimise(
            formulation.objective, formulation.limits
        )
        result = master.program.solve(relaxed=True)
        if result.duals is not None:
            # No price closes the part of the gap that undecided packings leave.
            reached = self.round.best if math.isfinite(self.round.best) else self.bound
            near = result.objective * CENTS - reached <= _FIRST_WINDOW * abs(self.bound) / len(
                formulation.groups
            )
            return None if near else formulation.prices(result.duals, formulation.objective)
        result = (
            formulation.master(self.all_offers(), relaxed=True)
            .minimise_excess(formulation.limits)
            .program.solve(relaxed=True)
        )
        if result.duals is None:
            return None
        if not first:
            return replace(formulation.prices(result.duals, Totals()), feasibility_only=True)
        # Most limits that can be met are met once they weigh half as much as the objective.
        scale = (
            _FIRST_LIMIT_WEIGHT * self.bound / max(formulation.prices(result.duals, Totals()).limits_value, 1)
        )
        return formulation.prices(
            {row: dual * scale for row, dual in result.duals.items()}, formulation.objective
        )

    def _share_builds(self) -> None:
        """Tries on each subset the builds that suit the others, for a limit on builds or a price break."""
        formulation, prices = self.formulation, self.round.prices
        favourites = [
            min(offers, key=lambda offer: offer.value(prices)) for offers in self.offers.values() if offers
        ]
        favourites.sort(key=lambda offer: -offer.alone.capex / offer.alone.nodes)
        builds = list({offer.node_key: offer.design for offer in favourites if offer.node_key}.values())
        # The largest nodes suit most subsets; the rest are sampled evenly.
        for design in builds[:: math.ceil(len(builds) / MAX_SHARED_BUILDS) or 1]:
            fields = design.model_dump(exclude={"nodes", "switch", "edition"})
            pins = formulation.problem.request.parts.pin.model_copy(
                update={k: v for k, v in fields.items() if v and v != DISKLESS and k in Pins.model_fields}
            )
            parts = formulation.problem.request.parts.model_copy(update={"pin": pins})
            pinned = replace(
                formulation.problem, request=formulation.problem.request.model_copy(update={"parts": parts})
            )
            for subset in [offer.subset for offer in favourites]:
                search = replace(formulation, problem=pinned).search(subset, self.platforms, prices)
                for offer in search.cheapest(math.inf, self.work, Goal(needed=self.selection is None)).offers:
                    self._keep(offer)
        self._choose()

    def _search_window(self, width: float) -> bool:
        """An order within `width` of the bound can only have offers within `width` of their subset's best."""
        formulation, priced = self.formulation, self.round
        self._report("Closing the gap")
        reach = priced.bound + width
        proved = reach
        for group in formulation.groups:
            for subset in group.subsets.values():
                beside = priced.beside(group, subset)
                if math.isinf(beside) or priced.floor[subset] > reach - beside + EPSILON:
                    continue
                by_build = formulation.problem.request.limits.max_builds is not None
                room = self.work.most_offers - len(self._ranks)
                window = Window(formulation.objective, formulation.limits, by_build, room)
                found = priced.searches[subset].within(reach - beside, self.work, window)
                proved = min(proved, found.unexplored + beside)
                for offer in found.offers:
                    self._keep(offer)
        self.bound = max(self.bound, min(proved, self._choose()))
        return proved == reach


def noise(value: float) -> float:
    """Far less than a cent, but more than floating point loses in a sum of this size."""
    return EPSILON + 1e-13 * abs(value) if math.isfinite(value) else 0
