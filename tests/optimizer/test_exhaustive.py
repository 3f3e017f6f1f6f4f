"""The optimum equals that of plain enumeration through the evaluator."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import pytest

from sizer.judge.orders.order import Order
from sizer.optimizer import optimize
from sizer.pricing import bom
from sizer.pricing.rates import tier_amount
from tests.optimizer.cases import estates, grouping, orders, owned_licences, pools, topologies
from tests.optimizer.generated import FACTOR
from tests.optimizer.oracle import Oracle, objective
from tests.optimizer.traits import traits_of


class Family(NamedTuple):
    case: Callable
    seeds: Sequence[int]
    exercises: set[str]
    """Each of these traits is shown by at least one of the seeds."""


def limit_family(field, seeds, *more):
    return Family(partial(orders.trade_off, field=field), seeds, {f"{field} binds", *more})


FAMILIES = {
    "one pool": Family(
        pools.one_pool,
        [*range(12), 13, 29, 34],
        {"objective total", "objective capex", "objective npv", "objective power"}
        | {"two identical clusters", "VMs left over", "price break", "order minimum", "infeasible"},
    ),
    "busy storage": Family(
        pools.busy_storage,
        [3, 6, 11, 12, 13, 30],
        {"controller is tight", "drive_load is tight", "storage_p99 is tight", "infeasible by controller"},
    ),
    "GPU job": Family(pools.gpu_job, [0, 1], {"GPUs", "infeasible by step_time"}),
    "entitlements": Family(
        orders.entitlements, [0, 3, 5], {"2 pools", "3 pools", "add-on TiB", "order minimum"}
    ),
    "price breaks": Family(orders.price_breaks, [106, 108, 109, 110], {"2 pools", "3 pools", "price break"}),
    "few builds": Family(orders.few_builds, [200, 207], {"max_builds binds"}),
    "three sizes": Family(orders.three_sizes, [2, 3, 5], {"max_builds binds"}),
    "one build": Family(
        orders.one_build,
        [6, 7, 11, 17, 18],
        {"max_builds binds", "max_kw binds", "price break", "add-on TiB", "order minimum", "mixed platforms"}
        | {"infeasible by max_kw"},
    ),
    "two platforms": Family(orders.two_platforms, [2, 3, 8, 9], {"one platform binds", "mixed platforms"}),
    "budget": limit_family("budget", [1, 3], "3 pools"),
    "capex_budget": limit_family("capex_budget", [1, 2]),
    "max_kw": limit_family("max_kw", [1, 4, 9], "3 pools", "infeasible by max_kw"),
    "max_rack_units": limit_family("max_rack_units", [1, 2]),
    "max_total_nodes": limit_family("max_total_nodes", [1, 4], "infeasible by max_total_nodes"),
    "billing": Family(
        orders.billing,
        range(4),
        {"SQL Server perpetual", "SQL Server subscription", "budget binds", "capex_budget binds"}
        | {"infeasible by capex_budget"},
    ),
    "sites": Family(orders.sites, [0, 1, 3, 16], {"several sites", "separate classes", "max_builds binds"}),
    "kinds": Family(
        grouping.kinds,
        [*range(8), 10, 11],
        {"classes share", "separate classes", "separate_classes binds"}
        | {"Oracle apart", "SQL Server apart", "GPUs apart"},
    ),
    "few workloads": Family(grouping.few_workloads, [0, 4, 9, 17], {"separate classes"}),
    "licence kinds": Family(
        grouping.licence_kinds, [0, 1, 2, 9, 21], {"licensed VMs apart", "powered-off VMs with plain ones"}
    ),
    # In 35 and 49, and in 81 and 85, only the window finds the optimum.
    "owned guest licences": Family(
        owned_licences.owned_guests,
        [1, 2, 3, 7, 14, 35, 43, 49],
        {"renewal", "shortfall", "two entitlements", "by VM", "Hybrid Benefit", "capex_budget binds"}
        | {"clusters differ in licence"},
    ),
    "owned platform licences": Family(
        owned_licences.owned_platform,
        [1, 3, 6, 12, 81, 85],
        {"renewal", "shortfall", "owned TiB", "price break"},
    ),
    "owned stacks": Family(owned_licences.owned_stacks, [4, 5, 7], {"owned packs", "shortfall"}),
    "racks": Family(
        topologies.racks,
        [0, 1, 2, 3, 4, 5, 7, 9, 18],
        {"racks without rack_loss", "rack_loss binds", "uneven racks", "twelve nodes"}
        | {"two identical clusters", "max_kw_per_rack met", "infeasible by rack_power"},
    ),
    "stretched": Family(
        topologies.stretched,
        [1, 2, 3, 4, 5, 7, 9],
        {"stretched", "stretched over racks", "2 pools", "twelve nodes"}
        | {"infeasible by site_rtt", "infeasible by witness_rtt"},
    ),
    "layouts": Family(
        topologies.layouts,
        [*range(11), 59],
        {"hdd alone", "hdd behind a cache", "tlc alone", "tlc behind a cache"},
    ),
    "large": Family(
        topologies.large,
        [0, 1, 2, 4, 7],
        {"more than six nodes", "twelve nodes", "further switches", "N+2 at_once", "N+2 one_after_another"}
        | {"two identical clusters", "three identical clusters", "VMs left over"},
    ),
    "shared array": Family(
        estates.shared_array,
        [5, 9, 10, 12],
        {"shared array", "array bought", "array not bought", "array beside drives", "Fibre Channel"}
        | {"clusters on different arrays", "cluster on two arrays"},
    ),
    "two tiers": Family(
        estates.two_tiers,
        [0, 9, 10, 43, 55, 56, 58],
        {"two tiers", "one scheme for both tiers", "infeasible by storage_p99"},
    ),
    "reused hosts": Family(
        estates.reused_hosts,
        [0, 1, 2, 3, 7, 10, 20],
        {"reused alone", "reused beside new", "two kinds reused", "reused with drives", "none reused"}
        | {"infeasible by packing"},
    ),
    "contested hosts": Family(
        estates.contested_hosts, [0, 2, 5], {"pools share the hosts", "hosts run out", "shared array"}
    ),
    "DR pair": Family(
        estates.dr_pair,
        [0, 2, 3, 6],
        {"DR cluster", "sites protect each other", "DR under its own tolerance", "backup"}
        | {"infeasible by dr_link"},
    ),
}


def enumerated(problem):
    """Thousands of orders share a few clusters, so the lines of each are written once for each price."""
    write, written = bom._purchase_lines, {}

    def lines(purchases, ordered, rates, cluster):
        purchases = tuple(purchases)
        priced = [(id(p), kind, n, tier_amount(p.price, ordered.get(p.sku, 1))) for p, kind, n in purchases]
        key = id(rates), cluster, *priced
        if key not in written:
            # The parts and rates are kept, so that nothing else takes their ids.
            written[key] = tuple(write(purchases, ordered, rates, cluster)), purchases, rates
        return written[key][0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bom, "_purchase_lines", lines)
        return Oracle(problem).best()


def assert_matches_enumeration(problem, outcome=None):
    outcome, best = outcome or optimize(problem).outcome, enumerated(problem)
    if best is None:
        assert outcome.status == "infeasible"
        assert outcome.reasons
        return outcome
    assert outcome.status == "optimal"
    least = objective(problem, best)
    assert float(outcome.solver.objective) == pytest.approx(least, abs=0.0051)
    answer = Order.of(problem, [cluster.design for cluster in outcome.clusters])
    assert not answer.violations
    assert objective(problem, answer) == pytest.approx(least, abs=1e-6)
    assert outcome.cost.total == best.cost.total
    return outcome


@cache
def solved(family, seed):
    problem = FAMILIES[family].case(seed)
    return problem, optimize(problem).outcome


def every_seed():
    for name, family in FAMILIES.items():
        further = range(1000, 1000 + len(family.seeds) * (FACTOR - 1))
        yield from ((name, seed) for seed in (*family.seeds, *further))


@pytest.mark.parametrize(("family", "seed"), list(every_seed()))
def test_the_optimum_is_that_of_enumeration(family, seed):
    assert_matches_enumeration(*solved(family, seed))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_seeds_exercise_what_they_are_for(family):
    _, seeds, missing = FAMILIES[family]
    for seed in seeds:
        missing = missing and missing - traits_of(*solved(family, seed), missing)
    assert not missing


# Found by search: with these, ruling out too much by cores, memory or surcharge changes the answer.
@pytest.mark.parametrize("seed", [24, 589, 614, 634, 739, 792, 894])
def test_what_packing_rules_out_is_never_the_optimum(seed):
    assert_matches_enumeration(pools.crowded(seed))


JOINED = {
    "entitlements": partial(orders.entitlements, choices=4),
    "price breaks": partial(orders.price_breaks, choices=4),
    "builds": partial(orders.few_builds, choices=4),
    "budget": orders.budgeted,
}
# Found by search: here the candidates that are best at some price do not make up the optimum.
HARD = [
    ("entitlements", 1070),
    ("price breaks", 1018),
    ("price breaks", 1019),
    ("builds", 1030),
    ("builds", 1076),
    ("budget", 1041),
]


@pytest.mark.parametrize(("joined_by", "seed"), HARD)
def test_the_window_finds_what_pricing_misses(joined_by, seed):
    assert_matches_enumeration(JOINED[joined_by](seed))


@pytest.mark.parametrize(
    ("vms", "min_nodes", "nodes"), [(60, None, 6), (60, 7, 9), (90, None, 9), (150, 7, 12)]
)
def test_node_counts_that_unbalance_three_racks_are_passed_over(vms, min_nodes, nodes):
    outcome = assert_matches_enumeration(topologies.three_racks(vms, min_nodes))
    assert [cluster.design.nodes for cluster in outcome.clusters] == [nodes]


@pytest.mark.parametrize("case", [orders.tied_editions, orders.tied_chassis])
def test_a_tie_under_a_limit_goes_to_the_lower_total(case):
    assert_matches_enumeration(case())
