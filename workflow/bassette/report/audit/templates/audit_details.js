// Everything about the selected cell.

// Functions that each give a further element for a reading, or for a decision, or nothing.
// A reading has its `witness`, its place `at`, and the fields that grid_data.py lists.
const besideReading = [];
const besideDecision = [];
const aboveValues = []; // and these for a place

const shownText = (text) => text || "(empty)";
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
const siglumOf = (witness) => isCollated && [element("span", { class: "siglum" }, witness.siglum), " "];

function readingItem(reading) {
  const { witness, row, column } = reading;
  const inFile = noteOn(reading.at, witness)?.transcribed ?? null;
  const ownLabels = [row !== null && `row ${row}`, column !== null && `column ${column}`].filter(Boolean);
  const verdict = reading.verdict ?? (reading.opinion === "misread" ? "probably misread" : "");
  const whereabouts = [witness.name, reading.place, ownLabels.length && `there ${ownLabels.join(", ")}`];
  return element(
    "li",
    { class: "reading" },
    besideReading.map((give) => give(reading)),
    siglumOf(witness),
    element("strong", {}, shownText(reading.printed)),
    ` ${data.signs[reading.marking]} ${verdict}`,
    inFile !== null && element("small", {}, `Retranscribed: the file has ${shownText(inFile)}`),
    element("small", {}, whereabouts.filter(Boolean).join(", ")),
  );
}

function readingList(place, readings) {
  const items = data.witnesses.map((witness) => {
    const reading = readings.find((one) => one.witness === witness);
    if (reading) return readingItem(reading);
    const lack = noteOn(place, witness)?.status === "omitted" ? "omits this row" : "has no such cell";
    return element("li", { class: "faint" }, siglumOf(witness), `${witness.name} ${lack}`);
  });
  return element("ul", { "aria-label": "Readings" }, items);
}

function standingOf(entry) {
  if (entry?.basis === "chosen") return `${entry.ground}; not yet reviewed`;
  if (entry?.basis in DECIDED) return `${entry.basis} by the editor`;
  return entry?.to_review ? "stands until it is emended" : "";
}

function valueList(place, readings) {
  const entry = entryAt(place);
  const judged =
    readings.find((one) => entry?.supported?.includes(one.witness.name)) ??
    readings.find((one) => one.exact !== null) ??
    readings[0];
  const computed = entry ? entry.lemma : judged.expected;
  const nearest = judged.nearest && judged.nearest !== computed && `to the nearest, ${judged.nearest}`;
  const elsewhere = entry?.is_astray ? " for the place that the reading seems to belong to" : "";
  const recomputed = [isIdentified ? "Expected" : "Author’s value", computed, `as recomputed${elsewhere}`];
  const values = [
    "kept" in edition.counts && ["Edition", shownText(textAt(place)), standingOf(entry)],
    judged.best && ["Best play", judged.exact, judged.best],
    !judged.best && computed && (isMargin(place) ? ["The entries fit", computed] : recomputed),
    judged.marking === "suspect" && judged.expected && ["Neighbours suggest", judged.expected],
    !judged.best && judged.exact && [isIdentified ? "Formula’s value" : "True value", judged.exact, nearest],
  ];
  const lines = values.filter(Boolean).flatMap(([name, value, remark]) => [
    element("dt", {}, name),
    element("dd", {}, element("strong", {}, value), " ", remark && element("small", {}, remark)),
  ]);
  return element("dl", {}, lines);
}

function decisionWords({ action, witness, read, part }) {
  if (part === "run") return action === "emend" ? "Put the run’s values back" : "Let the run stand";
  const text = read === null || read === undefined ? "" : shownText(read);
  if (action === "retranscribe") return `Retranscribe ${witness} as ${text}`;
  return action === "emend" ? `Emend to ${text}` : `Keep ${text}`.trim();
}

function decisionItem(decision) {
  const signed = [decision.reason, decision.by && `slip by the ${decision.by}`, decision.editor];
  const state = { stale: ` Stale, and not applied: ${decision.why}.`, superseded: " Superseded." };
  return element(
    "li",
    { class: `decision ${decision.state}` },
    besideDecision.flatMap((give) => give(decision)),
    `${decisionWords(decision)}.`,
    state[decision.state],
    element("small", {}, signed.filter(Boolean).join("; ")),
  );
}

/** An entry is judged under the label and heading that it fits, so one in doubt must be named. */
function doubtedMargins(place) {
  const margins = isMargin(place) ? [] : [placeAt(rowOf(place), MARGIN), placeAt(MARGIN, columnOf(place))];
  const doubted = margins.filter((one) => markingAt(one) === "queried");
  return doubted.map((one) => {
    const link = element("a", { href: `#${anchorOf(one)}` }, rowOf(one) === MARGIN ? "Its heading" : "Its label");
    return element("p", {}, link, " doesn’t fit the entries", isCollated && " in some witness", ".");
  });
}

function detailsOf(place) {
  const readings = readingsAt(place);
  const heading = element("h3", {}, nameOf(place));
  if (!readings.length) return [heading, element("p", {}, "No witness has this cell.")];
  const marking = markingAt(place);
  const placements = isCollated ? (entryAt(place)?.faults ?? []) : [];
  return [
    heading,
    element("p", {}, element("span", { class: `key ${marking}` }, `${data.signs[marking]} ${data.names[marking]}`)),
    ...aboveValues.map((give) => give(place)).filter(Boolean),
    ...(entryAt(place)?.queries ?? []).map(({ witness, text }) => element("p", {}, isCollated && `${witness}: `, text)),
    ...doubtedMargins(place),
    valueList(place, readings),
    element("ul", { "aria-label": "Decisions" }, decisionsBearingOn(place).reverse().map(decisionItem)),
    readingList(place, readings),
    ...placements.map((fault) => element("p", {}, sentence(`${shownText(fault.printed)}: ${fault.text}`))),
  ];
}

function showDetails() {
  const hadFocus = byId("details").contains(document.activeElement);
  const nothing = [element("p", { class: "faint" }, "No cell is selected.")];
  byId("details").replaceChildren(...(view.selected === null ? nothing : detailsOf(view.selected)));
  makeOneTabStop(byId("details"));
  if (hadFocus) focusGrid();
}
