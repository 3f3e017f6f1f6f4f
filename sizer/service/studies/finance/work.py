"""Gathers the records that a finance report rests on, so that a worker needs no database."""

from dataclasses import dataclass, replace
from typing import Any

from sizer.judge.designs.completion import completions
from sizer.judge.orders.order import Order
from sizer.judge.request.defaults import resolve, with_changes
from sizer.judge.request.names import names_of
from sizer.judge.request.problem import Problem
from sizer.model.catalog.contents import Catalog
from sizer.model.errors import (
    ErrorCollector,
    InvalidInputError,
    referenced_by,
)
from sizer.model.inventory import Inventory
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.findings import Assumption
from sizer.model.results.records import now
from sizer.model.results.run import Run
from sizer.model.studies.finance import FinanceResult
from sizer.model.studies.finance_request import DescribedCluster, FinanceRequest, RunInUse
from sizer.service.catalogs.outdated import outdated_warnings
from sizer.service.parsing import parse
from sizer.service.runs.solving import Sizing, warnings_of
from sizer.service.studies.drift import DRIFT
from sizer.service.studies.drift.work import observed_workloads
from sizer.service.studies.finance.options import entry, unused_options
from sizer.service.studies.finance.terms import Bought, equipment_of, on_shared_terms, policy_of
from sizer.service.studies.framework.context import StudyContext
from sizer.studies.differences import designs_of
from sizer.studies.finance.flows.likeness import lacks_storage_cost
from sizer.studies.finance.installed.exported import Exported
from sizer.studies.finance.installed.fleet import FleetCluster
from sizer.studies.finance.installed.sources import Identity, from_description, from_run
from sizer.studies.finance.plans.cash import Terms
from sizer.studies.finance.report import Fleet, Member, finance_report
from sizer.studies.paths import nested
from sizer.studies.terms import Horizon
from sizer.studies.wording import counted, joined, merged_lines

_DAYS_PER_YEAR = 365
_CONTENTION = ("swapping", "run_queue", "cpu_ready", "co_stop")
_ROUND_THE_CLOCK = "hardware-support-24x7"


@dataclass(frozen=True)
class InUse:
    field: str
    """Its path in the request."""
    run: Run
    identity: Identity
    as_sized: Sizing
    today: Sizing
    warnings: tuple[str, ...]
    contention: dict[str, str]
    """What a drift check saw, by cluster."""


