"""A naive table: deal everyone in, play a pack's chart, and settle the pots one by one."""

import random
from collections import defaultdict
from functools import cache
from statistics import fmean, stdev

from tests import oracle


def simulate(pack, hands, seed, watched=()):
    """(mean, standard error) of each seat's result; and, for each watched (seat, facing, hand), of
    its result when made to go all in and to fold; and how often each decision came up."""
    seats = pack.summary.to_pylist()
    names, stacks, rules = [s["seat"] for s in seats], [s["stack_bb"] for s in seats], seats[0]
    chart = {(r["seat"], r["facing"], r["hand"]): r["frequency"] for r in pack.strategy.to_pylist()}
    posts = {name: rules[f"{name}_bb"] for name in ("ante", "bb_ante", "small_blind")}
    posts |= {name: rules[name] for name in ("ante_first", "max_all_ins", "rake", "rake_cap")}
    stakes = {name: rules[name] or () for name in ("payouts", "field", "bounties")}
    stakes |= {name: rules[name] or 0 for name in ("bounty_cash", "field_bounties")}
    rng, results, reached = random.Random(seed), defaultdict(list), defaultdict(float)

    @cache
    def worth(chips, knocked_out=()):
        return oracle.worth(chips, stacks, dict(knocked_out), **stakes)

    def play(held, finals, luck, forced):
        met = []

        def shoves(seat, facing):
            met.append((names[seat], ",".join(names[other] for other in facing), held[seat]))
            return forced.get(met[-1], luck[seat] < chart[met[-1]])

        chips, knocked_out, _ = oracle.settle_hand(stacks, shoves, finals, **posts)
        after = worth(
            tuple(round(stack, 9) for stack in chips),
            tuple((victim, tuple(winners)) for victim, winners in knocked_out.items()),
        )
        return [a - b for a, b in zip(after, worth(tuple(stacks)), strict=True)], met

    for _ in range(hands):
        cards = rng.sample(oracle.DECK, 5 + 2 * len(seats))
        holes = [cards[5 + 2 * seat : 7 + 2 * seat] for seat in range(len(seats))]
        held = [oracle.hand_class(*hole) for hole in holes]
        deal = (
            held,
            [oracle.best_hand(hole + cards[:5]) for hole in holes],
            [rng.random() for _ in seats],
        )
        changes, met = play(*deal, {})
        for name, change in zip(names, changes, strict=True):
            results[name].append(change)
        for cell in met:
            reached[cell[:2]] += 1 / hands
            for action in (True, False) if cell in watched else ():
                results[cell, action].append(play(*deal, {cell: action})[0][names.index(cell[0])])
    means = {key: (fmean(each), stdev(each) / len(each) ** 0.5) for key, each in results.items()}
    return means, reached
