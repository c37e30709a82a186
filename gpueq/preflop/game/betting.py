"""The rules of a hand with raises before the flop: whose turn it is, and what that seat may do.

Chips are counted as `Spot.posts` counts them, with the ante that every seat posts.
"""

from functools import lru_cache
from typing import NamedTuple

from gpueq.preflop.game.chart import Action, Play
from gpueq.preflop.game.sizes import MOST_IN, Flops, Limps
from gpueq.preflop.game.spot import DUST, SMALL_SHARE, Calls, Spot, can_just_call


class Hand(NamedTuple):
    """A hand so far."""

    put: tuple[float, ...]  # each seat's chips in the pot
    highest: float  # what it takes to stay in
    waiting: tuple[int, ...]  # the seats that may yet have to act, in order
    still_in: frozenset[int]
    came_in: frozenset[int]  # by choice, or all in from posting; also those that have since folded
    matching: frozenset[int] = frozenset()  # deep seats that called an all-in, and will any other
    raises: int = 0  # A raise over a limp counts as two, since the next raise is all in.
    limp_raised: bool = False
    all_in_chosen: bool = False
    facing: tuple[str, ...] = ()
    step: int | None = None  # how many actions of the spot's line it has taken; None once off it
    is_dropped: bool = False  # The rest cannot bear on that line, so everybody folds.


class Turn(NamedTuple):
    seat: int
    plays: list[tuple[Play, Hand]]  # each with the hand that it leaves


