import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

import gpueq
from gpueq import show
from gpueq.cards.notation import parse_range
from gpueq.preflop.game.decisions import decisions_of
from gpueq.preflop.game.spot import Spot
from gpueq.report.captions import DEEP_STACK_NOTE
from tests.report.packs import NAMES, SCRIPTS, by_hand, loss_mbb, width


def grid_cells(text):
    rows = text.splitlines()[2:15]
    return [row.ljust(78)[at : at + 6].strip() for row in rows for at in range(0, 78, 6)]


def test_a_chart_is_legible_without_colour(cli, heads_up):
    out = cli("show", heads_up, "--stack", 10, "--seat", "sb").out
    rows = by_hand(heads_up, stack_bb=10, seat="SB")
    marks = {0: lambda hand: ".", 100: lambda hand: hand}
    percents = {hand: round(100 * row["frequency"]) for hand, row in rows.items()}
    assert grid_cells(out) == [
        marks[percent](hand) if percent in marks else f"{hand:3}{percent}"
        for hand, percent in percents.items()
    ]
    text = out.splitlines()[17]
    assert (100 * parse_range(text).class_frequencies).round().tolist() == list(percents.values())
    assert "Shoves 58.3% of hands" in out
    assert "Blinds 0.5/1 bb, no ante" in out
    assert "Exact. Exploitability: at most 0.000 mbb a hand." in out
    assert "\x1b" not in out


def test_a_terminal_gets_colour_and_unbroken_range_text(cli, heads_up, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = cli("show", heads_up, "--stack", 10, "--seat", "SB", "--style", "pio").out
    assert "48;" in out
    assert any(line.startswith("AA,KK,") and line.endswith("76o") for line in out.splitlines())


def test_only_deep_charts_carry_the_note(heads_up, named):
    assert DEEP_STACK_NOTE in show(heads_up, stack=16)
    assert DEEP_STACK_NOTE not in show(heads_up, stack=15)
    assert DEEP_STACK_NOTE not in show(named, spot=2)  # 8 against 30


def test_the_command_that_charts_suggests_works(cli, tmp_path):
    out = cli("charts", "--players", 2, "--stacks", "9,10").out
    suggested = [line.split()[1:] for line in out.splitlines() if line.startswith("  gpueq ")]
    assert [cli(*arguments).code for arguments in suggested] == [0, 0]
    assert (tmp_path / "charts.html").exists()


def test_too_few_filters_list_what_there_is(cli, heads_up, sampled):
    assert "1 to 20 by 1" in cli("show", heads_up).out
    out = cli("show", sampled).out
    assert "CO BTN SB BB" in out
    options = out.splitlines()[-1].split("as in ")[1].rstrip(".").split()
    assert options == ["--players", "4", "--bb-ante", "1", "--stack", "10"]
    out = cli("show", sampled, *options).out
    rows = by_hand(sampled, players=4, bb_ante_bb=1, stack_bb=10, seat="SB", facing="BTN")
    (line,) = (line for line in out.splitlines() if line.startswith("SB v BTN "))
    assert f"{width(rows.values()):.1%}" in line


def test_a_seat_is_first_in_unless_it_is_the_big_blind(heads_up, sampled):
    spot = {"players": 4, "stack": 10, "bb_ante": 0}
    assert str(show(sampled, **spot, seat="bu")).startswith("BTN first in, 4 players, 10 bb\n")
    assert str(show(heads_up, stack=10, seat="BB")).startswith("BB v SB, 2 players")
    listed = str(show(sampled, **spot, seat="BB"))
    assert all(f"BB v {seat} " in listed for seat in ("CO", "BTN", "SB"))
    assert "--facing SB" in listed
    assert str(show(sampled, **spot, seat="BB", facing="sb, co")).startswith("BB v CO,SB,")
    assert str(show(sampled, **spot, seat="BB", facing=["CO", "SB"])).startswith("BB v CO,SB,")


def test_hands_inside_their_margin_are_named(sampled):
    rows = by_hand(sampled, players=4, bb_ante_bb=0, stack_bb=10, seat="CO")
    text = str(show(sampled, players=4, stack=10, bb_ante=0, seat="CO"))
    listed = parse_range(text.split("Too close to call: ")[1].splitlines()[0]).class_frequencies
    assert listed.tolist() == [abs(row["edge"]) <= row["margin"] for row in rows.values()]


def test_min_edge_and_pure(heads_up):
    rows = by_hand(heads_up, stack_bb=10, seat="SB")
    kept = str(show(heads_up, stack=10, seat="SB", min_edge=0.05))
    assert grid_cells(kept) == [hand if row["edge"] >= 0.05 else "." for hand, row in rows.items()]
    assert "gain 0.05 bb or more" in kept
    pure = str(show(heads_up, stack=10, seat="SB", pure=True))
    assert grid_cells(pure) == [h if row["frequency"] >= 0.5 else "." for h, row in rows.items()]


def test_spots_are_chosen_by_number_or_name_and_names_stay_text(cli, named):
    listing = cli("show", named).out
    assert NAMES[0] in listing
    assert "\\x1b[31m" in listing
    assert "\x1b" not in listing + cli("show", named, "--spot", 2).out
    assert cli("show", named, "--spot", "bubble").out == cli("show", named, "--spot", 3).out
    out = cli("show", named, "--spot", "Bubble", "--seat", "BTN").out
    assert "Bubble: 3 players, 5/12/7 bb" in out
    assert "with at most 2 all in. ICM for payouts 650/350" in out


def test_other_scripts_stay_as_typed_and_in_line(cli, odd):
    out = cli("show", odd).out
    assert SCRIPTS[0] in out
    assert f"\u200e{SCRIPTS[2]}\u200e" in out
    assert len({cell_len(re.split(r"\d players", line)[0]) for line in out.splitlines()[1:4]}) == 1
    assert "2 players, 0.4 bb  (without a decision)" in out
    (path,) = gpueq.export(odd, "ranges", "ranges.csv")
    assert f",{SCRIPTS[0]}," in path.read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("stacks", "limit", "verb"),
    [
        ((3, 20, 25), None, "reshoves"),
        ((3, 20, 25), 2, "calls"),  # Nobody else may come in.
        ((20, 3, 25), None, "calls"),
        ((10, 20, 10), None, "calls"),
        ((10, 10, 10), None, "calls"),
    ],
)
def test_moving_in_over_a_short_stack_is_a_reshove(stacks, limit, verb):
    verbs = {
        str(each): each.plays[-1].verb for each in decisions_of(Spot(stacks, max_all_ins=limit))
    }
    assert (verbs["SB v BTN"], verbs["BB v BTN"]) == (verb, "calls")


