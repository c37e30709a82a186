// The chart on show against the pinned one. The sums are those of `comparison.py`.

const COMBOS = 1326;

/** Each hand's figures `before`, in the pinned chart, and `now`, and its change in points. */
function changesOf({ pinned, spot, decision }) {
  const pinnedHands = handsOf(pinned);
  return handsOf({ spot, decision }).map((now) => {
    const before = pinnedHands[now.hand];
    const change = now.percent - before.percent;
    const mbb = (edge, at) => (10 * change * edge * now.combos) / COMBOS / at.details().bigBlind;
    const lossHere = mbb(now.edge ?? 0, spot);
    const lossThere = -mbb(before.edge ?? 0, pinned.spot);
    return { before, now, change, lossHere, lossThere };
  });
}

/** A range that was locked or trimmed can do worse than another chart's. */
function costText(losses) {
  const mbb = sum(losses);
  return `${mbb < -0.05 ? "gains" : "loses"} ${fixed(mbb, 1)} mbb`;
}

function comparisonLines() {
  const { pinned } = place;
  if (pinned.spot === place.spot && pinned.decision === place.decision) {
    return ["Now choose another stack, seat or table, to see what changes."];
  }
  const changes = changesOf(place).sort(
    (a, b) => b.lossHere + b.lossThere - a.lossHere - a.lossThere,
  );
  if (changes.every(({ change }) => !change)) return ["No hand changes."];
  const listed = (words, sign) => {
    const some = changes.filter(({ change }) => Math.sign(change) === sign);
    const share = sum(some.map(({ change, now }) => change * now.combos)) / COMBOS;
    const names = some.map(({ now }) => now.name).join(", ");
    return some.length ? [`${words}, ${fixed(share, 1)}% of hands: ${names}.`] : [];
  };
  return [
    `Playing the pinned range here ${costText(changes.map((each) => each.lossHere))} each time ` +
      "that the decision comes up. " +
      `Playing this range there ${costText(changes.map((each) => each.lossThere))}.`,
    ...listed("More here", 1),
    ...listed("Less here", -1),
  ];
}

function drawComparison() {
  const { pinned } = place;
  const chart = chartOf(place);
  setText("compare", pinned ? "Stop comparing" : "Compare");
  byId("compare").disabled = !pinned && !chart;
  byId("compare-card").hidden = !pinned;
  if (!pinned) return;
  const { width, notes } = chartOf(pinned);
  const cautions = [...notes, ...pinned.spot.details().cautions];
  setText("pinned", [`${chartTitle(pinned)}.`, `${width}.`, ...cautions].join(" "));
  setList("changes", chart ? comparisonLines() : []);
}

function togglePin() {
  const { spot, decision } = place;
  place.pinned = place.pinned ? null : { spot, decision };
  if (place.pinned) place.view = "changes";
  else if (place.view === "changes") place.view = "frequency";
}
