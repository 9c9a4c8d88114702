"""Quick ways into and out of a process that runs one command. From Python, none of them apply."""

import atexit
import gc
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

from seisinv.cli.call import Call
from seisinv.helper import Helper, cores

_WITHOUT_RESULT = {"keys", "report", "synth", "--help", "-h", "--version"}


def _is_fresh() -> bool:
    """Not so in a program or a notebook that runs the command as one of its steps."""
    return "numpy" not in sys.modules and threading.active_count() == 1


def run_and_exit(program: Callable[[], int]) -> NoReturn:
    if not _is_fresh():
        sys.exit(program())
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


@contextmanager
def started(
    arguments: list[str], parse: Callable[[], Call]
) -> Iterator[tuple[Call, Helper | None]]:
    """The call, and a helper that has loaded what draws or writes its result.

    The helper starts before the arguments are parsed, so what they ask is a guess. Only on Linux is
    it safe to fork a process that has loaded these libraries.
    """
    helper, draws = None, "--no-figures" not in arguments
    has_result = bool(arguments) and _WITHOUT_RESULT.isdisjoint(arguments)
    if has_result and _is_fresh() and sys.platform == "linux" and cores() > 1:
        with suppress(OSError):
            helper = Helper(_load_figures if draws else parse)
    try:
        if helper and not draws:
            helper.start(_load_writer)
            import_numpy()
            import_module("seisinv.api.running")
            call = helper.first_value()
        else:
            call = parse()
            import_numpy()
        yield call, helper
    finally:
        if helper:
            helper.end()


def _load_writer() -> None:
    """Its first table takes polars longer than many later ones."""
    from seisinv.io.records import csv_bytes, from_rows

    csv_bytes(from_rows([{"text": "", "number": 0.0}]))


def _load_figures() -> None:
    _defer("scipy", "linalg", "special")
    import_numpy()
    import_module("seisinv.present.figures")


def import_numpy() -> None:
    """scipy imports all of its parts. These take longer than the rest, and go unused."""
    _defer("numpy", "f2py", "polynomial", "testing")


def _defer(package: str, *parts: str) -> None:
    """Import a package, and have some parts of it load only once something in them is used."""
    for part in parts:
        name = f"{package}.{part}"
        spec = None if name in sys.modules else importlib.util.find_spec(name)
        if spec is not None and spec.loader is not None:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(sys.modules[package], part, module)
