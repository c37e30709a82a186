"""Options that several commands share, and how their text is read."""

from typing import Annotated

import typer

from gpueq.lists import read_list
from gpueq.numbers import as_whole, parse_number

BackendOption = Annotated[
    str, typer.Option("--backend", metavar="NAME", help="auto, cuda, numba or numpy.")
]
ThreadsOption = Annotated[
    int | None, typer.Option("--threads", help="CPU threads.", show_default="every core")
]
SeedOption = Annotated[int, typer.Option("--seed", help="Seed for whatever is sampled.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, with shares as fractions.")]
DeadOption = Annotated[str, typer.Option("--dead", metavar="CARDS", help="Cards out of the deck.")]

AnteOption = Annotated[
    str,
    typer.Option("--ante", metavar="BB", help="The ante that every seat posts: 0.125 or 12.5%."),
]
BbAnteOption = Annotated[
    str, typer.Option("--bb-ante", metavar="BB", help="The ante that the big blind posts for all.")
]
AnteFirstOption = Annotated[
    bool, typer.Option("--ante-first", help="A short big blind posts its ante before its blind.")
]
SmallBlindOption = Annotated[
    str | None,
    typer.Option("--small-blind", metavar="BB", help="The small blind.", show_default="0.5 bb"),
]

PayoutsOption = Annotated[
    str, typer.Option("--payouts", metavar="50,30,20", help="Prizes: solve for ICM, not for chips.")
]
MaxAllInsOption = Annotated[
    int | None,
    typer.Option(
        "--max-all-ins", help="Later seats fold after this many.", show_default="no limit"
    ),
]

DevicesOption = Annotated[
    str | None,
    typer.Option("--devices", metavar="0,2", help="The GPUs to use.", show_default="every GPU"),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="tcp://HOST:PORT", help="Run on this Dask cluster."),
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Print the estimate, and stop.")]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Replace gpueq's files from another request.")
]


def optional_number(text: str | None, what: str) -> float | None:
    return None if text is None else parse_number(text, what)


def device_list(text: str | None) -> list[int] | None:
    if text is None:
        return None
    return [as_whole(device, "--devices") for device in read_list(text, "--devices")]
