"""The one cost model, in seconds of a nominal CPU core running the Numba kernels.

The figures are constants, not readings of this machine, so a job gets the same plan everywhere.
"""

from math import comb

_NS = 1e-9

THREE_WAY_COST = 5000 * _NS  # one part of one matchup
# As shares of `model_cost`: a check of every ending, which is its longest step, and a round.
CHECK_SHARE, ROUND_SHARE = 1 / 10, 1 / 100


def matchup_cost(players: int, categories: bool = True) -> float:
    """One part of one matchup."""
    return ((1200 if players == 2 else 3500 * players) + 500 * players * categories) * _NS


def runout_cost(players: int, board_cards: int, dead_cards: int = 0) -> float:
    """Every runout for one set of hands."""
    runouts = comb(52 - 2 * players - board_cards - dead_cards, 5 - board_cards)
    return (100 + runouts * (1 + 3 * players)) * _NS


def sweep_cost(hands: int, opponent_combos: int) -> float:
    """One board."""
    return (400 + 4 * hands + 1.5 * opponent_combos) * _NS


def deal_cost(players: int, deals: int) -> float:
    """One sampled item."""
    return (4500 + deals * (20 * players + 4 * players**2)) * _NS


def playout_cost(seats: int) -> float:
    """One deal, scored for every seat."""
    return 130 * seats * _NS


def top_up_cost(seats: int) -> float:
    """One deal, drawn for one decision."""
    return 90 * seats * _NS


def model_cost(seats: int) -> float:
    """One spot, solved on the model."""
    return (3 + 0.35 * (1 << seats)) * 1e6 * _NS


def future_hand_cost(seats: int) -> float:
    """One hand, solved only for its EVs. At larger tables most are unlikely, and solved roughly."""
    return model_cost(min(seats, 6))


def tree_playout_cost(seats: int) -> float:
    """One deal, played through a raise tree for every seat."""
    return 450 * seats * _NS


def tree_round_cost(endings: int, flop_rows: int) -> float:
    """One round of a raise tree, in which the rare endings and flops are seldom due."""
    return (3000 * endings + 40 * flop_rows) * _NS
