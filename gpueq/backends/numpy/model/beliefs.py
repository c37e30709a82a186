"""From a strategy to what each seat is believed to hold."""

from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats
from gpueq.backends.model import FOLDS, LOOSEN_BELOW, LOOSEST, NARROWEST, SHOVES, TREMBLE
from gpueq.backends.nodes import node_count
from gpueq.backends.situations import DEALT, GOOD_HANDS


class Beliefs(NamedTuple):
    # [nodes, action, 169]: how likely each class is to take the action, over the mass. Dividing by
    # the mass keeps a product of rare actions from underflowing.
    ranges: Floats
    mass: Floats  # [nodes, action]: the believed chance of each action
    reach: Floats  # [nodes]: the product of the earlier masses
    rarity: Floats  # [nodes]: the product of the earlier all-ins' widths


def beliefs_of(strategy: Floats) -> Beliefs:
    width = strategy @ DEALT
    rarity = _down_the_tree(np.ones(len(width)), width.clip(min=NARROWEST))
    looseness = (TREMBLE * (LOOSEN_BELOW / rarity).clip(min=1)).clip(max=LOOSEST)
    ranges = np.stack([1 - strategy + TREMBLE, strategy + looseness[:, None] * GOOD_HANDS], axis=1)
    mass = ranges @ DEALT
    reach = _down_the_tree(mass[:, FOLDS], mass[:, SHOVES])
    return Beliefs((ranges / mass[:, :, None]).astype(np.float32), mass, reach, rarity)


def _down_the_tree(folds: Floats, shoves: Floats) -> Floats:
    """[nodes]: the product, over the earlier seats, of the figure for the action that each took."""
    products = [np.ones(1)]
    for seat in range(len(folds).bit_length() - 1):
        own = slice(node_count(seat), node_count(seat + 1))
        products.append(np.concatenate([products[-1] * folds[own], products[-1] * shoves[own]]))
    return np.concatenate(products)
