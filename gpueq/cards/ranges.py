"""A range: a weight from 0 to 1 for each of the 1,326 combos."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.cards.combos import CLASS_FIRST_COMBO, CLASS_SIZE, COMBO_CLASS, COMBO_MASK, COMBOS

# Kernels count in integers, so weights are taken to nine decimal places.
WEIGHT_UNITS = 10**9


@dataclass(frozen=True, eq=False)
class Range:
    weights: Floats  # float64 [1326]

    def __post_init__(self) -> None:
        self.weights.flags.writeable = False

    @classmethod
    def from_classes(cls, frequencies: Floats) -> "Range":
        """The range that holds each of the 169 classes at its frequency."""
        return cls(np.asarray(frequencies, np.float64)[COMBO_CLASS])

    @cached_property
    def combos(self) -> Ints:
        """The combos that have any weight."""
        return np.flatnonzero(self.weights)

    @property
    def width(self) -> float:
        """The weighted share of all 1,326 combos."""
        return float(self.weights.sum()) / COMBOS

    @property
    def class_frequencies(self) -> Floats:
        """[169]: each class's mean weight."""
        if self.is_suit_symmetric:
            return np.array(self.weights[CLASS_FIRST_COMBO])
        means: Floats = np.add.reduceat(self.weights, CLASS_FIRST_COMBO) / CLASS_SIZE
        return means

    @cached_property
    def is_suit_symmetric(self) -> bool:
        return bool((self.weights == self.weights[CLASS_FIRST_COMBO][COMBO_CLASS]).all())

    @cached_property
    def whole_weights(self) -> Ints:
        """int64 [1326]: the smallest whole numbers in proportion; 0 or 1 if unweighted."""
        units = np.rint(self.weights * WEIGHT_UNITS).astype(np.int64)
        units[self.combos] = units[self.combos].clip(min=1)
        whole: Ints = units // max(1, np.gcd.reduce(units[self.combos]))
        return whole

    def without(self, cards: int) -> "Range":
        """The range less every combo that holds a card of the mask."""
        return Range(np.where(COMBO_MASK & cards, 0.0, self.weights)) if cards else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self.weights, other.weights)

    def __hash__(self) -> int:
        return hash(self.weights.tobytes())
