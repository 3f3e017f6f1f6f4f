"""Brings a database to this release's schema."""

import time
from importlib.resources import files
from typing import TYPE_CHECKING

from sqlalchemy import Connection, exc, inspect

from sizer.model.refusals import UnavailableError
from sizer.store.database import LOCK_WAIT_S, Database

if TYPE_CHECKING:
    from alembic.config import Config


def known_revisions() -> list[str]:
    """Oldest first. A file is named for its revision, so the usual start need not load Alembic."""
    names = (file.name for file in (files("sizer.migrations") / "versions").iterdir())
    return sorted(name.removesuffix(".py") for name in names if name[0].isdigit() and name.endswith(".py"))


def revision_of(connection: Connection) -> str | None:
    """Refuses a schema that this release does not know."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision is not None and revision not in known_revisions():
        raise UnavailableError(
            f"The database has schema {revision}, from a newer release of Sizer or another program, and was "
            "left untouched. Upgrade Sizer, or set SIZER_DATABASE_URL to another database.",
            code="unknown_schema",
        )
    return revision


def check_current(database: Database) -> None:
    """Another process may have upgraded or emptied the database since this one started."""
    with database.read() as connection:
        if revision_of(connection) != known_revisions()[-1]:
            raise UnavailableError("The database is not at this release's schema. Restart Sizer.")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("sizer.migrations")).replace("%", "%%"))
    return config


def migrate(database: Database, target: str | None = None) -> None:
    target = target or known_revisions()[-1]
    with database.read() as connection:
        revision = revision_of(connection)
    try:
        if revision != target:
            _upgrade(database, target)
    except UnavailableError as error:
        if revision is None or error.code not in ("disk_full", "disk_error"):
            raise
        raise UnavailableError(
            f"{error.detail} It must be upgraded before this release can read it. To go on elsewhere, "
            "copy it with `sizer db backup FILE` and set SIZER_DATABASE_URL to the copy.",
            code=error.code,
        ) from error
    if database.is_sqlite:
        _use_wal(database)


def _upgrade(database: Database, target: str) -> None:
    from alembic import command

    if not database.is_sqlite:
        with database.write() as connection:
            command.upgrade(alembic_config(connection), target)
        return
    with database.connect() as connection:
        # With foreign keys on, SQLite's way of altering a table deletes the rows that refer to it.
        connection.detach()
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        command.upgrade(alembic_config(connection), target)
        connection.commit()


def _use_wal(database: Database) -> None:
    deadline = time.monotonic() + LOCK_WAIT_S
    with database.connect() as connection:
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except exc.OperationalError as error:
                # This statement ignores the busy timeout when several processes start at once.
                if "locked" not in str(error.orig) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
