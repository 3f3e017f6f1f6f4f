from decimal import Decimal
from pathlib import Path

import pytest

from sizer.exports.charts import Lines, Scale, Series, waterfall
from sizer.studies.repeats import summed_lines
from tests.service_kit import sizing_request
from tests.sizing import vms
from tests.studies_kit import (
    SMALL,
    Page,
    cents,
    check_formulas,
    created,
    described,
    hosts,
    rows_of,
    sheets_of,
)

SAMPLE = Path(__file__).parents[3] / "shared/samples/inventories/rvtools-4.4.1-573vm.xlsx"
FORMULA, MARKUP = "=1+1", '<b>x</b><script>"&'


def exports(client, path, stem="report"):
    html, xlsx, csv = (
        client.get(f"/v1/{path}/{name}") for name in ("report.html", f"{stem}.xlsx", f"{stem}.csv")
    )
    page = Page(html.text)
    # Nothing runs, and nothing is fetched.
    assert not page.tags & {"script", "b", "link", "img"}
    assert not page.attributes & {"src", "href"}
    assert "svg" in page.tags
    assert check_formulas(xlsx.content) > 2
    return page.text, sheets_of(xlsx.content), rows_of(csv.text)


def column(sheet, header):
    return [row[sheet[0].index(header)] for row in sheet[1:]]


def check_run(client, run):
    text, sheets, rows = exports(client, f"runs/{run['id']}", "bom")
    total = Decimal(run["cost"]["total"])
    assert sum(Decimal(row["total"]) for row in rows) == cents(dict(sheets["Summary"])["Total"]) == total
    assert f"{total:,}" in text
    return text, sheets


def check_comparison(client, comparison):
    text, sheets, rows = exports(client, f"comparisons/{comparison['id']}")
    for place, variant in enumerate(comparison["variants"]):
        for header, amount in (("Total", variant["cost"]["total"]), ("Difference", variant["delta"])):
            assert (
                Decimal(rows[place][header])
                == cents(column(sheets["Variants"], header)[place])
                == Decimal(amount)
            )
            assert f"{abs(Decimal(amount)):,}" in text
    return text, sheets, rows


def check_finance(client, report):
    text, sheets, rows = exports(client, f"finance-reports/{report['id']}")
    yearly = Decimal(report["totals"]["running_cost_per_year"]["total"])
    summary = dict(sheets["Summary"])
    assert sum(Decimal(row["Running cost a year"]) for row in rows) == yearly
    assert (
        cents(summary["Running cost a year"])
        == cents(column(sheets["Workings"], "Cost a year")[-1])
        == yearly
    )
    npv = Decimal(report["cash_flows"][0]["npv"])
    assert cents(summary["Net present cost: Keep and fix"]) == npv
    assert f"{yearly:,}" in text
    assert f"{npv:,}" in text
    return text, sheets, rows


def test_a_run_agrees_across_formats_and_keeps_text_as_text(client):
    workloads = [vms(count=40, pool=FORMULA), vms("b", count=9, pool=MARKUP, licences=["windows-server"])]
    run = created(client, "runs", SMALL | {"name": MARKUP, "external_ref": FORMULA, "workloads": workloads})
    text, sheets = check_run(client, run)
    assert MARKUP in text
    assert "survive the loss of any one node in each cluster" in text
    assert "SLO 10 ms" in text
    assert dict(sheets["Summary"])["External reference"] == FORMULA
    assert {FORMULA, MARKUP} <= set(column(sheets["To order"], "Cluster"))
    assert "energy" in set(column(sheets["Running costs"], "SKU")) - set(column(sheets["To order"], "SKU"))
    listed = [line["part_number"] for line in run["bom"] if line["kind"] == "cpu"]
    assert set(listed) <= set(column(sheets["To order"], "Part number"))


