"""A purchase against keeping: one set of terms for both, or no saving."""

import json
import random
from decimal import Decimal

import pytest

from tests.estate_kit import ARRAY, DR, OLD, SAN, sized
from tests.quote_kit import REQUEST, stored
from tests.sizing import first_catalog, vms
from tests.studies_kit import SMALL, check_formulas, created, described, hosts, refused, sheets_of

# A rack unit costs 120 a year, and a MWh 100.
ECONOMICS = {"electricity_per_kwh": "0.10", "pue": 1.5, "rack_per_month": 420, "rack_kw": 1000}
WEB = vms(count=40)
WINDOWS = WEB | {"licences": ["windows-server"]}
CEPH = ARRAY | {"platforms": ["proxmox-ceph"], "arrays": [], "workloads": [WEB], "practice": "supported"}


def against(client, run, load=WEB, count=6, purchase=None, **more):
    body = {"clusters": [described("a", [hosts(count)], load)], **more}
    return created(client, "finance-reports", body | {"purchase": {"run_id": run["id"], **(purchase or {})}})


def costs(report):
    """By plan and category."""
    by_plan = {flow["plan"]: flow["by_category"] for flow in report["cash_flows"]}
    for flow in report["cash_flows"]:
        assert sum(Decimal(amount or 0) for amount in flow["by_category"].values()) == Decimal(flow["total"])
    return {plan: {name: x and Decimal(x) for name, x in sums.items()} for plan, sums in by_plan.items()}


def test_buy_against_keep(client, service, caller):
    service.catalogs.publish(first_catalog(), caller)
    run = created(client, "runs", SMALL | {"workloads": [WEB], "economics": ECONOMICS})
    capex, opex = (Decimal(run["cost"][name]) for name in ("capex", "opex"))
    purchase = {"migration_cost": 9000, "parallel_months": 6, "other_costs_per_year": 47_800}
    found = against(client, run, purchase=purchase)
    # At the run's prices, keeping costs 52,200 + 47,800 a year.
    upfront = capex + 9000 + 50_000
    assert Decimal(found["buy_or_keep"]["delta"]) == upfront + opex - 500_000
    months = found["buy_or_keep"]["payback_months"]
    assert (months - 1) / 12 < upfront / (100_000 - opex / 5) <= months / 12

    # Three hosts would do, at 25,800 a year less.
    against_acting = upfront + opex - 5 * (100_000 - 25_800)
    detail = found["buy_or_keep"]["detail"]
    assert detail.startswith("Buying costs")
    assert f"actions, it costs {abs(against_acting):,.0f} USD" in detail
    assert found["purchase"]["bom"] == run["bom"]

    workbook = client.get(f"/v1/finance-reports/{found['id']}/report.xlsx").content
    assert check_formulas(workbook)
    assert sheets_of(workbook)["Cost over the term"][-3][1:] == [500_000, 371_000, float(upfront + opex)]

    unpriced = against(client, run)
    assert (unpriced["buy_or_keep"], costs(unpriced)["keep"]["storage"]) == (None, None)
    assert "purchase.migration_cost" in " ".join(unpriced["left_out"])
    # Three hosts cost 26,400 a year, and the storage would have to make up the rest.
    break_even = Decimal(unpriced["purchase"]["storage_break_even_per_year"])
    assert break_even == round((capex + opex) / 5 - 26_400, 2)
    even = costs(against(client, run, purchase={"storage_cost_per_year": str(break_even)}))
    assert abs(sum(even["buy"].values()) - sum(even["act"].values())) < Decimal("0.05")


def random_terms(seed):
    pick = random.Random(seed).choice
    economics = {
        "electricity_per_kwh": pick(["0.05", "0.31"]),
        "pue": pick([1.1, 2]),
        "rack_per_month": pick([420, 2520]),
        "hardware_support_share": pick([0.05, 0.2]),
        "round_the_clock_share": 0.04,
        "support_level": pick(["next_business_day", "round_the_clock"]),
        "term_years": pick([3, 4, 7]),
        "discount_rate": pick([0, 0.15]),
    }
    one = pick(
        [
            {"tolerate": {"nodes": pick([0, 2])}},
            {"growth": {pick(["cpu", "memory", "storage"]): pick([0.01, 0.3])}},
            {"headroom": pick([0.02, 1])},
            {"thresholds": {"memory_reserve_share": pick([0.1, 0.5])}},
            {"licensing": {"owned": ["windows-server"]}},
            {"classes": {"stateless": {"cpu_utilization": pick([0.1, 0.9])}}},
        ]
    )
    return {"economics": economics, **one}


