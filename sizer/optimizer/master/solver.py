"""Finds the best order over all platforms."""

import math
from collections.abc import Sequence

from sizer.judge.orders.limits import OrderLimit, Totals, objective_weights, order_limits
from sizer.judge.request.problem import Problem
from sizer.judge.shared.resources import Shared
from sizer.optimizer.budget import WorkBudget
from sizer.optimizer.grouping import WorkloadGroup
from sizer.optimizer.master.column_generation import ColumnGeneration, noise
from sizer.optimizer.master.formulation import Formulation
from sizer.optimizer.master.one_build import BuildBranching, branches_on_builds
from sizer.optimizer.master.problem import CENTS
from sizer.optimizer.offers.installed.search import InstalledSearch
from sizer.optimizer.offers.offer import Selection
from sizer.optimizer.offers.parts.search import PartsSearch
from sizer.optimizer.offers.prices import EPSILON
from sizer.optimizer.offers.quoted.search import QuotedSearch
from sizer.optimizer.offers.source import OfferSource

# Each turn's cutoff, over the bound at its start.
_TURNS = (3, 3)


class Solver:
    def __init__(
        self,
        problem: Problem,
        groups: Sequence[WorkloadGroup],
        work: WorkBudget,
        objective: Totals | None = None,
        limits: Sequence[OrderLimit] | None = None,
        stage: str | None = None,
        sources: Sequence[OfferSource] = (PartsSearch, InstalledSearch, QuotedSearch),
        *,
        unlimited: bool = False,
        begun: Sequence[ColumnGeneration] = (),
    ) -> None:
        """`stage` marks a side question, whose progress is not the run's own.

        It goes on with the searches in `begun`, which are of the same request on more platforms.
        """
        self._stage = stage
        self.problem, self.groups, self.work = problem, groups, work
        self.objective = objective_weights(problem) if objective is None else objective
        self.limits = list(order_limits(problem) if limits is None else limits)
        self.formulation = Formulation(problem, groups, self.objective, self.limits, sources, unlimited)
        mixed = problem.request.limits.mix_platforms and len(problem.platforms) > 1
        self.refusals = {x.id: [] if mixed else problem.once(Shared).refusals(x) for x in problem.platforms}
        """By platform: what rules it out before any search."""
        self.platforms = [platform for platform in problem.platforms if not self.refusals[platform.id]]
        method = BuildBranching if branches_on_builds(problem) else ColumnGeneration
        self.searches = [
            next((search for search in begun if search.platforms == platforms), None)
            or method(self.formulation, platforms, work, self.report)
            for platforms in ([self.platforms] if mixed else [[p] for p in self.platforms])
        ]
        self.selection: Selection | None = None
        # A budget on the objective itself is a cutoff from the start.
        in_currency = Totals().plus(self.objective, 1 / CENTS)
        self._ceiling = min(
            (x.limit * CENTS for x in self.limits if x.weights == in_currency), default=math.inf
        )

    def solve(self) -> "Solver":
        """Platforms are searched from the lowest bound up, each under the best order so far.

        Until there is one, they take turns under a rising cutoff, so that a platform which only
        qualifies at an absurd size is not searched to the end before the others get a look.
        """
        for factor in (*_TURNS, math.inf) if len(self.searches) > 1 else (math.inf,):
            patient = math.isfinite(factor) and self.bound > 0 and not self.work.spent
            reach = self.bound * factor if patient and self.selection is None else math.inf
            # Every platform gets its bound before any spends the work on its last small gap.
            for closing in (False, True):
                for search in sorted(self.searches, key=lambda search: search.bound):
                    self.report(f"Searching {', '.join(platform.id for platform in search.platforms)}")
                    cutoff = (
                        min(reach, self.selection.objective if self.selection else self._ceiling)
                        + 4 * EPSILON
                    )
                    if closing:
                        search.close_gap(cutoff)
                        search.break_tie()
                    else:
                        search.solve(cutoff, has_rival=self.selection is not None)
                    if search.selection and search.selection.beats(self.selection):
                        self.selection = search.selection
            if math.isinf(reach) or (self.selection and self.selection.objective <= reach):
                break
        return self

    @property
    def bound(self) -> float:
        """On the objective of every order; infinite when it is proved that there is none."""
        bound = min((search.bound for search in self.searches), default=math.inf)
        return math.inf if bound > self._ceiling + EPSILON else bound

    @property
    def is_proved(self) -> bool:
        return self.bound >= (self.selection.objective - noise(self.bound) if self.selection else math.inf)

    def report(self, stage: str) -> None:
        if self._stage is None:
            self.work.best = min(
                (search.selection.objective for search in self.searches if search.selection), default=math.inf
            )
            self.work.bound = min(self.bound, self.work.best)
        self.work.report(self._stage or stage)
