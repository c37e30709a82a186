import json
import random
from dataclasses import asdict

import numpy as np
import pytest

import gpueq
from gpueq import InputError, equity
from gpueq.backends.choice import choose_backend
from gpueq.backends.contract import POT
from gpueq.cards.combos import COMBO_NAMES
from gpueq.showdown.equity import answer, equity_of
from gpueq.showdown.job import Job
from gpueq.showdown.planner import exact_costs, plan
from tests import oracle
from tests.backends import jobs
from tests.showdown.scenarios import SCENARIOS

# By the cost model: the most that a test asks of each backend.
BUDGET = {"numba": 0.3, "numpy": 0.02, "cuda": 0.005}
WIDE = "22+,A2s+,A2o+,K4s+,K8o+,Q7s+,QTo+,J8s+,JTo,T8s+,98s"


def result_by(algorithm, backend, ranges, board="", dead="", **options):
    job = Job.parse(ranges, board, dead)
    chosen = plan(job, "sampled" if algorithm == "sample" else "exact")
    return equity_of(job, ranges, chosen, answer(job, algorithm, backend, **options), backend.name)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=str)
def test_known_answers_by_each_method(backend, scenario):
    job = scenario.ranges, scenario.board, scenario.dead
    costs = exact_costs(Job.parse(*job))
    affordable = [algorithm for algorithm in costs if costs[algorithm] < BUDGET[backend.name]]
    assert affordable
    for algorithm in affordable:
        result = result_by(algorithm, backend, *job)
        for player, expected in zip(result.players, scenario.equities, strict=False):
            assert player.equity == pytest.approx(expected, abs=scenario.within)
            assert player.margin == 0
        first = result.players[0]
        assert scenario.counts in ((), (first.wins, first.ties, result.runouts))
    if backend.name != "cuda" or scenario is SCENARIOS[3]:
        first = result_by("sample", backend, *job, margin=0.02).players[0]
        assert 0 < first.margin <= 0.02
        assert first.equity == pytest.approx(scenario.equities[0], abs=2 * first.margin)


@pytest.mark.parametrize("seed", range(18))
def test_random_jobs_match_the_naive_enumerator(cpu, seed):
    rng = random.Random(seed)
    players, deck = rng.choice([2, 2, 3, 4]), jobs.clumped_deck(seed)
    board, live, dead = deck[: seed % 6], deck[seed % 6 : 2 * players + 8], deck[2 * players + 8 :]
    rng.shuffle(live)
    ranges = []
    for player in range(players):
        hands = [live[2 * player : 2 * player + 2], *(rng.sample(live, 2) for _ in range(3))]
        ranges.append(
            {COMBO_NAMES[jobs.combo("".join(h))]: rng.choice([1, 0.5, 0.013]) for h in hands}
        )
    texts = [",".join(f"{hand}:{weight}" for hand, weight in r.items()) for r in ranges]
    tally = np.array(oracle.tally(ranges, board, dead))
    expected = tally / tally[0, 3:].sum()
    showdowns = sum(1 for _ in oracle.showdowns(ranges, board, dead))
    hand = next(iter(ranges[1]))
    alone = np.array(oracle.tally([ranges[0], {hand: 1}, *ranges[2:]], board, dead))[1]

    job = texts, "".join(board), "".join(dead)
    for algorithm in exact_costs(Job.parse(*job)):
        result = result_by(algorithm, cpu, *job, by_hand=True)
        found = [[p.win, p.tie, p.equity * POT, *p.categories.values()] for p in result.players]
        np.testing.assert_allclose(found, expected, atol=1e-10)
        assert result.runouts == showdowns
        by_hand = {each.hand: each.equity for each in result.players[1].hands}
        assert by_hand[hand] == pytest.approx(alone[2] / POT / alone[3:].sum())


def test_symmetry_changes_no_figure(cpu):
    ranges = ["QQ+,AKs:0.5", "JTs,AKo"]
    by_kinds, by_board = (result_by(a, cpu, ranges, by_hand=True) for a in ("matchups", "sweep"))
    assert by_kinds.players == by_board.players
    hands = {each.hand: each.equity for each in by_kinds.players[1].hands}
    assert hands["AdKc"] == pytest.approx(equity([ranges[0], "AdKc"]).players[1].equity)


def test_ten_ranges_can_be_counted():
    ranges = ["AA", "KK", *(f"{a}h{b}s" for a, b in zip("QJT98765", "23456789", strict=True))]
    counted, sampled = equity(ranges), equity(ranges, method="sampled", margin=0.003)
    assert counted.plan.algorithm == "matchups"
    for exact, near in zip(counted.players, sampled.players, strict=True):
        assert near.equity == pytest.approx(exact.equity, abs=2 * near.margin)
        assert near.categories == pytest.approx(exact.categories, abs=0.01)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        ([WIDE, "random"], ""),
        (["AA,55", "AA"], ""),
        (["QQ+,AK:0.3", "KK+,A5s:0.1", "AK,AA"], "Kd7c2c"),
    ],
    ids=["wide", "overlapping", "weighted"],
)
def test_the_margin_covers_the_exact_answer(cpu, ranges, board):
    job, exact = Job.parse(ranges, board), equity(ranges, board).players[0].equity
    covered = 0
    for seed in range(400):
        counts = answer(job, "sample", cpu, 0.005, seed)
        share = counts.tally[0, 2] / POT / counts.tally[0, 3:].sum()
        covered += abs(share - exact) <= counts.margin[0]
    assert 0.92 <= covered / 400 <= 0.98


