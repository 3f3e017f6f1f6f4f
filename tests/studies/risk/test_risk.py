from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy.stats import triang

from sizer.judge.orders.order import Order
from sizer.model.studies.risk import RiskRequest
from sizer.store.catalog_files import shipped_catalog
from sizer.studies.risk.odds import busier
from sizer.studies.risk.sampling import Samples, failing_by_rule, grown, triangular
from tests.sizing import design, problem, vms
from tests.studies_kit import SMALL, created, refused


def spread(low, likely, high):
    return {"low": low, "likely": likely, "high": high}


def test_the_distribution_is_triangular():
    asked = RiskRequest(run_id="x", growth={"cpu": spread(0.1, 0.2, 0.5)})
    quantiles = np.linspace(0, 1, 21)
    assert triangular(asked.growth.cpu, quantiles) == pytest.approx(triang.ppf(quantiles, 0.25, 0.1, 0.4))


@pytest.mark.parametrize(
    ("workloads", "fields", "rule"),
    [
        ([vms(count=110, iops=400), vms("db", "stateful", 4, 16, 200)], {}, "cpu_utilization"),
        ([vms(count=9, memory_gib=260, storage_gib=10)], {}, "packing"),
        ([vms(count=210, vcpus=2, storage_gib=50)], {"memory": {"overcommit_ratio": 1.3}}, "memory"),
    ],
)
def test_one_pass_agrees_with_evaluating_each_sample(workloads, fields, rule):
    growth = {"cpu": spread(0, 0.02, 0.08), "memory": spread(0, 0.03, 0.1), "io": spread(0, 0.1, 0.3)}
    asked = RiskRequest(run_id="x", growth=growth, utilization=spread(0.5, 1, 3.5), samples=100)
    sized = problem(*workloads, **fields)
    [deployment] = Order.of(sized, [design()]).deployments
    samples = Samples.draw(asked, sized.request.growth)
    failing = failing_by_rule(deployment, samples)

    def fails_alone(sample):
        loaded = replace(sized, workloads=busier(sized.workloads, samples.utilization[sample]))
        return bool(
            Order.of(grown(loaded, samples.growth_of(sample)), [deployment.build.design(5, None)]).violations
        )

    expected = [fails_alone(sample) for sample in range(100)]
    assert np.any(list(failing.values()), axis=0).tolist() == expected
    assert 5 < sum(expected) < 95
    assert rule in failing


def test_the_odds_and_the_cheapest_design_at_a_confidence(client):
    body = {"base": SMALL, "growth": {"storage": spread(0, 0.1, 0.5)}, "confidence": 0.8}
    study = created(client, "risk-studies", body)
    likely, chosen = study["design"], study["at_confidence"]
    run = client.get(f"/v1/runs/{likely['run_id']}").json()
    [capacity] = [ledger for ledger in run["clusters"][0]["ledgers"] if ledger["resource"] == "capacity"]
    most_growth = (capacity["usable"] / (60 * 100 / 1024)) ** (1 / 5) - 1
    assert likely["holds_share"] == pytest.approx(triang.cdf(most_growth, 0.2, 0, 0.5), abs=0.05)
    assert likely["holds_share"] < 0.8 <= chosen["holds_share"]
    # With one uncertain quantity, the optimum at its quantile is the answer.
    assert (
        study["lower_bound"]
        == chosen["total"]
        == client.get(f"/v1/runs/{chosen['run_id']}").json()["cost"]["total"]
    )
    assert Decimal(likely["expected_underspend"]) > Decimal(chosen["expected_underspend"])
    assert Decimal(likely["expected_overspend"]) < Decimal(chosen["expected_overspend"])
    assert created(client, "risk-studies", body)["frontier"] == study["frontier"]


def test_a_stored_run_under_uncertain_utilisation(client):
    run = created(client, "runs", SMALL)
    study = created(client, "risk-studies", {"run_id": run["id"], "utilization": spread(0.5, 1, 3.5)})
    most = 1 + min(state["load_headroom"] for state in run["clusters"][0]["states"][:2])
    assert study["design"]["holds_share"] == pytest.approx(triang.cdf(most, 0.5 / 3, 0.5, 3), abs=0.05)
    assert study["at_confidence"]["holds_share"] >= 0.9


def test_bad_input_names_its_cause(client):
    for body, cause in (
        ({"base": SMALL}, "Nothing is uncertain"),
        ({"base": SMALL, "growth": {"cpu": spread(0.2, 0.1, 0.3)}}, "low <= likely <= high"),
        ({"run_id": "gone", "utilization": spread(1, 1, 2)}, "run_id:"),
    ):
        assert cause in refused(client, "risk-studies", body)


@pytest.mark.parametrize("dedup_ratio", [1, 2])
def test_storage_growth_is_sampled_on_a_platform_that_deduplicates(dedup_ratio):
    workload = vms(count=40, storage_gib=600 * dedup_ratio, dedup_ratio=dedup_ratio)
    sized = problem(workload, catalog=shipped_catalog(), platforms=["vsan-esa"])
    on_vsan = design(platform="vsan-esa", scheme="raid1-ftt1", edition="vcf")
    [deployment] = Order.of(sized, [on_vsan]).deployments
    asked = RiskRequest(run_id="x", growth={"storage": spread(0, 0.1, 0.3)}, samples=100)
    samples = Samples.draw(asked, sized.request.growth)
    full = failing_by_rule(deployment, samples)["capacity"]
    first = int(full.argmax())
    rules = [
        {found.rule for found in Order.of(grown(sized, samples.growth_of(sample)), [on_vsan]).violations}
        for sample in (first - 1, first)
    ]
    assert ["capacity" in each for each in rules] == [False, True]
