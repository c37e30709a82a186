"""GGPoker, whose PokerCraft writes as PokerStars does, under a title of its own."""

from gpueq.review.sites import pokerstars

SITE = pokerstars.SITE._replace(name="GGPoker", start=r"Poker Hand #\w+:")
