"""A request with every blank filled, ready to be judged or solved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from sizer.judge.quoted.offers import QuotedOffer
from sizer.judge.request.dr import at_dr_site
from sizer.judge.request.isolation import home
from sizer.judge.request.owned import Sites
from sizer.judge.request.practice import PRACTICE_RULES, is_large
from sizer.judge.request.sites import management_rows, site_copies, vm_counts
from sizer.model.catalog.contents import Catalog
from sizer.model.catalog.licences import Licence
from sizer.model.catalog.planning import Planning
from sizer.model.catalog.platform import Platform
from sizer.model.quotes.quote import Quote
from sizer.model.request.sizing import PracticeRule, SizingRequest
from sizer.model.request.workload import Workload, is_copy
from sizer.model.results.findings import Assumption
from sizer.physics.arrays import Floats, Indices
from sizer.physics.demand import Demand, Managed, VmFigures
from sizer.physics.policy import Policy
from sizer.pricing.rates import Rates

Result = TypeVar("Result")


@dataclass(frozen=True)
class Problem:
    request: SizingRequest
    """With its defaults resolved."""
    catalog: Catalog
    planning: Planning
    workloads: tuple[Workload, ...]
    """The request's own, then the inventory's, and then their copies at a DR site."""
    assumptions: tuple[Assumption, ...]
    horizon_years: float
    """The time at which demand is taken, with growth."""
    warnings: tuple[str, ...] = ()
    """About the input. They travel with every answer."""
    practice: frozenset[PracticeRule] = frozenset()
    """The rules of recommended practice that apply."""
    followed: frozenset[PracticeRule] = frozenset()
    """Those of them that the search keeps to."""
    open_arrays: bool = False
    """A site without an array may count on one that is still to be chosen."""
    quotes: tuple[Quote, ...] = ()
    quoted: tuple[QuotedOffer, ...] = ()
    """Their nodes."""
    limits_wear: bool = True

    def once(self, work_out: Callable[["Problem"], Result]) -> Result:
        """For what the layers above derive from a problem, and need again and again."""
        known = vars(self).setdefault("_derived", {})
        if work_out not in known:
            known[work_out] = work_out(self)
        result: Result = known[work_out]
        return result

    def __getstate__(self) -> dict[str, object]:
        """Another process derives its own."""
        return {name: value for name, value in vars(self).items() if name != "_derived"}

    @cached_property
    def sites(self) -> Sites:
        return Sites(self.request, self.workloads)

    def for_cluster(self, demand: Demand) -> "Problem":
        """A cluster that holds only copies has a tolerance of its own."""
        return self._at_dr_site if self.request.dr and home(demand.workloads[0]) in self.dr_homes else self

    @cached_property
    def dr_homes(self) -> set[tuple[str, str]]:
        """The sites and pools that hold nothing but copies."""
        return {home(w) for w in self.workloads} - {home(w) for w in self.workloads if not is_copy(w)}

    @cached_property
    def _at_dr_site(self) -> "Problem":
        return replace(self, request=at_dr_site(self.request))

    @cached_property
    def before_failover(self) -> "Problem":
        off = (w.model_copy(update={"running": False}) if is_copy(w) else w for w in self.workloads)
        return replace(self, workloads=tuple(off))

    def waiting(self, demand: Demand) -> Demand:
        """The same VMs before a failover."""
        if not any(is_copy(w) and w.running for w in demand.workloads):
            return demand
        waiting = self.before_failover.demand(demand.rows, demand.counts)
        waiting.managed = demand.managed
        return waiting

    @property
    def round_the_clock(self) -> bool:
        return self.request.economics.support_level == "round_the_clock" or "support_level" in self.followed

    @property
    def needs_prompt_edition(self) -> bool:
        """A request that names an edition, or admits those without support, has chosen for itself."""
        chosen = self.request.parts.pin.edition or self.request.licensing.allow_unsupported_editions
        return self.round_the_clock and not chosen

    @cached_property
    def rates(self) -> Rates:
        rack_kw = min(self.planning.rack_kw, self.request.limits.max_kw_per_rack or self.planning.rack_kw)
        planning = self.planning.model_copy(update={"rack_kw": rack_kw})
        return Rates(planning, self.request.objective, round_the_clock=self.round_the_clock)

    @cached_property
    def figures(self) -> VmFigures[Floats]:
        return VmFigures.of(self.workloads, self.request, self.planning, self.horizon_years)

    @cached_property
    def counts(self) -> Indices:
        """The VMs of each workload, over all of its sites."""
        return vm_counts(self.request, self.workloads)

    @cached_property
    def copies(self) -> Indices:
        """For each workload, the number of sites that run all of it."""
        return site_copies(self.request, self.workloads)

    @cached_property
    def platforms(self) -> tuple[Platform, ...]:
        return tuple(p for p in self.catalog.platforms if p.id in (self.request.platforms or ()))

    @cached_property
    def licences(self) -> Mapping[str, Licence]:
        return {licence.sku: licence for licence in self.catalog.licences}

    @cached_property
    def policy(self) -> Policy:
        """What a design must meet to pass."""
        request, score = self.request, self.catalog.core_scores()[self.planning.reference_cpu]
        headroom, most_vms = request.headroom or 0, request.thresholds.max_vms_per_host
        return Policy(request, self.planning, score, headroom, most_vms, limits_wear=self.limits_wear)

    def policy_with(self, rules: Collection[PracticeRule]) -> Policy:
        """With these rules of practice as requirements too."""
        policy, practice = self.policy, self.catalog.practice
        if practice and "headroom" in rules:
            policy = replace(policy, headroom=practice.headroom)
        if practice and "vms_per_host" in rules:
            policy = replace(policy, max_vms_per_host=practice.max_vms_per_host)
        return replace(policy, heeds_advice=True) if "scheme" in rules else policy

    @cached_property
    def search_policy(self) -> Policy:
        return self.policy_with(self.followed)

    def following(self, rules: Collection[PracticeRule]) -> "Problem":
        """With the other rules that it follows now waived."""
        waived = (rule for rule in PRACTICE_RULES if rule in self.followed and rule not in rules)
        request = self.request.model_copy(update={"waive": (*self.request.waive, *waived)})
        return replace(self, request=request, followed=self.followed.intersection(rules))

    def outgrows_edge_servers(self, demand: Demand) -> bool:
        """Whether these VMs are at a site that is too large for servers built for small ones."""
        return demand.workloads[0].site in self._large_sites

    @cached_property
    def _large_sites(self) -> set[str | None]:
        by_site, practice = defaultdict(list), self.catalog.practice
        for workload in self.workloads:
            by_site[workload.site].append((workload, workload.count))
        return {site for site, counted in by_site.items() if practice and is_large(practice, counted)}

    @cached_property
    def management_rows(self) -> list[int]:
        return management_rows(self.workloads, self.copies)

    @cached_property
    def _managed(self) -> Managed:
        general = self.planning.classes["stateless"]
        score = general.cpu_utilization * self.policy.reference_score
        return Managed(int(self.figures.vms @ self.counts), False, general.max_vcpus_per_core, score)

    def demand(self, rows: Indices | None = None, counts: Indices | None = None) -> Demand:
        """Of all workloads, or of these rows: all of their VMs, or this many."""
        rows = np.arange(len(self.workloads)) if rows is None else rows
        managed = None
        if not self.request.topology.existing_management:
            managed = self._managed._replace(
                for_estate=any((rows == row).any() for row in self.management_rows)
            )
        return Demand(
            self.workloads, self.figures, rows, self.counts[rows] if counts is None else counts, managed
        )
