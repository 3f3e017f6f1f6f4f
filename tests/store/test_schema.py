import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sizer.model.refusals import UnavailableError
from sizer.store.schema import known_revisions
from sizer.store.tables import metadata
from tests.service_kit import finished

RELEASED = Path(__file__).parent / "released"
REGENERATE = "run .ci/regenerate.py; see docs/development.md"


@pytest.mark.every_database
def test_models_and_migrations_agree(service):
    with service.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == [], REGENERATE


def missing_from(now, then, path=""):
    """What a record said then and no longer says. New fields are welcome."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [gone for key in then for gone in missing_from(now.get(key, ...), then[key], f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [gone for pair in zip(now, then, strict=True) for gone in missing_from(*pair, f"{path}[]")]
    return [] if now == then else [path]


@pytest.mark.parametrize("revision", known_revisions())
def test_a_released_database_migrates_with_every_record_intact(
    revision, tmp_path, make_service, make_client, caller
):
    sample = RELEASED / f"{revision}.sql"
    assert sample.exists(), REGENERATE
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(sample.read_text())
        [(queued,)] = connection.execute("SELECT id FROM jobs")
    service = make_service(database_url=f"sqlite:///{tmp_path}/old.db")
    start, service.jobs.start = service.jobs.start, lambda: None
    client = make_client(service)
    assert client.get("/v1/runs").status_code == 401
    client.headers["Authorization"] = f"Bearer {service.access.create_key('new', 'read', caller)}"
    for path, then in json.loads(sample.with_suffix(".json").read_text()).items():
        assert missing_from(client.get(path).json(), then) == [], path
        if "/runs/" in path and then.get("cost"):
            assert f"{float(then['cost']['total']):,.0f}" in client.get(f"{path}/report.html").text
    start()
    assert service.runs.get(finished(service, queued)).status == "optimal"


@pytest.mark.every_database
def test_a_newer_schema_is_refused_by_new_and_running_processes(service, make_service):
    with service.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999_future'")
    for action in (make_service, service.check_ready):
        with pytest.raises(UnavailableError, match="9999_future, from a newer release"):
            action()


def test_a_newer_database_is_left_byte_for_byte(tmp_path, make_service):
    file = tmp_path / "newer.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("CREATE TABLE alembic_version AS SELECT '9999_future' AS version_num")
    before = file.read_bytes()
    with pytest.raises(UnavailableError):
        make_service(database_url=f"sqlite:///{file}")
    assert file.read_bytes() == before


@pytest.mark.every_database
def test_processes_that_start_together_seed_once(backend, tmp_path, request, monkeypatch):
    empty = f"sqlite:///{tmp_path}/new/sizer.db"
    if backend == "postgresql":
        empty = request.getfixturevalue("postgresql").create("started_together")
    monkeypatch.setenv("SIZER_DATABASE_URL", empty)
    command = [sys.executable, "-m", "sizer.cli", "catalog", "list", "--json"]
    starters = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(starter.communicate()[0]) for starter in starters)
    assert first == second
    assert len(first["items"]) == 1
