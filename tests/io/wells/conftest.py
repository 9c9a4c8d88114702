import pytest

from seisinv.io.wells.logs import read_logs
from tests.helpers import write


@pytest.fixture
def logs():
    """Of the well 1/2-11 A, in metres."""
    head = "~V\nVERS. 2.0 :\n~W\nWELL. 1/2-11 A :\nUWI. 0330178 :\n~C\nDEPT.m :\nDT.us/m :\n"
    return read_logs(write("well.las", head + "~A\n1400 300\n1600 310\n"))
