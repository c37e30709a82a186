"""The words that go with a chart, the same in the terminal, the book and print."""

from collections.abc import Iterable, Sequence

from gpueq.preflop.game.naming import game_phrases
from gpueq.preflop.game.sizes import MOST_IN, Flops, Limps
from gpueq.preflop.game.spot import DEEPEST_FOR_PUSH_FOLD, LOOSER_BY, Spot
from gpueq.report.chart import PackChart, Solved, Trim, depths_of, depths_text, has_depths
from gpueq.report.stakes import calling_sentences, stakes_sentences
from gpueq.report.thresholds import Ladder
from gpueq.text import counted, isolated, printable

LONGEST_TITLE = 100
LOCKED = "Locked: this range was given, not solved."
BELIEFS = (
    "Off the path, a seat that folded against its chart may hold any hand. One that went all in "
    "against its chart, or over several tight all-ins, is believed to hold a good hand, the better "
    "the likelier. The others hold their charts' ranges."
)
DEEP_STACK_NOTE = (
    f"Deeper than {DEEPEST_FOR_PUSH_FOLD:g} bb, shove-or-fold is not best play: "
    "limps and smaller raises do better. To have them, solve with --raises."
)
BELIEFS_WITH_RAISES = (
    "Off the path, a seat that went against its chart is believed to hold the hands that lose "
    "least by doing so."
)
_FLOPS: dict[Flops | None, str] = {
    Flops.PLAY: "A flop is played as a small game between hand strengths.",
    Flops.CHECK: "A flop is checked down.",
    Flops.NONE: "No flop is seen with chips behind.",
}
NO_DECISION = "No seat has a decision: each is all in from posting, or owes nothing."


def default_title(spots: Iterable[Solved]) -> str:
    return "Preflop charts" if any(solved.spot.raises for solved in spots) else "Push/fold charts"


def short_name(name: str) -> str:
    name = printable(name)
    return isolated(name if len(name) <= LONGEST_TITLE else f"{name[: LONGEST_TITLE - 3]}...")


def chart_title(chart: PackChart) -> str:
    """Such as `BB v SB, 2 players, 10 bb`."""
    return f"{chart.decision}, {spot_title(chart.solved)}"


def spot_title(solved: Solved) -> str:
    """Such as `Bubble: 3 players, 10/20/30 bb, payouts 65/35`."""
    name = short_name(solved.spot.name)
    text = spot_text(solved.spot) if solved.others is None else _table_text([solved])
    return f"{name}: {text}" if name else text


def spot_text(spot: Spot) -> str:
    stacks = spot.stacks[:1] if len(set(spot.stacks)) == 1 else spot.stacks
    return _described(spot, "/".join(f"{stack:,g}" for stack in stacks) + " bb")


def table_title(table: Sequence[Solved]) -> str:
    """Such as `6 players, 1 to 20 bb, ante 0.125 bb`."""
    return spot_title(table[0]) if len(table) == 1 else _table_text(table)


def _table_text(table: Sequence[Solved]) -> str:
    span = " to ".join(dict.fromkeys(f"{solved.depth:,g}" for solved in (table[0], table[-1])))
    return _described(table[0].spot, f"{span} bb{among_text(table[0])}")


def among_text(solved: Solved) -> str:
    """What follows a depth, if the other seats have a stack of their own."""
    return "" if solved.others is None else f" among {solved.others:,g} bb stacks"


def posts_text(spot: Spot) -> str:
    """What is posted, other than the usual blinds."""
    return ", ".join(_posts(spot)) or "no ante"


def game_text(spot: Spot) -> str:
    """What is played for, and under what limit."""
    return ", ".join(game_phrases(spot)) or "chip EV"


def _described(spot: Spot, stacks: str) -> str:
    return ", ".join([f"{spot.players} players", stacks, *_posts(spot), *game_phrases(spot)])


def _antes(spot: Spot) -> list[str]:
    antes = [f"ante {spot.ante:,g} bb"] if spot.ante else []
    if spot.bb_ante:
        order = " (posted first)" if spot.ante_first else ""
        antes.append(f"big-blind ante {spot.bb_ante:,g} bb{order}")
    return antes


def _posts(spot: Spot) -> list[str]:
    blind = [] if spot.small_blind == 0.5 else [f"small blind {spot.small_blind:g} bb"]
    return _antes(spot) + blind


def marks(chart: PackChart) -> list[str]:
    """What sets a decision apart, in a word or two, for a list of charts."""
    applies = {"locked": chart.locked, "off the path": chart.off_path}
    return [mark for mark in applies if applies[mark]]


def chart_notes(chart: PackChart) -> list[str]:
    """What a reader must know of this decision, beyond the spot's cautions."""
    notes = [LOCKED] if chart.locked else []
    if chart.off_path:
        notes.append("Off the path: the equilibrium never comes here.")
    return notes + resting_on_callers([chart])


