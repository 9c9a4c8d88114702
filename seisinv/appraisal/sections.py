"""Sections through the best site and the wells."""

import numpy as np

from seisinv.engine.job import Job
from seisinv.engine.section import line_through, section
from seisinv.results.prospect import MarkedSection, Marker
from seisinv.survey.layout import Survey

_MOST_SECTIONS = 4


def marked_sections(job: Job, survey: Survey, markers: list[Marker]) -> list[MarkedSection]:
    """Make a section for each row of the lattice that has a marker, in the markers' order."""
    part = survey.parts[0]
    lattice, file = part.lattice, part.file
    by_row: dict[int, list[Marker]] = {}
    for marker in markers:
        by_row.setdefault(int(lattice.cells[marker.row]) // lattice.shape[1], []).append(marker)
    found = []
    for row, own in list(by_row.items())[:_MOST_SECTIONS]:
        on_row = np.flatnonzero(lattice.cells[part.rows] // lattice.shape[1] == row)
        if len(on_row) < 2:
            continue
        line = line_through(part.subset(on_row))
        numbers = {"Inline": file.inline, "Crossline": file.crossline}.get(line.along_label)
        placed = [m._replace(along=m.row + 1 if numbers is None else numbers[m.row]) for m in own]
        found.append(MarkedSection(section(job, survey, line), placed))
    return found
