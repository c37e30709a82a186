"""The solver for three seats or more: regret matching on growing batches of real deals."""

from itertools import count

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.contract import Backend
from gpueq.backends.costs import playout_cost, top_up_cost
from gpueq.backends.dealing import key_for
from gpueq.backends.pushfold import ALL_IN, ALWAYS, COUNT, FOLD, Playout, Round, Training
from gpueq.margins import student_t
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.game.payoffs import payoffs_of
from gpueq.pushfold.game.spot import Spot
from gpueq.pushfold.solvers.batches import Batches
from gpueq.pushfold.solvers.rare import rough_reach, top_up, top_up_every_class, wanted_deals
from gpueq.pushfold.solvers.solution import Solution

FIRST_ROUNDS = 150
# At a tolerance of 1 mbb. Easy spots need no more to converge, but would have wide margins on less.
FIRST_DEALS = 1_000_000
FEWEST_DEALS = 20_000
# The solver aims under the tolerance, so that an audit on other deals passes too.
AIM = 0.75
AUDIT_BATCHES = 32
# An overcall chart whose median margin is over this share of the stack gets twice the deals.
WIDEST_OVERCALL = 0.028
# Frequencies this near to 0 or 1 are what the early rounds left in the average.
RESIDUE = 0.05


def first_deals(tolerance_mbb: float, max_deals: int) -> int:
    return min(max_deals, max(FEWEST_DEALS, int(FIRST_DEALS / max(tolerance_mbb, 0.1))))


def solving_cost(spot: Spot, deals: int) -> float:
    """Roughly: training, one audit of the same size, and the top-ups."""
    drawn = 1.5 * float(wanted_deals(Decisions.of(spot), _effort(deals)).sum())
    return 2 * deals * playout_cost(spot.players) + drawn * top_up_cost(spot.players)


