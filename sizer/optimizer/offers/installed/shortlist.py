"""Places the VMs on the reused clusters that could win, and makes offers of those where they fit."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sizer.judge.designs.build import NO_DRIVES, NO_MEMORY, NO_SERVER
from sizer.judge.designs.deployment import Deployment
from sizer.judge.designs.licensing import LicensedPlacement
from sizer.model.catalog.platform import Edition
from sizer.model.errors import SolverDisagreementError
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.offers.installed.floors import Floors
from sizer.optimizer.offers.offer import Offer
from sizer.optimizer.offers.parts.shortlist import VERIFY_WORK
from sizer.optimizer.offers.parts.tables import PartRows
from sizer.optimizer.offers.parts.tiers import Tiers
from sizer.optimizer.offers.placed import offer_of
from sizer.optimizer.offers.prices import EPSILON, DualPrices
from sizer.optimizer.offers.source import Found, Goal, Window
from sizer.physics.arrays import Floats


class Candidate(NamedTuple):
    """A cluster that passes every rule. Whether its VMs pack is still open."""

    floors: Floors
    counts: Floats
    scheme: Tiers
    build: int | None
    new_nodes: int
    ports: int
    floor: float

    @property
    def size(self) -> tuple[object, ...]:
        return self.floors, self.counts.tobytes(), self.new_nodes

    @property
    def room(self) -> Floats:
        """What a new node has for guests."""
        return np.zeros(1) if self.build is None else self.floors.fleet.new_rooms[self.build]

    def deployment(self, edition: Edition) -> Deployment:
        fleet, space = self.floors.fleet, self.floors.fleet.space
        server, memory = (
            (0, 0) if self.build is None else (fleet.server[self.build], fleet.memory[self.build])
        )
        choice = PartRows(*np.array([[server], [memory], [0], [self.ports]], np.intp)).take(0)
        build = replace(space.build(self.scheme, edition, choice), kept=fleet.kept(self.counts))
        if self.build is None:
            build = replace(build, server=NO_SERVER, memory=NO_MEMORY, drives=NO_DRIVES)
        [placer] = space.subset.split(1).placers(space.platform)
        return Deployment(
            space.problem, build, int(self.counts.sum()) + self.new_nodes, placer.demand, placer
        )


class Shortlist:
    """Keeps the offers of least value; or, for a `window`, all that no other can replace."""

    def __init__(
        self, prices: DualPrices, ceiling: float, work: WorkBudget, goal: Goal, window: Window | None = None
    ) -> None:
        self.prices, self.work = prices, work
        self._limit, self._goal, self._window = ceiling, goal, window
        self._offers: list[Offer] = []
        self._best = self._undecided = math.inf
        self._postponed: list[Candidate] = []
        self._cuts: dict[tuple[object, str], list[Floats]] = defaultdict(list)
        self._placements: dict[object, LicensedPlacement] = {}
        self._kept: dict[Floors, list[tuple[Floats, float]]] = defaultdict(list)

    def ceiling(self) -> float:
        best = math.inf if self._window else self._best + (EPSILON if self._goal.ties else -EPSILON)
        return min(self._limit + EPSILON, best)

    @property
    def must_stop(self) -> bool:
        if self._window and len(self._offers) >= self._window.most_offers:
            return True
        return self.work.exhausted or (self.work.spent and (bool(self._offers) or not self._goal.needed))

    def is_outdone(self, floors: Floors, counts: Floats, floor: float) -> bool:
        """An offer that keeps no more of any hosts, and adds less to any order, can take its place."""
        own = floor - counts @ floors.duals
        return any(most < own - EPSILON and (kept <= counts).all() for kept, most in self._kept[floors])

    def consider(self, candidate: Candidate, *, exact: bool = False) -> None:
        """Without `exact`, what the heuristics cannot pack waits: a cheaper design may make it moot."""
        if self._goal.bound_only:
            self._best = min(self._best, candidate.floor)
            return
        space = candidate.floors.fleet.space
        if self._is_cut(candidate, "refuted"):
            return
        if self._is_cut(candidate, "undecided" if exact else "hard"):
            self._set_aside(candidate, exact)
            return
        more = candidate.floors.edition_surcharges(candidate.counts, candidate.build, candidate.new_nodes)
        for edition in candidate.scheme.editions:
            if candidate.floor + more[edition.id] > self.ceiling():
                continue
            deployment = candidate.deployment(edition)
            self.work.count(VERIFY_WORK)
            # An edition may lack deduplication, and only a deployment knows the power in its racks.
            differs = space.limits_racks or deployment.judgement.cluster.platform is not space.platform
            practised = deployment.judgement.under(space.problem.search_policy)
            if deployment.refusals or (differs and not practised.passes_everywhere()):
                continue
            placement = self._placement(candidate, deployment, exact)
            outcome = placement.outcome
            if outcome != "packed":
                proof = "hard" if outcome == "undecided" and not exact else outcome
                self._cuts[candidate.size, proof].append(candidate.room)
            if outcome == "undecided" or (outcome == "packed" and not placement.cheapest_licences):
                self._set_aside(candidate, exact)
                if not exact:
                    return
            if outcome != "packed":
                return
            split = space.subset.split(1)
            self._keep(
                candidate, offer_of(space.subset, split, [deployment], [placement], self.prices.tariff)
            )

    def _placement(self, candidate: Candidate, deployment: Deployment, exact: bool) -> LicensedPlacement:
        """Ports and editions make no difference to it."""
        if (key := (candidate.size, candidate.build, candidate.scheme.id, exact)) not in self._placements:
            before = deployment.placer.packer.work
            self._placements[key] = deployment.place(exact=exact)
            self.work.count(deployment.placer.packer.work - before)
        return self._placements[key]

    def _is_cut(self, candidate: Candidate, proof: str) -> bool:
        """VMs that do not fit beside some new nodes do not fit beside as many smaller ones either."""
        return any((candidate.room <= room).all() for room in self._cuts[candidate.size, proof])

    def _set_aside(self, candidate: Candidate, exact: bool) -> None:
        if exact:
            self.work.packing_undecided = True
            self._undecided = min(self._undecided, candidate.floor)
        else:
            self._postponed.append(candidate)

    def _keep(self, candidate: Candidate, offer: Offer) -> None:
        value = offer.value(self.prices)
        if value < candidate.floor - EPSILON:
            raise SolverDisagreementError(
                f"The bound on a reused cluster is {candidate.floor - value:.0f} cents too high."
            )
        if value <= self.ceiling():
            self._offers.append(offer)
            self._best = min(self._best, value)
            if self._only_value_counts(candidate):
                # As a whole order it pays every minimum, so it adds no more than that to any other.
                alone = self.prices.weights.weigh(self.prices.tariff.settle_alone(offer.charges))
                most = float(alone) + candidate.floors.fleet.space.claim_value
                self._kept[candidate.floors].append((candidate.counts, most))

    def _only_value_counts(self, candidate: Candidate) -> bool:
        """Nothing else about an offer can help the rest of an order."""
        window, tariff, space = self._window, self.prices.tariff, candidate.floors.fleet.space
        if window is None or window.limits or window.by_build or tariff.holdings.lots:
            return False
        shares_capacity = not space.arrays or space.problem.request.limits.mix_platforms
        addons = any(
            tariff.licences[sku].capacity_addon for edition in space.editions for sku in edition.licences
        )
        return not (shares_capacity and addons) and not any(
            part.price.breaks for part in tariff.parts.values()
        )

    def found(self, unexplored: float) -> Found:
        for candidate in sorted(self._postponed, key=lambda candidate: candidate.floor):
            if candidate.floor > self.ceiling() or self.is_outdone(
                candidate.floors, candidate.counts, candidate.floor
            ):
                continue
            if self.must_stop:
                unexplored = min(unexplored, candidate.floor)
                break
            self.consider(candidate, exact=True)
        return Found(self._offers, self._best, min(unexplored, self._undecided))
