"""SEG-Y stacks and angle gathers, read as structured arrays over a memory map."""

from seisinv.io.segy.fields import TRACE_HEADER, header_type
from seisinv.io.segy.layout import is_segy
from seisinv.io.segy.opening import open_segy, open_stack_or_gathers
from seisinv.io.segy.store import SegyStore

__all__ = [
    "TRACE_HEADER",
    "SegyStore",
    "header_type",
    "is_segy",
    "open_segy",
    "open_stack_or_gathers",
]
