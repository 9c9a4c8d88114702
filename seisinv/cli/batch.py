"""Several command lines in one process, which loads the libraries once. The Makefile uses it.

python -m seisinv.cli.batch zones seis01.txt --then decide seis02.txt
"""

import shlex
from itertools import groupby

from seisinv.cli.main import main, run
from seisinv.errors import printable

_SEPARATOR = "--then"


def run_all(words: list[str]) -> int:
    """Show and run each command in turn, until one fails. Gives the last exit status."""
    for is_separator, group in groupby(words, _SEPARATOR.__eq__):
        if is_separator:
            continue
        arguments = list(group)
        print(printable(shlex.join(["seisinv", *arguments])), flush=True)
        if status := run(arguments):
            return status
    return 0


if __name__ == "__main__":
    main(run_all)
