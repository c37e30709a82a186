"""`gpueq board`."""

import re
from dataclasses import asdict
from typing import Annotated

import typer

from gpueq.calculators.board import BoardOdds, Chance, board
from gpueq.cards.made import PAIRING, SUITING

from .columns import amount, columns
from .options import JsonOption
from .printing import say, say_json

_WORDS = {
    "two_tone": "two-tone",
    "open_ended": "open-ended straight draw",
    "combo_draw": "flush and straight draw",
}


def show_board(
    cards: Annotated[
        int | None,
        typer.Option(
            "--cards", help="The board's size, 1 to 5.", show_default="3, or 5 after a flop"
        ),
    ] = None,
    known: Annotated[
        str, typer.Option("--board", metavar="CARDS", help="Cards already on the board.")
    ] = "",
    dead: Annotated[
        str,
        typer.Option(
            "--dead", metavar="CARDS", help="Cards out of the deck, or a number of unseen cards."
        ),
    ] = "",
    hand: Annotated[
        str | None,
        typer.Option("--hand", metavar="RANGE", help="Also count what this hand or range makes."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Count board textures, and the hands and draws that a range makes."""
    unseen = re.fullmatch(r"\s*-?[0-9]{1,9}\s*", dead)
    result = board(cards=cards, board=known, dead=int(dead) if unseen else dead, hand=hand)
    if json:
        say_json(asdict(result))
        return
    say(_working(result))
    textures = result.textures
    sections = {
        "Pairing": {name: textures[name] for name in PAIRING},
        "Suits": {name: textures[name] for name in SUITING},
        "Straights and flushes": {
            name: chance for name, chance in textures.items() if name not in PAIRING + SUITING
        },
        "Highest card": result.highest_card,
        "The hand makes": result.categories,
        "The hand's draws": result.draws,
    }
    rows = []
    for title, chances in sections.items():
        if lines := [_line(name, chance) for name, chance in chances.items() if chance.count]:
            rows += [("", "", "", ""), (title, "Count", "Chance", "1 in"), *lines]
    say(columns(rows))
    say("\nWhat is not listed cannot happen.")


def _working(result: BoardOdds) -> str:
    start = f" starting {result.board}" if result.board else ""
    dead = f", with {result.dead} dead" if result.dead else ""
    boards = f"{_counted(result.boards, 'board')} of {_counted(result.cards, 'card')}{start}{dead}"
    lines = [f"Exact counts over {boards}."]
    if result.combos > 1:
        weighted = "" if isinstance(result.total, int) else ", each at its combo's weight"
        lines.append(
            f"Each of the hand's {result.combos:,} combos meets that many: "
            f"{amount(result.total)} deals{weighted}."
        )
    elif result.combos:
        weight = result.total / result.boards
        weighted = "" if weight == 1 else f", and counts are at its weight of {weight:g}"
        lines.append(f"The hand's two cards are out of the deck{weighted}.")
    if result.unseen:
        lines.append(
            f"Taking out {_counted(result.unseen, 'unseen card')} changes nothing: "
            "every board is still as likely as any other."
        )
    return "\n".join(lines)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _line(name: str, chance: Chance) -> tuple[str, str, str, str]:
    share = chance.probability
    percent = f"{share:.3%}" if share >= 5e-6 else "<0.001%"
    words = _WORDS.get(name, name.replace("_", " "))
    return f"  {words}", amount(chance.count), percent, f"{1 / share:,.1f}"
