"""The commands. Nothing here imports numpy, so help and completion are quick."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import seisinv
from seisinv.cli.options import Common, Format, option, with_common_options
from seisinv.errors import ConfigError, printable

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
    epilog="Example: seisinv decide seis01.txt",
)

INVERT, EXAMINE, PREPARE = "Invert", "Examine the model", "Prepare and report"
ZONES, WELLS = "Zones", "Wells"

_FILES = "Text, .npy or SEG-Y files, or - for standard input."
Traces = Annotated[list[str], typer.Argument(help=_FILES, metavar="TRACES", show_default=False)]
OptionalTraces = Annotated[
    list[str] | None, typer.Argument(help=_FILES, metavar="TRACES", show_default=False)
]
Prior = Annotated[
    str | None,
    option(
        "--prior",
        help="half-zero (default), uniform, or the probability of no zone.",
        panel=ZONES,
        metavar="PRIOR",
    ),
]
Integrate = Annotated[
    bool,
    option("--integrate-scale", help="Treat the variances' common scale as unknown.", panel=ZONES),
]
Pair = tuple[float, float] | None


def command(
    panel: str, example: str, *omitted: str
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    register = app.command(rich_help_panel=panel, epilog=f"Example: seisinv {example}")
    return lambda function: register(with_common_options(*omitted)(function))


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"seisinv {seisinv.__version__}")
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact Bayesian inversion of seismic traces: the profile, the reservoir zone, the decision."""


@command(INVERT, "posterior cube.sgy -c config.yaml --cube sd")
def posterior(
    common: Common,
    traces: Traces,
    cube: Annotated[
        list[str] | None,
        option(
            "--cube",
            help="Also write sd, impedance, residual or in-zone. Repeatable.",
            panel="Cubes",
            metavar="NAME",
        ),
    ] = None,
    realisations: Annotated[
        int | None,
        option(
            "--realisations", help="Also write this many seeded draws.", panel="Cubes", metavar="N"
        ),
    ] = None,
    zones: Annotated[
        bool, option("--zones", help="Average over candidate zones.", panel=ZONES)
    ] = False,
    prior: Prior = None,
    integrate_scale: Integrate = False,
) -> None:
    """The posterior profile, with its uncertainty."""
    own = {"zones": zones, "prior": prior, "integrate_scale": integrate_scale}
    common.run("posterior", traces, cubes=cube, realisations=realisations, **own)


@command(INVERT, "simulate seis00.txt --draws 10000")
def simulate(
    common: Common,
    traces: OptionalTraces = None,
    draws: Annotated[int | None, option("--draws", help="Default: 1000.", metavar="N")] = None,
) -> None:
    """Draws and their exceedance volume: from the posterior, or the prior with no traces."""
    common.run("simulate", traces or None, draws=draws)


@command(INVERT, "zones seis01.txt --prior half-zero")
def zones(
    common: Common, traces: Traces, prior: Prior = None, integrate_scale: Integrate = False
) -> None:
    """The probability of a zone, and its top, base and thickness."""
    common.run("zones", traces, prior=prior, integrate_scale=integrate_scale)


@command(INVERT, "decide seis01.txt --set decision.break_even=12")
def decide(
    common: Common, traces: Traces, prior: Prior = None, integrate_scale: Integrate = False
) -> None:
    """Invest or not, with the risk and the value of perfect information."""
    common.run("decide", traces, prior=prior, integrate_scale=integrate_scale)


@command(EXAMINE, "scale seis01.txt --zone 43 57")
def scale(
    common: Common,
    traces: Traces,
    zone: Annotated[
        Pair, option("--zone", help="Top and base. Default: no zone.", metavar="T B")
    ] = None,
) -> None:
    """The posterior of an unknown factor on all variances."""
    common.run("scale", traces, zone=zone)


@command(EXAMINE, "svd seis00.txt")
def svd(common: Common, traces: OptionalTraces = None) -> None:
    """Singular values and vectors, and any traces in their coordinates."""
    common.run("svd", traces or None)


@command(EXAMINE, "check seis00.txt")
def check(
    common: Common,
    traces: Traces,
    permutations: Annotated[
        int | None, option("--permutations", help="Default: 10000.", metavar="N")
    ] = None,
) -> None:
    """A permutation test, and whether the model with no zone fits."""
    common.run("check", traces, permutations=permutations)


@command(PREPARE, "info cube.sgy", "operator", "seed")
def info(
    common: Common,
    file: Annotated[
        str, typer.Argument(help="Traces, a horizon, a wavelet or a LAS file.", metavar="FILE")
    ],
    kind: Annotated[
        str | None,
        option("--kind", help="Read it as traces, horizon, wavelet or well.", metavar="NAME"),
    ] = None,
) -> None:
    """What is read from a file."""
    common.run("info", file, kind=kind)


def _per_well(name: str, help: str, metavar: str) -> Any:
    return option(name, help=help, panel=WELLS, metavar=metavar)


