"""The speed of studies and of joined orders, as ratios of CPU time. Exits with 1 if a target is missed.

Usage: python -m benchmarks.studies [EXPORT...]
"""

import gc
import statistics
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from fastapi.testclient import TestClient

from benchmarks.estates import workloads
from benchmarks.inventory_read import workbook
from benchmarks.reseller import with_more_parts
from benchmarks.run_page import page_against_record
from benchmarks.speed import LOOPBACK, alone, misses, peak_gib, report
from sizer.api.app import create_app
from sizer.inventory import read_inventory, to_workloads
from sizer.judge.request.defaults import resolve
from sizer.model.request.sizing import SizingRequest
from sizer.optimizer import optimize
from sizer.service.core import Service
from sizer.service.settings import Settings
from sizer.store.catalog_files import shipped_catalog

# From these quantities on, every hardware part costs this share of its price.
BREAKS = ((20, Decimal("0.95")), (60, Decimal("0.9")))
_HARDWARE = ("chassis", "cpus", "dimms", "drives", "nics", "switches")
WEB = {"name": "web", "count": 10, "vcpus": 2, "memory_gib": 8, "storage_gib": 50}
_HOST = {"chassis": "dell-r660", "cpu": "xeon-gold-6430", "sockets": 2, "dimm": "ddr5-32", "dimm_count": 16}
_IO = {"drive": "micron-7500-pro-3840", "drive_count": 4, "nic": "nvidia-cx6lx-2x25"}
INSTALLED = {"platform": "proxmox-ceph", "scheme": "replica-3", "groups": [{"nodes": 3} | _HOST | _IO]}
IMPOSSIBLE = (
    ("thresholds.max_network_utilization", 1e-6, {}),
    ("thresholds.max_network_utilization", 0.01, {}),
    ("slo.storage_p99_ms", 0.01, {}),
    ("thresholds.memory_reserve_share", 0.95, {"memory_gib": 512}),
)


def posted(http: TestClient, path: str, body: dict) -> tuple[float, dict]:
    started = time.process_time()
    answer = http.post(f"/v1/{path}", json=body).json()
    return time.process_time() - started, answer


def against_sizing(http: TestClient, sizing: dict, path: str, body: dict) -> tuple[float, float, dict]:
    """Seconds, and their ratio to the median of two sizings before and two after, as one varies much."""
    before = [posted(http, "runs", sizing)[0] for _ in range(2)]
    seconds, answer = posted(http, path, body)
    after = [posted(http, "runs", sizing)[0] for _ in range(2)]
    return seconds, seconds / statistics.median(before + after), answer


def uploaded(http: TestClient, name: str, content: bytes) -> dict:
    return {"inventory_id": http.post("/v1/inventories", files={"file": (name, content)}).json()["id"]}


def with_price_breaks(http: TestClient) -> str:
    """Publishes it beside the current catalog, and gives its version."""
    catalog = http.get("/v1/catalogs/current").json()
    current = catalog["version"]
    for price in (part["price"] for kind in _HARDWARE for part in catalog[kind]):
        amount = Decimal(price["amount"])
        price["breaks"] = [{"min_quantity": n, "amount": f"{amount * share:.2f}"} for n, share in BREAKS]
    version = http.post("/v1/catalogs", json=catalog).raise_for_status().json()["version"]
    http.post(f"/v1/catalogs/{current}/activate").raise_for_status()
    return str(version)


def of_export(http: TestClient, path: Path, breaks_version: str) -> None:
    estate = uploaded(http, path.name, path.read_bytes())
    posted(http, "runs", estate)
    seconds, ratio, decision = against_sizing(http, estate, "decisions", estate)
    if decision["status"] == "completed":
        report(f"A decision on {path.name}", f"{seconds:.0f} s, {ratio:.1f} default sizings", ratio <= 10)
    else:
        report(f"A decision on {path.name}", f"Not made: {decision.get('code', decision['status'])}")
    kept = estate | {"inventory": {"keep_clusters": True}}
    for words, joined in (
        ("one node build", {"limits": {"max_builds": 1}}),
        ("two price breaks on every part", {"catalog_version": breaks_version}),
    ):
        seconds, ratio, run = against_sizing(http, kept, "runs", kept | joined)
        gap = run["gap"]
        measured = f"{seconds:.0f} s, {ratio:.1f} times the run without; " + (
            run["status"] if gap is None else f"gap {gap:.1%}"
        )
        report(f"Its own clusters, with {words}", measured, gap is not None and gap <= 0.005 and ratio <= 20)