class SampledSpot:
    """One spot's game on one backend. Its deals depend on nothing but the seed."""

    def __init__(self, spot: Spot, seed: int, backend: Backend) -> None:
        self.decisions = Decisions.of(spot)
        self.game, self._unit, self._offsets = payoffs_of(spot)
        self._seed, self._backend = seed, backend

    def solve(self, tolerance_mbb: float, max_deals: int) -> tuple[Solution, int]:
        """Train until fresh deals show the tolerance met. Returns the deals trained on too."""
        free = self.decisions.free
        start = _whole(self.decisions.strategy(0.5))
        regrets, average = np.zeros((2, *start.shape)), np.zeros(start.shape)
        training = Training(start, regrets, average, free.astype(np.uint8))
        goal = first_deals(tolerance_mbb, max_deals)
        growth = goal / (FIRST_ROUNDS * (FIRST_ROUNDS + 1) / 2)
        rounds: list[Round] = []
        for stage in count():
            done = len(rounds)
            _extend(rounds, growth, goal)
            self._backend.train(self.game, training, key_for(self._seed, "train"), rounds[done:])
            mean = average / sum(round_.average_weight for round_ in rounds)
            mean = np.where(np.abs(mean - 0.5) > 0.5 - RESIDUE, mean.round(), mean)
            strategy = self._respond_where_starved(self.decisions.strategy(mean), goal, stage)
            solution = self.measure(strategy, goal, f"stop {stage}")
            excess = solution.worst_mbb / (AIM * tolerance_mbb)
            if excess <= 1 or goal >= max_deals:
                break
            # The gain left falls about as fast as the deals rise.
            goal = min(max_deals, int(goal * min(1.15 * excess + 0.1, 8)))
        return solution, goal

    def measure(self, frequency: Floats, deals: int, purpose: str) -> Solution:
        """A strategy's EVs, on deals that are used for nothing else."""
        decisions, key = self.decisions, key_for(self._seed, purpose)
        strategy, size = _whole(frequency), -(-deals // AUDIT_BATCHES)
        sums, seat_evs = Batches(strategy.shape), []
        for batch in range(AUDIT_BATCHES):
            played = self._backend.playout(Playout(self.game, strategy, key, batch * size, size))
            sums.add(played.swapaxes(0, 1))
            edges = np.einsum("nc,nc->n", frequency, played[:, ALL_IN] - played[:, FOLD])
            paid, hands = edges + played[:, FOLD].sum(axis=1), played[:, COUNT].sum(axis=1)
            seat_evs.append(decisions.by_seat(paid) / decisions.by_seat(hands))

        hands = sums.count.sum(axis=1)
        chance = sums.count / decisions.by_seat(hands)[decisions.seat, None]
        behind = np.rint(hands / self._combos_a_deal).astype(np.int64)
        wanted = wanted_deals(decisions, _effort(deals))
        # Rotations share a deal, so they are worth less than as many deals drawn for the node.
        starved = np.flatnonzero(behind < 1.5 * wanted)

        def draw(nodes: Ints, drawn: Ints) -> None:
            behind[nodes] = drawn
            better = top_up_every_class(self.game, strategy, nodes, drawn, key, self._backend)
            sums.replace((nodes,), better)

        draw(starved, wanted[starved])
        wide = np.flatnonzero(self._wide_overcalls(sums, deals) & (behind < 3 * wanted))
        draw(wide, 2 * wanted[wide])

        # Choose the better action on half of the deals, and score it on the other half.
        even, odd = np.nan_to_num(sums.half_edges) * self._unit
        loss_low = chance * (((even > 0) - frequency) * odd + ((odd > 0) - frequency) * even) / 2
        ev_fold = sums.fold * self._unit + self._offsets[decisions.seat, None]
        spread = np.std(seat_evs, axis=0, ddof=1) / np.sqrt(AUDIT_BATCHES)
        return Solution(
            decisions,
            "sampled",
            frequency,
            ev_fold + sums.edge * self._unit,
            ev_fold,
            margin=sums.margin * self._unit,
            chance=chance,
            loss_low=loss_low,
            deals=behind,
            ev=np.mean(seat_evs, axis=0) * self._unit + self._offsets,
            ev_margin=student_t(AUDIT_BATCHES - 1.0) * spread * self._unit,
            spot_deals=deals,
        )

    def _wide_overcalls(self, sums: Batches, deals: int) -> Bools:
        decisions, spot = self.decisions, self.decisions.spot
        stacks = np.array(spot.stacks)[decisions.seat] * spot.big_blind_worth
        share = np.median(sums.margin, axis=1) * self._unit / stacks
        overcalls = np.bitwise_count(decisions.facing) == 2
        wide: Bools = overcalls & (share > WIDEST_OVERCALL / _effort(deals) ** 0.5)
        return wide

    @property
    def _combos_a_deal(self) -> int:
        """Those that a board and the other hands leave to the hero."""
        cards = 52 - 5 - 2 * (self.game.seats - 1)
        return cards * (cards - 1) // 2

    def _respond_where_starved(self, frequency: Floats, deals: int, stage: int) -> Floats:
        """Play the best response at each decision that training rarely reached, in seat order.

        A short first pass gives the later seats sane answers for the earlier ones to count on.
        """
        decisions = self.decisions
        for share, deal in ((0.06, top_up), (0.6, top_up_every_class)):
            key = key_for(self._seed, "respond", stage, share)
            wanted = wanted_deals(decisions, _effort(deals))
            drawn = wanted_deals(decisions, _effort(deals) * share)
            for seat in range(self.game.seats):
                nodes = np.flatnonzero(decisions.seat == seat)
                strategy = _whole(frequency)
                trained = rough_reach(strategy)[nodes] * deals * self.game.rotations[seat]
                starved = nodes[decisions.free[nodes] & (trained < wanted[nodes])]
                edge = deal(self.game, strategy, starved, drawn[starved], key, self._backend).edge
                frequency[starved] = edge > 0
        return np.where(decisions.free[:, None], _whole(frequency) / ALWAYS, frequency)


def _extend(rounds: list[Round], growth: float, goal: int) -> None:
    """Add rounds up to `goal` deals. Round t's deals grow as t, and its weights faster."""
    dealt = rounds[-1].first + rounds[-1].deals if rounds else 0
    while dealt < goal:
        t = len(rounds) + 1
        deals = min(int(growth * t) + 1, goal - dealt)
        share = deals / (growth * t)  # The last round may be cut short.
        rounds.append(Round(dealt, deals, share * t**2, share * t**3))
        dealt += deals


def _effort(deals: int) -> float:
    """A short solve gets short top-ups."""
    return min(1, deals / FIRST_DEALS)


def _whole(frequency: Floats) -> Ints:
    return np.rint(frequency * ALWAYS).astype(np.uint16)
