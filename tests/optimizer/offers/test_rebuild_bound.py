"""A limit that only a real rebuild breaks is refuted for drives and ports, and not design by design."""

import numpy as np
import pytest

from sizer.optimizer.offers.parts.space import SearchSpace
from sizer.store.catalog_files import shipped_catalog
from tests.sizing import CEPH, design, evaluated, first_catalog, size, vms, with_few_parts

TEN = vms(count=10, vcpus=2, memory_gib=8, storage_gib=50)


def test_an_impossible_network_threshold_is_named_after_little_work():
    limit = {"max_network_utilization": 1e-6}
    run = size(TEN, catalog=shipped_catalog(), platforms=CEPH, thresholds=limit)
    assert (run.status, run.solver.stop_reason) == ("infeasible", "proved")
    assert {reason.rule for reason in run.reasons} == {"network", "storage_network"}
    assert all("thresholds.max_network_utilization" in reason.remedy for reason in run.reasons)
    assert "a limit of 0.0001%" in run.reasons[0].detail
    assert run.solver.configurations_judged < 200_000
    # Slow drives behind the fastest ports load the network least. The closest design does about as well.
    parts = {
        "drive": "samsung-pm893-960",
        "nic": "nvidia-cx7-2x200",
        "nic_count": 4,
        "switch": "nvidia-sn3700",
    }
    slow = evaluated(design(nodes=4, **parts), TEN, catalog=shipped_catalog(), thresholds=limit)
    least = max(found.needed for found in slow.violations if found.rule == "storage_network")
    assert max(reason.needed for reason in run.reasons) <= 1.05 * least
    assert "The closest design found is 4 nodes" in run.reasons[0].detail


@pytest.mark.parametrize("thresholds", [{"max_network_utilization": 0.012}, {"max_drive_utilization": 0.1}])
def test_the_bound_cuts_designs_and_leaves_the_optimum(thresholds, monkeypatch):
    asked = {"catalog": with_few_parts(first_catalog()), "platforms": CEPH, "limits": {"max_clusters": 1}}
    asked |= {"thresholds": thresholds, "parts": {"pin": {"chassis": "dell-r7615", "dimm": "ddr5-32"}}}
    bounded = size(TEN, **asked)
    monkeypatch.setattr(
        SearchSpace, "could_rebuild", lambda *given: np.ones(tuple(map(len, given[-2:])), bool)
    )
    plain = size(TEN, **asked)
    assert (bounded.status, bounded.bom) == ("optimal", plain.bom)
    assert bounded.solver.configurations_judged < plain.solver.configurations_judged