def test_amounts_have_units_and_separators(prizes, sampled):
    assert "payouts 6,500/3,500" in show(prizes, seat="BTN")
    assert "10 bb, big-blind ante 1 bb" in show(sampled, players=2, stack=10, bb_ante=1)


def test_the_evs_of_a_hand(cli, heads_up, sampled):
    out = cli("show", sampled, "--players", 4, "--stack", 10, "--bb-ante", 1, "--hand", "9hAh").out
    row = by_hand(sampled, players=4, stack_bb=10, bb_ante_bb=1, seat="BB", facing="CO")["A9s"]
    (line,) = re.findall(r"A9s +BB v CO +10 bb +calls +(.*)", out)
    figures = [float(figure.lstrip("±")) for figure in line.split()]
    assert figures == [round(row[name], 3) for name in ("ev_all_in", "ev_fold", "edge", "margin")]
    text = str(show(heads_up, seat="SB", hand="63s"))
    assert "63s shoves at 1-2, 7 bb; shoves 3% at 6 bb; folds at 3-5, 8-20 bb." in text
    assert text.count("63s   SB first in") == 20


def test_every_gain_in_the_grid(cli, heads_up):
    lines = cli("show", heads_up, "--stack", 10, "--seat", "BB", "--ev").out.splitlines()
    gains = [float(gain) for line in lines[3:29:2] for gain in line.split()]
    rows = by_hand(heads_up, stack_bb=10, seat="BB").values()
    assert gains == pytest.approx([row["edge"] for row in rows], abs=0.005)


