"""The chart book, in Chromium. Every test also fails on a console error or a request."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from gpueq.cards.notation import parse_range
from gpueq.pushfold.game.spot import DEEP_STACK_NOTE
from gpueq.report.export import export
from tests.command import need
from tests.report.packs import NAMES, by_hand, width

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
CELLS = """cells => cells.map(cell => ({
    hand: cell.children[0].textContent, note: cell.children[1].textContent,
    kinds: [...cell.classList], fill: cell.style.getPropertyValue("--fill")}))"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "the chart book's tests need chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def open_book(browser, tmp_path):
    path, trouble, pages = tmp_path / "book.html", [], []

    def open_(pack, address="", device=None, **options):
        export(pack, "html", path, overwrite=True, **options)
        page = browser.new_page(**device or {})
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url))
        page.goto(path.as_uri() + address)
        return page

    yield open_
    for page in pages:
        page.close()
    assert not trouble


def press(page, group, label):
    page.locator(f"#{group}").get_by_role("button", name=label, exact=True).click()


def cells(page):
    return {cell["hand"]: cell for cell in page.eval_on_selector_all("#grid .cell", CELLS)}


def number(text):
    return float(text.replace("\u2212", "-").lstrip("±"))


def assert_shows(page, rows):
    drawn = cells(page)
    assert list(drawn) == list(rows)
    percents = [round(100 * row["frequency"]) for row in rows.values()]
    for cell, row, percent in zip(drawn.values(), rows.values(), percents, strict=True):
        assert {0: "folded", 100: "played"}.get(percent, "mixed") in cell["kinds"]
        assert cell["note"] == cell["fill"] == (f"{percent}%" if 0 < percent < 100 else "")
        assert ("close" in cell["kinds"]) == (0 < row["margin"] >= abs(row["edge"]))
    text = parse_range(page.text_content("#range"))
    assert (100 * text.class_frequencies).round().tolist() == percents
    assert f"{width(rows.values()):.1%}" in page.inner_text("#width")


def assert_hand(page, row, within=0.00101):
    figures = [page.inner_text(f"#{name}") for name in ("ev-all-in", "ev-fold", "edge", "margin")]
    expected = [row[name] for name in ("ev_all_in", "ev_fold", "edge", "margin")]
    assert page.inner_text("#hand") == row["hand"]
    assert list(map(number, figures)) == pytest.approx(expected, abs=within)


def test_the_slider_and_the_arrow_keys_change_the_depth(open_book, heads_up):
    page = open_book(heads_up)
    assert_shows(page, by_hand(heads_up, stack_bb=10, seat="SB"))
    page.keyboard.press("ArrowLeft")
    assert_shows(page, by_hand(heads_up, stack_bb=9, seat="SB"))
    page.locator("#depth").fill("14")
    assert page.is_hidden("#cautions")
    page.locator("#depth").press("ArrowRight")
    assert page.inner_text("#depth-text") == "16 bb"
    assert page.inner_text("#cautions") == DEEP_STACK_NOTE
    press(page, "seats", "BB")
    assert_shows(page, by_hand(heads_up, stack_bb=16, seat="BB"))
    assert "Exploitability: at most 0.000 mbb" in page.inner_text("#assumptions")

    page.locator("#depth").fill("0")
    assert page.is_hidden("#grid")
    assert page.is_visible("#no-chart")
    page.click("#deeper")
    assert_shows(page, by_hand(heads_up, stack_bb=2, seat="BB"))


def test_every_control_finds_the_packs_numbers_and_the_address_keeps_them(open_book, sampled):
    page = open_book(sampled, "#players=2&stack=5")
    press(page, "players", "4")
    page.select_option("#rules", "big-blind ante 1")
    press(page, "seats", "SB")
    press(page, "facing", "BTN")
    press(page, "facing", "CO")
    rows = by_hand(sampled, players=4, stack_bb=5, bb_ante_bb=1, seat="SB", facing="CO,BTN")
    assert_shows(page, rows)
    assert any("close" in cell["kinds"] for cell in cells(page).values())
    page.hover("[data-hand=A9s]")
    assert_hand(page, rows["A9s"])

    page.click("[data-hand=KQo]")
    press(page, "views", "EV")
    assert page.url.endswith("#players=4&bb_ante=1&stack=5&seat=SB&facing=CO,BTN&view=ev&hand=KQo")
    page.reload()
    assert_hand(page, rows["KQo"])
    edges = [number(cell["note"]) for cell in cells(page).values()]
    assert edges == pytest.approx([row["edge"] for row in rows.values()], abs=0.006, rel=0.006)
    page.keyboard.press("Shift+ArrowDown")
    assert_hand(page, rows["KJo"])

    page.evaluate("location.hash = '#players=x&stack=1e9&seat=__proto__&view=constructor&hand=?'")
    page.wait_for_url("**#players=2&stack=10&seat=SB")


def test_thresholds_show_their_gaps(open_book, heads_up):
    page = open_book(heads_up, "#view=thresholds&hand=63s")
    drawn = cells(page)
    assert [drawn[hand]["note"] for hand in ("AA", "63s", "32o")] == ["20+", "7*", "1"]
    assert page.inner_text("#play") == "shoves up to 7 bb, but folds at 3-6 bb"
    assert page.is_visible("[data-hand='63s'] .strip")
    assert page.is_hidden("[data-hand='64s'] .strip")
    assert page.inner_text("#cautions") == DEEP_STACK_NOTE


def test_the_copy_button(open_book, heads_up):
    device = {"permissions": ["clipboard-read", "clipboard-write"]}
    page = open_book(heads_up, device=device, stack=10, style="bracket")
    page.click("#copy")
    page.wait_for_selector("#copy:text('Copied')")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == page.text_content("#range")
    assert copied.endswith("[71]43s[/71]")


def test_spots_are_chosen_by_name_and_names_stay_text(open_book, named):
    title = "</title><b>$data & $title"
    page = open_book(named, "#spot=2&seat=BB", title=title)
    assert page.title() == page.inner_text("h1") == title
    assert page.inner_text("#where").startswith(NAMES[1].replace("\x1b", "\\x1b"))
    assert not page.query_selector("img")
    assert "Locked:" in page.inner_text("#cautions")
    page.select_option("#spot", "3")
    press(page, "seats", "BTN")
    rows = by_hand(named, spot=3, seat="BTN")
    assert_shows(page, rows)
    page.click("[data-hand=AA]")
    assert_hand(page, rows["AA"], within=0.0101)
    assert "in prizes" in page.inner_text("#verdict")
    assert page.url.endswith("#spot=3&seat=BTN&hand=AA")


@pytest.mark.filterwarnings("ignore::gpueq.GpueqWarning")
def test_on_a_phone_with_a_starved_spot(open_book, starved):
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page = open_book(starved, "#seat=BB&facing=HJ,CO,BTN&view=ev", device=phone)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "Not converged" in page.inner_text("#cautions")
    assert "overcall" in page.inner_text("#scope")
    assert page.inner_text("#decision").count(",") == 1
    page.tap("[data-hand='72o']")
    assert cells(page)["72o"]["note"] == page.inner_text("#edge") == "?"
    assert "Too few deals" in page.inner_text("#verdict")

    page = open_book(starved, facing="HJ,CO,BTN", seat="BB")
    assert page.inner_text("#decision") == "BB v HJ,CO,BTN"