def test_any_shared_term_moves_both_sides_alike(client):
    """Buying again what is installed must cost its hardware more, and the same in all else, on any terms."""
    run, outcomes = sized(client, CEPH, workloads=[WINDOWS], headroom=0.1), set()
    hardware = sum(Decimal(x["total"]) for x in run["bom"] if x["capex"] and x["category"] == "hardware")
    for seed in range(12):
        terms = random_terms(seed)
        found = created(
            client, "finance-reports", {"runs": [run["id"]], "purchase": {"run_id": run["id"]}} | terms
        )
        keep, buy = costs(found)["keep"], costs(found)["buy"]
        outcomes.add(comparable := found["purchase"]["comparable"])
        # What is too small to keep is too small to buy.
        too_small = bool(keep["hardware"]) or "too small" in found["purchase"]["detail"]
        assert comparable == (not too_small) == bool(found["buy_or_keep"]), seed
        if comparable:
            years, price = (
                terms["economics"]["term_years"],
                Decimal(terms["economics"]["electricity_per_kwh"]),
            )
            assert buy["hardware"] + buy["storage"] == hardware, seed
            assert (keep["licences"], keep["support"]) == (buy["licences"], buy["support"]), seed
            assert abs(keep["space"] - buy["space"]) < 1, seed
            # Keeping rounds each year's energy up to a MWh, and an order that of the term.
            assert 0 <= keep["power"] - buy["power"] < years * 1000 * price, seed
    assert outcomes == {True, False}


def test_keeping_takes_the_terms_that_only_the_run_states(client):
    """Ten years' memory at 7.2% is twice today's: 1,292 GiB, on four hosts of 427 and two spares."""
    economics = ECONOMICS | {"electricity_per_kwh": "0.40", "term_years": 10, "hardware_support_share": 0.2}
    terms = {
        "economics": economics,
        "tolerate": {"nodes": 2},
        "growth": {"memory": 0.072},
        "licensing": {"owned": ["windows-server"]},
    }
    run = sized(client, CEPH, workloads=[WINDOWS], **terms)
    found = against(client, run, WINDOWS, 4, {"storage_cost_per_year": 1000})
    # Six hosts draw 30 MWh a year, and their 192 cores cost 190 each.
    assert costs(found)["keep"] == {
        "hardware": 2 * 20_000,
        "storage": 10 * 1000,
        "licences": 10 * 192 * 190,
        "support": 10 * 6 * 4000,
        "power": 10 * 30 * 400,
        "space": 10 * 6 * 120,
        "services": 0,
        "moving": 0,
        "other": 0,
    }
    assert found["clusters"][0]["verdict"] == "right_sized"
    assert sum(costs(found)["buy"].values()) == Decimal(run["cost"]["total"])


def test_windows_is_not_bought_twice(client):
    run = sized(client, CEPH, workloads=[WINDOWS])

    def windows(report):
        lines = (x for x in report["purchase"]["bom"] if x["sku"].startswith("windows") and x["capex"])
        return sum(Decimal(line["total"]) for line in lines)

    moved, tied = (against(client, run, WINDOWS, purchase={"licences_move": move}) for move in (True, False))
    assert windows(moved) == 0 < windows(tied) == windows({"purchase": run})
    assert costs(moved)["keep"] == costs(tied)["keep"]
    assert "Keep using" in " ".join(moved["cash_flows"][-1]["steps"])


def test_a_stated_entitlement_leaves_both_sides_short(client, service):
    """Counted by VM, 40 VMs take 8 cores each: 160 packs, of which 60 are held."""
    held = {"entitlements": [{"sku": "windows-server-standard", "quantity": 60}]}
    run = sized(client, CEPH, workloads=[WINDOWS], licensing=held)
    price = next(
        x.price.amount for x in service.catalogs.get().licences if x.sku == "windows-server-standard"
    )
    found = against(client, run, WINDOWS)
    assert costs(found)["keep"]["licences"] == 100 * price + 5 * 192 * 190
    for flow in found["cash_flows"]:
        assert "Keep using 60 x windows-server-standard." in flow["steps"]


def test_sides_that_cannot_be_made_alike_get_no_saving(client):
    run, stated = sized(client, CEPH), {"storage_cost_per_year": 0}
    assert against(client, run, purchase=stated)["buy_or_keep"]
    for bought, load, more, reason in (
        (run, vms(count=43), {}, "sized for 40 VMs, and these clusters run 43"),
        (run, vms(count=40, memory_gib=20), {}, "640 GiB of memory, and these clusters run 800"),
        (run, WINDOWS, {}, "only keeping provides for licences for windows-server"),
        (run, WEB, {"tolerate": {"nodes": 2}}, "the purchase fails on these terms"),
        (sized(client, DR), WEB, {}, "only buying provides for DR and a backup repository"),
    ):
        found = against(client, bought, load, purchase=stated, **more)
        assert (found["buy_or_keep"], found["purchase"]["storage_break_even_per_year"]) == (None, None)
        assert reason in found["purchase"]["detail"]
    page = client.get(f"/finance-reports/{found['id']}").text
    assert "So no saving or payback is given" in page
    assert "pays back" not in page


