"""One spot as the model's kernel sees it, and the arrays that its steps hand to each other."""

import threading
from typing import NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints, aligned_zeros
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.nodes import node_count
from gpueq.backends.numba.lanes import LANES
from gpueq.backends.numba.model.tiles import BLOCKS
from gpueq.cards.combos import CLASSES

f32 = np.float32
LINKS, ROWS_READ, LISTED = range(3)


class ModelSpot(NamedTuple):
    """One spot's part of a `ModelSpots`."""

    by_depth: Ints
    payoffs: Floats
    split_pots: Floats
    fold_varies: bool
    endings: Ints  # the possible ones, the first seat's action changing slowest
    free: Ints


class Work(NamedTuple):
    # [nodes, 192]. `strategy` is what the steps score: the latest round's, or the chart so far.
    strategy: Floats
    latest: Floats
    average: Floats
    corrected: Floats
    regrets: Floats  # [nodes, action, 192]

    # The beliefs.
    looseness: Floats  # [nodes]
    mass: Floats  # [nodes, action]: the believed chance of each action
    reach: Floats  # [nodes]: the product of the earlier masses
    rarity: Floats  # [nodes]: the product of the earlier all-ins' widths
    any_two: Floats  # [nodes]: the frequency of the last class in the order

    # The chain, which `chain.py` describes. A link's terms run up to the next link's first.
    turns: Ints  # [nodes]: the nodes in the chain's order
    link_of: Ints  # [nodes]
    links: Ints  # [nodes + 1, 4]
    rows: Ints  # [terms]
    weights: Floats  # [terms]
    rows_read: Ints  # each of those rows once
    factors: Floats  # [members of the crew, links, 4, 3, 32]

    # The prices, which stand for a whole stage.
    kind: Ints  # [endings]: COMMON or RARE
    on_common_path: Ints  # [nodes]: a bit for each action that some common ending takes
    all_ins: Ints  # [endings, seats]: the seats that are in, deepest first
    against: Floats  # [nodes, 3, 192]: each class's matchup with the node's all-in range
    duels: Floats  # [nodes, seats, 2]: an earlier seat's share against this one, and their ties
    steps: Floats  # [endings, seats, seats]
    split_bonus: Floats  # [endings, seats]
    swings: Floats  # [nodes, 3]: summed after going all in: chance, swing, and multiway swing
    margin: Floats  # [nodes]

    listed: Ints  # the endings that a pass scores
    counts: Ints  # of the LINKS, the ROWS_READ and the endings that are LISTED
    later: Floats  # [endings, seats]: the product of the later seats' masses
    sums: Floats  # [6 blocks, COMMON or RARE, nodes, action, PAID or REACHED, 32]
    values: Floats  # [nodes, action, 192]
    likelihood: Floats  # [nodes, 192]


class _Latest(threading.local):
    sizes: tuple[int, int] | None = None
    work: Work


_latest = _Latest()


def work_for(seats: int, members: int) -> Work:
    """A thread keeps its last one, since fresh memory costs a tenth of a short solve."""
    if _latest.sizes != (seats, members):
        _latest.sizes, _latest.work = (seats, members), _new_work(seats, members)
    return _latest.work


def _new_work(seats: int, members: int) -> Work:
    nodes, endings = node_count(seats), 1 << seats

    def floats(*shape: int) -> Floats:
        return aligned_zeros(shape, f32)

    def ints(*shape: int) -> Ints:
        return np.zeros(shape, np.int32)

    return Work(
        strategy=floats(nodes, CLASS_LANES),
        latest=floats(nodes, CLASS_LANES),
        average=floats(nodes, CLASS_LANES),
        corrected=floats(nodes, CLASS_LANES),
        regrets=floats(nodes, 2, CLASS_LANES),
        looseness=floats(nodes),
        mass=floats(nodes, 2),
        reach=floats(nodes),
        rarity=floats(nodes),
        any_two=floats(nodes),
        turns=ints(nodes),
        link_of=ints(nodes),
        links=ints(nodes + 1, 4),
        rows_read=ints(CLASSES + 1),
        counts=ints(3),
        rows=ints(nodes * CLASSES),
        weights=floats(nodes * CLASSES),
        factors=floats(members, nodes, 4, 3, LANES),
        kind=ints(endings),
        on_common_path=ints(nodes),
        all_ins=ints(endings, seats),
        against=floats(nodes, 3, CLASS_LANES),
        duels=floats(nodes, seats, 2),
        steps=floats(endings, seats, seats),
        split_bonus=floats(endings, seats),
        swings=floats(nodes, 3),
        margin=floats(nodes),
        listed=ints(endings),
        later=floats(endings, seats),
        sums=floats(BLOCKS, 2, nodes, 2, 2, LANES),
        values=floats(nodes, 2, CLASS_LANES),
        likelihood=floats(nodes, CLASS_LANES),
    )
