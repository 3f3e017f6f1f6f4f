"""Sizing and evaluating."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from sizer.exports.bom_csv import bom_csv
from sizer.model.request.design import Placement
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.outcome import Evaluation
from sizer.model.results.records import Page
from sizer.model.results.run import EvaluationRequest, Run, RunQuery, RunSummary
from sizer.service.runs.records import Handover

from ..access import needs
from ..dependencies import (
    CallerDep,
    Cascade,
    CreatorDep,
    ServiceDep,
    WaiterDep,
    accepted,
    download,
    downloads,
)

router = APIRouter(prefix="/v1", tags=["runs"])
_RUNS = "/v1/runs"
EXAMPLE_REQUEST = {
    "name": "refresh",
    "workloads": [
        {
            "name": "web",
            "class": "stateless",
            "count": 200,
            "vcpus": 4,
            "memory_gib": 16,
            "storage_gib": 100,
            "iops": 50,
        }
    ],
    "platforms": ["proxmox-ceph"],
    "tolerate": {"nodes": 1},
    "slo": {"storage_p99_ms": 10},
}
_EXAMPLE_DESIGN = {
    "platform": "proxmox-ceph",
    "scheme": "ec-2+2",
    "nodes": 6,
    "chassis": "dell-r660",
    "cpu": "xeon-gold-6430",
    "sockets": 2,
    "dimm": "ddr5-64",
    "dimm_count": 16,
    "drive": "samsung-pm893-3840",
    "drive_count": 4,
    "nic": "nvidia-cx6lx-2x25",
}
_EXAMPLE_EVALUATION = {"request": EXAMPLE_REQUEST, "designs": [_EXAMPLE_DESIGN]}


async def _answer(waiter: WaiterDep, service: ServiceDep, submit: Callable[[Handover], str]) -> Run:
    handover = Handover()
    return await waiter.answer(_RUNS, partial(submit, handover), partial(service.runs.handed_over, handover))


@router.post("/runs", status_code=201, responses=accepted(Run), openapi_extra=needs("size"))
async def create_run(
    request: Annotated[SizingRequest, Body(openapi_examples={"refresh": {"value": EXAMPLE_REQUEST}})],
    service: ServiceDep,
    caller: CreatorDep,
    waiter: WaiterDep,
) -> Run:
    """Finds the cheapest design and stores the run. An infeasible request is a run too, not an error."""
    return await _answer(waiter, service, partial(service.runs.submit, request, caller))


@router.get("/runs")
def list_runs(service: ServiceDep, query: Annotated[RunQuery, Query()]) -> Page[RunSummary]:
    """Newest first."""
    return service.runs.page(query)


@router.get("/runs/{id}")
def get_run(id: str, service: ServiceDep) -> Run:
    return service.runs.get(id)


@router.delete("/runs/{id}", status_code=204, openapi_extra=needs("size"))
def delete_run(id: str, service: ServiceDep, caller: CallerDep, cascade: Cascade = False) -> None:
    service.runs.delete(id, caller, cascade=cascade)


@router.post("/runs/{id}/cancel", openapi_extra=needs("size"))
def cancel_run(id: str, service: ServiceDep) -> Run:
    return service.runs.cancel(id)


@router.post("/runs/{id}/rerun", status_code=201, responses=accepted(Run), openapi_extra=needs("size"))
async def rerun(id: str, service: ServiceDep, caller: CreatorDep, waiter: WaiterDep) -> Run:
    """A new run of the request as it was first given, on the current catalog and its defaults."""
    return await _answer(waiter, service, partial(service.runs.rerun, id, caller))


@router.get("/runs/{id}/placement")
def get_placement(id: str, service: ServiceDep) -> Placement:
    return service.runs.placement(id)


@router.get("/runs/{id}/bom.csv", **downloads("text/csv"))
def get_bom_csv(id: str, service: ServiceDep) -> Response:
    return download(bom_csv(service.runs.designed(id)), "text/csv", f"bom-{id}.csv")


@router.post("/evaluations", openapi_extra=needs("size"))
def evaluate_designs(
    asked: Annotated[EvaluationRequest, Body(openapi_examples={"quote": {"value": _EXAMPLE_EVALUATION}})],
    service: ServiceDep,
) -> Evaluation:
    """Judges and prices your own designs by the rules of a run. Nothing is stored."""
    return service.runs.evaluate(asked)