@dataclass(frozen=True)
class Gathered:
    request: FinanceRequest
    catalog: Catalog
    inventory: Inventory | None
    runs: list[InUse]
    purchase: Bought | None

    @property
    def policy(self) -> dict[str, Any]:
        """For listed and described clusters. A stored run keeps the hardware prices that it had."""
        prices = self.purchase.terms.problem.request.prices if self.purchase else {}
        return nested(policy_of(self.request, self.purchase)) | {"prices": prices}

    def members(self) -> tuple[list[Member], list[Assumption], tuple[str, ...]]:
        """The installed clusters, with their warnings. Raises one error for the mistakes in all of them."""
        request = self.request
        members: list[Member] = []
        assumptions: list[Assumption] = []
        warned: list[tuple[str, tuple[str, ...]]] = []
        with ErrorCollector() as errors:
            if self.inventory:
                with errors.catch():
                    asked = parse(SizingRequest, self.policy | {"inventory_id": request.inventory_id})
                    exported = Exported(self.inventory, asked, self.catalog, request.estate)
                    members += exported.clusters()
                    assumptions += exported.assumptions
                    warned.append(("The inventory", exported.warnings))
            for index, cluster in enumerate(request.clusters):
                with errors.catch(), entry(f"clusters[{index}]"):
                    members.append(self._described(cluster))
            for used in self.runs:
                with errors.catch(), entry(used.field):
                    order = Order.of(_out_of_warranty(used.as_sized), designs_of(used.run))
                    clusters = from_run(used.identity, used.run.id, order, _out_of_warranty(used.today))
                    seen = map(used.contention.get, order.names)
                    members += (replace(c, contention=each) for c, each in zip(clusters, seen, strict=True))
            if request.inventory_id or any(cluster.hosts for cluster in request.clusters):
                errors.check_name(
                    "estate.platform", request.estate.platform, names_of(self.catalog.platforms)
                )
        warned += [(used.identity["name"], used.warnings) for used in self.runs]
        if self.purchase:
            warned.append(("The purchase", self.purchase.run.warnings))
        own = outdated_warnings(self.catalog) if self.inventory or request.clusters else ()
        return members, assumptions, tuple(dict.fromkeys((*merged_lines(warned), *own)))

    def _described(self, cluster: DescribedCluster) -> Member:
        with ErrorCollector() as errors:
            with errors.catch():
                asked = parse(SizingRequest, self.policy | {"workloads": cluster.workloads})
                problem = resolve(asked, self.catalog)
            if cluster.design:
                completions(cluster.design, self.catalog, "design")
        return from_description(cluster, problem, self.request.estate)

    def fleet(self) -> Fleet:
        """Raises for bad input."""
        with ErrorCollector() as errors:
            with errors.catch():
                members, assumptions, warnings = self.members()
            terms = self._terms()
        request, bought = self.request, self.purchase
        if bought is None:
            horizon = Horizon(request.growth, request.headroom or 0, terms.years)
            return Fleet(request, members, terms, horizon, assumptions, warnings=warnings)
        installed = (member for member in members if isinstance(member, FleetCluster))
        if bought.asked.storage_cost_per_year is not None and not any(map(lacks_storage_cost, installed)):
            raise InvalidInputError.at(
                "purchase.storage_cost_per_year", "The report has no cluster whose storage is unpriced."
            )
        return Fleet(request, members, terms, bought.terms.horizon, assumptions, bought.purchase(), warnings)

    def _terms(self) -> Terms:
        """Where the request is silent: the purchase's, the first run's, or the catalog's."""
        bought, runs = self.purchase, [used.run for used in self.runs]
        currencies = {run.cost.currency for run in (*runs, *([bought.run] if bought else [])) if run.cost}
        if self.inventory or self.request.clusters or bought:
            currencies.add(self.catalog.currency)
        if len(currencies) > 1:
            raise InvalidInputError.at("runs", f"One report cannot mix {' and '.join(sorted(currencies))}.")
        usual = runs[0].request.planning(self.catalog.planning) if runs else self.catalog.planning
        asked = bought.terms.problem.request.economics if bought else self.request.economics
        rate = usual.discount_rate if asked.discount_rate is None else asked.discount_rate
        years = asked.term_years or usual.term_years
        return Terms(currencies.pop(), years, rate, self.request.rates.depreciation_years)


def _out_of_warranty(sizing: Sizing) -> Problem:
    """Quoted nodes, reused hosts and backup servers pay for support in every year too."""
    problem = sizing.problem()
    return replace(problem, planning=problem.planning.model_copy(update={"warranty_years": 0}))


def report_on(gathered: Gathered) -> FinanceResult:
    fleet = gathered.fleet()
    return finance_report(fleet).model_copy(update={"asked": _asked(gathered, fleet)})


def _asked(gathered: Gathered, fleet: Fleet) -> tuple[str, ...]:
    request, terms = gathered.request, fleet.terms
    sources = [f"inventory {request.inventory_id}"] if request.inventory_id else []
    listed = {"described cluster": request.clusters, "stored run": request.runs}
    sources += [counted(len(items), noun) for noun, items in listed.items() if items]
    tolerance = f"N+{request.tolerate.nodes}"
    if bought := gathered.purchase:
        tolerance = f"N+{bought.terms.problem.request.tolerate.nodes}"
    elif request.runs and "nodes" not in request.tolerate.model_fields_set:
        tolerance = "each run's own tolerance" + f", or else {tolerance}" * (len(sources) > 1)
    return (
        f"What is installed, from {joined(sources)}, over {counted(terms.years, 'year')}.",
        f"Judged at {tolerance}, by what the platform supports, with no room for growth.",
        *[f"The cash flows are for {fleet.horizon}."] * bool(fleet.horizon),
        *([f"Set against buying run {bought.run.id}, whose terms both sides take."] if bought else []),
    )


