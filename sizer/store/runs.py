"""Stored runs."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, RowMapping, bindparam, select

from sizer.model.garbage import collection_paused
from sizer.model.request.design import Placement
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.outcome import Outcome, Progress
from sizer.model.results.overview import Overview
from sizer.model.results.records import Opening, Page, now
from sizer.model.results.run import Run, RunQuery, RunSummary
from sizer.model.search import Search
from sizer.model.version import ENGINE_VERSION
from sizer.store import annotations, quotes, rows
from sizer.store.tables import jobs, run_documents, run_labels, run_overviews, runs

_LISTED = (*rows.RECORD_FIELDS, "status", "external_ref", "inventory_id", "catalog_version", "order_status")
_ROW = (
    select(runs, jobs.c.progress)
    .select_from(runs.outerjoin(jobs, jobs.c.id == runs.c.id))
    .where(runs.c.id == bindparam("id"))
)


def add(connection: Connection, run: Run, given: SizingRequest) -> None:
    """Stores a run that has no outcome yet, but for its warnings and what was asked."""
    seq = rows.append(
        connection,
        runs,
        **rows.pick(run, rows.JOB_RECORD_FIELDS),
        external_ref=run.external_ref,
        inventory_id=run.request.inventory_id,
        summary=json.dumps({"tags": run.tags, "warning_count": len(run.warnings)}),
    )
    documents = {
        "given_request": given.model_dump_json(exclude_unset=True),
        "request": run.request.model_dump_json(),
        "outcome": run.model_dump_json(include={"status", *Opening.model_fields}),
    }
    connection.execute(run_documents.insert(), {"run_id": run.id, **documents})
    _label(connection, seq, "tag", run.tags)
    quotes.link_run(connection, run.id, run.request.quote_ids)


def finish(
    connection: Connection,
    run_id: str,
    outcome: Outcome,
    placement: Placement | None = None,
    overview: Overview | None = None,
) -> Outcome:
    """Gives the outcome as it was stored."""
    row = rows.one(connection, select(runs).filter_by(id=run_id), "run", run_id)
    if not outcome.asked and (queued := _document(connection, run_id, "outcome")):
        # A run that failed or was cancelled keeps what was known when it was queued.
        opening = Outcome.model_validate_json(queued).model_dump(include=set(Opening.model_fields))
        outcome = outcome.model_copy(update=opening)
    platforms = sorted({cluster.design.platform for cluster in outcome.clusters})
    summary = json.loads(row["summary"]) | {
        "gap": outcome.gap,
        "warning_count": len(outcome.warnings),
        "cost": outcome.cost,
        "platforms": platforms,
        "nodes": sum(cluster.design.nodes for cluster in outcome.clusters) or None,
    }
    connection.execute(
        runs.update().filter_by(id=run_id),
        {
            "status": outcome.status,
            "summary": to_json(summary).decode(),
            "finished_at": now(),
            # A queued run can outlive an upgrade.
            "engine_version": ENGINE_VERSION,
        },
    )
    connection.execute(
        run_documents.update().filter_by(run_id=run_id),
        {"outcome": outcome.model_dump_json(), "placement": placement and placement.model_dump_json()},
    )
    if overview:
        connection.execute(run_overviews.insert(), {"run_id": run_id, "overview": overview.model_dump_json()})
    _label(connection, row["seq"], "platform", platforms)
    return outcome


def _label(connection: Connection, seq: int, kind: str, values: Iterable[str]) -> None:
    if labels := [{"kind": kind, "value": value, "run_seq": seq} for value in set(values)]:
        connection.execute(run_labels.insert(), labels)


def exists(connection: Connection, run_id: str) -> bool:
    return connection.scalar(select(runs.c.seq).filter_by(id=run_id)) is not None


@collection_paused()
def get(connection: Connection, run_id: str, *, brief: bool = False) -> Run:
    """`brief` leaves out the alternatives' designs, each of which lists every VM again."""
    request = SizingRequest.model_validate_json(_document(connection, run_id, "request"))
    text = _document(connection, run_id, "outcome")
    outcome = Outcome.model_validate_json(_without_other_designs(text) if brief else text) if text else None
    return with_documents(connection, run_id, request, outcome)


def with_documents(
    connection: Connection, run_id: str, request: SizingRequest, outcome: Outcome | None
) -> Run:
    """For a caller that has the run's documents already."""
    row = rows.one(connection, _ROW.params(id=run_id), "run", run_id)
    return Run(
        **dict(outcome or ()) | rows.pick(row, rows.JOB_RECORD_FIELDS),
        tags=request.tags,
        external_ref=row["external_ref"],
        request=request,
        progress=row["progress"] and Progress.model_validate_json(row["progress"]),
    )


def overview(connection: Connection, run_id: str) -> Overview | None:
    text = connection.scalar(select(run_overviews.c.overview).filter_by(run_id=run_id))
    return Overview.model_validate_json(text) if text else None


def catalog_version(connection: Connection, run_id: str) -> str:
    return str(rows.one(connection, _ROW.params(id=run_id), "run", run_id)["catalog_version"])


def _without_other_designs(outcome: str) -> str:
    document = json.loads(outcome)
    for alternative in document.get("alternatives", ()):
        alternative.pop("designs", None)
    return json.dumps(document)


def given_request(connection: Connection, run_id: str) -> SizingRequest:
    return SizingRequest.model_validate_json(_document(connection, run_id, "given_request"))


def placement(connection: Connection, run_id: str) -> Placement:
    return Placement.model_validate_json(_document(connection, run_id, "placement") or "{}")


def _document(connection: Connection, run_id: str, column: str) -> Any:
    statement = select(run_documents.c[column]).filter_by(run_id=run_id)
    return rows.one(connection, statement, "run", run_id)[column]


def page(connection: Connection, query: RunQuery) -> Page[RunSummary]:
    searching = isinstance(query, Search)
    named = (
        [rows.holds(runs.c.external_ref, query.name), _tagged(query.name)] if searching and query.name else []
    )
    statement = select(runs).where(
        *rows.matching(runs, query, "status", "external_ref", "inventory_id", also_named=named)
    )
    if searching and query.tag:
        statement = statement.where(_tagged(query.tag))
    statement = statement.add_columns(annotations.NEWEST_STATUS.label("order_status"))
    if query.order_status is not None:
        statement = statement.where(annotations.NEWEST_STATUS.is_not_distinct_from(query.order_status))
    seq = runs.c.seq
    for kind, value in (("platform", query.platform), ("tag", None if searching else query.tag)):
        if value is not None:
            label = run_labels.alias(kind)
            statement = statement.join(label, label.c.run_seq == runs.c.seq)
            statement = statement.where(label.c.kind == kind, label.c.value == value)
            seq = label.c.run_seq
    return rows.page(connection, statement, seq, query, _summary)


def _tagged(text: str) -> ColumnElement[bool]:
    tags = select(run_labels.c.run_seq).where(
        run_labels.c.kind == "tag", rows.holds(run_labels.c.value, text)
    )
    return runs.c.seq.in_(tags)


def _summary(row: RowMapping) -> RunSummary:
    return RunSummary.model_validate(rows.pick(row, _LISTED) | json.loads(row["summary"]))
