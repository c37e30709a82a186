"""The one cost model, in seconds of a nominal CPU core running the Numba kernels.

The figures are constants, not readings of this machine, so a job gets the same plan everywhere.
"""

from math import comb

_NS = 1e-9


def matchup_cost(players: int, categories: bool = True) -> float:
    """One part of one matchup."""
    return (700 * players**2 + (1200 * players if categories else 0)) * _NS


def runout_cost(players: int, board_cards: int, dead_cards: int = 0) -> float:
    """Every runout for one set of hands."""
    runouts = comb(52 - 2 * players - board_cards - dead_cards, 5 - board_cards)
    return (100 + runouts * (2 + 2 * players)) * _NS


def sweep_cost(hands: int, opponent_combos: int) -> float:
    """One board."""
    return (150 + 2 * hands + opponent_combos) * _NS


def deal_cost(players: int, deals: int) -> float:
    """One sampled item."""
    return (2000 + deals * (12 * players + 2 * players**2)) * _NS


def playout_cost(seats: int) -> float:
    """One deal, scored for every seat."""
    return 110 * seats * _NS


def top_up_cost(seats: int) -> float:
    """One deal, drawn for one decision."""
    return (100 + 30 * seats) * _NS
