import pytest


def test_the_grid_the_normal_form_and_the_count(cli):
    lines = cli("range", "AKs:0.5", "KK", "AA").out.splitlines()
    assert lines[0].split()[:3] == ["AA", "AKs50", "."]
    assert lines[-2:] == ["KK+,AKs:0.5", "16 combos of total weight 14: 1.06% of the 1,326"]


def test_dead_cards_come_out(cli):
    result = cli("range", "KK+", "--dead", "As Ah", "--style", "pio", "--json").json()
    assert (result["range"], result["combos"], result["possible"]) == ("KK,AdAc", 7, 1225)
    assert result["share"] == 7 / 1225
    assert result["frequencies"]["AA"] == pytest.approx(1 / 6)


def test_a_share_names_its_ranking(cli):
    assert "against one random hand" in cli("range", "15%").out
    assert "random" not in cli("range", "AA:15%").out


def test_bad_input(cli):
    assert cli("range", "QQ+,ZZ").refused("'ZZ'")
    assert cli("range", "AA", "--dead", "AsAs").refused("As is used twice")
    deck = "".join(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")
    assert cli("range", "AA", "--dead", deck[2:]).refused("too few")
