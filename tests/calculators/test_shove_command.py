"""`gpueq shove`: what it prints, writes and refuses."""

import shlex

import pyarrow.parquet as pq
import pytest

from gpueq.files.parquet import read_provenance

CALLS = "22+,A2s+,A2o+,K4s+,K8o+,Q7s+,QTo+,J8s+,JTo,T8s+,98s"


@pytest.fixture
def shove(cli):
    return lambda line, *more: cli("shove", *shlex.split(line), *more)


def test_the_textbook_s_working(shove):
    out = shove(f"a5s --stack 10 --seat bu --call {CALLS} --model simple").out
    assert out.startswith("A5s, BTN first in: 6 players, 10 bb\n")
    assert "= 44.04% x the pot of 1.5 + 55.96% x (48.938% of 21.5, less 10)" in out
    assert "+0.953 bb over folding" in out
    assert "simple model, exact, on " in out


def test_the_output_says_what_is_assumed(shove):
    line = "A5s --seat CO --call 20% --deals 10000 --stack"
    out = shove(line, 10).out
    assert "after one call the rest fold" in out
    assert "the seats before you hold unknown cards" in out
    assert "sampled, 10,000 deals" in out
    assert (
        "BB 1.4%, as given; none by SB; no third caller" in shove(line, 10, "--overcall=BB=QQ+").out
    )
    assert "BB 100.0%, all in from posting" in shove(line, 1).out
    assert "not best play" in shove(line, 16).out


def test_json_keys(shove):
    result = shove("AsKd --stack 10 --seat SB --call QQ+ --json").json()
    assert " ".join(result) == (
        "players seat stack pot risk folded_cards model method backend deals ranges hands"
    )
    assert " ".join(result["hands"][0]) == (
        "hand combos all_fold all_fold_margin equity equity_margin gain margin verdict"
    )
    assert result["ranges"] == [
        {"seat": "BB", "action": "call", "range": "QQ+", "share": 18 / 1326, "source": "given"}
    ]


def test_the_grid_has_each_gain_under_its_hand(shove):
    line = f"--stack 10 --seat SB --call {CALLS}"
    gains = {hand["hand"]: hand["gain"] for hand in shove(line, "--json").json()["hands"]}
    rows = shove(line).out.splitlines()[2:28]
    drawn = dict(zip(" ".join(rows[::2]).split(), " ".join(rows[1::2]).split(), strict=True))
    assert drawn == {n if gain > 0 else f"({n})": f"{gain:+.2f}" for n, gain in gains.items()}


def test_depths_are_written_to_parquet(shove, tmp_path):
    line = f"--stacks 1:3 --seat BTN --call 30% --call SB=QQ+ --deals 10000 -o {tmp_path}"
    printed = shove(line, "--json").json()
    assert [path.name for path in tmp_path.iterdir()] == ["shove.parquet"]
    rows = pq.read_table(tmp_path).to_pylist()
    assert [(row["stack_bb"], row["hand"], row["gain"]) for row in rows] == [
        (depth["stack"], hand["hand"], hand["gain"]) for depth in printed for hand in depth["hands"]
    ]
    assert (len(rows), rows[0]["call"], rows[0]["overcall"]) == (3 * 169, ["SB=QQ+"], [])
    provenance = read_provenance(tmp_path / "shove.parquet", "shove")
    assert (provenance.request["stacks"], provenance.seed) == ([1, 2, 3], 1)
    assert "at 1 bb or less, the BB is all in from posting" in shove(line).out


def test_another_request_s_file_is_replaced_only_on_request(shove, tmp_path):
    line = f"--stacks 5,10 --seat SB -o {tmp_path} --call"
    assert shove(line, "QQ+").code == 0
    assert shove(line, "KK+").refused("another request", "--overwrite")
    assert shove(line, "KK+", "--overwrite").code == 0
    assert pq.read_table(tmp_path)["call"][0].as_py() == ["BB=KK+"]


def test_a_user_s_file_is_never_replaced(shove, tmp_path):
    (tmp_path / "shove.parquet").write_text("mine")
    ran = shove(f"--stack 10 --seat SB --call QQ+ -o {tmp_path} --overwrite")
    assert ran.refused("will not replace")
    assert (tmp_path / "shove.parquet").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--seat BTN", "give either --stack"),
        ("--seat BTN --stack 10 --stacks 1:5", "give either --stack"),
        ("--seat BTN --stack -3", "a stack is from"),
        ("--seat BB --stack 10", "never first in"),
        ("--seat LJ --stack 10 --players 3", "no seat 'LJ'"),
        ("--seat SB --stacks 0.5:3", "0.5 bb, the SB is all in from posting"),
        ("--seat SB --stack 1.2 --bb-ante 1 --ante-first", "all that the BB can match"),
        ("AK --seat BTN --stack 10", "'AK' is not one hand"),
        ("AKs:0.5 --seat BTN --stack 10", "not one hand"),
        ("AhAh --seat BTN --stack 10", "AhAh"),
        ("--seat BTN --stack 10 --call AhKh", "singles out suits"),
        ("--seat BTN --stack 10 --call BB=", "write 'none'"),
        ("--seat BTN --stack 10 --call CO=AA", "CO cannot call"),
        ("--seat BTN --stack 10 --overcall SB=AA", "SB cannot overcall"),
        ("--seat SB --stack 10 --overcall AA", "no second caller"),
        ("--seat BTN --stack 10 --call BB=AA --call bb=KK", "two ranges for BB"),
        ("--seat BTN --stack 10 --call AA --call KK", "two ranges for every seat"),
        ("--seat BTN --stack 10 --model icm", "no model 'icm'"),
        ("--seat BTN --stack 10 --pot 2", "--pot goes with --model simple"),
        ("--seat BTN --stack 10 --model simple --pot -1", "the pot must be"),
        ("--seat BTN --stack 10 --model simple --overcall AA", "cannot count overcalls"),
        ("--seat BTN --stack 10 --model simple --folded-cards equilibrium", "folded cards"),
        ("--seat BTN --stack 10 --folded-cards AsKs", "unknown or equilibrium"),
        ("--seat BTN --stack 10 --deals 5", "deals must be"),
    ],
)
def test_bad_input_is_refused_by_name(shove, line, words):
    assert shove(line).refused(words)
