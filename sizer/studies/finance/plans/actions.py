"""What to retire, consolidate and fix, and what each step does to the books."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal

from sizer.judge.verdict import smaller_cluster
from sizer.model.studies.finance import Action, YearlyCost
from sizer.model.units import HOURS_PER_YEAR, to_cents
from sizer.studies.amounts import ZERO, total
from sizer.studies.differences import line_changes
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.plans.books import Books, yearly
from sizer.studies.wording import counted, joined

MOST_TARGETS = 5


def savings_by_kind(cluster: FleetCluster, books: Books) -> list[float]:
    """What retiring one host of each kind would save in a year."""
    if len(cluster.counts) == 1:
        return [1]
    books = books.with_cluster(cluster)
    # What one more host costs, as one fewer may be none. Every host costs something to keep.
    added = (books.with_cluster(cluster.with_more(kind, 1)) for kind in range(len(cluster.counts)))
    return [max(to_cents(more.running_cost - books.running_cost), 100) for more in added]


def hosts_in_words(cluster: FleetCluster, counts: Sequence[int]) -> str:
    """So many of each of its kinds."""
    kinds = {cluster.equipment.kind_name(kind): count for kind, count in enumerate(counts) if count}
    if len(kinds) == 1:
        return f"{counted(sum(counts), 'host')} ({joined(kinds)})"
    return f"{sum(counts)} hosts ({joined(f'{count} of {name}' for name, count in kinds.items())})"


def action(
    kind: Literal["retire", "consolidate", "mend"],
    name: str,
    detail: str,
    before: Books,
    after: Books,
    years: int,
) -> Action:
    one_off = after.new_licences - before.new_licences
    # Otherwise, hosts that stay in service after all are already owned.
    if kind == "mend":
        hardware = (
            [x for x in books.summed if x.capex and x.category != "licences"] for books in (before, after)
        )
        # Parts that it replaces bring no money back.
        one_off += total(max(change.delta, ZERO) for change in line_changes(*hardware))
    pue = before.clusters[name].load.problem.planning.pue
    old, new = yearly(before.summed, pue), yearly(after.summed, pue)
    savings = old.total - new.total
    watts = [sum(cluster.needs.average_w for cluster in books.clusters.values()) for books in (before, after)]
    nodes = [sum(cluster.nodes for cluster in books.clusters.values()) for books in (before, after)]
    return Action(
        kind=kind,
        cluster=name,
        detail=detail,
        nodes_change=nodes[1] - nodes[0],
        one_off_cost=one_off,
        savings_per_year=savings,
        net_cash=savings * years - one_off,
        line_changes=line_changes(before.summed, after.summed),
        savings_by_category=YearlyCost(**{name: amount - getattr(new, name) for name, amount in old}),
        energy_mwh_per_year=round((watts[0] - watts[1]) * pue * HOURS_PER_YEAR / 1e6, 2),
    )


def consolidation(
    source: FleetCluster, books: Books, owned: dict[str, FleetCluster], years: int
) -> tuple[str, Books] | None:
    """The best cluster for its VMs. `owned` are those that may take them, with today's hosts."""
    best = max(_moves(source, books, owned, years), key=lambda option: option[0], default=None)
    return best[1:] if best and best[0] > 0 else None


def _moves(
    source: FleetCluster, books: Books, owned: dict[str, FleetCluster], years: int
) -> Iterator[tuple[Decimal, str, Books]]:
    targets = [
        target
        for name, target in books.clusters.items()
        if name != source.name and name in owned and target.may_take(source)
    ]
    targets.sort(key=lambda target: (target.nodes - owned[target.name].nodes, -target.nodes))
    for target in targets[:MOST_TARGETS]:
        merged = target.carrying(source).with_counts(owned[target.name].counts)
        if not merged.judgement.holds(exact=False):
            continue
        merged = merged.with_counts(
            smaller_cluster(merged.judgement, savings_by_kind(merged, books)).counts or merged.counts
        )
        after = books.with_cluster(merged, without=source.name)
        yield action("consolidate", source.name, "", books, after, years).net_cash, target.name, after