@command(PREPARE, "calibrate cube.sgy --well A.las --time-depth A.txt --inline 120 --crossline 340")
def calibrate(
    common: Common,
    seismic: Annotated[
        list[str], typer.Argument(help=_FILES, metavar="SEISMIC", show_default=False)
    ],
    well: Annotated[
        list[str] | None, _per_well("--well", "Logs. Repeat for more wells.", "LAS")
    ] = None,
    time_depth: Annotated[
        list[str] | None,
        _per_well(
            "--time-depth", "A table or LAS for each well. Default: its own time curve.", "FILE"
        ),
    ] = None,
    at: Annotated[
        list[str] | None, _per_well("--at", "The place of each of several wells.", "IL,XL")
    ] = None,
    window: Annotated[
        Pair, _per_well("--window", "Of the tie, in ms. Default: the logged interval.", "FROM TO")
    ] = None,
    zone: Annotated[
        Pair, _per_well("--zone", "The zone at the first well, in ms of seismic time.", "TOP BASE")
    ] = None,
    zone_depth: Annotated[
        Pair, _per_well("--zone-depth", "The same in the depths of its LAS file.", "TOP BASE")
    ] = None,
    sonic: Annotated[
        str | None, _per_well("--sonic", "The sonic or velocity curve.", "NAME")
    ] = None,
    density: Annotated[str | None, _per_well("--density", "The density curve.", "NAME")] = None,
    time: Annotated[str | None, _per_well("--time", "The two-way time curve.", "NAME")] = None,
    force: Annotated[
        bool, option("--force", help="Write a config even if a well does not tie.", panel=WELLS)
    ] = False,
    polarity: Annotated[
        str | None,
        option(
            "--polarity",
            help="normal (a peak is an increase in impedance) or reverse.",
            panel="Without a well",
            metavar="NAME",
        ),
    ] = None,
) -> None:
    """Wavelet, noise and prior from the data, as a config for the other commands."""
    wells: list[dict[str, Any]] = [
        {"las": las, "sonic": sonic, "density": density, "time": time} for las in well or []
    ]
    if any(len(each) != len(wells) for each in (time_depth, at) if each):
        raise ConfigError(
            "Give one --time-depth and one --at for each --well, in the same order, or none."
        )
    if not wells and any((zone, zone_depth, sonic, density, time)):
        raise ConfigError(
            "A zone or a curve belongs to a --well. For wells in a config, set them there."
        )
    for each, table in zip(wells, time_depth or [], strict=False):
        each["time_depth"] = table
    for each, place in zip(wells, at or [], strict=False):
        each["inline"], _, each["crossline"] = place.partition(",")
    if wells:
        wells[0] |= {"zone": zone, "zone_depth": zone_depth}
    result = common.run(
        "calibrate", seismic, wells=wells or None, window=window, polarity=polarity, force=force
    )
    if result.config_text == "":
        raise typer.Exit(2)


@command(
    PREPARE,
    "synth -o demo",
    "config",
    "set",
    "operator",
    "trace",
    "inline",
    "crossline",
    "scheduler",
)
def synth(
    common: Common,
    exercise: Annotated[
        bool, option("--exercise", help="Write an operator and three traces instead.")
    ] = False,
    inlines: Annotated[int, option("--inlines", help="Default: 100.", metavar="N")] = 100,
    crosslines: Annotated[int, option("--crosslines", help="Default: 150.", metavar="N")] = 150,
    samples: Annotated[
        int, option("--samples", help="In a trace, 4 ms apart. Default: 200.", metavar="N")
    ] = 200,
) -> None:
    """A seeded demo survey: cube, horizon, well, truth and configs."""
    common.run("synth", exercise=exercise, inlines=inlines, crosslines=crosslines, samples=samples)


@app.command(rich_help_panel=PREPARE, epilog="Example: seisinv report out")
def report(
    folder: Annotated[Path, typer.Argument(help="Holds the runs, at any depth.", metavar="FOLDER")],
    out: Annotated[
        Path | None,
        option("--out", "-o", help="Where report.html goes. Default: FOLDER.", metavar="FOLDER"),
    ] = None,
    title: Annotated[str | None, option("--title", help="Of the page.", metavar="TEXT")] = None,
    no_figures: Annotated[bool, option("--no-figures", help="Leave them out of the page.")] = False,
    format: Annotated[
        Format,
        option(
            "--format", help="How to print the page's path: table, csv or json.", metavar="NAME"
        ),
    ] = Format.TABLE,
) -> None:
    """One self-contained HTML page of the runs in a folder."""
    from seisinv.io.records import from_rows
    from seisinv.present.terminal import print_blocks

    page = printable(seisinv.report(folder, out=out, title=title, figures=not no_figures))
    if format is Format.TABLE:
        print(page)
    else:
        print_blocks([from_rows([{"report": page}])], 1, as_json=format is Format.JSON)
