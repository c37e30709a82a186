// The page: draws the reader's place, and moves it on clicks and keys.

const byId = (id) => document.getElementById(id);
const setText = (id, text) => (byId(id).textContent = text);
const setList = (id, lines) => byId(id).replaceChildren(...lines.map((x) => element("li", x)));
const cells = book.hands.map(newCell);
const equalTables = book.tables.filter((table) => table.spots[0].depth !== null);
let pointedAt = null;

function move(change) {
  change();
  draw();
  writeAddress();
}

/** Buttons from [label, pressed, action]; one without an action is disabled. */
function setChoices(id, choices) {
  const focused = byId(id).contains(document.activeElement) && document.activeElement.textContent;
  const buttons = choices.map(([label, pressed, action]) => {
    const button = element("button", label);
    button.setAttribute("aria-pressed", pressed);
    button.disabled = !action;
    button.onclick = () => move(action);
    return button;
  });
  byId(id).replaceChildren(...buttons);
  buttons.find((button) => button.textContent === focused)?.focus();
}

function drawSpotControls() {
  const { spot } = place;
  const { table } = spot;
  const goToTable = (other) => goToSpot(spotNear(other, spot.depth ?? 10));
  const sizes = [...new Set(equalTables.map((each) => each.players))].sort((a, b) => a - b);
  const ofSize = (size) => equalTables.filter((each) => each.players === size);
  const sameRules = (size) => nearest(ofSize(size), (each) => each.rules !== table.rules);
  byId("spot").value = spot.number;

  byId("players-control").hidden = spot.depth === null;
  setChoices(
    "players",
    sizes.map((size) => [size, size === table.players, () => goToTable(sameRules(size))]),
  );

  const variants = ofSize(table.players);
  const rules = [...new Set(variants.map((each) => each.rules))];
  byId("rules-control").hidden = spot.depth === null || rules.length < 2;
  byId("rules").replaceChildren(...rules.map((text) => new Option(text)));
  byId("rules").value = table.rules;
  byId("rules").onchange = ({ target }) =>
    move(() => goToTable(variants.find((each) => each.rules === target.value)));

  const step = table.spots.indexOf(spot);
  byId("depth-control").hidden = table.spots.length < 2;
  Object.assign(byId("depth"), { max: table.spots.length - 1, value: step });
  setText("depth-text", depthText(spot.depth ?? 0));
  byId("depth").setAttribute("aria-valuetext", byId("depth-text").textContent);
  byId("shallower").disabled = step === 0;
  byId("deeper").disabled = step === table.spots.length - 1;
}

function drawDecisionControls() {
  const { table } = place.spot;
  const { seat, facing } = place.decision;
  const { decisions } = table.details();
  const own = decisions.filter((decision) => decision.seat === seat);
  const goTo = (decision) => decision && (() => (place.decision = decision));
  const facingOnly = (seats) =>
    own.find((d) => d.facing.length === seats.length && seats.every((s) => d.facing.includes(s)));

  const asSeat = (name) => {
    const earlier = facing.filter((s) => table.seats.indexOf(s) < table.seats.indexOf(name));
    return decisions.some((d) => d.seat === name) && decisionLike(table, name, earlier);
  };
  setChoices("seats", table.seats.map((name) => [name, name === seat, goTo(asSeat(name))]));

  // A seat's button toggles its all-in. Where the book has no such decision, it starts afresh.
  const toggled = (name) =>
    facing.includes(name)
      ? (facingOnly(facing.filter((other) => other !== name)) ?? place.decision)
      : (facingOnly([...facing, name]) ?? own.find((d) => d.facing.includes(name)));
  const earlier = table.seats.slice(0, table.seats.indexOf(seat));
  setChoices("facing", [
    ["First in", !facing.length, goTo(facingOnly([]))],
    ...earlier.map((name) => [name, facing.includes(name), goTo(toggled(name))]),
  ]);

  const views = Object.entries(VIEWS).slice(0, table.spots.length > 1 ? 3 : 2);
  setChoices(
    "views",
    views.map(([view, label]) => [label, view === place.view, () => (place.view = view)]),
  );
}

function onShow() {
  const spot = data(`spot-${place.spot.number}`);
  return { spot, chart: spot.charts[place.decision.name], overDepths: place.view === "thresholds" };
}