def test_sampled_hands_lie_within_their_own_margins():
    job = [WIDE, "TT+,AQ+"], "Ks7h2d"
    exact, near = (equity(*job, method=m, margin=0.002, by_hand=True) for m in ("exact", "sampled"))
    pairs = list(zip(exact.players[0].hands, near.players[0].hands, strict=True))
    assert 0.88 < np.mean([abs(a.equity - b.equity) <= b.margin + 1e-12 for a, b in pairs]) < 1


def test_one_seed_gives_one_answer_everywhere(backend):
    job = ["JJ+,AK:0.4", "QQ+,T9s", "AA,87s"], "Td8d2c"
    reference = result_by("sample", choose_backend("numba", 1), *job, margin=0.02, seed=5)
    assert result_by("sample", backend, *job, margin=0.02, seed=5).players == reference.players
    assert equity(*job, method="sampled", margin=0.02, seed=6).players != reference.players


def test_ten_narrow_ranges_that_just_fit():
    result = equity(["TT+"] * 10, margin=0.004)
    assert result.method == "sampled"
    assert all(abs(player.equity - 0.1) < 2 * player.margin for player in result.players)


def test_deals_of_tiny_weight_are_still_sampled():
    ranges = ["AA", "AA", "AA,KK:0.000001", "AA,KK:0.000001,QQ:0.000001"]
    exact, near = (equity(ranges, method=m, margin=0.005).players[3] for m in ("exact", "sampled"))
    assert near.equity == pytest.approx(exact.equity, abs=2 * near.margin)


@pytest.mark.parametrize(
    ("ranges", "dead"),
    [
        (["AA"] * 3, ""),
        (["JJ+,AK"] * 10, ""),
        (["Ax,Kx"] * 9 + ["random"], ""),
        (["TT+"] * 8, "AsKsQs"),
        (["AhKh,AsKs", "AhKs,AsKh"], ""),
    ],
)
def test_an_impossible_deal_is_an_error(ranges, dead):
    with pytest.raises(InputError, match=r"no possible deal:"):
        equity(ranges, dead=dead)


@pytest.mark.parametrize(
    ("ranges", "options", "algorithm"),
    [
        (["AhKh", "QsQd"], {}, "matchups"),
        (["AhKh", "QsQd"], {"board": "2c3c4d"}, "runouts"),
        ([WIDE, WIDE], {"board": "2c3c4d"}, "sweep"),
        ([WIDE] * 3, {}, "sample"),
        ([WIDE, "77+,AJ+", "TT+,AQ+"], {"margin": 1e-5}, "matchups"),
        # So crowded that nearly every sampled deal fails.
        (["KJs+", "AKo", "AQs", "KQ", "KQ", "AA:0.1,KK", "JJ+,AK", *["76s"] * 3], {}, "matchups"),
    ],
)
def test_the_planner_takes_the_cheapest_way(ranges, options, algorithm):
    job = Job.parse(ranges, options.get("board", ""))
    assert plan(job, margin=options.get("margin", 0.0005)).algorithm == algorithm


def test_a_job_of_days_needs_force(cli):
    assert cli("equity", *["random"] * 6, "--exact").refused("years", "--force")
    assert cli("equity", *["random"] * 6, "--margin", "1e-8").refused("--margin", "--force")
    assert plan(Job.parse(["random"] * 6), "exact", force=True).method == "exact"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["AhKh"], "2 to 10"),
        (["random"] * 11, "2 to 10"),
        (["AhKh", "AhQd"], "Ah is used twice"),
        (["AhKh", "QQ", "--board", "Ah2c3c"], "Ah is used twice"),
        (["AA", "QQ+,ZZ"], "ZZ"),
        (["AA", ""], "player 2"),
        (["AA", "KK", "--margin", "0"], "margin"),
        (["AA", "KK", "--margin", "nan"], "margin"),
        (["AA", "KK", "--exact", "--sampled"], "not both"),
        (["AA", "KK", "--threads", "0"], "threads"),
        (["AA", "KK", "--backend", "tpu"], "tpu"),
        (["AA", "KK", "--dead", "".join(oracle.DECK[:44])], "too many dead"),
    ],
)
def test_bad_input_is_named(cli, arguments, named):
    assert cli("equity", *arguments).refused(named)


@pytest.mark.parametrize(
    ("ranges", "board", "named"),
    [
        (iter(["AA", "KK"]), "", "ranges as a list"),
        ({"AA", "KK"}, "", "ranges as a list"),
        (["AA", "KK"], ["2c", "3c", "4d"], "the board"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(ranges, board, named):
    with pytest.raises(InputError, match=named):
        equity(ranges, board)


def test_the_command_says_how_it_knows(cli):
    counted = cli("equity", "AhKh", "QQ+", "--explain", "--by-hand", "--backend", "numba").out
    assert all(word in counted for word in ("Exact", "numba", "under a CPU second", "QsQd"))
    sampled = cli("equity", "AhKh", "QQ+", "--sampled", "--margin", "0.5%").out
    assert "Sampled" in sampled
    assert "±" in sampled
    expected = asdict(gpueq.equity(["AhKh", "QQ+"]))
    del expected["plan"]
    assert cli("equity", "AhKh", "QQ+", "--json").json() == json.loads(json.dumps(expected))
