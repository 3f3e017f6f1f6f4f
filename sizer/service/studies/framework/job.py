"""What the work of a study can use."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from sizer.model.catalog.contents import Catalog
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.outcome import Progress
from sizer.model.results.records import Links, Study, now
from sizer.model.results.run import Run
from sizer.service.jobs.claimed import Job
from sizer.service.jobs.executor import Executor, Item, Result
from sizer.service.runs.records import add_run
from sizer.service.runs.solving import Sizing, solve_to_store
from sizer.service.studies.framework.context import StudyContext
from sizer.store import runs, studies
from sizer.store.database import Database


class StudyJob:
    def __init__(
        self, database: Database, context: StudyContext, executor: Executor, job: Job, study: Study
    ) -> None:
        self.context = context
        self.study = study
        self._database = database
        self._executor = executor
        self._job = job
        self._sized = 0
        self._inventory = lru_cache(maxsize=4)(context.inventories.content)

    @property
    def catalog(self) -> Catalog:
        """The one that was current when the study was submitted."""
        return self.context.catalogs.get(self.study.catalog_version)

    def report(self, stage: str) -> None:
        """Shows progress. Raises once the study is cancelled, so call it in every long loop."""
        self._job.report(Progress(stage=stage))

    def link(self, links: Links) -> None:
        with self._job.write() as connection:
            studies.link(connection, self.study.id, links)

    def prepare(self, request: SizingRequest) -> Sizing:
        """A request with its inventory and the study's catalog, ready to be sent to a worker."""
        inventory = self._inventory(request.inventory_id) if request.inventory_id else None
        return self.context.runs.prepare(request, inventory, self.study.catalog_version)

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Runs a module-level function on each item through the executor, and reports how many are done."""
        return list(self._counted(function, items, len(items)))

    def size_many(
        self, requests: Sequence[SizingRequest], warnings: tuple[str, ...] | None = None
    ) -> list[Run]:
        """Sizes through the executor and stores each as a run that the study rests on.

        A run's id follows from the study and the request, so a second attempt keeps those already done.
        Give `warnings` for requests that hold the VMs of an inventory which they no longer name.
        """
        self.context.check_variants(len(requests))
        ids = [self._next_id(request) for request in requests]
        with self._database.read() as connection:
            left = [
                (id_, request)
                for id_, request in zip(ids, requests, strict=True)
                if not runs.exists(connection, id_)
            ]
        sizings = [self.prepare(request) for _, request in left]
        if warnings is not None:
            sizings = [replace(sizing, warnings=warnings) for sizing in sizings]
        drafts = [
            self.context.runs.draft(sizing, self.study.created_by, run_id).model_copy(
                update={"started_at": now()}
            )
            for (run_id, _), sizing in zip(left, sizings, strict=True)
        ]
        for solved, draft, (_, request) in zip(
            self._counted(solve_to_store, sizings, len(left)), drafts, left, strict=True
        ):
            with self._job.write() as connection:
                add_run(connection, draft, request)
                runs.finish(connection, draft.id, *solved)
                studies.link(connection, self.study.id, Links(runs=(draft.id,)))
        return [self.context.runs.get(run_id) for run_id in ids]

    def _next_id(self, request: SizingRequest) -> str:
        self._sized += 1
        return str(uuid.uuid5(uuid.UUID(self.study.id), f"{self._sized} {request.model_dump_json()}"))

    def _counted(
        self, function: Callable[[Item], Result], items: Iterable[Item], total: int
    ) -> Iterator[Result]:
        self.report(f"0 of {total} done")
        results = self._executor.map(function, items, lambda _: self._job.report())
        for done, result in enumerate(results, start=1):
            yield result
            self.report(f"{done} of {total} done")
