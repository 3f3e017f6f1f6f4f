from itertools import product

import pytest

from sizer.judge.designs.completion import completions
from sizer.judge.judgement import judge
from sizer.model.errors import InvalidInputError
from sizer.physics.node import NodeGroup
from sizer.planning.expansion import expand
from sizer.planning.installed import Installation
from sizer.planning.new_nodes import NewNodes
from tests.planning.kit import REST, XEON, installed
from tests.sizing import design, evaluated, problem, vms


def bought(result):
    return {line.sku: line.quantity for line in result.bom if line.capex}


def test_a_cluster_that_holds_needs_nothing():
    result = expand(problem(vms(count=60)), installed({"nodes": 5}))
    assert (result.outcome, result.cost.total, result.bom, result.before.verdict) == (
        "optimal",
        0,
        (),
        "over_sized",
    )


def test_equal_nodes_are_judged_as_the_evaluator_judges_them():
    workload = vms(count=90, iops=400)
    states = expand(problem(workload), installed({"nodes": 2}, {"nodes": 3})).before.states
    for mixed, plain in zip(
        states, evaluated(design(**XEON, **REST), workload).clusters[0].states, strict=True
    ):
        assert mixed.model_dump(exclude={"failures", "jobs"}) == pytest.approx(
            plain.model_dump(exclude={"failures", "jobs"})
        )


def test_short_of_memory_it_fills_the_free_slots():
    # Four survivors hold 4 x (512 x 0.85 - 38) = 1,589 GiB, and 3,330 with a second DIMM in each channel.
    result = expand(problem(vms(count=190, storage_gib=20)), installed({"nodes": 5}))
    assert [violation.rule for violation in result.before.violations][:1] in (["memory"], ["vm_fit_memory"])
    assert bought(result) == {"ddr5-32": 5 * 16}
    assert (result.upgrades[0].memory_gib, result.upgrades[0].replaces_dimms, result.after.holds) == (
        1024,
        False,
        True,
    )


def test_a_reserve_of_nearly_all_memory_is_met_with_larger_dimms():
    ten = vms(count=10, vcpus=2, memory_gib=8, storage_gib=50)
    fields = {"thresholds": {"memory_reserve_share": 0.95}, "limits": {"max_nodes": 4}}
    result = expand(problem(ten, **fields), installed({"nodes": 3}))
    assert (result.outcome, result.before.holds, result.after.holds) == ("optimal", False, True)
    assert result.upgrades[0].replaces_dimms


def test_short_of_capacity_it_adds_drives():
    # A drive in each of four survivors holds 4 x 3,576 x 0.99 x 0.9 / 1.05 / 3 = 4,046 GiB; 24,000 take six.
    assert bought(expand(problem(vms(count=40, storage_gib=600)), installed({"nodes": 5}))) == {
        REST["drive"]: 5 * 2
    }


def test_short_of_cores_it_adds_nodes_and_their_licences():
    result = expand(
        problem(vms(count=250, memory_gib=4, storage_gib=20, licences=["windows-server"])),
        installed({"nodes": 5}),
    )
    new = result.new_nodes
    assert new.nodes == 1
    assert bought(result)["windows-server-datacenter"] >= 8
    assert next(line.quantity for line in result.bom if line.sku == "proxmox-basic") == new.sockets


def test_with_unequal_nodes_the_largest_one_fails():
    old = {
        "nodes": 4,
        "chassis": None,
        "cpu": "Xeon Gold 6248",
        "dimm": None,
        "dimm_count": None,
        "memory_gib": 256,
    }
    # The small four hold 4 x 179.6 GiB. Losing one of them instead would leave plenty.
    before = expand(problem(vms(count=50, vcpus=1)), installed(old, {"nodes": 1, "dimm": "ddr5-128"})).before
    memory = next(violation for violation in before.violations if violation.rule == "memory")
    assert memory.limit == pytest.approx(4 * (256 * 0.85 - 38))
    assert [state.envelope for state in before.states[:2]] == ["steady", "collapse"]


def test_a_platform_of_identical_nodes_gets_more_of_the_same():
    cluster = installed({"nodes": 4}, platform="azure-local", scheme="three-way-mirror")
    new = expand(problem(vms(count=200, memory_gib=4, storage_gib=20)), cluster).new_nodes
    assert new.model_dump(include=set(XEON | REST)) == XEON | REST


def test_no_addition_fixes_a_scheme_that_cannot_ride_out_the_failures():
    asked = problem(
        vms(count=20),
        tolerate={"nodes": 2},
        limits={"max_nodes": 7},
        parts={"pin": {"cpu": "xeon-gold-6430"}},
    )
    result = expand(asked, installed({"nodes": 5}))
    assert (result.outcome, result.cost) == ("infeasible", None)
    assert "This scheme survives one node down, not two." in result.summary


