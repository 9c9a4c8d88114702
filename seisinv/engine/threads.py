"""The threads of a run: how many cores it may use, and holding BLAS to one of them."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Submit = Callable[[Any], Callable[[], Any]]
"""Starts the task on a block, and returns a function that waits for the outcome."""

_is_held = threading.Lock()


def cores() -> int:
    """Count the cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The first to enter sets the limit and lifts it. Any that overlap with it do neither.

    With a limit each, two runs would each restore what the other had set. Nor can the last to leave
    lift it, since threadpoolctl ignores every thread but the one that set it.
    """
    from threadpoolctl import threadpool_limits

    if not _is_held.acquire(blocking=False):
        yield
        return
    try:
        with threadpool_limits(1, user_api="blas"):
            yield
    finally:
        _is_held.release()
