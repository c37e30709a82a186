"""From files to hands, one at a time, in memory that does not grow with the files."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gpueq.review.hand import Hand
from gpueq.review.reasons import NotGraded, Reason, unreadable
from gpueq.review.sites import (
    ggpoker,
    ipoker,
    open_hand_history,
    partypoker,
    poker888,
    pokerstars,
    winamax,
    wpn,
)
from gpueq.review.sites.site import Site
from gpueq.review.sources import READ_ERRORS, Source, sources

# 888's start is a special case of partypoker's, so it must be tried first.
_TEXT_SITES = [s.SITE for s in (pokerstars, ggpoker, winamax, poker888, partypoker, wpn)]
_TEXT_SITES.append(wpn.OLD_SITE)
FORMATS = [*dict.fromkeys(s.name for s in (*_TEXT_SITES, ipoker.SITE, open_hand_history.SITE))]
# Ten times the longest real hand. What follows is not kept, so no file can fill the memory.
LONGEST_HAND = 200_000
_SHORTEST_START, _LONGEST_START = 10, 400  # characters, in a match of a site's `start`
_STARTS = {site: re.compile(site.start) for site in _TEXT_SITES}
_UNTIDY = re.compile(r"\n[ \t]")

_Piece = tuple[Site | None, int, str]  # its site if it is a hand, its first line's number, its text


class _Layout(NamedTuple):
    """A kind of file. `start` matches where a hand starts, with a group for each of `sites`.

    Each begins with plain text, which a search can skip ahead to.
    """

    start: re.Pattern[str]
    sites: list[Site | None]  # None starts an iPoker session


_LAYOUTS = (
    _Layout(re.compile(rf"\n(?:{'|'.join(f'({s.start})' for s in _TEXT_SITES)})"), [*_TEXT_SITES]),
    _Layout(re.compile(r"<game(?:(\s)|(type>))"), [ipoker.SITE, None]),
    _Layout(re.compile(f"{open_hand_history.SITE.start}()"), [open_hand_history.SITE]),
)


class Record(NamedTuple):
    """A hand as far as it could be read, and where it is."""

    file: str
    line: int  # where it starts, or else the line to blame
    site: str
    hand: Hand
    skipped: NotGraded | None


class UnreadFile(NamedTuple):
    file: str
    cause: str


def read_hands(paths: Iterable[Path]) -> Iterator[Record | UnreadFile]:
    """Every hand in the files, readable or not, and every file that could not be read."""
    with closing(sqlite3.connect("")) as seen:  # A temporary file, once it outgrows its cache.
        seen.execute("CREATE TABLE hands (key TEXT PRIMARY KEY) WITHOUT ROWID")
        for source in sources(paths):
            record = None
            try:
                for record in _records(source):
                    if not record.skipped and _is_repeat(record, seen):
                        yield record._replace(skipped=NotGraded(Reason.DUPLICATE))
                    else:
                        yield record
            except READ_ERRORS as error:
                yield UnreadFile(source.name, str(getattr(error, "strerror", None) or error))
            else:
                if record is None:
                    yield UnreadFile(source.name, "it has no hand in a format that gpueq reads")


def _is_repeat(record: Record, seen: sqlite3.Connection) -> bool:
    """Converters give many hands one number, and two friends' files may hold the same hand."""
    hand = record.hand
    stacks = sum(player.stack * player.seat for player in hand.players.values())
    key = f"{record.site} {hand.number} {stacks} {[player.cards for player in hand.dealt_to]}"
    return not seen.execute("INSERT OR IGNORE INTO hands VALUES (?)", (key,)).rowcount


def _records(source: Source) -> Iterator[Record]:
    chunks = map(_tidy, source.chunks())
    first = "\n" + next(chunks, "").lstrip(" \t")
    layout = next((layout for layout in _LAYOUTS if layout.start.search(first)), _LAYOUTS[0])
    session = ""
    for site, line, text in _unglued(_pieces(chain([first], chunks), layout)):
        if text.startswith(ipoker.SESSION):
            session = text
        # A hand whose first line is damaged or missing lies at the end of the piece before.
        strays = _stray_deals(text, site, layout)
        if site:
            own = text[: text.rfind("\n\n", 0, strays[0])] if strays else text
            yield _read(source.name, line, site, own + session if site is ipoker.SITE else own)
        for place in strays:
            lost = unreadable("cannot find the hand's first line")
            name = site.name if site else ""
            yield Record(source.name, line + text.count("\n", 0, place), name, Hand(), lost)


def _tidy(chunk: str) -> str:
    """Without the indents and no-break spaces that mail and forums add."""
    chunk = chunk.replace("\xa0", " ")
    return re.sub(r"\n[ \t]+", "\n", "\n" + chunk)[1:] if _UNTIDY.search(chunk) else chunk


def _pieces(chunks: Iterable[str], layout: _Layout) -> Iterator[_Piece]:
    """The text from each start to the next."""
    site: Site | None = None
    line, rest, searched = 0, "", 0
    for chunk in chain(chunks, [""]):
        rest, begin = rest + chunk, 0
        # A start near the end waits for the next chunk, since 888's is told by its second line.
        settled = max(searched, len(rest) - _LONGEST_START) if chunk else len(rest)
        for start in layout.start.finditer(rest, searched):
            if start.start() >= settled:
                break
            end = start.start() + start[0].startswith("\n")
            yield site, line, rest[begin:end]
            line += rest.count("\n", begin, end)
            site, begin = layout.sites[(start.lastindex or 1) - 1], end
        if settled - begin > LONGEST_HAND:
            yield site, line, rest[begin:settled]
            line += rest.count("\n", begin, settled)
            site, begin = None, settled
        rest, searched = rest[begin:], max(0, settled - begin)
    yield site, line, rest


def _unglued(pieces: Iterable[_Piece]) -> Iterator[_Piece]:
    """A client that dies in the middle of a line starts its next hand right there."""
    for site, line, text in pieces:
        while site in _TEXT_SITES and (glued := _STARTS[site].search(text, _SHORTEST_START)):
            yield site, line, text[: glued.start()]
            line, text = line + text.count("\n", 0, glued.start()), text[glued.start() :]
        yield site, line, text


def _stray_deals(text: str, site: Site | None, layout: _Layout) -> list[int]:
    """The places of the deals in a piece, but for that of its own hand."""
    if site and text.count(site.deal) < 2:
        return []
    deals = {site.deal} if site else {each.deal for each in layout.sites if each}
    places = [deal.start() for deal in re.finditer("|".join(map(re.escape, deals)), text)]
    return places[1:] if site else places


def _read(file: str, line: int, site: Site, text: str) -> Record:
    hand = Hand()
    try:
        site.read(hand, text[:LONGEST_HAND])
    except NotGraded as stop:
        line += text.count("\n", 0, stop.at or 0)
        return Record(file, line, site.name, hand, stop.with_traceback(None))
    return Record(file, line, site.name, hand, None)
