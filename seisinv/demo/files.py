"""What the demo's writers share."""

import io
from importlib import resources
from string import Template

import numpy as np

from seisinv.core.arrays import Array


def template(name: str, **values: object) -> str:
    text = (resources.files("seisinv") / "templates" / name).read_text("utf-8")
    return Template(text).substitute(values)


def as_text(values: Array, heading: str = "") -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, values, fmt="%.8g", header=heading)
    return buffer.getvalue()
