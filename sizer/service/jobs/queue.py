"""Admits jobs to the queue in the database, and works through them."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Protocol

from sqlalchemy import Connection

from sizer.model.refusals import QueueFullError, UnavailableError
from sizer.model.results.findings import Finding
from sizer.service.jobs.claimed import Job
from sizer.service.jobs.executor import AbortedError, Watch, WorkerLostError
from sizer.service.jobs.failures import failure
from sizer.service.settings import Settings
from sizer.store import jobs
from sizer.store.database import Database

log = logging.getLogger(__name__)
_IDLE_POLL_S = 0.5


class Handler(Protocol):
    def work(self, job: Job) -> None:
        """Stores the result and removes the job, in one transaction."""

    def fail(self, connection: Connection, record_id: str, cause: Finding) -> None: ...


class _Lane(NamedTuple):
    kinds: Collection[str]
    handler: Handler
    threads: int


class Jobs:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._lanes: list[_Lane] = []
        self._threads: list[threading.Thread] = []
        self._active: set[Job] = set()
        self._watchers: list[tuple[str, Callable[[], object]]] = []
        self._news = threading.Condition()
        self.stopping = threading.Event()
        self.observe: Callable[[str, str, float], None] = lambda kind, ending, seconds: None
        """Told each attempt's kind of job, how it ended and how long it took."""

    def add_lane(self, kinds: Collection[str], handler: Handler, threads: int) -> None:
        """Gives these kinds of job a handler, and threads that work on nothing else."""
        self._lanes.append(_Lane(kinds, handler, threads))

    def admit(self, connection: Connection, record_id: str, kind: str) -> None:
        if sum(jobs.counts(connection).values()) >= self._settings.max_queue:
            raise QueueFullError(
                f"{self._settings.max_queue} jobs are already unfinished. Try again shortly."
            )
        jobs.add(connection, record_id, kind)

    def wake(self) -> None:
        with self._news:
            self._news.notify_all()

    def pending(self, record_id: str) -> bool:
        with self._database.read() as connection:
            return jobs.pending(connection, record_id)

    @contextmanager
    def watching(self, record_id: str, tell: Callable[[], object]) -> Iterator[None]:
        """`tell` is called, from another thread, when an attempt at this job ends in this process."""
        watcher = (record_id, tell)
        with self._news:
            self._watchers.append(watcher)
        try:
            yield
        finally:
            with self._news:
                self._watchers.remove(watcher)

    def counts(self) -> dict[str, int]:
        with self._database.read() as connection:
            return jobs.counts(connection)

    def start(self) -> None:
        self.stopping.clear()
        self._threads = [
            threading.Thread(target=self._serve, args=(lane.kinds,), name="sizer-jobs", daemon=True)
            for lane in self._lanes
            for _ in range(lane.threads)
        ]
        for thread in self._threads:
            thread.start()

    def stop(self, grace_s: float = 0) -> None:
        """Lets running jobs finish within the grace period, and puts the rest back in the queue."""
        self.stopping.set()
        self.wake()
        self._join(grace_s)
        for job in list(self._active):
            job.abort()
        self._join(self._settings.lease_s)

    def _join(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _serve(self, kinds: Collection[str]) -> None:
        while not self.stopping.is_set():
            try:
                if claim := self._claim(list(kinds)):
                    self.attempt(claim)
                    continue
            except UnavailableError as error:
                log.warning("Jobs wait for the database: %s", error.detail)
                self.stopping.wait(2 * _IDLE_POLL_S)
            except Exception:
                log.exception("The job queue met an error and goes on.")
            with self._news:
                if not self.stopping.is_set():
                    self._news.wait(_IDLE_POLL_S)

    def _claim(self, kinds: Collection[str]) -> jobs.Claim | None:
        with self._database.read() as connection:
            if jobs.next_free(connection, kinds) is None:
                return None
        with self._database.write() as connection:
            record_id = jobs.next_free(connection, kinds)
            return jobs.claim(connection, record_id, self._settings.lease_s) if record_id else None

    def attempt(self, claim: jobs.Claim, echo: Watch | None = None) -> None:
        started = time.monotonic()
        with Job(self._database, claim, self._settings.lease_s, echo) as job:
            self._active.add(job)
            try:
                ending = self._work(job)
            finally:
                self._active.discard(job)
        seconds = time.monotonic() - started
        self.observe(claim.kind, ending, seconds)
        facts = {
            "job_id": claim.id,
            "kind": claim.kind,
            "attempt": claim.attempt,
            "seconds": round(seconds, 3),
        }
        log.info("job %s", ending, extra={"facts": facts})
        with self._news:
            for record_id, tell in self._watchers:
                if record_id == claim.id:
                    tell()

    def _work(self, job: Job) -> str:
        handler = next(lane.handler for lane in self._lanes if job.claim.kind in lane.kinds)
        attempts = self._settings.max_attempts
        if job.claim.attempt > attempts:
            return self._give_up(job, handler, "The process that worked on it stopped.")
        try:
            handler.work(job)
        except AbortedError:
            self._release(job, counted=False)
            return "aborted"
        except UnavailableError:
            self._release(job, counted=False)
            raise
        except WorkerLostError as error:
            # A service manager that stops the server may signal its workers as well.
            counted = not self.stopping.is_set()
            if counted and job.claim.attempt == attempts:
                return self._give_up(job, handler, error.detail)
            self._release(job, counted=counted)
            return "retried"
        except Exception as error:
            return self._fail(job, handler, failure(error))
        return "finished"

    def _give_up(self, job: Job, handler: Handler, cause: str) -> str:
        detail = f"{cause} Sizer gave up after {self._settings.max_attempts} attempts."
        return self._fail(job, handler, Finding(rule=WorkerLostError.code, detail=detail))

    def _fail(self, job: Job, handler: Handler, cause: Finding) -> str:
        with suppress(AbortedError), job.write() as connection:
            jobs.remove(connection, job.id)
            handler.fail(connection, job.id, cause)
        return "failed"

    def _release(self, job: Job, *, counted: bool) -> None:
        with suppress(AbortedError), job.write() as connection:
            jobs.release(connection, job.claim, counted=counted)
