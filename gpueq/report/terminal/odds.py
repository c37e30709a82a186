"""The price of a call and the table of outs, as text."""

from collections.abc import Iterator
from textwrap import fill

from gpueq.calculators.odds import PotOdds
from gpueq.calculators.outs import COMMON_DRAWS, Outs, outs_chances
from gpueq.text import amount, columns

_TABLE_OUTS = range(1, 22)


def odds_text(result: PotOdds) -> str:
    return "\n".join(_labelled(label, text) for label, text in _working(result))


def _labelled(label: str, text: str) -> str:
    return fill(text, 80, initial_indent=label.ljust(15), subsequent_indent=" " * 15)


def _working(result: PotOdds) -> Iterator[tuple[str, str]]:
    call, prize = amount(result.call), amount(result.pot + result.call)
    final_pot = amount(result.pot + 2 * result.call)
    if result.call < result.bet:
        yield "Bet", f"{amount(result.bet)}, capped at your stack of {call}; the rest goes back"
    all_in = ", all in," if result.all_in else ""
    yield "Pot odds", f"{amount(result.ratio)} to 1: call {call}{all_in} to win {prize}"
    yield "Equity needed", f"{result.equity_needed:.2%} = {call} / {final_pot}, the final pot"
    if result.beats_now is not None:
        yield "Right now", f"you beat {result.beats_now:.2%} of their range, ties counting half"
    if result.outs:
        yield from _outs_working(result.outs)
    if result.equity is None or result.ev is None:
        return
    yield "Equity", f"{result.equity:.2%}{_source(result)}"
    ev = amount(result.ev, "+" if result.ev else "")
    yield "EV of calling", f"{ev} = {result.equity:.2%} of {final_pot}, less the call of {call}"
    yield "Verdict", f"{result.verdict}{' on pot odds alone' * bool(result.implied_needed)}"
    if result.implied_needed:
        yield "Implied odds", _implied(result.implied_needed, result.stack_left)


def _outs_working(outs: Outs) -> Iterator[tuple[str, str]]:
    cards = f" that put you ahead: {' '.join(outs.cards)}" if outs.cards else ""
    yield "Outs", f"{outs.count} on the {outs.street}{cards}"
    yield "Next card", f"{outs.next_card:.2%} (the rule of 2 says {outs.rule_of_2:.0%})"
    if outs.rule_of_4 is not None:
        yield "By the river", f"{outs.by_river:.2%} (the rule of 4 says {outs.rule_of_4:.0%})"


def _source(result: PotOdds) -> str:
    if result.method == "given":
        return ""
    if result.method != "outs":
        return ", exact" if result.implied_needed is None else ", exact, with no more betting"
    if result.outs and result.outs.street == "turn":
        return ", if every out wins"
    if result.all_in:
        return ": both cards count, since the call is all in"
    return ": one card counts, since the call is not all in"


def _implied(needed: float, left: float | None) -> str:
    text = f"to break even you must win {amount(needed)} more each time you win"
    if left is None:
        return text
    if needed > left * (1 + 1e-12):
        return f"{text}, but only {amount(left)} is left: fold"
    return f"{text}: {needed / left:.0%} of the {amount(left)} left"


def outs_rows() -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for count in _TABLE_OUTS:
        flop = outs_chances(count, street="flop")
        rows.append(
            {
                "outs": count,
                "flop_next_card": flop.next_card,
                "flop_by_river": flop.by_river,
                "turn_next_card": outs_chances(count, street="turn").next_card,
                "rule_of_2": flop.rule_of_2,
                "rule_of_4": flop.rule_of_4,
                "draw": COMMON_DRAWS.get(count),
            }
        )
    return rows


def outs_text() -> str:
    rows = [
        ["", "Flop to", "Turn to", "Rule", "Flop to", "Rule", ""],
        ["Outs", "turn", "river", "of 2", "river", "of 4", "Common draw"],
    ]
    for count in _TABLE_OUTS:
        flop, turn = outs_chances(count, street="flop"), outs_chances(count, street="turn")
        one_card = [f"{flop.next_card:.2%}", f"{turn.next_card:.2%}", f"{flop.rule_of_2:.0%}"]
        two_cards = [f"{flop.by_river:.2%}", f"{flop.rule_of_4:.0%}"]
        rows.append([str(count), *one_card, *two_cards, COMMON_DRAWS.get(count, "")])
    return columns(rows, left=(6,))
