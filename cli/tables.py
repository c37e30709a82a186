"""`gpueq table`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gpueq.backends.contract import DEFAULT_SEED
from gpueq.errors import InputError
from gpueq.tables.write import estimate_table, table

from .options import (
    BackendOption,
    DevicesOption,
    DryRunOption,
    OverwriteOption,
    SchedulerOption,
    SeedOption,
    ThreadsOption,
    device_list,
    optional_number,
)
from .printing import say

commands = typer.Typer()


@commands.command("table")
def write_table(
    kind: Annotated[
        str,
        typer.Argument(metavar="KIND", help="One of the kinds above."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = None,
    vs: Annotated[
        list[str] | None,
        typer.Option(
            "--vs",
            metavar="RANGE",
            help="The opponent's range. Repeat it for more columns.",
            show_default="a random hand",
        ),
    ] = None,
    ochs: Annotated[
        bool,
        typer.Option("--ochs", help="In place of --vs: the eight clusters of Johanson and others."),
    ] = False,
    ochs_file: Annotated[
        Path | None,
        typer.Option("--ochs-file", metavar="FILE", help="Your own clusters: a range a line."),
    ] = None,
    hero: Annotated[
        str | None,
        typer.Option("--hero", metavar="RANGE", help="boards: the range whose equity is wanted."),
    ] = None,
    hands: Annotated[
        str | None,
        typer.Option("--hands", metavar="RANGE", help="three-way: only these classes."),
    ] = None,
    combos: Annotated[
        bool, typer.Option("--combos", help="matchups: 1,326 combos in place of 169 classes.")
    ] = False,
    histogram: Annotated[
        int | None,
        typer.Option(
            "--histogram", metavar="BINS", help="preflop, flop, turn: add river equity, in bins."
        ),
    ] = None,
    ehs: Annotated[
        bool, typer.Option("--ehs", help="preflop, flop, turn: add river equity's mean, E[HS].")
    ] = False,
    opponents: Annotated[
        int | None,
        typer.Option("--opponents", metavar="N", help="preflop: stop at N.", show_default="9"),
    ] = None,
    margin: Annotated[
        str | None,
        typer.Option(
            "--margin", metavar="SHARE", help="preflop: for sampled rows.", show_default="0.05%"
        ),
    ] = None,
    seed: SeedOption = DEFAULT_SEED,
    backend: BackendOption = "auto",
    threads: ThreadsOption = None,
    devices: DevicesOption = None,
    scheduler: SchedulerOption = None,
    dry_run: DryRunOption = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a bulk equity table to Parquet. The same command resumes it.

    matchups           every class against every class, exact
    three-way          every three classes by finishing order, exact
    preflop            every class against 1 to 9 opponents
    flop, turn, river  every suit-distinct hand and board, exact
    boards             one range against another on every flop, exact
    sklansky           Sklansky-Chubukov numbers
    """
    request: dict[str, Any] = {
        "vs": vs or None,
        "ochs": ochs,
        "ochs_file": ochs_file,
        "hero": hero,
        "hands": hands,
        "combos": combos,
        "histogram": histogram,
        "ehs": ehs,
        "opponents": opponents,
        "margin": optional_number(margin, "--margin"),
        "seed": seed,
        "backend": backend,
        "threads": threads,
        "overwrite": overwrite,
    }
    gpus = device_list(devices)
    if dry_run:
        say(f"{kind} table: {estimate_table(kind, output, **request)}")
        return
    if output is None:
        raise InputError("name the table's folder with -o DIR")
    made = table(kind, output, **request, devices=gpus, scheduler=scheduler, progress=True)
    say(f"{made.rows:,} rows in {made.path}, computed with {' and '.join(made.backends)}")
    say(f"Columns: {', '.join(made.columns)}")
