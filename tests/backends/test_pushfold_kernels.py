"""The push/fold kernels of every backend, against a hand played out for one combo at a time."""

from itertools import combinations, count

import numpy as np
import pytest

from gpueq.backends.choice import choose_backend
from gpueq.backends.pushfold import ALL_IN_SUM, ALWAYS, BEATS, COUNT, FOLD_SUM, Playout
from gpueq.cards.combos import CLASS_INDEX
from tests import oracle
from tests.backends import jobs

BY_NUMBER = [rank + suit for suit in "cdhs" for rank in oracle.ORDER]


def random_bits(key, n):
    z = (int(key) + (n + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def loose_cards(key, wanted, gone=()):
    cards = []
    for draw in count():
        number = random_bits(random_bits(key, 170), draw // 10) >> 6 * (draw % 10) & 63
        if number < 52 and BY_NUMBER[number] not in (*cards, *gone):
            cards.append(BY_NUMBER[number])
        if len(cards) == wanted:
            return cards


def act(job, seats, playing, hands):
    """`hands[seat]` is its cards and its action roll."""
    for seat in seats:
        cards, action_roll = hands[seat]
        node = 2**seat - 1 + sum(2**other for other in playing)
        if action_roll < job.strategy[node, CLASS_INDEX[oracle.hand_class(*cards)]]:
            playing = [*playing, seat]
    return playing


def payoff(game, hero, finals):
    outcome, best = 0, ()
    for seat in sorted(finals, key=lambda seat: game.places[seat]):
        outcome += 4 ** game.places[seat] * (
            3 if finals[seat] > best else 2 if finals[seat] == best else 1
        )
        best = max(best, finals[seat])
    return int(game.payoffs[hero, outcome])


def score(job, hero, faced, hands, board, own_combos):
    game, behind, sums = job.game, range(hero + 1, job.game.seats), np.zeros((3, 169), np.int64)
    finals = {seat: oracle.best_hand([*cards, *board]) for seat, (cards, _) in hands.items()}
    called = {
        seat: finals[seat] for seat in act(job, behind, [*faced, hero], hands) if seat != hero
    }
    fold = payoff(game, hero, {seat: finals[seat] for seat in act(job, behind, faced, hands)})
    for own in own_combos:
        all_in = payoff(game, hero, called | {hero: oracle.best_hand([*own, *board])})
        sums[:, CLASS_INDEX[oracle.hand_class(*own)]] += 1, all_in, fold * game.fold_varies
    return sums


def naive_playout(job):
    seats, sums = job.game.seats, np.zeros((job.game.nodes, 3, 169), np.int64)
    for deal in range(job.first, job.first + job.deals):
        key = random_bits(job.key, deal)
        cards = loose_cards(key, 3 + 2 * seats)
        dealt = [
            (cards[5 + 2 * n : 7 + 2 * n], random_bits(key, 160 + n) % 2**15)
            for n in range(seats - 1)
        ]
        own_combos = list(combinations(set(oracle.DECK) - set(cards), 2))
        for hero in range(seats):
            for turn in range(job.game.rotations[hero]):
                others = [seat for seat in range(seats) if seat != hero]
                hands = dict(zip(others, dealt[turn:] + dealt[:turn], strict=True))
                faced = act(job, range(hero), [], hands)
                node = 2**hero - 1 + sum(2**seat for seat in faced)
                sums[node] += score(job, hero, faced, hands, cards[:5], own_combos)
    return sums


@pytest.fixture(scope="module", params=[(2, False, 9), (4, True, 12), (10, True, 5)], ids=str)
def played(request):
    job = jobs.playout(*request.param)
    return job, naive_playout(job)


def test_a_playout_matches_the_oracle(backend, played):
    job, expected = played
    assert np.array_equal(backend.playout(job), expected)


@pytest.mark.parametrize("seats", [3, 9])
def test_many_deals_give_the_same_sums_everywhere(backend, seats):
    job = jobs.playout(seats, True, 1500)
    assert np.array_equal(backend.playout(job), choose_backend("numpy", 1).playout(job))


def test_the_largest_payoffs_do_not_overflow(backend):
    job = jobs.playout(2, True, 3000)
    job.game.payoffs[:] = 2**21
    sums = backend.playout(job)
    assert (sums[:, ALL_IN_SUM] == 2**21 * sums[:, COUNT]).all()
    assert sums[0, COUNT].sum() == 3000 * 45 * 44 // 2


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_steps_do_not_overflow_when_every_rotation_meets_one_node(cpu, sign):
    job = jobs.playout(10, False, 400)
    job.strategy[:], job.game.rotations[:] = ALWAYS, [0] * 9 + [9]
    job.game.places[:] = range(10)
    job.game.payoffs[9] = np.where(np.arange(4**10) >> 18 == BEATS, sign, -sign)
    small = cpu.playout(job)
    job.game.payoffs[9] *= 2**21
    large = cpu.playout(job)
    assert np.count_nonzero(large[:, COUNT].any(axis=1)) == 1
    assert np.array_equal(large[:, ALL_IN_SUM], 2**21 * small[:, ALL_IN_SUM])
    assert (np.abs(small[:, ALL_IN_SUM]) < small[:, COUNT]).any()


@pytest.mark.parametrize("own", [None, "QhJh"])
def test_a_top_up_of_known_hands_matches_the_oracle(backend, own):
    texts = ["AhKh", "AsKd", own, "9h9c", "Th2h"]
    job = jobs.top_up(texts, hero=2, faced=0b11, deals=6)
    held = oracle.split("".join(filter(None, texts)))
    for item_key, deals, sums in zip(job.keys, job.deals, backend.top_up(job), strict=True):
        expected = 0
        for key in (random_bits(item_key, deal) for deal in range(deals)):
            board = loose_cards(key, 5, held)
            hands = {
                s: (oracle.split(t), random_bits(key, 160 + s) % 2**15)
                for s, t in enumerate(texts)
                if s != 2
            }
            live = oracle.split(own) if own else set(oracle.DECK) - {*held, *board}
            expected += score(job, 2, [0, 1], hands, board, combinations(live, 2))
        # CUDA adds in floats of 24 bits. One wrong payoff would be off by about a million.
        np.testing.assert_allclose(sums, expected, rtol=0, atol=20 * (backend.name == "cuda"))


def test_a_top_up_weighs_deals_alike_everywhere(backend):
    job = jobs.top_up(["QQ+,AK:0.5", "KK+,72o:0.00001", "AA,AKs", None, "random"], 3, 0b110, 250)
    sums = backend.top_up(job)
    assert 0 < sums[:, COUNT].sum() < 2 * 250 * 39 * 38 / 2
    expected = choose_backend("numpy", 1).top_up(job)
    rounding = 1e-6 if backend.name == "cuda" else 1e-12
    for row in (COUNT, ALL_IN_SUM, FOLD_SUM):
        largest = np.abs(expected[:, row]).max()
        np.testing.assert_allclose(sums[:, row], expected[:, row], rtol=0, atol=rounding * largest)


def test_training_matches_regrets(backend):
    game, state, key, rounds = jobs.training(3, deals=40)
    strategy, regrets, average = state.strategy.copy(), {}, np.zeros((7, 169))
    for first, deals, weight, average_weight in rounds:
        sums = choose_backend("numpy", 1).playout(Playout(game, strategy, key, first, deals))
        for node, hand in np.ndindex(7, 169):
            played = strategy[node, hand] / 2**15
            average[node, hand] += played * average_weight
            edge = (sums[node, ALL_IN_SUM, hand] - sums[node, FOLD_SUM, hand]) * (weight / deals)
            shove, fold = regrets.get((node, hand), (0, 0))
            shove, fold = regrets[node, hand] = shove + (1 - played) * edge, fold - played * edge
            shove, fold = shove + 2 * (1 - played) * edge, fold - 2 * played * edge
            if state.free[node] and max(shove, fold) > 0:
                strategy[node, hand] = max(shove, 0) / (max(shove, 0) + max(fold, 0)) * 2**15 + 0.5
    backend.train(game, state, key, rounds)
    assert np.array_equal(state.strategy, strategy)
    assert np.array_equal(state.average, average)


def test_a_ledger_matches_plain_statistics(backend):
    sizes = [30, 50, 20, 40, 35]
    (hands, paid, high, low), (combos, edge, fold, margin) = jobs.audited(backend, 3, sizes)
    game, strategy = jobs.game(3, True)
    play = choose_backend("numpy", 1).playout
    batches = np.array(
        [play(Playout(game, strategy, 23, sum(sizes[:n]), size)) for n, size in enumerate(sizes)]
    )
    counts, folds = batches[:, :, COUNT], batches[:, :, FOLD_SUM]
    edges, played = batches[:, :, ALL_IN_SUM] - folds, strategy / 2**15

    assert np.array_equal(combos, counts.sum(axis=0))
    assert np.array_equal(hands, counts[-1].sum(axis=1))
    assert paid == pytest.approx((folds[-1] + played * edges[-1]).sum(axis=1))
    for node in range(game.nodes):
        most = least = 0
        for hand, share in enumerate(played[node]):
            own, seen = edges[:, node, hand], counts[:, node, hand]
            mean = own.sum() / seen.sum()
            assert edge[node, hand] == pytest.approx(mean)
            assert fold[node, hand] == pytest.approx(folds[:, node, hand].sum() / seen.sum())
            freedom = seen.sum() ** 2 / (seen**2).sum() - 1
            error = (((own - mean * seen) ** 2).sum() * (1 + 1 / freedom)) ** 0.5 / seen.sum()
            # Student's t is 12.7 at one degree of freedom, 3.18 at three and 2.78 at four.
            if freedom > 3:
                assert 2.77 * error - 1 < margin[node, hand] < 3.2 * error + 1
            assert np.isnan(margin[node, hand]) == (freedom < 1)
            even, odd = (own[half::2].sum() / max(seen[half::2].sum(), 1) for half in (0, 1))
            most += max(own.sum(), 0) - share * own.sum()
            least += seen.sum() * (((even > 0) - share) * odd + ((odd > 0) - share) * even) / 2
        assert (high[node], low[node]) == pytest.approx((most, least))
