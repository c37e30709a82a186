"""The model kernel's contract: push/fold spots solved on tables of situations, without any deals.

`numpy/model` is its readable statement, and docs/reference/model.md has the method. Amounts are in
big blinds. `nodes.py` numbers the nodes and endings. All three backends take their constants and
the margin from here.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.costs import future_hand_cost, model_cost

# A seat's two actions.
FOLDING, SHOVING = range(2)
# The model's outcomes have no ties. They have a base-3 digit for each seat, the deepest seat's
# lowest: it FOLDED, it LOST to a deeper seat, or it LED them all.
FOLDED, LOST, LED = range(3)
# An action's EV is what it is PAID over the chance that it is REACHED.
PAID, REACHED = range(2)

# Beliefs. Each seat is believed to fold any hand, or to go all in with a good one, this often
# beyond what its chart says. So every decision has ranges to face, even one that is never reached.
TREMBLE = 1e-4
# Where the all-ins so far are rarer than this, the chart's ranges shrink to more aces than the deck
# has. So the next seat is believed to be looser, in proportion, up to LOOSEST.
LOOSEN_BELOW, LOOSEST = 1e-2, 0.25
# A range that is narrower than aces alone counts as that wide, for judging what is rare.
NARROWEST = 1 / 221

# A factor's size is no smaller, and its pulls no larger, or the bunching correction would explode.
SMALLEST_SIZE, LARGEST_PULL = 1e-5, 0.78
# A smaller step in a payoff is rounding, and is not worth scoring.
NEGLIGIBLE = 1e-5
TINY = 1e-30

# Endings with more all-ins than this, and a smaller chance, are scored only between stages.
COMMON_ALL_INS, COMMON_CHANCE = 2, 1e-3
COMMON, RARE = range(2)
# The rounds of regret matching in each stage. Short stacks settle in about 25 rounds, and 20 bb in
# about 200. At nine seats the check before a stage costs as much as ten rounds.
STAGES = (3, 5, 8, 12, 18, 27, 40, 60, 90, 135, 200, 300)
# Round t's regrets count t**3 times, and its strategy t**5 times, so that the first guesses fade.
REGRET_POWER, AVERAGE_POWER = 3, 5
# Each round plays as if the last round's regrets will come this many times more.
FORECAST = 1.5
# Frequencies this near to 0 or 1 are what the early rounds left in the average.
RESIDUE = 0.01
# Correcting one cell moves others' EVs. If so many tries do not end it, another stage is run.
MOST_CORRECTIONS = 4


def margin_of(seats: Any, fold_varies: Any, rarity: Any, swing: Any, multiway_swing: Any) -> Any:
    """How far an edge may be from the real game's; twice as far for a pair. Numbers or arrays.

    The *swing* is the mean difference between winning and losing the showdown after going all in.
    The rates are fitted to real deals, and `python -m benchmarks accuracy` checks them on others.
    """
    bunching = 0.004 * np.sqrt(swing * (seats - 2))
    # Tight ranges share cards, and with prizes a pot split among three or more is no half win.
    crowding = multiway_swing * (0.0008 - 0.0007 * np.log10(rarity) + 0.01 * fold_varies)
    return 0.0002 + bunching + crowding


@dataclass(frozen=True)
class ModelSpots:
    """Spots of one table size, as the kernel sees them: payoffs, and no rules."""

    by_depth: Ints  # int32 [spots, seats]: the seats, deepest first
    payoffs: Floats  # float32 [spots, 3**seats, seats]
    # float32 [spots, seats, seats, seats]: what each seat (the last axis) gets when two seats alone
    # are in and tie, beyond the mean of their winning.
    split_pots: Floats
    fold_varies: Ints  # uint8 [spots]: if not, a fold pays 0
    possible: Ints  # uint8 [spots, 2**seats]: 1 for the endings that the rules allow
    free: Ints  # uint8 [spots, nodes]: 1 where the strategy may change
    start: Floats  # float32 [spots, nodes, 169]
    goal: float  # A spot is done once no seat can gain more than this a hand.
    stages: Iterable[int] = STAGES  # the rounds of each; with none, the start is only valued
    corrects: bool = True  # whether it also waits until no cell errs by more than its margin

    @property
    def spots(self) -> int:
        return len(self.by_depth)

    @property
    def seats(self) -> int:
        return int(self.by_depth.shape[1])

    @property
    def cost(self) -> float:
        """Of one spot, in the cost model's seconds."""
        return (model_cost if self.corrects else future_hand_cost)(self.seats)

    def only(self, spot: int) -> "ModelSpots":
        arrays = {name: part for name, part in vars(self).items() if isinstance(part, np.ndarray)}
        own: dict[str, Any] = {name: part[spot : spot + 1] for name, part in arrays.items()}
        return replace(self, **own)


class Modelled(NamedTuple):
    """float32 [spots, nodes, 169], but for `margin`. EVs are given that play gets to the node."""

    frequency: Floats
    ev_all_in: Floats
    ev_fold: Floats
    likelihood: Floats  # of the earlier actions for a seat that holds each class, in proportion
    margin: Floats  # [spots, nodes]: of a hand that is not a pair
