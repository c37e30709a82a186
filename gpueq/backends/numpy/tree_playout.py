"""Real deals through a raise tree. The hero takes every branch, with every class."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.dealing import CARD_DRAW, FIRST_ACTION_DRAW
from gpueq.backends.numpy.cards import deal_cards, random_bits
from gpueq.backends.numpy.hero import combo_groups
from gpueq.backends.pushfold import ALWAYS
from gpueq.backends.tree import ROLL_BITS, Played, TreePlayout
from gpueq.cards.combos import CLASSES, COMBO_CLASS, COMBO_INDEX
from gpueq.cards.values import hand_values


def tree_playout(job: TreePlayout, first: int, end: int, sums: Played) -> None:
    """Adds to `sums`."""
    tree, others = job.tree, job.tree.payoffs.shape[2] - 1
    keys = random_bits(job.key, job.first_deal + np.arange(first, end))
    cards = deal_cards(random_bits(keys, CARD_DRAW), 0, 5 + 2 * others).T
    boards, combos = (1 << cards[:5]).sum(axis=0), COMBO_INDEX[cards[5::2], cards[6::2]]
    classes, values = COMBO_CLASS[combos], hand_values(boards, combos)
    rolls = random_bits(keys, FIRST_ACTION_DRAW + np.arange(others)[:, None]).astype(np.int64)
    groups = combo_groups(boards, ~(1 << cards).sum(axis=0))
    met, paid = sums

    def payoffs(hero: int, ending: int, deals: Ints) -> Ints:
        """[deals, 3, 169], as the groups."""
        live, own = tree.live[ending].tolist(), groups.values[deals]
        one, two, three = (
            own if seat == hero else values[seat - (seat > hero), deals, None, None] * (seat >= 0)
            for seat in live
        )
        rows = 13 + np.sign(one - two) + 3 * np.sign(one - three) + 9 * np.sign(two - three)
        each: Ints = tree.payoffs[ending, rows, hero].astype(np.int64)
        if hero in live and tree.flop[ending] >= 0:
            return each + tree.bonus[tree.flop[ending], live.index(hero), :CLASSES]
        return each

    def walk(hero: int, turn: int, own: int, deals: Ints) -> None:
        if turn < 0:
            won = groups.combos[deals] * payoffs(hero, ~turn, deals)
            paid[own, :CLASSES] += won.sum(axis=(0, 1))
            return
        seat, branches = tree.seat[turn], np.arange(tree.first[turn], tree.first[turn + 1])
        if seat == hero:
            met[turn, :CLASSES] += groups.combos[deals].sum(axis=(0, 1))
            for branch in branches[tree.is_known[branches] == 0]:
                walk(hero, tree.leads[branch], branch, deals)
            return
        hand = seat - (seat > hero)
        roll = rolls[hand, deals] >> ROLL_BITS * (tree.level[turn] & 3) & ALWAYS - 1
        taken = branches[(roll >= tree.up_to[branches[:, None], classes[hand, deals]]).sum(axis=0)]
        for branch in np.unique(taken):
            walk(hero, tree.leads[branch], own, deals[taken == branch])

    for hero in range(others + 1):
        if job.heroes >> hero & 1:
            walk(hero, hero, -1, np.arange(len(keys)))
