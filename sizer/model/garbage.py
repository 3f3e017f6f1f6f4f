"""Keeps the garbage collector from scanning, over and over, a large estate that is still being built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """Only for work that leaves no cycles behind. Of overlapping pauses, the first to begin ends them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
