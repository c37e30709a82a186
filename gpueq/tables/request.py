"""What a table is asked to hold, checked before any work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gpueq.backends.contract import DEFAULT_SEED
from gpueq.cards.combos import CLASS_FIRST_COMBO, CLASS_NAMES, COMBO_CLASS
from gpueq.cards.notation import parse_range
from gpueq.cards.range_text import format_range
from gpueq.cards.ranges import Range
from gpueq.errors import InputError
from gpueq.numbers import as_whole
from gpueq.showdown.planner import DEFAULT_MARGIN, check_method

# The options that each kind takes.
KINDS = {
    "matchups": ("combos",),
    "preflop": ("vs", "margin"),
    "flop": ("vs", "histogram"),
    "turn": ("vs", "histogram"),
    "river": ("vs",),
    "boards": ("hero", "vs"),
    "sklansky": (),
}
MOST_BINS = 200
MOST_RANGES = 64


@dataclass(frozen=True)
class TableRequest:
    kind: str
    vs: tuple[Range, ...]
    hero: Range | None
    combos: bool
    histogram: int  # bins; 0 for none
    margin: float
    seed: int | None  # None where nothing is sampled

    def described(self) -> dict[str, Any]:
        """The request as JSON. Ranges are in normal form, so that spelling is no conflict."""
        options = {
            "hero": self.hero and format_range(self.hero),
            "vs": [format_range(hands) for hands in self.vs],
            "combos": self.combos,
            "histogram": self.histogram or None,
            "margin": self.margin,
        }
        seed = {} if self.seed is None else {"seed": self.seed}
        return {"table": self.kind} | {name: options[name] for name in KINDS[self.kind]} | seed


def table_request(
    kind: str,
    vs: str | Sequence[str] | None = None,
    hero: str | None = None,
    combos: bool = False,
    histogram: int | None = None,
    margin: float | None = None,
    seed: int = DEFAULT_SEED,
) -> TableRequest:
    if kind not in KINDS:
        raise InputError(f"there is no table {kind!r}: the kinds are {', '.join(KINDS)}")
    given = {
        "vs": vs,
        "hero": hero,
        "combos": combos or None,
        "histogram": histogram,
        "margin": margin,
    }
    for option, value in given.items():
        if value is not None and option not in KINDS[kind]:
            takers = ", ".join(name for name, options in KINDS.items() if option in options)
            raise InputError(f"--{option} does not apply to the {kind} table, only to {takers}")
    if kind == "boards" and hero is None:
        raise InputError("the boards table needs --hero RANGE, the range whose equity it holds")
    if histogram is not None and histogram not in range(2, MOST_BINS + 1):
        raise InputError(f"--histogram takes 2 to {MOST_BINS} bins, not {histogram!r}")
    margin = DEFAULT_MARGIN if margin is None else float(margin)
    check_method("auto", margin)
    texts = ["random"] if vs is None else [vs] if isinstance(vs, str) else list(vs)
    if not 1 <= len(texts) <= MOST_RANGES:
        raise InputError(f"--vs takes 1 to {MOST_RANGES} ranges, not {len(texts)}")
    return TableRequest(
        kind=kind,
        vs=tuple(_range(text, "--vs", kind) for text in texts),
        hero=None if hero is None else _range(hero, "--hero", kind),
        combos=bool(combos),
        histogram=int(histogram or 0),
        margin=margin,
        seed=as_whole(seed, "seed") if kind == "preflop" else None,
    )


def _range(text: str, option: str, kind: str) -> Range:
    hands = parse_range(text)
    if not len(hands.combos):
        raise InputError(f"{option} {text[:60]!r} holds no hands")
    if kind != "preflop" and not hands.is_suit_symmetric:
        uneven = hands.weights != hands.weights[CLASS_FIRST_COMBO][COMBO_CLASS]
        raise InputError(
            f"{option} {text[:60]!r} is not suit-symmetric (its "
            f"{CLASS_NAMES[COMBO_CLASS[uneven.argmax()]]} depends on the suits), and a row of the "
            f"{kind} table stands for all suits: use whole classes, or `gpueq batch` for real cards"
        )
    return hands
