// The practice page: the charts to deal from, the table, the answer and the score.

const SUITS = {
  s: ["\u2660", "spades"],
  h: ["\u2665", "hearts"],
  d: ["\u2666", "diamonds"],
  c: ["\u2663", "clubs"],
};
const KINDS = ["First in", "Calls", "Overcalls"];
const PICK_STORE = `pick-${book.id}`;

let question = null;
let answered = false;
let cameFrom = null; // the chart that was on show when practice began

const answerGrid = new Grid("answer-grid", "answer-key", drawAnswerChart);

function setBoxes(id, options, chosen) {
  const labels = options.map(([value, text]) => {
    const box = Object.assign(element("input"), { type: "checkbox", value });
    box.checked = chosen.includes(value);
    const label = element("label", text);
    label.prepend(box);
    return label;
  });
  byId(id).replaceChildren(...labels);
}

const ticked = (id) => [...byId(id).querySelectorAll(":checked")].map((box) => box.value);

/** Fills the form with the last pick, or at first with the table on show. */
function drawPick() {
  const depths = distinct(spots.map(({ depth }) => depth)).filter(Boolean).sort((a, b) => a - b);
  const widestFirst = [...book.tables].sort((a, b) => b.players - a.players);
  const seats = distinct(widestFirst.flatMap((table) => table.seats));
  const pick = recall(PICK_STORE) ?? {
    tables: [place.spot.table.number],
    from: depths[0],
    to: depths.at(-1),
    seats,
    faced: distinct([0, 1, kindOf(place.decision)]),
  };
  setBoxes("pick-tables", book.tables.map(({ number, title }) => [number, title]), pick.tables);
  setBoxes("pick-seats", seats.map((seat) => [seat, seat]), pick.seats);
  setBoxes("pick-faced", [...KINDS.entries()], pick.faced);
  for (const end of ["from", "to"]) {
    byId(`pick-${end}`).replaceChildren(...depths.map((x) => new Option(depthText(x), x)));
    byId(`pick-${end}`).value = pick[end];
  }
  byId("pick-depths").hidden = depths.length < 2;
  setText("only-title", chartTitle(cameFrom));
  byId("pick-only").disabled = !chartOf(cameFrom);
  byId("pick-only").checked = byId("pick-many").disabled = false;
}

function readPick() {
  if (byId("pick-only").checked) return { only: cameFrom };
  const ends = [byId("pick-from").value, byId("pick-to").value].map(Number);
  return {
    tables: ticked("pick-tables").map(Number),
    from: Math.min(...ends),
    to: Math.max(...ends),
    seats: ticked("pick-seats"),
    faced: ticked("pick-faced").map(Number),
  };
}

function onPick() {
  const pick = readPick();
  byId("pick-many").disabled = Boolean(pick.only);
  if (!pick.only) keep(PICK_STORE, pick);
  deal();
}

/** The seats around an oval, clockwise, with the one that decides at the bottom. */
function drawTable({ spot, decision }) {
  const { seats } = spot.table;
  const own = seats.indexOf(decision.seat);
  const items = seats.map((name, at) => {
    let [state, words] = at < own ? ["out", "folds"] : ["waiting", "to act"];
    if (decision.facing.includes(name) || spot.details().allInFromPosting[at]) {
      [state, words] = ["all-in", "all in"];
    }
    if (at === own) [state, words] = ["own", "you"];
    const item = element("li", "", state);
    const stack = element("span", depthText(spot.stacks[at], 3));
    item.append(element("b", name), " ", stack, " ", element("small", words));
    const angle = (2 * Math.PI * (at - own)) / seats.length;
    item.style.cssText = `left: ${50 - 41 * Math.sin(angle)}%; top: ${50 + 41 * Math.cos(angle)}%`;
    return item;
  });
  byId("table-seats").replaceChildren(...items);
}

