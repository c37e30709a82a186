import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpueq import InputError
from gpueq.cards.combos import COMBO_CLASS
from gpueq.cards.notation import parse_range
from gpueq.cards.range_text import STYLES, format_range
from gpueq.cards.ranges import Range

# A warning would mean that the text has a disputed form, or names a hand twice.
pytestmark = pytest.mark.filterwarnings("error::gpueq.GpueqWarning")


@st.composite
def ranges(draw):
    """Classes at a few weights, so that runs form, and some combos at weights of their own."""
    units = st.sampled_from([0, 10**9, 1, 10**9 - 1]) | st.integers(0, 10**9)
    levels = np.array(draw(st.lists(units, min_size=1, max_size=4))) / 10**9
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    weights = rng.choice(levels, 169)[COMBO_CLASS]
    odd = rng.integers(1326, size=draw(st.sampled_from([0, 3, 500])))
    weights[odd] = rng.integers(3, size=len(odd)) * draw(units) // 2 / 10**9
    return Range(weights)


@given(ranges(), st.sampled_from(STYLES))
def test_round_trip(hands, style):
    assert parse_range(format_range(hands, style)) == hands


@pytest.mark.parametrize(
    ("text", "style", "written"),
    [
        ("KQo KJo KTo 77-99 22+ Axs", "compact", "22+,A2s+,KTo+"),
        ("T9s,AKs,AA,99-77,A5s-", "compact", "AA,99-77,AKs,A5s-A2s,T9s"),
        ("JJ-TT:0.25,AhKh,AJs:0.5,QQ+", "compact", "QQ+,AhKh,AJs:0.5,JJ-TT:0.25"),
        ("JJ-TT:0.25,AhKh,AJs:0.5,QQ+", "pio", "AA,KK,QQ,JJ:0.25,TT:0.25,AJs:0.5,AhKh"),
        ("AQo:0.25,77:0.25,AA,KK:0.001", "bracket", "AA,[25]77,AQo[/25],[0.1]KK[/0.1]"),
        ("AA:0.3333333333333,KK:1e-20", "compact", "AA:0.333333333,KK:0.000000001"),
        ("", "pio", "none"),
        ("22+,32,4x+", "compact", "random"),
    ],
)
def test_normal_forms(text, style, written):
    assert format_range(parse_range(text), style) == written


def test_an_unknown_style_lists_the_styles():
    with pytest.raises(InputError, match="compact, pio, bracket"):
        format_range(parse_range("AA"), "gto")
