"""Running one function over blocks, in order and with only a few in flight: threads or Dask."""

import os
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from seisinv.errors import ConfigError, SeisinvError, printable

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_Submit = Callable[[Any], Callable[[], Any]]
"""Starts the task on a block, and returns a function that waits for the outcome."""

_MOST_THREADS = 256
_PATIENCE_S = 30


def _ignore(traces: int) -> None:
    pass


@dataclass(frozen=True)
class Execution:
    """Where blocks run. None of it changes a result."""

    workers: int | None = None
    scheduler: str | None = None
    progress: Callable[[int, int], None] | None = None
    """Called with the traces done and their total."""
    advance: Callable[[int], None] = _ignore
    """Called with the traces that a block adds."""

    def __post_init__(self) -> None:
        if self.workers is not None and self.scheduler is not None:
            raise ConfigError("--workers and --scheduler exclude each other. Give one of them.")
        if self.workers is not None and not 1 <= self.workers <= _MOST_THREADS:
            raise ConfigError(f"--workers is {self.workers}. Give 1 to {_MOST_THREADS}.")

    def counting(self, total: int) -> "Execution":
        """For a pass over `total` traces, whose progress is then reported. With 0, none is."""
        progress, done = self.progress, 0
        if progress is None or not total:
            return replace(self, advance=_ignore)

        def advance(traces: int) -> None:
            nonlocal done
            done += traces
            progress(done, total)

        return replace(self, advance=advance)


def map_blocks(
    task: Callable[[_In], _Out], blocks: Iterable[_In], execution: Execution
) -> Generator[_Out, None, None]:
    """`map(task, blocks)` in parallel."""
    blocks = iter(blocks)
    first = list(islice(blocks, 2))
    if len(first) < 2 and execution.scheduler is None and execution.workers is None:
        yield from map(task, first)
        return
    pool = (
        _threads(task, execution.workers)
        if execution.scheduler is None
        else _cluster(task, execution.scheduler)
    )
    with pool as (submit, slots):
        waiting: deque[Callable[[], _Out]] = deque()
        for block in chain(first, blocks):
            waiting.append(submit(block))
            if len(waiting) > 2 * slots:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


@contextmanager
def _threads(task: Callable[[Any], Any], workers: int | None) -> Iterator[tuple[_Submit, int]]:
    from concurrent.futures import ThreadPoolExecutor

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = workers or cores or 1
    pool = ThreadPoolExecutor(workers)
    with threadpool_limits(1):
        try:
            yield (lambda block: pool.submit(task, block).result), workers
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _use_one_blas_thread() -> None:
    threadpool_limits(1)


def _on_worker(task: Callable[[Any], Any], block: bytes) -> Any:
    """Errors that are the user's come back as values, and stay out of the workers' logs."""
    _use_one_blas_thread()
    try:
        return task(pickle.loads(block))
    except SeisinvError as error:
        return error
    except OSError as error:
        return SeisinvError(
            f"A worker could not read its input ({printable(error)}). "
            "Put the input on a file system that all workers see under the same path."
        )


@contextmanager
def _cluster(task: Callable[[Any], Any], address: str) -> Iterator[tuple[_Submit, int]]:
    try:
        import distributed
    except ImportError:
        raise ConfigError(
            "--scheduler needs Dask. Install seisinv with its `cluster` extra."
        ) from None
    from concurrent.futures import CancelledError

    def wait_for(future: Any) -> Any:
        while True:
            try:
                outcome = future.result(timeout=_PATIENCE_S)
            except TimeoutError:
                client.wait_for_workers(1, timeout=_PATIENCE_S)
                continue
            if isinstance(outcome, SeisinvError):
                raise outcome
            return outcome

    def guarded(action: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        try:
            return action(*arguments, **options)
        except (
            OSError,
            ValueError,
            RuntimeError,
            CancelledError,
            distributed.KilledWorker,
        ) as error:
            raise SeisinvError(
                f"The Dask cluster at {printable(address)} failed: {printable(error)[:300]}. "
                "Check the address, and that the scheduler and a worker with seisinv are running."
            ) from None

    def submit(block: Any) -> Callable[[], Any]:
        future = guarded(client.submit, _on_worker, shared, pickle.dumps(block), pure=False)
        return lambda: guarded(wait_for, future)

    client = guarded(distributed.Client, address, timeout=10, set_as_default=False)
    with client:
        guarded(client.wait_for_workers, 1, timeout=_PATIENCE_S)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # As a task, unlike scattered data, the model survives the loss of its worker.
            shared = client.submit(pickle.loads, pickle.dumps(task), pure=False)
        yield submit, max(1, sum(client.nthreads().values()))
