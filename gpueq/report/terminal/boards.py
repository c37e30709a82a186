"""A count of boards, as text."""

from gpueq.calculators.board import BoardOdds, Chance
from gpueq.cards.made import PAIRING, SUITING
from gpueq.text import amount, columns, counted

_WORDS = {
    "two_tone": "two-tone",
    "open_ended": "open-ended straight draw",
    "combo_draw": "flush and straight draw",
}


def board_text(result: BoardOdds) -> str:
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
    return f"{_working(result)}\n{columns(rows)}\n\nWhat is not listed cannot happen."


def _working(result: BoardOdds) -> str:
    start = f" starting {result.board}" if result.board else ""
    dead = f", with {result.dead} dead" if result.dead else ""
    boards = f"{counted(result.boards, 'board')} of {counted(result.cards, 'card')}{start}{dead}"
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
            f"Taking out {counted(result.unseen, 'unseen card')} changes nothing: "
            "every board is still as likely as any other."
        )
    return "\n".join(lines)


def _line(name: str, chance: Chance) -> tuple[str, str, str, str]:
    share = chance.probability
    percent = f"{share:.3%}" if share >= 5e-6 else "<0.001%"
    words = _WORDS.get(name, name.replace("_", " "))
    return f"  {words}", amount(chance.count), percent, f"{1 / share:,.1f}"
