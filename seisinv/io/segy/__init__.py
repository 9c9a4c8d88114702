"""SEG-Y stacks and angle gathers, read as structured arrays over a memory map."""

from seisinv.io.segy.fields import TRACE_HEADER, header_type
from seisinv.io.segy.layout import is_segy

__all__ = ["TRACE_HEADER", "header_type", "is_segy"]
