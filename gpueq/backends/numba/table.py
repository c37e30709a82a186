"""Steps that play 32 push/fold deals for one hero, a deal in each lane and with few branches.

The hero's payoff is a step function of its hand's value. It changes only at a *level*, which is the
best hand of the deeper seats that are all in, or a shallower one that beats all before it.
"""

from typing import Any, NamedTuple

import numpy as np

from gpueq.arrays import Ints
from gpueq.backends.dealing import FIRST_ACTION_DRAW
from gpueq.backends.lookups import CLASS_LANES, ClassLookups, HandLookups
from gpueq.backends.numba.cards import (
    flush_suit,
    hand_value,
    mask_of,
    random_bits,
    signed,
    unsigned,
)
from gpueq.backends.numba.compiling import step
from gpueq.backends.numba.hero import group_combos
from gpueq.backends.numba.lanes import (
    LANES,
    Lanes,
    bits_of,
    gather,
    lanes_of,
    load,
    lowest_bit,
    maximum,
    prefetch,
    scratch,
    store,
    where,
)
from gpueq.backends.pushfold import ALWAYS, LOSES, Game
from gpueq.cards.combos import CLASSES
from gpueq.cards.deck import ALL_RANKS

# The rows of a dealt hand. It goes all in where the strategy is above its ACTION_ROLL.
HAND_CLASS, ACTION_ROLL, VALUE, NUMBER = range(4)
# The columns of a level: the hero's node, the NUMBER of the hand that sets the level, and what the
# hero adds to its payoff by tying that hand, and again by beating it.
NODE, RIVAL, FOR_TYING, FOR_BEATING = range(4)
# The columns of a board. The live cards are those that the hero can have.
MASK, LIVE_CARDS, _PATTERN, _SUIT = range(4)
_SHOWN, _SHOWN_BY = range(2)


class ChartedGame(NamedTuple):
    """A game and its strategy."""

    places: Ints
    payoffs: Ints
    fold_varies: bool
    strategy: Ints


def charted_game(game: Game, strategy: Ints) -> ChartedGame:
    places = np.ascontiguousarray(game.places, np.int64)
    return ChartedGame(places, game.payoffs, game.fold_varies, strategy.astype(np.int32))


@step
def read_board(look: HandLookups, cards: Ints, board: Ints) -> None:
    """From its five cards. The hands' values are sent for, to be read after the other boards."""
    pattern = unsigned(0)
    for card in range(5):
        pattern = unsigned(look.add_rank[pattern, unsigned(cards[card] % 13)])
    mask = mask_of(cards, 0, 5)
    board[MASK], board[_PATTERN], board[_SUIT] = mask, pattern, flush_suit(mask)
    for column in range(0, look.plain.shape[1], LANES):
        prefetch(look.plain, (pattern, column))


@step
def read_hand(
    look: HandLookups, board: Ints, combo: int, key: Any, number: int, hand: Ints
) -> None:
    hand[HAND_CLASS], hand[NUMBER] = look.hand_class[combo], number
    hand[ACTION_ROLL] = random_bits(key, FIRST_ACTION_DRAW + number) & unsigned(ALWAYS - 1)
    hand[VALUE] = hand_value(look, board[MASK], unsigned(board[_PATTERN]), board[_SUIT], combo)


@step
def group_deal(classes: ClassLookups, boards: Ints, deal: int, groups: Ints) -> None:
    """The tables are larger than the cache, so the next deal's rows are sent for meanwhile."""
    board = boards[unsigned(min(deal + 1, len(boards) - 1))]
    row = classes.flush_row[unsigned(board[MASK] >> 13 * board[_SUIT] & ALL_RANKS)]
    for lane in range(0, CLASS_LANES, LANES):
        prefetch(classes.plain, (board[_PATTERN], lane))
        for group in range(3):
            prefetch(classes.flush, (row, group, lane))
    board = boards[unsigned(deal)]
    pattern, suit = unsigned(board[_PATTERN]), board[_SUIT]
    suited = board[MASK] >> 13 * suit & ALL_RANKS
    group_combos(classes, pattern, suit, suited, board[LIVE_CARDS], groups)


@step
def show(game: ChartedGame, seat: int, is_in: Lanes, hand: Ints, shown: Ints) -> None:
    """Note the seat's hand in `shown` [places, 2, 32]. A fold has the value 0."""
    place = unsigned(game.places[unsigned(seat)])
    store(shown, (place, _SHOWN, 0), where(is_in, load(hand, (VALUE, 0)), 0))
    store(shown, (place, _SHOWN_BY, 0), load(hand, (NUMBER, 0)))


