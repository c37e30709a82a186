"""One step of regret matching, from a playout's sums."""

from gpueq.arrays import Ints
from gpueq.backends.contract import ALL_IN, ALWAYS, FOLD, Round, Training


def regrets(training: Training, sums: Ints, round_: Round) -> None:
    """Each action is then played in proportion to the regret for not having always taken it."""
    played = training.strategy / ALWAYS
    training.average[:] += round_.average_weight * played
    edge = (sums[:, ALL_IN] - sums[:, FOLD]) * (round_.regret_weight / round_.deals)
    training.regrets[0] += (1 - played) * edge
    training.regrets[1] -= played * edge
    all_in, fold = training.regrets.clip(min=0)
    moved = (all_in + fold > 0) & (training.free[:, None] != 0)
    training.strategy[moved] = all_in[moved] / (all_in + fold)[moved] * ALWAYS + 0.5
