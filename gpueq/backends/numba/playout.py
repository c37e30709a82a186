"""Push/fold deals, each scored for every class of every seat.

Deals are played 32 at a time, a deal in each lane. Each is then scored alone, a class in each lane.
A deal's combos serve every seat, and again after each turn of the hands round the table. Sums
gather in 16 and 32 bits, which stay in the cache, and move to 64 before they could overflow.
"""

from typing import Any, NamedTuple

import numpy as np

from gpueq.arrays import Ints, aligned_zeros
from gpueq.backends.dealing import CARD_DRAW
from gpueq.backends.lookups import (
    CLASS_LANES,
    ClassLookups,
    HandLookups,
    class_lookups,
    hand_lookups,
)
from gpueq.backends.numba.cards import (
    deal_cards,
    random_bits,
    unsigned,
)
from gpueq.backends.numba.compiling import kernel, step
from gpueq.backends.numba.hero import ALL_LIVE, combos_reaching
from gpueq.backends.numba.lanes import (
    LANES,
    lanes_of,
    load,
    lowest_bit,
    pair_dot,
    scratch,
    store,
)
from gpueq.backends.numba.references import by_reference
from gpueq.backends.numba.table import (
    FOR_BEATING,
    FOR_TYING,
    LIVE_CARDS,
    MASK,
    NODE,
    RIVAL,
    VALUE,
    ChartedGame,
    act,
    charted_game,
    find_levels,
    fold_payoff,
    group_deal,
    play_behind,
    read_board,
    read_hand,
)
from gpueq.backends.pushfold import ALL_IN_SUM, COUNT, FOLD_SUM, Playout
from gpueq.cards.combos import CLASSES

# A deal's rotations may add nine more before they are carried, and 32 bits hold 85.
_VISITS_TO_CARRY = 72
# A payoff is split at this bit, so that its product with some combos is one `pair_dot`. The combos
# are written twice for that: as they are, and shifted by as many bits.
_SPLIT = 11
_TWICE = 1 + (1 << 16 + _SPLIT)
_MOST_HEROES = 24
_MOST_LEVELS = 9 * _MOST_HEROES
# What is known of each hero: its node, its payoff for going all in and losing, and a fold's.
_NODE, _LOWEST, _FOLD = range(3)


class _Recent(NamedTuple):
    """The sums of each node's latest visits."""

    visits: Ints  # [nodes]
    live: Ints  # int16 [nodes, 192]
    all_in: Ints  # int32 [nodes, 192]
    fold: Ints


class Tally:
    def __init__(self, job: Playout) -> None:
        game = job.game
        cells = [aligned_zeros((game.nodes, CLASS_LANES), kind) for kind in ("i2", "i4", "i4")]
        self._job, self._game = job, charted_game(game, job.strategy)
        self._rotations = np.ascontiguousarray(game.rotations, np.int64)
        self._recent = _Recent(np.zeros(game.nodes, np.int64), *cells)
        self._sums = np.zeros((game.nodes, 3, CLASSES), np.int64)

    def add(self, first: int, end: int) -> None:
        tables, first_deal = (hand_lookups(), class_lookups(), self._game), self._job.first
        deals = unsigned(self._job.key), first_deal + first, first_deal + end
        _play(*tables, self._rotations, *deals, self._recent, self._sums)

    def sums(self) -> list[Ints]:
        self.add(0, 0)
        return [self._sums]


@step
def _deal(look: HandLookups, key: Any, first: int, others: int, hands: Ints, boards: Ints) -> None:
    """Each step is done for all the deals before the next, which lets their reads overlap."""
    cards = scratch(np.uint8, LANES, 40)
    for lane in range(LANES):
        own_key = random_bits(key, first + lane)
        deal_cards(random_bits(own_key, CARD_DRAW), 0, 5 + 2 * others, cards[lane])
    for lane in range(LANES):
        read_board(look, cards[lane], boards[lane])
    for lane in range(LANES):
        gone, own_key = boards[lane, MASK], random_bits(key, first + lane)
        for hand in range(others):
            combo = look.combo[cards[lane, 5 + 2 * hand], cards[lane, 6 + 2 * hand]]
            gone |= look.mask[combo]
            read_hand(look, boards[lane], combo, own_key, hand, hands[hand, :, lane])
        boards[lane, LIVE_CARDS] = ~gone
    for hand in range(others):  # They are written twice over, so that a rotation is an offset.
        for row in range(4):
            store(hands, (unsigned(hand + others), row, 0), load(hands, (hand, row, 0)))


@step
def _play_heroes(
    game: ChartedGame, rotations: Ints, hands: Ints, heroes: Ints, levels: Ints, found: Ints
) -> int:
    """Play the hands in each rotation, for each seat that scores it. Returns how many do."""
    seats = len(game.places)
    shown = scratch(np.int32, 10, 2, LANES)[:seats]
    count = most_rotations = 0
    for seat in range(seats):
        most_rotations = max(most_rotations, rotations[seat])
    store(found, (0,), 0)
    for rotation in range(most_rotations):
        all_in = lanes_of(0, np.int32)
        for seat in range(seats):
            behind = hands[rotation + seat :]
            if rotation < rotations[seat]:
                hero, node = heroes[unsigned(count)], all_in + ((1 << seat) - 1)
                count += 1
                store(hero, (_NODE, 0), node)
                if game.fold_varies:
                    play_behind(game, seat, all_in, behind, shown)
                    store(hero, (_FOLD, 0), fold_payoff(game, seat, shown))
                play_behind(game, seat, all_in | 1 << seat, behind, shown)
                store(hero, (_LOWEST, 0), find_levels(game, seat, node, shown, levels, found))
            if seat < seats - 1:
                all_in = act(game, seat, all_in, behind[0], shown)
    return count


