"""Ranges in forms that only one tool writes, put into the notation that `notation.py` reads."""

import re

from gpueq.cards.combos import COMBOS
from gpueq.cards.deck import RANKS, SUITS
from gpueq.cards.terms import TermError, read_term
from gpueq.errors import InputError

# PioSOLVER counts the cards 2c 2d 2h 2s 3c ..., and pairs each with all that come before it.
_PIO_CARDS = [rank + suit for rank in RANKS for suit in SUITS]
_PIO_COMBOS = [high + low for n, high in enumerate(_PIO_CARDS) for low in _PIO_CARDS[:n]]
_PIO_LABEL = re.compile(r"^[ \t]*+#Range\d#", re.IGNORECASE | re.MULTILINE)

_FRACTION = r"(?:[01](?:\.[0-9]*+)?|\.[0-9]++|[0-9](?:\.[0-9]++)?[eE]-[0-9]{1,3})"
_ONLY_FRACTIONS = re.compile(rf"[\s\[]*+(?:{_FRACTION}(?:[\s,;\]]++|$)){{3,}}+")
_MONKER_FIGURES = re.compile(rf"({_FRACTION})(?:;[-+0-9.eE]*+|;NaN)?")
_EQUILAB_PERCENT = re.compile(r"(?<![^\s,;{])([0-9]++(?:\.[0-9]++)?) *+: *+(?=([^\s,;{}]++))")
_ANY_TWO = re.compile(r"\bany[ -]?(?:two|2)(?: cards)?(?![\w+-])", re.IGNORECASE)
# As much of a hand as a slip of the finger leaves, such as `AKz`.
_LIKE_A_HAND = re.compile(r"[tjqka]{2}.?", re.IGNORECASE)


def translated(text: str, warnings: list[str]) -> str:
    """The text in gpueq's notation. Whatever it leaves out is added to `warnings`."""
    text = _ANY_TWO.sub("any", text)
    if len(labels := _PIO_LABEL.findall(text)) > 1:
        raise InputError(f"this PioSOLVER script has {len(labels)} ranges: keep the line of one")
    lines = [line.strip() for line in _PIO_LABEL.sub("", text).splitlines() if line.strip()]
    if len(lines) > 1 and _is_a_title(lines[0]):
        warnings.append(f"the range's first line, {lines.pop(0)[:60]!r}, is skipped as a title")
    text = "\n".join(lines)
    if _ONLY_FRACTIONS.fullmatch(text):
        return _from_pio_weights(re.findall(r"[^\s,;\[\]]+", text))
    if len(lines) > 1 and _MONKER_FIGURES.fullmatch(lines[1]):
        return _from_monker(lines)
    return _from_equilab(text) if ":" in text else text


def _is_a_title(line: str) -> bool:
    """Whether a line has words and no hands. `at`, `all`, `25` and `15%` may be either."""
    has_words = False
    for token in re.findall(r"[^\s,;:{}\[\]()]+", line):
        if not _is_a_term(token):
            has_words |= bool(re.search(r"[^\W\d]{2}", token)) and not _LIKE_A_HAND.fullmatch(token)
        elif not re.fullmatch(r"at|At|(?i:all|any)|[\d.%]+", token):
            return False
    return has_words and not re.search(r"\b(\d)\1,", line)


def _from_pio_weights(weights: list[str]) -> str:
    if len(weights) != COMBOS:
        raise InputError(
            f"the range is {len(weights):,} numbers, and PioSOLVER's form has one for each of "
            f"the {COMBOS:,} combos"
        )
    return ",".join(map(":".join, zip(_PIO_COMBOS, weights, strict=True)))


def _from_monker(lines: list[str]) -> str:
    """A hand on one line, and its `weight;EV` on the next."""
    terms = []
    for hand, figures in zip(lines[::2], [*lines[1::2], ""], strict=False):
        if not _is_a_term(hand) or not (weight := _MONKER_FIGURES.fullmatch(figures)):
            raise InputError(
                f"cannot read {hand[:40]!r} in the range: in MonkerSolver's form each line with "
                "a hand is followed by one such as '0.5;-12.25'"
            )
        terms.append(f"{hand}:{weight[1]}")
    return ",".join(terms)


def _from_equilab(text: str) -> str:
    """In `{100:QQ+,AKs,40:JJ}` a percentage holds until the next, or the closing brace."""
    marks = [m for m in _EQUILAB_PERCENT.finditer(text) if _is_a_term(m[2]) and "%" not in m[2]]
    if not marks:
        return text
    if all(_is_a_term(mark[1]) and mark[2].isdigit() for mark in marks):
        first, second = marks[0].groups()
        raise InputError(
            f"cannot read {first + ':' + second!r} in the range: it could be the hand {first} or "
            f"the hand {second}; write '{first}:{second}%' or '{second}:{first}%'"
        )
    pieces = [text[: marks[0].start()]]
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        hands, _, after = text[mark.end() : end].partition("}")
        pieces.append(f"[{mark[1]}]{hands}[/{mark[1]}]{after}")
    return "".join(pieces)


def _is_a_term(token: str) -> bool:
    try:
        read_term(token.lower())
    except TermError:
        return False
    return True
