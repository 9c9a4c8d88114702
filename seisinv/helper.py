"""A second process, which loads slow libraries while the command loads the rest.

Python imports on one core. The helper is forked before any library has started a thread, and so
can safely fork again. No result depends on it: what it does not answer is worked out as usual.
"""

import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO, TypeVar

_Value = TypeVar("_Value")

_MOST_AT_ONCE = 4
_is_in_helper = False


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Helper:
    """A forked process, which does `first` and then each further piece of work, in order."""

    def __init__(self, first: Callable[[], Any], takes_more: bool = True) -> None:
        (requests, self._requests), (self._answers, answers) = _pipe(), _pipe()
        self._process = os.fork()
        if self._process == 0:
            try:
                self._requests.close()
                self._answers.close()
                _serve(first, requests if takes_more else None, answers)
            finally:
                os._exit(0)
        requests.close()
        answers.close()
        self._asked, self._values = 1, list[Any]()
        self.first_value = partial(self._value, 0, first)

    def start(self, work: Callable[[], _Value]) -> Callable[[], _Value]:
        """Gives a function that waits for the value."""
        with suppress(BrokenPipeError):
            _send(work, self._requests)
        self._asked += 1
        return partial(self._value, self._asked - 1, work)

    def _value(self, number: int, work: Callable[[], _Value]) -> _Value:
        """If the helper failed, the work is done here, where its error can be told."""
        with suppress(EOFError, pickle.UnpicklingError):
            while len(self._values) <= number:
                self._values.append(pickle.load(self._answers))
            return self._values[number]
        return work()

    def end(self) -> None:
        """Closed pipes end it, and the signal sooner. Killed, it might leave its fonts locked."""
        self._answers.close()
        with suppress(BrokenPipeError):
            self._requests.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._process, signal.SIGTERM)
            os.waitpid(self._process, 0)


def _serve(work: Callable[[], Any], requests: BinaryIO | None, answers: BinaryIO) -> None:
    """Silently, and holding no pipe whose reader waits for the end of the command's output."""
    global _is_in_helper
    _is_in_helper = True
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    _send(work(), answers)
    while requests:
        _send(pickle.load(requests)(), answers)


def _send(value: Any, pipe: BinaryIO) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def side_by_side(works: Iterable[Callable[[], _Value]]) -> list[_Value]:
    """The value of each. In a helper, all but the last get a helper of their own, a few at once."""
    if not _is_in_helper:
        return [work() for work in works]
    running: deque[Helper] = deque()
    values: list[_Value] = []
    held: list[Callable[[], _Value]] = []

    def finish_oldest() -> None:
        values.append(running[0].first_value())
        running.popleft().end()

    for work in works:
        if len(running) >= min(cores(), _MOST_AT_ONCE):
            finish_oldest()
        # Each ends by itself: none would see its requests close while a later one holds them.
        running += [Helper(each, takes_more=False) for each in held]
        held = [work]
    last = [work() for work in held]
    while running:
        finish_oldest()
    return values + last


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reader, writer = os.pipe()
    return os.fdopen(reader, "rb"), os.fdopen(writer, "wb")
