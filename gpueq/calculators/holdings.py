"""How often hands make each category and draw.

Deals are first counted by ranks alone. Then, suit by suit, those with enough of the suit to matter
move to another *suit state*. Enough is over half of the cards, so no deal moves twice.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from gpueq.arrays import Ints
from gpueq.calculators.deals import Deals, rank_counts, spreads, totals, ways
from gpueq.cards.deck import ALL_RANKS
from gpueq.cards.made import Ranks, straight_heights
from gpueq.cards.values import CATEGORIES, RANK_PAIRS

_NO_SUIT, _BACKDOOR, _FLUSH_DRAW, _FLUSH, _STRAIGHT_FLUSH = range(5)
# What ranks alone decide: the category, the ranks that would fill a straight (0, 1, or more), and
# whether both hole cards are above the board.
_BY_RANKS = (len(CATEGORIES), 3, 2)
_CODES = int(np.prod(_BY_RANKS))
_STRAIGHT = CATEGORIES.index("straight")
_DIGITS = 8 ** np.arange(13)
_PAIR_KEYS = _DIGITS[RANK_PAIRS].sum(axis=1)


class _RankCodes:
    """The index into `_BY_RANKS` of each spread of the cards to come, with each rank pair."""

    def __init__(self, deals: Deals) -> None:
        added = spreads(deals.to_come, 13)
        self._keys = added @ _DIGITS
        board = Ranks.of_counts((rank_counts(deals.board) + added)[:, None])
        low, high = 1 << RANK_PAIRS.T
        ranks = board.plus([low, high])
        fillers = np.zeros_like(ranks.held)
        if deals.cards < 5:
            height = straight_heights()
            for rank in 1 << np.arange(13):
                fillers += height[ranks.held | rank] > height[board.held | rank]
        traits = (ranks.category(), fillers.clip(max=2), low > board.held)
        self._codes = np.ravel_multi_index(traits, _BY_RANKS).astype(np.uint8)

    def look_up(self, added: Ints, hands: Ints) -> Ints:
        """[..., hands], for [..., 13] counts of the cards to come."""
        rows = _find(added @ _DIGITS, self._keys)
        return self._codes[:, _find(rank_counts(hands) @ _DIGITS, _PAIR_KEYS)][rows]


def count_holdings(deals: Deals) -> tuple[dict[str, int], dict[str, int]]:
    """The weight of the deals that make each category, and each draw."""
    codes = _RankCodes(deals)
    hands, weights = deals.merged(rank_counts(deals.hands))
    added = spreads(deals.to_come, 13)
    weight = ways(added, rank_counts(deals.deck ^ hands)) * weights
    everything = totals(codes.look_up(added, hands), weight, _CODES)

    tally = np.zeros((5, _CODES), np.int64)
    if deals.cards >= 3:
        for suit in range(4):
            tally += sum(_suited_tallies(deals, suit, codes))
    tally[_NO_SUIT] = everything - tally[_NO_SUIT + 1 :].sum(axis=0)
    return _named(tally.reshape(5, *_BY_RANKS), deals.cards)


def _suited_tallies(deals: Deals, suit: int, codes: _RankCodes) -> Iterator[Ints]:
    """[suit states, codes], for each number of cards to come in the suit."""
    in_suit = ALL_RANKS << 13 * suit
    on_board = deals.board >> 13 * suit & ALL_RANKS
    live = [rank for rank in range(13) if deals.deck >> 13 * suit + rank & 1]
    all_hands, all_weights = deals.merged(
        np.column_stack([deals.hands & in_suit, rank_counts(deals.hands)])
    )
    for coming in range(min(deals.to_come, len(live)) + 1):
        # It takes three of a suit to matter on the flop, four on the turn and five on the river.
        enough = (
            np.bitwise_count(all_hands & in_suit) + on_board.bit_count() + coming >= deals.cards
        )
        hands, weights = all_hands[enough], all_weights[enough]
        in_hand = hands >> 13 * suit & ALL_RANKS
        suited = (1 << np.array(list(combinations(live, coming)), np.int64)).sum(axis=1)[:, None]
        others = spreads(deals.to_come - coming, 13)

        # Shapes: [suited ranks, spreads of the other cards, hands].
        other_ways = ways(others, rank_counts((deals.deck ^ hands) & ~in_suit)) * weights
        weight = (suited & in_hand == 0)[:, None] * other_ways
        state = _suit_state(on_board | suited | in_hand, in_hand)[:, None]
        code = codes.look_up(rank_counts(suited) + others, hands)
        yield totals(state * _CODES + code, weight, 5 * _CODES).reshape(5, _CODES)


def _suit_state(suited: Ints, in_hand: Ints) -> Ints:
    length = np.bitwise_count(suited)
    return np.select(
        [straight_heights()[suited] > 0, length >= 5, in_hand == 0, length == 4],
        [_STRAIGHT_FLUSH, _FLUSH, _NO_SUIT, _FLUSH_DRAW],
        _BACKDOOR,
    )


def _named(tally: Ints, cards: int) -> tuple[dict[str, int], dict[str, int]]:
    # With five of a suit among seven cards, too few are left for a full house or quads.
    no_flush = tally[:_FLUSH]
    categories = dict(zip(CATEGORIES, no_flush.sum(axis=(0, 2, 3)).tolist(), strict=True))
    categories["flush"] = int(tally[_FLUSH].sum())
    categories["straight_flush"] = int(tally[_STRAIGHT_FLUSH].sum())
    if cards not in (3, 4):
        return categories, {}
    draws = {
        "flush_draw": tally[_FLUSH_DRAW],
        "open_ended": no_flush[:, :_STRAIGHT, 2],
        "gutshot": no_flush[:, :_STRAIGHT, 1],
        "combo_draw": tally[_FLUSH_DRAW, :_STRAIGHT, 1:],
        "two_overcards": no_flush[:, 0, :, 1],
    }
    if cards == 3:
        draws["backdoor_flush_draw"] = tally[_BACKDOOR]
    return categories, {name: int(part.sum()) for name, part in draws.items()}


def _find(keys: Ints, among: Ints) -> Ints:
    order = np.argsort(among)
    places: Ints = order[np.searchsorted(among, keys, sorter=order)]
    return places