function drawCards(hand) {
  const cards = cardsOf(hand).map(([rank, suit]) => {
    const [sign, name] = SUITS[suit];
    // The last character asks for a plain sign, where a phone would draw an emoji.
    const card = element("span", `${rank}${sign}\ufe0e`, `card ${name}`);
    card.setAttribute("role", "img");
    card.setAttribute("aria-label", `${rank} of ${name}`);
    return card;
  });
  byId("cards").replaceChildren(...cards);
}

function deal() {
  question = nextQuestion(readPick(), question);
  answered = false;
  byId("no-deal").hidden = Boolean(question);
  byId("deal").hidden = !question;
  byId("answer-chart").hidden = byId("next").hidden = true;
  byId("fold").hidden = byId("all-in").hidden = false;
  byId("grade").replaceChildren();
  byId("grade").className = "";
  drawScore();
  if (!question) return;
  setText("asked", `${book.hands[question.hand]}, ${question.decision.name}`);
  setText("asked-where", question.spot.title + (question.again ? ". You missed it before." : ""));
  drawTable(question);
  drawCards(question.hand);
}

function handLine(hand) {
  const { name, play, edge } = handsOf(question)[hand];
  if (edge === null) return `${name} ${play}, and has no EV.`;
  const size = withUnit(fixed(edge, question.spot.details().decimals), question.spot);
  return `${name} ${play}: all in ${edge < 0 ? "loses" : "gains"} ${size} against folding.`;
}

function answer(allIn) {
  if (!question || answered) return;
  answered = true;
  const result = grade(question, allIn);
  remember(question, result);
  const { spot } = question;
  const loss = withUnit(fixed(result.loss, spot.details().decimals), spot);
  const heading = {
    right: "Right.",
    close: "Close: either will do.",
    mistake: `A mistake: ${allIn ? "going all in" : "folding"} loses ${loss}.`,
  }[result.verdict];
  const { name, play } = handsOf(question)[question.hand];
  const detail = result.loss ? `In the chart, ${name} ${play}.` : handLine(question.hand);
  byId("grade").replaceChildren(element("b", heading), " ", detail);
  byId("grade").className = result.verdict;
  byId("fold").hidden = byId("all-in").hidden = true;
  byId("answer-chart").hidden = byId("next").hidden = false;
  byId("next").focus({ preventScroll: true });
  byId("open-chart").href = addressOf(question);
  setText("answer-title", `${question.decision.name}: ${chartOf(question).width.toLowerCase()}`);
  setList("answer-cautions", [...chartOf(question).notes, ...spot.details().cautions]);
  drawAnswerChart(question.hand);
  drawScore();
}

function drawAnswerChart(hand) {
  const where = { ...question, view: "frequency", hand };
  answerGrid.draw(where, looksOf(where));
  setText("answer-hand", hand === question.hand ? "" : handLine(hand));
}

function dealNext() {
  deal();
  byId("deal").focus({ preventScroll: true });
}

function drawScore() {
  const { hands, mistakes, lost, misses } = record;
  setText("score-hands", fixed(hands, 0));
  setText("score-mistakes", fixed(mistakes, 0));
  setText("score-lost", `${fixed(hands && (1000 * lost) / hands, 0)} mbb`);
  setText("score-misses", fixed(misses.length, 0));
  byId("not-kept").hidden = recordIsKept;
}

function startPractice() {
  cameFrom = { spot: place.spot, decision: place.decision };
  drawPick();
  deal();
}

/** Returns whether the key was one of ours. */
function onPracticeKey({ key, repeat, target }) {
  if (repeat || target.matches("select")) return false;
  const action = {
    f: () => answer(false),
    a: () => answer(true),
    n: () => answered && dealNext(),
  }[key.toLowerCase()];
  action?.();
  return Boolean(action);
}

function wirePractice() {
  byId("pick").onchange = onPick;
  byId("fold").onclick = () => answer(false);
  byId("all-in").onclick = () => answer(true);
  byId("next").onclick = dealNext;
  byId("forget").onclick = () => {
    if (!confirm("Forget the score and the missed hands?")) return;
    setRecord(newRecord());
    drawScore();
  };
}
