from hypothesis import example, given
from hypothesis import strategies as st

from gpueq.cards.columns import plain_masks
from gpueq.cards.deck import CARD_NAMES

PIECES = st.sampled_from(
    [*CARD_NAMES[::3], "A", "h", "10h", "AH", " ", "\0", "\u2665", "\U0001f0a1"]
)


@given(st.lists(st.lists(PIECES, max_size=7).map("".join)))
@example(["", "AhAh", "A", "h", "2c3c4c5c6c", "2c3c4c5c6c7c", "\u00e9", "Ah\0\0", "KsQs"])
def test_plain_cards_are_read_and_nothing_else_is(texts):
    for text, mask, plain in zip(texts, *plain_masks(texts), strict=True):
        cards = [text[at : at + 2] for at in range(0, len(text), 2)]
        assert plain == (len(cards) == len({*cards} & {*CARD_NAMES}) <= 5)
        if plain:
            assert mask == sum(1 << CARD_NAMES.index(card) for card in cards)
