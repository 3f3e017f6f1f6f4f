"""Seeded requests with pools that only the order joins."""

import random

from sizer.judge.request.defaults import changed
from sizer.optimizer import optimize
from tests.optimizer.cases.shared import MIRRORED, VSAN, fewer, one_of
from tests.optimizer.generated import (
    narrow_catalog,
    random_vms,
    small_catalog,
)
from tests.sizing import first_catalog, problem, repriced, vms


def estate(seed, *, among=None, breaks=False, choices=2, **fields):
    """Two pools for an even seed and three for an odd one, with few enough parts to enumerate them all."""
    rng = random.Random(seed)
    pools = 2 + seed % 2
    catalog = small_catalog(rng, among=among, breaks=breaks, choices=choices)
    catalog = fewer(catalog, nics=1, dimms=4 - pools)
    workloads = [random_vms(rng, f"w{index}", pool=f"pool-{index}", scale=1.5) for index in range(pools)]
    limits = {"max_clusters": 1, "min_nodes": 4, "max_nodes": 5, **fields.pop("limits", {})}
    parts = {"pin": {"drive_count": 3} | ({"sockets": catalog.chassis[0].max_sockets} if pools == 3 else {})}
    return problem(*workloads, catalog=catalog, limits=limits, parts=parts, **fields)


def entitlements(seed, choices=2):
    return estate(seed, among=VSAN, choices=choices)


def price_breaks(seed, choices=2):
    return estate(seed, breaks=True, choices=choices)


def few_builds(seed, choices=2):
    return estate(seed, choices=choices, limits={"max_builds": 1 + seed % 2})


def three_sizes(seed):
    """Three pools that would each like another CPU, where the order allows one build or two."""
    rng = random.Random(seed)
    catalog = narrow_catalog(rng, one_of(rng, MIRRORED), max_nodes=5, cpus=6)
    counts = rng.randint(10, 25), rng.randint(50, 70), rng.randint(95, 130)
    workloads = [vms(f"w{count}", "stateless", count, 4, 8, 20, pool=f"pool-{count}") for count in counts]
    limits = {"max_clusters": 1, "min_nodes": 4, "max_builds": 1 + seed % 2}
    return problem(*workloads, catalog=catalog, limits=limits)