def _on_many_parts(times: int, path: Path | None) -> tuple[float, str, float]:
    """With default settings. It is the process's first run, so the tables of parts are built in this time."""
    catalog = with_more_parts(shipped_catalog(), times)
    if path:
        request, inventory = (
            SizingRequest(inventory_id="export"),
            read_inventory([(path.name, path.read_bytes())]),
        )
        imported, _ = to_workloads(inventory, request, catalog)
    else:
        request, imported = SizingRequest.model_validate({"workloads": workloads(1, 212)}), ()
    started = time.process_time()
    status = optimize(resolve(request, catalog, imported)).outcome.status
    return time.process_time() - started, status, peak_gib()


def many_parts(path: Path | None) -> None:
    (shipped_s, _, _), (seconds, status, gib) = (alone(_on_many_parts, times, path) for times in (1, 10))
    report(
        f"{path.name if path else '212 generated VMs'} with ten times the CPUs, drives and chassis",
        f"{status} in {seconds:.0f} s, {seconds / shipped_s:.1f} times the shipped catalog's; {gib:.2f} GiB",
        status == "optimal" and seconds <= 10 * shipped_s and gib < 1,
    )


def impossible_expansions(http: TestClient) -> None:
    posted(http, "runs", {"workloads": [WEB]})
    sizing_s, _ = posted(http, "runs", {"workloads": [WEB]})
    slowest_s, named = 0.0, 0
    for setting, value, workload in IMPOSSIBLE:
        section, field = setting.split(".")
        request = {"workloads": [WEB | workload], section: {field: value}}
        seconds, study = posted(http, "expansions", {"request": request, "installed": INSTALLED})
        slowest_s = max(slowest_s, seconds)
        named += study["outcome"] == "infeasible" and setting in study["summary"]
    ratio = slowest_s / sizing_s
    report(
        "Expansions for ten VMs under impossible thresholds",
        f"{named} of {len(IMPOSSIBLE)} infeasible and named; at most {ratio:.1f} times their sizing",
        named == len(IMPOSSIBLE) and ratio <= 1,
    )


def at_scale(http: TestClient, settings: Settings) -> None:
    small, large = (uploaded(http, "estate.xlsx", workbook(vms)) for vms in (20_000, 100_000))
    finance_at_scale(http, small, large)
    run_ids = (posted(http, "runs", asked)[1]["id"] for asked in ({"workloads": [WEB]}, large))
    page_against_record(settings, *run_ids)


def finance_at_scale(http: TestClient, small: dict, large: dict) -> None:
    """The smaller report is made before and after the larger, as a machine's speed drifts over minutes."""

    def seconds(estate: dict) -> float:
        gc.collect()
        taken_s, study = posted(http, "finance-reports", estate)
        if study["status"] != "completed":
            sys.exit("A finance report did not complete.")
        return taken_s

    before_s, large_s, after_s = map(seconds, (small, large, small))
    ratio = 2 * large_s / (before_s + after_s)
    report("A finance report on 100,000 VMs", f"{large_s:.0f} s, {ratio:.1f} times 20,000", ratio <= 5.5)


def main() -> None:
    print("| Work | CPU time | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        app, settings = create_app(), Settings(database_url=f"sqlite:///{folder}/db", workers=0, wait_s=600)
        with (
            Service(settings) as app.state.service,
            TestClient(app, "http://localhost", client=LOOPBACK) as http,
        ):
            version = with_price_breaks(http)
            exports = list(map(Path, sys.argv[1:]))
            for path in exports:
                of_export(http, path, version)
            for path in exports or [None]:
                many_parts(path)
            impossible_expansions(http)
            at_scale(http, settings)
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
