"""Parts of preflop matchups: each kind of board, weighted by the ways that the deck can make it."""

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.contract import Matchups
from gpueq.backends.numpy.board_kinds import showdowns_of
from gpueq.backends.numpy.cards import tally_of


def matchups(job: Matchups, first: int, end: int) -> Ints:
    tallies = []
    for kinds, suit in zip(job.kinds[first:end], job.suits[first:end].tolist(), strict=True):
        values, ways = showdowns_of(kinds, suit, job.dead)
        tallies.append(tally_of(values[:, None], ways[None], job.categories))
    return np.concatenate(tallies)
