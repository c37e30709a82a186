"""The fonts for a piece of text: Matplotlib's own, and the system's for letters that it lacks."""

from collections.abc import Iterable
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from gpueq.errors import warn

# Matplotlib ships this font, so a page in its alphabets is the same on every machine.
_OWN = "DejaVu Sans"
_UNKNOWN = "\ufffd"
_MOST_NAMED = 10


@lru_cache(maxsize=4096)
def with_families(text: str) -> tuple[str, tuple[str, ...]]:
    """The text as it can be drawn, and the families that draw it."""
    families = [_family_of(letter) for letter in text]
    drawn = (letter if family else _UNKNOWN for letter, family in zip(text, families, strict=True))
    return "".join(drawn), tuple(dict.fromkeys([_OWN, *filter(None, families)]))


def needs_system_fonts(texts: Iterable[str]) -> bool:
    return any(len(with_families(text)[1]) > 1 for text in texts)


def warn_of_missing_letters(texts: Iterable[str]) -> None:
    missing = [letter for letter in dict.fromkeys("".join(texts)) if not _family_of(letter)]
    if missing:
        warn(
            f"no font here has {' '.join(missing[:_MOST_NAMED])}, so {_UNKNOWN} is printed: "
            "install a font that has them, such as Noto Sans CJK, or export as html"
        )


@cache
def _family_of(letter: str) -> str | None:
    own = font_manager.get_font(font_manager.findfont(_OWN))
    if own.get_char_index(ord(letter)):
        return _OWN
    for path, family, letters in _system_fonts():
        if ord(letter) in letters:
            _register(path)
            return family
    return None


@cache
def _system_fonts() -> list[tuple[str, str, set[int]]]:
    """Each one's path, family and letters. Sans-serif fonts, the most like ours, are first."""
    found = []
    for path in font_manager.findSystemFonts():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # Such as a font of coloured pictures.
            continue
        if font.scalable and font.style_name in ("Regular", "Book", "Medium", "W3"):
            found.append((path, font.family_name, set(font.get_charmap())))
    return sorted(found, key=lambda each: ("Sans" not in each[1], each[0]))


@cache
def _register(path: str) -> None:
    """Matplotlib's list of fonts lacks any that were installed after its first run."""
    font_manager.fontManager.addfont(path)