@step
def _add(sums: Ints, lane: int, more: Any) -> None:
    store(sums, (lane,), load(sums, (lane,)) + more)


@step
def _halves(payoff: int) -> int:
    return payoff >> _SPLIT << 16 | payoff & (1 << _SPLIT) - 1


@step
def _add_heroes(heroes: Ints, deal: int, fold_varies: bool, groups: Ints, recent: _Recent) -> None:
    for index in range(len(heroes)):
        node = unsigned(heroes[index, _NODE, deal])
        count, all_in, fold = recent.live[node], recent.all_in[node], recent.fold[node]
        lowest, folding = heroes[index, _LOWEST, deal], heroes[index, _FOLD, deal]
        for lane in range(0, CLASS_LANES, LANES):
            live = load(groups, (ALL_LIVE, lane))
            _add(count, lane, live)
            _add(all_in, lane, lanes_of(live, np.int32) * lowest)
        for lane in range(0, CLASS_LANES if fold_varies else 0, LANES):
            _add(fold, lane, lanes_of(load(groups, (ALL_LIVE, lane)), np.int32) * folding)


@step
def _add_levels(levels: Ints, hands: Ints, deal: int, groups: Ints, recent: _Recent) -> None:
    reaching, rivals = scratch(np.int32, 9, 2, CLASS_LANES), 0
    for index in range(len(levels)):
        rivals |= 1 << levels[index, RIVAL]
    while rivals:  # Many heroes meet the same few hands.
        rival = unsigned(lowest_bit(rivals))
        rivals &= rivals - 1
        value = hands[rival, VALUE, deal]
        for lane in range(0, CLASS_LANES, LANES):
            store(reaching, (rival, 0, lane), combos_reaching(groups, lane, value) * _TWICE)
            store(reaching, (rival, 1, lane), combos_reaching(groups, lane, value + 1) * _TWICE)
    for index in range(len(levels)):
        all_in = recent.all_in[unsigned(levels[index, NODE])]
        combos = reaching[unsigned(levels[index, RIVAL])]
        tying, beating = _halves(levels[index, FOR_TYING]), _halves(levels[index, FOR_BEATING])
        for lane in range(0, CLASS_LANES, LANES):
            for_ties = pair_dot(load(combos, (0, lane)), tying)
            _add(all_in, lane, for_ties + pair_dot(load(combos, (1, lane)), beating))


@step
def _carry(recent: _Recent, node: int, fold_varies: bool, sums: Ints) -> None:
    count, all_in, fold = recent.live[node], recent.all_in[node], recent.fold[node]
    own = sums[node]
    for lane in range(0, CLASSES - LANES, LANES):
        _add(own[COUNT], lane, lanes_of(load(count, (lane,)), np.int64))
        _add(own[ALL_IN_SUM], lane, lanes_of(load(all_in, (lane,)), np.int64))
    for hand_class in range(CLASS_LANES - LANES, CLASSES):
        own[COUNT, hand_class] += count[hand_class]
        own[ALL_IN_SUM, hand_class] += all_in[hand_class]
    for hand_class in range(CLASSES if fold_varies else 0):
        own[FOLD_SUM, hand_class] += fold[hand_class]
        fold[hand_class] = 0
    for lane in range(0, CLASS_LANES, LANES):
        store(count, (lane,), 0)
        store(all_in, (lane,), 0)
    recent.visits[node] = 0


@kernel
def _play(
    look: HandLookups,
    classes: ClassLookups,
    game: ChartedGame,
    rotations: Ints,
    key: Any,
    first: int,
    end: int,
    recent: _Recent,
    sums: Ints,
) -> None:
    """With no deals, it carries all the recent sums."""
    look, classes, game = by_reference(look), by_reference(classes), by_reference(game)
    recent = by_reference(recent)
    hands, boards = scratch(np.int32, 20, 4, LANES), scratch(np.int64, LANES, 4)
    heroes = scratch(np.int32, _MOST_HEROES, 3, LANES)
    levels, found = scratch(np.int32, LANES, _MOST_LEVELS, 4), scratch(np.int32, LANES)
    groups = scratch(np.int16, 7, CLASS_LANES)
    for start in range(first, end, LANES):
        _deal(look, key, start, len(game.places) - 1, hands, boards)
        count = _play_heroes(game, rotations, hands, heroes, levels, found)
        for lane in range(min(LANES, end - start)):
            deal = unsigned(lane)
            group_deal(classes, boards, lane, groups)
            _add_heroes(heroes[:count], deal, game.fold_varies, groups, recent)
            _add_levels(levels[deal, : found[deal]], hands, deal, groups, recent)
            for index in range(count):
                node = unsigned(heroes[index, _NODE, deal])
                recent.visits[node] += 1
                if recent.visits[node] >= _VISITS_TO_CARRY:
                    _carry(recent, node, game.fold_varies, sums)
    for node in range(len(sums) if first == end else 0):
        if recent.visits[node]:
            _carry(recent, unsigned(node), game.fold_varies, sums)
