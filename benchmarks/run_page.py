"""The page of a very large run, against reading its whole record over REST."""

import time
from pathlib import Path

from fastapi.testclient import TestClient

from benchmarks.speed import LOOPBACK, alone, peak_gib, report
from sizer.api.app import create_app
from sizer.service.core import Service
from sizer.service.settings import Settings

MOST_SHARE = 0.1


def _fetched(settings: Settings, warm_up: str, path: str) -> tuple[float, float]:
    """CPU seconds, and the MiB that it adds to the process's peak."""
    app = create_app()
    # Without `with`, the client starts no job threads.
    http = TestClient(app, "http://localhost", client=LOOPBACK)
    with Service(settings) as app.state.service:
        http.get(warm_up).raise_for_status()
        # This sets the peak back to what is in use now.
        Path("/proc/self/clear_refs").write_text("5")
        before_gib, started = peak_gib(), time.process_time()
        http.get(path).raise_for_status()
        return time.process_time() - started, (peak_gib() - before_gib) * 1024


def page_against_record(settings: Settings, small_id: str, large_id: str) -> None:
    """Each in a process of its own, which has first served the same of a small run."""
    (page_s, page_mib), (record_s, record_mib) = (
        alone(_fetched, settings, f"{prefix}/{small_id}", f"{prefix}/{large_id}")
        for prefix in ("/runs", "/v1/runs")
    )
    shares = page_s / record_s, page_mib / record_mib
    report(
        "A run's page at 100,000 VMs",
        f"{page_s:.2f} s and {page_mib:.0f} MiB; {shares[0]:.0%} and {shares[1]:.0%} of its whole record's "
        f"{record_s:.1f} s and {record_mib:.0f} MiB",
        max(shares) <= MOST_SHARE,
    )
