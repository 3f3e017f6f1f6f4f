"""Local worker processes.

`ProcessPoolExecutor` cannot stop a running task, and one dead worker fails every task in it. Here a thread
pool does the scheduling and each of its threads drives one process, which can die or be stopped alone.
Pebble's workers share one pipe, so one that is killed while it sends a result stalls all the others.
"""

import gc
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any

from sizer.model.errors import SizerError
from sizer.model.results.outcome import Progress
from sizer.service.jobs.executor import POLL_S, AbortedError, PooledExecutor, WorkerLostError, watcher

# Solves yield the CPU to the process that answers requests. At 5 reads suffer, and at 15 solves starve.
_NICENESS = 10


class _Task:
    future: Future[Any]

    def __init__(self, function: Callable[[Any], Any], item: Any) -> None:
        self.call = (function, item)
        self.progress: Progress | None = None
        self.cancelled = False

    def wait(self, timeout_s: float) -> bool:
        return bool(wait([self.future], timeout_s).done)

    def result(self) -> Any:
        return self.future.result()

    def cancel(self) -> None:
        self.cancelled = True
        self.future.cancel()


class _Worker:
    def __init__(self) -> None:
        # A fork would copy the server's threads, locks and database connections.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), name="sizer-worker", daemon=True)
        self.process.start()
        theirs.close()

    def run(self, task: _Task, timeout_s: float) -> tuple[str, Any]:
        deadline = time.monotonic() + timeout_s
        try:
            self._pipe.send(task.call)
            while not task.cancelled:
                if time.monotonic() > deadline:
                    raise SizerError(f"The work was stopped after {timeout_s:g} s.", code="time_limit")
                if self._pipe.poll(POLL_S):
                    kind, value = self._pipe.recv()
                    if kind != "progress":
                        return kind, value
                    task.progress = value
        except (EOFError, OSError):
            raise WorkerLostError("A worker process died, perhaps for lack of memory.") from None
        raise AbortedError

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


class ProcessExecutor(PooledExecutor):
    def __init__(self, workers: int, timeout_s: float) -> None:
        self._workers = workers
        self._timeout_s = timeout_s
        self._threads = ThreadPoolExecutor(workers, "sizer-worker")
        # Processes start when first needed, and the one used last is used next.
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        for _ in range(workers):
            self._idle.put(None)
        self._running: set[_Task] = set()
        self._closed = False

    def window(self) -> int:
        return self._workers

    def submit(self, function: Callable[[Any], Any], item: Any) -> _Task:
        task = _Task(function, item)
        task.future = self._threads.submit(self._run, task)
        return task

    def _run(self, task: _Task) -> Any:
        worker = self._idle.get()
        self._running.add(task)
        try:
            task.cancelled |= self._closed
            if worker is None or not worker.process.is_alive():
                worker = _Worker()
            kind, value = worker.run(task, self._timeout_s)
        except BaseException:
            if worker is not None:
                worker.stop()
            worker = None
            raise
        finally:
            self._running.discard(task)
            self._idle.put(worker)
        if kind == "error":
            raise value
        return value

    def close(self) -> None:
        self._closed = True
        for task in list(self._running):
            task.cancelled = True
        self._threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            if worker := self._idle.get():
                worker.stop()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches the whole process group, but the parent decides when work ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    watcher.set(_throttled_sender(pipe))
    warm = False
    while True:
        try:
            function, item = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(("result", function(item)))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send(("error", error))
        del function, item
        if not warm:
            # The first task has loaded modules and schemas, which no later collection need scan.
            gc.collect()
            gc.freeze()
            warm = True


def _throttled_sender(pipe: Connection) -> Callable[[Progress | None], None]:
    last_sent = 0.0

    def send(progress: Progress | None) -> None:
        nonlocal last_sent
        if time.monotonic() - last_sent > POLL_S:
            last_sent = time.monotonic()
            pipe.send(("progress", progress))

    return send


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
