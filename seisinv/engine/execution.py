"""Running one function over blocks, in order and with only a few in flight: threads or Dask."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from seisinv.engine.threads import Submit, cores, one_blas_thread
from seisinv.errors import ConfigError

if TYPE_CHECKING:
    from seisinv.engine.cluster import Cluster

_In = TypeVar("_In")
_Out = TypeVar("_Out")

_MOST_THREADS = 256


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
    cluster: "Cluster | None" = None
    """The connection to the scheduler, inside `connected`."""

    def __post_init__(self) -> None:
        if self.workers is not None and self.scheduler is not None:
            raise ConfigError("--workers and --scheduler exclude each other. Give one of them.")
        if self.workers is not None and not 1 <= self.workers <= _MOST_THREADS:
            raise ConfigError(f"--workers is {self.workers}. Give 1 to {_MOST_THREADS}.")

    @contextmanager
    def connected(self) -> Iterator["Execution"]:
        """All passes inside share one connection to the scheduler, if there is one."""
        if self.scheduler is None or self.cluster is not None:
            yield self
            return
        from seisinv.engine.cluster import connect

        with connect(self.scheduler) as cluster:
            yield replace(self, cluster=cluster)

    def local(self) -> "Execution":
        """Give this machine's threads, for work whose inputs are too large to send to a cluster."""
        return Execution(self.workers)

    def report(self, share: float, traces: int) -> None:
        """Report work that is no pass over the traces, such as learning, as a share of them."""
        if self.progress is not None:
            self.progress(int(share * traces), traces)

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
    with ExitStack() as stack:
        if cluster := stack.enter_context(execution.connected()).cluster:
            submit, slots = cluster.submitter(task), cluster.threads()
        else:
            slots = execution.workers or cores()
            submit = stack.enter_context(_threads(task, slots))
        waiting: deque[Callable[[], _Out]] = deque()
        for block in chain(first, blocks):
            waiting.append(submit(block))
            if len(waiting) > 2 * slots:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


@contextmanager
def _threads(task: Callable[[Any], Any], workers: int) -> Iterator[Submit]:
    pool = ThreadPoolExecutor(workers)
    with one_blas_thread():
        try:
            yield lambda block: pool.submit(task, block).result
        finally:
            pool.shutdown(cancel_futures=True)
