"""Small seeded jobs for each kernel. The GPU check of the benchmark runs them too."""

import random

import numpy as np

from gpueq.backends.board_kinds import HAND_KIND
from gpueq.backends.contract import Matchups, Runouts, Sample, Sweep, ThreeWay
from gpueq.backends.dealing import range_tables
from gpueq.backends.model import STAGES, ModelSpots
from gpueq.backends.pushfold import ALWAYS, LARGEST_PAYOFF, Game, Playout, Round, TopUp, Training
from gpueq.cards.combos import COMBO_INDEX
from gpueq.cards.deck import CARD_NAMES
from gpueq.cards.notation import parse_range
from tests import oracle


def mask(cards):
    return sum(1 << CARD_NAMES.index(card) for card in cards)


def combo(hand):
    return int(COMBO_INDEX[CARD_NAMES.index(hand[:2]), CARD_NAMES.index(hand[2:])])


def clumped_deck(seed):
    """Shuffled so that a suit and some neighbouring ranks come early: flushes, straights, ties."""
    rng = random.Random(seed)
    suit, middle = rng.choice("cdhs"), rng.randrange(13)

    def lateness(card):
        near = (oracle.ORDER.index(card[0]) - middle) % 13 < 5
        return rng.random() * (0.4 if card[1] == suit else 1) * (0.5 if near else 1)

    return sorted(oracle.DECK, key=lateness)


def small_deal(seed, players, board_cards, left):
    """Hands, a board, and so many dead cards that only `left` remain."""
    deck = clumped_deck(seed)
    kept, dead = deck[: 2 * players + board_cards + left], deck[2 * players + board_cards + left :]
    random.Random(seed).shuffle(kept)
    hands = ["".join(kept[2 * n : 2 * n + 2]) for n in range(players)]
    return hands, kept[2 * players : 2 * players + board_cards], dead


def matchups(hands, dead):
    return Matchups(HAND_KIND[:, [combo(hand) for hand in hands]], np.arange(5), mask(dead))


def three_way(deals, suit, dead=()):
    combos = [[combo(hand) for hand in hands] for hands in deals]
    return ThreeWay(HAND_KIND[suit][np.array(combos)], suit, mask(dead))


def runouts(deals):
    hands, boards, dead = zip(*deals, strict=True)
    combos = [[combo(hand) for hand in deal] for deal in hands]
    return Runouts(np.array(combos), np.array([*map(mask, boards)]), np.array([*map(mask, dead)]))


def sweep(seed, heaviest=3, groups=2, hands=300, **options):
    rng = np.random.default_rng(seed)
    boards = [[mask(clumped_deck(seed + 9 * g + b)[:5]) for b in range(3)] for g in range(groups)]
    opponent = rng.integers(1, heaviest + 1, 1326) * (rng.random(1326) < 0.1)
    times = rng.integers(1, 25, (groups, 3))
    return Sweep(np.array(boards), rng.permutation(1326)[:hands], opponent, times, **options)


def sample(texts, board=(), items=5, deals=40):
    ranges = [parse_range(text).without(mask(board)).whole_weights for text in texts]
    tables = range_tables(np.array(ranges), 52 - len(board))
    return Sample(tables, mask(board), 0, 2**63 + 5, 7, items, deals, 2.0**30, by_hand=True)


def game(seats, fold_varies):
    """Payoffs at random, so that any wrong outcome shows."""
    rng = np.random.default_rng(seats)
    payoffs = rng.integers(-LARGEST_PAYOFF, LARGEST_PAYOFF, (seats, 4**seats), dtype=np.int32)
    rotations = np.minimum(rng.integers(1, 3, seats), seats - 1)
    strategy = rng.choice([0, ALWAYS // 3, ALWAYS], (2**seats - 1, 169)).astype(np.uint16)
    return Game(rng.permutation(seats), payoffs, fold_varies, rotations), strategy


def playout(seats, fold_varies, deals):
    return Playout(*game(seats, fold_varies), key=2**63 + 11, first=2**33, deals=deals)


def top_up(texts, hero, faced, deals):
    """The hero's text is None to score every class."""
    seats = len(texts)
    order = np.random.default_rng(seats).permutation(seats)
    dealt_from = np.array([-1 if texts[seat] is None else seat for seat in order])
    tables = range_tables(np.array([parse_range(text or "AA").whole_weights for text in texts]))
    items = np.full(2, 2**hero - 1 + faced), np.tile(order, (2, 1)), np.tile(dealt_from, (2, 1))
    keys, sizes = np.array([3, 2**63], np.uint64), np.array([deals, deals - 1])
    return TopUp(*game(seats, True), tables, *items, keys, sizes)


def training(seats, deals):
    table, strategy = game(seats, True)
    free = (np.arange(table.nodes) % 4 != 1).astype(np.uint8)
    state = Training(strategy, np.zeros((2, *strategy.shape)), np.zeros(strategy.shape), free)
    return table, state, 17, [Round(deals * t, deals, t**2 + 1.0, t + 0.5) for t in range(3)]


def audited(backend, seats, batches):
    """A ledger's last totals, and its cells, after batches of so many deals."""
    table, strategy = game(seats, True)
    ledger, firsts = backend.ledger(table, strategy, 23), np.cumsum([0, *batches]).tolist()
    totals = [ledger.add(*batch, table.rotations) for batch in zip(firsts, batches, strict=False)]
    return np.array(totals[-1]), np.array(ledger.cells())


def model(seats, spots=2, stages=0):
    """Payoffs at random. Of the charts, some rows are tight, some ragged, and some pure."""
    rng, nodes = np.random.default_rng(seats), 2**seats - 1
    start = rng.choice([0, 0.3, 1], (spots, nodes, 169)) * rng.choice([0, 1, 1], (spots, nodes, 1))
    start[:, 1::3, 15:] = 0
    start[:, 2::5] = 1
    split_pots = rng.normal(0, 2, (spots, seats, seats, seats))
    possible = np.ones((spots, 2**seats))
    possible[1:, -1] = 0
    return ModelSpots(
        np.array([rng.permutation(seats) for _ in range(spots)], np.int32),
        rng.normal(0, 5, (spots, 3**seats, seats)).astype(np.float32),
        (split_pots + split_pots.swapaxes(1, 2)).astype(np.float32),
        (np.arange(spots) % 2 == 0).astype(np.uint8),
        possible.astype(np.uint8),
        (rng.random((spots, nodes)) < 0.8).astype(np.uint8) * (stages > 0),
        start.astype(np.float32),
        goal=0,
        stages=STAGES[:stages],
    )
