"""All that the clusters of one order share. The search and the final check both ask it."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from sizer.judge.designs.arrays import ArraySet, array_sets
from sizer.judge.designs.owned import Kept
from sizer.judge.quoted.lines import bought_once
from sizer.judge.quoted.offers import QuotedOffer
from sizer.judge.request.problem import Problem
from sizer.judge.shared import arrays as on_arrays
from sizer.judge.shared.backup.repository import Repository, check_backup, repository
from sizer.judge.shared.claims import NO_CLAIM, Claim, Refusal, SharedLimit
from sizer.judge.shared.dr import dr_refusals, link_item, link_item_name
from sizer.model.catalog.platform import Platform
from sizer.model.results.findings import Finding
from sizer.physics.demand import Demand
from sizer.pricing.shared import SharedItem


def hosts_row(name: str) -> str:
    return f"installed_hosts__{name}"


class Shared:
    """Take it through `Problem.once`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.limits = dict(on_arrays.array_limits(problem))
        for index, hosts in enumerate(problem.request.reuse.hosts):
            figures = (hosts.count, "hosts", f"reuse.hosts[{index}].count", hosts.count)
            self.limits[hosts_row(hosts.name)] = SharedLimit(
                "installed_hosts", f"Installed hosts {hosts.name}", *figures
            )
        for offer in problem.quoted:
            if offer.stock:
                figures = (offer.stock, "nodes", "The quoted quantity", offer.stock)
                self.limits[offer.row] = SharedLimit("quoted_nodes", offer.name, *figures)
        self._of_quotes = {x.quote.id: bought_once(x, problem.licences) for x in problem.quoted}
        self._array_claims: WeakKeyDictionary[Demand, dict[object, Claim]] = WeakKeyDictionary()
        self._items = {item.name: item for item in self._of_quotes.values()}

    @cached_property
    def backup(self) -> Repository | None:
        """Raises where the request's backup cannot be had."""
        check_backup(self.problem.request, self.problem.catalog, self.problem.workloads)
        return repository(self.problem)

    def item(self, name: str) -> SharedItem:
        """One that a claim names."""
        if name not in self._items:
            problem, dr = self.problem, self.problem.request.dr
            items = [on_arrays.array_item(problem, array) for array in problem.request.arrays]
            items += [
                link_item(problem, dr, x)
                for x in problem.catalog.platforms
                if dr and link_item_name(x) == name
            ]
            self._items |= {
                item.name: item for item in (*items, *([self.backup.item] if self.backup else []))
            }
        return self._items[name]

    def claim(
        self,
        demand: Demand,
        platform: Platform,
        arrays: ArraySet | None,
        kept: Sequence[Kept] = (),
        quoted: QuotedOffer | None = None,
    ) -> Claim:
        """Of one cluster, or of all that share this demand."""
        problem, request = self.problem, self.problem.request
        if not (arrays or kept or quoted or request.dr or request.backup):
            return NO_CLAIM
        items = [link_item_name(platform)] * bool(request.dr) + (
            [self.backup.item.name] if self.backup else []
        )
        if quoted and (once := self._of_quotes[quoted.quote.id]).lines:
            items.append(once.name)
        rows = {hosts_row(kind.hosts.name): float(count) for kind, count in kept}
        claim = Claim(rows, dict.fromkeys(items, float(demand.counts.sum() / problem.counts.sum())))
        if arrays:
            known = self._array_claims.setdefault(demand, {})
            if (key := (platform.id, arrays.members)) not in known:
                known[key] = on_arrays.array_claim(problem.for_cluster(demand), platform, arrays, demand)
            claim = claim.plus(known[key])
        return claim._replace(rows={row: amount for row, amount in claim.rows.items() if row in self.limits})

    def exceeded(self, claim: Claim) -> Iterator[Refusal]:
        for row, needed in claim.rows.items():
            if not (limit := self.limits[row]).holds(needed):
                path = limit.setting.replace("[", ".").replace("]", "")
                yield Refusal(limit.finding(needed), {path: math.ceil(limit.setting_for(needed) - 1e-9)})

    def refusals(self, platform: Platform) -> list[Refusal]:
        """What rules out every order that is all on this platform, whatever its parts."""
        found = list(dr_refusals(self.problem, platform))
        for site, demand in self.problem.once(on_arrays.site_demands).items() if platform.on_array else ():
            found += self._site_refusals(platform, site, demand)
        return found

    def _site_refusals(self, platform: Platform, site: str | None, demand: Demand) -> Iterator[Refusal]:
        problem = self.problem
        sets = list(array_sets(problem, platform, site))
        if not sets:
            alone = (
                ArraySet.on(platform, members)
                for members in [*([x] for x in problem.sites.arrays_at(site)), []]
            )
            why = next(
                (x for each in alone if each and (x := each.misfit(platform, problem.catalog))),
                "the request gives none",
            )
            detail = f"{platform.id} has no array to use{f' at {site}' * bool(site)}: {why}."
            yield Refusal(
                Finding(
                    rule="array_protocol" if problem.sites.arrays_at(site) else "no_array",
                    detail=detail,
                    remedy="Add one to arrays.",
                ),
                {},
            )
        elif len(sets) == 1:
            yield from self.exceeded(self.claim(demand, platform, sets[0]))
        else:
            # Spread in proportion to capacity, the data fits on all of them if it fits at all.
            full = self.exceeded(self.claim(demand, platform, sets[-1]))
            yield from (refusal for refusal in full if refusal.finding.rule == "array_capacity")
