import pytest

from gpueq.calculators.icm import icm


@pytest.mark.parametrize(
    ("stacks", "payouts", "equities"),
    [
        # PokerKit's examples, which it cuts to two decimals.
        ([50, 30, 20], [70, 30], [45.17, 32.25, 22.57]),
        ([198, 1, 1], [50, 30, 20], [49.79, 25.1, 25.1]),
        # The tests of poker-apprentice/icm-calculator.
        ([150000, 98750, 45500, 13250], [425, 280, 130, 75], [323.2, 278.12, 195.79, 112.89]),
        # Ganzfried and Sandholm (2008), section 7.1.
        ([300, 12300, 900], [50, 30, 20], [22.96, 48.19, 28.848]),
    ],
)
def test_published_examples(stacks, payouts, equities):
    assert icm(stacks, payouts=payouts).equities == pytest.approx(equities, abs=0.01)


def test_an_empty_stack_takes_the_last_prize(cli):
    result = cli("icm", "7000,3000,0", "--payouts", "50,30,20", "--json").json()
    assert result["equities"] == pytest.approx([44, 36, 20])
    assert result["chip_shares"] == [0.7, 0.3, 0]


def test_the_table(cli):
    lines = cli("icm", "5000,", "3000,", "2000", "--payouts", "$50/$30/$20").out.splitlines()
    assert lines[1].split() == ["1", "5,000", "50.00%", "38.39", "38.39%"]


@pytest.mark.parametrize(
    ("stacks", "payouts", "words"),
    [
        ("-5,3", "1", "not -5"),
        ("5,3", "-1", "not -1"),
        ("0,0", "1", "at least one stack"),
        ("5", "1", "not 1"),
        (",".join("1" * 10_001), "1", "not 10"),
        ("5,3", "3,2,1", "3 payouts for 2 players"),
        ("5,000,3,000", "1", "thousands"),
        ("5,x", "1", "stacks: 'x' is not a number"),
        ("1e300,1e-300", "1", "too far apart"),
        ("--jsno", "1", "no option --jsno"),
    ],
)
def test_bad_input(cli, stacks, payouts, words):
    assert cli("icm", stacks, "--payouts", payouts).refused(words)
