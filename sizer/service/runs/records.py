"""Sizing, evaluating, and the stored runs.

The judge and `sizer.inventory` are imported late, so that commands which only read do not load numpy.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from sizer.model.access import Caller
from sizer.model.errors import ErrorCollector, InvalidInputError, NotFoundError, referenced_by
from sizer.model.inventory import Inventory, Preview
from sizer.model.quotes.quote import Quote
from sizer.model.refusals import ConflictError
from sizer.model.request.design import Placement
from sizer.model.request.sizing import SizingRequest
from sizer.model.request.workload import Workload
from sizer.model.results.findings import Assumption, Finding
from sizer.model.results.outcome import Evaluation, Outcome
from sizer.model.results.overview import Overview
from sizer.model.results.records import Page, new_id, now
from sizer.model.results.run import EvaluationRequest, Run, RunQuery, RunSummary
from sizer.model.version import ENGINE_VERSION
from sizer.service.catalogs.outdated import outdated_warnings
from sizer.service.catalogs.versions import Catalogs
from sizer.service.idempotency import Once
from sizer.service.inventories import Inventories, Upload, check_vm_count
from sizer.service.jobs.claimed import Job
from sizer.service.jobs.executor import Executor, InlineExecutor, Watch
from sizer.service.jobs.interactive import Interactive
from sizer.service.jobs.queue import Jobs
from sizer.service.quotes import Quotes
from sizer.service.runs.solving import Sizing, opening, solve_to_store
from sizer.service.settings import Settings
from sizer.store import deletion, inventories, jobs, runs
from sizer.store.database import Database

if TYPE_CHECKING:
    from sizer.judge.request.problem import Problem

_NO_INVENTORY = "The request has no inventory, so inventory.rules and inventory.leave_out match no VM."


@dataclass
class Handover:
    """Held by a caller that waits for its run, to spare this process reading back what it has just stored."""

    sizing: Sizing | None = None
    request: SizingRequest | None = None
    outcome: Outcome | None = None


class Runs:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        catalogs: Catalogs,
        inventories: Inventories,
        quotes: Quotes,
        jobs: Jobs,
        executor: Executor,
        interactive: Interactive,
    ) -> None:
        self._database = database
        self._settings = settings
        self._catalogs = catalogs
        self._inventories = inventories
        self._quotes = quotes
        self._jobs = jobs
        self._executor = executor
        self._interactive = interactive
        self._handovers: WeakValueDictionary[str, Handover] = WeakValueDictionary()

    def prepare(
        self, request: SizingRequest, inventory: Inventory | None = None, catalog_version: str | None = None
    ) -> Sizing:
        """Gathers what a request refers to. Arguments replace the stored inventory and current catalog."""
        imported: Sequence[Workload] = ()
        notes: Sequence[Assumption] = ()
        warnings: list[str] = []
        with ErrorCollector() as errors:
            with errors.catch():
                inventory = inventory or self.inventory_of(request)
            catalog = self._catalogs.named(request.catalog_version, catalog_version)
            with errors.catch():
                if inventory is not None:
                    from sizer.inventory import Equipment, convert

                    conversion = convert(inventory, request, catalog)
                    owned = Equipment(inventory, request, catalog, conversion.sized())
                    request, imported = owned.added_to_request(), conversion.workloads
                    notes = (*conversion.assumptions(), *owned.assumptions())
                    warnings += (*conversion.warnings(), *owned.warnings())
                elif request.inventory.rules or request.inventory.leave_out:
                    warnings.append(_NO_INVENTORY)
                vms = sum(workload.count for workload in (*request.workloads, *imported))
                check_vm_count(vms, self._settings, "workloads" if request.workloads else "inventory_id")
            quotes = self._quotes_of(request, errors)
            if errors:
                from sizer.judge.request.names import check_names

                # `Sizing.problem` would check these next, but is never reached.
                check_names(request, catalog)
        warnings += (warning for quote in quotes for warning in quote.warnings_on(now().date()))
        warnings += outdated_warnings(catalog)
        pinned = request.model_copy(update={"catalog_version": catalog.version})
        return Sizing(
            pinned,
            catalog,
            tuple(imported),
            tuple(notes),
            self._settings.max_solve_s,
            tuple(warnings),
            quotes,
        )

    def _quotes_of(self, request: SizingRequest, errors: ErrorCollector) -> tuple[Quote, ...]:
        found = {}
        for index, quote_id in enumerate(request.quote_ids):
            with errors.catch(), referenced_by(f"quote_ids[{index}]"):
                found[quote_id] = self._quotes.get(quote_id)
        return tuple(found.values())

    def inventory_of(self, request: SizingRequest) -> Inventory | None:
        return None if request.inventory_id is None else self._inventory(request.inventory_id)

    def _inventory(self, inventory_id: str) -> Inventory:
        try:
            return self._inventories.content(inventory_id)
        except NotFoundError as error:
            raise InvalidInputError.at("inventory_id", f"{error.detail} Upload it first.") from None

    def draft(self, sizing: Sizing, creator: str, run_id: str | None = None) -> Run:
        """The run before it is solved or stored. Raises for a request that is not valid."""
        return self._draft(sizing, sizing.problem(), creator, run_id)

    def _drafted(self, sizing: Sizing, caller: Caller) -> Run:
        """For a run that is solved next, and need not be resolved again for that."""
        problem = sizing.problem()
        sizing.keep(problem)
        return self._draft(sizing, problem, caller.name)

    def _draft(self, sizing: Sizing, problem: "Problem", creator: str, run_id: str | None = None) -> Run:
        resolved = problem.request
        return Run(
            id=run_id or new_id(),
            name=resolved.name,
            created_at=now(),
            created_by=creator,
            catalog_version=sizing.catalog.version,
            engine_version=ENGINE_VERSION,
            status="queued",
            tags=resolved.tags,
            external_ref=resolved.external_ref,
            request=resolved,
            **opening(problem),
        )

    def size(
        self, request: SizingRequest, caller: Caller, upload: Upload | None = None, watch: Watch | None = None
    ) -> Run:
        """Solves in this thread, then stores the run, and the upload that it names, in one transaction."""
        sizing = self.prepare(request, upload.inventory if upload else None)
        run = self._drafted(sizing, caller).model_copy(update={"started_at": now()})
        [solved] = InlineExecutor().map(solve_to_store, [sizing], watch or (lambda _: None))
        with self._database.write() as connection:
            if upload:
                inventories.add(connection, upload.record, upload.inventory)
            add_run(connection, run, request)
            runs.finish(connection, run.id, *solved)
        return self.get(run.id)

    def submit(self, request: SizingRequest, caller: Caller, handover: Handover | None = None) -> str:
        """Queues a run and gives its id. It is in the database when this returns."""
        return self._submit(request, caller, Once(self._database, caller, "run", request), handover)

    def rerun(self, run_id: str, caller: Caller, handover: Handover | None = None) -> str:
        once = Once(self._database, caller, "rerun", run_id)
        return self._submit(self.repeat_of(run_id), caller, once, handover)

    def repeat_of(self, run_id: str) -> SizingRequest:
        """The request as it was given, for the current catalog and its defaults."""
        with self._database.read() as connection:
            return runs.given_request(connection, run_id).model_copy(update={"catalog_version": None})

    def _submit(self, request: SizingRequest, caller: Caller, once: Once, handover: Handover | None) -> str:
        if first := once.seen():
            return first
        sizing = self.prepare(request)
        run = self._drafted(sizing, caller)
        if handover:
            handover.sizing, handover.request = sizing, run.request
            self._handovers[run.id] = handover
        with self._database.write() as connection:
            if first := once.claim(connection, run.id):
                return first
            self._jobs.admit(connection, run.id, jobs.RUN)
            add_run(connection, run, request)
        self._jobs.wake()
        return run.id

    def work(self, job: Job) -> None:
        handover = self._handovers.get(job.id) or Handover()
        sizing = handover.sizing or self._prepare_queued(job.id)
        [solved] = self._executor.map(solve_to_store, [sizing], job.report)
        with job.write() as connection:
            jobs.remove(connection, job.id)
            outcome = runs.finish(connection, job.id, *solved)
        handover.outcome = outcome

    def _prepare_queued(self, run_id: str) -> Sizing:
        with self._database.read() as connection:
            version = runs.catalog_version(connection, run_id)
            request = runs.given_request(connection, run_id)
        return self.prepare(request, catalog_version=version)

    def fail(self, connection: Connection, record_id: str, cause: Finding) -> None:
        runs.finish(connection, record_id, Outcome(status="failed", reasons=(cause,)))

    def cancel(self, run_id: str) -> Run:
        with self._database.write() as connection:
            if runs.exists(connection, run_id) and jobs.remove(connection, run_id):
                runs.finish(connection, run_id, Outcome(status="cancelled"))
            run = runs.get(connection, run_id)
        if run.status != "cancelled":
            raise ConflictError(f"The run has already ended as {run.status}.", code="already_finished")
        return run

    def get(self, run_id: str, *, brief: bool = False) -> Run:
        with self._database.read() as connection:
            return runs.get(connection, run_id, brief=brief)

    def handed_over(self, handover: Handover, run_id: str) -> Run:
        """As `get`, without parsing the documents where this process has just stored them."""
        if handover.request and handover.outcome:
            with self._database.read() as connection:
                return runs.with_documents(connection, run_id, handover.request, handover.outcome)
        return self.get(run_id)

    def overview(self, run_id: str) -> tuple[Run, Overview] | None:
        """Of a large run, with the record that goes with it."""
        with self._database.read() as connection:
            if (found := runs.overview(connection, run_id)) is None:
                return None
            return runs.with_documents(connection, run_id, found.request, found.outcome), found

    def designed(self, run_id: str, *, brief: bool = False) -> Run:
        """For exports and checks, which mean nothing without a design."""
        run = self.get(run_id, brief=brief)
        if not run.clusters:
            raise ConflictError(f"The run has no design: its status is {run.status}.", code="no_design")
        return run

    def placement(self, run_id: str) -> Placement:
        with self._database.read() as connection:
            placement = runs.placement(connection, run_id)
        if not placement.clusters:
            self.designed(run_id, brief=True)
        return placement

    def page(self, query: RunQuery) -> Page[RunSummary]:
        with self._database.read() as connection:
            return runs.page(connection, query)

    def delete(self, run_id: str, caller: Caller, *, cascade: bool = False) -> None:
        with self._database.write() as connection:
            deletion.delete(connection, "run", run_id, caller.name, cascade=cascade)

    def evaluate(self, asked: EvaluationRequest, inventory: Inventory | None = None) -> Evaluation:
        from sizer.service.runs.evaluation import check_and_evaluate, check_designs

        with ErrorCollector() as errors:
            with errors.catch("request"):
                sizing = self.prepare(asked.request, inventory)
            if errors:
                with suppress(NotFoundError):
                    check_designs(asked.designs, self._catalogs.get(asked.request.catalog_version))
        return self._interactive.call(check_and_evaluate, (sizing, asked.designs))

    def preview(self, request: SizingRequest, inventory: Inventory | None = None) -> Preview:
        from sizer.inventory import preview

        if inventory is None:
            if request.inventory_id is None:
                raise InvalidInputError.at("inventory_id", "A preview needs an inventory.")
            inventory = self._inventory(request.inventory_id)
        return preview(inventory, request, self.prepare(request, inventory).catalog)


def add_run(connection: Connection, run: Run, given: SizingRequest) -> None:
    if run.request.inventory_id is not None:
        # It may have been deleted since the request was checked.
        inventories.get(connection, run.request.inventory_id)
    runs.add(connection, run, given)
