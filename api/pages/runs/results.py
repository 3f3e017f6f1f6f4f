"""A run: its progress, its report, its placement, and what can be asked next."""

from collections.abc import Container, Iterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from sizer.exports.tables import Column, Table
from sizer.judge.request.defaults import with_changes
from sizer.model.errors import NotFoundError
from sizer.model.inventory import Inventory
from sizer.model.request.inventory_options import Exclusion
from sizer.model.results.records import StudyQuery
from sizer.model.results.run import Run
from sizer.model.studies.comparison import ComparisonRequest
from sizer.service.runs.exports import run_view, stored_view
from sizer.service.runs.savings import find_savings, request_with_saving
from sizer.service.studies.comparison import COMPARISON

from ...access import needs
from ...dependencies import CallerDep, ServiceDep
from ..forms.sizing import CLASSES
from ..rendering import redirect, render
from ..session import Posted
from ..studies.shared import STUDIES, cancelling

router = APIRouter(prefix="/runs/{id}")
_MOST_TOLERATED = 8
_VMS_A_PAGE = 500
_WHY_UNPLACED: dict[Exclusion | None, str] = {
    "powered_off": "Powered off, so it needs no host.",
    "template": "A template, so it needs no host.",
    "placeholder": "An SRM placeholder, which is not sized.",
    "infrastructure": "An infrastructure VM of today's platform, which is not sized.",
    "no_resources": "The export gives it no vCPUs or no memory.",
}


def _next_tolerance(run: Run) -> int | None:
    nodes = max(run.request.tolerate.nodes + 1, 2)
    return nodes if nodes <= _MOST_TOLERATED else None


@router.get("")
def show_run(id: str, request: Request, service: ServiceDep) -> Response:
    view = stored_view(service.runs, id)
    run = view.record if view else service.runs.get(id, brief=True)
    if run.finished_at is None:
        unit = "W" if run.request.objective == "power" else service.catalogs.get(run.catalog_version).currency
        return render(request, "progress.html", record=run, noun="Run", unit=unit)
    query = StudyQuery(run_id=id, limit=3)
    return render(
        request,
        "run.html",
        view=view or run_view(service.runs, run),
        marks=service.orders.of_run(id),
        next_tolerance=_next_tolerance(run),
        studies=[(each, study) for each in STUDIES for study in service.studies.page(each.kind, query).items],
    )


@router.post("/cancel", openapi_extra=needs("size"))
def cancel_run(id: str, _: Posted, service: ServiceDep) -> Response:
    with cancelling():
        service.runs.cancel(id)
    return redirect(f"/runs/{id}")


@router.post("/tolerance", openapi_extra=needs("size"))
def compare_tolerance(id: str, _: Posted, service: ServiceDep, caller: CallerDep) -> Response:
    run = service.runs.get(id, brief=True)
    now, wanted = run.request.tolerate.nodes, _next_tolerance(run) or _MOST_TOLERATED
    asked = ComparisonRequest(
        name=f"N+{wanted} for {run.name}"[:300] if run.name else None,
        base_run_id=id,
        vary={"tolerate.nodes": tuple(range(now, wanted + 1))},
    )
    return redirect(f"/comparisons/{service.studies.submit(COMPARISON, asked, caller)}")


@router.post("/mends/{place}", openapi_extra=needs("size"))
def apply_fix(id: str, place: int, _: Posted, service: ServiceDep, caller: CallerDep) -> Response:
    fixes = service.runs.get(id, brief=True).relaxations
    if not 0 <= place < len(fixes):
        raise NotFoundError("The run offers no such fix.")
    fixed = with_changes(service.runs.repeat_of(id), fixes[place].changes)
    return redirect(f"/runs/{service.runs.submit(fixed, caller)}")


@router.post("/savings", openapi_extra=needs("size"))
def show_savings(id: str, request: Request, _: Posted, service: ServiceDep) -> Response:
    found = find_savings(service.runs, service.interactive, id)
    return render(request, "savings.html", run=service.runs.get(id, brief=True), found=found)


@router.post("/savings/{kind}", openapi_extra=needs("size"))
def apply_saving(id: str, kind: str, _: Posted, service: ServiceDep, caller: CallerDep) -> Response:
    return redirect(f"/runs/{service.runs.submit(request_with_saving(service.runs, id, kind), caller)}")


def _unplaced(run: Run, inventory: Inventory | None, placed: Container[str]) -> Iterator[tuple[str, str]]:
    """The names that a user may look for in vain, each with the reason."""
    yield from ((x.name, _WHY_UNPLACED["powered_off"]) for x in run.request.workloads if not x.running)
    if inventory:
        for vm in inventory.vms:
            if vm.name not in placed:
                yield (
                    vm.name,
                    _WHY_UNPLACED.get(vm.excluded, "Not placed under this name: see the run's rules."),
                )
        yield from (
            (host.name, "A host of the inventory. The design names its own hosts.")
            for host in inventory.hosts
        )


@router.get("/placement")
def show_placement(
    id: str,
    request: Request,
    service: ServiceDep,
    q: str = "",
    cluster: str = "",
    host: str = "",
    page: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    run, text = service.runs.get(id, brief=True), q.strip().casefold()
    placed = [
        (each.name, node, vm)
        for each in service.runs.placement(id).clusters
        for node in each.hosts
        for vm in node.vms
    ]
    shown = [row for row in placed if cluster in ("", row[0]) and host in ("", row[1].name)]
    # A whole name comes first, or host-1 would bring host-10 with it.
    found = (
        [row for row in shown if text == row[1].name.casefold()]
        or [row for row in shown if text in row[2].name.casefold()]
        or [row for row in shown if text in row[1].name.casefold()]
    )
    rows = [
        (vm.name, CLASSES[vm.workload_class], name, node.name, vm.vcpus, vm.memory_gib)
        for name, node, vm in found
    ]
    unplaced = []
    if text:
        reasons = _unplaced(run, service.runs.inventory_of(run.request), {vm.name for *_, vm in placed})
        unplaced = [(name, why) for name, why in reasons if text in name.casefold()]
    columns = (
        *(Column(name) for name in ("VM", "Class", "Cluster", "Host")),
        Column("vCPUs", "count"),
        Column("Memory, GiB", "number"),
    )
    end = page * _VMS_A_PAGE
    return render(
        request,
        "placement.html",
        run=run,
        table=Table("Placement", columns, rows[end - _VMS_A_PAGE : end]),
        unplaced=Table("Not placed", (Column("Name"), Column("Why")), unplaced[:_VMS_A_PAGE]),
        unplaced_count=len(unplaced),
        count=len(rows),
        q=q,
        cluster=cluster,
        host=host,
        page=page,
        has_more=end < len(rows),
    )
