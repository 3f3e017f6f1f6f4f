"""The solver's speed, as ratios of CPU time measured in one run. Exits with 1 if a target is missed.

Usage: python -m benchmarks.speed [YARDSTICK_PYTHON]
"""

import multiprocessing
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient

from benchmarks import enumeration
from benchmarks.estates import problem, workloads
from sizer.api.app import create_app
from sizer.model.results.outcome import Outcome
from sizer.optimizer import optimize
from sizer.service.core import Service
from sizer.service.settings import Settings

SEEDS = range(1, 6)
CONFIGURATIONS = 10**9
SAMPLED_BATCHES = 300
# The cap on power, over what the cheapest order without one draws.
POWER_CAP = 0.9
SMALL_CATALOG = {
    "platforms": ["proxmox-ceph", "azure-local"],
    "parts": {
        "allowed_vendors": ["AMD"],
        "allowed_skus": ["dell-r7615", "dell-r6625", "nvidia-cx6lx-2x25", "nvidia-sn3420"],
        "pin": {"nic_count": 1},
    },
    "limits": {"max_clusters": 1},
}
LOOPBACK = ("127.0.0.1", 50000)
misses = []


def timed(rows: list[dict[str, object]], **fields: object) -> tuple[float, Outcome]:
    """From the request to the checked answer."""
    started = time.process_time()
    outcome = optimize(problem(rows, **fields)).outcome
    return time.process_time() - started, outcome


def warm(rows: list[dict[str, object]]) -> tuple[float, Outcome]:
    """The median of five, as for the yardstick: one garbage collection can double a run this short."""
    return sorted((timed(rows) for _ in range(5)), key=lambda run: run[0])[2]


def capped(rows: list[dict[str, object]], **fields: object) -> tuple[float, Outcome]:
    free_kw = sum(cluster.peak_kw for cluster in timed(rows, **fields)[1].clusters)
    return timed(rows, limits={"max_kw": round(POWER_CAP * free_kw, 1)}, **fields)


def report(work: str, measured: str, met: bool | None = None) -> None:
    print(f"| {work} | {measured} | {'' if met is None else 'met' if met else 'MISSED'} |", flush=True)
    if met is False:
        misses.append(work)


def spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def against_enumeration(solver_s: float, optimum_cents: float) -> None:
    blocks = list(enumeration.blocks(problem(workloads(SEEDS[0], 1000))))
    sizes, rng = np.array([block.size for block in blocks], float), np.random.default_rng(0)
    judged, started = 0.0, time.process_time()
    for index in rng.choice(len(blocks), SAMPLED_BATCHES, p=sizes / sizes.sum()):
        block = blocks[index]
        start = rng.integers(max(len(block.builds.server) - enumeration.BATCH, 1))
        batch = block.builds.take(slice(start, start + enumeration.BATCH))
        # Told the optimum beforehand, so that it spends no time on packing.
        enumeration.cheapest_in(block, batch, optimum_cents)
        judged += len(batch.server) * block.size / len(block.builds.server)
    scaled_s = (time.process_time() - started) / judged * min(CONFIGURATIONS, sizes.sum())
    report(
        f"Enumerating 10^9 of the {sizes.sum():.1e} one-cluster configurations, scaled from {judged:.1e}",
        f"{scaled_s:.0f} s, {scaled_s / solver_s:,.0f} times the solver",
        scaled_s >= 50 * solver_s,
    )
    rows = workloads(SEEDS[0], 600)
    count, best = enumeration.enumerate_all(problem(rows, **SMALL_CATALOG))
    total = timed(rows, **SMALL_CATALOG)[1].cost.total
    report(
        f"Full enumeration of {count:.1e}",
        f"{best / 100:,.2f} against {total:,.2f}",
        count >= 1e7 and round(best) == total * 100,
    )


def peak_gib() -> float:
    """From /proc, since `getrusage` carries over the peak of the process that spawned this one."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 2**20


def large_estate(seed: int) -> tuple[float, float | None, float]:
    seconds, outcome = capped(workloads(seed, 20_000, 100))
    return seconds, outcome.gap, peak_gib()


def alone(work: Callable[..., tuple], *arguments: object) -> tuple:
    """In a process of its own, so that its peak memory is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, arguments)


