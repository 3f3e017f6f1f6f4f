import pytest

from sizer.model.results.run import Run
from sizer.service.runs import overviews, solving
from sizer.store import runs
from tests.service_kit import body

WEB = {"name": "web", "count": 10, "vcpus": 4, "memory_gib": 16, "storage_gib": 100}
POOLS = [WEB, WEB | {"name": "mail", "count": 30, "pool": "mail"}]
BRIEFLY = {"explain": {"alternatives": False}}


@pytest.fixture(autouse=True)
def every_run_is_large(monkeypatch):
    monkeypatch.setattr(solving, "OVERVIEW_FROM_VMS", 1)


def refuse(*_, **__):
    raise MemoryError


@pytest.mark.parametrize(
    "asked",
    [
        pytest.param(body(), marks=pytest.mark.every_database),
        body(workloads=POOLS, **BRIEFLY),
        body(platforms=["proxmox-array"], arrays=[{"name": "san", "usable_tib": 20}], **BRIEFLY),
    ],
)
def test_a_large_run_shows_the_same_pages_without_reading_its_vms(client, service, monkeypatch, asked):
    posted = client.post("/v1/runs", json=asked)
    run = Run.model_validate_json(posted.text)
    paths = (f"/runs/{run.id}", f"/v1/runs/{run.id}/report.html")
    assert client.get(f"/v1/runs/{run.id}").text == posted.text
    assert sum(share.count for cluster in run.clusters for share in cluster.design.workloads) == sum(
        workload["count"] for workload in asked["workloads"]
    )
    with monkeypatch.context() as patch:
        for name in ("get", "placement"):
            patch.setattr(runs, name, refuse)
        from_overview = [client.get(path).raise_for_status().text for path in paths]
    monkeypatch.setattr(runs, "overview", lambda *_: None)
    assert from_overview == [client.get(path).text for path in paths]
    assert f"{run.clusters[0].name}-host-1" in from_overview[0]


def test_an_overview_that_fails_does_not_cost_the_answer(client, service, monkeypatch):
    monkeypatch.setattr(overviews, "overview_of", refuse)
    run = client.post("/v1/runs", json=body(**BRIEFLY)).json()
    assert (run["status"], service.runs.overview(run["id"])) == ("optimal", None)


@pytest.mark.every_database
def test_an_overview_is_deleted_with_its_run(client, service):
    run = client.post("/v1/runs", json=body(**BRIEFLY)).json()
    assert service.runs.overview(run["id"])
    client.delete(f"/v1/runs/{run['id']}").raise_for_status()
    assert service.runs.overview(run["id"]) is None
