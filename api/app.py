"""Assembles the application from the modules in `routes`."""

import gc
import importlib
import pkgutil
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.concurrency import run_in_threadpool

from sizer.model.version import ENGINE_VERSION

from . import openapi, routes
from .access import DOCS_FILES, authorize
from .gate import Gate
from .metrics import Metrics
from .pages.app import Pages
from .problems import handle_errors


def create_app() -> FastAPI:
    """Set `app.state.service` before it starts."""
    # FastAPI gives each parameter an alias and hides this warning, but not for models that are built late.
    warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)
    app: FastAPI = FastAPIOffline(
        title="Sizer",
        summary="The cheapest cluster that still meets its SLO after a failure.",
        description="Units are in field names, shares run from 0 to 1, money is a string and times are UTC.",
        version=ENGINE_VERSION,
        redoc_url=None,
        static_url=DOCS_FILES,
        # Otherwise the page sends the document to an outside validator.
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        generate_unique_id_function=lambda route: route.name,
        dependencies=[Depends(authorize)],
        lifespan=_lifespan,
    )
    app.state.metrics = Metrics()
    app.add_middleware(Gate, pages=Pages(app.state))
    handle_errors(app)
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"{routes.__name__}.{module.name}").router)
    _complete_openapi(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    jobs = app.state.service.jobs
    jobs.observe = app.state.metrics.attempt
    jobs.start()
    # Modules and schemas last as long as the process, and would be most of what each full collection scans.
    gc.freeze()
    yield
    gc.unfreeze()
    await run_in_threadpool(jobs.stop, app.state.service.settings.shutdown_grace_s)


def _complete_openapi(app: FastAPI) -> None:
    generate = app.openapi

    def completed() -> dict[str, Any]:
        document = generate()
        openapi.complete(document)
        return document

    app.openapi = completed  # type: ignore[method-assign]
