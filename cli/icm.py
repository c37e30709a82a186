"""`gpueq icm`."""

from dataclasses import asdict
from typing import Annotated

import typer

from gpueq.calculators.icm import icm
from gpueq.errors import InputError
from gpueq.files.cells import cell_numbers
from gpueq.text import amount, columns

from .options import JsonOption
from .printing import say, say_json


def show_icm(
    stacks: Annotated[
        list[str], typer.Argument(metavar="STACKS", help="2 to 20 stacks: 5000,3000,2000.")
    ],
    payouts: Annotated[
        str, typer.Option("--payouts", metavar="PRIZES", help="From first place down: 50,30,20.")
    ],
    json: JsonOption = False,
) -> None:
    """Print what each tournament stack is worth in prize money."""
    for word in stacks:
        if word.startswith("--"):
            raise InputError(f"there is no option {word}")
    result = icm(_numbers(" ".join(stacks), "stacks"), payouts=_numbers(payouts, "--payouts"))
    if json:
        say_json(asdict(result))
        return
    prizes = sum(result.payouts)
    places = 2 if prizes >= 10 else 4
    rows = [("Player", "Stack", "Of the chips", "Prize equity", "Of the prizes")]
    figures = zip(
        result.stacks, result.chip_shares, result.equities, result.prize_shares, strict=True
    )
    for player, (stack, chips, equity, share) in enumerate(figures, 1):
        rows.append(
            (str(player), amount(stack), f"{chips:.2%}", f"{equity:,.{places}f}", f"{share:.2%}")
        )
    rows.append(("All", amount(sum(result.stacks)), "", f"{prizes:,.{places}f}", ""))
    say(columns(rows))
    say("\nExact Malmuth-Harville: from first down, each place goes to one of the players")
    say("still unplaced, with a chance equal to that player's share of their chips.")
    if 0 in result.stacks:
        say("Empty stacks share the last places.")


def _numbers(text: str, what: str) -> list[float]:
    try:
        return cell_numbers(text, ".", fewest=2)[0]
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
