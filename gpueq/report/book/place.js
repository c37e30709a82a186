// The book's data, the reader's place in it, and that place as the page's address.

const parsed = new Map();

function data(name) {
  if (!parsed.has(name)) {
    parsed.set(name, JSON.parse(document.getElementById(`data-${name}`).textContent));
  }
  return parsed.get(name);
}

const book = data("book");
book.tables.forEach((table, number) => {
  table.details = () => data(`table-${number}`);
  for (const spot of table.spots) spot.table = table;
});
const spots = book.tables.flatMap((table) => table.spots).sort((a, b) => a.number - b.number);
const VIEWS = { frequency: "Frequency", ev: "EV", thresholds: "Thresholds" };

// `decision` is one of the table's, and a shallow spot may lack it. `hand` counts from 0 for AA.
const place = { spot: null, decision: null, view: "frequency", hand: null };

/** The first of the items that are least far by `distance`. */
function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
}

/** The table's decision that is most like the one described. */
function decisionLike(table, seat, facing) {
  // Where the seat is missing, the button is what most readers look up first.
  const fallback = table.seats.at(-3) ?? "SB";
  return nearest(table.details().decisions, (decision) => {
    const wrongSeat = decision.seat === seat ? 0 : decision.seat === fallback ? 1 : 2;
    const missing = facing.filter((other) => !decision.facing.includes(other)).length;
    const latest = table.seats.indexOf(decision.facing.at(-1)) / table.seats.length;
    return 1000 * wrongSeat + 10 * missing + 2 * decision.facing.length - latest;
  });
}

function goToSpot(spot, seat = place.decision.seat, facing = place.decision.facing) {
  place.spot = spot;
  place.decision = decisionLike(spot.table, seat, facing);
  if (place.view === "thresholds" && spot.table.spots.length < 2) place.view = "frequency";
}

function spotNear(table, depth) {
  return nearest(table.spots, (spot) => Math.abs(spot.depth - depth));
}

/** A spot by its size, antes and stack, or by its number where those would not find it again. */
function spotAddress(spot) {
  const { players, ante, bbAnte } = spot.table;
  const words = { players, ...(ante && { ante }), ...(bbAnte && { bb_ante: bbAnte }) };
  words.stack = spot.depth;
  const findsIt = spot.depth !== null && spotAt(new URLSearchParams(words)) === spot;
  return findsIt ? words : { spot: spot.number };
}

function spotAt(words) {
  const number = (name, otherwise) => Number(words.get(name) ?? otherwise) || 0;
  const numbered = spots.find((spot) => spot.number === number("spot"));
  const table = nearest(
    book.tables,
    (each) =>
      1e6 * Math.abs(each.players - number("players", 6)) +
      Math.abs(each.ante - number("ante")) +
      Math.abs(each.bbAnte - number("bb_ante")),
  );
  return numbered ?? spotNear(table, number("stack", 10));
}

function readAddress() {
  const words = new URLSearchParams(location.hash.slice(1));
  const hand = book.hands.indexOf(words.get("hand"));
  place.view = Object.keys(VIEWS).find((view) => view === words.get("view")) ?? "frequency";
  place.hand = hand < 0 ? null : hand;
  // An address reads a typed + as a space.
  const seats = (name) => (words.get(name) ?? "").toUpperCase().replaceAll(" ", "+");
  goToSpot(spotAt(words), seats("seat"), seats("facing").split(",").filter(Boolean));
}

function writeAddress() {
  const { spot, decision, view, hand } = place;
  const words = { ...spotAddress(spot), seat: decision.seat };
  if (decision.facing.length) words.facing = decision.facing.join(",");
  if (view !== "frequency") words.view = view;
  if (hand !== null) words.hand = book.hands[hand];
  const address = Object.entries(words).map((pair) => pair.join("="));
  try {
    history.replaceState(null, "", `#${address.join("&")}`);
  } catch {
    // A sandboxed frame refuses, and so does Safari during a long drag. The chart is still right.
  }
}
