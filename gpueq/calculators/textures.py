"""Board textures. Each depends on the board's ranks alone or on its suits alone."""

import numpy as np

from gpueq.calculators.deals import Deals, rank_counts, spreads, suit_counts, ways
from gpueq.cards.deck import RANKS
from gpueq.cards.made import Ranks, has_run, pairing, runs, straight_possible, suiting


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
        **{name: int(by_ranks @ has) for name, has in pairing(ranks).items()},
        **{name: int(by_suits @ has) for name, has in suiting(suits).items()},
        "flush_possible": int(by_suits @ (longest >= 3)),
        "straight_possible": int(by_ranks @ straight_possible(ranks.held)),
        "three_in_sequence": int(by_ranks @ has_run(ranks.held, 3)),
        "straight_on_board": straight,
        "flush_on_board": flush,
        "straight_or_flush_on_board": straight + flush - _straight_flushes(deals),
    }
    highest = {RANKS[top]: int(by_ranks @ (ranks.held >> top == 1)) for top in range(12, -1, -1)}
    return textures, highest


def _straight_flushes(deals: Deals) -> int:
    if deals.cards < 5:
        return 0
    boards = (runs(5)[:, None] << 13 * np.arange(4)).ravel()
    boards = boards[boards & ~deals.deck == deals.board]
    return int(((boards[:, None] & deals.hands == 0) @ deals.weights).sum())
