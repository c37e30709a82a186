"""Outs, and the chance of hitting one."""

import math
from dataclasses import dataclass

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.cards.combos import COMBO_MASK
from gpueq.cards.deck import CARD_NAMES, DECK, cards_of, mask_of
from gpueq.cards.made import strength
from gpueq.cards.ranges import Range
from gpueq.errors import InputError

UNSEEN = {"flop": 47, "turn": 46}
COMMON_DRAWS = {
    1: "a set, to quads",
    2: "a pocket pair, to a set",
    3: "one overcard",
    4: "a gutshot, or two pair to a boat",
    5: "a pair, to two pair or trips",
    6: "two overcards",
    7: "a gutshot and an overcard",
    8: "an open-ended straight draw",
    9: "a flush draw",
    10: "a gutshot and two overcards",
    12: "a flush draw and a gutshot",
    14: "a flush draw and a pair",
    15: "a flush draw, open-ended too",
    21: "those 15, and two overcards",
}


@dataclass(frozen=True)
class Outs:
    """The chance that an out comes, beside the rule of thumb's estimate."""

    count: int
    street: str
    next_card: float
    by_river: float  # on the turn, the same as `next_card`
    rule_of_2: float
    rule_of_4: float | None  # None on the turn
    cards: tuple[str, ...] = ()  # when they were found from a hand


def outs_chances(outs: int, *, street: str) -> Outs:
    """The chance of hitting one of `outs` cards, from the `flop` or the `turn`.

    >>> round(outs_chances(9, street="flop").by_river, 4)
    0.3497
    """
    if street not in UNSEEN:
        raise InputError(f"outs need a street with cards to come, flop or turn, not {street!r}")
    unseen = UNSEEN[street]
    if outs not in range(unseen + 1):
        raise InputError(
            f"outs are a whole number from 0 to the {unseen} cards unseen on the {street}, "
            f"not {outs!r}"
        )
    return _outs(int(outs), street, unseen, np.array([outs]), np.ones(1))


def find_outs(hand: int, board: int, dead: int, rival: Range) -> tuple[float, Outs | None]:
    """The share of the rival's range that a hand beats now, ties counting half, and its outs.

    An out is a next card that lifts that share above a half. A hand that is above it already,
    or has no card to come, has none. All but `rival`, whose combos are live, are masks.
    """
    rivals, weights = COMBO_MASK[rival.combos], rival.whole_weights[rival.combos]

    def lead(boards: Ints) -> Ints:
        """For each board, the weight that the hand beats less the weight that beats it."""
        boards = boards[:, None]
        wins = np.sign(strength(boards | hand) - strength(boards | rivals))
        leads: Ints = (wins * (boards & rivals == 0)) @ weights
        return leads

    now = int(lead(np.array([board]))[0])
    beats_now = (1 + now / int(weights.sum())) / 2
    if now > 0 or board.bit_count() == 5:
        return beats_now, None
    deck = np.array(cards_of(DECK ^ hand ^ board ^ dead))
    outs = deck[lead(board | 1 << deck) > 0].tolist()
    # An out in the rival's hand cannot come.
    live_outs = np.bitwise_count(mask_of(outs) & ~rivals).astype(np.int64)
    street = "flop" if board.bit_count() == 3 else "turn"
    names = tuple(CARD_NAMES[card] for card in outs)
    shares = weights / weights.sum()
    return beats_now, _outs(len(outs), street, len(deck) - 2, live_outs, shares, names)


def _outs(
    count: int, street: str, unseen: int, live: Ints, shares: Floats, cards: tuple[str, ...] = ()
) -> Outs:
    """`live` is the number of outs among the unseen cards in each case, and `shares` its chance."""
    next_card = by_river = float(shares @ live) / unseen
    if street == "flop":
        misses = (unseen - live) * (unseen - live - 1) // 2
        by_river = float(shares @ (math.comb(unseen, 2) - misses)) / math.comb(unseen, 2)
    rule_of_4 = min(1.0, 4 * count / 100) if street == "flop" else None
    return Outs(count, street, next_card, by_river, 2 * count / 100, rule_of_4, cards)
