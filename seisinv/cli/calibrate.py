"""The options of `calibrate`."""

from typing import Annotated, Any

import typer

from seisinv.cli.options import FILES, Common, Pair, option
from seisinv.errors import ConfigError

EXAMPLE = "calibrate cube.sgy --well A.las --time-depth A.txt --inline 120 --crossline 340"
WELLS = "Wells"


def _per_well(name: str, help: str, metavar: str) -> Any:
    return option(name, help=help, panel=WELLS, metavar=metavar)


def calibrate(
    common: Common,
    seismic: Annotated[
        list[str], typer.Argument(help=FILES, metavar="SEISMIC", show_default=False)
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
    if not result.has_model:
        raise typer.Exit(2)