def test_two_depths_compared(cli, heads_up):
    out = cli("show", heads_up, "--spot", 10, "--seat", "SB", "--vs", "stack=5").out
    deep, short = (by_hand(heads_up, stack_bb=depth, seat="SB") for depth in (10, 5))
    changes = {hand: round(short[hand]["frequency"] - deep[hand]["frequency"], 2) for hand in deep}
    marked = re.findall(r"[+-]\w+", "\n".join(out.splitlines()[3:16]))
    assert marked == [("+" if by > 0 else "-") + hand for hand, by in changes.items() if by]
    assert f"A's range in B loses {loss_mbb(deep, short):.1f} mbb" in out
    assert f"B's range in A loses {loss_mbb(short, deep):.1f} mbb" in out
    assert "No hand changes" in show(heads_up, stack=10, seat="SB", vs={"spot": 10})


def test_charts_of_two_packs_compared(heads_up, prizes):
    text = show(heads_up, stack=10, seat="BB", vs={"pack": prizes, "players": 3})
    chips = by_hand(heads_up, stack_bb=10, seat="BB")
    icm = by_hand(prizes, seat="BB", facing="SB")
    assert "B: BB v SB, 3 players, 10 bb, payouts 6,500/3,500" in text
    assert f"A's range in B loses {loss_mbb(chips, icm, 10_000 / 30):.1f} mbb" in text


def test_locks_and_spots_that_did_not_converge_are_flagged(named, starved, heads_up):
    assert "Locked:" in show(named, spot=1, seat="BB")
    assert "Locked:" not in show(named, spot=1, seat="SB")
    assert "has locked ranges" in show(named, spot=1, seat="SB")
    assert "Not converged" in show(starved, seat="BTN")
    assert "onverged" not in show(heads_up, stack=10)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--stack 7", ["--stack 7", "nearest are 5 and 10"]),
        ("--stack 5,50", ["--stack 50", "nearest is 10"]),
        ("--players 3", ["--players 3", "2 and 4"]),
        ("--ante 12.5%", ["--ante 0.125", "nearest is 0"]),
        ("--stack nan", ["not a number"]),
        ("--spot 9", ["spots 1 to 8"]),
        ("--seat HJ", ["no seat 'HJ'", "CO, BTN, SB, BB"]),
        ("--players 4 --seat BTN --facing SB", ["BTN cannot face SB"]),
        ("--seat BB --facing none", ["never first in"]),
        ("--min-edge -1", ["edge", "-1"]),
        ("--hand A9x", ["A9x"]),
        ("--players 4 --bb-ante 0 --hand A9s", ["--stack", "--seat"]),
        ("--ev --thresholds", ["different views"]),
        ("--vs 15", ["NAME=VALUE", "'15'"]),
        ("--vs depth=5", ["'depth'", "stack"]),
        ("--vs stack=5", ["the filters leave", "takes one"]),
        ("--spot 1 --seat SB --vs stack=7", ["--vs: ", "nearest are 5 and 10"]),
        ("--style wide", ["no range style 'wide'"]),
    ],
)
def test_bad_filters(cli, sampled, options, words):
    assert cli("show", sampled, *options.split()).refused(*words)


def test_what_a_pack_cannot_show(cli, heads_up, named, tmp_path):
    assert cli("show", heads_up, "--stack", 1, "--seat", "BB").refused("BB has no decision")
    assert cli("show", named, "--players", 3, "--stack", 5).refused("unequal", "--spot")
    assert cli("show", named, "--spot", "Buble").refused("did you mean 'Bubble'")
    assert cli("show", named, "--thresholds").refused("equal stacks at two depths")
    assert cli("show", tmp_path / "nothing").refused("does not exist")
    with pytest.raises(gpueq.InputError, match="no seat has a decision"):
        show(gpueq.charts(2, 0.4))


def test_the_commands_load_without_the_heavy_libraries():
    heavy = "{'matplotlib', 'numba', 'cupy'}"
    code = f"import sys, gpueq.cli.export; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_showing_a_pack_loads_no_solver():
    code = "import sys, gpueq.api.show; sys.exit('gpueq.preflop.solvers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_solve_prints_one_seats_ranges(cli):
    out = cli("solve", "10,10", "--seat", "bb").out
    assert "BB v SB" in out
    assert "SB first in" not in out
    assert cli("solve", "10,10", "--seat", "BB", "--json").refused("--seat")
    assert cli("solve", "10,10", "--seat", "UTG+5").refused("UTG+5")