def resting_on_callers(charts: Iterable[PackChart]) -> list[str]:
    """One sentence on the shoves that a loose call would undo, as on a satellite's bubble."""
    fragile = [f"{c.decision.seat} {c.shoves_if_looser:.0%}" for c in charts if c.rests_on_callers]
    if not fragile:
        return []
    return [
        f"Such wide shoves rest on tight callers. If each seat behind called {100 * LOOSER_BY:g} "
        f"points wider, far fewer hands would gain by shoving: {', '.join(fragile)}."
    ]


def ladder_notes(ladder: Ladder) -> list[str]:
    """As `chart_notes`, for a decision at every depth."""
    notes = [LOCKED] if ladder.locked else []
    if depths := ladder.off_path_depths:
        notes.append(f"Off the path at {depths} bb: the equilibrium never comes here.")
    if depths := ladder.fragile_depths:
        notes.append(
            f"At {depths} bb this rests on tight callers: if each seat behind called "
            f"{100 * LOOSER_BY:g} points wider, many of these hands would fold."
        )
    return notes


def beliefs(shown: Iterable[PackChart | Ladder]) -> list[str]:
    """What the seats are taken to hold, if any of these is off the path."""
    for each in shown:
        if isinstance(each, Ladder):
            if any(each.off_path):
                return [BELIEFS_WITH_RAISES if each.raises else BELIEFS]
        elif each.off_path and each.solved.spot.raises:
            return [BELIEFS_WITH_RAISES]
        elif each.off_path and not each.is_sampled:  # Format 1 sampled them, without beliefs.
            return [BELIEFS]
    return []


def width_text(chart: PackChart) -> str:
    return f"{chart.verb.capitalize()} {chart.width:.1%} of hands"


def reach_text(chart: PackChart) -> str:
    if chart.off_path:
        return "Never comes up"
    if chart.reach < 0.001:
        return f"Comes up once in {float(f'{1 / chart.reach:.2g}'):,.0f} deals"
    return f"Comes up in {chart.reach:.1%} of deals"


def decision_evidence(chart: PackChart) -> str:
    """What stands behind this decision's EVs."""
    if chart.solved.solver == "exact":
        return "Exact EVs"
    if "raises" in chart.solved.seats[0]:  # The long form does not count a decision's deals.
        return f"EVs from the {'sampler' if chart.solved.solver == 'sampler' else 'model'}"
    if chart.is_sampled:
        return f"EVs from {counted(chart.deals, 'deal')} at this decision"
    if not chart.solved.checked:
        return "EVs from the model"
    deals = counted(chart.deals, "real deal") if chart.deals else "no real deal"
    if chart.solved.solver == "corrected":
        return f"EVs from the model, corrected by real deals; {deals} came here in the check"
    return f"EVs from the model; {deals} came here in the check"


def assumptions(spots: Sequence[Solved]) -> list[str]:
    """For spots of one table."""
    spot = spots[0].spot
    posts = ", ".join([f"Blinds {spot.small_blind:g}/1 bb", *(_antes(spot) or ["no ante"])])
    limit = f", with at most {spot.max_all_ins} all in" if spot.max_all_ins else ""
    value, *stakes = stakes_sentences(spot)
    actions = _tree_sentences(spot) if spot.raises else [f"Each seat folds or goes all in{limit}."]
    return [
        f"{posts}; stacks are counted before posting.",
        *_stacks_sentences(spots),
        *actions[:-1],
        f"{actions[-1]} {value}",
        *calling_sentences(solved.spot for solved in spots),
        *stakes,
        *unforeseen(spots),
        evidence(spots),
        *flops_as_given(spots),
    ]


def _tree_sentences(spot: Spot) -> list[str]:
    opens = " or ".join(f"{size:g}" for size in spot.open)
    opens += f" bb, or {spot.sb_open:g} from the small blind" if spot.players > 2 else " bb"
    sentences = [f"An open is to {opens}; a three-bet is {spot.three_bet:g} times that."]
    if spot.flops != Flops.NONE and spot.limps != Limps.NONE:
        who = "Any seat" if spot.limps == Limps.ALL else "The small blind"
        sentences.append(f"{who} may limp, and a raise over a limp is to {spot.raise_limp:g} bb.")
    sentences.append("A raise of over a third of the effective stack is left out.")
    if spot.players > (most := spot.max_all_ins or MOST_IN):
        sentences.append(f"At most {most} seats come into a hand.")
    return [*sentences, _FLOPS[spot.flops]]


def flops_as_given(spots: Sequence[Solved]) -> list[str]:
    """One sentence on what the certificate leaves out, if any of these plays flops."""
    if any(solved.spot.flops == Flops.PLAY and solved.checked for solved in spots):
        return ["The check takes the flops' values as given. The margins allow for their error."]
    return []


def _stacks_sentences(spots: Sequence[Solved]) -> list[str]:
    if not (depths := depths_of(spots)):
        return []
    sentences = ["All stacks are equal."]
    if (others := spots[0].others) is not None:
        sentences = [f"The seat that decides has the chart's stack, and each other {others:,g} bb."]
    if "," in (solved_at := depths_text(depths)):
        sentences.append(f"These charts are for {solved_at} bb, and not for the stacks between.")
    return sentences