function drawChart() {
  const { decision, view } = place;
  const { spot, chart, overDepths } = onShow();
  const table = place.spot.table.details();
  const notes = overDepths ? table : spot;
  const locked = overDepths ? decision.locked : chart?.locked;
  setText("decision", decision.name);
  setText("where", overDepths ? table.title : place.spot.title);
  setList("assumptions", notes.assumptions);
  setList("cautions", [...(locked ? [book.lock] : []), ...notes.cautions]);

  const drawn = Boolean(overDepths || chart);
  setText("no-chart", drawn ? "" : "At this stack the decision never arises: posting settles it.");
  for (const id of ["grid", "key", "hand-card"]) byId(id).hidden = !drawn;
  byId("range-card").hidden = overDepths || !chart;
  byId("gaps-card").hidden = !overDepths;
  if (!drawn) return;

  const looks = book.hands.map((_, hand) => {
    if (overDepths) return thresholdLook(decision, hand);
    return (view === "ev" ? evLook : frequencyLook)(handFigures(spot, chart, hand), spot);
  });
  looks.forEach((look, hand) => paint(cells[hand], book.hands[hand], look));
  cells[place.hand]?.classList.add("chosen");
  byId("key").replaceChildren(...keyItems(view, looks, spot.unit));
  if (overDepths) {
    const gaps = Object.entries(decision.gaps);
    setList("gaps", gaps.map(([hand, gap]) => `* ${book.hands[hand]} folds at ${gap.text} bb`));
  } else {
    setText("width", chart.width);
    setText("reach", `${chart.reach}.`);
    setText("copy", "Copy");
    // Lines may break after a comma, and the text still copies as one line.
    const terms = chart.range.match(/[^,]+,?/g);
    byId("range").replaceChildren(...terms.flatMap((term) => [term, element("wbr")]));
  }
}

function drawHand() {
  const hand = pointedAt ?? place.hand;
  const { spot, chart, overDepths } = onShow();
  const figures = hand !== null && chart && handFigures(spot, chart, hand);
  const ev = (name) => (figures ? signed(figures[name], spot.decimals) : "\u2013");
  const here = overDepths ? `At ${depthText(place.spot.depth)}: ` : "";
  setText("hand", book.hands[hand] ?? "Hand");
  if (hand === null) setText("play", "");
  else if (overDepths) setText("play", thresholdText(place.decision, hand));
  else setText("play", figures ? playText(place.decision, figures) : "");
  setText("ev-all-in", ev("allIn"));
  setText("ev-fold", ev("fold"));
  setText("edge", ev("edge"));
  setText("margin", ev("margin").replace("+", "\u00b1"));
  const prompt = hand === null ? "Point at a hand, or tap it, for its EVs." : "";
  setText("verdict", figures ? here + verdictText(spot, figures) : prompt);
}

function draw() {
  drawSpotControls();
  drawDecisionControls();
  drawChart();
  drawHand();
}

function goToStep(step) {
  const spot = place.spot.table.spots[step];
  if (spot) move(() => goToSpot(spot));
}

const stepBy = (steps) => goToStep(place.spot.table.spots.indexOf(place.spot) + steps);

function onKey(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -13, ArrowDown: 13 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.shiftKey) {
    pointedAt = null;
    move(() => (place.hand = place.hand === null ? 0 : (place.hand + step + 169) % 169));
  } else if (Math.abs(step) === 1) {
    stepBy(step);
  } else {
    return;
  }
  event.preventDefault();
}

async function copyRange() {
  try {
    await navigator.clipboard.writeText(byId("range").textContent);
    setText("copy", "Copied");
  } catch {
    // Browsers withhold the clipboard from a page that is served without HTTPS.
    getSelection().selectAllChildren(byId("range"));
    setText("copy", document.execCommand("copy") ? "Copied" : "Selected");
  }
}

function point(hand) {
  pointedAt = hand;
  drawHand();
}

cells.forEach((cell, hand) => {
  cell.dataset.hand = book.hands[hand];
  cell.onpointerenter = ({ pointerType }) => pointerType === "mouse" && point(hand);
  cell.onclick = () => move(() => (place.hand = hand));
});
byId("grid").append(...cells);
byId("grid").onpointerleave = () => point(null);

const foundByDepth = spots.every((spot) => !spot.named && !spotAddress(spot).spot);
byId("spot-control").hidden = foundByDepth || spots.length < 2;
if (!foundByDepth) {
  byId("spot").append(...spots.map((s) => new Option(`${s.number}. ${s.title}`, s.number)));
}
byId("spot").onchange = ({ target }) =>
  move(() => goToSpot(spots.find((spot) => spot.number === Number(target.value))));
byId("depth").oninput = ({ target }) => goToStep(Number(target.value));
byId("shallower").onclick = () => stepBy(-1);
byId("deeper").onclick = () => stepBy(1);
byId("copy").onclick = copyRange;
addEventListener("keydown", onKey);
addEventListener("hashchange", () => move(readAddress));

setText("scope", book.scope);
setText("threshold-key", book.thresholdKey);
readAddress();
draw();
byId("book").hidden = false;
