"""What routes ask for in their signatures, and the answers that they share."""

import asyncio
import re
import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeVar

import anyio
from fastapi import Depends, Header, Query, Request, Response, UploadFile
from starlette.concurrency import run_in_threadpool

from sizer.model.access import Caller
from sizer.model.results.records import JobRecord
from sizer.service.core import Service

Stored = TypeVar("Stored", bound=JobRecord)
# Only the database tells of a job that is cancelled, or that another process finishes.
_POLL_S = 0.25


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


ServiceDep = Annotated[Service, Depends(_service)]
CallerDep = Annotated[Caller, Depends(_caller)]


async def _creator(
    caller: CallerDep,
    idempotency_key: Annotated[
        str | None,
        Header(
            alias="Idempotency-Key",
            pattern="^[ -~]{1,255}$",
            description="A retry with the same key returns the first record.",
        ),
    ] = None,
) -> Caller:
    return caller.model_copy(update={"idempotency_key": idempotency_key})


CreatorDep = Annotated[Caller, Depends(_creator)]
"""The caller of a route that makes a record, with the request's idempotency key."""
Cascade = Annotated[bool, Query(description="Also delete the records that rest on it.")]


class Waiter:
    """Answers 201 with the finished record, or 202 with it unfinished. Waiting occupies no thread."""

    def __init__(self, service: Service, response: Response, wait_s: float) -> None:
        self._service = service
        self._response = response
        self._wait_s = wait_s

    async def answer(self, path: str, submit: Callable[[], str], get: Callable[[str], Stored]) -> Stored:
        record_id = await run_in_threadpool(submit)
        await self._wait_for(record_id)
        record = await run_in_threadpool(get, record_id)
        self._response.headers["Location"] = f"{path}/{record_id}"
        if record.finished_at is None:
            self._response.status_code = 202
            self._response.headers["Retry-After"] = "1"
        return record

    async def _wait_for(self, record_id: str) -> None:
        jobs, ended = self._service.jobs, asyncio.Event()
        deadline = time.monotonic() + self._wait_s
        with jobs.watching(record_id, partial(asyncio.get_running_loop().call_soon_threadsafe, ended.set)):
            while (left_s := deadline - time.monotonic()) > 0 and not jobs.stopping.is_set():
                if not await run_in_threadpool(jobs.pending, record_id):
                    return
                with anyio.move_on_after(min(left_s, _POLL_S)):
                    await ended.wait()
                ended.clear()


async def _waiter(
    service: ServiceDep,
    response: Response,
    prefer: Annotated[
        str,
        Header(
            alias="Prefer",
            description="`respond-async` for a 202 at once, or `wait=N` for at most N seconds.",
        ),
    ] = "",
) -> Waiter:
    wait_s = service.settings.wait_s
    if asked := re.search(r"\bwait\s*=\s*\"?([0-9]{1,9})", prefer, re.IGNORECASE):
        wait_s = min(wait_s, int(asked[1]))
    elif "respond-async" in prefer.lower():
        wait_s = 0
    return Waiter(service, response, wait_s)


WaiterDep = Annotated[Waiter, Depends(_waiter)]


def accepted(record: type[JobRecord]) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that answers through a `Waiter`."""
    return {202: {"model": record, "description": "Stored but not finished. Poll the `Location`."}}


def contents(files: list[UploadFile]) -> list[tuple[str, bytes]]:
    return [(file.filename or "upload", file.file.read()) for file in files]


def download(content: str | bytes, media_type: str, file_name: str) -> Response:
    safe_name = re.sub(r"[^\w.-]", "_", file_name, flags=re.ASCII)
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{safe_name}"'}
    )


def downloads(media_type: str) -> dict[str, Any]:
    """The keyword arguments that describe a route which answers with `download`."""
    schema = {"type": "string"}
    if media_type.endswith(("yaml", "json")):
        # For these the schema describes the parsed document.
        schema = {"type": "object"}
    elif not media_type.startswith(("text/", "image/svg")):
        schema["format"] = "binary"
    return {"response_class": Response, "responses": {200: {"content": {media_type: {"schema": schema}}}}}
