"""Locks: decisions that are played as the user says, while the rest are solved against them."""

from collections.abc import Sequence
from dataclasses import replace

from gpueq.cards.notation import parse_range
from gpueq.errors import InputError, warn
from gpueq.pushfold.game.decisions import Decisions
from gpueq.pushfold.game.seats import parse_facing, parse_seat
from gpueq.pushfold.game.spot import Lock, Spot


def read_frequencies(text: str) -> tuple[float, ...]:
    if not text.strip():
        raise InputError("the range is empty: write none to fold every hand")
    hands = parse_range(text)
    if not hands.is_suit_symmetric:
        raise InputError(
            f"{text[:60]!r} singles out suits, and a chart plays all of a class's combos alike"
        )
    return tuple(hands.class_frequencies.tolist())


def lock_for(decisions: Decisions, seat: str, facing: str, frequencies: tuple[float, ...]) -> Lock:
    spot = decisions.spot
    lock = Lock(parse_seat(seat, spot.players), parse_facing(facing, spot.players), frequencies)
    if decisions.find(lock.seat, lock.facing) is None:
        faced = f"facing {facing}" if lock.facing else "first in"
        raise InputError(f"{spot.seats[lock.seat]} has no decision {faced} with {spot}")
    return lock


def with_locks(spot: Spot, locks: Sequence[Lock]) -> Spot:
    locked = [lock[:2] for lock in locks]
    for seat, facing in locked:
        if locked.count((seat, facing)) > 1:
            faced = ",".join(spot.seats[other] for other in facing)
            raise InputError(f"the decision {spot.seats[seat]}:{faced} is given twice")
    return replace(spot, locks=tuple(sorted(locks)))


def apply_locks(spots: Sequence[Spot], texts: Sequence[str]) -> list[Spot]:
    """Apply locks such as `BB:BTN=22+,A2+` to each spot that has the decision. Some spot must."""
    if not texts:
        return list(spots)
    locks: list[list[Lock]] = [[] for _ in spots]
    for text in texts:
        decision, equals, hands = text.partition("=")
        seat, _, facing = decision.partition(":")
        if not equals:
            raise InputError(f"write a lock as SEAT:FACING=RANGE, like 'BB:BTN=22+', not {text!r}")
        frequencies, misses = read_frequencies(hands), []
        for spot, own in zip(spots, locks, strict=True):
            try:
                own.append(lock_for(Decisions.of(spot), seat, facing, frequencies))
            except InputError as error:
                misses.append(error)
        if len(misses) == len(spots):
            raise InputError(f"cannot lock {decision!r}: {misses[0]}")
        if misses:
            warn(f"the lock {decision!r} misses {len(misses)} of {len(spots)} spots: {misses[0]}")
    return [with_locks(spot, own) for spot, own in zip(spots, locks, strict=True)]
