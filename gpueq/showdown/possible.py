"""Whether the ranges can all be dealt at once. Each range is an array of its combos' masks."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gpueq.arrays import Ints
from gpueq.cards.deck import cards_of, cards_text
from gpueq.errors import InputError

_MOST_STEPS = 20_000


class NoDealError(InputError):
    """The deck cannot give every player a hand."""


def refuse_impossible(ranges: Sequence[Ints]) -> None:
    if _first_fit(ranges):
        return
    known = [int(masks[0]) for masks in ranges if len(masks) == 1]
    for one, other in combinations(known, 2):
        if one & other:
            twice = cards_text(cards_of(one & other))
            raise NoDealError(f"no possible deal: {twice} is used twice, by two players")
    for size in range(2, len(ranges) + 1):
        for players in combinations(range(len(ranges)), size):
            if _most_hands([ranges[player] for player in players]) < size:
                numbers = ", ".join(str(player + 1) for player in players)
                raise NoDealError(f"no possible deal: players {numbers} need the same few cards")
    dead_ends: set[tuple[bytes, ...]] = set()
    if _search(list(ranges), dead_ends):
        return
    why = "the ranges need the same few cards"
    if len(dead_ends) >= _MOST_STEPS:  # which proves nothing
        raise InputError(f"no possible deal was found in {_MOST_STEPS:,} tries: {why}")
    raise NoDealError(f"no possible deal: {why}")


def _first_fit(ranges: Sequence[Ints]) -> bool:
    """Nearly every job is settled by giving each range, narrowest first, its last live combo."""
    gone = 0
    for masks in sorted(ranges, key=len):
        live = masks[masks & gone == 0] if gone else masks
        if not len(live):
            return False
        gone |= int(live[-1])
    return True


def _search(ranges: list[Ints], dead_ends: set[tuple[bytes, ...]]) -> bool:
    if _first_fit(ranges):
        return True
    key = tuple(sorted(masks.tobytes() for masks in ranges))
    if key in dead_ends or len(dead_ends) >= _MOST_STEPS:
        return False
    narrowest, *others = sorted(ranges, key=len)
    if len(narrowest) and _most_hands(ranges) >= len(ranges):
        for mask in narrowest:
            if _search([masks[masks & mask == 0] for masks in others], dead_ends):
                return True
    dead_ends.add(key)
    return False


def _most_hands(ranges: Sequence[Ints]) -> int:
    """A bound on how many of the ranges' combos fit in one deck (Tutte and Berge's, for matchings).

    Set the most wanted cards aside, each good for one hand. The rest fall into groups that no combo
    joins, each good for half its cards.
    """
    masks, bound = np.unique(np.concatenate(ranges)), len(ranges)
    for set_aside in range(len(ranges)):
        held = masks[:, None] >> np.arange(52) & 1
        groups: list[int] = []
        for partners in np.bitwise_or.reduce(held * masks[:, None], axis=0).tolist():
            joined = [group for group in groups if group & partners]
            groups = [group for group in groups if not group & partners]
            groups.append(partners | sum(joined))
        bound = min(bound, set_aside + sum(group.bit_count() // 2 for group in groups))
        if bound < len(ranges):
            break
        masks = masks[held[:, held.sum(axis=0).argmax()] == 0]
    return bound
