import random

import pytest

from sizer.optimizer.budget import WorkBudget
from sizer.physics.rules import RULES
from sizer.planning.bounds import IdealAdditions
from sizer.planning.catalog_additions import CatalogAdditions
from sizer.planning.expansion import expand
from sizer.planning.installed import Installation
from tests.planning.kit import installed
from tests.sizing import problem, vms

TEN = {"count": 10, "vcpus": 2, "memory_gib": 8, "storage_gib": 50}


@pytest.mark.parametrize(
    ("setting", "value", "workload"),
    [
        ("thresholds.max_network_utilization", 1e-6, {}),
        # Only the rebuild, at the rate of the real drives, is over this one.
        ("thresholds.max_network_utilization", 0.01, {}),
        ("slo.storage_p99_ms", 0.01, {}),
        # A twentieth of the largest node, 8,192 GiB, is 410.
        ("thresholds.memory_reserve_share", 0.95, {"memory_gib": 512}),
        # A VM that restarts on an installed host may span its two sockets, whatever is added.
        ("thresholds.max_remote_memory_share", 0, {}),
        # Ceph's 50 nodes leave 49 hosts.
        ("thresholds.max_vms_per_host", 1, {"count": 50}),
    ],
)
def test_a_threshold_that_no_addition_meets_is_named_without_a_search(monkeypatch, setting, value, workload):
    monkeypatch.setattr("sizer.optimizer.budget.WORK_LIMIT", 10_000)
    section, field = setting.split(".")
    result = expand(problem(vms(**TEN | workload), **{section: {field: value}}), installed({"nodes": 3}))
    assert result.outcome == "infeasible"
    assert setting in result.summary


def test_a_search_that_is_cut_short_claims_no_proof(monkeypatch):
    case = problem(vms(**TEN), slo={"storage_p99_ms": 2.5}), installed({"nodes": 3})
    monkeypatch.setattr("sizer.optimizer.budget.WORK_LIMIT", 1000)
    result = expand(*case)
    assert result.outcome == "failed"
    assert "One may still exist" in result.summary


def tightest_request(judgement):
    """Each threshold just above what this cluster needs."""
    fields = {"thresholds": {}, "slo": {}, "tolerate": {}}
    for check, _ in judgement.checks:
        if (setting := RULES[check.rule].setting) and 1e-6 < check.needed <= check.limit:
            section, field = setting.split(".")
            value = min(float(check.needed) * 1.000001, float(check.limit))
            fields[section][field] = max(value, fields[section].get(field, 0))
    return fields


@pytest.mark.parametrize("seed", range(6))
def test_no_addition_that_passes_is_ruled_out(seed):
    rng = random.Random(seed)
    small = {"nodes": rng.randint(1, 3), "sockets": 1, "dimm_count": 8, "drive_count": rng.randint(4, 8)}
    cluster = installed({"nodes": rng.randint(3, 5)}, *[small] * (seed % 2))
    workload = vms(count=rng.randint(10, 60), iops=rng.choice([50, 500]))

    def additions_under(**fields):
        asked = problem(workload, limits={"max_nodes": 12}, **fields)
        return CatalogAdditions(Installation(asked, cluster), WorkBudget())

    loose = additions_under()
    upgrades = list(loose.installed.upgrades())
    for _ in range(100):
        drawn = rng.choice(upgrades), rng.randint(1, 4), rng.randrange(len(loose.new.floors))
        if (judgement := loose.today.of(loose.cluster(*drawn))).passes():
            break
    tight = additions_under(**tightest_request(judgement))
    grown = tight.cluster(*drawn)
    assert tight.today.of(grown).passes()
    ideal = IdealAdditions(tight.installed, tight.today, tight.new.ideal)
    assert grown.nodes in ideal.open_sizes
    assert ideal.could_rebuild(grown.groups)
