"""Deals drawn for one push/fold decision, scored for every class and weighted by importance."""

import itertools

import numpy as np

from gpueq.arrays import Floats
from gpueq.backends.dealing import CARD_DRAW
from gpueq.backends.nodes import seats_and_masks
from gpueq.backends.numpy.cards import deal_cards, draw_hands, random_bits
from gpueq.backends.numpy.hero import combo_groups, hands_of, score
from gpueq.backends.pushfold import TopUp
from gpueq.cards.combos import COMBO_MASK


def top_up(job: TopUp, first: int, end: int) -> Floats:
    # Neighbouring items that differ only in their keys are dealt together.
    items = np.column_stack([job.nodes, job.order, job.dealt_from, job.deals])[first:end]
    starts = first + 1 + np.flatnonzero(np.diff(items, axis=0).any(axis=1))
    edges = [first, *starts.tolist(), end]
    return np.concatenate([_alike(job, a, b) for a, b in itertools.pairwise(edges)])


def _alike(job: TopUp, first: int, end: int) -> Floats:
    hero, faced = (int(each[job.nodes[first]]) for each in seats_and_masks(job.game.seats))
    by_seat = np.argsort(job.order[first])
    keys = random_bits(job.keys[first:end, None], np.arange(job.deals[first])).ravel()
    combos, importance = draw_hands(job.ranges, job.dealt_from[first], keys)
    combos, dealt = combos.T[by_seat], job.dealt_from[first, by_seat] >= 0

    gone = np.bitwise_or.reduce(COMBO_MASK[combos[dealt]])
    boards = (1 << deal_cards(random_bits(keys, CARD_DRAW), gone, 5)).sum(axis=1)
    groups = combo_groups(boards, COMBO_MASK[combos[hero]] if dealt[hero] else ~(gone | boards))
    all_in = np.full(len(keys), faced)
    scores = score(job.game, job.strategy, hero, all_in, hands_of(combos, boards, keys), groups)
    weighted = (scores * importance[:, None, None]).reshape(end - first, job.deals[first], 3, -1)
    sums: Floats = weighted.sum(axis=1)
    return sums
