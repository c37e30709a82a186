"""Board textures. Each depends on the board's ranks alone or on its suits alone."""

import numpy as np

from gpueq.arrays import Bools, Ints
from gpueq.calculators.deals import Deals, rank_counts, spreads, suit_counts, ways
from gpueq.calculators.made import Ranks, has_run, runs
from gpueq.cards.deck import RANKS
from gpueq.cards.values import CATEGORIES

PAIRING = ("unpaired", "one_pair", "two_pair", "trips", "full_house", "quads")
SUITING = ("rainbow", "two_tone", "monotone", "mixed_suits")


def count_textures(deals: Deals) -> tuple[dict[str, int], dict[str, int]]:
    """The weight of the deals with each texture, and with each highest rank."""
    hands, weights = deals.merged(rank_counts(deals.hands))
    added = spreads(deals.to_come, 13)
    by_ranks = ways(added, rank_counts(deals.deck ^ hands)) @ weights
    ranks = Ranks.of_counts(rank_counts(deals.board) + added)

    hands, weights = deals.merged(suit_counts(deals.hands))
    added = spreads(deals.to_come, 4)
    by_suits = ways(added, suit_counts(deals.deck ^ hands)) @ weights
    suits = suit_counts(deals.board) + added
    longest = suits.max(axis=1)

    straight = int(by_ranks @ has_run(ranks.held, 5))
    flush = int(by_suits @ (longest == 5))
    textures = {
        **{name: int(by_ranks @ has) for name, has in zip(PAIRING, _pairing(ranks), strict=True)},
        **{name: int(by_suits @ has) for name, has in zip(SUITING, _suiting(suits), strict=True)},
        "flush_possible": int(by_suits @ (longest >= 3)),
        "straight_possible": int(by_ranks @ has_run(ranks.held, 5, at_least=3)),
        "three_in_sequence": int(by_ranks @ has_run(ranks.held, 3)),
        "straight_on_board": straight,
        "flush_on_board": flush,
        "straight_or_flush_on_board": straight + flush - _straight_flushes(deals),
    }
    highest = {RANKS[top]: int(by_ranks @ (ranks.held >> top == 1)) for top in range(12, -1, -1)}
    return textures, highest


def _pairing(ranks: Ranks) -> list[Bools]:
    category = ranks.category()
    paired = ("pair", *PAIRING[2:])
    return [ranks.pairs == 0, *(category == CATEGORIES.index(name) for name in paired)]


def _suiting(suits: Ints) -> list[Bools]:
    repeats, present = suits.max(axis=1) > 1, (suits > 0).sum(axis=1)
    return [~repeats, repeats & (present == 2), repeats & (present == 1), repeats & (present > 2)]


def _straight_flushes(deals: Deals) -> int:
    if deals.cards < 5:
        return 0
    boards = (runs(5)[:, None] << 13 * np.arange(4)).ravel()
    boards = boards[boards & ~deals.deck == deals.board]
    return int(((boards[:, None] & deals.hands == 0) @ deals.weights).sum())
