"""`gpueq audit`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

import typer

from gpueq.backends.contract import DEFAULT_SEED
from gpueq.errors import InputError
from gpueq.pushfold.audit import audit as auditing
from gpueq.pushfold.game.rules import Rules
from gpueq.pushfold.packs.charts import equal_stacks
from gpueq.report.overview import audit_overview

from . import options as o
from .printing import say, say_json
from .rules import rule_options

commands = typer.Typer()


@commands.command()
@rule_options
def audit(
    chart: Annotated[
        Path, typer.Argument(help="A pack's folder, or a CSV with seat, facing and range.")
    ],
    players: Annotated[int | None, typer.Option(help="A CSV's table size, with --stack.")] = None,
    stack: Annotated[float | None, typer.Option(help="A CSV's equal stacks, in bb.")] = None,
    stacks: Annotated[
        str | None, typer.Option(metavar="10,20,15", help="A CSV's stacks, seat by seat.")
    ] = None,
    spot: Annotated[
        list[str] | None, typer.Option(metavar="ID_OR_NAME", help="Only this spot. Repeatable.")
    ] = None,
    pure: Annotated[bool, typer.Option("--pure", help="Round mixed hands first.")] = False,
    deals: Annotated[
        int | None, typer.Option(help="Fresh deals a spot.", show_default="twice the solver's")
    ] = None,
    seed: o.SeedOption = DEFAULT_SEED,
    backend: o.BackendOption = "auto",
    threads: o.ThreadsOption = None,
    json: o.JsonOption = False,
    **rules: Unpack[Rules],
) -> None:
    """Each seat's EV and exploitability on fresh deals, and the costliest mistakes."""
    if (players is None) != (stack is None) or (stacks and players):
        raise InputError("give a CSV's spot as --players 6 --stack 10, or as --stacks 10,20,15")
    depths = stacks or ()
    result = auditing.audit(
        chart,
        stacks=depths if players is None or stack is None else equal_stacks(players, stack),
        spots=spot,
        pure=pure,
        deals=deals,
        seed=seed,
        backend=backend,
        threads=threads,
        progress=True,
        **rules,
    )
    if json:
        say_json(asdict(result))
    else:
        say(audit_overview(result))
