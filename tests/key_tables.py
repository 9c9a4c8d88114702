"""Rewrite the manual's tables of keys from the schema: `python -m tests.key_tables`.

A page chooses its keys and their order. To list a new key, add a row that holds only its name.
"""

import re

from seisinv.config.meanings import described_keys
from tests.helpers import ROOT

PAGES = sorted((ROOT / "docs").glob("*.md"))
TABLE = re.compile(r"^\| Key \|.*\n(?:\|.*\n)+", re.MULTILINE)


def names_in(table):
    return re.findall(r"^\| `(.+?)`", table, re.MULTILINE)


def rewritten(text):
    """Give a page with each row as the schema has it, and without the rows of unknown keys."""
    described = {key.name: key for key in described_keys()}

    def table(match):
        keys = [described[name] for name in names_in(match[0]) if name in described]
        if any(key.default for key in keys):
            rows = [f"| `{key.name}` | {key.default} | {key.meaning} |" for key in keys]
            return "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows, ""])
        rows = [f"| `{key.name}` | {key.meaning} |" for key in keys]
        return "\n".join(["| Key | Meaning |", "|---|---|", *rows, ""])

    return TABLE.sub(table, text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(rewritten(page.read_text()))
