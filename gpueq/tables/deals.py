"""Arrays of hands and boards, as text or as card numbers, read without a loop over the rows."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from gpueq.arrays import Ints
from gpueq.cards.deck import CARD_NAMES, cards_text, parse_cards
from gpueq.errors import InputError

# The card that two ASCII characters name, or -1.
_CARD = np.full(128 * 128, -1, np.int8)
_CARD[[ord(name[0]) * 128 + ord(name[1]) for name in CARD_NAMES]] = range(52)


def card_array(cards: ArrayLike, count: int, what: str) -> Ints:
    """int8 [rows, count], from one set of cards or a list of them. `what` names one in an error."""
    try:
        array = np.asarray(cards)
    except ValueError:
        raise InputError(f"every {what} must have {count} cards") from None
    if array.size == 0:
        return np.empty((0, count), np.int8)
    if array.dtype.kind == "T":
        array = array.astype(object)
    if array.dtype.kind in "USO" and array.ndim <= 1:
        return _from_text(np.ascontiguousarray(array, str), count, what)
    if array.dtype.kind not in "iu" or array.ndim not in (1, 2) or array.shape[-1] != count:
        raise InputError(
            f"give each {what} as text, or as a row of {count} card numbers, "
            f"not as {array.dtype.name} of shape {array.shape}"
        )
    if array.min() < 0 or array.max() > 51:
        wrong = array[(array < 0) | (array > 51)][0]
        raise InputError(f"cards are numbered 0 to 51, and a {what} has {wrong}")
    return array.astype(np.int8).reshape(-1, count)


def pair_up(hands: Ints, boards: Ints) -> tuple[Ints, Ints]:
    """Hands and boards row for row, a single one serving every row of the other."""
    if len(hands) != len(boards) and 1 not in (len(hands), len(boards)):
        raise InputError(f"there are {len(hands):,} hands and {len(boards):,} boards")
    rows = len(boards) if len(hands) == 1 else len(hands)
    deals = np.empty((rows, 2 + boards.shape[1]), np.int8, order="F")
    deals[:, :2], deals[:, 2:] = hands, boards
    twice = np.zeros(rows, bool)
    for one, other in combinations(deals.T, 2):
        twice |= one == other
    if twice.any():
        deal = deals[twice.argmax()]
        raise InputError(
            f"row {twice.argmax()} uses a card twice: "
            f"{cards_text(deal[:2])} on {cards_text(deal[2:])}"
        )
    return deals[:, :2], deals[:, 2:]


def _from_text(texts: np.ndarray, count: int, what: str) -> Ints:
    letters = texts.view(np.uint32).reshape(len(texts), -1)
    cards = np.full((len(texts), count), -1, np.int8)
    if letters.shape[1] >= 2 * count:
        plain = np.minimum(letters[:, : 2 * count], 127).astype(np.uint16)
        cards = _CARD.take(plain[:, ::2] * 128 + plain[:, 1::2])
        cards[letters[:, 2 * count :].any(axis=1)] = -1
    # Any other spelling, such as `10h 9h`, goes through the full parser.
    for row in np.unique(np.flatnonzero(cards < 0) // count):
        text = str(texts[row])
        try:
            parsed = parse_cards(text)
        except InputError as error:
            raise InputError(f"the {what} in row {row}: {error}") from None
        if len(parsed) != count:
            raise InputError(f"the {what} in row {row} must have {count} cards, not {text[:60]!r}")
        cards[row] = parsed
    return cards
