"""The report and the workbook of a run."""

from sizer.exports import bom_tables
from sizer.exports.run_report import RunView
from sizer.model.refusals import ConflictError
from sizer.model.results.run import Run
from sizer.service.runs.overviews import overview_of
from sizer.service.runs.records import Runs


def run_view(runs: Runs, run: Run) -> RunView:
    """Also of an infeasible run, whose report gives the reasons."""
    if run.finished_at is None:
        raise ConflictError(f"The run has no result: its status is {run.status}.", code="no_design")
    overview = overview_of(
        run.request, run, lambda: runs.prepare(run.request).problem(), lambda: runs.placement(run.id)
    )
    return RunView(run, overview.behaviours, overview.hosts)


def stored_view(runs: Runs, run_id: str) -> RunView | None:
    """From the overview that a large run stores. Its record lists no VMs."""
    if (stored := runs.overview(run_id)) is None:
        return None
    run, overview = stored
    return RunView(run, overview.behaviours, overview.hosts)


def report_html(runs: Runs, run_id: str) -> str:
    return (stored_view(runs, run_id) or run_view(runs, runs.get(run_id, brief=True))).html()


def bom_xlsx(runs: Runs, run_id: str) -> bytes:
    return bom_tables.bom_xlsx(runs.designed(run_id))
