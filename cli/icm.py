"""`gpueq icm`."""

from dataclasses import asdict
from typing import Annotated, Unpack

import typer

from gpueq.calculators.icm import equities_of, read_standings
from gpueq.errors import InputError
from gpueq.pushfold.game.rules import Tournament
from gpueq.report.terminal.prizes import equities_text

from .options import JsonOption
from .printing import say, say_json
from .rules import rule_options


@rule_options
def show_icm(
    stacks: Annotated[
        list[str], typer.Argument(metavar="STACKS", help="Up to 10,000: 5000,3000,2000 or @FILE.")
    ],
    bubble_factors: Annotated[
        bool, typer.Option("--bubble-factors", help="Add them, and risk premiums, for each pair.")
    ] = False,
    json: JsonOption = False,
    **rules: Unpack[Tournament],
) -> None:
    """Print what each tournament stack is worth in prize money."""
    for word in stacks:
        if word.startswith("--"):
            raise InputError(f"there is no option {word}")
    standings = read_standings(" ".join(stacks), rules)
    result = equities_of(standings, bubble_factors)
    if json:
        say_json({key: value for key, value in asdict(result).items() if value is not None})
    else:
        say(equities_text(standings, result))