class Betting:
    def __init__(self, spot: Spot) -> None:
        self.spot, self._names = spot, spot.seats
        self._live: list[float] = spot.posts.live.tolist()
        self._big_blind, self._last = 1 + spot.ante, spot.players - 1
        self._most_in = spot.max_all_ins or MOST_IN

    def first_hand(self) -> Hand:
        put, seats = tuple(self.spot.posts.posted.tolist()), range(self.spot.players)
        all_in = frozenset(seat for seat in seats if put[seat] >= self._live[seat])
        return Hand(put, self._big_blind, tuple(seats), frozenset(seats), all_in)

    def next_turn(self, hand: Hand) -> tuple[Hand, Turn | None]:
        """The hand after all that the rules settle; and the choice that follows, if any does."""
        while hand.waiting and len(hand.still_in) > 1:
            seat = hand.waiting[0]
            hand = hand._replace(waiting=hand.waiting[1:])
            plays = self._plays(hand, seat)
            if len(plays) > 1:
                return hand, Turn(seat, plays)
            if plays:
                hand = plays[0][1]._replace(facing=hand.facing)
        return hand, None

    def final_bets(self, hand: Hand) -> tuple[float, ...]:
        if not hand.matching:
            return hand.put
        return tuple(
            min(hand.highest, self._live[seat]) if seat in hand.matching else chips
            for seat, chips in enumerate(hand.put)
        )

    def plays_a_flop(self, hand: Hand) -> bool:
        """Whether a finished hand has betting after the flop. Beside an all-in, all check down."""
        has_chips = all(hand.put[seat] < self._live[seat] - DUST for seat in hand.still_in)
        return self.spot.flops == Flops.PLAY and len(hand.still_in) > 1 and has_chips

    def _plays(self, hand: Hand, seat: int, played: str | None = None) -> list[tuple[Play, Hand]]:
        """`played` is what a line has the seat do here, in the words of `facing`. It is among the
        plays whatever the sizes say, as long as no more than three seats can be left in."""
        put, live, rivals = hand.put[seat], self._live[seat], hand.still_in - {seat}
        if put >= live or seat in hand.matching:
            return []
        able = [s for s in rivals if s not in hand.matching and hand.put[s] < self._live[s]]
        # The most that the others have bet or could, of their own accord.
        bets = self.final_bets(hand)
        most = max([bets[s] for s in rivals] + [self._live[s] for s in able])
        owes = min(hand.highest, most) > put + DUST
        if not owes and ((hand.all_in_chosen and played is None) or most <= put + DUST):
            return []

        folded = hand._replace(still_in=rivals) if owes else self._after(hand, seat, put, "check")
        action = Action.FOLD if owes else Action.CHECK
        plays = [(self._play(action, put, f"{action}s"), folded)]
        is_one_too_many = seat not in hand.came_in and len(hand.came_in) >= self._most_in
        if (owes and is_one_too_many and played is None) or len(rivals) - len(able) >= MOST_IN:
            return plays
        has_room = len((self._level(hand) | hand.matching) - {seat}) < MOST_IN
        has_chips_behind = any(self._live[s] > hand.highest + DUST for s in rivals)
        can_raise = live > hand.highest + DUST and has_chips_behind
        if owes and can_raise and has_room and (played == "call" or self._may_call(hand, seat)):
            verb = "calls" if hand.raises or hand.all_in_chosen else "limps"
            called = self._after(hand, seat, hand.highest, "call")
            if hand.all_in_chosen and played != "call":
                called = called._replace(matching=hand.matching | {seat})
            plays.append((self._play(Action.CALL, hand.highest, verb), called))
            if hand.all_in_chosen and played in (None, "fold"):
                return plays
        sizes = self._raise_sizes(hand, seat)
        if played and played[0].isdecimal():
            is_raise = hand.highest + DUST < float(played) + self.spot.ante < min(live, most) - DUST
            sizes = [float(played)] if is_raise else []
        plays += [self._raise(hand, seat, size) for size in sizes]
        if has_room or live > hand.highest + DUST:
            plays.append(self._all_in(hand, seat, has_chips_behind))
        return plays

    def _level(self, hand: Hand) -> set[int]:
        """The seats that stay in unless somebody raises."""
        return {s for s in hand.still_in if hand.put[s] >= min(hand.highest, self._live[s]) - DUST}

    def _may_call(self, hand: Hand, seat: int) -> bool:
        spot, is_limp = self.spot, hand.highest <= self._big_blind + DUST
        # The big blind comes into an unraised pot for nothing, so a place is kept for it.
        if is_limp and len(hand.came_in | {seat, self._last}) > self._most_in:
            return False
        if hand.all_in_chosen:
            return spot.calls == Calls.AUTO and bool(can_just_call(spot.stacks[seat], hand.highest))
        if spot.flops == Flops.NONE or len(self._level(hand)) >= (spot.flop_players or 0):
            return False
        if is_limp:
            return spot.limps == Limps.ALL or (spot.limps == Limps.SB and seat == self._last - 1)
        return hand.raises == 1 or hand.limp_raised or seat in hand.came_in

    def _raise_sizes(self, hand: Hand, seat: int) -> list[float]:
        """In big blinds, without the ante."""
        spot = self.spot
        if not (spot.sb_open and spot.raise_limp and spot.three_bet):
            raise ValueError("the spot has no raises")
        if hand.all_in_chosen or hand.raises > 1:
            return []
        if hand.raises:
            sizes = [spot.three_bet * (hand.highest - spot.ante)]
        elif hand.facing:
            sizes = [spot.raise_limp]
        else:
            sizes = [spot.sb_open] if seat == self._last - 1 > 0 else list(spot.open)
        effective = min(spot.stacks[seat], max(spot.stacks[s] for s in hand.still_in - {seat}))
        most = min(SMALL_SHARE * effective + DUST, self._live[seat] - spot.ante - DUST)
        return [round(size, 9) for size in sizes if size < most]

    def _raise(self, hand: Hand, seat: int, size: float) -> tuple[Play, Hand]:
        over_limp = not hand.raises and bool(hand.facing)
        raised = self._after(hand, seat, size + self.spot.ante, f"{size:g}")
        raised = raised._replace(raises=2 if over_limp else hand.raises + 1, limp_raised=over_limp)
        return Play(Action.RAISE, size, f"raises to {size:g}"), raised

    def _all_in(self, hand: Hand, seat: int, has_chips_behind: bool) -> tuple[Play, Hand]:
        live = self._live[seat]
        if (hand.raises or hand.all_in_chosen) and not (has_chips_behind and live > hand.highest):
            verb = "calls"
        else:
            verb = "reshoves" if hand.raises or hand.all_in_chosen else "shoves"
        shoved = self._after(hand, seat, live, "")._replace(all_in_chosen=True)
        chips = min(live, hand.highest) if verb == "calls" else live
        return self._play(Action.ALL_IN, chips, verb), shoved

    def _play(self, action: Action, chips: float, verb: str) -> Play:
        return _play_of(action, chips - self.spot.ante, verb)

    def _after(self, hand: Hand, seat: int, chips: float, word: str) -> Hand:
        """The hand once the seat has so many chips in. `word` is how `facing` says that."""
        waiting = hand.waiting
        if chips > hand.highest + DUST:
            round_the_table = [*range(seat + 1, self._last + 1), *range(seat)]
            waiting = tuple(other for other in round_the_table if other in hand.still_in)
        return hand._replace(
            put=(*hand.put[:seat], chips, *hand.put[seat + 1 :]),
            highest=max(hand.highest, chips),
            waiting=waiting,
            came_in=hand.came_in | {seat},
            facing=(*hand.facing, f"{self._names[seat]}:{word}" if word else self._names[seat]),
        )


@lru_cache(maxsize=256)
def _play_of(action: Action, bet: float, verb: str) -> Play:
    """A tree has thousands of plays, but few different ones."""
    return Play(action, round(max(0.0, bet), 9), verb)