@step
def act(game: ChartedGame, seat: int, all_in: Lanes, hand: Ints, shown: Ints) -> Lanes:
    """Let a seat play its hand. Returns the seats that are then all in."""
    cell = (all_in + ((1 << seat) - 1)) * CLASSES + load(hand, (HAND_CLASS, 0))
    goes = load(hand, (ACTION_ROLL, 0)) < gather(game.strategy, cell)
    show(game, seat, goes, hand, shown)
    return where(goes, all_in | 1 << seat, all_in)


@step
def play_behind(game: ChartedGame, hero: int, all_in: Lanes, behind: Ints, shown: Ints) -> None:
    for seat in range(hero + 1, len(game.places)):
        all_in = act(game, seat, all_in, behind[unsigned(seat - hero - 1)], shown)


@step
def _digit(place: int, value: Lanes, best: Lanes) -> Lanes:
    """A seat's part of the outcome, against the best hand of the deeper seats."""
    one = 1 << 2 * place
    digit = where(value > 0, lanes_of(LOSES * one, np.int32), 0)
    digit = where(value >= maximum(best, 1), digit + one, digit)
    return where(value > best, digit + one, digit)


@step
def _outcome(shown: Ints, own: int, deeper: Lanes, best: Lanes, value: Lanes) -> Lanes:
    """For a hero with this place and value, behind deeper seats with this outcome and best hand."""
    outcome = deeper
    for place in range(own, len(shown)):
        value = value if place == own else load(shown, (unsigned(place), _SHOWN, 0))
        outcome += _digit(place, value, best)
        best = maximum(best, value)
    return outcome


@step
def _deeper(shown: Ints, own: int) -> tuple[Lanes, Lanes, Lanes]:
    """The outcome among the seats that are deeper than the hero, their best hand, and whose."""
    outcome = best = rival = lanes_of(0, np.int32)
    for place in range(own):
        value = load(shown, (place, _SHOWN, 0))
        outcome += _digit(place, value, best)
        rival = where(value > best, load(shown, (place, _SHOWN_BY, 0)), rival)
        best = maximum(best, value)
    return outcome, best, rival


@step
def fold_payoff(game: ChartedGame, hero: int, shown: Ints) -> Lanes:
    own = game.places[unsigned(hero)]
    deeper, best, _ = _deeper(shown, own)
    outcome = _outcome(shown, own, deeper, best, lanes_of(0, np.int32))
    return gather(game.payoffs[unsigned(hero)], outcome)


@step
def find_levels(
    game: ChartedGame, hero: int, node: Lanes, shown: Ints, levels: Ints, found: Ints
) -> Lanes:
    """Add to each deal's `levels` those that change the payoff. Returns the payoff below them."""
    nodes, rivals = scratch(np.int32, LANES), scratch(np.int32, LANES)
    so_far, outcomes = scratch(np.int32, LANES), scratch(np.int32, 2, LANES)
    payoffs, own = game.payoffs[unsigned(hero)], game.places[unsigned(hero)]
    deeper, best, rival = _deeper(shown, own)
    lowest = gather(payoffs, _outcome(shown, own, deeper, best, lanes_of(1, np.int32)))
    value, level = best, lanes_of(0, np.int32)
    store(nodes, (0,), node)
    store(so_far, (0,), lowest)
    for place in range(own, len(shown)):
        if place > own:
            value, rival = load(shown, (place, _SHOWN, 0)), load(shown, (place, _SHOWN_BY, 0))
        deals, level = signed(bits_of(value > level)), maximum(level, value)
        if not deals:
            continue
        store(rivals, (0,), rival)
        store(outcomes, (0, 0), _outcome(shown, own, deeper, best, value))
        store(outcomes, (1, 0), _outcome(shown, own, deeper, best, value + 1))
        while deals:  # Few lanes have a level here.
            deal = unsigned(lowest_bit(deals))
            deals &= deals - 1
            tying, beating = (
                payoffs[unsigned(outcomes[0, deal])],
                payoffs[unsigned(outcomes[1, deal])],
            )
            row, before = levels[deal, unsigned(found[deal])], so_far[deal]
            row[NODE], row[RIVAL] = nodes[deal], rivals[deal]
            row[FOR_TYING], row[FOR_BEATING] = tying - before, beating - tying
            found[deal] += (tying != before) | (beating != tying)
            so_far[deal] = beating
    return lowest
