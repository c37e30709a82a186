"""Push/fold deals, each scored for every class of every seat."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.dealing import CARD_DRAW
from gpueq.backends.nodes import node_of
from gpueq.backends.numpy.cards import deal_cards, random_bits
from gpueq.backends.numpy.hero import Hands, combo_groups, hands_of, play, score
from gpueq.backends.pushfold import Playout
from gpueq.cards.combos import CLASSES, COMBO_INDEX


class Tally:
    def __init__(self, job: Playout) -> None:
        self._job, self._sums = job, np.zeros((job.game.nodes, 3, CLASSES), np.int64)

    def add(self, first: int, end: int) -> None:
        _play(self._job, first, end, self._sums)

    def sums(self) -> list[Ints]:
        return [self._sums]


def _play(job: Playout, first: int, end: int, sums: Ints) -> None:
    game, others = job.game, job.game.seats - 1
    keys = random_bits(job.key, job.first + np.arange(first, end))
    cards = deal_cards(random_bits(keys, CARD_DRAW), 0, 5 + 2 * others).T
    boards = (1 << cards[:5]).sum(axis=0)
    dealt = hands_of(COMBO_INDEX[cards[5::2], cards[6::2]], boards, keys)
    groups = combo_groups(boards, ~(1 << cards).sum(axis=0))

    seats = np.arange(game.seats)
    for hero in range(game.seats):
        for rotation in range(game.rotations[hero]):
            hands = Hands(*(part[(seats - (seats > hero) + rotation) % others] for part in dealt))
            all_in = play(job.strategy, hands, range(hero), np.zeros(len(keys), np.int64))
            scores = score(game, job.strategy, hero, all_in, hands, groups)
            order = all_in.argsort()
            masks, starts = np.unique(all_in[order], return_index=True)
            for mask, deals in zip(masks, np.split(scores[order], starts[1:]), strict=True):
                sums[node_of(hero, mask)] += deals.sum(axis=0, dtype=np.int64)
