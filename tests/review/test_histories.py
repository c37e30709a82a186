"""From paths to hands: folders, zips, encodings, duplicates, and files that are no histories."""

import os
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from gpueq.review import sources
from gpueq.review.histories import LONGEST_HAND, UnreadFile, read_hands
from tests.review import writers
from tests.review.dealer import ALL_IN, FOLD, Played
from tests.review.writers import WRITERS


def played(number, **changes):
    names = ["Güs", "Zoé", "Al"]
    return Played(
        [900, 800, 700], [ALL_IN, FOLD, FOLD], **{"hero": 0} | changes, number=number, names=names
    )


def found(*paths):
    """Each hand's number, or else its reason; or a file's cause."""
    return [
        (each.file, each.cause)
        if isinstance(each, UnreadFile)
        else (each.file, each.line, each.skipped.reason if each.skipped else each.hand.number)
        for each in read_hands(map(Path, paths))
    ]


def write(name, text, **how):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, **{"encoding": "utf-8"} | how)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("site", ["Winamax", "partypoker, saved", "iPoker"])
def test_encodings_and_line_ends(site, encoding):
    write(
        "a", WRITERS[site](played(1)) + WRITERS[site](played(2)), encoding=encoding, newline="\r\n"
    )
    records = list(read_hands([Path("a")]))
    assert [(r.skipped, set(r.hand.players)) for r in records] == [(None, {"Güs", "Zoé", "Al"})] * 2


def test_a_wide_file_that_is_cut_inside_a_character():
    Path("a").write_bytes(writers.wpn_old(played(1)).encode("utf-16")[:-1])
    assert found("a") == [("a", 1, "1")]


@pytest.mark.parametrize("site", WRITERS)
def test_where_a_chunk_ends_changes_nothing(site, monkeypatch):
    texts = [WRITERS[site](played(number)) for number in range(1, 9)]
    write("a", "".join(texts))
    whole = found("a")
    assert [number[-1] for _, _, number in whole] == list("12345678")
    assert whole[5][1] - whole[0][1] == "".join(texts[:5]).count("\n")
    for size in (420, 555, 1000):
        monkeypatch.setattr(sources, "_CHUNK", size)
        assert found("a") == whole


def test_folders_and_zips_with_whatever_else_lies_in_them():
    write("in/b/two.txt", writers.winamax(played(2)) + "\ufeff" + writers.ggpoker(played(3)))
    write("in/a.xml", writers.ipoker(played(1)))
    write("in/.hidden", "junk")
    write("in/summary.txt", "You finished 3rd.")
    write("in/broken.zip", "PK")
    Path("in/picture.png").write_bytes(bytes(range(256)) * 9)
    Path("in/b/loop").symlink_to(Path("in").resolve())
    os.mkfifo("in/pipe")
    with zipfile.ZipFile("in/c.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x/four.ohh", writers.open_hand_history(played(4)))
        archive.writestr("__MACOSX/x/._four.ohh", "junk")
    results = found("in")
    assert [each for each in results if len(each) == 3] == [
        ("in/a.xml", 3, "1"),
        ("in/b/two.txt", 1, "2"),
        ("in/b/two.txt", 19, "TM3"),
        ("in/c.ZIP/x/four.ohh", 2, "4"),
    ]
    unread = dict(each for each in results if len(each) == 2)
    assert list(unread) == ["in/broken.zip", "in/picture.png", "in/summary.txt"]
    assert "not a zip" in unread["in/broken.zip"]


def test_a_damaged_zip_member_does_not_stop_the_rest():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for number in (1, 2):
            archive.writestr(f"{number}.txt", writers.wpn(played(number)))
    Path("a.zip").write_bytes(Path("a.zip").read_bytes().replace(b"Hand #1", b"Hand #9"))
    first, second = found("a.zip")
    assert "CRC" in first[1]
    assert second == ("a.zip/2.txt", 1, "2")


def test_a_duplicate_is_the_same_hand_from_the_same_seat():
    text = writers.pokerstars(played(1))
    other_view = writers.pokerstars(played(1, hero=1, cards={1: "2c 3c"}))
    write("a", text[:400] + "\n\n" + text + other_view)
    write("b", text + writers.pokerstars(Played([500, 400], [FOLD], 0, number=1)))
    assert [each[2] for each in found("a", "b")] == ["cut off", "1", "1", "duplicate", "1"]


def test_an_unreadable_hand_names_its_line_and_one_without_a_title_is_still_counted():
    one, two, three = (writers.pokerstars(played(number)) for number in (1, 2, 3))
    text = one[40:] + two.replace("800 to 900", "8000 to 9000") + three + one[9:]
    write("a", text)
    lines = text.split("\n")
    results = found("a")
    assert [each[2] for each in results] == ["unreadable", "unreadable", "3", "unreadable"]
    assert lines[results[1][1] - 1] == "Güs: raises 8000 to 9000 and is all-in"
    assert lines[results[0][1] - 1] == lines[results[3][1] - 1] == "*** HOLE CARDS ***"


def test_memory_does_not_grow_with_the_file(monkeypatch):
    monkeypatch.setattr(sources, "_CHUNK", 1 << 14)
    monkeypatch.setattr("gpueq.saved_text._BLOCK", 1 << 14)
    text, peaks = writers.pokerstars(played("NUMBER")), []
    for count in (100, 1000):
        junk = "chat " * (LONGEST_HAND * count // 400) + "\n"
        write(
            "a",
            "".join(text.replace("NUMBER", str(n)) for n in range(count))
            + junk
            + text.replace("NUMBER", "99999"),
        )
        tracemalloc.start()
        assert sum(not record.skipped for record in read_hands([Path("a")])) == count + 1
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
