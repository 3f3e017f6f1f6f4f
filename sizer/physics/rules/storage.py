"""The rules on capacity, on the drives, on the rebuild and on latency."""

from sizer.physics.assessment import Assessment
from sizer.physics.latency import io_wait_share
from sizer.physics.node import FOR_IO
from sizer.physics.rules.rule import SHARE, Direction, Measured, in_steady_state, rule
from sizer.physics.storage.capacity import available_gib, logical_gib
from sizer.physics.storage.drives import wear


@rule(
    "Storage capacity",
    "GiB",
    "Add nodes or drives, or allow QLC or hard disks.",
    needs=("drives", "scheme"),
    direction=Direction.MONOTONE,
)
def capacity(state: Assessment) -> Measured:
    """each pool's data <= usable capacity of the nodes that must hold it, less what other pools take"""
    for pool in state.pools:
        yield logical_gib(pool), available_gib(pool, state.pools), pool.name


@rule(
    "Drive load",
    SHARE,
    "Add nodes or drives, or raise thresholds.max_drive_utilization.",
    needs=FOR_IO,
    direction=Direction.MONOTONE_WHEN_RELAXED,
    setting="thresholds.max_drive_utilization",
)
def drive_load(state: Assessment) -> Measured:
    """the share of time that the busiest tier of drives works <= the limit"""
    yield state.drives.busiest, state.cluster.planning.max_drive_utilization


@rule(
    "Drive wear over the term",
    SHARE,
    "Fit more drives, or drives rated for more writes.",
    needs=FOR_IO,
    direction=Direction.MONOTONE_WHEN_RELAXED,
    applies=lambda at: in_steady_state(at) and at.policy.limits_wear,
)
def endurance(state: Assessment) -> Measured:
    """bytes written over the term / the drives' rated endurance <= 1"""
    yield wear(state.pools[0], state.traffic), 1


@rule(
    "Rebuild time",
    "hours",
    "Add nodes, or raise tolerate.rebuild_window_hours.",
    needs=FOR_IO,
    direction=Direction.MONOTONE,
    applies=lambda at: at.condition.must_rebuild,
    setting="tolerate.rebuild_window_hours",
)
def rebuild_time(state: Assessment) -> Measured:
    """hours until protection is restored <= the rebuild window, where the survivors must heal"""
    if state.pools[0].must_heal:
        yield state.rebuilds[0].hours, state.cluster.planning.rebuild_window_hours


@rule(
    "Storage P99",
    "ms",
    "Raise slo.storage_p99_ms, or allow other platforms.",
    needs=("latency", "cpus"),
    direction=Direction.MONOTONE_WHEN_RELAXED,
    setting="slo.storage_p99_ms",
)
def storage_p99(state: Assessment) -> Measured:
    """the 99th percentile of each pool's slower reads or writes <= the SLO"""
    for pool, latency in zip(state.serving, state.latencies, strict=True):
        yield latency.quantile_ms(0.99), pool.planning.storage_p99_ms, pool.name


@rule(
    "CPU wait on storage",
    SHARE,
    "Fit faster drives, or raise thresholds.max_io_wait.",
    needs=("latency", "cpus"),
    direction=Direction.MONOTONE_WHEN_RELAXED,
    setting="thresholds.max_io_wait",
)
def io_wait(state: Assessment) -> Measured:
    """the share of time that a vCPU has an I/O outstanding <= the limit, if there is one"""
    if (limit := state.hosts.request.thresholds.max_io_wait) is not None:
        yield io_wait_share(state.hosts, state.latencies), limit
