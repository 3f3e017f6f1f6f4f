"""The run is that of test_drift.py: five nodes, and a limit of 85% on CPU."""

import pytest

from sizer.telemetry.drift.check import check_drift
from tests.sizing import vms
from tests.telemetry_kit import T0, observe, run_of, stored, table

MONTH = 30 * 86_400
CALM = {"cpu_utilization": 0.3, "memory_utilization": 0.6}


@pytest.fixture(scope="module")
def check():
    run = run_of()

    def checked(files, **options):
        tables = {name: table(rows) if isinstance(rows, list) else rows for name, rows in files.items()}
        result = check_drift(observe(run, tables, **options))
        for state in result.states[result.nodes_lost :][:1]:
            assert (state.envelope == "collapse") == (result.envelope == "collapse")
        return result

    return checked


def test_a_load_that_collapses_the_present_state_is_a_collapse(check):
    result = check(stored("vmstat-80-percent.txt"))
    assert (result.envelope, result.verdict) == ("collapse", "under_sized")
    assert result.findings[0].rule == "collapse_at_this_load"
    assert "cores reserved" in result.detail


def test_more_nodes_down_than_it_carries_is_a_collapse_but_no_wrong_size(check):
    result = check({"a": [CALM]}, nodes_lost=2)
    assert (result.envelope, result.verdict) == ("collapse", "unknown")


def test_a_collapse_that_was_seen_shows_in_the_states(check):
    result = check({"a": [CALM | {"swap_kib_s": 40}]})
    assert [state.envelope for state in result.states] == ["collapse"] * 3
    assert "Swapping" in result.states[0].failures[0].detail


def test_a_saturated_host_is_not_hidden_in_a_mean(check):
    result = check(stored("vmstat-saturated.txt", "vmstat-idle.txt"))
    [cpu] = [each for each in result.resources if each.observed]
    assert (cpu.observed, cpu.busiest_host, cpu.busiest_observed) == (0.55, "vmstat-saturated.txt", 1)
    assert (result.envelope, result.findings[0].host) == ("collapse", "vmstat-saturated.txt")


@pytest.mark.parametrize(
    ("hot", "rule"),
    [
        ({"host": "hot", "cpu_utilization": 0.99}, "cpu_utilization_over_limit"),
        ({"cpu_utilization": 0.99}, "cpu_utilization_over_limit"),
        ({"host": "hot", "guest_cpu_utilization": 0.99}, "guest_cpu_utilization_over_limit"),
        ({"host": "hot", "capacity_utilization": 0.99}, "capacity_utilization_over_limit"),
    ],
)
def test_nor_behind_a_figure_of_the_whole_cluster(check, hot, rule):
    result = check({"all": [{"time": T0, "capacity_utilization": 0.1} | CALM], "one": [{"time": T0} | hot]})
    assert (result.envelope, result.findings[0].rule) == ("collapse", rule)


@pytest.mark.parametrize("trouble", [{"swap_kib_s": 40}, {"cpu_utilization": 0.99}])
def test_only_newer_figures_of_the_same_host_replace_older_ones(check, trouble):
    old = [{"time": T0, "host": "n1"} | CALM | trouble]

    def later(*hosts):
        return [{"time": T0 + MONTH, "host": host, "swap_kib_s": 0} | CALM for host in hosts]

    results = [check({"old": old, "new": later(*hosts)}) for hosts in (("n2", "n3"), ("n1", "n2"))]
    assert [result.envelope for result in results] == ["collapse", "steady"]
    assert all("old ends over a week before" in " ".join(result.warnings) for result in results)


@pytest.mark.parametrize("seen", [{"cpu_utilization": 0.1}, {"memory_utilization": 0.5}, {"read_iops": 500}])
def test_without_cpu_or_memory_nothing_is_called_steady(check, seen):
    result = check({"a": [seen]})
    assert (result.envelope, result.survives, result.verdict) == ("unknown", None, "unknown")
    assert [result.envelope_in(state) for state in result.states] == ["unknown", "unknown", "collapse"]


def test_without_any_load_no_state_is_predicted(check):
    result = check({"a": [{"swap_kib_s": 0, "run_queue": 1}]})
    assert (result.envelope, result.states) == ("unknown", ())


def test_figures_that_are_out_of_date_share_one_warning(check):
    old = {"time": T0, "read_iops": 500, "write_iops": 100}
    result = check({"old": [old], "new": [{"time": T0 + MONTH} | CALM]})
    [warning] = [warning for warning in result.warnings if "last seen" in warning]
    assert warning.startswith("Guest writes; Guest reads were last seen")


def test_drives_that_would_wear_out_within_the_term_are_a_warning_and_no_collapse():
    run = run_of(vms(count=20, iops=100, io_size_kib=64), demand={"write_duty_share": 1})
    writes = {"write_iops": 12_000, "read_iops": 100}
    calm, busy = (
        check_drift(observe(run, {"a": table([{"cpu_utilization": 0.1, "memory_utilization": 0.15} | io])}))
        for io in ({}, writes)
    )
    assert (calm.verdict, [flag for flag in calm.findings if flag.rule == "drive_wear"]) == ("over_sized", [])
    assert (busy.envelope, busy.survives, busy.verdict) == ("steady", True, "right_sized")
    [flag] = [flag for flag in busy.findings if flag.rule == "drive_wear"]
    # Three copies of 12,000 x 64 KiB a second are 204 TB a day. Twenty drives of 7.68 TB are rated for 154.
    assert 204 / 154 <= flag.observed < 1.3 * 204 / 154
    assert flag.detail in busy.detail
