"""The one seam for solvers: which one takes a spot, and how a chart is measured."""

from collections.abc import Sequence

from gpueq.arrays import Floats
from gpueq.backends.contract import Backend
from gpueq.pushfold.game.spot import Spot
from gpueq.pushfold.solvers.heads_up import HeadsUp
from gpueq.pushfold.solvers.options import SolverOptions
from gpueq.pushfold.solvers.sampled import SampledSpot
from gpueq.pushfold.solvers.solution import Solution


def solve_spots(spots: Sequence[Spot], options: SolverOptions, backend: Backend) -> list[Solution]:
    """A solution for each spot, in order. Two seats are counted exactly, and more are sampled."""
    pairs = [spot for spot in spots if spot.players == 2]
    exact = iter(HeadsUp(pairs, backend).solve() if pairs else ())
    limits = options.tolerance_mbb, options.max_deals
    return [
        next(exact)
        if spot.players == 2
        else SampledSpot(spot, options.seed, backend).solve(*limits)[0]
        for spot in spots
    ]


def measure_chart(
    spot: Spot, frequency: Floats, deals: int, seed: int, backend: Backend
) -> Solution:
    """What a chart [nodes, 169] is worth: exactly for two seats, and else on fresh deals."""
    if spot.players == 2:
        return HeadsUp([spot], backend).measure(frequency[None])[0]
    return SampledSpot(spot, seed, backend).measure(frequency, deals, "audit")