def test_a_comparison_agrees_across_formats_and_keeps_text_as_text(client):
    runs = [
        created(client, "runs", SMALL | {"name": n, "workloads": [vms(count=9 * len(n))]})
        for n in (MARKUP, FORMULA)
    ]
    text, sheets, rows = check_comparison(
        client, created(client, "comparisons", {"runs": [r["id"] for r in runs]})
    )
    assert MARKUP in text
    assert column(sheets["Variants"], "Variant") == [MARKUP, FORMULA]
    assert rows[1]["Variant"] == f"'{FORMULA}"


def test_a_finance_report_agrees_across_formats_and_keeps_text_as_text(client):
    clusters = [
        described(FORMULA, [hosts(7, 28)], vms(count=9)),
        described(MARKUP, [hosts(3)], vms(count=70)),
    ]
    clusters = [cluster | {"site": cluster["name"]} for cluster in clusters]
    text, sheets, rows = check_finance(client, created(client, "finance-reports", {"clusters": clusters}))
    assert MARKUP in text
    assert column(sheets["Clusters"], "Cluster") == [FORMULA, MARKUP, "Total"]
    assert rows[0]["Cluster"] == f"'{FORMULA}"


@pytest.mark.skipif(not SAMPLE.exists(), reason="The sample export is not here.")
def test_a_real_export_from_upload_to_every_report(client):
    inventory = client.post("/v1/inventories", files={"file": (SAMPLE.name, SAMPLE.read_bytes())}).json()
    base = {"inventory_id": inventory["id"], "platforms": ["proxmox-ceph"]}
    comparison = created(client, "comparisons", {"base": base, "vary": {"tolerate.nodes": [1, 2]}})
    check_comparison(client, comparison)
    run = client.get(f"/v1/runs/{comparison['variants'][0]['run_id']}").json()
    check_run(client, run)
    report = created(
        client, "finance-reports", {"inventory_id": inventory["id"], "purchase": {"run_id": run["id"]}}
    )
    check_finance(client, report)
    assert sorted(cluster["nodes"] for cluster in report["clusters"]) == [2, 3, 9, 16]
    assert report["totals"]["vms"] == inventory["summary"]["vms"]
    # Without its largest host, the nine-host cluster has 4,224 GiB fitted for 4,323 GiB of VMs.
    assert {c["nodes"]: c["verdict"] for c in report["clusters"]}[9] == "under_sized"


def test_each_step_of_a_waterfall_starts_where_the_last_ended():
    chart = waterfall("Cores", [("Fitted", 100), ("Lost", -25), ("Tax", -5)], usable=70, demand=60)
    assert [(bar.start, bar.end) for bar in chart.bars] == [(0, 100), (100, 75), (75, 70), (0, 70), (0, 60)]


def test_ticks_are_round_and_a_line_ends_at_the_top_of_its_plot():
    assert Scale(0, 12.5, 0, 1).ticks == [0, 2.5, 5, 7.5, 10, 12.5]
    assert Scale(0, 0.2, 0, 1).ticks == [0, 0.05, 0.1, 0.15, 0.2]
    series = Series("", [(0, 0), (2, 20), (3, 5)])
    chart = Lines("", "", "", [series], (0, 4), (0, 10))
    assert chart.path(series) == f"{chart.x(0)},{chart.y(0)} {chart.x(1)},{chart.y(10)}"


def test_clusters_of_one_design_share_their_lines_of_the_bill(service, caller):
    small = {"limits": {"max_nodes": 4}, "parts": {"pin": {"dimm": "ddr5-32", "sockets": 1}}}
    asked = sizing_request(101, **small, explain={"alternatives": False})
    run = service.runs.size(asked, caller)
    assert len({cluster.vms for cluster in run.clusters}) > 1
    chassis = [line for line in summed_lines(run.bom, run.clusters) if line.kind == "chassis"]
    assert [(line.cluster, line.quantity) for line in chassis] == [
        (f"{len(run.clusters)} x cluster", sum(cluster.design.nodes for cluster in run.clusters))
    ]
