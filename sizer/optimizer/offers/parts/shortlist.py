"""Places the VMs on the candidates that could win, and makes offers of those where they fit."""

import math
from dataclasses import replace

import numpy as np

from sizer.judge.designs.deployment import Deployment
from sizer.judge.designs.licensing import LicensedPlacement
from sizer.judge.orders.limits import Totals
from sizer.model.errors import SolverDisagreementError
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.offers.offer import Offer
from sizer.optimizer.offers.parts.branches import PartsBranch
from sizer.optimizer.offers.parts.candidates import Candidates, rooms_of
from sizer.optimizer.offers.parts.cuts import PackingCut, PackingCuts, Proof
from sizer.optimizer.offers.placed import offer_of
from sizer.optimizer.offers.prices import EPSILON, DualPrices
from sizer.physics.arrays import Figure, Floats, Indices, Mask, take
from sizer.pricing.rates import Cents

# What verifying one design counts as beside its packing, in configurations judged.
VERIFY_WORK = 1_000


class Shortlist:
    """Keeps the one candidate of least value under `ceiling`. With `ties`, equal ones go by their rank."""

    def __init__(
        self,
        prices: DualPrices,
        ceiling: float,
        work: WorkBudget,
        *,
        ties: bool = True,
        cuts: PackingCuts | None = None,
    ) -> None:
        self.prices, self.work = prices, work
        self.offers: list[Offer] = []
        self.best = math.inf
        self.undecided = math.inf
        """The least value of a candidate that was neither packed nor proved not to pack."""
        self._limit = ceiling
        self._slack = EPSILON if ties else -EPSILON
        self._postponed: list[Candidates] = []
        self._cuts = cuts or PackingCuts()

    def ceiling(self) -> float:
        return min(self._limit + EPSILON, self.best + self._slack)

    @property
    def is_full(self) -> bool:
        return False

    def _outdone(self, candidates: Candidates) -> Mask:
        return candidates.values > self.ceiling()

    def _keep(self, offer: Offer, value: float, candidate: Candidates) -> None:
        self.offers.append(offer)
        self.best = min(self.best, value)

    def consider(self, candidates: Candidates, *, exact: bool = False) -> None:
        """Without `exact`, what the heuristics cannot pack waits: a cheaper design may make it moot."""
        candidates = candidates.take(np.argsort(candidates.values, kind="stable"))
        candidates = candidates.take(~self._outdone(candidates))
        while len(candidates.values):
            candidates = self._without_cuts(candidates, exact)
            if not len(candidates.values):
                return
            if self.is_full or self.work.exhausted or (self.work.spent and self.offers):
                self.undecided = min(self.undecided, candidates.values[0])
                return
            self._verify(candidates.take(np.arange(1)), exact)
            candidates = candidates.take(np.flatnonzero(~self._outdone(candidates)[1:]) + 1)

    def finish(self) -> None:
        postponed, self._postponed = self._postponed, []
        for candidates in sorted(postponed, key=lambda candidates: candidates.values.min()):
            self.consider(candidates, exact=True)

    def promising(self, branch: PartsBranch, server: Indices, drives: Indices, floors: Floats) -> Mask:
        """Which servers with which drives are not known to lose, whatever their memory and ports."""
        if not self._cuts.of(branch):
            return np.ones(len(floors), bool)
        tables = branch.space.tables
        node = replace(tables.ideal, compute=tables.compute.take(server), storage=tables.storage.take(drives))
        return ~self._cuts.hits(branch, rooms_of(branch, node), server, floors, self.ceiling(), "proved")

    def _without_cuts(self, candidates: Candidates, exact: bool) -> Candidates:
        branch = candidates.branch
        proofs: tuple[Proof, ...] = ("proved", "undecided" if exact else "hard")
        for proof in proofs if self._cuts.of(branch) else ():
            server, values = candidates.choice.server, candidates.values
            hit = self._cuts.hits(branch, candidates.rooms(), server, values, self.ceiling(), proof)
            if hit.any() and proof != "proved":
                self._set_aside(candidates.take(hit), exact)
            candidates = candidates.take(~hit)
        return candidates

    def _set_aside(self, candidates: Candidates, exact: bool) -> None:
        if exact:
            self.work.packing_undecided = True
            self.undecided = min(self.undecided, candidates.values.min())
        else:
            self._postponed.append(candidates)

    def _verify(self, candidate: Candidates, exact: bool) -> None:
        branch = candidate.branch
        space, split = branch.space, branch.split
        build = space.build(branch.scheme, candidate.edition, candidate.choice.take(0))
        deployments = [
            Deployment(space.problem, build, int(branch.options.nodes), placer.demand, placer)
            for placer in split.placers(space.platform)
        ]
        placements = self._place(deployments, exact)
        if cut := self._cut(candidate, placements, exact):
            known = self._cuts.of(branch)
            if any(other.room[0] == cut.room[0] for other in known):
                self._try_without_memory(candidate, deployments)
                if cut.proof == "hard":
                    # No design that packs easily has turned up, so this one gets the exact search now.
                    return self._verify(candidate, exact=True)
            known.append(cut)
            if cut.proof != "proved":
                self._set_aside(candidate, exact)
            if math.isinf(cut.surcharge):
                return
        offer = offer_of(space.subset, split, deployments, placements, self.prices.tariff)
        _compare(offer, candidate, deployments)
        self._keep(offer, offer.value(self.prices), candidate)

    def _place(
        self, deployments: list[Deployment], exact: bool, *, any_memory: bool = False
    ) -> list[LicensedPlacement]:
        """Up to the first cluster that does not pack."""
        placements = []
        for deployment in deployments:
            before = deployment.placer.packer.work
            placements.append(deployment.place(exact=exact, any_memory=any_memory))
            self.work.count(VERIFY_WORK + deployment.placer.packer.work - before)
            if placements[-1].outcome != "packed":
                break
        return placements

    def _cut(
        self, candidate: Candidates, placements: list[LicensedPlacement], exact: bool
    ) -> PackingCut | None:
        """None when the VMs pack at the value that the search assumed."""
        branch, outcome = candidate.branch, placements[-1].outcome
        unsure = outcome == "undecided" or not all(placement.cheapest_licences for placement in placements)
        proof: Proof = "proved" if outcome == "refuted" or not unsure else "undecided" if exact else "hard"
        if outcome != "packed" or proof == "hard":
            return PackingCut(candidate.rooms()[0], proof)
        shape = int(branch.space.tables.shape_of[candidate.choice.server[0]])
        options = branch.options
        assumed = branch.space.licences.guest_value(
            Cents(*(take(cents, shape) for cents in options.guests)),
            {sku: packs[shape] for sku, packs in options.owned_packs.items()},
        )
        surcharge = float(self._least_guest_value(branch, placements) - assumed)
        return (
            PackingCut(candidate.rooms()[0], proof, surcharge, shape)
            if surcharge > EPSILON or unsure
            else None
        )

    def _least_guest_value(self, branch: PartsBranch, placements: list[LicensedPlacement]) -> Figure:
        """With the cheapest of the covers that these hosts, or smaller ones, might still take."""
        weigh, unit = self.prices.weights.weigh, self.prices.tariff.lowest
        totals, owned = Totals(), dict.fromkeys(branch.options.owned_packs, 0)
        for placement, (_, times) in zip(placements, branch.split.shares, strict=True):
            for covers in placement.open_covers:
                part, _, packs = min(covers, key=lambda x: (x.quantity * weigh(unit(x.part.sku)), x.quantity))
                if part.sku in owned:
                    owned[part.sku] += times * packs
                else:
                    totals = totals.plus(unit(part.sku), times * packs)
        return branch.space.licences.guest_value(Cents(totals.capex, totals.opex), owned)

    def _try_without_memory(self, candidate: Candidates, deployments: list[Deployment]) -> None:
        """More memory has not helped. If no amount can, this CPU is cut off whatever its other parts are."""
        if self._cut(candidate, self._place(deployments, False, any_memory=True), False):
            cut = self._cut(candidate, self._place(deployments, True, any_memory=True), True)
            if cut and cut.proof == "proved":
                cores, _, gpus = cut.room
                self._cuts.of(candidate.branch).append(cut._replace(room=np.array([cores, np.inf, gpus])))


class BoundOnly(Shortlist):
    """Assumes that the VMs pack on every candidate. It makes no offers, and its `best` is a lower bound."""

    def consider(self, candidates: Candidates, *, exact: bool = False) -> None:
        self.best = min(self.best, candidates.values.min())


def _compare(offer: Offer, candidate: Candidates, deployments: list[Deployment]) -> None:
    """Only a licence that stacks by VMs per host may cost more once they are placed."""
    problem = offer.subset.problem
    searched, packed = (
        problem.rates.preference(Cents(*charges.totals[:2])) for charges in (candidate.charges, offer.charges)
    )
    products = {need.product for deployment in deployments for need in deployment.placer.needs}
    stacks = any(
        licence.vms_per_set and licence.guest_product in products for licence in problem.catalog.licences
    )
    difference = float(packed - take(searched, 0))
    if difference < -EPSILON or (difference > EPSILON and not stacks):
        raise SolverDisagreementError(
            f"A design of {offer.subset.name} was priced {difference:+.0f} cents off in the search."
        )
