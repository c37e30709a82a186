// The reader's place in the book, and that place as the page's address.

const VIEWS = ["frequency", "ev", "thresholds", "changes", "practice"];
const NO_DECISION = { seat: "", facing: [], name: "No decision" };

const place = {
  spot: null,
  decision: null, // one of the table's
  view: "frequency",
  hand: null, // from 0 for AA
  pinned: null, // the spot and decision that this chart is compared with
  lacking: [], // what a link asked for and the book lacks
};

/** The table's decision that is most like the one described. */
function decisionLike(table, seat, facing) {
  const { decisions } = table.details();
  if (!decisions.length) return NO_DECISION;
  // Where the seat is missing, the button is what most readers look up first.
  const fallback = table.seats.at(-3) ?? "SB";
  return nearest(decisions, (decision) => {
    const wrongSeat = decision.seat === seat ? 0 : decision.seat === fallback ? 1 : 2;
    const missing = facing.filter((other) => !decision.facing.includes(other)).length;
    const latest = table.seats.indexOf(decision.facing.at(-1)) / table.seats.length;
    return 1000 * wrongSeat + 10 * missing + 2 * decision.facing.length - latest;
  });
}

function goToSpot(spot, seat = place.decision.seat, facing = place.decision.facing) {
  place.spot = spot;
  place.decision = decisionLike(spot.table, seat, facing);
  if (place.view === "thresholds" && !place.decision.ladder) place.view = "frequency";
}

/** A spot by its size, antes and stack, or by its number where those would not find it again. */
function spotAddress(spot) {
  const { players, ante, bbAnte } = spot.table;
  const words = { players, ...(ante && { ante }), ...(bbAnte && { bb_ante: bbAnte }) };
  words.stack = spot.depth;
  const findsIt = spot.depth !== null && spotAt(words) === spot;
  return findsIt ? words : { spot: spot.number };
}

function spotAt(words) {
  const off = (amount, name, otherwise) => Math.abs(amount - (Number(words[name]) || otherwise));
  // The size counts first, then the antes, then the stack.
  const distance = ({ table, depth, decides }) =>
    (decides || words.stack ? 0 : 1e12) +
    1e9 * off(table.players, "players", 6) +
    1e6 * (off(table.ante, "ante", 0) + off(table.bbAnte, "bb_ante", 0)) +
    (depth === null ? 1e4 : off(depth, "stack", 10));
  return spotNumbered(words.spot) ?? nearest(spots, distance);
}

function addressOf({ spot, decision, view = "frequency", hand = null, pinned = null }) {
  const words = {
    ...spotAddress(spot),
    seat: decision.seat,
    facing: decision.facing.join(","),
    view: view === "frequency" ? "" : view,
    hand: book.hands[hand],
    vs_spot: pinned?.spot.number,
    vs_seat: pinned?.decision.seat,
    vs_facing: pinned?.decision.facing.join(","),
  };
  const given = Object.entries(words).filter(([, value]) => value);
  return `#${given.map((pair) => pair.join("=")).join("&")}`;
}

/** An address reads a typed + as a space. */
const seatsIn = (text = "") => text.toUpperCase().replaceAll(" ", "+").split(",").filter(Boolean);

function readAddress() {
  const words = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const hand = book.hands.findIndex((name) => name.toLowerCase() === words.hand?.toLowerCase());
  place.hand = hand < 0 ? null : hand;
  place.pinned = null;
  const spot = spotNumbered(words.vs_spot);
  if (spot) {
    const decision = decisionLike(spot.table, seatsIn(words.vs_seat)[0], seatsIn(words.vs_facing));
    if (chartOf({ spot, decision })) place.pinned = { spot, decision };
  }
  const isView = VIEWS.includes(words.view) && (words.view !== "changes" || place.pinned);
  place.view = isView ? words.view : "frequency";
  goToSpot(spotAt(words), seatsIn(words.seat).join(), seatsIn(words.facing));
  place.lacking = lacking(words);
}

/** The words of an address that the place does not bear out, such as `stack=7`. */
function lacking(words) {
  const { spot, decision, pinned } = place;
  const asked = { ...words };
  // The book's own links leave out antes of 0, and the all-ins faced when there are none.
  if (words.players && words.stack && words.seat) {
    asked.ante ??= "0";
    asked.bb_ante ??= "0";
  }
  if (words.seat && seatsIn(words.seat)[0] !== "BB") asked.facing ??= "";
  const shown = {
    players: spot.table.players,
    ante: spot.table.ante,
    bb_ante: spot.table.bbAnte,
    stack: spot.depth ?? NaN,
    spot: spot.number,
    seat: [decision.seat],
    facing: decision.facing,
    view: [place.view],
    hand: [book.hands[place.hand]],
    vs_spot: pinned?.spot.number ?? NaN,
    vs_seat: [pinned?.decision.seat],
    vs_facing: pinned?.decision.facing ?? [],
  };
  const list = (text) => seatsIn(text).sort().join();
  // A depth of 3.33333, typed as it is printed, still finds its spot.
  const agrees = (value, text) =>
    Array.isArray(value)
      ? list(value.join()) === list(text)
      : Math.abs(value - text) <= 5e-6 * value;
  return Object.entries(shown)
    .filter(([name, value]) => name in asked && !agrees(value, asked[name]))
    .map(([name]) => `${name}=${asked[name] || "none"}`);
}

/** With `isNew`, Back returns to the address before. */
function writeAddress(isNew) {
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", addressOf(place));
  } catch {
    // A sandboxed frame refuses, and so does Safari during a long drag. The chart is still right.
  }
}
