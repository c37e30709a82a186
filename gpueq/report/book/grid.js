// The 13 by 13 grid in its three views, and what is said of one hand.

const BLUE = [0, 95, 175];
const ORANGE = [255, 175, 0];
const PALE = [244, 246, 248];
// The gain and the loss, in big blinds, that get the full colour. Calls lose far more than shoves.
const STRONG_GAIN = 2;
const STRONG_LOSS = 5;

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** One hand's figures in the chart on show. An EV that no deal stands behind is null. */
function handFigures(spot, chart, hand) {
  const pick = (figures) => (Array.isArray(figures) ? figures[hand] : figures);
  const ev = (figures) => (pick(figures) === null ? null : pick(figures) / 10 ** spot.decimals);
  const [allIn, fold, margin] = [chart.allIn, chart.fold, chart.margin].map(ev);
  const edge = allIn === null || fold === null ? null : allIn - fold;
  const tooClose = chart.tooClose.includes(hand);
  return { percent: pick(chart.percent), allIn, fold, margin, edge, tooClose };
}

function signed(amount, decimals) {
  if (amount === null) return "?";
  const digits = Math.abs(amount).toFixed(decimals);
  return (Number(digits) === 0 ? "" : amount < 0 ? "\u2212" : "+") + digits;
}

/** Three digits fit a cell. A sign is kept even where they round to nothing. */
function shortSigned(amount, decimals) {
  if (!amount) return signed(amount, Math.min(2, decimals));
  const size = Math.abs(amount);
  const sign = amount < 0 ? "\u2212" : "+";
  if (size >= 1000) return sign + size.toLocaleString("en", { notation: "compact" });
  const places = size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : Math.max(2, decimals - 1);
  return sign + size.toFixed(Math.min(places, decimals)).replace(/^0\./, places > 2 ? "." : "0.");
}

/** A tint from pale to the full colour. Blue skips the middle, where no text has contrast. */
function shade(colour, strength) {
  let share = Math.min(1, strength);
  const dark = colour === BLUE && share > 0.62;
  if (dark) share = 0.82 + (0.18 * (share - 0.62)) / 0.38;
  const mix = colour.map((full, at) => Math.round(PALE[at] + share * (full - PALE[at])));
  return { background: `rgb(${mix})`, color: dark ? "#fff" : "" };
}

function frequencyLook({ percent, tooClose }) {
  const kind = percent === 100 ? "played" : percent ? "mixed" : "folded";
  return { kind, tooClose, fill: percent, note: kind === "mixed" ? `${percent}%` : "" };
}

function evLook({ edge, tooClose }, spot) {
  if (edge === null) return { kind: "folded", tooClose, note: "?" };
  const [colour, strong] = edge < 0 ? [ORANGE, STRONG_LOSS] : [BLUE, STRONG_GAIN];
  const style = shade(colour, 0.06 + Math.sqrt(Math.abs(edge) / spot.bigBlind / strong));
  return { tooClose, style, note: shortSigned(edge, spot.decimals) };
}

function thresholdLook(decision, hand) {
  const deepest = decision.deepest[hand];
  if (deepest === null) return { kind: "folded" };
  const { depths, labels, gaps } = decision;
  const look = { style: shade(BLUE, 0.1 + (0.9 * depths[deepest]) / depths.at(-1)) };
  if (gaps[hand]) {
    const at = (step) => `${(100 * step) / (deepest + 1)}%`;
    const stops = gaps[hand].places.map(
      ([first, last]) => `var(--blue) 0 ${at(first)}, var(--orange) 0 ${at(last + 1)}`,
    );
    look.strip = `linear-gradient(to right, ${stops}, var(--blue) 0)`;
  }
  return { ...look, note: labels[hand] };
}

function paint(cell, name, { kind = "", tooClose, fill, style, note, strip }) {
  cell.className = `cell ${kind} ${tooClose ? "close" : ""}`;
  cell.style.cssText = kind === "mixed" ? `--fill: ${fill}%` : "";
  Object.assign(cell.style, style);
  // Cells keep their children, since replacing what is under a finger would cancel its tap.
  const [label, small, bar] = cell.children;
  label.textContent = name;
  small.textContent = note ?? "";
  bar.hidden = !strip;
  bar.style.background = strip ?? "";
  return cell;
}

function newCell() {
  const cell = element("div");
  cell.append(element("b"), element("small"), element("i", "", "strip"));
  return cell;
}

/** The key to the looks on show. */
function keyItems(view, looks, unit) {
  const has = (test) => looks.some(test);
  const items = {
    frequency: [
      [{ kind: "played" }, "All in"],
      has((look) => look.kind === "mixed") && [{ kind: "mixed", fill: 50 }, "Mixed"],
      [{ kind: "folded" }, "Fold"],
    ],
    ev: [
      [{ style: shade(BLUE, 1) }, `All in gains over folding, ${unit}`],
      [{ style: shade(ORANGE, 1) }, "All in loses"],
    ],
    thresholds: [
      [{ style: shade(BLUE, 1) }, "Played deep"],
      [{ style: shade(BLUE, 0.25) }, "Only when short"],
      [{ kind: "folded" }, "Never"],
      has((look) => look.strip) && [{ style: shade(ORANGE, 1) }, "Gap"],
    ],
  }[view];
  items.push(has((look) => look.tooClose) && [{ tooClose: true }, "Too close to call"]);
  return items.filter(Boolean).map(([look, meaning]) => {
    const item = element("li", meaning);
    item.prepend(paint(newCell(), "", look));
    return item;
  });
}

function playText(decision, { percent }) {
  return percent === 0 ? "folds" : percent === 100 ? decision.verb : `${decision.verb} ${percent}%`;
}

function verdictText(spot, { edge, margin, tooClose }) {
  if (edge === null || margin === null) return "Too few deals stand behind this hand to judge it.";
  if (tooClose) return "Too close to call: the gain is inside its 95% margin.";
  const unit = spot.unit === "bb" ? "in big blinds" : spot.unit;
  return spot.exact ? `Exact EVs, ${unit}.` : `EVs ${unit}, with the gain's 95% margin.`;
}

function thresholdText(decision, hand) {
  const deepest = decision.deepest[hand];
  if (deepest === null) return "is never played";
  const end = deepest === decision.depths.length - 1 ? " or more" : "";
  const gaps = decision.gaps[hand] ? `, but folds at ${decision.gaps[hand].text} bb` : "";
  return `${decision.verb} up to ${depthText(decision.depths[deepest])}${end}${gaps}`;
}

function depthText(depth) {
  return `${Number(depth.toPrecision(6))} bb`;
}