def gather(context: StudyContext, request: FinanceRequest, catalog_version: str | None) -> Gathered:
    inventory, purchase, runs = None, None, list[InUse]()
    catalog = context.catalogs.named(catalog_version)
    with ErrorCollector() as errors:
        for unused in unused_options(request):
            errors.add(*unused)
        if request.inventory_id:
            with errors.catch(), referenced_by("inventory_id"):
                inventory = context.inventories.content(request.inventory_id)
        if request.purchase:
            with errors.catch(), referenced_by("purchase.run_id"):
                purchase = on_shared_terms(context, request, request.purchase, catalog)
        for index, used in enumerate(request.runs_in_use()):
            field = f"runs[{index}]"
            id_field = "" if isinstance(request.runs[index], str) else "run_id"
            with errors.catch(), entry(field), referenced_by(id_field):
                if any(other.run.id == used.run_id for other in runs):
                    raise InvalidInputError.at(id_field, "The run is listed twice.")
                runs.append(_in_use(context, request, purchase, used, field))
        gathered = Gathered(request, catalog, inventory, runs, purchase)
        if errors:
            # The mistakes in the clusters that were found belong in the same answer.
            gathered.members()
    return gathered


def _in_use(
    context: StudyContext, request: FinanceRequest, purchase: Bought | None, used: RunInUse, field: str
) -> InUse:
    run = context.runs.designed(used.run_id)
    changes: dict[str, Any] = {"growth": {}}
    if any(line.sku == _ROUND_THE_CLOCK for line in run.bom):
        # Practice may have chosen the contract, and it is still paid for.
        changes["economics.support_level"] = "round_the_clock"
    changes |= policy_of(request, purchase) | equipment_of(run)
    # As it was given, so that its workloads take the report's class defaults.
    given = context.runs.repeat_of(run.id).model_copy(update={"catalog_version": run.catalog_version})
    workloads, note, contention = used.workloads, "as given for today", {}
    if used.drift_check_id:
        with referenced_by("drift_check_id"):
            check = context.studies.completed(DRIFT, used.drift_check_id)
        if (checked_id := check.request.run_id) != run.id:
            raise InvalidInputError.at("drift_check_id", f"That check is of another run, {checked_id}.")
        workloads = observed_workloads(context.runs, check)
        seen = (flag.detail for flag in check.findings if flag.rule in _CONTENTION)
        if check.cluster and check.envelope == "collapse" and (first := next(seen, None)):
            contention[check.cluster] = first
        note = f"what drift check {used.drift_check_id} observed"
    if workloads or used.inventory_id:
        plain = [workload.model_dump(mode="json", exclude_unset=True) for workload in workloads]
        changes |= {"workloads": plain, "inventory_id": used.inventory_id}
    else:
        note = "the run's own, before growth"
    today = context.runs.prepare(with_changes(given, changes))
    ages = (used.age_years, request.estate.age_years, (now() - run.created_at).days / _DAYS_PER_YEAR)
    identity = Identity(
        name=run.name or f"Run {run.id[:8]}",
        site=used.site,
        age_years=next(age for age in ages if age is not None),
        notes=(f"Built to run {run.id} and priced on its catalog. The demand is {note}.",),
    )
    # Its backup, links and reused hosts are priced on the report's economics too.
    prices = {path: value for path, value in changes.items() if path.startswith("economics.")}
    as_sized = context.runs.prepare(with_changes(run.request, prices))
    warnings = today.warnings if used.inventory_id else warnings_of(run, as_sized)
    return InUse(field, run, identity, as_sized, today, warnings, contention)
