from xml.etree import ElementTree

import gpueq
from tests.report.packs import NAMES, by_hand


def parsed(result):
    return ElementTree.fromstring(
        f"<div>{result._repr_html_()}</div>".replace("<br>", " ").replace("&nbsp;", "")
    )


def tables(result):
    return [
        [[(cell.text or "").strip() for cell in row] for row in table.iter("tr")]
        for table in parsed(result).iter("table")
    ]


def test_a_pack_lists_its_tables_and_names_stay_text(heads_up, named):
    ((_, row),) = tables(gpueq.read_pack(heads_up))
    assert row[:2] == ["2 players, 1 to 20 bb", "1 to 20"]
    assert row[2].startswith("Exact")
    (rows,) = tables(gpueq.read_pack(named))
    assert rows[2][0].startswith(NAMES[1].replace("\x1b", "\\x1b"))


def test_one_spot_has_a_grid_for_each_seat(heads_up):
    shoves, calls = parsed(gpueq.solve([10, 10])).iter("table")
    assert calls.find("caption").text == "BB v SB. Calls 37.4% of hands."
    cells = {cell.text.strip(): cell.get("style") for cell in shoves.iter("td")}
    played = [hand for hand, style in cells.items() if "#005faf" in style]
    rows = by_hand(heads_up, stack_bb=10, seat="SB")
    assert played == [hand for hand, row in rows.items() if row["frequency"] > 0.995]
    assert "43s 71%" in cells


def test_a_chart_is_a_grid_in_colour(heads_up):
    page = gpueq.show(heads_up, stack=10, seat="BB")._repr_mimebundle_([], [])["text/html"]
    assert 'background-color: #ffaf00">Q6s40' in page


def test_equities_audits_ranges_and_shoves(heads_up):
    shares, made = tables(gpueq.equity(["AhKh", "QsQd"]))
    assert shares[1][:4] == ["1", "AhKh", "1", "46.214%"]
    assert len(made) == 10
    audit = gpueq.audit(heads_up, spots=10)
    seats, *_ = tables(audit)
    assert seats[1][:2] == ["SB", f"{audit.spots[0].seats[0].ev:+.6f}"]
    (grid,) = tables(gpueq.describe_range("AA,AKs:0.5"))
    assert grid[0][:3] == ["AA", "AKs 50%", "AQs"]
    shove = gpueq.shove(players=2, seat="SB", stack=10)
    (grid,) = tables(shove)
    assert grid[0][0] == f"AA {shove.hands[0].gain:+.2f}"
