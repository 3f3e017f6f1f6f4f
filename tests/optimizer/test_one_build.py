"""One node build for a whole order, on the shipped catalog. `test_exhaustive.py` enumerates small ones."""

from functools import cache

import pytest

from sizer.optimizer import budget, optimize
from sizer.optimizer.master import one_build
from sizer.store.catalog_files import shipped_catalog
from tests.sizing import CEPH, problem, vms

BUILD = ("chassis", "cpu", "sockets", "dimm", "dimm_count", "drive", "drive_count", "nic", "nic_count")
ESTATE = (vms("office", count=400, storage_gib=300, site="main"), vms("till", count=8, site="shop"))


def sized(**fields):
    return optimize(problem(*ESTATE, catalog=shipped_catalog(), platforms=CEPH, **fields)).outcome


def builds_of(outcome):
    return [{field: getattr(cluster.design, field) for field in BUILD} for cluster in outcome.clusters]


@cache
def best():
    return sized(limits={"max_builds": 1})


def test_a_shop_and_a_main_site_get_a_proved_compromise():
    free, one = sized(), best()
    assert one.status == "optimal"
    main, *others = builds_of(one)
    assert others == [main] * len(others)
    assert one.cost.total > free.cost.total
    # The search without the limit, held to that build, reaches the same total.
    assert sized(parts={"pin": main}).cost.total == one.cost.total
    assert sized(parts={"pin": builds_of(free)[0]}).cost.total > one.cost.total


@pytest.mark.parametrize("change", [-2, -1, 1, 2])
def test_no_other_number_of_drives_is_cheaper(change):
    build = builds_of(best())[0]
    other = sized(parts={"pin": build | {"drive_count": build["drive_count"] + change}})
    assert other.cost is None or other.cost.total >= best().cost.total


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_a_search_that_runs_out_of_work_brackets_the_optimum(monkeypatch, share):
    optimum, judged = best().cost.total, best().solver.configurations_judged
    monkeypatch.setattr(budget, "WORK_LIMIT", round(share * judged))
    stopped = sized(limits={"max_builds": 1})
    assert stopped.status == "feasible"
    assert stopped.solver.bound <= optimum <= stopped.cost.total


def test_the_answer_does_not_depend_on_how_builds_are_batched(monkeypatch):
    total = best().cost.total
    monkeypatch.setattr(one_build, "_REACHES", (0.01, 0.05, 0.2, 1))
    monkeypatch.setattr(one_build, "_FIRST_BUILDS", 1)
    again = sized(limits={"max_builds": 1})
    assert (again.status, again.cost.total) == ("optimal", total)
