"""The seats' names, and those of the actions that a seat faces."""

import re
from functools import cache

from gpueq.cards.deck import MOST_PLAYERS
from gpueq.errors import InputError
from gpueq.preflop.game.chart import Decision

ANY = "*"  # in a lock: every seat, or whatever a seat may face
_LATE_SEATS = ("LJ", "HJ", "CO", "BTN", "SB", "BB")


@cache
def seat_names(players: int) -> tuple[str, ...]:
    """The seats in the order that they act."""
    if not 2 <= players <= MOST_PLAYERS:
        raise InputError(f"a table has 2 to {MOST_PLAYERS} players, not {players}")
    if players < 6:
        return _LATE_SEATS[-players:]
    if players == 6:
        return ("UTG", *_LATE_SEATS[1:])
    return ("UTG", *(f"UTG+{n}" for n in range(1, players - 6)), *_LATE_SEATS)


def parse_seat(text: str, players: int) -> int:
    """A seat's place in the order of action, from its name or a common alias."""
    names = seat_names(players)
    name = "".join(text.upper().split())
    name = "BTN" if name == "BU" else name
    aliases = {"UTG": 0} | {2: {"BTN": 0}, 6: {"LJ": 0, "MP": 1}}.get(players, {})
    if name in names:
        return names.index(name)
    if name in aliases:
        return aliases[name]
    raise InputError(f"there is no seat {text!r} among {players} players: use {', '.join(names)}")


def parse_facing(text: str, players: int) -> tuple[int, ...]:
    """The seats of a list such as `CO,BTN`, in the order of action. Empty or `none` is first in."""
    if text.strip().lower() == "none":
        return ()
    if ":" in text:
        raise InputError(
            f"{text[:40]!r} has a raise or a call, and this is push/fold: see --raises"
        )
    seats = [parse_seat(name, players) for name in text.replace(",", " ").split()]
    if len(set(seats)) < len(seats):
        raise InputError(f"{text!r} names a seat twice")
    return tuple(sorted(seats))


def parse_actions(text: str, players: int) -> tuple[str, ...]:
    """What a seat faces in a game with raises, such as `CO:2,BTN:call,SB`, as a pack writes it."""
    names, actions = seat_names(players), []
    for item in (
        []
        if text.strip().lower() == "none"
        else re.sub(" *: *", ":", text).replace(",", " ").split()
    ):
        seat, _, word = item.lower().partition(":")
        name = names[parse_seat(seat, players)]
        if word in ("", "all_in", "all-in", "allin", "shove"):
            actions.append(name)
        elif word in ("call", "limp"):
            actions.append(f"{name}:call")
        elif re.fullmatch(r"\d+\.?\d*", word):
            actions.append(f"{name}:{float(word):g}")
        else:
            raise InputError(
                f"{item[:40]!r} is not an action: write {name} for all in, {name}:2 for a raise "
                f"to 2, or {name}:call"
            )
    return tuple(actions)


def parse_line(text: str, players: int) -> tuple[str, ...]:
    """The same for `--line`, which may also name a fold or a check, as in `CO:2,BB:fold`."""
    steps: list[str] = []
    for item in re.sub(" *: *", ":", text).replace(",", " ").split():
        seat, _, word = item.lower().partition(":")
        if word in ("fold", "check"):
            steps.append(f"{seat_names(players)[parse_seat(seat, players)]}:{word}")
        else:
            steps += parse_actions(item, players)
    return tuple(steps)


def parse_decision(seat: str, facing: str, players: int, raises: bool = False) -> Decision:
    """Under the names that a table of this size has."""
    names = seat_names(players)
    if raises:
        faced = parse_actions(facing, players)
    else:
        faced = tuple(names[other] for other in parse_facing(facing, players))
    return Decision(names[parse_seat(seat, players)], faced)