@pytest.mark.parametrize(
    ("yearly", "stated", "both"), [(6000, None, 30_000), (None, 7000, 35_000), (None, None, None)]
)
def test_an_array_that_stays_costs_both_sides_the_same(client, yearly, stated, both):
    run = sized(client, ARRAY, workloads=[WEB], arrays=[SAN | {"price": None, "cost_per_year": yearly}])
    found = against(client, run, purchase={"storage_cost_per_year": stated})
    assert found["purchase"]["comparable"]
    assert (costs(found)["keep"]["storage"], costs(found)["buy"]["storage"]) == (both, both)


def test_reused_hosts_are_no_more_replaced_than_kept_ones(client):
    old = {name: OLD[name] for name in ("name", "cpu_model", "cores", "memory_gib", "port_gbps")}
    reuse = {"hosts": [old | {"count": 3, "remaining_years": 1}], "new_hosts": False, "required": True}
    run = sized(client, ARRAY, workloads=[WEB], arrays=[], reuse=reuse)
    assert any(line["kind"] == "provision" for line in run["bom"])
    kept = {"count": 3, "cores": 64, "memory_gib": 512, "cpu_model": OLD["cpu_model"]}
    body = {"clusters": [described("a", [kept], WEB)], "purchase": {"run_id": run["id"]}}
    found = created(client, "finance-reports", body | {"estate": {"host_price": 10_000}})
    assert not any(line["kind"] == "provision" for line in found["purchase"]["bom"])
    [upkeep] = [line for line in found["purchase"]["bom"] if line["sku"] == "old-support"]
    assert Decimal(upkeep["total"]) == costs(found)["keep"]["support"] == 3 * 1000 * 5


def test_the_command_line_takes_the_cost_of_storage_and_says_what_is_bought(client, cli, tmp_path):
    run, file = sized(client, CEPH), tmp_path / "estate.json"
    file.write_text(json.dumps({"clusters": [described("a", [hosts(6)], WEB)]}))
    shown = " ".join(cli("report", file, "--buy", run["id"], "--storage-cost", 7000).stdout.split())
    for words in (
        "Buying costs",
        "Storage 35,000.00 35,000.00",
        "nodes of proxmox-ceph",
        "Terms: Each side holds N+1",
    ):
        assert words in shown


def test_a_quote_is_bought_as_it_stands_and_its_licences_are_not_guessed(client):
    lines = [
        ("R7615: 1x EPYC 9355P, 768GB, 4x 7.68TB NVMe, BOSS, 4x25GbE, 2x 1GbE", 5, 9000),
        ("Windows Server 2025 Datacenter 16-core licence", 10, 6000),
    ]
    load = vms(count=80, licences=["windows-server"])
    quoted = {"workloads": [load], "quote_ids": [stored(client, *lines)], "quoted_only": True}
    run = created(client, "runs", REQUEST | quoted)
    found = created(client, "finance-reports", {"runs": [run["id"]], "purchase": {"run_id": run["id"]}})
    assert sum(costs(found)["buy"].values()) == Decimal(run["cost"]["total"])
    assert (found["buy_or_keep"], "got by quote" in found["purchase"]["detail"]) == (None, True)
    assert "10 x Windows Server 2025 Datacenter" in " ".join(found["cash_flows"][-1]["steps"])
    # Installed hardware has none of the three years of warranty, each worth a tenth of its price.
    hardware = costs(found)["buy"]["hardware"]
    assert abs(costs(found)["keep"]["support"] - costs(found)["buy"]["support"] - hardware * 3 / 10) < 1


def test_a_cost_of_storage_that_nothing_lacks_is_refused(client):
    run = sized(client, CEPH)
    body = {"runs": [run["id"]], "purchase": {"run_id": run["id"], "storage_cost_per_year": 1}}
    assert refused(client, "finance-reports", body).startswith("purchase.storage_cost_per_year:")


@pytest.mark.parametrize("installed", ["described", "run"])
def test_the_prices_of_a_purchase_hold_for_keeping_too(client, installed):
    on_vsphere = ARRAY | {"platforms": ["vsphere-array"], "parts": {"pin": {"edition": "vvf"}}}
    run = sized(client, on_vsphere, prices={"vmware-vvf": 100})
    if installed == "described":
        found, cores = against(client, run), 6 * 32
    else:
        earlier = sized(client, on_vsphere, prices={"vmware-vvf": 150})
        found = created(
            client, "finance-reports", {"runs": [earlier["id"]], "purchase": {"run_id": run["id"]}}
        )
        cores = sum(line["quantity"] for line in earlier["bom"] if line["sku"] == "vmware-vvf")
    assert costs(found)["keep"]["licences"] == cores * 100 * 5


def test_the_hosts_that_keeping_adds_cost_what_the_purchase_pays_for_their_parts(client):
    def keeping(boot_drive_price):
        run = sized(client, CEPH, prices={"boot-ssd-480": boot_drive_price})
        found = against(client, run, clusters=[described("a", [hosts(2) | {"price": None}], WEB)])
        return costs(found)["keep"]["hardware"], found["cash_flows"][0]["steps"]

    (cheap, steps), (costly, _) = keeping(100), keeping(600)
    assert "Add 1 host" in steps[0]
    # The host has two boot drives.
    assert costly - cheap == 2 * 500
