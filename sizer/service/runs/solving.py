"""One solve or evaluation, as a worker runs it: without a database, and the same wherever it runs.

The judge and the optimizer are imported late, so that commands which only read a record do not load numpy.
"""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sizer.model.catalog.contents import Catalog
from sizer.model.quotes.quote import Quote
from sizer.model.request.design import Design, Placement
from sizer.model.request.sizing import SizingRequest
from sizer.model.request.workload import Workload
from sizer.model.results.findings import Assumption
from sizer.model.results.outcome import Evaluation, Outcome
from sizer.model.results.overview import Overview
from sizer.service.jobs.executor import AbortedError, report
from sizer.service.jobs.failures import failure

if TYPE_CHECKING:
    from sizer.judge.request.problem import Problem

log = logging.getLogger(__name__)
Solved = tuple[Outcome, Placement | None]
OVERVIEW_FROM_VMS = 5000
"""A smaller run's page is quick without a stored overview, and working one out would slow its answer."""
_KEPT = "_problem"


@dataclass(frozen=True)
class Sizing:
    """A request with all that it refers to."""

    request: SizingRequest
    catalog: Catalog
    imported: tuple[Workload, ...]
    notes: tuple[Assumption, ...]
    time_limit_s: float
    warnings: tuple[str, ...] = ()
    quotes: tuple[Quote, ...] = ()

    def problem(self) -> "Problem":
        from sizer.judge.request.defaults import resolve
        from sizer.judge.shared.resources import Shared

        problem: Problem | None = vars(self).pop(_KEPT, None)
        problem = problem or resolve(
            self.request, self.catalog, self.imported, self.notes, self.warnings, self.quotes
        )
        # A backup that cannot be had is refused here, before anything is stored.
        _ = problem.once(Shared).backup
        return problem

    def keep(self, problem: "Problem") -> None:
        """For the next call of `problem` in this process alone, as a problem grows with what is derived."""
        vars(self)[_KEPT] = problem

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != _KEPT}


def warnings_of(run: Outcome, sizing: Sizing) -> tuple[str, ...]:
    """For an answer built on a stored run: the run's own, and any that preparing it again gives today."""
    return tuple(dict.fromkeys((*run.warnings, *sizing.warnings)))


def solve(sizing: Sizing) -> Solved:
    from sizer.optimizer import optimize

    try:
        solution = optimize(sizing.problem(), progress=report, time_limit_s=sizing.time_limit_s)
    except AbortedError:
        raise
    except Exception as error:
        return Outcome(status="failed", reasons=(failure(error),)), None
    return solution.outcome, solution.placement


def solve_to_store(sizing: Sizing) -> tuple[Outcome, Placement | None, Overview | None]:
    outcome, placement = solve(sizing)
    if placement is None or sum(cluster.vms for cluster in outcome.clusters) < OVERVIEW_FROM_VMS:
        return outcome, placement, None
    from sizer.service.runs.overviews import overview_of

    try:
        problem = sizing.problem()
        return outcome, placement, overview_of(problem.request, outcome, lambda: problem, lambda: placement)
    except Exception:
        log.exception("The run is stored without an overview.")
        return outcome, placement, None


def judge(case: tuple[Sizing, tuple[Design, ...]]) -> Evaluation:
    from sizer.judge.orders.order import evaluate

    sizing, designs = case
    return evaluate(sizing.problem(), designs)


def opening(problem: "Problem") -> dict[str, Any]:
    """The fields of an `Opening`, for any answer to this problem."""
    from sizer.judge.request.asked import what_was_asked

    return {"warnings": problem.warnings, "asked": what_was_asked(problem)}