@pytest.mark.parametrize(
    "workload", [vms(count=150, storage_gib=160), vms(count=60, iops=3000, cpu_utilization=0.7)]
)
def test_the_addition_is_the_cheapest_of_all_that_hold(workload):
    allowed = {
        "allowed_skus": ["dell-r660", "xeon-gold-6430", "xeon-gold-5416s", "ddr5-32", "ddr5-64"],
        "pin": {"drive_count": 4},
    }
    asked = problem(workload, parts=allowed, limits={"max_nodes": 6})
    cluster = installed({"nodes": 4, "free_bays": 2})
    base = Installation(asked, cluster)
    new, today = (
        NewNodes(base, asked.demand()),
        judge(base.cluster(base.groups), asked.demand(), asked.policy),
    )
    totals = []
    for groups, (nodes, row) in product(
        list(base.upgrades()), [(0, None), *product((1, 2), range(len(new.floors)))]
    ):
        choice = new.choice.take(row) if nodes else None
        judgement = today.of(
            base.cluster(groups, *([NodeGroup(nodes, new.tables.node(*choice))] if nodes else []))
        )
        if not judgement.failures:
            busy = float(judgement.steady.cpu.utilization)
            totals.append(sum(line.total for line in new.addition(groups, nodes, choice, busy).bom))
    result = expand(asked, cluster)
    assert len(totals) > 3
    assert (result.outcome, result.cost.total) == ("optimal", min(totals))
    if result.new_nodes:
        assert completions(result.new_nodes, asked.catalog)


@pytest.mark.parametrize(
    ("group", "fields", "cause"),
    [
        ({"cpu": "Xeon Gold 6249"}, {}, "groups.0..cpu: 'Xeon Gold 6249' is unknown"),
        ({"drive_count": 12}, {}, "10 2.5-inch bays"),
        ({}, {"limits": {"max_kw": 3}}, "no limit on the whole order"),
        ({}, {"limits": {"max_kw_per_rack": 3}}, "max_kw_per_rack: An expansion takes no limit"),
        ({}, {"limits": {"max_nodes": 4}}, "5 nodes are installed"),
        ({}, {"topology": {"switchless": True}}, "switchless: An expansion keeps the switches"),
        (
            {},
            {"licensing": {"entitlements": [{"sku": "proxmox-basic", "quantity": 5}]}},
            "entitlements: An expansion prices only",
        ),
    ],
)
def test_bad_input_names_its_cause(group, fields, cause):
    with pytest.raises(InvalidInputError, match=cause):
        expand(problem(**fields), installed({"nodes": 5} | group))


def test_workloads_that_may_not_share_are_refused():
    with pytest.raises(InvalidInputError, match="Control-plane workloads share"):
        expand(problem(vms("api", "control_plane", 3), vms("jobs", "batch", 3)), installed({"nodes": 5}))


def test_new_hosts_add_no_licence_that_counts_vcpus():
    web = vms(count=250, memory_gib=4, storage_gib=20)
    plain, licensed = (
        expand(problem(web, vms("db", count=1, licences=names)), installed({"nodes": 5}))
        for names in ([], ["sql-server-enterprise"])
    )
    assert licensed.new_nodes
    assert licensed.cost.total == plain.cost.total


@pytest.mark.parametrize("large", [{"memory_gib": 700}, {"vcpus": 80}])
def test_a_vm_too_large_for_the_installed_hosts_takes_a_new_one_and_its_spare(large):
    result = expand(
        problem(vms(count=20), vms("large", count=1, **large)), installed({"nodes": 5, "chassis": None})
    )
    assert {"vm_fit_memory", "vm_width"} & {violation.rule for violation in result.before.violations}
    assert (result.outcome, result.gap, result.new_nodes.nodes) == ("optimal", 0, 2)


def test_two_wide_vms_do_not_count_on_the_narrow_hosts():
    # Only new hosts, of 96 cores, are wide enough. One holds both VMs at 40 cores each, but not at 53.
    wide = vms("wide", count=2, vcpus=80)
    fields = {"classes": {"stateless": {"max_vcpus_per_core": 2}}, "parts": {"pin": {"cpu": "epyc-9655p"}}}
    assert expand(problem(wide, **fields), installed({"nodes": 5})).new_nodes.nodes == 2
    fields["classes"]["stateless"]["max_vcpus_per_core"] = 1.5
    assert expand(problem(wide, **fields), installed({"nodes": 5})).new_nodes.nodes == 3


def test_limits_on_nodes_apply_to_the_grown_cluster():
    result = expand(problem(vms(count=60), limits={"min_nodes": 7}), installed({"nodes": 5}))
    assert (result.new_nodes.nodes, result.after.nodes) == (2, 7)


def test_out_of_work_its_gap_covers_the_optimum(monkeypatch):
    case = problem(vms(count=400, storage_gib=200, iops=300)), installed({"nodes": 5})
    best = expand(*case)
    monkeypatch.setattr("sizer.optimizer.budget.WORK_LIMIT", 150_000)
    cut = expand(*case)
    assert (best.outcome, cut.outcome) == ("optimal", "feasible")
    assert 0 < float(cut.cost.total) * (1 - cut.gap) <= best.cost.total <= cut.cost.total


def test_an_edition_that_stands_in_the_way_is_named():
    cluster = installed({"nodes": 12}, platform="nutanix-ahv", scheme="rf2")
    result = expand(problem(vms(count=2000, storage_gib=1)), cluster)
    assert result.outcome == "infeasible"
    assert "edition starter, which allows 12 nodes" in result.summary


def test_new_nodes_have_cpus_of_the_installed_vendor():
    result = expand(problem(vms(count=160)), installed({"nodes": 4}))
    assert result.new_nodes.cpu.startswith("xeon")
