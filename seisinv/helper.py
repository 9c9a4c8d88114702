"""A second process, which loads a slow library while the command loads the rest.

Python imports on one core. The helper is forked before any library has started a thread, and so
can safely fork again. No result depends on it: what it does not answer is worked out as usual.
"""

import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO, TypeVar

_Value = TypeVar("_Value")

_MOST_CHILDREN = 4
_is_in_helper = False


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Child:
    """Works out one value in a forked process."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._answer, writer = _pipe()
        self._number = os.fork()
        if self._number == 0:
            try:
                self._answer.close()
                _fall_silent()
                writer.write(pickle.dumps(work()))
                writer.close()
            finally:
                os._exit(0)
        writer.close()

    def value(self, otherwise: Callable[[], _Value]) -> _Value:
        """If the child failed, `otherwise` does the work here, where its error can be told."""
        with self._answer, suppress(EOFError, pickle.UnpicklingError):
            return pickle.load(self._answer)
        return otherwise()

    def end(self) -> None:
        """It is asked to stop, and not killed, so that matplotlib can unlock its font cache."""
        self._answer.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._number, signal.SIGTERM)
            os.waitpid(self._number, 0)


class Helper:
    """It runs `prepare` at once, and then the one piece of work that it is given."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        requests, self._requests = _pipe()

        def serve() -> Any:
            global _is_in_helper
            _is_in_helper = True
            self._requests.close()
            prepare()
            return pickle.load(requests)()

        self._child = _Child(serve)
        requests.close()

    def start(self, work: Callable[[], _Value]) -> Callable[[], _Value]:
        """Gives a function that waits for the value."""
        with suppress(BrokenPipeError), self._requests:
            self._requests.write(pickle.dumps(work))
        return partial(self._child.value, work)

    def end(self) -> None:
        with suppress(BrokenPipeError):
            self._requests.close()
        self._child.end()


def side_by_side(works: Iterable[Callable[[], _Value]]) -> Iterator[_Value]:
    """The value of each. In the helper, all but the last get a process, a few at a time."""
    running: deque[tuple[_Child, Callable[[], _Value]]] = deque()

    def oldest() -> _Value:
        child, work = running.popleft()
        value = child.value(work)
        child.end()
        return value

    if not _is_in_helper:
        yield from (work() for work in works)
        return
    waiting: list[Callable[[], _Value]] = []
    for work in works:
        if len(running) >= min(cores(), _MOST_CHILDREN):
            yield oldest()
        running += [(_Child(each), each) for each in waiting]
        waiting = [work]
    last = [work() for work in waiting]
    while running:
        yield oldest()
    yield from last


def _fall_silent() -> None:
    """Let go of the terminal, and of any pipe whose reader waits for its end."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reader, writer = os.pipe()
    return os.fdopen(reader, "rb"), os.fdopen(writer, "wb")
