"""Stored studies of every kind: a request, a result, and links to the records that they rest on."""

import json
from typing import Any, TypeVar

from sqlalchemy import Connection, RowMapping, Select, select

from sizer.model.base import Model
from sizer.model.garbage import collection_paused
from sizer.model.results.findings import Finding
from sizer.model.results.records import Links, Page, Study, StudyQuery, StudyStatus, now
from sizer.model.version import ENGINE_VERSION
from sizer.store import rows
from sizer.store.tables import (
    inventories,
    jobs,
    quotes,
    runs,
    studies,
    study_inventories,
    study_quotes,
    study_runs,
)

Kind = TypeVar("Kind", bound=Study)


def add(connection: Connection, kind: str, study: Study, request: Model, links: Links) -> None:
    fields = rows.pick(study, rows.JOB_RECORD_FIELDS)
    rows.append(connection, studies, **fields, kind=kind, request=request.model_dump_json(exclude_unset=True))
    link(connection, study.id, links)


def link(connection: Connection, study_id: str, links: Links) -> None:
    for table, target, what, ids in (
        (study_runs, runs, "run", links.runs),
        (study_inventories, inventories, "inventory", links.inventories),
        (study_quotes, quotes, "quote", links.quotes),
    ):
        linked = connection.scalars(select(table.c[f"{what}_id"]).filter_by(study_id=study_id))
        for record_id in sorted(set(ids) - set(linked)):
            rows.one(connection, select(target.c.id).filter_by(id=record_id), what, record_id)
            connection.execute(table.insert(), {"study_id": study_id, f"{what}_id": record_id})


def finish(
    connection: Connection,
    study_id: str,
    status: StudyStatus,
    *,
    result: Model | None = None,
    failure: Finding | None = None,
) -> None:
    connection.execute(
        studies.update().filter_by(id=study_id),
        {
            "status": status,
            "result": result and result.model_dump_json(),
            "failure": failure and failure.model_dump_json(),
            "finished_at": now(),
            "engine_version": ENGINE_VERSION,
        },
    )


@collection_paused()
def get(connection: Connection, kind: str, study_id: str, record: type[Kind]) -> Kind:
    statement = _of_kind(kind, studies.c.request, studies.c.result).where(studies.c.id == study_id)
    row = rows.one(connection, statement, kind.replace("_", " "), study_id)
    content = json.loads(row["result"] or "{}") | {"request": json.loads(row["request"])}
    return record.model_validate(content | _fields(row))


def page(connection: Connection, kind: str, query: StudyQuery) -> Page[Study]:
    statement = _of_kind(kind).where(*rows.matching(studies, query, "status"))
    for table, column in ((study_runs, "run_id"), (study_inventories, "inventory_id")):
        if (record_id := getattr(query, column)) is not None:
            statement = statement.where(
                studies.c.id.in_(select(table.c.study_id).where(table.c[column] == record_id))
            )
    return rows.page(connection, statement, studies.c.seq, query, lambda row: Study(**_fields(row)))


def _of_kind(kind: str, *more: Any) -> Select[Any]:
    columns = [studies.c[name] for name in (*rows.JOB_RECORD_FIELDS, "seq", "failure")]
    joined = studies.outerjoin(jobs, jobs.c.id == studies.c.id)
    return select(*columns, jobs.c.progress, *more).select_from(joined).where(studies.c.kind == kind)


def _fields(row: RowMapping) -> dict[str, Any]:
    documents = {name: json.loads(row[name] or "null") for name in ("failure", "progress")}
    return rows.pick(row, rows.JOB_RECORD_FIELDS) | documents
