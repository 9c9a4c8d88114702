"""Running tasks on a Dask cluster, where every failure becomes one line."""

import logging
import operator
import pickle
import pkgutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from seisinv.config.version import __version__
from seisinv.engine.threads import Submit, one_blas_thread
from seisinv.errors import ConfigError, SeisinvError, printable

try:
    import distributed
except ImportError:
    raise ConfigError("--scheduler needs Dask. Install seisinv with its `cluster` extra.") from None

_CONNECT_S = 10
_PATIENCE_S = 30
_INSTALL = f"Install seisinv {__version__} on every worker."


def _on_worker(task: Callable[[Any], Any], block: bytes) -> Any:
    """Errors that are the user's come back as values, and stay out of the workers' logs."""
    try:
        with one_blas_thread():
            return task(pickle.loads(block))
    except SeisinvError as error:
        return error
    except OSError as error:
        return SeisinvError(
            f"A worker could not read its input ({printable(error)}). "
            "Put the input on a file system that all workers see under the same path."
        )


@contextmanager
def _in_one_line(address: str) -> Iterator[None]:
    failed = f"The Dask cluster at {printable(address)} failed"
    try:
        yield
    except ImportError as error:
        raise SeisinvError(f"{failed}: {printable(error)} on a worker. {_INSTALL}") from None
    except distributed.KilledWorker:
        raise SeisinvError(
            f"{failed}: workers died on the same block. See their logs, and give them more memory."
        ) from None
    except Exception as error:  # Dask has no common root for the ways in which a cluster fails.
        cause = printable(str(error).strip().partition("\n")[0])[:200].rstrip(".")
        raise SeisinvError(
            f"{failed}: {cause or type(error).__name__}. Check the address, and that the "
            "scheduler and a worker are running."
        ) from None


class Cluster:
    """The scheduler sees only bytes and the standard library, so it needs no seisinv."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def require_workers(self) -> None:
        """At least one, and all with this version of seisinv."""
        with _in_one_line(self._address):
            self._client.wait_for_workers(1, timeout=_PATIENCE_S)
            versions = self._client.run(
                pkgutil.resolve_name, "seisinv:__version__", on_error="return"
            )
        for worker, version in versions.items():
            # A worker that cannot be reached is the scheduler's to replace.
            if version != __version__ and not isinstance(version, OSError):
                found = f"seisinv {version}" if isinstance(version, str) else "no seisinv"
                raise SeisinvError(
                    printable(f"The Dask worker at {worker} has {found}. {_INSTALL}")
                )

    def threads(self) -> int:
        with _in_one_line(self._address):
            return max(1, sum(self._client.nthreads().values()))

    def submitter(self, task: Callable[[Any], Any]) -> Submit:
        # As a task, unlike scattered data, the model survives the loss of its worker.
        shared = self._submit(pickle.loads, pickle.dumps(partial(_on_worker, task)))

        def submit(block: Any) -> Callable[[], Any]:
            return partial(self._outcome, self._submit(operator.call, shared, pickle.dumps(block)))

        return submit

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with _in_one_line(self._address), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    def _outcome(self, future: Any) -> Any:
        with _in_one_line(self._address):
            while True:
                try:
                    outcome = future.result(timeout=_PATIENCE_S)
                    break
                except TimeoutError:
                    self._client.wait_for_workers(1, timeout=_PATIENCE_S)
        if isinstance(outcome, SeisinvError):
            raise outcome
        return outcome


@contextmanager
def _quiet_client() -> Iterator[None]:
    """Dask logs the traceback of a lost connection, which the error then gives in a line."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    loggers = [logging.getLogger(f"distributed.{name}") for name in ("client", "batched", "core")]
    for logger in loggers:
        logger.addFilter(drop)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(drop)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    with _quiet_client():
        with _in_one_line(address):
            client = distributed.Client(address, timeout=_CONNECT_S, set_as_default=False)
        try:
            cluster = Cluster(client, address)
            cluster.require_workers()
            yield cluster
        finally:
            client.close()
