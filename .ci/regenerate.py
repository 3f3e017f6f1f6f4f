"""Brings the migrations, the OpenAPI document and the newest schema's sample database up to date."""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from fastapi.testclient import TestClient
from migration import write_revision
from openapi_changes import breaking_changes

from sizer.api.app import create_app
from sizer.model.request.sizing import SizingRequest
from sizer.service.access import LOCAL
from sizer.service.core import Service
from sizer.service.runs import solving
from sizer.service.settings import Settings
from sizer.store.schema import known_revisions

ROOT = Path(__file__).parent.parent
DOCUMENT = ROOT / "docs" / "openapi.json"
SAMPLES = ROOT / "tests" / "store" / "released"


def write_openapi(app, amend):
    document = app.openapi()
    if not amend and (broken := breaking_changes(json.loads(DOCUMENT.read_text()), document)):
        sys.exit("These changes would break clients:\n" + "\n".join(broken))
    DOCUMENT.write_text(json.dumps(document, indent=1, sort_keys=True) + "\n")


def examples(document):
    """Each example of a request that makes a record, so that every kind of study is in the sample."""
    for path, operations in document["paths"].items():
        post = operations.get("post", {})
        if "201" in post.get("responses", {}) and "{" not in path:
            body = post.get("requestBody", {}).get("content", {}).get("application/json", {})
            yield from ((path, example["value"]) for example in body.get("examples", {}).values())


def fill(app, service):
    """Makes a record of every kind, and gives what the API says of each."""
    app.state.service = service
    client = TestClient(app, "http://localhost", client=("127.0.0.1", 1))
    with client:
        sheet = client.get("/v1/inventories/template.csv").content
        inventory = client.post("/v1/inventories", files={"file": ("estate.csv", sheet)}).headers["Location"]
        request = {
            "inventory_id": inventory.rpartition("/")[2],
            "platforms": ["proxmox-ceph"],
            "tags": ["sample"],
        }
        # Only a large run would store an overview.
        with patch.object(solving, "OVERVIEW_FROM_VMS", 1):
            answer = client.post("/v1/runs", json=request, headers={"Idempotency-Key": "sample"})
        run = answer.headers["Location"]
        answers = [client.post(path, json=body) for path, body in examples(app.openapi())]
    queued = service.runs.submit(SizingRequest.model_validate(request), LOCAL)
    # The key is revoked, so the sample holds no live credential.
    service.access.create_key("sample", "read", LOCAL)
    service.access.revoke_key("sample", LOCAL)
    client.headers["Authorization"] = f"Bearer {service.access.create_key('reader', 'admin', LOCAL)}"
    paths = [
        f"/v1/catalogs/{service.catalogs.get().version}",
        inventory,
        f"{inventory}/content",
        run,
        f"{run}/placement",
        f"/v1/runs/{queued}",
        "/v1/runs",
        *(answer.headers["Location"] for answer in answers if answer.status_code == 201),
    ]
    records = {path: client.get(path).raise_for_status().json() for path in paths}
    service.access.revoke_key("reader", LOCAL)
    return records


def write_sample(app, amend):
    revisions = known_revisions()
    sample = SAMPLES / f"{revisions[-1]}.sql"
    if sample.exists() and not amend:
        return
    with tempfile.TemporaryDirectory() as folder:
        with Service(Settings(database_url=f"sqlite:///{folder}/db", workers=0, wait_s=600)) as service:
            records = fill(app, service)
        with closing(sqlite3.connect(f"{folder}/db")) as connection:
            dump = "\n".join(connection.iterdump())
    SAMPLES.mkdir(exist_ok=True)
    for stale in [file for file in SAMPLES.iterdir() if file.stem not in revisions]:
        stale.unlink()
    sample.write_text(dump + "\n")
    sample.with_suffix(".json").write_text(json.dumps(records, separators=(",", ":")) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("message", nargs="?", help="what a new revision does")
    parser.add_argument(
        "--amend",
        action="store_true",
        help="replace the newest revision and allow breaking changes: only before a release",
    )
    arguments = parser.parse_args()
    write_revision(arguments.message, arguments.amend)
    app = create_app()
    write_openapi(app, arguments.amend)
    write_sample(app, arguments.amend)


if __name__ == "__main__":
    main()
