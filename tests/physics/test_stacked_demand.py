"""Clusters that are judged in one call get the figures that each gets by itself."""

import random

import numpy as np
import pytest

from sizer.judge.cluster import Cluster, Protection
from sizer.judge.judgement import judge
from sizer.optimizer.offers.parts.tables import tables_for
from sizer.physics.node import NodeGroup
from sizer.physics.stacked_demand import stacks_of
from sizer.store.catalog_files import shipped_catalog
from tests.sizing import problem, vms

SCHEMES = [
    ("proxmox-ceph", "replica-3", None),
    ("proxmox-ceph", "replica-3", "ec-4+2"),
    ("vsan-esa", "raid6-4+2", None),
    ("nutanix-ahv", "rf2", None),
    ("nutanix-ahv", "ecx-2+1", None),
]


def estate(platform):
    rng = random.Random(0)
    workloads = [
        vms(f"w{index}", "stateless", 400, rng.choice([2, 8, 40]), rng.choice([8, 64, 700]), 300)
        | {
            "iops": rng.choice([20, 300]),
            "dedup_ratio": rng.choice([1, 3]),
            "storage_tier": ["hot", "cold"][index % 2],
        }
        for index in range(8)
    ]
    return problem(
        *workloads, catalog=shipped_catalog(), platforms=[platform], memory={"overcommit_ratio": 1.2}
    )


def demands_of(sized, *counts):
    return [sized.demand(np.flatnonzero(each), np.array(each)[np.flatnonzero(each)]) for each in counts]


@pytest.mark.parametrize(("platform_id", "hot", "cold"), SCHEMES)
def test_every_rule_gives_each_member_its_own_figures(platform_id, hot, cold):
    sized = estate(platform_id)
    [platform] = sized.platforms
    schemes = {scheme.id: scheme for scheme in platform.schemes}
    tables, rng = tables_for(sized, platform, False), np.random.default_rng(0)
    parts = (tables.servers, tables.memories, tables.drives, tables.ports)
    node = tables.node(*(rng.integers(len(table.rows), size=20) for table in parts))
    cluster = Cluster(platform, [NodeGroup(8.0, node)], Protection(schemes[hot], cold and schemes[cold]))
    demands = demands_of(sized, [3] * 8, [0, 9, 0, 1, 5, 0, 2, 2], [400, 30, 0, 0, 0, 0, 7, 0])
    [(stack, places)] = stacks_of(demands)
    assert places == [0, 1, 2]

    def checks(demand):
        judgement = judge(cluster, demand, sized.search_policy).with_headroom(0.1)
        return [(x.rule, x.subject, x.needed, x.limit) for x in judgement.checks_in(sized.policy.conditions)]

    together = checks(stack)
    for row, demand in enumerate(demands):
        own = iter(checks(demand))
        for rule, subject, *figures in together:
            needed, limit = (np.broadcast_to(figure, (3, 20))[row] for figure in figures)
            if rule == "recommended_scheme" and np.isinf(limit).all():
                # The advice is for more VMs than this member has.
                continue
            alone = next(own)
            assert alone[:2] == (rule, subject)
            np.testing.assert_allclose(needed, alone[2], rtol=1e-12)
            np.testing.assert_allclose(limit, alone[3], rtol=1e-12)
        assert next(own, None) is None


@pytest.mark.parametrize(
    "other", [{"io_size_kib": 256}, {"read_share": 1}, {"class": "stateful"}, {"anti_affinity": "apart"}]
)
def test_clusters_that_the_physics_treats_in_other_ways_stay_apart(other):
    sized = problem(vms("plain"), vms("other") | other)
    stacks = stacks_of(demands_of(sized, [3, 0], [0, 3], [5, 0]))
    assert [places for _, places in stacks] == [[0, 2], [1]]
