"""The one seam for solvers: which takes a spot, what that costs, and how a chart is measured."""

from collections.abc import Sequence

from gpueq.arrays import Floats
from gpueq.backends.contract import Backend
from gpueq.backends.costs import model_cost, playout_cost
from gpueq.backends.dealing import key_for
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.game.payoffs import payoffs_of
from gpueq.pushfold.game.spot import Spot
from gpueq.pushfold.solvers.certificate import USUAL_DEALS, certify
from gpueq.pushfold.solvers.heads_up import HeadsUp
from gpueq.pushfold.solvers.model import solve_on_model
from gpueq.pushfold.solvers.options import AUTO, MODEL, SAMPLER, SolverOptions
from gpueq.pushfold.solvers.playouts import Playouts
from gpueq.pushfold.solvers.sampler import FIRST_DEALS, sample
from gpueq.pushfold.solvers.solution import Solution

_EXACT_COST = 0.005  # seconds
# A chart that is this near to the tolerance would need more deals to pass than to be trained on.
_WORTH_TRAINING = 0.6


def is_exact(spot: Spot) -> bool:
    return spot.players == 2


def solve_spots(spots: Sequence[Spot], options: SolverOptions, backend: Backend) -> list[Solution]:
    """A solution for each spot, in order. Each solver gets all of its spots in one batch."""
    pairs = [spot for spot in spots if is_exact(spot)]
    exact = iter(HeadsUp(pairs, backend).solve() if pairs else ())
    tables = [Decisions.of(spot) for spot in spots if not is_exact(spot)]
    modelled = iter(solve_on_model(tables, backend))
    return [
        next(exact) if is_exact(spot) else _on_real_deals(next(modelled), options, backend)
        for spot in spots
    ]


def _on_real_deals(modelled: Solution, options: SolverOptions, backend: Backend) -> Solution:
    if not options.audit:
        return modelled
    payoffs = payoffs_of(modelled.decisions.spot)
    if options.solver == SAMPLER:
        return sample(modelled, payoffs, options, True, backend)
    fault = _WORTH_TRAINING if options.solver == AUTO else 1
    certified = certify(modelled, payoffs, options, fault, backend)
    out_of_deals = certified.spot_deals >= options.max_deals - 1
    if certified.worst_mbb <= options.tolerance_mbb or options.solver == MODEL or out_of_deals:
        return certified
    return sample(modelled, payoffs, options, False, backend)


def measure_chart(
    spot: Spot, frequency: Floats, deals: int, seed: int, backend: Backend
) -> Solution:
    """What a chart [nodes, 169] is worth: exactly for two seats, and else on fresh deals."""
    if is_exact(spot):
        return HeadsUp([spot], backend).measure(frequency[None])[0]
    key = key_for(seed, "audit")
    return Playouts(Decisions.of(spot), payoffs_of(spot), frequency, key, backend).measure(deals)


def solving_cost(spot: Spot, options: SolverOptions) -> float:
    """Roughly, in the cost model's seconds."""
    if is_exact(spot):
        return _EXACT_COST
    deals = options.deals_for(USUAL_DEALS) if options.audit else 0
    if options.solver == SAMPLER:
        deals = 2 * options.deals_for(FIRST_DEALS)
    return model_cost(spot.players) + deals * playout_cost(spot.players)


def measuring_cost(spot: Spot, deals: int) -> float:
    return _EXACT_COST if is_exact(spot) else deals * playout_cost(spot.players)
