"""Stored inventories."""

import json

from sqlalchemy import Connection, RowMapping, select

from sizer.model.garbage import collection_paused
from sizer.model.inventory import Inventory
from sizer.model.results.records import Page, RecordQuery
from sizer.model.stored_inventory import InventoryRecord
from sizer.store import rows
from sizer.store.tables import inventories, inventory_documents


def add(connection: Connection, record: InventoryRecord, inventory: Inventory) -> None:
    facts = record.model_dump_json(exclude=set(rows.RECORD_FIELDS))
    rows.append(connection, inventories, **rows.pick(record, rows.RECORD_FIELDS), facts=facts)
    connection.execute(
        inventory_documents.insert(), {"inventory_id": record.id, "content": inventory.model_dump_json()}
    )


def get(connection: Connection, inventory_id: str) -> InventoryRecord:
    statement = select(inventories).filter_by(id=inventory_id)
    return _record(rows.one(connection, statement, "inventory", inventory_id))


@collection_paused()
def content(connection: Connection, inventory_id: str) -> Inventory:
    statement = select(inventory_documents).filter_by(inventory_id=inventory_id)
    return Inventory.model_validate_json(
        rows.one(connection, statement, "inventory", inventory_id)["content"]
    )


def page(connection: Connection, query: RecordQuery) -> Page[InventoryRecord]:
    statement = select(inventories).where(*rows.matching(inventories, query))
    return rows.page(connection, statement, inventories.c.seq, query, _record)


def _record(row: RowMapping) -> InventoryRecord:
    return InventoryRecord.model_validate(rows.pick(row, rows.RECORD_FIELDS) | json.loads(row["facts"]))
