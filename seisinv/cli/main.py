"""The entry point: every way that a run can end, turned into a message and an exit status."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from seisinv.cli.commands import app
from seisinv.errors import SeisinvError, printable


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _fail(message: object) -> int:
    print(f"seisinv: {printable(message)}", file=sys.stderr)
    return 2


def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        try:
            return app(arguments, prog_name="seisinv", obj=["seisinv", *arguments])
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        is_closed_pipe = isinstance(ending.__context__, BrokenPipeError)
        return _drop_output() if is_closed_pipe else int(ending.code or 0)
    except BrokenPipeError:
        return _drop_output()
    except KeyboardInterrupt:
        return 130
    except SeisinvError as error:
        return _fail(error)
    except MemoryError:
        return _fail("Out of memory. Use a shorter window, a smaller grid or fewer --workers.")
    except OSError as error:
        if error.filename is None:
            _drop_output()
        place = error.filename or "Input or output failed"
        return _fail(
            f"{place}: {error.strerror or error}. Check the path, its permissions and the disk."
        )


def _drop_output() -> int:
    """Nobody reads any more, so keep the interpreter's last flush from complaining."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return 0


def main(runner: Callable[[list[str]], int] = run) -> None:
    for number in signal.Signals:
        # Under `nohup`, a hang-up stays ignored.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed before the start.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(runner(sys.argv[1:]))