def unforeseen(spots: Sequence[Solved]) -> list[str]:
    """One sentence on the future hands that were left out, if any of these looks ahead."""
    stated = (solved.seats[0]["unforeseen"] for solved in spots)
    if not (chances := [chance for chance in stated if chance is not None]):
        return []
    chance = f"{'up to ' if len(spots) > 1 else ''}{max(chances):.2%}"
    return [f"In {chance} of deals, play comes to a future hand that was left out."]


def evidence(spots: Sequence[Solved], backend: str = "") -> str:
    """How spots of one table were solved and checked. Only who solved them needs the `backend`."""
    sampled = sum(solved.solver == "sampler" for solved in spots)
    if spots[0].solver == "exact":
        method = "Exact"
    elif sampled == len(spots):
        method = "Solved by the sampler"
    elif sampled:
        method = f"Solved by the model, and in {counted(sampled, 'spot')} by the sampler"
    elif any(solved.solver == "corrected" for solved in spots):
        method = "Solved by the model, with corrections from real deals"
    else:
        method = "Solved by the model"
    sentence = f"{method}, on {backend}." if backend else f"{method}."
    if not all(solved.checked for solved in spots):
        if not spots[0].spot.raises:
            return sentence
        gain = max(solved.most_mbb("model_exploitability") for solved in spots)
        return f"{sentence} Exploitability in the model: at most {gain:.3f} mbb a hand."
    measured = "Exploitability" if method == "Exact" else "Exploitability on real deals"
    gain = max(solved.exploitability_mbb for solved in spots)
    return f"{sentence} {measured}: at most {gain:.3f} mbb a hand."


def cautions(spots: Sequence[Solved], trim: Trim, has_locks: bool) -> list[str]:
    """What a reader must know before playing these spots' charts."""
    notes = []
    if missed := [solved for solved in spots if solved.missed_tolerance]:
        where = "" if len(spots) == 1 else f" in {counted(len(missed), 'spot')} of {len(spots)}"
        notes.append(f"Not converged{where}: the solver stopped short of its tolerance.")
    notes += contradictions(spots)
    if not all(solved.checked for solved in spots):
        notes.append("Not checked on real deals, so its exploitability is not known.")
    if has_locks:
        notes.append("The spot has locked ranges. Exploitability counts only the other decisions.")
    if trim.min_edge is not None:
        unit = "in prizes" if spots[0].spot.payouts else "bb"
        notes.append(
            f"Only hands that gain {trim.min_edge:g} {unit} or more over folding are kept."
        )
    if trim.pure:
        notes.append("Mixed hands are rounded to the nearer action.")
    if trim.simple:
        notes.append(simple_sentences(spots))
    if trim != Trim():
        notes[-1] += " EVs and exploitability are those of the full solution."
    notes += deep_stack_notes(spots)
    return notes


def simple_sentences(spots: Sequence[Solved]) -> str:
    """What `--simple` does to these spots, and what that costs the seats whose charts are shown."""
    losses = [
        (max(0.0, solved.simple_losses_mbb[seat]), seat, solved.depth)
        for solved in spots
        for seat in dict.fromkeys(decision.seat for decision in solved.shown)
    ]
    opening = "Simplified to one action a hand, and one threshold."
    if not losses:
        return opening
    most, seat, depth = max(losses, key=lambda each: each[0])
    mean = sum(loss for loss, *_ in losses) / len(losses)
    where = f"{seat} at {depth:g} bb" if has_depths(spots) else seat
    return (
        f"{opening} Against the full solution, that loses a seat {mean:.2f} mbb a hand on average, "
        f"and at most {most:.2f} ({where}). An opponent who adjusts can win far more."
    )


def contradictions(spots: Sequence[Solved]) -> list[str]:
    """One sentence on the hands whose chart is against their own EVs, if there are any."""
    if cells := sum(seat["contradictions"] or 0 for solved in spots for seat in solved.seats):
        return [f"Not settled: in {counted(cells, 'cell')} the EVs favour the other action."]
    return []


def deep_stack_notes(spots: Sequence[Solved]) -> list[str]:
    """Where shove-or-fold is not how a seat would play: the reader's, or those around it."""
    notes = []
    for solved in spots:
        spot, others = solved.spot, solved.others
        if not spot.is_deep:
            continue
        if others is None or spot.stacks[spot.followed[0]] > DEEPEST_FOR_PUSH_FOLD:
            notes.append(DEEP_STACK_NOTE)
        else:
            note = (
                f"The {others:,g} bb stacks also only shove or fold when first in, where real "
                "players would raise small. So a chart against an all-in answers such a shove, "
                "and not a raise."
            )
            if spot.fold_varies:
                note += " What a fold is worth rests on their shoves too."
            notes.append(note)
    return list(dict.fromkeys(notes))
