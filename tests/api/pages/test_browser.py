import csv
import threading
from decimal import Decimal

from sizer.model.results.outcome import Progress
from sizer.service.jobs.executor import report
from sizer.service.runs import solving
from tests.service_kit import sizing_request
from tests.web_kit import press, record, report_of

HOSTILE = "<script>alert(1)</script>"
ESTATE = f"""Name,Count,vCPUs,Memory (GiB),Storage (GiB),Power state
web,12,4,16,100,on
{HOSTILE},1,8,64,1500,on
retired,1,2,8,50,off
"""
PHONE = {"width": 375, "height": 700}
UNNAMED_CONTROLS = """() => [...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
    .filter((control) => !control.labels.length && !control.ariaLabel).map((control) => control.name)"""


def drop(page, name, text):
    transfer = page.evaluate_handle(
        "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d; }",
        [name, text],
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": transfer})


def test_from_a_dropped_file_to_a_decision(open_page):
    page = open_page()
    page.goto("/")
    drop(page, "estate.csv", ESTATE)
    page.wait_for_url("**/inventories/*")
    inventory_url = page.url
    # 13 run, with 12 x 4 + 8 vCPUs and 12 x 16 + 64 GiB. The disks include those of the one that is off.
    assert page.locator(".figures dd:not(.note)").all_inner_texts() == ["13", "56", "256", "2,750"]
    page.get_by_text("The largest VMs").click()
    assert page.get_by_role("cell", name=HOSTILE).is_visible()

    for platform in page.locator("[name=platforms]").all():
        platform.set_checked(platform.get_attribute("value") == "proxmox-ceph")
    page.get_by_label("Name", exact=True).fill(HOSTILE)
    press(page, "Find the cheapest cluster")
    text, run, run_url = report_of(page, "Sizing report"), record(page), page.url
    assert text.startswith(f"{len(run['warnings'])} warnings")
    assert f"above, buy {run['clusters'][0]['design']['nodes']} nodes of proxmox-ceph" in text
    assert f"{Decimal(run['cost']['total']):,.2f}" in text
    assert page.locator("h1").inner_text() == HOSTILE

    press(page, "What does N+2 cost?")
    text, comparison_url = report_of(page, "Comparison"), page.url
    first, second = record(page)["variants"]
    assert (first["label"], first["cost"]["total"], second["label"]) == ("N+1", run["cost"]["total"], "N+2")
    assert f"+{Decimal(second['cost']['total']) - Decimal(run['cost']['total']):,.2f}" in text

    press(page, "Make a finance report")
    press(page, "Make the report")
    text, finance, finance_url = report_of(page, "Finance report"), record(page), page.url
    assert [cluster["vms"] for cluster in finance["clusters"]] == [13]
    assert f"{Decimal(finance['totals']['running_cost_per_year']['total']):,.2f}" in text

    page.goto(run_url)
    with page.expect_download() as started:
        press(page, "BOM, CSV")
    with open(started.value.path(), encoding="utf-8-sig") as file:
        assert sum(Decimal(line["total"]) for line in csv.DictReader(file)) == Decimal(run["cost"]["total"])
    press(page, "Find a VM")
    page.get_by_role("cell", name=HOSTILE).wait_for()

    page.set_viewport_size(PHONE)
    forms = ("/", "/comparisons", "/finance-reports", "/drift-checks", "/catalog/import")
    lists = ("/history", "/catalog", "/calculators/vmware-cores")
    for url in (inventory_url, run_url, comparison_url, finance_url, *forms, *lists):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], url
        assert page.evaluate(UNNAMED_CONTROLS) == [], url


def test_by_keyboard_and_without_scripts_from_the_sign_in_to_a_run(open_page, service, caller):
    key = service.access.create_key("architect", "size", caller)
    page = open_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")
    page.get_by_label("Name of workload 1").focus()
    for text in ("web", "", "10", "four", "16", "100"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("td", has=page.locator("[aria-invalid]")).inner_text() == (
        "Enter a number, without its unit."
    )
    page.get_by_role("link", name="vCPUs of workload 1").press("Enter")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("4")
    for platform in page.locator("[name=platforms]:not([value=proxmox-ceph])").all():
        platform.press("Space")
    page.get_by_label("Name", exact=True).press("Enter")
    assert "they carry 10 VMs" in report_of(page, "Sizing report")
    assert record(page)["created_by"] == "architect"


def test_progress_is_shown_and_a_run_can_be_cancelled(open_page, service, caller, monkeypatch):
    page, shown = open_page(), threading.Event()

    def slow(_):
        shown.wait(120)
        while True:
            report(Progress(stage="Closing the gap", best=Decimal(1234567), bound=Decimal(1200000)))
            threading.Event().wait(0.05)

    monkeypatch.setattr(solving, "solve", slow)
    page.goto(f"/runs/{service.runs.submit(sizing_request(), caller)}")
    shown.set()
    page.get_by_text("Best so far: 1,234,567 USD. No design is below 1,200,000 USD.").wait_for()
    press(page, "Cancel")
    assert "It was cancelled." in report_of(page, "Sizing report")
