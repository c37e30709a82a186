"""What a request says about how its spots are solved."""

from dataclasses import dataclass

from gpueq.backends.contract import DEFAULT_SEED
from gpueq.errors import InputError
from gpueq.numbers import as_number, as_whole

MAX_DEALS = 200_000_000
_FEWEST_MAX_DEALS = 1000


@dataclass(frozen=True)
class SolverOptions:
    """With the spot, these fix a spot's rows."""

    tolerance_mbb: float = 1.0
    max_deals: int = MAX_DEALS
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        object.__setattr__(self, "tolerance_mbb", as_number(self.tolerance_mbb, "the tolerance"))
        for field in ("max_deals", "seed"):
            object.__setattr__(self, field, as_whole(getattr(self, field), field))
        if self.tolerance_mbb <= 0:
            raise InputError(f"the tolerance must be more than 0 mbb, not {self.tolerance_mbb:g}")
        if self.max_deals < _FEWEST_MAX_DEALS:
            raise InputError(
                f"max deals must be {_FEWEST_MAX_DEALS:,} or more, not {self.max_deals}"
            )
