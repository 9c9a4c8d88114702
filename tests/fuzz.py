"""Coverage-guided fuzzing of the readers, outside CI. It needs `pip install atheris`.

    python -m tests.fuzz TARGET SECONDS

Anything but a result or a `SeisinvError` is a find. Each kind is printed once, with its input.
"""

import os
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["seisinv"]):
    import seisinv
    import seisinv.api.inversion
    import seisinv.api.tools
    from seisinv.config.values import Source
    from seisinv.config.wells import Well
    from seisinv.io.surfaces.polygons import read_polygon
    from seisinv.io.wells.logs import read_logs
    from seisinv.io.wells.time_depth import read_time_depth

from tests.helpers import ALONG_HORIZON, FIELD, write, write_segy, zone_traces

LAS = (
    "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\n~C\nDEPT.m :\nDT.us/m :\nRHOB.g/cc :\n"
    "TWT.ms :\n~A\n1 300 2.1 5\n9 310 2.2 10\n"
)
INPUT = Path("input")


def time_depth(las, table):
    read_time_depth(read_logs(las), Well(Source(las), table and Source(table)), None)


TARGETS = {
    "traces": (
        lambda: (
            seisinv.info(INPUT),
            seisinv.info(INPUT, kind="traces"),
            seisinv.check(INPUT, operator=[[1, 0]] * 3, permutations=1),
        ),
        [
            "1\n2\n3\n",
            '"","t","x"\n"1",4,0.5\n"2",8,-1\n"3",12,1D-3\n',
            "# a\nt;b;c\n1,5;2;x\n2,5;NA;y\n",
            "7\t8\t0\t0\t0\n7\t9\t1\t2\t3\n",
        ],
    ),
    "horizon": (
        lambda: seisinv.zones("cube.sgy", "horizon.yaml", set={"window.horizon": INPUT}),
        [
            "10 200 1200\n11 202 1204\n",
            '# 1: X\n# 2: Y\n# 3: Z\n"a" 500000 6e6 1200\n"a" 500020 6000015 1e30\n',
            "INLINE : 10 XLINE : 200 500000.1 6000000 -1200\nEOD",
            "200,1200\n202,1201",
            "Line CDP Two-way time (ms)\n10 200 1200\n",
            "@a, GRID, 2\n9, -99, , 1, 1\n2, 2, 4e5, 6e5, 5e6, 7e6\n0, 0, 0\n@\n1.2e3 0\n-99 1",
            "-996 2 2e5 2e6\n4e5 6e5 5e6 7e6\n2 1 4e5 5e6\n0 0 0 0 0 0 0\n1200 1201 1202 1203",
        ],
    ),
    "polygon": (
        lambda: read_polygon(Source(INPUT)),
        ["0 0 1\n9 0 1\n9 9 1\n999 999 999\n", "poly,X,Y\n1,0,0\n1,9,0\n1,9,9\n1,0,0\n"],
    ),
    "wavelet": (
        lambda: seisinv.zones(
            "cube.sgy", "field.yaml", set={"wavelet.file": INPUT, "wavelet.step_ms": 4}
        ),
        [
            "-4 1\n0 2\n4 1\n",
            "Landmark\n3\n2\n4\n1\n2\n1\n",
            "~SR 2\n~TZ 2\n~NS 3\n1\n2\n1\n",
            "WAVELET-TFS -2\nSAMPLE-RATE 2\nEOH\n0 1\n2 2\n4 1\nEOD\n",
        ],
    ),
    "config": (
        lambda: seisinv.decide("cube.sgy", INPUT, trace=1),
        [
            FIELD,
            ALONG_HORIZON,
            FIELD
            + "scale: {integrate: true, prior_shape: 2}\nrun: &a {b: [1]}\nsegy: {x_byte: 73}",
            FIELD.replace("25}", "25, autoregression: [.5]}").replace(
                "20}", "20, mean: [[0, 1], [2000, 2]], mean_variance: 1}"
            ),
        ],
    ),
    "las": (
        lambda: time_depth(INPUT, None),
        [LAS, LAS.replace("NO", "YES").replace("1 300", "1\n300")],
    ),
    "time-depth": (
        lambda: time_depth(Path("well.las"), INPUT),
        ["1 5\n9 10\n", "MD,TVD,OWT\n0,0,0.002\n10,10,0.005\n"],
    ),
    "segy": (lambda: (seisinv.info(INPUT), seisinv.zones(INPUT, "field.yaml")), []),
}


def main(target, seconds):
    os.chdir(tempfile.mkdtemp())
    cube = write_segy("cube.sgy", zone_traces([1198] * 4), 2).read_bytes()
    for name, text in {
        "horizon.yaml": ALONG_HORIZON,
        "field.yaml": FIELD,
        "top.dat": "10 200 1200",
        "well.las": LAS,
    }.items():
        write(name, text)
    read, seeds = TARGETS[target]
    # SEG-Y's text header is only searched for a few phrases, so mutations go to the rest.
    prefix = cube[:3200] if target == "segy" else b""
    for number, seed in enumerate(seeds or [cube[3200:]]):
        write(f"corpus/{number}", seed)
    seen = set()

    def attempt(data):
        write(INPUT, prefix + data)
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                read()
        except (seisinv.SeisinvError, OSError):
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = [
                f"{frame.filename}:{frame.lineno}"
                for frame in frames
                if "seisinv/" in frame.filename
            ][-1]
            if (place, type(error)) not in seen:
                seen.add((place, type(error)))
                print(f"FIND {place} {error!r}\n  {data[:600]!r}", flush=True)

    atheris.Setup(
        [sys.argv[0], "corpus", f"-max_total_time={seconds}", "-timeout=30", "-rss_limit_mb=4000"],
        attempt,
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