def two_platforms(seed):
    """Each estate comes twice: on one platform for an even seed, and on a mix for an odd one."""
    rng = random.Random(seed // 2)
    schemes = {platform: MIRRORED[platform] for platform in rng.sample(list(MIRRORED), 2)}
    catalog = narrow_catalog(rng, schemes, max_nodes=6, cpus=3, drive_counts=(3, 4))
    # One platform is given the smaller clusters and the other the larger, so that a mix can pay.
    capped = catalog.platforms[0].model_copy(update={"max_nodes": 4})
    catalog = catalog.model_copy(update={"platforms": (capped, catalog.platforms[1])})
    small = vms("small", "stateless", rng.randint(10, 40), 2, 8, 40, pool="small")
    big = vms("big", "stateless", rng.randint(70, 130), 4, 8, rng.choice([40, 120]), pool="big")
    return problem(small, big, catalog=catalog, limits={"max_clusters": 1, "mix_platforms": bool(seed % 2)})


def tightened(free, field, share=0.98):
    """With a limit inside what the free optimum uses, so that it binds; as it is if there is no optimum."""
    outcome = optimize(free).outcome
    if outcome.cost is None:
        return free
    used = {
        "max_kw": sum(cluster.peak_kw for cluster in outcome.clusters) * share,
        "max_rack_units": sum(cluster.rack_units for cluster in outcome.clusters) - 1,
        "max_total_nodes": sum(cluster.design.nodes for cluster in outcome.clusters) - 1,
        "budget": round(float(outcome.cost.total) * share),
        "capex_budget": round(float(outcome.cost.capex) * share),
    }
    return changed(free, {f"limits.{field}": used[field]})


def budgeted(seed):
    return tightened(estate(seed, choices=4, objective="power"), "budget", 0.9)


def trade_off(seed, field):
    """The free optimum is just over a limit, and there are parts enough to trade the objective against it."""
    rng = random.Random(seed)
    pools, chassis = "abc" if seed % 3 == 0 else "ab", ["lenovo-sr635-v3", "dell-r7615"]
    schemes = one_of(rng, MIRRORED)
    catalog = narrow_catalog(rng, schemes, max_nodes=6, chassis=chassis, cpus=3, dimms=4 - len(pools))
    # The taller chassis is made the cheaper one, so that rack units have a price.
    catalog = repriced(catalog, "dell-r7615", 1000, idle_w=140)
    workloads = [
        vms(name, "stateless", rng.randint(50, 130), 4, rng.choice([8, 16]), 40, pool=name) for name in pools
    ]
    objective = "power" if "budget" in field else rng.choice(["total", "capex"])
    limits = {"max_clusters": 1, "min_nodes": 4}
    return tightened(problem(*workloads, catalog=catalog, objective=objective, limits=limits), field)


def billing(seed):
    """SQL Server Enterprise is sold both ways, and a budget rules out the way that the objective prefers."""
    rng = random.Random(seed)
    catalog = narrow_catalog(rng, {"proxmox-ceph": ["replica-3"]}, max_nodes=6)
    # At this price the perpetual licence has the lower total, and the subscription the lower capex.
    catalog = repriced(catalog, "sql-enterprise-host-perpetual", rng.randint(2000, 4000))
    licences = ["sql-server-enterprise", *rng.choice([[], ["windows-server"]])]
    databases = vms("db", "stateful", rng.randint(12, 24), 4, 16, licences=licences)
    objective, field = [("total", "capex_budget"), ("capex", "budget"), ("npv", "capex_budget")][seed % 3]
    free = problem(databases, catalog=catalog, objective=objective, limits={"max_clusters": 2})
    return tightened(free, field, 0.9)


def sites(seed):
    """The same pool name at two sites is two pools, although one cluster for both would be cheaper."""
    rng = random.Random(seed)
    schemes = one_of(rng, MIRRORED)
    workloads = [
        random_vms(rng, "north-web", "stateless", site="north", scale=3),
        random_vms(rng, "north-db", "stateful", site="north"),
        random_vms(rng, "south-web", "stateless", site="south"),
        *([random_vms(rng, "south-lab", "stateless", site="south", pool="lab")] if seed % 2 else []),
    ]
    limits = {"max_clusters": 1, "min_nodes": 4, "max_builds": rng.choice([None, 1, 2])}
    return problem(*workloads, catalog=narrow_catalog(rng, schemes, max_nodes=6), limits=limits)


def one_build(seed):
    """One node build, beside each of the other things that join an order."""
    joined = (
        entitlements,
        price_breaks,
        lambda x: trade_off(x, "max_kw"),
        lambda x: two_platforms(2 * x + 1),
    )
    return changed(joined[seed % 4](seed // 4), {"limits.max_builds": 1})


def tied_editions():
    """Two editions of the same hardware have the same capex, and a limit rules out the cheapest CPU."""
    catalog = narrow_catalog(random.Random(13), {"nutanix-ahv": ["rf2"]}, max_nodes=5)
    editions = next(p.editions for p in first_catalog().platforms if p.id == "nutanix-ahv")
    platform = catalog.platforms[0].model_copy(update={"editions": editions[:2]})
    free = problem(
        vms(count=60, vcpus=4, memory_gib=4, storage_gib=20),
        catalog=catalog.model_copy(update={"platforms": (platform,)}),
        objective="capex",
        limits={"max_clusters": 1},
    )
    return tightened(free, "max_kw", 0.99)


def tied_chassis():
    """Either pool can take the shorter chassis at the same capex, but their energy rounds up differently."""
    chassis = ["lenovo-sr635-v3", "dell-r7615"]
    catalog = narrow_catalog(random.Random(3), {"nutanix-ahv": ["rf2"]}, max_nodes=4, chassis=chassis, cpus=1)
    free = problem(
        *(vms(f"w{count}", "stateless", count, 1, 4, 20, pool=f"pool-{count}") for count in (10, 20)),
        catalog=repriced(catalog, "dell-r7615", 1000),
        objective="capex",
        limits={"max_clusters": 1},
    )
    return tightened(free, "max_rack_units")
