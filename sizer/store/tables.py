"""The tables of records, jobs and access. Documents are JSON text, apart from the rows that lists read."""

from typing import Any

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text

from sizer.store.catalog_tables import catalogs
from sizer.store.columns import UtcTime, metadata, required


def _ordered() -> list[Column[Any]]:
    return [
        required("id", primary_key=True),
        required("seq", BigInteger, unique=True),
        required("created_at", UtcTime, index=True),
        required("created_by"),
    ]


def _job_record() -> list[Column[Any]]:
    return [
        *_ordered(),
        Column("name", Text),
        required("status"),
        required("catalog_version", Text, ForeignKey(catalogs.c.version)),
        required("engine_version"),
        Column("started_at", UtcTime),
        Column("finished_at", UtcTime),
    ]


def _owner(name: str, table: str) -> Column[Any]:
    return required(name, Text, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


inventories = Table("inventories", metadata, *_ordered(), Column("name", Text), required("facts"))
inventory_documents = Table(
    "inventory_documents", metadata, _owner("inventory_id", "inventories"), required("content")
)

runs = Table(
    "runs",
    metadata,
    *_job_record(),
    Column("external_ref", Text),
    Column("inventory_id", Text, ForeignKey("inventories.id")),
    required("summary"),
    Index(None, "status", "seq"),
    Index(None, "external_ref", "seq"),
    Index(None, "inventory_id", "seq"),
)
run_documents = Table(
    "run_documents",
    metadata,
    _owner("run_id", "runs"),
    required("given_request"),
    required("request"),
    Column("outcome", Text),
    Column("placement", Text),
)
# Apart from the documents, so that a large run's page never reads them.
run_overviews = Table("run_overviews", metadata, _owner("run_id", "runs"), required("overview"))
# Tags and chosen platforms. Keyed by the run's place in the list, so that a filtered page is one index range.
run_labels = Table(
    "run_labels",
    metadata,
    required("kind", primary_key=True),
    required("value", primary_key=True),
    required("run_seq", BigInteger, ForeignKey("runs.seq", ondelete="CASCADE"), primary_key=True, index=True),
)

studies = Table(
    "studies",
    metadata,
    *_job_record(),
    required("kind"),
    Column("failure", Text),
    required("request"),
    Column("result", Text),
    Index(None, "kind", "seq"),
)
study_runs = Table(
    "study_runs",
    metadata,
    _owner("study_id", "studies"),
    required("run_id", Text, ForeignKey("runs.id"), primary_key=True, index=True),
)
study_inventories = Table(
    "study_inventories",
    metadata,
    _owner("study_id", "studies"),
    required("inventory_id", Text, ForeignKey("inventories.id"), primary_key=True, index=True),
)

quotes = Table(
    "quotes",
    metadata,
    *_ordered(),
    Column("name", Text),
    Column("corrects", Text, index=True),
    required("summary"),
    required("details"),
    required("given"),
)
run_quotes = Table(
    "run_quotes",
    metadata,
    _owner("run_id", "runs"),
    required("quote_id", Text, ForeignKey("quotes.id"), primary_key=True, index=True),
)
study_quotes = Table(
    "study_quotes",
    metadata,
    _owner("study_id", "studies"),
    required("quote_id", Text, ForeignKey("quotes.id"), primary_key=True, index=True),
)
run_annotations = Table(
    "run_annotations",
    metadata,
    *_ordered(),
    required("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), index=True),
    required("status"),
    Column("order_number", Text),
    Column("note", Text),
    required("warnings"),
)

# One row for each unfinished run or study, with that record's id.
jobs = Table(
    "jobs",
    metadata,
    required("id", primary_key=True),
    required("seq", BigInteger, unique=True),
    required("kind"),
    required("attempts", Integer),
    Column("holder", Text),
    Column("held_until", UtcTime),
    Column("progress", Text),
)
idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    required("created_by", primary_key=True),
    required("key", primary_key=True),
    required("fingerprint"),
    required("record_id", index=True),
)

api_keys = Table(
    "api_keys",
    metadata,
    required("name", primary_key=True),
    required("role"),
    required("secret_sha256", unique=True),
    required("created_at", UtcTime),
    required("created_by"),
    Column("revoked_at", UtcTime),
)
sessions = Table(
    "sessions",
    metadata,
    required("secret_sha256", primary_key=True),
    required("key_name", Text, ForeignKey(api_keys.c.name)),
    required("expires_at", UtcTime),
)
audit_log = Table("audit_log", metadata, *_ordered(), required("action"), required("subject"))