def as_users_call_it(yardstick_s: float | None) -> None:
    """Over HTTP with default settings. The service works in this process, so that all of its time counts."""
    with tempfile.TemporaryDirectory() as folder:
        app, settings = (
            create_app(),
            Settings(database_url=f"sqlite:///{folder}/sizer.db", workers=0, wait_s=300),
        )
        with (
            Service(settings) as app.state.service,
            TestClient(app, "http://localhost", client=LOOPBACK) as http,
        ):
            _over_http(http, yardstick_s)


def _over_http(http: TestClient, yardstick_s: float | None) -> None:
    def sized(rows: list[dict[str, object]], **fields: object) -> tuple[float, dict]:
        started = time.process_time()
        run = http.post("/v1/runs", json={"workloads": rows, **fields}).raise_for_status().json()
        return time.process_time() - started, run

    sized(workloads(0, 1000))
    seconds = [sized(workloads(seed, 1000))[0] for seed in SEEDS]
    ratio = yardstick_s and statistics.median(seconds) / yardstick_s
    against = f"; {ratio:.1f} times `plan_certain`" if ratio else ""
    report("The default request for 1,000 VMs, over HTTP", spread(seconds) + against, ratio and ratio <= 1)
    ten = [{"name": "web", "count": 10, "vcpus": 2, "memory_gib": 8, "storage_gib": 50}]
    sizing_s, _ = sized(ten)
    impossible = {"thresholds": {"max_network_utilization": 1e-6}, "explain": {"relaxations": False}}
    refusal_s, run = sized(ten, platforms=["proxmox-ceph"], **impossible)
    report(
        "Ten VMs on Proxmox under an impossible limit on network load",
        f"{run['status']} in {refusal_s / sizing_s:.1f} times their default sizing",
        run["status"] == "infeasible" and refusal_s <= sizing_s,
    )
    sizing_s, run = sized(workloads(SEEDS[0], 2000))
    started = time.process_time()
    http.get(f"/v1/runs/{run['id']}/alerts.yaml").raise_for_status()
    ratio = (time.process_time() - started) / sizing_s
    report("`alerts.yaml` for 2,000 VMs", f"{ratio:.1f} times their sizing", ratio < 1)


def main() -> None:
    print("| Work | CPU time: median (range) | Target |\n|---|---|---|")
    timed(workloads(0, 1000))
    singles = [warm(workloads(seed, 1000)) for seed in SEEDS]
    one_s = statistics.median(seconds for seconds, _ in singles)
    report(
        "One pool of 1,000 VMs, proved",
        spread([s for s, _ in singles]),
        all(o.status == "optimal" for _, o in singles),
    )
    yardstick_s = None
    if len(sys.argv) > 1:
        script = Path(__file__).with_name("yardstick.py")
        yardstick_s = float(
            subprocess.run([sys.argv[1], script], check=True, capture_output=True, text=True).stdout
        )
        report(
            "`plan_certain`",
            f"{yardstick_s:.2f} s; one pool takes {one_s / yardstick_s:.2f} of that",
            one_s <= yardstick_s,
        )
    as_users_call_it(yardstick_s)
    against_enumeration(singles[0][0], float(singles[0][1].cost.total * 100))

    estates = [capped(workloads(seed, 2000, 15)) for seed in SEEDS]
    estate_s = statistics.median(seconds for seconds, _ in estates)
    proved = sum(outcome.status == "optimal" for _, outcome in estates)
    report(
        "2,000 VMs in 15 pools, under a power cap",
        f"{spread([s for s, _ in estates])}, {estate_s / one_s:.1f} times one pool; "
        f"{proved} of {len(SEEDS)} proved",
        estate_s <= 20 * one_s and proved == len(SEEDS),
    )
    pooled = [capped(workloads(seed, 2000, 15), platforms=["vsan-esa", "vsan-osa"]) for seed in SEEDS]
    report(
        "The same on vSAN alone, where the winning licences pool",
        f"{spread([s for s, _ in pooled])}; largest gap {max(o.gap for _, o in pooled):.3%}",
    )
    seconds, gap, gib = alone(large_estate, SEEDS[0])
    report(
        "20,000 VMs in 100 pools, under a power cap",
        f"{seconds:.1f} s, {seconds / estate_s:.1f} times 2,000 VMs; gap {gap:.3%}; {gib:.2f} GiB",
        gap <= 0.005 and seconds <= 15 * estate_s and gib < 1,
    )
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
