"""With the server stopped and no room to write, the records can still be read and rescued."""

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from sizer.model.errors import InvalidInputError
from sizer.model.refusals import UnavailableError
from sizer.store.catalog_files import shipped_catalog, write_catalog
from sizer.store.database import Database
from tests.service_kit import sizing_request


@contextmanager
def no_file_beyond(size_bytes):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def run_id(service, caller):
    accepted = service.runs.submit(sizing_request(), caller)
    service.close()
    return accepted


def test_runs_are_listed_on_a_full_disk(run_id, cli):
    with no_file_beyond(0):
        listed = cli("runs", "list")
    assert (listed.exit_code, run_id in listed.stdout) == (0, True)


def test_an_older_database_on_a_full_disk_is_read_from_a_copy(cli, database_url, tmp_path):
    file = Path(database_url.removeprefix("sqlite:///"))
    file.unlink()
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((Path(__file__).parents[1] / "store/released/0001_635bebff.sql").read_text())
        [(stored_id,)] = connection.execute("SELECT id FROM runs LIMIT 1")
    with no_file_beyond(0):
        refused = cli("runs", "list")
    assert "must be upgraded" in refused.stderr
    assert cli("db", "backup", str(tmp_path / "copy.db")).exit_code == 0
    (tmp_path / "copy.db").replace(file)
    assert stored_id in cli("runs", "list").stdout


def test_a_write_is_refused_until_there_is_room(run_id, database_url):
    def rename():
        with database.write() as connection:
            return connection.exec_driver_sql("UPDATE runs SET name = 'renamed'").rowcount

    with closing(Database(database_url)) as database:
        with no_file_beyond(0), pytest.raises(UnavailableError, match="full or read-only"):
            rename()
        assert rename() == 1


CRASH = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("UPDATE runs SET name = 'in the log'")
os._exit(0)
"""


@pytest.mark.parametrize("crashed", [False, True])
def test_a_read_only_disk_is_backed_up_with_what_a_crash_left_in_the_log(
    crashed, run_id, database_url, tmp_path_factory, monkeypatch
):
    if subprocess.run(["sh", "-c", "unshare -rm true"], capture_output=True).returncode:
        pytest.skip("A private mount needs Linux's user namespaces.")
    file, backup = (
        Path(database_url.removeprefix("sqlite:///")),
        tmp_path_factory.mktemp("other") / "backup.db",
    )
    if crashed:
        subprocess.run([sys.executable, "-c", CRASH, file], check=True)
    monkeypatch.setenv("SIZER_DATABASE_URL", database_url)
    script = 'mount --bind -o ro "$0" "$0" && ! touch "$0/probe" && "$1" db backup "$2"'
    sizer = Path(sys.executable).with_name("sizer")
    subprocess.run(["unshare", "-rm", "sh", "-c", script, file.parent, sizer, backup], check=True)
    with closing(sqlite3.connect(backup)) as saved:
        [(saved_id, name)] = saved.execute("SELECT id, name FROM runs")
    assert (saved_id.replace("-", ""), name == "in the log") == (run_id.replace("-", ""), crashed)


@pytest.mark.parametrize("before", [{}, {"prices.csv": "last week's"}])
def test_a_failed_export_leaves_the_folder_as_it_was(before, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    for name, text in before.items():
        (folder / name).write_text(text)
    with no_file_beyond(100):
        failed = cli("catalog", "export", "-o", folder / "prices.csv")
    assert (failed.exit_code, "cannot be written" in failed.stderr) == (2, True)
    assert {file.name: file.read_text() for file in folder.iterdir()} == before


def test_a_catalog_is_written_whole_or_not_at_all(tmp_path):
    catalog = shipped_catalog()
    with no_file_beyond(20_000), pytest.raises(InvalidInputError, match="cannot be written"):
        write_catalog(catalog, tmp_path)
    assert list(tmp_path.iterdir()) == []
