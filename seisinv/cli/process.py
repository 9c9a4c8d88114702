"""Settings for a process that runs one command and ends. From Python, none of them apply."""

import atexit
import gc
import importlib.util
import os
import sys
from collections.abc import Callable
from typing import NoReturn

_UNUSED_BY_SCIPY = ("f2py", "testing")
"""Parts of numpy that scipy imports with all the rest. They take longer than numpy itself."""


def run_and_exit(program: Callable[[], int]) -> NoReturn:
    # Idle BLAS threads otherwise spin for a tenth of a second, on cores that blocks need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    # Imports make many objects that all live to the end, so there is no garbage among them.
    gc.set_threshold(1_000_000)
    statuses: list[int] = []
    # The first to be registered runs last, once threads have ended and libraries have tidied up.
    atexit.register(_skip_teardown, statuses)
    statuses.append(program())
    sys.exit(statuses[0])


def _skip_teardown(statuses: list[int]) -> None:
    """Freeing every module's objects one by one would take a tenth of a short run."""
    for status in statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def import_numpy() -> None:
    """With the parts that nothing uses left until they are asked for."""
    import numpy

    for name in _UNUSED_BY_SCIPY:
        if f"numpy.{name}" in sys.modules:
            continue
        spec = importlib.util.find_spec(f"numpy.{name}")
        if spec is None or spec.loader is None:
            continue
        spec.loader = importlib.util.LazyLoader(spec.loader)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(numpy, name, module)
