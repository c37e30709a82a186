"""The model's EVs for one cell, worked out ending by ending and outcome by outcome."""

from itertools import product
from math import prod
from pathlib import Path

import numpy as np

import gpueq
from gpueq.cards.combos import CLASS_NAMES
from gpueq.cards.ranking import RANKING

TABLES = dict(np.load(Path(gpueq.__file__).parent / "backends" / "situations.npz"))
DEALT = np.array([{"s": 4, "o": 12}.get(name[-1], 6) for name in CLASS_NAMES]) / 1326
GOOD = np.array([0.5 ** (RANKING.index(name) / 8) + 0.001 for name in CLASS_NAMES])
HIGH = dict(zip("6789TJQK", (0.05, 0.1, 0.2, 0.3, 0.55, 0.65, 0.8, 1), strict=True))
ACES = np.array([name.count("A") for name in CLASS_NAMES])
HIGHS = np.array([HIGH.get(name[0], 0) + HIGH.get(name[1], 0) for name in CLASS_NAMES])
MET, WON = (np.einsum("hs,hso->ho", TABLES["chance"], TABLES[name]) for name in ("count", "win"))


def believed(chart, acts):
    """The weight of each class in each seat's range, for these actions from the first seat on."""
    ranges, rarity = [], 1
    for seat, shoves in enumerate(acts):
        row = chart[2**seat - 1 + sum(2**other for other in range(seat) if acts[other])]
        looseness = min(max(1e-6 / rarity, 1e-4), 0.25)
        ranges.append(row + looseness * GOOD if shoves else 1 - row + 1e-4)
        rarity *= max(row @ DEALT, 1 / 221) if shoves else 1
    return ranges


def together(hand, ranges, beaten):
    """The chance that the seats hold these ranges, and that the hand beats some of them."""

    def growth(pull):
        x = pull @ pull
        return 1 + x + x**2 / 2 + x**3 / 6

    total = 0
    for chance, count, win in zip(
        *(TABLES[n][hand] for n in ("chance", "count", "win")), strict=True
    ):
        aces = ACES - count @ ACES
        aces = aces / (count @ aces**2) ** 0.5
        highs = HIGHS - count @ HIGHS - (count * aces) @ HIGHS * aces
        highs = highs / (count @ highs**2) ** 0.5
        pulls = np.zeros(2)
        for seat, weights in ranges.items():
            held = weights * (win if seat in beaten else count)
            size = max(held.sum(), 1e-5 * (weights @ DEALT))
            pull = (np.array([held @ aces, held @ highs]) / size / 43**0.5).clip(-0.78, 0.78)
            chance, pulls = chance * size * growth(pull), pulls + pull
        total += chance / growth(pulls)
    return total


def versus(table, one, other):
    return (one * DEALT) @ table @ other / ((one * DEALT) @ MET @ other)


def ending_pays(job, spot, hero, hand, acts):
    """The ending's chance, and that times the hero's mean payoff."""
    ranges, order = believed(job.start[spot].astype(float), acts), job.by_depth[spot].tolist()
    others = {seat: weights for seat, weights in enumerate(ranges) if seat != hero}
    rivals = [seat for seat in order if acts[seat] and seat != hero]
    # That each rival beats the deeper ones, and that the hero beats the first 0, 1, ... rivals.
    leads = [
        1 / (1 + sum(1 / (1 - versus(WON, ranges[a], ranges[b])) - 1 for a in rivals[:n]))
        for n, b in enumerate(rivals)
    ]
    beats = [together(hand, others, rivals[:n]) for n in range(len(rivals) + 1)]

    def payoff(strengths):
        outcome, best = 0, -1
        for place, seat in enumerate(order):
            if acts[seat]:
                outcome += 3**place * (2 if strengths[seat] > best else 1)
                best = max(best, strengths[seat])
        return job.payoffs[spot, outcome, hero]

    paid = 0
    for pattern in product((False, True), repeat=len(rivals)):
        chance = prod(lead if led else 1 - lead for lead, led in zip(leads, pattern, strict=True))
        strengths = {seat: (n + 1) * pattern[n] for n, seat in enumerate(rivals)}
        if chance and not acts[hero]:
            paid += chance * beats[0] * payoff(strengths)
        elif chance:
            stops = [n for n, led in enumerate(pattern) if led]
            gets_to = [(beats[n] - (1 - leads[n]) * beats[n + 1]) / leads[n] for n in stops]
            gets_to += [beats[-1], 0]
            for n, stop in enumerate([*stops, len(rivals)]):
                own = {hero: stop + 0.5}
                paid += chance * (gets_to[n] - gets_to[n + 1]) * payoff(strengths | own)

    if sum(acts) == 2:
        one, other = (seat for seat in range(len(acts)) if acts[seat])
        own = np.eye(169)[hand] if acts[hero] else ranges[rivals[1]]
        tie = versus(MET * TABLES["tie"], own, ranges[rivals[0]])
        paid += beats[0] * tie * job.split_pots[spot, one, other, hero]
    return beats[0], paid


def value(job, spot, faced, action, hand):
    """`faced` is the earlier seats' actions. None if the rules allow no such ending."""
    reached = paid = 0
    for later in product((0, 1), repeat=job.seats - 1 - len(faced)):
        acts = (*faced, action, *later)
        if job.possible[spot, sum(2**seat for seat, act in enumerate(acts) if act)]:
            chance, pays = ending_pays(job, spot, len(faced), hand, acts)
            reached, paid = reached + chance, paid + pays
    return paid / reached if reached else None
